"""The widgets without a browser: events go in, and packets come out."""

import gc
import json
import re
import weakref

import ipywidgets
import matplotlib
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import optics_teach as ot
from optics_teach.widgets import drafts
from tests.support import WIDGETS, blobs, eight, inf, rows_of, ten, texts_of


class Screen:
    """What link.js does with the packets."""

    def __init__(self, widget):
        self.widget, self.blobs, self.sizes, widget.send = widget, {}, [], self.take
        self.send("hello", serial=0)

    def take(self, content, buffers=()):
        self.message = content
        for packet in buffers:
            at = 4 + int.from_bytes(packet[:4], "little")
            header = json.loads(packet[4:at])
            for key in header["dropped"]:
                del self.blobs[key]
            for key, kind, size in header["new"]:
                part, at = packet[at : at + size], at + size
                self.blobs[key] = (
                    json.loads(part, object_hook=lambda x: self.blobs[x["$"]] if "$" in x else x)
                    if kind == "js"
                    else np.frombuffer(part, kind)
                )
            self.message = self.blobs[header["message"]]
            self.sizes.append(len(packet))

    def send(self, kind, **details):
        self.widget.receive({"type": kind, **details})
        assert "error" not in self.message

    def control(self, name, value="", **details):
        self.send("control", name=name, value=value, **details)

    def key(self, key, shift=False, row=None):
        self.send("key", key=key, shift=shift, row=row, pixel=0.03)

    @property
    def scene(self):
        return self.message["scenes"][str(self.message["step"])]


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
    "TreeExplorer": ot.optics,
    "XiStepper": lambda *settings: ot.optics(*settings).xi(),
}


@pytest.mark.parametrize("case", ODD)
@pytest.mark.parametrize("kind", KINDS)
def test_odd_points_survive_every_gesture(kind, case):
    widget = getattr(ot, kind)(KINDS[kind](*ODD[case]))
    screen = Screen(widget)
    first, last = screen.scene["plots"][0], screen.scene["plots"][-1]
    pixel = (first["x"]["high"] - first["x"]["low"]) / 300
    events = {
        "pick": {"row": 0},
        "drag": {"row": 0, "x": first["x"]["high"], "y": first["y"]["high"], "pixel": pixel},
        "level": {"y": last["y"]["high"], "pixel": last["y"]["high"] / 200},
        "select": {"ends": [-3, 9999]},
        "choose": {"region": 0 if last["regions"] else None},
    }
    for gesture in {*first["gestures"], *last["gestures"]} - {"links"}:  # that one sends nothing
        screen.send(gesture, **events[gesture])
    if "Stepper" in kind:
        screen.send("step", step=min(2, widget.run.last_step))
    for key in screen.scene["keys"]:
        screen.send("key", key=key, shift=True, row=0, pixel=pixel)
    for control in screen.scene["controls"]:
        for value in control["options"][:: len(control["options"]) // 7 * 6 or 1] or [
            control["value"]
        ]:
            screen.control(control["name"], value)
    assert screen.scene["caption"] == widget.scene().caption
    assert widget._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


def test_a_small_run_is_sent_whole_and_a_large_one_around_its_step():
    assert len(Screen(ot.OpticsStepper(ten())).message["scenes"]) == 30
    run = ot.optics(blobs(2_000), 0.3)
    screen = Screen(ot.OpticsStepper(run, 1_000))
    for step in (1_001, 1_002, 3_000):
        screen.send("step", step=step)
        assert {"0", str(step - 10), str(step + 30), str(run.last_step)} <= set(
            screen.message["scenes"]
        )
        assert screen.scene["caption"] == run.state(step).message
    assert screen.sizes[1] < screen.sizes[0] / 15  # only the one new scene
    assert len(screen.blobs) < 1_000  # and the old ones are let go


def test_a_linked_slider_drives_the_step():
    stepper, slider = ot.OpticsStepper(ten()), ipywidgets.IntSlider(max=29)
    ipywidgets.link((slider, "value"), (stepper, "step"))
    screen = Screen(stepper)
    slider.value = 6
    assert (stepper.state, screen.scene["step"]) == (ten().state(6), 6)
    screen.send("step", step=7)
    assert slider.value == 7


def test_predict_mode_does_not_show_who_is_next():
    stepper = ot.OpticsStepper(eight(), step=3, predict=True)
    scene = stepper.scene()
    assert texts_of(scene.panel("queue"))[1] == ["B: 3.16", "C: 3.16", "D: 3.16", "E: 4", "F: 3.16"]
    assert not any(cell.style == "lit" for row in scene.panel("queue").rows for cell in row)
    assert rows_of(scene.plot("plot"), "waiting bar") == set()
    assert list(Screen(stepper).message["scenes"]) == ["0"]


def test_predict_mode_shows_a_right_key_at_once_and_ignores_stale_answers():
    stepper = ot.OpticsStepper(eight(), step=2, predict=True)
    screen = Screen(stepper)
    asked = screen.scene["question"]
    for _ in range(2):
        screen.control("answer", "3.16", question=asked)
    screen.control("answer", " ")
    screen.send("pick", row=3)
    assert "✓ Right. B is offered" in screen.scene["caption"]
    assert texts_of(stepper.scene().panel("queue"))[1][0] == "B: 3.16"
    assert stepper.quiz.score == "Right first time: 1 of 1."


def test_a_number_is_not_the_name_of_a_point():
    screen = Screen(ot.OpticsStepper(eight(), step=3, predict=True))
    screen.control("answer", "1")
    assert "Give the point's name" in screen.scene["caption"]


def test_the_summary_lists_every_mistake_and_the_quiz_can_be_played_again():
    stepper = ot.OpticsStepper(ot.optics([0, 1], min_pts=2), 5, predict=True)
    stepper.quiz.mistakes.update(f"mistake {k}" for k in range(9))
    screen = Screen(stepper)
    while stepper.quiz.asking:
        screen.control("reveal")
    stepper.quiz.mistakes["mistake 0"] += 1
    assert sum("mistake " in text for (text,) in texts_of(stepper.scene().panel("score"))) == 9
    screen.control("play_again")
    assert (stepper.step, stepper.quiz.score) == (0, "Right first time: 0 of 0.")


def test_the_arrow_keys_move_the_point_last_touched_even_after_a_swap():
    explorer = ot.DistanceExplorer(ten(), target="(5, 6)")
    screen = Screen(explorer)
    screen.send("pick", row=9)
    screen.control("swap")
    screen.key("ArrowRight", shift=True)
    assert explorer.points.name(9) == "(3.5, 8)"
    assert (explorer.source, explorer.target) == (5, 9)
    assert explorer.run.points is explorer.points


def test_the_simple_explorer_has_only_the_cut_and_no_technical_words():
    run = ot.optics([0, 1, 2, 9, 10, 11, 30], min_pts=3)
    explorer = ot.ReachabilityExplorer(run, cut=1, simple=True)
    scene = explorer.scene()
    assert [control.name for control in scene.controls] == ["cut"]
    assert explorer.labels.tolist() == run.cut(1).tolist()
    words = [scene.caption, scene.settings, scene.hint, repr(explorer)]
    for plot in scene.plots:
        words += [text for text, _ in plot.key] + [marks.about for marks in plot.marks]
    assert not re.search("core|border|DBSCAN|MinPts|ε|ξ", " ".join(words))


@pytest.mark.parametrize(("target", "length"), [("B", 10**0.5), ("E", 4)])
def test_reachability_is_drawn_as_a_length(target, length):
    (band,) = (
        ot.DistanceExplorer(eight(), "A", target).scene().plots[0].find("line", "reachability")
    )
    assert band.x.tolist() == pytest.approx([1, 1 + length]) and band.y.tolist() == [1, 1]


def test_dragging_the_cut_makes_no_new_run_and_keeps_colours():
    run = ot.optics(ot.datasets.nested(), min_pts=10)
    explorer, cloud = ot.ReachabilityExplorer(run, cut=0.4), []
    for explorer.cut in (1.2, 1.5, 2):
        dots = explorer.scene().plots[0].find("dots", "core")
        cloud.append(max(dots, key=lambda marks: np.sum(marks.rows >= 280)).colours[0])
    assert (explorer.run, len(set(cloud))) == (run, 1)
    explorer.eps = 0.5
    assert (explorer.cut, explorer.run.eps) == (0.5, 0.5)
    assert np.array_equal(explorer.labels, ot.optics(run.points, 0.5, 10).cut(0.5))
    explorer.eps = inf
    assert explorer.cut == 2


@pytest.mark.parametrize(
    ("name", "setting"), [("ReachabilityExplorer", "cut"), ("ParameterExplorer", "eps")]
)
def test_a_huge_level_does_not_flatten_the_plot(name, setting):
    widget = WIDGETS[name]()
    top = widget.scene().plot("plot").y.high
    Screen(widget).control(setting, "5000")
    assert (getattr(widget, setting), widget.scene().plot("plot").y.high) == (5000, top)


@pytest.mark.parametrize("name", WIDGETS)
def test_closing_leaves_nothing(name):
    models = ipywidgets.widgets.widget._instances
    before, widget = set(models), WIDGETS[name]()
    widget._repr_mimebundle_()
    widget.close()
    widget = weakref.ref(widget)
    gc.collect()
    assert (set(models), widget()) == (before, None)


def test_an_event_fires_none_of_the_hooks_that_end_a_cell(monkeypatch):
    """They would show another cell's figure, when the event comes on another thread."""
    monkeypatch.setattr("IPython.get_ipython", lambda: pytest.fail("the shell was asked for"))
    stepper = ot.OpticsStepper(ten())
    data = {"method": "custom", "content": {"type": "step", "step": 4}}
    stepper.comm.handle_msg({"content": {"data": data}, "buffers": []})
    assert stepper.step == 4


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
        Screen(reopened).key("Enter")
        assert ot.load_points(reopened.save(file)) == reopened.points
    assert len(reopened.points) == 3
    file.write_text("x,y\n7,7\n")
    with pytest.raises(ValueError, match="already exists"):
        reopened.save(file)


def test_predict_mode_shows_the_smallest_key_with_enough_digits():
    places = [0, *range(11, 50), 1.234, -1.231]
    scene = ot.OpticsStepper(ot.optics(places, min_pts=2), 3, predict=True).scene()
    assert {"#40: 1.234", "#41: 1.231"} <= set(sum(texts_of(scene.panel("queue")), []))


def test_the_score_survives_a_look_at_the_walk(tmp_path):
    stepper = ot.OpticsStepper(eight(), predict=True)
    screen = Screen(stepper)
    for _ in range(2):
        screen.control("answer", "A")
        screen.control("stop_predicting")
        screen.send("step", step=0)
        screen.control("start_predicting")
        assert stepper.quiz.score == "Right first time: 1 of 1."
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert "B is core" in stepper.save(tmp_path / "a.svg", [6]).read_text("utf-8")


def test_controls_follow_settings_and_a_refused_value_is_put_back():
    explorer = ot.ReachabilityExplorer(ten(), cut=2)
    screen = Screen(explorer)
    explorer.eps, explorer.min_pts = 1.234, 33
    explorer.receive({"type": "control", "name": "cut", "value": "9"})
    values = {control["name"]: control["value"] for control in screen.scene["controls"]}
    assert (values["eps"], values["min_pts"], values["cut"]) == ("1.234", "33", "1.234")
    assert "above the run's ε" in screen.message["error"]


@pytest.fixture
def in_a_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(drafts, "running_request", lambda: {"metadata": {"cellId": "a1"}})


def test_a_drawing_comes_back_to_its_cell_alone(in_a_cell, monkeypatch):
    start = {"A": (100, 100), "B": (140, 120)}
    first = ot.PointEditor(start)
    screen = Screen(first)
    screen.send("add", x=101, y=102, pixel=0.1)
    screen.send("remove", row=1)
    screen.control("file", "mine.csv")
    again = ot.PointEditor(start)
    assert again.points == first.points == ot.Points({"A": (100, 100), "P3": (101, 102)})
    assert again.scene().plots[0].x == first.scene().plots[0].x
    assert again.scene().controls[-1].value == "mine.csv"
    assert len(ot.PointEditor([(1, 1)]).points) == 1
    again.undo()
    assert again.points == ot.Points(start)
    Screen(again).control("file", "mine.csv")
    monkeypatch.setattr(drafts, "running_request", lambda: {"metadata": {"cellId": "b2"}})
    Screen(first).send("add", x=110, y=110, pixel=0.1)
    assert ot.PointEditor(start).points == ot.Points(start)


def test_a_saved_drawing_reopens_on_the_same_board_under_its_name(in_a_cell):
    blank = ot.PointEditor()
    for x in (1, 1.5):
        Screen(blank).send("add", x=x, y=1, pixel=0.03)
    blank.save("small.csv")
    reopened = ot.PointEditor(ot.load_points("small.csv"))
    assert reopened.scene().plots[0].x.high == blank.scene().plots[0].x.high
    assert reopened.scene().controls[-1].value == "small.csv"


def test_a_draft_of_version_1_opens(in_a_cell, tmp_path):
    draft = {"version": 1, "origins": [drafts.fingerprint(None)], "points": [[1.0, 2.0]]}
    draft |= {"names": None, "board": [[-0.5, -0.5], [10.5, 10.5]], "file": "a.csv"}
    (tmp_path / ".optics-teach").mkdir()
    (tmp_path / ".optics-teach/drawing-a1-da39a3ee5e6b.json").write_text(json.dumps(draft))
    assert ot.PointEditor().points == ot.Points([(1, 2)])


@pytest.mark.parametrize("widget", [ot.ParameterExplorer, ot.DefinitionsTour])
def test_a_new_setting_keeps_the_start_that_was_asked_for(widget):
    shown = widget(ot.dbscan([(0, 0), (1, 0), (7, 0), (8, 0)], 1, 2, prefer=[3]))
    shown.eps = 2
    assert shown.run.labels.tolist() == [1, 1, 0, 0]


def test_a_computed_eps_is_rounded_in_a_caption():
    points = [(0, 0), (1, 3), (9, 9)]
    tour = ot.DefinitionsTour(ot.dbscan(points, 10**0.5, 2), p=0, q=1)
    explorer = ot.ReachabilityExplorer(ot.optics(points, min_pts=2), cut=10**0.5)
    for said in (tour.findings(), explorer.scene().caption):
        assert "3.16" in str(said) and "3.162" not in str(said)


@pytest.mark.parametrize(
    ("widget", "algorithm"),
    [
        (ot.DistanceExplorer, ot.optics),
        (ot.ReachabilityExplorer, ot.optics),
        (ot.DefinitionsTour, ot.dbscan),
        (ot.ParameterExplorer, ot.dbscan),
    ],
)
def test_a_new_setting_keeps_the_preferred_points(widget, algorithm):
    shown = widget(algorithm([0, 1, 2, 3], 2, 2, prefer=[3]))
    shown.eps = 1
    assert (shown.run.eps, shown.run.ordering.tolist()) == (1, [3, 2, 1, 0])
