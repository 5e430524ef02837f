"""DBSCAN's definitions, one at a time, each tried on two points in both directions."""

import numpy as np

from ..algorithms.checks import one_of
from ..algorithms.dbscan import DbscanRun, dbscan
from ..algorithms.definitions import DEFINITIONS, Finding
from ..data import datasets
from ..drawing.clusters import ROLES, colour_clusters, labelled_points
from ..drawing.scene import Cell, Control, Key, Marks, Scene, paragraphs
from .base import Setting, checked_run
from .explorer import PairWidget, point_setting

STAGES = {definition.short: definition for definition in DEFINITIONS}
CIRCLES = 15  # a long chain shows its circles only this near its two ends


class DefinitionsTour(PairWidget):
    """Try each definition on any two points, `p` and `q`, of a DBSCAN run.

    `stage` is "neighbourhood", "roles", "directly reachable", "reachable", "connected" or
    "cluster". It can be read and set, as can `p`, `q`, `eps` and `min_pts`. Read `points` and `run`
    for what the learner has made of them.

    >>> tour = DefinitionsTour(stage="reachable", p="B", q="F")
    >>> [tour.points.name(row) for row in tour.run.chain(tour.p, tour.q)]
    ['B', 'D', 'E', 'F']
    """

    stage = Setting(lambda _, value: one_of(value, "stage", list(STAGES)))
    p, q = point_setting(), point_setting()
    roles = ("p", "q")

    def __init__(
        self,
        run: DbscanRun | None = None,
        stage: str = "neighbourhood",
        p: int | str = 0,
        q: int | str | None = None,
    ) -> None:
        run = dbscan(datasets.letters(), eps=2.5, min_pts=4) if run is None else run
        self.stage = stage
        super().__init__(checked_run(run, DbscanRun, "dbscan"), p, q)

    def findings(self) -> list[Finding]:
        """From p to q, and from q to p."""
        judge = STAGES[self.stage].judge
        return [judge(self.run, self.p, self.q), judge(self.run, self.q, self.p)]

    def scene(self) -> Scene:
        findings, definition = self.findings(), STAGES[self.stage]
        dots, key = self._dots()
        # At the first stage, the dots are those of the circle around p alone.
        circles, arrows = self._evidence(findings[: 1 if self.stage == "neighbourhood" else 2])
        panels = [
            paragraphs(name, Cell(f.claim, "head"), Cell(_verdict(f), "lit" if f.holds else ""))
            for name, f in zip(("forward", "back"), findings, strict=True)
        ]
        key = [*key, *self.plane.circle_key(self.eps, core=False)]
        scene = self.pair_scene([*circles, *dots, arrows], key, definition.meaning, panels)
        scene.controls.insert(0, Control("choice", "stage", "Definition", self.stage, list(STAGES)))
        scene.facts["cluster"] = self.run.labels
        return scene

    def _dots(self) -> tuple[list[Marks], Key]:
        plane, run, (where, _) = self.plane, self.run, self.plane.whereabouts()
        if self.stage == "neighbourhood":
            near = np.isin(np.arange(len(run.points)), run.neighbourhood(self.p)[0])
            far = plane.dots("untouched", ~near, f"beyond ε of p{where}")
            marks = [far, plane.dots("point", near, f"within ε of p{where}"), *plane.names]
            return marks, [("within ε of p", "point"), ("other", "untouched")]
        if self.stage != "cluster":  # roles, but no clusters yet
            marks = [plane.dots(role, run.roles == role, role + where) for role, _ in ROLES]
            return [*marks, *plane.names], ROLES
        colours = colour_clusters(plane, run.labels)
        return labelled_points(plane, run.labels, colours, run.is_core, "{role}" + where), ROLES

    def _evidence(self, findings: list[Finding]) -> tuple[list[Marks], Marks]:
        """Every circle and every step that the verdicts name."""
        ends = [(f.circles[:CIRCLES] + f.circles[-CIRCLES:], f.holds) for f in findings]
        used = {row for rows, holds in ends if holds for row in rows}
        circles = []
        for row in sorted({row for rows, _ in ends for row in rows}):
            role = "evidence" if row in used and len(used) <= 20 else "eps"
            circles += self.plane.circle(role, row, self.eps, "eps")
        chains = [chain for finding in findings for chain in finding.chains]
        steps = sorted({step for chain in chains for step in zip(chain, chain[1:], strict=False)})
        arrows = self.plane.arrows("arrow", *np.reshape(steps, (-1, 2)).T)
        arrows.rows = None  # two steps may end at one point
        return circles, arrows

    def on_stage(self, stage: str) -> None:
        self.stage = stage

    def summary(self) -> str:
        findings = [f"{finding.claim} {_verdict(finding)}" for finding in self.findings()]
        return "\n".join([f"{self.stage}, {self.density}", *findings])


def _verdict(finding: Finding) -> str:
    return f"{'Yes' if finding.holds else 'No'}: {finding.reason}"
