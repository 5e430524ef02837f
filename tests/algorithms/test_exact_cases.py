import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import optics_teach as ot
from tests.support import exact_squares, inf, on_paper

CASES = json.loads(Path(__file__).with_name("exact_cases.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case_worked_in_exact_arithmetic(case):
    if case["metric"] == "matrix":
        points = ot.Points.from_distances(case["points"])
    else:
        points = ot.Points(case["points"], metric=case["metric"])
    settings = inf if case["eps"] is None else case["eps"], case["min_pts"]
    run, clusters = ot.optics(points, *settings), ot.dbscan(points, *settings)
    assert run.ordering.tolist() == case["ordering"]
    assert run.predecessor.tolist() == case["predecessor"]
    for name in ("reachability", "core_distance"):
        expected = [inf if value is None else value for value in case[name]]
        np.testing.assert_allclose(getattr(run, name), expected, rtol=1e-8)
    assert clusters.labels.tolist() == case["dbscan_labels"]
    assert clusters.roles.tolist() == case["dbscan_roles"]
    assert all(repr(state) for finished in (run, clusters) for state in finished.steps())


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=20),
    st.sampled_from([1, 2, 5]),
    st.sampled_from([0, 7, 54_000_001]),
    st.integers(1, 5),
    st.integers(1, 4),
)
def test_typed_decimals_walk_as_fractions_do(units, digits, offset, eps, min_pts):
    typed = [[f"{k + offset}e-{digits}" for k in point] for point in units]
    radius = f"{eps}e-{digits}"
    ordering, bars, _ = on_paper(
        exact_squares(typed), exact_squares([[0], [radius]])[0][1], min_pts
    )
    run = ot.optics(np.array(typed, dtype=float), float(radius), min_pts)
    assert run.ordering.tolist() == ordering
    np.testing.assert_allclose(run.reachability_list, [math.sqrt(bar) for bar in bars])


def test_the_grid_of_tenths_is_one_cluster():
    grid = [(x / 10, y / 10) for x in range(10) for y in range(10)]
    assert np.bincount(ot.dbscan(grid, 0.1, 5).labels + 1).tolist() == [4, 96]


def test_a_square_root_as_the_radius():
    assert ot.dbscan([(0, 0), (0.2, 0.3)], math.sqrt(0.13), 2).labels.tolist() == [0, 0]
    assert ot.dbscan([(0, 0), (2, 3)], math.sqrt(13), 2).labels.tolist() == [0, 0]
