"""One moment of the OPTICS walk."""

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import narration
from .arrays import Floats, Ints, frozen
from .seeds import Seeds
from .words import number, row_of

if TYPE_CHECKING:
    from .optics_run import OpticsRun


class Offer(NamedTuple):
    """What one unprocessed neighbour was offered, and what came of it."""

    row: int
    distance: float
    offer: float  # max(core distance, distance)
    old_key: float  # inf if it was not in the queue
    outcome: str  # "entered", "lowered" or "kept"


class OfferArrays(NamedTuple):
    """All the offers of a step at once, in row order."""

    rows: Ints
    distances: Floats
    offers: Floats
    old_keys: Floats

    def offer(self, index: int) -> Offer:
        row, distance, offer, old = (array.item(index) for array in self)
        outcome = "entered" if old == inf else "lowered" if offer < old else "kept"
        return Offer(int(row), distance, offer, old, outcome)

    def kinds(self) -> tuple[Ints, Ints, Ints]:
        """The indices of the offers that entered a point, lowered a key, and left a key alone."""
        new, kept = self.old_keys == inf, self.offers >= self.old_keys
        return np.flatnonzero(new), np.flatnonzero(~new & ~kept), np.flatnonzero(kept)


class OpticsState:
    """Things as they stand just after `phase`: ready, start, pop, measure, update or done.

    The lists are plain Python values, built when first asked for. The pictures read the arrays.
    """

    def __init__(
        self,
        run: "OpticsRun",
        step: int,
        phase: str,
        current: int | None,
        seeds: Seeds,
        keys_before: Floats | None = None,
    ) -> None:
        self.run, self.step, self.phase, self.current = run, step, phase, current
        self.keys: Floats = frozen(seeds.key.copy())  # by row: inf untouched, −inf processed
        self.offered_by: Ints = frozen(seeds.predecessor.copy())
        self._keys_before = keys_before if phase == "update" else None
        self.taken = int(np.count_nonzero(self.keys == -inf))

    @cached_property
    def queue(self) -> Ints:
        """The rows in the seed queue, in the order they would be taken."""
        rows = self.run.priority[np.isfinite(self.keys[self.run.priority])]
        return frozen(rows[np.argsort(self.keys[rows], kind="stable")])

    @cached_property
    def offer_arrays(self) -> OfferArrays:
        if self._keys_before is None or self.current is None:
            return OfferArrays(np.empty(0, dtype=np.intp), *np.empty((3, 0)))
        rows, distances = self.run.neighbourhood(self.current)
        unprocessed = self.keys[rows] > -inf
        rows, distances = rows[unprocessed], distances[unprocessed]
        offers = np.maximum(self.run.core_distance[self.current], distances)
        return OfferArrays(rows, distances, offers, self._keys_before[rows])

    @property
    def measured(self) -> int:
        """How many core distances are known. A point's is measured a step after it is taken."""
        return self.taken - (self.phase in ("start", "pop"))

    @property
    def seeds(self) -> list[tuple[int, float]]:
        return list(zip(self.queue.tolist(), self.keys[self.queue].tolist(), strict=True))

    @property
    def ordering(self) -> list[int]:
        return self.run.ordering[: self.taken].tolist()

    @property
    def reachability_list(self) -> list[float]:
        return self.run.reachability_list[: self.taken].tolist()

    @property
    def core_distance_list(self) -> list[float]:
        return self.run.core_distance_list[: self.measured].tolist()

    @property
    def offers(self) -> list[Offer]:
        return [self.offer_arrays.offer(index) for index in range(len(self.offer_arrays.rows))]

    @cached_property
    def message(self) -> str:
        return narration.optics_message(self)

    def __eq__(self, other: object) -> bool:
        parts = ("phase", "current", "seeds", "ordering", "reachability_list", "offers", "message")
        return isinstance(other, OpticsState) and all(
            getattr(self, part) == getattr(other, part) for part in parts
        )

    def __repr__(self) -> str:
        name = self.run.points.name
        return (
            f"OPTICS step {self.step} of {self.run.last_step}, {self.phase}. {self.run.density}\n"
            f"{self.message}\n"
            f"  seed queue:    {row_of(self.seeds, lambda s: f'{name(s[0])}: {number(s[1])}')}\n"
            f"  ordering:      {row_of(self.ordering, name)}\n"
            f"  reachability:  {row_of(self.reachability_list, number)}\n"
            f"  core distance: {row_of(self.core_distance_list, number)}"
        )
