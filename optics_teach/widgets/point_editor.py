"""Drawing points, with their reachability plot live."""

from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np

from ..algorithms.checks import WIDGET_POINTS, check_size
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.points import Points, as_points
from ..algorithms.run import Density
from ..data.files import PathLike, as_path
from ..data.save_points import as_csv, save_points
from ..pictures.editor_picture import EMPTY, EditorPicture
from . import controls
from .moving import moved
from .settings import min_pts_setting
from .widget import ARROWS, LIVE, Widget

UNDO = 200  # edits that can be taken back


class PointEditor(Widget):
    """Click to add a point, drag to move it, right-click to remove it. `.points` is the drawing.

    It starts empty, or from any points in the plane. `min_pts` can be read and set.

    >>> editor = PointEditor([(1, 1), (2, 1), (6, 5)], min_pts=2)
    >>> editor.run.reachability_list.round(2).tolist()
    [inf, 1.0, 5.66]
    """

    min_pts = min_pts_setting()
    picture: EditorPicture
    keyboard = (*ARROWS, "Enter", "Delete", "Backspace")

    def __init__(self, points: Any = None, min_pts: int = 4, *, count_self: bool = True) -> None:
        self._count_self = Density.checked(inf, min_pts, count_self).count_self
        start = None if points is None else as_points(points)
        if start:
            check_size(len(start), WIDGET_POINTS, "A widget")
            if start.metric == "table" or np.asarray(start).shape[1] != 2:
                raise ValueError("PointEditor draws in the plane, so points need two coordinates.")
        picture = EditorPicture(start)
        picture.show(start)
        super().__init__()
        self.min_pts = min_pts
        self._start = start
        self._like = start or Points([(0, 0)])  # gives a new drawing its metric and columns
        self._history: list[Points | None] = []
        self._held: int | None = None
        self._before_drag: Points | None = None
        self._saved: dict[Path, Points] = {}
        self._file = ipywidgets.Text("drawing.csv", description="File", layout={"width": "190px"})
        self._file.style.description_width = "initial"
        row = controls.row(
            controls.min_pts_slider(self, 20),
            controls.button(self, "Undo", self.undo),
            controls.button(self, "Clear", self.clear),
            self._file,
            controls.button(self, "Save", lambda: self.save(self._file.value)),
        )
        self.open_on(picture, ["min_pts"], row)

    @property
    def points(self) -> Points:
        if not self.picture.points:
            raise ValueError(EMPTY)
        return self.picture.points

    @property
    def run(self) -> OpticsRun:
        self.settle()
        if not self.picture.run:
            raise ValueError(EMPTY)
        return self.picture.run

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the drawing as a CSV file for `load_points`. Without `overwrite`, it replaces only
        an earlier version of this drawing: one that this editor saved, or was opened on."""
        with self.one_frame():
            points, target = self.points, as_path(path)
            if target.is_file() and not overwrite:
                versions = (self._saved.get(target.resolve()), self._start)
                if target.read_bytes().splitlines() not in [
                    as_csv(known).splitlines() for known in versions if known
                ]:
                    raise ValueError(
                        f"{target.name!r} already exists, and was left as it is. Choose another "
                        f"name, or replace it from Python: .save({str(path)!r}, overwrite=True)."
                    )
            save_points(points, target, overwrite=True)
            self._saved[target.resolve()], self.picture.note = points, f"Saved as {target.name}."
            return target

    def undo(self) -> None:
        with self.one_frame():
            if self._history:
                self._show(self._history.pop())

    def clear(self) -> None:
        with self.one_frame():
            if self.picture.points:
                self._edit(None)

    def apply(self) -> None:
        """Every edit has already reached the picture."""

    def behind(self) -> bool:
        run, points = self.picture.run, self.picture.points
        if self._held is not None and points and len(points) > LIVE:
            return False  # a run would hold up the drag, so it waits for the drop
        return (run.points is not points or run.min_pts != self.min_pts) if run else bool(points)

    def catch_up(self) -> None:
        points = self.picture.points
        self.picture.plot(
            optics(points, inf, self.min_pts, count_self=self._count_self) if points else None
        )

    def _show(self, points: Points | None, hovered: int | None = None) -> None:
        self.picture.show(points)
        self.picture.hovered, self.picture.note = hovered, "The drawing has unsaved changes."

    def _edit(self, points: Points | None, hovered: int | None = None) -> None:
        self._history = [*self._history[1 - UNDO :], self.picture.points]
        self._show(points, hovered)

    def _place(self, x: float, y: float) -> list[float]:
        return self.picture.plane.coordinates(self.sheet["points"], x, y)

    def _add(self, place: list[float]) -> None:
        points = self.picture.points
        rows = np.vstack([points, place]) if points else np.array([place])
        check_size(len(rows), WIDGET_POINTS, "A widget")
        names = list(points.names) if points and points.names else None
        if names:
            names.append(next(name for k in count(len(rows)) if (name := f"P{k}") not in names))
        self._edit(self._like.with_rows(rows, names), len(rows) - 1)

    def _remove(self, row: int | None) -> None:
        if row is not None:
            rest = np.delete(self.points, row, axis=0)
            names = self.points.names and self.points.names[:row] + self.points.names[row + 1 :]
            self._edit(self._like.with_rows(rest, names) if len(rest) else None)

    def on_hover(self, x: float, y: float) -> None:
        super().on_hover(x, y)
        on_board = self.sheet.axes_at(x, y) == "points"
        self.cursor = ("crosshair" if self.picture.hovered is None else "move") if on_board else ""

    def on_down(self, x: float, y: float) -> None:
        """Take hold of the point under the pointer, or of a new one."""
        self._held, self._before_drag, self.picture.cursor = None, self.picture.points, None
        if self.sheet.axes_at(x, y) == "points":
            self._held = self.picture.point_at(self.sheet, x, y)
            if self._held is None:
                self._add(self._place(*self.sheet.to_data("points", x, y)))
                self._held = self.picture.hovered

    def on_drag(self, x: float, y: float) -> None:
        if self._held is not None:
            points = moved(
                self.points, self._held, self._place(*self.sheet.to_data("points", x, y))
            )
            # A whole drag is one edit to undo.
            (self._edit if self.points is self._before_drag else self._show)(points, self._held)

    def on_drop(self, x: float, y: float) -> None:
        self._held = None

    on_click = on_drop

    def on_right_click(self, x: float, y: float) -> None:
        self._remove(self.picture.point_at(self.sheet, x, y))

    def on_key(self, key: str, shift: bool) -> None:
        picture, ax = self.picture, self.sheet["points"]
        plane, row = picture.plane, picture.hovered
        aim = np.array(picture.cursor or (plane.centre if row is None else plane.xy[row]))
        if key == "Enter":
            self._add(self._place(*aim))
        elif key not in ARROWS:
            self._remove(row)
        elif shift and row is not None:
            aim = plane.xy[row] + plane.step(ax) * np.array(ARROWS[key])
            self._edit(moved(self.points, row, self._place(*aim)), row)
        else:
            aim = np.clip(
                aim + 5 * plane.step(ax) * np.array(ARROWS[key]), ax.viewLim.min, ax.viewLim.max
            )
            picture.hovered = plane.nearest(ax, *aim) if picture.points else None
        picture.cursor = aim.tolist()
