"""The exercises of lesson 5."""

from typing import Any

from ..algorithms.optics_run import optics
from ..data.datasets import eight_points, ten_points
from .answers import point_list, read_point
from .exercise import Exercise
from .judges import Judge
from .order import check_order

_run = optics(ten_points(), eps=3, min_pts=2, count_self=False)
_from_d = optics(eight_points(), eps=4, min_pts=4, prefer=["D"])


def _the_point(right: str, replies: dict[str, str], otherwise: str) -> Judge:
    def judge(answer: Any) -> str | None:
        name = _run.points.name(read_point(_run.points, answer))
        return None if name == right else replies.get(name, otherwise)

    return judge


first_slip = Exercise(
    "Which point has the wrong key in the circulating table?",
    _the_point(
        "(2, 1)",
        {"(2, 2)": "(2, 2) is offered 1, which beats its 1.41. That change is right."},
        "Only (2, 1) and (2, 2) are in the queue at that moment.",
    ),
    clue="Compare each key with what it was one row earlier. In which direction may a key move?",
    answer="(2, 1)",
    why="(2, 1) had the key 1, and the table overwrites it with the offer of 1.41. Keys only fall.",
    run=_run,
)

second_slip = Exercise(
    "Which point should have entered the queue, but never does?",
    _the_point(
        "(3, 8)",
        {
            "(10, 10)": "Its nearest point is (6, 6), at 5.66. That is beyond ε, so it gets no "
            "offer."
        },
        "That point is in the table's queue, or starts a group. Look at the last two points.",
    ),
    clue="Measure from (5, 6) to each of the last two points, and compare with ε = 3.",
    answer="(3, 8)",
    why="(3, 8) is √8 = 2.83 from the core point (5, 6), so it enters the queue with that key.",
    run=_run,
)


def _walk_from_d(answer: Any) -> str | None:
    ordering = point_list(_from_d.points, answer, "The ordering")
    if not ordering or read_point(_from_d.points, ordering[0]) != _from_d.ordering[0]:
        return "Any point is a legal start, but this exercise starts at D."
    verdict = check_order(_from_d, ordering)
    if verdict.ok:
        return None
    return str(verdict) if verdict.heading == "Right so far" else verdict.message


from_d = Exercise(
    "What is the ordering, if the walk starts at D?",
    _walk_from_d,
    clue="D's core distance is 3.61, so A, B and C all enter with that key. Take any one of them, "
    "and let it make its offers before you take the next.",
    answer="D A B C E F G H",
    why="Each time, a point with the smallest key is taken. Ties allow more than one such "
    "ordering.",
    run=_from_d,
)
