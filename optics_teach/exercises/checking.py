"""Check, hint, solution: what every exercise and every problem offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from html import escape
from statistics import fmean
from typing import Any

from ..algorithms.formatting import count, listing
from ..drawing.scene import Plot
from .answers import is_blank

CODE = "background:none;padding:0;white-space:pre-wrap"


class Status(Enum):
    """Each value is the heading that the learner reads."""

    RIGHT = "Right"
    SO_FAR = "Right so far"
    WRONG = "Not yet"
    BLANK = "Not attempted yet"
    HINT = "Hint"
    SOLUTION = "Solution"
    SHOWN = "Shown"
    FINISHED = "Finished"


COLOURS = {Status.RIGHT: "#009e73", Status.WRONG: "#d55e00"}


def card(heading: str, message: str, colour: str | None = None) -> str:
    """A note as HTML. An indented line belongs to code or a table, whose columns must line up."""
    lines = [
        f'<code style="{CODE}">{escape(line[2:])}</code>' if line.startswith("  ") else escape(line)
        for line in message.split("\n")
    ]
    style = (
        f"border-left:4px solid {colour or '#8a8a8a'};padding:4px 10px;"
        "white-space:pre-wrap;max-width:60em"
    )
    body = "\n".join(lines)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        f"<b>{escape(heading)}.</b> {body}</div>"
    )


def show_in_notebook(note: Any, plots: list[Plot]) -> None:
    """Display a note and then its plots. Only this needs IPython and matplotlib."""
    from IPython.display import Image, display

    from .painting import png

    display({"text/plain": repr(note), "text/html": note._repr_html_()}, raw=True)
    display(Image(png(plots), retina=True, alt="The picture that goes with the text above"))


@dataclass(frozen=True, repr=False)
class Feedback:
    """A short note to the learner. `ok` is True only for a right answer, and `score` is the share
    of all that was asked which is right.

    In a walk, `position` is that of the first wrong entry, from 0, and `mistakes` are those that
    would produce it.
    """

    status: Status
    message: str = ""
    score: float = 0.0
    plots: list[Plot] = field(default_factory=list, compare=False)
    position: int | None = None
    mistakes: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return self.status.value

    @property
    def ok(self) -> bool:
        return self.status is Status.RIGHT

    def __repr__(self) -> str:
        return f"{self.heading}. {self.message}".replace(" \n", "\n")

    def _repr_html_(self) -> str:
        return card(self.heading, self.message, COLOURS.get(self.status))

    def _ipython_display_(self) -> None:
        if not self.plots:
            raise NotImplementedError  # IPython then shows the note as it shows any result
        show_in_notebook(self, self.plots)


RIGHT = Feedback(Status.RIGHT, score=1.0)
NOT_ATTEMPTED = Feedback(Status.BLANK, "Replace ... with your answer and run the cell again.")

# A judge says what is wrong with an answer, or returns None if nothing is. It gives Feedback for
# partial credit, and may raise ValueError for an answer that it cannot read.
Judge = Callable[..., Feedback | str | None]


def judged(judge: Judge, *answers: Any) -> Feedback:
    """An answer that cannot be read is not an error: the learner is told what was expected."""
    if all(map(is_blank, answers)):
        in_boxes = all(isinstance(answer, str) for answer in answers)
        return Feedback(Status.BLANK, "Type your answer first.") if in_boxes else NOT_ATTEMPTED
    try:
        fault = judge(*answers)
    except ValueError as error:
        fault = str(error)
    if isinstance(fault, Feedback):
        return fault
    return Feedback(Status.WRONG, fault) if fault else RIGHT


def combined(labels: Sequence[str], verdicts: Sequence[Feedback]) -> Feedback:
    """One verdict on several parts: their mean score, and the first thing to mend."""
    score, parts = fmean(v.score for v in verdicts), list(zip(labels, verdicts, strict=True))
    for status in (Status.WRONG, Status.SO_FAR):
        for label, verdict in parts:
            if verdict.status is status:
                return replace(verdict, message=f"{label}: {verdict.message}", score=score)
    if blank := [label for label, verdict in parts if verdict.status is Status.BLANK]:
        return Feedback(Status.SO_FAR, f"Still to answer: {listing(blank, most=12)}.", score)
    return RIGHT


def are_slips(wrong: int, asked: int) -> bool:
    """Whether so few entries are wrong that what follows from them earns credit. Otherwise
    "no point is core" would make the rest of any problem easy."""
    return wrong <= max(1, asked / 4)


class Question(ABC):
    """Something to answer, in one part or several."""

    boxes: dict[str, str]  # for each part, its keyword in `check` and its label
    clue: str
    why: str  # said of a right answer
    run: Any  # the run that the question is about, if any

    @abstractmethod
    def judge(self, *answers: Any) -> Feedback | str | None: ...

    @abstractmethod
    def picture(self, *answers: Any) -> list[Plot]:
        """What goes with these right answers."""

    def spread(self, answer: Any) -> list[Any]:
        """The parts in a single argument, which may hold them all."""
        return [answer]

    def are_one_list(self, answers: Sequence[Any]) -> bool:
        """Whether several arguments are the items of the first part."""
        return len(self.boxes) == 1 and len(answers) > 1

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.boxes.values())

    def check(self, *answers: Any, **named: Any) -> Feedback:
        """Judge the parts of an answer, as far as they go. A wrong form is never an error."""
        try:
            given = self._by_part(answers, named)
        except ValueError as error:
            return Feedback(Status.WRONG, str(error))
        verdict = judged(self.judge, *given)
        if verdict.ok:  # a picture would give away any part that was left out
            plots = self.picture(*given) if verdict.score == 1 else []
            return replace(verdict, message=verdict.message or self.why, plots=plots)
        return verdict

    def _by_part(self, answers: Sequence[Any], named: dict[str, Any]) -> list[Any]:
        if self.are_one_list(answers):
            answers = [list(answers)]
        elif len(self.boxes) > 1 and len(answers) == 1 and not named:
            answers = self.spread(answers[0])
        given = dict(zip(self.boxes, answers, strict=False))
        if len(answers) > len(self.boxes) or named.keys() - (self.boxes.keys() - given.keys()):
            form = ", ".join(f'{keyword}="..."' for keyword in self.boxes)
            raise ValueError(f"The answer has {count(len(self.boxes), 'part')}:\n  check({form})")
        return [(given | named).get(keyword, ...) for keyword in self.boxes]

    def hint(self) -> Feedback:
        return Feedback(Status.HINT, self.clue)


class Exercise(Question):
    """One question of a lesson. `answer` is as the learner would type it, and `picture` makes the
    plots that go with a right answer.

    >>> double = Exercise("What is 2 × 2?", lambda x: None if x == 4 else "Count again.",
    ...                   clue="Add 2 and 2.", answer=4, why="Two twos make four.")
    >>> double.check(5)
    Not yet. Count again.
    >>> double.check(4)
    Right. Two twos make four.
    """

    boxes = {"answer": "Your answer"}

    def __init__(
        self,
        question: str,
        judge: Judge,
        clue: str,
        answer: Any,
        why: str,
        *,
        run: Any = None,
        picture: Callable[..., Plot] | None = None,
    ) -> None:
        self.question, self.clue, self.answer, self.why = question, clue, answer, why
        self.run, self._judge, self._picture = run, judge, picture

    def judge(self, *answers: Any) -> Feedback | str | None:
        return self._judge(*answers)

    def picture(self, *answers: Any) -> list[Plot]:
        return [self._picture(*answers)] if self._picture else []

    def solution(self) -> Feedback:
        plots = self.check(self.answer).plots
        return Feedback(Status.SOLUTION, f"{self.why}\n  {self.answer!r}", plots=plots)

    def __repr__(self) -> str:
        return self.question
