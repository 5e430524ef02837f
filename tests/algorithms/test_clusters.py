"""The valleys that last."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_digits, load_iris, make_blobs

import optics_teach as ot
from tests.benchmarks.quality import index
from tests.support import same_groups, ten


@pytest.mark.parametrize(
    ("line", "labels", "stabilities"),
    [
        (
            [0, 1, 2, 3, 7, 8, 9, 10, 30, 32, 34, 36, 100],
            [0] * 4 + [1] * 4 + [2] * 4 + [-1],
            [3, 3, 1.6, 1.8],
        ),
        ([0, 2, 4, 6, 9, 11, 13, 15, 40, 41, 42, 43], [0] * 8 + [1] * 4, [8 / 3 - 8 / 25, 3.84]),
    ],
)
def test_the_examples_worked_by_hand(line, labels, stabilities):
    tree = ot.optics(line, min_pts=2).clusters(3)
    assert tree.labels.tolist() == labels
    assert [valley.stability for valley in tree.valleys[:-1]] == pytest.approx(stabilities)


def test_printing_gives_each_clusters_figures():
    tree = ot.optics([0, 2, 4, 6, 9, 11, 13, 15, 40, 41, 42, 43], min_pts=2).clusters(3)
    assert "0 to 7: 8 points, wall 25, floor 2, stability 2.35, cluster 0" in repr(tree)


@pytest.mark.parametrize(
    ("run", "labels"),
    [
        (ten(), [0, 0, 0, 0, 1, 1, 1, 1, -1, 1]),
        (ot.optics([0, 1, 2, 3, 500, 1000], min_pts=3), [0, 0, 0, 0, -1, -1]),
        (ot.optics([50, 0, 1, 2, 3, 90], 2, 3), [-1, 0, 0, 0, 0, -1]),
        (ot.optics([7] * 6), [0] * 6),
        (ot.optics([7] * 6 + [9] * 6), [0] * 6 + [1] * 6),
        (ot.optics([0, 5, 9], 1, 2), [-1] * 3),
        (ot.optics([3]), [-1]),
    ],
)
def test_outliers_duplicates_and_undefined_bars(run, labels):
    assert run.clusters().labels.tolist() == labels


def by_the_rule(bars, first, last, wall, size):
    """The rule as it is stated, from the top down and in fractions: the valley's own stability,
    the best total below it and its choice, or None if the part does not count."""
    if last - first + 1 < size:
        return None
    top = max(bars[first + 1 : last + 1])
    starts = [first, *(at for at in range(first + 1, last + 1) if bars[at] == top), last + 1]
    parts = [
        by_the_rule(bars, a, b - 1, top, size) for a, b in zip(starts, starts[1:], strict=False)
    ]
    parts = [part for part in parts if part]
    own = (last - first + 1) * (Fraction(1, top) - (Fraction(1, wall) if wall else 0))
    if len(parts) == 1:
        return own + parts[0][0], *parts[0][1:3], (first, last)
    best = sum(max(part[:2]) for part in parts)
    chosen = [span for part in parts for span in ([part[3]] if part[0] >= part[1] else part[2])]
    return own, best, chosen, (first, last)


@given(st.lists(st.integers(2, 6), min_size=5, max_size=40), st.integers(2, 5))
def test_the_choice_equals_the_rule_in_exact_arithmetic(gaps, size):
    """No gap is over three times another, so nothing is trimmed."""
    _, _, chosen, whole = by_the_rule([None, *gaps], 0, len(gaps), None, size)
    assert ot.optics(np.cumsum([0, *gaps]), min_pts=2).clusters(size).leaves == (chosen or [whole])


def hdbscan_pair(seed, min_samples):
    array = make_blobs(300, centers=3 + seed % 4, random_state=seed)[0]
    table = cdist(array, array)
    core = np.sort(table)[:, min_samples - 1]
    mutual = np.maximum(table, np.maximum.outer(core, core)) * (1 - np.eye(300))
    ours = ot.optics(ot.Points.from_distances(mutual), min_pts=2).clusters(15).labels
    return ours, HDBSCAN(15, min_samples, metric="precomputed", copy=True).fit_predict(table)


@pytest.mark.parametrize("seed", range(10))
def test_on_mutual_reachabilities_it_is_hdbscan(seed):
    """Core distances make equal edges, which scikit-learn takes one at a time."""
    ours, theirs = hdbscan_pair(seed, 5)
    assert ours.max() == theirs.max()
    assert np.mean((ours < 0) != (theirs < 0)) <= 0.01
    both = (ours >= 0) & (theirs >= 0)
    assert same_groups(ours[both], theirs[both])


@pytest.mark.parametrize("seed", range(10))
def test_without_equal_edges_it_is_exactly_hdbscan(seed):
    assert same_groups(*hdbscan_pair(seed, 1))


def grid_of_blobs(count, size):
    centres = [(12 * (k % 8), 12 * (k // 8)) for k in range(count)]
    return make_blobs([size] * count, centers=centres, random_state=0)


def rounded():
    array, truth = make_blobs(600, centers=[(0, 0), (14, 0)], cluster_std=2, random_state=0)
    return array.round(), truth


HALVES = np.repeat([0, 1], 150)
SETS = {
    "15 blobs of 40": (*grid_of_blobs(15, 40), 15, 0.98),
    "60 blobs of 12": (*grid_of_blobs(60, 12), 60, 0.98),
    "30 beside 2,000": (*make_blobs([2000, 30], centers=[(0, 0), (10, 0)], random_state=0), 2, 0.9),
    "moons": (ot.datasets.moons(), HALVES, 2, 0.98),
    "rings": (ot.datasets.rings(), HALVES, 2, 0.98),
    "irises": (load_iris().data, load_iris().target > 0, 2, 0.98),
    "rounded": (*rounded(), 2, 0.95),
    "digits": (*load_digits(return_X_y=True), 11, 0.69),
}


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("method", ["clusters", "xi"])
def test_the_default_finds_the_groups(name, method):
    points, truth, clusters, least = SETS[name]
    tree = getattr(ot.optics(points), method)()
    assert len(tree.leaves) == (13 if (name, method) == ("digits", "xi") else clusters)
    assert index(truth, tree.labels) >= least


@pytest.mark.parametrize("min_pts", [5, 10])
def test_the_default_finds_the_knots_and_the_cloud(min_pts):
    labels = ot.optics(ot.datasets.nested(), min_pts=min_pts).clusters().labels
    groups = [set(labels[rows].tolist()) for rows in np.s_[:60, 60:120, 120:180, 280:]]
    assert sorted(map(list, groups)) == [[0], [1], [2], [3]]


@pytest.mark.parametrize("kind", ["normal", "uniform"])
@pytest.mark.parametrize("n", [150, 900])
def test_chance_ripples_are_mostly_one_cluster(kind, n):
    draw = getattr(np.random.default_rng(11), kind)
    found = [len(ot.optics(draw(size=(n, 2))).clusters().leaves) for _ in range(15)]
    assert found.count(1) >= 10


def test_a_very_deep_tree_needs_no_recursion():
    triples = np.cumsum([[10 + k / 1000, 1, 1] for k in range(3_000)])
    assert len(ot.optics(triples, 20, 2).clusters(3).leaves) == 3_000


def test_a_bad_min_size():
    with pytest.raises(ValueError, match="min_size must be"):
        ten().clusters(1)
