import re
from itertools import combinations, islice

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import optics_teach as ot
from optics_teach.exercises.practice import KINDS
from optics_teach.exercises.worksheets import different_problems, question_pages, solution_pages


def texts(pages):
    return [text.get_text() for page in pages for text in page.texts]


def assert_nothing_overlaps(page):
    page.set_dpi(288)  # at 72, hinting makes text wider than it is in the PDF
    renderer = FigureCanvasAgg(page).get_renderer()
    lines = [text.get_window_extent(renderer) for text in page.texts if text.get_text()]
    pictures = [ax.get_tightbbox(renderer) for ax in page.axes]
    for box in lines + pictures:
        left, bottom, right, top = box.extents / 4
        assert min(left, bottom) > 30 and right < 555 and top < 812
    assert not any(picture.count_overlaps(lines) for picture in pictures)
    assert not any(a.overlaps(b) for a, b in combinations(pictures, 2))
    for ax in page.axes:
        labels = [text for text in ax.texts if text.get_gid() in ("name", "cluster")]
        boxes = [label.get_window_extent(renderer).padded(-4) for label in labels]
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("kind", KINDS)
def test_a_generated_problem_fits_one_page_and_nothing_overlaps(kind):
    for seed in range(6 if kind == "dbscan" else 2):
        for pages in (question_pages, solution_pages):
            (page,) = pages(ot.problem(kind, 3, seed), 1)
            assert_nothing_overlaps(page)


def test_a_long_homework_goes_on_to_further_pages():
    one = ot.homework(ot.optics([(k % 7, k // 7) for k in range(35)], min_pts=3), cut=1)
    question, solution = question_pages(one, 1), solution_pages(one, 1)
    assert {"Name", "Problem 1, continued", "core distance", "clusters"} <= set(texts(question))
    assert any(text.startswith("Noise:") for text in texts(solution[-1:]))
    for page in question + solution:
        assert_nothing_overlaps(page)


def test_only_the_solution_shows_the_seed():
    one = ot.problem("walk", 1, 77, count_self=False)
    assert "seed 77, count_self=False" in " ".join(texts(solution_pages(one, 1)))
    assert "77" not in " ".join(texts(question_pages(one, 1)))


def pages(file):
    return len(re.findall(rb"/Type /Page\b", file.read_bytes()))


def test_ones_own_problems_whose_names_stay_text(tmp_path):
    points = ot.Points([0, 1, 5], names=[r"$\nope$", "北京", "<b>"])
    own = [ot.homework(ot.dbscan(points, 1, 2)), ot.homework(ot.optics(points, min_pts=2))]
    assert list(map(pages, ot.worksheets(tmp_path / "a.pdf", problems=own))) == [2, 2]
    assert "&lt;b&gt;" in own[0]._repr_html_()
    for bad in ([], [own[0].run], "walk"):
        with pytest.raises(ValueError, match="problems must be"):
            ot.worksheets(tmp_path / "b.pdf", problems=bad)
    with pytest.raises(ValueError, match="Problem 1 was not made with count_self=False"):
        ot.worksheets(tmp_path / "b.pdf", problems=own, count_self=False)


@pytest.mark.parametrize("count_self", [True, False])
def test_a_list_of_kinds_is_taken_in_turn_under_one_convention(count_self):
    found = list(islice(different_problems(["match", "elbow"], 2, 0, count_self), 8))
    assert [one.title.split()[1] for one in found] == ["match,", "elbow,"] * 4
    assert {one.run.count_self for one in found} == {count_self}


def test_worksheets_overwrite_neither_file_unasked(tmp_path):
    sheet, key = ot.worksheets(tmp_path / "a.pdf", n=2)
    assert (pages(sheet), pages(key)) == (2, 2)
    sheet.unlink()
    with pytest.raises(ValueError, match="a-solutions.pdf.* already exists"):
        ot.worksheets(sheet, n=1)
    with pytest.raises(ValueError, match="kind must be"):
        ot.worksheets(sheet, kind="essay", overwrite=True)
    assert ([file.name for file in tmp_path.iterdir()], pages(key)) == ([key.name], 2)
    assert pages(ot.worksheets(sheet, n=1, overwrite=True)[1]) == 1
