"""Choosing ε and MinPts from the k-distance plot."""

from math import inf

import numpy as np

from ..algorithms.dbscan import DbscanRun
from ..algorithms.parameters import Scores, scores
from ..algorithms.run import Density
from ..pictures.parameter_picture import ParameterPicture, k_distance_scale
from . import controls, levels
from .settings import eps_setting, min_pts_setting
from .widget import ARROWS, Widget, checked_run


class ParameterExplorer(Widget):
    """Drag ε along the k-distance plot of a DBSCAN run, and watch the clusters follow.

    `eps` and `min_pts` can be read and set. Read `run` and `scores` for the result.

    >>> import optics_teach as ot
    >>> explorer = ParameterExplorer(ot.dbscan([0, 1, 2, 6, 7, 8], eps=1, min_pts=2))
    >>> explorer.eps = 4
    >>> explorer.run.labels.tolist()
    [0, 0, 0, 0, 0, 0]
    """

    eps, min_pts = eps_setting(), min_pts_setting()
    picture: ParameterPicture
    keyboard = ("ArrowUp", "ArrowDown")

    def __init__(self, run: DbscanRun) -> None:
        picture = ParameterPicture(checked_run(run, DbscanRun, "dbscan"))
        super().__init__()
        self.eps, self.min_pts, self._dragging = run.eps, run.min_pts, False
        box = controls.number_box(self, "eps", "ε", picture.scale.top)
        row = controls.row(box, controls.min_pts_slider(self, len(run.points)))
        self.open_on(picture, ["eps", "min_pts"], row)

    @property
    def run(self) -> DbscanRun:
        self.settle()
        return self.picture.run

    @property
    def scores(self) -> Scores | None:
        """The silhouette and Davies–Bouldin scores. None only in the middle of a drag."""
        self.settle()
        return self.picture.scores

    def _density(self) -> Density:
        return Density(self.eps, self.min_pts, self.picture.run.count_self)

    def apply(self) -> None:
        picture = self.picture
        picture.eps = self.eps
        if picture.measured.min_pts != self.min_pts:
            picture.measure(self._density())
        elif picture.scale.highest < self.eps < inf:
            picture.scale = k_distance_scale(picture.by_row, self.eps)

    def behind(self) -> bool:
        unscored = self.picture.scores is None and not self._dragging
        return unscored or self.picture.run.density != self._density()

    def catch_up(self) -> None:
        run = self.picture.run
        if run.density != self._density():
            self.picture.show(DbscanRun(run.points, self._density()))
        else:
            self.picture.scores = scores(run.points, run.labels)

    def on_hover(self, x: float, y: float) -> None:
        super().on_hover(x, y)
        self.cursor = "ns-resize" if self.sheet.axes_at(x, y) == "plot" else ""
        if self.cursor:
            rank = np.clip(
                round(self.sheet.to_data("plot", x, y)[0]), 0, len(self.picture.order) - 1
            )
            self.picture.hovered = int(self.picture.order[rank])

    def on_down(self, x: float, y: float) -> None:
        self._dragging = self.sheet.axes_at(x, y) == "plot"
        self.on_drag(x, y)

    def on_drag(self, x: float, y: float) -> None:
        if self._dragging:
            self.picture.hovered = None
            self.eps = levels.dragged(self.sheet, self.picture.scale, y)

    def on_drop(self, x: float, y: float) -> None:
        self._dragging = False

    on_click = on_drop

    def on_key(self, key: str, shift: bool) -> None:
        self.eps = levels.nudged(self.eps, self.picture.scale, ARROWS[key][1] * (5 if shift else 1))

    def summary(self) -> str:
        silhouette, davies_bouldin = self.picture.score_texts()
        result = self.picture.caption().split("\n")[0]
        return f"{result}\nSilhouette {silhouette}, Davies–Bouldin {davies_bouldin}."
