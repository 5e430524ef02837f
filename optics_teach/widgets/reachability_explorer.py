"""Reading clusters off a reachability plot: the points and the bars, linked."""

from typing import Any

import numpy as np

from ..algorithms import Ints
from ..algorithms.checks import one_of, true_or_false
from ..algorithms.formatting import count, in_full, round_step, snapped
from ..algorithms.optics import BorderCheck, OpticsRun
from ..algorithms.run import Density, checked_cut
from ..algorithms.tree import Sizes, Span, Tree
from ..algorithms.xi import checked_xi, default_xi
from ..drawing.reachability import Clustered, height_axis, walk_facts
from ..drawing.scatter import Plane
from ..drawing.scene import Control, Marks, Scene
from .base import (
    ARROWS,
    Setting,
    checked_run,
    dragged_level,
    eps_setting,
    eps_stops,
    min_pts_setting,
    min_pts_slider,
    min_size_slider,
    nudged_level,
    slider,
    switch,
)
from .explorer import DataView, Explorer

MODES = {"cut": "cut", "xi": "ξ", "clusters": "valleys that last"}
XIS = [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


class ReachabilityExplorer(Explorer):
    """The points beside their reachability plot, with a cut to drag or a tree of valleys.

    `mode` ("cut", "xi" or "clusters"), `cut`, `xi`, `min_size`, `eps`, `min_pts`, `links` and `log`
    can be read and set. Read `run`, `labels`, `tree` and `selected` (rows) for what is on screen.
    Giving `xi` or `min_size` opens it on the ξ tree. `classes` colours by known names.
    `simple` leaves only the cut, and no word that a newcomer would not know.

    >>> import optics_teach as ot
    >>> explorer = ReachabilityExplorer(ot.optics([0, 1, 5, 6, 20], min_pts=2), cut=1)
    >>> explorer.labels.tolist()
    [0, 0, 1, 1, -1]
    >>> explorer.cut = 4
    >>> explorer.labels.tolist()
    [0, 0, 0, 0, -1]
    """

    mode = Setting(lambda _, value: one_of(value, "mode", list(MODES)))
    cut = Setting(lambda self, value: checked_cut(self.eps, value))
    xi = Setting(lambda _, value: checked_xi(value))
    min_size = Setting(lambda self, value: Sizes(self._run, value).given)
    eps, min_pts = eps_setting(), min_pts_setting()
    links = Setting(lambda _, value: true_or_false(value, "links"))
    log = Setting(lambda _, value: true_or_false(value, "log"))

    def __init__(
        self,
        run: OpticsRun,
        cut: float | None = None,
        *,
        xi: float | None = None,
        min_size: int | None = None,
        links: bool = False,
        log: bool = False,
        classes: Any = None,
        simple: bool = False,
    ) -> None:
        self._run, self._check = checked_run(run, OpticsRun, "optics"), BorderCheck(run)
        self._plane, self._eps_stops = Plane(run.points), eps_stops(run.points, run.eps)
        self._data, self._simple = DataView(run.points, classes), true_or_false(simple, "simple")
        self.eps, self.min_pts, self.links, self.log = run.eps, run.min_pts, links, log
        self.mode = "cut" if xi is None and min_size is None else "xi"
        self.cut = _first_cut(run) if cut is None else cut
        self.xi, self.min_size = default_xi(min_size) if xi is None else xi, min_size
        self._first_cut = self._wanted_cut = self.cut
        self._shown: tuple[Any, Clustered] | None = None
        self._stretch: Span | None = None  # the selected positions
        self._pointed: int | None = None  # the position that the keyboard is on
        self._anchor = 0  # where its selection began
        super().__init__()

    def _setting_changed(self, change: Any) -> None:
        """A low ε pushes the cut down with it, and the cut comes back when ε does."""
        with self.one_scene():
            if change.name == "cut":
                self._wanted_cut = self.cut
            elif change.name == "eps":
                wanted = self._wanted_cut
                self.cut = min(wanted, self.eps)
                self._wanted_cut = wanted

    @property
    def run(self) -> OpticsRun:
        old, density = self._run, Density(self.eps, self.min_pts, self._run.count_self)
        if density != old.density:
            self._run = old.rerun(old.points, density)
            self._check, self._stretch = BorderCheck(self._run), None
        return self._run

    def _clusters(self) -> Clustered:
        settings = (self.run, self.mode, self.cut, self.xi, self.min_size)
        if self._shown is None or self._shown[0] != settings:
            before = self._shown[1].colours if self._shown else None
            if self.mode != "cut":
                clusters = Clustered.by_tree(self.tree, self._plane, before)
            elif self._simple:
                clusters = Clustered.by_simple_cut(self.run, self._plane, self.cut, before)
            else:
                clusters = Clustered.by_cut(self._check, self._plane, self.cut, before)
            self._shown = settings, clusters
        return self._shown[1]

    @property
    def labels(self) -> Ints:
        return self._clusters().labels.copy()

    @property
    def tree(self) -> Tree:
        if self.mode == "clusters":
            return self.run.clusters(self.min_size)
        return self.run.xi(self.xi, self.min_size)

    @property
    def selected(self) -> list[int]:
        ordering, (first, last) = self.run.ordering, self._stretch or (0, -1)
        return ordering[first : last + 1].tolist()

    def scene(self) -> Scene:
        run, plane, clusters = self.run, self._plane, self._clusters()
        words, facts = walk_facts(run)
        words = "position {position}, reachability {bar}" if self._simple else words
        marks, key = clusters.points("{role}; " + words)
        # The scale follows the first cut alone, so that no later one can flatten the valleys.
        plot = clusters.plot(height_axis(run.reachability, self._first_cut, self.log))
        marks, key = self._data.colour(run, plane, plot, "{role}; " + words) or (marks, key)
        if not self.held:
            plot.regions = self._data.regions(run, clusters.labels, plot.y.high)
        plot.gestures = ["level", "select"] if self.mode == "cut" else ["select"]
        verb = "Drag the cut up or down" if self.mode == "cut" else "Click a bracket"
        hint = f"{verb}. Drag sideways over the bars to select."
        if self.links:
            reached = np.flatnonzero(run.predecessor >= 0)
            marks.insert(0, plane.links(run.predecessor[reached], reached))
            key = [*key, ("link", "link")]
        if self._stretch:
            first, last = self._stretch
            marks.insert(0, plane.dots("selected", self.selected))
            marks[0].scale = max(marks[0].scale, 0.45)
            ends = np.array([[first - 0.5], [last + 0.5]])
            plot.marks.insert(0, Marks("band", "selection", ends[0], x2=ends[1]))
            size = count(last - first + 1, "point")
            hint = f"Selected: positions {first} to {last}, {size}. Click the plot to clear."
        return Scene(
            [plane.plot(marks, key), plot],
            clusters.caption,
            controls=self._controls(),
            settings="" if self._simple else str(run.density),
            hint=hint,
            share=0.5 if plane.on_globe else 0.44,
            caption_lines=1,
            names=run.points.names,
            records=None if self.held else self._data.records,
            facts=facts | {"cluster": clusters.labels},
            keys=[*ARROWS, "Escape"],
            pointed=None if self._pointed is None else int(run.ordering[self._pointed]),
        )

    def _controls(self) -> list[Control]:
        n = len(self._plane.x)
        size = min_size_slider(self.min_size, n)
        own = {
            "cut": [Control("number", "cut", "cut", in_full(self.cut))],
            "xi": [slider("xi", "ξ", self.xi, XIS), size],
            "clusters": [size],
        }
        if self._simple:
            return own[self.mode]
        return [
            Control("choice", "mode", "Clusters by", MODES[self.mode], list(MODES.values())),
            *own[self.mode],
            slider("eps", "ε", self.eps, self._eps_stops),
            min_pts_slider(self.min_pts, n),
            switch("links", "predecessor links", self.links),
            switch("log", "log scale", self.log),
            *self._data.switches(),
        ]

    def summary(self) -> str:
        caption = self._clusters().caption
        return caption if self._simple else f"{caption}\nOPTICS with {self.run.density}."

    def on_mode(self, label: str) -> None:
        self.mode = list(MODES)[list(MODES.values()).index(label)]

    def on_level(self, y: float, pixel: float) -> None:
        self.cut, self._pointed = min(dragged_level(y, pixel), self.eps), None

    def on_select(self, ends: list[float]) -> None:
        """Select the bars between two places along the plot, or with no places, none."""
        positions = np.clip(np.round(ends), 0, len(self._plane.x) - 1).astype(int)
        self._stretch = (int(positions.min()), int(positions.max())) if ends else None
        self._pointed = None

    def on_key(self, key: str, shift: bool, row: int | None, **_: Any) -> None:
        """Up and down move the cut. Left and right go along the bars, and with Shift select."""
        run, (across, up) = self.run, ARROWS.get(key, (0, 0))
        if up and self.mode == "cut":
            top = height_axis(run.reachability, self._first_cut).high
            self.cut = min(nudged_level(self.cut, top, 5 * up if shift else up), self.eps)
        elif across:
            n, position = len(run.points), self._pointed
            if position is None and row is not None:
                position = self._anchor = int(run.position[row])
            stride = n // 400 + 1  # about a pixel
            position = 0 if position is None else min(max(position + across * stride, 0), n - 1)
            if shift:
                self.on_select([self._anchor, position])
            else:
                self._anchor = position
            self._pointed = position
        elif key == "Escape":
            self.on_select([])


def _first_cut(run: OpticsRun) -> float:
    """A height to start from: above most bars, so that some valleys are under it."""
    bars = run.reachability_list[np.isfinite(run.reachability_list)]
    height = float(np.quantile(bars, 0.9)) if len(bars) else 0.0
    return min(snapped(height, round_step(height / 20)) if height else 0.0, run.eps)
