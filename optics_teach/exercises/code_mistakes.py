"""The well-known ways to get lesson 8's functions wrong. Each comes with a test of whether it
would give a certain result, and is named only if it would give the learner's on every input."""

from collections import deque
from collections.abc import Callable
from math import dist, inf, isclose
from numbers import Integral
from typing import Any

import numpy as np

from ..algorithms.checks import is_number
from ..algorithms.optics import optics
from . import mistakes
from .model_answers import ByRow, Point, core_distance, neighbours, update

Case = dict[str, Any]  # the arguments, by name
Fits = Callable[[Case, Any], bool]  # whether a mistake gives this result for these arguments


def same(given: Any, right: Any) -> bool:
    if isinstance(right, dict):
        keys = isinstance(given, dict) and given.keys() == right.keys()
        return keys and all(same(given[key], right[key]) for key in right)
    if right is None:
        return given is None
    return is_number(given) and isclose(given, right, rel_tol=1e-9)


def _like(faulty: Callable[..., Any]) -> Fits:
    return lambda case, result: same(result, faulty(**case))


def _faulty_neighbours(keep: Callable[[bool, float, float], bool]) -> Fits:
    """`neighbours`, with another test of (is it p itself, its distance, ε)."""

    def faulty(points: list[Point], p: int, eps: float) -> ByRow:
        return {q: d for q, d in neighbours(points, p, inf).items() if keep(q == p, d, eps)}

    return _like(faulty)


def _squared(points: list[Point], p: int, eps: float) -> ByRow:
    squares = {q: round(dist(points[p], place) ** 2) for q, place in enumerate(points)}
    return {q: square for q, square in squares.items() if square <= eps}


def _first_row_only(points: list[Point], p: int, eps: float) -> ByRow:
    return {q: distance for q, distance in neighbours(points, p, eps).items() if q == 0}


def _distinct(near: ByRow, min_pts: int) -> float:
    return core_distance(dict(enumerate(set(near.values()))), min_pts)


def _unsorted(near: ByRow, min_pts: int) -> float:
    return list(near.values())[min_pts - 1] if len(near) >= min_pts else inf


def _none_for_undefined(near: ByRow, min_pts: int) -> float | None:
    return core_distance(near, min_pts) if len(near) >= min_pts else None


def _faulty_update(new_key: Callable[[float, float, float], float]) -> Fits:
    """`update`, with another rule for the new key from (old key, core distance, distance)."""

    def faulty(seeds: ByRow, near: ByRow, core: float, processed: list[int]) -> ByRow:
        offered = {q: distance for q, distance in near.items() if q not in processed}
        return seeds | {q: new_key(seeds.get(q, inf), core, d) for q, d in offered.items()}

    return _like(faulty)


def _faulty_walk(mistake: str) -> Fits:
    """`walk`, with a mistake. It follows the learner's ordering, since ties may go either way."""

    def fits(case: Case, result: Any) -> bool:
        run = optics(case["points"], case["eps"], case["min_pts"])
        is_whole = is_walk(result) and sorted(result[0]) == list(range(len(run.points)))
        if not is_whole or None in list(result[1]):
            return False
        return mistakes.FaultyWalk(mistake, run).gives(result[0], result[1], [], same)

    return fits


def is_walk(result: Any) -> bool:
    """Whether a result is a list of rows, and a list of as many numbers."""
    lists = (list, tuple, np.ndarray, deque)
    if not isinstance(result, tuple | list) or len(result) != 2:
        return False
    ordering, bars = result
    return (
        all(isinstance(part, lists) and getattr(part, "ndim", 1) == 1 for part in result)
        and len(ordering) == len(bars)
        and all(isinstance(row, Integral) for row in ordering)
        and all(bar is None or is_number(bar) for bar in bars)
    )


ANY_FUNCTION = {"a missing return (it gives None every time)": _like(lambda **_: None)}
NEIGHBOURS = {
    mistakes.STRICT: _faulty_neighbours(lambda itself, d, eps: d < eps),
    "leaving out p (a point is in its own neighbourhood)": _faulty_neighbours(
        lambda itself, d, eps: d <= eps and not itself
    ),
    "leaving out a duplicate of p (tell points apart by row)": _faulty_neighbours(
        lambda itself, d, eps: 0 < d <= eps or itself
    ),
    "leaving out distances of 0 (p and its duplicates are neighbours)": _faulty_neighbours(
        lambda itself, d, eps: 0 < d <= eps
    ),
    "a missing square root": _like(_squared),
    "a return inside the loop (it stops after row 0)": _like(_first_row_only),
}
CORE_DISTANCE = {
    f"{mistakes.CONVENTION} (here the point itself counts, and it is in near)": _like(
        lambda near, min_pts: core_distance(near, min_pts + 1)
    ),
    mistakes.SKIPPED_REPEATS: _like(_distinct),
    "a missing sort": _like(_unsorted),
    "None for undefined (here it is inf)": _like(_none_for_undefined),
}
UPDATE = {
    mistakes.OVERWRITTEN: _faulty_update(lambda key, core, d: max(core, d)),
    mistakes.NEVER_LOWERED: _faulty_update(lambda key, core, d: key if key < inf else max(core, d)),
    mistakes.NO_MAX: _faulty_update(lambda key, core, d: min(key, d)),
    "comparing the key with the distance, not with the offer (so a key can rise)": _faulty_update(
        lambda key, core, d: max(core, d) if d < key else key
    ),
    "offers to processed points (they get none, and p itself is one)": _like(
        lambda seeds, near, core, processed: update(dict(seeds), near, core, [])
    ),
}
WALK = {
    mistake: _faulty_walk(mistake)
    for mistake in (mistakes.FIFO, mistakes.EARLY_START, mistakes.FROM_BORDER, mistakes.NO_MAX)
}
