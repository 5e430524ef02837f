"""Finding ε-neighbourhoods quickly, in memory that is linear in the points."""

from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .limits import progress
from .points import Points
from .space import EVERY, Space, within

BLOCK = 64  # points that are searched together
SMALL = 128  # the mean size up to which a block's neighbourhoods are worth keeping
QUERY, FOUND = 4_000, 16  # the cost of a tree query, and of each point found, in distances


class Neighbourhoods:
    """Call it with a row p to get the rows within ε of p, p included, and their distances.

    One search of the k-d tree costs little more for a block of nearby points than for one. So the
    first question about a block answers it for all its points, and each answer waits until the
    walk collects it. Large neighbourhoods are never kept: that would take quadratic memory.
    """

    def __init__(self, points: Points, eps: float) -> None:
        self.space, self.eps = points.space, eps
        self.rows = np.arange(len(points))
        self.evaluations = 0  # of distances between two points
        self.waiting: dict[int, tuple[Ints, Floats]] = {}
        self.new_block: dict[int, Ints] = {}  # by row, until that block has been searched
        # A tree is no help where it would return a good share of all the points.
        self.use_tree = np.zeros(len(points), dtype=bool)
        if isinstance(self.space, Space) and eps < inf:
            self.use_tree[:] = True
            for block in _blocks(self.space.tree.tree):
                self.new_block.update(dict.fromkeys(block.tolist(), block))

    def __call__(self, p: int) -> tuple[Ints, Floats]:
        if self.eps == inf:
            self.evaluations += len(self.rows)
            return self.rows, self.space.distances(slice(p, p + 1))[0]
        if p in self.new_block:
            self._search_block(self.new_block[p])
        if p in self.waiting:
            return self.waiting.pop(p)
        candidates, distances = self._measure(self.rows[p : p + 1])
        near = within(distances[0], self.eps)
        return candidates[near], distances[0][near]

    def _measure(self, rows: Ints) -> tuple[Ints, Floats]:
        if self.use_tree[rows[0]] and isinstance(self.space, Space):
            candidates = self.space.candidates(rows, self.eps)
            distances = self.space.distances(rows, candidates)
        else:
            candidates, distances = self.rows, self.space.distances(rows, EVERY)
        self.evaluations += distances.size
        return candidates, distances

    def _search_block(self, block: Ints) -> None:
        candidates, distances = self._measure(block)
        near = within(distances, self.eps)
        ends = np.count_nonzero(near, axis=1).cumsum().tolist()
        self.use_tree[block] = QUERY + FOUND * ends[-1] / len(block) < len(self.rows)
        for p in block.tolist():
            del self.new_block[p]
        if ends[-1] <= SMALL * len(block):
            pairs = np.flatnonzero(near)
            found, lengths = candidates[pairs % len(candidates)], distances.ravel()[pairs]
            for p, start, end in zip(block.tolist(), [0, *ends], ends, strict=False):
                self.waiting[p] = found[start:end], lengths[start:end]


def _blocks(node: Any) -> Iterator[Ints]:
    """The leaves of a k-d tree, in pieces: duplicates can make one leaf of any size."""
    stack = [node]
    while stack:
        node = stack.pop()
        if node.lesser is None:
            rows = node.indices
            yield from (rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK))
        else:
            stack += [node.lesser, node.greater]


def nearest(points: Points, ranks: list[int]) -> Iterator[tuple[slice, Floats, Ints]]:
    """A few rows at a time, the distances and rows of their 1st (itself), 2nd, … nearest points."""
    size = min(500_000 // (len(points) if points.metric == "table" else ranks[-1]), 2_000)
    for start in progress("nearest points", range(0, len(points), size)):
        rows = slice(start, start + size)
        yield rows, *points.space.nearest(rows, ranks)
