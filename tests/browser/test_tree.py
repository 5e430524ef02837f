"""TreeExplorer's three views answer to one pointer, one finger or the keyboard."""

import pytest
from playwright.sync_api import expect

import optics_teach as ot
from tests.support import dozen


def test_pointing_lights_a_valley_or_an_edge_everywhere_without_python(show):
    view = show(ot.TreeExplorer(dozen(), 3))
    view.stall()
    view.hover("plot", 9.5, 8)
    expect(view.root.locator(".ot-tip:visible")).to_contain_text(
        "4 points: wall 25, stability 3.84"
    )
    halo, box = (
        view.canvas(p).locator(".ot-lit-region").bounding_box() for p in ("points", "plot")
    )
    assert halo["x"] + halo["width"] / 2 == pytest.approx(view.spot("points", 41.5, 0)[0], abs=1)
    assert (box["x"], box["y"]) == pytest.approx(view.spot("plot", 7.5, 25), abs=3)
    view.hover("points", 28, 0)
    expect(view.root).to_have_attribute("data-hovered", "8")
    edge = view.canvas("points").locator(".ot-pointer").evaluate("path => path.getBBox().width")
    assert edge > view.spot("points", 40, 0)[0] - view.spot("points", 15, 0)[0]


def test_the_level_and_the_water_are_dragged(show):
    view = show(ot.TreeExplorer(dozen(), 3))
    view.drag("plot", (5, view.widget.level), (5, 2.5))
    expect(view.caption).to_contain_text("The level leaves 3 groups")
    view.root.get_by_text("landscape", exact=True).click()
    view.settle()
    view.drag("plot", (5, 0.4), (5, 0.8))
    expect(view.caption).to_contain_text("The level leaves 1 island")
    assert view.widget.level == pytest.approx(1.25, rel=0.02)


def test_a_branch_is_chosen_by_finger_and_by_keyboard(show):
    view = show(ot.TreeExplorer(dozen(), 3), 390, has_touch=True)
    view.page.touchscreen.tap(*view.spot("plot", 1.5, 1))
    expect(view.caption).to_contain_text("3 clusters")
    view.keys("ArrowRight", "ArrowRight", "ArrowRight")
    expect(view.root.locator(".ot-tip:visible")).to_contain_text("A valley of 8 points")
    view.keys("Enter")
    assert view.widget.labels.tolist() == [0] * 8 + [1] * 4


def test_a_crowd_of_bars_turns_over_in_one_motion(show):
    view = show(ot.TreeExplorer(ot.optics(ot.datasets.nested(), min_pts=10)))
    view.canvas("plot").evaluate("""canvas => {
      window.seen = new Set();
      const bars = canvas.querySelector("svg svg");
      const watcher = new MutationObserver(() => seen.add(bars.innerHTML));
      watcher.observe(bars, {attributeFilter: ["d"], subtree: true});
    }""")
    view.root.get_by_text("landscape", exact=True).click()
    view.page.wait_for_function("seen.size >= 3")


def test_a_class_and_a_cell_of_the_file_stay_text(show, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,kind\n0,0,<b>{x}\n1,0,<b>{x}\n5,5,c\n")
    points = ot.load_points(tmp_path / "a.csv")
    view = show(ot.TreeExplorer(ot.optics(points, min_pts=2), classes=points.table["kind"]))
    view.hover("points", 1, 0)
    expect(view.root.locator(".ot-tip:visible")).to_contain_text("Line 3: x 1; y 0; kind <b>{x}")
