"""Finding neighbours quickly, in memory that is linear in the points."""

from collections.abc import Iterator
from importlib.util import find_spec
from math import inf

import numpy as np

from .arrays import Floats, Ints
from .checks import progress
from .distances import DistanceTable, Space, within

BLOCK = 64  # nearby points that are searched together
SMALL = 128  # about this many numbers may be kept for each point
TREE_FROM = 2_000  # fewer points are all measured in less time than scipy takes to load


class Blocks:
    """The points in blocks of nearby ones, as in the leaves of a k-d tree.

    Each block has a box around it. If two boxes are over ε apart, then so are all their points.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.rows = self._split(np.arange(len(space)))
        ordered = space.axes.take(np.concatenate(self.rows), axis=1)
        starts = np.arange(len(self.rows)) * BLOCK
        self.low = np.minimum.reduceat(ordered, starts, axis=1)
        self.high = np.maximum.reduceat(ordered, starts, axis=1)

    def _split(self, rows: Ints) -> list[Ints]:
        """Halve the points across their widest direction, and each half again."""
        if len(rows) <= BLOCK:
            return [rows]
        axes = self.space.axes.take(rows, axis=1)
        half = (len(rows) + BLOCK) // (2 * BLOCK) * BLOCK  # so only the last block is not full
        rows = rows[np.argpartition(axes[np.ptp(axes, axis=1).argmax()], half)]
        return self._split(rows[:half]) + self._split(rows[half:])

    def candidates(self, block: int, eps: float) -> Ints:
        """In row order, the points that are within ε of a block's box."""
        near = within(self._gaps(block, self.low, self.high), eps).nonzero()[0]
        rows = np.concatenate([self.rows[other] for other in near.tolist()])
        places = self.space.axes.take(rows, axis=1)  # a point is a box of size 0
        return np.sort(rows[within(self._gaps(block, places, places), eps)])

    def _gaps(self, block: int, low: Floats, high: Floats) -> Floats:
        """The least distance from a block's box to each of some other boxes."""
        apart = np.maximum(low - self.high[:, block, None], self.low[:, block, None] - high)
        return self.space.length(np.maximum(apart, 0, out=apart))


class Neighbourhoods:
    """Call it with a row p to get the rows within ε of p, p included, and their distances.

    A search costs little more for a block than for one point. So the first question about a block
    answers it for all its points, and each answer waits until the walk collects it. Large
    neighbourhoods would take quadratic memory that way, so for them only the candidates are kept.
    """

    def __init__(self, space: Space | DistanceTable, eps: float) -> None:
        self.space, self.eps = space, eps
        self.rows = np.arange(len(space))
        self.evaluations = 0  # of distances between two points
        self.answers: dict[int, tuple[Ints, Floats]] = {}  # by row
        self.candidates: dict[int, Ints] = {}  # by row
        self.unsearched: dict[int, int] = {}  # from a row to its block
        if isinstance(space, Space) and eps < inf and len(space) > BLOCK:
            self.blocks = Blocks(space)
            for block, rows in enumerate(self.blocks.rows):
                self.unsearched.update(dict.fromkeys(rows.tolist(), block))

    def __call__(self, p: int) -> tuple[Ints, Floats]:
        if p in self.unsearched:
            self._search(self.unsearched[p])
        if p in self.answers:
            return self.answers.pop(p)
        candidates = self.candidates.get(p)
        distances = self.space.distances_from(p, candidates)
        self.evaluations += len(distances)
        if self.eps == inf:
            return self.rows, distances
        near = within(distances, self.eps).nonzero()[0]
        return near if candidates is None else candidates[near], distances[near]

    def _search(self, block: int) -> None:
        rows, candidates = self.blocks.rows[block], self.blocks.candidates(block, self.eps)
        for p in rows.tolist():
            del self.unsearched[p]
        if len(candidates) <= SMALL * BLOCK:
            self.candidates.update(dict.fromkeys(rows.tolist(), candidates))
        if len(candidates) > SMALL:  # try a few points, to see how many candidates are neighbours
            trial = self._measure(rows[:: BLOCK // 2], candidates)
            if np.count_nonzero(within(trial, self.eps)) > SMALL * len(trial):
                return
        distances = self._measure(rows, candidates)
        near = within(distances, self.eps)
        ends = np.count_nonzero(near, axis=1).cumsum().tolist()
        if ends[-1] <= 2 * SMALL * len(rows):
            pairs = np.flatnonzero(near)
            found, lengths = candidates[pairs % len(candidates)], distances.ravel()[pairs]
            for p, start, end in zip(rows.tolist(), [0, *ends], ends, strict=False):
                self.answers[p] = found[start:end], lengths[start:end]

    def _measure(self, rows: Ints, candidates: Ints) -> Floats:
        self.evaluations += len(rows) * len(candidates)
        return self.space.distances(rows, candidates)


def nearest(space: Space | DistanceTable, k: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Some rows at a time: those rows, the k points that are nearest to each (itself included, in
    no order), and the distances to those."""
    everyone = np.arange(len(space))
    # A browser has no scipy, and measures every pair.
    if isinstance(space, Space) and len(space) > TREE_FROM and find_spec("scipy"):
        yield from _nearest_by_tree(space, k)
        return
    for rows in progress("nearest points", np.array_split(everyone, len(space) // BLOCK + 1)):
        distances = space.distances(rows)
        found = np.argpartition(distances, k - 1)[:, :k]
        yield rows, found, np.take_along_axis(distances, found, axis=1)


def _nearest_by_tree(space: Space, k: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    from scipy.spatial import KDTree

    # A tree cannot split duplicates, and would search them all. So it gets k of each at most.
    order = np.lexsort(space.axes)
    places = space.axes.T[order]
    kept = np.r_[order[:k], order[k:][(places[k:] != places[:-k]).any(axis=1)]]
    tree = KDTree(space.axes.T[kept])
    batches = max(len(space) // 2_000, len(space.axes) * len(space) * k // 500_000)
    for rows in progress("nearest points", np.array_split(order, min(batches, len(space)))):
        found = kept[tree.query(space.axes.T[rows], k, p=space.power)[1].reshape(len(rows), k)]
        yield rows, found, space.length(space.axes.take(found, axis=1) - space.axes[:, rows, None])
