"""The exercises of lesson 1."""

import numpy as np

from ..algorithms.dbscan import dbscan
from ..data.datasets import letters
from .checking import Exercise
from .judges import InParts, a_choice, a_number, role_reason, some_points, yes_or_no
from .pictures import dbscan_plot

_run = dbscan(letters(), eps=2.5, min_pts=4)
_line = dbscan([0, 2, 3, 4, 7], eps=2, min_pts=4)

neighbourhood = Exercise(
    "How many points are in the ε-neighbourhood of the point at 2?",
    a_number(
        len(_line.neighbourhood(1)[0]),
        {
            3: "Did you count the point itself? It is at distance 0.",
            2: "0 and 4 are exactly ε away, and a point at exactly ε is inside.",
            1: "The point itself counts, and so does a point at exactly ε.",
        },
        "Count the points from 2 − ε to 2 + ε, both ends included.",
    ),
    clue="Write down all five distances from the point at 2, and keep those that are 2 or less.",
    answer=4,
    why="They are 0, 2, 3 and 4: the point itself counts, and so do the two at exactly ε.",
    run=_line,
)

_six = dbscan(dict(zip("PQRSTU", (0, 1, 2, 4, 6, 9), strict=True)), eps=2, min_pts=4)

borders = Exercise(
    "Which of the six points are border points?",
    some_points(
        _six.points, np.flatnonzero(_six.roles == "border"), lambda row: role_reason(_six, row)
    ),
    clue="Find the core points first: there is only one. Who else is within ε of it?",
    answer="P Q S",
    why="R is the only core point, and P, Q and S are within ε of it. T is near S, but S is "
    "not core.",
    run=_six,
    picture=lambda _: dbscan_plot(_six),
)

connected = Exercise(
    "Are A and K density-connected?",
    a_choice(
        {
            "yes": "A is connected to G, and G to K. But one core point must reach both A and K, "
            "and its chain would have to go on from G. Is G core?",
            "no": None,
        }
    ),
    clue="Every route from the left group to the right one passes through G. What is G's role?",
    answer="no",
    why="G is a border point, so every chain stops there. No core point reaches both A and K.",
    run=_run,
)

properties = InParts(
    "Is being within ε of each other (a) symmetric, (b) transitive?",
    [
        yes_or_no(True, "The distance from p to q is the distance from q to p."),
        yes_or_no(False, "Try three points in a row, each exactly ε from the next."),
    ],
    clue="Try it on A, B and D in the first widget.",
    answer=["yes", "no"],
    why="A distance is the same both ways. But A is within ε of B, and B of D, while A is 4.47 "
    "from D. That is why we needed chains.",
)
