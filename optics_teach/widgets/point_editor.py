"""Drawing points, with their reachability plot live beside them."""

from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from ..algorithms import formatting
from ..algorithms.checks import WIDGET_POINTS, check_size
from ..algorithms.distances import decimal_scale
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.points import Points, as_points
from ..algorithms.run import Density
from ..data.files import PathLike, as_path, checked_target
from ..data.points_io import LoadedPoints, as_csv, load_points, save_points
from ..drawing import reachability
from ..drawing.scatter import Plane
from ..drawing.scene import Axis, Control, Marks, Scene
from .base import ARROWS, STILLS, Widget, button, min_pts_setting, min_pts_slider
from .drafts import Draft, fingerprint

UNDO = 200  # edits that can be taken back
LIVE = 1_000  # up to this many points, the plot follows a drag; with more, it waits for the drop
EMPTY = "The board is empty. Click on it to add points."


class PointEditor(Widget):
    """Click to add a point, drag to move it, right-click to remove it. `.points` is the drawing.

    It starts empty, or from any points in the plane. `min_pts` can be read and set. In a notebook
    the drawing is kept as it is made, and comes back when its cell runs again.

    >>> editor = PointEditor([(1, 1), (2, 1), (6, 5)], min_pts=2)
    >>> editor.run.reachability_list.round(2).tolist()
    [inf, 1.0, 5.66]
    """

    min_pts = min_pts_setting()

    def __init__(self, points: Any = None, min_pts: int = 4, *, count_self: bool = True) -> None:
        self._count_self = Density.checked(inf, min_pts, count_self).count_self
        start = None if points is None else as_points(points)
        if start:
            check_size(len(start), WIDGET_POINTS, "A widget")
            if start.metric == "table" or np.shape(start)[1] != 2:
                raise ValueError("PointEditor draws in the plane, so points need two coordinates.")
        self.min_pts, self._start, self._points, self._board = min_pts, start, start, _board(start)
        self._template = start or Points([(0, 0)])  # for the drawing's metric and columns
        self._run: OpticsRun | None = None
        self._top = formatting.round_step((self._board.high - self._board.low).max() / 3)
        self._history: list[Points | None] = []
        self._dragging = False
        self._touched: int | None = None  # the point that was last added, moved or aimed at
        self._aim: list[float] | None = None  # where the keyboard is pointing
        self._file, self._note = "drawing.csv", ""
        if isinstance(start, LoadedPoints) and start.path.suffix.lower() == ".csv":
            self._file = str(start.path)
        self._draft = Draft(start)
        if draft := self._draft.load():
            self._restore(draft)
        super().__init__()

    def _restore(self, draft: dict[str, Any]) -> None:
        self._board.low, self._board.high = np.array(draft["board"])
        self._file, self._points = draft["file"], None
        if draft["points"]:
            self._points = self._template.with_rows(draft["points"], draft["names"])
        if self._points != self._start:
            self._history = [self._start]
            self._note = "This is your drawing, as you left it. Undo goes back to the cell's own."

    def _keep(self) -> None:
        points, board = self._points, [self._board.low.tolist(), self._board.high.tolist()]
        rows, names = (np.asarray(points).tolist(), points.names) if points else ([], None)
        self._draft.store({"points": rows, "names": names, "board": board, "file": self._file})

    @property
    def points(self) -> Points:
        if not self._points:
            raise ValueError(EMPTY)
        return self._points

    @property
    def run(self) -> OpticsRun:
        run = self._run
        if not run or run.points is not self.points or run.min_pts != self.min_pts:
            run = self._run = optics(self.points, inf, self.min_pts, count_self=self._count_self)
            # The scale changes only when it has to, so that the bars are seen to move.
            needed = reachability.ceiling(run.reachability_list)
            if np.isfinite(run.reachability).any() and not self._top / 5 < needed <= self._top:
                self._top = formatting.round_step(needed)
        return run

    def scene(self) -> Scene:
        plane, marks = self._board, []
        facts: dict[str, Any] = {}
        caption, bars, slots = EMPTY, [], 10
        if self._points:
            waits = self._dragging and len(self._points) > LIVE
            plane, run = plane.showing(self._points), (self._run if waits else None) or self.run
            where, facts = plane.whereabouts()
            marks = [plane.dots("point", range(len(plane.x)), "reachability {bar}" + where)]
            marks += plane.names if self._points.names else []
            bars = reachability.bars(run.position, run.reachability, run.ordering)
            facts["bar"], slots = run.reachability, max(len(run.points), slots)
            caption = f"OPTICS on {formatting.count(len(plane.x), 'point')}, {run.density}."
        if self._aim:
            marks.append(Marks("dots", "aim", np.array(self._aim[:1]), np.array(self._aim[1:])))
        heights = Axis(0, self._top, "reachability", endless=True)
        plot = reachability.empty_plot(slots, heights, "the points, in the order of the walk")
        plot.marks, plot.key = bars, [("undefined", "undefined"), ("clipped", "clipped")]
        board = plane.plot(marks, gestures=["add", "drag", "pick"])
        board.grid = not plane.on_globe
        return Scene(
            [board, plot],
            f"{caption}\n{self._note}",
            controls=[
                min_pts_slider(self.min_pts, 20),
                button("undo", "Undo"),
                button("remove_last", "Remove point"),
                button("clear", "Clear"),
                Control("text", "file", "File", self._file, ["Save"]),
            ],
            hint="Click to add a point, drag to move it, and right-click to remove it.",
            names=plane.points.names,
            facts=facts,
            keys=[*ARROWS, "Enter", "Delete", "Backspace", "Undo"],
            pointed=self._touched,
        )

    def summary(self) -> str:
        return self.scene().caption

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the drawing as a .csv file for `load_points`, or the picture as .png, .svg or .pdf.

        Without `overwrite`, a drawing replaces only an earlier version of itself: one that this
        editor saved, or was opened on.
        """
        if checked_target(path, (".csv", *STILLS), overwrite=True).suffix.lower() in STILLS:
            return super().save(path, overwrite=overwrite)
        with self.one_scene():
            points, target = self.points, as_path(path)
            if target.is_file() and not overwrite and not self._is_own(target):
                raise ValueError(
                    f"{target.name!r} already exists, and was left as it is. Choose another "
                    f"name, or replace it from Python: .save({str(path)!r}, overwrite=True)."
                )
            save_points(points, target, overwrite=True)
            self._draft.origins.append(fingerprint(load_points(target, metric=points.metric)))
            self._file, self._note = str(path), f"Saved as {target.name}."
            self._keep()
            return target

    def _is_own(self, file: Path) -> bool:
        """Whether a file holds a version of this drawing, and nothing else."""
        try:
            points = load_points(file, metric=self._template.metric)
        except ValueError:
            return False
        whole = file.read_bytes().splitlines() == as_csv(points).splitlines()
        return whole and (points == self._start or fingerprint(points) in self._draft.origins)

    def undo(self) -> None:
        with self.one_scene():
            if self._history:
                self._show(self._history.pop())

    def clear(self) -> None:
        with self.one_scene():
            if self._points:
                self._edit(None)

    def _show(self, points: Points | None, touched: int | None = None) -> None:
        self._points, self._touched, self._aim, self._note = points, touched, None, ""
        if not self.held:
            self._keep()

    def _edit(self, points: Points | None, touched: int | None = None) -> None:
        self._history = [*self._history[1 - UNDO :], self._points]
        self._show(points, touched)

    def on_undo(self, _: str) -> None:
        self.undo()

    def on_clear(self, _: str) -> None:
        self.clear()

    def on_file(self, name: str) -> None:
        self.save(name)

    def on_pick(self, row: int) -> None:
        self._touched, self._aim = row, None

    def on_add(self, x: float, y: float, pixel: float) -> None:
        points, place = self._points, self._board.rounded(x, y, pixel)
        rows = np.vstack([points, place]) if points else np.array([place])
        check_size(len(rows), WIDGET_POINTS, "A widget")
        names = list(points.names) if points and points.names else None
        if names:
            names.append(next(name for k in count(len(rows)) if (name := f"P{k}") not in names))
        self._edit(self._template.with_rows(rows, names), len(rows) - 1)

    def on_remove(self, row: int | None) -> None:
        if row is not None:
            rest = np.delete(self.points, row, axis=0)
            names = self.points.names and self.points.names[:row] + self.points.names[row + 1 :]
            self._edit(self._template.with_rows(rest, names) if len(rest) else None)

    def on_remove_last(self, _: str) -> None:
        if self._touched is None:
            raise ValueError("First click or tap the point to remove.")
        self.on_remove(self._touched)

    def on_drag(self, row: int, x: float, y: float, pixel: float) -> None:
        """A whole drag is one edit to undo."""
        points = self._board.showing(self.points).moved(row, x, y, pixel).points
        (self._show if self._dragging else self._edit)(points, row)
        self._dragging = self.held

    def on_key(self, key: str, shift: bool, row: int | None, pixel: float) -> None:
        plane = self._board.showing(self._points) if self._points else self._board
        row = self._touched if self._aim or row is None else row
        middle = (plane.low + plane.high) / 2
        aim = np.array(self._aim or (middle if row is None else plane.xy[row]))
        if key == "Undo":
            return self.undo()
        if key == "Enter":
            self.on_add(aim[0], aim[1], pixel)
        elif key not in ARROWS:
            self.on_remove(row)
        elif shift and row is not None:
            aim = plane.xy[row] + plane.step(pixel) * np.array(ARROWS[key])
            self.on_drag(row, aim[0], aim[1], pixel)
        else:
            aim = (aim + 5 * plane.step(pixel) * np.array(ARROWS[key])).clip(plane.low, plane.high)
            gaps = np.hypot(*(plane.xy - aim).T) / pixel
            self._touched = int(gaps.argmin()) if self._points and gaps.min() <= 13 else None
        self._aim = aim.tolist()


def _board(points: Points | None) -> Plane:
    """The view to draw in: 0 to 10 both ways if the points suit that, and otherwise around them."""
    board = Plane(points or Points([(0, 0)]))
    array = np.asarray(board.points)
    drawn = np.ptp(array) >= 2 or (decimal_scale(array) or inf) <= 100
    if not board.on_globe and array.min() >= -0.5 and array.max() <= 10.5 and drawn:
        board.low, board.high = np.full(2, -0.5), np.full(2, 10.5)
    return board
