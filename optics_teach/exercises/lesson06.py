"""The exercises of lesson 6."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..algorithms import Floats
from ..algorithms.formatting import clusters_and_noise
from ..algorithms.optics import optics
from ..data.datasets import eight_points, mixed_blobs
from .answers import number_list, read_number
from .checking import RIGHT, Exercise, Feedback, Status
from .judges import InParts, a_choice, any_of, cut_reason, some_points
from .match_problems import STRAYS, Disc, scattered
from .orderings import check_order
from .pictures import walk_plot

_eight = optics(eight_points(), eps=4, min_pts=4)
_mixed = optics(mixed_blobs(), eps=2, min_pts=5)

noise = Exercise(
    "Which of the eight points are noise, with the cut at 2.5?",
    some_points(
        _eight.points, np.flatnonzero(_eight.cut(2.5) < 0), lambda row: cut_reason(_eight, 2.5, row)
    ),
    clue="Five bars are above the cut. For each, look up the core distance in the table.",
    answer="A D G H",
    why="B's bar is above the cut too, but its core distance of 2 is not, so B opens the cluster.",
    run=_eight,
    picture=lambda _: walk_plot(_eight, 2.5),
)


def _two_of_three(answer: Any) -> str | None:
    labels = _mixed.cut(read_number(answer))
    noise, *sizes = np.bincount(labels + 1)
    large = sum(size >= 80 for size in sizes)
    if large == 2 and noise >= 50:
        return None
    way = "Raise" if noise >= 50 else "Lower"
    return (
        f"That cut gives {clusters_and_noise(labels)}, and {large} of 80 points or more. {way} it."
    )


two_of_three = Exercise(
    "Which cut keeps two clusters of 80 points or more, and leaves at least 50 points as noise?",
    _two_of_three,
    clue="The loose blob is the valley with the highest floor. Cut above that floor, with "
    "about a third of that valley's bars under the cut.",
    answer=0.25,
    why="That cut asks for a density that the two tighter blobs have, and much of the third lacks.",
    run=_mixed,
    picture=lambda cut: walk_plot(_mixed, read_number(cut)),
)

smaller_eps = Exercise(
    "If ε falls from 2 to 0.3, what happens to the walls between the blobs?",
    a_choice(
        {
            "lower": "ε does not shorten any distance. It only limits how far OPTICS looks.",
            "same": "An offer is never more than ε. Can a point still be reached at more than 0.3?",
            "undefined": None,
        }
    ),
    clue="Move the ε slider of the explorer down, and watch the tallest bars.",
    answer="undefined",
    why="No offer can exceed ε, so the walk has to start afresh to cross such a wall.",
    picture=lambda _: walk_plot(optics(_mixed.points, eps=0.3, min_pts=5)),
)

_line = optics(dict(zip("ABCDEFG", (0, 1, 2, 8, 10, 12, 30), strict=True)), min_pts=2)


def _seven_bars(answer: Any) -> Feedback:
    verdict = check_order(_line, _line.ordering, number_list(answer) or [...])
    if verdict.ok:
        return RIGHT if verdict.score == 1 else Feedback(Status.WRONG, "Give the seven bars.")
    return replace(verdict, score=2 * verdict.score - 1)  # the ordering was given


sketch = Exercise(
    "What are the bars of points at 0, 1, 2, 8, 10, 12 and 30, from the left, with MinPts = 2?",
    _seven_bars,
    clue="With MinPts = 2 the core distance never wins the max, so each bar is a plain gap.",
    answer="inf 1 1 6 2 2 18",
    why="A low valley, a wall as high as the gap, a higher valley, and an outlier at the end.",
    run=_line,
    picture=lambda _: walk_plot(_line),
)

# The gallery. Each set has 120 points, so that no plot is known by its length.
_SHAPES = {
    "ring": [Disc(0, 0, 1.6, 40), *(Disc(7, 4.5 * k, 0.1, 1) for k in range(80))],
    "bridge": [
        *(Disc(6.3, degrees, 2, 55) for degrees in (0, 180)),
        *(Disc(x, 0, 0, 1) for x in np.linspace(-3.7, 3.7, 10)),
    ],
    "nested": [Disc(0, 0, 7, 70), Disc(3, 0, 0.6, 25), Disc(3, 180, 0.6, 25)],
    "outliers": [
        *(Disc(4, degrees, 2, 57) for degrees in (0, 180)),
        *STRAYS,
    ],
}
_SIGNS = {
    "ring": "two flat floors, of which the higher holds two thirds of the points",
    "bridge": "two like valleys, with a low, wide hump between them",
    "nested": "two deep valleys, sunk into one higher floor",
    "outliers": "two like valleys, and a few tall bars that stand on no floor",
}
sets = {name: scattered(discs, np.random.RandomState(0)) for name, discs in _SHAPES.items()}


def _bars(name: str, from_the_middle: bool) -> Floats:
    from_middle = np.linalg.norm(sets[name], axis=1)
    start = from_middle.argmin() if from_the_middle else np.abs(from_middle - 6.3).argmin()
    return optics(sets[name], min_pts=5, prefer=[int(start)]).reachability_list


_SHOWN = [("nested", True), ("ring", False), ("outliers", False), ("ring", True), ("bridge", False)]
plots = {f"({letter})": _bars(*shown) for letter, shown in zip("abcde", _SHOWN, strict=True)}


_REPLIES = {name: f"That set would give {_SIGNS[name]}." for name in sorted(_SIGNS)}

gallery = InParts(
    "Which set of points made each plot?",
    [any_of(_REPLIES, name) for name, _ in _SHOWN],
    clue="Count the valleys, compare their floors, and see how many bars each wall is wide.",
    answer=[name for name, _ in _SHOWN],
    why="The ring made two of them: from a start on the ring, and from one in the middle. Its "
    "valleys changed places, and kept their floors and widths.",
)
