"""One step of DBSCAN: the points, the frontier and the clusters so far."""

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.dbscan import UNSEEN, DbscanRun, DbscanState
from ..algorithms.formatting import number
from . import style
from .clusters import ROLES, draw_clusters
from .optics_picture import ARROWS
from .panels import Cell, Panel, cells, pseudocode, window
from .plane import Plane
from .sheet import Sheet
from .step_picture import StepPicture

CODE = [
    ("for each unseen point p, in row order:", "ready"),
    ("    if p is not core: it is noise, for now", "visit"),
    ("    else: start a cluster, and claim p's neighbours", "core-visit"),
    ("    while the frontier holds a point q:", "expand core-expand"),
    ("        if q is core: claim q's neighbours too", "core-expand"),
    ("        else: q is a border point", "expand"),
    ("return the labels", "done"),
]
POINTS_KEY = [("current", style.CURRENT), ("frontier", style.WAITING), ("unseen", style.UNTOUCHED)]


def draw_points(ax: Axes, plane: Plane, state: DbscanState) -> None:
    run, p = state.run, state.current
    seen = run.seen_at <= state.step
    plane.mark(ax, state.label_array == UNSEEN, style.UNTOUCHED)
    plane.mark(ax, ~seen & (state.label_array >= 0), style.WAITING)
    draw_clusters(ax, plane, np.where(seen, state.label_array, UNSEEN), run.is_core)
    if p is not None:
        plane.circles(ax, p, run.eps)
        for rows, look in ((state.joined, style.ENTERED), (state.reclaimed, style.LOWERED)):
            plane.arrows(ax, [p] * len(rows[:ARROWS]), rows[:ARROWS], look)
        plane.single_out(ax, p, style.CURRENT)


class DbscanPicture(StepPicture):
    run: DbscanRun
    state: DbscanState

    def lay_out(self, sheet: Sheet) -> None:
        self.plane.lay_out(sheet.add("points", 46, 3, 442, 350))
        arrows = [("joins", style.ENTERED), ("reclaimed", style.LOWERED)]
        key = [*POINTS_KEY, *ROLES, *self.plane.circle_key(self.run.eps, core=False), *arrows]
        sheet.legend("points", key, 46, 390, columns=5)

    def draw(self, sheet: Sheet) -> None:
        draw_points(sheet["points"], self.plane, self.state)

    def _status(self, q: int) -> str:
        label = self.state.label_array[q]
        if label < 0:
            return "unseen" if label == UNSEEN else "noise"
        role = self.run.roles[q] if self.run.seen_at[q] <= self.state.step else "frontier"
        return f"{role}, cluster {label}"

    def beside(self) -> list[Panel]:
        run, state, name, p = self.run, self.state, self.run.points.name, self.state.current
        running = ("core-" if p is not None and run.is_core[p] else "") + state.phase
        frontier = state.frontier

        def waiting(index: int) -> list[Cell]:
            q = frontier[index]
            new, by = run.claimed_at[q] == state.step, name(run.ordering[run.claimed_at[q] - 1])
            return cells(name(q), by, "joined" if new else "", style=self.style_of(q, new), point=q)

        focus = frontier.index(self.hovered) if self.hovered in frontier else None
        queue = window(len(frontier), waiting, 5, focus) or [cells("empty", style="dim")]
        head = cells("point", "claimed by", "this step", style="head")
        return [
            pseudocode(str(run.density), CODE, running),
            Panel("Frontier, first in, first out", [head, *queue], 6, [25, 25, 50]),
            self._neighbours_panel(),
        ]

    def _neighbours_panel(self) -> Panel:
        p, name = self.state.current, self.run.points.name
        if p is None:
            return Panel("ε-neighbourhood", [], 7, [1])
        (rows, distances), reclaimed = self.run.neighbourhood(p), self.state.reclaimed

        def entry(index: int) -> list[Cell]:
            q = int(rows[index])
            status = "reclaimed from noise" if q in reclaimed else self._status(q)
            texts = name(q), number(distances[index]), status
            return cells(*texts, style=self.style_of(q, q in reclaimed), point=q)

        head = cells("point", "distance", "now", style="head")
        body = [head, *window(len(rows), entry, 6)]
        return Panel(f"ε-neighbourhood of {name(p)}", body, 7, [25, 25, 50])

    def below(self) -> list[Panel]:
        labels, q = self.state.label_array, self.hovered
        counts = (
            f"Clusters so far: {max(labels.max(), -1) + 1:,}.  "
            f"Noise: {np.sum(labels == -1):,}.  Unseen: {np.sum(labels == UNSEEN):,}."
        )
        about = "" if q is None else f"{self.run.points.name(q)}: {self._status(q)}"
        return [Panel("", [[Cell(counts), Cell(about, "hovered" if about else "")]], 1, [3, 2])]
