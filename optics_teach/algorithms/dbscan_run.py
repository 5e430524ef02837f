"""A finished DBSCAN run, and the relations that define its clusters."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import Ints, Mask, frozen
from .dbscan_state import DbscanState
from .dbscan_walk import NOISE, UNSEEN, walk
from .limits import progress
from .points import Points, as_points
from .run import Run
from .settings import Density
from .words import census, count


def dbscan(points: Any, eps: float, min_pts: int = 5, *, count_self: bool = True) -> "DbscanRun":
    """Run DBSCAN. Clusters are numbered from 0 in row order, and noise is −1.

    >>> run = dbscan([0, 1, 2, 9], eps=1, min_pts=3)
    >>> run.labels.tolist(), run.roles.tolist()
    ([0, 0, 0, -1], ['border', 'core', 'border', 'noise'])
    """
    density = Density.checked(eps, min_pts, count_self)
    return DbscanRun(as_points(points), density)


class DbscanRun(Run):
    """`labels`, `roles` and `is_core` are by row. Step k looks at the point `ordering[k - 1]`."""

    def __init__(self, points: Points, density: Density) -> None:
        super().__init__(points, density)
        n = len(points)
        labels, is_core = np.full(n, UNSEEN), np.zeros(n, dtype=bool)
        self.last_step = n + 1
        seen_at, claimed_at = np.empty(n, dtype=np.intp), np.full(n, self.last_step + 1)
        events = progress("DBSCAN", walk(self._neighbourhoods, density.needed, labels), n)
        for step, (_, p, core, claimed) in enumerate(events, start=1):
            seen_at[p], is_core[p], claimed_at[claimed] = step, core, step
        self.distance_evaluations = self._neighbourhoods.evaluations
        self.labels: Ints = frozen(labels)
        self.is_core: Mask = frozen(is_core)
        self.roles = frozen(np.where(is_core, "core", np.where(labels == NOISE, "noise", "border")))
        # When each point was looked at, and when a cluster claimed it: enough to rebuild any state.
        self.seen_at, self.claimed_at = frozen(seen_at), frozen(claimed_at)
        self.ordering: Ints = frozen(np.argsort(seen_at))
        self.point_steps = frozen(np.arange(1, n + 2))

    def steps(self) -> Iterator[DbscanState]:
        """Every state of the walk, each unaffected by later ones.

        >>> [state.phase for state in dbscan([0, 1, 9], eps=1, min_pts=2).steps()]
        ['ready', 'visit', 'expand', 'visit', 'done']
        """
        return (self.state(step) for step in range(self.last_step + 1))

    def state(self, step: int) -> DbscanState:
        """The state at one step."""
        return DbscanState(self, self.checked_step(step))

    def chain(self, source: int | str, target: int | str) -> list[int] | None:
        """The rows of a shortest chain by which `target` is density-reachable from `source`.

        >>> run = dbscan([0, 1, 2, 3], eps=1, min_pts=3)
        >>> run.chain(1, 3), run.chain(3, 1)
        ([1, 2, 3], None)
        """
        source, target = self.points.row(source), self.points.row(target)
        if not self.is_core[source] or self.labels[source] not in self.reached_by(target):
            return None
        came_from = np.full(len(self.points), -1)
        came_from[source], frontier = source, deque([source])
        while came_from[target] < 0:
            p = frontier.popleft()
            neighbours = self._neighbourhoods(p)[0]
            new = neighbours[came_from[neighbours] < 0]
            came_from[new] = p
            frontier.extend(new[self.is_core[new]].tolist())
        chain = [target]
        while chain[-1] != source:
            chain.append(int(came_from[chain[-1]]))
        return chain[::-1]

    def common_core(self, p: int | str, q: int | str) -> int | None:
        """A core point that reaches both, which makes them density-connected, or None.

        >>> dbscan([0, 1, 2], eps=1, min_pts=3).common_core(0, 2)
        1
        """
        near_p, near_q = self.reached_by(p), self.reached_by(q)
        for cluster in sorted(near_p.keys() & near_q.keys()):
            # Any core point of the cluster would do. One halfway makes the clearest picture.
            between = self.chain(near_p[cluster], near_q[cluster]) or []
            return between[(len(between) - 1) // 2]
        return None

    def reached_by(self, point: int | str) -> dict[int, int]:
        """For each cluster that reaches a point, its nearest core point. A border may have two."""
        p = self.points.row(point)
        if self.is_core[p]:
            return {int(self.labels[p]): p}
        rows, distances = self.neighbourhood(p)
        farthest_first = rows[np.argsort(distances, kind="stable")[::-1]]
        return {int(self.labels[q]): int(q) for q in farthest_first if self.is_core[q]}

    def __repr__(self) -> str:
        points = count(len(self.points), "point")
        return f"DBSCAN on {points}, {self.density}: {census(self.labels)}"
