"""The course's datasets: the same on every machine, with no network."""

from ..algorithms.points import Points


def ten_points() -> Points:
    """The well-known worked example. Each point is named by its coordinates.

    >>> ten_points().names[-2:]
    ('(10, 10)', '(3, 8)')
    """
    rows = [(1, 1), (1, 2), (2, 1), (2, 2), (5, 5), (5, 6), (6, 5), (6, 6), (10, 10), (3, 8)]
    return Points(rows, names=rows)
