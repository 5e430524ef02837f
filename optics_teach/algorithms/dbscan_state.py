"""One moment of the DBSCAN walk."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from . import narration
from .arrays import Ints, frozen
from .dbscan_walk import NOISE, UNSEEN
from .words import row_of

if TYPE_CHECKING:
    from .dbscan_run import DbscanRun


class DbscanState:
    """Things as they stand just after `phase`: ready, visit, expand or done."""

    def __init__(self, run: "DbscanRun", step: int) -> None:
        self.run, self.step = run, step
        self.current: int | None = None
        self.phase = "done" if step else "ready"
        if 0 < step < run.last_step:
            self.current = int(run.ordering[step - 1])
            self.phase = "expand" if run.claimed_at[self.current] < step else "visit"

    @cached_property
    def label_array(self) -> Ints:
        unclaimed = np.where(self.run.seen_at <= self.step, NOISE, UNSEEN)
        return frozen(np.where(self.run.claimed_at <= self.step, self.run.labels, unclaimed))

    @property
    def labels(self) -> list[int | None]:
        """By row: a cluster, −1 for noise so far, or None for a point that is still unseen."""
        return [None if label == UNSEEN else label for label in self.label_array.tolist()]

    @property
    def neighbours(self) -> list[int]:
        """The ε-neighbourhood of the current point, itself included."""
        return [] if self.current is None else self.run.neighbourhood(self.current)[0].tolist()

    @property
    def frontier(self) -> list[int]:
        """The points that are in the cluster and still to be looked at, first in, first out."""
        later = self.run.ordering[self.step :]
        return later[self.run.claimed_at[later] <= self.step].tolist()

    @property
    def joined(self) -> list[int]:
        """The points that joined the frontier in this step."""
        run = self.run
        return np.flatnonzero((run.claimed_at == self.step) & (run.seen_at > self.step)).tolist()

    @property
    def reclaimed(self) -> list[int]:
        """The points that were noise until this step."""
        run = self.run
        return np.flatnonzero((run.claimed_at == self.step) & (run.seen_at < self.step)).tolist()

    @cached_property
    def message(self) -> str:
        return narration.dbscan_message(self)

    def __eq__(self, other: object) -> bool:
        parts = ("phase", "current", "neighbours", "frontier", "labels", "message")
        return isinstance(other, DbscanState) and all(
            getattr(self, part) == getattr(other, part) for part in parts
        )

    def __repr__(self) -> str:
        name = self.run.points.name
        seen = [(row, label) for row, label in enumerate(self.labels) if label is not None]
        return (
            f"DBSCAN step {self.step} of {self.run.last_step}, {self.phase}. {self.run.density}\n"
            f"{self.message}\n"
            f"  frontier: {row_of(self.frontier, name)}\n"
            f"  labels:   {row_of(seen, lambda pair: f'{name(pair[0])}: {pair[1]}')}"
        )
