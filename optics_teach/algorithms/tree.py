"""The tree of valleys in a reachability plot, and the choice of those that last.

The dendrogram is that of Sander, Qin, Lu, Niu and Kovarsky (2003), and the choice is HDBSCAN's
(Campello, Moulavi and Sander, 2013). The default for what counts as a valley, the test for chance
ripples and the trimming of outliers are this project's own.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, inf, sqrt

import numpy as np

from . import Floats, Ints, frozen
from .checks import whole_number
from .distances import within
from .formatting import count, number
from .run import Ordering

Span = tuple[int, int]  # the first and the last position in the ordering
Part = tuple[int, int, float, float]  # a span, its highest inner bar, and its wall
CLEAR = 1.5  # a small part counts if its wall is this many times its highest inner bar
FAR = 3  # an outlier's bar is over this many times every other bar of its valley
PRINTED = 200  # valleys
TRUSTED = 0.75  # the least share for which a cluster counts as surviving


@dataclass(eq=False)
class Valley:
    """The bars from the position `first` to `last`. Its inner bars are all but its first."""

    first: int
    last: int
    wall: float = inf  # the height at which it splits off
    stability: float = 0
    children: list["Valley"] = field(default_factory=list)
    layers: list[Part] = field(default_factory=list)  # what it is made of, the narrowest first

    @property
    def span(self) -> Span:
        return self.first, self.last

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    def inner(self, bars: Floats) -> Floats:
        return bars[self.first + 1 : self.last + 1]


def clusters(run: Ordering, min_size: int | None) -> "Tree":
    """The valleys that last, under the wider valleys that hold them."""
    sizes = Sizes(run, min_size)
    return Tree(run, list(choose(all_valleys(run, sizes), run, sizes).values()), sizes.given)


def all_valleys(run: Ordering, sizes: "Sizes") -> list[Valley]:
    """The outermost valleys, with all those inside them."""
    return condense(dendrogram(run.reachability_list), sizes.counts, lowest_bar(run))


def choose(roots: list[Valley], run: Ordering, sizes: "Sizes") -> dict[Valley, Valley]:
    """Each valley that lasts, and each one around those, with a copy that has no far outliers."""
    lasting, copies = set(most_stable(roots, run, sizes)), dict[Valley, Valley]()
    for valley in from_the_bottom(roots, lasting):
        children = [] if valley in lasting else [copies[child] for child in valley.children]
        copies[valley] = trimmed(replace(valley, children=children), run, sizes)
    return {valley: copy for valley, copy in copies.items() if copy.size >= sizes.least}


class Sizes:
    """How large a part of the plot must be to count as a valley. `given` is the user's min_size."""

    def __init__(self, run: Ordering, min_size: int | None) -> None:
        self.given = None if min_size is None else whole_number(min_size, "min_size", least=2)
        self.least = self.given or max(run.density.needed, 2)
        self.large = self.given or max(ceil(sqrt(len(run.points))), self.least)

    def counts(self, size: int, highest: float, wall: float) -> bool:
        """A large part always counts, and a small one only behind a clear wall."""
        return size >= self.large or (size >= self.least and within(CLEAR * highest, wall))

    def longest_outliers(self, valley: Valley) -> int:
        """The most points that may be trimmed off one end."""
        return self.large - 1 if self.given else min(self.large, ceil(valley.size / 2)) - 1


def lowest_bar(run: Ordering) -> float:
    """What a height of 0 counts as. Duplicates would otherwise be infinitely dense."""
    bars = run.reachability_list
    positive = bars[(bars > 0) & (bars < inf)]
    return float(positive.min()) if len(positive) else 1.0


def dendrogram(bars: Floats) -> Iterator[Part]:
    """Split the plot before its highest bars, and each part again. Yield the parts that have no
    undefined inner bar, each after those inside it.

    One pass finds them all: a part is open until a higher bar than its own highest ends it.
    """
    heights = [*bars.tolist(), inf]
    open_parts: list[tuple[int, float]] = []  # the first position, and the highest inner bar
    for position, bar in enumerate(heights[1:], start=1):
        first = position - 1
        while open_parts and open_parts[-1][1] < bar:
            first, highest = open_parts.pop()
            yield first, position - 1, highest, min(heights[first], bar)
        if not open_parts or bar < open_parts[-1][1]:
            open_parts.append((first, bar))


def condense(
    parts: Iterable[Part], counts: Callable[[int, float, float], bool], lowest: float
) -> list[Valley]:
    """The outermost valleys. A new one begins only where parts that count meet; otherwise the
    same valley goes on, and takes in the points on its slopes."""
    valleys: list[Valley] = []
    for first, last, highest, wall in parts:
        size, highest = last - first + 1, highest or lowest
        inside = []
        while valleys and valleys[-1].first >= first:
            inside.append(valleys.pop())
        if len(inside) == 1:
            valley = inside[0]
            valley.first, valley.last, valley.wall = first, last, wall
        elif inside or counts(size, highest, wall):
            valley = Valley(first, last, wall, children=inside[::-1])
        else:
            continue
        # In the plot of 1/bar, this part is one layer of the valley's peak.
        valley.stability += size * (1 / highest - 1 / wall)
        valley.layers.append((first, last, highest, wall))
        valleys.append(valley)
    return valleys


def from_the_bottom(roots: list[Valley], unopened: Container[Valley] = ()) -> list[Valley]:
    """Every valley from left to right, each after those inside it; but none inside the unopened."""
    found, waiting = [], list(roots)
    while waiting:
        valley = waiting.pop()
        found.append(valley)
        if valley not in unopened:
            waiting += valley.children
    return found[::-1]


def best_below(roots: list[Valley]) -> dict[Valley, float]:
    """For each valley, the most stability that the valleys inside it can add up to."""
    below: dict[Valley, float] = {}
    for valley in from_the_bottom(roots):
        below[valley] = sum(max(child.stability, below[child]) for child in valley.children)
    return below


def most_stable(roots: list[Valley], run: Ordering, sizes: Sizes) -> list[Valley]:
    """The outermost valleys that are at least as stable as the best valleys below them."""
    below = best_below(roots)
    stable = {valley for valley in below if valley.stability >= below[valley] * (1 - 1e-12)}
    whole = roots[0] if len(roots) == 1 else None
    if whole and whole.children:  # it would often win, and say nothing
        stable.discard(whole)
    chosen = [valley for valley in from_the_bottom(roots, stable) if valley in stable]
    return [whole] if whole and not sizes.given and are_ripples(chosen, whole, run) else chosen


def are_ripples(chosen: list[Valley], whole: Valley, run: Ordering) -> bool:
    """Whether fewer than two of the chosen valleys are deeper than chance alone would dig."""
    bars = run.reachability_list
    # Piles of duplicates are an effect of rounding, unless they are nearly all that there is.
    if sum(valley.size for valley in chosen) < 0.9 * whole.size:
        bars = bars.clip(lowest_bar(run))
    dimensions = 2 if run.points.metric == "table" else np.shape(run.points)[1]

    def is_real(valley: Valley) -> bool:
        ratios = np.minimum(valley.inner(bars) / valley.wall, 1)
        # Density goes as 1/bar to the power of the dimensions. So this is how many more points
        # the valley holds than it would at the density of its wall.
        excess = np.sum(1 - ratios**dimensions)
        return ratios.max() <= 0.5 or excess > max(0.75 * sqrt(len(bars)), 0.55 * len(ratios))

    return sum(map(is_real, chosen)) < 2


def trimmed(valley: Valley, run: Ordering, sizes: Sizes) -> Valley:
    """A copy without the far outliers at its two ends. It keeps every point of its children."""
    bars, longest = run.reachability_list, sizes.longest_outliers(valley)
    last = valley.last - _outliers(valley.inner(bars)[::-1], longest)
    first = valley.first + _outliers(bars[valley.first + 1 : last + 1], longest)
    for child in valley.children:
        first, last = min(first, child.first), max(last, child.last)
    return Valley(first, last, valley.wall, valley.stability, valley.children)


def _outliers(inner: Floats, longest: int) -> int:
    """How many bars at the front, `longest` at most, tower over all the other bars."""
    front = inner[: longest + 1]
    if len(front) < 2 or front[0] <= FAR * inner[-1]:
        return 0
    lowest = np.minimum.accumulate(front)[:-1]
    rest = np.maximum.accumulate(inner[::-1])[::-1][1 : len(front)]
    towers = (rest > 0) & ~within(lowest / FAR / np.where(rest > 0, rest, 1), 1)
    return int(np.flatnonzero(towers).max(initial=-1)) + 1


class Tree:
    """`spans` are the valleys, each after those inside it. `leaves` are the spans with none inside;
    `labels` numbers them by row, and is −1 elsewhere."""

    def __init__(self, run: Ordering, valleys: list[Valley], min_size: int | None) -> None:
        self.run, self.valleys, self.min_size = run, valleys, min_size
        self.spans = [valley.span for valley in valleys]
        self.leaves: list[Span] = []
        labels = np.full(len(run.points), -1)
        for first, last in self.spans:
            if not self.leaves or self.leaves[-1][1] < first:
                labels[first : last + 1] = len(self.leaves)
                self.leaves.append((first, last))
        self.labels: Ints = frozen(labels[run.position])

    @property
    def settings(self) -> str:
        return "The valleys that last" + (f", min_size = {self.min_size}" if self.min_size else "")

    @property
    def summary(self) -> str:
        return (
            f"{self.settings}: {count(len(self.spans), 'valley')}; the leaves give "
            f"{count(len(self.leaves), 'cluster')}, and "
            f"{count(int(np.sum(self.labels < 0)), 'point')} in no leaf"
        )

    def describe(self, valley: Valley) -> str:
        floor = valley.inner(self.run.reachability_list).min()
        return (
            f"{count(valley.size, 'point')}, wall {number(valley.wall)}, floor {number(floor)}, "
            f"stability {number(valley.stability)}"
        )

    def __repr__(self) -> str:
        lines = [self.summary]
        ends: list[int] = []  # of the valleys around this one
        label = {span: f", cluster {label}" for label, span in enumerate(self.leaves)}
        outline = sorted(self.valleys, key=lambda valley: (valley.first, -valley.last))
        for valley in outline[:PRINTED]:
            ends = [end for end in ends if end >= valley.first] + [valley.last]
            lines.append(
                f"{'  ' * min(len(ends), 12)}positions {valley.first} to {valley.last}: "
                f"{self.describe(valley)}{label.get(valley.span, '')}"
            )
        if len(outline) > PRINTED:
            lines.append(f"  … and {len(outline) - PRINTED:,} more")
        return "\n".join(lines)


class Hierarchy:
    """Every valley of a plot, and a choice among them that a learner can change.

    `chosen` starts as the valleys that last. It holds each with a copy that has no far outliers.
    """

    def __init__(self, run: Ordering, min_size: int | None) -> None:
        self.run, self.sizes = run, Sizes(run, min_size)
        roots = all_valleys(run, self.sizes)
        self.valleys, self.below = from_the_bottom(roots), best_below(roots)
        self.parent = {child: valley for valley in self.valleys for child in valley.children}
        kept = choose(roots, run, self.sizes)
        leaves = set(Tree(run, list(kept.values()), min_size).leaves)
        self.lasting = {valley: copy for valley, copy in kept.items() if copy.span in leaves}
        self.chosen = dict(self.lasting)

    def in_order(self) -> list[Valley]:
        """The chosen valleys from left to right, which is how their clusters are numbered."""
        return sorted(self.chosen, key=lambda valley: valley.first)

    def tree(self) -> Tree:
        return Tree(self.run, [self.chosen[valley] for valley in self.in_order()], self.sizes.given)

    def toggle(self, valley: Valley) -> None:
        """Drop a chosen valley, or choose another. It replaces any that are inside it, and one
        that is around it breaks up as little as it can."""
        if self.chosen.pop(valley, None):
            return
        for inner in from_the_bottom([valley]):
            self.chosen.pop(inner, None)
        path, beside = valley, []
        while path in self.parent and path not in self.chosen:
            beside += [child for child in self.parent[path].children if child is not path]
            path = self.parent[path]
        for new in [valley, *beside] if self.chosen.pop(path, None) else [valley]:
            self.chosen[new] = trimmed(replace(new, children=[]), self.run, self.sizes)


def survival(labels: Ints, others: Sequence[Ordering], min_size: int | None) -> Floats:
    """How much of each cluster is still a valley in the other runs. A chance ripple is not.

    In each run, the cluster scores its best overlap with any valley: the points in both over the
    points in either, which is Jaccard's index. The lowest of those scores is its survival.

    A lone cluster that holds nine tenths of the points gets NaN. The whole plot is a valley of any
    run, on any data, so its survival would say nothing.
    """
    rows = np.argsort(labels, kind="stable")
    members = np.split(rows, np.searchsorted(labels[rows], np.arange(labels.max() + 1)))[1:]
    if len(members) == 1 and len(members[0]) >= 0.9 * len(labels):
        return np.array([np.nan])
    return np.min([_overlaps(members, other, min_size) for other in others], axis=0)


def _overlaps(members: list[Ints], run: Ordering, min_size: int | None) -> list[float]:
    valleys = from_the_bottom(all_valleys(run, Sizes(run, min_size)))
    first, last = np.reshape([valley.span for valley in valleys], (-1, 2)).T
    best = []
    for rows in members:
        positions = np.sort(run.position[rows])
        both = np.searchsorted(positions, last + 1) - np.searchsorted(positions, first)
        best.append(np.max(both / (len(rows) + last - first + 1 - both), initial=0))
    return best
