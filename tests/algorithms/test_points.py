import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances
from sklearn.preprocessing import StandardScaler

import optics_teach as ot
from tests.support import blobs


@pytest.mark.parametrize(
    "given",
    [
        [(1, 2), (3, 4)],
        np.array([[1, 2], [3, 4]], dtype=np.uint8),
        pd.DataFrame({"x": [1, 3], "y": pd.array([2, 4], dtype="Int64")}),
        {"A": (1, 2), "B": [3, 4]},
        zip([1, 3], [2, 4], strict=True),
        ot.Points([(1, 2), (3, 4)]),
    ],
    ids=lambda given: type(given).__name__,
)
def test_every_form_gives_the_same_array(given):
    assert np.asarray(ot.Points(given)).tolist() == [[1, 2], [3, 4]]


def test_names_come_from_a_dict_an_index_or_the_argument():
    assert ot.Points({"A": 1, 7: 2}).names == ("A", "7")
    assert ot.Points(pd.Series([1, 2], index=["p", "q"])).names == ("p", "q")
    points = ot.Points([5, 6], names=["1", "0"])
    assert (points.row("0"), points.row(0)) == (1, 0)
    assert ot.datasets.ten_points().row("(3,8)") == 9


def test_a_copy_keeps_its_metric():
    assert ot.Points(ot.Points([1, 2], metric="manhattan"), names="AB").metric == "manhattan"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ot.Points([]), "no points"),
        (lambda: ot.Points([[], []]), "no points"),
        (lambda: ot.Points(None), "must be an array"),
        (lambda: ot.Points("data.csv"), "load_points"),
        (lambda: ot.Points([(1, 2), (np.nan, 3)]), "Row 1 holds NaN"),
        (lambda: ot.Points({"A": 1, "B": np.inf}), r"Row 1 \(B\) holds infinity"),
        (lambda: ot.Points([(1, 2), (3, None)]), "Row 1 holds None"),
        (lambda: ot.Points([(1, 2), (3, "4")]), "Row 1 holds the text '4'"),
        (lambda: ot.Points(pd.DataFrame({"x": [1], "town": ["Oslo"]})), "column 'town'"),
        (lambda: ot.Points([1j]), "not a real number"),
        (lambda: ot.Points(np.ma.masked_equal([1, 2], 2)), "Row 1 holds NaN"),
        (lambda: ot.Points([(1, 2), (3,)]), "Row 1 has length 1"),
        (lambda: ot.Points(np.zeros((2, 2, 2))), "shape"),
        (lambda: ot.Points([0, 1e200]), "Row 1 .* other units"),
        (lambda: ot.Points([1], metric="cosine"), "metric must be"),
        (lambda: ot.Points([1, 2], names="A"), "1 name for 2 points"),
        (lambda: ot.Points([1, 2], names="AA"), "rows 0 and 1 are called 'A'"),
        (lambda: ot.Points(np.zeros(200_001)), "at most 200,000"),
        (lambda: ot.Points([(120, 30)], metric="haversine"), "Row 0 .* swapped"),
        (lambda: ot.Points([(0, 361)], metric="haversine"), "longitude 361"),
        (lambda: ot.Points([1, 2], metric="haversine"), "two columns"),
        (lambda: ot.Points([(0, 0)], metric="haversine").standardized(), "cannot be standardised"),
        (lambda: ot.Points.from_distances([[0, 1], [2, 0]]), "row 0, column 1 holds 1"),
        (lambda: ot.Points.from_distances([[0, 1]]), "square"),
        (lambda: ot.Points.from_distances([[0, -1], [-1, 0]]), "negative"),
        (lambda: ot.Points.from_distances([[0, 1], [1, 1]]), "Row 1 is 1 from itself"),
        (lambda: ot.Points.from_distances(np.broadcast_to(0, (5001, 5001))), "at most 5,000"),
        (lambda: ot.Points([1]).row("A"), "no point 'A'"),
        (lambda: ot.Points([1]).row(-1), "no point -1"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_callers_array_and_the_points_are_independent():
    array = np.array([[0.0, 1], [1 + 1e-15, 0]])
    before = array.copy()
    table, run = ot.Points.from_distances(array), ot.optics(array, min_pts=2)
    assert np.array_equal(array, before)
    array[:] = 99
    assert table.distance(0, 1) == table.distance(1, 0) == 1
    assert np.array_equal(run.points, before)
    for shared in (np.asarray(table), run.ordering, run.reachability):
        with pytest.raises(ValueError, match="read-only"):
            shared[0] = 1


def test_standardized_equals_scikit_learn_and_a_constant_column_is_zero():
    array = np.c_[blobs(50) * (1, 1000), np.full(50, 0.1)]
    scores = np.asarray(ot.Points(array).standardized())
    np.testing.assert_allclose(scores[:, :2], StandardScaler().fit_transform(array[:, :2]))
    assert not scores[:, 2].any()


def test_haversine_equals_scikit_learn():
    places = np.random.default_rng(0).uniform((-90, -180), (90, 360), (300, 2))
    expected = 6371.0088 * haversine_distances(np.radians(places))
    points = ot.Points(places, metric="haversine")
    np.testing.assert_allclose(points.space.distances(slice(None)), expected, atol=1e-6)
    run = ot.optics(points, 1500, 4)
    assert np.array_equal(
        run.ordering, ot.optics(ot.Points.from_distances(expected), 1500, 4).ordering
    )


@pytest.mark.parametrize(
    ("a", "b", "km"),
    [
        ((0, 179.5), (0, -179.5), 111.195),
        ((89.5, 0), (89.5, 180), 111.195),
        ((90, 10), (90, -120), 0),
        ((10, 180), (10, -180), 0),
        ((10, 200.1), (10, -159.9), 0),
        ((0, 0), (0, 180), 20015.114),
    ],
)
def test_the_date_line_and_the_poles(a, b, km):
    points = ot.Points([a, b], metric="haversine")
    assert points.distance(0, 1) == pytest.approx(km, rel=1e-5, abs=0)
    assert ot.dbscan(points, km * 1.001, 2).labels.tolist() == [0, 0]
