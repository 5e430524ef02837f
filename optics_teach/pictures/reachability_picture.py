"""A finished run: the points beside their reachability plot, linked."""

from collections.abc import Hashable
from math import inf

import numpy as np

from ..algorithms.formatting import count, number
from ..algorithms.run import Ordering
from . import artists, style
from .bars import Bars, bracket_levels
from .clustered import STRIP, ByCut, ByXi, make_room_for_brackets
from .panels import Cell, Panel
from .plane import Plane
from .sheet import Picture, Sheet

SELECTED = {"marker": "o", "color": "#c7a4f7", "ms": 28, "mew": 0, "zorder": 1.2}
# The boxes of the points and of the plot.
SIDE_BY_SIDE, STACKED = (
    [(48, 22, 330, 340), (436, 22, 380, 340)],
    [(52, 22, 764, 250), (52, 308, 764, 98)],
)


class ReachabilityPicture(Picture):
    bars: Bars
    clusters: ByCut | ByXi

    def __init__(self, run: Ordering) -> None:
        self.plane = Plane(run.points)
        self.wide = self.plane.on_globe and self.plane.extent[0] > 1.6 * self.plane.extent[1]
        self.size = (830, 440 if self.wide else 400)
        self.links = False
        self.stretch: tuple[int, int] | None = None  # the selected positions

    @property
    def run(self) -> Ordering:
        return self.clusters.run

    def backdrop(self) -> Hashable:
        return self.bars, isinstance(self.clusters, ByXi), self.links

    def lay_out(self, sheet: Sheet) -> None:
        run, tree = self.run, isinstance(self.clusters, ByXi)
        boxes = STACKED if self.wide else SIDE_BY_SIDE
        points = sheet.add("points", *boxes[0])
        self.plane.lay_out(points)
        left, top, width, height = boxes[1]
        plot = sheet.add("plot", left, top, width, height / (1 + STRIP * tree))
        self.bars.lay_out(plot, "position in the ordering")
        if tree:
            make_room_for_brackets(plot, self.bars)
        if self.links:
            reached = np.flatnonzero(run.predecessor >= 0)
            ends = self.plane.ends(run.predecessor[reached], reached)
            artists.line(points, artists.strokes(*ends), style.LINK)
        links = [("predecessor", style.LINK)] if self.links else []
        sheet.legend("points", [*self.clusters.key, *links], 48, 3, columns=5)
        sheet.legend("plot", self.bars.key(run.reachability_list), 640, 3, columns=2)

    def draw(self, sheet: Sheet) -> None:
        points, plot = sheet["points"], sheet["plot"]
        self.clusters.draw_points(points, self.plane, numbered=not self.stretch)
        self.clusters.draw_bars(plot, self.bars)
        if self.stretch:
            first, last = self.stretch
            self.plane.mark(points, self.run.ordering[first : last + 1], SELECTED)
            self.bars.light(plot, first, last)

    def draw_hover(self, sheet: Sheet, row: int) -> None:
        super().draw_hover(sheet, row)
        self.bars.light(sheet["plot"], self.run.position[row], self.run.position[row])

    def position_at(self, sheet: Sheet, x: float, y: float) -> int:
        return min(max(round(sheet.to_data("plot", x, y)[0]), 0), self.bars.n - 1)

    def point_at(self, sheet: Sheet, x: float, y: float) -> int | None:
        if sheet.axes_at(x, y) == "plot":
            return int(self.run.ordering[self.position_at(sheet, x, y)])
        return super().point_at(sheet, x, y)

    def span_at(self, sheet: Sheet, x: float, y: float) -> tuple[int, int] | None:
        """The span whose bracket is nearest to a pixel in the strip under the bars."""
        position, height = sheet.to_data("plot", x, y)
        down = -height / (STRIP * self.bars.infinity)
        if not isinstance(self.clusters, ByXi) or not 0 < down < 1.1:
            return None
        tree = self.clusters.tree
        levels = zip(bracket_levels(tree), tree.spans, strict=True)
        over = [(abs(at - down), s) for at, s in levels if s[0] - 0.5 <= position <= s[1] + 0.5]
        return min(over)[1] if over else None

    def caption(self) -> str:
        return f"{self.clusters}\nOPTICS with {self.run.density}."

    def below(self) -> list[Panel]:
        run, name, p = self.run, self.run.points.name, self.hovered
        about = Cell("Point at a bar or a point to find its partner.", "dim")
        if p is not None:
            label, reach = self.clusters.labels[p], run.reachability[p]
            source = "a fresh start" if reach == inf else f"from {name(run.predecessor[p])}"
            about = Cell(
                f"{name(p)}: position {run.position[p]}, reachability {number(reach)} ({source}), "
                f"core distance {number(run.core_distance[p])}, "
                + (f"cluster {label}" if label >= 0 else "noise"),
                "hovered",
            )
        verb = "Click a bracket" if isinstance(self.clusters, ByXi) else "Drag the cut up or down"
        chosen = Cell(f"{verb}. Drag sideways over the bars to select a stretch.", "dim")
        if self.stretch:
            first, last = self.stretch
            size = count(last - first + 1, "point")
            chosen = Cell(
                f"Selected: positions {first} to {last}, {size}. Click the plot to clear."
            )
        return [Panel("", [[about], [chosen]], 2, [1])]
