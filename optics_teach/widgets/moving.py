"""Points with one of them somewhere else."""

import numpy as np

from ..algorithms.formatting import coordinates
from ..algorithms.points import Points


def moved(points: Points, row: int, place: list[float]) -> Points:
    array, names = np.array(points), list(points.names or ())
    # A point that is called (1, 2) must not keep that name somewhere else.
    if names and names[row].rstrip("′") == coordinates(array[row]):
        names[row], name = "", coordinates(place)
        while name in names:
            name += "′"
        names[row] = name
    array[row] = place
    return points.with_rows(array, names or None)
