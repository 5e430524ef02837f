"""Reading clusters off a reachability plot."""

from math import inf
from typing import Any

import numpy as np

from ..algorithms.arrays import Ints
from ..algorithms.cut import BorderCheck, checked_cut
from ..algorithms.optics import OpticsRun
from ..algorithms.run import Density
from ..algorithms.tree import Sizes, Tree
from ..algorithms.xi import checked_xi, default_xi
from ..pictures.bars import Bars, ceiling
from ..pictures.clustered import ByCut, ByXi
from ..pictures.plane import round_step, snapped
from ..pictures.reachability_picture import ReachabilityPicture
from . import controls, levels
from .settings import Setting, choice_setting, eps_setting, min_pts_setting, switch_setting
from .widget import ARROWS, LIVE, Widget, checked_run

XIS = [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


class ReachabilityExplorer(Widget):
    """The points beside their reachability plot, with a cut to drag or a ξ tree.

    `mode` ("cut" or "xi"), `cut`, `xi`, `min_size`, `eps`, `min_pts` and `links` can be read and
    set. Read `run`, `labels`, `tree` and `selected` (rows) for what is on screen. Giving `xi` or
    `min_size` opens it on the tree.

    >>> import optics_teach as ot
    >>> explorer = ReachabilityExplorer(ot.optics([0, 1, 5, 6, 20], min_pts=2), cut=1)
    >>> explorer.labels.tolist()
    [0, 0, 1, 1, -1]
    >>> explorer.cut = 4
    >>> explorer.labels.tolist()
    [0, 0, 0, 0, -1]
    """

    mode = choice_setting("mode", ["cut", "xi", "clusters"])
    cut = Setting(lambda self, value: checked_cut(self.eps, value))
    xi = Setting(lambda _, value: checked_xi(value))
    min_size = Setting(
        lambda self, value: Sizes(self._run, None if value == "auto" else value).given
    )
    eps, min_pts = eps_setting(), min_pts_setting()
    links = switch_setting("links")
    picture: ReachabilityPicture
    keyboard = (*ARROWS, "Escape")

    def __init__(
        self,
        run: OpticsRun,
        cut: float | None = None,
        *,
        xi: float | None = None,
        min_size: int | None = None,
        links: bool = False,
    ) -> None:
        self._run, self._check = checked_run(run, OpticsRun, "optics"), BorderCheck(run)
        picture = ReachabilityPicture(run)
        super().__init__()
        self.eps, self.min_pts, self.links = run.eps, run.min_pts, links
        self.mode = "cut" if xi is None and min_size is None else "xi"
        self.cut = _first_cut(run) if cut is None else cut
        self.xi, self.min_size = default_xi(min_size) if xi is None else xi, min_size
        picture.bars = self._scale()
        picture.clusters = ByCut(self._check, self.cut)
        self._shown: tuple[Any, ...] = (run, self.cut)
        self._anchor: int | None = None  # where a selection began
        self._holding = False  # the cut
        settings = ["mode", "cut", "xi", "min_size", "eps", "min_pts", "links"]
        self.open_on(picture, settings, *self._controls(picture))

    def _controls(self, picture: ReachabilityPicture) -> list[Any]:
        n = len(self._run.points)
        rounds = [k * 10**power for power in range(4) for k in (10, 15, 20, 25, 30, 40, 50, 60, 80)]
        sizes = [*range(2, 10), *(size for size in rounds if size <= n)]
        self._by_mode = {
            "cut": [controls.number_box(self, "cut", "cut", picture.bars.top)],
            "xi": [
                controls.slider(self, "xi", "ξ", XIS, n <= LIVE),
                controls.slider(self, "min_size", "min_size", ["auto", *sizes], n <= LIVE),
            ],
        }
        modes = controls.choice(
            self,
            "mode",
            "Clusters by",
            [("cut", "cut"), ("ξ", "xi"), ("lasting valleys", "clusters")],
        )
        return [
            controls.row(
                controls.eps_slider(self, picture.plane, n <= LIVE),
                controls.min_pts_slider(self, n, n <= LIVE),
                controls.switch(self, "links", "predecessor links"),
            ),
            controls.row(modes, *self._by_mode["cut"], *self._by_mode["xi"]),
        ]

    @property
    def run(self) -> OpticsRun:
        return self._run

    @property
    def labels(self) -> Ints:
        return self.picture.clusters.labels.copy()

    @property
    def tree(self) -> Tree:
        clusters = self.picture.clusters
        return clusters.tree if isinstance(clusters, ByXi) else self._run.xi(self.xi, self.min_size)

    @property
    def selected(self) -> list[int]:
        first, last = self.picture.stretch or (0, -1)
        return self._run.ordering[first : last + 1].tolist()

    def _scale(self) -> Bars:
        bars = self._run.reachability_list
        return Bars(len(bars), ceiling(bars, self.cut if self.cut < inf else 0))

    def apply(self) -> None:
        picture, run = self.picture, self._run
        if self.cut > self.eps:
            self.cut = self.eps
        density = Density(self.eps, self.min_pts, run.count_self)
        if density != self._run.density:
            self._run = OpticsRun(run.points, density, run.prefer)
            self._check, picture.stretch, picture.bars = BorderCheck(self._run), None, self._scale()
        elif picture.bars.highest < self.cut < inf:
            picture.bars = self._scale()
        by_cut = self.mode == "cut"
        wanted = (self._run, self.cut) if by_cut else (self._run, self.mode, self.xi, self.min_size)
        if wanted != self._shown:
            picture.clusters = (
                ByCut(self._check, self.cut, picture.clusters.colours)
                if by_cut
                else ByXi(
                    self._run.xi(self.xi, self.min_size)
                    if self.mode == "xi"
                    else self._run.clusters(self.min_size)
                )
            )
            self._shown = wanted
        picture.links = self.links
        for mode, group in self._by_mode.items():
            for control in group:
                control.layout.display = None if mode == self.mode else "none"

    def _on_cut(self, x: float, y: float) -> bool:
        return self.mode == "cut" and levels.is_on(self.sheet, self.picture.bars, self.cut, x, y)

    def on_hover(self, x: float, y: float) -> None:
        super().on_hover(x, y)
        self.cursor = "ns-resize" if self._on_cut(x, y) else ""

    def on_down(self, x: float, y: float) -> None:
        self._holding = self._on_cut(x, y)
        on_plot = self.sheet.axes_at(x, y) == "plot"
        self._anchor = self.picture.position_at(self.sheet, x, y) if on_plot else None

    def on_drag(self, x: float, y: float) -> None:
        self.picture.hovered = None
        if self._holding:
            self.cut = min(levels.dragged(self.sheet, self.picture.bars, y), self.eps)
        elif self._anchor is not None:
            self._select_to(self.picture.position_at(self.sheet, x, y))

    def _select_to(self, position: int) -> None:
        self._anchor = position if self._anchor is None else self._anchor
        self.picture.stretch = min(self._anchor, position), max(self._anchor, position)

    def on_click(self, x: float, y: float) -> None:
        self.picture.stretch = self.picture.span_at(self.sheet, x, y)

    def on_key(self, key: str, shift: bool) -> None:
        """Up and down move the cut. Left and right go along the bars, and with Shift select."""
        picture, (across, up) = self.picture, ARROWS.get(key, (0, 0))
        if up and self.mode == "cut":
            height = levels.nudged(self.cut, picture.bars, 5 * up if shift else up)
            self.cut = min(height, self.eps)
        elif across:
            n, position = picture.bars.n, 0
            if picture.hovered is not None:
                stride = n // 400 + 1  # about a pixel
                position = int(self._run.position[picture.hovered]) + across * stride
                position = min(max(position, 0), n - 1)
            picture.hovered = int(self._run.ordering[position])
            if shift:
                self._select_to(position)
            else:
                self._anchor = position
        elif key == "Escape":
            picture.stretch = picture.hovered = self._anchor = None


def _first_cut(run: OpticsRun) -> float:
    """A height to start from: above most bars, so that some valleys are under it."""
    bars = run.reachability_list[np.isfinite(run.reachability_list)]
    height = float(np.quantile(bars, 0.9)) if len(bars) else 0.0
    return min(snapped(height, round_step(height / 20)) if height else 0.0, run.eps)
