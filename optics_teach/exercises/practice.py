"""Endless practice: generated problems, and one's own homework."""

from collections.abc import Callable
from itertools import pairwise, permutations
from math import inf
from typing import Any

import numpy as np

from ..algorithms.checks import check_size, whole_number
from ..algorithms.dbscan import DbscanRun, dbscan
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.points import Points
from ..algorithms.run import check_run
from . import mistakes
from .problems import CutProblem, DbscanProblem, DistancesProblem, Problem, WalkProblem

# By level: how many points, the metric, the choices of ε, and MinPts counting the point itself.
LEVELS = {
    1: (7, "manhattan", (3, 4), 3),
    2: (9, "manhattan", (3, 4), 4),
    3: (11, "euclidean", (3,), 4),
}
WRONG_RULES = (
    mistakes.NO_MAX,
    mistakes.TARGETS_CORE,
    mistakes.NEVER_LOWERED,
    mistakes.OVERWRITTEN,
    mistakes.FIFO,
)
HOMEWORK_POINTS = 100


def problem(kind: str = "walk", level: int = 1, seed: int = 0) -> Any:
    """A problem with `.check(...)`, `.hint()`, `.solution()` and `.run`. The same seed gives the
    same problem. `kind` is "dbscan", "distances", "walk" or "cut", and `level` is 1, 2 or 3.

    >>> walk = problem("walk", level=1, seed=5)
    >>> walk.check(walk.run.ordering).ok
    True
    """
    if kind not in list(KINDS):
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}.")
    if level not in list(LEVELS):
        raise ValueError(f"level must be 1, 2 or 3, not {level!r}.")
    size, metric, radii, needed = LEVELS[level]
    seed = whole_number(seed, "seed", least=0)
    words = [list(KINDS).index(kind), int(level), *map(int, str(seed))]
    random = np.random.RandomState(words)  # the one generator whose stream numpy promises to keep
    count_self = level == 1 or bool(random.randint(2))
    while True:  # until the points make a problem that is worth doing
        centres = random.randint(2, 8, (2, 2))
        places = centres[random.randint(2, size=size)] + random.randint(-2, 3, (size, 2))
        if len(np.unique(places, axis=0)) == size:
            points = Points(places, names="ABCDEFGHIJK"[:size], metric=metric)
            settings = {"eps": random.choice(radii), "min_pts": needed - (not count_self)}
            title = f"Practice: {kind}, level {level:.0f}, seed {seed}"
            if found := KINDS[kind](points, settings | {"count_self": count_self}, title):
                return found


def _dbscan(points: Points, settings: dict[str, Any], title: str) -> Problem | None:
    """Two clusters, and all three roles."""
    run = dbscan(points, **settings)
    return DbscanProblem(run, title) if run.labels.max() == 1 and len(set(run.roles)) == 3 else None


def _distances(points: Points, settings: dict[str, Any], title: str) -> Problem | None:
    """Each side of the max wins once, one pair is not symmetric, and one source is not core."""
    run = optics(points, **settings)
    core, distances = run.core_distance, points.space.distances(np.arange(len(run.points)))
    for p, q in permutations(range(len(points)), 2):
        if (
            distances[p, q] < core[p] < run.eps
            and distances[p, q] <= core[q] != core[p]
            and core[q] < inf
        ):
            near = distances[p] <= run.eps
            far = np.flatnonzero(near & (distances[p] > core[p])).tolist()
            outsiders = np.flatnonzero(near & (core == inf)).tolist()
            if far and outsiders:
                return DistancesProblem(run, title, p, q, outsiders[0], far[0])
    return None


def _walk(points: Points, settings: dict[str, Any], title: str) -> Problem | None:
    """A fresh start after the first, and no common wrong rule gets by on luck."""
    run = optics(points, **settings)
    if not 2 <= np.sum(run.predecessor < 0) <= 3 or run.core_distance[0] == inf:
        return None
    missed = set(WRONG_RULES)
    for before, state in pairwise(run.steps()):
        if state.phase == "pop":
            missed -= mistakes.Examiner(before, knows_cores=True).exposed()
    return None if missed else WalkProblem(run, title)


def _cut(points: Points, settings: dict[str, Any], title: str) -> Problem | None:
    """Two clusters, some noise, and a bar above the cut that opens a cluster."""
    run = optics(points, inf, settings["min_pts"], count_self=settings["count_self"])
    cut = float(settings["eps"])
    labels = run.cut(cut)
    opens = (run.reachability > cut) & (run.reachability < inf) & (labels >= 0)
    sizes = np.bincount(labels + 1)
    return (
        CutProblem(run, title, cut)
        if opens.any() and sizes[0] and len(sizes) > 2 and sizes[1:].min() > 1
        else None
    )


KINDS: dict[str, Callable[[Points, dict[str, Any], str], Problem | None]] = {
    "dbscan": _dbscan,
    "distances": _distances,
    "walk": _walk,
    "cut": _cut,
}


def homework(run: OpticsRun | DbscanRun) -> Any:
    """One's own exercise as a problem, with the same check, hint and worked solution.

    >>> homework(optics({"A": 0, "B": 5, "C": 1}, min_pts=2)).check("A C B").ok
    True
    """
    check_run(run, (OpticsRun, DbscanRun), "optics(...) or dbscan")
    check_size(len(run.points), HOMEWORK_POINTS, "A worked solution")
    return (WalkProblem if isinstance(run, OpticsRun) else DbscanProblem)(run, "Your homework")
