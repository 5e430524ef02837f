"""Stepping through DBSCAN."""

import numpy as np

from ..algorithms.dbscan import UNSEEN, DbscanRun, DbscanState
from ..algorithms.formatting import number, shortened
from ..drawing import walks
from ..drawing.clusters import colour_clusters
from ..drawing.scatter import Plane
from ..drawing.scene import Cell, Panel, Scene, cells, table
from .base import checked_run
from .stepper import Stepper

RULES = {  # by the phase, and by whether the point is core
    ("visit", False): "The next unseen point is not core: noise, for now.",
    ("visit", True): "It is core: start a cluster, and claim its neighbours.",
    ("expand", True): "The next in the frontier is core: claim its neighbours.",
    ("expand", False): "It is not core: a border point, which claims no one.",
}


class DbscanStepper(Stepper):
    """Step through a DBSCAN run. `.step` can be set or linked, and `.state` is what is shown.

    >>> import optics_teach as ot
    >>> DbscanStepper(ot.dbscan([0, 1, 2], eps=1, min_pts=3), step=2).state.labels
    [0, 0, 0]
    """

    def __init__(self, run: DbscanRun, step: int = 0) -> None:
        self._plane = Plane(checked_run(run, DbscanRun, "dbscan").points, run.eps / 3)
        self._colours = colour_clusters(self._plane, run.labels)
        super().__init__(run, step)

    def scene_at(self, step: int) -> Scene:
        run, state = self.run, self.run.state(step)
        labels, p = state.label_array, state.current
        running = (state.phase, p is not None and bool(run.is_core[p]))
        rules = [[Cell(text, "lit" if case == running else "dim")] for case, text in RULES.items()]
        return Scene(
            [walks.dbscan_points(self._plane, state, self._colours)],
            state.message,
            [_neighbours_panel(state), _frontier_panel(state), Panel("loop", rules, [1], 4, False)],
            settings=str(run.density),
            hint=f"Clusters so far: {max(labels.max(), -1) + 1:,}. "
            f"Noise: {np.sum(labels == -1):,}. Unseen: {np.sum(labels == UNSEEN):,}.",
            share=0.6,
            names=run.points.names,
            facts={"cluster": run.labels},
            step=step,
        )


def _frontier_panel(state: DbscanState, lines: int = 5) -> Panel:
    run, frontier, rows = state.run, state.frontier, []
    for q in frontier[:lines]:
        new, by = run.claimed_at[q] == state.step, run.ordering[run.claimed_at[q] - 1]
        names = (shortened(run.points.name(row)) for row in (q, by))
        rows.append(cells(*names, "joined" * int(new), style="lit" * int(new), row=q))
    heads = {"frontier": 30, "claimed by": 35, "this step": 35}
    return table("frontier", heads, rows, len(frontier), lines)


def _neighbours_panel(state: DbscanState, lines: int = 6) -> Panel:
    run, p, rows = state.run, state.current, []
    heads = {"within ε": 26, "distance": 26, "now": 48}
    if p is None:
        return table("neighbours", heads, [], 0, lines)
    (near, distances), reclaimed = run.neighbourhood(p), state.reclaimed
    for q, distance in zip(near[:lines].tolist(), distances, strict=False):
        label = state.label_array[q]
        role = run.roles[q] if run.seen_at[q] <= state.step else "frontier"
        now = {UNSEEN: "unseen", -1: "noise"}.get(label, f"{role}, cluster {label}")
        texts = (
            shortened(run.points.name(q)),
            number(distance),
            "reclaimed" if q in reclaimed else now,
        )
        rows.append(cells(*texts, style="lit" * (q in reclaimed), row=q))
    return table("neighbours", heads, rows, len(near), lines)
