from playwright.sync_api import expect

from optics_teach.exercises import mistakes
from tests.support import ten

TEN = "run = ot.optics(ot.datasets.ten_points(), 3, 2, count_self=False)\n"


def test_every_control_of_the_transport(lab):
    with lab.notebook(TEN + "w = ot.OpticsStepper(run); w", "x = 1") as notebook:
        view, sizes, pictures = notebook.view(), set(), {}
        presses = [("Next step", 1), ("Next point", 4), ("Previous step", 3), ("Last step", 29)]
        for name, step in [*presses, ("Next step", 29), ("First step", 0), ("Previous step", 0)]:
            view.press(name)
            view.shows_step(step)
            expect(view.caption).to_have_text(ten().state(step).message)
            assert pictures.setdefault(step, view.pixels()) == view.pixels()
            box = view.whole.bounding_box()
            sizes.add((box["width"], box["height"]))
        assert len(set(pictures.values())) == len(pictures)
        ((width, height),) = sizes
        assert width <= 900 and height <= 600

        view.root.get_by_role("slider", name="Step").fill("6")
        view.shows_step(6)
        expect(view.root.locator(".beside")).to_contain_text("lowered from 1.41")
        expect(view.root.locator(".lit").first).to_contain_text("if p is core")
        assert notebook.value("w.step, w.state.seeds") == (6, [(2, 1), (3, 1)])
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
        view.settle()
        paused = view.root.get_attribute("data-step")
        view.page.wait_for_timeout(1300)
        view.shows_step(paused)
        view.root.get_by_label("Speed").select_option("20")
        view.press("Play")
        view.shows_step(29)
        expect(view.root.get_by_role("button", name="Play")).to_have_text("Play")

        notebook.python("w.step = 3")
        view.shows_step(3)
        assert view.pixels() == pictures[3]
        view.canvas.click()
        view.keys("Shift+Enter")  # is left to the notebook, which runs the cell again
        view.shows_step(0)


def test_hovering_links_point_bar_and_queue(lab):
    with lab.notebook(TEN + "w = ot.OpticsStepper(run, step=3); w") as notebook:
        view = notebook.view()
        plain, hovered = view.pixels(), view.root.locator(".beside .hovered").first
        view.hover("points", 2, 2)
        expect(hovered).to_have_text("(2, 2)")
        lit = view.pixels()
        assert lit != plain
        view.hover("points", 8, 2)
        assert view.pixels() == plain
        view.hover("plot", 3, 0.5)
        assert view.pixels() == lit
        view.root.locator("td", has_text="(2, 1)").first.hover()
        expect(hovered).to_have_text("(2, 1)")
        view.root.locator("td", has_text="(2, 2)").first.hover()
        expect(hovered).to_have_text("(2, 2)")
        assert view.pixels() == lit


def test_two_steppers_two_views_and_an_error(lab):
    cells = TEN + "w = ot.OpticsStepper(run); w", "w", "v = ot.OpticsStepper(run, step=2); v"
    with lab.notebook(*cells, ratio=2, height=2200) as notebook:
        first, second, other = notebook.view(0), notebook.view(1), notebook.view(2, "v")
        first.press("Next step")
        second.shows_step(1)
        second.press("Next step")
        first.shows_step(2)
        assert first.pixels() == second.pixels() == other.pixels()
        assert first.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
        other.press("Last step")
        other.shows_step(29)
        first.shows_step(2)
        notebook.python("v.picture.beside = lambda: 1 / 0")
        other.press("First step")
        expect(other.root.get_by_role("alert")).to_contain_text("ZeroDivisionError")
        notebook.python("del v.picture.beside")
        other.press("Next step")
        other.shows_step(1)
        expect(other.root.get_by_role("alert")).to_be_hidden()


def test_five_thousand_points_and_names_that_look_like_html(lab):
    code = "X = np.random.default_rng(0).normal(size=(5000, 2))\n"
    code += (
        "w = ot.OpticsStepper(ot.optics(ot.Points(X, [f'<b>${k}$</b>' for k in range(5000)]))); w"
    )
    with lab.notebook(code) as notebook:
        view = notebook.view()
        height = view.whole.bounding_box()["height"]
        view.root.get_by_role("slider", name="Step").fill("7500")
        view.shows_step(7500)
        expect(view.caption).to_have_text(notebook.value("w.state.message"))
        expect(view.root.locator(".beside")).to_contain_text("<b>$")
        assert view.root.locator("b, mjx-container").count() == 0
        assert view.whole.bounding_box()["height"] == height


def test_the_dbscan_stepper_reclaims_noise(lab):
    with lab.notebook(
        "w = ot.DbscanStepper(ot.dbscan(ot.datasets.letters(), 2.5, 4)); w"
    ) as notebook:
        view = notebook.view()
        view.press("Next step")
        expect(view.caption).to_contain_text("It is noise, for now")
        view.press("Next point")
        expect(view.root.locator(".beside")).to_contain_text("reclaimed from noise")
        view.hover("points", 3, 6)
        expect(view.root.locator(".below")).to_contain_text("C: frontier, cluster 0")
        view.press("Last step")
        expect(view.caption).to_have_text("Done: 2 clusters and 2 noise points.")


def answer(view, text, reply):
    view.settle()
    frame, box = view.root.get_attribute("data-frame"), view.whole.get_by_label("Your answer")
    box.fill(text)
    box.press("Enter")
    expect(view.root).not_to_have_attribute("data-frame", frame)
    expect(view.caption).to_contain_text(reply)
    expect(box).to_have_value("" if reply == "Right." else text)


LINE = "w = ot.OpticsStepper(ot.optics({'A': 0, 'B': 1, 'C': 3, 'D': 9}, 3, 2)); w"


def test_predict_mode_played_rightly(lab):
    with lab.notebook(LINE) as notebook:
        view = notebook.view()
        view.press("Predict")
        expect(view.caption).to_contain_text("Which point is taken next?")
        assert view.whole.bounding_box()["height"] <= 600
        view.click("points", 3, 0)  # C, which is not the run's own start
        for text in ("2", "3", "2", "b", "1", "1"):
            answer(view, text, "Right.")
        view.keys("ArrowRight", "Enter")
        for text in ("1", "D", "inf"):
            answer(view, text, "Right.")
        expect(view.root.locator(".beside")).to_contain_text("Right first time: 11 of 11.")
        view.press("Stop predicting")
        view.press("First step")
        view.shows_step(0)
        assert notebook.value("w.run.ordering.tolist()") == [2, 1, 0, 3]


def test_predict_mode_played_with_mistakes(lab):
    with lab.notebook(LINE.replace(")); w", "), predict=True); w")) as notebook:
        view = notebook.view()
        answer(view, "A", "Right.")
        answer(view, "3", mistakes.CONVENTION)
        for text in ("1", "1", "3"):
            answer(view, text, "Right.")
        answer(view, "D", mistakes.EARLY_START)
        answer(view, "B", "Right.")
        answer(view, "2", mistakes.CONVENTION)
        view.whole.get_by_label("Your answer").fill("1")
        view.press("Check")
        expect(view.caption).to_contain_text("What is the key of C")
        answer(view, "3", mistakes.NEVER_LOWERED)
        assert view.caption.evaluate("box => box.scrollHeight <= box.clientHeight")
        for shown in (
            "beats its 3",
            "No key is smaller",
            "core distance is 2",
            "afresh",
            "not core",
        ):
            view.press("Show me")
            expect(view.caption).to_contain_text(shown)
        expect(view.root.locator(".beside")).to_contain_text("Right first time: 3 of 11.")
        expect(view.root.locator(".beside")).to_contain_text("Twice: the other MinPts convention")


def test_zooming_draws_the_picture_again(lab):
    with lab.notebook(TEN + "w = ot.OpticsStepper(run, step=6); w") as notebook:
        view = notebook.view()
        screen = {"width": 1281, "height": 1000, "deviceScaleFactor": 1.5, "mobile": False}
        devtools = view.page.context.new_cdp_session(view.page)
        devtools.send("Emulation.setDeviceMetricsOverride", screen)
        expect(view.canvas).to_have_attribute("width", "750")
        view.hover("points", 2, 2)
        expect(view.root.locator(".beside .hovered").first).to_have_text("(2, 2)")
