import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import cluster_optics_dbscan, cluster_optics_xi

import optics_teach as ot
from optics_teach.algorithms.optics import BorderCheck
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
        assert last - first + 1 >= (tree.min_size or max(tree.run.density.needed, 2))
        assert np.isfinite(tree.run.reachability_list[first + 1 : last + 1]).all()
    inside = np.flatnonzero(tree.labels[tree.run.ordering] >= 0).tolist()
    assert inside == [at for first, last in tree.leaves for at in range(first, last + 1)]


@given(runs(), st.sampled_from([0.01, 0.1, 0.5]), st.sampled_from([None, 2, 3, 99]))
def test_xi_makes_a_tree_of_anything_without_a_warning(run, xi, min_size):
    assert_is_a_tree(run.xi(xi, min_size))
    assert_is_a_tree(run.clusters(min_size))


@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from([0.3, 1, inf]))
def test_xi_makes_a_tree_of_wild_data(seed, min_pts, eps):
    line = np.random.default_rng(seed).standard_cauchy(60)
    run = ot.optics(line, eps, min_pts)
    for tree in (run.xi(0.05, min_pts), run.xi(), run.clusters(), run.clusters(min_pts)):
        assert_is_a_tree(tree)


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
    assert run.xi(min_size=30).labels.tolist() == theirs.tolist()


def test_fine_settings_shatter_three_blobs_and_coarse_ones_do_not():
    run = ot.optics(ot.datasets.three_blobs(), 2, 5)
    assert "14 clusters, and 174 points in no leaf" in repr(run.xi(0.05, 5))
    assert len(run.xi(0.1, 60).leaves) == 3
    assert len(run.xi().leaves) == 3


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


@given(
    st.integers(0, 9_999),
    st.integers(2, 7),
    st.sampled_from([0.013, 0.051, 0.21, 0.47]),
    st.sampled_from([0.6, inf]),
    st.sampled_from([0, 1, 9]),
    st.integers(2, 9),
)
def test_the_scan_finds_the_valleys_that_scikit_learn_finds(seed, min_pts, xi, eps, digits, size):
    run = ot.optics(blobs(120, seed=seed).round(digits), eps, min_pts)
    with np.errstate(divide="ignore", invalid="ignore"):
        _, theirs = cluster_optics_xi(
            reachability=run.reachability,
            predecessor=run.predecessor,
            ordering=run.ordering,
            min_samples=min_pts,
            min_cluster_size=size,
            xi=xi,
        )
    ours = [list(state.valley) for state in run.xi(xi, size).steps() if state.phase == "valley"]
    assert ours == theirs.tolist()


@pytest.mark.parametrize("unit", [1, 10, 100, 1000])
def test_a_ratio_of_exactly_one_minus_xi_is_steep_in_any_unit(unit):
    line = np.array([0, 27, 54, 81, 111, 138, 165, 192]) / unit
    assert ot.optics(line, min_pts=2).xi(0.1, 3).spans == [(0, 3), (4, 7), (0, 7)]


def test_the_scan_says_what_it_finds():
    tree = ot.optics([0, 1, 2, 3, 7, 8, 30, 32, 34, 36], min_pts=2).xi(0.1, 3)
    assert [state.message for state in tree.steps()][:10] == [
        "A step is steep if its lower bar is at most 0.9 times its higher.",
        "A steep stretch down, from ∞ at position 0 to 1 at position 1.",
        "A steep stretch up, from 1 at position 3 to 4 at position 4.",
        "A valley of 4 points, from position 0 to 3.",
        "A steep stretch down, from 4 at position 4 to 1 at position 5.",
        "A steep stretch up, from 1 at position 5 to 22 at position 6.",
        "No valley from position 4 to 5: it would hold 2 points, and needs 3.",
        "A valley of 6 points, from position 0 to 5.",
        "The stretch down from position 4 is closed: a bar of 22 is over 0.9 times the rim of 4.",
        "A steep stretch down, from 22 at position 6 to 2 at position 7.",
    ]
