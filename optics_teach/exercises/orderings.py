"""Checking a learner's OPTICS ordering. Every legal answer passes."""

from dataclasses import dataclass, field
from typing import Any

from ..algorithms.formatting import count, number, row_of
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.run import check_run
from .answers import as_list, matches, point_list, read_number, read_point
from .checking import NOT_ATTEMPTED, Feedback, is_blank
from .mistakes import Examiner, core_fault


@dataclass(frozen=True, repr=False)
class Verdict(Feedback):
    """`position` is that of the first wrong entry, from 0. `mistakes` are those that it fits."""

    position: int | None = None
    mistakes: list[str] = field(default_factory=list)


def preferring(run: OpticsRun, rows: list[int]) -> OpticsRun:
    """The same run, with ties settled in favour of `rows`, which reproduces any legal order."""
    if rows == run.ordering[: len(rows)].tolist():
        return run
    prefer = [*rows, *run.prefer]
    return optics(run.points, run.eps, run.min_pts, count_self=run.count_self, prefer=prefer)


def check_order(
    run: OpticsRun, ordering: Any, reachability_list: Any = None, core_distance_list: Any = None
) -> Verdict:
    """Check an ordering, by rows or names, and the two lists that go with it if they are given.

    Any starting point and any way of breaking ties is right. Two decimals are enough, and
    undefined is `inf`, `None` or "∞". An unfinished answer is not `ok`, but has no `position`.

    >>> run = optics({"A": 0, "B": 5, "C": 1}, min_pts=2)
    >>> check_order(run, ["B", "C", "A"], [None, 4, 1]).ok
    True
    >>> check_order(run, ["A", "B", "C"]).position
    1
    """
    check_run(run, OpticsRun, "optics")
    if is_blank([ordering, reachability_list, core_distance_list]):
        return Verdict(NOT_ATTEMPTED.heading, NOT_ATTEMPTED.message)
    if any(isinstance(x, set | dict) for x in (ordering, reachability_list, core_distance_list)):
        raise ValueError("Give lists in the order of the walk, not a set or a dict.")
    entries = point_list(run.points, ordering, "ordering")
    given = {"reachability_list": reachability_list, "core_distance_list": core_distance_list}
    lists = {what: as_list(values, what) for what, values in given.items() if values is not None}
    for what, values in lists.items():
        if len(values) != len(entries):
            sizes = f"{count(len(entries), 'point')}, but {what} has {count(len(values), 'value')}"
            return Verdict("Not yet", f"The ordering has {sizes}. Give one value for each point.")
    rows: dict[int, int] = {}  # the position of each
    unreadable = None
    for position, entry in enumerate(entries):
        try:
            row = read_point(run.points, entry)
            if row in rows:
                raise ValueError(
                    f"{run.points.name(row)} is also at position {rows[row]}. Each point "
                    "comes once."
                )
            for values in lists.values():
                values[position] = read_number(values[position])
        except ValueError as error:
            unreadable = Verdict("Not yet", f"Position {position}: {error}", position)
            break
        rows[row] = position
    wrong = _first_fault(preferring(run, list(rows)), list(rows), *map(lists.get, given))
    return wrong or unreadable or _no_fault(run, len(rows), len(lists))


def _first_fault(
    run: OpticsRun, rows: list[int], reachabilities: list[float] | None, cores: list[float] | None
) -> Verdict | None:
    for position, p in enumerate(rows):
        reach = reachabilities[position] if reachabilities else None
        core = cores[position] if cores else None
        if (
            p == run.ordering[position]
            and (reach is None or matches(reach, run.reachability[p]))
            and (core is None or matches(core, run.core_distance[p]))
        ):
            continue
        before = run.state(run.point_steps[position] - 1)
        examiner = Examiner(before, knows_cores=cores is not None)
        fault = (
            examiner.next_point(p, reach)
            or (None if reach is None else examiner.reachability(p, reach))
            or (None if core is None else core_fault(run, p, core))
        )
        assert fault, "an entry that differs from the walk has a fault"
        queue = row_of(
            before.seeds, lambda seed: f"{run.points.name(seed[0])}: {number(seed[1])}", 12
        )
        lines = [
            f"The first wrong entry is at position {position} (counting from 0). {fault.why} "
            f"{fault.right}",
            f"The seed queue just before it: {queue}.",
            fault.diagnosis,
            f"Checked with {run.density}.",
        ]
        return Verdict("Not yet", "\n".join(filter(None, lines)), position, fault.mistakes)
    return None


def _no_fault(run: OpticsRun, given: int, lists: int) -> Verdict:
    left = len(run.points) - given
    if given == 0:
        return Verdict(NOT_ATTEMPTED.heading, "The ordering is empty.")
    if left:
        return Verdict(
            "Right so far", f"Keep going: the ordering needs {count(left, 'more point')}."
        )
    values = ", and its values are right" if lists else ""
    return Verdict("Right", f"This is a legal ordering for {run.density}{values}.")
