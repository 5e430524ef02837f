"""What the widgets share in which the learner picks two points and drags any."""

from typing import Any

import ipywidgets

from ..algorithms.points import Points
from ..algorithms.run import Density, Run
from ..pictures.pair_picture import PairPicture
from . import controls
from .moving import moved
from .settings import eps_setting, min_pts_setting
from .widget import ARROWS, Widget


class PairWidget(Widget):
    """The picture's two `roles` are also the names of the two traits that hold the pair."""

    eps, min_pts = eps_setting(), min_pts_setting()
    picture: PairPicture
    keyboard = tuple(ARROWS)

    def __init__(self, picture: PairPicture, run: Run, first: Any, second: Any) -> None:
        self.picture, self._count_self = picture, run.count_self
        super().__init__()
        self.eps, self.min_pts = run.eps, run.min_pts
        second = min(1, len(run.points) - 1) if second is None else second
        for role, point in zip(picture.roles, (first, second), strict=True):
            setattr(self, role, point)
        self._held: int | None = None
        self._pickers = [controls.point_picker(self, role, run.points) for role in picture.roles]

    def pair_controls(self) -> ipywidgets.HBox:
        return controls.row(
            *self._pickers,
            controls.button(self, "Swap", self.swap),
            controls.eps_slider(self, self.picture.plane),
            controls.min_pts_slider(self, len(self.points)),
        )

    @property
    def points(self) -> Points:
        """The points, where the learner has dragged them."""
        return self.picture.plane.points

    @property
    def density(self) -> Density:
        return Density(self.eps, self.min_pts, self._count_self)

    def apply(self) -> None:
        first, second = (getattr(self, role) for role in self.picture.roles)
        self.picture.pair = first, second

    def swap(self) -> None:
        with self.one_frame():
            for role, row in zip(self.picture.roles, self.picture.pair[::-1], strict=True):
                setattr(self, role, row)

    def on_hover(self, x: float, y: float) -> None:
        super().on_hover(x, y)
        self.cursor = "pointer" if self.picture.hovered is not None else ""

    def on_down(self, x: float, y: float) -> None:
        self._held = self.picture.point_at(self.sheet, x, y)

    def on_click(self, x: float, y: float) -> None:
        if self._held is not None:
            setattr(self, self.picture.roles[self.picture.picking], self._held)
            self.picture.picking ^= 1

    def on_drag(self, x: float, y: float) -> None:
        if self._held is not None:
            self._move(self._held, *self.sheet.to_data("points", x, y))

    def on_key(self, key: str, shift: bool) -> None:
        row, plane = self.picture.pair[self.picture.picking ^ 1], self.picture.plane
        step = plane.step(self.sheet["points"]) * (5 if shift else 1)
        self._move(row, *(plane.xy[row] + [step * way for way in ARROWS[key]]))

    def _move(self, row: int, x: float, y: float) -> None:
        plane = self.picture.plane
        if plane.projected:
            return
        name = self.points.name(row)
        plane.show(moved(self.points, row, plane.coordinates(self.sheet["points"], x, y)))
        self.picture.hovered = row
        if self.points.name(row) != name:
            for picker in self._pickers:
                controls.rename(picker, self.points)
