"""Distances between rows, with the answers that one gets on paper."""

import sys
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from scipy.special import cosdg, sindg

from .arrays import Floats, Ints

EARTH_RADIUS = 6371.0088  # km
Rows = Ints | list[int] | slice
EVERY = slice(None)


def within(distance: Any, eps: float) -> Any:
    """distance ≤ ε, forgiving the last bit. Undefined (inf) is within nothing, not even ∞."""
    return distance <= min(eps * (1 + 2**-50), sys.float_info.max)


def decimal_scale(coordinates: Floats) -> float | None:
    """The power of ten that makes every coordinate a whole number, if they are short decimals."""
    for scale in (10.0**digits for digits in range(10)):
        whole = np.round(coordinates * scale)
        if np.abs(whole).max() < 2**50 and np.array_equal(whole / scale, coordinates):
            return scale
    return None


class Space:
    """Euclidean (p = 2) or Manhattan (p = 1) distances."""

    def __init__(self, coordinates: Floats, p: int = 2) -> None:
        # In floats, 0.4 − 0.1 > 0.3. In tenths, 4 − 1 = 3 exactly, so we measure in tenths.
        scale = decimal_scale(coordinates)
        self.positions = np.round(coordinates * scale) if scale else coordinates
        self.scale = scale or 1.0
        self.p = p

    def to_distance(self, length: Floats) -> Floats:
        """From a length between `positions` to the distance that a user sees."""
        return length if self.scale == 1 else length / self.scale

    def to_length(self, distance: float) -> float:
        return distance * self.scale

    def lengths(self, a: Floats, b: Floats) -> Floats:
        return cdist(a, b, "euclidean" if self.p == 2 else "cityblock")

    def distances(self, sources: Rows, targets: Rows = EVERY) -> Floats:
        """A table with a row for each source and a column for each target."""
        return self.to_distance(self.lengths(self.positions[sources], self.positions[targets]))

    @cached_property
    def tree(self) -> cKDTree:
        return cKDTree(self.positions, leafsize=64)

    def candidates(self, rows: Ints, eps: float) -> Ints:
        """In row order, every point that might be within ε of one of `rows`."""
        group = self.positions[rows]
        centre = (group.min(axis=0) + group.max(axis=0)) / 2
        reach = self.lengths(centre[None], group).max() + self.to_length(eps)
        # The margin covers the tree's own rounding; `within` has the last word.
        found = self.tree.query_ball_point(centre, reach * (1 + 1e-9), self.p, return_sorted=True)
        return np.array(found, dtype=np.intp)

    def nearest(self, rows: Rows, ranks: list[int]) -> tuple[Floats, Ints]:
        """For each row, the distances and rows of its 1st (itself), 2nd, … nearest points."""
        lengths, found = self.tree.query(self.positions[rows], ranks, p=self.p)
        return self.to_distance(lengths), found


class Sphere(Space):
    """Great-circle distances in km. The shorter the chord, the shorter the arc, so a k-d tree
    of 3-D positions finds the neighbours, and neither the poles nor the date line are special."""

    def __init__(self, coordinates: Floats) -> None:
        latitude, longitude = coordinates.T
        # 200.1° and −159.9° are one meridian, but differ in the last bit unless rounded.
        longitude = np.where(longitude > 180, np.round(longitude - 360, 12), longitude)
        ring = cosdg(latitude)
        self.positions = np.c_[ring * cosdg(longitude), ring * sindg(longitude), sindg(latitude)]
        self.p = 2

    def to_distance(self, length: Floats) -> Floats:
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(length / 2, 1))

    def to_length(self, distance: float) -> float:
        return 2 * np.sin(min(distance / EARTH_RADIUS, np.pi) / 2)


class DistanceTable:
    """Distances that are looked up."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    def distances(self, sources: Rows, targets: Rows = EVERY) -> Floats:
        return self.matrix[sources][:, targets]

    def nearest(self, rows: Rows, ranks: list[int]) -> tuple[Floats, Ints]:
        distances = self.matrix[rows]
        found = np.argsort(distances, axis=1)[:, np.array(ranks) - 1]
        return np.take_along_axis(distances, found, axis=1), found
