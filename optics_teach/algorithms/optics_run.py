"""A finished OPTICS run, and any moment of it."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from . import extraction
from .arrays import Floats, Ints, frozen
from .limits import progress
from .neighbours import Neighbourhoods
from .optics_state import OpticsState
from .optics_walk import Event, update, walk
from .points import Points, as_points
from .run import Run
from .seeds import Seeds
from .settings import Density
from .words import count, number
from .xi import XiTree

if TYPE_CHECKING:
    from .table import Table

CHECKPOINTS = 100  # so a seek replays at most a hundredth of the walk
TABLE_SEEDS = 25  # whole queues would make the table quadratic


def optics(
    points: Any,
    eps: float = inf,
    min_pts: int = 5,
    *,
    count_self: bool = True,
    prefer: Iterable[int | str] = (),
) -> "OpticsRun":
    """Run OPTICS. Ties and fresh starts go to the points in `prefer`, then to the earliest row.

    >>> run = optics([0, 7, 1, 2], min_pts=2)
    >>> run.ordering.tolist(), run.reachability_list.tolist()
    ([0, 2, 3, 1], [inf, 1.0, 1.0, 5.0])
    """
    density, points = Density.checked(eps, min_pts, count_self), as_points(points)
    if isinstance(prefer, str | set) or not isinstance(prefer, Iterable):
        raise ValueError(f"prefer must be a list of rows or names, not {prefer!r}.")
    return OpticsRun(points, density, tuple(dict.fromkeys(map(points.row, prefer))))


class OpticsRun(Run):
    """`ordering`, `reachability_list` and `core_distance_list` are in the order of the walk;
    `reachability`, `core_distance`, `predecessor` and `position` are by row."""

    def __init__(self, points: Points, density: Density, prefer: tuple[int, ...]) -> None:
        super().__init__(points, density)
        self.prefer = prefer
        self._spacing = max(len(points) // CHECKPOINTS + 1, 64)
        self._checkpoints: list[tuple[Ints, Floats, Ints]] = []
        ordering: list[int] = []
        reachabilities, cores = [], []
        seeds = self._no_seeds()
        self.priority: Ints = frozen(seeds.priority)
        with progress("OPTICS", total=len(points)) as bar:
            for phase, p, value in walk(self._neighbourhoods, density.needed, seeds):
                if phase == "measure":
                    cores.append(value)
                elif phase != "update":
                    if len(ordering) % self._spacing == 0:
                        rows = np.flatnonzero(np.isfinite(seeds.key))
                        self._checkpoints.append((rows, seeds.key[rows], seeds.predecessor[rows]))
                    ordering.append(p)
                    reachabilities.append(value)
                    bar.update()
        self.distance_evaluations = self._neighbourhoods.evaluations
        self.ordering: Ints = frozen(np.array(ordering))
        self.reachability_list: Floats = frozen(np.array(reachabilities))
        self.core_distance_list: Floats = frozen(np.array(cores))
        self.position: Ints = frozen(np.argsort(self.ordering))
        self.reachability: Floats = frozen(self.reachability_list[self.position])
        self.core_distance: Floats = frozen(self.core_distance_list[self.position])
        self.predecessor: Ints = frozen(seeds.predecessor)
        # The step at which each position is taken, then the last. A core point needs three steps.
        self.point_steps = frozen(np.r_[1, 2 + (self.core_distance_list < inf)].cumsum())
        self.last_step = int(self.point_steps[-1])

    def _no_seeds(self) -> Seeds:
        return Seeds(len(self.points), self.prefer)

    def _walk_again(self, seeds: Seeds) -> Iterator[Event]:
        return walk(Neighbourhoods(self.points, self.eps), self.density.needed, seeds)

    def steps(self) -> Iterator[OpticsState]:
        """Every state of the walk, each unaffected by later ones.

        >>> [state.phase for state in optics([0, 1], min_pts=2).steps()]
        ['ready', 'start', 'measure', 'update', 'pop', 'measure', 'update', 'done']
        """
        seeds = self._no_seeds()
        state = OpticsState(self, 0, "ready", None, seeds)
        yield state
        for step, (phase, p, _) in enumerate(self._walk_again(seeds), start=1):
            state = OpticsState(self, step, phase, p, seeds, state.keys)
            yield state
        yield OpticsState(self, self.last_step, "done", None, seeds)

    def state(self, step: int) -> OpticsState:
        """The state at one step, without going through all the steps before it.

        >>> optics([0, 1], min_pts=2).state(3).seeds
        [(1, 1.0)]
        """
        step = self.checked_step(step)
        if step == 0:
            return OpticsState(self, step, "ready", None, self._no_seeds())
        position = int(np.searchsorted(self.point_steps[:-1], step, side="right")) - 1
        p, seeds = int(self.ordering[position]), self._seeds_after_taking(position)
        if step == self.last_step:
            return OpticsState(self, step, "done", None, seeds)
        taken = "start" if self.reachability[p] == inf else "pop"
        phase = (taken, "measure", "update")[step - self.point_steps[position]]
        before = seeds.key.copy()
        if phase == "update":
            self._offer(seeds, p)
        return OpticsState(self, step, phase, p, seeds, before)

    def _seeds_after_taking(self, position: int) -> Seeds:
        """Replay the finished ordering from the checkpoint before this position."""
        start = position - position % self._spacing
        seeds = self._no_seeds()
        seeds.key[self.ordering[: start + 1]] = -inf
        seeds.predecessor[self.ordering[: start + 1]] = self.predecessor[self.ordering[: start + 1]]
        seeds.set_keys(*self._checkpoints[start // self._spacing])
        for earlier in range(start, position):
            self._offer(seeds, self.ordering.item(earlier))
            seeds.take(self.ordering.item(earlier + 1))
        return seeds

    def _offer(self, seeds: Seeds, p: int) -> None:
        if self.core_distance[p] < inf:
            update(seeds, p, self.core_distance.item(p), *self._neighbourhoods(p))

    def table(self) -> "Table":
        """The worked solution: a row for each point taken, with the seed queue after it.

        >>> optics({"A": 0, "B": 1, "C": 3}, min_pts=2).table()["queue after"].tolist()
        ['B: 1, C: 3', 'C: 2', 'empty']
        """
        from .table import Table

        name, seeds, queues = self.points.name, self._no_seeds(), []
        for phase, _, core in progress("table", self._walk_again(seeds), self.last_step - 1):
            if phase == "update" or (phase == "measure" and core == inf):
                rows = seeds.first(TABLE_SEEDS + 1)
                keys = seeds.key[rows].tolist()
                entries = [f"{name(q)}: {number(key)}" for q, key in zip(rows, keys, strict=True)]
                entries[TABLE_SEEDS:] = ["…"] if len(entries) > TABLE_SEEDS else []
                queues.append(", ".join(entries) or "empty")
        columns = {
            "point": [name(p) for p in self.ordering],
            "reachability": self.reachability_list,
            "offered by": [name(p) if p >= 0 else "" for p in self.predecessor[self.ordering]],
            "core distance": self.core_distance_list,
            "queue after": queues,
        }
        return Table(columns).rename_axis(columns="position").titled(f"OPTICS, {self.density}")

    def cut(self, eps: float) -> Ints:
        """Labels by row, from cutting the reachability plot at the height `eps`. Noise is −1.

        >>> optics([0, 1, 5, 6, 20], min_pts=2).cut(1).tolist()
        [0, 0, 1, 1, -1]
        """
        return extraction.cut(self, eps)

    def xi(self, xi: float = 0.1, min_size: int | None = None) -> XiTree:
        """The tree of valleys with steep walls. `min_size=None` is a tenth of the points.

        >>> optics([0, 1, 2, 3, 20, 21, 22, 23], min_pts=3).xi().spans
        [(0, 3), (4, 7), (0, 7)]
        """
        return XiTree(self, xi, min_size)

    def __repr__(self) -> str:
        return f"OPTICS on {count(len(self.points), 'point')}, {self.density}"
