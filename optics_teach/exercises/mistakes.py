"""The well-known mistakes. Each is the walk with one rule swapped for a wrong one, and is named
only if that walk gives all that the learner wrote."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import inf

import numpy as np

from ..algorithms import Floats, Ints
from ..algorithms.distances import within
from ..algorithms.optics import OpticsRun
from ..algorithms.optics_walk import core_distance, tied
from .answers import matches

# In choosing the next point:
EARLY_START = "a fresh start too early (empty the queue first)"
FIFO = "taking seeds first in, first out (take the smallest key)"
# In making offers:
OVERWRITTEN = "a key overwritten by a larger offer (keys only fall)"
NEVER_LOWERED = "a key never lowered (a smaller offer replaces it)"
TARGETS_CORE = "the target's core distance in the max (it is the source's)"
NO_MAX = "the plain distance, without the max"
NEAREST_CORE = "the distance to the nearest core point (only processed points make offers)"
FROM_BORDER = "an offer from a point that is not core"
# In finding neighbours and core distances:
CONVENTION = "the other MinPts convention"
STRICT = "< for ≤ (a point at exactly ε is a neighbour)"
SKIPPED_REPEATS = "skipping zeros and repeated distances (every point counts)"
BEYOND_EPS = "looking beyond ε (only the points within it count)"

IN_OFFERS = (OVERWRITTEN, NEVER_LOWERED, TARGETS_CORE, NO_MAX, NEAREST_CORE, FROM_BORDER)
IN_CORES = (CONVENTION, STRICT, SKIPPED_REPEATS, BEYOND_EPS)
MOST_POINTS = 1_000  # beyond this, trying a dozen walks would keep the learner waiting

Values = Sequence[float | None]  # a list as it was written, with None for a blank
Agree = Callable[[float, float], bool]  # whether a written value is the right one


def distances_with(mistake: str, run: OpticsRun, p: int) -> Floats:
    """The distance from p to each row, or inf if that row is not taken for a neighbour."""
    distances = run.points.space.distances_from(p)
    is_neighbour = within(distances, inf if mistake == BEYOND_EPS else run.eps)
    if mistake == STRICT:
        is_neighbour &= ~np.isclose(distances, run.eps, rtol=1e-12, atol=0)
        is_neighbour[p] = True
    return np.where(is_neighbour, distances, inf)


def core_with(mistake: str, run: OpticsRun, p: int) -> float:
    """The core distance of p, for someone who makes this mistake."""
    distances, needed = distances_with(mistake, run, p), run.density.needed
    if mistake == SKIPPED_REPEATS:
        distances = np.unique(distances)
    if mistake == CONVENTION:
        needed += 1 if run.count_self else -1
    return core_distance(distances, needed)


def keys_with(mistake: str, run: OpticsRun, p: int, core: float, rows: Ints, old: Floats) -> Floats:
    """The keys of some unprocessed rows, once p has made its offers with this mistake."""
    distances = distances_with(mistake, run, p)[rows]
    if mistake == FROM_BORDER and core == inf:
        core = 0
    offers = np.maximum(core, distances)
    made = offers < inf
    if mistake == NO_MAX:
        offers[made] = distances[made]
    if mistake == TARGETS_CORE:
        offers[made] = np.maximum(run.core_distance[rows], distances)[made]
    if mistake == NEAREST_CORE:
        offers[made] = [_to_nearest_core(run, q) for q in rows[made]]
    if mistake == OVERWRITTEN:
        return np.where(made, offers, old)
    if mistake == NEVER_LOWERED:
        return np.where(old < inf, old, offers)
    return np.minimum(old, offers)


def _to_nearest_core(run: OpticsRun, q: int) -> float:
    rows, distances = run.neighbourhood(q)
    return float(distances[(run.core_distance[rows] < inf) & (rows != q)].min(initial=inf))


class FaultyWalk:
    """The seed queue of someone who makes one mistake throughout. The caller picks each point."""

    def __init__(self, mistake: str, run: OpticsRun) -> None:
        self.mistake, self.run = mistake, run
        self.keys = np.full(len(run.points), inf)  # as in Seeds, −inf once a point is processed
        self.waited = np.zeros(len(run.points))  # for how many turns, which FIFO goes by

    def choices(self) -> Ints:
        """The points that may be taken next, in the order that the run settles ties."""
        rows = self.run.priority
        queue = rows[np.isfinite(self.keys[rows])]
        if len(queue) == 0:
            return rows[self.keys[rows] == inf]
        if self.mistake == FIFO:
            return queue[self.waited[queue] == self.waited[queue].max()]
        return queue[tied(self.keys[queue], self.keys[queue].min())]

    def take(self, p: int) -> tuple[float, float]:
        """Process p, and return its reachability and its core distance."""
        bar, core = float(self.keys[p]), core_with(self.mistake, self.run, p)
        self.keys[p] = -inf
        rows = np.flatnonzero(self.keys > -inf)
        self.keys[rows] = keys_with(self.mistake, self.run, p, core, rows, self.keys[rows])
        self.waited[np.isfinite(self.keys)] += 1
        return bar, core

    def gives(
        self, ordering: Sequence[int], bars: Values, cores: Values, agree: Agree = matches
    ) -> bool:
        """Whether the walk can go as these lists say. Past the ordering, the run settles ties."""
        for p, bar, core in zip_longest(ordering, bars, cores):
            p = self.choices()[0] if p is None else p
            if self.keys[p] == -inf:
                return False
            if self.mistake == EARLY_START and inf in (bar, self.keys[p]):
                self.keys[p] = inf
            elif p not in self.choices():
                return False
            for written, value in zip((bar, core), self.take(p), strict=True):
                if written is not None and not agree(written, value):
                    return False
        return True


def in_walk(run: OpticsRun, ordering: Sequence[int], bars: Values, cores: Values) -> list[str]:
    """The mistakes that give this wrong walk, as far as each list is written."""
    if not max(map(len, (ordering, bars, cores))) <= len(run.points) <= MOST_POINTS:
        return []
    known = (EARLY_START, FIFO, *IN_OFFERS, *IN_CORES)
    return [mistake for mistake in known if FaultyWalk(mistake, run).gives(ordering, bars, cores)]


def in_choice(run: OpticsRun, ordering: Sequence[int], q: int) -> list[str]:
    """The mistakes that take q out of turn, after a right ordering and with its keys in view."""
    if len(run.points) > MOST_POINTS:
        return []
    walk = FaultyWalk(FIFO, run)
    for p in ordering:
        walk.take(p)
    if walk.keys[q] == inf:
        return [EARLY_START]
    return [FIFO] if q in walk.choices() else []


def in_core(run: OpticsRun, p: int, given: float) -> list[str]:
    """The mistakes that give this wrong core distance."""
    return [mistake for mistake in IN_CORES if matches(given, core_with(mistake, run, p))]


def in_key(run: OpticsRun, p: int, q: int, old: float, given: float) -> list[str]:
    """The mistakes that turn q's old key into this wrong one, when p makes its offer."""
    offer = (run, p, run.core_distance[p], np.array([q]), np.array([old]))
    return [m for m in (*IN_OFFERS, STRICT) if matches(given, keys_with(m, *offer).item())]


def shows_up(mistake: str, run: OpticsRun) -> bool:
    """Whether this mistake changes a bar of the run, or takes a seed before a smaller one."""
    walk = FaultyWalk(mistake, run)
    for p in run.ordering:
        next_point = walk.choices()[0] if mistake == FIFO else p
        if walk.keys[next_point] != run.reachability[p]:
            return True
        walk.take(p)
    return False
