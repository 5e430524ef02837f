"""Two pictures of a hierarchy: its dendrogram over the bars, and the landscape of 1/bar."""

from math import inf, nan

import numpy as np

from ..algorithms.arrays import Floats, Ints
from ..algorithms.distances import within
from ..algorithms.formatting import number
from ..algorithms.hierarchy import Hierarchy
from ..algorithms.tree import Part, Valley, dendrogram, lowest_bar
from .reachability import ceiling
from .scatter import FEW
from .scene import Axis, Marks

TWIGS = 100  # up to this many points, the parts that are too small to count are drawn too
AREAS = 60  # the most valleys whose stability is drawn


class Dendrogram:
    """Each row of `limbs` rises at x from a foot to a wall, and crosses there to its parent's x.
    A valley is one limb, however many points fall off it on the way."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self.valleys, self.x = hierarchy.valleys, dict[Valley, float]()
        for valley in self.valleys:
            ends = [self.x[child] for child in valley.children] or valley.layers[0][:2]
            self.x[valley] = (ends[0] + ends[-1]) / 2
        limbs = [
            (self.x[v], v.layers[0][2], v.wall, self.x[hierarchy.parent.get(v, v)])
            for v in self.valleys
        ]
        bars = hierarchy.run.reachability_list
        self.limbs = np.reshape(limbs, (-1, 4))
        self.twigs = np.reshape(self._twigs(bars) if len(bars) <= TWIGS else [], (-1, 4))

    def _twigs(self, bars: Floats) -> list[tuple[float, float, float, float]]:
        """The limbs of the single points, and of the parts that are in no valley's own layers."""
        heights = [*bars.tolist(), inf]
        parts: list[Part] = [(k, k, 0, min(heights[k : k + 2])) for k in range(len(bars))]
        parts += dendrogram(bars)
        stems = {layer[:2]: x for valley, x in self.x.items() for layer in valley.layers}
        twigs = []
        for k, (first, last, foot, wall) in enumerate(parts):
            around = (p[:2] for p in parts[k + 1 :] if p[0] <= first and last <= p[1])
            parent = next(around, (first, last))
            if (first, last) not in stems:
                twigs.append(((first + last) / 2, foot, wall, stems.get(parent, sum(parent) / 2)))
        return twigs

    def marks(self, level: float, colours: dict[Valley, int]) -> list[Marks]:
        """Above the level every limb is broken, though a chosen one keeps its stem."""
        shades = np.array([colours.get(valley, -1) for valley in self.valleys])
        every = np.vstack([self.limbs, self.twigs])
        marks = [_limbs("broken", every[~within(every[:, 2], level)], inf)]
        marks += [
            _limbs("link", self.twigs, level),
            _limbs("branch", self.limbs[shades < 0], level),
        ]
        for colour in sorted(set(colours.values())):
            marks.append(_limbs("chosen branch", self.limbs[shades == colour], level, inf))
            marks[-1].colours = np.array([colour])
        return marks


def _limbs(role: str, limbs: Floats, level: float, up_to: float | None = None) -> Marks:
    up_to = level if up_to is None else up_to
    x, foot, wall, joint = limbs[within(limbs[:, 1], up_to)].T
    top, lift = np.minimum(wall, up_to), np.full(len(x), nan)
    across = np.c_[x, x, np.where(within(wall, level), joint, x), lift]
    return Marks("line", role, across.ravel(), np.c_[foot, top, top, lift].ravel())


def landscape(hierarchy: Hierarchy) -> tuple[Floats, Axis]:
    """1/bar by row, and an axis for it."""
    run = hierarchy.run
    heights = 1 / run.reachability.clip(lowest_bar(run))
    # A few dense peaks must not flatten all the other clusters.
    peaks = [1 / valley.layers[0][2] for valley in hierarchy.lasting]
    top = min(ceiling(heights), 4 * float(np.median(peaks or inf)))
    return heights, Axis(0, top, "1 / reachability", endless=True)


def stability_area(valley: Valley) -> tuple[Floats, Floats]:
    """The outline of a valley's layers. Each is as wide as it has points, so the area inside is
    exactly the stability."""
    first, last, highest, wall = np.transpose(valley.layers)
    rise = np.c_[1 / highest, 1 / wall].ravel()  # from the top down
    x = np.r_[np.repeat(first, 2)[::-1] - 0.5, np.repeat(last, 2) + 0.5, first[-1] - 0.5]
    return x, np.r_[rise[::-1], rise, rise[-1]]


def stability_marks(hierarchy: Hierarchy, colours: dict[Valley, int], top: float) -> list[Marks]:
    """The areas of the chosen valleys and then of the widest. A parent's number stands beside the
    best that the valleys inside it add up to."""
    shown = sorted(hierarchy.valleys, key=lambda v: (v not in hierarchy.chosen, -v.size))[:AREAS]
    marks, tags = [], []
    for valley in shown:
        x, y = stability_area(valley)
        middle, foot = np.array([(valley.first + valley.last) / 2]), y[:1].clip(max=top)
        role = "chosen stability" if valley in hierarchy.chosen else "stability"
        area = Marks("outline", role, x, y.clip(max=top), middle, foot, id=f"{x[0]} {x.max()}")
        area.colours = np.array([colours[valley]]) if valley in colours else None
        own, below = valley.stability, hierarchy.below[valley]
        text = number(own)
        if valley.children:
            text += f" {'≥' if within(below, own) else '<'} {number(below)}"
        height = np.maximum((foot + min(y.max(), top)) / 2, top / 25)
        tag = Marks("tags", "cluster", middle, height, middle, height, texts=[text], id=area.id)
        tag.colours = area.colours
        marks.append(area)
        n = len(hierarchy.run.points)
        if n <= FEW or (valley.size >= n / 25 and y.max() > top / 10):  # or else, by pointing
            tags.append(tag)
    return marks + tags


def islands(labels: Ints, most: int = 150) -> Marks:
    """A bracket for each of the largest clusters, given their labels along the plot."""
    inside = np.flatnonzero(labels >= 0)
    _, starts, sizes = np.unique(labels[inside], return_index=True, return_counts=True)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:most])
    left = inside[starts[kept]].astype(float) - 0.5
    return Marks("brackets", "leaf", left, np.zeros(len(kept)), left + sizes[kept])
