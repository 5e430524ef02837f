"""The k-distance plot beside the clustering that its ε gives."""

import math
from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Floats
from ..algorithms.dbscan import DbscanRun
from ..algorithms.formatting import clusters_and_noise, nth_nearest, number
from ..algorithms.parameters import SAMPLE, Scores, core_distances
from ..algorithms.run import Density
from . import artists, style
from .bars import Bars, ceiling
from .clusters import ROLES, draw_clusters, inherited_colours, plain_colours
from .panels import Panel, cells
from .plane import Plane
from .sheet import Picture, Sheet


def k_distance_scale(distances: Floats, eps: float) -> Bars:
    return Bars(len(distances), ceiling(distances, eps if eps < math.inf else 0))


def draw_k_distances(ax: Axes, scale: Bars, distances: Floats, density: Density) -> None:
    """`distances` come largest first."""
    name = (
        f"distance to the {nth_nearest(density.needed - 1)}"
        if density.needed > 1
        else "distance to itself"
    )
    scale.lay_out(ax, "points, largest k-distance first", name)
    heights = np.where(distances == np.inf, scale.infinity, distances.clip(0, scale.highest))
    dots = {"marker": "o", "ms": 4} if len(distances) <= 60 else {}
    curve = {"color": style.SLATE, "lw": 2, "clip_on": False} | dots
    artists.line(ax, np.c_[np.arange(len(distances)), heights], curve)
    scale.mark_clipped(ax, distances)


class ParameterPicture(Picture):
    """The line is at `eps`. `run` and `scores` follow it, as soon as there is time."""

    size = (830, 390)

    def __init__(self, run: DbscanRun) -> None:
        self.plane, self.run, self.eps = Plane(run.points), run, run.eps
        self.colours = plain_colours(run.labels)
        self.scores: Scores | None = None
        self.measure(run.density)

    def measure(self, density: Density) -> None:
        """Take the k-distances for a new MinPts."""
        self.measured = density
        self.by_row = core_distances(self.run.points, density.needed)
        self.order = np.argsort(-self.by_row, kind="stable")
        self.scale = k_distance_scale(self.by_row, density.eps)

    def show(self, run: DbscanRun) -> None:
        self.run, self.scores = run, None
        self.colours = inherited_colours(run.labels, self.colours)

    def backdrop(self) -> Hashable:
        return self.scale

    def lay_out(self, sheet: Sheet) -> None:
        plot = sheet.add("plot", 56, 20, 340, 332)
        draw_k_distances(plot, self.scale, self.by_row[self.order], self.measured)
        self.plane.lay_out(sheet.add("points", 462, 20, 354, 332))
        sheet.legend("points", ROLES, 462, 2, columns=3)

    def draw(self, sheet: Sheet) -> None:
        self.scale.level(sheet["plot"], self.eps, "↕ ε")
        draw_clusters(sheet["points"], self.plane, self.run.labels, self.run.is_core, self.colours)

    def draw_hover(self, sheet: Sheet, row: int) -> None:
        super().draw_hover(sheet, row)
        spot = (int(np.argmax(self.order == row)), self.scale.height(self.by_row[row]))
        artists.marks(sheet["plot"], spot, style.HOVER | {"ms": 12, "clip_on": False})

    def caption(self) -> str:
        return (
            f"{self.run.density}: {clusters_and_noise(self.run.labels)}.\n"
            "Drag the ε line. The points whose k-distance is on or under it are core."
        )

    def score_texts(self) -> list[str]:
        if self.scores is None:
            return ["…", "…"]
        return ["undefined" if math.isnan(score) else number(score) for score in self.scores[:2]]

    def below(self) -> list[Panel]:
        run, sampled = self.run, self.scores is not None and self.scores.sampled
        border, noise = (int(np.sum(run.roles == role)) for role in ("border", "noise"))
        heads = ["clusters", "core", "border", "noise", "silhouette (higher is better)"]
        counts = [f"{n:,}" for n in (run.labels.max() + 1, run.is_core.sum(), border)]
        note = "The scores leave noise out" + (
            f", and use a sample of {SAMPLE:,} points" if sampled else ""
        )
        rows = [
            cells(*heads, "Davies–Bouldin (lower is better)", style="head"),
            cells(*counts, f"{noise:,} ({noise / len(run.points):.0%})", *self.score_texts()),
            cells(f"{note}.", style="dim"),
        ]
        return [Panel("", rows, 3, [1, 1, 1, 1.5, 2.6, 2.8])]
