"""Why an answer about the walk is wrong, and which well-known mistakes would produce it.

Nothing here runs a faulty walk. Each mistake is a different way to read a key off the offers that
the right walk has made so far.
"""

from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from ..algorithms.arrays import Floats
from ..algorithms.distances import within
from ..algorithms.formatting import agreeing, in_full, listing, nth_nearest, number, told_apart
from ..algorithms.optics import OpticsRun, OpticsState
from ..algorithms.optics_walk import core_distance, tied
from ..algorithms.parameters import core_distances
from ..algorithms.reachability import Reach
from .answers import matches, nearly

OVERWRITTEN = "a key overwritten by a larger offer (keys only fall)"
NEVER_LOWERED = "a key never lowered (a smaller offer replaces it)"
TARGETS_CORE = "the target's core distance in the max (it is the source's)"
CONVENTION = "the other MinPts convention"
STRICT = "< for ≤ (a point at exactly ε is a neighbour)"
FIFO = "taking seeds first in, first out (take the smallest key)"
EARLY_START = "a fresh start too early (empty the queue first)"
NO_MAX = "the plain distance, without the max"
NEAREST_CORE = "the distance to the nearest core point (only processed points make offers)"
FROM_BORDER = "an offer from a point that is not core"
SKIPPED_REPEATS = "skipping zeros and repeated distances (every point counts)"
BEYOND_EPS = "looking beyond ε (the core distance is then undefined)"
BY_HAND = 100  # nobody keeps a longer queue on paper, and each seed costs a search


class Fault(NamedTuple):
    """`why` says what is wrong, `right` what is right, and `rule` how to find it."""

    why: str
    right: str
    mistakes: list[str]
    rule: str = ""

    @property
    def nudge(self) -> str:
        """For a learner who gets another try: everything but the answer."""
        return f"{self.why} {self.diagnosis or self.rule}".strip()

    @property
    def diagnosis(self) -> str:
        if not self.mistakes:
            return ""
        kind = "a common mistake" if len(self.mistakes) == 1 else "more than one common mistake"
        return f"This fits {kind}: {'; or '.join(self.mistakes)}."


class Examiner:
    """Judges answers at one state of a run. Each method returns None for a right answer.

    `knows_cores` says that the learner has had every core distance right so far.
    """

    def __init__(self, state: OpticsState, knows_cores: bool) -> None:
        self.knows_cores = knows_cores
        self.state, self.run, self.name = state, state.run, state.run.points.name

    def next_point(self, q: int, reachability: float | None = None) -> Fault | None:
        """Is q a legal point to take after this state?"""
        state, name = self.state, self.name
        if state.keys[q] == -inf:
            return Fault(f"{name(q)} is already processed, and no point is taken twice.", "", [])
        if len(state.queue) == 0 or tied(state.keys[q], state.keys[state.queue[0]]):
            return None
        best = state.keys[state.queue[0]]
        first = np.flatnonzero(tied(state.keys, best)).tolist()
        right = (
            f"{listing(first, name, 3)} {agreeing(first, 'was', 'were')} waiting in the queue "
            f"with the key {told_apart(best, state.keys[q])[0]}."
        )
        by_hand = len(state.queue) <= BY_HAND
        mistakes = [
            mistake
            for mistake, key in self._keys(q).items()
            if (reachability is None or matches(reachability, key))
            and by_hand
            and self._leads(mistake, key)
        ]
        if reachability == inf or (reachability is None and state.keys[q] == inf):
            mistakes.insert(0, EARLY_START)
        if state.keys[q] == inf:
            why = f"{name(q)} is not in the seed queue, and the queue is not empty."
            return Fault(why, right, mistakes)
        oldest = by_hand and all(self._entry(q) <= self._entry(r) for r in state.queue)
        if oldest and (reachability is None or matches(reachability, state.keys[q])):
            mistakes.insert(0, FIFO)
        key = told_apart(state.keys[q], best)[0]
        why = f"{name(q)} has the key {key}, which is not the smallest."
        return Fault(why, right, mistakes)

    def reachability(self, q: int, given: float) -> Fault | None:
        """Is this the reachability of q, if it is taken after this state?"""
        fault = self.key(q, given)
        if fault and given == inf:
            fault.mistakes.insert(0, EARLY_START)
        return fault

    def key(self, q: int, given: float) -> Fault | None:
        """Is this the key of q in this state?"""
        key, source, name = float(self.state.keys[q]), int(self.state.offered_by[q]), self.name
        if matches(given, key):
            return None
        right = f"No core point has made {name(q)} an offer, so it is undefined (∞)."
        if source >= 0:
            core, distance = self.run.core_distance[source], self.run.points.distance(source, q)
            sum_ = f"max({number(core)}, {number(distance)}) = {told_apart(key, given)[0]}"
            right = f"The best offer to {name(q)} came from {name(source)}: {sum_}."
        mistakes = [mistake for mistake, key in self._keys(q).items() if matches(given, key)]
        rule = "An offer is max(the source's core distance, distance), and the smallest one stays."
        why = f"The best offer to {name(q)} so far is not {in_full(given)}."
        return Fault(why, right, mistakes, nearly(given, key) or rule)

    def exposed(self) -> set[str]:
        """The mistakes that would spoil the next entry of the answer."""
        queue, keys = self.state.queue, self.state.keys
        found = {name for name, key in self._keys(queue[0]).items() if key != keys[queue[0]]}
        return found | ({FIFO} if keys[min(queue, key=self._entry)] > keys[queue[0]] else set())

    def _keys(self, q: int) -> dict[str, float]:
        """The key that q would have now, under each mistake."""
        run = self.run
        rows, distances = run.neighbourhood(q)
        nearest_core = distances[(run.core_distance[rows] < inf) & (rows != q)].min(initial=inf)
        order = np.argsort(run.position[rows])[: np.sum(self.state.keys[rows] == -inf)]
        sources, distances = rows[order], distances[order]
        is_core = run.core_distance[sources] < inf
        offers = np.maximum(run.core_distance[sources], distances)
        nearest_source = distances[is_core].min(initial=inf)
        made = offers[is_core].tolist() or [inf]
        return {
            OVERWRITTEN: made[-1],
            NEVER_LOWERED: made[0],
            TARGETS_CORE: max(run.core_distance[q], nearest_source),
            CONVENTION: np.maximum(self._other_cores[sources], distances).min(initial=inf),
            STRICT: inf if at_the_radius(run, min(made)) else min(made),
            NO_MAX: nearest_source,
            # Where the nearest core point is already processed, this is the same as NO_MAX.
            NEAREST_CORE: nearest_core if nearest_core < nearest_source < inf else min(made),
            FROM_BORDER: np.where(is_core, offers, distances).min(initial=inf),
        }

    def _leads(self, mistake: str, key: float) -> bool:
        """Whether, under this mistake, no seed would have a smaller key."""
        return all(key <= self._keys(r)[mistake] for r in self.state.queue)

    def _entry(self, q: int) -> tuple[int, int]:
        """When q entered the queue."""
        rows = self.run.neighbourhood(q)[0]
        return int(
            self.run.position[rows[(self.run.core_distance[rows] < inf) & (rows != q)]].min()
        ), q

    @cached_property
    def _other_cores(self) -> Floats:
        # With its core distances right, the convention cannot be what is wrong with a key.
        return self.run.core_distance if self.knows_cores else other_cores(self.run)


def other_cores(run: OpticsRun) -> Floats:
    """The core distances by the other MinPts convention."""
    cores = core_distances(run.points, other_needed(run))
    return np.where(within(cores, run.eps), cores, inf)


def other_needed(run: OpticsRun) -> int:
    return run.min_pts + run.count_self


def at_the_radius(run: OpticsRun, distance: float) -> bool:
    return run.eps < inf and bool(within(distance, run.eps) and within(run.eps, distance))


def core_mistakes(run: OpticsRun, p: int, given: float) -> list[str]:
    """The mistakes that would give this wrong core distance."""
    core, needed, near = run.core_distance[p], run.density.needed, run.neighbourhood(p)[1]
    values = {
        CONVENTION: core_distance(near, other_needed(run)),
        STRICT: inf if at_the_radius(run, core) else core,
        SKIPPED_REPEATS: core_distance(np.unique(near), needed),
        BEYOND_EPS: core_distance(run.points.space.distances_from(p), needed),
    }
    return [mistake for mistake, value in values.items() if matches(given, value)]


def core_fault(run: OpticsRun, p: int, given: float) -> Fault | None:
    """Is this the core distance of p?"""
    core, needed, name = float(run.core_distance[p]), run.density.needed, run.points.name(p)
    if matches(given, core):
        return None
    right = f"{run.head_count(p)}, so it is not core, and its core distance is undefined (∞)."
    if core < inf:
        source = (
            f"the distance to its {nth_nearest(run.density.needed - 1)}"
            if needed > 1
            else "it needs no other"
        )
        right = f"It is {told_apart(core, given)[0]}: {source}."
    why = f"The core distance of {name} is not {in_full(given)}. MinPts is {run.min_pts}, "
    mistakes = core_mistakes(run, p, given)
    rule = f"Sort the distances from {name} that are within ε, and count along them to MinPts."
    return Fault(f"{why}{run.density.convention}.", right, mistakes, nearly(given, core) or rule)


def reach_fault(reach: Reach, given: float) -> str | None:
    """Is this the reachability of one point from another?"""
    if matches(given, reach.value):
        return None
    points, source = reach.run.points, reach.run.points.name(reach.source)
    back = Reach(points, reach.run.density, reach.target, reach.source)
    if reach.core == inf:
        return f"Is {source} core? Only a core point gives anyone a reachability."
    if matches(given, reach.distance):
        return f"That is the plain distance. Compare it with the core distance of {source}."
    if matches(given, back.value):
        return f"That fits using the target's core distance. Use that of the source, {source}."
    rule = f"Take the larger of the core distance of {source} and the distance between the two."
    return nearly(given, reach.value) or rule
