"""The metrics: distances between rows, with the answers that one gets on paper."""

import sys
from typing import Any

import numpy as np

from .arrays import Floats, Ints

EARTH_RADIUS = 6371.0088  # km
Rows = Ints | list[int]
AT_ONCE = 200_000  # differences; more would not stay in the processor's cache


def within(distance: Any, eps: float) -> Any:
    """distance ≤ ε, forgiving the last bit. Undefined (inf) is within nothing, not even ∞."""
    return distance <= min(eps * (1 + 2**-50), sys.float_info.max)


def decimal_scale(values: Floats) -> float | None:
    """The power of ten that makes every value a whole number, if they are short decimals."""
    for scale in (10.0**digits for digits in range(10)):
        whole = np.round(values.astype(float, copy=False) * scale)
        if np.abs(whole).max() < 2**50 and (values == (whole / scale).astype(values.dtype)).all():
            return scale
    return None


class Space:
    """Euclidean distances. Each other metric changes only `length`, or where the points lie."""

    power = 2.0  # of the differences, which is how scipy's k-d tree knows a metric

    def __init__(self, coordinates: Floats) -> None:
        # In floats, 0.4 − 0.1 > 0.3. In tenths, 4 − 1 = 3 exactly, so we measure in tenths.
        scale = decimal_scale(coordinates)
        self.is_exact, self.scale = scale is not None, scale or 1.0
        positions = self.positions(np.round(coordinates * scale) if scale else coordinates)
        self.axes = np.ascontiguousarray(positions.T)  # numpy is fastest along a row

    def __len__(self) -> int:
        return self.axes.shape[1]

    def positions(self, scaled: Floats) -> Floats:
        """Where the points lie, in the space in which their differences are taken."""
        return scaled

    def length(self, differences: Floats) -> Floats:
        """The distance for each column of differences, which it may overwrite."""
        return self._unscaled(np.sqrt(_sum_of_squares(differences)))

    def _unscaled(self, lengths: Floats) -> Floats:
        return lengths if self.scale == 1 else lengths / self.scale

    def distances_from(self, p: int, targets: Rows | None = None) -> Floats:
        """From one row to the targets, or else to every row."""
        axes = self.axes if targets is None else self.axes.take(targets, axis=1)
        return self.length(axes - self.axes[:, p, None])

    def distances(self, sources: Rows, targets: Rows | None = None) -> Floats:
        """A table with a row for each source, and a column for each target or else every row."""
        ends = self.axes if targets is None else self.axes.take(targets, axis=1)
        starts, table = self.axes.take(sources, axis=1), np.empty((len(sources), ends.shape[1]))
        batch = AT_ONCE // ends.size + 1
        for at in range(0, len(sources), batch):
            table[at : at + batch] = self.length(ends[:, None] - starts[:, at : at + batch, None])
        return table


def _sum_of_squares(differences: Floats) -> Floats:
    differences *= differences
    return np.add.reduce(differences)


class Manhattan(Space):
    power = 1.0

    def length(self, differences: Floats) -> Floats:
        return self._unscaled(np.abs(differences, out=differences).sum(axis=0))


class Chebyshev(Space):
    power = np.inf

    def length(self, differences: Floats) -> Floats:
        return self._unscaled(np.abs(differences, out=differences).max(axis=0))


class Cosine(Space):
    """1 − the cosine of the angle, which is half the squared distance between unit vectors."""

    def positions(self, scaled: Floats) -> Floats:
        largest = np.abs(scaled).max(axis=1, keepdims=True)
        if not largest.all():
            raise ValueError(
                f"Row {largest.argmin()} is all zeros, so it has no direction, and no cosine "
                "distance. Leave it out."
            )
        directions = scaled / largest  # so that (1, 2) and (3, 6) become exactly the same
        return directions / np.linalg.norm(directions, axis=1, keepdims=True)

    def length(self, differences: Floats) -> Floats:
        distances = _sum_of_squares(differences) / 2
        # Typed points keep 12 decimals, so that (3, 4) is exactly 0.04 from (4, 3).
        return np.floor(distances * 1e12 + 1e-3) / 1e12 if self.is_exact else distances


class Sphere(Space):
    """Great-circle distances in km. They come from the chords between places on a globe in three
    dimensions, so neither the poles nor the date line are special."""

    def positions(self, scaled: Floats) -> Floats:
        _check_globe(scaled / self.scale)
        latitude, longitude = scaled.T
        # One place must get one position: 200° is −160°, and a pole has no longitude.
        longitude = np.where(longitude >= 180 * self.scale, longitude - 360 * self.scale, longitude)
        north, east = np.radians(latitude / self.scale), np.radians(longitude / self.scale)
        ring = np.where(np.abs(latitude) == 90 * self.scale, 0, np.cos(north))
        return np.c_[ring * np.cos(east), ring * np.sin(east), np.sin(north)]

    def length(self, differences: Floats) -> Floats:
        chords = np.sqrt(_sum_of_squares(differences))
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1))


def _check_globe(coordinates: Floats) -> None:
    if coordinates.shape[1] != 2:
        raise ValueError(
            "metric='haversine' needs two columns, latitude then longitude, "
            f"not {coordinates.shape[1]}."
        )
    latitude, longitude = coordinates.T
    if (wrong := np.abs(latitude) > 90).any():
        raise ValueError(
            f"Row {wrong.argmax()} has latitude {latitude[wrong][0]:g}, beyond ±90. "
            "Are the columns swapped? Latitude comes first, then longitude."
        )
    if (wrong := (longitude < -180) | (longitude > 360)).any():
        raise ValueError(
            f"Row {wrong.argmax()} has longitude {longitude[wrong][0]:g}. "
            "Give degrees from −180 to 360."
        )


METRICS = {
    "euclidean": Space,
    "manhattan": Manhattan,
    "chebyshev": Chebyshev,
    "cosine": Cosine,
    "haversine": Sphere,
}


class DistanceTable:
    """Distances that are looked up."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    def __len__(self) -> int:
        return len(self.matrix)

    def distances_from(self, p: int, targets: Rows | None = None) -> Floats:
        return self.matrix[p] if targets is None else self.matrix[p, targets]

    def distances(self, sources: Rows, targets: Rows | None = None) -> Floats:
        return self.matrix[sources] if targets is None else self.matrix[sources][:, targets]
