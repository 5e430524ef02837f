"""Judges for the common kinds of answer. Each says what is wrong, or None if nothing is."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ..algorithms.arrays import Ints
from ..algorithms.formatting import listing
from ..algorithms.points import Points
from .answers import as_list, matches, nearly, point_list, read_number, read_point

Judge = Callable[[Any], str | None]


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
    """The right choice is the one whose reply is None."""

    def judge(answer: Any) -> str | None:
        word = {True: "yes", False: "no"}[answer] if isinstance(answer, bool) else str(answer)
        unknown = f"Answer with one of {listing(list(replies), repr).replace(' and ', ' or ')}."
        return replies.get(
            re.sub(r"^(an?|the) |\.$", "", word.strip().lower()).replace("n't", "nnot"), unknown
        )

    return judge


def read_points(points: Points, answer: Any, what: str = "The answer") -> set[int]:
    return {read_point(points, entry) for entry in point_list(points, answer, what)}


def some_points(points: Points, right: Iterable[int], about: Callable[[int], str]) -> Judge:
    """A set of points. `about` explains one that should not be in it."""
    rows = set(map(int, right))

    def judge(answer: Any) -> str | None:
        given = read_points(points, answer)
        for extra in sorted(given - rows):
            return f"Look again at {points.name(extra)}. {about(extra)}"
        missing = len(rows - given)
        so_far = "Those are right, but there" if given else "There"
        return (
            f"{so_far} {'is 1 more' if missing == 1 else f'are {missing} more'}."
            if missing
            else None
        )

    return judge


def groups_fault(
    points: Points, labels: Ints, answer: Any, about: Callable[[int], str]
) -> str | None:
    """Whether a list of clusters, in any order, is the grouping in `labels`."""
    entries = as_list(answer, "clusters")
    if isinstance(answer, str) and set(entries) <= set(points.names or ()) and ";" not in answer:
        entries = [entries]  # "A B C" is one cluster, not three
    groups = [read_points(points, group, "Each cluster") for group in entries]
    for row, label in enumerate(labels.tolist()):
        homes = [group for group in groups if row in group]
        if len(homes) > 1:
            return f"{points.name(row)} is in two of your clusters. Give it to one."
        if bool(homes) != (label >= 0):
            return f"Look again at {points.name(row)}. {about(row)}"
    for row, label in enumerate(labels.tolist()):
        for other in range(row):
            together = any({row, other} <= group for group in groups)
            if label >= 0 and together != (label == labels[other]):
                pair = f"{points.name(other)} and {points.name(row)}"
                return f"{pair} {'do not ' if together else ''}belong together. {about(row)}"
    return None
