"""The pictures that go with questions and answers, as plain data."""

import numpy as np

from ..algorithms import Floats
from ..algorithms.dbscan import DbscanRun
from ..algorithms.optics import BorderCheck
from ..algorithms.points import Points
from ..algorithms.run import Ordering
from ..algorithms.tree import Tree
from ..drawing.clusters import ROLES, cluster_dots, cluster_tags, colour_clusters
from ..drawing.reachability import Clustered, bars, empty_plot, height_axis, run_plot
from ..drawing.scatter import Plane
from ..drawing.scene import Axis, Plot


def points_plot(points: Points) -> Plot:
    plane = Plane(points)
    return plane.plot([plane.dots("point", range(len(points))), *plane.names])


def dbscan_plot(run: DbscanRun) -> Plot:
    plane = Plane(run.points)
    colours = colour_clusters(plane, run.labels)
    dots = cluster_dots(plane, run.labels, colours, run.is_core, "{role}")
    return plane.plot([*dots, *plane.names, cluster_tags(plane, run.labels, colours)], ROLES)


def walk_plot(run: Ordering, cut: float | None = None) -> Plot:
    if cut is None:
        return run_plot(run, height_axis(run.reachability))
    clustered = Clustered.by_cut(BorderCheck(run), Plane(run.points), cut, None)
    return clustered.plot(height_axis(run.reachability, cut))


def tree_plot(tree: Tree, heights: Axis | None = None) -> Plot:
    clustered = Clustered.by_tree(tree, Plane(tree.run.points))
    return clustered.plot(heights or height_axis(tree.run.reachability))


def bars_plot(values: Floats, n: int, heights: Axis, label: str) -> Plot:
    """A plain list of bars with room for n, to be compared with others on the same scale."""
    plot, positions = empty_plot(n, heights, label), np.arange(len(values))
    plot.name, plot.marks = label, bars(positions, values, positions)
    return plot
