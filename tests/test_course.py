"""The lessons as they are stored. nbval checks that their outputs are still true."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib import pyplot

import optics_teach as ot

ROOT = Path(__file__).parents[1]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))


def words(text):
    return len(re.findall(r"\S*\w\S*", re.sub(r"(?s)<!--.*?-->", "", text)))


def cells_of(path, kind=None):
    cells = nbformat.read(path, as_version=4).cells
    return [cell for cell in cells if kind in (None, cell.cell_type)]


def printed(cell):
    outputs = cell.get("outputs", [])
    return "".join(out.get("text") or out.data.get("text/plain", "") for out in outputs)


def has_picture(cell):
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


@each_lesson
def test_a_lesson_is_whole_without_a_kernel(path):
    text = path.read_text("utf-8")
    assert "widget-view" not in text
    assert not re.search(r"nbval[-_]|raises-exception", text, re.IGNORECASE)
    for cell in cells_of(path, "code"):
        assert all(o.output_type != "error" and o.get("name") != "stderr" for o in cell.outputs)
        if re.search(r"ot\.\w+(Stepper|Explorer|Tour|Editor)", cell.source):
            assert has_picture(cell)
    following, last = LESSONS[(LESSONS.index(path) + 1) % len(LESSONS)], cells_of(path)[-1]
    assert "## Recap" in last.source and following.name in last.source


@each_lesson
def test_a_lesson_is_short_and_has_much_to_do(path):
    assert 800 <= sum(words(cell.source) for cell in cells_of(path, "markdown")) <= 1500
    exercises = sum("Not attempted yet. " in printed(cell) for cell in cells_of(path))
    assert 3 <= exercises <= (10 if "practice" in path.name else 5)


@each_lesson
def test_there_is_something_to_look_at_every_200_words(path):
    """A table or a printed result counts. An empty exercise does not."""
    prose = ""
    for cell in cells_of(path):
        if cell.cell_type == "markdown":
            prose += f"\n{cell.source}"
        elif has_picture(cell) or (printed(cell) and "Not attempted" not in printed(cell)):
            prose += "\n|"
    assert [part[:60] for part in re.split(r"(?m)^\|.*", prose) if words(part) > 200] == []


@each_lesson
def test_there_is_a_picture_every_300_words(path):
    since_a_picture = 0
    for cell in cells_of(path):
        since_a_picture += words(cell.source) if cell.cell_type == "markdown" else 0
        assert since_a_picture <= 300, cell.source[:60]
        if has_picture(cell):
            since_a_picture = 0


@each_lesson
def test_each_measured_number_in_the_prose_is_in_a_cell(path):
    """Then nbval guards it. An exercise brings numbers of its own."""
    number = r"\d+(?:[.,]\d+)+"
    code = " ".join(f"{cell.source} {printed(cell)}" for cell in cells_of(path, "code"))
    prose = "\n".join(cell.source for cell in cells_of(path, "markdown"))
    prose = re.sub(r"(?m)^\*\*Exercise.*", "", prose)
    assert set(re.findall(number, prose)) <= set(re.findall(number, code))


def test_the_recipe_works_on_other_files(tmp_path):
    cells = cells_of(ROOT / "notebooks/09_your_own_data.ipynb", "code")
    first = next(k for k, cell in enumerate(cells) if "own-file" in cell.metadata.get("tags", []))
    recipe = "\n".join(cell.source for cell in cells[first : first + 4]).split("\n", 1)[1]
    random = np.random.default_rng(0)
    two_groups = random.normal(size=(200, 2)) + 12 * (np.arange(200) % 2)[:, None]
    files = {
        "age,income": (two_groups * (1, 1000), 2),
        "lat,lon": (two_groups, 2),
        "x,y": (two_groups[:16], 2),
        "height": (two_groups[:, :1], 2),
        "a,b": (two_groups[:3], 0),
    }
    for header, (rows, clusters) in files.items():
        np.savetxt(tmp_path / "mine.csv", rows, "%.3f", ",", header=header, comments="")
        exec(recipe, names := {"ot": ot, "np": np, "path": tmp_path / "mine.csv"})
        assert len(names["tree"].leaves) == clusters, header
        pyplot.close("all")


@pytest.mark.parametrize(
    "path", [*LESSONS, *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    for target in re.findall(
        r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text("utf-8")
    ):
        assert (path.parent / target).exists(), target
