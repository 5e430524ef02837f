import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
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
        sparse.csr_matrix([[1, 2], [3, 4]]),
        {"y": [2, 4], "x": np.array([1, 3])},
        {"x": (1, 2), "y": (3, 4)},
        np.array([(7, 1, 2), (8, 3, 4)], dtype=[("id", int), ("a", float), ("b", float)]),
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
        (lambda: ot.Points(pd.DataFrame({"x": [1], "y": ["Oslo"]})), "column 'y'"),
        (lambda: ot.Points(pd.DataFrame({"age": [1], "pay": ["$5"]})), "column 'pay'"),
        (lambda: ot.Points(pd.DataFrame({"a": [1], "b": [np.nan]})), "column 'b', holds NaN"),
        (lambda: ot.Points({"x": [1, 2], "y": [3, 4]}, metric="haversine"), "which|whether"),
        (lambda: ot.Points({"x": [1, 2], "y": [3]}), "'y' must hold one value for each"),
        (lambda: ot.Points({"age": [1, 2, 3, 4], "pay": [5, 6, 7, 9]}), "columns=.*tuple"),
        (lambda: ot.Points([(1, 2)], columns=[0]), "neither"),
        (lambda: ot.Points([1, 10**400]), "Row 1 .* over 1e100"),
        (lambda: ot.optics([1], eps=10**400), "eps must be"),
        (lambda: ot.optics([1], min_pts=10**400), "min_pts must be"),
        (lambda: ot.ReachabilityExplorer(ot.optics([1]), links="yes"), "links must be"),
        (lambda: ot.Points(sparse.eye(10_000)), "sparse matrix of shape"),
        (lambda: ot.Points([(1, 1), (0, 0)], metric="cosine"), "Row 1 is all zeros"),
        (lambda: ot.Points(np.zeros(5_001)).distances(), "at most 5,000"),
        (lambda: ot.Points.from_distances(sparse.eye(3)), "sparse"),
        (lambda: ot.Points.from_distances([[0], [1, 0], [1, 0]]), "triangular"),
        (lambda: ot.Points.from_distances([[0], [2, 1], [3, 4, 0]]), "1 from itself"),
        (lambda: ot.Points.from_distances([[0, None], [None, 0]]), "is missing"),
        (lambda: ot.Points([1j]), "not a real number"),
        (lambda: ot.Points(np.ma.masked_equal([1, 2], 2)), "Row 1 holds NaN"),
        (lambda: ot.Points([(1, 2), (3,)]), "Row 1 has length 1"),
        (lambda: ot.Points(np.zeros((2, 2, 2))), "shape"),
        (lambda: ot.Points([0, 1e200]), "Row 1 .* other units"),
        (lambda: ot.Points([1], metric="taxi"), "metric must be"),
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
    np.testing.assert_allclose(points.distances(), expected, atol=1e-6)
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


@pytest.mark.parametrize("table", [pd.DataFrame, dict])
@pytest.mark.parametrize("metric", [None, "haversine"])
def test_columns_called_longitude_and_latitude_are_on_the_globe(table, metric):
    points = ot.Points(table({"lon": [10.75, 18.07], "lat": [59.91, 59.33]}), metric=metric)
    assert round(points.distance(0, 1)) == 416


@pytest.mark.parametrize("table", [pd.DataFrame, dict])
def test_a_table_follows_the_column_rules_of_a_file(table):
    columns = {"id": [7, 8], "town": ["Oslo", "Rome"], "a": [1, 3], "b": [2, 4], "c": [0, 5]}
    points = ot.Points(table(columns))
    assert (points.columns, points.names) == (("a", "b", "c"), ("Oslo", "Rome"))
    assert np.asarray(ot.Points(table(columns), columns=["c", "ID"])).tolist() == [[0, 7], [5, 8]]
    with pytest.warns(UserWarning, match="Left out of the coordinates: 't'.*columns="):
        assert ot.Points(table({"x": [1, 2], "y": [3, 4], "t": [5, 6], "n": ["a", "b"]})).columns


def test_a_dict_of_columns_and_a_dict_of_points():
    assert np.shape(ot.Points({"x": [1, 2, 3, 10], "y": [1, 2, 3, 10]})) == (4, 2)
    assert np.shape(ot.Points({"one": (1, 2, 3, 10), "two": (1, 2, 3, 10)})) == (2, 4)
    assert len(ot.Points({letter: [1, k] for k, letter in enumerate("VWXYZ")})) == 5


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame, list])
def test_float32_decimals_behave_as_on_paper(wrap):
    grid = (np.indices((10, 10)).reshape(2, -1).T / 10).astype(np.float32)
    assert np.sum(ot.dbscan(wrap(grid), 0.1, 5).labels < 0) == 4
    assert ot.dbscan([0, 0.7], np.float32(0.7), 2).labels.tolist() == [0, 0]


def test_a_float32_table_may_be_asymmetric_in_its_last_bit():
    table = cdist(blobs(30), blobs(30)).astype(np.float32)
    table[3, 7] = np.nextafter(table[3, 7], np.float32(99))
    points = ot.Points.from_distances(table)
    assert points.distance(3, 7) == points.distance(7, 3) == pytest.approx(table[7, 3])


FULL = np.array([[0, 2, 6, 9], [2, 0, 5, 8], [6, 5, 0, 4], [9, 8, 4, 0]])
BLANK = np.where(np.tri(4, k=-1), FULL, np.nan)


@pytest.mark.parametrize(
    "half",
    [
        [[0], [2, 0], [6, 5, 0], [9, 8, 4, 0]],
        [[2], [6, 5], [9, 8, 4]],
        [[], [2], [6, 5], [9, 8, 4]],
        [[0, 2, 6, 9], [0, 5, 8], [0, 4], [0]],
        [[2, 6, 9], [5, 8], [4]],
        [[0, "", "", ""], [2, 0, "-", None], [6, 5, 0, ""], [9, 8, 4, 0]],
        np.tril(FULL),
        np.triu(FULL),
        BLANK,
        pd.DataFrame(BLANK[1:, :-1], index=list("BCD"), columns=list("ABC")),
        pd.DataFrame(BLANK.T[:-1, 1:], index=list("ABC"), columns=list("BCD")),
    ],
)
def test_a_triangular_table(half):
    for names in (None, "ABCD"):
        assert np.array_equal(ot.Points.from_distances(half, names), FULL)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("dimensions", [2, 20])
def test_distances_equal_scipys(metric, dimensions):
    array = blobs(150, dimensions)
    points = ot.Points(array, [f"p{k}" for k in range(150)], metric)
    theirs = cdist(array, array, metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(points.distances(), theirs, atol=1e-15)
    assert points.distances().loc["p3", "p7"] == points.distance("p7", "p3")
    assert ot.Points.from_distances(points.distances()).names == points.names


@pytest.mark.parametrize("offset", [0, 2**23, 2**26, 10**12])
def test_whole_numbers_in_many_dimensions_are_exact_however_far_from_the_origin(offset):
    array = np.random.default_rng(0).integers(0, 17, (200, 12))
    points, exact = ot.Points(array + offset), cdist(array, array)
    assert np.array_equal(points.distances(), exact)
    assert np.array_equal(points.space.distances_from(3, [9, 3, 5]), exact[3, [9, 3, 5]])
    tenths = ot.Points((array + offset) / 10)
    assert np.array_equal(tenths.distances(), exact / 10)


def test_typed_cosine_distances_are_those_on_paper():
    points = ot.Points([(3, 4), (4, 3), (0.3, 0.4), (-4, 3), (-3, -4), (7, 1)], metric="cosine")
    assert points.distances().loc[0].tolist()[:5] == [0, 0.04, 0, 1, 2]
    assert 5 in ot.dbscan(points, 1 - 0.5**0.5).neighbourhood(0)[0]


@pytest.mark.parametrize(
    "columns",
    [{"lat": [1, 3], "lon": [2, 4], "depth": [9, 5]}, {"a": [1, 3], "b": [2, 4], "class": [9, 5]}],
)
def test_a_frames_numeric_column_is_not_dropped_quietly(columns):
    with pytest.warns(UserWarning, match=f"Left out of the coordinates: '{list(columns)[2]}'"):
        assert np.asarray(ot.Points(pd.DataFrame(columns))).tolist() == [[1, 2], [3, 4]]


def test_a_categorical_column_is_no_measurement():
    frame = pd.DataFrame({"a": [1, 3], "b": [2, 4], "kind": pd.Categorical([7, 5])})
    assert ot.Points(frame).columns == ("a", "b")
    assert np.asarray(ot.Points(frame, columns=["kind"])).tolist() == [[7], [5]]


def test_a_frame_whose_headings_are_numbers():
    frame = pd.DataFrame({1: [1, 3], 2: [2, 4], 3: [9, 5]})
    assert np.asarray(ot.Points(frame, columns=[1, 2])).tolist() == [[1, 2], [3, 4]]
    assert ot.Points(pd.DataFrame([["A", 1, 2], ["B", 3, 4]])) == ot.Points([(1, 2), (3, 4)], "AB")


def test_float32_in_a_list_or_beside_other_types():
    tenths = np.array([0.1, 0.3], np.float32)
    for table in ({"x": list(tenths), "y": [1, 2]}, pd.DataFrame({0: tenths, 1: [1, 2]})):
        assert np.asarray(ot.Points(table)).tolist() == [[0.1, 1], [0.3, 2]]


def test_arrays_of_other_kinds():
    assert ot.Points({"A": np.array(1), "B": np.array(2)}) == ot.Points([1, 2], "AB")
    with pytest.raises(ValueError, match="Row 1, column 'x', holds NaN"):
        ot.Points({"x": np.ma.masked_equal([1, 2], 2), "y": [3, 4]})
    with pytest.raises(ValueError, match="the text '0'"):
        ot.Points.from_distances(np.array([["0", "2"], ["2", "0"]]))
