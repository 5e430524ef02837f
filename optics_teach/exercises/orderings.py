"""Checking and scoring a learner's OPTICS ordering. Every legal answer passes."""

from collections.abc import Mapping, Set
from dataclasses import replace
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.formatting import count, number, row_of
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.optics_walk import Seeds, update
from ..algorithms.points import Points
from ..algorithms.run import check_run
from . import mistakes
from .answers import (
    is_blank,
    matches,
    number_list,
    one_point_each,
    point_list,
    read_number,
    read_point,
    rows_for_names,
)
from .checking import Feedback, Status, are_slips, judged
from .faults import choice_fault, core_fault, diagnosis, key_fault

ByRow = dict[int, float]


class Entry(NamedTuple):
    """One column of a learner's table. A value is None if left blank, and NaN if unreadable."""

    row: int
    bar: float | None
    core: float | None


class WrittenWalk:
    """An answer as it was read. `complaints` says, by position, what could not be read.
    `readable` are the entries before the first complaint. `run` settles ties as the learner did."""

    def __init__(self, run: OpticsRun, ordering: Any, bars: Any = None, cores: Any = None) -> None:
        self.complaints: dict[int, str] = {}
        self.bars, self.cores = self._values(bars), self._values(cores)
        self.entries = [
            Entry(row, _at(self.bars, position), _at(self.cores, position))
            for row, position in self._positions(run.points, ordering).items()
        ]
        self.readable = self.entries[: min(self.complaints, default=None)]
        self.ordering = [entry.row for entry in self.entries]
        self.run = preferring(run, self.ordering)

    def _values(self, answer: Any) -> list[float | None]:
        values = []
        for item in [] if answer is None or is_blank(answer) else number_list(answer):
            try:
                values.append(None if is_blank(item) else read_number(item))
            except ValueError as error:
                self.complaints[len(values)] = str(error)
                values.append(nan)
        return values

    def _positions(self, points: Points, ordering: Any) -> dict[int, int]:
        positions: dict[int, int] = {}
        for position, item in enumerate(point_list(points, ordering)):
            try:
                row = read_point(points, item)
            except ValueError as error:
                self.complaints[position] = str(error)
                continue
            if positions.setdefault(row, position) < position:
                repeated = f"{points.name(row)} is also at position {positions[row]}."
                self.complaints[position] = f"{repeated} Each point comes once."
        return positions


def _at(values: list[float | None], position: int) -> float | None:
    return values[position] if position < len(values) else None


def preferring(run: OpticsRun, rows: list[int]) -> OpticsRun:
    """The same run, with ties settled in favour of `rows`, which reproduces any legal order."""
    if rows == run.ordering[: len(rows)].tolist():
        return run
    prefer = [*rows, *run.prefer]
    return optics(run.points, run.eps, run.min_pts, count_self=run.count_self, prefer=prefer)


def check_order(
    run: OpticsRun,
    ordering: Any,
    reachability_list: Any = None,
    core_distance_list: Any = None,
    *more: Any,
) -> Feedback:
    """Check an ordering, by rows or names, and the two lists that go with it if they are given.

    Any starting point and any way of breaking ties is right. Two decimals are enough, and
    undefined is `inf`, `None` or "∞". An unfinished answer is not `ok`, but has no `position`.
    The `score` is out of the lists that are passed, blank ones included.

    >>> run = optics({"A": 0, "B": 5, "C": 1}, min_pts=2)
    >>> check_order(run, ["B", "C", "A"], [None, 4, 1]).ok
    True
    >>> check_order(run, ["A", "B", "C"]).position
    1
    """
    check_run(run, OpticsRun, "optics")
    lists = (reachability_list, core_distance_list)
    asked = [ordering, *(values for values in lists if values is not None)]
    if more or one_point_each(run.points, asked):
        return check_order(run, [*asked, *more])

    def judge(*_: Any) -> Feedback | str:
        if any(isinstance(values, Set | Mapping) for values in asked):
            return "Give lists in the order of the walk, not a set or a dict."
        walk = WrittenWalk(run, ordering, *lists)
        verdict = _first_fault(walk) or _without_fault(walk)
        score = _marks(walk) / (len(asked) * len(run.points))
        if not verdict.ok and (warning := rows_for_names(run.points, ordering)):
            verdict = Feedback(Status.WRONG, warning)
        return replace(verdict, score=score)

    return judged(judge, *asked)


def _first_fault(walk: WrittenWalk) -> Feedback | None:
    run = walk.run
    for position, (p, bar, core) in enumerate(walk.readable):
        if (
            p == run.ordering[position]
            and (bar is None or matches(bar, run.reachability[p]))
            and (core is None or matches(core, run.core_distance[p]))
        ):
            continue
        before = run.state(run.point_steps[position] - 1)
        fault = (
            choice_fault(before, p)
            or (None if bar is None else key_fault(before, p, bar))
            or (None if core is None else core_fault(run, p, core))
        )
        assert fault, "an entry that differs from the walk has a fault"
        written = (walk.ordering, walk.bars, walk.cores)
        fitting = [] if walk.complaints else mistakes.in_walk(run, *written)
        queue = row_of(
            before.seeds, lambda seed: f"{run.points.name(seed[0])}: {number(seed[1])}", 12
        )
        lines = [
            f"The first wrong entry is at position {position} (counting from 0). {fault.why} "
            f"{fault.right}",
            f"The seed queue just before it: {queue}.",
            diagnosis(fitting),
            f"Checked with {run.density}.",
        ]
        message = "\n".join(filter(None, lines))
        return Feedback(Status.WRONG, message, position=position, mistakes=fitting)
    return None


def _without_fault(walk: WrittenWalk) -> Feedback:
    """The verdict when all that could be read is right, though it may be too little or too much."""
    n, given = len(walk.run.points), len(walk.entries)
    if walk.complaints:
        position, complaint = min(walk.complaints.items())
        return Feedback(Status.WRONG, f"Position {position}: {complaint}", position=position)
    if given == 0:
        return Feedback(Status.BLANK, "Give the ordering first. The other lists follow it.")
    lists = {"reachability": walk.bars, "core distance": walk.cores}
    sizes = {name: len(values) - values.count(None) for name, values in lists.items() if values}
    for name, size in sizes.items():
        if size > n:
            return Feedback(Status.WRONG, f"The {name} list has {size} values, for {n} points.")
    if given < n:
        needs = count(n - given, "more point")
        return Feedback(Status.SO_FAR, f"Keep going: the ordering needs {needs}.")
    for name, size in sizes.items():
        if size < n:
            needs = count(n - size, "more value")
            return Feedback(Status.SO_FAR, f"Keep going: the {name} list needs {needs}.")
    values = ", and its values are right" if sizes else ""
    return Feedback(Status.RIGHT, f"This is a legal ordering for {walk.run.density}{values}.")


def _marks(walk: WrittenWalk) -> int:
    """A mark for each point and each value that is right, or follows rightly from a slip."""
    run, ordering, n = walk.run, walk.ordering, len(walk.run.points)
    bars = {p: bar for p, bar, _ in walk.entries if bar is not None}
    cores = {p: core for p, _, core in walk.entries if core is not None}
    slips = {p: core for p, core in cores.items() if not matches(core, run.core_distance[p])}
    right_points = int(np.sum(ordering == run.ordering[: len(ordering)]))
    right_bars = sum(matches(bar, run.reachability.item(p)) for p, bar in bars.items())
    marks = right_points + right_bars
    if n <= mistakes.MOST_POINTS:
        marks = max(marks, _replay(run, ordering, {}, {}) + right_bars)
        marks = max(marks, _replay(run, ordering, bars, {}))
        # Keeping to the other convention is one mistake, however many values it spoils.
        other = (matches(cores[p], mistakes.core_with(mistakes.CONVENTION, run, p)) for p in cores)
        if slips and (are_slips(len(slips), n) or all(other)):
            marks = max(marks, _replay(run, ordering, bars, slips))
    too_long = (len(walk.bars) > n) + (len(walk.cores) > n)
    return max(marks + len(cores) - len(slips) - too_long, 0)


def _replay(run: OpticsRun, ordering: list[int], bars: ByRow, cores: ByRow) -> int:
    """The marks for an ordering and its bars, by the queue as it stands when the points are taken
    in that order and offer with these core distances. It is 0 after more than a few slips."""
    n = len(run.points)
    # A seed may wait beyond its key if that has cost a mark already: for a bar that is too high,
    # or for being the one point that is left out.
    waits_until = np.full(n, inf if len(ordering) == n - 1 else 0.0)
    waits_until[ordering] = [bars.get(p, 0) for p in ordering]
    seeds, wrong_turns, wrong_bars = Seeds(n), 0, 0
    for p in ordering:
        key = seeds.take(p)
        if p in bars and not (matches(bars[p], key) or matches(bars[p], run.reachability[p])):
            wrong_bars += 1
        rivals = np.where(seeds.key > -inf, np.fmax(seeds.key, waits_until), inf)
        if rivals.min() * (1 + 1e-11) < min(key, bars.get(p, inf)):
            wrong_turns += 1
            if wrong_turns == 1:  # an overlooked seed costs one mark, however long it waits
                waits_until[rivals.argmin()] = inf
        if (core := cores.get(p, run.core_distance[p])) < inf:
            update(seeds, p, core, *run.neighbourhood(p))
    if not (are_slips(wrong_turns, n) and are_slips(wrong_bars, n)):
        return 0
    return len(ordering) - wrong_turns + len(bars) - wrong_bars
