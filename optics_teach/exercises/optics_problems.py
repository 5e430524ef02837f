"""Problems on OPTICS: the two distances, a whole walk, and a cut."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from math import inf
from typing import Any

import numpy as np

from ..algorithms.definitions import Reach
from ..algorithms.formatting import number, setting
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.run import Ordering
from ..drawing.scene import Plot
from . import mistakes
from .answers import (
    LETTER,
    is_blank,
    labelled,
    matches,
    number_list,
    one_point_each,
    read_groups,
    read_number,
)
from .checking import Feedback, Judge, combined
from .faults import core_fault, reach_fault
from .judges import cut_reason, misplaced, some_clusters
from .orderings import WrittenWalk, check_order
from .pictures import walk_plot
from .problems import Draw, Part, Problem, Rows, aligned, lettered, sideways

WRONG_RULES = (
    mistakes.NO_MAX,
    mistakes.TARGETS_CORE,
    mistakes.NEVER_LOWERED,
    mistakes.OVERWRITTEN,
    mistakes.FIFO,
)


class DistancesProblem(Problem):
    """The core distances of two points, and reachabilities between (source, target) pairs."""

    run: OpticsRun
    form = 'check(2, 2.83, 3, "undefined", 2, 3)'
    clue = (
        "Sort the distances from the source, and count along them to MinPts by the stated "
        "convention. A reachability is the larger of the source's core distance and the distance."
    )
    why = "All six values are right."

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """Each side of the max wins once, one pair is not symmetric, and one source is not core."""
        run = draw.run(optics)
        core, distances = run.core_distance, run.points.space.distances(np.arange(len(run.points)))
        for p, q in permutations(range(len(run.points)), 2):
            between = distances[p, q]
            if between < core[p] < run.eps and between <= core[q] < inf and core[p] != core[q]:
                near = distances[p] <= run.eps
                far = np.flatnonzero(near & (distances[p] > core[p])).tolist()
                outsiders = np.flatnonzero(near & (core == inf)).tolist()
                if far and outsiders:
                    return DistancesProblem(run, p, q, outsiders[0], far[0])
        return None

    def __init__(self, run: OpticsRun, p: int, q: int, outsider: int, far: int) -> None:
        super().__init__(run)
        self.cores = sorted([p, q])
        pairs = sorted([(p, q), (q, p), (p, far), (outsider, p)])  # so no answer has a usual place
        self.reaches = [Reach(run.points, run.density, *pair) for pair in pairs]
        self.ask(**lettered([*map(self._core, self.cores), *map(self._reach, self.reaches)]))

    def _core(self, p: int) -> Part:
        def judge(answer: Any) -> str | None:
            fault = core_fault(self.run, p, read_number(answer))
            return fault.nudge if fault else None

        label = f"the core distance of {self.name(p)}"
        return Part(label, number(self.run.core_distance[p]), judge)

    def _reach(self, reach: Reach) -> Part:
        def credit(*answers: Any) -> float:
            """By the learner's core distance, if that is within ε or a known mistake gives it."""
            if reach.source not in self.cores:
                return 0
            core = read_number(answers[self.cores.index(reach.source)])
            is_slip = core <= self.run.eps or bool(mistakes.in_core(self.run, reach.source, core))
            return is_slip and matches(read_number(answers[-1]), max(core, reach.distance))

        def judge(answer: Any) -> str | None:
            return reach_fault(reach, read_number(answer))

        label = f"the reachability of {self.name(reach.target)} from {self.name(reach.source)}"
        return Part(label, number(reach.value), judge, credit)

    def task(self) -> str:
        return f"Find {'; '.join(self.parts)}. A value may be undefined."

    def check(self, *answers: Any, **named: Any) -> Feedback:
        """The six values may also come as one list, which is called `values`."""
        if "values" in named:
            answers = (named.pop("values"), *answers)
        return super().check(*answers, **named)

    def spread(self, answer: Any) -> list[Any]:
        return labelled(answer, list(self.boxes), LETTER) or number_list(answer)

    def working(self) -> list[str]:
        lines = []
        for letter, p in zip("ab", self.cores, strict=True):
            reach = Reach(self.points, self.run.density, p, p)
            near = [f"{self.name(q)} {number(reach.distances[q])}" for q in reach.nearest[:6]]
            lines.append(
                f"({letter}) The distances from {self.name(reach.source)} start {', '.join(near)}. "
                f"{reach.core_reason} That is its core distance."
            )
        return lines + [f"({k}) {r.message}" for k, r in zip("cdef", self.reaches, strict=True)]


def cut_judge(run: OpticsRun, cut: float) -> Judge:
    labels, order = run.cut(cut), run.ordering.tolist()
    return some_clusters(run.points, labels, order, lambda row, _: cut_reason(run, cut, row))


class WalkProblem(Problem):
    """Any legal order passes, whether or not it follows the tie rule."""

    run: OpticsRun
    clue = (
        "Keep the seed queue in a column beside your table. After each core point, offer "
        "max(its core distance, distance) to its unprocessed neighbours, and keep the smaller key."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """A fresh start after the first, and no common wrong rule gets by on luck."""
        run = draw.run(optics)
        if not 2 <= np.sum(run.predecessor < 0) <= 3 or run.core_distance[0] == inf:
            return None
        worth_doing = all(mistakes.shows_up(mistake, run) for mistake in WRONG_RULES)
        return WalkProblem(run) if worth_doing else None

    def __init__(self, run: OpticsRun, cut: float | None = None) -> None:
        super().__init__(run)
        self.cut = cut
        self.boxes = {
            "ordering": "Ordering",
            "reachability": "Reachability",
            "core_distance": "Core distance",
        }
        self.answer = [
            ", ".join(map(self.name, run.ordering)),
            " ".join(map(number, run.reachability_list)),
            " ".join(map(number, run.core_distance_list)),
        ]
        form = 'ordering="P R Q", reachability="inf 2 2.83", core_distance="2 2 inf"'
        if cut is not None:
            self.boxes["clusters"] = "Clusters"
            self.answer.append(" ".join(self.clusters(run.cut(cut))))
            form += ', clusters="P R; Q"'
        self.form = f"check({form})"

    def task(self) -> str:
        walk = (
            "Run OPTICS. Give the ordering, and each point's reachability and core distance. "
            f"Settle ties and fresh starts {self.tie_rule()}."
        )
        return walk if self.cut is None else f"{walk}\n{_cut_task(self.cut)}"

    def are_one_list(self, answers: Sequence[Any]) -> bool:
        return one_point_each(self.points, answers)

    def judge(self, *answers: Any) -> Feedback:
        lists = [... if answer is None else answer for answer in answers[:3]]
        verdict = check_order(self.run, *lists)
        if self.cut is not None:
            cutting = _cut_verdict(WrittenWalk(self.run, *lists), verdict, self.cut, answers[3])
            both = combined(["The walk", "The cut"], [verdict, cutting])
            message = f"{verdict.message} The cut is right too." if both.ok else both.message
            return replace(both, message=message, score=(3 * verdict.score + cutting.score) / 4)
        blank = [part for part, x in zip(self.parts, lists, strict=True) if is_blank(x)]
        if verdict.ok and blank:
            missing = " and ".join(blank).lower()
            return replace(verdict, message=f"{verdict.message} Not given: {missing}.")
        return verdict

    def working(self) -> list[str]:
        run, offers = self.run, []
        rows = [["point", "reachability", "offered by", "core distance", "queue after"]]
        for p, next_step in zip(run.ordering.tolist(), run.point_steps[1:], strict=True):
            state, core = run.state(next_step - 1), number(run.core_distance[p])
            source = self.name(run.predecessor[p]) if run.predecessor[p] >= 0 else ""
            queue = ", ".join(f"{self.name(q)}: {number(key)}" for q, key in state.seeds)
            rows.append([self.name(p), number(run.reachability[p]), source, core, queue or "empty"])
            made = [
                f"{self.name(o.row)} "
                f"max({core},\xa0{number(o.distance)})\xa0=\xa0{number(o.offer)}, {o.outcome}"
                for o in state.offers
            ]
            if made:
                offers.append(f"{self.name(p)} offers: {'; '.join(made)}.")
        lines = [*aligned(rows), *offers]
        return lines if self.cut is None else lines + _cut_working(self, self.cut)

    def picture(self, *answers: Any) -> list[Plot]:
        return [walk_plot(WrittenWalk(self.run, answers[0]).run, self.cut)]

    def blank_tables(self) -> list[Rows]:
        heads = ["point", "reachability", "core distance", "the seed queue after its offers"]
        walk = [heads, *[[""] * 4] * len(self.points)]
        return [walk] if self.cut is None else [walk, [["clusters", ""], ["noise", ""]]]


def _cut_verdict(walk: WrittenWalk, on_walk: Feedback, cut: float, clusters: Any) -> Feedback:
    """Another legal order can give a border point to another cluster, so cut the learner's."""
    run = walk.run

    def credit(clusters: Any) -> float:
        """By the learner's own bars and core distances, if their walk is mostly right."""
        if len(walk.entries) < len(run.points) or on_walk.score < 0.75:
            return 0
        own, order = Ordering(run.points, run.density), walk.ordering
        bars = [run.reachability[p] if bar is None else bar for p, bar, _ in walk.entries]
        cores = [run.core_distance[p] if core is None else core for p, _, core in walk.entries]
        own.reachability_list, own.core_distance_list = np.array(bars), np.array(cores)
        own.position = np.argsort(order)
        faults = misplaced(own.cut(cut), order, read_groups(run.points, clusters))
        return 1 - len(faults) / len(order)

    return Part("Clusters", "", cut_judge(run, cut), credit).verdict(run.points, clusters)


class CutProblem(Problem):
    run: OpticsRun
    form = 'check(clusters="P Q S; R T")'
    clue = (
        "Go from left to right. A bar on or under the cut joins the current cluster. For a bar "
        "above it, look at that point's core distance: on or under the cut, it opens a new cluster."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """Two clusters, some noise, and a bar above the cut that opens a cluster."""
        run, cut = draw._replace(eps=inf).run(optics), draw.eps
        labels = run.cut(cut)
        opens = (run.reachability > cut) & (run.reachability < inf) & (labels >= 0)
        sizes = np.bincount(labels + 1)
        worth_doing = opens.any() and sizes[0] and len(sizes) > 2 and sizes[1:].min() > 1
        return CutProblem(run, cut) if worth_doing else None

    def __init__(self, run: OpticsRun, cut: float) -> None:
        super().__init__(run)
        self.cut, self.labels = cut, run.cut(cut)
        self.why = " ".join(self.clusters(self.labels))
        self.ask(clusters=Part("Your answer", self.why, cut_judge(run, cut)))

    def given(self) -> str:
        run = self.run
        columns = [
            [self.name(p), number(run.reachability[p]), number(run.core_distance[p])]
            for p in run.ordering
        ]
        table = sideways(["ordering", "reachability", "core distance"], columns)
        return "\n".join(
            [f"OPTICS was run with {run.density}, and ties went {self.tie_rule()}.", *table]
        )

    def task(self) -> str:
        return _cut_task(self.cut)

    @property
    def plots(self) -> list[Plot]:
        return [walk_plot(self.run)]

    def working(self) -> list[str]:
        return _cut_working(self, self.cut)

    def picture(self, *answers: Any) -> list[Plot]:
        return [walk_plot(self.run, self.cut)]

    def blank_tables(self) -> list[Rows]:
        rows = [[self.name(p), "", ""] for p in self.run.ordering]
        return [[["point", "joins, opens a cluster, or is noise", "cluster"], *rows]]


def _cut_task(cut: float) -> str:
    return f"Cut the plot at {setting(cut)}. What are the clusters? Any other point is noise."


def _cut_working(problem: Problem, cut: float) -> list[str]:
    run = problem.run
    return [*(cut_reason(run, cut, p) for p in run.ordering), *problem.clusters(run.cut(cut))]
