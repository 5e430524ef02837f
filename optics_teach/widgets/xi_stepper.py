"""Stepping through the ξ method's scan of a reachability plot."""

from math import inf

import numpy as np

from ..algorithms.formatting import count, in_full, number
from ..algorithms.optics import OpticsRun
from ..algorithms.run import Run
from ..algorithms.tree import Span
from ..algorithms.xi import XiState, XiTree
from ..drawing.reachability import (
    BRACKET_LINES,
    Clustered,
    brackets,
    height_axis,
    height_line,
    run_plot,
    walk_facts,
)
from ..drawing.scatter import FEW, Plane
from ..drawing.scene import Marks, Panel, Plot, Scene, cells, strokes, table
from .base import checked_run
from .stepper import Stepper

RECENT = 100  # the most stretches of each kind, and the most valleys, that stay in the picture


class ScanRun(Run):
    """The states of a scan, in the form of a run. "Next point" goes to the next stretch."""

    def __init__(self, tree: XiTree) -> None:
        super().__init__(tree.run.points, tree.run.density)
        self.states = list(tree.steps())
        self.last_step = len(self.states) - 1
        self._phases = np.array([state.phase for state in self.states])
        self.point_steps = np.flatnonzero(np.isin(self._phases, ["down", "up", "done"]))

    def state(self, step: int) -> XiState:
        return self.states[step]

    def found(self, phase: str, step: int) -> list[Span]:
        """The latest stretches down, stretches up or valleys, up to a step."""
        steps = np.flatnonzero(self._phases[: step + 1] == phase)[-RECENT:]
        return [getattr(self.states[k], phase) for k in steps]


class XiStepper(Stepper):
    """Step through the scan that made a ξ tree. `.step` can be set, and `.state` is what is shown.

    >>> import optics_teach as ot
    >>> XiStepper(ot.optics([0, 1, 2, 3], min_pts=2).xi(0.1, 3), step=3).state.valley
    (0, 3)
    """

    def __init__(self, tree: XiTree, step: int = 0) -> None:
        if not isinstance(tree, XiTree):
            raise ValueError(
                f"XiStepper takes the result of run.xi(...), not {type(tree).__name__}."
            )
        run = checked_run(tree.run, OpticsRun, "optics")
        self.tree, self._plane = tree, Plane(run.points)
        self._heights = height_axis(run.reachability)
        self._heights.high *= 1.2  # room for the ratios
        self._steep = self._steep_marks()
        super().__init__(ScanRun(tree), step)

    def summary(self) -> str:
        return f"step {self.step} of {self.run.last_step}. {self.scene().caption}"

    def scene_at(self, step: int) -> Scene:
        state, tree, plane = self.run.state(step), self.tree, self._plane
        (words, facts), caption = walk_facts(tree.run), state.message
        if state.phase == "done":
            clusters = Clustered.by_tree(tree, plane)
            points, plot = clusters.points("{role}; " + words), clusters.plot(self._heights)
            pruned = "" if tree.min_size else ", and the tree is pruned below the valleys that last"
            caption += f" Any far outliers are trimmed{pruned}. {clusters.caption}"
        else:
            start, end = state.down or state.up or (0, -1), state.up or state.down or (0, -1)
            first, last = state.valley or (start[0], end[1])
            inside = (first <= tree.run.position) & (tree.run.position <= last)
            dots = [plane.dots("untouched", ~inside, words), plane.dots("point", inside, words)]
            points = [*dots, *plane.names], [("in question", "point")]
            plot = self._scan_plot(step, state)
        plot.x.high += 1  # for the undefined bar that follows the last
        least = count(tree.scan.min_size, "point")
        return Scene(
            [plane.plot(*points), plot],
            caption,
            [self._working(state)],
            settings=f"ξ = {in_full(tree.xi)}, a valley needs {least}; {tree.run.density}",
            share=0.38,
            names=tree.run.points.names,
            facts=facts | {"cluster": tree.labels},
            step=step,
        )

    def _scan_plot(self, step: int, state: XiState) -> Plot:
        plot, n = run_plot(self.tree.run, self._heights), len(self._plane.x)
        for bars in plot.find("bars", "bar"):
            bars.role = "pale bar"
        for way in ("down", "up"):
            first, last = np.reshape(self.run.found(way, step), (-1, 2)).T.astype(float)
            plot.marks.insert(0, Marks("band", f"stretch {way}", first, x2=last + 1))
        plot.marks += [Marks("line", "broken", np.array([n, n]), np.array([0, inf])), *self._steep]
        valleys = self.run.found("valley", step)
        lines = _bracket_lines(valleys)
        plot.marks.append(brackets("bracket", valleys, lines))
        if state.valley:
            plot.marks.append(brackets("branch", valleys[-1:], lines[-1:]))
        elif state.phase == "refused" and state.down:
            tried = (state.down[0], (state.up or state.down)[1])
            plot.marks.append(brackets("refused", [tried], [BRACKET_LINES - 1]))
        plot.strip = BRACKET_LINES
        plot.key = [("steep", "steep"), ("down", "stretch down"), ("up", "stretch up")]
        plot.key += [("valley", "bracket"), ("refused", "refused")]
        if n <= FEW:  # the scan speaks of positions
            plot.x.label, plot.x.ticks = "position in the ordering", "whole"
            plot.lists = [height_line(self.tree.run)]
        return plot

    def _steep_marks(self) -> list[Marks]:
        """A line over each steep step. Among few bars, it has the lower bar ÷ the higher."""
        scan = self.tree.scan
        steps, bars = np.flatnonzero(scan.steep), np.array(scan.bars)
        left, right = bars[steps], bars[steps + 1]
        line = strokes("steep", [steps, steps + 1], [left, right])
        line.scale = 1 if len(bars) <= FEW else 0.4
        if len(bars) > 17:
            return [line]
        texts = [f"{ratio:.2g}" for ratio in np.minimum(left, right) / np.maximum(left, right)]
        top = np.full(len(steps), self._heights.high)
        # Neighbours take turns on two lines.
        across, up = np.zeros(len(steps)), np.where(steps % 2, -1.0, 0.0)
        return [line, Marks("texts", "name", np.add(steps, 0.5), top, across, up, texts=texts)]

    def _working(self, state: XiState, lines: int = 3) -> Panel:
        """The steep steps of the stretches in question."""
        scan, rows = self.tree.scan, []
        stretches = [span for span in (state.down, state.up) if span]
        steps = [k for first, last in stretches for k in range(first, last + 1) if scan.steep[k]]
        for k in steps[:lines]:
            low, high = sorted(scan.bars[k : k + 2])
            why = f"{number(low)} ÷ {number(high)} = {number(low / high)} ≤ {in_full(1 - scan.xi)}"
            rows.append(cells(f"{k} to {k + 1}", "up" if scan.ways[k] > 0 else "down", why))
        heads = {"step": 27, "way": 15, "why it is steep": 58}
        return table("steps", heads, rows, len(steps), lines)


def _bracket_lines(valleys: list[Span]) -> list[int]:
    """The line of each valley's bracket: one below those of the valleys inside it."""
    lines: list[int] = []
    for first, _ in valleys:
        inside = [line for line, (_, last) in zip(lines, valleys, strict=False) if last >= first]
        lines.append(min(max(inside, default=-1) + 1, BRACKET_LINES - 1))
    return lines
