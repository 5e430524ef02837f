"""OPTICS as users call it: the finished run, each state of its walk, and their narration."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import Floats, Ints, Mask, frozen
from .checks import progress
from .distances import Neighbourhoods, nearest, within
from .formatting import (
    LISTED,
    agreeing,
    count,
    front_of,
    listing,
    nth_nearest,
    number,
    row_of,
    told_apart,
)
from .optics_walk import Event, Seeds, tied, update, walk
from .points import Points, as_points, checked_labels
from .run import Density, Ordering, preferred_rows
from .tree import Tree, clusters, survival
from .xi import XiTree

if TYPE_CHECKING:
    from .table import Table

CHECKPOINTS = 100  # so any state is found by replaying at most a hundredth of the walk


def optics(
    points: Any,
    eps: float = inf,
    min_pts: int = 5,
    *,
    count_self: bool = True,
    prefer: Iterable[int | str] = (),
) -> "OpticsRun":
    """Run OPTICS. Ties and fresh starts go to the points in `prefer`, then to the earliest row.

    >>> run = optics([0, 7, 1, 2], min_pts=2)
    >>> run.ordering.tolist(), run.reachability_list.tolist()
    ([0, 2, 3, 1], [inf, 1.0, 1.0, 5.0])
    """
    density, points = Density.checked(eps, min_pts, count_self), as_points(points)
    return OpticsRun(points, density, preferred_rows(points, prefer))


class Checkpoint(NamedTuple):
    """The seed queue just after the point at a position was taken."""

    position: int
    rows: Ints
    keys: Floats
    sources: Ints

    @staticmethod
    def of(position: int, seeds: Seeds) -> "Checkpoint":
        rows = np.flatnonzero(np.isfinite(seeds.key))
        return Checkpoint(position, rows, seeds.key[rows], seeds.predecessor[rows])


class OpticsRun(Ordering):
    """A finished run of OPTICS.

    `ordering`, `reachability_list` and `core_distance_list` are in the order of the walk.
    `reachability`, `core_distance`, `predecessor` and `position` are by row.
    """

    def __init__(self, points: Points, density: Density, prefer: tuple[int, ...]) -> None:
        super().__init__(points, density, prefer)
        self._spacing = max(len(points) // CHECKPOINTS + 1, 64)
        self._checkpoints: list[Checkpoint] = []
        ordering: list[int] = []
        reachabilities, cores = [], []
        seeds = self._empty_queue()
        self.priority = frozen(seeds.priority)
        with progress("OPTICS", total=len(points)) as bar:
            for phase, p, value in walk(self._neighbourhoods, density.needed, seeds):
                if phase == "measure":
                    cores.append(value)
                elif phase != "update":
                    if len(ordering) % self._spacing == 0:
                        self._checkpoints.append(Checkpoint.of(len(ordering), seeds))
                    ordering.append(p)
                    reachabilities.append(value)
                    bar.update()
        self._latest = self._checkpoints[0]
        self.distance_evaluations = self._neighbourhoods.evaluations
        self.ordering = frozen(np.array(ordering))
        self.reachability_list = frozen(np.array(reachabilities))
        self.core_distance_list = frozen(np.array(cores))
        self.position = frozen(np.argsort(self.ordering))
        self.reachability = frozen(self.reachability_list[self.position])
        self.core_distance = frozen(self.core_distance_list[self.position])
        self.predecessor = frozen(seeds.predecessor)
        # The step at which each position is taken, then the last. A core point needs three steps.
        self.point_steps = frozen(np.r_[1, 2 + (self.core_distance_list < inf)].cumsum())
        self.last_step = int(self.point_steps[-1])

    def _empty_queue(self) -> Seeds:
        return Seeds(len(self.points), self.prefer)

    def _walk_again(self, seeds: Seeds) -> Iterator[Event]:
        return walk(Neighbourhoods(self.points.space, self.eps), self.density.needed, seeds)

    def steps(self) -> Iterator["OpticsState"]:
        """Every state of the walk, each unaffected by later ones.

        >>> [state.phase for state in optics([0, 1], min_pts=2).steps()]
        ['ready', 'start', 'measure', 'update', 'pop', 'measure', 'update', 'done']
        """
        seeds = self._empty_queue()
        state = OpticsState(self, 0, "ready", None, seeds)
        yield state
        for step, (phase, p, _) in enumerate(self._walk_again(seeds), start=1):
            state = OpticsState(self, step, phase, p, seeds, state.keys)
            yield state
        yield OpticsState(self, self.last_step, "done", None, seeds)

    def state(self, step: int) -> "OpticsState":
        """The state at one step, without going through all the steps before it.

        >>> optics([0, 1], min_pts=2).state(3).seeds
        [(1, 1.0)]
        """
        step = self.checked_step(step)
        if step == 0:
            return OpticsState(self, step, "ready", None, self._empty_queue())
        position = int(np.searchsorted(self.point_steps[:-1], step, side="right")) - 1
        p, seeds = int(self.ordering[position]), self._seeds_after_taking(position)
        if step == self.last_step:
            return OpticsState(self, step, "done", None, seeds)
        taken = "start" if self.reachability[p] == inf else "pop"
        phase = (taken, "measure", "update")[step - self.point_steps[position]]
        before = seeds.key.copy()
        if phase == "update":
            self._offer(seeds, p)
        return OpticsState(self, step, phase, p, seeds, before)

    def _seeds_after_taking(self, position: int) -> Seeds:
        """The queue at a position, found by replaying the ordering from the nearest checkpoint."""
        # A stepper mostly asks for the next step, so the last answer serves as a checkpoint too.
        checkpoint, latest = self._checkpoints[position // self._spacing], self._latest
        if checkpoint.position < latest.position <= position:
            checkpoint = latest
        start, seeds = checkpoint.position, self._empty_queue()
        taken = self.ordering[: start + 1]
        seeds.key[taken], seeds.predecessor[taken] = -inf, self.predecessor[taken]
        seeds.set_keys(checkpoint.rows, checkpoint.keys, checkpoint.sources)
        for earlier in range(start, position):
            self._offer(seeds, self.ordering.item(earlier))
            seeds.take(self.ordering.item(earlier + 1))
        self._latest = Checkpoint.of(position, seeds)
        return seeds

    def _offer(self, seeds: Seeds, p: int) -> None:
        if self.core_distance[p] < inf:
            update(seeds, p, self.core_distance.item(p), *self._neighbourhoods(p))

    def table(self) -> "Table":
        """The worked solution: a row for each point taken, with the seed queue after it.

        >>> optics({"A": 0, "B": 1, "C": 3}, min_pts=2).table()["queue after"].tolist()
        ['B: 1, C: 3', 'C: 2', 'empty']
        """
        from .table import Table

        name, seeds, queues = self.points.name, self._empty_queue(), []
        for phase, _, core in progress("table", self._walk_again(seeds), self.last_step - 1):
            if phase == "update" or (phase == "measure" and core == inf):
                rows = seeds.first(LISTED + 1).tolist()
                queues.append(front_of([f"{name(q)}: {number(seeds.key.item(q))}" for q in rows]))
        columns = {
            "point": [name(p) for p in self.ordering],
            "reachability": self.reachability_list,
            "offered by": [name(p) if p >= 0 else "" for p in self.predecessor[self.ordering]],
            "core distance": self.core_distance_list,
            "queue after": queues,
        }
        return Table(columns).rename_axis(columns="position").titled(f"OPTICS, {self.density}")

    def clusters(self, min_size: int | None = None) -> Tree:
        """The valleys that last. With a `min_size`, this is HDBSCAN's choice among the valleys.

        >>> optics([0, 1, 2, 3, 20, 21, 22, 23, 500], min_pts=3).clusters().labels.tolist()
        [0, 0, 0, 0, 1, 1, 1, 1, -1]
        """
        return clusters(self, min_size)

    def survival(self, labels: Any = None, min_size: int | None = None) -> Floats:
        """For each cluster, how much of it is still a valley with MinPts halved and with MinPts
        doubled, from 0 to 1. `labels` are by row, or a tree; left out, those of `clusters`.

        >>> optics([0, 1, 2, 3, 50, 51, 52, 53], min_pts=2).survival().tolist()
        [1.0, 1.0]
        """
        labels = self.clusters(min_size) if labels is None else labels
        labels = labels.labels if isinstance(labels, Tree) else labels
        labels = checked_labels(labels, len(self.points))
        return survival(labels, self._halved_and_doubled, min_size)

    @cached_property
    def _halved_and_doubled(self) -> list["OpticsRun"]:
        others = max(self.min_pts // 2, 1), 2 * self.min_pts
        return [self.rerun(self.points, replace(self.density, min_pts=other)) for other in others]

    def xi(self, xi: float | None = None, min_size: int | None = None) -> XiTree:
        """The tree of valleys with steep walls. With no `min_size`, it ends at those that last.

        `xi` is 0.01 by default, or 0.1 with a `min_size`.

        >>> optics([0, 1, 2, 3, 20, 21, 22, 23], min_pts=3).xi().spans
        [(0, 3), (4, 7), (0, 7)]
        """
        return XiTree(self, xi, min_size)

    def __repr__(self) -> str:
        return f"OPTICS on {count(len(self.points), 'point')}, {self.density}"


class Offer(NamedTuple):
    """What one unprocessed neighbour was offered, and what came of it."""

    row: int
    distance: float
    offer: float  # max(core distance, distance)
    old_key: float  # inf if it was not in the queue
    outcome: str  # "entered", "lowered" or "kept"


class OfferArrays(NamedTuple):
    """All the offers of a step at once, in row order."""

    rows: Ints
    distances: Floats
    offers: Floats
    old_keys: Floats

    def offer(self, index: int) -> Offer:
        row, distance, offer, old = (array.item(index) for array in self)
        outcome = "entered" if old == inf else "lowered" if offer < old else "kept"
        return Offer(int(row), distance, offer, old, outcome)

    def kinds(self) -> tuple[Ints, Ints, Ints]:
        """The indices of the offers that entered a point, lowered a key, and left a key alone."""
        new, kept = self.old_keys == inf, self.offers >= self.old_keys
        return np.flatnonzero(new), np.flatnonzero(~new & ~kept), np.flatnonzero(kept)


class OpticsState:
    """Things as they stand just after `phase`: ready, start, pop, measure, update or done.

    The lists are plain Python values, built when first asked for. The pictures read the arrays.
    """

    def __init__(
        self,
        run: OpticsRun,
        step: int,
        phase: str,
        current: int | None,
        seeds: Seeds,
        keys_before: Floats | None = None,
    ) -> None:
        self.run, self.step, self.phase, self.current = run, step, phase, current
        self.keys: Floats = frozen(seeds.key.copy())  # by row: inf untouched, −inf processed
        self.offered_by: Ints = frozen(seeds.predecessor.copy())
        self._keys_before = keys_before if phase == "update" else None
        self.taken = int(np.count_nonzero(self.keys == -inf))

    @cached_property
    def queue(self) -> Ints:
        """The rows in the seed queue, in the order they would be taken."""
        rows = self.run.priority[np.isfinite(self.keys[self.run.priority])]
        return frozen(rows[np.argsort(self.keys[rows], kind="stable")])

    @cached_property
    def offer_arrays(self) -> OfferArrays:
        if self._keys_before is None or self.current is None:
            return OfferArrays(np.empty(0, dtype=np.intp), *np.empty((3, 0)))
        rows, distances = self.run.neighbourhood(self.current)
        unprocessed = self.keys[rows] > -inf
        rows, distances = rows[unprocessed], distances[unprocessed]
        offers = np.maximum(self.run.core_distance[self.current], distances)
        return OfferArrays(rows, distances, offers, self._keys_before[rows])

    @property
    def measured(self) -> int:
        """How many core distances are known. A point's is measured a step after it is taken."""
        return self.taken - (self.phase in ("start", "pop"))

    @property
    def seeds(self) -> list[tuple[int, float]]:
        return list(zip(self.queue.tolist(), self.keys[self.queue].tolist(), strict=True))

    @property
    def ordering(self) -> list[int]:
        return self.run.ordering[: self.taken].tolist()

    @property
    def reachability_list(self) -> list[float]:
        return self.run.reachability_list[: self.taken].tolist()

    @property
    def core_distance_list(self) -> list[float]:
        return self.run.core_distance_list[: self.measured].tolist()

    @property
    def offers(self) -> list[Offer]:
        return [self.offer_arrays.offer(index) for index in range(len(self.offer_arrays.rows))]

    @cached_property
    def message(self) -> str:
        return _narration(self)

    def __eq__(self, other: object) -> bool:
        parts = ("phase", "current", "seeds", "ordering", "reachability_list", "offers", "message")
        return isinstance(other, OpticsState) and all(
            getattr(self, part) == getattr(other, part) for part in parts
        )

    def __repr__(self) -> str:
        name = self.run.points.name
        return (
            f"OPTICS step {self.step} of {self.run.last_step}, {self.phase}. {self.run.density}\n"
            f"{self.message}\n"
            f"  seed queue:    {row_of(self.seeds, lambda s: f'{name(s[0])}: {number(s[1])}')}\n"
            f"  ordering:      {row_of(self.ordering, name)}\n"
            f"  reachability:  {row_of(self.reachability_list, number)}\n"
            f"  core distance: {row_of(self.core_distance_list, number)}"
        )


def _narration(state: OpticsState) -> str:
    run, p, name = state.run, state.current, state.run.points.name
    if p is None:
        points = count(len(run.points), "point")
        if state.phase == "ready":
            return f"OPTICS will put {points} in order, with {run.density}. Nothing is taken yet."
        starts = count(int(np.sum(run.reachability == inf)), "fresh start")
        return f"Done: the ordering holds {points}, after {starts}. The plot is the result."
    if state.phase == "start":
        return (
            f"The seed queue is empty, so the walk starts afresh at {name(p)}. "
            "No point has made it an offer, so its reachability is undefined (∞)."
        )
    if state.phase == "pop":
        key = run.reachability[p]
        others = np.flatnonzero(tied(state.keys, key)).tolist()
        tie = f" It is tied with {listing(others, name, 3)}; any tied point may go first."
        return (
            f"{name(p)} has the smallest key, {number(key)}, so it is taken, "
            f"and {number(key)} is its reachability." + (tie if others else "")
        )
    if state.phase == "update":
        return f"{name(p)} is core, so it makes offers. {_offers(state)}"
    core = run.core_distance[p]
    if core == inf:
        return (
            f"{run.head_count(p)}, so it is not core. "
            "Its core distance is undefined (∞), and it makes no offers."
        )
    why = f"the distance to its {nth_nearest(run.density.needed - 1)}"
    why = why if run.density.needed > 1 else "it needs no other point"
    return f"{run.head_count(p)}, so it is core. Its core distance is {number(core)}: {why}."


def _offers(state: OpticsState) -> str:
    arrays, name = state.offer_arrays, state.run.points.name
    if len(arrays.rows) == 0:
        return "But every point within ε of it is already processed."
    if len(arrays.rows) > 5:
        entered, lowered, kept = arrays.kinds()
        return (
            f"Of its {len(arrays.rows):,} unprocessed neighbours, "
            f"{len(entered):,} {agreeing(entered, 'enters', 'enter')} the queue, "
            f"{len(lowered):,} {agreeing(lowered, 'gets', 'get')} a smaller key and "
            f"{len(kept):,} {agreeing(kept, 'keeps', 'keep')} the old one."
        )
    offers = [arrays.offer(index) for index in np.concatenate(arrays.kinds())]
    return "; ".join(f"{name(offer.row)} {_outcome(offer)}" for offer in offers) + "."


def _outcome(offer: Offer) -> str:
    if offer.outcome == "entered":
        return f"enters at {number(offer.offer)}"
    if offer.outcome == "lowered":
        return "falls from {} to {}".format(*told_apart(offer.old_key, offer.offer))
    return f"keeps its {number(offer.old_key)}"


class BorderCheck:
    """Finds the points on which a cut and real DBSCAN differ, without running DBSCAN.

    They agree on core points. Any other point has fewer than MinPts neighbours, so a list of its
    nearest few shows every cluster that can claim it, and DBSCAN gives it to the first.
    """

    def __init__(self, run: Ordering) -> None:
        self.run = run
        self._k = min(run.density.needed, len(run.points))
        small = len(run.points) * self._k <= 2_000_000  # or else they are found anew each time
        self._nearest = list(nearest(run.points.space, self._k)) if small else None

    def differing(self, eps: float) -> Mask:
        """By row, whether the cut at `eps` puts a point elsewhere than DBSCAN does."""
        labels, n = self.run.cut(eps), len(self.run.points)
        core = within(self.run.core_distance, eps)
        # DBSCAN starts clusters in row order, so know each by its first core point. Noise is n.
        first = np.full(labels.max() + 2, n)
        np.minimum.at(first, labels[core], np.flatnonzero(core))
        by_cut = first[labels]
        claims, differs = np.where(core, by_cut, n), np.zeros(n, dtype=bool)
        for rows, near, distances in self._nearest or nearest(self.run.points.space, self._k):
            rest = np.flatnonzero(~core[rows])
            first_claim = claims[near[rest]].min(1, where=within(distances[rest], eps), initial=n)
            differs[rows[rest]] = first_claim != by_cut[rows[rest]]
        return differs
