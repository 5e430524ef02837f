"""OPTICS (Ankerst, Breunig, Kriegel and Sander, 1999), as a generator of events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

import numpy as np

from . import Floats, Ints
from .distances import Neighbourhoods

# The phase, the current point, and the number that the phase settled.
Event = tuple[str, int, float]


def walk(neighbourhood: Neighbourhoods, min_pts: int, seeds: Seeds) -> Iterator[Event]:
    """Take every point once, always the one that is easiest to reach from those already taken."""
    for start in seeds.priority.tolist():
        if seeds.is_processed(start):
            continue
        # From here until the queue is empty is the paper's ExpandClusterOrder.
        phase, p = "start", start
        while p is not None:
            reachability = seeds.take(p)  # undefined (inf) on a fresh start
            yield phase, p, reachability

            neighbours, distances = neighbourhood(p)
            core = core_distance(distances, min_pts)
            yield "measure", p, core

            if core < inf:  # only a core point makes offers
                update(seeds, p, core, neighbours, distances)
                yield "update", p, core

            phase, p = "pop", seeds.smallest()


def core_distance(distances: Floats, min_pts: int) -> float:
    """The distance to the MinPts-th point of a neighbourhood, the point itself being the first."""
    if len(distances) < min_pts:
        return inf
    return np.partition(distances, min_pts - 1).item(min_pts - 1)


def update(seeds: Seeds, p: int, core: float, neighbours: Ints, distances: Floats) -> None:
    """Offer each unprocessed neighbour its reachability from p. Keys only fall."""
    offers = np.maximum(core, distances)
    better = (offers < seeds.key.take(neighbours)).nonzero()[0]
    if len(better):
        seeds.set_keys(neighbours[better], offers[better], p)


def tied(keys: Any, best: float) -> Any:
    """Whether keys are equal on paper. They can differ by rounding, as after standardising."""
    return abs(keys - best) <= 1e-11 * best


class Seeds:
    """The seed queue, the paper's OrderSeeds: the points that have had an offer and still wait.

    `key` is each row's best offer. It is inf before any offer, and −inf once the point is
    processed, so that no later offer beats it.
    """

    def __init__(self, n: int, prefer: Sequence[int] = ()) -> None:
        self.key, self.predecessor = np.full(n, inf), np.full(n, -1)
        rest = np.delete(np.arange(n), list(prefer))
        self.priority = np.r_[np.array(prefer, np.intp), rest]  # the order that settles ties
        self._preferred = list(reversed(prefer))
        # The queue holds the keys in that order, so its first minimum wins a tie.
        self._queue = Keys(n) if n <= FoldedKeys.FROM else FoldedKeys(n)
        self._place = np.empty(n, dtype=np.intp)
        self._place[self.priority] = np.arange(n)

    def is_processed(self, p: int) -> bool:
        return self.key.item(p) == -inf

    def set_keys(self, rows: Ints, keys: Floats, source: int | Ints) -> None:
        """Put points in the queue, or lower the keys of those that are in it."""
        self.key[rows], self.predecessor[rows] = keys, source
        self._queue.lower(self._place[rows], keys)

    def smallest(self) -> int | None:
        """The seed with the smallest key, or None if the queue is empty."""
        place = self._queue.argmin()
        best = self._queue.keys.item(place)
        if best == inf:
            return None
        while self._preferred and self.is_processed(self._preferred[-1]):
            self._preferred.pop()
        if self._preferred and tied(self.key.item(self._preferred[-1]), best):
            return self._preferred[-1]
        return self.priority.item(place)

    def take(self, p: int) -> float:
        """Mark p as processed, and return its key: inf if it was not in the queue."""
        key, self.key[p] = self.key.item(p), -inf
        self._queue.remove(self._place.item(p))
        return key

    def first(self, count: int) -> Ints:
        """The next few seeds, in the order they would be taken."""
        places = self._queue.lowest_places(count)
        return self.priority[places[np.argsort(self._queue.keys[places], kind="stable")[:count]]]


class Keys:
    """An array of keys, with inf in the empty places. Finding the minimum reads them all."""

    def __init__(self, n: int) -> None:
        self.keys = np.full(n, inf)

    def lower(self, places: Ints, keys: Floats) -> None:
        self.keys[places] = keys

    def remove(self, place: int) -> None:
        self.keys[place] = inf

    def argmin(self) -> int:
        return int(self.keys.argmin())

    def lowest_places(self, count: int) -> Ints:
        """Places, in order, among which are those of the `count` smallest keys."""
        return np.flatnonzero(self.keys < inf)


class FoldedKeys(Keys):
    """The same, but faster for many keys. They are folded into lines, and each line's minimum is
    kept, so finding the minimum reads only one line."""

    FROM, WIDTH = 4_000, 256

    def __init__(self, n: int) -> None:
        self.lines = np.full((n // self.WIDTH + 1, self.WIDTH), inf)
        self.keys, self.minima = self.lines.ravel(), np.full(len(self.lines), inf)

    def lower(self, places: Ints, keys: Floats) -> None:
        self.keys[places] = keys
        np.minimum.at(self.minima, places // self.WIDTH, keys)

    def remove(self, place: int) -> None:
        self.keys[place] = inf
        line = self.lines[place // self.WIDTH]
        self.minima[place // self.WIDTH] = line[line.argmin()]

    def argmin(self) -> int:
        line = int(self.minima.argmin())
        return line * self.WIDTH + int(self.lines[line].argmin())

    def lowest_places(self, count: int) -> Ints:
        lines = np.sort(np.argsort(self.minima, kind="stable")[:count])
        line, column = np.nonzero(self.lines[lines] < inf)
        return lines[line] * self.WIDTH + column
