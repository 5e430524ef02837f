import re

import numpy as np
import pytest

import optics_teach as ot
from optics_teach.exercises import printing
from tests.support import inf, on_paper, table_of

CASES = [(level, seed) for level in (1, 2, 3) for seed in range(8)]


def groups(problem, labels):
    names = np.array(problem.run.points.names)
    return [" ".join(names[labels == label]) for label in range(labels.max() + 1)]


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_a_walk_is_worth_doing(level, seed):
    problem = ot.problem("walk", level, seed)
    run = problem.run
    table, needed = table_of(run.points), run.density.needed
    answer = on_paper(table, run.eps, needed)
    assert answer[0] == run.ordering.tolist()
    assert problem.check(*answer).ok
    assert answer[1].count(inf) > 1
    for fault in ("never lowered", "overwritten", "fifo", "target", "no max"):
        assert not problem.check(*on_paper(table, run.eps, needed, fault=fault)[:2]).ok
    assert problem.check(answer[0], ..., ...).ok
    assert any(run.reachability[q] > table[q][p] for q, p in enumerate(run.predecessor) if p >= 0)
    assert "alphabetical" in problem.statement and "counting the point itself" in problem.statement
    assert np.isin(run.points, range(10)).all()
    assert problem.check().heading == "Not attempted yet"


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_dbscan_and_cut_problems(level, seed):
    problem = ot.problem("dbscan", level, seed)
    names, run = np.array(problem.run.points.names), problem.run
    core, border, clusters = (
        names[run.roles == "core"],
        names[run.roles == "border"],
        groups(problem, run.labels),
    )
    assert problem.check(core, border, clusters[::-1]).ok
    assert "It is noise" in problem.check(core, names[run.roles != "core"], clusters).message
    assert "do not belong together" in problem.check(core, border, [" ".join(clusters)]).message
    cutting = ot.problem("cut", level, seed)
    labels = cutting.run.cut(cutting.cut)
    assert cutting.check(groups(cutting, labels)).ok
    tall_is_noise = np.where(cutting.run.reachability > cutting.cut, -1, labels)
    assert "opens a cluster" in cutting.check(groups(cutting, tall_is_noise)).message


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_a_distances_problem_can_be_solved_from_its_statement(level, seed):
    problem = ot.problem("distances", level, seed)
    run, table = problem.run, table_of(problem.run.points)
    ordering, _, cores = on_paper(table, run.eps, run.density.needed)
    core, row = dict(zip(ordering, cores, strict=True)), run.points.row
    asked = [core[row(p)] for p in re.findall(r"core distance of (\w)", problem.statement)]
    pairs = [map(row, pair) for pair in re.findall(r"of (\w) from (\w)", problem.statement)]
    asked += [max(core[p], table[p][q]) for q, p in pairs]
    assert problem.check(asked).ok
    assert inf in asked
    assert problem.check([*asked[:5], 99]).message.startswith("(f)")


def test_a_seed_always_gives_the_same_problem():
    assert "A\xa0(9, 4), B\xa0(5, 5), C\xa0(8, 2)" in ot.problem("walk", 1, 1).statement
    assert ot.problem("walk", 1, 2).statement != ot.problem("walk", 1, 1).statement


def test_homework_as_a_table():
    points = ot.Points.from_distances([[0, 1, 5], [1, 0, 2], [5, 2, 0]], "ABC")
    assert ot.homework(ot.optics(points, min_pts=2)).check("A B C", "inf 1 2").ok
    assert ot.homework(ot.dbscan(points, 1, 2)).check("AB", "", ["AB"]).ok
    assert ot.homework(ot.dbscan(points, 1, 2)).check("A B", "", "A B").ok


@pytest.mark.parametrize("kind", ["dbscan", "distances", "walk", "cut"])
def test_everything_fits_its_page(kind):
    for seed in range(25):
        for solved in (False, True):
            page = printing._page(ot.problem(kind, 3, seed), 1, solved)
            assert min(text.get_position()[1] for text in page.texts) > 0.03


def pages(file):
    return len(re.findall(rb"/Type /Page\b", file.read_bytes()))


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
