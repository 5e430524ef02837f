"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996): its walk, the finished run, and each state."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import Floats, Ints, Mask, frozen
from .checks import progress
from .distances import Neighbourhoods
from .formatting import LISTED, agreeing, clusters_and_noise, count, front_of, listing, row_of
from .points import Points, as_points
from .run import Density, Run, preferred_rows

if TYPE_CHECKING:
    from .table import Table

NOISE, UNSEEN = -1, -2

# The phase, the current point, whether it is core, and the points that it brought in.
Event = tuple[str, int, bool, Ints]
Search = Callable[[int], tuple[Ints, Floats]]  # from a row to its neighbours and their distances
Rows = tuple[int, ...]


def walk(neighbourhood: Search, min_pts: int, labels: Ints, prefer: Rows = ()) -> Iterator[Event]:
    """Fill in `labels`, which start as UNSEEN, by growing a cluster from each unseen core point."""
    cluster, nobody = 0, np.empty(0, dtype=np.intp)
    for start in [*prefer, *range(len(labels))]:
        if labels[start] != UNSEEN:
            continue
        labels[start] = NOISE  # for now: a core point, even itself, may claim it
        phase, frontier = "visit", deque([start])
        while frontier:
            p = frontier.popleft()
            neighbours, _ = neighbourhood(p)
            is_core, claimed = len(neighbours) >= min_pts, nobody
            if is_core:  # only a core point brings its neighbours in
                claimed = neighbours[labels[neighbours] < 0]
                # A noise point is known not to be core, so it need not be looked at again.
                frontier.extend(claimed[labels[claimed] == UNSEEN].tolist())
                labels[claimed] = cluster
            yield phase, p, is_core, claimed
            phase = "expand"
        if labels[start] != NOISE:
            cluster += 1


def dbscan(
    points: Any,
    eps: float,
    min_pts: int = 5,
    *,
    count_self: bool = True,
    prefer: Iterable[int | str] = (),
) -> "DbscanRun":
    """Run DBSCAN. It visits the points in `prefer` first, and then the rest in row order. Clusters
    are numbered from 0 as they are started, and noise is −1.

    >>> run = dbscan([0, 1, 2, 9], eps=1, min_pts=3)
    >>> run.labels.tolist(), run.roles.tolist()
    ([0, 0, 0, -1], ['border', 'core', 'border', 'noise'])
    """
    density, points = Density.checked(eps, min_pts, count_self), as_points(points)
    return DbscanRun(points, density, preferred_rows(points, prefer))


class DbscanRun(Run):
    """A finished run of DBSCAN.

    `labels`, `roles` and `is_core` are by row. Step k looks at the point `ordering[k - 1]`.
    """

    def __init__(self, points: Points, density: Density, prefer: Rows = ()) -> None:
        super().__init__(points, density, prefer)
        n = len(points)
        labels, is_core = np.full(n, UNSEEN), np.zeros(n, dtype=bool)
        self.last_step = n + 1
        seen_at, claimed_at = np.empty(n, dtype=np.intp), np.full(n, self.last_step + 1)
        events = progress("DBSCAN", walk(self._neighbourhoods, density.needed, labels, prefer), n)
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

    def steps(self) -> Iterator["DbscanState"]:
        """Every state of the walk, each unaffected by later ones.

        >>> [state.phase for state in dbscan([0, 1, 9], eps=1, min_pts=2).steps()]
        ['ready', 'visit', 'expand', 'visit', 'done']
        """
        return (self.state(step) for step in range(self.last_step + 1))

    def state(self, step: int) -> "DbscanState":
        """The state at one step."""
        return DbscanState(self, self.checked_step(step))

    def table(self) -> "Table":
        """The worked solution: a row for each point looked at, with the frontier after it.

        >>> dbscan({"A": 0, "B": 1, "C": 2}, 1, 3, prefer=["B"]).table()["frontier after"].tolist()
        ['A, C', 'C', 'empty']
        """
        from .table import Table

        table = Table(self.table_columns(), index=range(1, len(self.points) + 1))
        return table.rename_axis(columns="step").titled(f"DBSCAN, {self.density}")

    def table_columns(self) -> dict[str, list[Any]]:
        """What `table` holds, without pandas. Roles and clusters are the final ones."""
        name, rows = self.points.name, self.ordering.tolist()
        neighbourhoods = Neighbourhoods(self.points.space, self.eps)
        near, frontiers = [], []
        for step, p in enumerate(progress("table", rows), start=1):
            near.append(row_of(np.sort(neighbourhoods(p)[0]).tolist(), name))
            coming = rows[step : step + LISTED + 1]
            frontiers.append(front_of([name(q) for q in coming if self.claimed_at[q] <= step]))
        return {
            "point": [name(p) for p in rows],
            "within ε": near,
            "role": self.roles[rows].tolist(),
            "cluster": self.labels[rows].tolist(),
            "frontier after": frontiers,
        }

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
        # In row order, so that the answer is the same whichever way round it is asked.
        near_p, near_q = map(self.reached_by, sorted(map(self.points.row, (p, q))))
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
        return f"DBSCAN on {points}, {self.density}: {clusters_and_noise(self.labels)}"


class DbscanState:
    """Things as they stand just after `phase`: ready, visit, expand or done."""

    def __init__(self, run: DbscanRun, step: int) -> None:
        self.run, self.step = run, step
        self.current: int | None = None
        self.phase = "done" if step else "ready"
        if 0 < step < run.last_step:
            self.current = int(run.ordering[step - 1])
            self.phase = "expand" if run.claimed_at[self.current] < step else "visit"

    @cached_property
    def label_array(self) -> Ints:
        unclaimed = np.where(self.run.seen_at <= self.step, NOISE, UNSEEN)
        return frozen(np.where(self.run.claimed_at <= self.step, self.run.labels, unclaimed))

    @property
    def labels(self) -> list[int | None]:
        """By row: a cluster, −1 for noise so far, or None for a point that is still unseen."""
        return [None if label == UNSEEN else label for label in self.label_array.tolist()]

    @property
    def neighbours(self) -> list[int]:
        """The ε-neighbourhood of the current point, itself included."""
        return [] if self.current is None else self.run.neighbourhood(self.current)[0].tolist()

    @property
    def frontier(self) -> list[int]:
        """The points that are in the cluster and still to be looked at, first in, first out."""
        later = self.run.ordering[self.step :]
        return later[self.run.claimed_at[later] <= self.step].tolist()

    @property
    def joined(self) -> list[int]:
        """The points that joined the frontier in this step."""
        run = self.run
        return np.flatnonzero((run.claimed_at == self.step) & (run.seen_at > self.step)).tolist()

    @property
    def reclaimed(self) -> list[int]:
        """The points that were noise until this step."""
        run = self.run
        return np.flatnonzero((run.claimed_at == self.step) & (run.seen_at < self.step)).tolist()

    @cached_property
    def message(self) -> str:
        return _narration(self)

    def __eq__(self, other: object) -> bool:
        parts = ("phase", "current", "neighbours", "frontier", "labels", "message")
        return isinstance(other, DbscanState) and all(
            getattr(self, part) == getattr(other, part) for part in parts
        )

    def __repr__(self) -> str:
        name = self.run.points.name
        seen = [(row, label) for row, label in enumerate(self.labels) if label is not None]
        return (
            f"DBSCAN step {self.step} of {self.run.last_step}, {self.phase}. {self.run.density}\n"
            f"{self.message}\n"
            f"  frontier: {row_of(self.frontier, name)}\n"
            f"  labels:   {row_of(seen, lambda pair: f'{name(pair[0])}: {pair[1]}')}"
        )


def _narration(state: DbscanState) -> str:
    run, p, name = state.run, state.current, state.run.points.name
    if p is None:
        if state.phase == "ready":
            points = count(len(run.points), "point")
            return f"DBSCAN will label {points}, with {run.density}. Every point is unseen."
        return f"Done: {clusters_and_noise(run.labels)}."
    cluster = f"cluster {run.labels[p]}"
    if run.roles[p] != "core":
        if state.phase == "visit":
            return f"{run.head_count(p)}, so it is not core. It is noise, for now."
        return (
            f"{run.head_count(p)}, so it is not core. "
            f"It stays in {cluster} as a border point, and brings in no one."
        )
    news = []
    if joined := state.joined:
        news.append(f"{listing(joined, name, 4)} {agreeing(joined, 'joins', 'join')} the frontier")
    if reclaimed := state.reclaimed:
        verb = agreeing(reclaimed, "is reclaimed as a border point", "are reclaimed as border")
        news.append(f"{listing(reclaimed, name, 3)}, once noise, {verb}")
    role = f"starts {cluster}" if state.phase == "visit" else f"extends {cluster}"
    if not news and state.phase == "expand":
        return f"{run.head_count(p)}, so it is core. All its neighbours are already in a cluster."
    return f"{run.head_count(p)}, so it is core and {role}. {'; '.join(news) or 'No one joins it'}."
