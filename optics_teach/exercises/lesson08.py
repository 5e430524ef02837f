"""Lesson 8: checking the four functions with which a learner builds OPTICS."""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import inf
from random import Random
from typing import Any

import numpy as np

from ..algorithms.optics import optics
from ..data.datasets import mixed_blobs
from ..drawing.reachability import height_axis
from . import code_mistakes, model_answers
from .answers import is_blank, read_number
from .checking import Feedback, Status
from .code_mistakes import Case, Fits, is_walk, same
from .orderings import WrittenWalk, check_order
from .pictures import bars_plot
from .trial import Outcome, trial

MOST_LINES = 50_000  # for one call on at most eight points
HELPERS = {name: getattr(model_answers, name) for name in ("neighbours", "core_distance", "update")}
NOT_ATTEMPTED = Feedback(Status.BLANK, "Replace return ... with your code, and run the cell again.")


@dataclass(frozen=True, repr=False)
class Function:
    """One function to write. `cases` come smallest first, so the first failure is the smallest."""

    model: Callable[..., Any]
    cases: Callable[[], Iterator[Case]]
    fault: Callable[[Case, Any, Any], str | None]  # of the case, the result and the right result
    mistakes: dict[str, Fits]
    clue: str
    parts: tuple[str, ...] = ()  # the answer is a function, and goes in no box

    @property
    def question(self) -> str:
        return f"Write {self.model.__name__}, then use check, hint or solution."

    def check(self, function: Any = ..., *more: Any) -> Feedback:
        name, cases = self.model.__name__, list(self.cases())
        if is_blank(function):
            return NOT_ATTEMPTED
        if more or not callable(function):
            advice = f"Pass the function itself, without calling it: check({name})."
            return Feedback(Status.WRONG, advice)
        for case in cases:
            outcome = trial(function, case, MOST_LINES)
            if outcome.result is ...:
                return NOT_ATTEMPTED
            expected = self.model(**copy.deepcopy(case))
            if fault := outcome.trouble or self.fault(case, outcome.result, expected):
                causes = [] if outcome.trouble else self._causes(function, cases)
                return _report(name, case, outcome, expected, fault, causes)
        return Feedback(Status.RIGHT, f"Your {name} passes on all {len(cases)} inputs.", 1.0)

    def _causes(self, function: Callable[..., Any], cases: list[Case]) -> list[str]:
        """The mistakes that give what this function gives, on every input."""
        suspects = code_mistakes.ANY_FUNCTION | self.mistakes
        for case in cases:
            result, trouble, _ = trial(function, case, MOST_LINES)
            if trouble or not suspects:
                return []
            suspects = {name: fits for name, fits in suspects.items() if fits(case, result)}
        return list(suspects)

    def hint(self) -> Feedback:
        return Feedback(Status.HINT, self.clue)

    def solution(self) -> Feedback:
        """The model answer without its type annotations, ready to paste."""
        tree = _WithoutAnnotations().visit(ast.parse(inspect.getsource(self.model)))
        lines = ast.unparse(ast.fix_missing_locations(tree)).split("\n")
        return Feedback(Status.SOLUTION, "\n  ".join(["One way to write it:", *lines]))

    def __repr__(self) -> str:
        return self.question


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], node.value or ast.Constant(None))


def _report(
    name: str, case: Case, outcome: Outcome, expected: Any, fault: str, causes: list[str]
) -> Feedback:
    shown = [key if callable(value) else f"{key}={value!r}" for key, value in case.items()]
    lines = [
        fault,
        *(f"On every input, your results fit {cause}." for cause in causes),
        "The smallest input that we found to show it:",
        f"  {name}({', '.join(shown)})",
        f"  expected: {expected!r}",
    ]
    if not outcome.trouble:
        lines.append(f"  yours:    {outcome.result!r:.300}")
    if outcome.printed:
        lines += ["It printed:", *(f"  {line:.200}" for line in outcome.printed.splitlines()[:10])]
    return Feedback(Status.WRONG, "\n".join(lines), mistakes=causes)


def _settings() -> list[tuple[list[tuple[int, int]], float]]:
    """Every set of up to three points on a short line, then seeded ones in the plane; and ε."""
    lines = [xs for size in (0, 1, 2) for xs in product((1, 2, 3, 0), repeat=size)]
    sets, random = [[(0, 0), *((x, 0) for x in xs)] for xs in lines], Random(0)
    for size, _ in product(range(2, 9), range(8)):
        sets.append([(int(5 * random.random()), int(4 * random.random())) for _ in range(size)])
    return list(product(sorted(sets, key=len), (1, 2, 2.5, inf)))


def _neighbour_cases() -> Iterator[Case]:
    for points, eps in _settings():
        for p in sorted({0, len(points) // 2, len(points) - 1}):
            yield {"points": points, "p": p, "eps": eps}


def _core_cases() -> Iterator[Case]:
    nears = [model_answers.neighbours(**case) for case in _neighbour_cases()]
    different = {str(near): near for near in nears}.values()
    for near, min_pts in product(sorted(different, key=len), (1, 2, 3, 4, 5)):
        yield {"near": near, "min_pts": min_pts}


def _update_cases() -> Iterator[Case]:
    """One neighbour, with its key, its distance and the core distance in every order; then more."""
    yield {"seeds": {}, "near": {0: 0.0}, "core": 0.0, "processed": [0]}
    values = (2.0, 1.0, 3.0, 1.5, 0.0)
    for key, distance, core in product((None, *values), values, values):
        seeds = {} if key is None else {1: key}
        yield {"seeds": seeds, "near": {0: 0.0, 1: distance}, "core": core, "processed": [0]}
    random = Random(0)
    for size, _ in product(range(3, 8), range(12)):
        p, *others = sorted(range(size), key=lambda _: random.random())
        processed = [q for q in others if random.random() < 0.3] + [p]
        waiting = [q for q in others if q not in processed and random.random() < 0.6]
        rows = [q for q in range(size) if q == p or random.random() < 0.8]
        seeds = {q: 4 * random.random() for q in waiting}
        near = {q: 0.0 if q == p else 4 * random.random() for q in rows}
        core = sorted(near.values())[len(near) // 2]
        yield {"seeds": seeds, "near": near, "core": core, "processed": processed}


def _walk_cases() -> Iterator[Case]:
    for (points, eps), min_pts in product(_settings(), (2, 3, 1, 4)):
        if min_pts in (2, 3) or eps == 2:
            yield {"points": points, "eps": eps, "min_pts": min_pts} | HELPERS


def _differs(_: Case, given: Any, right: Any) -> str | None:
    if same(given, right):
        return None
    if isinstance(right, dict) and not isinstance(given, dict):
        return "The result must be a dict, with rows as its keys."
    return "The result is not the expected one."


def _walk_fault(case: Case, given: Any, _: Any = None) -> str | None:
    if not is_walk(given):
        return "The result must be two lists of one length: the rows, and their reachabilities."
    ordering, bars = given
    run = WrittenWalk(optics(case["points"], case["eps"], case["min_pts"]), ordering).run
    verdict = check_order(run, ordering, bars)
    if verdict.status is Status.WRONG:
        return verdict.message.split("\n")[0]  # what is wrong, but not a guess from one input
    if len(ordering) < len(case["points"]):
        return "The ordering stops before every point is in it."
    if not all(map(same, bars, run.reachability_list)):
        return "Each reachability must be its key as it stands, not rounded, and inf if undefined."
    return None


first = Function(
    model_answers.neighbours,
    _neighbour_cases,
    _differs,
    code_mistakes.NEIGHBOURS,
    "Loop over q in range(len(points)), and keep q if dist(points[p], points[q]) <= eps.",
)
second = Function(
    model_answers.core_distance,
    _core_cases,
    _differs,
    code_mistakes.CORE_DISTANCE,
    "Sort near.values(). The point itself is first, at index 0, so which index is the min_pts-th?",
)
third = Function(
    model_answers.update,
    _update_cases,
    _differs,
    code_mistakes.UPDATE,
    "seeds.get(q, inf) is the key of q, even if q is not in the queue yet. Use min and max "
    "once each.",
)
fourth = Function(
    model_answers.walk,
    _walk_cases,
    _walk_fault,
    code_mistakes.WALK,
    "min(seeds, key=seeds.get) is the row with the smallest key. seeds.pop(p, inf) removes p and "
    "gives its reachability, which is inf on a fresh start.",
)


def compare(walk: Any, neighbours: Any, core_distance: Any, update: Any) -> Feedback:
    """The plot from the learner's four functions beside the package's, on 300 points."""
    run = optics(mixed_blobs(), eps=2, min_pts=5)
    functions = {"neighbours": neighbours, "core_distance": core_distance, "update": update}
    case = {"points": list(map(tuple, np.asarray(run.points).tolist())), "eps": 2, "min_pts": 5}
    parts = zip((first, second, third, fourth), (*functions.values(), walk), strict=True)
    checks = {part.model.__name__: part.check(function) for part, function in parts}
    yours: list[float] = []
    if NOT_ATTEMPTED in checks.values():
        status, message = Status.BLANK, "Write all four functions, then run this cell again."
    else:
        result, trouble, _ = trial(walk, case | functions, 20_000_000)
        yours = [abs(read_number(bar)) for bar in result[1]][:300] if is_walk(result) else []
        faults = [
            f"Your {name} fails its own check. Mend that first.\n{check.message}"
            for name, check in checks.items()
            if not check.ok
        ]
        fault = faults[0] if faults else trouble or _walk_fault(case, result)
        status = Status.WRONG if fault else Status.RIGHT
        message = fault or "You have written OPTICS."
    heights = height_axis(run.reachability)
    plots = [
        bars_plot(np.array(yours), 300, heights, "yours" if yours else "yours will appear here"),
        bars_plot(run.reachability_list, 300, heights, "optics_teach"),
    ]
    passed = sum(check.ok for check in checks.values()) + (status is Status.RIGHT)
    return Feedback(status, message, passed / 5, plots)
