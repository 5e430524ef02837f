import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PANEL


def test_the_launcher_opens_the_first_lesson_and_asks_for_its_token(lab):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        direct.open(f"{lab.url}/api/contents")
    refusal.value.close()
    page = lab.browser.new_page()
    page.goto(f"{lab.url}/?token={lab.token}")
    expect(page.get_by_role("heading", name="0. Start here")).to_be_visible()
    page.close()


def test_a_saved_lesson_reopens_with_its_pictures(lab):
    with lab.notebook(name="05_ten_points.ipynb", height=12_000) as notebook:
        notebook.run_all()
        expect(notebook.page.locator(".optics-teach[data-step]")).to_have_count(3)
        before = notebook.path.stat().st_mtime_ns
        notebook.command("docmanager:save")
        assert notebook.path.stat().st_mtime_ns > before
    with lab.notebook(name="05_ten_points.ipynb", height=12_000) as notebook:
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
        view.canvas.click()
        view.keys("ArrowUp", "x", "d", "d")
        view.slider("MinPts").press("ArrowRight")
        expect(view.caption).to_contain_text("The cut at 2.05")
        expect(view.caption).to_contain_text("MinPts = 4")
        view.keys("Shift+Enter")
        expect(view.caption).to_contain_text("The cut at 2 gives")


def test_after_a_restart_a_widget_says_what_to_do(lab):
    with lab.notebook("w = ot.OpticsStepper(ot.optics([0, 1])); w") as notebook:
        view = notebook.view()
        notebook.page.evaluate(f"() => {PANEL}.sessionContext.restartKernel()")
        view.press("Next step")
        expect(view.root.get_by_role("alert")).to_contain_text("run this cell again")
