"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996), as a generator of events."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from .arrays import Ints
from .neighbours import Neighbourhoods

NOISE, UNSEEN = -1, -2

# The phase, the current point, whether it is core, and the points that it brought in.
Event = tuple[str, int, bool, Ints]


def walk(neighbourhood: Neighbourhoods, min_pts: int, labels: Ints) -> Iterator[Event]:
    """Fill in `labels`, which start as UNSEEN, by growing a cluster from each unseen core point."""
    cluster, nobody = 0, np.empty(0, dtype=np.intp)
    for start in range(len(labels)):
        if labels[start] != UNSEEN:
            continue
        labels[start] = NOISE  # for now: a core point, even itself, may claim it
        phase, frontier = "visit", deque([start])
        while frontier:
            p = frontier.popleft()
            neighbours, _ = neighbourhood(p)
            is_core, claimed = len(neighbours) >= min_pts, nobody
            if is_core:  # only a core point brings its neighbours in
                claimed = neighbours[labels[neighbours] < 0]
                # A noise point is known not to be core, so it need not be looked at again.
                frontier.extend(claimed[labels[claimed] == UNSEEN].tolist())
                labels[claimed] = cluster
            yield phase, p, is_core, claimed
            phase = "expand"
        if labels[start] != NOISE:
            cluster += 1
