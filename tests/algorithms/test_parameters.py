import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import davies_bouldin_score, silhouette_score
from sklearn.neighbors import NearestNeighbors

import optics_teach as ot
from optics_teach.algorithms.parameters import scores
from tests.support import blobs, runs


def test_k_distances_equal_scikit_learn():
    array = blobs(600, 3)
    theirs = NearestNeighbors(n_neighbors=4).fit(array).kneighbors()[0][:, -1]
    np.testing.assert_allclose(ot.k_distances(array, 5), np.sort(theirs)[::-1])


@given(runs())
def test_k_distances_are_core_distances_with_no_radius(run):
    cores = ot.optics(run.points, min_pts=run.density.needed).core_distance
    table = ot.Points.from_distances(run.points.distances())
    for points in (run.points, table):
        found = ot.k_distances(points, run.min_pts, count_self=run.count_self)
        assert found.tolist() == sorted(cores, reverse=True)


def test_scores_leave_noise_out_and_can_be_undefined():
    array = np.asarray(ot.datasets.three_blobs())
    table = ot.grid_search(array, [0.2, 5, 0.001], 5)
    labels = ot.dbscan(array, 0.2, 5).labels
    kept = array[labels >= 0], labels[labels >= 0]
    expected = [0.2, 5, 3, 40 / 300, silhouette_score(*kept), davies_bouldin_score(*kept)]
    assert table.loc[0].tolist() == pytest.approx(expected)
    assert table["clusters"].tolist() == [3, 1, 0]
    assert table["silhouette"].isna().tolist() == [False, True, True]
    assert repr(table).count("undefined") == table._repr_html_().count("undefined") == 4


def test_scores_do_not_depend_on_the_units():
    array = np.asarray(ot.datasets.three_blobs())
    tiny, plain = ot.grid_search(array * 1e-12, 0.4e-12), ot.grid_search(array, 0.4)
    assert tiny.iloc[0, 2:].tolist() == pytest.approx(plain.iloc[0, 2:].tolist())


def test_a_sample_is_labelled_as_one():
    assert "sample of 2,000" in repr(ot.grid_search(blobs(2_500), 0.3))
    assert "sample" not in repr(ot.grid_search(blobs(200), 0.3))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "haversine"])
@pytest.mark.parametrize("min_pts", [1, 4, 70])
def test_the_searches_equal_measuring_every_pair(metric, min_pts):
    """Large enough for the k-d tree and for many blocks, and full of duplicates."""
    points = ot.Points(blobs(2_100).round(1) + 0.05, metric=metric)
    table = np.asarray(points.distances())
    expected = np.sort(table)[:, min_pts - 1]
    np.testing.assert_allclose(ot.k_distances(points, min_pts), np.sort(expected)[::-1], 1e-12)
    eps = np.quantile(expected, 0.7)
    plain = ot.dbscan(ot.Points.from_distances(table), eps, min_pts)
    assert np.array_equal(ot.dbscan(points, eps, min_pts).ordering, plain.ordering)


def test_the_tree_is_given_few_duplicates(monkeypatch):
    from scipy import spatial

    sizes, tree = [], spatial.KDTree
    monkeypatch.setattr(spatial, "KDTree", lambda data: sizes.append(len(data)) or tree(data))
    assert ot.k_distances(np.r_[np.zeros(40_000), 3], 5)[:2].tolist() == [3, 0]
    assert sizes == [6]


@given(st.integers(0, 999), st.integers(2, 12), st.integers(1, 4))
def test_scores_equal_scikit_learns_with_duplicates_and_lone_points(seed, clusters, dimensions):
    array = blobs(25, dimensions, seed).round()
    labels = np.r_[0, 1, np.random.default_rng(seed).integers(clusters, size=23)]
    ours = scores(ot.Points(array), labels)
    assert ours.silhouette == pytest.approx(silhouette_score(array, labels), abs=1e-7)
    assert ours.davies_bouldin == pytest.approx(davies_bouldin_score(array, labels))
