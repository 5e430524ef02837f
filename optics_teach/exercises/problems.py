"""Four kinds of pencil problem about a run, each with a check, a hint and a worked solution."""

from abc import ABC, abstractmethod
from io import BytesIO
from math import inf
from typing import Any

import numpy as np

from ..algorithms.arrays import Ints
from ..algorithms.dbscan import DbscanRun
from ..algorithms.definitions import role
from ..algorithms.distances import within
from ..algorithms.formatting import coordinates, in_full, listing, number
from ..algorithms.optics import OpticsRun
from ..algorithms.reachability import Reach
from ..drawing import reachability as bars
from ..drawing.scatter import Plane
from ..drawing.scene import Plot
from .answers import as_list, matches, nearly, read_number
from .checking import Feedback, is_blank, judged
from .judges import groups_fault, read_points
from .mistakes import core_fault
from .orderings import Verdict, check_order


def _plots() -> Any:
    """Loaded only to draw, so that checking an answer needs no matplotlib."""
    from ..drawing import plots

    return plots


class Problem(ABC):
    clue: str
    form: str  # how to call `check`
    parts: tuple[str, ...] = ("Your answer",)

    def __init__(self, run: Any, title: str) -> None:
        self.run, self.title, self.name = run, title, run.points.name

    @abstractmethod
    def task(self) -> str: ...

    @abstractmethod
    def working(self) -> list[str]:
        """The worked solution. An indented line is part of a table."""

    def blanks(self) -> list[str]:
        """What a worksheet leaves room for."""
        return []

    def draw(self, ax: Any, solved: bool = False) -> None:
        _plots().plot_points(self.run.points, ax=ax)

    def given(self) -> str:
        points, settings = self.run.points, f"{self.run.density}."
        if points.metric == "table":
            return f"The distances are those of your table. {settings}"
        places = [coordinates(place) for place in np.asarray(points)]
        named = [self.name(row) + f"\xa0{at}" for row, at in enumerate(places)]
        listed = listing(places if points.names == tuple(places) else named, most=30)
        distance = {
            "manhattan": "Manhattan distance, |Δx| + |Δy|",
            "chebyshev": "Chebyshev distance, the larger of |Δx| and |Δy|",
            "cosine": "cosine distance, 1 − the cosine of the angle at the origin",
        }.get(points.metric)
        return (
            f"The points are {listed}.\nUse {distance or f'{points.metric.title()} distance'}. "
            f"{settings}"
        )

    @property
    def statement(self) -> str:
        return f"{self.given()}\n{self.task()}"

    @property
    def question(self) -> str:
        return self.statement

    @property
    def plots(self) -> list[Plot]:
        plane = Plane(self.run.points)
        return [plane.plot([plane.dots("point", range(len(plane.x))), *plane.names])]

    def hint(self) -> Feedback:
        return Feedback("Hint", self.clue)

    def solution(self) -> Feedback:
        return Feedback("Solution", "\n".join(["", *self.working()]))

    def _card(self) -> Feedback:
        return Feedback(self.title, f"\n{self.statement}\nAnswer in this form:\n  {self.form}")

    def __repr__(self) -> str:
        return repr(self._card())

    def _ipython_display_(self) -> None:
        from IPython.display import Image, display
        from matplotlib.figure import Figure

        figure, png = Figure((5.6, 3.9), layout="constrained"), BytesIO()
        self.draw(figure.add_subplot())
        figure.savefig(png, format="png", dpi=192, bbox_inches="tight")
        display(self._card(), Image(png.getvalue(), retina=True, alt="The problem's picture"))

    def _groups(self, labels: Ints) -> list[str]:
        lines = []
        for label in [*range(labels.max() + 1), -1]:
            members = listing(np.flatnonzero(labels == label).tolist(), self.name, 30) or "none"
            lines.append(f"Cluster {label}: {members}." if label >= 0 else f"Noise: {members}.")
        return lines


class DbscanProblem(Problem):
    run: DbscanRun
    clue = (
        "List each point's neighbourhood first, and remember that exactly ε is inside. That "
        "settles "
        "the core points. Join those that are within ε of each other, and only then add the "
        "borders."
    )
    form = 'check(core="P Q R", border="S", clusters=["P Q S", "R"])'
    parts = ("Core points", "Border points", "Clusters")

    def task(self) -> str:
        return (
            "Which points are core, which are border points, and what are DBSCAN's clusters? "
            f"Visit the points {_tie_rule(self.run)}: a border point joins the first cluster to "
            "reach it."
        )

    def check(self, core: Any = ..., border: Any = ..., clusters: Any = ...) -> Feedback:
        run = self.run

        def about(row: int) -> str:
            return role(run, row, row).reason

        def fault() -> Feedback | str | None:
            for kind, answer in (("core", core), ("border", border)):
                if answer is ...:
                    return Feedback("Right so far", f"Now fill in {kind}.")
                right = set(np.flatnonzero(run.roles == kind).tolist())
                for row in sorted(read_points(run.points, answer, kind) ^ right):
                    return f"Look again at {self.name(row)}. {about(row)}"
            if clusters is ...:
                return Feedback("Right so far", "Now fill in clusters.")
            rule = "Core points within ε of each other share a cluster, and borders join the first."
            return groups_fault(
                run.points, run.labels, clusters, lambda row: f"{about(row)} {rule}"
            )

        return judged(core, fault, " ".join(self._groups(run.labels)))

    def blanks(self) -> list[str]:
        return ["core", "border", "noise", "clusters"]

    def working(self) -> list[str]:
        run = self.run
        rows = [
            [
                self.name(p),
                str(run.roles[p]),
                listing(run.neighbourhood(p)[0].tolist(), self.name, 12),
            ]
            for p in range(len(run.points))
        ]
        steps = [s.message for s in run.steps() if s.joined or s.reclaimed]
        table = aligned([["point", "role", "within ε, itself included"], *rows])
        return [*table, *steps, *self._groups(run.labels)]

    def draw(self, ax: Any, solved: bool = False) -> None:
        _plots().plot_points(self.run if solved else self.run.points, ax=ax)


class DistancesProblem(Problem):
    """The core distances of two points, and reachabilities between (source, target) pairs."""

    run: OpticsRun
    clue = (
        "Sort the distances from the source, and count along them to MinPts by the stated "
        "convention. A reachability is the larger of the source's core distance and the distance."
    )
    form = 'check([2, 2.83, 3, "undefined", 2, 3])'

    def __init__(self, run: OpticsRun, title: str, p: int, q: int, outsider: int, far: int) -> None:
        super().__init__(run, title)
        self.cores = sorted([p, q])
        pairs = sorted([(p, q), (q, p), (p, far), (outsider, p)])  # so no answer has a usual place
        self.reaches = [Reach(run.points, run.density, *pair) for pair in pairs]

    def blanks(self) -> list[str]:
        cores = [f"the core distance of {self.name(p)}" for p in self.cores]
        pairs = [f"{self.name(r.target)} from {self.name(r.source)}" for r in self.reaches]
        asked = cores + [f"the reachability of {pair}" for pair in pairs]
        return [f"({letter}) {text}" for letter, text in zip("abcdef", asked, strict=True)]

    def task(self) -> str:
        return f"Find {'; '.join(self.blanks())}. A value may be undefined."

    def check(self, values: Any = ...) -> Feedback:
        def fault() -> str | None:
            given = [read_number(value) for value in as_list(values, "The answer")]
            if len(given) != 6:
                return f"Give six values, (a) to (f), not {len(given)}."
            for letter, p, value in zip("ab", self.cores, given, strict=False):
                if wrong := core_fault(self.run, p, value):
                    return f"({letter}) {wrong.nudge}"
            for letter, reach, value in zip("cdef", self.reaches, given[2:], strict=True):
                if not matches(value, reach.value):
                    return f"({letter}) {reach_fault(reach, value)}"
            return None

        return judged([values], fault, "All six values are right.")

    def working(self) -> list[str]:
        lines = []
        for letter, p in zip("ab", self.cores, strict=True):
            reach = Reach(self.run.points, self.run.density, p, p)
            near = [f"{self.name(q)} {number(reach.distances[q])}" for q in reach.nearest[:6]]
            lines.append(
                f"({letter}) The distances from {self.name(reach.source)} start {', '.join(near)}. "
                f"{reach.core_reason} That is its core distance."
            )
        return lines + [f"({k}) {r.message}" for k, r in zip("cdef", self.reaches, strict=True)]


def reach_fault(reach: Reach, given: float) -> str:
    """What is wrong with a wrong reachability."""
    points, source = reach.run.points, reach.run.points.name(reach.source)
    back = Reach(points, reach.run.density, reach.target, reach.source)
    if reach.core == inf:
        return f"Is {source} core? Only a core point gives anyone a reachability."
    if matches(given, reach.distance):
        return f"That is the plain distance. Compare it with the core distance of {source}."
    if matches(given, back.value):
        return f"That fits using the target's core distance. Use that of the source, {source}."
    rule = f"Take the larger of the core distance of {source} and the distance between the two."
    return nearly(given, reach.value) or rule


class WalkProblem(Problem):
    run: OpticsRun
    clue = (
        "Keep the seed queue in a column beside your table. After each core point, offer "
        "max(its core distance, distance) to its unprocessed neighbours, and keep the smaller key."
    )
    form = 'check(ordering="P R Q", reachability="inf 2 2.83", core_distance="2 2 inf")'
    parts = ("Ordering", "Reachability", "Core distance")

    def task(self) -> str:
        return (
            "Run OPTICS. Give the ordering, and each point's reachability and core distance. "
            f"Settle ties and fresh starts {_tie_rule(self.run)}."
        )

    def check(
        self, ordering: Any = ..., reachability: Any = None, core_distance: Any = None
    ) -> Verdict:
        """Any legal order passes, whether or not it follows the tie rule."""
        lists = [None if is_blank(values) else values for values in (reachability, core_distance)]
        return check_order(self.run, ordering, *lists)

    def blanks(self) -> list[str]:
        return ["ordering", "reachability", "core distance"]

    def working(self) -> list[str]:
        table, run = self.run.table(), self.run
        rows = [[number(v) if isinstance(v, float) else v for v in row] for row in table.to_numpy()]
        lines = aligned([list(table.columns), *rows])
        for state in run.steps():
            if state.offers and state.current is not None:
                core = number(run.core_distance[state.current])
                offers = [
                    f"{self.name(o.row)} "
                    f"max({core},\xa0{number(o.distance)})\xa0=\xa0{number(o.offer)}, {o.outcome}"
                    for o in state.offers
                ]
                lines.append(f"{self.name(state.current)} offers: {'; '.join(offers)}.")
        return lines

    def draw(self, ax: Any, solved: bool = False) -> None:
        if solved:
            _plots().plot_reachability(self.run, ax=ax)
        else:
            super().draw(ax)


class CutProblem(Problem):
    run: OpticsRun
    clue = (
        "Go from left to right. A bar on or under the cut joins the current cluster. For a bar "
        "above "
        "it, look at that point's core distance: on or under the cut, it opens a new cluster."
    )
    form = 'check(clusters=["P Q S", "R T"])'

    def __init__(self, run: OpticsRun, title: str, cut: float) -> None:
        super().__init__(run, title)
        self.cut, self.labels = cut, run.cut(cut)

    def given(self) -> str:
        run = self.run
        table = [
            ["ordering", *map(self.name, run.ordering)],
            ["reachability", *map(number, run.reachability_list)],
            ["core distance", *map(number, run.core_distance_list)],
        ]
        return "\n".join(
            [f"OPTICS was run with {run.density}, and ties went {_tie_rule(run)}.", *aligned(table)]
        )

    def task(self) -> str:
        return (
            f"Cut the plot at {in_full(self.cut)}. What are the clusters? Any other point is noise."
        )

    def check(self, clusters: Any = ...) -> Feedback:
        def fault() -> str | None:
            return groups_fault(self.run.points, self.labels, clusters, self.about)

        return judged([clusters], fault, " ".join(self._groups(self.labels)))

    @property
    def plots(self) -> list[Plot]:
        return [bars.run_plot(self.run, bars.height_axis(self.run.reachability))]

    def about(self, row: int) -> str:
        return cut_reason(self.run, self.cut, row)

    def blanks(self) -> list[str]:
        return ["clusters", "noise"]

    def working(self) -> list[str]:
        return [*map(self.about, self.run.ordering), *self._groups(self.labels)]

    def draw(self, ax: Any, solved: bool = False) -> None:
        _plots().plot_reachability(self.run, cut=self.cut if solved else None, ax=ax)


def cut_reason(run: OpticsRun, cut: float, row: int) -> str:
    """The cut's rule, applied to one point."""
    reach, core = run.reachability[row], run.core_distance[row]
    bar = f"The bar of {run.points.name(row)} is {number(reach)}"
    if within(reach, cut):
        return f"{bar}, not above the cut, so it joins the current cluster."
    if within(core, cut):
        return (
            f"{bar}, above the cut, but its core distance of {number(core)} is not: it opens a "
            "cluster."
        )
    return f"{bar} and its core distance {number(core)}, both above the cut: it is noise."


def _tie_rule(run: Any) -> str:
    names = run.points.names
    return (
        "in alphabetical order" if names and list(names) == sorted(names) else "in the order given"
    )


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
