"""Labelled points: a colour and a number for each cluster, and a shape for each role or class."""

from collections import Counter
from typing import Any

import numpy as np

from ..algorithms import Floats, Ints, Mask
from ..algorithms.formatting import shortened
from .scatter import FEW, Plane, label_halves
from .scene import Key, Marks
from .style import CLASSES, CLUSTER_COLOURS

ROLES = [("core", "core"), ("border", "border"), ("noise", "noise")]
NUMBERED = 30  # more numbers would hide the points
CELL = 6  # pixels, in the grid on which tags look for room
AROUND = np.indices((3, 3)).reshape(2, -1).T


def colour_clusters(plane: Plane, labels: Ints, before: Ints | None = None) -> Ints:
    """The colour of each row, with −1 for noise. Clusters that touch get different colours.

    Otherwise a cluster keeps the colour that most of its points had `before`, unless a larger one
    has taken it; or it gets a colour that is little used.
    """
    members = np.flatnonzero(labels >= 0)
    sizes = np.bincount(labels[members])
    liking = np.zeros((len(sizes), CLUSTER_COLOURS))
    liking[np.arange(len(sizes)), np.arange(len(sizes)) % CLUSTER_COLOURS] = 0.1
    if before is not None:
        kept = members[before[members] >= 0]
        np.add.at(liking, (labels[kept], before[kept]), 0.8 / sizes[labels[kept]])
    liking -= liking.max(axis=0, initial=0) / 2  # a newcomer avoids what another likes
    cells, weights, reach = _cells(plane, labels, members)
    taken = np.zeros((len(weights), CLUSTER_COLOURS), dtype=bool)
    colours, uses = np.full(len(sizes) + 1, -1), np.zeros(CLUSTER_COLOURS)
    for cluster in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
        own = cells[cluster]
        best = (weights[own] @ taken[own] + uses - liking[cluster]).argmin()
        colours[cluster], taken[own[:, None] + reach[own], best] = best, True
        uses[best] += 1
    return colours[np.maximum(labels, -1)]


def _cells(plane: Plane, labels: Ints, members: Ints) -> tuple[list[Ints], Floats, Ints]:
    """Lay a coarse grid and a fine one over the picture, to see which clusters touch.

    Return the cells that each cluster is in; the cost of two clusters sharing a colour in each
    cell; and what to add to each cell's number to get those of the cells around it.
    """
    places = ((plane.xy[members] - plane.low) / (plane.high - plane.low).max()).clip(0, 1)
    found, weights, reach, start = [], [], [], 0
    for side, cost in ((16, 1e4), (64, 1e7)):
        stride = side + 3
        found.append(start + ((places * side).astype(np.intp) + 1) @ np.array([stride, 1]))
        weights.append(np.full(stride**2, cost))
        reach.append(np.tile((AROUND - 1) @ np.array([stride, 1]), (stride**2, 1)))
        start += stride**2
    pairs = np.unique(np.tile(labels[members], 2).astype(np.int64) * start + np.concatenate(found))
    firsts = np.searchsorted(pairs // start, np.arange(1, labels.max() + 1))
    return np.split(pairs % start, firsts), np.concatenate(weights), np.vstack(reach)


def largest(labels: Ints) -> Ints:
    """The clusters that get a number. Among many clusters, mere specks get none."""
    sizes = np.bincount(labels[labels >= 0])
    order = np.argsort(-sizes, kind="stable")[:NUMBERED]
    speck = (sizes[order] < len(labels) / 200) & (np.arange(len(order)) >= CLUSTER_COLOURS)
    return order[(sizes[order] > 0) & ~speck]


def labelled_points(
    plane: Plane, labels: Ints, colours: Ints, core: Mask | None, about: str = "{role}"
) -> list[Marks]:
    """A clustering in full: the points, their names, and the clusters' numbers."""
    dots = cluster_dots(plane, labels, colours, core, about)
    return [*dots, *plane.names, cluster_tags(plane, labels, colours)]


def cluster_dots(
    plane: Plane, labels: Ints, colours: Ints, core: Mask | None, about: str, outside: str = "noise"
) -> list[Marks]:
    """The points in their clusters' colours. Given `core`, border points get their own shape.

    `about` is what pointing says, with {role} where the point's role and cluster go. `outside` is
    the word for a point in no cluster. A label below −1 is left for the caller to draw.
    """
    marks = [plane.dots("noise", labels == -1, about.replace("{role}", outside))]
    for colour in np.flatnonzero(np.bincount(colours[labels >= 0])).tolist():
        members = (colours == colour) & (labels >= 0)
        parts = [("core", members, "in")]
        if core is not None:
            parts = [
                ("core", members & core, "core, in"),
                ("border", members & ~core, "border, in"),
            ]
        for role, rows, words in parts:
            text = about.replace("{role}", words + " cluster {cluster}")
            marks.append(plane.dots(role, rows, text, colour))
    return marks


def cluster_tags(plane: Plane, labels: Ints, colours: Ints) -> Marks:
    """The clusters' numbers, each in the nearest place that is free of points and of labels."""
    few = len(labels) <= FEW  # there a bare number would pass for a point's name
    places = (plane.xy - plane.low) * plane.scale / CELL
    shape = ((plane.high - plane.low) * plane.scale / CELL).astype(int) + 1
    taken = np.zeros(shape, dtype=bool)
    taken[tuple(places.round().astype(int).clip(0, shape - 1).T)] = True

    def take(centre: Floats, half: Floats) -> None:
        (left, bottom), (right, top) = np.round([centre - half, centre + half]).astype(int).clip(0)
        taken[left : right + 1, bottom : top + 1] = True

    for names in plane.names:
        sides, halves = np.c_[names.x2, names.y2], label_halves(names.texts) / CELL
        for centre, half in zip(places[names.rows] + sides * (halves + 1.2), halves, strict=True):
            take(centre, half)
    if few:  # the middle of a cluster may be free of points, but its lines run there
        for label in largest(labels):
            take(places[labels == label].mean(axis=0), np.ones(2))
    half = np.array([7 if few else 2, 2])
    free, tags = _clear(taken, half), []
    for label in largest(labels)[: max(int(shape.prod() / 130), 8)].tolist():
        if len(free) == 0:
            break
        rows = np.flatnonzero(labels == label)
        rows = np.r_[rows[:: len(rows) // 8 + 1], rows[places[rows].argmax(0)]]
        gaps = (free[:, :1] - places[rows, 0]) ** 2 + (free[:, 1:] - places[rows, 1]) ** 2
        # Wide labels would fight for the room between two clusters, so each seeks its own middle.
        spot = int((gaps.mean(axis=1) if few else gaps.min(axis=1)).argmin())
        tags.append((label, rows[gaps[spot].argmin()], free[spot]))
        free = free[(abs(free - free[spot]) > 2 * half - 1).any(axis=1)]
    rows = np.array([row for _, row, _ in tags], dtype=np.intp)
    x2, y2 = (np.reshape([spot for *_, spot in tags], (-1, 2)) * CELL / plane.scale + plane.low).T
    texts = [f"cluster {label}" if few else str(label) for label, *_ in tags]
    return Marks(
        "tags", "cluster", plane.x[rows], plane.y[rows], x2, y2, texts=texts, colours=colours[rows]
    )


def _clear(taken: Mask, half: Ints) -> Ints:
    """The cells around which a box that reaches `half` cells each way is empty and in view."""
    across, up = 2 * half + 1
    sums = np.pad(taken.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    inside = sums[across:, up:] - sums[:-across, up:] - sums[across:, :-up] + sums[:-across, :-up]
    return np.argwhere(inside == 0) + half


def is_text(labels: Any) -> bool:
    return np.iterable(labels) and any(isinstance(label, str) for label in labels)


class Classes:
    """Classes that are known beforehand, such as species, with a colour and a shape for each.

    In `numbers`, the largest ten are numbered as they first appear. The rest, and blanks, are −1.
    """

    def __init__(self, names: Any, n: int) -> None:
        if isinstance(names, str | dict) or np.shape(names) != (n,):
            raise ValueError(
                f"The classes must hold one name for each of the {n:,} points, by row."
            )
        texts = [str(name).strip() for name in names]
        sizes = Counter(text for text in texts if text not in ("", "None", "nan", "<NA>"))
        largest = dict(sizes.most_common(CLASSES))
        numbers = {text: k for k, text in enumerate(text for text in sizes if text in largest)}
        self.names, self.numbers = list(numbers), np.array([numbers.get(t, -1) for t in texts])
        self.key = [(shortened(name), f"class {k}") for name, k in numbers.items()]
        if (self.numbers < 0).any():
            self.key.append(("other" if len(sizes) > CLASSES else "unknown", "untouched"))

    def points(self, plane: Plane, about: str) -> tuple[list[Marks], Key]:
        """The points and their key. `about` is what pointing says, with {role} for the class."""
        marks = [plane.dots("untouched", self.numbers < 0, about.replace("{role}", "no colour"))]
        for k, name in enumerate(self.names):
            words = about.replace("{role}", name.replace("{", "{\u200b"))  # a name is no template
            marks.append(plane.dots(f"class {k}", self.numbers == k, words))
        return [*marks, *plane.names], self.key
