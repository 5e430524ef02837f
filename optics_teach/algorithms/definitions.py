"""The definitions of both algorithms, each tried on a pair of points, with its working."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from .dbscan import DbscanRun
from .distances import within
from .formatting import in_full, listing, nth_nearest, number, setting, told_apart
from .optics_walk import core_distance
from .points import Points
from .run import Density, Run


class Finding(NamedTuple):
    """Whether one of DBSCAN's definitions holds of two points, and why."""

    claim: str
    holds: bool
    reason: str
    circles: list[int]  # the points whose ε-neighbourhoods are the evidence
    chains: list[list[int]] = []


def _gap(run: DbscanRun, p: int, q: int) -> tuple[bool, str]:
    """Whether q is within ε of p, and a clause that shows it."""
    distance = run.points.distance(p, q)
    near = bool(within(distance, run.eps))
    shown, eps = told_apart(distance, run.eps)
    if near and within(run.eps, distance):
        shown = eps = setting(run.eps)
    elif setting(run.eps) == in_full(run.eps):  # as it was typed
        eps = in_full(run.eps)
    return near, f"their distance is {shown}, {'within' if near else 'beyond'} ε = {eps}"


def _route(run: DbscanRun, chain: list[int]) -> str:
    names = [run.points.name(row) for row in chain]
    return " → ".join(names if len(names) <= 8 else [*names[:3], "…", *names[-3:]])


def neighbour(run: DbscanRun, p: int, q: int) -> Finding:
    name, (near, gap) = run.points.name, _gap(run, p, q)
    members = listing(run.neighbourhood(p)[0].tolist(), name)
    reason = f"{gap}. The neighbourhood of {name(p)} is {members}."
    return Finding(f"Is {name(q)} in the ε-neighbourhood of {name(p)}?", near, reason, [p])


def role(run: DbscanRun, p: int, _: int) -> Finding:
    name, reason = run.points.name, f"{run.head_count(p)}."
    cores = [] if run.is_core[p] else sorted(run.reached_by(p).values())
    if cores:
        reason += f" It is a border point: {listing(cores, name)}, within ε of it, "
        reason += "is core." if len(cores) == 1 else "are core."
    elif not run.is_core[p]:
        reason += " It is noise: no core point is within ε of it."
    return Finding(f"Is {name(p)} a core point?", bool(run.is_core[p]), reason, [p])


def directly_reachable(run: DbscanRun, p: int, q: int) -> Finding:
    name, (near, gap) = run.points.name, _gap(run, p, q)
    holds = near and bool(run.is_core[p])
    if run.is_core[p]:
        reason = f"{name(p)} is core, {'and' if near else 'but'} {gap}."
    else:
        reason = f"{run.head_count(p)}, so it is not core, and reaches no one."
    claim = f"Is {name(q)} directly reachable from {name(p)}?"
    return Finding(claim, holds, reason, [p], [[p, q]] if holds else [])


def reachable(run: DbscanRun, p: int, q: int) -> Finding:
    name, chain = run.points.name, run.chain(p, q)
    claim = f"Is {name(q)} reachable from {name(p)}?"
    if chain:
        reason = f"along {_route(run, chain)}, every step starts at a core point and is at most ε."
        return Finding(claim, True, reason, chain[:-1] or chain, [chain])
    if not run.is_core[p]:
        return Finding(claim, False, f"{name(p)} is not core, so no chain can start from it.", [p])
    reason = f"no core point that {name(p)} reaches has {name(q)} within ε."
    return Finding(claim, False, reason, [q])


def connected(run: DbscanRun, p: int, q: int) -> Finding:
    name, core = run.points.name, run.common_core(p, q)
    claim = f"Are {name(p)} and {name(q)} connected?"
    if core is not None:
        chains = [run.chain(core, end) or [] for end in (p, q)]
        routes = " and ".join(_route(run, chain) for chain in chains if len(chain) > 1) or "itself"
        circles = sorted({core, *chains[0][:-1], *chains[1][:-1]})
        reason = f"the core point {name(core)} reaches both: {routes}."
        return Finding(claim, True, reason, circles, chains)
    for end in (p, q):
        if run.roles[end] == "noise":
            return Finding(claim, False, f"no core point reaches {name(end)}: it is noise.", [end])
    reason = f"the core points that reach {name(p)} are not those that reach {name(q)}."
    return Finding(claim, False, reason, [p, q])


def same_cluster(run: DbscanRun, p: int, q: int) -> Finding:
    name, label, claims = run.points.name, run.labels[p], sorted(run.reached_by(p))
    if label < 0:
        reason = f"{name(p)} is noise, in no cluster."
    elif len(claims) > 1:
        reason = (
            f"{name(p)} is a border point that clusters {listing(claims)} share. "
            f"DBSCAN gives it to cluster {label}, which gets there first."
        )
    else:
        reason = f"{name(p)} is a {run.roles[p]} point of cluster {label}."
    claim = f"Is {name(p)} labelled with the cluster of {name(q)}?"
    return Finding(claim, bool(label >= 0 and label == run.labels[q]), reason, [])


class Definition(NamedTuple):
    short: str
    term: str
    meaning: str
    judge: Callable[[DbscanRun, int, int], Finding]


DEFINITIONS = [
    Definition(
        "neighbourhood",
        "ε-neighbourhood",
        "The ε-neighbourhood of p is every point at distance ε or less from p. It includes p.",
        neighbour,
    ),
    Definition(
        "roles",
        "Core, border and noise",
        "A core point has at least MinPts points within ε. A border point is not core, but is "
        "within ε of a core point. Any other point is noise.",
        role,
    ),
    Definition(
        "directly reachable",
        "Directly density-reachable",
        "q is directly density-reachable from p if p is core and q is in its ε-neighbourhood.",
        directly_reachable,
    ),
    Definition(
        "reachable",
        "Density-reachable",
        "q is density-reachable from p if a chain of direct steps leads from p to q. Every point "
        "of the chain but the last is core.",
        reachable,
    ),
    Definition(
        "connected",
        "Density-connected",
        "p and q are density-connected if some core point reaches them both.",
        connected,
    ),
    Definition(
        "cluster",
        "Cluster",
        "A cluster is everything that one core point reaches. Any two of its points are "
        "density-connected, and it holds whatever its points reach.",
        same_cluster,
    ),
]


class Reach:
    """The reachability of the target from the source: max(the source's core distance, distance)."""

    def __init__(self, points: Points, density: Density, source: int, target: int) -> None:
        self.run, self.source, self.target = Run(points, density), source, target
        self.distances = points.space.distances_from(source)
        self.distance = float(self.distances[target])
        near = self.distances[within(self.distances, density.eps)]
        self.core = core_distance(near, density.needed)
        self.value = max(self.core, self.distance)
        nearest = np.argsort(self.distances, kind="stable")
        self.nearest = np.r_[source, nearest[nearest != source]]  # itself first, even among twins

    @property
    def winner(self) -> str | None:
        """Which side of the max decides: "core", "distance", "both", or None if undefined."""
        if self.core == inf:
            return None
        if self.core == self.distance:
            return "both"
        return "core" if self.core > self.distance else "distance"

    @property
    def formula(self) -> str:
        if self.core == inf:
            return "undefined (∞)"
        core, distance = told_apart(self.core, self.distance)
        return f"max({core}, {distance}) = {core if self.winner == 'core' else distance}"

    @property
    def message(self) -> str:
        run = self.run
        p, q = run.points.name(self.source), run.points.name(self.target)
        if self.core == inf:
            return (
                f"{run.head_count(self.source)}, so it is not core. It has no core distance, "
                f"and the reachability of {q} from {p} is undefined."
            )
        why = {
            "core": f"{q} is nearer than the core distance of {p}, so the core distance wins.",
            "distance": f"{q} is farther than the core distance of {p}, so the distance wins.",
            "both": f"{q} is exactly at the core distance of {p}, so the two sides are equal.",
        }[str(self.winner)]
        if not within(self.distance, run.eps):
            why += f" But {q} is beyond ε, so OPTICS never takes this step."
        return f"The reachability of {q} from {p} is {self.formula}. {why}"

    @property
    def core_reason(self) -> str:
        """Why the source's core distance is what it is."""
        run, name = self.run, self.run.points.name
        if run.density.needed == 1:
            return f"{name(self.source)} needs no other point, so its core distance is 0."
        if run.density.needed > len(self.nearest):
            return "There are too few points for any to be core."
        q = self.nearest[run.density.needed - 1]
        return (
            f"The {nth_nearest(run.density.needed - 1)} to {name(self.source)} is {name(q)}, at "
            f"{number(self.distances[q])}"
            + (": beyond ε, so the core distance is undefined." if self.core == inf else ".")
        )
