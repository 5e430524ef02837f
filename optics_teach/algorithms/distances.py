"""Distances as one gets them on paper, and a quick search for the neighbours of a point."""

import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from math import inf
from typing import Any

import numpy as np

from . import Floats, Ints
from .checks import progress

EARTH_RADIUS = 6371.0088  # km
Rows = Ints | list[int]
AT_ONCE = (
    200_000  # differences that are taken together; more would not stay in the processor's cache
)
BLOCK = 64  # nearby points that are searched together
SMALL = 128  # a neighbourhood of about this many points may be kept until it is asked for
TREE_FROM = 2_000  # fewer points are all measured in less time than scipy takes to load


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

    power = 2.0  # scipy's k-d tree knows a metric by the power to which it raises differences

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

    def _axes_of(self, rows: Rows | None) -> Floats:
        return self.axes if rows is None else self.axes.take(rows, axis=1)

    def distances_from(self, p: int, targets: Rows | None = None) -> Floats:
        """From one row to the targets, or else to every row."""
        return self.length(self._axes_of(targets) - self.axes[:, p, None])

    def distances(self, sources: Rows, targets: Rows | None = None) -> Floats:
        """A table with a row for each source, and a column for each target or else every row."""
        starts, ends = self._axes_of(sources), self._axes_of(targets)
        table = np.empty((len(sources), ends.shape[1]))
        batch = AT_ONCE // ends.size + 1
        for at in range(0, len(sources), batch):
            table[at : at + batch] = self.length(ends[:, None] - starts[:, at : at + batch, None])
        return table


def _sum_of_squares(differences: Floats) -> Floats:
    differences *= differences
    return np.add.reduce(differences)


class WholeNumbers(Space):
    """Euclidean distances by |p|² + |q|² − 2 p·q, which is quicker in many dimensions."""

    def __init__(self, coordinates: Floats) -> None:
        super().__init__(coordinates)
        self.squares = _sum_of_squares(self.axes.copy())

    def distances_from(self, p: int, targets: Rows | None = None) -> Floats:
        return self.distances([p], targets)[0]

    def distances(self, sources: Rows, targets: Rows | None = None) -> Floats:
        # Not the operator @, whose threads would stall on a busy machine.
        table = np.einsum("kp,kq->pq", -2 * self._axes_of(sources), self._axes_of(targets))
        table += self.squares[sources, None]
        table += self.squares if targets is None else self.squares[targets]
        return self._unscaled(np.sqrt(table, out=table))


def euclidean(coordinates: Floats) -> Space:
    """The quicker way would lose digits, unless every sum is a whole number that a float holds."""
    space = Space(coordinates)
    if len(space.axes) >= 8 and space.is_exact and np.square(space.axes).sum(axis=0).max() < 2**50:
        return WholeNumbers(coordinates)
    return space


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


METRICS: dict[str, Callable[[Floats], Space]] = {
    "euclidean": euclidean,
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


class Blocks:
    """The points in blocks of nearby ones, as in the leaves of a k-d tree.

    Each block has a box around it. If two boxes are over ε apart, then so are all their points.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.rows = self._split(np.arange(len(space)))
        ordered = space.axes.take(np.concatenate(self.rows), axis=1)
        starts = np.arange(len(self.rows)) * BLOCK
        self.low = np.minimum.reduceat(ordered, starts, axis=1)
        self.high = np.maximum.reduceat(ordered, starts, axis=1)

    def _split(self, rows: Ints) -> list[Ints]:
        """Halve the points across their widest direction, and each half again."""
        if len(rows) <= BLOCK:
            return [rows]
        axes = self.space.axes.take(rows, axis=1)
        half = (len(rows) + BLOCK) // (2 * BLOCK) * BLOCK  # so only the last block is not full
        rows = rows[np.argpartition(axes[np.ptp(axes, axis=1).argmax()], half)]
        return self._split(rows[:half]) + self._split(rows[half:])

    def candidates(self, block: int, eps: float) -> Ints:
        """In row order, the points that are within ε of a block's box."""
        near = within(self._gaps(block, self.low, self.high), eps).nonzero()[0]
        rows = np.concatenate([self.rows[other] for other in near.tolist()])
        places = self.space.axes.take(rows, axis=1)  # a point is a box of size 0
        return np.sort(rows[within(self._gaps(block, places, places), eps)])

    def _gaps(self, block: int, low: Floats, high: Floats) -> Floats:
        """The least distance from a block's box to each of some other boxes."""
        gaps = np.maximum(low - self.high[:, block, None], self.low[:, block, None] - high)
        return self.space.length(np.maximum(gaps, 0, out=gaps))


class Neighbourhoods:
    """Call it with a row p to get the rows within ε of p, p included, and their distances.

    A search costs little more for a block than for one point. So the first question about a block
    answers it for all its points, and each answer waits until the walk collects it. Large
    neighbourhoods would take quadratic memory that way, so for them only the candidates are kept.
    """

    def __init__(self, space: Space | DistanceTable, eps: float) -> None:
        self.space, self.eps = space, eps
        self.rows = np.arange(len(space))
        self.evaluations = 0  # of distances between two points
        self.answers: dict[int, tuple[Ints, Floats]] = {}  # by row
        self.candidates: dict[int, Ints] = {}  # by row
        self.unsearched: dict[int, int] = {}  # from a row to its block
        if isinstance(space, Space) and eps < inf and len(space) > BLOCK:
            self.blocks = Blocks(space)
            for block, rows in enumerate(self.blocks.rows):
                self.unsearched.update(dict.fromkeys(rows.tolist(), block))

    def __call__(self, p: int) -> tuple[Ints, Floats]:
        if p in self.unsearched:
            self._search(self.unsearched[p])
        if p in self.answers:
            return self.answers.pop(p)
        candidates = self.candidates.get(p)
        distances = self.space.distances_from(p, candidates)
        self.evaluations += len(distances)
        if self.eps == inf:
            return self.rows, distances
        near = within(distances, self.eps).nonzero()[0]
        return near if candidates is None else candidates[near], distances[near]

    def _search(self, block: int) -> None:
        """Find a block's candidates, and its points' answers too if those are small."""
        rows, candidates = self.blocks.rows[block], self.blocks.candidates(block, self.eps)
        for p in rows.tolist():
            del self.unsearched[p]
        if len(candidates) <= SMALL * BLOCK:
            self.candidates.update(dict.fromkeys(rows.tolist(), candidates))
        if len(candidates) > SMALL:  # try a few points, to see how many candidates are neighbours
            trial = self._measure(rows[:: BLOCK // 2], candidates)
            if np.count_nonzero(within(trial, self.eps)) > SMALL * len(trial):
                return
        distances = self._measure(rows, candidates)
        near = within(distances, self.eps)
        ends = np.count_nonzero(near, axis=1).cumsum().tolist()
        if ends[-1] <= 2 * SMALL * len(rows):
            pairs = np.flatnonzero(near)
            found, lengths = candidates[pairs % len(candidates)], distances.ravel()[pairs]
            for p, start, end in zip(rows.tolist(), [0, *ends], ends, strict=False):
                self.answers[p] = found[start:end], lengths[start:end]

    def _measure(self, rows: Ints, candidates: Ints) -> Floats:
        self.evaluations += len(rows) * len(candidates)
        return self.space.distances(rows, candidates)


def nearest(space: Space | DistanceTable, k: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The k nearest points to every point, itself included, in no order.

    It yields a batch at a time: the rows, their nearest points, and the distances to those.
    """
    everyone = np.arange(len(space))
    # A browser has no scipy, and measures every pair.
    if isinstance(space, Space) and len(space) > TREE_FROM and find_spec("scipy"):
        yield from _nearest_by_tree(space, k)
        return
    for rows in progress("nearest points", np.array_split(everyone, len(space) // BLOCK + 1)):
        distances = space.distances(rows)
        found = np.argpartition(distances, k - 1)[:, :k]
        yield rows, found, np.take_along_axis(distances, found, axis=1)


def _nearest_by_tree(space: Space, k: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    from scipy.spatial import KDTree

    # A tree cannot split duplicates, and would search them all. So it gets k of each at most.
    order = np.lexsort(space.axes)
    places = space.axes.T[order]
    kept = np.r_[order[:k], order[k:][(places[k:] != places[:-k]).any(axis=1)]]
    tree = KDTree(space.axes.T[kept])
    batches = max(len(space) // 2_000, len(space.axes) * len(space) * k // 500_000)
    for rows in progress("nearest points", np.array_split(order, min(batches, len(space)))):
        found = kept[tree.query(space.axes.T[rows], k, p=space.power)[1].reshape(len(rows), k)]
        yield rows, found, space.length(space.axes.take(found, axis=1) - space.axes[:, rows, None])
