"""The reachability plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from ..algorithms.arrays import Floats, Ints
from ..algorithms.formatting import in_full
from ..algorithms.tree import Tree
from . import artists
from .clusters import largest
from .style import CLIPPED, EPS_LINE, GREY, INK, ORANGE, PURPLE, SLATE, Style, cluster_colour
from .text import width, write

SEPARATE = 80  # up to this many bars have gaps between them
COLUMNS = 500  # beyond this many, neighbouring bars share a column


def ceiling(bars: Floats, wanted: float = 0) -> float:
    """How high the scale goes. A far outlier is clipped, or it would flatten every valley."""
    heights = bars[np.isfinite(bars) & (bars > 0)]
    if len(heights) == 0:
        return wanted or 1.0
    usual = heights[heights <= 5 * np.quantile(heights, 0.9, method="lower")].max()
    return max(wanted, usual * (1 if usual == heights.max() else 1.25))


class Bars:
    """A plot with room for n bars, on a scale from 0 to `top`. Above that is the level of ∞."""

    def __init__(self, n: int, top: float) -> None:
        self.n, self.top, self.infinity = n, top, 1.2 * top
        self.highest = 1.04 * top  # where a clipped bar ends, and a dragged line stops

    def lay_out(self, ax: Axes, xlabel: str = "", ylabel: str = "reachability") -> None:
        artists.dress(ax, xlabel, ylabel)
        self.span(ax)
        ax.set_ylim(0, self.infinity)
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        bins = int(self.top * artists.scale(ax)[1] / 30) + 1
        ticks = MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(0, self.top)
        ticks = [tick for tick in ticks if tick <= self.top * 1.02]
        ax.set_yticks([*ticks, self.infinity], [f"{tick:.4g}" for tick in ticks] + ["∞"])
        ax.spines[["top", "right"]].set_visible(False)

    def span(self, ax: Axes) -> None:
        pad = 0.5 + self.n / 150
        ax.set_xlim(-pad, self.n - 1 + pad)

    def key(self, heights: Floats) -> artists.Key:
        clipped = bool(self._too_tall(heights).any())
        return [("undefined", self._undefined(GREY))] + ([("clipped", CLIPPED)] if clipped else [])

    def _undefined(self, shade: str) -> Style:
        """Hatched, or pale where the bars are too thin for that. Both reach the level of ∞."""
        if self.n <= SEPARATE:
            return {"facecolor": "white", "edgecolor": shade, "hatch": "////", "lw": 0.8}
        return {"facecolor": shade, "edgecolor": shade, "alpha": 0.3, "lw": 1.2}

    def _too_tall(self, heights: Floats) -> np.ndarray:
        return np.isfinite(heights) & (heights > self.top)

    def _outline(self, heights: Floats, start: int = 0) -> Floats:
        """All the bars as one polygon. A shared column is as tall as its tallest bar."""
        first = np.arange(0, len(heights), self.n // COLUMNS + 1)
        tops = np.maximum.reduceat(heights, first)
        left, right = first + start - 0.5, np.r_[first[1:], len(heights)] + start - 0.5
        floor = -self.top / 20  # out of sight, so that absent bars leave no line
        tops = np.where(tops < 0, floor, tops)
        if self.n <= SEPARATE:
            x = np.c_[left, left, right, right] + (0.1, 0.1, -0.1, -0.1)
            return np.c_[x.ravel(), np.where([0, 1, 1, 0], tops[:, None], floor).ravel()]
        steps = np.c_[np.c_[left, right].ravel(), tops.repeat(2)]
        return np.vstack([(left[0], floor), steps, (right[-1], floor)])

    def _drawn(self, heights: Floats) -> Floats:
        """A bar of 0 is still a sliver, and a clipped one stops under its arrowhead."""
        return np.where(heights > self.top, self.highest, heights.clip(self.top / 100))

    def draw(self, ax: Axes, heights: Floats, colours: Ints | None = None) -> None:
        """Solid bars from position 0 on, each in the colour of its cluster if there are any."""
        defined, drawn = np.isfinite(heights), self._drawn(heights)
        groups = np.zeros(len(heights), dtype=np.intp) if colours is None else colours
        outlines, shades = [], []
        for group in np.flatnonzero(np.bincount(groups + 1)) - 1:
            shade = SLATE if colours is None else cluster_colour(int(group))
            mine = groups == group
            if (mine & ~defined).any():
                outline = self._outline(np.where(mine & ~defined, 1.1 * self.infinity, -1))
                artists.area(ax, outline, **self._undefined(GREY if colours is None else shade))
            if (mine & defined).any():
                outlines.append(self._outline(np.where(mine & defined, drawn, -1)))
                shades.append(shade)
        solid = PolyCollection(outlines, facecolors=shades, lw=0, zorder=2, snap=self.n <= SEPARATE)
        ax.add_artist(solid)
        self.mark_clipped(ax, heights)

    def mark_clipped(self, ax: Axes, heights: Floats, start: int = 0, colour: str = INK) -> None:
        positions = np.flatnonzero(self._too_tall(heights))
        positions = start + positions[:: len(positions) // 200 + 1]
        tips = np.c_[positions, np.full(len(positions), 1.09 * self.top)]
        artists.marks(ax, tips, CLIPPED | {"color": colour})

    def draw_waiting(self, ax: Axes, keys: Floats, start: int) -> None:
        """The queue as hollow bars, after the solid ones."""
        if len(keys):
            style = {"color": ORANGE, "lw": 1.5, "zorder": 2.5}
            artists.line(ax, self._outline(self._drawn(keys), start), style)
            self.mark_clipped(ax, keys, start, ORANGE)

    def height(self, value: float) -> float:
        """Where a value is drawn."""
        return self.infinity if value == np.inf else min(value, self.highest)

    def light(self, ax: Axes, first: int, last: int, colour: str = PURPLE) -> None:
        """A band behind some bars, wide enough to see even if they are thinner than a pixel."""
        spare = max(0.5, 1.5 / artists.scale(ax)[0])
        left, right, top = first - spare, last + spare, self.infinity
        corners = [(left, 0), (left, top), (right, top), (right, 0)]
        artists.area(ax, corners, facecolor=colour, alpha=0.16, zorder=0.6)
        artists.line(ax, corners, {"color": colour, "lw": 1.3, "zorder": 5, "clip_on": False})

    def fits(self, ax: Axes, names: Sequence[str]) -> bool:
        """Whether even the two widest names could stand side by side."""
        widest = sorted(width(name, 10.5) for name in names)[-2:]
        return sum(widest) / len(widest) + 2 <= artists.scale(ax)[0]

    def name(self, ax: Axes, names: Sequence[str], start: int = 0, colour: str = INK) -> None:
        if names:
            feet = np.c_[start + np.arange(len(names)), np.zeros(len(names))]
            write(ax, feet, names, (0, -9), size=10.5, colour=colour)

    def level(self, ax: Axes, value: float, name: str) -> None:
        """A horizontal line, such as the cut, with its value."""
        y, (left, right) = min(value, self.infinity), ax.get_xlim()
        artists.line(ax, [(left, y), (right, y)], EPS_LINE | {"lw": 1.6, "clip_on": False})
        text = f"{name} = {in_full(value)}"
        across, up = (np.array([width(text, bold=True) + 8, 8]) / artists.scale(ax)).tolist()
        middle = y + 1.2 * up
        x, ys = (right - across, right), (middle - up, middle + up)
        plate = [(x[0], ys[0]), (x[0], ys[1]), (x[1], ys[1]), (x[1], ys[0])]
        artists.area(ax, plate, facecolor="white", alpha=0.85, zorder=8.5, clip_on=False)
        write(ax, (right, middle), [text], (-4, 0), align=1, bold=True)

    def number(self, ax: Axes, labels: Ints, colours: Ints) -> None:
        """Each cluster's number above its valley, where there is room. Both are by position."""
        placed: dict[float, int] = {}
        across, up = artists.scale(ax).tolist()
        for label in largest(labels).tolist():
            middle = float(np.flatnonzero(labels == label).mean())
            if all(abs(middle - other) * across > 17 for other in placed):
                placed[middle] = label
        if placed:
            roomy = (self.infinity - self.top) * up > 25  # or they would hide the clipped marks
            height = self.infinity + (-9 if roomy else 9) / up
            xy = np.c_[list(placed), np.full(len(placed), height)]
            shades = [colours[np.argmax(labels == label)] for label in placed.values()]
            artists.badges(ax, xy, list(placed.values()), shades)


def bracket_levels(tree: Tree) -> Floats:
    """How far down its strip each span's bracket is, from 0 to 1. The leaves are on top."""
    heights: list[int] = []
    inside: list[tuple[int, int]] = []  # the first position and height of each finished subtree
    for first, _ in tree.spans:
        height = 0
        while inside and inside[-1][0] >= first:
            height = max(height, inside.pop()[1] + 1)
        inside.append((first, height))
        heights.append(height)
    return (np.array(heights) + 0.8) / max(max(heights, default=0) + 1, 3)


def draw_brackets(ax: Axes, tree: Tree, depth: float) -> None:
    """The ξ tree as brackets, in a strip that reaches `depth` below the bars."""
    if not tree.spans:
        return
    spans, y = np.array(tree.spans), -depth * bracket_levels(tree)
    tick = min(4 / artists.scale(ax)[1], -y.max() * 0.7)
    gap = min(
        2 / artists.scale(ax)[0], np.ptp(spans, axis=1).min() / 4
    )  # so neighbours do not run together
    left, right = spans[:, 0] - 0.5 + gap, spans[:, 1] + 0.5 - gap
    leaf = {span: label for label, span in enumerate(tree.leaves)}
    shades = np.array([cluster_colour(leaf[span]) if span in leaf else INK for span in tree.spans])
    corners = [np.c_[left, y + tick], np.c_[left, y], np.c_[right, y], np.c_[right, y + tick]]
    for shade in sorted(set(shades)):
        path = artists.strokes(*(corner[shades == shade] for corner in corners))
        artists.line(ax, path, {"color": shade, "lw": 1.2 if shade == INK else 2, "clip_on": False})
