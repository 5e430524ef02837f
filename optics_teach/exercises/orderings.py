"""Checking and scoring a learner's OPTICS ordering. Every legal answer passes."""

from collections.abc import Mapping, Set
from dataclasses import replace
from math import inf, nan
from typing import Any, NamedTuple

from ..algorithms.arrays import Floats
from ..algorithms.formatting import count, number, row_of
from ..algorithms.neighbours import Neighbourhoods
from ..algorithms.optics import OpticsRun, OpticsState, optics
from ..algorithms.optics_walk import Seeds, update
from ..algorithms.run import check_run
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
from .mistakes import CONVENTION, core_with, in_walk

RIVALS = 12  # the seeds that a point is compared with: a whole queue, in a walk by hand


class Entry(NamedTuple):
    """One column of a learner's table. A value is None if left blank, and NaN if unreadable."""

    row: int
    bar: float | None
    core: float | None


class WrittenWalk:
    """An answer as it was read. `unreadable` tells of the first entry that makes no sense, and
    `run` is the walk that settles ties as the learner did, up to there."""

    def __init__(self, run: OpticsRun, ordering: Any, bars: Any = None, cores: Any = None) -> None:
        self.entries: list[Entry] = []
        self.unreadable: Feedback | None = None
        self.lists = {
            name: [] if values is None or is_blank(values) else number_list(values)
            for name, values in (("reachability", bars), ("core distance", cores))
        }
        positions: dict[int, int] = {}
        for position, item in enumerate(point_list(run.points, ordering)):
            try:
                row = read_point(run.points, item)
            except ValueError as error:
                self._complain(position, str(error))
                continue
            if positions.setdefault(row, position) < position:
                repeated = f"{run.points.name(row)} is also at position {positions[row]}."
                self._complain(position, f"{repeated} Each point comes once.")
                continue
            bar, core = (self._value(values, position) for values in self.lists.values())
            self.entries.append(Entry(row, bar, core))
        self.readable = self.entries[: self.unreadable.position if self.unreadable else None]
        self.run = preferring(run, [entry.row for entry in self.readable])

    def mistakes(self) -> list[str]:
        """The well-known mistakes that give all of this answer."""
        try:
            bars, cores = (
                [None if is_blank(value) else read_number(value) for value in values]
                for values in self.lists.values()
            )
        except ValueError:
            return []
        ordering = [entry.row for entry in self.entries]
        return [] if self.unreadable else in_walk(self.run, ordering, bars, cores)

    def _value(self, values: list[Any], position: int) -> float | None:
        if position >= len(values) or is_blank(values[position]):
            return None
        try:
            return read_number(values[position])
        except ValueError as error:
            self._complain(position, str(error))
            return nan

    def _complain(self, position: int, message: str) -> None:
        complaint = Feedback(Status.WRONG, f"Position {position}: {message}", position=position)
        self.unreadable = self.unreadable or complaint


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
        verdict = _first_fault(walk) or walk.unreadable or _no_fault(walk)
        score = _marks(walk, verdict.position) / (len(asked) * len(run.points))
        if not verdict.ok and (warning := rows_for_names(run.points, ordering)):
            verdict = Feedback(Status.WRONG, warning)
        return replace(verdict, score=float(score))

    return judged(judge, *asked)


def _first_fault(walk: WrittenWalk) -> Feedback | None:
    run = walk.run
    for position, (p, reach, core) in enumerate(walk.readable):
        if (
            p == run.ordering[position]
            and (reach is None or matches(reach, run.reachability[p]))
            and (core is None or matches(core, run.core_distance[p]))
        ):
            continue
        before = run.state(run.point_steps[position] - 1)
        fault = (
            choice_fault(before, p)
            or (None if reach is None else key_fault(before, p, reach))
            or (None if core is None else core_fault(run, p, core))
        )
        assert fault, "an entry that differs from the walk has a fault"
        fitting = walk.mistakes()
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


def _no_fault(walk: WrittenWalk) -> Feedback:
    """The verdict when every entry is right, though there may be too few or too many."""
    n, given = len(walk.run.points), len(walk.entries)
    if given == 0:
        return Feedback(Status.BLANK, "Give the ordering first. The other lists follow it.")
    written = {
        name: sum(not is_blank(value) for value in values)
        for name, values in walk.lists.items()
        if values
    }
    for name, size in written.items():
        if size > n:
            return Feedback(Status.WRONG, f"The {name} list has {size} values, for {n} points.")
    if given < n:
        needs = count(n - given, "more point")
        return Feedback(Status.SO_FAR, f"Keep going: the ordering needs {needs}.")
    for name, size in written.items():
        if size < n:
            needs = count(n - size, "more value")
            return Feedback(Status.SO_FAR, f"Keep going: the {name} list needs {needs}.")
    values = ", and its values are right" if written else ""
    return Feedback(Status.RIGHT, f"This is a legal ordering for {walk.run.density}{values}.")


def _marks(walk: WrittenWalk, first_fault: int | None) -> int:
    """A mark for each point and each value that is right, or follows rightly from a slip."""
    run, sound = walk.run, walk.entries[:first_fault]
    marks = sum(value is not None for entry in sound for value in entry)
    if first_fault is None:  # a value too many shifts nothing, but is not free
        surplus = sum(len(values) > len(run.points) for values in walk.lists.values())
        return max(marks - surplus, 0)
    rest, before = walk.entries[first_fault:], run.state(run.point_steps[first_fault] - 1)
    cores = {p: core for p, _, core in rest if core is not None}
    slips = {p: core for p, core in cores.items() if not matches(core, run.core_distance[p])}
    beliefs = [run.core_distance]
    # Keeping to the other convention is one mistake, however many values it spoils.
    is_convention = all(matches(core, core_with(CONVENTION, run, p)) for p, core in cores.items())
    if slips and (is_convention or are_slips(len(slips), len(run.points))):
        beliefs.append(run.core_distance.copy())
        beliefs[-1][list(slips)] = list(slips.values())
    followed = max(_replay(before, rest, believed) for believed in beliefs)
    return marks + len(cores) - len(slips) + followed


def _replay(before: OpticsState, entries: list[Entry], cores: Floats) -> int:
    """Take the points in the learner's order, and mark each point and bar by the queue as it then
    stands. So after a wrong turn, the rest of the walk can still be right."""
    run = before.run
    seeds, neighbourhood = Seeds(len(run.points)), Neighbourhoods(run.points.space, run.eps)
    seeds.key[before.ordering] = -inf
    seeds.set_keys(before.queue, before.keys[before.queue], -1)
    written = {p: bar for p, bar, _ in entries if bar is not None}
    # A point that is left out altogether has lost its marks already.
    left_out = set(range(len(run.points))) - {*before.ordering, *(entry.row for entry in entries)}
    overlooked = left_out if len(left_out) == 1 else set()
    right_bars = in_place = in_turn = explained = out_of_turn = 0
    for position, (p, bar, _) in enumerate(entries, start=before.taken):
        key = seeds.take(p)
        if bar is not None and (matches(bar, key) or matches(bar, run.reachability[p])):
            right_bars += 1
        sooner = [q for q in seeds.first(RIVALS).tolist() if seeds.key[q] * (1 + 1e-11) < key]
        rivals = [q for q in sooner if q not in overlooked]
        if not rivals:  # a seed that is overlooked costs one mark, however long it waits
            in_turn += 1
            in_place += int(p == run.ordering[position])
        elif bar is not None and all(_waits(bar, seeds.key[q], written.get(q)) for q in rivals):
            explained += 1  # by a wrong key, which costs a mark in the other list
        else:
            out_of_turn += 1
            overlooked = overlooked or {rivals[0]}
        if cores[p] < inf:
            update(seeds, p, cores[p], *neighbourhood(p))
    # After many wrong turns, being in turn is mostly luck.
    marks = right_bars + (in_turn if are_slips(out_of_turn, len(run.points)) else in_place)
    if are_slips(len(written) - right_bars, len(run.points)):
        marks += explained
    return marks


def _waits(bar: float, key: float, own_bar: float | None) -> bool:
    """Whether, by the learner's own numbers, a seed with this key would not go before this bar."""
    believed = max(key, own_bar or 0)
    return bar <= believed or matches(bar, believed)
