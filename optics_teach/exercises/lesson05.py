"""The exercises of lesson 5."""

from typing import Any

from ..algorithms.optics import optics
from ..data.datasets import eight_points, ten_points
from .answers import as_list, point_list, read_point
from .checking import Exercise, Feedback
from .judges import Judge
from .orderings import check_order

_run = optics(ten_points(), eps=3, min_pts=2, count_self=False)
_from_g = optics(eight_points(), eps=4, min_pts=4, prefer=["G"])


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


def _walk_from_g(answer: Any) -> Feedback | str | None:
    if not isinstance(answer, list | tuple) or len(answer) != 2:
        return "Give both lists, as [ordering, reachability]."
    ordering = point_list(_from_g.points, answer[0], "The ordering")
    if not ordering or read_point(_from_g.points, ordering[0]) != _from_g.ordering[0]:
        return "Any point is a legal start, but this exercise starts at G."
    verdict = check_order(_from_g, ordering, as_list(answer[1], "reachability"))
    return None if verdict.ok else verdict


from_g = Exercise(
    "What are the ordering and the reachability list, if the walk starts at G?",
    _walk_from_g,
    clue="G's core distance is 4, so C, E and H all enter with that key. Take any one of them, "
    "and let it make its offers before you take the next.",
    answer=["G C B A E F D H", "inf 4 2 2 2 2 3.16 4"],
    why="H waits to the end with its key of 4, while the others fall. Ties allow other orders too.",
    run=_from_g,
    parts=("Ordering", "Reachability"),
)
