"""Stepping through OPTICS, or predicting each step before it is shown."""

from typing import Any

import numpy as np

from ..algorithms import Floats, Ints
from ..algorithms.checks import true_or_false
from ..algorithms.formatting import digits_apart, number, shortened, told_apart
from ..algorithms.optics import OpticsRun, OpticsState
from ..algorithms.optics_walk import tied
from ..drawing import walks
from ..drawing.scatter import Plane
from ..drawing.scene import Cell, Control, Panel, Scene, cells, grid, paragraphs, table
from ..exercises.quiz import Quiz
from .base import ARROWS, Setting, Widget, button, checked_run
from .stepper import Stepper

RULES = {  # the line of the algorithm that each phase carries out
    "start": "If the queue is empty, start at any unprocessed point.",
    "pop": "Take the seed with the smallest key.",
    "measure": "Measure the core distance of the point p.",
    "update": "key(q) ← min(key(q), max(core(p), dist(p, q)))",
}
QUEUED = 5  # rows of the seed queue
COLUMNS = 5  # of a list of points with their numbers


class OpticsStepper(Stepper):
    """Step through an OPTICS run. `.step` can be set or linked, and `.state` is what is shown.

    With `predict=True` the learner answers before each reveal, and `.quiz` keeps the score.

    >>> import optics_teach as ot
    >>> stepper = OpticsStepper(ot.optics([0, 1, 3], min_pts=2))
    >>> stepper.step = 3
    >>> stepper.state.seeds
    [(1, 1.0), (2, 3.0)]
    """

    predict = Setting(lambda _, value: true_or_false(value, "predict"))

    def __init__(self, run: OpticsRun, step: int = 0, *, predict: bool = False) -> None:
        checked_run(run, OpticsRun, "optics")
        self._plane, self._heights = Plane(run.points, run.eps / 3), walks.walk_heights(run)
        self._pointed: int | None = None
        self.quiz: Quiz | None = None
        self._asked: list[int] = []  # the quiz's questions, in the order they were shown
        self.predict = predict
        super().__init__(run, step)
        self._setting_changed(None)

    def scene_at(self, step: int) -> Scene:
        state = self.run.state(step)
        scene = self._picture(state, state.queue)
        scene.controls = [button("start_predicting", "Predict")]
        scene.panels.append(_queue_panel(state))
        scene.hint = RULES.get(state.phase, "")
        return scene

    def _picture(self, state: OpticsState, waiting: Ints) -> Scene:
        run = self.run
        plots = [
            walks.optics_points(self._plane, state),
            walks.optics_plot(state, self._heights, waiting),
        ]
        scene = Scene(plots, state.message, settings=str(run.density), step=state.step)
        scene.names, scene.share = run.points.names, 0.47
        scene.facts = {"bar": run.reachability, "key": state.keys, "source": state.offered_by}
        if len(run.points) > walks.LISTED:
            scene.panels = [_lists_panel(state)]
        return scene

    def scene(self) -> Scene:
        return self._question(self.quiz) if self.predict and self.quiz else super().scene()

    def _question(self, quiz: Quiz) -> Scene:
        """The picture without all that would give the answer away, such as the sorted queue."""
        state = self.state
        scene = self._picture(state, state.queue[:0])
        scene.caption, scene.caption_lines, scene.question = quiz.message, 3, len(self._asked)
        scene.facts["key"], scene.pointed = quiz.keys, self._pointed
        points, waiting = scene.plots[0], np.isfinite(quiz.keys)
        points.find("dots", "waiting")[0].rows = np.flatnonzero(waiting)
        points.find("dots", "untouched")[0].rows = np.flatnonzero(quiz.keys == np.inf)
        if quiz.subject is not None:
            points.marks.append(self._plane.single_out("second", quiz.subject))
        stop = button("stop_predicting", "Stop predicting")
        if quiz.asking is None:
            scene.controls = [button("play_again", "Play again"), stop]
            scene.panels = [paragraphs("score", *map(Cell, quiz.score.split("\n")))]
            scene.plots = scene.plots[: 2 if len(quiz.mistakes) < 3 else 1]
            return scene
        box = Control("answer", "answer", "Your answer", focus=quiz.asking != "next")
        scene.controls, scene.hint = [box, button("reveal", "Show me"), stop], quiz.score
        scene.panels = [self._unsorted_queue(quiz), self._distances(state.current)]
        if quiz.asking == "next":
            scene.keys, points.gestures = [*ARROWS, "Enter"], ["pick"]
        return scene

    def _unsorted_queue(self, quiz: Quiz) -> Panel:
        keys = quiz.keys
        queue = np.argsort(np.where(keys > -np.inf, keys, np.inf))[: np.isfinite(keys).sum()]
        smallest = keys[queue[0]] if len(queue) else 0
        runner_up = keys[queue][~tied(keys[queue], smallest)].min(initial=np.inf)
        digits = digits_apart(smallest, runner_up)  # or a wrong point could look tied
        return self._numbers("queue", "Seed queue, not sorted", queue, keys, 2, digits)

    def _distances(self, p: int | None) -> Panel:
        """The distances from p, so that the learner need not work them out."""
        if p is None:
            return Panel("distances", [], [1], 4)
        distances = self.run.points.space.distances_from(p)
        nearest, title = np.argsort(distances, kind="stable"), f"Distances from {self._name(p)}"
        lines = max(3, min(self.run.density.needed // COLUMNS + 1, 6))
        return self._numbers("distances", title, nearest[nearest != p], distances, lines)

    def _numbers(
        self, name: str, title: str, ranked: Ints, values: Floats, lines: int, digits: int = 0
    ) -> Panel:
        """The first of the ranked points, in row order, each with its number."""
        shown = np.sort(ranked[: COLUMNS * lines]).tolist()
        subject = self.quiz and self.quiz.subject
        entries = [
            Cell(f"{self._name(q)}: {number(values[q], digits)}", "lit" * (q == subject), q)
            for q in shown
        ]
        title += f", the {len(shown)} smallest" if len(shown) < len(ranked) else ""
        return grid(name, title, entries, COLUMNS, lines)

    def _name(self, row: int) -> str:
        return shortened(self.run.points.name(row))

    def summary(self) -> str:
        if self.predict and self.quiz:
            return f"{self.run.density}\n{self.quiz.message}"
        return super().summary()

    def message(self) -> dict[str, Any]:
        return Widget.message(self) if self.predict else super().message()

    def _setting_changed(self, change: Any) -> None:
        """The quiz follows the step, and moves it on past a step that has no question."""
        with self.one_scene():
            if self.predict:
                self.quiz = self.quiz or Quiz(self.run, self.step)
                if self.quiz.step != self.step:
                    self.quiz.go_to(self.step)
                self._follow(self.quiz)

    def _follow(self, quiz: Quiz) -> None:
        self.run, self.step, self._pointed, self._packed = quiz.run, quiz.step, None, {}
        if quiz.serial not in self._asked[-1:]:
            self._asked.append(quiz.serial)

    def is_current(self, question: int | None) -> bool:
        return not (self.predict and self.quiz and question) or question == len(self._asked)

    def on_start_predicting(self, _: str) -> None:
        if self.step == self.run.last_step:
            self.step = 0
        self.predict = True

    def on_stop_predicting(self, _: str) -> None:
        self.predict = False

    def on_play_again(self, _: str) -> None:
        self.quiz = Quiz(self.run)
        self._follow(self.quiz)

    def on_answer(self, answer: int | str) -> None:
        if self.predict and self.quiz and str(answer).strip():
            self.quiz.answer(answer)
            self._follow(self.quiz)

    def on_reveal(self, _: str) -> None:
        if self.predict and self.quiz:
            self.quiz.reveal()
            self._follow(self.quiz)

    def on_pick(self, row: int) -> None:
        if self.quiz and self.quiz.asking == "next":
            self.on_answer(row)

    def on_key(self, key: str, row: int | None, **_: Any) -> None:
        """The arrows go through the unprocessed points, and Enter takes one."""
        rows = np.flatnonzero(self.state.keys > -np.inf).tolist()
        row = row if self._pointed is None else self._pointed
        if key == "Enter" and row is not None:
            self.on_pick(row)
        elif key in ARROWS and rows:
            index = rows.index(row) + sum(ARROWS[key]) if row in rows else 0
            self._pointed = rows[index % len(rows)]


def _queue_panel(state: OpticsState) -> Panel:
    """The front of the queue, with the working of each offer that was made in this step."""
    name, offers, rows = state.run.points.name, state.offer_arrays, []
    lines = QUEUED if len(state.keys) <= walks.LISTED else QUEUED - 1
    for q in state.queue[:lines].tolist():
        working, style = "", ""
        if q in offers.rows:
            offer = offers.offer(int(np.argmax(offers.rows == q)))
            core = number(state.run.core_distance_list[state.taken - 1])
            outcome = {"entered": "enters", "kept": "no better"}.get(offer.outcome)
            outcome = outcome or f"beats {told_apart(offer.old_key, offer.offer)[0]}"
            working = f"max({core}, {number(offer.distance)}) = {number(offer.offer)}, {outcome}"
            style = "" if offer.outcome == "kept" else "lit"
        texts = shortened(name(q)), number(state.keys[q]), shortened(name(state.offered_by[q]))
        rows.append(cells(*texts, working, style=style, row=q))
    heads = {"queue": 15, "key": 11, "from": 15, "this step's offer": 59}
    return table("queue", heads, rows, len(state.queue), lines)


def _lists_panel(state: OpticsState) -> Panel:
    """The end of the three lists, where the bars are too thin to stand on them."""
    lines = walks.three_lists(state, [], max(state.taken - COLUMNS, 0))
    blanks = [Cell("")] * (COLUMNS - len(lines[0].cells))
    rows = [[Cell(line.head, "dim"), *line.cells, *blanks] for line in lines]
    return Panel("lists", rows, [1.7] + [1] * COLUMNS, 3, on_slides=False)
