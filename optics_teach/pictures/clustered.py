"""The clusters of a cut or of a ξ tree, drawn on the points and on the bars in the same colours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Ints
from ..algorithms.cut import BorderCheck, cut
from ..algorithms.distances import within
from ..algorithms.formatting import clusters_and_noise, count, in_full
from ..algorithms.optics import OpticsRun
from ..algorithms.run import Ordering
from ..algorithms.tree import Tree
from . import artists, style
from .bars import Bars, draw_brackets
from .clusters import DIFFERS, ROLES, draw_clusters, inherited_colours, plain_colours
from .plane import Plane

STRIP = 0.2  # of the plot's height, for the brackets of a tree


class Clustered:
    """What both have: labels and colours by row."""

    key: artists.Key

    def __init__(self, run: Ordering, labels: Ints, colours_before: Ints | None) -> None:
        self.run, self.labels = run, labels
        self.colours = plain_colours(labels)
        if colours_before is not None:
            self.colours = inherited_colours(labels, colours_before)

    def draw_points(self, ax: Axes, plane: Plane, numbered: bool = True) -> None:
        draw_clusters(ax, plane, self.labels, None, self.colours, numbered)

    def draw_bars(self, ax: Axes, bars: Bars) -> None:
        colours = self.colours[self.run.ordering]
        bars.draw(ax, self.run.reachability_list, colours)
        bars.number(ax, self.labels[self.run.ordering], colours)


class ByCut(Clustered):
    key = [*ROLES, DIFFERS]

    def __init__(self, check: BorderCheck, eps: float, colours_before: Ints | None = None) -> None:
        super().__init__(check.run, cut(check.run, eps), colours_before)
        self.eps, self.differs = float(eps), check.differing(eps)

    def draw_points(self, ax: Axes, plane: Plane, numbered: bool = True) -> None:
        draw_clusters(
            ax, plane, self.labels, within(self.run.core_distance, self.eps), self.colours, numbered
        )
        plane.mark(ax, self.differs, style.FLAGGED)

    def draw_bars(self, ax: Axes, bars: Bars) -> None:
        super().draw_bars(ax, bars)
        bars.level(ax, self.eps, "cut")

    def __str__(self) -> str:
        differ = int(self.differs.sum())
        return f"The cut at {in_full(self.eps)} gives {clusters_and_noise(self.labels)}. " + (
            f"DBSCAN at that ε differs on {count(differ, 'border point')}."
            if differ
            else "DBSCAN at that ε finds the same."
        )


class ByXi(Clustered):
    key = [("in a leaf", style.CORE), ("in no leaf", style.NOISE)]

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree.run, tree.labels, None)
        self.tree = tree

    def draw_bars(self, ax: Axes, bars: Bars) -> None:
        super().draw_bars(ax, bars)
        draw_brackets(ax, self.tree, STRIP * bars.infinity)

    def __str__(self) -> str:
        return self.tree.summary + "."


def make_room_for_brackets(ax: Axes, bars: Bars) -> None:
    """Push the positions down, so that there is a strip between them and the bars."""
    ax.tick_params("x", length=0, pad=STRIP * bars.infinity * artists.scale(ax)[1] + 4)


def clustered(run: OpticsRun, cut: float | None, xi: Any) -> ByCut | ByXi | None:
    """What the `cut=` and `xi=` of a plot ask for. `xi` is a tree or a number."""
    if cut is not None and xi is not None:
        raise ValueError("Give cut= or xi=, not both.")
    if isinstance(xi, Tree) and not np.array_equal(xi.run.reachability, run.reachability):
        raise ValueError("The tree comes from another run. Pass one that comes from this one.")
    if xi is not None:
        return ByXi(xi if isinstance(xi, Tree) else run.xi(xi))
    return None if cut is None else ByCut(BorderCheck(run), cut)
