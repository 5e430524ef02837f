"""The three plots that users call. Each takes `ax=` and returns the Axes."""

from math import ceil, inf
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Floats
from ..algorithms.checks import is_number
from ..algorithms.dbscan import DbscanRun, DbscanState
from ..algorithms.formatting import in_full
from ..algorithms.optics import OpticsRun, OpticsState
from ..algorithms.parameters import k_distances
from ..algorithms.points import as_points, checked_labels
from ..algorithms.run import Density, Run
from ..algorithms.tree import Tree
from . import artists, dbscan_picture, optics_picture, style
from .bars import Bars, ceiling
from .clustered import ByCut, ByXi, clustered, make_room_for_brackets
from .clusters import ROLES, draw_clusters
from .labels import FEW
from .parameter_picture import draw_k_distances, k_distance_scale
from .plane import Plane
from .text import drawn_name, shortened


def plot_points(
    points: Any,
    labels: Any = None,
    *,
    cut: float | None = None,
    xi: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw points, with `labels` by row if given; or a run; or one state of a run.

    A DBSCAN run shows its clusters and roles. An OPTICS run shows those of `cut=` or `xi=`.

    >>> import optics_teach as ot
    >>> ax = plot_points(ot.dbscan(ot.datasets.ten_points(), eps=3, min_pts=3))
    >>> [text.get_text() for text in ax.get_legend().texts]
    ['core', 'border', 'noise']
    """
    if isinstance(labels, Tree) and isinstance(points, OpticsRun) and xi is None:
        labels, xi = None, labels
    labels = labels.labels if isinstance(labels, Tree) else labels
    state = points if isinstance(points, OpticsState | DbscanState) else None
    run = state.run if state else points if isinstance(points, Run) else None
    if (cut is not None or xi is not None) and (
        not isinstance(points, OpticsRun) or labels is not None
    ):
        raise ValueError("cut= and xi= need the result of optics(...), and no labels.")
    clusters = clustered(points, cut, xi)
    plane = Plane(
        run.points if run else as_points(points), margin=state.run.eps / 2 if state else 0
    )
    if labels is not None:
        labels = checked_labels(labels, len(plane.xy))
    size = (9.5, 6.5) if plane.on_globe else (6, 4.4)
    ax = ax or _new_axes((6, 1.9) if plane.dimensions == 1 else size)
    plane.lay_out(ax, fill=plane.dimensions == 1)
    key: artists.Key = []
    if labels is not None:
        draw_clusters(ax, plane, labels)
        key = [("noise", style.NOISE)] if (labels < 0).any() else []
    elif clusters:
        clusters.draw_points(ax, plane)
        key = clusters.key
    elif isinstance(state, OpticsState):
        optics_picture.draw_points(ax, plane, state)
        key = optics_picture.POINTS_KEY
    elif isinstance(state, DbscanState):
        dbscan_picture.draw_points(ax, plane, state)
        key = [*dbscan_picture.POINTS_KEY, *ROLES]
    elif isinstance(run, DbscanRun):
        draw_clusters(ax, plane, run.labels, run.is_core)
        key = ROLES
    else:
        plane.mark(ax, np.arange(len(plane.xy)), style.DONE)
        plane.label(ax)
    note = f"{run.density}" if run else ""
    if isinstance(clusters, ByCut):
        note = f"cut at {in_full(clusters.eps)}\n{note}"
    elif isinstance(clusters, ByXi):
        note = f"{clusters.tree.settings}\n{note}"
    return _finish(ax, note, key)


def plot_reachability(
    run: Any,
    labels: Tree | None = None,
    *,
    cut: float | None = None,
    xi: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The reachability plot of an OPTICS run, of one of its states, or of a plain list of bars.

    `cut=` is a height. `xi=` is a tree from `run.xi(...)`, or the ξ to make one with.

    >>> import optics_teach as ot
    >>> ax = plot_reachability(ot.optics({"A": 0, "B": 5, "C": 1}, min_pts=2), cut=2)
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['A', 'C', 'B']
    """
    xi = labels or xi
    if not isinstance(run, OpticsRun) and (cut is not None or xi is not None):
        raise ValueError("cut= and xi= need the result of optics(...).")
    state, clusters = (run if isinstance(run, OpticsState) else None), clustered(run, cut, xi)
    run = state.run if state else run
    heights = run.reachability_list if isinstance(run, OpticsRun) else _checked_bars(run)
    wanted = clusters.eps if isinstance(clusters, ByCut) and clusters.eps < inf else 0
    bars = optics_picture.bars_for(run) if state else Bars(len(heights), ceiling(heights, wanted))
    ax = ax or _new_axes((8.5, 3.4))
    bars.lay_out(ax, "position in the ordering")
    if state:
        optics_picture.draw_plot(ax, bars, state, state.queue)
    elif clusters:
        clusters.draw_bars(ax, bars)
    else:
        bars.draw(ax, heights)
    if isinstance(clusters, ByXi):
        make_room_for_brackets(ax, bars)
    # The first bar is always undefined, and the ∞ on the axis is enough to explain that one.
    key = bars.key(heights)[0 if len(heights) <= FEW or np.isinf(heights[1:]).any() else 1 :]
    if not isinstance(run, OpticsRun):
        return _finish(ax, "", key)
    if len(heights) <= FEW:
        rows = state.ordering + state.queue.tolist() if state else run.ordering.tolist()
        names = [shortened(drawn_name(run.points, row), 110) for row in rows]
        turn = 0 if bars.fits(ax, names or [""]) else 90
        ax.set_xticks(range(len(rows)), names, rotation=turn, parse_math=False, usetex=False)
        ax.set_xlabel("the points, in the order of the walk")
    return _finish(ax, str(run.density), key)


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
    distances = k_distances(points, min_pts, count_self=count_self)
    scale, ax = k_distance_scale(distances, density.eps), ax or _new_axes((6.5, 4.2))
    draw_k_distances(ax, scale, distances, density)
    if eps is not None:
        scale.level(ax, density.eps, "ε")
    return _finish(
        ax, f"MinPts = {density.min_pts} ({density.convention})", scale.key(distances)[1:]
    )


def _checked_bars(values: Any) -> Floats:
    bars = [inf if value is None else value for value in values] if np.iterable(values) else []
    if not bars or not all(is_number(bar) and bar >= 0 for bar in bars):
        raise ValueError(
            "plot_reachability takes the result of optics(...), one of its states, or a list of "
            f"reachabilities that are 0 or more; not {values!r:.60}."
        )
    return np.array(bars, dtype=float)


def _new_axes(size: tuple[float, float]) -> Axes:
    from matplotlib import pyplot  # only here, so that the widgets need no backend

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def _finish(ax: Axes, note: str, key: artists.Key) -> Axes:
    """The settings and the legend go above the axes, where they hide nothing."""
    room = ax.bbox.width * 72 / ax.figure.dpi
    columns = len(key) if room > 72 * len(key) else (len(key) + 1) // 2
    if key:
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1.015), "ncols": columns}
        artists.legend(ax, key, fontsize=10, labelcolor=None, **place)
    if note:
        lines = ceil(len(key) / columns) if key else 0
        ax.set_title(note, size=10, pad=6 + 16 * lines)
    return ax
