"""What every pencil problem has: a statement, plots, a worked solution and a printed form."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import Ints
from ..algorithms.formatting import coordinates, in_full, listing, setting
from ..algorithms.optics import OpticsRun, optics
from ..algorithms.points import Points
from ..drawing.scene import Plot
from .answers import is_blank, rows_for_names
from .checking import Feedback, Judge, Question, Status, card, combined, judged, show_in_notebook
from .pictures import points_plot

Rows = list[list[str]]
MOST_POINTS = 100
METRICS = {
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance, |Δx| + |Δy|",
    "chebyshev": "Chebyshev distance, the larger of |Δx| and |Δy|",
    "cosine": "cosine distance, 1 − the cosine of the angle at the origin",
    "haversine": "distance on the globe, in km, from latitude and longitude",
}


class Draw(NamedTuple):
    """Random material, from which a kind makes a problem if that would be worth doing."""

    points: Points
    eps: float
    min_pts: int
    count_self: bool
    level: int
    random: np.random.RandomState

    def run(self, algorithm: Any) -> Any:
        return algorithm(self.points, self.eps, self.min_pts, count_self=self.count_self)

    def optics(self, points: Points, eps: float, needed: int) -> OpticsRun:
        """A run by this draw's convention, in which a core point needs so many points in all."""
        return optics(points, eps, needed - (not self.count_self), count_self=self.count_self)


class Part(NamedTuple):
    """One part of a problem, with a right answer as text.

    `credit` gives the score that the part earns in the light of earlier slips. It is passed the
    answers up to this one, and so is the `judge` of a part that `looks_back`.
    """

    label: str
    right: str
    judge: Judge
    credit: Callable[..., float] | None = None
    looks_back: bool = False

    def verdict(self, points: Points, *answers: Any) -> Feedback:
        *earlier, answer = answers
        verdict = judged(partial(self.judge, *earlier) if self.looks_back else self.judge, answer)
        if verdict.ok or is_blank(answer):
            return verdict
        if warning := rows_for_names(points, answer):
            return Feedback(Status.WRONG, warning, verdict.score)
        if self.credit and not any(map(is_blank, earlier)):
            with suppress(ValueError):  # nothing follows from an answer that cannot be read
                return replace(verdict, score=max(verdict.score, self.credit(*answers)))
        return verdict


class Problem(Question):
    """A kind's `generate` makes a problem of a `Draw`, or returns None if it would be dull."""

    title = "Your homework"
    form: str  # how to call `check`

    def __init__(self, run: Any) -> None:
        self.run, self.points, self.name = run, run.points, run.points.name

    def ask(self, **parts: Part) -> None:
        """Set the parts, each under its keyword in `check`."""
        self._asked = list(parts.values())
        self.boxes = {keyword: part.label for keyword, part in parts.items()}
        self.answer = [part.right for part in self._asked]

    def judge(self, *answers: Any) -> Feedback | str | None:
        verdicts = [
            part.verdict(self.points, *answers[: k + 1]) for k, part in enumerate(self._asked)
        ]
        return combined(self.parts, verdicts) if len(verdicts) > 1 else verdicts[0]

    @abstractmethod
    def task(self) -> str: ...

    @abstractmethod
    def working(self) -> list[str]:
        """The worked solution. An indented line is part of a table."""

    @property
    def plots(self) -> list[Plot]:
        """What the question shows."""
        return [points_plot(self.points)]

    def picture(self, *answers: Any) -> list[Plot]:
        return self.plots

    def blank_tables(self) -> list[Rows]:
        """What a worksheet leaves to fill in."""
        return [[[part, ""] for part in self.parts]]

    def given(self) -> str:
        eps, exactly = self.run.eps, ""
        # With ε rounded, nobody could tell whether a point at that very distance is inside.
        if setting(eps) != in_full(eps):
            is_root = eps < 1000 and isclose(eps**2, round(eps**2), rel_tol=1e-12)
            exactly = f" More exactly, ε is {f'√{eps**2:.0f}' if is_root else in_full(eps)}."
        return f"{self.the_points()}{self.run.density}.{exactly}"

    def the_points(self) -> str:
        """The points and their metric, ready for the settings to follow."""
        points, names = self.points, list(map(self.name, range(len(self.points))))
        if points.metric == "table":
            columns = [
                [name, *map(setting, points.space.distances_from(row))]
                for row, name in enumerate(names)
            ]
            return "\n".join(["The distances are:", *sideways(["", *names], columns), ""])
        places = [coordinates(place) for place in np.asarray(points)]
        named = [f"{name}\xa0{at}" for name, at in zip(names, places, strict=True)]
        listed = listing(places if names == places else named, most=MOST_POINTS)
        return f"The points are {listed}.\nUse {METRICS[points.metric]}. "

    def tie_rule(self) -> str:
        names = [name.lower() for name in self.points.names or ()]
        alphabetical = names and names == sorted(names) and all(map(str.isalpha, names))
        rule = "in alphabetical order" if alphabetical else "in the order given"
        if not self.run.prefer:
            return rule
        preferred = ", ".join(map(self.name, self.run.prefer))
        if len(self.run.prefer) == len(self.points):
            return f"in the order {preferred}"
        return f"with {preferred} first, and the rest {rule}"

    @property
    def statement(self) -> str:
        return f"{self.given()}\n{self.task()}"

    question = statement

    def solution(self) -> Feedback:
        message = "\n".join(["", *self.working()])
        return Feedback(Status.SOLUTION, message, plots=self.picture(*self.answer))

    def names(self, rows: Any) -> str:
        """'A, B and C', or 'none'."""
        return listing([self.name(int(row)) for row in rows], most=MOST_POINTS) or "none"

    def clusters(self, labels: Ints) -> list[str]:
        members = [self.names(np.flatnonzero(labels == k)) for k in range(labels.max() + 1)]
        lines = [f"Cluster {label}: {names}." for label, names in enumerate(members)]
        return [*lines, f"Noise: {self.names(np.flatnonzero(labels < 0))}."]

    def _with_form(self) -> str:
        return f"\n{self.statement}\nAnswer in this form:\n  {self.form}"

    def __repr__(self) -> str:
        return f"{self.title}.{self._with_form()}"

    def _repr_html_(self) -> str:
        return card(self.title, self._with_form())

    def _ipython_display_(self) -> None:
        show_in_notebook(self, self.plots)


def lettered(parts: list[Part]) -> dict[str, Part]:
    """Parts under the keywords a, b, c and so on, which their labels show too."""
    pairs = zip("abcdefgh", parts, strict=False)
    return {k: part._replace(label=f"({k}) {part.label}") for k, part in pairs}


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table, as indented lines."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def sideways(heads: list[str], columns: Rows) -> list[str]:
    """A table with its headings at the left, a dozen columns at a time."""
    blocks = [[heads, *columns[at : at + 12]] for at in range(0, len(columns), 12)]
    return [line for block in blocks for line in aligned(list(zip(*block, strict=True)))]
