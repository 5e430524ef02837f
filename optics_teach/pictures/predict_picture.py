"""The OPTICS picture with everything left out that would give the next answer away."""

import numpy as np

from ..algorithms.arrays import Floats, Ints
from ..algorithms.formatting import digits_apart, number
from ..algorithms.optics import OpticsRun
from ..algorithms.optics_walk import tied
from .optics_picture import OpticsPicture
from .panels import Cell, Panel, cells, prose


class PredictPicture(OpticsPicture):
    caption_lines = 4

    def __init__(self, run: OpticsRun) -> None:
        super().__init__(run)
        self.message = ""  # the verdict on the last answer, and the next question
        self.score = ""
        self.subject: int | None = None  # the point whose key is being asked for

    def follow(self, message: str, score: str, subject: int | None) -> None:
        self.message, self.score, self.subject = message, score, subject

    def caption(self) -> str:
        return self.message

    def waiting(self) -> Ints:
        return self.state.queue[:0]  # sorted bars would show who is next

    def style_of(self, row: int, lit: bool = False) -> str:
        return "hovered" if row == self.hovered else "lit" if row == self.subject else ""

    def beside(self) -> list[Panel]:
        if self.state.phase == "done":
            return [prose("How it went", self.score, 22)]
        score = prose(str(self.run.density), self.score, 1)
        return [score, self._queue_panel(), self._distances_panel()]

    def _queue_panel(self) -> Panel:
        keys, queue = self.state.keys, self.state.queue
        smallest = keys[queue[0]] if len(queue) else 0
        runner_up = keys[queue][~tied(keys[queue], smallest)].min(initial=np.inf)
        digits = digits_apart(smallest, runner_up)  # or a wrong point could look tied
        return self._columns("Seed queue, not sorted", queue, keys, digits, 9)

    def _distances_panel(self) -> Panel:
        """The arithmetic is done for the learner. What to make of it is not."""
        points, p = self.run.points, self.state.current
        if p is None:
            return Panel("Distances", [], 10, [1])
        distances = points.space.distances_from(p)
        nearest = np.argsort(distances, kind="stable")
        return self._columns(
            f"Distances from {points.name(p)}", nearest[nearest != p], distances, 0, 10
        )

    def _columns(self, title: str, ranked: Ints, values: Floats, digits: int, lines: int) -> Panel:
        """The first of the ranked points, in row order, in up to three columns."""
        shown, name = np.sort(ranked[: 3 * lines]).tolist(), self.run.points.name
        rows: list[list[Cell]] = [[] for _ in shown[:lines]]
        for index, q in enumerate(shown):
            rows[index % lines] += cells(name(q), style=self.style_of(q) or "head", point=q)
            rows[index % lines] += cells(number(values[q], digits), style=self.style_of(q), point=q)
        title += f", the {len(shown)} smallest" if len(shown) < len(ranked) else ""
        return Panel(title, rows or [cells("empty", style="dim")], lines, [1] * 6)
