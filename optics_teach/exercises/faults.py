"""Why one entry of a walk is wrong: a next point, a key, a core distance or a reachability.

Each function returns None for a right answer.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ..algorithms.definitions import Reach
from ..algorithms.formatting import agreeing, in_full, listing, nth_nearest, number, told_apart
from ..algorithms.optics import OpticsRun, OpticsState
from ..algorithms.optics_walk import tied
from . import mistakes
from .answers import matches, nearly


class Fault(NamedTuple):
    """`why` says what is wrong, `right` what is right, and `rule` how to find it."""

    why: str
    right: str = ""
    rule: str = ""
    mistakes: Sequence[str] = ()

    @property
    def nudge(self) -> str:
        """For a learner who gets another try: everything but the answer."""
        return f"{self.why} {diagnosis(self.mistakes) or self.rule}".strip()


def diagnosis(fitting: Sequence[str]) -> str:
    if not fitting:
        return ""
    kind = "a common mistake" if len(fitting) == 1 else "more than one common mistake"
    return f"This fits {kind}: {'; or '.join(fitting)}."


def choice_fault(state: OpticsState, q: int) -> Fault | None:
    """Is q a legal point to take after this state?"""
    keys, name = state.keys, state.run.points.name
    if keys[q] == -inf:
        return Fault(f"{name(q)} is already processed, and no point is taken twice.")
    if len(state.queue) == 0 or tied(keys[q], keys[state.queue[0]]):
        return None
    best = keys[state.queue[0]]
    first = np.flatnonzero(tied(keys, best)).tolist()
    own, smallest = told_apart(keys[q], best)
    right = (
        f"{listing(first, name, 3)} {agreeing(first, 'was', 'were')} waiting in the queue "
        f"with the key {smallest}."
    )
    if keys[q] == inf:
        return Fault(f"{name(q)} is not in the seed queue, and the queue is not empty.", right)
    return Fault(f"{name(q)} has the key {own}, which is not the smallest.", right)


def key_fault(state: OpticsState, q: int, given: float) -> Fault | None:
    """Is this the key of q in this state?"""
    run, name = state.run, state.run.points.name
    key, source = float(state.keys[q]), int(state.offered_by[q])
    if matches(given, key):
        return None
    right = f"No core point has made {name(q)} an offer, so it is undefined (∞)."
    if source >= 0:
        core, distance = run.core_distance[source], run.points.distance(source, q)
        offer = f"max({number(core)}, {number(distance)}) = {told_apart(key, given)[0]}"
        right = f"The best offer to {name(q)} came from {name(source)}: {offer}."
    why = f"The best offer to {name(q)} so far is not {in_full(given)}."
    rule = "An offer is max(the source's core distance, distance), and the smallest one stays."
    return Fault(why, right, nearly(given, key) or rule)


def core_fault(run: OpticsRun, p: int, given: float) -> Fault | None:
    """Is this the core distance of p?"""
    core, needed, name = float(run.core_distance[p]), run.density.needed, run.points.name(p)
    if matches(given, core):
        return None
    right = f"{run.head_count(p)}, so it is not core, and its core distance is undefined (∞)."
    if core < inf:
        source = (
            f"the distance to its {nth_nearest(run.density.needed - 1)}"
            if needed > 1
            else "it needs no other"
        )
        right = f"It is {told_apart(core, given)[0]}: {source}."
    why = f"The core distance of {name} is not {in_full(given)}."
    if not nearly(given, core):
        why += f" MinPts is {run.min_pts}, {run.density.convention}."
    rule = f"Sort the distances from {name} that are within ε, and count along them to MinPts."
    fitting = mistakes.in_core(run, p, given)
    return Fault(why, right, nearly(given, core) or rule, fitting)


def reach_fault(reach: Reach, given: float) -> str | None:
    """Is this the reachability of one point from another?"""
    if matches(given, reach.value):
        return None
    points, source = reach.run.points, reach.run.points.name(reach.source)
    back = Reach(points, reach.run.density, reach.target, reach.source)
    if reach.core == inf:
        return f"Is {source} core? Only a core point gives anyone a reachability."
    if matches(given, reach.distance):
        return f"That is the plain distance. Compare it with the core distance of {source}."
    if matches(given, back.value):
        return f"That fits using the target's core distance. Use that of the source, {source}."
    rule = f"Take the larger of the core distance of {source} and the distance between the two."
    return nearly(given, reach.value) or rule
