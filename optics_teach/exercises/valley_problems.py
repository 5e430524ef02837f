"""Problems on a dozen bars: the ξ valleys, and the valleys that last."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from ..algorithms.formatting import in_full, number
from ..algorithms.optics import OpticsRun
from ..algorithms.points import Points
from ..algorithms.tree import (
    Sizes,
    Span,
    Tree,
    all_valleys,
    dendrogram,
    from_the_bottom,
    most_stable,
)
from ..drawing.reachability import run_plot
from ..drawing.scene import Axis, Plot
from .answers import matches, number_list, read_groups, read_number, read_points
from .checking import Feedback, Judge, Status, are_slips, combined, judged
from .judges import a_number, overlap, set_verdict, some_points
from .pictures import tree_plot
from .problems import Draw, Part, Problem, sideways

NAMES = "ABCDEFGHIJKL"
MIN_SIZE = 3
# By level: ξ, the heights of floors and of walls, and the least number of valleys.
XI_LEVELS = {
    1: (0.5, (2, 3), (6, 8, 9), 3),
    2: (0.25, (4, 5), (8, 12, 16), 5),
    3: (0.2, (8, 9), (10, 15, 20), 5),
}


def _run_with(bars: Any, draw: Draw) -> OpticsRun:
    """A run with these bars after its first. On a line, with the least MinPts, each bar is the
    distance from the point before, and each point's position is its row."""
    return draw.optics(Points(np.r_[0, bars].cumsum(), NAMES), inf, needed=2)


class ValleysProblem(Problem):
    """What the two problems share: the bars, and valleys named by their first and last points."""

    run: OpticsRun
    tree: Tree

    def __init__(self, run: OpticsRun) -> None:
        super().__init__(run)
        self.bars = [*run.reachability_list.tolist(), inf]
        self.heights = Axis(0, 1.05 * max(self.bars[1:-1]), "reachability", endless=True)

    def given(self) -> str:
        columns = [[name, number(bar)] for name, bar in zip(NAMES, self.bars, strict=False)]
        table = sideways(["ordering", "reachability"], columns)
        return "\n".join([f"OPTICS was run with {self.run.density}.", *table])

    @property
    def plots(self) -> list[Plot]:
        return [run_plot(self.run, self.heights)]

    def picture(self, *answers: Any) -> list[Plot]:
        return [tree_plot(self.tree, self.heights)]

    def span(self, span: Span) -> str:
        return f"{self.name(span[0])} to {self.name(span[1])}"

    def spans(self, spans: list[Span]) -> str:
        return "; ".join(map(self.span, spans))

    def read_spans(self, answer: Any) -> list[Span]:
        """Each valley by its two ends, or by all its points."""
        spans = []
        for rows in read_groups(self.points, answer):
            if len(rows) > 2 and len(rows) <= max(rows) - min(rows):
                raise ValueError('Give each valley\'s first and last point, as in "P-R; S-V".')
            spans.append((min(rows), max(rows)))
        return spans

    def some_spans(self, right: list[Span], about: Callable[[Span], str]) -> Judge:
        """`about` explains a valley that should not be listed."""
        return lambda answer: set_verdict(set(self.read_spans(answer)), set(right), about)


class XiProblem(ValleysProblem):
    """Each steep stretch is a single step, so the whole rule fits in the statement."""

    form = 'check(down="P S", up="R V", valleys="P-R; S-V; P-V")'
    clue = (
        "Compare each bar with the next. Then pair every steep step down with every later steep "
        "step up, not only the nearest: valleys can lie inside each other."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """At level 1 one wall. At level 2 two, with a valley that holds two others. At level 3
        three, of which one is only just steep."""
        random, (xi, floors, walls, least_valleys) = draw.random, XI_LEVELS[draw.level]
        bars = random.choice(floors, 11)
        bars[1 + random.permutation(9)[: draw.level]] = random.choice(walls, draw.level)
        problem = XiProblem(_run_with(bars, draw), xi)
        stretches = [stretch for _, stretch in problem.scan.stretches()]
        found = [state.valley for state in problem.scan.steps() if state.valley]
        is_plain = all(a == b for a, b in stretches) and set(found) == set(problem.tree.spans)
        is_rich = len(stretches) == 2 * draw.level + 2 and len(found) >= least_valleys
        has_edge = draw.level < 3 or 10 in bars
        return problem if is_plain and is_rich and has_edge else None

    def __init__(self, run: OpticsRun, xi: float) -> None:
        super().__init__(run)
        self.tree = tree = run.xi(xi, MIN_SIZE)
        self.xi, self.scan, self.share = xi, tree.scan, in_full(1 - xi)
        self.steep = {
            way: [first for phase, (first, _) in self.scan.stretches() if phase == way]
            for way in ("down", "up")
        }
        self.why = f"The valleys are {self.spans(tree.spans)}."
        down, up = (some_points(run.points, x, self._step_reason) for x in self.steep.values())
        valleys = self.some_spans(tree.spans, self._valley_reason)
        self.ask(
            down=Part("Steep steps down", self.names(self.steep["down"]), down),
            up=Part("Steep steps up", self.names(self.steep["up"]), up),
            valleys=Part("Valleys", self.spans(tree.spans), valleys, self._valleys_credit),
        )

    def task(self) -> str:
        return (
            f"Take ξ = {in_full(self.xi)}, so a step from one bar to the next is steep if the "
            f"lower is at most {self.share} times the higher. An undefined bar follows the last "
            "one. Which steps go steeply down, and which steeply up? Name each by its left bar.\n"
            "A valley runs from the left bar of a steep step down to the left bar of a later steep "
            "step up. Its rims are the higher bars of those two steps. Every bar between the rims "
            f"must be at most {self.share} times the lower rim, and the valley must hold "
            f"{MIN_SIZE} points or more. Give the first and last point of every valley, the widest "
            "included."
        )

    def _valleys_credit(self, down: Any, up: Any, valleys: Any) -> float:
        """Leaving aside the valleys that begin or end at a step that the learner has wrong."""
        firsts = read_points(self.points, down) ^ set(self.steep["down"])
        lasts = read_points(self.points, up) ^ set(self.steep["up"])
        given, right = (
            {(first, last) for first, last in spans if first not in firsts and last not in lasts}
            for spans in (self.read_spans(valleys), self.tree.spans)
        )
        are_few = are_slips(len(firsts) + len(lasts), len(NAMES))
        return overlap(given, right) if right and are_few else 0

    def _step_reason(self, step: int) -> str:
        left, right = self.bars[step : step + 2]
        words = f"The step from {self.name(step)}, {number(left)} to {number(right)},"
        if left == right:
            return f"{words} is level."
        (low, high), way = sorted((left, right)), "down" if right < left else "up"
        if high == inf:
            return f"{words} is steep {way}, as is any step between a bar and an undefined one."
        limit = f"{self.share} × {number(high)} = {number((1 - self.xi) * high)}"
        if step in self.steep[way]:
            return f"{words} is steep {way}: {number(low)} is at most {limit}."
        return f"{words} is not steep: {number(low)} is over {limit}."

    def _valley_reason(self, span: Span) -> str:
        (first, last), words = span, self.span(span)
        if first not in self.steep["down"]:
            return f"{words} does not begin steeply down. {self._step_reason(first)}"
        if last not in self.steep["up"]:
            return f"{words} does not end steeply up. {self._step_reason(last)}"
        rim = min(self.bars[first], self.bars[last + 1])
        highest = max(self.bars[first + 1 : last + 1])
        facts = f"its lower rim is {number(rim)}, and its highest inner bar {number(highest)}"
        if span in self.tree.spans:
            return f"{words} is a valley: {facts}."
        if not self.scan.is_well_below(highest, rim):
            return f"{words} is no valley: {facts}, over {self.share} times the rim."
        return f"{words} is no valley: it holds {last - first + 1} points, and needs {MIN_SIZE}."

    def working(self) -> list[str]:
        down, up = self.steep.values()
        pairs = [(first, last) for first in down for last in up if first < last]
        return [
            *map(self._step_reason, sorted(down + up)),
            f"No other step is steep. Down: {self.names(down)}. Up: {self.names(up)}.",
            *map(self._valley_reason, pairs),
            self.why,
        ]


class LastingProblem(ValleysProblem):
    """The condensed dendrogram, its stabilities, and the choice among its valleys."""

    form = 'check(valleys="P-R; S-V", stabilities="2.4 1.25", clusters="P-R; S-V")'
    clue = (
        "Draw the splits as a tree, from the highest bar down. A bar belongs to the part on its "
        "right. All the points of a valley that ends by splitting in two leave it at that height."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """At level 1 two valleys with flat floors. At level 2 one of them holds two more. At level
        3 points also fall out on the way down. The heights have short reciprocals."""
        random, walls = draw.random, min(draw.level, 2)
        positions = np.sort(2 + random.permutation(8)[:walls])
        floors = random.choice((1, 2, 4, 4, 4), walls + 1)  # high floors let a parent win
        bars = floors[np.searchsorted(positions, np.arange(11))]
        if draw.level == 3:
            bars[random.permutation(11)[:2]] = random.choice((1, 2, 4), 2)
        bars[positions] = random.permutation((5, 10, 20))[:walls]
        problem = LastingProblem(_run_with(bars, draw))
        valleys = problem.valleys.values()
        slopes = any(len(valley.layers) > 1 for valley in valleys)
        has_tie = any(
            abs(valley.stability - sum(child.stability for child in valley.children)) < 0.02
            for valley in valleys
        )
        untrimmed = set(problem.tree.leaves) == problem.chosen({})
        is_binary = all(len(valley.children) in (0, 2) for valley in valleys)
        is_rich = len(valleys) == 2 * walls and slopes == (draw.level == 3)
        return problem if is_rich and is_binary and untrimmed and not has_tie else None

    def __init__(self, run: OpticsRun) -> None:
        super().__init__(run)
        self.tree, self.sizes = run.clusters(MIN_SIZE), Sizes(run, MIN_SIZE)
        parts = sorted(dendrogram(run.reachability_list), key=lambda part: (part[0], -part[1]))
        self.splits = {(a, b): height for a, b, height, _ in parts if b - a + 1 >= MIN_SIZE}
        inner = {(v.first, v.last): v for v in from_the_bottom(all_valleys(run, self.sizes))[:-1]}
        self.valleys = {span: inner[span] for span in self.splits if span in inner}
        spans, leaves = list(self.valleys), self.tree.leaves
        self.why = f"The clusters are {self.spans(leaves)}."
        stabilities = " ".join(number(valley.stability) for valley in self.valleys.values())
        valleys = self.some_spans(spans, self._no_valley)
        clusters = self.some_spans(leaves, self._no_cluster)
        self.ask(
            valleys=Part("Valleys", self.spans(spans), valleys),
            stabilities=Part("Stabilities", stabilities, self._stabilities, looks_back=True),
            clusters=Part("Clusters", self.spans(leaves), clusters, self._clusters_credit),
        )

    def chosen(self, stabilities: dict[Span, float]) -> set[Span]:
        """The valleys that would last, with these stabilities in place of their own."""
        roots = all_valleys(self.run, self.sizes)
        for valley in from_the_bottom(roots):
            valley.stability = stabilities.get((valley.first, valley.last), valley.stability)
        return {v.span for v in most_stable(roots, self.run, self.sizes)}

    def task(self) -> str:
        return (
            "Build the dendrogram: split the plot before its highest bars, ignoring its first, and "
            f"split each part again. A part counts if it has {MIN_SIZE} points or more. Where a "
            "split gives two parts that count, the valley ends: all its points leave it, and those "
            "parts are new valleys, with that height as their wall. Otherwise only the parts that "
            "do not count leave the valley there.\n"
            "Give the first and last point of every valley but the whole plot. In the same order, "
            "give each one's stability: the sum, over its points, of 1/(the height at which the "
            "point leaves) − 1/wall. Which are the clusters? A valley is kept whole if it is at "
            "least as stable as the valleys inside it together."
        )

    def _paired(self, valleys: Any, stabilities: Any) -> dict[Span, Any]:
        """What the learner gave as the stability of each valley that they listed."""
        spans, items = self.read_spans(valleys), number_list(stabilities)
        if len(items) > len(spans):
            raise ValueError("Give one for each valley that you list, in the same order.")
        return dict(zip(spans, [*items, *[...] * len(spans)], strict=False))

    def _stabilities(self, valleys: Any, answer: Any) -> Feedback:
        """Those of the true valleys that the learner lists. The others cost a mark already."""
        given = {s: x for s, x in self._paired(valleys, answer).items() if s in self.valleys}
        if not given:
            return Feedback(Status.WRONG, "Find the valleys first.")
        verdicts = [judged(self._stability(span), item) for span, item in given.items()]
        verdict = combined(list(map(self.span, given)), verdicts)
        if are_slips(len(self.valleys) - len(given), len(self.valleys)):
            return verdict
        return replace(verdict, score=verdict.score * len(given) / len(self.valleys))

    def _stability(self, span: Span) -> Judge:
        valley = self.valleys[span]
        without_wall = valley.stability + valley.size / valley.wall
        return a_number(
            valley.stability,
            {without_wall: "That fits leaving out the − 1/wall of each point."},
            f"Its wall is {number(valley.wall)}. At which height does each of its points leave?",
        )

    def _clusters_credit(self, valleys: Any, stabilities: Any, clusters: Any) -> float:
        """By the learner's stabilities."""
        own = {span: read_number(x) for span, x in self._paired(valleys, stabilities).items()}
        slips = [s for s, v in self.valleys.items() if not matches(own.get(s, inf), v.stability)]
        if not are_slips(len(slips), len(self.valleys)):
            return 0
        return overlap(set(self.read_spans(clusters)), self.chosen(own))

    def _no_valley(self, span: Span) -> str:
        words = self.span(span)
        if span == (0, len(NAMES) - 1):
            return f"{words} is the whole plot. Leave it out."
        if span[1] - span[0] + 1 < MIN_SIZE:
            return f"{words} has fewer than {MIN_SIZE} points."
        if span in self.splits:
            return f"{words} is the only part of its split that counts, so it is no new valley."
        return f"No split gives {words}. A bar belongs to the part on its right."

    def _no_cluster(self, span: Span) -> str:
        if span not in self.valleys:
            return self._no_valley(span)
        if any(first <= span[0] and span[1] <= last for first, last in self.tree.leaves):
            return f"{self.span(span)} lies in a valley that is more stable than those inside it."
        return f"{self.span(span)} is less stable than the valleys inside it together."

    def working(self) -> list[str]:
        lines = []
        for (first, last), height in self.splits.items():
            cuts = [p for p in range(first + 1, last + 1) if self.bars[p] == height]
            ends = zip([first, *cuts], [*cuts, last + 1], strict=True)
            parts = " | ".join(NAMES[start:stop] for start, stop in ends)
            lines.append(f"At {number(height)}, {self.span((first, last))} splits into {parts}.")
        for span, valley in self.valleys.items():
            terms, counted = [], 0
            for first, last, height, _ in valley.layers:  # each holds the one before it
                leaving, counted = last - first + 1 - counted, last - first + 1
                terms.append(f"{leaving} × (1/{number(height)} − 1/{number(valley.wall)})")
            total = f"{' + '.join(terms)} = {number(valley.stability)}"
            lines.append(f"The stability of {self.span(span)} is {total}.")
        for span, valley in self.valleys.items():
            if valley.children:
                inside = " + ".join(number(child.stability) for child in valley.children)
                outcome = "is kept whole" if span in self.tree.leaves else "gives way to them"
                lines.append(
                    f"{self.span(span)} has {number(valley.stability)} against {inside} for the "
                    f"valleys inside it, so it {outcome}."
                )
        return [*lines, self.why]
