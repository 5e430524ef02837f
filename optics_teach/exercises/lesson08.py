"""Lesson 8: checking the four functions with which a learner builds OPTICS."""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import inf, isclose
from random import Random
from typing import Any

import numpy as np

from ..algorithms.checks import is_number
from ..algorithms.optics import optics
from ..data.datasets import mixed_blobs
from ..drawing.reachability import bars, empty_plot, height_axis
from . import mistakes, model_answers
from .checking import Feedback
from .orderings import check_order
from .trial import Outcome, call_text, trial

Case = dict[str, Any]
HELPERS = {name: getattr(model_answers, name) for name in ("neighbours", "core_distance", "update")}
NOT_ATTEMPTED = Feedback(
    "Not attempted yet", "Replace return ... with your code, and run the cell again."
)


@dataclass(frozen=True, repr=False)
class Part:
    """One function to write. `cases` come smallest first, so the first failure is the smallest."""

    model: Callable[..., Any]
    cases: Callable[[], Iterator[Case]]
    fault: Callable[[Case, Any, Any], str | None]  # of the case, the result and the right result
    clue: str
    parts: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        return repr(self)

    def check(self, function: Any = ...) -> Feedback:
        name, tried = self.model.__name__, 0
        if function is ...:
            return NOT_ATTEMPTED
        if not callable(function):
            return Feedback(
                "Not yet", f"Pass the function itself, without calling it: check({name})."
            )
        for case in self.cases():
            tried += 1
            outcome = trial(function, case, 100_000)
            if outcome.result is ...:
                return NOT_ATTEMPTED
            expected = trial(self.model, case, 100_000).result
            if fault := outcome.trouble or self.fault(case, outcome.result, expected):
                return _report(call_text(name, case), outcome, expected, fault)
        return Feedback("Right", f"Your {name} passes on all {tried} inputs.")

    def hint(self) -> Feedback:
        return Feedback("Hint", self.clue)

    def solution(self) -> Feedback:
        """The model answer without its type annotations, ready to paste."""
        tree = _Untyped().visit(ast.parse(inspect.getsource(self.model)))
        lines = ast.unparse(ast.fix_missing_locations(tree)).split("\n")
        return Feedback("Solution", "\n  ".join(["One way to write it:", *lines]))

    def __repr__(self) -> str:
        return f"Write {self.model.__name__}, then use check, hint or solution."


class _Untyped(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], node.value or ast.Constant(None))


def _report(call: str, outcome: Outcome, expected: Any, fault: str) -> Feedback:
    lines = [
        "The smallest input that we found to show it:",
        f"  {call}",
        f"  expected: {expected!r}",
    ]
    if not outcome.trouble:
        lines.append(f"  yours:    {outcome.result!r:.300}")
        if outcome.result is None:
            fault = "It returned None. Is a return missing?"
    if outcome.printed:
        lines += ["It printed:", *(f"  {line:.200}" for line in outcome.printed.splitlines()[:10])]
    return Feedback("Not yet", "\n".join([fault, *lines]))


def _point_sets() -> Iterator[list[tuple[int, int]]]:
    """Every set of up to three points on a short line, then seeded ones in the plane."""
    for size in (1, 2, 3):
        yield from (
            [(0, 0), *((x, 0) for x in xs)] for xs in product((1, 2, 3, 0), repeat=size - 1)
        )
    random = Random(0)
    for size, _ in product(range(2, 9), range(8)):
        yield [(int(5 * random.random()), int(4 * random.random())) for _ in range(size)]


def _settings() -> list[tuple[list[tuple[int, int]], float]]:
    return list(product(sorted(_point_sets(), key=len), (1, 2, inf)))


def _same(given: Any, right: Any) -> bool:
    if isinstance(right, dict):
        keys = isinstance(given, dict) and given.keys() == right.keys()
        return keys and all(_same(given[key], right[key]) for key in right)
    return is_number(given) and isclose(given, right, rel_tol=1e-9)


def _neighbour_cases() -> Iterator[Case]:
    for points, eps in _settings():
        for p in sorted({0, len(points) - 1}):
            yield {"points": points, "p": p, "eps": eps}


def _neighbours_fault(case: Case, given: Any, right: dict[int, float]) -> str | None:
    if not isinstance(given, dict):
        return "Return a dict, from each neighbour's row to its distance."
    for q in sorted(right.keys() - given.keys()):
        if q == case["p"]:
            return "A point is in its own neighbourhood, at distance 0."
        if right[q] == 0:
            return (
                f"Row {q} is a duplicate of p, and still a separate point. Tell points apart "
                "by row."
            )
        if right[q] == case["eps"]:
            return f"Row {q} is missing. This fits using {mistakes.STRICT}."
    return None if _same(given, right) else "The rows or their distances differ."


def _core_cases() -> Iterator[Case]:
    nears = {
        str(near): near
        for near in (HELPERS["neighbours"](ps, len(ps) - 1, eps) for ps, eps in _settings())
    }
    for near, min_pts in product(sorted(nears.values(), key=len), (1, 2, 3, 4)):
        yield {"near": near, "min_pts": min_pts}


def _core_fault(case: Case, given: Any, right: float) -> str | None:
    near, min_pts, model = case["near"], case["min_pts"], model_answers.core_distance
    if _same(given, right):
        return None
    if _same(given, model(dict(enumerate(set(near.values()))), min_pts)):
        return f"This fits {mistakes.SKIPPED_REPEATS}."
    if _same(given, model(near, min_pts + 1)):
        return f"This fits {mistakes.CONVENTION}. Here the point itself counts, and it is in near."
    return "The core distance is the min_pts-th smallest distance, or inf if there are too few."


def _update_cases() -> Iterator[Case]:
    yield {"seeds": {}, "near": {0: 0.0}, "core": 0.0, "processed": [0]}
    for key, distance, core in product((None, 1.0, 2.0, 3.0), (2.0, 1.0, 3.0), (2.0, 1.0)):
        seeds = {1: key} if key else {}
        yield {"seeds": seeds, "near": {0: 0.0, 1: distance}, "core": core, "processed": [0]}
    near = {0: 1.0, 1: 0.0, 2: 3.0, 3: 1.0}
    yield {"seeds": {4: 5.0, 3: 4.0}, "near": near, "core": 2.0, "processed": [0, 1]}


def _update_fault(case: Case, given: Any, right: dict[int, float]) -> str | None:
    if _same(given, right):
        return None
    if not isinstance(given, dict):
        return "Return the seeds: a dict from row to key."
    if given.keys() & case["processed"]:
        return "A processed point gets no offer, and p itself is one."
    for q, distance in case["near"].items():
        old, offer = case["seeds"].get(q), max(case["core"], distance)
        fits = {mistakes.OVERWRITTEN: offer, mistakes.NEVER_LOWERED: old, mistakes.NO_MAX: distance}
        if q in right and q in given and not _same(given[q], right[q]):
            for mistake, value in fits.items():
                if value is not None and _same(given[q], value):
                    return f"This fits {mistake}."
    return "Each unprocessed neighbour keeps the smaller of its key and max(core, distance)."


def _walk_cases() -> Iterator[Case]:
    for (points, eps), min_pts in product(_settings(), (2, 3)):
        yield {"points": points, "eps": eps, "min_pts": min_pts} | HELPERS


def _walk_fault(case: Case, given: Any, _: Any) -> str | None:
    if not (
        isinstance(given, tuple | list) and len(given) == 2 and all(np.ndim(x) == 1 for x in given)
    ):
        return "Return two lists: the ordering, and the reachability list."
    verdict = check_order(optics(case["points"], case["eps"], case["min_pts"]), *given)
    if verdict.ok:
        return None
    short = len(given[0]) == len(given[1]) and verdict.position is None
    return "The ordering stops before every point is in it." if short else verdict.message


first = Part(
    model_answers.neighbours,
    _neighbour_cases,
    _neighbours_fault,
    "Loop over q in range(len(points)), and keep q if dist(points[p], points[q]) <= eps.",
)
second = Part(
    model_answers.core_distance,
    _core_cases,
    _core_fault,
    "Sort near.values(). The point itself is first, at index 0, so which index is the min_pts-th?",
)
third = Part(
    model_answers.update,
    _update_cases,
    _update_fault,
    "seeds.get(q, inf) is the key of q, even if q is not in the queue yet. Use min and max "
    "once each.",
)
fourth = Part(
    model_answers.walk,
    _walk_cases,
    _walk_fault,
    "min(seeds, key=seeds.get) is the row with the smallest key. seeds.pop(p, inf) removes p and "
    "gives its reachability, which is inf on a fresh start.",
)


def compare(walk: Any, neighbours: Any, core_distance: Any, update: Any) -> Feedback:
    """The plot from the learner's four functions beside the package's, on 300 points."""
    run = optics(mixed_blobs(), eps=2, min_pts=5)
    helpers = {"neighbours": neighbours, "core_distance": core_distance, "update": update}
    case = {"points": list(map(tuple, np.asarray(run.points).tolist())), "eps": 2, "min_pts": 5}
    parts = zip((first, second, third, fourth), (*helpers.values(), walk), strict=True)
    if any(part.check(function) is NOT_ATTEMPTED for part, function in parts):
        return Feedback("Not attempted yet", "Write all four functions, then run this cell again.")
    outcome = trial(walk, case | helpers, 20_000_000)
    if fault := outcome.trouble or _walk_fault(case, outcome.result, None):
        return Feedback("Not yet", fault)
    plots = []
    for label, heights in (("yours", outcome.result[1]), ("optics_teach", run.reachability_list)):
        plots.append(empty_plot(len(heights), height_axis(run.reachability), label))
        rows = np.arange(len(heights))
        plots[-1].marks = bars(rows, np.array(heights), rows)
    return Feedback("Right", "You have written OPTICS.", plots=plots)
