"""The exercises of lesson 11."""

from math import inf
from typing import Any

import numpy as np

from ..algorithms.dbscan import DbscanRun, dbscan
from ..algorithms.formatting import listing
from ..algorithms.points import Points
from .answers import number_list, point_list, read_number, read_point
from .checking import Exercise, Feedback, Status
from .judges import InParts, a_number, yes_or_no
from .pictures import dbscan_plot

frontier = Exercise(
    "Would DBSCAN's labels change if it took the newest point of its frontier first?",
    yes_or_no(
        False, "The frontier holds points of one cluster, which is finished before the next starts."
    ),
    clue="Could a point of another cluster ever be waiting in the frontier?",
    answer="no",
    why="DBSCAN has one ε, so all that waits belongs to one cluster, and any order collects it. "
    "OPTICS has seeds of many densities waiting at once, so there the order is everything.",
)

_LINES = Points(range(5), names="ABCDE")
_PROOF = "DBEA"
_TOO_SOON = {
    "A": "A is the conclusion. It needs a core point that reaches both p and r.",
    "B": "B speaks of o, which no line has named yet.",
    "C": "C is false: two connected points can be a long chain apart.",
    "E": "E needs to know that q reaches o.",
}


def _in_order(answer: Any) -> Feedback | str | None:
    lines = [_LINES.name(read_point(_LINES, line)) for line in point_list(_LINES, answer)]
    if len(set(lines)) < len(lines):
        return "Use each line at most once."
    for line, right in zip(lines, _PROOF + " ", strict=False):
        if line != right:
            return _TOO_SOON[line]
    if not lines:
        return 'Give the letters of the lines, as in "A B C D".'
    if len(lines) < len(_PROOF):
        return Feedback(Status.SO_FAR, "The proof is not finished.", len(lines) / len(_PROOF))
    return None


proof = Exercise(
    "Which four lines make the proof, and in which order?",
    _in_order,
    clue="Start from the definition of connected, and use the model proof to turn a chain round.",
    answer="D B E A",
    why="The proof needs q to be core. It fails through a border point, such as G in lesson 1.",
)

claims = InParts(
    "Is each always true? (a) If p reaches q, the two are connected. (b) If two points are "
    "connected, one reaches the other. (c) Every point is connected to itself. (d) Two core points "
    "of one cluster reach each other.",
    [
        yes_or_no(True, "A point that reaches anything is core. Does it reach itself?"),
        yes_or_no(False, "Try two border points of one cluster."),
        yes_or_no(False, "That needs a core point which reaches it. Try a noise point."),
        yes_or_no(
            True, "One core point reaches both, and a chain between core points turns round."
        ),
    ],
    clue="Try each claim on two core points, on two border points, and on noise.",
    answer=["yes", "no", "no", "yes"],
    why="(a) p is core, and reaches both itself and q. (b) A and F are connected, and neither is "
    "core. (c) Nothing reaches noise. (d) Turn one chain round, and join it to the other.",
)


def _on_a_line(answer: Any) -> DbscanRun:
    places = [read_number(place) for place in number_list(answer)]
    if not 0 < len(places) <= 30 or inf in places:
        raise ValueError('Give up to 30 places on the line, as in "0 0.5 1 3".')
    return dbscan(places, eps=1, min_pts=4)


def _has_a_small_cluster(answer: Any) -> str | None:
    sizes = np.bincount(_on_a_line(answer).labels + 1)[1:].tolist()
    if not sizes:
        return "No point is core there. A core point needs 3 others within 1."
    if min(sizes) < 4:
        return None
    if len(sizes) == 1:
        return f"That is one cluster of {sizes[0]}. It takes a second to lose a point to."
    return (
        f"Those clusters have {listing(sizes, most=8)} points. Can one take a point from another?"
    )


counterexample = Exercise(
    "Which points on a line give a cluster of fewer than 4 points, with ε = 1 and MinPts = 4?",
    _has_a_small_cluster,
    clue="A cluster can lose a border point to an earlier one. So make two clusters that share a "
    "point, and keep that point from being core.",
    answer="0 0 1 2 3 4 4",
    why="A core point of the small cluster has 4 points in its neighbourhood, but an earlier "
    "cluster has already taken a border point from among them.",
    picture=lambda places: dbscan_plot(_on_a_line(places)),
)

cost = InParts(
    "With ε = ∞, 10,000 points take 2 seconds. (a) How many seconds will 30,000 take? (b) Would an "
    "index make the time grow more slowly?",
    [
        a_number(
            2 * 3**2,
            {6: "There are 3 times the queries, and each is 3 times as long."},
            "Every point is measured against every point.",
        ),
        yes_or_no(False, "An index skips the points that are beyond ε. How many are those?"),
    ],
    clue="With ε = ∞, every neighbourhood holds all n points.",
    answer=[18, "no"],
    why="Three times the points make nine times the pairs. No index can shorten an answer that "
    "lists every point.",
)
