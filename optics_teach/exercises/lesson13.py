"""The exercises of lesson 13."""

from functools import cache
from math import sqrt
from typing import Any

import numpy as np

from ..algorithms.optics import OpticsRun, optics
from ..data.datasets import digits
from .answers import read_number
from .checking import Exercise
from .judges import InParts, a_choice, a_number, some_points
from .pictures import walk_plot

contrast = Exercise(
    "One column puts q at 0 from p, and r at 6. Each of 64 more adds 1 to both squared distances. "
    "What is the distance from p to r, divided by that from p to q?",
    a_number(
        sqrt(6**2 + 64) / sqrt(64),
        {
            100 / 64: "Those are the squares. Take their roots.",
            70 / 64: "Square the 6 before you add, and take the roots afterwards.",
        },
        "Add up the squares for each of q and r, take the roots, and divide.",
    ),
    clue="The squared distances are 0 + 64 and 36 + 64.",
    answer=1.25,
    why="They are 10 and 8 away. The real difference is still there, but it is drowned.",
)

cure = Exercise(
    "The blobs are lost among noise columns. What is most likely to bring them back?",
    a_choice(
        {
            "larger MinPts": "That smooths the plot, and this one is too smooth already.",
            "smaller eps": "That only limits the search. No distance changes.",
            "fewer columns": None,
            "standardise": "That would shrink the one column that tells the blobs apart, since it "
            "has the widest spread.",
        }
    ),
    clue="The fault is in the distances themselves. Which choice changes them for the better?",
    answer="fewer columns",
    why="No setting of OPTICS can mend distances that say nothing. Change what is measured.",
)


@cache
def _digits() -> OpticsRun:
    return optics(digits(), min_pts=5)


def _seven_valleys(answer: Any) -> str | None:
    cut = read_number(answer)
    large = np.sum(np.bincount(_digits().cut(cut) + 1)[1:] >= 100)
    if large >= 7:
        return None
    return f"That cut gives {large} of 100 points or more. {'Raise' if cut < 21 else 'Lower'} it."


valleys = Exercise(
    "Which cut gives at least seven clusters of 100 digits or more?",
    _seven_valleys,
    clue="Go above most of the floors, and stay under most of the walls.",
    answer=21,
    why="Only a narrow band of heights works, because the walls are so little above the floors.",
    picture=lambda cut: walk_plot(_digits(), read_number(cut)),
)

_SIMILARITY = "That is the cosine itself. The distance is 1 minus that."
_FORMULA = "Multiply and add the coordinates, divide by both lengths, and take that from 1."

cosine = InParts(
    "What is the cosine distance from (3, 4) to (a) (30, 40), and (b) (4, 3)?",
    [
        a_number(0, {1: _SIMILARITY, 45: "That is the Euclidean distance."}, _FORMULA),
        a_number(1 - 24 / 25, {24 / 25: _SIMILARITY}, _FORMULA),
    ],
    clue="(3, 4) and (4, 3) both have the length 5.",
    answer=[0, 0.04],
    why="The first points the same way, however much longer. For the second, 1 − 24/25 = 0.04.",
)

_seven = optics(dict(zip("ABCDEFG", (0, 1, 2, 9, 30, 31, 32), strict=True)), min_pts=3)

outlier = Exercise(
    "Which of the seven points has the highest outlier score?",
    some_points(
        _seven.points,
        [int(_seven.core_distance.argmax())],
        lambda row: f"Its core distance is only {_seven.core_distance[row]:g}.",
    ),
    clue="The score is the core distance: here, the distance to the 2nd nearest other point.",
    answer="D",
    why="D has a core distance of 8. The bar of E is far taller, but E is in a crowd: it was only "
    "the first of it to be reached.",
    run=_seven,
)
