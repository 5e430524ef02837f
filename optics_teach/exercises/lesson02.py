"""The exercises of lesson 2."""

import numpy as np

from ..algorithms.dbscan import dbscan
from ..data.datasets import letters
from .checking import Exercise
from .judges import a_choice, a_number, role_reason, some_points
from .pictures import dbscan_plot

_line = dbscan(dict(zip("ABCDEFG", (0, 1, 2, 3, 5, 7, 12), strict=True)), eps=2, min_pts=4)
_three = dbscan(letters(), eps=2.5, min_pts=3)

by_hand = Exercise(
    "Which points end up in cluster 0?",
    some_points(
        _line.points, np.flatnonzero(_line.labels == 0), lambda row: role_reason(_line, row)
    ),
    clue="A point that is called noise can be reclaimed, a point at exactly ε is a neighbour, and "
    "only a core point brings its neighbours in.",
    answer="A B C D E",
    why="B, C and D are core. A is reclaimed by B, and E is exactly ε from D. E is not core, so it "
    "does not bring in F.",
    run=_line,
    picture=lambda _: dbscan_plot(_line),
)

bridge = Exercise(
    "How many clusters do the letters form with MinPts = 3?",
    a_number(
        _three.labels.max() + 1,
        {2: "Count the neighbourhood of G again. Is G still a border point?"},
        "Lowering MinPts makes more points core. Which one matters most?",
    ),
    clue="G has E, H and itself within ε.",
    answer=1,
    why="G is now core, so it passes the cluster on from E to H, and the two become one.",
    run=_three,
    picture=lambda _: dbscan_plot(_three),
)

order = Exercise(
    "If the rows are shuffled, which kind of point can move from one group to another?",
    a_choice(
        {
            "core": "Two core points within ε of each other share a cluster, whichever comes "
            "first.",
            "border": None,
            "noise": "Noise has no core point within ε, and shuffling moves no point.",
        }
    ),
    clue="Which point changed sides when the rows were reversed, and what was its role?",
    answer="border",
    why="Only a border point within reach of two clusters depends on the order. The first "
    "takes it.",
)
