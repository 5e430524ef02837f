"""The OPTICS picture with everything left out that would give the next answer away."""

import numpy as np

from ..algorithms.arrays import Ints
from ..algorithms.optics_run import OpticsRun
from ..algorithms.words import number
from .optics_picture import OpticsPicture
from .panels import Cell, Panel, cells, prose, window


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
        queue = self.queue_panel(np.sort(self.state.queue), "not sorted", 8)
        return [prose(str(self.run.density), self.score, 1), queue, self._distances_panel()]

    def _distances_panel(self) -> Panel:
        """The arithmetic is done for the learner. What to make of it is not."""
        points, p = self.run.points, self.state.current
        if p is None:
            return Panel("Distances", [], 10, [1])
        distances = points.space.distances([p])[0]
        nearest = np.argsort(distances, kind="stable")
        others = np.sort(nearest[nearest != p][:30]).tolist()

        def entry(index: int) -> list[Cell]:
            return [
                cell
                for q in others[index::lines]
                for cell in cells(points.name(q), style=self.style_of(q) or "head", point=q)
                + cells(number(distances[q]), style=self.style_of(q), point=q)
            ]

        lines = min(len(others), 10)
        title = f"Distances from {points.name(p)}" + (
            ", the nearest 30" if len(points) > 31 else ""
        )
        return Panel(title, window(lines, entry, 10), 10, [1] * 6)
