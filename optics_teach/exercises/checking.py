"""Check, hint, solution: what every exercise of the course offers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from ..drawing.scene import Plot

CODE = "background:none;padding:0;white-space:pre-wrap"
COLOURS = {"Right": "#009e73", "Not yet": "#d55e00"}


@dataclass(frozen=True)
class Feedback:
    """A short note to the learner. `ok` is True only for a right answer."""

    heading: str
    message: str
    plots: list[Plot] = field(default_factory=list, kw_only=True)

    @property
    def ok(self) -> bool:
        return self.heading == "Right"

    def __repr__(self) -> str:
        return f"{self.heading}. {self.message}".replace(" \n", "\n")

    def _repr_html_(self) -> str:
        # An indented line belongs to code or a table, whose columns must line up.
        lines = [
            f'<code style="{CODE}">{escape(line[2:])}</code>'
            if line.startswith("  ")
            else escape(line)
            for line in self.message.split("\n")
        ]
        style = (
            f"border-left:4px solid {COLOURS.get(self.heading, '#8a8a8a')};padding:4px 10px;"
            "white-space:pre-wrap;max-width:60em"
        )
        body = "\n".join(lines)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
            f"<b>{self.heading}.</b> {body}</div>"
        )


NOT_ATTEMPTED = Feedback(
    "Not attempted yet", "Replace ... with your answer and run the cell again."
)


def is_blank(answer: Any) -> bool:
    """True while a `...` is left anywhere in the answer."""
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(map(is_blank, answer))
    return answer is ... or (isinstance(answer, str) and not answer.strip())


def judged(answer: Any, find_fault: Callable[[], Feedback | str | None], why: str) -> Feedback:
    """An answer that cannot be read is not an error: the learner is told what was expected."""
    if is_blank(answer):
        return NOT_ATTEMPTED
    try:
        fault = find_fault()
    except ValueError as error:
        fault = str(error)
    if isinstance(fault, Feedback):
        return fault
    return Feedback("Not yet", fault) if fault else Feedback("Right", why)


@dataclass(frozen=True, repr=False)
class Exercise:
    """One question. `judge` takes the learner's answer and says what is wrong with it, or returns
    None if nothing is. It may raise ValueError for an answer that it cannot read.

    >>> double = Exercise("What is 2 × 2?", lambda x: None if x == 4 else "Count again.",
    ...                   clue="Add 2 and 2.", answer=4, why="Two twos make four.")
    >>> double.check(5)
    Not yet. Count again.
    >>> double.check(4)
    Right. Two twos make four.
    """

    question: str
    judge: Callable[[Any], Feedback | str | None]
    clue: str
    answer: Any  # as the learner would type it
    why: str
    run: Any = field(default=None, kw_only=True)  # the run that the question is about, if any

    parts: tuple[str, ...] = field(default=("Your answer",), kw_only=True)

    def check(self, answer: Any = ..., *more: Any) -> Feedback:
        answer = [answer, *more] if more else answer
        return judged(answer, lambda: self.judge(answer), self.why)

    def hint(self) -> Feedback:
        return Feedback("Hint", self.clue)

    def solution(self) -> Feedback:
        return Feedback("Solution", f"{self.why}\n  {self.answer!r}")

    def __repr__(self) -> str:
        return self.question
