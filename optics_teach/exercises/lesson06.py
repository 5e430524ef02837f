"""The exercises of lesson 6."""

from typing import Any

import numpy as np

from ..algorithms.formatting import clusters_and_noise
from ..algorithms.optics import optics
from ..data.datasets import eight_points, mixed_blobs
from .answers import read_number
from .checking import Exercise
from .judges import a_choice, cut_reason, some_points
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
    "If ε falls from 2 to 0.3, what happens to the walls that were above 0.3?",
    a_choice(
        {
            "lower": "ε does not shorten any distance. It only limits how far OPTICS looks.",
            "same": "An offer is never more than ε. Can a point still be reached at more than 0.3?",
            "undefined": None,
        }
    ),
    clue="Move the ε slider of the explorer down, and watch the tallest bars.",
    answer="undefined",
    why="No offer can exceed ε, so each of those walls becomes a fresh start.",
    picture=lambda _: walk_plot(optics(_mixed.points, eps=0.3, min_pts=5)),
)
