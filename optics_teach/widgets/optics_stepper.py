"""Stepping through OPTICS, or predicting each step before it is shown."""

from typing import Any

import ipywidgets
import numpy as np

from ..algorithms.optics import OpticsRun
from ..exercises.exercise import Feedback
from ..exercises.quiz import Quiz
from ..pictures.optics_picture import OpticsPicture
from ..pictures.predict_picture import PredictPicture
from . import controls
from .settings import switch_setting
from .stepper import Stepper
from .widget import ARROWS, checked_run


class OpticsStepper(Stepper):
    """Step through an OPTICS run. `.step` can be set or linked, and `.state` is what is shown.

    With `predict=True` the learner answers before each reveal, and `.quiz` keeps the score.

    >>> import optics_teach as ot
    >>> stepper = OpticsStepper(ot.optics([0, 1, 3], min_pts=2))
    >>> stepper.step = 3
    >>> stepper.state.seeds
    [(1, 1.0), (2, 3.0)]
    """

    predict = switch_setting("predict")
    picture: OpticsPicture
    draws = OpticsPicture

    def __init__(self, run: OpticsRun, step: int = 0, *, predict: bool = False) -> None:
        self.picture = OpticsPicture(checked_run(run, OpticsRun, "optics"))
        super().__init__()
        self.step, self.predict = step, predict
        self.quiz: Quiz | None = None
        # Enter arrives as its own message, so the same answer can be given twice running.
        self._answer = ipywidgets.Text(
            description="Your answer", style={"description_width": "initial"}
        )
        check = self.guarded(lambda: self._give(self._answer.value))
        self._answer.on_msg(lambda _, message, __: message == {"event": "submit"} and check(None))
        self._answer_row = controls.row(
            self._answer,
            controls.button(self, "Check", lambda: self._give(self._answer.value)),
            controls.button(self, "Show me", self._reveal),
            controls.button(self, "Stop predicting", lambda: setattr(self, "predict", False)),
        )
        self.open_on(self.picture, ["step", "predict"], self._answer_row)

    def apply(self) -> None:
        if self.predict != isinstance(self.picture, PredictPicture):
            self.picture = (PredictPicture if self.predict else OpticsPicture)(self.run)
        self._answer_row.layout.display = None if self.predict else "none"
        if isinstance(self.picture, PredictPicture):
            if not self.quiz or self.quiz.step != self.step:  # as when Python sets the step
                self.quiz = Quiz(self.run, self.step)
                self.step = self.quiz.step
            self.picture.follow(self.quiz.message, self.quiz.score, self.quiz.subject)
        super().apply()

    def extras(self) -> dict[str, Any]:
        if not self.predict:
            return super().extras() | {"action": "Predict"}
        pointing = "pointer" if self.picture.hovered is not None else ""
        return super().extras() | {"last": None, "keys": [*ARROWS, "Enter"], "cursor": pointing}

    def summary(self) -> str:
        return (
            f"{self.run.density}\n{self.picture.caption()}" if self.predict else super().summary()
        )

    def _moved_on(self, feedback: Feedback) -> None:
        assert self.quiz
        if feedback.heading != "Not yet":
            self._answer.value = ""
        self.picture.run, self.picture.hovered = self.quiz.run, None
        self.step = self.quiz.step

    def _give(self, answer: int | str) -> None:
        if self.predict and self.quiz:
            self._moved_on(self.quiz.answer(answer))

    def _reveal(self) -> None:
        if self.predict and self.quiz:
            self._moved_on(self.quiz.reveal())

    def on_action(self) -> None:
        if self.step == self.run.last_step:
            self.step = 0
        self.predict = True
        self._answer.focus()

    def on_click(self, x: float, y: float) -> None:
        self.on_hover(x, y)
        self.on_key("Enter", False)

    def on_key(self, key: str, shift: bool) -> None:
        """The arrows go through the unprocessed points, and Enter takes one."""
        hovered, rows = self.picture.hovered, np.flatnonzero(self.state.keys > -np.inf).tolist()
        if key == "Enter" and hovered is not None and self.quiz and self.quiz.asking == "next":
            self._give(hovered)
        elif key in ARROWS and rows:
            index = rows.index(hovered) + sum(ARROWS[key]) if hovered in rows else 0
            self.picture.hovered = rows[index % len(rows)]
