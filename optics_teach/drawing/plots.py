"""The plots that users call. Each takes `ax=` and returns the Axes."""

from math import ceil, inf
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes

from ..algorithms import Floats
from ..algorithms.checks import is_number, true_or_false
from ..algorithms.dbscan import DbscanRun, DbscanState
from ..algorithms.optics import BorderCheck, OpticsRun, OpticsState
from ..algorithms.parameters import core_distances
from ..algorithms.points import as_points, checked_labels
from ..algorithms.run import Density, Run, checked_cut
from ..algorithms.tree import Tree
from . import reachability, walks
from .clusters import ROLES, Classes, colour_clusters, is_text, labelled_points
from .reachability import Clustered, height_axis
from .scatter import Plane
from .scene import Plot
from .to_matplotlib import Painter, Pen, key_columns, legend_entries, wrapped

TYPE = 10.5


def plot_points(
    points: Any,
    labels: Any = None,
    *,
    cut: float | None = None,
    xi: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw points, or a run, or one state of a run.

    `labels` are cluster numbers or the names of known classes, by row; or a tree.
    A DBSCAN run shows its clusters and roles. An OPTICS run shows those of `cut=` or `xi=`.

    >>> import optics_teach as ot
    >>> ax = plot_points(ot.dbscan(ot.datasets.ten_points(), eps=3, min_pts=3))
    >>> [text.get_text() for text in ax.get_legend().texts]
    ['core', 'border', 'noise']
    """
    state = points if isinstance(points, OpticsState | DbscanState) else None
    run = state.run if state else points if isinstance(points, Run) else None
    pixels = 290 if ax is None else min(ax.bbox.size) * 72 / ax.figure.dpi * 12.5 / TYPE
    margin = state.run.eps / 3 if state else 0
    plane = Plane(run.points if run else as_points(points), margin, pixels)
    note = str(run.density) if run else ""
    if clusters := _clustered(points, plane, labels, cut, xi):
        plot, note = plane.plot(*clusters.points()), f"{clusters.settings}\n{note}".strip()
    elif is_text(labels):
        plot = plane.plot(*Classes(labels, len(plane.x)).points(plane, "{role}"))
    elif labels is not None:
        labels = checked_labels(labels.labels if isinstance(labels, Tree) else labels, len(plane.x))
        plot = _labelled(plane, labels, None)
    elif isinstance(state, OpticsState):
        plot = walks.optics_points(plane, state)
    elif isinstance(state, DbscanState):
        plot = walks.dbscan_points(plane, state, colour_clusters(plane, state.run.labels))
    elif isinstance(run, DbscanRun):
        plot = _labelled(plane, run.labels, run.is_core)
    else:
        plot = plane.plot([plane.dots("point", range(len(plane.x))), *plane.names])
    size = (6, 1.9) if plane.dimensions == 1 else (9.5, 6.5) if plane.on_globe else (6, 4.4)
    return _paint(plot, ax or _new_axes(size), note, plane.points.names, plane.dimensions == 1)


def plot_reachability(
    run: Any,
    labels: Any = None,
    log: bool = False,
    *,
    cut: float | None = None,
    xi: Any = None,
    top: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The reachability plot of an OPTICS run, of one of its states, or of a plain list of bars.

    `labels` are as in `plot_points`. `cut=` is a height, and `xi=` is the ξ to make a tree with.
    The scale goes up to `top`, so that plots which are to be compared can share one.

    >>> import optics_teach as ot
    >>> ax = plot_reachability(ot.optics({"A": 0, "B": 5, "C": 1}, min_pts=2), cut=2)
    >>> [text.get_text() for text in ax.texts[:3]]
    ['A', 'C', 'B']
    """
    log, note, names = true_or_false(log, "log"), "", None
    if isinstance(run, OpticsRun):
        plot, bars = _finished_plot(run, labels, log, cut, xi), run.reachability_list
    elif any(given is not None for given in (labels, cut, xi)):
        raise ValueError("labels, cut= and xi= need the result of optics(...).")
    elif isinstance(run, OpticsState):
        state, run, bars = run, run.run, run.run.reachability_list
        heights = height_axis(bars, log=True) if log else walks.walk_heights(run)
        plot = walks.optics_plot(state, heights, state.queue)
        plot.key = reachability.scale_key(plot, bars)
    else:
        bars = _checked_bars(run)
        plot = reachability.empty_plot(len(bars), height_axis(bars, log=log))
        positions = np.arange(len(bars))
        plot.marks = reachability.bars(positions, bars, positions)
        plot.key = reachability.scale_key(plot, bars)
    if top is not None:
        _set_top(plot, top, bars)
    if isinstance(run, OpticsRun):
        note, names = str(run.density), run.points.names
    return _paint(plot, ax or _new_axes((8.5, 3.4)), note, names)


def _finished_plot(run: OpticsRun, labels: Any, log: bool, cut: Any, xi: Any) -> Plot:
    """The bars of a finished run: plain, coloured by known classes, or coloured by clusters."""
    heights = height_axis(run.reachability, log=log)
    if labels is None and cut is None and xi is None:
        return reachability.run_plot(run, heights)
    if is_text(labels) and cut is None and xi is None:
        classes = Classes(labels, len(run.points))
        plot = reachability.run_plot(run, heights, reachability.coloured_bars(run, classes.numbers))
        plot.key = [*classes.key, *plot.key]
        return plot
    plane = Plane(run.points)
    if not (clusters := _clustered(run, plane, labels, cut, xi)):
        labels = checked_labels(labels, len(run.points))
        clusters = Clustered(run, plane, labels, colour_clusters(plane, labels))
    return clusters.plot(height_axis(run.reachability, clusters.cut or 0, log))


def _set_top(plot: Plot, top: float, bars: Floats) -> None:
    if not is_number(top) or not plot.y.low < top < inf:
        raise ValueError(f"top must be a finite number above {plot.y.low:.3g}, not {top!r}.")
    outdated = reachability.scale_key(plot, bars)
    plot.y.high = float(top)
    others = [entry for entry in plot.key if entry not in outdated]
    plot.key = [*others, *reachability.scale_key(plot, bars)]


def plot_density(
    points: Any,
    min_pts: int,
    *,
    count_self: bool = True,
    eps: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Density as a landscape, seen from the side: each point stands at its first coordinate, at the
    height 1 / its core distance. `eps=` floods it, so that only the core points stay dry.

    >>> plot_density([0, 1, 2, 10], min_pts=3, eps=2).get_ylabel()
    '1 / core distance'
    """
    density = Density.checked(inf if eps is None else eps, min_pts, count_self)
    points = as_points(points)
    cores = core_distances(points, density.needed)
    plot = reachability.density_plot(Plane(points), cores, density.eps)
    note = f"MinPts = {density.min_pts} ({density.convention})" if eps is None else str(density)
    return _paint(plot, ax or _new_axes((8.5, 3.2)), note, points.names)


def plot_k_distances(
    points: Any,
    min_pts: int,
    *,
    count_self: bool = True,
    eps: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The sorted k-distances, whose elbow suggests an ε. `eps=` draws a line to try.

    >>> plot_k_distances([0, 1, 2, 10], min_pts=3).get_ylabel()
    'distance to the 2nd nearest other point'
    """
    density = Density.checked(inf if eps is None else eps, min_pts, count_self)
    plot = reachability.k_distance_plot(core_distances(as_points(points), density.needed), density)
    if eps is not None:
        plot.marks.append(reachability.level(density.eps, "ε"))
    note = f"MinPts = {density.min_pts} ({density.convention})"
    return _paint(plot, ax or _new_axes((6.5, 4.2)), note)


def _clustered(run: Any, plane: Plane, labels: Any, cut: Any, xi: Any) -> Clustered | None:
    """The clusters of an OPTICS run that a cut, a ξ or a tree asks for, if any."""
    if sum(given is not None for given in (labels, cut, xi)) > 1:
        raise ValueError("Give one of labels, cut= and xi=, not both.")
    if not isinstance(run, OpticsRun):
        if cut is not None or xi is not None:
            raise ValueError("cut= and xi= need the result of optics(...).")
        return None
    if cut is not None:
        return Clustered.by_cut(BorderCheck(run), plane, checked_cut(run.eps, cut), None)
    tree = labels if xi is None else xi if isinstance(xi, Tree) else run.xi(xi)
    if not isinstance(tree, Tree):
        return None
    if not np.array_equal(tree.run.reachability, run.reachability):
        raise ValueError("The tree comes from another run. Pass one that comes from this one.")
    return Clustered.by_tree(tree, plane)


def _labelled(plane: Plane, labels: Any, core: Any) -> Plot:
    key = ROLES if core is not None else ROLES[2:] if (labels < 0).any() else []
    return plane.plot(labelled_points(plane, labels, colour_clusters(plane, labels), core), key)


def _checked_bars(values: Any) -> Floats:
    bars = [inf if value is None else value for value in values] if np.iterable(values) else []
    if not bars or not all(is_number(bar) and bar >= 0 for bar in bars):
        raise ValueError(
            "plot_reachability takes the result of optics(...), one of its states, or a list of "
            f"reachabilities that are 0 or more; not {values!r:.60}."
        )
    return np.array(bars, dtype=float)


def _new_axes(size: tuple[float, float]) -> Axes:
    from matplotlib import pyplot  # only here, so that nothing else needs a backend

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def _paint(plot: Plot, ax: Axes, note: str, names: Any = None, fill: bool = False) -> Axes:
    """Paint a plot, with its legend and a note above the axes, where they hide nothing."""
    pen, room = Pen(TYPE, names), ax.bbox.width * 72 / ax.figure.dpi
    Painter(ax, plot, pen, fill)
    if rcParams["text.color"] != "black":  # around the axes is the user's figure, which may be dark
        ax.tick_params(labelcolor=rcParams["text.color"])
        for label in (ax.xaxis.label, ax.yaxis.label, *ax.findobj(lambda a: a.get_gid() == "list")):
            label.set(color=rcParams["text.color"])
    lines, lift = 0, 4 + 5 * bool(plot.y.endless and plot.find("tags"))
    if plot.key:
        columns = key_columns(plot.key, pen, room)
        lines = ceil(len(plot.key) / columns)
        entries = legend_entries(plot.key, pen) | {"ncols": columns, "borderaxespad": lift / TYPE}
        ax.legend(**entries, loc="lower center", bbox_to_anchor=(0.5, 1))
    if note:
        title = "\n".join(wrapped(note, max(room, 280), TYPE))
        ax.set_title(title, size=TYPE, pad=lift + 3 + 14.5 * lines)
    return ax
