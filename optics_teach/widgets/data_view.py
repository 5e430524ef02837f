"""What the explorers say of the user's own data: known classes, rows, and how a cluster differs."""

from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms.arrays import Floats, Ints
from ..algorithms.formatting import count, number
from ..algorithms.points import Points
from ..algorithms.run import Ordering
from ..drawing.classes import Classes
from ..drawing.clusters import largest
from ..drawing.scatter import Plane
from ..drawing.scene import Control, Key, Marks, Plot, Region
from .base import Widget, switch

DIFFERENCES = 3  # the most columns that are named


class DataView:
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
        plot.marks = [*self.classes.bars(run), *others]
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
        """The columns whose means set a stretch of the plot apart most, for their spread."""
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
        """The room over each of the largest clusters. Lower down, pointing is at a single bar."""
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
    """A widget with a view of the user's data, whose switch it answers."""

    _data: DataView

    def on_classes(self, value: str) -> None:
        self._data.shows_classes = value == "true"
