"""The pictures of one state of a walk, for the steppers and for the plots alike."""

from math import inf, tau

import numpy as np

from ..algorithms import Ints
from ..algorithms.dbscan import UNSEEN, DbscanState
from ..algorithms.formatting import number
from ..algorithms.optics import OpticsRun, OpticsState
from .clusters import ROLES, cluster_dots, cluster_tags
from .reachability import bars, ceiling, empty_plot, ordering_line
from .scatter import FEW, Plane
from .scene import Axis, Cell, ListLine, Marks, Plot

ARROWS = 12  # of each kind; more would hide the points
LISTED = 14  # up to this many points have their three lists under their bars


def optics_points(plane: Plane, state: OpticsState) -> Plot:
    run, p, keys = state.run, state.current, state.keys
    marks: list[Marks] = []
    if p is not None:
        marks += plane.circle("eps", p, run.eps)
        if state.measured == state.taken:
            marks += plane.circle("core distance", p, run.core_distance[p])
    marks += [
        plane.dots("untouched", keys == inf, "untouched: no point has made it an offer"),
        plane.dots("processed", keys == -inf, "processed, with reachability {bar}{source:from}"),
        plane.dots("waiting", np.isfinite(keys), "in the queue, with the key {key}{source:from}"),
    ]
    offers = state.offer_arrays
    has_room = p is not None and len(keys) <= FEW and _fan_out(plane, p, offers.rows)
    for role, kind in zip(("entered", "lowered", "kept"), offers.kinds(), strict=True):
        shown = kind[np.argsort(offers.distances[kind])[:ARROWS]]
        if len(shown):
            texts = list(map(number, offers.offers[shown])) if has_room else []
            marks.append(plane.arrows(role, [p] * len(shown), offers.rows[shown], texts))
    if p is not None:
        marks.append(plane.single_out("current", p))
    key = [("current", "current"), ("processed", "processed"), ("in the queue", "waiting")]
    key += [("untouched", "untouched"), *plane.circle_key(run.eps)]
    return plane.plot([*marks, *plane.names], key)


def _fan_out(plane: Plane, p: int, targets: Ints) -> bool:
    """Whether the arrows from p are 30° apart, so that a number can only belong to one of them."""
    angles = np.sort(np.arctan2(plane.y[targets] - plane.y[p], plane.x[targets] - plane.x[p]))
    return bool(np.all(np.diff(np.r_[angles, angles[:1] + tau]) >= tau / 12))


def walk_heights(run: OpticsRun) -> Axis:
    """One scale for the whole walk. For few points, it has room for the keys before they fall."""
    top = ceiling(run.reachability_list)
    if len(run.points) <= FEW:
        keys = [key for state in run.steps() for _, key in state.seeds]
        top = max([top, *(1.05 * key for key in keys if key <= 2 * top)])
    return Axis(0, max(top, run.eps) if run.eps <= 1.5 * top else top, "reachability", endless=True)


def optics_plot(state: OpticsState, heights: Axis, waiting: Ints) -> Plot:
    """Solid bars for the points taken, and after them hollow ones for those that are `waiting`."""
    run, n, p = state.run, len(state.keys), state.current
    plot, taken = empty_plot(n, heights), run.ordering[: state.taken]
    places = np.zeros(n, dtype=np.intp)
    places[waiting] = state.taken + np.arange(len(waiting))
    plot.marks = bars(places, state.keys, waiting, "waiting bar")
    plot.marks += bars(run.position, run.reachability, taken if p is None else taken[:-1])
    if p is not None:
        plot.marks += bars(run.position, run.reachability, taken[-1:], "current bar")
    if p is not None and n > FEW:  # its bar is too thin to find
        place = np.array([state.taken - 1.0])
        plot.marks.append(Marks("dots", "current", place, run.reachability[[p]], scale=0.8))
    if n <= FEW:
        plot.x.label, plot.x.ticks = "", "none"
        plot.lists = three_lists(state, waiting.tolist())[: 3 if n <= LISTED else 1]
    return plot


def three_lists(state: OpticsState, waiting: list[int], start: int = 0) -> list[ListLine]:
    """The lists from the position `start` on, and after them the waiting points and their keys."""
    run, taken = state.run, state.run.ordering[start : state.taken].tolist()
    styles = ["lit" if row == state.current else "" for row in taken] + ["waiting"] * len(waiting)
    rows, measured = taken + waiting, max(state.measured - start, 0)
    heights = [*run.reachability[taken], *state.keys[waiting]]
    cores = [*map(number, run.core_distance[taken[:measured]]), *[""] * (len(taken) - measured)]

    def line(head: str, short: str, texts: list[str]) -> ListLine:
        widest = max(map(number, [*run.reachability[:FEW], *run.core_distance[:FEW]]), key=len)
        return ListLine(head, short, list(map(Cell, texts, styles, rows)), widest.ljust(4, "0"))

    return [
        ordering_line(run, rows, styles),
        line("reachability", "reach.", list(map(number, heights))),
        line("core distance", "core", cores),
    ]


def dbscan_points(plane: Plane, state: DbscanState, colours: Ints) -> Plot:
    """The points at one step. `colours` are the finished run's, so that a cluster keeps its own."""
    run, p, labels = state.run, state.current, state.label_array
    seen = run.seen_at <= state.step
    settled = np.where(seen, labels, UNSEEN)
    marks = [] if p is None else plane.circle("eps", p, run.eps)
    marks += [
        plane.dots("untouched", labels == UNSEEN, "unseen"),
        *cluster_dots(plane, settled, colours, run.is_core, "{role}"),
        plane.dots("waiting", ~seen & (labels >= 0), "in the frontier of cluster {cluster}"),
    ]
    if p is not None:
        for role, rows in (("entered", state.joined), ("lowered", state.reclaimed)):
            marks.append(plane.arrows(role, [p] * len(rows[:ARROWS]), rows[:ARROWS]))
        marks.append(plane.single_out("current", p))
    key = [("current", "current"), ("frontier", "waiting"), ("unseen", "untouched"), *ROLES]
    key += plane.circle_key(run.eps, core=False)
    return plane.plot([*marks, *plane.names, cluster_tags(plane, settled, colours)], key)
