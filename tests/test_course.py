"""The lessons as they are stored. nbval checks that their outputs are still true."""

import re
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))


def words(cell):
    return len(re.findall(r"\S*\w\S*", cell.source)) if cell.cell_type == "markdown" else 0


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_whole_without_a_kernel(path):
    lesson, text = nbformat.read(path, as_version=4), path.read_text("utf-8")
    assert "widget-view" not in text
    assert not re.search(r"nbval[-_]|raises-exception", text, re.IGNORECASE)
    assert 800 <= sum(map(words, lesson.cells)) <= 1500
    since_a_picture = 0
    for cell in lesson.cells:
        since_a_picture += words(cell)
        assert since_a_picture <= 300
        outputs = cell.get("outputs", [])
        assert all(out.output_type != "error" and out.get("name") != "stderr" for out in outputs)
        if any("image/png" in output.get("data", {}) for output in outputs):
            since_a_picture = 0
        else:
            assert cell.cell_type == "markdown" or not re.search(
                r"ot\.\w+(Stepper|Explorer|Tour|Editor)", cell.source
            )
    assert text.count("Not attempted yet. ") >= 2
    following = LESSONS[(LESSONS.index(path) + 1) % len(LESSONS)]
    assert "## Recap" in lesson.cells[-1].source and following.name in lesson.cells[-1].source


@pytest.mark.parametrize(
    "path", [*LESSONS, *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    for target in re.findall(
        r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text("utf-8")
    ):
        assert (path.parent / target).exists(), target
