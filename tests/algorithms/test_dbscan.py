import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path
from sklearn.cluster import DBSCAN

import optics_teach as ot
from optics_teach.algorithms.definitions import DEFINITIONS
from tests.support import blobs, runs, same_groups, table_of


@pytest.mark.parametrize(("dimensions", "eps"), [(2, 0.2), (3, 0.5), (8, 1.9)])
@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn(dimensions, eps, seed):
    array = blobs(800, dimensions, seed)
    run, theirs = ot.dbscan(array, eps, 5), DBSCAN(eps, min_samples=5).fit(array)
    assert run.labels.tolist() == theirs.labels_.tolist()
    assert np.flatnonzero(run.roles == "core").tolist() == theirs.core_sample_indices_.tolist()
    assert set(run.roles) == {"core", "border", "noise"}


@given(runs(ot.dbscan))
def test_the_relations_equal_a_search_of_the_graph(run):
    direct = (np.array(table_of(run.points)) <= run.eps) & run.is_core[:, None]
    hops = shortest_path(np.ascontiguousarray(direct), unweighted=True)
    reaches = np.isfinite(hops) & run.is_core[:, None]
    for p, q in np.ndindex(hops.shape):
        chain, core = run.chain(p, q), run.common_core(p, q)
        assert (chain is not None) == reaches[p, q]
        if chain:
            assert (chain[0], chain[-1], len(chain) - 1) == (p, q, hops[p, q])
            assert direct[chain[:-1], chain[1:]].all()
        assert (core is not None) == (reaches[:, p] & reaches[:, q]).any()
        assert (core is None) == (run.common_core(q, p) is None)
        assert core is None or (reaches[core, p] and reaches[core, q])
    for q in range(len(hops)):
        verdicts = [definition.judge(run, 0, q).holds for definition in DEFINITIONS[1:5]]
        connected = (reaches[:, 0] & reaches[:, q]).any()
        assert verdicts == [run.is_core[0], direct[0, q], reaches[0, q], connected]


@given(runs(ot.dbscan), st.randoms(use_true_random=False))
def test_only_border_points_depend_on_the_order(run, random):
    order = random.sample(range(len(run.points)), len(run.points))
    points = ot.Points(np.asarray(run.points)[order], metric=run.points.metric)
    other = ot.dbscan(points, run.eps, run.min_pts, count_self=run.count_self)
    assert other.roles.tolist() == run.roles[order].tolist()
    steady = other.roles != "border"
    assert same_groups(other.labels[steady], run.labels[order][steady])


@given(runs(ot.dbscan))
def test_the_frontier_is_first_in_first_out(run):
    states = list(run.steps())
    assert states[0].labels == [None] * len(run.points)
    assert states[-1].labels == run.labels.tolist()
    for before, after in zip(states, states[1:-1], strict=False):
        unseen = [row for row, label in enumerate(before.labels) if label is None]
        assert after.phase == ("expand" if before.frontier else "visit")
        assert after.current == (before.frontier or unseen)[0]
        core = len(after.neighbours) >= run.density.needed
        joining = [q for q in after.neighbours if core and q in unseen and q != after.current]
        assert after.frontier == before.frontier[1:] + joining


def test_noise_is_reclaimed():
    run = ot.dbscan(ot.datasets.letters(), 2.5, 4)
    first, second = run.state(1), run.state(2)
    assert (first.labels[0], second.labels[0]) == (-1, 0)
    assert "A, once noise, is reclaimed" in second.message


def test_a_distance_just_inside_the_radius_does_not_read_as_outside():
    run = ot.dbscan([(0, 0), (2, 2)], 2.829, 2)
    assert "is 2.828, within ε = 2.829" in DEFINITIONS[0].judge(run, 0, 1).reason


@given(runs(ot.dbscan), st.randoms(use_true_random=False))
def test_prefer_is_the_same_as_putting_those_rows_first(run, random):
    rows = range(len(run.points))
    prefer = random.sample(rows, random.randint(0, len(rows)))
    order = prefer + [row for row in rows if row not in prefer]
    preferring = ot.dbscan(run.points, run.eps, run.density.needed, prefer=prefer)
    moved = ot.Points(np.asarray(run.points)[order], metric=run.points.metric)
    labels = ot.dbscan(moved, run.eps, run.density.needed).labels
    assert preferring.labels[order].tolist() == labels.tolist()
    assert preferring.state(1).current == order[0]


@pytest.mark.parametrize("prefer", ["AB", {"A"}, 3, ["Z"]])
def test_a_bad_prefer_is_refused(prefer):
    with pytest.raises(ValueError, match="prefer must be a list|no point 'Z'"):
        ot.dbscan(ot.datasets.letters(), 2.5, 4, prefer=prefer)


@given(runs(ot.dbscan))
def test_the_table_has_a_row_for_each_step(run):
    def names(rows):
        return ", ".join(map(run.points.name, rows)) or "empty"

    for step, row in run.table().iterrows():
        state = run.state(step)
        p = state.current
        near, frontier = names(state.neighbours), names(state.frontier)
        assert row.tolist() == [names([p]), near, run.roles[p], run.labels[p], frontier]
    assert len(run.table()) == len(run.points)


def test_a_long_frontier_is_cut_short():
    assert ot.dbscan(range(40), 50, 2).table()["frontier after"][1].endswith("#25, …")


@pytest.mark.parametrize(
    ("eps", "shown"), [(10**0.5, "3.16"), (2.828, "2.828"), (0.1 + 0.2, "0.3"), (np.inf, "∞")]
)
def test_a_computed_eps_is_rounded_and_a_typed_one_is_not(eps, shown):
    run = ot.dbscan([0, 1], eps, 2)
    assert f"ε = {shown}," in repr(run) and f"ε = {shown}," in run.state(1).message
