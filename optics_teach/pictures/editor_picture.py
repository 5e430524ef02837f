"""A drawing board beside the reachability plot of what is on it."""

from collections.abc import Hashable

import numpy as np

from ..algorithms.formatting import coordinates, count, number
from ..algorithms.optics import OpticsRun
from ..algorithms.points import Points
from . import artists, style
from .bars import Bars, ceiling
from .panels import Cell, Panel
from .plane import Plane, round_step
from .sheet import Picture, Sheet

BOARD = Points([(0.7, 0.7), (9.3, 9.3)])  # with its margin, an empty board shows 0 to 10
EMPTY = "The board is empty. Click on it to add points."
CURSOR = {"marker": "+", "color": style.RED, "ms": 20, "mew": 1.3, "zorder": 7}


class EditorPicture(Picture):
    """`points` is what is drawn, or None. `run` follows it, as soon as there is time."""

    size = (830, 400)

    def __init__(self, points: Points | None) -> None:
        on_board = points is None or (
            points.metric != "haversine" and np.ptp(np.r_[np.ravel(points), 0, 10]) == 10
        )
        small = points is not None and len(points) > 1 and np.ptp(points, axis=0).max() < 2
        self.plane = Plane(points if points and (small or not on_board) else BOARD)
        self.points: Points | None = None
        self.run: OpticsRun | None = None
        self.cursor: list[float] | None = None  # where the keyboard is pointing
        self.top = round_step(self.plane.extent.max() / 3)
        self.note = ""

    def show(self, points: Points | None) -> None:
        self.points = points
        if points:
            self.plane.show(points)

    def plot(self, run: OpticsRun | None) -> None:
        """The scale changes only when it has to, so that the bars are seen to move."""
        self.run = run
        if run and np.isfinite(run.reachability).any():
            needed = ceiling(run.reachability_list)
            if not self.top / 5 < needed <= self.top:
                self.top = round_step(needed)

    def backdrop(self) -> Hashable:
        return self.top

    def lay_out(self, sheet: Sheet) -> None:
        self.plane.lay_out(sheet.add("points", 48, 8, 354, 354))
        plot = sheet.add("plot", 460, 22, 366, 340)
        Bars(1, self.top).lay_out(plot, "the points, in the order of the walk")
        plot.set_xticks([])
        sheet.legend("plot", Bars(1, 0).key(np.ones(1)), 640, 3, columns=2)

    def _bars(self, sheet: Sheet) -> Bars:
        bars = Bars(max(len(self.run.points) if self.run else 0, 10), self.top)
        bars.span(sheet["plot"])
        return bars

    def draw(self, sheet: Sheet) -> None:
        ax, run = sheet["points"], self.run
        if self.points:
            self.plane.mark(ax, np.arange(len(self.points)), style.DONE)
            if self.points.names:
                self.plane.label(ax)
        if self.cursor:
            artists.marks(ax, self.cursor, CURSOR)
        if run:
            self._bars(sheet).draw(sheet["plot"], run.reachability_list)

    def draw_hover(self, sheet: Sheet, row: int) -> None:
        super().draw_hover(sheet, row)
        if self.run and self.run.points is self.points:
            self._bars(sheet).light(sheet["plot"], self.run.position[row], self.run.position[row])

    def point_at(self, sheet: Sheet, x: float, y: float) -> int | None:
        if self.run and self.run.points is self.points and sheet.axes_at(x, y) == "plot":
            position = round(sheet.to_data("plot", x, y)[0])
            return int(self.run.ordering[position]) if 0 <= position < len(self.points) else None
        return super().point_at(sheet, x, y) if self.points else None

    def caption(self) -> str:
        if not self.run:
            return f"{EMPTY}\n{self.note}"
        return f"OPTICS on {count(len(self.run.points), 'point')}, {self.run.density}.\n{self.note}"

    def below(self) -> list[Panel]:
        about, p = (
            Cell("Click to add a point, drag to move it, right-click to remove it.", "dim"),
            self.hovered,
        )
        if p is not None and self.run and self.run.points is self.points:
            place = coordinates(np.asarray(self.points)[p])
            reach = number(self.run.reachability[p])
            about = Cell(f"{self.points.name(p)} at {place}: reachability {reach}", "hovered")
        keys = "Keys: arrows aim, Enter adds, Shift and arrows move a point, Delete removes it."
        return [Panel("", [[about], [Cell(keys, "dim")]], 2, [1])]
