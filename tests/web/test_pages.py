"""Every page, as a learner goes through it."""

import re
from importlib import import_module

import nbformat
import pytest
from playwright.sync_api import expect

import optics_teach as ot
from optics_teach.exercises.practice import KINDS
from tests.browser.host import View
from tests.web.site import PAGES, ROOT, press, write_code
from web.cells import LIVE, needed_code, read_cells
from web.host import Lesson

AXE = ROOT / "build/tools/node_modules/axe-core/axe.min.js"


def live_cells(name):
    """Each live cell, with the object that it ends in here in Python."""
    cells = read_cells(nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4), name[:2])
    lesson = Lesson()
    values = map(lesson.execute, [cell.key for cell in cells], needed_code(cells, LIVE))
    return [(cell, value) for cell, value in zip(cells, values, strict=True) if cell.kind in LIVE]


def answer_wrongly_then_rightly(card, question):
    boxes = card.locator("form > label > input")
    expect(boxes).to_have_count(len(question.parts))
    expect(press(card, "Check")).to_contain_text("Type your answer first")
    boxes.first.fill("<i>-7")
    expect(card.locator("form .feedback")).not_to_contain_text("Not yet")
    expect(press(card, "Check")).to_contain_text("Not yet.")
    expect(card.locator(".feedback i")).to_have_count(0)
    expect(press(card, "Hint")).to_contain_text(question.clue.split("\n")[0])
    expect(press(card, "Solution")).to_contain_text("Solution.")
    answer = question.answer
    for box, text in zip(boxes.all(), answer if len(question.parts) > 1 else [answer], strict=True):
        box.fill(text if isinstance(text, str) else str(text).strip("[]"))
    expect(press(card, "Check")).to_have_attribute("data-verdict", "right")


def write_wrongly_then_rightly(card, cell):
    helper = getattr(import_module("optics_teach.exercises.lesson08"), cell.key.split(".")[1])
    write_code(card, cell.source.replace("return ...", "return 7"))
    expect(press(card, "Check")).to_contain_text("Not yet.")
    expect(press(card, "Solution")).to_contain_text(f"def {helper.model.__name__}(")
    solution = card.locator(".feedback pre").inner_text()
    write_code(card, f"{solution}\n{cell.source.splitlines()[-1]}")
    expect(press(card, "Check")).to_contain_text("Right.")


def drive(card):
    """Nudge each slider and the cut, press a button, and see Python answer."""
    card.scroll_into_view_if_needed()
    view = View(card.locator(".optics-teach"))
    before = view.root.inner_html(), view.root.get_attribute("data-frame")
    for slider in view.root.locator("input[type=range]:visible:enabled").all():
        at_end = slider.input_value() == slider.get_attribute("max")
        slider.press("ArrowLeft" if at_end else "ArrowRight")
        view.settle()
    if view.root.get_by_label("cut", exact=True).count():
        view.root.press("ArrowUp")
    for button in view.root.get_by_role("button", name=re.compile("Show me|Swap|Next step")).all():
        if button.is_enabled():
            button.click()
    view.settle()
    expect(view.alert).to_be_empty()
    assert view.root.inner_html() != before[0]
    assert view.root.get_attribute("data-frame") != before[1]


def inaccessible(page):
    page.add_script_tag(path=AXE)
    faults = page.evaluate("axe.run()")["violations"]
    return [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in faults]


@pytest.mark.parametrize("name", PAGES[1:])
def test_every_widget_and_exercise_is_live(visit, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # an editor of points keeps its drawing in the working folder
    tab, cells = visit(name), live_cells(name)
    assert cells
    for cell, value in cells:
        card = tab.part(cell.key)
        if cell.kind == "widget":
            drive(card)
        elif cell.source.startswith("def "):
            write_wrongly_then_rightly(card, cell)
        elif "ex.compare" in cell.source:
            expect(press(card, "Run")).to_contain_text("You have written OPTICS")
        else:
            answer_wrongly_then_rightly(
                card.locator(":scope:not(.editor), .optics-exercise"), value
            )
    expect(tab.page.locator(".optics-exercise[data-key]:not(.is-done)")).to_have_count(0)
    assert inaccessible(tab.page) == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_well_on_a_dark_phone(visit, site, name):
    site.open.clear()  # all of this holds before Python has loaded
    page = visit(name, wait=False).page
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator(".picture[data-key]:not(:has(.optics-teach))")).to_have_count(0)
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
    for for_jupyter in ("Run All", "%config", "import optics_teach", ".hint()", "<!--"):
        assert for_jupyter not in page.locator("main").inner_text()
    for link in page.eval_on_selector_all("a[href]", "links => links.map((a) => a.href)"):
        if link.startswith(site.url):
            assert (site.folder / link.removeprefix(site.url).split("#")[0]).is_file()
    assert inaccessible(page) == []


def test_each_page_offers_its_notebook_unchanged(site):
    for name in PAGES[1:]:
        assert f'href="{name}.ipynb" download' in (site.folder / f"{name}.html").read_text("utf-8")
        offered, source = site.folder / f"{name}.ipynb", ROOT / f"notebooks/{name}.ipynb"
        assert offered.read_bytes() == source.read_bytes()


def test_every_kind_of_problem_can_be_had(visit):
    card = visit("10_practice").part("lesson10.reading")
    for kind in KINDS:
        before = card.locator(".seed").inner_text()
        card.get_by_label("Kind").select_option(kind)
        card.get_by_role("button", name="New problem").click()
        expect(card.locator(".seed")).not_to_have_text(before)
        seed = int(card.locator(".seed").inner_text().split()[1])
        answer_wrongly_then_rightly(card, ot.problem(kind, 1, seed))
