"""The exercises of lesson 12."""

from ..algorithms.optics import optics
from .checking import Exercise
from .judges import InParts, a_number, any_of
from .pictures import tree_plot

merge = Exercise(
    "P to W have the bars ∞ 2 1 6 1 3 9 2. At what height do Q and U first share a cluster?",
    a_number(
        6,
        {
            3: "That joins U to T. What stands between Q and U?",
            9: "That wall comes after U, so it does not part them.",
        },
        "The cut must clear every bar after that of Q, up to that of U.",
    ),
    clue="Lower a cut from above. Which bar is the first to put Q and U in different valleys?",
    answer=6,
    why="It is the highest bar after Q, up to U: the longest edge on the tree's path between them.",
)

_places = (0, 1, 2, 3, 7, 8, 9, 10, 30, 32, 34, 36)
_dozen = optics(dict(zip("ABCDEFGHIJKL", _places, strict=True)), min_pts=2)
_RULE = "Each point adds 1/(the height at which it leaves) − 1/(the valley's wall)."

stability = InParts(
    "What is the stability of (a) A to D, and (b) A to H? (c) How many clusters are kept in all?",
    [
        a_number(4 * (1 / 1 - 1 / 4), {0.75: "That is one point's share."}, _RULE),
        a_number(
            8 * (1 / 4 - 1 / 20),
            {0.2: "That is one point's share.", 7.6: "This valley ends where it splits, at 4."},
            _RULE,
        ),
        a_number(
            len(_dozen.clusters(3).leaves),
            {2: "Set the stability of A to H beside the sum of its two halves."},
            "Keep a valley unless those inside it add up to more. Do not forget I to L.",
        ),
    ],
    clue="A to D exist as a valley from the height 4 down to 1, and A to H from 20 down to 4.",
    answer=[3, 1.6, 3],
    why="4 × (1 − 1/4) = 3, and 8 × (1/4 − 1/20) = 1.6. The halves' 3 + 3 beats 1.6, so both are "
    "kept, and I to L make the third.",
    run=_dozen,
    picture=lambda *_: tree_plot(_dozen.clusters(3)),
)

mutual = InParts(
    "p and q are 3 apart, with core distances 2 and 5. What is (a) the reachability of q from p, "
    "and (b) their mutual reachability?",
    [
        a_number(3, {5: "Only the core distance of the source counts here."}, "It is max(2, 3)."),
        a_number(5, {3: "The core distance of q counts too."}, "Take the largest of all three."),
    ],
    clue="OPTICS asks only that p is core. HDBSCAN asks it of both.",
    answer=[3, 5],
    why="At a radius from 3 to just under 5, q is not core. OPTICS lets it in as a border point, "
    "and HDBSCAN waits until it is core.",
)

_STRENGTHS = {
    "DBSCAN": "DBSCAN gives labels at one radius, which you must know.",
    "OPTICS": "OPTICS gives a plot, in which to see every radius.",
    "HDBSCAN": "HDBSCAN gives labels at several densities, and needs no radius.",
    "single linkage": "Single linkage joins groups along any thin trail.",
}


which = InParts(
    "Which method suits each? (a) Labels every night, unattended, on data of mixed density. "
    "(b) Every place with 20 accidents within 50 m. (c) A first look at a new table.",
    [
        any_of(_STRENGTHS, "HDBSCAN", "OPTICS"),
        any_of(_STRENGTHS, "DBSCAN"),
        any_of(_STRENGTHS, "OPTICS"),
    ],
    clue="Is a radius given? Will anyone look at a picture?",
    answer=["HDBSCAN", "DBSCAN", "OPTICS"],
    why="With nobody to look, let stability choose: HDBSCAN, or OPTICS with clusters(), which is "
    "nearly the same. A question that names its own ε and MinPts is DBSCAN's. To explore, look at "
    "the plot.",
)
