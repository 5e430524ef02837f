"""Points, OPTICS, DBSCAN and what is read from their runs. Here are the arrays that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array read-only, so that sorting a result cannot spoil the run it came from."""
    array.flags.writeable = False
    return array
