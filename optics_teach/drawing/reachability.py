"""The reachability plot with its cut or its tree, and the k-distance plot, which has its scale."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from ..algorithms import Floats, Ints, Mask
from ..algorithms.distances import within
from ..algorithms.formatting import (
    clusters_and_noise,
    count,
    nth_nearest,
    number,
    setting,
    shortened,
)
from ..algorithms.optics import BorderCheck
from ..algorithms.run import Density, Ordering
from ..algorithms.tree import Span, Tree
from .clusters import ROLES, cluster_dots, cluster_tags, colour_clusters, largest
from .scatter import FEW, Plane
from .scene import Axis, Cell, Key, ListLine, Marks, Plot

BRACKET_LINES = 5


def ceiling(bars: Floats, level: float = 0) -> float:
    """How high the scale goes: up to the usual bars, and up to `level` if that is near them.

    A far outlier is clipped, or it would flatten every valley.
    """
    heights = bars[np.isfinite(bars) & (bars > 0)]
    if len(heights) == 0:
        return level if 0 < level < inf else 1.0
    usual = heights[heights <= 5 * np.quantile(heights, 0.9, method="lower")].max()
    usual *= 1.05 if usual == heights.max() else 1.25
    return float(1.1 * level if usual < 1.1 * level <= 4 * usual else usual)


def height_axis(bars: Floats, level: float = 0, log: bool = False) -> Axis:
    heights = bars[np.isfinite(bars) & (bars > 0)]
    if log and len(heights):
        high = max(heights.max(), level if level < inf else 0) * 1.3
        low = max(heights.min() / 2, np.median(heights) / 100)
        return Axis(float(low), float(high), "reachability (log)", log=True, endless=True)
    return Axis(0, ceiling(bars, level), "reachability", endless=True)


def empty_plot(n: int, heights: Axis, label: str = "position in the ordering") -> Plot:
    pad = 0.55 + n / 200
    return Plot("plot", Axis(-pad, n - 1 + pad, label, "whole"), heights)


def bars(
    positions: Ints, heights: Floats, rows: Ints, role: str = "bar", colour: int | None = None
) -> list[Marks]:
    """Bars for some rows. `positions` and `heights` are by row. An undefined bar is hollow."""
    colours, defined = None if colour is None else np.array([colour]), np.isfinite(heights[rows])
    return [
        Marks("bars", look, positions, heights, rows=some, by_row=True, id="bar", colours=colours)
        for look, some in ((role, rows[defined]), ("undefined", rows[~defined]))
        if len(some)
    ]


def coloured_bars(run: Ordering, colours: Ints) -> list[Marks]:
    """The bars of a run, given a colour for each row, or −1 for grey."""
    marks, along = [], colours[run.ordering]
    for colour in (np.flatnonzero(np.bincount(colours + 1)) - 1).tolist():
        role, shade = ("noise bar", None) if colour < 0 else ("bar", colour)
        marks += bars(run.position, run.reachability, run.ordering[along == colour], role, shade)
    return marks


def level(value: float, name: str) -> Marks:
    return Marks("level", "level", y=np.array([value]), texts=[f"{name} = {setting(value)}"])


def brackets(role: str, spans: Any, lines: Any = 0) -> Marks:
    """A bracket under each span of bars, in the given lines of the strip below the plot."""
    first, last = np.reshape(spans, (-1, 2)).T
    return Marks("brackets", role, first - 0.5, np.zeros(len(first)) + lines, last + 0.5)


def scale_key(plot: Plot, heights: Floats) -> Key:
    """The legend for the bars that are off the scale: the undefined ones, and the clipped."""
    # The first bar is always undefined. Among many, the ∞ on the axis explains that one.
    undefined = len(heights) <= FEW or np.isinf(heights[1:]).any()
    clipped = (heights[np.isfinite(heights)] > plot.y.high).any()
    return [("undefined", "undefined")] * int(undefined) + [("clipped", "clipped")] * int(clipped)


def ordering_line(run: Ordering, rows: list[int], styles: list[str] | None = None) -> ListLine:
    """Some points' names, to go under their bars."""
    names = [shortened(run.points.name(row)) for row in rows]
    widest = max(map(run.points.name, range(min(len(run.points), FEW))), key=len)
    cells = list(map(Cell, names, styles or [""] * len(rows), rows))
    return ListLine("ordering", "point", cells, shortened(widest))


def height_line(run: Ordering) -> ListLine:
    """The bars' numbers, for checking by hand."""
    texts = list(map(number, run.reachability_list))
    cells = list(map(Cell, texts, [""] * len(texts), run.ordering.tolist()))
    return ListLine("bar", "bar", cells, max(texts, key=len))


def run_plot(run: Ordering, heights: Axis, marks: list[Marks] | None = None) -> Plot:
    """The plot of a finished run. A few bars get their points' names."""
    plot = empty_plot(len(run.points), heights)
    plot.marks = marks or bars(run.position, run.reachability, run.ordering)
    plot.key = scale_key(plot, run.reachability_list)
    if len(run.points) <= FEW:
        plot.lists = [ordering_line(run, run.ordering.tolist())._replace(head="", short_head="")]
        plot.x.label, plot.x.ticks = "the points, in the order of the walk", "none"
    return plot


def walk_facts(run: Ordering) -> tuple[str, dict[str, Any]]:
    """What pointing at a point of a finished run says, and the facts for that."""
    facts = {"position": run.position, "bar": run.reachability, "core": run.core_distance}
    words = "position {position}, reachability {bar}{source:from}, core distance {core}"
    return words, facts | {"source": run.predecessor}


@dataclass
class Clustered:
    """Labels by row, drawn on the points and on the bars in the same colours."""

    run: Ordering
    plane: Plane
    labels: Ints
    colours: Ints
    settings: str = ""
    caption: str = ""
    cut: float | None = None
    differs: Mask | None = None  # where the cut is not DBSCAN
    tree: Tree | None = None
    outside: str = "noise"  # what a point in no cluster is called

    @staticmethod
    def by_simple_cut(run: Ordering, plane: Plane, eps: float, before: Ints | None) -> "Clustered":
        labels = run.cut(eps)
        caption = f"The cut at {setting(eps)} gives {clusters_and_noise(labels)}."
        colours, settings = colour_clusters(plane, labels, before), f"cut at {setting(eps)}"
        return Clustered(run, plane, labels, colours, settings, caption, eps)

    @staticmethod
    def by_cut(check: BorderCheck, plane: Plane, eps: float, before: Ints | None) -> "Clustered":
        """A cut with its core and border points, set beside DBSCAN."""
        simple = Clustered.by_simple_cut(check.run, plane, eps, before)
        differs = check.differing(eps)
        verdict = f"differs on {count(int(differs.sum()), 'border point')}"
        caption = f"DBSCAN at that ε {verdict if differs.any() else 'finds the same'}."
        return replace(simple, caption=f"{simple.caption} {caption}", differs=differs)

    @staticmethod
    def by_tree(tree: Tree, plane: Plane, before: Ints | None = None) -> "Clustered":
        colours, caption = colour_clusters(plane, tree.labels, before), f"{tree.summary}."
        clusters = Clustered(tree.run, plane, tree.labels, colours, tree.settings, caption)
        return replace(clusters, tree=tree, outside="in no leaf")

    def points(self, about: str = "{role}") -> tuple[list[Marks], Key]:
        plane, core = self.plane, None
        key = [("in a leaf", "core")] * bool(self.tree) + [(self.outside, "noise")]
        if self.cut is not None and self.differs is not None:
            core, key = within(self.run.core_distance, self.cut), list(ROLES)
        marks = cluster_dots(plane, self.labels, self.colours, core, about, self.outside)
        if self.differs is not None:
            marks.append(plane.dots("differs", self.differs))
            marks[-1].scale = max(marks[-1].scale, 0.6)
            key.append(("DBSCAN differs", "differs"))
        return [*marks, *plane.names, cluster_tags(plane, self.labels, self.colours)], key

    def plot(self, heights: Axis) -> Plot:
        run = self.run
        labels, colours = self.labels[run.ordering], self.colours[run.ordering]
        plot = run_plot(run, heights, coloured_bars(run, self.colours))
        plot.key = [(self.outside, "noise bar"), *plot.key]
        numbered = largest(labels)
        positions = [np.flatnonzero(labels == label) for label in numbered]
        middles, top = np.array([some.mean() for some in positions]), np.full(len(numbered), inf)
        tags = Marks("tags", "cluster", middles, top, middles, top, texts=list(map(str, numbered)))
        tags.colours = colours[[some[0] for some in positions]]
        plot.marks.append(tags)
        if self.cut is not None:
            plot.marks.append(level(self.cut, "cut"))
        if self.tree:
            _add_brackets(plot, self.tree, colours)
        return plot


def bracket_lines(tree: Tree) -> dict[Span, int]:
    """For each valley that gets a bracket, its line under the plot. The leaves are on top.

    A deep tree has too many lines. So a valley is left out unless the bracket around it is `step`
    times as wide, and `step` grows until the rest fit.
    """
    step, leaves = 1.0, set(tree.leaves)
    while True:
        lines: dict[Span, int] = {}
        around: list[Span] = []
        for first, last in tree.spans[::-1]:  # each before those inside it
            around = [span for span in around if span[0] <= first]
            if (first, last) in leaves:
                for line, span in enumerate([(first, last), *around[::-1]]):
                    lines[span] = max(lines.get(span, 0), line)
            elif not around or step * (last - first) < around[-1][1] - around[-1][0]:
                around.append((first, last))
        if max(lines.values(), default=0) < BRACKET_LINES:
            return lines
        step = 1.15 * step**1.2


def _add_brackets(plot: Plot, tree: Tree, colours: Ints) -> None:
    lines = bracket_lines(tree)
    plot.strip = BRACKET_LINES
    for role in ("bracket", "leaf"):
        spans = [span for span, line in lines.items() if (line == 0) == (role == "leaf")]
        marks = brackets(role, spans, [lines[span] for span in spans])
        marks.colours = colours[[first for first, _ in spans]] if role == "leaf" else None
        plot.marks.append(marks)
    if len(lines) < len(tree.spans):
        plot.key = [*plot.key, (f"{len(lines):,} of {len(tree.spans):,} valleys", "bracket")]


def k_distance_plot(by_row: Floats, density: Density, heights: Axis | None = None) -> Plot:
    """The points' k-distances, largest first."""
    heights, n = heights or height_axis(by_row, density.eps), len(by_row)
    heights.label = f"distance to the {nth_nearest(density.needed - 1)}"
    if density.needed == 1:
        heights.label = "distance to itself"
    plot = empty_plot(n, heights, "points, largest k-distance first")
    order = np.argsort(-by_row, kind="stable")
    dots = Marks("dots", "point", np.argsort(order), by_row, rows=order, by_row=True)
    dots.scale = 0.6 if n <= 60 else 0
    plot.marks = [Marks("line", "curve", np.arange(n), by_row[order]), dots]
    too_tall = order[np.isfinite(by_row[order]) & (by_row[order] > heights.high)]
    if len(too_tall):
        plot.marks.append(Marks("dots", "clipped", dots.x, by_row, rows=too_tall, by_row=True))
        plot.key = [(f"clipped, up to {number(by_row[too_tall[0]])}", "clipped")]
    return plot


def density_plot(plane: Plane, cores: Floats, eps: float) -> Plot:
    """The points seen from the side, each at the height 1 / its core distance. Water at the height
    1 / ε covers those that are not core."""
    heights = 1 / cores.clip(cores[cores > 0].min(initial=1))  # duplicates would be endlessly high
    across = plane.plot([]).x
    plot = Plot("density", across, Axis(0, 1.1 * heights.max() or 1, "1 / core distance"))
    if plane.dimensions == 1:
        along = np.argsort(plane.x)
        plot.marks.append(Marks("line", "curve", plane.x[along], heights[along]))
    is_core = within(cores, eps)
    for role, rows in (("core", is_core), ("untouched", ~is_core)):
        plot.marks.append(replace(plane.dots(role, rows), y=heights))
    if 0 < eps < inf:
        plot.marks.insert(0, water(across, min(1 / eps, plot.y.high)))
        plot.key = [("core", "core"), ("not core", "untouched"), ("under 1 / ε", "water")]
    return plot


def water(x: Axis, height: float) -> Marks:
    across = np.array([x.low, x.low, x.high, x.high, x.low])
    up, start = np.array([0, height, height, 0, 0]), np.zeros(1)
    return Marks("outline", "water", across, up, start, start)
