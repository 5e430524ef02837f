"""What a run of either algorithm has, and the ordering that OPTICS adds, with its cut."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from . import Floats, Ints
from .checks import radius, true_or_false, whole_number
from .distances import Neighbourhoods, within
from .formatting import count, in_full, setting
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
    """The points and the settings. `prefer` holds the rows that go first when there is a choice."""

    last_step: int
    point_steps: Ints  # the step at which each point is taken, and then the last step
    distance_evaluations: int

    def __init__(self, points: Points, density: Density, prefer: tuple[int, ...] = ()) -> None:
        self.points, self.density, self.prefer = points, density, prefer

    def rerun(self, points: Points, density: Density) -> Self:
        """The same algorithm on these points with these settings. It runs only if they are new."""
        if points is self.points and density == self.density:
            return self
        return type(self)(points, density, self.prefer)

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

    def cut(self, eps: float) -> Ints:
        """Labels by row, from cutting the reachability plot at the height `eps`. Noise is −1.

        >>> import optics_teach as ot
        >>> ot.optics([0, 1, 5, 6, 20], min_pts=2).cut(1).tolist()
        [0, 0, 1, 1, -1]
        """
        # This is the paper's ExtractDBSCAN-Clustering.
        eps = checked_cut(self.eps, eps)
        joins = within(self.reachability_list, eps)
        opens = ~joins & within(self.core_distance_list, eps)
        return np.where(joins | opens, opens.cumsum() - 1, -1)[self.position]


def preferred_rows(points: Points, prefer: Any) -> tuple[int, ...]:
    """The rows of the points in `prefer`, each once; or an error."""
    if isinstance(prefer, str | set) or not isinstance(prefer, Iterable):
        raise ValueError(f"prefer must be a list of rows or names, not {prefer!r}.")
    return tuple(dict.fromkeys(map(points.row, prefer)))


def check_run(run: Any, kinds: type[Run] | tuple[type[Run], ...], maker: str) -> None:
    """Refuse what the function `maker` did not return, such as points in place of their run."""
    if not isinstance(run, kinds):
        raise ValueError(f"run must be the result of {maker}(...), not {run!r:.80}.")


def checked_cut(limit: float, eps: float) -> float:
    """`eps` as a height at which a run with ε = `limit` can be cut, or an error."""
    eps = radius(eps, "The cut (eps)")
    if eps > limit and not within(eps, limit):
        raise ValueError(
            f"The cut at {in_full(eps)} is above the run's ε = {in_full(limit)}, and the run "
            "looked no further than that. Cut lower, or run optics with a larger eps."
        )
    return eps
