import re
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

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
    "03.k_distance": {7: "skipping zeros", 3: "twin"},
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
}
EXERCISES = {
    f"{lesson:02}.{name}": value
    for lesson in (0, 1, 2, 3, 4, 5, 6, 7, 9)
    for name, value in vars(import_module(f"optics_teach.exercises.lesson{lesson:02}")).items()
    if isinstance(value, Exercise)
}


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
for lesson in range(10):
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
