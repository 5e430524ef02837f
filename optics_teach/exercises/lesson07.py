"""The exercises of lesson 7."""

from typing import Any

from ..algorithms.formatting import count
from ..algorithms.optics import optics
from ..data.datasets import nested
from .checking import Exercise
from .judges import a_choice, a_number

_run = optics(nested(), min_pts=10)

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


def _town_and_cloud(answer: Any) -> str | None:
    tree = _run.xi(0.1, answer)
    if tree.leaves == [(0, 279), (280, 399)]:
        return None
    way = "A knot still counts" if (280, 399) in tree.spans else "The cloud no longer counts"
    return f"That leaves {count(len(tree.leaves), 'cluster')}. {way} as big enough."


coarser = Exercise(
    "Which min_size makes the town and the cloud the only leaves?",
    _town_and_cloud,
    clue="The printed tree gives the size of every valley. Rule out the knots, but not the cloud.",
    answer=100,
    why="The knots' valleys are now too small to count, so the town has nothing inside it.",
    run=_run,
)

unlabelled = Exercise(
    "Are the points that tree.labels marks −1 outliers?",
    a_choice(
        {
            "no": None,
            "yes": "Find them in the picture. Is there a bracket under their bars?",
        }
    ),
    clue="The labels come from the leaves alone, and the town is not a leaf.",
    answer="no",
    why="They belong to the town, but to none of its knots. Flat labels cannot say that; a "
    "tree can.",
    run=_run,
)
