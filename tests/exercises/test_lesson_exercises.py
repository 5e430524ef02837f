import re
import subprocess
import sys
from importlib import import_module
from itertools import permutations, product

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, OPTICS

import optics_teach as ot
from optics_teach.exercises.checking import Exercise

# For each exercise, typical wrong answers and a part of the reply that each must get.
WRONG = {
    "00.two_groups": {0.4: "Raise", 9: "Lower", -1: "0 or more"},
    "00.result": {"clusters": "stayed the same", "maybe": "Answer with one of"},
    "01.neighbourhood": {3: "itself", 2: "exactly ε", "many": "not a number"},
    "01.borders": {"P Q S T U": "It is noise", "P Q": "1 more", "R": "Look again at R"},
    "01.connected": {"yes": "Is G core?", True: "Is G core?"},
    "02.by_hand": {"ABCDEF": "Look again at F", "B C D E": "1 more"},
    "02.bridge": {2: "G"},
    "02.order": {"core": "share a cluster", "noise": "no core point"},
    "03.k_distance": {7: "skipping zeros", 3: "duplicate"},
    "03.two_rings": {0.12: "larger", 0.4: "smaller"},
    "03.score": {"yes": "noise", "No.": "It may be"},
    "04.core": {"inf": "convention", 3: "Sort the distances", 3.6: "Nearly"},
    "04.e_from_g": {3.16: "plain distance", "inf": "Take the larger"},
    "04.g_from_h": {4: "Is H core?"},
    "05.first_slip": {"(2,2)": "That change is right", "(9, 9)": "no point"},
    "05.second_slip": {(10, 10): "beyond ε"},
    "05.from_g": {
        ("A B", "inf 3.16"): "starts at G",
        ("G E", "inf 3.16"): "without the max",
        ("G C B F A", "inf 4 2 2 3.16"): "never lowered",
        ("G C H", "inf 4 4"): "not the smallest",
        ("G C", "inf 4"): "Keep going",
        "G C": "Keep going",
        "G C B A E F D H": "Now give the reachability",
    },
    "06.noise": {"A B D G H": "opens a cluster", "A": "3 more"},
    "06.two_of_three": {0.7: "Lower", 0.05: "Raise", 3: "above the run's ε"},
    "06.smaller_eps": {"lower": "does not shorten"},
    "07.steep": {1.9: "share"},
    "07.coarser": {
        40: "inside the town",
        "78": "inside the town",
        200: "cloud no longer counts",
        0.5: "whole number",
    },
    "07.unlabelled": {"yes": "bracket"},
    "09.units": {205: "Manhattan", 200: "two decimals"},
    "09.parameter": {"eps": "the cut"},
    "00.width": {"area": "How much of the map"},
    "01.properties": {"yes, yes": "(b): Try three", "no": "(a): The distance", "yes": "Still to"},
    "03.predict": {"up up up": "(a): A wider", "(c) down": "(c): Think of"},
    "04.trail": {3: "Raise", 20: "Lower", 2.5: "whole number"},
    "05.offers": {"2 3.5 4": "core distance", "3 4 4": "May a key go up", "3 3.5 3": "farther"},
    "05.other_start": {2.83: "only a core point", 1: "Count the points"},
    "06.sketch": {"inf 1 1 6 2 2 20": "position 6", "inf 1 1": "Keep going", "1": "position 0"},
    "06.gallery": {"bridge": "wide hump", "nested ring outliers nested": "(d): That set"},
    "07.steeper": {"E 2": "not at least twice", "H 3": "no longer steep", "I": "left bar"},
    "09.verdict": {"exactly two": "a mix", "exactly three": "shallow hollow"},
    "09.diagnose": {"eps": "undefined bars", "MinPts cut cut": "(c): A single cut"},
    "11.frontier": {"yes": "one cluster"},
    "11.proof": {"D C": "C is false", "B D": "named yet", "D B": "not finished", "D D": "once"},
    "11.claims": {"yes yes": "two border points", "yes no yes": "noise"},
    "11.counterexample": {"0 5": "No point is core", "0 0 0 0": "one cluster of 4", "inf": "up to"},
    "11.cost": {"6 no": "3 times as long", "18 yes": "beyond ε"},
    "12.merge": {3: "between Q and U", 9: "after U"},
    "12.stability": {"0.75": "one point's share", "3 7.6": "splits", "3 1.6 2": "two halves"},
    "12.mutual": {"5 5": "of the source", "3 3": "of q counts"},
    "12.which": {"DBSCAN": "one radius", "HDBSCAN OPTICS": "(b): OPTICS"},
    "13.contrast": {1.56: "Take their roots"},
    "13.cure": {"standardize": "shrink", "smaller ε": "limits the search"},
    "13.valleys": {17: "Raise", 25: "Lower"},
    "13.cosine": {"1": "the cosine itself", "0 0.96": "the cosine itself"},
    "13.outlier": {"E": "only 2"},
}
EXERCISES = {
    f"{lesson:02}.{name}": value
    for lesson in (0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 12, 13)
    for name, value in vars(import_module(f"optics_teach.exercises.lesson{lesson:02}")).items()
    if isinstance(value, Exercise)
}


def test_no_exercise_is_lost_or_renamed():
    assert EXERCISES.keys() == WRONG.keys()


@pytest.mark.parametrize("name", EXERCISES)
def test_check_hint_and_solution(name):
    exercise = EXERCISES[name]
    assert exercise.check(...).heading == exercise.check([...]).heading == "Not attempted yet"
    assert exercise.check(exercise.answer).ok
    assert repr(exercise.answer) in exercise.solution().message
    assert exercise.check(exercise.solution().message.split("\n  ")[-1]).ok
    assert exercise.check(*[""] * len(exercise.parts)).heading == "Not attempted yet"
    assert exercise.check(*map(str, np.atleast_1d(exercise.answer))).score == 1
    assert exercise.hint().message and exercise.question
    for answer, reply in WRONG[name].items():
        feedback = exercise.check(answer)
        assert not feedback.ok and not feedback.plots and feedback.score < 1
        assert reply in feedback.message


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("nonsense", ["", [], {}, [[None]], print, float("nan"), "<?>"])
def test_nonsense_is_never_right_and_never_an_error(name, nonsense):
    assert not EXERCISES[name].check(nonsense).ok


@pytest.mark.parametrize("name", EXERCISES)
def test_the_right_choice_is_not_listed_first(name):
    exercise = EXERCISES[name]
    if listed := re.match(r'Answer with one of "(.*?)"', exercise.check("<?>").message):
        assert not exercise.check(listed[1]).ok


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("01.borders", ["P, Q and S"]),
        ("01.borders", ["p", "q", "s"]),
        ("01.connected", ["No, since G is not core."]),
        ("01.neighbourhood", ["4 points"]),
        ("02.order", ["Border points"]),
        ("03.score", ["can't tell"]),
        ("01.connected", ["No they are not"]),
        ("04.core", ["√13"]),
        ("04.core", ["3.61 (√13)"]),
        ("04.g_from_h", ["It is not defined."]),
        ("05.first_slip", ["(2.0, 1.0)"]),
        ("05.from_g", ["G C B A E F D H\ninf 4 2 2 2 2 3.16 4"]),
        ("04.g_from_h", ["—"]),
        ("05.first_slip", [2, 1]),
        ("05.second_slip", ["3,8"]),
        ("05.from_g", ["g → h → c → b → a → e → f → d", "∞\t4\t4\t2\t2\t2\t2\t√10"]),
        ("06.smaller_eps", ["They become ∞"]),
        ("07.coarser", ["100"]),
        ("09.parameter", ["max_eps"]),
        ("01.properties", ["(a) true, (b) false"]),
        ("03.predict", ["falls", "Rises", "either way"]),
        ("05.offers", ["3, 3.5, 4"]),
        ("09.diagnose", ["min_pts, cut, units, ε"]),
        ("11.proof", ["d → b → e → a"]),
        ("11.counterexample", [[-1, -0.5, 0, 1, 2, 2.5, 3]]),
        ("11.cost", ["about 18 seconds", "no"]),
        ("12.stability", ["3", "8/5", "three"]),
    ],
)
def test_answers_as_people_give_them(name, answer):
    assert EXERCISES[name].check(*answer).ok


def counted(message, noun):
    return int(re.search(rf"(\d+) {noun}", message)[1])


def assert_advice_leads_to_a_right_answer(values, replies, up, down):
    right = [value for value, reply in zip(values, replies, strict=True) if reply.ok]
    for value, reply in zip(values, replies, strict=True):
        if not reply.ok:
            assert value < right[0] or value > right[-1]
            assert (up in reply.message, down in reply.message) == (
                value < right[0],
                value > right[-1],
            )


@pytest.mark.parametrize(("name", "top"), [("00.two_groups", 4), ("06.two_of_three", 1)])
def test_what_is_said_of_any_cut_is_true(name, top):
    exercise, cuts = EXERCISES[name], np.linspace(0, top, 101)
    replies = [exercise.check(cut) for cut in cuts]
    assert_advice_leads_to_a_right_answer(cuts, replies, "Raise", "Lower")
    for cut, reply in zip(cuts, replies, strict=True):
        noise, *sizes = np.bincount(exercise.run.cut(cut) + 1)
        if not reply.ok:
            said = counted(reply.message, "cluster"), counted(reply.message, "noise")
            assert said == (len(sizes), noise)
        elif name == "00.two_groups":
            assert np.sum(exercise.run.reachability_list[1:] > cut) == 1 and noise == 0
        else:
            assert noise >= 50 and sum(size >= 80 for size in sizes) == 2


def test_what_is_said_of_any_eps_for_the_rings_is_true():
    radii = np.arange(2, 45) / 100
    replies = [EXERCISES["03.two_rings"].check(eps) for eps in radii]
    assert_advice_leads_to_a_right_answer(radii, replies, "larger", "smaller")
    for eps, reply in zip(radii, replies, strict=True):
        run = ot.dbscan(ot.datasets.rings(), eps, 8)
        outer, inner = np.split(run.labels, 2)
        assert ("merged" in reply.message) == bool(set(outer) & set(inner) - {-1})
        assert "not whole" not in reply.message or np.bincount(outer + 1)[1:].max(initial=0) < 135
        assert not reply.ok or run.is_core.mean() > 0.5


def test_what_is_said_of_any_min_size_is_true():
    exercise, sizes = EXERCISES["07.coarser"], [*range(2, 70, 5), *range(70, 125), 280, 281, 401]
    replies = [exercise.check(size) for size in sizes]
    assert_advice_leads_to_a_right_answer(sizes, replies, "Raise", "Lower")
    for size, reply in zip(sizes, replies, strict=True):
        tree = exercise.run.xi(0.1, size)
        assert ("cloud no longer" in reply.message) == (size > 120)
        assert reply.ok or counted(reply.message, "cluster") == len(tree.leaves)
        inside = [span for span in tree.spans if span[1] < 280 and span != (0, 279)]
        assert ("inside the town" in reply.message) == bool(inside)


@pytest.mark.parametrize("name", ["01.borders", "02.by_hand", "06.noise"])
def test_what_is_said_of_any_set_of_points_is_true(name):
    exercise = EXERCISES[name]
    names, right = exercise.run.points.names, set(exercise.answer.split())
    for mask in range(1, 2 ** len(names)):
        given = {name for k, name in enumerate(names) if mask >> k & 1}
        reply = exercise.check(sorted(given))
        assert reply.ok == (given == right)
        if given - right:
            assert re.match(r"Look again at (\w)", reply.message)[1] in given - right
        elif given != right:
            assert counted(reply.message, "more") == len(right - given)


def test_what_is_said_of_any_min_pts_for_the_bridge_is_true():
    settings = range(1, 31)
    replies = [EXERCISES["04.trail"].check(min_pts) for min_pts in settings]
    assert_advice_leads_to_a_right_answer(settings, replies, "Raise", "Lower")
    for min_pts, reply in zip(settings, replies, strict=True):
        theirs = DBSCAN(0.5, min_samples=min_pts).fit(np.asarray(ot.datasets.bridge()))
        assert ("Raise" in reply.message) == (125 in theirs.core_sample_indices_)
        assert not reply.ok or theirs.labels_.max() == 1


def test_the_advice_on_cutting_the_digits_leads_to_a_right_answer():
    cuts = np.arange(0, 40, 0.25)
    replies = [EXERCISES["13.valleys"].check(cut) for cut in cuts]
    assert_advice_leads_to_a_right_answer(cuts, replies, "Raise", "Lower")


def test_only_the_one_order_of_lines_is_a_proof():
    for size in range(1, 6):
        for lines in map("".join, permutations("ABCDE", size)):
            reply = EXERCISES["11.proof"].check(lines)
            assert reply.ok == (lines == "DBEA")
            assert (reply.heading == "Right so far") == (lines in ("D", "DB", "DBE"))


def test_a_counterexample_is_judged_as_scikit_learn_would():
    random, right = np.random.default_rng(0), 0
    for _ in range(400):
        places = [0, 1, 2, 3, 4, *random.choice([0, 0, 4, 4, 2, 5, 9], random.integers(4)).tolist()]
        labels = DBSCAN(1, min_samples=4).fit_predict(np.c_[places])
        is_refuted = any(size < 4 for size in np.bincount(labels + 1)[1:])
        assert EXERCISES["11.counterexample"].check(places).ok == is_refuted
        right += is_refuted
    assert right > 10


def test_the_claims_are_true_or_false_as_the_exercise_says():
    run = ot.dbscan(ot.datasets.letters(), 2.5, 4)
    pairs = list(product(range(13), repeat=2))
    reach = {pair for pair in pairs if run.chain(*pair) is not None}
    connected = {pair for pair in pairs if run.common_core(*pair) is not None}
    cores = [(p, q) for p, q in pairs if run.is_core[p] and run.is_core[q]]
    holds = [
        reach <= connected,
        all((p, q) in reach or (q, p) in reach for p, q in connected if p != q),
        all((p, p) in connected for p in range(13)),
        all((p, q) in reach for p, q in cores if run.labels[p] == run.labels[q]),
    ]
    assert EXERCISES["11.claims"].check(*holds).ok


def test_each_plot_of_the_gallery_is_scikit_learns_plot_of_its_set():
    lesson = import_module("optics_teach.exercises.lesson06")
    theirs = {
        name: np.sort(OPTICS(min_samples=5).fit(np.asarray(points)).reachability_)[:-1]
        for name, points in lesson.sets.items()
    }
    for bars, name in zip(lesson.plots.values(), lesson.gallery.answer, strict=True):
        gaps = {other: abs(np.sort(bars)[:-1] - theirs[other]).mean() for other in theirs}
        assert gaps.pop(name) < 0.03 and min(gaps.values()) > 0.1


def test_the_praise_for_a_walk_from_g_fits_every_legal_walk():
    exercise = EXERCISES["05.from_g"]
    for second in "CEH":
        run = ot.optics(exercise.run.points, 4, 4, prefer=["G", second])
        assert run.ordering[1] == run.points.row(second)
        assert run.reachability[run.ordering[1]] == run.reachability[run.points.row("H")] == 4
        reply = exercise.check(run.ordering, run.reachability_list)
        assert reply.ok and "waits" not in reply.message
        assert [cell.row for cell in reply.plots[0].lists[0].cells] == run.ordering.tolist()
    assert exercise.run.neighbourhood("H")[0].tolist() == [6, 7]


def test_following_a_hint_gives_a_right_answer():
    bars = EXERCISES["00.two_groups"].run.reachability_list
    assert EXERCISES["00.two_groups"].check((bars[281:].max() + bars[280]) / 2).ok
    curve = ot.k_distances(ot.datasets.rings(), 8)
    assert all(EXERCISES["03.two_rings"].check(eps).ok for eps in curve[5:30:5])
    loose = EXERCISES["06.two_of_three"]
    assert "a third" in loose.hint().message
    valleys = [loose.run.reachability_list[a + 1 : b + 1] for a, b in loose.run.clusters().leaves]
    highest_floor = max(valleys, key=min)
    assert all(loose.check(np.quantile(highest_floor, share)).ok for share in (0.2, 1 / 3, 0.45))
    printed = EXERCISES["07.coarser"].run.xi(0.1, 40).spans
    largest = max(b - a + 1 for a, b in printed if b < 280 and (a, b) != (0, 279))
    assert all(EXERCISES["07.coarser"].check(size).ok for size in (largest + 1, 120))
    eight = EXERCISES["06.noise"].run
    assert np.sum(eight.reachability > 2.5) == 5
    assert (
        EXERCISES["06.noise"]
        .check(np.flatnonzero((eight.reachability > 2.5) & (eight.core_distance > 2.5)))
        .ok
    )


def test_a_picture_comes_with_a_right_answer_and_the_solution(monkeypatch):
    shown, exercise = [], EXERCISES["06.noise"]
    monkeypatch.setattr("IPython.display.display", lambda thing, **_: shown.append(thing))
    for feedback in (exercise.check("A D G H"), exercise.solution()):
        assert feedback.plots[0].find("level")[0].y.tolist() == [2.5]
        feedback._ipython_display_()
        assert shown[-2]["text/plain"] == repr(feedback) and shown[-1].data.startswith(b"\x89PNG")


WITH_NUMPY_ALONE = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "pandas", "scipy", "sklearn", "IPython", "PIL"]))
from importlib import import_module
import optics_teach as ot
from optics_teach.exercises import checking, lesson08, model_answers as m, practice
for lesson in [*range(10), 11, 12, 13]:
    for one in vars(import_module(f"optics_teach.exercises.lesson{lesson:02}")).values():
        if isinstance(one, checking.Exercise):
            assert one.check(one.answer).ok and one.solution()._repr_html_()
for kind in practice.KINDS:
    for one in (ot.problem(kind, 2, 0), ot.problem(kind, 2, 1)):
        assert one.plots and one.check(*one.answer).plots and one.solution().plots
assert lesson08.compare(m.walk, m.neighbours, m.core_distance, m.update).ok
"""


def test_checking_needs_only_numpy():
    subprocess.run([sys.executable, "-c", WITH_NUMPY_ALONE], check=True)
