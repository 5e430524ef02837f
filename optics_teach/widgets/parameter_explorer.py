"""Choosing ε and MinPts: the k-distance plot beside the clustering that its ε gives."""

import math
from typing import Any

import numpy as np

from ..algorithms.dbscan import DbscanRun
from ..algorithms.formatting import clusters_and_noise, in_full, number
from ..algorithms.parameters import SAMPLE, Scores, core_distances, scores
from ..algorithms.run import Density
from ..drawing.clusters import ROLES, colour_clusters, labelled_points
from ..drawing.reachability import height_axis, k_distance_plot, level
from ..drawing.scatter import Plane
from ..drawing.scene import Control, Key, Panel, Scene, cells
from .base import (
    ARROWS,
    checked_run,
    dragged_level,
    eps_setting,
    min_pts_setting,
    min_pts_slider,
    nudged_level,
)
from .explorer import DataView, Explorer


class ParameterExplorer(Explorer):
    """Drag ε along the k-distance plot of a DBSCAN run, and watch the clusters follow.

    `eps` and `min_pts` can be read and set. Read `run` and `scores` for the result.

    >>> import optics_teach as ot
    >>> explorer = ParameterExplorer(ot.dbscan([0, 1, 2, 6, 7, 8], eps=1, min_pts=2))
    >>> explorer.eps = 4
    >>> explorer.run.labels.tolist()
    [0, 0, 0, 0, 0, 0]
    """

    eps, min_pts = eps_setting(), min_pts_setting()

    def __init__(self, run: DbscanRun, *, classes: Any = None) -> None:
        self._run, self._plane = checked_run(run, DbscanRun, "dbscan"), Plane(run.points)
        self.eps, self.min_pts, self._first_eps = run.eps, run.min_pts, run.eps
        self._colours = colour_clusters(self._plane, run.labels)
        self._k_distances = core_distances(run.points, run.density.needed)
        self._scores: Scores | None = None
        self._data = DataView(run.points, classes)
        super().__init__()

    @property
    def run(self) -> DbscanRun:
        old, density = self._run, Density(self.eps, self.min_pts, self._run.count_self)
        if density != old.density:
            if density.needed != old.density.needed:
                self._k_distances = core_distances(old.points, density.needed)
            self._run, self._scores = old.rerun(old.points, density), None
            self._colours = colour_clusters(self._plane, self._run.labels, self._colours)
        return self._run

    @property
    def scores(self) -> Scores:
        """The silhouette and Davies–Bouldin scores."""
        run = self.run
        self._scores = self._scores or scores(run.points, run.labels)
        return self._scores

    def scene(self) -> Scene:
        run, plane = self.run, self._plane
        about = "{role}; k-distance {k}"
        marks = labelled_points(plane, run.labels, self._colours, run.is_core, about)
        key: Key = ROLES
        if self._data.classes and self._data.shows_classes:
            marks, key = self._data.classes.points(plane, about)
        # The scale follows the first ε alone, so that no later one can flatten the curve.
        heights = height_axis(self._k_distances, self._first_eps)
        curve = k_distance_plot(self._k_distances, run.density, heights)
        curve.marks.append(level(self.eps, "ε"))
        curve.gestures = ["level"]
        return Scene(
            [plane.plot(marks, key), curve],
            self._result(),
            [self._counts()],
            [
                Control("number", "eps", "ε", in_full(self.eps)),
                min_pts_slider(self.min_pts, len(plane.x)),
                *self._data.switches(),
            ],
            hint="Drag the ε line. The points whose k-distance is on or under it are core.",
            caption_lines=1,
            names=run.points.names,
            records=None if self.held else self._data.records,
            facts={"cluster": run.labels, "k": self._k_distances},
            keys=["ArrowUp", "ArrowDown"],
        )

    def _result(self) -> str:
        return f"{self.run.density}: {clusters_and_noise(self.run.labels)}."

    def _score_texts(self) -> list[str]:
        return ["undefined" if math.isnan(score) else number(score) for score in self.scores[:2]]

    def _counts(self) -> Panel:
        run = self.run
        border, noise = (int(np.sum(run.roles == role)) for role in ("border", "noise"))
        slow = self.held and len(run.points) > 500  # so the scores wait for the end of a drag
        silhouette, davies_bouldin = ["…", "…"] if slow else self._score_texts()
        sample = f", and use {SAMPLE:,} points" if len(run.points) - noise > SAMPLE else ""
        share = f"{noise / len(run.points):.0%}"
        rows = [
            cells(f"{run.is_core.sum():,} core, {border:,} border, {noise:,} noise ({share})"),
            cells("silhouette (higher is better)", silhouette),
            cells("Davies–Bouldin (lower is better)", davies_bouldin),
            cells(f"The scores leave noise out{sample}.", style="dim"),
        ]
        return Panel("scores", rows, [3, 1], 4)

    def on_level(self, y: float, pixel: float) -> None:
        self.eps = dragged_level(y, pixel)

    def on_key(self, key: str, shift: bool, **_: Any) -> None:
        top = height_axis(self._k_distances, self._first_eps).high
        self.eps = nudged_level(self.eps, top, ARROWS[key][1] * (5 if shift else 1))

    def summary(self) -> str:
        return "{}\nSilhouette {}, Davies–Bouldin {}.".format(self._result(), *self._score_texts())
