"""Help in choosing ε and MinPts: k-distances, scores and a grid search."""

from collections.abc import Iterable
from itertools import product
from math import inf, nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import Floats, Ints, Mask
from .checks import progress
from .dbscan import DbscanRun
from .distances import Space, nearest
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
    rows = np.flatnonzero(labels >= 0)
    sampled = len(rows) > SAMPLE
    if sampled:
        rows = np.random.default_rng(0).choice(rows, SAMPLE, replace=False)
    if not 2 <= len(set(labels[rows])) < len(rows):
        return Scores(nan, nan, sampled)
    space, members = points.space, labels[rows] == np.unique(labels[rows])[:, None]
    fit = silhouette(space.distances(rows, rows), members)
    if not isinstance(space, Space):  # Davies–Bouldin needs centres, and a table has none
        return Scores(fit, nan, sampled)
    return Scores(fit, davies_bouldin(space.axes.T[rows], members), sampled)


def silhouette(distances: Floats, members: Mask) -> float:
    """The mean of (b − a) / max(a, b). For each point, a is its mean distance to the rest of its
    cluster, and b to the nearest other cluster. `members` has a row for each cluster."""
    sums, sizes = members @ distances, members.sum(axis=1, keepdims=True)
    a = np.where(members, sums / np.maximum(sizes - 1, 1), 0).sum(axis=0)
    b = np.where(members, inf, sums / sizes).min(axis=0)
    alone = (members & (sizes == 1)).any(axis=0)
    scored = ~alone & (np.maximum(a, b) > 0)  # any other point scores 0
    return float(np.sum((b - a)[scored] / np.maximum(a, b)[scored]) / len(a))


def davies_bouldin(places: Floats, members: Mask) -> float:
    """The mean, over the clusters, of the worst ratio of two spreads to the gap between centres."""
    places = places - places[0]  # or data far from the origin would lose its last digits
    centres = np.array([places[rows].mean(axis=0) for rows in members])
    offsets = np.linalg.norm(places - centres[members.argmax(axis=0)], axis=1)
    spreads = members @ offsets / members.sum(axis=1)
    gaps = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
    return float(((spreads + spreads[:, None]) / np.where(gaps > 0, gaps, inf)).max(axis=1).mean())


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
