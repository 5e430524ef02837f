"""One step of OPTICS: the points, the growing plot, the seed queue and the three lists."""

from math import inf

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Ints
from ..algorithms.formatting import number, told_apart
from ..algorithms.optics import OpticsRun, OpticsState
from . import artists, style
from .bars import Bars, ceiling
from .labels import FEW
from .panels import Cell, Panel, cells, pseudocode, window
from .plane import Plane
from .sheet import Sheet
from .step_picture import StepPicture
from .text import drawn_name

CODE = [
    ("while some point is unprocessed:", "ready"),
    ("    if the queue is empty: start afresh at p", "start"),
    ("    else: take the seed p with the smallest key", "pop"),
    ("    measure the core distance of p", "measure"),
    ("    if p is core, for each unprocessed q within ε:", "update"),
    ("        key(q) ← min(key(q), max(core(p), dist(p, q)))", "update"),
    ("return the ordering and its two lists", "done"),
]
POINTS_KEY = [
    ("current", style.CURRENT),
    ("processed", style.DONE),
    ("in the queue", style.WAITING),
    ("untouched", style.UNTOUCHED),
]
OFFERS_KEY = [("entered", style.ENTERED), ("lowered", style.LOWERED), ("kept", style.KEPT)]
ARROWS = 12  # of each kind; more would hide the points
COLUMNS = 10  # of the three lists


def draw_points(ax: Axes, plane: Plane, state: OpticsState) -> None:
    run, p = state.run, state.current
    plane.mark(ax, state.keys == inf, style.UNTOUCHED)
    plane.mark(ax, state.keys == -inf, style.DONE)
    plane.mark(ax, np.isfinite(state.keys), style.WAITING)
    if p is not None:
        plane.circles(
            ax, p, run.eps, run.core_distance[p] if state.measured == state.taken else inf
        )
        offers = state.offer_arrays
        for kind, (_, look) in zip(offers.kinds(), OFFERS_KEY, strict=True):
            targets = offers.rows[kind[np.argsort(offers.distances[kind])[:ARROWS]]]
            plane.arrows(ax, [p] * len(targets), targets, look)
        plane.single_out(ax, p, style.CURRENT)
    plane.label(ax)


def draw_plot(ax: Axes, bars: Bars, state: OpticsState, waiting: Ints) -> None:
    bars.draw(ax, state.run.reachability_list[: state.taken])
    bars.draw_waiting(ax, state.keys[waiting], state.taken)
    if state.current is not None:
        top = (state.taken - 1, bars.height(state.run.reachability[state.current]))
        artists.marks(ax, top, style.CURRENT | {"ms": 15, "clip_on": False})


def bars_for(run: OpticsRun) -> Bars:
    """One scale for the whole walk. For few points, it has room for the keys before they fall."""
    top = ceiling(run.reachability_list)
    if len(run.points) <= FEW:
        keys = [key for state in run.steps() for _, key in state.seeds]
        top = max([top, *(key for key in keys if key <= 2 * top)])
    return Bars(len(run.points), run.eps if top < run.eps <= 1.5 * top else top)


class OpticsPicture(StepPicture):
    run: OpticsRun
    state: OpticsState

    def __init__(self, run: OpticsRun) -> None:
        super().__init__(run)
        self.bars = bars_for(run)

    def waiting(self) -> Ints:
        """The rows that have a hollow bar."""
        return self.state.queue

    def _bar_rows(self) -> Ints:
        return np.r_[self.run.ordering[: self.state.taken], self.waiting()]

    def _bar_names(self, ax: Axes) -> list[str]:
        """By row, if they fit under the bars."""
        points = self.run.points
        names = [drawn_name(points, row) for row in range(min(len(points), FEW + 1))]
        return names if len(names) <= FEW and self.bars.fits(ax, names) else []

    def lay_out(self, sheet: Sheet) -> None:
        labelled = 20 * bool(self.run.points.columns)
        self.plane.lay_out(sheet.add("points", 40 + labelled, 3, 346 - labelled, 290 - labelled))
        plot = sheet.add("plot", 48, 320, 438, 88)
        self.bars.lay_out(plot)
        if self._bar_names(plot):
            plot.set_xticks([])
        key = [*POINTS_KEY, *self.plane.circle_key(self.run.eps), *OFFERS_KEY]
        sheet.legend("points", key, 394, 6)
        sheet.legend("plot", self.bars.key(np.nan_to_num([self.run.eps])), 394, 262)

    def draw(self, sheet: Sheet) -> None:
        state, plot, rows = self.state, sheet["plot"], self._bar_rows()
        draw_points(sheet["points"], self.plane, state)
        draw_plot(plot, self.bars, state, self.waiting())
        if names := self._bar_names(plot):
            self.bars.name(plot, [names[row] for row in rows[: state.taken]])
            self.bars.name(
                plot, [names[row] for row in rows[state.taken :]], state.taken, "#996300"
            )

    def draw_hover(self, sheet: Sheet, row: int) -> None:
        super().draw_hover(sheet, row)
        for position in np.flatnonzero(self._bar_rows() == row).tolist():
            self.bars.light(sheet["plot"], position, position)

    def point_at(self, sheet: Sheet, x: float, y: float) -> int | None:
        if sheet.axes_at(x, y) != "plot":
            return super().point_at(sheet, x, y)
        position, rows = round(sheet.to_data("plot", x, y)[0]), self._bar_rows()
        return int(rows[position]) if 0 <= position < len(rows) else None

    def beside(self) -> list[Panel]:
        code = pseudocode(str(self.run.density), CODE, self.state.phase)
        return [code, self._queue_panel(), self._offers_panel()]

    def _queue_panel(self) -> Panel:
        queue = self.state.queue
        state, name, offers = self.state, self.run.points.name, self.state.offer_arrays

        def entry(index: int) -> list[Cell]:
            q, news = int(queue[index]), ""
            for found in np.flatnonzero(offers.rows == q).tolist():
                offer = offers.offer(found)
                was = (
                    f" from {told_apart(offer.old_key, offer.offer)[0]}"
                    if offer.outcome == "lowered"
                    else ""
                )
                news = offer.outcome + was
            texts = name(q), number(state.keys[q]), name(state.offered_by[q]), news
            return cells(*texts, style=self.style_of(q, news not in ("", "kept")), point=q)

        focus = next(iter(np.flatnonzero(queue == self.hovered).tolist()), None)
        rows = window(len(queue), entry, 6, focus) or [cells("empty", style="dim")]
        head = cells("point", "key", "offered by", "this step", style="head")
        return Panel("Seed queue, next first", [head, *rows], 7, [22, 17, 23, 38])

    def _offers_panel(self) -> Panel:
        offers, p, name = self.state.offer_arrays, self.state.current, self.run.points.name
        entered, lowered, kept = offers.kinds()
        order = np.r_[lowered, entered, kept]

        def entry(index: int) -> list[Cell]:
            offer = offers.offer(order[index])
            core, distance = (
                number(self.run.core_distance_list[self.state.taken - 1]),
                number(offer.distance),
            )
            sum_ = f"max({core}, {distance}) = {number(offer.offer)}"
            texts = name(offer.row), sum_, offer.outcome
            return cells(*texts, style=self.style_of(offer.row), point=offer.row)

        rows = window(len(order), entry, 5) or [cells("none in this step", style="dim")]
        head = cells("to", "max(core, distance)", "outcome", style="head")
        title = f"Offers from {name(p)}" if p is not None and len(order) else "Offers"
        return Panel(title, [head, *rows], 6, [22, 58, 20])

    def below(self) -> list[Panel]:
        """The end of the three lists, or the part around the hovered point."""
        run, state = self.run, self.state
        end = state.taken
        if self.hovered is not None and run.position[self.hovered] < end - COLUMNS:
            end = max(run.position[self.hovered] + COLUMNS // 2, COLUMNS)
        start = max(end - COLUMNS, 0)
        heads = "ordering" + (f" {start:,}…" if start > 0 else ""), "reachability", "core distance"
        rows = [cells(head, style="head") for head in heads]
        for position in range(start, start + COLUMNS):
            column = cells("", "", "")
            if position < end:
                p = int(run.ordering[position])
                core = number(run.core_distance[p]) if position < state.measured else ""
                texts = run.points.name(p), number(run.reachability[p]), core
                column = cells(*texts, style=self.style_of(p, p == state.current), point=p)
            for row, cell in zip(rows, column, strict=True):
                row.append(cell)
        return [Panel("", rows, 3, [1.6] + [1] * COLUMNS)]
