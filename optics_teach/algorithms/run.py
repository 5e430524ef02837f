"""What a run of either algorithm has: its points, its ε and its MinPts."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .checks import radius, true_or_false, whole_number
from .distances import within
from .formatting import count, setting
from .neighbours import Neighbourhoods
from .points import Points


@dataclass(frozen=True)
class Density:
    """What counts as dense: at least MinPts points within ε."""

    eps: float
    min_pts: int
    count_self: bool

    @classmethod
    def checked(cls, eps: Any, min_pts: Any, count_self: Any) -> "Density":
        count_self = true_or_false(count_self, "count_self")
        return cls(radius(eps), whole_number(min_pts, "min_pts"), count_self)

    @property
    def needed(self) -> int:
        """The size of a core point's neighbourhood, itself included. The algorithms use this."""
        return self.min_pts + (not self.count_self)

    @property
    def convention(self) -> str:
        return "counting the point itself" if self.count_self else "not counting the point itself"

    def __str__(self) -> str:
        return f"ε = {setting(self.eps)}, MinPts = {self.min_pts} ({self.convention})"


class Run:
    """The points and the settings. Everything downstream reads them from here."""

    last_step: int
    point_steps: Ints  # the step at which each point is taken, and then the last step
    distance_evaluations: int

    def __init__(self, points: Points, density: Density) -> None:
        self.points, self.density = points, density

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.points.space, self.eps)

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
        distances = self.points.space.distances_from(self.points.row(point))
        rows = np.flatnonzero(within(distances, self.eps))
        return rows, distances[rows]

    def head_count(self, p: int) -> str:
        """'A has 3 points within ε = 2, itself included, and MinPts is 4'."""
        size, reach = len(self.neighbourhood(p)[0]), f"within ε = {setting(self.eps)}"
        if self.count_self:
            found = f"{count(size, 'point')} {reach}, itself included"
        else:
            found = f"{count(size - 1, 'other point')} {reach}"
        return f"{self.points.name(p)} has {found}, and MinPts is {self.min_pts}"

    def checked_step(self, step: Any) -> int:
        """`step` as an int, or an error if the run has no such step."""
        if whole_number(step, "step", least=0) > self.last_step:
            raise ValueError(f"step must be from 0 to {self.last_step}, not {step}.")
        return int(step)


class Ordering(Run):
    """What OPTICS finds, and all that a cut or a tree needs in order to read clusters from it."""

    # In the order of the walk:
    ordering: Ints
    reachability_list: Floats
    core_distance_list: Floats
    # By row:
    position: Ints
    reachability: Floats
    core_distance: Floats
    predecessor: Ints


def preferred_rows(points: Points, prefer: Any) -> tuple[int, ...]:
    """The rows of the points in `prefer`, each once; or an error."""
    if isinstance(prefer, str | set) or not isinstance(prefer, Iterable):
        raise ValueError(f"prefer must be a list of rows or names, not {prefer!r}.")
    return tuple(dict.fromkeys(map(points.row, prefer)))


def check_run(run: Any, kinds: type[Run] | tuple[type[Run], ...], maker: str) -> None:
    """Refuse what did not come from `maker`, such as the points in place of their run."""
    if not isinstance(run, kinds):
        raise ValueError(f"run must be the result of {maker}(...), not {run!r:.80}.")
