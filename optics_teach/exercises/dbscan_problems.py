"""Problems on DBSCAN: roles and clusters, the three relations, and choosing ε at the elbow."""

import re
from contextlib import suppress
from functools import partial
from itertools import pairwise, permutations
from math import inf
from typing import Any

import numpy as np

from ..algorithms import Floats, Ints, definitions
from ..algorithms.dbscan import UNSEEN, DbscanRun, dbscan, walk
from ..algorithms.formatting import count, nth_nearest, number, setting
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.points import Points
from ..drawing.reachability import k_distance_plot, level
from ..drawing.scene import Plot
from . import mistakes
from .answers import (
    LETTER,
    as_list,
    is_blank,
    labelled,
    matches,
    nearly,
    number_list,
    point_list,
    read_choice,
    read_groups,
    read_number,
    read_point,
    read_points,
)
from .checking import RIGHT, Feedback, Status, are_slips, combined, judged
from .faults import diagnosis
from .judges import misplaced, overlap, role_reason, some_clusters, some_points
from .pictures import dbscan_plot
from .problems import Draw, Part, Problem, Rows, aligned, lettered


class DbscanProblem(Problem):
    run: DbscanRun
    form = 'check(core="P Q R", border="S", clusters="P Q S; R")'
    clue = (
        "List each point's neighbourhood first, and remember that exactly ε is inside. That "
        "settles the core points. Join those that are within ε of each other, and only then add "
        "the borders."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """Two clusters, and all three roles."""
        run = draw.run(dbscan)
        worth_doing = run.labels.max() == 1 and len(set(run.roles)) == 3
        return DbscanProblem(run) if worth_doing else None

    def __init__(self, run: DbscanRun) -> None:
        super().__init__(run)
        self.core, self.border = (np.flatnonzero(run.roles == role) for role in ("core", "border"))
        self.why = " ".join(self.clusters(run.labels))
        order = _cores_first(set(self.core.tolist()), len(run.points))
        core = some_points(run.points, self.core, partial(role_reason, run))
        border = some_points(run.points, self.border, partial(role_reason, run))
        clusters = some_clusters(run.points, run.labels, order, self._cluster_reason)
        self.ask(
            core=Part("Core points", self.names(self.core), core),
            border=Part("Border points", self.names(self.border), border, self._border_credit),
            clusters=Part("Clusters", self.why, clusters, self._clusters_credit),
        )

    def task(self) -> str:
        return (
            "Which points are core, which are border points, and what are DBSCAN's clusters? "
            f"Visit the points {self.tie_rule()}: a border point joins the first cluster to "
            "reach it."
        )

    def spread(self, answer: Any) -> list[Any]:
        heading = r"\b(core|border|cluster)s?(?: points| 0)?\s*:"  # as in the worked solution
        return labelled(answer, ["core", "border", "cluster"], heading) or [answer]

    def judge(self, *answers: Any) -> Feedback | str | None:
        core, border, clusters = answers
        is_skipped = isinstance(border, str) and is_blank(border) and not is_blank(clusters)
        if is_skipped and len(self.border) == 0:
            border = "none"
        return super().judge(core, border, clusters)

    def _cluster_reason(self, row: int, other: int | None) -> str:
        if other is None:
            return role_reason(self.run, row)
        if len(self.run.reached_by(row)) > 1:
            return f"{self.name(row)} is a border point of two clusters, and the first takes it."
        return _sentence(definitions.reachable(self.run, other, row))

    def _labels_with(self, cores: set[int]) -> Ints:
        """What DBSCAN would give if these were the core points, unless too many are wrong."""
        if not cores or not are_slips(len(cores ^ set(self.core.tolist())), len(self.points)):
            return self.run.labels

        def neighbourhood(p: int) -> tuple[Ints, Floats]:
            rows, distances = self.run.neighbourhood(p)
            return (rows, distances) if p in cores else (rows[:0], distances[:0])

        labels = np.full(len(self.points), UNSEEN)
        list(walk(neighbourhood, 1, labels, self.run.prefer))
        return labels

    def _border_credit(self, core: Any, border: Any) -> float:
        """By the learner's core points."""
        cores = read_points(self.points, core)
        labels = self._labels_with(cores)
        if labels is self.run.labels:
            return 0
        members = set(np.flatnonzero(labels >= 0).tolist())
        return overlap(read_points(self.points, border), members - cores)

    def _clusters_credit(self, core: Any, border: Any, clusters: Any) -> float:
        """By the learner's core points. A point whose wrong role puts it in or out is free."""
        cores, groups = read_points(self.points, core), read_groups(self.points, clusters)
        members, placed = cores | read_points(self.points, border), set().union(*groups)
        labels, n = self._labels_with(cores), len(self.points)
        faults = set(misplaced(labels, _cores_first(cores, n), groups))
        free = {p for p in faults if (p in placed) == (p in members) != (labels[p] >= 0)}
        if are_slips(len(free), n):
            faults -= free
        return 1 - len(faults) / n

    def working(self) -> list[str]:
        columns = self.run.table_columns()
        rows = [list(map(str, row)) for row in zip(*columns.values(), strict=True)]
        steps = [state.message for state in self.run.steps() if state.joined or state.reclaimed]
        roles = f"Core points: {self.names(self.core)}. Border points: {self.names(self.border)}."
        return [*aligned([list(columns), *rows]), *steps, roles, *self.clusters(self.run.labels)]

    def picture(self, *answers: Any) -> list[Plot]:
        return [dbscan_plot(self.run)]

    def blank_tables(self) -> list[Rows]:
        rows = [[self.name(p), "", "", ""] for p in range(len(self.points))]
        return [[["point", "the points within ε of it", "role", "cluster"], *rows]]


def _cores_first(cores: set[int], n: int) -> list[int]:
    return sorted(range(n), key=lambda row: row not in cores)


def _sentence(finding: definitions.Finding) -> str:
    return f"{finding.claim} {'Yes' if finding.holds else 'No'}: {finding.reason}"


# From the strongest to the weakest: each implies the next.
RELATIONS = {
    "directly reachable": definitions.directly_reachable,
    "reachable": definitions.reachable,
    "connected": definitions.connected,
}
CHOICES = [*RELATIONS, "none"]
Pair = tuple[int, int]


def strongest(run: DbscanRun, p: int, q: int) -> str:
    return next((word for word, holds in RELATIONS.items() if holds(run, p, q).holds), "none")


class RelationsProblem(Problem):
    """How q is related to p, for some pairs. One is only reachable and one only connected, and the
    learner shows why."""

    run: DbscanRun
    clue = (
        "Find the core points first. Only a core point reaches anything, so if p is not core, the "
        "most that can hold is connected: look for a core point that reaches both."
    )
    why = "Every relation is right, and so is your evidence."

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """At level 3, two points are within ε of each other, and yet are not related."""
        run = draw.run(dbscan)
        if len(set(run.roles)) < 3:
            return None
        pairs = list(permutations(range(len(run.points)), 2))
        found: dict[str, list[Pair]] = {choice: [] for choice in CHOICES}
        for k in draw.random.permutation(len(pairs)):
            found[strongest(run, *pairs[k])].append(pairs[k])
        if not all(found.values()):
            return None
        # The nearest pairs make the best traps.
        direct, reachable = found["directly reachable"], found["reachable"]
        connected, unrelated = (
            sorted(found[choice], key=lambda pair: run.points.distance(*pair))
            for choice in ("connected", "none")
        )
        if draw.level == 3 and run.points.distance(*unrelated[0]) > run.eps:
            return None
        asked = [direct[0], reachable[0], connected[0], unrelated[0]]
        spare = [pair for pair in [*direct[:3], *unrelated[:5]] if pair not in asked]
        asked += [spare[k] for k in draw.random.permutation(len(spare))[: draw.level - 1]]
        asked = [asked[k] for k in draw.random.permutation(len(asked))]
        return RelationsProblem(run, asked)

    def __init__(self, run: DbscanRun, pairs: list[Pair]) -> None:
        super().__init__(run)
        self.pairs, self.relations = pairs, [strongest(run, *pair) for pair in pairs]
        self.chained = pairs[self.relations.index("reachable")]
        self.connected = pairs[self.relations.index("connected")]
        parts = [
            Part(f"{self.name(q)} from {self.name(p)}", right, partial(self._relation, (p, q)))
            for (p, q), right in zip(pairs, self.relations, strict=True)
        ]
        chain = " → ".join(map(self.name, run.chain(*self.chained) or []))
        core = self.name(run.common_core(*self.connected))
        parts += [Part("the chain", chain, self._chain), Part("the core point", core, self._core)]
        self.ask(**lettered(parts))
        words = ", ".join(f'"{CHOICES[k % 4]}"' for k in range(2, 2 + len(pairs)))
        self.form = f'check({words}, "P Q R", "Q")'

    def task(self) -> str:
        *_, chain, core = self.boxes
        return (
            'For each pair, give the strongest relation that holds: "directly reachable", '
            f'"reachable", "connected" or "none". {"; ".join(self.parts[:-2])}.\n'
            f"Then show why. ({chain}) One pair is reachable, but not directly: give a chain. "
            f"({core}) One pair is only connected: name a core point that reaches both."
        )

    def spread(self, answer: Any) -> list[Any]:
        items = re.split(r"[,;\n]", answer) if isinstance(answer, str) else as_list(answer)
        return labelled(answer, list(self.boxes), LETTER) or items

    def _relation(self, pair: Pair, answer: Any) -> str | None:
        given, right = read_choice(answer, CHOICES), strongest(self.run, *pair)
        if given == right:
            return None
        if given == "none":
            return _sentence(definitions.connected(self.run, *pair))
        finding = RELATIONS[given](self.run, *pair)
        return "That holds, but so does a stronger one." if finding.holds else _sentence(finding)

    def _chain(self, answer: Any) -> Feedback | str | None:
        chain = [read_point(self.points, item) for item in point_list(self.points, answer)]
        if len(chain) < 2:
            return 'Give the points of the chain in order, as in "P Q R".'
        for p, q in pairwise(chain):
            if not (step := definitions.directly_reachable(self.run, p, q)).holds:
                return _sentence(step)
        if (chain[0], chain[-1]) == self.chained:
            return None
        source, target = self.chained
        if chain[0] == source and self.run.is_core[chain[-1]] and target not in chain:
            return Feedback(Status.SO_FAR, "Each step is direct. Go on to the end of the chain.")
        return "Each step is direct, but its ends are not the pair that needs a chain."

    def _core(self, answer: Any) -> str | None:
        core = read_point(self.points, answer)
        findings = [definitions.reachable(self.run, core, end) for end in self.connected]
        return next((_sentence(finding) for finding in findings if not finding.holds), None)

    def working(self) -> list[str]:
        lines = [f"Core points: {self.names(np.flatnonzero(self.run.is_core))}."]
        for label, pair, relation in zip(self.parts, self.pairs, self.relations, strict=False):
            # The relation that holds, and the next stronger one, which does not.
            at = CHOICES.index(relation)
            tests = list(RELATIONS.values())[max(at - 1, 0) : at + 1]
            reasons = " ".join(_sentence(test(self.run, *pair)) for test in tests)
            lines.append(f"{label}: {relation}. {reasons}")
        evidence = zip(self.parts[-2:], self.answer[-2:], strict=True)
        return lines + [f"{label}: {text}, for one." for label, text in evidence]

    def picture(self, *answers: Any) -> list[Plot]:
        return [dbscan_plot(self.run)]


def elbow(k_distances: Any) -> tuple[float, float]:
    """The foot and the top of the largest drop in the sorted k-distances."""
    return max(pairwise(sorted(k_distances)), key=lambda step: step[1] - step[0])


class ElbowProblem(Problem):
    """The k-distances, an ε from their elbow, and the noise at that ε."""

    run: OpticsRun  # with no ε, so its core distances are the k-distances
    form = 'check(k_distances="2 2.83 7", eps=3, noise="R")'
    clue = (
        "For each point, sort its distances to the others and count along them: equal ones each "
        "take a place. Sort the results, largest first, and take ε at the foot of the big drop."
    )

    @staticmethod
    def generate(draw: Draw) -> Problem | None:
        """One drop dwarfs the rest of the curve, and any ε on its lower half finds the same."""
        places, strays = np.array(draw.points), 1 if draw.level == 1 else 2
        rows = draw.random.permutation(len(places))[:strays]
        places[rows] = draw.random.randint(0, 13, (strays, 2))
        if len(np.unique(places, axis=0)) < len(places):
            return None
        points = Points(places, draw.points.names, draw.points.metric)
        run = draw._replace(points=points, eps=inf).run(optics)
        values = run.core_distance
        foot, top = elbow(values)
        is_clear = top - foot >= max(foot, 2 * (foot - values.min()), 2 * (values.max() - top))
        if not is_clear or np.sum(values > foot) != strays:
            return None
        problem = ElbowProblem(run)
        low, high = (problem.at(eps).labels for eps in (foot, (foot + top) / 2))
        return problem if (low == high).all() and (low < 0).any() else None

    def __init__(self, run: OpticsRun) -> None:
        super().__init__(run)
        self.values = run.core_distance.tolist()
        self.foot, self.top = elbow(self.values)
        self.why = (
            f"Sorted, the k-distances drop from {number(self.top)} to {number(self.foot)}, and "
            f"then level off. So the elbow is at {number(self.foot)}, and any ε from there to "
            "halfway up the drop gives the same clusters."
        )
        noise = self.names(np.flatnonzero(self.at(self.foot).labels < 0))
        self.ask(
            k_distances=Part("k-distances", " ".join(map(number, self.values)), self._k_distances),
            eps=Part("ε", number(self.foot), self._eps, self._eps_credit),
            noise=Part("Noise", noise, self._noise, looks_back=True),
        )

    def at(self, eps: float) -> DbscanRun:
        """DBSCAN at an ε, where 1.41 stands for the distance √2."""
        run = self.run
        distances = run.points.space.distances(np.arange(len(run.points))).ravel().tolist()
        eps = next((distance for distance in distances if matches(eps, distance)), eps)
        return dbscan(run.points, eps, run.min_pts, count_self=run.count_self)

    def given(self) -> str:
        return f"{self.the_points()}MinPts = {self.run.min_pts} ({self.run.density.convention})."

    def task(self) -> str:
        return (
            "Give each point's k-distance, the smallest ε that makes it core, in alphabetical "
            "order. Sort them, and choose an ε at the elbow. Which points does DBSCAN call noise "
            "with your ε?"
        )

    def _items(self, answer: Any) -> list[Any]:
        names = list(map(self.name, range(len(self.values))))
        items = labelled(answer, names, r"\b([a-z])(?![a-z/-])") or number_list(answer)
        if len(items) > len(names):
            raise ValueError(f"There are {len(items)} values, for {len(names)} points.")
        return items + [...] * (len(names) - len(items))

    def _k_distances(self, answer: Any) -> Feedback:
        """By point; or already sorted, as `k_distances` gives them."""
        items = self._items(answer)
        verdicts = [judged(partial(self._k_distance, p), item) for p, item in enumerate(items)]
        verdict = combined(list(map(self.name, range(len(items)))), verdicts)
        if not verdict.ok and not any(map(is_blank, items)):
            with suppress(ValueError):
                given, right = list(map(read_number, items)), sorted(self.values)
                if all(map(matches, given, right)) or all(map(matches, given, right[::-1])):
                    return RIGHT
        return verdict

    def _k_distance(self, p: int, answer: Any) -> str | None:
        given = read_number(answer)
        if matches(given, self.values[p]):
            return None
        rule = f"It is the distance to the {nth_nearest(self.run.density.needed - 1)}."
        cause = diagnosis(mistakes.in_core(self.run, p, given))
        return nearly(given, self.values[p]) or f"That is not its k-distance. {cause or rule}"

    def _eps(self, answer: Any) -> str | None:
        run = self.at(read_number(answer))
        if self.foot <= run.eps <= (self.foot + self.top) / 2:
            return None
        cores = f"With ε = {setting(run.eps)}, {run.is_core.sum()} of the {len(run.points)} points"
        side = "under the foot of" if run.eps < self.foot else "far above the foot of"
        return f"{cores} would be core. That ε is {side} the big drop."

    def _eps_credit(self, values: Any, eps: Any) -> float:
        """By the elbow of the learner's k-distances."""
        given = list(map(read_number, self._items(values)))
        foot, top = elbow(given)
        slips = len(given) - sum(map(matches, given, self.values))
        return are_slips(slips, len(given)) and foot <= read_number(eps) <= (foot + top) / 2

    def _noise(self, _: Any, eps: Any, answer: Any) -> Feedback | str | None:
        """At the learner's own ε, if it is within sight of the elbow."""
        run = self.at(self.foot)
        with suppress(ValueError):
            own = self.at(read_number(eps))
            run = own if min(self.values) <= own.eps <= max(self.values) else run
        noise = np.flatnonzero(run.labels < 0)
        return some_points(run.points, noise, partial(role_reason, run))(answer)

    def working(self) -> list[str]:
        k, rows = self.run.density.needed - 1, []
        for p, value in enumerate(self.values):
            nearest = np.sort(self.points.space.distances_from(p))[1 : k + 2]
            rows.append([self.name(p), ", ".join(map(number, nearest)), number(value)])
        run = self.at(self.foot)
        return [
            f"The k-distance is the distance to the {nth_nearest(k)}.",
            *aligned([["point", "nearest other points", "k-distance"], *rows]),
            f"Largest first: {', '.join(map(number, sorted(self.values, reverse=True)))}.",
            self.why,
            f"With ε = {number(self.foot)}, DBSCAN finds {count(run.labels.max() + 1, 'cluster')}. "
            + self.clusters(run.labels)[-1],
        ]

    def picture(self, *answers: Any) -> list[Plot]:
        eps = read_number(answers[1])
        plot = k_distance_plot(self.run.core_distance, self.run.density)
        plot.marks.append(level(float(setting(eps)), "ε"))
        return [plot]

    def blank_tables(self) -> list[Rows]:
        rows = [[self.name(p), "", ""] for p in range(len(self.values))]
        heads = ["point", "distances to its nearest other points", "k-distance"]
        return [[heads, *rows], [["ε", ""], ["noise", ""]]]
