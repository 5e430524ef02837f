import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from optics_teach import launcher
from tests.browser.lab import PANEL


def test_the_launcher_opens_the_first_lesson_and_asks_for_its_token(lab):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        direct.open(f"{lab.url}/api/contents")
    refusal.value.close()
    page = lab.browser.new_page()
    page.goto(f"{lab.url}/?token={lab.token}")
    expect(page.get_by_role("heading", name="0. Start here")).to_be_visible()
    page.wait_for_timeout(2_000)
    assert page.get_by_text("official Jupyter news").count() == 0
    page.close()


def test_a_saved_lesson_reopens_with_its_pictures(lab):
    with lab.notebook(name="05_ten_points.ipynb", height=12_000) as notebook:
        notebook.run_all()
        expect(notebook.page.locator(".optics-teach[data-step]")).to_have_count(3)
        before = notebook.path.stat().st_mtime_ns
        notebook.command("docmanager:save")
        assert notebook.path.stat().st_mtime_ns > before
    with lab.notebook(name="05_ten_points.ipynb", height=12_000) as notebook:
        assert "widget-view" in notebook.path.read_text("utf-8")
        expect(notebook.page.locator(".jp-OutputArea img[width='900']")).to_have_count(3)
        expect(notebook.page.get_by_text("Error displaying widget")).to_have_count(0)


def test_the_learners_own_animation_moves(lab):
    with lab.notebook(name="08_build_it.ipynb", height=12_000) as notebook:
        notebook.run_all()
        picture = notebook.page.locator(".jp-OutputArea img").last
        before = picture.get_attribute("src")
        notebook.page.get_by_role("slider").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_keys_reach_the_widget_and_not_the_notebook(lab, app):
    code = "w = ot.ReachabilityExplorer(ot.optics(ot.datasets.ten_points(), 3, 3), cut=2); w"
    with lab.notebook(code, "1", app=app) as notebook:
        view = notebook.view()
        view.click("points", 8, 2)
        view.keys("ArrowUp", "x", "d", "d")
        view.control("MinPts").press("ArrowRight")
        expect(view.caption).to_contain_text("The cut at 2.05")
        expect(view.root).to_contain_text("MinPts = 4")
        view.keys("Shift+Enter")
        expect(view.caption).to_contain_text("The cut at 2 gives")


TEN = "w = ot.OpticsStepper(ot.optics(ot.datasets.ten_points(), 3, 3)); w"


def test_after_a_reload_every_widget_is_live_and_other_peoples_too(lab):
    theirs = "import ipywidgets; s = ipywidgets.IntSlider(3, description='theirs'); s"
    with lab.notebook(TEN, theirs, height=1400) as notebook:
        notebook.view().press("Next point")
        notebook.view().settle()
        notebook.reload()
        view = notebook.view()
        view.shows_step(1)
        view.press("Next step")
        notebook.page.locator(".widget-slider").get_by_role("slider").press("ArrowRight")
        expect(notebook.page.locator(".widget-readout")).to_have_text("4")
        view.settle()
        notebook.page.wait_for_timeout(500)
        assert notebook.value("w.step, s.value") == (2, 4)


def test_two_views_follow_each_other_and_python(lab):
    with lab.notebook(TEN, "w", height=1600) as notebook:
        first, second = notebook.view(0), notebook.view(1)
        first.press("Next step")
        second.shows_step(1)
        second.press("Last step")
        first.shows_step(29)
        notebook.python("w.step = 3")
        first.shows_step(3)
        second.shows_step(3)


def test_a_busy_kernel_holds_up_no_step_and_no_hover(lab):
    code = "w = ot.OpticsStepper(ot.optics(np.random.default_rng(0).random((500, 2))), 90); w"
    with lab.notebook(code) as notebook:
        view = notebook.view()
        with notebook.frozen():
            view.root.focus()
            for _ in range(20):
                view.page.keyboard.press("ArrowRight")
            view.shows_step(110)
            view.hover("plot", 5, 0.01)
            expect(view.root.locator(".ot-tip:visible")).to_contain_text("processed")
        view.settle()
        assert notebook.value("w.step") == 110


def test_a_playing_widget_leaves_another_cells_plot_alone(lab):
    plot = "import matplotlib.pyplot as plt, time; plt.plot([1, 2]); time.sleep(1.5)"
    with lab.notebook(TEN, "") as notebook:
        view = notebook.view()
        view.control("Speed").select_option("5")
        view.press("Play")
        notebook.page.evaluate(f"x => {PANEL}.model.cells.get(1).sharedModel.setSource(x)", plot)
        notebook.page.evaluate(f"() => {{ {PANEL}.content.activeCellIndex = 1 }}")
        notebook.command("notebook:run-cell")
        expect(notebook.page.locator(".jp-Cell").nth(1).locator("img")).to_have_count(1)


def test_after_a_restart_a_widget_keeps_its_picture_and_says_what_to_do(lab):
    with lab.notebook("w = ot.DefinitionsTour(); w") as notebook:
        view = notebook.view()
        notebook.restart()
        view.press("Swap")
        expect(view.alert).to_contain_text("Run All Cells")
        expect(view.shapes("points", "untouched").first).to_be_visible()


def test_a_drawing_survives_a_second_run_a_reload_and_a_restart(lab):
    with lab.notebook("w = ot.PointEditor([(1, 1)], 2)\nw") as notebook:
        view = notebook.view()
        notebook.page.evaluate(
            f"() => {PANEL}.model.cells.get(0).sharedModel.updateSource(0, 0, '# mine\\n')"
        )
        for place in ((2, 1), (7, 7), (5, 5)):
            view.click("points", *place)
        view.page.keyboard.press("Control+z")
        expect(view.caption).to_contain_text("3 points")
        expect(notebook.page.locator(".jp-InputArea")).to_contain_text("# mine")
        for trouble in (lambda: None, notebook.reload, notebook.restart):
            trouble()
            notebook.run_all()
            expect(notebook.view().caption).to_contain_text("as you left it")
            assert notebook.value("np.asarray(w.points).tolist()") == [[1, 1], [2, 1], [7, 7]]


def test_the_users_own_server_extensions_stay_on():
    assert not any("jpserver_extensions" in word for word in launcher.lab_arguments("a"))
