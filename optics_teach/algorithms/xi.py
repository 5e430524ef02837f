"""Nested clusters, from the valleys of the reachability plot that have steep walls."""

import numpy as np

from .arrays import Floats, Ints, frozen
from .checks import is_number, whole_number
from .distances import within
from .formatting import count, in_full
from .run import Ordering

Span = tuple[int, int]  # the first and the last position in the ordering
FAR = 3  # an outlier's bar is over this many times every other bar of its valley


def checked_xi(xi: float) -> float:
    if not is_number(xi) or not 0 < xi < 1:
        raise ValueError(f"xi must be a number strictly between 0 and 1, not {xi!r}.")
    return float(xi)


def checked_size(run: Ordering, min_size: int | None) -> int:
    if min_size is None:
        return max(len(run.points) // 10, run.density.needed, 2)
    return whole_number(min_size, "min_size", least=2)


class XiTree:
    """`spans` are the valleys, each after those inside it, and `depths` how deep each is nested.
    `leaves` are the spans with none inside; `labels` numbers them by row, and is −1 elsewhere."""

    def __init__(self, run: Ordering, xi: float, min_size: int | None) -> None:
        self.run, self.xi, self.min_size = run, checked_xi(xi), checked_size(run, min_size)
        trimmed = {_trimmed(span, run.reachability_list, self.min_size) for span in self._valleys()}
        depth = _nested([span for span in trimmed if span[1] - span[0] + 1 >= self.min_size])
        self.spans = sorted(depth, key=lambda span: (span[1], -span[0]))
        self.depths = [depth[span] for span in self.spans]
        self.leaves: list[Span] = []
        labels = np.full(len(run.points), -1)
        for first, last in self.spans:
            if not self.leaves or self.leaves[-1][1] < first:
                labels[first : last + 1] = len(self.leaves)
                self.leaves.append((first, last))
        self.labels: Ints = frozen(labels[run.position])

    def _valleys(self) -> list[Span]:
        from sklearn.cluster import cluster_optics_xi

        run = self.run
        if max(self.min_size, run.density.needed) > len(run.points):
            return []
        with np.errstate(divide="ignore", invalid="ignore"):  # duplicates have bars of 0
            _, spans = cluster_optics_xi(
                reachability=run.reachability,
                predecessor=run.predecessor,
                ordering=run.ordering,
                min_samples=max(run.density.needed, 2),
                min_cluster_size=self.min_size,
                xi=self.xi,
            )
        return [(first, last) for first, last in spans.tolist()]

    def __repr__(self) -> str:
        lines = [
            f"ξ = {in_full(self.xi)}, min_size = {self.min_size}: "
            f"{count(len(self.spans), 'valley')}; the leaves give "
            f"{count(len(self.leaves), 'cluster')}, "
            f"and {count(int(np.sum(self.labels < 0)), 'point')} in no leaf"
        ]
        label = {span: f", cluster {label}" for label, span in enumerate(self.leaves)}
        outline = sorted(zip(self.spans, self.depths, strict=True), key=lambda s: (s[0][0], s[1]))
        for (first, last), depth in outline[:40]:
            size = count(last - first + 1, "point") + label.get((first, last), "")
            lines.append(f"{'  ' * (depth + 1)}positions {first} to {last}: {size}")
        return "\n".join(
            lines + ([f"  … and {len(outline) - 40} more"] if len(outline) > 40 else [])
        )


def _trimmed(span: Span, bars: Floats, min_size: int) -> Span:
    """Cut far outliers off both ends of a valley. This rule is ours, not the paper's."""
    first, last = span
    last -= _outliers(bars[first + 1 : last + 1][::-1], min_size)
    first += _outliers(bars[first + 1 : last + 1], min_size)
    return first, last


def _outliers(inner: Floats, min_size: int) -> int:
    """The longest stretch at the front, shorter than min_size, that towers over all the rest."""
    lowest = np.minimum.accumulate(inner)[:-1][: min_size - 1]
    rest = np.maximum.accumulate(inner[::-1])[::-1][1:min_size]
    towers = (rest > 0) & ~within(lowest / FAR / np.where(rest > 0, rest, 1), 1)
    return int(np.flatnonzero(towers).max(initial=-1)) + 1


def _nested(spans: list[Span]) -> dict[Span, int]:
    """The depth of each span. One that only half overlaps another has no place in a tree."""
    depth: dict[Span, int] = {}
    around: list[Span] = []
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] < first:
            around.pop()
        if not around or last <= around[-1][1]:
            depth[first, last] = len(around)
            around.append((first, last))
    return depth
