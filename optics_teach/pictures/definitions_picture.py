"""One of DBSCAN's definitions, tried on two points in both directions."""

from collections.abc import Hashable

import numpy as np

from ..algorithms.dbscan import DbscanRun
from ..algorithms.definitions import DEFINITIONS, Finding
from . import style
from .clusters import ROLES, draw_clusters
from .pair_picture import PairPicture
from .panels import Panel, prose
from .sheet import Sheet


def verdict(finding: Finding) -> str:
    return f"{'Yes' if finding.holds else 'No'}: {finding.reason}"


def _ends(rows: list[int], most: int = 15) -> list[int]:
    """A long chain shows its circles only near its two ends."""
    return rows[:most] + rows[-most:]


class DefinitionsPicture(PairPicture):
    def __init__(self, run: DbscanRun) -> None:
        super().__init__(run.points, run.eps)
        self.run, self.stage = run, 0
        self._judged: tuple[Hashable, list[Finding]] = (None, [])

    def findings(self) -> list[Finding]:
        """From p to q, and from q to p. They are kept, so that hovering searches for no chain."""
        question = (self.run, self.stage, self.pair)
        if self._judged[0] != question:
            judge, (p, q) = DEFINITIONS[self.stage].judge, self.pair
            self._judged = question, [judge(self.run, p, q), judge(self.run, q, p)]
        return self._judged[1]

    def backdrop(self) -> Hashable:
        return self.stage == 0

    def lay_out(self, sheet: Sheet) -> None:
        self.plane.lay_out(sheet.add("points", 46, 3, 442, 340))
        roles = ROLES if self.stage else [("within ε of p", style.DONE), ("other", style.UNTOUCHED)]
        key = [*self.pair_key(), *roles, *self.plane.circle_key(self.run.eps, core=False)]
        sheet.legend("points", key, 46, 380, columns=6)

    def draw(self, sheet: Sheet) -> None:
        ax, plane, run = sheet["points"], self.plane, self.run
        if self.stage == 0:
            plane.mark(ax, np.arange(len(run.points)), style.UNTOUCHED)
            plane.mark(ax, run.neighbourhood(self.pair[0])[0], style.DONE)
        elif self.stage < len(DEFINITIONS) - 1:  # roles, but no clusters yet
            for role, look in ROLES:
                plane.mark(ax, run.roles == role, look)
        if self.stage < len(DEFINITIONS) - 1:
            plane.label(ax)
        else:
            draw_clusters(ax, plane, run.labels, run.is_core)
        forward, back = self.findings()
        # Where the way back shows nothing new, it is left out.
        twice = self.stage == 0 or (self.stage > 2 and forward.holds and back.holds)
        shown = [forward] if twice else [forward, back]
        used = {row for finding in shown if finding.holds for row in finding.circles}
        for row in {row for finding in shown for row in _ends(finding.circles)}:
            fill = style.CLUSTERS[0] if row in used and len(used) <= 20 else ""
            plane.circle(ax, row, run.eps, style.EPS_LINE | {"lw": 0.9}, fill)
        for chain in (chain for finding in shown for chain in finding.chains):
            plane.arrows(ax, chain[:-1], chain[1:], style.ARROW)
        self.draw_pair(ax)

    def caption(self) -> str:
        return DEFINITIONS[self.stage].meaning

    def beside(self) -> list[Panel]:
        findings = [
            prose(f.claim, verdict(f), 6, "lit" if f.holds else "") for f in self.findings()
        ]
        return [prose(DEFINITIONS[self.stage].term, str(self.run.density), 2, "dim"), *findings]
