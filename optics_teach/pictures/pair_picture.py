"""What the pictures of two chosen points have in common."""

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.formatting import coordinates
from ..algorithms.points import Points
from . import style
from .panels import Cell, Panel
from .plane import Plane
from .sheet import Picture, Sheet


class PairPicture(Picture):
    size = (500, 400)
    roles = ("p", "q")

    def __init__(self, points: Points, eps: float) -> None:
        self.plane = Plane(points, margin=0.8 * eps, most=0.46)
        self.pair = (0, 0)
        self.picking = 0  # which of the two the next click chooses

    def pair_key(self) -> list[tuple[str, style.Style]]:
        return list(zip(self.roles, (style.FIRST, style.SECOND), strict=True))

    def draw_pair(self, ax: Axes) -> None:
        for row, (_, look) in zip(self.pair, self.pair_key(), strict=True):
            self.plane.single_out(ax, row, look)

    def draw_hover(self, sheet: Sheet, row: int) -> None:
        self.plane.single_out(sheet["points"], row, style.HOVER | {"ms": 27})  # around the pair's

    def below(self) -> list[Panel]:
        hint = f"The next click picks {self.roles[self.picking]}."
        if not self.plane.projected:
            hint += " Drag any point, or move the last one picked with the arrow keys."
        about, row = "", self.hovered
        if row is not None and not self.plane.projected:
            place = np.asarray(self.plane.points)[row]
            about = f"{self.plane.points.name(row)} is at {coordinates(place)}"
        return [Panel("", [[Cell(hint, "dim"), Cell(about)]], 1, [5, 2])]
