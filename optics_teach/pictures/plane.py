"""Where points go in a picture, and what a neighbourhood looks like there."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, MultipleLocator

from ..algorithms.arrays import Floats, Ints
from ..algorithms.points import Points
from . import artists, globe
from .labels import FEW, Tag, label_points
from .projection import project
from .style import CORE_LINE, EPS_LINE, Style, for_crowd
from .text import drawable

_ANGLES = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
SHAPES: dict[str, Any] = {
    "manhattan": CIRCLE[::24],
    "chebyshev": np.sign(CIRCLE[[12, 36, 60, 84, 12]]),
}


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, … (or 0.5, 0.2, …) that is at least `least`."""
    power = math.floor(math.log10(least))
    return next(step for k in (1, 2, 5, 10) if (step := float(f"{k}e{power}")) >= least)


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a round step, as a short decimal."""
    return round(round(value / step) * step, -math.floor(math.log10(step))) + 0.0


class Plane:
    """`xy` is where each row is drawn. `margin` is room to leave around the points for circles,
    up to the share `most` of their spread."""

    def __init__(self, points: Points, margin: float = 0, most: float = 0.3) -> None:
        self.on_globe = points.metric == "haversine"
        self.dimensions = np.asarray(points).shape[1]
        self.projected = points.metric == "table" or self.dimensions > 2
        self.west = globe.western_edge(np.asarray(points)[:, 1]) if self.on_globe else 0
        self.show(points)
        low, high = self.xy.min(axis=0), self.xy.max(axis=0)
        span = (high - low).max() or max(1, np.abs(high).max() * 1e-6)
        if self.on_globe or self.projected or margin == np.inf:
            margin = 0
        least = 0.12 if len(points) <= FEW else 0.02 if self.on_globe else 0.05
        self.centre = (low + high) / 2
        self.extent = high - low + 2 * np.clip(margin, least * span, most * span)
        self.stretch = max(math.cos(math.radians(self.centre[1])), 0.2) if self.on_globe else 1

    def show(self, points: Points) -> None:
        """Take other points, such as the same ones after a drag, and keep the view."""
        self.points, array = points, np.asarray(points)
        if self.projected:
            self.xy = project(points)
        elif self.on_globe:
            self.xy = np.c_[(array[:, 1] - self.west) % 360 + self.west, array[:, 0]]
        else:
            self.xy = np.pad(array, ((0, 0), (0, 2 - self.dimensions)))

    def lay_out(self, ax: Axes, fill: bool = True) -> None:
        """Equal axes around the points, so that a circle is round. With `fill` they widen to take
        all the room that `ax` has."""
        shape = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
        shape[0] /= self.stretch
        size = shape * (self.extent / shape).max()
        if not fill:
            size = np.clip(self.extent, self.extent.max() / 2.5, size)
        if self.on_globe:
            size = np.minimum(size, (375, 190))
        low, high = self.centre - size / 2, self.centre + size / 2
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1 / self.stretch)
        ax.apply_aspect()
        columns = self.points.columns or ()
        labels = [c if drawable(c) else f"column {i}" for i, c in enumerate(columns)][:2]
        if self.projected:
            artists.dress(ax, "a projection: distances are not to scale")
            ax.set(xticks=[], yticks=[])
            return
        artists.dress(ax, *([] if self.on_globe else labels))
        # Few points get a grid fine enough to read their coordinates from.
        fine = len(self.xy) <= FEW and not self.on_globe and np.abs([low, high]).max() < 100
        steps = [1, 2, 3, 6, 10] if self.on_globe else [1, 2, 5, 10]
        for axis, scale, span in zip((ax.xaxis, ax.yaxis), artists.scale(ax), size, strict=True):
            ticks = MaxNLocator(int(scale * span / 48) + 1, steps=steps)
            whole = MultipleLocator(round_step(max(17 / scale, 1)))
            axis.set_major_locator(whole if fine and size.max() > 4 else ticks)
        ax.grid(fine)
        if self.on_globe:
            globe.draw_map(ax)
        elif self.dimensions == 1:
            ax.set_yticks([])

    def mark(self, ax: Axes, rows: Ints | list[int] | np.ndarray, style: Style) -> None:
        artists.marks(ax, self.xy[rows], for_crowd(style, len(self.xy)))

    def single_out(self, ax: Axes, row: int | None, style: Style) -> None:
        """Mark one point at full size, however crowded the picture is."""
        if row is not None:
            artists.marks(ax, self.xy[row], style)

    def circle(self, ax: Axes, row: int, radius: float, style: Style, fill: str = "") -> None:
        """The edge of a neighbourhood in its true shape. A projection has none."""
        if self.projected or radius == np.inf:
            return
        if self.on_globe:
            artists.line(ax, globe.circle(self.xy[row], radius), style)
            return
        if (
            self.points.metric != "cosine" and radius > 100 * self.extent.max()
        ):  # far out of sight, and slow to dash
            return
        edge = self.xy[row] + radius * np.asarray(SHAPES.get(self.points.metric, CIRCLE))
        if self.points.metric == "cosine":  # a wedge from the origin
            if radius >= 2:
                return
            angles = np.arctan2(*self.xy[row][::-1]) + np.arccos(1 - radius) * np.linspace(-1, 1)
            far = 3 * (np.abs(self.xy).max() + self.extent.max())
            edge = np.vstack([(0, 0), far * np.c_[np.cos(angles), np.sin(angles)], (0, 0)])
        if fill:
            artists.area(ax, edge, facecolor=fill, alpha=0.08, zorder=1)
        artists.line(ax, edge, style)

    def circles(self, ax: Axes, row: int, eps: float, core: float = np.inf) -> None:
        """The ε circle of a point and, if it has one, its core circle."""
        self.circle(ax, row, core, CORE_LINE, fill=CORE_LINE["color"])
        self.circle(ax, row, eps, EPS_LINE)

    def circle_key(self, eps: float, core: bool = True) -> artists.Key:
        key = ([("ε", EPS_LINE)] if eps < np.inf else []) + (
            [("core distance", CORE_LINE)] if core else []
        )
        return [] if self.projected else key

    def ends(self, sources: Ints | list[int], targets: Ints | list[int]) -> tuple[Floats, Floats]:
        """The ends of lines between points. On a map they take the short way round."""
        tails, tips = self.xy[sources], self.xy[targets]
        if not self.on_globe:
            return tails, tips
        turn = np.round((tips - tails) / 360) * (360, 0)
        crosses = turn[:, 0] != 0
        return np.vstack([tails, (tails + turn)[crosses]]), np.vstack([tips - turn, tips[crosses]])

    def arrows(
        self, ax: Axes, sources: Ints | list[int], targets: Ints | list[int], style: Style
    ) -> None:
        if len(targets):
            few = len(self.xy) <= 10 * FEW
            artists.arrows(ax, *self.ends(sources, targets), style, gap=5 if few else 1)

    def label(self, ax: Axes, tags: Sequence[Tag] = ()) -> None:
        """Name the points if they are few, and number the clusters in `tags`."""
        label_points(ax, self.points, self.xy, tags)

    def nearest(self, ax: Axes, x: float, y: float) -> int | None:
        """The row under the pointer, if any."""
        gaps = np.hypot(*((self.xy - (x, y)) * artists.scale(ax)).T)
        return int(gaps.argmin()) if gaps.min() <= 13 else None

    def step(self, ax: Axes) -> float:
        """How far one key press moves a point, and what a dragged point snaps to."""
        return 10.0 ** math.ceil(math.log10(1.5 / artists.scale(ax).max()))

    def coordinates(self, ax: Axes, x: float, y: float) -> list[float]:
        """The round coordinates nearest to a place, which is kept inside the picture."""
        step = self.step(ax)
        x, y = np.clip([x, y], *ax.viewLim.padded(-step).get_points()).tolist()
        if self.on_globe:
            x, y = min(max(y, -90), 90), (x + 180) % 360 - 180
        return [snapped(x, step), snapped(y, step)][: self.dimensions]
