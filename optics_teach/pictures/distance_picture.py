"""Core distance and reachability, between a source and a target."""

from collections.abc import Hashable
from math import inf

from ..algorithms.distances import within
from ..algorithms.formatting import number
from ..algorithms.reachability import Reach
from . import style
from .pair_picture import PairPicture
from .panels import Cell, Panel, cells, prose, window
from .sheet import Sheet


class DistancePicture(PairPicture):
    roles = ("source", "target")
    reach: Reach

    def backdrop(self) -> Hashable:
        return self.reach.run.eps == inf

    def lay_out(self, sheet: Sheet) -> None:
        self.plane.lay_out(sheet.add("points", 46, 3, 442, 340))
        circles = self.plane.circle_key(self.reach.run.eps)
        key = [*self.pair_key(), *circles, ("distance", style.ARROW)]
        sheet.legend("points", key, 46, 380, columns=5)

    def draw(self, sheet: Sheet) -> None:
        ax, plane, reach = sheet["points"], self.plane, self.reach
        near = within(reach.distances, reach.run.eps)
        plane.mark(ax, ~near, style.UNTOUCHED)
        plane.mark(ax, near, style.DONE)
        plane.circles(ax, reach.source, reach.run.eps, reach.core)
        if reach.winner in ("core", "both"):
            plane.circle(ax, reach.source, reach.core, style.CORE_LINE | {"lw": 3.5})
        bold = reach.winner in ("distance", "both")
        plane.arrows(ax, [reach.source], [reach.target], style.ARROW | {"lw": 3.5 if bold else 1.2})
        plane.label(ax)
        self.draw_pair(ax)

    def caption(self) -> str:
        return self.reach.message

    def beside(self) -> list[Panel]:
        reach, name, density = self.reach, self.plane.points.name, self.reach.run.density
        p, q = name(reach.source), name(reach.target)

        def side(text: str, value: float, which: str) -> list[Cell]:
            wins = reach.winner in (which, "both")
            note = "ties" if reach.winner == "both" else "wins" if wins else ""
            return cells(text, number(value), note, style="lit" if wins else "")

        def neighbour(index: int) -> list[Cell]:
            row = int(reach.nearest[index])
            rank = index + density.count_self
            note = "beyond ε" if not within(reach.distances[row], density.eps) else ""
            decides = index == density.needed - 1
            texts = str(rank or "–"), name(row), number(reach.distances[row])
            note = note or ("core distance" if decides else "itself" if index == 0 else "")
            look = "hovered" if row == self.hovered else "lit" if decides else ""
            return cells(*texts, note, style=look, point=row)

        sums = [
            side(f"core distance of {p}", reach.core, "core"),
            side(f"distance from {p} to {q}", reach.distance, "distance"),
            cells(reach.formula),
        ]
        deciding = min(density.needed, len(reach.nearest)) - 1
        nearest = window(len(reach.nearest), neighbour, 9, deciding)
        head = cells("count", "point", "distance", "", style="head")
        return [
            Panel(f"Reachability of {q} from {p}", sums, 3, [64, 22, 14]),
            Panel(f"Points nearest to {p}", [head, *nearest], 10, [17, 26, 24, 33]),
            prose("", f"{density}\n{reach.core_reason}", 4),
        ]
