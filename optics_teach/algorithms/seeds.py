"""The seed queue, which the paper calls OrderSeeds."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from .arrays import Floats, Ints

ONE_LINE, WIDTH = 4_000, 256  # up to that many keys stay in one line; more fold to this width


def tied(keys: Any, best: float) -> Any:
    """Keys that are equal on paper can differ by rounding, as after standardising."""
    return abs(keys - best) <= 1e-11 * best


class Seeds:
    """Unprocessed points that have had an offer, each with the best one as its key.

    Taking a seed is `argmin` over an array of keys. The array is laid out in the order that
    settles ties. A long one is folded into lines whose minima are kept, so `argmin` reads only one.
    """

    def __init__(self, n: int, prefer: Sequence[int] = ()) -> None:
        rest = np.delete(np.arange(n), list(prefer))
        self.priority = np.r_[np.array(prefer, np.intp), rest]  # the order that settles ties
        self._wanted = list(reversed(prefer))
        self.key = np.full(n, inf)  # by row; −inf once processed, so that no offer beats it
        self.predecessor = np.full(n, -1)
        self._place = np.empty(n, dtype=np.intp)
        self._place[self.priority] = np.arange(n)
        self._folded = n > ONE_LINE
        self._lines = np.full((n // WIDTH + 1, WIDTH) if self._folded else (1, n), inf)
        self._flat = self._lines.ravel()
        self._minima = np.full(len(self._lines), inf)

    def is_processed(self, p: int) -> bool:
        return self.key.item(p) == -inf

    def set_keys(self, rows: Ints, keys: Floats, source: int | Ints) -> None:
        """Put points in the queue, or lower the keys of those that are in it."""
        places = self._place[rows]
        self.key[rows] = self._flat[places] = keys
        self.predecessor[rows] = source
        if self._folded:
            np.minimum.at(self._minima, places // WIDTH, keys)

    def smallest(self) -> int | None:
        """The seed with the smallest key, or None if the queue is empty."""
        line = int(self._minima.argmin()) if self._folded else 0
        place = line * WIDTH + int(self._lines[line].argmin())
        best = self._flat.item(place)
        if best == inf:
            return None
        while self._wanted and self.is_processed(self._wanted[-1]):
            self._wanted.pop()
        if self._wanted and tied(self.key.item(self._wanted[-1]), best):
            return self._wanted[-1]
        return self.priority.item(place)

    def take(self, p: int) -> float:
        """Mark p as processed, and return its key: inf if it was not in the queue."""
        key, place = self.key.item(p), self._place.item(p)
        self.key[p], self._flat[place] = -inf, inf
        if self._folded:
            line = self._lines[place // WIDTH]
            self._minima[place // WIDTH] = line[line.argmin()]
        return key

    def first(self, count: int) -> Ints:
        """The next few seeds in the order they would be taken, without sorting them all."""
        lines = np.sort(np.argsort(self._minima, kind="stable")[:count])
        line, column = np.nonzero(self._lines[lines] < inf)
        places = lines[line] * WIDTH + column
        return self.priority[places[np.argsort(self._flat[places], kind="stable")[:count]]]
