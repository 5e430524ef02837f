"""What the steppers share: the step, the scenes that are sent ahead of it, and saving."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..algorithms.checks import EXPORT_FRAMES, is_number, progress
from ..data.files import PathLike, checked_target, writing
from ..drawing.scene import Scene
from ..drawing.to_browser import Packed, pack, write_web_page
from .base import STILLS, Setting, Widget

WHOLE = 150  # a run of up to this many steps is sent whole
AHEAD, BEHIND = 32, 12  # of a longer one, this many steps around the current one
PAGE_POINTS = 5_000_000  # steps times points, in a saved web page


class Stepper(Widget):
    """The viewer holds the scenes around the step, so it steps without waiting for the kernel."""

    step = Setting(lambda self, value: self.run.checked_step(value))

    def __init__(self, run: Any, step: int) -> None:
        self.run = run
        self.step = step
        self._packed: dict[int, Packed] = {}
        self._stride = 1  # how many steps Play moves at a time
        super().__init__()

    @property
    def state(self) -> Any:
        """The state that is on screen."""
        return self.run.state(self.step)

    def scene_at(self, step: int) -> Scene:
        raise NotImplementedError

    def scene(self) -> Scene:
        return self.scene_at(self.step)

    def summary(self) -> str:
        return repr(self.state)

    def _steps_to_send(self) -> list[int]:
        last, step = self.run.last_step, self.step
        if last <= WHOLE:
            return list(range(last + 1))
        around = (step + k * self._stride for k in range(-BEHIND, AHEAD + 1))
        return sorted({0, last, *(near for near in around if 0 <= near <= last)})

    def message(self) -> dict[str, Any]:
        return self._message_with(self._steps_to_send())

    def _message_with(self, steps: list[int]) -> dict[str, Any]:
        self._packed = {step: self._packed.get(step) or pack(self.scene_at(step)) for step in steps}
        last, stops = self.run.last_step, self.run.point_steps
        return {"scenes": self._packed, "step": self.step, "last": last, "stops": stops}

    def send_scenes(self, reply: dict[str, Any]) -> None:
        """After a jump, the step itself goes first, and the steps around it follow."""
        if self._packed and self.step not in self._packed:
            kept = sorted(self._packed)[-2 * WHOLE :]
            self.send_message(self._message_with([*kept, self.step]) | reply)
            if self.held:
                return
        super().send_scenes(reply)

    def on_step(self, step: int, stride: int = 1) -> None:
        self.step, self._stride = step, stride

    def save(
        self,
        path: PathLike,
        steps: Iterable[int] | None = None,
        *,
        seconds: float = 1.0,
        overwrite: bool = False,
    ) -> Path:
        """Save this step as .png or .svg; or the whole run as .pdf (a slide a step), as .gif, or
        as .html, which plays in any browser. `steps` chooses other steps, and `seconds` is how long
        a GIF shows each.

        >>> import optics_teach as ot, tempfile
        >>> stepper = ot.OpticsStepper(ot.optics([0, 1, 3], min_pts=2))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     stepper.save(f"{folder}/walk.gif", steps=range(4)).name
        'walk.gif'
        """
        target = checked_target(path, (*STILLS, ".gif", ".html"), overwrite)
        chosen = self._checked_steps(steps, target.suffix.lower())
        if not is_number(seconds) or not 0.02 <= seconds <= 600:
            raise ValueError(f"seconds must be a number from 0.02 to 600, not {seconds!r}.")
        # A saved scene has no Python behind it, so it gets no controls.
        scenes = (
            replace(self.scene_at(step), controls=[]) for step in progress(target.name, chosen)
        )
        with writing(target) as scratch:
            if target.suffix.lower() == ".html":
                stops = np.searchsorted(chosen, self.run.point_steps).tolist()
                write_web_page(map(pack, scenes), stops, scratch)
            else:
                from ..drawing.page import write_slides

                write_slides(scenes, scratch, seconds)
        return target

    def _checked_steps(self, steps: Iterable[int] | None, kind: str) -> list[int]:
        run, single = self.run, kind in (".png", ".svg")
        if steps is None:
            steps = [self.step] if single else range(run.last_step + 1)
        if not isinstance(steps, Iterable):
            raise ValueError(f"steps must be a list or a range of step numbers, not {steps!r}.")
        most = EXPORT_FRAMES
        if kind == ".html":
            most = min(most, PAGE_POINTS // len(run.points))
        chosen = [run.checked_step(step) for step in islice(steps, most + 1)]
        if len(chosen) > most:
            raise ValueError(
                f"This export takes at most {most:,} frames, and the run has "
                f"{run.last_step + 1:,} steps. Choose some: "
                f"steps=range(0, {run.last_step + 1}, {run.last_step // most + 1})."
            )
        if not chosen:
            raise ValueError("steps is empty. Choose at least one step.")
        if single and len(chosen) > 1:
            raise ValueError(f"A {kind} file holds one step. For several, save a .gif or a .pdf.")
        return chosen
