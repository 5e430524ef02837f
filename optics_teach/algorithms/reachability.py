"""The reachability of one point from another, with its working."""

from math import inf

import numpy as np

from .distances import within
from .formatting import nth_nearest, number, told_apart
from .optics_walk import core_distance
from .points import Points
from .run import Density, Run


class Reach:
    """max(core distance of the source, distance). It needs the source's neighbours, but no walk."""

    def __init__(self, points: Points, density: Density, source: int, target: int) -> None:
        self.run, self.source, self.target = Run(points, density), source, target
        self.distances = points.space.distances_from(source)
        self.distance = float(self.distances[target])
        near = self.distances[within(self.distances, density.eps)]
        self.core = core_distance(near, density.needed)
        self.value = max(self.core, self.distance)
        nearest = np.argsort(self.distances, kind="stable")
        self.nearest = np.r_[source, nearest[nearest != source]]  # itself first, even among twins

    @property
    def winner(self) -> str | None:
        """Which side of the max decides: "core", "distance", "both", or None if undefined."""
        if self.core == inf:
            return None
        if self.core == self.distance:
            return "both"
        return "core" if self.core > self.distance else "distance"

    @property
    def formula(self) -> str:
        if self.core == inf:
            return "undefined (∞)"
        core, distance = told_apart(self.core, self.distance)
        return f"max({core}, {distance}) = {core if self.winner == 'core' else distance}"

    @property
    def message(self) -> str:
        run = self.run
        p, q = run.points.name(self.source), run.points.name(self.target)
        if self.core == inf:
            return (
                f"{run.head_count(self.source)}, so it is not core. It has no core distance, "
                f"and the reachability of {q} from {p} is undefined."
            )
        why = {
            "core": f"{q} is nearer than the core distance of {p}, so the core distance wins.",
            "distance": f"{q} is farther than the core distance of {p}, so the distance wins.",
            "both": f"{q} is exactly at the core distance of {p}, so the two sides are equal.",
        }[str(self.winner)]
        if not within(self.distance, run.eps):
            why += f" But {q} is beyond ε, so OPTICS never makes this offer."
        return f"The reachability of {q} from {p} is {self.formula}. {why}"

    @property
    def core_reason(self) -> str:
        """Why the source's core distance is what it is."""
        run, name = self.run, self.run.points.name
        if run.density.needed == 1:
            return f"{name(self.source)} needs no other point, so its core distance is 0."
        if run.density.needed > len(self.nearest):
            return "There are too few points for any to be core."
        q = self.nearest[run.density.needed - 1]
        return (
            f"The {nth_nearest(run.density.needed - 1)} to {name(self.source)} is {name(q)}, at "
            f"{number(self.distances[q])}"
            + (": beyond ε, so the core distance is undefined." if self.core == inf else ".")
        )
