import ast
import copy
import random
import subprocess
import sys
import textwrap
from math import dist, inf

import pytest

from optics_teach.exercises import lesson08 as ex
from optics_teach.exercises import mistakes
from optics_teach.exercises.trial import trial
from tests.support import on_paper

PARTS = {"neighbours": ex.first, "core_distance": ex.second, "update": ex.third, "walk": ex.fourth}


def source_of(name):
    return textwrap.dedent(PARTS[name].solution().message.split("\n", 1)[1])


def defined(name, source):
    space = {"dist": dist, "inf": inf}
    exec(source, space)
    return space[name]


def written(name, old="", new=""):
    """The solution as a learner would paste it, with one change."""
    assert old in source_of(name)
    return defined(name, source_of(name).replace(old, new))


@pytest.mark.parametrize("name", PARTS)
def test_the_shown_solution_passes_and_a_stub_is_not_attempted(name):
    assert PARTS[name].check(written(name)).ok
    assert PARTS[name].check(lambda *_: ...).heading == "Not attempted yet"
    assert "missing return" in PARTS[name].check(lambda *_: None).message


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
        (
            "neighbours",
            "dist(points[p], points[q])",
            "sum((a - b) ** 2 for a, b in zip(points[p], points[q]))",
            "missing square root",
        ),
        ("neighbours", "range(len(points))", "[0]", "return inside the loop"),
        ("core_distance", "sorted(", "list(", "missing sort"),
        ("core_distance", "return inf", "return None", "None for undefined"),
        (
            "update",
            "seeds[q] = min(seeds.get(q, inf), max(core, distance))",
            "if q not in seeds or distance < seeds[q]: seeds[q] = max(core, distance)",
            "a key can rise",
        ),
        ("update", "seeds.get(q, inf)", "inf", mistakes.OVERWRITTEN),
        (
            "update",
            "if q not in processed",
            "if q not in processed and q not in seeds",
            mistakes.NEVER_LOWERED,
        ),
        ("update", "max(core, distance)", "distance", mistakes.NO_MAX),
        ("update", "q not in processed", "True", "offers to processed points"),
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
    assert all(reply in mistake for mistake in feedback.mistakes)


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
    helpers = [written(name) for name in ("neighbours", "core_distance", "update")]
    feedback = ex.compare(written("walk"), *helpers)
    yours, ours = (plot.find("bars", "bar")[0].values("y") for plot in feedback.plots)
    assert feedback.ok and yours == pytest.approx(ours)
    assert len(ex.compare(lambda *_: ..., *helpers).plots) == 2


def test_compare_gives_no_praise_while_a_helper_fails():
    """On the 300 points no distance is exactly ε, so this slip does not show there."""
    helpers = [
        written("neighbours", "<= eps", "< eps"),
        written("core_distance"),
        written("update"),
    ]
    feedback = ex.compare(written("walk"), *helpers)
    assert not feedback.ok and "Your neighbours fails" in feedback.message


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("neighbours", "<= eps", "<= eps - 0.5"),
        ("neighbours", "<= eps", "<= eps and q != 1"),
        ("core_distance", "[min_pts - 1]", "[-1]"),
        ("core_distance", "< min_pts", "<= min_pts"),
        ("update", "max(core, distance)", "core"),
        ("walk", "min(seeds,", "max(seeds,"),
        ("walk", "seeds.pop(p, inf)", "round(seeds.pop(p, inf), 2)"),
    ],
)
def test_a_fault_that_only_looks_like_a_known_one_gets_no_cause(name, old, new):
    feedback = PARTS[name].check(written(name, old, new))
    assert (feedback.ok, feedback.mistakes) == (False, [])
    assert "fit" not in feedback.message and "expected:" in feedback.message


SWAPS = {
    ast.Lt: [ast.LtE, ast.Gt, ast.Eq, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.NotIn: [ast.In],
    ast.Sub: [ast.Add, ast.Mult],
}
NAMES = {
    "min": ["max"],
    "max": ["min"],
    "sorted": ["list", "lambda values: sorted(set(values))"],
    "inf": ["0", "3", "None"],
    "p": ["0", "q"],
    "q": ["0", "p"],
    "eps": ["inf", "int(min(eps, 99))"],
    "core": ["0", "distance"],
    "distance": ["core", "round(distance, 2)", "int(distance)"],
    "min_pts": ["2", "min(min_pts, 3)"],
    "seeds": ["{}"],
    "processed": ["processed[:1]", "processed[-1:]"],
    "ordering": ["[]", "ordering[-1:]"],
}


def variants(node):
    """Each node that one small change makes of this one."""
    if type(node) in SWAPS:
        yield from (other() for other in SWAPS[type(node)])
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield from (ast.parse(text, mode="eval").body for text in NAMES.get(node.id, []))
    elif isinstance(node, ast.Constant):
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
    elif isinstance(node, ast.Assign | ast.Expr | ast.Return | ast.If):
        yield ast.Pass()
    if isinstance(node, ast.If):
        yield ast.If(ast.Constant(True), node.body, [])
    if isinstance(node, ast.For | ast.While):
        yield type(node)(**vars(node) | {"body": [*node.body, ast.Break()]})
    for field, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for k, child in enumerate(children):
            for new in variants(child) if isinstance(child, ast.AST) else []:
                changed = [*children[:k], new, *children[k + 1 :]]
                mutant = copy.copy(node)
                setattr(mutant, field, changed if isinstance(value, list) else new)
                yield mutant


def other_inputs(name):
    """Larger than the checker's, and with no ties, so that there is one right walk."""
    draw = random.Random(1)
    for _ in range(60):
        points = [(draw.uniform(-4, 4), draw.uniform(-4, 4)) for _ in range(12)]
        p, eps, min_pts = draw.randrange(12), draw.uniform(1, 6), draw.randint(1, 6)
        near = ex.HELPERS["neighbours"](points, p, eps)
        seeds = {q: draw.uniform(0, 6) for q in range(4, 9) if q != p}
        yield {
            "neighbours": {"points": points, "p": p, "eps": eps},
            "core_distance": {"near": near, "min_pts": min_pts},
            "update": {"seeds": seeds, "near": near, "core": eps / 2, "processed": [0, 1, p]},
            "walk": {"points": points, "eps": eps, "min_pts": min_pts} | ex.HELPERS,
        }[name]


def is_right(name, case, result):
    if name != "walk":
        return result == PARTS[name].model(**copy.deepcopy(case))
    table = [[dist(p, q) for q in case["points"]] for p in case["points"]]

    def as_the_learner(rows):
        return min(rows, key=result[0].index)

    return result == on_paper(table, case["eps"], case["min_pts"], as_the_learner)[:2]


@pytest.mark.parametrize("name", PARTS)
def test_every_mutant_that_passes_is_right_on_other_inputs(name):
    mutants = [ast.unparse(tree) for tree in variants(ast.parse(source_of(name)))]
    survivors = [source for source in mutants if PARTS[name].check(defined(name, source)).ok]
    assert len(survivors) < len(mutants) / 5
    for source in survivors:
        for case in other_inputs(name):
            assert is_right(name, case, trial(defined(name, source), case, 99_999).result), source


LOOPS = [
    "while True:\n  try:\n   x = 1\n  except:\n   pass",
    "while True:\n  try:\n   while True: x = 1\n  except BaseException:\n   continue",
    "try:\n  while True: x = 1\n except:\n  return {0: 0.0}",
    "def inner():\n  try:\n   while True: x = 1\n  except: pass\n while True: inner()",
]
GUARDED = f"""
from optics_teach.exercises import lesson08 as ex, model_answers
import sys
for loop in {LOOPS!r}:
    exec("def endless(*_):\\n " + loop)
    assert "still running" in ex.first.check(endless).message, loop
    assert sys.gettrace() is None
assert "pandas" not in sys.modules
def with_pandas(near, min_pts):
    import pandas
    return sorted(near.values())[min_pts - 1] if len(near) >= min_pts else float("inf")
assert ex.second.check(with_pandas).ok
"""


def test_the_loop_guard_survives_a_bare_except_and_lets_a_library_load():
    subprocess.run([sys.executable, "-c", GUARDED], check=True, timeout=60)
