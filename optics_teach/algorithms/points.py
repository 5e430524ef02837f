"""Points, with their names and their metric."""

import copy
from collections import Counter
from collections.abc import Iterable, Sized
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import Floats, Ints, frozen
from .checks import TABLE_POINTS, check_size, one_of
from .coordinates import Unpacked, unpack, unpack_distances
from .distances import METRICS, DistanceTable, Space
from .formatting import count, in_full, listing

if TYPE_CHECKING:
    from .table import Table

RECORDED = 8  # the most columns that are shown of one point


class Points:
    """Immutable points, from an array, a list, a DataFrame, or a dict of points or of columns.

    `metric` is "euclidean", "manhattan", "chebyshev", "cosine" or "haversine" (latitude then
    longitude, distances in km). Left out, it is "euclidean"; but columns that are called latitude
    and longitude select "haversine", and a copy of other `Points` keeps their metric. `columns`
    chooses the coordinates of a table, as in `load_points`.

    >>> points = Points({"A": (0, 0), "B": (3, 4)}, metric="manhattan")
    >>> points
    2 points in 2 dimensions, manhattan distance: A and B
    >>> points.distance("A", "B")
    7.0
    """

    _unscaled: "Points | None" = None

    def __init__(
        self,
        coordinates: Any,
        names: Iterable[Any] | None = None,
        metric: str | None = None,
        *,
        columns: Iterable[str | int] | None = None,
    ) -> None:
        if metric is not None:
            one_of(metric, "metric", list(METRICS))
        if isinstance(coordinates, Points) and columns is None:
            other = coordinates
            if metric and other.metric == "table":
                raise ValueError("A table of distances has no coordinates. Leave out metric.")
            found = Unpacked(other._array, other.names, other.columns, metric or other.metric)
        else:
            found = unpack(coordinates, columns, metric)
        names = found.names if names is None else names
        self._fill(found.array, names, found.columns, found.metric or "euclidean")

    @staticmethod
    def from_distances(matrix: Any, names: Iterable[Any] | None = None) -> "Points":
        """Points known only by a table of the distances between them: all of it, or one triangle.

        >>> Points.from_distances([[0], [2, 0], [6, 5, 0]], names="ABC").distance("A", "C")
        6.0
        """
        array, found = unpack_distances(matrix, len(names) if isinstance(names, Sized) else None)
        points = Points.__new__(Points)
        points._fill(array, found if names is None else names, None, "table")
        return points

    def _fill(self, array: Floats, names: Any, columns: Iterable[str] | None, metric: str) -> None:
        self._array, self._metric = frozen(array), metric
        self._names = None if names is None else _checked_names(names, len(array))
        self._columns = None if columns is None else tuple(columns)
        self._space = DistanceTable(array) if metric == "table" else METRICS[metric](array)

    @property
    def names(self) -> tuple[str, ...] | None:
        return self._names

    @property
    def columns(self) -> tuple[str, ...] | None:
        return self._columns

    @property
    def metric(self) -> str:
        """One of `METRICS`, or "table"."""
        return self._metric

    @property
    def space(self) -> Space | DistanceTable:
        return self._space

    def name(self, row: int) -> str:
        """What a learner reads for this row: its name, or else "#3"."""
        return self._names[row] if self._names else f"#{row}"

    def row(self, point: int | str) -> int:
        """The row of a point, given as a row or as a name."""
        if isinstance(point, Integral) and not isinstance(point, bool) and 0 <= point < len(self):
            return int(point)
        if isinstance(point, str):
            for spelling in (point, _squeezed(point)):
                if spelling in self._rows:
                    return self._rows[spelling]
        shown = str(point) if isinstance(point, str | Integral) else point
        names = listing(self._names or (), repr)
        raise ValueError(
            f"There is no point {shown if isinstance(point, Integral) else repr(shown)}. Give a "
            f"row from 0 to {len(self) - 1}" + (f", or one of the names {names}." if names else ".")
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Rows by name. "(3,8)" finds "(3, 8)", unless two names differ only in their spaces."""
        exact = {self.name(row): row for row in range(len(self))}
        loose = {_squeezed(name): row for name, row in exact.items()}
        return loose | exact if len(loose) == len(exact) else exact

    def distance(self, p: int | str, q: int | str) -> float:
        """The distance between two points, given as rows or as names."""
        return float(self._space.distances_from(self.row(p))[self.row(q)])

    def distances(self) -> "Table":
        """The distance between every two points, as a DataFrame.

        >>> Points({"A": (0, 0), "B": (3, 4)}, metric="chebyshev").distances()
        chebyshev distance
           A  B
        A  0  4
        B  4  0
        """
        from .table import Table

        check_size(len(self), TABLE_POINTS, "A table of distances")
        table = Table(self._space.distances(np.arange(len(self))), self._names, self._names)
        return table if self._metric == "table" else table.titled(self._metric_in_words())

    def _metric_in_words(self) -> str:
        return f"{self._metric} distance" + (" in km" if self._metric == "haversine" else "")

    def standardized(self) -> Self:
        """The same points with each column at mean 0 and standard deviation 1.

        >>> np.asarray(Points([(10, 7), (30, 7)]).standardized()).tolist()
        [[-1.0, 0.0], [1.0, 0.0]]
        """
        if self._metric in ("table", "haversine"):
            raise ValueError(
                f"Points with metric {self._metric!r} cannot be standardised: their distances "
                "are already in one unit. Use them as they are."
            )
        # Shifting first makes a constant column exactly 0, which its rounded mean would not.
        shifted = self._array - self._array[0]
        spread = shifted.std(axis=0)
        scores = (shifted - shifted.mean(axis=0)) / np.where(spread > 0, spread, 1)
        columns = self._columns and [f"{column}, standardised" for column in self._columns]
        points = copy.copy(self)
        points._fill(scores, self._names, columns, self._metric)
        points._unscaled = self.unscaled
        return points

    @property
    def unscaled(self) -> "Points":
        """These points as they were before any standardising."""
        return self._unscaled or self

    def measurements(self) -> dict[str, Floats]:
        """Each column of numbers by its heading, as it was before any standardising."""
        if self._metric in ("table", "haversine"):  # a mean of longitudes would mislead
            return {}
        array = np.asarray(self.unscaled)
        columns = self.unscaled.columns or [f"column {k}" for k in range(array.shape[1])]
        return dict(zip(columns, array.T, strict=True))

    def records(self) -> tuple[str, ...] | None:
        """For each point, its row of the user's table in words, if there was a table."""
        if not self.columns:
            return None
        rows = np.asarray(self.unscaled)[:, :RECORDED].tolist()
        return tuple(record(self.unscaled.columns or (), map(in_full, row)) for row in rows)

    def with_rows(self, array: Floats, names: Iterable[str] | None) -> "Points":
        """Other points in the same columns and metric."""
        points = Points(array, names, self._metric)
        points._columns = self._columns
        return points

    def __len__(self) -> int:
        return len(self._array)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._array.view(), dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Points)
            and (self._metric, self._names) == (other._metric, other._names)
            and np.array_equal(self._array, other._array)
        )

    def __repr__(self) -> str:
        text = count(len(self), "point")
        if self._metric == "table":
            text += " in a table of distances"
        else:
            text += f" in {count(self._array.shape[1], 'dimension')}"
            if self._columns:
                text += f" ({'; '.join(self._columns[:12])}{'; …' * (len(self._columns) > 12)})"
            text += f", {self._metric_in_words()}"
        return text + (f": {listing(self._names, most=12)}" if self._names else "")


def as_points(points: Any) -> Points:
    """Whatever takes `points` also takes what `Points` takes."""
    return points if isinstance(points, Points) else Points(points)


def record(headings: Iterable[str], cells: Iterable[str]) -> str:
    """'species Adelie; mass 3750', for one row of a table."""
    pairs = list(zip(headings, cells, strict=False))[:RECORDED]
    return "; ".join(f"{heading:.30} {cell:.30}" for heading, cell in pairs if cell)


def _squeezed(name: str) -> str:
    return "".join(name.split())


def _checked_names(names: Any, n: int) -> tuple[str, ...]:
    if not isinstance(names, Iterable) or isinstance(names, set):
        raise ValueError(f"names must be a list with a name for each point, not {names!r:.60}.")
    names = tuple(map(str, names))
    if len(names) != n:
        raise ValueError(f"names has {count(len(names), 'name')} for {count(n, 'point')}.")
    if len(set(names)) < n:
        name = Counter(names).most_common(1)[0][0]
        rows = listing([row for row in range(n) if names[row] == name])
        raise ValueError(f"names must all differ, but rows {rows} are called {name!r}.")
    return names


def checked_labels(labels: Any, n: int) -> Ints:
    """A cluster number for each of n rows, with −1 for noise; or an error."""
    array = np.asarray(labels)
    if array.shape != (n,):
        raise ValueError(f"labels must hold one number for each of the {n:,} points, by row.")
    if array.dtype.kind not in "biuf" or not np.isin(array, np.arange(-1, n + 1000)).all():
        raise ValueError("labels must be cluster numbers from 0 up, with −1 for noise.")
    return array.astype(np.intp)
