"""What the two steppers share: the step, the transport, and saving."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from traitlets import Int

from ..data.files import PathLike
from ..pictures.export import export
from ..pictures.step_picture import StepPicture
from .widget import Widget


class Step(Int[int, int]):
    def validate(self, obj: Any, value: Any) -> int:
        return obj.run.checked_step(value)


class Stepper(Widget):
    step = Step()
    picture: StepPicture
    draws: type[StepPicture]

    @property
    def run(self) -> Any:
        return self.picture.run

    @property
    def state(self) -> Any:
        """The state that is on screen."""
        return self.picture.state

    def apply(self) -> None:
        if self.state.step != self.step or self.state.run is not self.run:
            self.picture.go_to(self.step)

    def extras(self) -> dict[str, Any]:
        return super().extras() | {"step": self.step, "last": self.run.last_step}

    def on_seek(self, step: int) -> None:
        self.step = min(max(step, 0), self.run.last_step)

    def on_move(self, by: int) -> None:
        self.on_seek(self.step + by)

    def on_next_point(self) -> None:
        steps = self.run.point_steps
        self.step = steps[np.searchsorted(steps[:-1], self.step, side="right")]

    def summary(self) -> str:
        return repr(self.state)

    def save(
        self,
        path: PathLike,
        steps: Iterable[int] | None = None,
        *,
        seconds: float = 1.0,
        overwrite: bool = False,
    ) -> Path:
        """Save this step as .png or .svg, or the whole run as .gif or as .pdf, a page a step.

        `steps` chooses other steps, and `seconds` is how long a GIF shows each.

        >>> import optics_teach as ot, tempfile
        >>> stepper = ot.OpticsStepper(ot.optics([0, 1, 3], min_pts=2))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     stepper.save(f"{folder}/walk.gif", steps=range(4)).name
        'walk.gif'
        """
        return export(self.draws(self.run), self.step, path, steps, seconds, overwrite)
