"""The course's datasets: the same on every machine, with no network."""

from functools import cache
from pathlib import Path

import numpy as np

from ..algorithms import Floats, frozen
from ..algorithms.points import Points
from .points_io import LoadedPoints, load_points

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
    return _generated("three_blobs")


def mixed_blobs() -> Points:
    """300 points in three blobs: one middling, one tight and one loose.

    >>> len(mixed_blobs())
    300
    """
    return _generated("mixed_blobs")


def _generated(name: str) -> Points:
    """These are files so that they need no scikit-learn. The tests hold their recipes."""
    return Points(np.loadtxt(FOLDER / f"{name}.csv", delimiter=",", skiprows=1))


def rings() -> Points:
    """300 points: the first 150 on a ring, and the rest on a small ring inside it.

    >>> len(rings())
    300
    """
    return _generated("rings")


def moons() -> Points:
    """300 points in two crescents that hook into each other, 150 and 150.

    >>> len(moons())
    300
    """
    return _generated("moons")


def nested() -> Points:
    """400 points that no single ε separates. Rows 0 to 179 are three tight knots of 60. They lie
    inside a town (rows 180 to 279), and beside that is a thin cloud (rows 280 to 399).

    >>> len(nested())
    400
    """
    return _generated("nested")


def bridge() -> Points:
    """Two groups of 60 points, and then a trail of 11 that joins them. A cut at 0.5 gives one
    cluster at MinPts 2, and two at MinPts 10.

    >>> len(bridge())
    131
    """
    return _generated("bridge")


def digits() -> LoadedPoints:
    """1,797 handwritten digits, each 8 × 8 shades from 0 to 16. `.table["digit"]` names each, in
    words. From E. Alpaydin and C. Kaynak, by way of the UCI Machine Learning Repository. CC BY 4.0.

    >>> np.shape(digits())
    (1797, 64)
    """
    return load_points(FOLDER / "digits.csv", range(1, 65))


def earthquakes() -> LoadedPoints:
    """The 1,707 events that the USGS listed from 31 January to 7 February 2018, 28 of them blasts.
    Distances are in km. `.table` also has each one's magnitude, kind and region. Public domain.

    >>> earthquakes().metric
    'haversine'
    """
    return load_points(FOLDER / "earthquakes.csv")


def penguins() -> LoadedPoints:
    """The bill depth and body mass of 342 Palmer penguins, measured by Kristen Gorman
    and the Palmer Station LTER. `.table` also has their species and two more measurements. CC0.

    >>> len(penguins())
    342
    """
    return load_points(FOLDER / "penguins.csv", ["bill depth (mm)", "body mass (g)"])


@cache
def coastline() -> Floats:
    """Natural Earth's coastline as (longitude, latitude), with NaN between the strokes.

    >>> coastline().shape[1]
    2
    """
    return frozen(np.loadtxt(FOLDER / "coastline.csv", delimiter=",", skiprows=1))
