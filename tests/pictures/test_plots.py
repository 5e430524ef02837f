from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from optics_teach.pictures import globe
from optics_teach.pictures.bars import ceiling
from optics_teach.pictures.clusters import inherited_colours
from optics_teach.pictures.projection import project
from scipy.spatial.distance import pdist, squareform

import optics_teach as ot
from tests.support import blobs, eight, inf, ten


def marked(ax, marker):
    """The colour of each point that is drawn with this marker."""
    lines = [line for line in ax.lines if line.get_marker() == marker]
    return {tuple(xy): to_hex(line.get_color()) for line in lines for xy in line.get_xydata()}


def test_roles_differ_by_shape_and_clusters_are_numbered():
    run = ot.dbscan(ot.datasets.letters(), 2.5, 4)
    ax = ot.plot_points(run)
    for marker, role in zip("osx", ("core", "border", "noise"), strict=True):
        assert set(marked(ax, marker)) == set(map(tuple, np.asarray(run.points)[run.roles == role]))
    assert {"cluster 0", "cluster 1", "A", "M"} <= {text.get_text() for text in ax.texts}


@pytest.mark.parametrize("clusters", [{"cut": 2}, {"xi": 0.1}])
def test_each_bar_has_its_height_and_the_colour_of_its_point(clusters):
    run = ten()
    colours = marked(ot.plot_points(run, **clusters), "o")
    solid = ot.plot_reachability(run, **clusters).collections[0]
    for position in (1, 2, 3, 5, 6, 7):
        under = [path.contains_point((position, 0.99)) for path in solid.get_paths()]
        assert not any(path.contains_point((position, 1.01)) for path in solid.get_paths())
        place = tuple(np.asarray(run.points)[run.ordering[position]])
        assert to_hex(solid.get_facecolors()[under.index(True)]) == colours[place]


def test_the_point_that_a_cut_loses_is_marked():
    assert list(marked(ot.plot_points(ot.optics([0, 1, 2], 1, 3), cut=1), "D")) == [(0, 0)]


@pytest.mark.parametrize(("metric", "corners"), [("euclidean", 97), ("manhattan", 5)])
def test_a_neighbourhood_has_its_true_shape(metric, corners):
    ax = ot.plot_points(ot.dbscan(ot.Points([(0, 0), (3, 3)], metric=metric), 2).state(1))
    (edge,) = (line.get_xydata() for line in ax.lines if line.is_dashed())
    assert (len(edge), ax.get_aspect()) == (corners, 1)
    np.testing.assert_allclose(np.linalg.norm(edge, 1 if metric == "manhattan" else 2, axis=1), 2)


@pytest.mark.parametrize("centre", [(0, 0), (179, -40), (30, 88), (0, 90)])
def test_a_circle_on_the_globe_is_at_one_distance(centre):
    edge = globe.circle(np.array(centre), 900)
    edge = edge[np.isfinite(edge[:, 0])]
    places = np.c_[np.r_[centre[1], edge[:, 1]], np.r_[centre[0], edge[:, 0]] % 360]
    np.testing.assert_allclose(
        ot.Points(places, metric="haversine").space.distances([0])[0, 1:], 900
    )


def test_a_map_does_not_tear_a_cluster_at_the_date_line():
    ax = ot.plot_points(ot.Points([(-17, 179), (-18, -179)], metric="haversine"))
    assert np.ptp([x for x, _ in marked(ax, "o")]) == 2


def test_a_projection_keeps_flat_distances_is_labelled_and_has_no_circle():
    flat = blobs(700)
    tilted = flat @ np.linalg.qr(blobs(5, 5))[0][:2]
    for points in (ot.Points(tilted), ot.Points.from_distances(squareform(pdist(flat)))):
        np.testing.assert_allclose(pdist(project(points)), pdist(flat), atol=1e-6)
        ax = ot.plot_points(ot.optics(points, 2).state(2))
        assert "projection" in ax.get_xlabel()
        assert not any(line.is_dashed() for line in ax.lines)


def test_a_far_outlier_is_clipped_and_marked():
    run = ot.optics([*range(30), 9000], min_pts=2)
    assert ceiling(run.reachability_list) < 2
    assert [x for x, _ in marked(ot.plot_reachability(run), "^")] == [30]


def test_the_larger_part_of_a_cluster_keeps_its_colour():
    colours = inherited_colours(np.array([0, 1, 1, 2, -1]), before=np.array([3, 3, 3, 0, 0]))
    assert colours[1:].tolist() == [3, 3, 0, -1]
    assert colours[0] not in (3, 0, -1)


def test_names_stay_text_and_missing_letters_become_rows():
    run = ot.optics({r"$\frac$": (0, 0), "<b>x</b>": (1, 0), "北京": (0, 1)}, min_pts=2)
    points, bars = ot.plot_points(run), ot.plot_reachability(run)
    for ax, texts in ((points, points.texts), (bars, bars.get_xticklabels())):
        assert {text.get_text() for text in texts} == {r"$\frac$", "<b>x</b>", "#2"}
        ax.figure.savefig(BytesIO())  # a formula would raise, and a missing letter warn


def test_plots_use_the_given_axes_and_leave_the_settings_alone():
    before = dict(matplotlib.rcParams)
    axes = Figure().subplots(3)
    assert ot.plot_points(eight(), ax=axes[0]) is axes[0]
    assert ot.plot_reachability([None, 1, 2], ax=axes[1]) is axes[1]
    assert ot.plot_k_distances([0, 1, 3], 2, eps=1, ax=axes[2]) is axes[2]
    assert axes[2].lines[0].get_ydata().tolist() == [2, 1, 1]
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ot.plot_points([1, 2], [0]), "each of the 2 points"),
        (lambda: ot.plot_points([1, 2], ["a", "b"]), "cluster numbers"),
        (lambda: ot.plot_points([1, 2], cut=1), "optics"),
        (lambda: ot.plot_points(ten(), cut=1, xi=0.1), "not both"),
        (lambda: ot.plot_points(ten(), xi=eight().xi()), "another run"),
        (lambda: ot.plot_reachability(ot.dbscan([1], 1)), "optics"),
        (lambda: ot.plot_reachability(ten(), cut=inf), "above"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
