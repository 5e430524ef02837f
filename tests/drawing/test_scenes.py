"""What each picture shows, checked against the walk as it is done on paper."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform

import optics_teach as ot
from optics_teach.algorithms.formatting import number
from optics_teach.drawing.clusters import cluster_tags, colour_clusters
from optics_teach.drawing.reachability import BRACKET_LINES, bracket_lines, ceiling
from optics_teach.drawing.scatter import Plane, circle_on_map, project
from optics_teach.drawing.style import STYLES
from tests.support import blobs, eight, inf, on_paper, rows_of, runs, table_of, ten, texts_of


def bars_of(plot, *roles):
    """From each row to its bar's position and height."""
    return {
        row: (x, y)
        for marks in plot.find("bars")
        if not roles or marks.role in roles
        for row, x, y in zip(marks.rows, marks.values("x"), marks.values("y"), strict=True)
    }


def radius_of(plot, role):
    (edge,) = plot.find("outline", role)
    return np.hypot(edge.x - edge.x2, edge.y - edge.y2).max()


@settings(max_examples=25)
@given(runs())
def test_every_step_of_optics_shows_its_state(run):
    ordering, heights, cores = on_paper(table_of(run.points), run.eps, run.density.needed)
    stepper = ot.OpticsStepper(run)
    for state in run.steps():
        scene = stepper.scene_at(state.step)
        points, plot = scene.plots
        taken, queue = ordering[: state.taken], [row for row, _ in state.seeds]
        assert (scene.caption, scene.settings) == (state.message, str(run.density))
        assert rows_of(points, "processed") == set(taken)
        assert rows_of(points, "waiting") == set(queue)
        assert rows_of(points, "untouched") == set(ordering) - set(taken) - set(queue)
        solid = {row: (at, heights[at]) for at, row in enumerate(taken)}
        assert bars_of(plot, "bar", "current bar", "undefined") == solid
        assert rows_of(plot, "undefined") == {row for row in taken if solid[row][1] == inf}
        hollow = {row: (at, key) for at, (row, key) in enumerate(state.seeds, len(taken))}
        assert bars_of(plot, "waiting bar") == hollow
        for outcome in ("entered", "lowered", "kept"):
            offered = {offer.row for offer in state.offers if offer.outcome == outcome}
            assert rows_of(points, outcome) <= offered
            assert len(rows_of(points, outcome)) == min(len(offered), 12)
        if len(plot.lists) == 3:
            names, reached, measured = ([cell.text for cell in x.cells] for x in plot.lists)
            assert names == [f"#{row}" for row in taken + queue]
            assert reached[: len(taken)] == list(map(number, heights[: len(taken)]))
            assert list(filter(None, measured)) == list(map(number, cores[: state.measured]))
    stepper.close()


def test_an_update_shows_its_circles_arrows_and_working():
    scene = ot.OpticsStepper(eight(), step=6).scene()
    points = scene.plot("points")
    assert (radius_of(points, "eps"), radius_of(points, "core distance")) == pytest.approx((4, 2))
    (lowered,) = points.find("arrows", "lowered")
    ends = np.c_[lowered.x, lowered.y, lowered.x2, lowered.y2].tolist()
    assert sorted(ends) == [[3, 1, 4, 0], [3, 1, 4, 2], [3, 1, 5, 1]]
    assert texts_of(scene.panel("queue"))[1:] == [
        ["C", "2", "B", "max(2, 1.41) = 2, beats 3.16"],
        ["E", "2", "B", "max(2, 2) = 2, beats 4"],
        ["F", "2", "B", "max(2, 1.41) = 2, beats 3.16"],
        ["D", "3.16", "A", "max(2, 3.61) = 3.61, no better"],
    ]
    assert scene.hint == "key(q) ← min(key(q), max(core(p), dist(p, q)))"
    assert points.find("texts")[0].texts == list("ABCDEFGH")


def test_the_core_circle_waits_until_it_is_measured():
    stepper = ot.OpticsStepper(ten())
    circles = [len(stepper.scene_at(step).plots[0].find("outline")) for step in (0, 1, 2, 28)]
    assert circles == [0, 1, 2, 1]


def test_a_key_means_the_same_in_every_picture():
    """Solid is done, hollow is waiting, and the roles differ by more than their colour."""
    assert STYLES["processed"].fill == STYLES["bar"].fill == STYLES["core"].fill == 1
    assert STYLES["waiting"].fill < 0.2 > STYLES["waiting bar"].fill
    for group in (
        "current processed waiting untouched",
        "core border noise",
        "entered lowered kept",
    ):
        assert len({STYLES[role]._replace(colour="") for role in group.split()}) == len(
            group.split()
        )
    key = dict(ot.OpticsStepper(ten()).scene().plots[0].key)
    assert (key["in the queue"], key["processed"]) == ("waiting", "processed")


@settings(max_examples=25)
@given(runs(ot.dbscan))
def test_every_step_of_dbscan_shows_its_state(run):
    stepper = ot.DbscanStepper(run)
    for state in run.steps():
        scene = stepper.scene_at(state.step)
        (points,), seen = scene.plots, set(run.ordering[: state.step].tolist())
        assert scene.caption == state.message
        assert rows_of(points, "waiting") == set(state.frontier)
        assert rows_of(points, "noise") == {p for p in seen if state.labels[p] == -1}
        assert rows_of(points, "core") == {p for p in seen if run.is_core[p]}
        assert rows_of(points, "untouched") == {p for p, x in enumerate(state.labels) if x is None}
        assert rows_of(points, "entered") == set(state.joined[:12])
        listed = [row[0].row for row in scene.panel("frontier").rows if row[0].row is not None]
        assert listed[:4] == state.frontier[:4]
    stepper.close()


@pytest.mark.parametrize("stage", ["directly reachable", "reachable", "connected"])
def test_the_tour_draws_every_step_that_it_names(stage):
    tour = ot.DefinitionsTour(stage=stage)
    places = {
        tuple(place): name
        for place, name in zip(np.asarray(tour.points), tour.points.names, strict=True)
    }
    for tour.p, tour.q in np.ndindex(13, 13):
        scene = tour.scene()
        (arrows,) = scene.plots[0].find("arrows")
        ends = zip(arrows.x, arrows.y, arrows.x2, arrows.y2, strict=True)
        drawn = {f"{places[x, y]} → {places[x2, y2]}" for x, y, x2, y2 in ends}
        said = " ".join(row[0].text for panel in scene.panels for row in panel.rows)
        named = {said[at - 2 : at + 3] for at, letter in enumerate(said) if letter == "→"}
        assert named == drawn or stage == "directly reachable"
        assert (
            len(drawn) == sum(f.holds for f in tour.findings())
            or stage != "directly reachable"
            or tour.p == tour.q
        )
        assert tour.run.common_core(tour.p, tour.q) == tour.run.common_core(tour.q, tour.p)


def test_the_distance_explorer_lights_the_winning_side():
    explorer = ot.DistanceExplorer(eight(), "A", "B")
    scene = explorer.scene()
    assert radius_of(scene.plots[0], "core distance wins") == pytest.approx(10**0.5)
    assert texts_of(scene.panel("sum"))[1:] == [
        ["core distance of A", "3.16", "wins"],
        ["distance to B", "2", ""],
        ["max(3.16, 2) = 3.16"],
    ]
    explorer.target = "E"
    assert explorer.scene().plots[0].find("arrows", "distance wins")[0].texts == ["4"]


@pytest.mark.parametrize("mode", ["cut", "xi", "clusters"])
def test_each_bar_has_its_height_and_the_colour_of_its_point(mode):
    explorer = ot.ReachabilityExplorer(ot.optics(ot.datasets.nested(), 1.2, 10), cut=0.4)
    explorer.mode = mode
    run, (points, plot) = explorer.run, explorer.scene().plots
    assert bars_of(plot) == {row: (run.position[row], run.reachability[row]) for row in range(400)}
    dots, bars = (
        {row: m.colours[0] for m in marks if m.colours is not None for row in m.rows}
        for marks in (points.find("dots"), plot.find("bars"))
    )
    assert dots == bars and set(dots) == set(np.flatnonzero(explorer.labels >= 0))
    outside = "noise" if mode == "cut" else "in no leaf"
    assert points.find("dots", "noise")[0].about.startswith(outside)
    assert plot.key[0] == (outside, "noise bar")
    leaves = [(m.x + 0.5, m.x2 - 0.5) for m in plot.find("brackets", "leaf")]
    assert mode == "cut" or list(zip(*leaves[0], strict=True)) == sorted(explorer.tree.leaves)[::-1]


def test_the_k_distance_curve_and_its_level():
    plot = ot.ParameterExplorer(ot.dbscan([0, 1, 3, 9], 1.5, 2)).scene().plot("plot")
    assert plot.find("line")[0].y.tolist() == [6, 2, 1, 1]
    assert (plot.find("level")[0].y.tolist(), plot.find("level")[0].texts) == ([1.5], ["ε = 1.5"])


def test_touching_clusters_differ_even_after_a_split():
    explorer = ot.ParameterExplorer(ot.dbscan(ot.datasets.rings(), 0.2))
    big = explorer.scene().plots[0].find("dots", "core")
    explorer.eps = 0.15
    pieces = explorer.scene().plots[0].find("dots", "core")
    colours = np.full(300, -1)
    for marks in pieces:
        colours[marks.rows] = marks.colours[0]
    labels, array = explorer.run.labels, np.asarray(ot.datasets.rings())
    touching = (cdist(array, array) < 0.25) & (labels != labels[:, None]) & (colours >= 0)
    assert touching.any() and not (touching & (colours == colours[:, None])).any()
    assert colours[200] == next(m.colours[0] for m in big if 200 in m.rows)  # the inner ring's


def test_the_larger_part_of_a_cluster_keeps_its_colour():
    plane, before = Plane(ot.Points([0, 10, 11, 20, 30])), np.array([3, 3, 3, 0, 0])
    colours = colour_clusters(plane, np.array([0, 1, 1, 2, -1]), before)
    assert colours[1:].tolist() == [3, 3, 0, -1]
    assert colours[0] not in (3, 0, -1)


@given(st.integers(0, 99), st.sampled_from([0.15, 0.3, 0.6]))
def test_a_clusters_number_covers_no_point_and_points_at_its_own(seed, eps):
    run = ot.dbscan(blobs(300, seed=seed), eps)
    plane = Plane(run.points)
    tags = cluster_tags(plane, run.labels, colour_clusters(plane, run.labels))
    assert len(tags.texts) >= min(run.labels.max() + 1, 3)
    for k, text in enumerate(tags.texts):
        assert (abs(plane.xy - (tags.x2[k], tags.y2[k])) * plane.scale).max(axis=1).min() > 11
        assert run.labels[(plane.xy == (tags.x[k], tags.y[k])).all(axis=1)] == int(text)


def test_a_deep_tree_gets_a_few_lines_of_brackets_with_all_its_leaves():
    tree = ot.optics(ot.datasets.earthquakes(), min_pts=10).clusters()
    lines = bracket_lines(tree)
    assert {span for span in lines if lines[span] == 0} == set(tree.leaves)
    assert lines[tree.spans[-1]] == max(lines.values()) < BRACKET_LINES
    for a, b in lines:
        assert all(
            lines[c, d] < lines[a, b] for c, d in lines if a <= c <= d <= b and (c, d) != (a, b)
        )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_a_neighbourhood_has_its_true_shape(metric):
    (edge,) = Plane(ot.Points([(3, 1), (0.5, 3)], metric=metric)).circle("eps", 0, 0.3)
    places = np.c_[edge.x, edge.y][[1, -2] if metric == "cosine" else slice(None)]
    distances = cdist([(3, 1)], places, metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(distances, 0.3)


@pytest.mark.parametrize("centre", [(0, 0), (179, -40), (30, 88), (0, 90)])
def test_a_circle_on_the_globe_is_at_one_distance(centre):
    edge = circle_on_map(np.array(centre), 900)
    places = np.c_[np.r_[centre[1], edge[:, 1]], np.r_[centre[0], edge[:, 0]] % 360]
    distances = ot.Points(places, metric="haversine").space.distances_from(0)
    np.testing.assert_allclose(distances[1:], 900)


def test_a_map_does_not_tear_a_cluster_at_the_date_line():
    assert np.ptp(Plane(ot.Points([(-17, 179), (-18, -179)], metric="haversine")).x) == 2


def test_a_projection_keeps_flat_distances_is_labelled_and_has_no_circle():
    flat = blobs(700)
    tilted = flat @ np.linalg.qr(blobs(5, 5))[0][:2]
    for points in (ot.Points(tilted), ot.Points.from_distances(squareform(pdist(flat)))):
        np.testing.assert_allclose(pdist(project(points)), pdist(flat), atol=1e-6)
        (plot,) = ot.DistanceExplorer(ot.optics(points, 2)).scene().plots
        assert "projection" in plot.x.label
        assert (plot.find("outline"), plot.gestures) == ([], ["pick"])


def test_a_far_outlier_does_not_flatten_the_scale():
    assert ceiling(ot.optics([*range(30), 9000], min_pts=2).reachability_list) < 2


def test_offers_are_written_on_arrows_only_where_they_cannot_be_confused():
    from_a, from_b = (ot.OpticsStepper(eight(), step).scene().plot("points") for step in (3, 6))
    assert not from_a.find("arrows", "entered")[0].texts  # the arrow to E passes through B
    assert from_b.find("arrows", "lowered")[0].texts == ["2", "2", "2"]


@pytest.mark.parametrize("places", [[0, 0, 1, 2, 3, 4, 4], [0, 0.5, 1, 1.5, 5, 5.5, 6, 6.5, 20]])
def test_each_cluster_on_a_line_gets_its_label(places):
    ax = ot.plot_points(ot.dbscan(places, eps=1, min_pts=4))
    assert {"cluster 0", "cluster 1"} <= {text.get_text() for text in ax.texts}
