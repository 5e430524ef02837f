"""The ξ method: nested clusters, from the valleys of the reachability plot that have steep walls.

It follows section 4.3 of the OPTICS paper, with the predecessor correction of Schubert and Gertz
(2018). Where the paper's definitions have typing errors, it reads them as scikit-learn does.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .checks import as_float, is_number
from .formatting import count, in_full, number
from .run import Ordering
from .tree import Sizes, Span, Tree, Valley, clusters, from_the_bottom, trimmed


class XiState(NamedTuple):
    """What the scan has just found: `phase` is ready, down, up, valley, refused or done.

    A stretch is the positions of its first and last steep steps. Step i starts at bar i.
    """

    phase: str
    message: str
    down: Span | None = None
    up: Span | None = None
    valley: Span | None = None


def checked_xi(xi: float) -> float:
    if not is_number(xi) or not 0 < xi < 1:
        raise ValueError(f"xi must be a number strictly between 0 and 1, not {xi!r:.40}.")
    return as_float(xi)


def default_xi(min_size: int | None) -> float:
    """A gentle ξ finds ripples as well as soft walls. Pruning removes the ripples again."""
    return 0.01 if min_size is None else 0.1


class Scan:
    """One pass along the plot, which pairs each steep stretch up with those down before it."""

    def __init__(self, run: Ordering, xi: float, min_size: int) -> None:
        self.run, self.xi, self.min_size = run, xi, min_size
        self.bars = [*run.reachability_list.tolist(), inf]  # the end of the plot is a wall
        before, after = np.array(self.bars[:-1]), np.array(self.bars[1:])
        ways = (after > before).astype(int) - (after < before)  # 1 is up, −1 down and 0 level
        lower, higher = np.minimum(before, after), np.maximum(before, after)
        self.steep = ((ways != 0) & self.is_well_below(lower, higher)).tolist()
        self.ways = ways.tolist()

    def is_well_below(self, low: Any, high: Any) -> Any:
        """low ≤ (1 − ξ) × high. A ratio of exactly 1 − ξ passes in any unit, despite rounding."""
        return low <= (1 - self.xi) * high * (1 + 1e-12)

    def steps(self) -> Iterator[XiState]:
        bars, share = self.bars, in_full(1 - self.xi)
        yield XiState(
            "ready", f"A step is steep if its lower bar is at most {share} times its higher."
        )
        inside: dict[Span, float] = {}  # for each open stretch down, the highest bar since its end
        seen = 0
        for phase, stretch in self.stretches():
            first, last = stretch
            highest, seen = max(bars[seen : first + 1]), last + 1
            for down in list(inside):
                inside[down] = max(inside[down], highest)
                if highest == inf or not self.is_well_below(highest, bars[down[0]]):
                    del inside[down]
                    why = f"The stretch down from position {down[0]} is closed"
                    yield XiState("refused", f"{why}: {self._too_high(highest, down[0])}", down)
            found = (
                f"A steep stretch {phase}, from {number(bars[first])} at position {first} to "
                f"{number(bars[last + 1])} at "
                + ("the end of the plot." if last + 2 == len(bars) else f"position {last + 1}.")
            )
            if phase == "down":
                inside[stretch] = 0
                yield XiState("down", found, down=stretch)
            else:
                yield XiState("up", found, up=stretch)
                for down in reversed(inside):  # the narrowest valley first
                    yield self.pair(down, stretch, inside[down])
        yield XiState("done", "The scan has reached the end of the plot.")

    def stretches(self) -> Iterator[tuple[str, Span]]:
        """The steep stretches, each with its way: "down" or "up".

        A stretch starts and ends with a steep step, never turns back, has at most MinPts
        steps in a row that are not steep, and is as long as it can be.
        """
        steep, way = self.steep, self.ways
        patience, last = max(self.run.density.needed, 2), -1
        for first in np.flatnonzero(steep).tolist():
            if first <= last:
                continue
            last = first
            for step in range(first + 1, len(way)):
                if way[step] == -way[first] or step - last > patience + 1:
                    break
                if steep[step]:
                    last = step
            yield "up" if way[first] > 0 else "down", (first, last)

    def pair(self, down: Span, up: Span, highest: float) -> XiState:
        """The valley between two stretches, or why there is none. `highest` is its top bar."""
        bars, first, last = self.bars, down[0], up[1]
        left, right = bars[first], bars[last + 1]  # the rims

        def refused(why: str) -> XiState:
            return XiState(
                "refused", f"No valley from position {down[0]} to {up[1]}: {why}", down, up
            )

        if not self.is_well_below(highest, right):
            return refused(self._too_high(highest, last + 1))
        # If one rim is much higher, that side is cut back to the level of the other.
        if self.is_well_below(right, left):
            while first < down[1] and bars[first + 1] > right:
                first += 1
        elif self.is_well_below(left, right):
            while last > up[0] and bars[last - 1] > left:
                last -= 1
        notes = " Its higher side is cut back." if (first, last) != (down[0], up[1]) else ""
        # The predecessor correction: a last point that was reached from outside does not belong.
        while last >= up[0] and bars[last] >= bars[first] and not self._reached_from(first, last):
            last -= 1
            notes = " Its end is cut off, since the walk reached it from outside."
        if last < up[0]:
            return refused("the walk reached its whole stretch up from outside it.")
        size = count(last - first + 1, "point")
        if last - first + 1 < self.min_size:
            return refused(f"it would hold {size}, and needs {self.min_size}.")
        message = f"A valley of {size}, from position {first} to {last}.{notes}"
        return XiState("valley", message, down, up, (first, last))

    def _reached_from(self, first: int, last: int) -> bool:
        source = self.run.predecessor[self.run.ordering[last]]
        return bool(source >= 0 and self.run.position[source] >= first)

    def _too_high(self, bar: float, rim: int) -> str:
        if bar == inf:
            return "no valley holds an undefined bar."
        return (
            f"a bar of {number(bar)} is over {in_full(1 - self.xi)} times the rim of "
            f"{number(self.bars[rim])}."
        )


class XiTree(Tree):
    """The valleys of the scan, less their far outliers. Without a `min_size`, the tree is pruned
    below the valleys that last."""

    def __init__(self, run: Ordering, xi: float | None, min_size: int | None) -> None:
        self.xi = default_xi(min_size) if xi is None else checked_xi(xi)
        sizes = Sizes(run, min_size)
        self.scan = Scan(run, self.xi, sizes.least)
        found = [Valley(*state.valley) for state in self.steps() if state.valley]
        valleys = [trimmed(valley, run, sizes) for valley in found]
        roots = _as_tree({valley.span for valley in valleys if valley.size >= sizes.least})
        if not sizes.given:
            roots = _pruned(roots, clusters(run, None))
        super().__init__(run, from_the_bottom(roots), sizes.given)

    def steps(self) -> Iterator[XiState]:
        """The states of the scan, before any valley is trimmed or pruned.

        >>> import optics_teach as ot
        >>> [state.phase for state in ot.optics([0, 1, 2, 3], min_pts=2).xi().steps()]
        ['ready', 'down', 'up', 'valley', 'done']
        """
        return self.scan.steps()

    def describe(self, valley: Valley) -> str:
        return count(valley.size, "point")

    @property
    def settings(self) -> str:
        size = f"min_size = {self.min_size}" if self.min_size else "pruned"
        return f"ξ = {in_full(self.xi)}, {size}"


def _as_tree(spans: set[Span]) -> list[Valley]:
    """The outermost valleys. A span that only half overlaps another has no place in a tree."""
    roots: list[Valley] = []
    around: list[Valley] = []
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1].last < first:
            around.pop()
        if not around or last <= around[-1].last:
            valley = Valley(first, last)
            (around[-1].children if around else roots).append(valley)
            around.append(valley)
    return roots


def _pruned(roots: list[Valley], lasting: Tree) -> list[Valley]:
    """A valley keeps its children only if it holds two or more of the clusters that last."""
    labels = lasting.labels[lasting.run.ordering]
    middles = [(first + last) // 2 for first, last in lasting.leaves]

    def matters(valley: Valley) -> bool:
        return bool(valley.children) or labels[valley.first : valley.last + 1].max() >= 0

    for valley in from_the_bottom(roots):
        held = bisect_right(middles, valley.last) - bisect_left(middles, valley.first)
        valley.children = list(filter(matters, valley.children)) if held > 1 else []
    return list(filter(matters, roots))
