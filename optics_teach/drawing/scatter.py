"""The picture of the points: where each goes, and the marks that can be put on them."""

import copy
import math
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from ..algorithms import Floats, Ints
from ..algorithms.distances import EARTH_RADIUS
from ..algorithms.formatting import coordinates, listing, shortened, snapped
from ..algorithms.points import Points
from ..data.datasets import coastline
from .scene import Axis, Key, Marks, Plot, strokes

FEW = 30  # up to this many points are drawn with their names
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_ROUND = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
UNIT_CIRCLES = {
    "euclidean": _ROUND,
    "manhattan": _ROUND[::24],
    "chebyshev": np.sign(_ROUND[[12, 36, 60, 84, 12]]),
}
SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (1, 0), (-1, 0), (0, -1)])
LANDMARKS = 300


class Plane:
    """A flat view of the points, which makes the marks that go on them.

    `x` and `y` are where each row is drawn, and `low` and `high` are the corners of the view.
    `margin` is room around the points for their circles. `pixels` is about how large the picture
    will be, which decides where labels fit.
    """

    def __init__(self, points: Points, margin: float = 0, pixels: float = 290) -> None:
        self.on_globe, self.dimensions = points.metric == "haversine", np.shape(points)[1]
        self.projected = points.metric == "table" or self.dimensions > 2
        self.is_to_scale = not self.projected and points.metric in UNIT_CIRCLES
        self.west = western_edge(np.asarray(points)[:, 1]) if self.on_globe else 0
        self._place(points)
        low, high = self.xy.min(axis=0), self.xy.max(axis=0)
        if points.metric == "cosine" and not self.projected:  # angles are seen from the origin
            low, high = np.minimum(low, 0), np.maximum(high, 0)
        span = (high - low).max() or max(1, np.abs(high).max() * 1e-6)
        if not self.is_to_scale or margin == np.inf:
            margin = 0
        least = 0.13 if len(points) <= FEW else 0.02 if self.on_globe else 0.06
        margin = min(max(margin, least * span), 0.35 * span)
        self.low, self.high = low - margin, high + margin
        if self.dimensions == 1:  # room for the clusters' labels, beyond the points' names
            self.low[1], self.high[1] = -max(margin, 0.2 * span), max(margin, 0.2 * span)
        middle = math.radians(low[1] + high[1]) / 2
        self.aspect = 1 / max(math.cos(middle), 0.2) if self.on_globe else 1.0
        self.pixels = pixels * (1.4 if self.on_globe else 1)  # a map is wider than it is high

    def _place(self, points: Points) -> None:
        self.points, array = points, np.asarray(points)
        if self.projected:
            self.xy = project(points)
        elif self.on_globe:
            self.xy = np.c_[(array[:, 1] - self.west) % 360 + self.west, array[:, 0]]
        else:
            self.xy = np.pad(array, ((0, 0), (0, 2 - self.dimensions)))
        self.x, self.y = np.ascontiguousarray(self.xy.T)

    def showing(self, points: Points) -> Self:
        """The same view of other points, such as these after a drag."""
        plane = copy.copy(self)
        vars(plane).pop("names", None)
        plane._place(points)
        return plane

    @property
    def scale(self) -> Floats:
        """About how many pixels a unit of x and a unit of y will take."""
        shape = np.array([1, self.aspect])
        return shape * self.pixels / ((self.high - self.low) * shape).max()

    def plot(self, marks: Sequence[Marks], key: Key = (), gestures: Sequence[str] = ()) -> Plot:
        x, y = (Axis(*ends) for ends in zip(self.low.tolist(), self.high.tolist(), strict=True))
        plot = Plot("points", x, y, list(marks), key, self.aspect, gestures=gestures)
        if self.projected:
            x.label, x.ticks, y.ticks = "a projection: distances are not to scale", "none", "none"
            plot.gestures = [gesture for gesture in gestures if gesture != "drag"]
        elif self.on_globe:
            x.ticks, y.ticks, plot.period = "longitude", "latitude", 360
            plot.marks.insert(0, _coast())
        else:
            x.label, y.label, *_ = *(self.points.columns or ()), "", ""
            y.ticks = "none" if self.dimensions == 1 else "numbers"
            plot.grid = len(self.xy) <= FEW  # so that coordinates can be read off
        return plot

    def dots(self, role: str, rows: Any, about: str = "", colour: int | None = None) -> Marks:
        """Some points, given as rows or as a mask. The more points there are, the smaller."""
        rows = np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp)
        marks = Marks("dots", role, self.x, self.y, rows=rows, by_row=True, id="point", about=about)
        marks.scale = round(min(1, max(0.24, (FEW / len(self.xy)) ** 0.25)), 2)
        marks.colours = None if colour is None else np.array([colour])
        marks.id = "point" if about else role  # a mark that says nothing only adorns a point
        return marks

    def single_out(self, role: str, row: int) -> Marks:
        """A mark at full size, which glides to its next point."""
        return Marks("dots", role, self.x[[row]], self.y[[row]], id=role)

    def circle(self, role: str, row: int, radius: float, name: str = "") -> list[Marks]:
        """The edge of a neighbourhood in its true shape, if it has one in this picture."""
        metric, centre = self.points.metric, self.xy[row]
        reach = 30 * (self.high - self.low).max()  # far out of sight
        farthest = {"haversine": np.pi * EARTH_RADIUS, "cosine": 2}.get(metric, reach)
        if self.projected or radius >= farthest:
            return []
        if self.on_globe:
            edge = circle_on_map(centre, radius)
        elif metric == "cosine":  # a wedge
            angles = np.arctan2(*centre[::-1]) + np.arccos(1 - radius) * np.linspace(-1, 1, 24)
            edge = np.vstack([(0, 0), reach / 4 * np.c_[np.cos(angles), np.sin(angles)], (0, 0)])
        else:
            edge = centre + radius * UNIT_CIRCLES[metric]
        x, y, rows = edge[:, 0], edge[:, 1], np.array([row])
        return [Marks("outline", role, x, y, self.x[rows], self.y[rows], rows, id=name or role)]

    def circle_key(self, eps: float, core: bool = True) -> Key:
        """The legend for the circle of ε and, with `core`, for that of the core distance."""
        key = [("ε", "eps")] * (eps < np.inf) + [("core distance", "core distance")] * core
        return [] if self.projected else key

    def arrows(self, role: str, sources: Any, targets: Any, texts: Sequence[str] = ()) -> Marks:
        """An arrow from each source to its target. On a map it takes the short way round."""
        sources, targets = np.asarray(sources, np.intp), np.asarray(targets, np.intp)
        x, x2 = self.x[sources], self.x[targets]
        x2 = x2 - 360 * np.round((x2 - x) / 360) if self.on_globe else x2
        marks = Marks("arrows", role, x, self.y[sources], x2, self.y[targets], targets, texts=texts)
        marks.scale = 1 if len(self.xy) <= FEW else 0.55
        return marks

    def links(self, sources: Ints, targets: Ints, role: str = "link") -> Marks:
        """Plain lines, which are quicker to paint than so many arrows."""
        ends = self.arrows(role, sources, targets)
        return strokes(role, [ends.x, ends.x2], [ends.y, ends.y2])

    @cached_property
    def names(self) -> list[Marks]:
        """The points' names, if they are few, each on the side where it covers least."""
        if len(self.xy) > FEW:
            return []
        spots: dict[tuple[float, ...], list[int]] = {}
        for row, spot in enumerate(self.xy.tolist()):
            spots.setdefault(tuple(spot), []).append(row)  # duplicates share a label
        texts = [
            listing(rows, lambda row: shortened(self.points.name(row)), 3)
            for rows in spots.values()
        ]
        rows = np.array([rows[0] for rows in spots.values()])
        scale = 0.75 * self.scale  # as on a phone, or on a slide with its large type
        room = (self.high - self.low) * scale
        across, up = _free_sides((self.xy[rows] - self.low) * scale, texts, room).T
        return [Marks("texts", "name", self.x[rows], self.y[rows], across, up, rows, texts=texts)]

    def rounded(self, x: float, y: float, pixel: float) -> list[float]:
        """The round coordinates nearest to a place in the view, where a pixel is that long."""
        step = self.step(pixel)
        if self.on_globe:
            x, y = min(max(y, -90), 90), (x + 180) % 360 - 180
        return [snapped(x, step), snapped(y, step)][: self.dimensions]

    @staticmethod
    def step(pixel: float) -> float:
        """How far one key press moves a point, and what a dragged point snaps to."""
        return 10.0 ** math.ceil(math.log10(1.5 * pixel))

    def moved(self, row: int, x: float, y: float, pixel: float) -> Self:
        """The same view, with one point at the round place nearest to (x, y)."""
        points, place = self.points, self.rounded(x, y, pixel)
        array, names = np.array(points), list(points.names or ())
        # A point that is called (1, 2) must not keep that name somewhere else.
        if names and names[row].rstrip("′") == coordinates(array[row]):
            names[row], name = "", coordinates(place)
            while name in names:
                name += "′"
            names[row] = name
        array[row] = place
        return self.showing(points.with_rows(array, names or None))

    def whereabouts(self) -> tuple[str, dict[str, Any]]:
        """The words " at (x, y)" for a mark's `about`, and the scene's facts that fill them in."""
        if self.projected:
            return "", {}
        if self.on_globe:
            longitudes = np.asarray(self.points)[:, 1]
            return " at ({y:full}, {east:full})", {"y": self.y, "east": longitudes}
        words = " at ({x:full}, {y:full})" if self.dimensions == 2 else " at {x:full}"
        return words, {"x": self.x, "y": self.y}


@cache
def _coast() -> Marks:
    longitudes, latitudes = np.ascontiguousarray(coastline().T)
    return Marks("line", "coast", longitudes, latitudes)


def label_halves(texts: Sequence[str]) -> Floats:
    """About half the width and the height of each text, in pixels."""
    return np.array([(3.3 * len(text) + 1, 7) for text in texts])


def _free_sides(places: Floats, texts: list[str], room: Floats) -> Floats:
    """The side of its point on which each label goes. `places` and `room` are in pixels.

    Each label in turn takes the side where it covers least: of the points, of the lines to their
    nearest neighbours, of the labels before it, and of the picture's edge.
    """
    nearest = np.argsort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1:4]
    midpoints = ((places[:, None] + places[nearest]) / 2).reshape(-1, 2)
    centres = np.vstack([places, midpoints])
    sizes = np.vstack([np.full(places.shape, 8), np.full(midpoints.shape, 3)])
    gaps, sides = np.where(SIDES.all(axis=1, keepdims=True), 8, 13), []
    for place, half in zip(places, label_halves(texts), strict=True):
        options = place + SIDES * (half + gaps)
        across, up = (half + sizes - abs(options[:, None] - centres)).clip(0).T
        outside = (abs(options - room / 2) + half - room / 2).clip(0).sum(axis=1)
        # Otherwise the side that faces away from the other points leaves room for their labels.
        crowding = (300 / (np.linalg.norm(options[:, None] - places, axis=2) + 10)) ** 2
        crowding[:, (places == place).all(axis=1)] = 0
        # A label right beside another point would be taken for that point's.
        crowding[(abs(options[:, None] - places).sum(axis=2) < 30) & (crowding > 0)] += 400
        best = ((across * up).sum(axis=0) + 8 * outside + crowding.sum(axis=1) / 4).argmin()
        centres, sizes = np.vstack([centres, options[best]]), np.vstack([sizes, half])
        sides.append(SIDES[best])
    return np.array(sides, dtype=float)


def project(points: Points) -> Floats:
    """Two dimensions that keep the distances as well as they can."""
    array = np.asarray(points)
    if points.metric == "table":
        # Classical scaling of a few landmarks; the others are placed by their distances to those.
        landmarks = np.arange(0, len(array), len(array) // LANDMARKS + 1)
        products = -(array[:, landmarks] ** 2) / 2
        products -= products[landmarks].mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        values, vectors = np.linalg.eigh(products[landmarks])
        real = values > 1e-9 * values.max()
        xy = (products @ vectors[:, real] / np.sqrt(values[real]))[:, ::-1][:, :2]
    else:  # the two principal components
        if points.metric == "cosine":  # only the directions count
            array = array / np.linalg.norm(array, axis=1, keepdims=True)
        centred = array - array.mean(axis=0)
        xy = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    xy = np.pad(xy, ((0, 0), (0, 2 - xy.shape[1])))
    return np.where(xy[0] > 0, -xy, xy)  # the sign is arbitrary, so fix it


def western_edge(longitudes: Floats) -> float:
    """Where to slit the globe: in the widest gap, so that no cluster is torn by the date line."""
    east = np.sort(longitudes % 360)
    gaps = np.diff(east, append=east[0] + 360)
    return float(east[gaps.argmax()] + gaps.max() / 2) % 360 - 360


def circle_on_map(centre: Floats, km: float) -> Floats:
    """The longitudes and latitudes that are `km` from a centre. Near a pole this is not round."""
    latitude, arc = np.radians(centre[1]), km / EARTH_RADIUS
    bearing = np.linspace(0, 2 * np.pi, 181)
    north, east = np.sin(arc) * np.cos(bearing), np.sin(arc) * np.sin(bearing)
    up = np.sin(latitude) * np.cos(arc) + np.cos(latitude) * north
    out = np.cos(latitude) * np.cos(arc) - np.sin(latitude) * north
    turn = np.unwrap(np.arctan2(east, out))
    return np.c_[centre[0] + np.degrees(turn), np.degrees(np.arcsin(up.clip(-1, 1)))]
