"""One hierarchy in linked views: the walk's tree on the points, the bars, and the dendrogram."""

from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from ..algorithms import Floats, Ints
from ..algorithms.checks import true_or_false
from ..algorithms.distances import within
from ..algorithms.formatting import count, number, round_step, setting, snapped
from ..algorithms.optics import OpticsRun
from ..algorithms.run import checked_cut
from ..algorithms.tree import TRUSTED, Hierarchy, Part, Sizes, Valley, dendrogram, lowest_bar
from ..drawing.clusters import colour_clusters
from ..drawing.reachability import (
    Clustered,
    brackets,
    ceiling,
    height_axis,
    height_line,
    level,
    walk_facts,
    water,
)
from ..drawing.scatter import FEW, Plane
from ..drawing.scene import (
    Axis,
    Cell,
    Control,
    Key,
    Marks,
    Panel,
    Plot,
    Region,
    Scene,
    cells,
    grid,
    strokes,
    table,
)
from .base import (
    ARROWS,
    Setting,
    button,
    checked_run,
    dragged_level,
    min_size_slider,
    switch,
)
from .explorer import DataView, Explorer

VIEWS = ["tree", "landscape"]
LINES, ACROSS = 4, 5  # of the table of clusters
TWIGS = 100  # up to this many points, the parts that are too small to count are drawn too
AREAS = 60  # the most valleys whose stability is drawn


class Choice:
    """The clusters, colours and survival of the chosen valleys. The level changes none of them."""

    def __init__(self, hierarchy: Hierarchy, run: OpticsRun, plane: Plane, before: Ints | None):
        self.valleys, tree = hierarchy.in_order(), hierarchy.tree()
        colours = colour_clusters(plane, tree.labels, before)
        self.clusters = Clustered(run, plane, tree.labels, colours, outside="not chosen")
        self.survival = run.survival(tree, tree.min_size)
        self.numbers = {valley: label for label, valley in enumerate(self.valleys)}
        starts = run.ordering[[first for first, _ in tree.leaves]]
        self.colours = dict(zip(self.valleys, colours[starts].tolist(), strict=True))

    @cached_property
    def points(self) -> tuple[list[Marks], Key]:
        return self.clusters.points("{role}; " + walk_facts(self.clusters.run)[0])

    def verdict(self) -> str:
        """Whether to trust the clusters."""
        chosen, weak = len(self.survival), int(np.sum(self.survival < TRUSTED))
        if not chosen:
            return "No cluster is chosen."
        if np.isnan(self.survival[0]):
            return "⚠ One cluster holds nearly everything, as it does in random scatter."
        test = "halving and doubling MinPts"
        if not weak:
            return f"{count(chosen, 'cluster')} chosen. Each survives {test}."
        fail = f"{weak:,} of {count(chosen, 'cluster')} {'does' if weak == 1 else 'do'} not survive"
        advice = (
            "Random scatter is like that: do not trust this choice." if 2 * weak > chosen else ""
        )
        return f"⚠ {fail} {test}. {advice}".strip()


class TreeExplorer(Explorer):
    """The hierarchy of an OPTICS run, with a level to drag and branches to choose.

    `level`, `min_size`, `landscape` and `log` can be read and set. `labels` are those of the chosen
    branches, at first the valleys that last, and `survival` is `run.survival` of them. `classes`
    are known names by row, to colour by.

    >>> import optics_teach as ot
    >>> explorer = TreeExplorer(ot.optics([0, 1, 2, 3, 50, 51, 52, 53], min_pts=2))
    >>> explorer.labels.tolist(), explorer.survival.tolist()
    ([0, 0, 0, 0, 1, 1, 1, 1], [1.0, 1.0])
    """

    level = Setting(lambda self, value: checked_cut(self.run.eps, value))
    min_size = Setting(lambda self, value: Sizes(self.run, value).given)
    landscape = Setting(lambda _, value: true_or_false(value, "landscape"))
    log = Setting(lambda _, value: true_or_false(value, "log"))

    def __init__(self, run: OpticsRun, min_size: int | None = None, *, classes: Any = None) -> None:
        self.run: OpticsRun = checked_run(run, OpticsRun, "optics")
        self._plane, self._data = Plane(run.points), DataView(run.points, classes)
        self.min_size, self.landscape = min_size, False
        bars = run.reachability_list[np.isfinite(run.reachability_list)]
        self.log = bool(len(bars) > FEW and ceiling(bars) > 20 * np.median(bars) > 0)
        self._build_tree(None)
        self.level = min(self._first_level(), run.eps)
        super().__init__()

    def _first_level(self) -> float:
        """A height to start from: a little under the walls of most clusters."""
        walls = [valley.wall for valley in self._choice.valleys if valley.wall < inf]
        height = min(0.85 * float(np.median(walls or inf)), self._heights().high / 1.1)
        return snapped(height, round_step(height / 30))

    def _heights(self) -> Axis:
        bars = self.run.reachability_list
        axis, tallest = height_axis(bars, log=self.log), float(bars[bars < inf].max(initial=0))
        if len(bars) <= FEW and axis.high < tallest <= 10 * axis.high:  # then every join shows
            axis.high = 1.05 * tallest
        return axis

    def _build_tree(self, colours: Ints | None) -> None:
        self._hierarchy = Hierarchy(self.run, self.min_size)
        self._dendrogram = Dendrogram(self._hierarchy)
        self._choice = Choice(self._hierarchy, self.run, self._plane, colours)
        self._pointed: int | None = None  # the valley that the keyboard is on

    def _setting_changed(self, change: Any) -> None:
        with self.one_scene():
            if change.name == "min_size":
                self._build_tree(self._choice.clusters.colours)

    @property
    def labels(self) -> Ints:
        return self._choice.clusters.labels.copy()

    @property
    def survival(self) -> Floats:
        return self._choice.survival.copy()

    def scene(self) -> Scene:
        run, plane, choice = self.run, self._plane, self._choice
        words, facts = walk_facts(run)
        pieces = run.cut(self.level)[run.ordering]
        plot = choice.clusters.plot(self._heights())
        heights = self._add_landscape(plot) if self.landscape else self._add_dendrogram(plot)
        marks, key = self._data.colour(run, plane, plot, "{role}; " + words) or choice.points
        for bars in plot.find("bars"):  # pale, so that what is drawn over them shows
            bars.y = heights
            if bars.role != "undefined" or self.landscape:
                bars.role = "pale bar" if bars.colours is None else "tinted bar"
        plot.marks.append(islands(pieces))
        plot.strip, plot.gestures = 1, ["level", "choose"]
        plot.regions = [] if self.held else list(map(self._region, self._hierarchy.valleys))
        if plot.lists:
            plot.lists, plot.x.label = [plot.lists[0], height_line(run)], ""
        piece = "island" if self.landscape else "group"
        return Scene(
            [plane.plot([*self._edges(), *marks], [*key, ("edge", "edge")], ["links"]), plot],
            f"{choice.verdict()} The level leaves {count(int(pieces.max()) + 1, piece)}.",
            [self._table()],
            self._controls(),
            settings=str(run.density),
            hint="Drag the level. Click a branch to choose it, or to drop it.",
            share=0.46 if plane.on_globe else 0.4,
            names=run.points.names,
            records=None if self.held else self._data.records,
            facts=facts | {"cluster": choice.clusters.labels},
            keys=[*ARROWS, "Enter", "Escape"],
            region=self._pointed,
        )

    def _edges(self) -> list[Marks]:
        """The walk's spanning tree. An edge breaks when the level is under the bar of its point."""
        run = self.run
        reached, holds = run.predecessor >= 0, within(run.reachability, self.level)
        broken, whole = np.flatnonzero(reached & ~holds), np.flatnonzero(reached & holds)
        return [
            self._plane.links(run.predecessor[rows], rows, role)
            for rows, role in ((broken, "broken"), (whole, "edge"))
        ]

    def _add_dendrogram(self, plot: Plot) -> Floats:
        """Draw over the bars, and return their heights by row."""
        plot.marks += self._dendrogram.marks(self.level, self._choice.colours)
        plot.marks.append(level(self.level, "level"))
        plot.key = [("branch", "branch"), *(entry for entry in plot.key if entry[1] != "noise bar")]
        return self.run.reachability

    def _add_landscape(self, plot: Plot) -> Floats:
        """Turn the plot over, and return the new heights by row."""
        heights, plot.y = landscape(self._hierarchy)
        plot.marks = plot.find("bars")
        for bars in plot.marks:
            bars.role, bars.colours = "pale bar", None
        depth = 1 / self.level if self.level else inf
        surface = level(depth, "water")
        surface.texts = [f"water = 1/{setting(self.level)}"]
        plot.marks += stability_marks(self._hierarchy, self._choice.colours, plot.y.high)
        plot.marks += [water(plot.x, min(depth, plot.y.high)), surface]
        key = [("stability, and the best inside", "stability")]
        plot.key = key + [("clipped", "clipped")] * int(heights.max() > plot.y.high)
        return heights

    def _region(self, valley: Valley) -> Region:
        hierarchy, label = self._hierarchy, self._choice.numbers.get(valley)
        first, last = hierarchy.chosen.get(valley, valley).span
        text = "A valley" if label is None else f"Cluster {label}"
        text += f" of {count(last - first + 1, 'point')}: wall {number(valley.wall)}, "
        text += f"stability {number(valley.stability)}"
        if valley.children:
            text += f", against {number(hierarchy.below[valley])} inside it"
        if label is not None:
            text += f". Survives: {_share(self._choice.survival[label])}"
        text += f".{self._data.differences(self.run, first, last)}"
        region = Region(valley.first - 0.5, valley.last + 0.5, text)
        if self.landscape:
            return region._replace(low=1 / valley.wall)
        return region._replace(high=valley.wall if valley.wall < inf else None)

    def _table(self) -> Panel:
        """A row for each of a few clusters. Of many, only how much survives, the least first."""
        choice, rows = self._choice, []
        styles = ["" if share >= TRUSTED else "lit" for share in choice.survival]
        if len(styles) > LINES:
            order = np.argsort(choice.survival, kind="stable")[: LINES * ACROSS].tolist()
            shares = [Cell(f"{k}: {_share(choice.survival[k])}", styles[k]) for k in order]
            which = "each cluster" if len(order) == len(styles) else "the weakest clusters"
            return grid("clusters", f"How much of {which} survives", shares, ACROSS, LINES)
        for label, valley in enumerate(choice.valleys):
            texts = str(label), f"{self._hierarchy.chosen[valley].size:,}", number(valley.stability)
            rows.append(cells(*texts, _share(choice.survival[label]), style=styles[label]))
        heads = {"cluster": 22, "points": 22, "stability": 26, "survives": 30}
        return table("clusters", heads, rows, len(rows), LINES)

    def _controls(self) -> list[Control]:
        return [
            Control("choice", "view", "View", VIEWS[self.landscape], VIEWS),
            min_size_slider(self.min_size, len(self.run.points)),
            button("reset", "Choose those that last"),
            *([] if self.landscape else [switch("log", "log scale", self.log)]),
            *self._data.switches(),
        ]

    def on_view(self, view: str) -> None:
        self.landscape = view == "landscape"

    def on_reset(self, _: str) -> None:
        self._hierarchy.chosen = dict(self._hierarchy.lasting)
        self.on_choose(None)

    def on_choose(self, region: int | None) -> None:
        if region is not None:
            self._hierarchy.toggle(self._hierarchy.valleys[region])
        self._choice = Choice(self._hierarchy, self.run, self._plane, self._choice.clusters.colours)

    def on_level(self, y: float, pixel: float) -> None:
        if self.landscape:
            y = max(y, pixel)
            y, pixel = 1 / y, min(pixel / y**2, 0.1 / y)
        self.level = min(dragged_level(y, pixel), self.run.eps)

    def on_key(self, key: str, shift: bool, **_: Any) -> None:
        """Up and down move the line, left and right go through the valleys, and Enter chooses."""
        (across, up), valleys = ARROWS.get(key, (0, 0)), len(self._hierarchy.valleys)
        if up:
            now = min(max(self.level, self._heights().high / 1000), self._heights().high)
            wanted = now * (1.5 if shift else 1.08) ** (-up if self.landscape else up)
            self.level = min(dragged_level(wanted, wanted / 50), self.run.eps)
        elif across and valleys:
            self._pointed = 0 if self._pointed is None else (self._pointed + across) % valleys
        elif key == "Enter":
            self.on_choose(self._pointed)
        else:
            self._pointed = None


def _share(share: float) -> str:
    """A percentage, rounded down so that a cluster that just fails does not seem to pass."""
    return "cannot tell" if np.isnan(share) else f"{int(100 * share + 1e-9)}%"


class Dendrogram:
    """The hierarchy as a tree that stands on the bars.

    Each valley is a limb, which rises from its floor to its wall and there crosses to its parent.
    A row of `limbs` holds its x, those two heights, and the parent's x. `twigs` are the same for
    the parts that are too small to be valleys.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        self.valleys, self.x = hierarchy.valleys, dict[Valley, float]()
        for valley in self.valleys:
            ends = [self.x[child] for child in valley.children] or valley.layers[0][:2]
            self.x[valley] = (ends[0] + ends[-1]) / 2
        limbs = [
            (self.x[v], v.layers[0][2], v.wall, self.x[hierarchy.parent.get(v, v)])
            for v in self.valleys
        ]
        bars = hierarchy.run.reachability_list
        self.limbs = np.reshape(limbs, (-1, 4))
        self.twigs = np.reshape(self._twigs(bars) if len(bars) <= TWIGS else [], (-1, 4))

    def _twigs(self, bars: Floats) -> list[tuple[float, float, float, float]]:
        """The twigs: one for each point, and one for each part that is no layer of a valley."""
        heights = [*bars.tolist(), inf]
        parts: list[Part] = [(k, k, 0, min(heights[k : k + 2])) for k in range(len(bars))]
        parts += dendrogram(bars)
        stems = {layer[:2]: x for valley, x in self.x.items() for layer in valley.layers}
        twigs = []
        for k, (first, last, foot, wall) in enumerate(parts):
            around = (p[:2] for p in parts[k + 1 :] if p[0] <= first and last <= p[1])
            parent = next(around, (first, last))
            if (first, last) not in stems:
                twigs.append(((first + last) / 2, foot, wall, stems.get(parent, sum(parent) / 2)))
        return twigs

    def marks(self, level: float, colours: dict[Valley, int]) -> list[Marks]:
        """The tree: solid up to the level and dashed above it. `colours` has the chosen valleys."""
        shades = np.array([colours.get(valley, -1) for valley in self.valleys])
        every = np.vstack([self.limbs, self.twigs])
        marks = [_limbs("broken", every[~within(every[:, 2], level)], inf)]
        marks += [
            _limbs("link", self.twigs, level),
            _limbs("branch", self.limbs[shades < 0], level),
        ]
        for colour in sorted(set(colours.values())):
            marks.append(_limbs("chosen branch", self.limbs[shades == colour], level, inf))
            marks[-1].colours = np.array([colour])
        return marks


def _limbs(role: str, limbs: Floats, level: float, up_to: float | None = None) -> Marks:
    """The limbs as far as the height `up_to`. Only those that end under the level cross over."""
    up_to = level if up_to is None else up_to
    x, foot, wall, joint = limbs[within(limbs[:, 1], up_to)].T
    top = np.minimum(wall, up_to)
    return strokes(role, [x, x, np.where(within(wall, level), joint, x)], [foot, top, top])


def landscape(hierarchy: Hierarchy) -> tuple[Floats, Axis]:
    """1/bar by row, and an axis for it."""
    run = hierarchy.run
    heights = 1 / run.reachability.clip(lowest_bar(run))
    # A few dense peaks must not flatten all the other clusters.
    peaks = [1 / valley.layers[0][2] for valley in hierarchy.lasting]
    top = min(ceiling(heights), 4 * float(np.median(peaks or inf)))
    return heights, Axis(0, top, "1 / reachability", endless=True)


def stability_area(valley: Valley) -> tuple[Floats, Floats]:
    """The outline of a valley's layers. Each is as wide as it has points, so the area inside is
    exactly the stability."""
    first, last, highest, wall = np.transpose(valley.layers)
    rise = np.c_[1 / highest, 1 / wall].ravel()  # from the top down
    x = np.r_[np.repeat(first, 2)[::-1] - 0.5, np.repeat(last, 2) + 0.5, first[-1] - 0.5]
    return x, np.r_[rise[::-1], rise, rise[-1]]


def stability_marks(hierarchy: Hierarchy, colours: dict[Valley, int], top: float) -> list[Marks]:
    """The stability of the chosen and the widest valleys, each as an area with its number.

    A parent's number stands beside the best that the valleys inside it add up to.
    """
    shown = sorted(hierarchy.valleys, key=lambda v: (v not in hierarchy.chosen, -v.size))[:AREAS]
    marks, tags = [], []
    for valley in shown:
        x, y = stability_area(valley)
        middle, foot = np.array([(valley.first + valley.last) / 2]), y[:1].clip(max=top)
        role = "chosen stability" if valley in hierarchy.chosen else "stability"
        area = Marks("outline", role, x, y.clip(max=top), middle, foot, id=f"{x[0]} {x.max()}")
        area.colours = np.array([colours[valley]]) if valley in colours else None
        own, below = valley.stability, hierarchy.below[valley]
        text = number(own)
        if valley.children:
            text += f" {'≥' if within(below, own) else '<'} {number(below)}"
        height = np.maximum((foot + min(y.max(), top)) / 2, top / 25)
        tag = Marks("tags", "cluster", middle, height, middle, height, texts=[text], id=area.id)
        tag.colours = area.colours
        marks.append(area)
        n = len(hierarchy.run.points)
        if n <= FEW or (valley.size >= n / 25 and y.max() > top / 10):  # or else, by pointing
            tags.append(tag)
    return marks + tags


def islands(labels: Ints, most: int = 150) -> Marks:
    """A bracket for each of the largest clusters, given their labels along the plot."""
    inside = np.flatnonzero(labels >= 0)
    _, starts, sizes = np.unique(labels[inside], return_index=True, return_counts=True)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:most])
    first = inside[starts[kept]]
    return brackets("leaf", np.c_[first, first + sizes[kept] - 1])
