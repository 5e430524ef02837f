from random import Random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import optics_teach as ot
from optics_teach.exercises import mistakes
from optics_teach.exercises.answers import matches, read_number
from tests.support import eight, inf, on_paper, runs, table_of, ten


def legal(run, random):
    return on_paper(table_of(run.points), run.eps, run.density.needed, random.choice)


@given(runs(), st.randoms(use_true_random=False))
def test_every_legal_answer_passes_with_two_decimals(run, random):
    ordering, *lists = legal(run, random)
    typed = [
        [random.choice([inf, None, "∞"]) if x == inf else round(x, 2) for x in xs] for xs in lists
    ]
    verdict = ot.check_order(run, ordering, *typed)
    assert (verdict.ok, verdict.position) == (True, None)


@given(runs(), st.randoms(use_true_random=False), st.sampled_from([1, 2]))
def test_a_planted_value_fails_at_its_position(run, random, which):
    answer, at = legal(run, random), random.randrange(len(run.points))
    answer[which][at] = 1 if answer[which][at] == inf else answer[which][at] + 0.02
    verdict = ot.check_order(run, *answer)
    assert (verdict.ok, verdict.position) == (False, at)


@given(st.integers(0, 500), st.randoms(use_true_random=False))
def test_a_planted_point_fails_at_its_position(seed, random):
    run = ot.problem("walk", 1 + seed % 3, seed).run
    state = random.choice([s for s in run.steps() if s.phase == "update" and s.seeds])
    tied = [row for row, key in state.seeds if key == state.seeds[0][1]]
    wrong = [row for row in range(len(run.points)) if row not in state.ordering + tied]
    assume(wrong)
    verdict = ot.check_order(run, [*state.ordering, random.choice(wrong)])
    assert (verdict.ok, verdict.position) == (False, len(state.ordering))


FAULTS = {
    "overwritten": mistakes.OVERWRITTEN,
    "never lowered": mistakes.NEVER_LOWERED,
    "target": mistakes.TARGETS_CORE,
    "strict": mistakes.STRICT,
    "fifo": mistakes.FIFO,
    "convention": mistakes.CONVENTION,
}


@pytest.mark.parametrize("lists", [0, 1, 2])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_walk_with_one_known_mistake_has_it_named(fault, lists):
    caught = 0
    for seed in range(40):
        run = ot.problem("walk", 2 + seed % 2, seed).run
        needed = run.min_pts + run.count_self if fault == "convention" else run.density.needed
        answer = on_paper(table_of(run.points), run.eps, needed, fault=fault)
        verdict = ot.check_order(run, *answer[: 1 + lists])
        if not verdict.ok:
            caught += 1
            assert FAULTS[fault] in verdict.message, (seed, verdict)
    assert caught >= 5


def faulty_walks(run, mistake):
    """Every walk that makes one mistake throughout, by any start and ties: a function from the
    entries so far to those that may come next."""
    table, eps, n = table_of(run.points), run.eps, len(run.points)
    needed = run.density.needed
    if mistake == mistakes.CONVENTION:
        needed = run.min_pts + 1 if run.count_self else run.min_pts
    if mistake == mistakes.STRICT:
        eps -= 1e-9
    if mistake == mistakes.BEYOND_EPS:
        eps = inf
    cores = []
    for distances in table:
        near = [d for d in distances if d <= eps]
        near = sorted(set(near) if mistake == mistakes.SKIPPED_REPEATS else near)
        cores.append(near[needed - 1] if len(near) >= needed else inf)

    def offer(p, q):
        if cores[p] == inf:
            return table[p][q] if mistake == mistakes.FROM_BORDER else inf
        if mistake == mistakes.NO_MAX:
            return table[p][q]
        if mistake == mistakes.NEAREST_CORE:
            return min(table[q][r] for r in range(n) if r != q and cores[r] < inf)
        return max(cores[q if mistake == mistakes.TARGETS_CORE else p], table[p][q])

    def next_entries(entries):
        done, keys, since = [entry[0] for entry in entries], {}, {}
        waiting = [q for q in range(n) if q not in done]
        for q in waiting:
            made = {k: offer(p, q) for k, p in enumerate(done) if table[p][q] <= eps}
            if made := {k: key for k, key in made.items() if key < inf}:
                since[q] = min(made)
                kept = {
                    mistakes.OVERWRITTEN: made[max(made)],
                    mistakes.NEVER_LOWERED: made[min(made)],
                }
                keys[q] = kept.get(mistake, min(made.values()))
        ranks = since if mistake == mistakes.FIFO else keys
        found = [(q, keys[q], cores[q]) for q in keys if ranks[q] == min(ranks.values())]
        if not keys or mistake == mistakes.EARLY_START:
            found += [(q, inf, cores[q]) for q in waiting]
        return found

    return next_entries


def can_give(run, mistake, answer):
    next_entries, entries = faulty_walks(run, mistake), []
    for written in zip(*answer, strict=True):
        fitting = [entry for entry in next_entries(entries) if entry[: len(written)] == written]
        # With no bars, only a point that has had no offer shows a fresh start.
        if len(answer) == 1 and mistake == mistakes.EARLY_START:
            near = [
                p
                for p, _, core in entries
                if core < inf and run.points.distance(p, written[0]) <= run.eps
            ]
            fitting = [entry for entry in fitting if entry[1] < inf or not near]
        if not fitting:
            return False
        entries.append(fitting[0])
    return True


KNOWN = [mistakes.EARLY_START, mistakes.FIFO, *mistakes.IN_OFFERS, *mistakes.IN_CORES]


@pytest.mark.parametrize("mistake", KNOWN)
def test_exactly_the_mistakes_that_give_the_whole_answer_are_named(mistake):
    named = 0
    for seed in range(30):
        random, run = Random(seed), ot.problem("walk", 1 + seed % 3, seed).run
        next_entries, entries = faulty_walks(run, mistake), []
        while len(entries) < len(run.points):
            entries.append(random.choice(next_entries(entries)))
        spoilt = entries[:3] + random.sample(entries[3:], len(entries) - 3)
        for written in (entries, entries[:5], spoilt):
            for lists in (1, 2, 3):
                answer = list(zip(*written, strict=True))[:lists]
                verdict = ot.check_order(run, *answer)
                if verdict.position is not None:
                    assert verdict.mistakes == [m for m in KNOWN if can_give(run, m, answer)]
                    if written is entries and lists > 1:
                        assert mistake in verdict.message
                        named += 1
    assert named >= 10


@given(runs(), st.randoms(use_true_random=False))
def test_what_is_named_for_a_shuffled_ordering_gives_it(run, random):
    assume(run.eps > 0)
    answer = [tuple(random.sample(range(len(run.points)), len(run.points)))]
    verdict = ot.check_order(run, *answer)
    assert verdict.ok or verdict.mistakes == [m for m in KNOWN if can_give(run, m, answer)]


def test_a_mistake_that_fits_only_the_first_wrong_entry_is_not_named():
    assert ot.problem("walk", 1, 1).check("A B C D E F G").mistakes == []
    assert mistakes.NEVER_LOWERED in ot.check_order(eight(), "ABC", "inf 3.16 3.16").mistakes
    for rest in (
        ["A B C Z", "inf 3.16 3.16"],
        ["ABC", "inf 3.16 3.16 9"],
        ["ABC", "inf 3.16 3.16 x"],
    ):
        verdict = ot.check_order(eight(), *rest)
        assert (verdict.position, verdict.mistakes) == (2, [])


def test_where_no_mistake_fits_it_does_not_guess():
    verdict = ot.check_order(eight(), "A B C", [inf, 3.16, 2.71])
    assert (verdict.position, verdict.mistakes) == (2, [])
    assert "mistake" not in verdict.message
    assert "max(2, 1.41) = 2" in verdict.message


def test_the_circulating_table():
    ordering, bars = [0, 1, 3, 2, 4, 5, 6, 7, 8, 9], [inf, 1, 1, 1, inf, 1, 1, 1, inf, inf]
    verdict = ot.check_order(ten(), ordering, bars, [1] * 8 + [inf] * 2)
    assert (verdict.ok, verdict.position, verdict.mistakes[0]) == (False, 8, mistakes.EARLY_START)
    assert "(3, 8) was waiting in the queue" in verdict.message


@pytest.mark.parametrize(
    ("answer", "position", "text"),
    [
        (["a, b, c"], None, "Right so far"),
        (["ABC"], None, "5 more points"),
        ([...], None, "Not attempted"),
        ([[]], None, "Not attempted"),
        ([["A", "B", "A"]], 2, "also at position 0"),
        ([["A", "Z"]], 1, "no point 'Z'"),
        ([[0, 8]], 1, "no point 8"),
        ([["A", "B"], [inf]], None, "Right so far"),
        ([["A", "B", ...], [inf, ..., ...], ...], None, "6 more points"),
        (["A B ...", "inf 9"], 1, "not 9"),
        (["A B C E F D G H", "inf 3.16"], None, "reachability list needs 6 more"),
        (["A B C E F D G H", "inf 3.16 2 2 2 3.16 3.16 4 4"], None, "9 values, for 8 points"),
        ([..., "inf 3.16"], None, "ordering first"),
        ([{0, 1}], None, "not a set"),
        ([["A", "B"], [inf, "many"]], 1, "not a number"),
    ],
)
def test_unfinished_and_unreadable_answers(answer, position, text):
    verdict = ot.check_order(eight(), *answer)
    assert (verdict.ok, verdict.position) == (False, position)
    assert text in repr(verdict)


def test_names_that_are_coordinates_in_any_spelling():
    assert ot.check_order(ten(), "(1,1) (2, 1)").heading == "Right so far"
    assert ot.check_order(ten(), [(1, 1), [2, 1]]).heading == "Right so far"


def test_numbers_as_typed():
    assert [read_number(text) for text in ("2,5", " √4", "2*sqrt(9)", "Undefined")] == [
        2.5,
        2,
        6,
        inf,
    ]
    assert matches(2.83, 8**0.5) and matches(2.828, 8**0.5) and matches(0.03, 0.0349)
    assert not (
        matches(2.8, 8**0.5) or matches(0, 0.001) or matches(2e-9, 1e-9) or matches(0.014, 0.012)
    )


def test_a_name_stays_text():
    run = ot.optics({"<b>x</b>": 0, "$y$": 9, "z": 1}, min_pts=2)
    for html in (ot.check_order(run, [2, 1])._repr_html_(), run.table()._repr_html_()):
        assert "<b>x</b>" not in html and "&lt;b&gt;x" in html and "mathjax_ignore" in html


def test_right_core_distances_rule_out_the_other_convention():
    run = ot.optics({"A": 0, "B": 1, "C": 3}, min_pts=2)
    assert mistakes.CONVENTION in ot.check_order(run, "A C").mistakes
    assert mistakes.CONVENTION not in ot.check_order(run, "A C", None, [1, 2]).mistakes


@pytest.mark.parametrize(
    "points",
    [
        ot.Points([1, 0, 2, 3, 4, 7]).standardized(),
        ot.Points([(0, 10), (0, 11), (0, 9)], metric="haversine"),
        [(0, 0), (1, 0), (0.5, 3**0.5 / 2)],
    ],
)
def test_a_tie_that_rounding_breaks_is_still_a_tie(points):
    run = ot.optics(points, min_pts=2)
    assert [ot.check_order(run, [0, second]).position for second in (1, 2)] == [None, None]


def test_natural_ways_to_type_an_answer():
    run = ten()
    assert ot.check_order(run, "0 1 2 3 4 5 6 7 9 8", "inf; 1; 1; 1; inf; 1; 1; 1; 2,83; inf").ok
    assert ot.check_order(run, np.asarray(run.points)[run.ordering]).ok
    assert ot.check_order(ot.optics({"New York": 0, "Rome": 1}, min_pts=2), "Rome, New York").ok


def test_integers_that_look_like_names_are_said_to_be_rows():
    run = ot.optics(ot.Points([0, 1, 3, 9], names="1234"), min_pts=2)
    verdict = ot.check_order(run, [1, 2, 3, 4])
    assert "Integers are rows" in verdict.message and '"1 2 3 4"' in verdict.message
    assert (verdict.ok, verdict.mistakes) == (False, [])
    assert ot.check_order(run, "1 2 3 4").ok and ot.check_order(run, [0, 1, 2, 3]).ok
    assert "no point '0'" in ot.check_order(run, "0 1 2 3").message
    assert "not the smallest" in ot.check_order(run, [0, 2, 1, 3]).message
    roles = ot.homework(ot.dbscan(run.points, 1, 2))
    assert "Integers are rows" in roles.check([1, 2], [], [[1, 2]]).message
    assert roles.check("1 2", "none", "1 2").ok and roles.check([0, 1], [], [[0, 1]]).ok
