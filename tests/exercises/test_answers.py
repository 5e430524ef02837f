import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import optics_teach as ot
from optics_teach.algorithms.formatting import listing, number
from optics_teach.exercises.answers import (
    matches,
    nearly,
    number_list,
    point_list,
    read_choice,
    read_groups,
    read_number,
    read_point,
)
from tests.support import inf

LETTERS = ot.datasets.letters()


def rows(points, answer):
    return [read_point(points, item) for item in point_list(points, answer)]


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (inf, ["∞", "inf", "-", "–", "—", "None", "undefined (∞)", "np.inf", "float('inf')"]),
        (13**0.5, ["√13", "√ 13", "sqrt(13)", "math.sqrt(13)", "13**0.5", "13^.5", "[√13]"]),
        (100, ["100", " 100.\n", "1e+02", "'100'", "min_size = 100", "np.float64(100.0)"]),
        (2.5, ["2,5", "5/2", "max(1, 2.5) = 2.5", "ε ≈ 2.5", "0.5√25"]),
        (2, ["two", "2 clusters", [2], np.array(2.0)]),
    ],
)
def test_a_number(value, texts):
    assert [read_number(text) for text in texts] == [value] * len(texts)


@pytest.mark.parametrize("text", ["2 3", "1/0", "√-1", "sqrt(1/2)", "2 or 3", "", True, [1, 2]])
def test_what_is_not_one_number_is_refused_with_quotes_in_the_advice(text):
    with pytest.raises(ValueError, match='"√8"'):
        read_number(text)


@given(st.lists(st.sampled_from([inf, 0, 1, 2**0.5, 12.5, 0.0123]), min_size=2, max_size=9))
def test_a_list_of_numbers_is_accepted_back_however_it_was_printed(values):
    words = list(map(number, values))
    texts = [sep.join(words) for sep in (" ", ", ", ",", "\t", "\r\n", "; ", " | ", " → ")]
    texts += [str(values), str(np.array(values)), repr(np.array(values)), listing(words, most=9)]
    texts += [str(list(np.array(values))), f"  reachability:  {texts[1]}"]
    texts.append(texts[0].replace(".", ","))
    for text in texts:
        read = list(map(read_number, number_list(text)))
        assert len(read) == len(values) and all(map(matches, read, values)), text


NAMED = [
    LETTERS,
    ot.datasets.ten_points(),
    ot.Points(range(12)),
    ot.Points(range(4), names="4321"),
    ot.Points(
        range(6), names=["New York", "York", "St. Ives", "P-1", "北京", "Trinidad and Tobago"]
    ),
]


@given(st.sampled_from(NAMED), st.randoms(use_true_random=False))
def test_a_list_of_points_is_accepted_back_however_it_was_written(points, random):
    chosen = random.sample(range(len(points)), random.randint(1, 4))
    names = list(map(points.name, chosen))
    texts = [sep.join(names) for sep in (" ", ", ", ",", "\t", "\n", "; ", " → ", "->", " - ")]
    texts += [str(names), repr(np.array(names)), listing(names) + ".", f"{{{texts[1]}}}"]
    texts += [f"Border points: {texts[1]}", str(list(np.array(names))), texts[0].lower()]
    for answer in [*texts, names, chosen, np.array(chosen), [name.lower() for name in names]]:
        assert rows(points, answer) == chosen, answer


def test_a_word_among_words_is_not_spelt_out():
    assert point_list(LETTERS, "no idea") == ["no", "idea"]
    assert point_list(LETTERS, "idea and bc") == [8, 3, 4, 0, 1, 2]
    assert ot.problem("walk", 3, 0).check("no idea").score == 0


def test_points_in_other_forms():
    assert (
        rows(LETTERS, "A\xa0(1, 3), B (3, 4) and D\xa0(5, 5)") == rows(LETTERS, "abd") == [0, 1, 3]
    )
    assert rows(LETTERS, "none") == rows(LETTERS, "No border points") == rows(LETTERS, "–") == []
    assert rows(ot.Points(range(2), names="aA"), "A a") == [1, 0]
    assert rows(ot.datasets.ten_points(), "1,2 2,1") == [1, 2]
    for points, text in ((LETTERS, "A Z"), (LETTERS, "not A"), (NAMED[1], "(1, 1) (9, 9)")):
        with pytest.raises(ValueError, match="There is no point"):
            rows(points, text)


@pytest.mark.parametrize(
    "answer",
    [
        *["A B C; D E", "a,b,c | d,e", "A B C, D E", "ABC DE", "{A, B, C} {D, E}", "A B C\nD E"],
        *["(A B C) and (D E)", "A B C and D E", "A, B and C; D and E", '["A B C", "D E"]'],
        *["[['A', 'B', 'C'], ['D', 'E']]", ["A, B and C", {"d", "e"}], [[0, 1, 2], [3, 4]]],
        "Cluster 0: A, B and C. Cluster 1: D and E. Noise: F and G.",
        [0, 0, 0, 1, 1, *[-1] * 8],
        str(np.array([0, 0, 0, 1, 1, *[-1] * 8])),
    ],
)
def test_two_clusters(answer):
    assert read_groups(LETTERS, answer) == [{0, 1, 2}, {3, 4}]


@pytest.mark.parametrize("answer", ["a b c", "A, B and C", "A B and C", "0 1 2", "A\nB\nC", "ABC"])
def test_one_cluster(answer):
    assert read_groups(LETTERS, answer) == [{0, 1, 2}]


@pytest.mark.parametrize("answer", ["not core", "core or border", "core, border", "", "the", None])
def test_a_hedge_is_no_choice(answer):
    with pytest.raises(ValueError, match='one of "core", "border" or "noise"'):
        read_choice(answer, ["core", "border", "noise"])


def test_only_a_rounding_is_called_one():
    assert nearly(3.6, 13**0.5) and nearly(2.82, 8**0.5)
    assert not (nearly(3.58, 13**0.5) or nearly(2, inf) or nearly(inf, 2))
