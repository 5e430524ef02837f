"""A score is the share that is right, and one slip is charged once."""

import re
from pathlib import Path

import numpy as np
import pytest

import optics_teach as ot
from tests.support import inf, on_paper, table_of, ten

CASES = [(level, seed) for level in (1, 2, 3) for seed in range(5)]


def lost(verdict, marks):
    assert not verdict.ok
    return pytest.approx((1 - verdict.score) * marks)


def walk_with(run, cores=None, key=None, early=None):
    """A walk that is right but for some core distances, one key, or one point taken early."""
    table, ordering, bars, seeds = table_of(run.points), [], [], {}
    cores = dict(enumerate(run.core_distance.tolist())) | (cores or {})
    while len(ordering) < len(table):
        waiting = [q for q in range(len(table)) if q not in ordering]
        p = min(waiting, key=lambda q: seeds.get(q, inf))
        p = max(waiting, key=lambda q: seeds.get(q, inf)) if len(ordering) == early else p
        ordering.append(p)
        bars.append(seeds.pop(p, inf))
        for q in waiting:
            if q != p and table[p][q] <= run.eps and cores[p] < inf:
                seeds[q] = (key or {}).get(q, min(seeds.get(q, inf), max(cores[p], table[p][q])))
    return ordering, bars, [cores[p] for p in ordering]


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_one_slip_in_a_walk_costs_one_mark_whatever_follows(level, seed):
    problem = ot.problem("walk", level, seed)
    run, marks = problem.run, 3 * len(problem.run.points)
    for p in np.flatnonzero(run.core_distance < inf).tolist():
        for core in (0.5, inf):
            assert lost(problem.check(*walk_with(run, cores={p: core})), marks) == 1
    for q in np.flatnonzero(run.predecessor >= 0).tolist():
        for key in (0.5, 9):
            assert lost(problem.check(*walk_with(run, key={q: key})), marks) == 1
    assert lost(problem.check(*walk_with(run, early=1)), marks) == 1


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_a_walk_that_is_mostly_wrong_or_missing_scores_low(level, seed):
    problem = ot.problem("walk", level, seed)
    run, n = problem.run, len(problem.run.points)
    right = walk_with(run)
    assert [problem.check(*right[:k]).score for k in (1, 2, 3)] == pytest.approx([1 / 3, 2 / 3, 1])
    assert ot.check_order(run, right[0]).score == 1
    assert problem.check(*(part[:3] for part in right)).score == pytest.approx(3 / n)
    assert problem.check(right[0][::-1], [99] * n, [99] * n).score <= 1 / 3
    # A walk in which no point is core is consistent, but that is no slip.
    idle = problem.check(right[0][::-1], [inf] * n, [inf] * n)
    assert idle.score < problem.check(*walk_with(run, early=1)).score - 0.25


def test_a_useless_list_does_not_cost_the_ordering_its_marks():
    run = ot.problem("walk", 3, 0).run
    other = on_paper(table_of(run.points), run.eps, run.density.needed, choose=max)[0]
    for bars in (["x"] * 11, [99] * 11):
        assert ot.check_order(run, other, bars).score == 1 / 2
        assert ot.check_order(run, walk_with(run, early=1)[0], bars).score == 10 / 22


def test_a_shuffled_ordering_earns_little():
    random = np.random.default_rng(0)
    run = ot.optics(random.normal(size=(400, 2)), min_pts=4)
    assert ot.check_order(run, random.permutation(400)).score < 0.1


def test_the_other_convention_costs_only_its_core_distances():
    problem = ot.problem("walk", 2, 0)
    run = problem.run
    answer = on_paper(table_of(run.points), run.eps, run.min_pts + run.count_self)
    wrong = np.sum(run.core_distance[answer[0]] != answer[2])
    assert wrong > 2 and lost(problem.check(*answer), 27) == wrong


def test_the_circulating_table_loses_one_mark():
    ordering, bars = [0, 1, 3, 2, 4, 5, 6, 7, 8, 9], [inf, 1, 1, 1, inf, 1, 1, 1, inf, inf]
    assert lost(ot.check_order(ten(), ordering, bars, [1] * 8 + [inf] * 2), 30) == 1


def test_an_unreadable_entry_does_not_cost_the_rest():
    assert lost(ot.check_order(ten(), [0, "?", 2, 3, 4, 5, 6, 7, 9, 8]), 10) == 1


def test_a_cut_of_ones_own_wrong_bars_is_not_charged_again():
    problem = ot.homework(ot.optics({"A": 0, "B": 1, "C": 5, "D": 6}, min_pts=2), cut=2)
    assert lost(problem.check("ABCD", "inf 1 2 1", "1 1 1 1", "ABCD"), 16) == 1
    assert lost(problem.check("ABCD", "inf 1 4 1", "1 1 1 1", "ABCD"), 16) == 1
    assert problem.check("ABCD", "inf 1 2 1", "1 1 1 1", "AC; BD").score < 15 / 16


def test_roles_and_clusters_that_follow_from_a_slip():
    problem = ot.homework(ot.dbscan(ot.datasets.letters(), 2.5, 4))
    # G is called core, which joins the two clusters and takes it from the border points.
    follows = problem.check("BDEGHIJ", "ACFK", "ABCDEFGHIJK")
    assert lost(follows, 3) == 1 / 7
    assert problem.check("BDEGHIJ", "ACF", "ABCDEFG; HIJK; LM").score < follows.score
    assert lost(problem.check("BDEHIJ", "ACFGKL", "ABCDEFGL; HIJK"), 3) == 1 / 6
    assert problem.check("LM", "BD", "LM; BD").score < 0.2
    assert problem.check("none", "none", "none").score < 0.2


def test_reachabilities_that_follow_from_a_wrong_core_distance():
    problem = ot.problem("distances", 1, 1)
    p = next(r.source for r in problem.reaches if r.winner == "core")
    values = problem.answer
    cores = [0.5 if q == p else values[k] for k, q in enumerate(problem.cores)]
    reaches = [r.distance if r.source == p else r.value for r in problem.reaches]
    assert reaches != [reach.value for reach in problem.reaches]
    assert lost(problem.check(*cores, *reaches), 6) == 1
    assert problem.check(values[0], values[1], *reaches).score < 1
    assert problem.check(values=[99] * 6).score == 0


def test_valleys_that_follow_from_a_missed_step_or_a_wrong_stability():
    problem = ot.problem("valleys", 2, 0)
    (*down, missed), up = problem.steep.values()
    valleys = [span for span in problem.tree.spans if span[0] != missed]
    assert lost(problem.check(down, up, valleys), 3) == 1 / 3
    problem = ot.problem("valleys", 2, 1)
    parent = next(span for span, valley in problem.valleys.items() if valley.children)
    own = {span: valley.stability for span, valley in problem.valleys.items()}
    own[parent] = 0.01 if parent in problem.tree.leaves else 99
    clusters = problem.chosen(own)
    assert clusters != set(problem.tree.leaves)
    assert lost(problem.check(list(own), list(own.values()), clusters), 3) == 1 / 4


def test_the_lecturers_recipe_marks_a_csv(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/lecturers.md").read_text("utf-8")
    recipe = re.search(r"## Marking.*?```python\n(.*?)```", page, re.DOTALL)[1]
    ordering, bars, cores = ot.problem("walk", 2, 100).answer
    (tmp_path / "answers.csv").write_text(
        f'name,ordering,reachability,core distance\nAda,"{ordering}",{bars},{cores}\n'
        f'Bo,"{ordering}",,\nCy,sorry\n',
        "utf-8-sig",
    )
    monkeypatch.chdir(tmp_path)
    exec(recipe, {"ot": ot})
    assert re.findall(r"(?m)^(\w+) (\d+)%", capsys.readouterr().out) == [
        ("Ada", "100"),
        ("Bo", "33"),
        ("Cy", "0"),
    ]
