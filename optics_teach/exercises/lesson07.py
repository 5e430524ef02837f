"""The exercises of lesson 7."""

from typing import Any

from ..algorithms.checks import whole_number
from ..algorithms.formatting import count
from ..algorithms.optics import optics
from ..algorithms.tree import Tree
from ..data.datasets import nested
from .answers import read_number, read_point
from .checking import Exercise
from .judges import InParts, a_choice, a_number
from .pictures import tree_plot

_run = optics(nested(), min_pts=10)
TOWN, CLOUD = (0, 279), (280, 399)  # their first and last positions in the plot

steep = Exercise(
    "With ξ = 0.1, how high can the bar after a bar of 2 be, if the step down is to be steep?",
    a_number(
        2 * (1 - 0.1),
        {
            1.9: "ξ is a share of the taller bar, not a fixed amount.",
            0.2: "That is the size of the drop. What height is left?",
        },
        "The bar must fall by at least a tenth of its height.",
    ),
    clue="A tenth of 2 is 0.2.",
    answer=1.8,
    why="It must fall by a tenth, to 2 × 0.9 = 1.8. So the test works the same at every density.",
)


def _tree(min_size: Any) -> Tree:
    return _run.xi(0.1, whole_number(read_number(min_size), "min_size", least=2))


def _town_and_cloud(answer: Any) -> str | None:
    leaves = _tree(answer).leaves
    if leaves == [TOWN, CLOUD]:
        return None
    found = f"That leaves {count(len(leaves), 'cluster')}."
    if any(last - first < TOWN[1] for first, last in leaves if first < CLOUD[0]):
        return f"{found} A valley inside the town still counts as big enough. Raise min_size."
    return f"{found} The cloud no longer counts as big enough. Lower min_size."


coarser = Exercise(
    "Which min_size makes the town and the cloud the only leaves?",
    _town_and_cloud,
    clue="The printed tree gives the size of every valley. Rule out every valley inside the "
    "town, but not the cloud.",
    answer=100,
    why="The knots' valleys are now too small to count, so the town has nothing inside it.",
    run=_run,
    picture=lambda min_size: tree_plot(_tree(min_size)),
)

unlabelled = Exercise(
    "Are the points that tree.labels marks −1 outliers?",
    a_choice(
        {
            "yes": "Find them in the picture. Is there a bracket under their bars?",
            "no": None,
        }
    ),
    clue="The labels come from the leaves alone, and the town is not a leaf.",
    answer="no",
    why="They belong to the town, but to none of its knots. Flat labels cannot say that; a "
    "tree can.",
    run=_run,
)

_places = (0, 4, 8, 13, 22, 27, 31, 35, 55, 63, 70, 78)
_dozen = optics(dict(zip("ABCDEFGHIJKL", _places, strict=True)), min_pts=2)


def _climbs_steeply(answer: Any) -> str | None:
    name = _dozen.points.name(read_point(_dozen.points, answer))
    replies = {
        "H": None,
        "I": "A steep step up ends at I. Name it by its left bar.",
        "L": "That is the last, up to the ∞ after the plot. There is one more.",
    }
    return replies.get(name, f"The bar after {name} is not at least twice as high.")


steeper = InParts(
    "With ξ = 0.5, (a) where does a steep step up start, and (b) how many leaves are there?",
    [
        _climbs_steeply,
        a_number(
            len(_dozen.xi(0.5, 3).leaves),
            {3: "The wall at E is no longer steep: 5 is more than half of 9."},
            "A valley runs from a steep step down to a steep step up. After L comes ∞.",
        ),
    ],
    clue="Now the lower bar must be at most half of the higher.",
    answer=["H", 2],
    why="Only 4 to 20 and the end still climb steeply. A to H are one leaf, and I to L the other.",
    run=_dozen,
    picture=lambda *_: tree_plot(_dozen.xi(0.5, 3)),
)
