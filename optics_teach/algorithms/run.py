"""What a finished run of either algorithm has."""

from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .neighbours import Neighbourhoods
from .points import Points
from .settings import Density, whole_number
from .space import within


class Run:
    """The points and the settings. Everything downstream reads them from here."""

    last_step: int
    distance_evaluations: int

    def __init__(self, points: Points, density: Density) -> None:
        self.points, self.density = points, density

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.points, self.eps)

    @property
    def eps(self) -> float:
        return self.density.eps

    @property
    def min_pts(self) -> int:
        return self.density.min_pts

    @property
    def count_self(self) -> bool:
        return self.density.count_self

    def neighbourhood(self, point: int | str) -> tuple[Ints, Floats]:
        """The rows within ε of a point, itself included, in row order, and their distances."""
        distances = self.points.space.distances([self.points.row(point)])[0]
        rows = np.flatnonzero(within(distances, self.eps))
        return rows, distances[rows]

    def checked_step(self, step: Any) -> int:
        """`step` as an int, or an error if the run has no such step."""
        if whole_number(step, "step", least=0) > self.last_step:
            raise ValueError(f"step must be from 0 to {self.last_step}, not {step}.")
        return int(step)


def check_run(run: Any, kinds: type[Run] | tuple[type[Run], ...], maker: str) -> None:
    """Refuse what did not come from `maker`, such as the points in place of their run."""
    if not isinstance(run, kinds):
        raise ValueError(f"run must be the result of {maker}(...), not {run!r:.80}.")
