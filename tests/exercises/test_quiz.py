from hypothesis import given
from hypothesis import strategies as st

import optics_teach as ot
from optics_teach.exercises import mistakes
from optics_teach.exercises.quiz import Quiz
from tests.support import eight, inf, runs, table_of


@given(runs(), st.randoms(use_true_random=False))
def test_playing_on_paper_gets_full_marks_and_the_walk_follows(run, random):
    quiz, table, ordering, seeds = Quiz(run), table_of(run.points), [], {}
    while len(ordering) < len(table):
        tied = [q for q in seeds if seeds[q] == min(seeds.values())]
        p = random.choice(tied or [q for q in range(len(table)) if q not in ordering])
        assert quiz.answer(p).ok
        ordering.append(p)
        seeds.pop(p, None)
        near = sorted(d for d in table[p] if d <= run.eps) + [inf] * 9
        core = near[run.density.needed - 1]
        assert quiz.answer(f"{core:.2f}").ok
        for q, distance in enumerate(table[p]):
            if core < inf and distance <= run.eps and q not in ordering:
                seeds[q] = min(seeds.get(q, inf), max(core, distance))
        while quiz.asking == "key":
            assert quiz.answer(seeds[quiz.subject]).ok
    assert (quiz.asking, quiz.step) == (None, quiz.run.last_step)
    assert quiz.run.ordering.tolist() == ordering
    assert quiz.right_first_time == quiz.asked


def test_a_wrong_answer_is_explained_without_giving_the_right_one():
    quiz = Quiz(eight(), step=5)
    assert "key of C" in quiz.question
    feedback = quiz.answer("3.16")
    assert mistakes.NEVER_LOWERED in feedback.message
    assert mistakes.NEVER_LOWERED in ot.check_order(eight(), "ABC", [inf, 3.16, 3.16]).message
    assert "2" not in feedback.message and "key of C" in quiz.question
    assert quiz.answer("many").heading == "Not yet" and quiz.mistakes[mistakes.NEVER_LOWERED] == 1
    assert quiz.answer("2").ok
    assert (
        quiz.reveal().message == "D is offered max(2, 3.61) = 3.61, which does not beat its 3.16."
    )
    assert quiz.answer("2").ok
    assert quiz.score == "Right first time: 1 of 3."


def test_one_answer_is_put_down_only_to_a_mistake_in_that_step():
    # After A and B, D has waited as long as C, with a larger key. H has had no offer.
    for point, fitting in {"D": [mistakes.FIFO], "H": [mistakes.EARLY_START], "A": []}.items():
        quiz = Quiz(eight(), step=6)
        assert not quiz.answer(point).ok and list(quiz.mistakes) == fitting
    # D has the key 3.16, and B offers it 3.61.
    for key, fitting in {3.61: [mistakes.OVERWRITTEN], 1: []}.items():
        quiz = Quiz(eight(), step=5)
        quiz.reveal()
        assert not quiz.answer(key).ok and list(quiz.mistakes) == fitting
