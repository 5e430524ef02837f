"""DBSCAN's definitions, one at a time."""

from typing import Any

from ..algorithms.dbscan import DbscanRun, dbscan
from ..algorithms.definitions import DEFINITIONS
from ..data import datasets
from ..pictures.definitions_picture import DefinitionsPicture, verdict
from . import controls
from .pair_widget import PairWidget
from .settings import choice_setting, point_setting
from .widget import checked_run

STAGES = [definition.short for definition in DEFINITIONS]


class DefinitionsTour(PairWidget):
    """Try each definition on any two points, `p` and `q`, of a DBSCAN run.

    `stage` is "neighbourhood", "roles", "directly reachable", "reachable", "connected" or
    "cluster". It can be read and set, as can `p`, `q`, `eps` and `min_pts`. Read `points` and `run`
    for what the learner has made of them.

    >>> tour = DefinitionsTour(stage="reachable", p="B", q="F")
    >>> [tour.points.name(row) for row in tour.run.chain(tour.p, tour.q)]
    ['B', 'D', 'E', 'F']
    """

    stage = choice_setting("stage", STAGES)
    p, q = point_setting(), point_setting()
    picture: DefinitionsPicture

    def __init__(
        self,
        run: DbscanRun | None = None,
        stage: str = "neighbourhood",
        p: int | str = 0,
        q: int | str | None = None,
    ) -> None:
        run = dbscan(datasets.letters(), eps=2.5, min_pts=4) if run is None else run
        super().__init__(DefinitionsPicture(checked_run(run, DbscanRun, "dbscan")), run, p, q)
        self.stage = stage
        stages = controls.row(controls.choice(self, "stage", "Definition", STAGES))
        settings = ["stage", "p", "q", "eps", "min_pts"]
        self.open_on(self.picture, settings, stages, self.pair_controls())

    @property
    def run(self) -> DbscanRun:
        self.settle()
        return self.picture.run

    def apply(self) -> None:
        super().apply()
        self.picture.stage = STAGES.index(self.stage)

    def behind(self) -> bool:
        return (
            self.picture.run.points is not self.points or self.picture.run.density != self.density
        )

    def catch_up(self) -> None:
        self.picture.run = DbscanRun(self.points, self.density)

    def extras(self) -> dict[str, Any]:
        return super().extras() | {"step": self.picture.stage}

    def summary(self) -> str:
        findings = [f"{finding.claim} {verdict(finding)}" for finding in self.picture.findings()]
        return "\n".join([f"{self.stage}, {self.density}", *findings])
