"""The exercises of lesson 3."""

from typing import Any

import numpy as np

from ..algorithms.dbscan import dbscan
from ..algorithms.formatting import clusters_and_noise
from ..algorithms.optics import optics
from ..data.datasets import rings
from .answers import read_number
from .checking import Exercise, Judge
from .judges import InParts, a_choice, a_number, any_of
from .pictures import dbscan_plot

_line = optics([0, 0, 2, 2, 3, 7], min_pts=4)

k_distance = Exercise(
    "What is the k-distance of the first point?",
    a_number(
        _line.core_distance[0],
        {
            3: "Count the duplicate at distance 0 and both points at 2, and stop at the 3rd other "
            "point.",
            7: "That fits skipping zeros and repeated distances. Every point counts.",
        },
        "Sort the distances to the other five points, and take the 3rd.",
    ),
    clue="MinPts = 4 counts the point itself, so you need the 3rd nearest other point.",
    answer=2,
    why="The other points are 0, 2, 2, 3 and 7 away, and the 3rd of these is 2.",
    run=_line,
)


def _two_rings(answer: Any) -> str | None:
    labels = dbscan(rings(), read_number(answer), min_pts=8).labels
    outer, inner = (set(ring[ring >= 0]) for ring in np.split(labels, 2))
    if outer & inner:
        return f"That gives {clusters_and_noise(labels)}: the rings have merged. Try a smaller ε."
    if len(outer) == len(inner) == 1 and np.mean(labels < 0) < 0.1:
        return None
    return f"That gives {clusters_and_noise(labels)}: the outer ring is not whole. Try a larger ε."


two_rings = Exercise(
    "Which ε makes each ring one cluster, with MinPts = 8?",
    _two_rings,
    clue="Read the height at which the steep part of the curve turns into the gentle slope.",
    answer=0.26,
    why="Most points are core at that ε, and no chain of them crosses the gap between the rings.",
    picture=lambda eps: dbscan_plot(dbscan(rings(), read_number(eps), min_pts=8)),
)

score = Exercise(
    "Two settings have silhouettes of 0.9 and 0.7. Is the first the better clustering?",
    a_choice(
        {
            "yes": "It may have called most points noise, or cut one long cluster into round bits.",
            "no": "It may be. What else would you need to see?",
            "cannot tell": None,
        }
    ),
    clue="Think of what won the grid search on the rings.",
    answer="cannot tell",
    why="The score ignores noise and rewards roundness. Look at the share of noise and the "
    "picture.",
)


def _goes(right: str, otherwise: str) -> Judge:
    return any_of(dict.fromkeys(["down", "up", "either"], otherwise), right)


predict = InParts(
    "If it changes at all, which way does each go: (a) the number of noise points, as ε grows; "
    "(b) the same, as MinPts grows; (c) the number of clusters, as ε grows?",
    [
        _goes("down", "A wider circle never holds fewer points. Can a core point stop being core?"),
        _goes("up", "Asking for more neighbours never makes a point core."),
        _goes("either", "Think of ε = 0, of a good ε, and of a huge one."),
    ],
    clue="Ask first what happens to the core points. Then try it in the explorer.",
    answer=["down", "up", "either"],
    why="A larger ε only adds core points and steps, and a larger MinPts only removes core points. "
    "But what is added can start a cluster, or join two into one.",
)
