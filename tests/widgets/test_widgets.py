"""The widgets without a browser: events go in, and frames come out."""

import zlib

import ipywidgets
import matplotlib
import numpy as np
import pytest
from optics_teach.pictures.sheet import Sheet
from scipy.spatial.distance import pdist, squareform

import optics_teach as ot
from tests.support import blobs, eight, inf, ten


class Screen:
    """What viewer.js does with the frames."""

    def __init__(self, widget):
        self.widget, widget.viewer.send = widget, self.take
        self.send("hello", ratio=1)

    def take(self, frame, buffers=()):
        self.frame = frame
        if frame.get("base", 0) is None:
            self.pixels = np.zeros((*frame["pixels"][::-1], 4), np.uint8)
        data = np.frombuffer(zlib.decompress(buffers[0]) if buffers else b"", np.uint8)
        for x, y, width, height in frame.get("strips", []):
            strip, data = np.split(data, [4 * width * height])
            self.pixels[y : y + height, x : x + width] = strip.reshape(height, width, 4)

    def send(self, kind, **details):
        self.widget.receive({"type": kind, **details})
        while self.frame["behind"]:
            self.widget.receive({"type": "catch_up"})
        assert self.frame["error"] == ""

    def is_right(self):
        picture = self.widget.picture
        sheet = Sheet(picture)
        sheet.render(picture.draw)
        return np.array_equal(self.pixels, sheet.pixels())


ODD = {
    "one point": ([(3, 4)], 1, 1),
    "twins": ([(2, 2)] * 4, 0, 2),
    "too few": ([0, 1, 2], inf, 9),
    "tiny": ([1e-9, 2e-9, 9e-9], 1.5e-9, 2),
    "far away": ([(500000.1, 5400000.1), (500000.4, 5400000.5)], 0.5, 2),
    "huge radius": (ot.Points(blobs(40), metric="manhattan"), 1e9, 3),
    "five dimensions": (blobs(600, 5), 1.5, 4),
    "a table": (ot.Points.from_distances(squareform(pdist(blobs(6)))), 2, 2),
    "a table of one": (ot.Points.from_distances([[0]]), 1, 1),
    "the pole": (ot.Points([(90, 0), (89, 179), (89, -179)], metric="haversine"), 150, 2),
    "odd names": (
        {"<img src=x>": (0, 0), r"$\frac$": (1, 0), "北京" * 40: (0, 1), "": (1, 1)},
        2,
        2,
    ),
}
KINDS = {
    "OpticsStepper": ot.optics,
    "DbscanStepper": ot.dbscan,
    "DefinitionsTour": ot.dbscan,
    "ParameterExplorer": ot.dbscan,
    "DistanceExplorer": ot.optics,
    "ReachabilityExplorer": ot.optics,
}


@pytest.mark.parametrize("case", ODD)
@pytest.mark.parametrize("kind", KINDS)
def test_odd_points_survive_every_gesture(kind, case):
    widget = getattr(ot, kind)(KINDS[kind](*ODD[case]))
    screen = Screen(widget)
    for x, y in ((215, 150), (270, 175), (600, 200), (200, 370)):
        for gesture in ("hover", "down", "click", "down"):
            screen.send(gesture, x=x, y=y)
        screen.send("drag", x=x + 900, y=y - 900)
        screen.send("drop", x=x, y=y)
        screen.send("move", by=1)
    screen.send("hover_row", row=0)
    for key in screen.frame["keys"]:
        screen.send("key", key=key, shift=True)
    for name, values in (
        ("stage", ["roles", "connected", "cluster"]),
        ("mode", ["xi", "clusters"]),
        ("predict", [True]),
    ):
        for value in values if widget.has_trait(name) else []:
            setattr(widget, name, value)
            assert screen.frame["error"] == ""
    screen.send("hover_row", row=None)
    assert screen.is_right()
    assert "<img" not in screen.frame["beside"] + screen.frame["below"]
    assert widget._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


def test_patched_frames_equal_fresh_ones_forwards_and_backwards():
    stepper = ot.OpticsStepper(ten())
    screen = Screen(stepper)
    for step in (1, 2, 3, 18, 29, 6, 5, 0):
        screen.send("hover_row", row=2)
        screen.send("seek", step=step)
        screen.send("hover_row", row=None)
        assert (screen.frame["caption"], screen.is_right()) == (ten().state(step).message, True)


def test_a_linked_slider_drives_the_step():
    stepper, slider = ot.OpticsStepper(ten()), ipywidgets.IntSlider(max=29)
    ipywidgets.link((slider, "value"), (stepper, "step"))
    slider.value = 6
    assert stepper.state == ten().state(6)
    Screen(stepper).send("next_point")
    assert slider.value == 7


def test_a_hovered_seed_is_shown_even_if_it_is_far_down_the_queue():
    stepper = ot.OpticsStepper(ot.optics(blobs(500)), step=3)
    screen = Screen(stepper)
    screen.send("hover_row", row=stepper.state.seeds[300][0])
    assert "number 301 of 499" in screen.frame["beside"]


def test_predict_mode_does_not_show_who_is_next():
    stepper = ot.OpticsStepper(eight(), step=3, predict=True)
    queue = stepper.picture.beside()[1]
    assert [row[0].text for row in queue.rows] == ["B", "C", "D", "E", "F"]
    assert not any(cell.style == "lit" for row in queue.rows for cell in row)
    assert len(stepper.picture.waiting()) == 0
    assert Screen(stepper).frame["last"] is None


def test_a_dragged_point_that_is_named_by_its_place_is_renamed():
    explorer = ot.DistanceExplorer(ten(), source="(3, 8)", target="(5, 6)")
    explorer.picture.picking = 1
    Screen(explorer).send("key", key="ArrowRight", shift=True)
    assert explorer.points.name(9) == "(3.5, 8)"
    assert (explorer.source, explorer.target) == (9, 5)
    assert explorer.run.points is explorer.points


def test_dragging_the_cut_makes_no_new_run_and_keeps_colours():
    run = ot.optics(ot.datasets.nested(), min_pts=10)
    explorer = ot.ReachabilityExplorer(run, cut=0.4)
    explorer.cut = 1.2
    explorer.cut = 1.5
    cloud = explorer.picture.clusters.colours[399]
    explorer.cut = 2
    assert (explorer.run, explorer.picture.clusters.colours[399]) == (run, cloud)
    explorer.eps = 0.5
    assert (explorer.cut, explorer.run.eps) == (0.5, 0.5)
    assert np.array_equal(explorer.labels, ot.optics(run.points, 0.5, 10).cut(0.5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ot.OpticsStepper([1, 2]), "result of optics"),
        (lambda: ot.DbscanStepper(ten()), "result of dbscan"),
        (lambda: ot.OpticsStepper(ten(), step=30), "from 0 to 29"),
        (lambda: setattr(ot.OpticsStepper(ten()), "step", 1.5), "whole number"),
        (lambda: ot.DbscanStepper(ot.dbscan(np.arange(20_001), 1)), "at most 20,000"),
        (lambda: ot.DefinitionsTour(stage="nine"), "stage must be"),
        (lambda: ot.DistanceExplorer(eight(), source="Z"), "no point 'Z'"),
        (lambda: ot.ReachabilityExplorer(ten(), cut=4), "above"),
        (lambda: ot.ReachabilityExplorer(ten(), xi=1), "xi must be"),
        (lambda: ot.PointEditor([1, 2]), "two coordinates"),
        (lambda: ot.PointEditor().points, "empty"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_editor_replaces_only_its_own_drawing(tmp_path):
    file = ot.PointEditor([(1, 1)]).save(tmp_path / "a.csv")
    with pytest.raises(ValueError, match="already exists"):
        ot.PointEditor([(2, 2)]).save(file)
    reopened = ot.PointEditor(ot.load_points(file))
    for _ in range(2):
        Screen(reopened).send("key", key="Enter", shift=False)
        assert ot.load_points(reopened.save(file)) == reopened.points
    assert len(reopened.points) == 3
    file.write_text("x,y\n7,7\n")
    with pytest.raises(ValueError, match="already exists"):
        reopened.save(file)


def test_predict_mode_shows_the_smallest_key_with_enough_digits():
    places = [0, *range(11, 50), 1.234, -1.231]
    queue = ot.OpticsStepper(ot.optics(places, min_pts=2), 3, predict=True).picture.beside()[1]
    assert {"1.234", "1.231"} <= {cell.text for row in queue.rows for cell in row}


def test_the_score_survives_a_look_at_the_walk(tmp_path):
    stepper = ot.OpticsStepper(eight(), predict=True)
    stepper._give("A")
    stepper.predict = False
    stepper.predict = True
    assert stepper.quiz.score == "Right first time: 1 of 1."
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert "B is core" in stepper.save(tmp_path / "a.svg", [6]).read_text("utf-8")


def test_controls_follow_settings_and_a_refused_value_is_put_back():
    explorer = ot.ReachabilityExplorer(ten(), cut=2)
    (eps, min_pts, _), (_, cut, *_) = (row.children for row in explorer.children[:2])
    explorer.eps, explorer.min_pts = 1.234, 33
    assert (eps.value, min_pts.value, cut.value) == (1.234, 33, 1.234)
    screen = Screen(explorer)
    cut.value = 9
    assert (cut.value, explorer.cut) == (1.234, 1.234)
    assert "above the run's ε" in screen.frame["error"]
