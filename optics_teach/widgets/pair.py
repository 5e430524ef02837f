"""What the widgets share in which the learner picks two points, and drags any."""

from collections.abc import Sequence
from typing import Any

from ..algorithms.points import Points
from ..algorithms.run import Density, Run
from ..drawing.scatter import Plane
from ..drawing.scene import Control, Key, Marks, Panel, Scene
from .base import (
    ARROWS,
    Setting,
    Widget,
    button,
    eps_setting,
    eps_stops,
    min_pts_setting,
    min_pts_slider,
    slider,
)

IN_A_MENU = 200  # more points are picked by typing


def point_setting() -> Setting:
    """Takes a row or a name, and holds the row."""
    return Setting(lambda widget, value: widget.points.row(value))


class PairWidget(Widget):
    """`roles` are the names of the two settings that hold the pair."""

    eps, min_pts = eps_setting(), min_pts_setting()
    roles: tuple[str, str]

    def __init__(self, run: Run, first: int | str, second: int | str | None) -> None:
        self.plane, self._count_self = Plane(run.points, 0.6 * run.eps), run.count_self
        self.eps, self.min_pts = run.eps, run.min_pts
        self._eps_stops = eps_stops(run.points, run.eps)
        setattr(self, self.roles[0], first)
        setattr(self, self.roles[1], min(1, len(run.points) - 1) if second is None else second)
        self._picking = 0  # which of the two the next click chooses
        self._last_touched = self.pair[1]  # the point that the arrow keys move
        super().__init__()

    @property
    def points(self) -> Points:
        """The points, where the learner has dragged them."""
        return self.plane.points

    @property
    def pair(self) -> tuple[int, int]:
        return getattr(self, self.roles[0]), getattr(self, self.roles[1])

    @property
    def density(self) -> Density:
        return Density(self.eps, self.min_pts, self._count_self)

    def is_of_these_settings(self, run: Run) -> bool:
        return run.points is self.points and run.density == self.density

    def pair_scene(
        self, marks: Sequence[Marks], key: Key, caption: str, panels: list[Panel]
    ) -> Scene:
        """A picture, with the pair's own marks and controls added."""
        plane, looks = self.plane, ("first", "second")
        rings = list(map(plane.single_out, looks, self.pair))
        key = [*zip(self.roles, looks, strict=True), *key]
        plot = plane.plot([*marks, *rings], key, ["pick", "drag"])
        hint = f"The next click picks {self.roles[self._picking]}."
        scene = Scene([plot], caption, panels, settings=str(self.density), share=0.6)
        scene.names, scene.facts = self.points.names, plane.whereabouts()[1]
        scene.hint = hint if plane.projected else f"{hint} Drag any point."
        scene.keys = [] if plane.projected else list(ARROWS)
        scene.controls = [
            *map(self._picker, self.roles, self.pair),
            button("swap", "Swap"),
            slider("eps", "ε", self.eps, self._eps_stops),
            min_pts_slider(self.min_pts, len(self.points)),
        ]
        return scene

    def _picker(self, role: str, row: int) -> Control:
        name, n = self.points.name, len(self.points)
        if n > IN_A_MENU:
            return Control("number", role, role, name(row))
        return Control("menu", role, role, name(row), tuple(map(name, range(n))))

    def swap(self) -> None:
        with self.one_scene():
            for role, row in zip(self.roles, self.pair[::-1], strict=True):
                setattr(self, role, row)

    def on_swap(self, _: str) -> None:
        self.swap()

    def on_control(self, name: str, value: str) -> None:
        if name not in self.roles:
            return super().on_control(name, value)
        is_row = value.isdecimal() and value not in (self.points.names or ())
        setattr(self, name, int(value) if is_row else value)
        self._last_touched = getattr(self, name)

    def on_pick(self, row: int) -> None:
        setattr(self, self.roles[self._picking], row)
        self._picking, self._last_touched = 1 - self._picking, row

    def on_drag(self, row: int, x: float, y: float, pixel: float) -> None:
        self.plane, self._last_touched = self.plane.moved(row, x, y, pixel), row

    def on_key(self, key: str, shift: bool, pixel: float, **_: Any) -> None:
        step, row = self.plane.step(pixel) * (5 if shift else 1), self._last_touched
        x, y = self.plane.xy[row] + [step * way for way in ARROWS[key]]
        self.on_drag(row, x, y, pixel)
