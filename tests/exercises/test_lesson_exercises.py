from importlib import import_module

import pytest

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
    "03.k_distance": {7: "skips zeros", 3: "twin"},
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
        ("G C E", "inf 4 4"): "never lowered",
        ("G C H", "inf 4 4"): "not the smallest",
        ("G C", "inf 4"): "Keep going",
        "G C": "both lists",
    },
    "06.noise": {"A B D G H": "opens a cluster", "A": "3 more"},
    "06.two_of_three": {0.7: "Lower", 0.05: "Raise", 3: "above the run's ε"},
    "06.smaller_eps": {"lower": "does not shorten"},
    "07.steep": {1.9: "share"},
    "07.coarser": {40: "knot still counts", 200: "cloud no longer counts", 0.5: "whole number"},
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
    assert exercise.hint().message
    for answer, reply in WRONG[name].items():
        feedback = exercise.check(answer)
        assert not feedback.ok
        assert reply in feedback.message


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("nonsense", ["", [], {}, [[None]], print, float("nan"), "<?>"])
def test_nonsense_is_never_right_and_never_an_error(name, nonsense):
    assert not EXERCISES[name].check(nonsense).ok
