from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import optics_teach as ot
from optics_teach.drawing.page import Page
from tests.support import eight, inf, ten


def drawn(ax, role):
    return [artist for artist in ax.get_children() if artist.get_gid() == role]


def marked(ax, role):
    """The colour of each point that is drawn in this role."""
    return {tuple(xy): to_hex(x.get_color()) for x in drawn(ax, role) for xy in x.get_xydata()}


def bars(ax, role):
    """From the position of each bar in this role to its height and colour."""
    return {
        round(path.get_extents().intervalx.mean()): (
            path.get_extents().y1,
            to_hex(some.get_facecolor()),
        )
        for some in drawn(ax, role)
        for path in some.get_paths()
    }


def test_roles_differ_by_shape_and_clusters_are_numbered():
    run = ot.dbscan(ot.datasets.letters(), 2.5, 4)
    ax = ot.plot_points(run)
    for role in ("core", "border", "noise"):
        assert set(marked(ax, role)) == set(map(tuple, np.asarray(run.points)[run.roles == role]))
    assert len({str(drawn(ax, role)[0].get_marker()) for role in ("core", "border", "noise")}) == 3
    assert {"cluster 0", "cluster 1", "A", "M"} <= {text.get_text() for text in ax.texts}
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(
    "clusters", [{"cut": 2}, {"xi": 0.1}, {"labels": ten().clusters()}, {"labels": ten().cut(2)}]
)
def test_each_bar_has_its_height_and_the_colour_of_its_point(clusters):
    run = ten()
    colours = marked(ot.plot_points(run, **clusters), "core")
    solid = bars(ot.plot_reachability(run, **clusters), "bar")
    for position in (1, 2, 3, 5, 6, 7):
        place = tuple(np.asarray(run.points)[run.ordering[position]])
        assert solid[position] == (1, colours[place])


def test_the_point_that_a_cut_loses_is_marked():
    assert list(marked(ot.plot_points(ot.optics([0, 1, 2], 1, 3), cut=1), "differs")) == [(0, 0)]


def test_a_far_outlier_is_clipped_and_marked_but_not_on_a_log_scale():
    run = ot.optics([*range(30), 9000], min_pts=2)
    assert [x for x, _ in marked(ot.plot_reachability(run), "clipped")] == [30]
    ax = ot.plot_reachability(run, log=True)
    assert (ax.get_yscale(), marked(ax, "clipped"), bars(ax, "bar")[30][0]) == ("log", {}, 8971)
    assert bars(ax, "undefined")[0][0] == ax.get_ylim()[1]


def test_plots_with_one_top_share_their_scale():
    low, high = (ot.plot_reachability([inf, 1, bar], top=5) for bar in (2, 9))
    assert low.get_ylim() == high.get_ylim() and bars(low, "bar")[1] == bars(high, "bar")[1]
    assert [text.get_text() for text in high.get_legend().texts] == ["undefined", "clipped"]
    unclipped = ot.plot_reachability([inf, *[1] * 20, 50], top=60)
    assert [text.get_text() for text in unclipped.get_legend().texts] == ["undefined"]


def test_the_core_points_stand_clear_of_the_water():
    ax = ot.plot_density([0, 1, 2, 6], min_pts=3, eps=2)
    assert set(marked(ax, "core")) == {(0, 1 / 2), (1, 1), (2, 1 / 2)}
    assert set(marked(ax, "untouched")) == {(6, 1 / 5)}
    assert max(y for _, y in marked(ax, "water")) == 1 / 2


@pytest.mark.parametrize("points", [[1], [1, 1, 1], [1, 1, 1, 2, 9], ot.datasets.earthquakes()])
@pytest.mark.parametrize("eps", [None, 0, 2])
def test_the_landscape_holds_every_point(points, eps):
    ax = ot.plot_density(points, min_pts=3, eps=eps)
    heights = [y for role in ("core", "untouched") for x in drawn(ax, role) for y in x.get_ydata()]
    assert len(heights) == len(points) and max(heights) < ax.get_ylim()[1] < inf


def test_thin_bars_lose_no_peak():
    heights = np.ones(50_000)
    heights[31_234] = 3
    assert max(height for height, _ in bars(ot.plot_reachability(heights), "bar").values()) == 3


def test_a_page_draws_all_that_its_scene_holds():
    scene = ot.OpticsStepper(eight(), step=6).scene()
    figure = Page(scene).figure
    points, plot = figure.axes
    assert set(marked(points, "waiting")) == {(4, 2), (1, 4), (5, 1), (4, 0)}
    assert set(marked(points, "current")) == {(3, 1)}
    assert {at: height for at, (height, _) in bars(plot, "waiting bar").items()} == pytest.approx(
        {2: 2, 3: 2, 4: 2, 5: 10**0.5}
    )
    (circle,), (arrow,) = drawn(points, "core distance"), drawn(points, "kept")
    np.testing.assert_allclose(np.hypot(*(circle.get_xydata() - (3, 1)).T), 2)
    np.testing.assert_allclose(arrow.get_xydata()[:2], [(3, 1), (1, 4)], atol=0.4)
    written = " ".join(text.get_text() for text in figure.findobj(Text))
    for text in (scene.caption, scene.settings, "max(2, 3.61) = 3.61, no better", "in the queue"):
        assert text in written
    assert [text.get_text() for text in drawn(plot, "list")][:7] == ["point", *"ABCEFD"]


def test_names_stay_text_and_missing_letters_become_rows():
    run = ot.optics({r"$\frac$": (0, 0), "<b>x</b>": (1, 0), "北京": (0, 1)}, min_pts=2)
    for ax in (ot.plot_points(run), ot.plot_reachability(run)):
        assert {text.get_text() for text in ax.texts} == {r"$\frac$", "<b>x</b>", "#2"}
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
        (lambda: ot.plot_points([1, 2], [0.5, 1.5]), "cluster numbers"),
        (lambda: ot.plot_points([1, 2], cut=1), "optics"),
        (lambda: ot.plot_points(ten(), cut=1, xi=0.1), "not both"),
        (lambda: ot.plot_points(ten(), xi=eight().xi()), "another run"),
        (lambda: ot.plot_reachability(ot.dbscan([1], 1)), "optics"),
        (lambda: ot.plot_reachability(ten(), log="yes"), "log must be"),
        (lambda: ot.plot_reachability(ten(), top=0), "top must be"),
        (lambda: ot.plot_reachability(ten(), cut=inf), "above"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
