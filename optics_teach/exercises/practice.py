"""Endless practice: generated problems, and one's own homework."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..algorithms.checks import check_size, one_of, true_or_false, whole_number
from ..algorithms.dbscan import DbscanRun
from ..algorithms.optics import OpticsRun
from ..algorithms.points import Points
from ..algorithms.run import check_run, checked_cut
from .dbscan_problems import DbscanProblem, ElbowProblem, RelationsProblem
from .match_problems import MatchPointsProblem, MatchSettingsProblem
from .optics_problems import CutProblem, DistancesProblem, WalkProblem
from .problems import MOST_POINTS, Draw, Problem
from .valley_problems import LastingProblem, XiProblem

# By level: how many points, the metric, the choices of ε, and MinPts counting the point itself.
LEVELS = {
    1: (7, "manhattan", (3, 4), 3),
    2: (9, "manhattan", (3, 4), 4),
    3: (11, "euclidean", (3,), 4),
}
# Where a kind has two forms, seeds take them in turn. A kind's place here is part of its random
# seed, so a new kind goes last.
KINDS: dict[str, list[Callable[[Draw], Problem | None]]] = {
    "dbscan": [DbscanProblem.generate],
    "distances": [DistancesProblem.generate],
    "walk": [WalkProblem.generate],
    "cut": [CutProblem.generate],
    "relations": [RelationsProblem.generate],
    "match": [MatchPointsProblem, MatchSettingsProblem],
    "elbow": [ElbowProblem.generate],
    "valleys": [XiProblem.generate, LastingProblem.generate],
}


def problem(
    kind: str = "walk", level: int = 1, seed: int = 0, *, count_self: bool | None = None
) -> Any:
    """A problem with `.check(...)`, `.hint()`, `.solution()` and `.run`. The same seed gives the
    same problem. `kind` is "dbscan", "distances", "walk", "cut", "relations", "match", "elbow" or
    "valleys", and `level` is 1, 2 or 3. `count_self` fixes the MinPts convention.

    >>> walk = problem("walk", level=1, seed=5)
    >>> walk.check(walk.run.ordering).ok
    True
    """
    forms = KINDS[one_of(kind, "kind", list(KINDS))]
    if level not in list(LEVELS):
        raise ValueError(f"level must be 1, 2 or 3, not {level!r}.")
    level, seed = int(level), whole_number(seed, "seed", least=0)
    size, metric, radii, needed = LEVELS[level]
    words = [list(KINDS).index(kind), level, *map(int, str(seed))]
    random = np.random.RandomState(words)  # the one generator whose stream numpy promises to keep
    title = f"Practice: {kind}, level {level}, seed {seed}"
    counts_itself = level == 1 or bool(random.randint(2))  # always drawn, so the points stay put
    if count_self is not None:
        counts_itself = true_or_false(count_self, "count_self")
        title += f", count_self={counts_itself}"
    min_pts = needed - (not counts_itself)
    while True:  # until the points make a problem that is worth doing
        centres = random.randint(2, 8, (2, 2))
        places = centres[random.randint(2, size=size)] + random.randint(-2, 3, (size, 2))
        if len(np.unique(places, axis=0)) == size:
            points = Points(places, names="ABCDEFGHIJK"[:size], metric=metric)
            draw = Draw(points, float(random.choice(radii)), min_pts, counts_itself, level, random)
            if found := forms[seed % len(forms)](draw):
                found.title = title
                return found


def homework(run: OpticsRun | DbscanRun, cut: float | None = None) -> Any:
    """One's own exercise as a problem, with the same check, hint and worked solution. With `cut`,
    a walk also asks for the clusters at that height.

    >>> import optics_teach as ot
    >>> homework(ot.optics({"A": 0, "B": 5, "C": 1}, min_pts=2)).check("A C B").ok
    True
    """
    check_run(run, (OpticsRun, DbscanRun), "optics(...) or dbscan")
    check_size(len(run.points), MOST_POINTS, "A worked solution")
    if isinstance(run, OpticsRun):
        return WalkProblem(run, None if cut is None else checked_cut(run.eps, cut))
    if cut is not None:
        raise ValueError("cut= needs the result of optics(...).")
    return DbscanProblem(run)
