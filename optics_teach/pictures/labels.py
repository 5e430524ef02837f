"""The names of points and the numbers of clusters, placed where they cover least."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Floats
from ..algorithms.formatting import listing
from ..algorithms.points import Points
from . import artists
from .style import LEADER, cluster_colour
from .text import drawn_name, shortened, width, write

FEW = 30  # up to this many points are drawn with their names
SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (1, 0), (-1, 0), (0, -1)])


class Tag(NamedTuple):
    """A cluster's number, to go beside one of its points."""

    row: int
    label: int
    colour: int


def label_points(ax: Axes, points: Points, xy: Floats, tags: Sequence[Tag]) -> None:
    anchors = xy[[tag.row for tag in tags]]
    if len(xy) > FEW:
        if tags:
            crowd = xy[:: len(xy) // 150 + 1]
            shifts = _free_places(ax, anchors, np.full((len(tags), 2), 8), crowd, 3)
            places = anchors + shifts / artists.scale(ax)
            artists.line(ax, artists.strokes(anchors, places), LEADER)
            artists.badges(ax, places, [tag.label for tag in tags], [tag.colour for tag in tags])
        return
    spots: dict[tuple[float, ...], list[int]] = {}
    for row, spot in enumerate(xy.tolist()):
        spots.setdefault(tuple(spot), []).append(row)  # duplicates share a label
    names = [
        shortened(listing(rows, lambda row: drawn_name(points, row), 3), 110)
        for rows in spots.values()
    ]
    # Among few points a badge would pass for one more point, so the number is spelled out.
    words = [f"cluster {tag.label}" for tag in tags]
    halves = [(width(name) / 2, 6) for name in names] + [
        (width(w, bold=True) / 2, 6) for w in words
    ]
    places = np.array(list(spots))
    shifts = _free_places(ax, np.vstack([places, anchors]), np.array(halves), places, 8)
    write(ax, places, names, shifts[: len(names)], halo=True)
    for tag, word, shift in zip(tags, words, shifts[len(names) :], strict=True):
        write(
            ax, xy[tag.row], [word], shift, colour=cluster_colour(tag.colour), bold=True, halo=True
        )


def _free_places(ax: Axes, xy: Floats, halves: Floats, dots: Floats, radius: float) -> Floats:
    """For each label in turn, the shift from its point that keeps it clearest of the dots, of the
    labels before it, and of the edge. `halves` are the labels' half widths and half heights."""
    scale = artists.scale(ax)
    room, at = ax.viewLim.size * scale, (xy - ax.viewLim.min) * scale
    centres = np.vstack([(dots - ax.viewLim.min) * scale, at])
    sizes = np.vstack([np.full((len(dots), 2), radius), halves])
    gaps = np.where(SIDES.all(axis=1, keepdims=True), 6.5, 10)
    detour = np.repeat([0, 30], len(SIDES))
    for index, half in enumerate(halves, start=len(dots)):
        options = centres[index] + np.vstack([SIDES * (half + gaps), SIDES * (half + gaps + 12)])
        across, up = (half + sizes[:index] - abs(options[:, None] - centres[:index])).clip(0).T
        outside = (abs(options - room / 2) + half - room / 2).clip(0).sum(axis=1)
        cost = (across * up - 2.3).clip(0).sum(axis=0) + 20 * outside + detour
        centres[index] = options[cost.argmin()]
    return centres[len(dots) :] - at
