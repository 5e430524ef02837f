"""Judges for the common kinds of answer: a number, a choice, some points, clusters, and parts."""

from collections.abc import Callable, Iterable, Set
from typing import Any

from ..algorithms import Ints
from ..algorithms.dbscan import DbscanRun
from ..algorithms.definitions import role
from ..algorithms.distances import within
from ..algorithms.formatting import count, setting, told_apart
from ..algorithms.points import Points
from ..algorithms.run import Ordering
from .answers import (
    LETTER,
    labelled,
    matches,
    nearly,
    number_list,
    read_choice,
    read_groups,
    read_number,
    read_points,
)
from .checking import RIGHT, Exercise, Feedback, Judge, Status, combined, judged


def a_number(right: float, traps: dict[float, str], otherwise: str) -> Judge:
    """`traps` are the wrong answers that we expect, each with its own reply."""

    def judge(answer: Any) -> str | None:
        given = read_number(answer)
        if matches(given, right):
            return None
        replies = (reply for trap, reply in traps.items() if matches(given, trap))
        return next(replies, nearly(given, right) or otherwise)

    return judge


def a_choice(replies: dict[str, str | None]) -> Judge:
    """The right choice is the one whose reply is None. The learner sees them in this order."""
    return lambda answer: replies[read_choice(answer, list(replies))]


def any_of(replies: dict[str, str], *right: str) -> Judge:
    """A choice for one of several parts, which share their replies and differ in what is right."""
    return a_choice(replies | dict.fromkeys(right))


def yes_or_no(right: bool, otherwise: str) -> Judge:
    return any_of(dict.fromkeys(["yes", "no"], otherwise), "yes" if right else "no")


class InParts(Exercise):
    """An exercise whose parts (a), (b) and so on each take a word or a number."""

    def __init__(self, question: str, judges: list[Judge], **rest: Any) -> None:
        self.judges = judges
        self.boxes = {letter: f"({letter})" for letter in "abcde"[: len(judges)]}
        super().__init__(question, self._judge_each, **rest)

    def _judge_each(self, *answers: Any) -> Feedback:
        return combined(self.parts, list(map(judged, self.judges, answers)))

    def spread(self, answer: Any) -> list[Any]:
        return labelled(answer, list(self.boxes), LETTER) or number_list(answer)


def overlap(given: Set[Any], right: Set[Any]) -> float:
    """The score of a set: an item too many costs as much as one too few."""
    return len(given & right) / len(given | right) if given or right else 1.0


def set_verdict(given: Set[Any], right: Set[Any], about: Callable[[Any], str]) -> Feedback:
    """`about` explains an item that should not be in the set."""
    score, missing = overlap(given, right), len(right - given)
    if given - right:
        return Feedback(Status.WRONG, about(min(given - right)), score)
    if missing and not given:
        return Feedback(Status.WRONG, "There is at least one.")
    if missing:
        more = "is 1 more" if missing == 1 else f"are {missing} more"
        return Feedback(Status.SO_FAR, f"There {more}.", score)
    return RIGHT


def some_points(points: Points, right: Iterable[int], about: Callable[[int], str]) -> Judge:
    """A set of points. `about` explains one that should not be in it."""
    rows = set(map(int, right))

    def look_again(row: int) -> str:
        return f"Look again at {points.name(row)}. {about(row)}"

    return lambda answer: set_verdict(read_points(points, answer), rows, look_again)


def misplaced(labels: Ints, order: list[int], groups: list[set[int]]) -> dict[int, int | None]:
    """The points that are in the wrong place, each with an earlier point that shows it, if any.

    Each point is judged by those before it in `order`. So if two clusters are merged, only the
    point that should have opened the second is wrong, and the rest follow it rightly.
    """
    faults: dict[int, int | None] = {}
    for position, row in enumerate(order):
        homes = [group for group in groups if row in group]
        earlier = order[:position]
        mates = [q for q in earlier if labels[q] == labels[row]]
        if len(homes) != int(labels[row] >= 0):
            faults[row] = None
        elif homes and homes[0].isdisjoint(mates):
            witnesses = mates or [q for q in earlier if q in homes[0]]
            if sound := [q for q in witnesses if q not in faults]:
                faults[row] = sound[0]
    return faults


def some_clusters(
    points: Points, labels: Ints, order: list[int], about: Callable[[int, int | None], str]
) -> Judge:
    """Clusters, in any order. `about` explains a misplaced point, given its witness."""

    def judge(answer: Any) -> Feedback:
        groups, name = read_groups(points, answer), points.name
        faults = misplaced(labels, order, groups)
        if not faults:
            return RIGHT
        score, (row, other) = 1 - len(faults) / len(order), next(iter(faults.items()))
        placed = {q for group in groups for q in group}
        untouched = set(labels.tolist()) - {-1} - {labels[q] for q in placed}
        if groups and all(labels[q] in untouched for q in faults):
            return Feedback(Status.SO_FAR, f"Find {count(len(untouched), 'more cluster')}.", score)
        if groups and placed.isdisjoint(order[order.index(row) :]):
            return Feedback(Status.SO_FAR, f"Place {count(len(faults), 'more point')}.", score)
        if sum(row in group for group in groups) > 1:
            fault = f"{name(row)} is in more than one of your clusters."
        elif row not in placed:
            fault = f"Look again at {name(row)}, which you left out. {about(row, None)}"
        elif other is None:
            fault = f"Look again at {name(row)}. {about(row, None)}"
        elif len(groups) == len(placed):
            fault = 'Each of your clusters has one point. Write them as in "P Q S; R T".'
        else:
            verb = "belong" if labels[row] == labels[other] else "do not belong"
            fault = f"{name(other)} and {name(row)} {verb} together. {about(row, other)}"
        return Feedback(Status.WRONG, fault, score)

    return judge


def role_reason(run: DbscanRun, row: int) -> str:
    """Why a point is core, border or noise."""
    return role(run, row, row).reason + (" So it is core." if run.is_core[row] else "")


def cut_reason(run: Ordering, cut: float, row: int) -> str:
    """The cut's rule, applied to one point."""

    def shown(height: float) -> str:
        return setting(cut) if height == cut else told_apart(height, cut)[0]

    reach, core = run.reachability[row], run.core_distance[row]
    bar = f"The bar of {run.points.name(row)} is {shown(reach)}"
    if within(reach, cut):
        return f"{bar}, not above the cut, so it joins the current cluster."
    if within(core, cut):
        return (
            f"{bar}, above the cut, but its core distance of {shown(core)} is not: it opens a "
            "cluster."
        )
    return f"{bar} and its core distance {shown(core)}, both above the cut: it is noise."
