"""OPTICS (Ankerst, Breunig, Kriegel and Sander, 1999), as a generator of events."""

from collections.abc import Iterator
from math import inf

import numpy as np

from .arrays import Floats, Ints
from .neighbours import Neighbourhoods
from .seeds import Seeds

# The phase, the current point, and the number that the phase settled.
Event = tuple[str, int, float]


def walk(neighbourhood: Neighbourhoods, min_pts: int, seeds: Seeds) -> Iterator[Event]:
    """Take every point once, always the one that is easiest to reach from those already taken."""
    for start in seeds.priority.tolist():
        if seeds.is_processed(start):
            continue
        # From here until the queue is empty is the paper's ExpandClusterOrder.
        phase, p = "start", start
        while p is not None:
            reachability = seeds.take(p)  # undefined (inf) on a fresh start
            yield phase, p, reachability

            neighbours, distances = neighbourhood(p)
            core = core_distance(distances, min_pts)
            yield "measure", p, core

            if core < inf:  # only a core point makes offers
                update(seeds, p, core, neighbours, distances)
                yield "update", p, core

            phase, p = "pop", seeds.smallest()


def core_distance(distances: Floats, min_pts: int) -> float:
    """The distance to the MinPts-th point of a neighbourhood, the point itself being the first."""
    if len(distances) < min_pts:
        return inf
    return np.partition(distances, min_pts - 1).item(min_pts - 1)


def update(seeds: Seeds, p: int, core: float, neighbours: Ints, distances: Floats) -> None:
    """Offer each unprocessed neighbour its reachability from p. Keys only fall."""
    offers = np.maximum(core, distances)
    better = (offers < seeds.key.take(neighbours)).nonzero()[0]
    if len(better):
        seeds.set_keys(neighbours[better], offers[better], p)
