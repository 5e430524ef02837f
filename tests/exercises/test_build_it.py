import textwrap
from math import dist, inf

import pytest

from optics_teach.exercises import lesson08 as ex
from optics_teach.exercises import mistakes

PARTS = {"neighbours": ex.first, "core_distance": ex.second, "update": ex.third, "walk": ex.fourth}


def written(name, old="", new=""):
    """The solution as a learner would paste it, with one change."""
    source = textwrap.dedent(PARTS[name].solution().message.split("\n", 1)[1])
    assert old in source
    space = {"dist": dist, "inf": inf}
    exec(source.replace(old, new), space)
    return space[name]


@pytest.mark.parametrize("name", PARTS)
def test_the_shown_solution_passes_and_a_stub_is_not_attempted(name):
    assert PARTS[name].check(written(name)).ok
    assert PARTS[name].check(lambda *_: ...).heading == "Not attempted yet"
    assert "return missing" in PARTS[name].check(lambda *_: None).message


def test_any_tie_order_passes():
    assert ex.fourth.check(written("walk", "(seeds[q], q)", "(seeds[q], -q)")).ok
    assert ex.fourth.check(written("walk", "range(len(points))", "reversed(range(len(points)))")).ok


@pytest.mark.parametrize(
    ("name", "old", "new", "reply"),
    [
        ("neighbours", "<= eps", "< eps", mistakes.STRICT),
        ("neighbours", "<= eps", "<= eps and q != p", "its own neighbourhood"),
        ("neighbours", "<= eps", "<= eps and (q == p or points[q] != points[p])", "duplicate"),
        (
            "core_distance",
            "near.values())[min_pts - 1]",
            "[*near.values(), inf])[min_pts]",
            mistakes.CONVENTION,
        ),
        (
            "core_distance",
            "sorted(near.values())",
            "(sorted(set(near.values())) + [inf] * 9)",
            mistakes.SKIPPED_REPEATS,
        ),
        ("update", "seeds.get(q, inf)", "inf", mistakes.OVERWRITTEN),
        (
            "update",
            "if q not in processed",
            "if q not in processed and q not in seeds",
            mistakes.NEVER_LOWERED,
        ),
        ("update", "max(core, distance)", "distance", mistakes.NO_MAX),
        ("update", "q not in processed", "True", "A processed point"),
        ("walk", "key=lambda q: (seeds[q], q)", "key=list(seeds).index", mistakes.FIFO),
        ("walk", "if seeds:", "seeds = {}\n        if seeds:", mistakes.EARLY_START),
        (
            "walk",
            "if core < inf:",
            "core = core if core < inf else 0\n        if True:",
            mistakes.FROM_BORDER,
        ),
        ("walk", "< len(points):", "< 1:", "stops before"),
        ("walk", "ordering.append(p)", "pass", "still running"),
    ],
)
def test_each_mistake_is_named(name, old, new, reply):
    feedback = PARTS[name].check(written(name, old, new))
    assert not feedback.ok
    assert reply in feedback.message


def test_the_smallest_input_is_shown_with_both_results():
    message = ex.first.check(written("neighbours", "<= eps", "< eps")).message
    assert "neighbours(points=[(0, 0), (1, 0)], p=0, eps=1)" in message
    assert "expected: {0: 0.0, 1: 1.0}" in message
    assert "yours:    {0: 0.0}" in message


def test_an_exception_is_shown_as_the_learners_with_what_it_printed(capsys):
    def core_distance(near, min_pts):
        print("near is", near)
        return sorted(near.values())[min_pts]

    message = ex.second.check(core_distance).message
    assert "Your function raised IndexError" in message
    assert "return sorted(near.values())[min_pts]" in message
    assert "near is {0: 0.0}" in message
    assert capsys.readouterr().out == ""


def test_an_interrupt_gets_through():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ex.fourth.check(interrupted)


def test_compare_draws_the_learners_bars():
    from matplotlib import pyplot

    helpers = [written(name) for name in ("neighbours", "core_distance", "update")]
    assert ex.compare(written("walk"), *helpers).ok
    yours, ours = (ax.collections[0].get_paths()[0].vertices for ax in pyplot.gcf().axes)
    assert yours == pytest.approx(ours)
    assert not ex.compare(written("walk"), *helpers[:2], written("update", "min(", "max(")).ok
