"""Each widget, used as a learner would."""

import numpy as np
import pytest
from playwright.sync_api import expect

import optics_teach as ot
from optics_teach.exercises import mistakes
from tests.support import eight


def panel(view, name):
    return view.root.locator(f"[data-panel={name}]")


def answer(view, text, reply):
    view.control("Your answer").press_sequentially(text)  # over a wrong answer, which is selected
    view.control("Your answer").press("Enter")
    view.settle()
    expect(view.caption).to_contain_text(reply)
    if not panel(view, "score").count():
        expect(view.control("Your answer")).to_have_value("" if reply == "Right." else text)


def line(**options):
    return ot.OpticsStepper(ot.optics({"A": 0, "B": 1, "C": 3, "D": 9}, 3, 2), **options)


def test_predict_mode_played_rightly(show):
    view = show(line())
    view.press("Predict")
    expect(view.caption).to_contain_text("Which point is taken next?")
    view.click("points", 3, 0)  # C, which is not the run's own start
    expect(view.control("Your answer")).to_be_focused()
    for text in ("2", "3", "2", "b", "1", "1"):
        answer(view, text, "Right.")
    view.keys("ArrowRight", "Enter")
    for text in ("1", "D", "inf"):
        answer(view, text, "Right.")
    expect(panel(view, "score")).to_contain_text("Right first time: 11 of 11.")
    view.press("Stop predicting")
    view.press("First step")
    view.shows_step(0)
    assert view.widget.run.ordering.tolist() == [2, 1, 0, 3]


def test_predict_mode_played_with_mistakes(show):
    view = show(line(predict=True))
    answer(view, "A", "Right.")
    answer(view, "3", mistakes.CONVENTION)
    for text in ("1", "1", "3"):
        answer(view, text, "Right.")
    answer(view, "D", mistakes.EARLY_START)
    answer(view, "B", "Right.")
    answer(view, "2", mistakes.CONVENTION)
    view.control("Your answer").fill("1")
    view.root.get_by_role("button", name="Check").dblclick(delay=60)
    view.settle()
    expect(view.caption).to_contain_text("What is the key of C afterwards?\n✓ Right.")
    answer(view, "3", mistakes.NEVER_LOWERED)
    for shown in ("beats its 3", "No key is smaller", "core distance is 2", "afresh", "not core"):
        view.press("Show me")
        expect(view.caption).to_contain_text(shown)
    expect(panel(view, "score")).to_contain_text("Right first time: 3 of 11.")
    expect(panel(view, "score")).to_contain_text(f"Twice: {mistakes.CONVENTION}")


def test_a_slow_kernel_judges_the_whole_answer_once(show):
    view = show(ot.OpticsStepper(eight(), step=2, predict=True))
    view.stall()
    view.control("Your answer").press_sequentially("3.16")
    for _ in range(2):
        view.page.keyboard.press("Enter")
    view.resume()
    assert view.widget.quiz.score == "Right first time: 1 of 1."


def test_the_dbscan_stepper_reclaims_noise(show):
    view = show(ot.DbscanStepper(ot.dbscan(ot.datasets.letters(), 2.5, 4)))
    view.press("Next step")
    expect(view.caption).to_contain_text("It is noise, for now")
    view.press("Next point")
    expect(panel(view, "neighbours")).to_contain_text("reclaimed")
    view.hover("points", 3, 6)
    expect(view.root.locator(".ot-tip")).to_have_text("C: in the frontier of cluster 0")


def test_the_tour(show):
    tour = ot.DefinitionsTour()
    view = show(tour)
    verdicts = view.root.locator(".ot-panels")
    view.click("points", 3, 4)
    view.click("points", 9, 5)
    expect(view.control("q")).to_have_value("G")
    stages = {
        "neighbourhood": "No: their distance is 6.08",
        "roles": "It is a border point: E and H",
        "directly reachable": "No: B is core, but",
        "reachable": "Yes: along B → D → E → G",
        "connected": "reaches both",
        "cluster": "clusters 0 and 1 share",
    }
    for stage, text in stages.items():
        view.press(stage)
        expect(verdicts).to_contain_text(text)
    view.drag("points", (13, 4), (10, 6))
    expect(verdicts).to_contain_text("G is a core point of cluster 0")
    view.keys("ArrowUp")
    assert (np.asarray(tour.points)[9].tolist(), tour.p, tour.q) == ([10, 6.1], 1, 6)
    view.control("p").select_option("A")
    view.press("Swap")
    expect(verdicts).to_contain_text("Is G labelled with the cluster of A?")
    view.control("MinPts").press("ArrowRight")
    view.control("ε").press("ArrowLeft")
    view.settle()
    assert (tour.run.eps, tour.run.min_pts, tour.stage) == (2.4, 5, "cluster")


def test_a_dragged_point_follows_the_pointer_while_the_kernel_is_busy(show):
    view = show(ot.DistanceExplorer(eight(), "A", "B"))
    view.stall()
    view.drag("points", (3, 1), (6, 4), release=False)
    for shape in (view.shapes("points", "point").nth(1), view.shapes("points", "second")):
        box = shape.locator("path").bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert middle == pytest.approx(view.spot("points", 6, 4), abs=2)
    view.page.mouse.up()
    view.resume()
    expect(view.caption).to_contain_text("max(3.16, 5.83) = 5.83")
    expect(view.root.locator("td.ot-lit").first).to_have_text("distance to B")


def test_the_parameter_explorer(show):
    array = np.random.default_rng(0).normal(size=(3000, 2)) + [[0, 0], [9, 0]] * 1500
    explorer = ot.ParameterExplorer(ot.dbscan(array, 0.1))
    view = show(explorer)
    scores, box = panel(view, "scores"), view.control("ε")
    view.drag("plot", (1500, 0.1), (1500, 0.5), release=False)
    expect(view.caption).to_contain_text("2 clusters")
    expect(scores).to_contain_text("…")
    view.page.mouse.up()
    expect(scores).not_to_contain_text("…")
    eps = explorer.eps
    assert eps == pytest.approx(0.5, abs=0.01)
    expect(box).to_have_value(str(eps))
    view.keys("ArrowDown")
    assert explorer.run.eps < eps
    box.fill("7")
    box.press("Enter")
    expect(scores).to_contain_text("undefined")
    view.control("MinPts").press("ArrowLeft")
    expect(view.caption).to_contain_text("ε = 7, MinPts = 4")
    box.fill("-1")
    box.press("Enter")
    expect(view.alert).to_contain_text("-1")
    expect(box).to_have_value("7")


def test_the_reachability_explorer(show):
    run = ot.optics(ot.datasets.nested(), min_pts=10)
    explorer = ot.ReachabilityExplorer(run, cut=0.4)
    view = show(explorer)
    hint = view.root.locator(".ot-hint")
    view.drag("plot", (90, 0.4), (140, 0.41))
    expect(hint).to_contain_text("Selected: positions 90 to 140, 51 points")
    assert (explorer.selected, explorer.cut) == (run.ordering[90:141].tolist(), 0.4)
    view.drag("plot", (100, 0.4), (100, 2))
    expect(view.caption).to_contain_text("2 clusters and 0 noise points")
    view.keys(*["Shift+ArrowUp"] * 3)
    expect(view.caption).to_contain_text("1 cluster and")
    view.hover("plot", 280, 1)
    expect(view.root.locator(".ot-tip:visible")).to_contain_text("position 280, reachability 2.51")
    view.page.mouse.move(0, 0)
    view.keys("Escape", "ArrowRight", "Shift+ArrowRight")
    expect(hint).to_contain_text("Selected: positions 0 to 2")
    view.control("predecessor links").check()
    expect(view.shapes("points", "link")).to_be_visible()

    view.press("valleys that last")
    expect(view.caption).to_contain_text("7 valleys; the leaves give 4 clusters")
    view.press("ξ")
    view.settle()
    view.click("plot", 340, -0.06)
    expect(hint).to_contain_text("Selected: positions 280 to 399")
    for name, key in (("min_size", "Right"), ("ξ", "Right"), ("MinPts", "Left"), ("ε", "Left")):
        view.control(name).press(f"Arrow{key}")
    view.control("log scale").check()
    expect(view.root).to_contain_text("reachability (log)")
    assert (explorer.tree.xi, explorer.tree.min_size) == (0.02, 2)
    assert (explorer.run.eps, explorer.run.min_pts) == (10, 9)


def test_drawing(show, tmp_path):
    editor = ot.PointEditor(min_pts=2)
    view = show(editor)

    def drawn():
        return np.asarray(editor.points).tolist()

    for place in ((1, 1), (2, 1), (7, 7)):
        view.click("points", *place)
    view.drag("points", (7, 7), (5, 5))
    view.hover("plot", 2, 0.5)
    expect(view.root.locator(".ot-tip:visible")).to_have_text("#2: reachability 5 at (5, 5)")
    view.click("points", 1, 1, button="right")
    view.click("points", 2, 1)
    view.press("Remove point")
    view.settle()
    assert drawn() == [[5, 5]]
    view.press("Clear")
    expect(view.caption).to_contain_text("The board is empty")
    for _ in range(4):
        view.press("Undo")
    view.control("MinPts").press("ArrowRight")
    expect(view.caption).to_contain_text("3 points, ε = ∞, MinPts = 3")
    assert drawn() == [[1, 1], [2, 1], [7, 7]]
    view.keys("ArrowRight", "Enter", "Shift+ArrowUp", "ArrowUp", "ArrowUp", "Enter", "Delete")
    assert drawn() == [[1, 1], [2, 1], [7, 7], [5.5, 5.1]]
    view.control("File").fill(str(tmp_path / "mine.csv"))
    view.press("Save")
    expect(view.caption).to_contain_text("Saved as mine.csv")
    assert ot.load_points(tmp_path / "mine.csv") == editor.points
