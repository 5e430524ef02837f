"""The course's datasets: the same on every machine, with no network."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..algorithms.arrays import Floats, frozen
from ..algorithms.points import Points

if TYPE_CHECKING:
    from .loaded import LoadedPoints

FOLDER = Path(__file__).parent


def ten_points() -> Points:
    """The well-known worked example. Each point is named by its coordinates.

    >>> ten_points().names[-2:]
    ('(10, 10)', '(3, 8)')
    """
    rows = [(1, 1), (1, 2), (2, 1), (2, 2), (5, 5), (5, 6), (6, 5), (6, 6), (10, 10), (3, 8)]
    return Points(rows, names=rows)


def letters() -> Points:
    """Thirteen points that show every case of DBSCAN's definitions at ε = 2.5 and MinPts = 4.

    >>> "".join(letters().names)
    'ABCDEFGHIJKLM'
    """
    left = [(1, 3), (3, 4), (3, 6), (5, 5), (7, 4), (7, 2)]
    right = [(11, 4), (12, 2), (13, 4), (14, 2)]
    return Points([*left, (9, 5), *right, (0, 1), (12, 8)], names="ABCDEFGHIJKLM")


def eight_points() -> Points:
    """A second worked example. At ε = 4 and MinPts = 4 the max decides bars, and keys fall.

    >>> "".join(eight_points().names)
    'ABCDEFGH'
    """
    return Points([(1, 1), (3, 1), (4, 2), (1, 4), (5, 1), (4, 0), (8, 2), (8, 6)], "ABCDEFGH")


def three_blobs() -> Points:
    """300 points in three blobs of the same density.

    >>> three_blobs()
    300 points in 2 dimensions, euclidean distance
    """
    return _blobs([(1, 1), (-1, -1), (1, -1)], [0.35] * 3, seed=1)


def mixed_blobs() -> Points:
    """300 points in three blobs: one middling, one tight and one loose.

    >>> len(mixed_blobs())
    300
    """
    return _blobs([(1, 1), (-1, -1), (2, -2)], [0.35, 0.1, 0.8], seed=0)


def _blobs(centres: list[tuple[int, int]], spreads: list[float], seed: int) -> Points:
    from sklearn.datasets import make_blobs

    return Points(make_blobs(300, centers=centres, cluster_std=spreads, random_state=seed)[0])


def rings() -> Points:
    """300 points: the first 150 on a ring, and the rest on a small ring inside it.

    >>> len(rings())
    300
    """
    from sklearn.datasets import make_circles

    return Points(make_circles(300, shuffle=False, noise=0.1, factor=0.3, random_state=6)[0])


def moons() -> Points:
    """300 points in two crescents that hook into each other, 150 and 150.

    >>> len(moons())
    300
    """
    from sklearn.datasets import make_moons

    return Points(make_moons(300, shuffle=False, noise=0.06, random_state=0)[0])


def nested() -> Points:
    """400 points that no single ε separates. Rows 0 to 179 are three tight knots of 60. They lie
    inside a town (rows 180 to 279), and beside that is a thin cloud (rows 280 to 399).

    >>> len(nested())
    400
    """
    random = np.random.RandomState(19)  # the one generator whose stream numpy promises to keep
    discs = [(1.9, 3.6, 0.4, 60), (4.1, 3.7, 0.4, 60), (3, 1.8, 0.4, 60)]
    discs += [(3, 3, 2.5, 100), (9.5, 9.5, 4.5, 120)]
    parts = []
    for x, y, radius, size in discs:
        angle, away = random.uniform(0, 2 * np.pi, size), radius * np.sqrt(random.rand(size))
        parts.append(np.c_[x + away * np.cos(angle), y + away * np.sin(angle)])
    return Points(np.vstack(parts).round(3))


def earthquakes() -> "LoadedPoints":
    """The 1,707 events that the USGS listed from 31 January to 7 February 2018, 28 of them blasts.
    Distances are in km. `.table` also has each one's magnitude, kind and region. Public domain.

    >>> earthquakes().metric
    'haversine'
    """
    from .loading import load_points

    return load_points(FOLDER / "earthquakes.csv")


def penguins() -> "LoadedPoints":
    """The bill depth and body mass of 342 Palmer penguins, measured by Kristen Gorman
    and the Palmer Station LTER. `.table` also has their species and two more measurements. CC0.

    >>> len(penguins())
    342
    """
    from .loading import load_points

    return load_points(FOLDER / "penguins.csv", ["bill depth (mm)", "body mass (g)"])


@cache
def coastline() -> Floats:
    """Natural Earth's coastline as (longitude, latitude), with NaN between the strokes.

    >>> coastline().shape[1]
    2
    """
    return frozen(np.loadtxt(FOLDER / "coastline.csv", delimiter=",", skiprows=1))
