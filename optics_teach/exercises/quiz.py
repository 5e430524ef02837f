"""Predict mode: the questions that lead through a walk, and the score."""

from collections import Counter
from itertools import count

import numpy as np

from ..algorithms.formatting import number
from ..algorithms.optics import OpticsRun
from . import mistakes
from .answers import read_number, read_point
from .checking import Feedback, Status
from .faults import Fault, choice_fault, core_fault, key_fault
from .orderings import preferring

MOST_KEYS = 6  # that are asked for in one step
KINDS = {"next": "Next point", "core": "Core distance", "key": "New key"}
PREFIXES = {Status.RIGHT: "✓ Right.", Status.WRONG: "✗ Not yet.", Status.SHOWN: "The last answer:"}
_SERIALS = count(1)


class Quiz:
    """`step` is the last step that the learner may see. `asking` is "next", "core", "key" or None
    at the end. `run` follows the learner's choices among tied points."""

    def __init__(self, run: OpticsRun, step: int = 0) -> None:
        self.run = run
        self.asked: Counter[str] = Counter()
        self.right_first_time: Counter[str] = Counter()
        self.mistakes: Counter[str] = Counter()
        self.feedback: Feedback | None = None
        self._scored: set[tuple[str, int, int | None]] = set()  # so that no question counts twice
        self.go_to(step)

    def go_to(self, step: int) -> None:
        """Carry on from another step, with the score so far."""
        self.feedback = None
        self._show(step)

    def _show(self, step: int) -> None:
        """Show this step, and find what there is to ask about the next."""
        self.step = min(step, self.run.last_step)
        self.keys = self.run.state(self.step).keys.copy()  # with each new key, once it is answered
        self._new_question()
        self._coming = self.run.state(min(step + 1, self.run.last_step))
        offers = self._coming.offer_arrays
        self._keys_left = np.sort(offers.rows[np.argsort(offers.distances)[:MOST_KEYS]]).tolist()
        asking = {"start": "next", "pop": "next", "measure": "core", "update": "key"}
        self.asking = asking.get(self._coming.phase)
        if self.asking is None:
            self.step = self.run.last_step
        elif self.asking == "key" and not self._keys_left:
            self._show(step + 1)

    def _new_question(self) -> None:
        self.serial = next(_SERIALS)  # tells an answer to this question from a late one
        self._wrong_answers: set[str] = set()

    @property
    def subject(self) -> int | None:
        """The point whose key is asked for, if any."""
        return self._keys_left[0] if self.asking == "key" else None

    @property
    def question(self) -> str:
        name, p = self.run.points.name, self._coming.current
        if p is None:
            return "That was the last point."
        if self._coming.phase == "start" and self.step == 0:
            return "Which point is taken next? Any may go first. Click one, or type its name."
        if self.asking == "next":
            return "Which point is taken next? Click it, or type its name."
        if self.asking == "core":
            return f"What is the core distance of {name(p)}? Type inf if it is undefined."
        q = self._keys_left[0]
        return f"{name(p)} makes its offers. What is the key of {name(q)} afterwards?"

    @property
    def message(self) -> str:
        if self.feedback is None:
            return self.question
        return f"{self.question}\n{PREFIXES[self.feedback.status]} {self.feedback.message}"

    @property
    def score(self) -> str:
        right, asked = self.right_first_time, self.asked
        lines = [f"Right first time: {right.total()} of {asked.total()}."]
        if self.asking is None:
            lines += [
                f"{KINDS[kind]}: {right[kind]} of {asked[kind]}." for kind in KINDS if asked[kind]
            ]
            if self.mistakes:
                lines.append("Your wrong answers fitted these mistakes:")
            times = {1: "Once", 2: "Twice"}
            lines += [f"{times.get(n, f'{n} times')}: {m}." for m, n in self.mistakes.most_common()]
        return "\n".join(lines)

    def answer(self, given: object) -> Feedback:
        """Judge an answer. A wrong one gets its explanation, and another try."""
        if self.asking is None:
            return Feedback(Status.FINISHED, self.score)
        try:
            if isinstance(given, str) and not given.strip():
                raise ValueError("Type an answer in the box first.")
            fault = self._judge(given)
        except ValueError as error:  # a slip of the keyboard costs nothing
            self.feedback = Feedback(Status.WRONG, str(error))
            return self.feedback
        if not fault:
            return self._move_on(Status.RIGHT)
        if str(given) not in self._wrong_answers:
            self.mistakes.update(fault.mistakes)
        self._wrong_answers.add(str(given))
        self.feedback = Feedback(Status.WRONG, fault.nudge)
        return self.feedback

    def reveal(self) -> Feedback:
        if self.asking is None:
            return Feedback(Status.FINISHED, self.score)
        return self._move_on(Status.SHOWN)

    def _judge(self, given: object) -> Fault | None:
        p = self._coming.current
        assert p is not None
        if self.asking == "core":
            return core_fault(self.run, p, read_number(given))
        if self.asking == "key":
            q, key = self._keys_left[0], read_number(given)
            if fault := key_fault(self._coming, q, key):
                return fault._replace(mistakes=mistakes.in_key(self.run, p, q, self.keys[q], key))
            return None
        points = self.run.points
        q, state = read_point(points, given), self.run.state(self.step)
        typed = given.strip() if isinstance(given, str) else ""
        if typed.isdecimal() and points.names and points.name(q) != typed:
            raise ValueError(f"Give the point's name, such as {points.name(0)}, not a number.")
        if fault := choice_fault(state, q):
            return fault._replace(mistakes=mistakes.in_choice(self.run, state.ordering, q))
        self.run = preferring(self.run, [*state.ordering, q])
        self._coming = self.run.state(self.step + 1)
        return None

    def _move_on(self, status: Status) -> Feedback:
        assert self.asking
        question = (self.asking, self._coming.taken, self.subject)
        if question not in self._scored:
            self._scored.add(question)
            self.asked[self.asking] += 1
            self.right_first_time[self.asking] += status is Status.RIGHT and not self._wrong_answers
        self.feedback = Feedback(status, self._explanation(), float(status is Status.RIGHT))
        if self.subject is not None:
            self.keys[self.subject] = self._coming.keys[self.subject]
        self._keys_left = self._keys_left[1:]
        self._new_question()
        if not self._keys_left:
            self._show(self.step + 1)
        return self.feedback

    def _explanation(self) -> str:
        """Of this answer alone: the step's own narration can name the next point, or other keys."""
        state, name = self._coming, self.run.points.name
        if state.phase == "pop" and state.current is not None:
            key = number(self.run.reachability[state.current])
            return f"No key is smaller than the {key} of {name(state.current)}."
        if self.asking != "key":
            return state.message
        offer = next(offer for offer in state.offers if offer.row == self.subject)
        sides = f"max({number(state.core_distance_list[-1])}, {number(offer.distance)})"
        made = f"{name(offer.row)} is offered {sides} = {number(offer.offer)}"
        if offer.outcome == "entered":
            return f"{made}, and enters the queue."
        verb = "beats" if offer.outcome == "lowered" else "does not beat"
        return f"{made}, which {verb} its {number(offer.old_key)}."
