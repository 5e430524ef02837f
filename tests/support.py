"""Inputs for property tests, and OPTICS as it is done on paper."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import optics_teach as ot

inf = math.inf
# Small whole coordinates make ties, duplicates and distances of exactly ε common.
grid_points = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=16)
radii = st.sampled_from([0, 1, 1.5, 2, 3, 5, inf])


@st.composite
def runs(draw, algorithm=ot.optics):
    points = ot.Points(draw(grid_points), metric=draw(st.sampled_from(["euclidean", "manhattan"])))
    return algorithm(points, draw(radii), draw(st.integers(1, 5)), count_self=draw(st.booleans()))


def ten():
    return ot.optics(ot.datasets.ten_points(), eps=3, min_pts=2, count_self=False)


def eight():
    return ot.optics(ot.datasets.eight_points(), eps=4, min_pts=4)


def blobs(n, dimensions=2, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, dimensions)) + 4 * random.integers(3, size=(n, 1))


def on_paper(table, eps, min_pts, choose=min, fault=None):
    """The ordering, reachability list and core distance list, optionally with one mistake."""
    n, ordering, bars, seeds = len(table), [], [], {}
    near = [
        [
            q
            for q in range(n)
            if table[p][q] < eps or p == q or (table[p][q] == eps and fault != "strict")
        ]
        for p in range(n)
    ]
    cores = [
        sorted(table[p][q] for q in near[p])[min_pts - 1] if len(near[p]) >= min_pts else inf
        for p in range(n)
    ]
    while len(ordering) < n:
        tied = [q for q in seeds if seeds[q] == min(seeds.values())]
        p = choose(tied or [q for q in range(n) if q not in ordering])
        if fault == "fifo" and seeds:
            p = next(iter(seeds))
        ordering.append(p)
        bars.append(seeds.pop(p, inf))
        for q in near[p] if cores[p] < inf else []:
            offer = max(cores[q if fault == "target" else p], table[p][q])
            offer = table[p][q] if fault == "no max" else offer
            better = offer < seeds.get(q, inf)
            if fault in ("overwritten", "never lowered"):
                better = fault == "overwritten" or q not in seeds
            if q not in ordering and better:
                seeds[q] = offer
    return ordering, bars, [cores[p] for p in ordering]


def table_of(points):
    array = np.asarray(points)
    if points.metric == "manhattan":
        return np.abs(array[:, None] - array).sum(axis=2).tolist()
    return np.sqrt(((array[:, None] - array) ** 2).sum(axis=2)).tolist()


def exact_squares(rows):
    """Squared distances as fractions. Squaring keeps their order, so the walk is the same."""
    return [
        [sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(p, q, strict=True)) for q in rows]
        for p in rows
    ]


def same_groups(a, b):
    pairs = set(zip(a.tolist(), b.tolist(), strict=True))
    return len(pairs) == len(set(a.tolist())) == len(set(b.tolist())) and all(
        (x < 0) == (y < 0) for x, y in pairs
    )


def rows_of(plot, role):
    """The rows that a plot shows in a role."""
    return {row for marks in plot.marks if marks.role == role for row in marks.rows.tolist()}


def texts_of(panel):
    return [[cell.text for cell in row] for row in panel.rows]


def dozen():
    return ot.optics([0, 2, 4, 6, 9, 11, 13, 15, 40, 41, 42, 43], min_pts=2)


def landscape(run, min_size=None):
    explorer = ot.TreeExplorer(run, min_size)
    explorer.landscape = True
    return explorer


WIDGETS = {
    "OpticsStepper": lambda: ot.OpticsStepper(ten(), 18),
    "OpticsStepper, large": lambda: ot.OpticsStepper(ot.optics(ot.datasets.three_blobs(), 2), 402),
    "OpticsStepper, predicting": lambda: ot.OpticsStepper(eight(), 5, predict=True),
    "DbscanStepper": lambda: ot.DbscanStepper(ot.dbscan(ot.datasets.letters(), 2.5, 4), 9),
    "DefinitionsTour": lambda: ot.DefinitionsTour(stage="cluster", p="G", q="H"),
    "DistanceExplorer": lambda: ot.DistanceExplorer(eight(), "A", "B"),
    "ParameterExplorer": lambda: ot.ParameterExplorer(ot.dbscan(ot.datasets.rings(), 0.15)),
    "ReachabilityExplorer": lambda: ot.ReachabilityExplorer(ot.optics(ot.datasets.nested()), 0.4),
    "ReachabilityExplorer, map": lambda: ot.ReachabilityExplorer(
        ot.optics(ot.datasets.earthquakes()), xi=0.1, log=True
    ),
    "TreeExplorer": lambda: ot.TreeExplorer(dozen(), 3),
    "TreeExplorer, landscape": lambda: landscape(ot.optics(ot.datasets.earthquakes(), min_pts=10)),
    "XiStepper": lambda: ot.XiStepper(dozen().xi(0.25, 3), 8),
    "PointEditor": lambda: ot.PointEditor([(1, 1), (2, 1), (7, 6)], 2),
}
