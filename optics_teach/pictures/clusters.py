"""Labelled points: a colour and a number for each cluster, and a shape for each role."""

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Ints, Mask
from .artists import scale
from .labels import Tag
from .plane import Plane
from .style import BORDER, CLUSTERS, CORE, FLAGGED, NOISE, cluster_colour

ROLES = [("core", CORE), ("border", BORDER), ("noise", NOISE)]
DIFFERS = ("DBSCAN differs", FLAGGED)
NUMBERED, ROOM = 30, 5_000  # more numbers, or fewer square pixels for each, would hide the points


def plain_colours(labels: Ints) -> Ints:
    """The colour of each row, as an index into the palette. Noise is −1."""
    return np.where(labels < 0, -1, labels % len(CLUSTERS))


def inherited_colours(labels: Ints, before: Ints) -> Ints:
    """Colours for new labels, such that few points change from the colours they had `before`."""
    size, clustered = len(CLUSTERS), labels >= 0
    kept = clustered & (before >= 0)
    votes = np.zeros((labels.max() + 1, size), dtype=np.intp)
    np.add.at(votes, (labels[kept], before[kept]), 1)
    colour, uses = np.full(len(votes) + 1, -1), np.zeros(size)
    heirs = np.argsort(-votes.max(axis=1), kind="stable")
    for cluster in heirs[votes.max(axis=1)[heirs] > 0]:
        favourite = votes[cluster].argmax()
        # When a cluster splits, its largest part keeps the colour, unless colours have run out.
        if not uses[favourite] or len(votes) > size:
            colour[cluster], uses[favourite] = favourite, uses[favourite] + 1
    rest = np.flatnonzero(colour[:-1] < 0)
    colour[rest] = np.argsort(uses, kind="stable")[np.arange(len(rest)) % size]
    return colour[labels]


def largest(labels: Ints) -> Ints:
    """The clusters that get a number. Among many clusters, mere specks get none."""
    sizes = np.bincount(labels[labels >= 0])
    order = np.argsort(-sizes, kind="stable")[:NUMBERED]
    speck = (sizes[order] < len(labels) / 200) & (np.arange(len(order)) >= len(CLUSTERS))
    return order[(sizes[order] > 0) & ~speck]


def draw_clusters(
    ax: Axes,
    plane: Plane,
    labels: Ints,
    core: Mask | None = None,
    colours: Ints | None = None,
    numbered: bool = True,
) -> None:
    """Without `core`, every member is a dot. A label below −1 is left for the caller to draw."""
    colours = plain_colours(labels) if colours is None else colours
    core = labels >= 0 if core is None else core
    plane.mark(ax, labels == -1, NOISE)
    for colour in np.flatnonzero(np.bincount(colours[labels >= 0])):
        members, shade = (colours == colour) & (labels >= 0), {"color": cluster_colour(int(colour))}
        plane.mark(ax, members & core, CORE | shade)
        plane.mark(ax, members & ~core, BORDER | shade)
    tags = []
    room = np.prod(ax.viewLim.size * scale(ax))
    for label in largest(labels)[: max(int(room / ROOM), 8) if numbered else 0].tolist():
        members = labels == label
        rows = np.flatnonzero(members & core if (members & core).any() else members)
        top = int(rows[plane.xy[rows, 1].argmax()])
        tags.append(Tag(top, label, int(colours[top])))
    plane.label(ax, tags)
