"""Whether a cluster is still there when MinPts changes. A chance ripple is not."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Ints
from .run import Ordering
from .tree import Sizes, all_valleys, from_the_bottom

TRUSTED = 0.75  # the least share for which a cluster counts as surviving


def survival(labels: Ints, others: Sequence[Ordering], min_size: int | None) -> Floats:
    """For each cluster, its best overlap with a valley of another run, in the run that has the
    worst. An overlap is the points in both over the points in either: Jaccard's index.

    A lone cluster that holds nine tenths of the points gets NaN. The whole plot is a valley of any
    run, on any data, so its survival would say nothing.
    """
    rows = np.argsort(labels, kind="stable")
    members = np.split(rows, np.searchsorted(labels[rows], np.arange(labels.max() + 1)))[1:]
    if len(members) == 1 and len(members[0]) >= 0.9 * len(labels):
        return np.array([np.nan])
    return np.min([_overlaps(members, other, min_size) for other in others], axis=0)


def _overlaps(members: list[Ints], run: Ordering, min_size: int | None) -> list[float]:
    valleys = from_the_bottom(all_valleys(run, Sizes(run, min_size)))
    first, last = np.reshape([(valley.first, valley.last) for valley in valleys], (-1, 2)).T
    best = []
    for rows in members:
        positions = np.sort(run.position[rows])
        both = np.searchsorted(positions, last + 1) - np.searchsorted(positions, first)
        best.append(np.max(both / (len(rows) + last - first + 1 - both), initial=0))
    return best
