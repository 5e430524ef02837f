"""Help in choosing ε and MinPts: k-distances, scores and a grid search."""

from collections.abc import Iterable
from itertools import product
from math import inf, nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .checks import progress
from .dbscan import DbscanRun
from .distances import Space
from .neighbours import nearest
from .points import Points, as_points
from .run import Density

if TYPE_CHECKING:
    from .table import Table

SAMPLE = 2_000  # a silhouette takes time and memory that are quadratic in the points


def k_distances(points: Any, min_pts: int, *, count_self: bool = True) -> Floats:
    """For each point, the smallest ε that makes it core; largest first.

    >>> k_distances([0, 1, 2, 10], min_pts=2).tolist()
    [8.0, 1.0, 1.0, 1.0]
    """
    needed = Density.checked(inf, min_pts, count_self).needed
    return np.sort(core_distances(as_points(points), needed))[::-1]


def core_distances(points: Points, needed: int) -> Floats:
    """By row, the distance to the `needed`-th nearest point, the point itself being the first."""
    if needed > len(points):
        return np.full(len(points), inf)
    cores = np.empty(len(points))
    for rows, _, distances in nearest(points.space, needed):
        cores[rows] = distances.max(axis=1)
    return cores


class Scores(NamedTuple):
    """NaN stands for undefined."""

    silhouette: float
    davies_bouldin: float
    sampled: bool


def scores(points: Points, labels: Ints) -> Scores:
    """How round and well apart the clusters are. Noise is not a cluster, so it is left out."""
    from sklearn.metrics import davies_bouldin_score, silhouette_score

    rows = np.flatnonzero(labels >= 0)
    sampled = len(rows) > SAMPLE
    if sampled:
        rows = np.random.default_rng(0).choice(rows, SAMPLE, replace=False)
    if not 2 <= len(set(labels[rows])) < len(rows):
        return Scores(nan, nan, sampled)
    space, labels = points.space, labels[rows]
    silhouette = silhouette_score(space.distances(rows, rows), labels, metric="precomputed")
    if not isinstance(space, Space):  # Davies–Bouldin needs centres, and a table has none
        return Scores(float(silhouette), nan, sampled)
    # The score ignores position and size, but scikit-learn's rounding does not.
    centred = space.axes.T[rows] - space.axes.T[rows].mean(axis=0)
    davies_bouldin = davies_bouldin_score(centred / np.abs(centred).max(), labels)
    return Scores(float(silhouette), float(davies_bouldin), sampled)


def grid_search(
    points: Any,
    eps: float | Iterable[float],
    min_pts: int | Iterable[int] = 5,
    *,
    count_self: bool = True,
) -> "Table":
    """Run DBSCAN with every pair of ε and MinPts, and score each result.

    A higher silhouette is better, and a lower Davies–Bouldin. Both are undefined (NaN) below two
    clusters, and both prefer round clusters.

    >>> grid_search([0, 1, 2, 10, 11, 12, 30], eps=[1, 9], min_pts=2)
    DBSCAN, MinPts counting the point itself. Noise is left out of the scores.
       eps  min_pts  clusters  noise_share  silhouette  davies_bouldin
    0    1        2         2        0.143       0.866           0.133
    1    9        2         1        0.143   undefined       undefined
    """
    from .table import Table

    points = as_points(points)
    pairs = product(*(x if isinstance(x, Iterable) else [x] for x in (eps, min_pts)))
    grid = [Density.checked(radius, size, count_self) for radius, size in pairs]
    if not grid:
        raise ValueError("eps and min_pts each need at least one value to try.")
    rows, sampled = [], False
    for density in progress("grid search", grid):
        labels = DbscanRun(points, density).labels
        score = scores(points, labels)
        sampled |= score.sampled
        rows.append(
            (density.eps, density.min_pts, labels.max() + 1, np.mean(labels < 0), *score[:2])
        )
    columns = ["eps", "min_pts", "clusters", "noise_share", "silhouette", "davies_bouldin"]
    title = f"DBSCAN, MinPts {grid[0].convention}. Noise is left out of the scores"
    sample = f", which come from a sample of {SAMPLE:,} points" if sampled else ""
    return Table(rows, columns=columns).titled(f"{title}{sample}.")
