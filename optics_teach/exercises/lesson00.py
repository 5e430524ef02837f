"""The exercises of lesson 0."""

from typing import Any

from ..algorithms.formatting import clusters_and_noise
from ..algorithms.optics import optics
from ..data.datasets import nested
from .answers import read_number
from .checking import Exercise
from .judges import a_choice
from .pictures import walk_plot

_run = optics(nested(), min_pts=10)


def _two_groups(answer: Any) -> str | None:
    labels = _run.cut(read_number(answer))
    if labels.min() == 0 and labels.max() == 1:
        return None
    way = "Raise" if labels.min() < 0 else "Lower"
    return f"That cut gives {clusters_and_noise(labels)}. {way} it."


two_groups = Exercise(
    "At what height does the cut give two clusters and no noise?",
    _two_groups,
    clue="The cut must pass over every bar of the plateau, and under the wall before it.",
    answer=2,
    why="After the first bar, only the wall between the town and the cloud is above that cut.",
    run=_run,
    picture=lambda cut: walk_plot(_run, read_number(cut)),
)

result = Exercise(
    "Does OPTICS give 'clusters' or an 'ordering'?",
    a_choice(
        {
            "clusters": "You changed the clusters by dragging a line, and OPTICS did not run "
            "again. What stayed the same?",
            "ordering": None,
        }
    ),
    clue="Which part of the picture never changed while you dragged the cut?",
    answer="ordering",
    why="OPTICS gives an ordering with a bar for each point. Clusters are read from it afterwards.",
)

width = Exercise(
    "Does the width of a valley show the 'area' of its cluster, or its 'number' of points?",
    a_choice(
        {
            "area": "Point along the wide, low valley near the right. How much of the map "
            "does it cover?",
            "number": None,
        }
    ),
    clue="Each point gets one bar, and all bars are equally wide.",
    answer="number",
    why="Each point gets one bar. So a crowd on one small spot makes a wide, low valley.",
)
