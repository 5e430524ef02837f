import hashlib
import re
from itertools import islice, permutations

import numpy as np
import pytest

import optics_teach as ot
from optics_teach.exercises.practice import KINDS
from optics_teach.exercises.worksheets import different_problems
from tests.support import inf, on_paper, same_groups, table_of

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


def digest(problems):
    return hashlib.sha256("\n".join(one.statement for one in problems).encode()).hexdigest()[:12]


# From version 0.1.0, for the levels 1 to 3.
RELEASED = {
    "dbscan": ["5bf18766c6ec", "69fef83fa7d0", "0a7d7dfa277b"],
    "distances": ["d096dc035ea4", "5e6e3e9dac8c", "ad6ccf6644ae"],
    "walk": ["5cfa1df5d48d", "6c8a5de5b528", "e0b578577466"],
    "cut": ["af887a35ef24", "1b1d9cd8bce3", "200573a9c0dd"],
}


@pytest.mark.parametrize("kind", RELEASED)
def test_a_seed_keeps_its_problem(kind):
    seeds = [*range(12), 100, 2**40]
    found = [digest(ot.problem(kind, level, seed) for seed in seeds) for level in (1, 2, 3)]
    assert found == RELEASED[kind]


def test_a_seed_keeps_its_mixed_worksheets():
    assert digest(islice(different_problems(None, 1, 0, None), 9)) == "0e5a222e795f"
    assert digest(islice(different_problems(None, 3, 100, None), 9)) == "1b5562ba2541"


def test_homework_as_a_table():
    points = ot.Points.from_distances([[0, 1, 5], [1, 0, 2], [5, 2, 0]], "ABC")
    assert ot.homework(ot.optics(points, min_pts=2)).check("A B C", "inf 1 2").ok
    assert ot.homework(ot.dbscan(points, 1, 2)).check("AB", "", ["AB"]).ok
    assert ot.homework(ot.dbscan(points, 1, 2)).check("A B", "", "A B").ok


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_part_can_be_given_as_text_and_left_blank(kind, level):
    for seed in range(4):
        problem = ot.problem(kind, level, seed)
        answer, n = problem.answer, len(problem.parts)
        for texts in (answer, [text.lower() for text in answer]):
            verdict = problem.check(*texts)
            assert (verdict.ok, verdict.score) == (True, 1) and verdict.plots and verdict.message
        assert problem.check(*[""] * n).heading == problem.check().heading == "Not attempted yet"
        for k in range(1, n):
            verdict = problem.check(*answer[:k], *[""] * (n - k))
            assert verdict.heading == ("Right" if kind == "walk" else "Right so far")
            assert verdict.score == pytest.approx(k / n) and not verdict.plots
        assert problem.question == problem.statement and problem.hint().message
        assert not eval(f"problem.{problem.form}").ok


NONSENSE = ["<?>", "Z 1", [], {}, [[None]], {"x": 1}, print, list, 1e999, 10**400, -1, b"A", None]
NONSENSE += [np.zeros((2, 2)), np.array(3), "1" * 5000, "(" * 300, "A " * 40, "²", [..., "A"]]


@pytest.mark.parametrize(
    ("kind", "seed"), [*((kind, 0) for kind in [*KINDS, "homework"]), ("valleys", 1)]
)
def test_a_wrong_form_never_raises(kind, seed):
    problem = ot.problem("walk" if kind == "homework" else kind, 1, seed)
    problem = ot.homework(problem.run, cut=2) if kind == "homework" else problem
    right = problem.answer
    for nonsense in NONSENSE:
        assert not problem.check(nonsense).ok
        for k in range(len(right)):
            assert 0 <= problem.check(*right[:k], nonsense, *right[k + 1 :]).score <= 1
    assert "check(" in problem.check(colour="red").message
    assert not problem.check(*"ABCDEFGHI").ok


@pytest.mark.parametrize("kind", KINDS)
def test_a_convention_can_be_asked_for_and_keeps_the_points(kind):
    for level, seed, count_self in [(1, 0, False), (2, 1, True), (2, 1, False), (3, 2, False)]:
        usual, asked = (ot.problem(kind, level, seed, count_self=c) for c in (None, count_self))
        assert asked.run.count_self == count_self and asked.answer == usual.answer
        assert ("not counting" in asked.statement) != count_self


def test_a_merged_cut_names_the_point_that_opens_a_cluster():
    message = ot.problem("cut", 3, 1).check(clusters=["A B F K E C G H J D"]).message
    assert "A and E do not belong together" in message and "it opens a cluster" in message


@pytest.mark.parametrize("kind", ["dbscan", "cut"])
def test_what_is_said_of_any_grouping_is_true(kind):
    random = np.random.default_rng(0)
    for seed in range(12):
        problem = ot.problem(kind, 1 + seed % 3, seed)
        run, labels = problem.run, problem.labels if kind == "cut" else problem.run.labels
        for _ in range(25):
            given = np.where(random.random(len(labels)) < 0.2, random.integers(-1, 3), labels)
            answer = [np.flatnonzero(given == label) for label in range(4)]
            verdict = problem.check(*problem.answer[:-1], answer)
            assert verdict.ok == same_groups(given, labels) == (verdict.score == 1)
            if said := re.search(r"(\w) and (\w) (do not )?belong together", verdict.message):
                p, q = map(run.points.row, said.group(1, 2))
                assert (labels[p] != labels[q]) == (given[p] == given[q]) == bool(said[3])
                if kind == "cut":
                    assert f"bar of {said[2]} " in verdict.message
                    assert ("opens" in verdict.message) == bool(said[3])
                elif "first takes it" not in verdict.message:
                    assert ("? No:" in verdict.message) == bool(said[3])
            elif said := re.search(r"Look again at (\w)", verdict.message):
                p = run.points.row(said[1])
                assert (labels[p] < 0) == (given[p] >= 0) == ("is noise" in verdict.message)
            elif said := re.search(r"Place (\d+) more", verdict.message):
                assert int(said[1]) == np.sum((labels >= 0) & (given < 0))
            elif not verdict.ok:
                assert counted_clusters(labels) - counted_clusters(given) == int(
                    re.search(r"Find (\d) more", verdict.message)[1]
                )


def counted_clusters(labels):
    return len(set(labels.tolist()) - {-1})


def test_one_cluster_in_rows_or_in_lower_case():
    assert ot.homework(ot.dbscan([0, 1, 2, 9], 1, 2)).check("0 1 2", "", "0 1 2").ok
    named = ot.homework(ot.dbscan(ot.Points([0, 1, 2, 9], names="ABCD"), 1, 2))
    assert named.check("a b c", "none", "a b c").ok
    assert "has one point" in named.check("a b c", "none", ["A", "B", "C"]).message


def test_a_whole_answer_in_one_argument_or_one_list_in_several():
    roles, walk, relations = (ot.problem(kind, 2, 0) for kind in ("dbscan", "walk", "relations"))
    assert roles.check("\n".join(roles.working()[-4:])).ok
    assert relations.check(", ".join(relations.answer)).ok
    names = walk.answer[0].split(", ")
    assert walk.check(*names).ok and ot.check_order(walk.run, *names).ok
    assert ot.check_order(walk.run, *names[:3]).heading == "Right so far"
    assert ot.problem("cut", 3, 1).check("A B F K", "E C").heading == "Right so far"


def test_a_homework_statement_is_whole_and_true():
    assert "#99\xa0(99)" in ot.homework(ot.optics(range(100))).statement
    eight = ot.datasets.eight_points()
    for algorithm in (ot.optics, ot.dbscan):
        statement = ot.homework(algorithm(eight, 10**0.5, 4, prefer=["G", "C"])).statement
        assert "with G, C first, and the rest in alphabetical order" in statement
        assert "ε = 3.16," in statement and "ε is √10" in statement
    assert "alphabetical" not in ot.homework(ot.optics(ot.Points([0, 1], names="12"))).statement
    table = ot.Points.from_distances([[0], [1.234, 0]], "AB")
    assert "  B  1.234  0" in ot.homework(ot.optics(table)).statement


def test_a_walk_can_ask_for_a_cut_which_follows_the_learners_order():
    run = ot.optics({"A": 0, "B": 1, "C": 2}, eps=1, min_pts=3)
    problem = ot.homework(run, cut=1)
    assert "Cut the plot at 1." in problem.statement and "Noise: A." in problem.solution().message
    assert problem.check("A B C", clusters="B C").ok and problem.check("B A C", clusters="ABC").ok
    assert not problem.check("A B C", clusters="A B C").ok
    assert problem.check("A B C").heading == "Right so far"
    for bad in (lambda: ot.homework(run, cut=2), lambda: ot.homework(ot.dbscan([0], 1), cut=1)):
        with pytest.raises(ValueError, match="cut"):
            bad()


def test_the_worked_table_of_a_walk_is_that_of_its_run():
    problem = ot.problem("walk", 3, 0)
    lines = problem.working()[1 : len(problem.run.points) + 1]
    for line, row in zip(lines, repr(problem.run.table()).split("\n")[2:], strict=True):
        assert line.split() == row.split()[1:]


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_relations_are_those_of_the_definitions(level, seed):
    problem = ot.problem("relations", level, seed)
    run, right = problem.run, problem.answer
    near = np.array(table_of(run.points)) <= run.eps
    direct = near & (near.sum(axis=1) >= run.density.needed)[:, None]
    reach = direct
    for _ in range(len(near)):
        reach = reach | reach @ direct
    holds = {"directly reachable": direct, "reachable": reach, "connected": reach.T @ reach}
    pairs = [tuple(map(run.points.row, p)) for p in re.findall(r"(\w) from (\w)", problem.question)]
    assert len(pairs) == 3 + level and set(right[:-2]) == {*holds, "none"}
    for k, (q, p) in enumerate(pairs):
        assert right[k] == next((word for word in holds if holds[word][p, q]), "none")
        for word in {*holds, "none"} - {right[k]}:
            message = problem.check(*right[:k], word, *right[k + 1 :]).message
            assert message.startswith(problem.parts[k])
            is_true = word != "none" and holds[word][p, q]
            assert ("stronger" in message) == is_true
            assert is_true or ("? Yes:" if word == "none" else "? No:") in message
    (q, p), (b, a) = (pairs[right.index(word)] for word in ("reachable", "connected"))
    for x in range(len(near)):
        assert problem.check(*right[:-1], x).ok == (reach[x, a] and reach[x, b])
        assert problem.check(*right[:-2], [p, x, q], right[-1]).ok == (
            direct[p, x] and direct[x, q]
        )
    assert problem.check(
        ", ".join(f"({k}) {x}" for k, x in zip("abcdefgh", right, strict=False))
    ).ok


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_an_elbow_is_clear_and_only_an_eps_near_its_foot_passes(level, seed):
    problem = ot.problem("elbow", level, seed)
    points, needed = problem.run.points, problem.run.density.needed
    values = np.sort(table_of(points))[:, needed - 1]
    curve = np.sort(values)
    at = np.diff(curve).argmax()
    foot, top = curve[at : at + 2]
    assert top >= 2 * foot
    for eps in [round(foot, 2), *np.arange(0.25, 15, 0.5)]:
        run = ot.dbscan(points, foot if eps == round(foot, 2) else eps, needed)
        verdict = problem.check(values.round(2), eps, np.flatnonzero(run.labels < 0))
        assert verdict.ok == (round(foot, 2) <= eps <= (foot + top) / 2)
        if verdict.ok:
            assert (run.labels == ot.dbscan(points, foot, needed).labels).all()
        else:
            assert f" {run.is_core.sum()} of the" in verdict.message
            assert ("under" in verdict.message) == (eps < foot)
    by_name = dict(zip(points.names, values.round(2).tolist(), strict=True))
    as_text = ", ".join(f"{name}: {value}" for name, value in by_name.items())
    for form in (curve[::-1], by_name, as_text):
        assert problem.check(form, *problem.answer[1:]).ok
    other = np.sort(table_of(points))[:, needed if problem.run.count_self else needed - 2]
    assert "convention" in problem.check(other).message


ALL_SPANS = [(first, last) for first in range(12) for last in range(first + 1, 12)]


@pytest.mark.parametrize(("level", "seed"), CASES)
def test_the_xi_rule_as_stated_gives_the_answer(level, seed):
    problem = ot.problem("valleys", level, 2 * seed)
    bars = [
        *map(float, re.findall(r"\d+|inf", problem.given().split("\n")[-1].replace("∞", "inf")))
    ]
    bars, share = [*bars, inf], float(re.search(r"at most ([\d.]+)", problem.question)[1])
    down = [k for k in range(12) if bars[k + 1] <= share * bars[k] and bars[k + 1] < inf]
    up = [k for k in range(12) if bars[k] <= share * bars[k + 1] and bars[k] < inf]
    valleys = [
        (a, b)
        for a, b in ALL_SPANS
        if a in down and b in up and b - a >= 2
        if max(bars[a + 1 : b + 1]) <= share * min(bars[a], bars[b + 1])
    ]
    assert problem.check(down, up, valleys).ok
    assert sorted(problem.run.xi(round(1 - share, 2), 3).spans) == valleys
    for a, b in set(ALL_SPANS) - set(valleys):
        message = problem.check(down, up, [*valleys, (a, b)]).message
        assert ("not begin" in message) == (a not in down)
        assert ("not end" in message) == (a in down and b not in up)
        assert "needs 3" not in message or b - a < 2
    names = problem.run.points.names
    assert problem.check(down, up, ", ".join(f"{names[a]}–{names[b]}" for a, b in valleys)).ok


def split_by_hand(bars, first, last, wall):
    """The stability of each valley, and the clusters, by the rule in the statement."""
    span, stability, found, clusters = (first, last), 0, {}, []
    while True:
        height = max(bars[first + 1 : last + 1])
        starts = [first, *(k for k in range(first + 1, last + 1) if bars[k] == height), last + 1]
        parts = [(a, b - 1) for a, b in zip(starts, starts[1:], strict=False) if b - a >= 3]
        staying = parts[0][1] - parts[0][0] + 1 if len(parts) == 1 else 0
        stability += (last - first + 1 - staying) * (1 / height - 1 / wall)
        if not staying:
            break
        first, last = parts[0]
    for part in parts:
        inner, chosen = split_by_hand(bars, *part, height)
        found, clusters = found | inner, clusters + chosen
    if wall == inf:
        return found, clusters
    is_kept = stability >= sum(found[cluster] for cluster in clusters)
    return {span: stability} | found, [span] if is_kept else clusters


def test_the_dendrogram_as_stated_gives_the_answer():
    parents_win = set()
    for level, seed in CASES:
        problem = ot.problem("valleys", level, 2 * seed + 1)
        found, clusters = split_by_hand(problem.run.reachability_list, 0, 11, inf)
        valleys = list(found)[::-1]
        values = [round(found[span], 2) for span in valleys]
        assert problem.check(valleys, values, clusters).ok
        assert problem.run.clusters(3).leaves == clusters
        for terms, total in re.findall(
            r"stability of .* is (.*) = (.*)\.", problem.solution().message
        ):
            assert eval(terms.replace("×", "*").replace("−", "-")) == pytest.approx(float(total))
        for a, b in set(valleys) - set(clusters):
            message = problem.check(valleys, values, [*clusters, (a, b)]).message
            assert ("lies in" in message) == any(c <= a and b <= d for c, d in clusters)
        assert not problem.check(valleys, [values[0] + 0.1, *values[1:]], clusters).ok
        parents_win.add(level > 1 and len(clusters) == 2)
    assert parents_win == {True, False}


def signs_of(bars):
    """Every description that a reader could defend, measured generously from the bars alone."""
    starts = [0, *(np.flatnonzero(bars[1:] > 1.7) + 1), len(bars)]
    valleys = [bars[a + 1 : b] for a, b in zip(starts, starts[1:], strict=False) if b - a > 5]
    n, walls = len(valleys), bars[starts[1:-1]]
    widths, floors = (np.sort([f(valley) for valley in valleys]) for f in (len, np.median))
    one_width, one_floor = widths[-1] < 1.2 * widths[0], floors[-1] < 1.3 * floors[0]
    high, alike = np.sum(floors > 2.5 * floors[0]), one_width and one_floor
    yield {1: "one valley", 2: "two valleys", 3: "three valleys", 4: "four valleys"}[n]
    if n == 2 and alike:
        yield "one wall between" if len(walls) == 1 else "several tall bars"
    if n == 3 and alike and walls.max() < 1.3 * walls.min():
        yield "like walls"
    if n == 3 and alike and walls.max() > 2 * walls.min():
        yield "a low wall and a high one"
    if one_width and high:
        yield {(2, 1): "a low floor and", (3, 1): "two low floors", (3, 2): "one low floor"}[
            n, high
        ]
    if one_floor and widths[-1] > 3 * widths[-2 if n > 1 else 0]:
        yield {2: "a narrow valley", 3: "two narrow valleys"}[n]


def drawn_bars(problem):
    return [plot.marks[0].y for plot in problem.plots if plot.find("bars")]


@pytest.mark.parametrize("level", [1, 2, 3])
def test_exactly_one_plot_shows_what_each_set_of_points_must(level):
    for seed in range(0, 60, 2):
        problem = ot.problem("match", level, seed)
        shown = [list(signs_of(bars))[level > 1 :] for bars in drawn_bars(problem)]
        for scatter, sign, number in zip(
            problem.plots, problem.signs, problem.numbers, strict=False
        ):
            assert [k + 1 for k, own in enumerate(shown) if any(x in sign for x in own)] == [number]
            places = np.c_[scatter.marks[0].x, scatter.marks[0].y]
            assert len(places) == 120 and np.abs(places).max() < scatter.x.high
            bars = ot.optics(places, min_pts=5).reachability_list
            assert bars.tolist() == drawn_bars(problem)[number - 1].tolist()


@pytest.mark.parametrize("level", [1, 2, 3])
def test_exactly_one_matching_of_settings_fits_the_hint(level):
    def fits(settings, plots):
        for (eps, size), bars in zip(settings, plots, strict=True):
            for (other_eps, other_size), others in zip(settings, plots, strict=True):
                if size > other_size and bars.min() < 1.4 * others.min():
                    return False
                if eps < other_eps and np.isinf(bars).sum() <= np.isinf(others).sum():
                    return False
        return True

    answers = set()
    for seed in range(1, 40, 2):
        problem = ot.problem("match", level, seed)
        found = re.findall(r"ε = ([\d.]+), MinPts = (\d+)", problem.question)
        settings, plots = np.array(found, float), drawn_bars(problem)
        for order in permutations(range(len(plots))):
            text = ", ".join(f"{k}-{n + 1}" for k, n in zip("ABCD", order, strict=False))
            assert problem.check(text).ok == fits(settings, [plots[k] for k in order])
        answers.add(tuple(problem.answer))
    assert len(answers) > 3
