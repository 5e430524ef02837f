"""The exercises of lesson 4."""

from typing import Any

from ..algorithms.checks import whole_number
from ..algorithms.definitions import Reach
from ..algorithms.optics import optics
from ..data.datasets import bridge, eight_points
from .answers import read_number
from .checking import Exercise, Judge
from .faults import core_fault, reach_fault
from .pictures import walk_plot

_run = optics(eight_points(), eps=4, min_pts=4)


def _core_of_d(answer: Any) -> str | None:
    fault = core_fault(_run, _run.points.row("D"), read_number(answer))
    return fault.nudge if fault else None


def _reachability(source: str, target: str) -> Judge:
    reach = Reach(_run.points, _run.density, *map(_run.points.row, (source, target)))
    return lambda answer: reach_fault(reach, read_number(answer))


core = Exercise(
    "What is the core distance of D?",
    _core_of_d,
    clue="Sort the distances from D, starting with its own 0. Equal distances each take a place.",
    answer=3.61,
    why="The distances from D start 0, 3, 3.61, 3.61, and the 4th of these is √13 = 3.61.",
    run=_run,
)

e_from_g = Exercise(
    "What is the reachability of E from G?",
    _reachability("G", "E"),
    clue="G is the source. Its nearest other points are E, C and H, and exactly ε is inside.",
    answer=4,
    why="The core distance of G is 4, and E is 3.16 away: max(4, 3.16) = 4.",
    run=_run,
)

g_from_h = Exercise(
    "What is the reachability of G from H?",
    _reachability("H", "G"),
    clue="Count the points within ε of H before you measure anything.",
    answer="undefined",
    why="H is not core, so nothing has a reachability from it, however near.",
    run=_run,
)


def _first_to_break(answer: Any) -> str | None:
    min_pts = whole_number(read_number(answer), "MinPts")
    if min_pts < 4:
        return "The points on the trail are still core at 0.5, so it holds. Raise MinPts."
    return None if min_pts == 4 else "The trail is broken, but it broke sooner. Lower MinPts."


trail = Exercise(
    "With the cut at 0.5, what is the smallest MinPts that breaks the trail?",
    _first_to_break,
    clue="A point on the trail has only two others within 0.5. When does it stop being core?",
    answer=4,
    why="A point on the trail has 3 points within 0.5, itself included. From MinPts = 4 on, its "
    "core distance is above the cut, and so is every step from it.",
    picture=lambda _: walk_plot(optics(bridge(), min_pts=4), 0.5),
)
