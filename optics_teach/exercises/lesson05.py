"""The exercises of lesson 5."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..algorithms.optics import optics
from ..data.datasets import eight_points, ten_points
from .answers import as_list, one_point_each, read_point
from .checking import RIGHT, Exercise, Feedback, Judge, Status
from .judges import InParts, a_number
from .orderings import WrittenWalk, check_order
from .pictures import walk_plot

_run = optics(ten_points(), eps=3, min_pts=3)
_from_g = optics(eight_points(), eps=4, min_pts=4, prefer=["G"])


def _the_point(right: str, replies: dict[str, str], otherwise: str) -> Judge:
    def judge(answer: Any) -> str | None:
        name = _run.points.name(read_point(_run.points, answer))
        return None if name == right else replies.get(name, otherwise)

    return judge


_TAKE_THE_MAX = "The offer is max(3, distance), and it counts only if it is below the old key."

offers = InParts(
    "A point with core distance 3 makes its offers. X is 2 away and has the key 5, Y is 4 away and "
    "has the key 3.5, and Z is 4 away and not in the queue. What are their keys now?",
    [
        a_number(
            3,
            {2: "No offer is below the core distance.", 5: "X gets a better offer."},
            _TAKE_THE_MAX,
        ),
        a_number(3.5, {4: "That is the offer. May a key go up?"}, _TAKE_THE_MAX),
        a_number(4, {3: "Z is farther than the core distance."}, _TAKE_THE_MAX),
    ],
    clue=_TAKE_THE_MAX,
    answer=[3, 3.5, 4],
    why="X falls to max(3, 2) = 3. Y is offered 4, and keeps its 3.5. Z enters at max(3, 4) = 4.",
)

_from_the_edge = optics(ten_points(), eps=3, min_pts=3, prefer=["(3, 8)"])

other_start = Exercise(
    "If the walk starts at (3, 8), what is the second bar?",
    a_number(
        _from_the_edge.reachability_list[1],
        {8**0.5: "That is the distance to (5, 6). But only a core point makes offers."},
        "Count the points within ε of (3, 8). What is in the queue after it?",
    ),
    clue="Only (5, 6) is within ε of (3, 8).",
    answer="undefined",
    why="(3, 8) is not core, so it makes no offers, and the second point is a fresh start too. "
    "Nothing can lower the bar of (3, 8) later: a processed point gets no more offers.",
    run=_from_the_edge,
    picture=lambda _: walk_plot(_from_the_edge),
)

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
        "The table reaches that point, or rightly starts afresh there. Look at its last two.",
    ),
    clue="Measure from (5, 6) to each of the last two points, and compare with ε = 3.",
    answer="(3, 8)",
    why="(3, 8) is √8 = 2.83 from the core point (5, 6), so it enters the queue with that key.",
    run=_run,
)


class _TwoLists(Exercise):
    boxes = {"ordering": "Ordering", "reachability": "Reachability"}

    def are_one_list(self, answers: Sequence[Any]) -> bool:
        return one_point_each(self.run.points, answers)

    def spread(self, answer: Any) -> list[Any]:
        """[ordering, reachability], its text, or two lines; or else the ordering alone."""
        with suppress(ValueError, SyntaxError, TypeError):
            answer = ast.literal_eval(answer.strip()) if isinstance(answer, str) else answer
        items = answer.strip().splitlines() if isinstance(answer, str) else as_list(answer)
        return items if len(items) == 2 and not self.are_one_list(items) else [answer]


def _walk_from_g(ordering: Any, reachability: Any) -> Feedback | str:
    entries = WrittenWalk(_from_g, ordering).readable
    if entries and entries[0].row != _from_g.ordering[0]:
        return "Any point is a legal start, but this exercise starts at G."
    verdict = check_order(_from_g, ordering, ... if reachability is None else reachability)
    if not verdict.ok:
        return verdict
    if verdict.score < 1:
        return Feedback(Status.SO_FAR, "Now give the reachability list.", verdict.score)
    return RIGHT


from_g = _TwoLists(
    "What are the ordering and the reachability list, if the walk starts at G?",
    _walk_from_g,
    clue="G's core distance is 4, so C, E and H all enter with that key. Take any one of them, "
    "and let it make its offers before you take the next.",
    answer=["G C B A E F D H", "inf 4 2 2 2 2 3.16 4"],
    why="G offers C, E and H the same key of 4, so any of them may go second. The key of H never "
    "falls, since G is its only neighbour.",
    run=_from_g,
    picture=lambda ordering, _: walk_plot(WrittenWalk(_from_g, ordering).run),
)
