"""Clusters from a horizontal cut of the reachability plot."""

import numpy as np

from .arrays import Ints, Mask
from .checks import radius
from .distances import within
from .formatting import in_full
from .neighbours import nearest
from .run import Ordering


def checked_cut(limit: float, eps: float) -> float:
    """`eps` as a height at which a run with ε = `limit` can be cut, or an error."""
    eps = radius(eps, "The cut (eps)")
    if eps > limit and not within(eps, limit):
        raise ValueError(
            f"The cut at {in_full(eps)} is above the run's ε = {in_full(limit)}, and the run "
            "looked no further than that. Cut lower, or run optics with a larger eps."
        )
    return eps


def cut(run: Ordering, eps: float) -> Ints:
    """The paper's ExtractDBSCAN-Clustering."""
    eps = checked_cut(run.eps, eps)
    joins = within(run.reachability_list, eps)
    opens = ~joins & within(run.core_distance_list, eps)
    return np.where(joins | opens, opens.cumsum() - 1, -1)[run.position]


class BorderCheck:
    """Finds the points on which a cut and real DBSCAN differ, without running DBSCAN.

    They agree on core points. Any other point has fewer than MinPts neighbours, so a list of its
    nearest few shows every cluster that can claim it, and DBSCAN gives it to the first.
    """

    def __init__(self, run: Ordering) -> None:
        self.run = run
        self._k = min(run.density.needed, len(run.points))
        small = len(run.points) * self._k <= 2_000_000  # or else they are found anew each time
        self._kept = list(nearest(run.points.space, self._k)) if small else None

    def differing(self, eps: float) -> Mask:
        labels, n = cut(self.run, eps), len(self.run.points)
        core = within(self.run.core_distance, eps)
        # DBSCAN starts clusters in row order, so know each by its first core point. Noise is n.
        first = np.full(labels.max() + 2, n)
        np.minimum.at(first, labels[core], np.flatnonzero(core))
        by_cut = first[labels]
        claims, differs = np.where(core, by_cut, n), np.zeros(n, dtype=bool)
        for rows, near, distances in self._kept or nearest(self.run.points.space, self._k):
            rest = np.flatnonzero(~core[rows])
            first_claim = claims[near[rest]].min(1, where=within(distances[rest], eps), initial=n)
            differs[rows[rest]] = first_claim != by_cut[rows[rest]]
        return differs
