import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import cluster_optics_dbscan, cluster_optics_xi

import optics_teach as ot
from optics_teach.algorithms.cut import BorderCheck
from tests.support import blobs, inf, runs, same_groups, ten


@given(st.integers(0, 999), st.floats(0.05, 1.5), st.integers(1, 8))
def test_a_cut_equals_scikit_learn(seed, cut, min_pts):
    run = ot.optics(blobs(80, seed=seed), 1.5, min_pts)
    theirs = cluster_optics_dbscan(
        reachability=run.reachability,
        core_distances=run.core_distance,
        ordering=run.ordering,
        eps=cut,
    )
    assert run.cut(cut).tolist() == theirs.tolist()


@given(runs(), st.sampled_from([0, 1, 1.5, 2, 3, inf]), st.randoms(use_true_random=False))
def test_a_cut_differs_from_dbscan_exactly_where_it_is_marked(run, cut, random):
    cut, n = min(cut, run.eps), len(run.points)
    run = ot.optics(run.points, run.eps, run.density.needed, prefer=random.sample(range(n), n))
    labels, real = run.cut(cut), ot.dbscan(run.points, cut, run.min_pts)
    assert same_groups(labels[real.is_core], real.labels[real.is_core])
    renumber = dict(zip(labels[real.is_core], real.labels[real.is_core], strict=True)) | {-1: -1}
    differs = [renumber[label] != theirs for label, theirs in zip(labels, real.labels, strict=True)]
    assert BorderCheck(run).differing(cut).tolist() == differs


def test_undefined_is_above_a_cut_at_infinity():
    assert ot.optics([0, 1, 2], min_pts=4).cut(inf).tolist() == [-1, -1, -1]
    assert ot.optics([0, 1, 2], min_pts=3).cut(inf).tolist() == [0, 0, 0]


@pytest.mark.parametrize(("cut", "message"), [(-1, "0 or more"), (np.nan, "nan"), (3.1, "above")])
def test_bad_cuts(cut, message):
    with pytest.raises(ValueError, match=message):
        ten().cut(cut)


@pytest.mark.parametrize(
    ("line", "spans", "labels"),
    [
        ([0, 1, 2, 3, 20, 21, 22, 23, 500], [(0, 3), (4, 7), (0, 7)], [0, 0, 0, 0, 1, 1, 1, 1, -1]),
        ([0, 1, 2, 3, 500, 1000], [(0, 3)], [0, 0, 0, 0, -1, -1]),
        ([500, 0, 1, 2, 3], [(1, 4)], [-1, 0, 0, 0, 0]),
        (
            [0, 1, 2, 3, 200, 1000, 1001, 1002, 1003],
            [(0, 3), (5, 8), (0, 8)],
            [0, 0, 0, 0, -1, 1, 1, 1, 1],
        ),
    ],
)
def test_far_outliers_are_trimmed_off_a_valley(line, spans, labels):
    tree = ot.optics(line, min_pts=3).xi(0.05)
    assert (tree.spans, tree.labels.tolist()) == (spans, labels)


def assert_is_a_tree(tree):
    for (a, b), (c, d) in combinations(tree.spans, 2):
        assert b < c or (c <= a and b <= d and (a, b) != (c, d))
    for first, last in tree.spans:
        assert last - first + 1 >= tree.min_size
        assert np.isfinite(tree.run.reachability_list[first + 1 : last + 1]).all()
    inside = np.flatnonzero(tree.labels[tree.run.ordering] >= 0).tolist()
    assert inside == [at for first, last in tree.leaves for at in range(first, last + 1)]


@given(runs(), st.sampled_from([0.01, 0.1, 0.5]), st.sampled_from([None, 2, 3, 99]))
def test_xi_makes_a_tree_of_anything_without_a_warning(run, xi, min_size):
    assert_is_a_tree(run.xi(xi, min_size))


@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from([0.3, 1, inf]))
def test_xi_makes_a_tree_of_wild_data(seed, min_pts, eps):
    line = np.random.default_rng(seed).standard_cauchy(60)
    assert_is_a_tree(ot.optics(line, eps, min_pts).xi(0.05, min_pts))


@pytest.mark.parametrize("seed", range(5))
def test_xi_labels_equal_scikit_learns_on_clean_blobs(seed):
    run = ot.optics(blobs(300, seed=seed), min_pts=8)
    theirs, _ = cluster_optics_xi(
        reachability=run.reachability,
        predecessor=run.predecessor,
        ordering=run.ordering,
        min_samples=8,
        min_cluster_size=30,
        xi=0.1,
    )
    assert run.xi().labels.tolist() == theirs.tolist()


def test_fine_settings_shatter_three_blobs_and_coarse_ones_do_not():
    run = ot.optics(ot.datasets.three_blobs(), 2, 5)
    assert "14 clusters, and 174 points in no leaf" in repr(run.xi(0.05, 5))
    assert len(run.xi(0.1, 60).leaves) == 3
    assert "ξ = 0.1, min_size = 30" in repr(run.xi())


@pytest.mark.parametrize("options", [{"xi": 0}, {"xi": 1}, {"xi": np.nan}, {"min_size": 0.5}])
def test_bad_xi_settings(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ten().xi(**options)


def test_the_border_check_keeps_no_table_when_min_pts_is_huge():
    array = blobs(3_000)
    run = ot.optics(array, min_pts=1_000, prefer=[array.sum(axis=1).argmin()])
    tracemalloc.start()
    differs = BorderCheck(run).differing(3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000 * 1_000 * 16 * 0.7
    lost = (run.cut(3) < 0) != (ot.dbscan(run.points, 3, 1_000).labels < 0)
    assert lost.any() and differs[lost].all()
