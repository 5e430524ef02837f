"""What the pictures of the two walks have in common."""

from typing import Any

from .plane import Plane
from .sheet import Picture


class StepPicture(Picture):
    """A picture of `state`, which is one step of `run`."""

    def __init__(self, run: Any) -> None:
        self.run, self.plane = run, Plane(run.points, margin=run.eps / 2)
        self.go_to(0)

    def go_to(self, step: int) -> None:
        self.state = self.run.state(step)

    def caption(self) -> str:
        return self.state.message

    def style_of(self, row: int, lit: bool = False) -> str:
        return "hovered" if row == self.hovered else "lit" if lit else ""
