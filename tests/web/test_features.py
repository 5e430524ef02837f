"""What the web edition does beyond its lessons: waiting, keeping, stopping and files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import optics_teach as ot
from optics_teach.exercises.practice import KINDS
from tests.web.site import press, write_code


def answer(card, text):
    card.get_by_label("Your answer").fill(text)
    return press(card, "Check")


def test_a_page_is_alive_before_python_and_loses_nothing_meanwhile(visit, site):
    site.open.clear()
    tab = visit("11_why_it_works", wait=False)
    stepper, explorer = (tab.page.locator(".widget .optics-teach").nth(k) for k in (1, 2))
    stepper.get_by_role("button", name="Next point").click()
    expect(stepper).to_have_attribute("data-step", "241")
    explorer.get_by_label("cut", exact=True).fill("2")
    explorer.get_by_label("cut", exact=True).press("Enter")
    card = tab.part("lesson11.frontier")
    card.get_by_label("Your answer").fill("no")
    card.get_by_role("button", name="Check").click()
    expect(tab.page.locator("#python")).to_contain_text("Loading Python")
    expect(tab.page.locator("html")).to_have_attribute("data-python", "loading")
    site.open.set()
    tab.wait_for_python()
    expect(card.locator(".feedback")).to_contain_text("Right.")
    expect(explorer.get_by_role("status")).to_contain_text("The cut at 2 gives 1 cluster")
    expect(stepper).to_have_attribute("data-busy", "false")
    expect(stepper).to_have_attribute("data-step", "241")


@pytest.mark.parametrize("missing", ["pyodide.asm.wasm", "pyodide.mjs", "numpy"])
def test_without_python_a_page_says_why_and_still_steps(visit, site, missing):
    site.missing.append(missing)
    tab = visit("05_ten_points", wait=False)
    expect(tab.page.locator("#python")).to_contain_text("Python could not start")
    expect(tab.page.locator("#python")).to_contain_text(missing)
    view = tab.view()
    view.press("Last step")
    view.shows_step(29)
    expect(view.alert).to_be_empty()
    expect(press(tab.page.locator(".optics-exercise").first, "Hint")).to_contain_text(
        "could not start"
    )
    tab.faults[:] = [fault for fault in tab.faults if "404" not in fault]


def test_work_is_kept_across_tabs_and_can_be_exported_reset_and_imported(visit, tmp_path):
    first, second = visit("00_start_here"), visit("00_start_here", wait=False)
    answer(first.part("lesson00.two_groups"), "2")
    second.part("lesson00.result").get_by_label("Your answer").fill("<b>clusters")
    expect(first.part("lesson00.result").get_by_label("Your answer")).to_have_value("<b>clusters")
    expect(second.part("lesson00.two_groups")).to_contain_class("is-done")
    front = visit("index", wait=False)
    page, done = front.page, front.page.locator(".map .done").first
    expect(done).to_have_text("1 of 3 done")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    exported = Path(download.value.path()).read_text()
    assert json.loads(exported) == {
        "format": "optics-teach",
        "version": 1,
        "items": {
            "lesson00.two_groups": {"answers": {"Your answer": "2"}, "done": True},
            "lesson00.result": {"answers": {"Your answer": "<b>clusters"}},
        },
    }
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset").click()
    expect(done).to_have_text("0 of 3 done")
    for text, reply in (("[1, 2]", "no export"), (exported, "was imported")):
        (tmp_path / "work.json").write_text(text)
        page.locator("#work input").set_input_files(tmp_path / "work.json")
        expect(page.locator("#work")).to_contain_text(reply)
    expect(done).to_have_text("1 of 3 done")
    first.page.reload()
    expect(first.part("lesson00.result").get_by_label("Your answer")).to_have_value("<b>clusters")


def test_a_page_works_on_when_storage_is_refused(visit):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})"
    visit.context.add_init_script(refuse)
    tab = visit("00_start_here")
    expect(answer(tab.part("lesson00.two_groups"), "2")).to_contain_text("Right.")
    expect(tab.page.locator("#notice")).to_contain_text("does not let the page keep your work")


def test_stop_ends_an_endless_loop_and_loses_nothing(visit):
    tab = visit("08_build_it")
    card, code = tab.part("lesson08.first"), "print('<i>mine</i>', points[1])\nwhile True: pass"
    write_code(card, code)
    card.get_by_role("button", name="Check").click()
    tab.page.get_by_role("button", name="Stop").click()
    expect(card.locator(".feedback")).to_contain_text("Stopped.")
    tab.wait_for_python()
    expect(card.get_by_label("Your code")).to_contain_text("while True: pass")
    expect(press(tab.part("lesson08.second"), "Hint")).to_contain_text("Hint.")
    write_code(card, code.replace("while True: pass", "1 / 0"))
    reply = press(card, "Check")
    for text in ("<i>mine</i> (3, 1)", "line 2", "ZeroDivisionError"):
        expect(reply).to_contain_text(text)
    tab.page.reload()
    expect(card.get_by_label("Your code")).to_contain_text("1 / 0")


def test_the_checker_ends_a_loop_that_catches_everything(visit):
    card = visit("08_build_it").part("lesson08.second")
    loop = "  while True:\n    try: near = sorted(near)\n    except: pass"
    write_code(card, f"def f(near, min_pts):\n{loop}\nex.second.check(f)")
    expect(press(card, "Check")).to_contain_text("Not yet.")


def test_a_new_problem_is_kept_and_is_the_one_that_its_seed_gives_anywhere(visit):
    tab = visit("10_practice")
    card = tab.part("lesson10.walk")
    card.get_by_label("Level").select_option("3")
    card.get_by_role("button", name="New problem").click()
    expect(card.locator(".seed")).to_contain_text("seed")
    problem = ot.problem("walk", 3, int(card.locator(".seed").inner_text().split()[1]))
    card.get_by_role("textbox").first.fill("A B")
    tab.reload()
    expect(card.locator(".question")).to_contain_text(problem.question.split("\n")[0])
    expect(card.get_by_role("textbox").first).to_have_value("A B")


def test_exact_cases_and_seeds_hold_inside_pyodide(visit):
    cases = json.loads((Path(__file__).parents[1] / "algorithms/exact_cases.json").read_text())
    code = f"""
import hashlib, itertools, json, math
for case in json.loads({json.dumps(cases["cases"])!r}):
    points = case["points"]
    if case["metric"] == "matrix":
        points = ot.Points.from_distances(points)
    else:
        points = ot.Points(points, metric=case["metric"])
    settings = math.inf if case["eps"] is None else case["eps"], case["min_pts"]
    run = ot.optics(points, *settings)
    assert run.ordering.tolist() == case["ordering"], case["name"]
    assert ot.dbscan(points, *settings).labels.tolist() == case["dbscan_labels"], case["name"]
    for ours, exact in zip(run.reachability, case["reachability"]):
        assert math.isclose(ours, math.inf if exact is None else exact, rel_tol=1e-8), case["name"]
settings = itertools.product({list(KINDS)}, (1, 2, 3), (0, 7, 2**33))
problems = [ot.problem(*each) for each in settings]
words = [(problem.question, problem.solution().message) for problem in problems]
digest = hashlib.sha1(repr(words).encode()).hexdigest()
digest
"""
    here = {"ot": ot}
    exec(code, here)
    card = visit("10_practice").page.locator(".editor").first
    write_code(card, code)
    expect(press(card, "Run")).to_have_text(repr(here["digest"]))


def test_a_drawing_is_kept_and_downloads(visit):
    tab = visit("06_reachability_plot")
    tab.view(1).click("points", 5, 3)
    tab.reload()
    view = tab.view(1)
    expect(view.caption).to_contain_text("OPTICS on 11 points")
    with tab.page.expect_download() as download:
        view.press("Save")
    assert download.value.suggested_filename == "drawing.csv"
    assert Path(download.value.path()).read_text().splitlines()[-1] == "5.0,3.0"
    other = visit("06_reachability_plot")
    other.view(1).click("points", 4, 7)
    expect(view.caption).to_contain_text("OPTICS on 12 points")


def test_a_learners_own_file_is_clustered_on_their_machine(visit, site, tmp_path):
    frame = pd.DataFrame(np.asarray(ot.datasets.moons()), columns=["a", "b"]).assign(c=1.5)
    frame.insert(0, "who", [f"<b>{k}" for k in range(300)])
    frame.to_excel(tmp_path / "mine.xlsx", index=False)
    tab = visit("09_your_own_data")
    card, asked = tab.page.locator(".own-file"), len(site.asked)
    card.locator("[type=file]").set_input_files(tmp_path / "mine.xlsx")
    expect(card).to_contain_text("Its numeric columns are 'a', 'b' and 'c'")
    card.get_by_label("Columns (optional)").fill("a, b")
    card.get_by_label("Columns (optional)").press("Enter")
    expect(card.locator(".ot-caption")).to_contain_text("the leaves give 2 clusters")
    expect(card).to_contain_text("euclidean distance: <b>0, <b>1")
    with tab.page.expect_download() as download:
        card.get_by_role("button", name="Download the labels").click()
    labelled = pd.read_csv(download.value.path())
    assert list(labelled) == ["who", "a", "b", "c", "cluster"]
    assert labelled["cluster"].tolist() == [0] * 150 + [1] * 150
    drop = """card => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["x;y\\n1,5;2\\n;3\\n2;2\\n2;3\\n"], "dropped.csv"));
      card.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    card.evaluate(drop)
    expect(card).to_contain_text("Left out 1 row with a missing coordinate: line 3")
    assert [path for path in site.asked[asked:] if not path.endswith(".png")] == []
