"""Core distance and reachability, between a source and a target."""

from math import inf

import numpy as np

from ..algorithms.definitions import Reach
from ..algorithms.distances import within
from ..algorithms.formatting import number, shortened
from ..algorithms.optics import OpticsRun
from ..drawing.scene import Cell, Marks, Panel, Scene, cells, paragraphs, table
from .base import checked_run
from .explorer import PairWidget, point_setting

NEAREST = 7  # rows of the list


class DistanceExplorer(PairWidget):
    """See which side of max(core distance, distance) wins, between two points of an OPTICS run.

    `source`, `target`, `eps` and `min_pts` can be read and set. Read `points`, `run`,
    `core_distance` and `reachability` for what the learner has made of them.

    >>> import optics_teach as ot
    >>> explorer = DistanceExplorer(ot.optics([0, 1, 3], min_pts=3), source=0, target=1)
    >>> explorer.reachability
    3.0
    >>> explorer.swap()
    >>> explorer.reachability
    2.0
    """

    source, target = point_setting(), point_setting()
    roles = ("source", "target")

    def __init__(
        self, run: OpticsRun, source: int | str = 0, target: int | str | None = None
    ) -> None:
        super().__init__(checked_run(run, OpticsRun, "optics"), source, target)

    @property
    def reach(self) -> Reach:
        return Reach(self.points, self.density, self.source, self.target)

    @property
    def core_distance(self) -> float:
        return self.reach.core

    @property
    def reachability(self) -> float:
        return self.reach.value

    def scene(self) -> Scene:
        plane, reach, (where, _) = self.plane, self.reach, self.plane.whereabouts()
        near, about = within(reach.distances, self.eps), "{distance} from the source," + where
        core = "core distance wins" if reach.winner in ("core", "both") else "core distance"
        line = "distance wins" if reach.winner in ("distance", "both") else "arrow"
        arrow = plane.arrows(line, [self.source], [self.target], [number(reach.distance)])
        arrow.id = "distance"
        marks = [
            *plane.circle("eps", self.source, self.eps),
            *plane.circle(core, self.source, reach.core, "core distance"),
            *self._as_a_length(reach),
            plane.dots("untouched", ~near, about.rstrip(",")),
            plane.dots("point", near, about.rstrip(",")),
            arrow,
            *plane.names,
        ]
        reason = paragraphs("reason", Cell(reach.core_reason, "dim"))
        panels = [self._sum(reach), self._nearest(reach), reason]
        key = [*plane.circle_key(self.eps), ("distance", "arrow")]
        key += [("reachability", "reachability")] * plane.is_to_scale
        scene = self.pair_scene(marks, key, reach.message, panels)
        scene.facts["distance"] = reach.distances
        return scene

    def _as_a_length(self, reach: Reach) -> list[Marks]:
        """A band towards the target, which goes on to the core circle if the target is inside."""
        if not self.plane.is_to_scale or reach.value == inf or reach.distance == 0:
            return []
        start, target = self.plane.xy[[self.source, self.target]]
        end = start + (target - start) * reach.value / reach.distance
        return [Marks("line", "reachability", *np.transpose([start, end]))]

    def _sum(self, reach: Reach) -> Panel:
        p, q = (shortened(self.points.name(row)) for row in self.pair)

        def side(text: str, value: float, which: str) -> list[Cell]:
            wins = reach.winner in (which, "both")
            note = "ties" if reach.winner == "both" else "wins" if wins else ""
            return cells(text, number(value), note, style="lit" if wins else "")

        rows = [
            cells(f"Reachability of {q} from {p}", style="head"),
            side(f"core distance of {p}", reach.core, "core"),
            side(f"distance to {q}", reach.distance, "distance"),
            cells(reach.formula),
        ]
        return Panel("sum", rows, [62, 22, 16], 4)

    def _nearest(self, reach: Reach) -> Panel:
        """The points in order of distance, down to and past the one that sets the core distance."""
        deciding, rows = self.density.needed - 1, []
        start = max(min(deciding, len(self.points) - 1) - NEAREST + 3, 0)
        for index, row in enumerate(reach.nearest[start : start + NEAREST].tolist(), start):
            note = "core distance" if index == deciding else "itself" if index == 0 else ""
            note = note if within(reach.distances[row], self.eps) else "beyond ε"
            rank, name = str(index + self._run.count_self or "–"), shortened(self.points.name(row))
            style = "lit" if index == deciding else ""
            rows.append(cells(rank, name, number(reach.distances[row]), note, style=style, row=row))
        heads = {"count": 16, "nearest": 22, "distance": 24, "": 38}
        return table("nearest", heads, rows, len(self.points) - start, NEAREST)

    def summary(self) -> str:
        return f"{self.density}\n{self.reach.message}"
