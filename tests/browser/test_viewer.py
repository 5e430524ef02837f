"""The browser's painter: it draws what a scene holds, on any screen, and moves."""

import numpy as np
import pytest
from playwright.sync_api import expect

import optics_teach as ot
from optics_teach.algorithms.formatting import number
from tests.browser.host import View
from tests.support import WIDGETS, blobs, eight, ten

# Text that is too small, or that sticks out of the widget or out of the box that clips it.
FAULTS = """root => [...root.querySelectorAll("*")].flatMap((element) => {
  const own = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  if (!own || !element.checkVisibility() || element.tagName === "OPTION") return [];
  const box = element.getBoundingClientRect();
  const limits = [root, element.closest(".ot-panels, .ot-canvas")].filter(Boolean);
  const cut = limits.map((limit) => limit.getBoundingClientRect()).some((limit) =>
    box.left < limit.left - 1 || box.right > limit.right + 1 || box.bottom > limit.bottom + 1);
  const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
  return cut || size < 11.99 ? [element.textContent] : [];
})"""


@pytest.mark.parametrize("width", [360, 820, 1366])
@pytest.mark.parametrize("name", WIDGETS)
def test_a_widget_fits_the_screen(show, name, width):
    view = show(WIDGETS[name](), width)
    assert view.root.evaluate(FAULTS) == []
    assert view.page.evaluate("document.documentElement.scrollWidth") <= width
    box, picture = view.root.bounding_box(), view.canvas("points").bounding_box()
    assert width == 360 or box["height"] <= 520
    assert min(picture["width"], picture["height"]) > 280
    verdict = view.root.locator("[data-panel=back]") if name == "DefinitionsTour" else view.caption
    ends = [
        part["y"] + k * part["height"] for part in (picture, verdict.bounding_box()) for k in (0, 1)
    ]
    assert max(ends) - min(ends) < 520


def centres(shapes):
    boxes = [shape.locator("path").bounding_box() for shape in shapes.all()]
    return sorted((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)


def test_the_painter_draws_what_the_scene_holds(show):
    view = show(ot.OpticsStepper(eight(), step=6))
    waiting = sorted(view.spot("points", *place) for place in [(4, 2), (1, 4), (5, 1), (4, 0)])
    np.testing.assert_allclose(centres(view.shapes("points", "waiting")), waiting, atol=1)
    middles = [view.spot("plot", at, key / 2) for at, key in enumerate([2, 2, 2, 10**0.5], 2)]
    np.testing.assert_allclose(centres(view.shapes("plot", "waiting bar")), middles, atol=1)
    halfway = [view.spot("points", 2, 2.5)]
    np.testing.assert_allclose(centres(view.shapes("points", "kept")), halfway, atol=3)
    circle = view.shapes("points", "core distance").evaluate("shape => shape.getBBox().width")
    assert circle == pytest.approx(
        view.spot("points", 4, 0)[0] - view.spot("points", 0, 0)[0], 0.01
    )
    expect(view.shapes("points", "waiting").first.locator("path")).to_have_css("fill-opacity", "0")
    expect(view.shapes("points", "name")).to_have_text(list("ABCDEFGH"))
    listed = view.root.locator(".ot-lists text")
    expect(listed).to_have_text([*"ABCEFD", "∞", "3.16", "2", "2", "2", "3.16", "3.16", "2"])
    box = listed.nth(5).bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(middles[3][0], abs=1.5)
    expect(view.root.locator("[data-panel=queue]")).to_contain_text("max(2, 1.41) = 2, beats 3.16")


def test_a_crowd_is_drawn_where_its_points_and_bars_are(show):
    run = ot.optics(blobs(3_000), 0.4)
    view, state = show(ot.OpticsStepper(run, 4_000)), run.state(4_000)
    done = np.asarray(run.points)[state.ordering]
    corners = view.spot("points", *done.min(axis=0)), view.spot("points", *done.max(axis=0))
    assert view.shapes("points", "processed").count() == 1
    box = view.shapes("points", "processed").bounding_box()
    np.testing.assert_allclose([box["x"], box["y"]], [corners[0][0], corners[1][1]], atol=3)
    box, tallest = (
        view.shapes("plot", "bar").bounding_box(),
        max(np.nan_to_num(state.reachability_list, posinf=0)),
    )
    corner = view.spot("plot", state.taken, tallest)
    np.testing.assert_allclose([box["x"] + box["width"], box["y"]], corner, atol=2)


def test_every_control_of_the_transport(show):
    view, sizes = show(ot.OpticsStepper(ten())), set()
    presses = [("Next step", 1), ("Next point", 4), ("Previous step", 3), ("Last step", 29)]
    for name, step in [*presses, ("Next step", 29), ("First step", 0), ("Previous step", 0)]:
        view.press(name)
        view.shows_step(step)
        expect(view.caption).to_have_text(ten().state(step).message)
        sizes.add(str([view.canvas(plot).bounding_box() for plot in ("points", "plot")]))
    assert len(sizes) == 1
    view.control("Step").fill("6")
    view.settle()
    assert view.widget.step == 6
    for keys, step in (
        (["ArrowRight"] * 5, 11),
        (["Shift+ArrowRight"], 13),
        (["End", "ArrowLeft"], 28),
        (["Home"], 0),
    ):
        view.keys(*keys)
        view.shows_step(step)
    view.keys("Space")
    view.shows_step(2)
    view.press("Play")
    paused = view.root.get_attribute("data-step")
    view.page.wait_for_timeout(1200)
    view.shows_step(paused)
    view.control("Speed").select_option("20")
    view.press("Play")
    view.shows_step(29)
    view.settle()
    view.set(step=3)
    view.shows_step(3)


# The path of one shape in each frame after a key press.
FILM = """async (shape) => {
  const root = shape.closest(".optics-teach"), paths = [];
  root.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  for (const end = performance.now() + 500; performance.now() < end; ) {
    paths.push(shape.firstChild.getAttribute("d"));
    await new Promise(requestAnimationFrame);
  }
  return [...new Set(paths)];
}"""


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_lowered_bar_moves_unless_motion_is_unwanted(show, motion):
    view = show(ot.OpticsStepper(eight(), step=5), reduced_motion=motion)
    paths = view.canvas("plot").locator("[data-row='4'][data-role]").evaluate(FILM)
    assert len(paths) == 1 if motion == "reduce" else len(paths) > 2


def test_hovering_links_point_bar_and_queue_and_rounds_as_python_does(show):
    run = ot.optics({"A": (0, 0), "<b>B</b>": (0.1, 0.02), "C": (12, 3)}, min_pts=2)
    view = show(ot.OpticsStepper(run, step=3))
    tip = view.root.locator(".ot-tip:visible")
    view.hover("points", 12, 3)
    expect(tip).to_have_text(f"C: in the queue, with the key {number(153**0.5)} from A")
    expect(view.root.locator("td.ot-hovered").first).to_have_text("C")
    view.hover("plot", 1, 0.05)
    expect(tip).to_have_text(f"<b>B</b>: in the queue, with the key {number(0.0104**0.5)} from A")
    view.root.locator("td").get_by_text("C", exact=True).hover()
    expect(view.root).to_have_attribute("data-hovered", "2")
    expect(view.canvas("plot").locator(".ot-pointer")).to_be_visible()
    assert view.root.locator("td b, .ot-caption b").count() == 0


def test_zoom_and_pan_leave_the_pages_scroll_alone(show):
    view = show(ot.ReachabilityExplorer(ot.optics(ot.datasets.earthquakes()), cut=100))
    whole = view.frame("plot")
    view.hover("plot", 300, 50)
    view.page.keyboard.down("Control")
    for _ in range(5):
        view.page.mouse.wheel(0, -100)
    view.page.keyboard.up("Control")
    expect(view.control("Show all of the plot")).to_be_enabled()
    view.page.wait_for_timeout(200)
    near = view.frame("plot")
    assert near["x0"] < 300 < near["x1"] < 700 and near["y1"] < whole["y1"] / 5
    view.press("Show all of the plot")
    assert view.frame("plot") == whole
    view.press("Zoom in on the points")
    before = view.frame("points")
    view.drag("points", (before["x0"] + 90, 0), (before["x0"] + 70, 0))
    assert view.frame("points")["x0"] == pytest.approx(before["x0"] + 20, abs=1)
    view.page.mouse.wheel(0, 120)
    view.page.wait_for_function("scrollY > 0")
    assert view.frame("points")["x1"] - view.frame("points")["x0"] == pytest.approx(
        before["x1"] - before["x0"]
    )


def test_touch_drags_a_point_pinches_and_otherwise_scrolls(show):
    view = show(ot.DistanceExplorer(eight()), 360, has_touch=True, is_mobile=True)
    screen = view.page.context.new_cdp_session(view.page)

    def swipe(*strokes):
        for share in np.linspace(0, 1, 8):
            places = [np.add(start, share * np.subtract(end, start)) for start, end in strokes]
            points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(places)]
            kind = "touchMove" if share else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        view.settle()

    def spot(x, y):
        return view.spot("points", x, y)

    swipe((spot(8, 2), spot(7, 4)))
    assert np.asarray(view.widget.points)[6].tolist() == [7, 4]
    view.page.touchscreen.tap(*spot(8, 6))
    expect(view.caption).to_contain_text("H has")
    swipe((spot(4, 5), spot(2, 5)), (spot(5.5, 5), spot(7.5, 5)))
    expect(view.control("Show all of the points")).to_be_enabled()
    assert view.page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]
    view.press("Show all of the points")
    swipe((spot(7, -1), spot(7, 6)))
    view.page.wait_for_function("scrollY > 0")


def test_the_dark_theme_and_the_full_screen(show):
    view = show(ot.OpticsStepper(ten(), 6), 1366, color_scheme="dark")
    expect(view.root).to_have_css("background-color", "rgb(21, 25, 31)")
    view.page.emulate_media(color_scheme="light")
    expect(view.root).to_have_css("background-color", "rgb(255, 255, 255)")
    view.press("Full screen")
    name = view.shapes("points", "name").first.locator("text")
    view.page.wait_for_function("text => text.getScreenCTM().a > 1.4", arg=name.element_handle())
    assert view.root.evaluate(FAULTS) == []


def test_an_error_is_shown_and_then_cleared(show):
    view = show(ot.DefinitionsTour())
    view.widget.scene = lambda: 1 / 0
    view.press("Swap")
    expect(view.alert).to_contain_text("ZeroDivisionError")
    del view.widget.scene
    view.press("roles")
    expect(view.caption).to_contain_text("A core point has")
    expect(view.alert).to_be_empty()


def test_a_saved_page_plays_with_no_python_and_no_network(browser, tmp_path):
    run = ot.optics({"</script><b>A": 0, "B": 1, "C": 3}, min_pts=2)
    file, page = ot.OpticsStepper(run).save(tmp_path / "a.html"), browser.new_page(offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    view = View(page.locator(".optics-teach"))
    view.press("Next point")
    expect(view.caption).to_have_text(run.state(1).message)
    view.control("Speed").select_option("20")
    view.press("Play")
    view.shows_step(run.last_step)
    assert (requests, page.get_by_text("Predict").count()) == ([file.as_uri()], 0)
    page.close()
