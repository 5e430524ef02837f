"""What the explorers share: picking and dragging two points, and a view of the user's own data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import Floats, Ints
from ..algorithms.formatting import count, number
from ..algorithms.points import Points
from ..algorithms.run import Density, Ordering, Run
from ..drawing.clusters import Classes, largest
from ..drawing.reachability import coloured_bars
from ..drawing.scatter import Plane
from ..drawing.scene import Control, Key, Marks, Panel, Plot, Region, Scene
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
    switch,
)

IN_A_MENU = 200  # more points are picked by typing
DIFFERENCES = 3  # the most columns that are named


def point_setting() -> Setting:
    """Takes a row or a name, and holds the row."""
    return Setting(lambda widget, value: widget.points.row(value))


class PairWidget(Widget):
    """A widget in which the learner picks two points, and drags any.

    `roles` are the names of the two settings that hold the pair.
    """

    eps, min_pts = eps_setting(), min_pts_setting()
    roles: tuple[str, str]

    def __init__(self, run: Run, first: int | str, second: int | str | None) -> None:
        self._run, self.plane = run, Plane(run.points, 0.6 * run.eps)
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
        return Density(self.eps, self.min_pts, self._run.count_self)

    @property
    def run(self) -> Any:
        """The run on these points with these settings. It is made only when it is asked for."""
        self._run = self._run.rerun(self.points, self.density)
        return self._run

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


class DataView:
    """What an explorer says of the user's data: its known classes, and how a cluster differs."""

    def __init__(self, points: Points, classes: Any) -> None:
        self.points, self.records = points, points.records()
        self.classes = None if classes is None else Classes(classes, len(points))
        self.shows_classes = classes is not None
        self._summed: tuple[Ordering, Floats, Floats] | None = None

    def switches(self) -> list[Control]:
        return [switch("classes", "known classes", self.shows_classes)] if self.classes else []

    def colour(
        self, run: Ordering, plane: Plane, plot: Plot, about: str
    ) -> tuple[list[Marks], Key] | None:
        """If the classes are shown, colour the plot's bars by them, and return the points."""
        if not (self.classes and self.shows_classes):
            return None
        others = [marks for marks in plot.marks if marks.kind != "bars"]
        for marks in others:
            marks.colours = None  # a cluster's colour would pass for a class
        plot.marks = [*coloured_bars(run, self.classes.numbers), *others]
        plot.key = [entry for entry in plot.key if entry[1] != "noise bar"]
        return self.classes.points(plane, about)

    @cached_property
    def _columns(self) -> tuple[list[str], Floats, Floats]:
        """The headings, values and spreads of the columns that vary."""
        found = self.points.measurements().items()
        varying = {
            name: values
            for name, values in found
            if np.nanmin([*values, np.inf]) < np.nanmax([*values, -np.inf])
        }
        table = np.reshape(list(varying.values()), (-1, len(self.points))).T
        return list(varying), table, np.nanstd(table, axis=0)

    def differences(self, run: Ordering, first: int, last: int) -> str:
        """The columns in which a stretch of the plot differ most from the rest, in words."""
        headings, table, spreads = self._columns
        if not self._summed or self._summed[0] is not run:  # running sums serve every stretch
            ordered = np.pad(table[run.ordering], ((1, 0), (0, 0)), constant_values=np.nan)
            self._summed = run, np.nancumsum(ordered, 0), np.cumsum(~np.isnan(ordered), 0, float)
        _, sums, counts = self._summed
        total, known = sums[last + 1] - sums[first], counts[last + 1] - counts[first]
        with np.errstate(invalid="ignore", divide="ignore"):
            own, rest = total / known, (sums[-1] - total) / (counts[-1] - known)
        gaps = np.nan_to_num(abs(own - rest) / spreads, posinf=0)
        lines = [
            f"\n{headings[k]:.30}: {number(own[k])} and {number(rest[k])}"
            for k in np.argsort(-gaps)[:DIFFERENCES]
            if gaps[k] > 0
        ]
        return "".join(["\nMeans here and elsewhere:", *lines]) if lines else ""

    def regions(self, run: Ordering, labels: Ints, top: float) -> list[Region]:
        """A region above the bars of each of the largest clusters, which tells how it differs."""
        regions = []
        for label in largest(labels).tolist():
            positions = run.position[labels == label]
            first, last = int(positions.min()), int(positions.max())
            text = f"Cluster {label}: {count(len(positions), 'point')}."
            text += self.differences(run, first, last)
            rim = run.reachability_list[first + 1 : last + 1].max(initial=0)
            regions.append(Region(first - 0.5, last + 0.5, text, low=min(float(rim), top)))
        return regions


class Explorer(Widget):
    """A widget that has a `DataView`, and a switch that shows the known classes."""

    _data: DataView

    def on_classes(self, value: str) -> None:
        self._data.shows_classes = value == "true"
