"""Points that remember their file, so that labels can go back beside the rest of its data."""

from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ..algorithms.arrays import frozen
from ..algorithms.points import Points, checked_labels
from .numerals import decimal_mark, mostly_numbers, to_numbers


class Source(NamedTuple):
    cells: pd.DataFrame  # as text, indexed by line number
    separator: str
    mark: str  # the decimal mark of the coordinates


class LoadedPoints(Points):
    """`lines` is the line of the file that each point came from."""

    def __init__(
        self, values: pd.DataFrame, names: Any, metric: str | None, source: Source
    ) -> None:
        super().__init__(values.reset_index(drop=True), names, metric)
        self.lines, self.source = frozen(values.index.to_numpy().copy()), source

    @property
    def table(self) -> pd.DataFrame:
        """Every column of the file, with a row for each point. The index is the line number."""
        return self._whole_table.loc[self.lines]

    def beside(self, labels: Any) -> pd.DataFrame:
        """Every row of the file with its label, which is missing where the row was left out."""
        return self._whole_table.join(self.label_column(labels))

    def label_column(self, labels: Any) -> pd.Series:
        names = ("cluster" if k == 1 else f"cluster {k}" for k in range(1, 10**6))
        name = next(name for name in names if name not in self.source.cells)
        return pd.Series(checked_labels(labels, len(self)), self.lines, dtype="Int64", name=name)

    @cached_property
    def _whole_table(self) -> pd.DataFrame:
        cells = self.source.cells
        columns = [self._typed(column) for _, column in cells.items()]
        return pd.concat(columns, axis=1).set_axis(cells.columns, axis=1).rename_axis("line")

    def _typed(self, cells: pd.Series) -> pd.Series:
        """A column as numbers, unless that would lose something: 007 is a code, not a 7."""
        if not mostly_numbers(cells) or cells.str.fullmatch(r"0\d+|\+\d+|\d{16,}").any():
            return cells
        try:
            mark = "," if self.source.mark == "," else decimal_mark(cells, self.source.separator)
            values = to_numbers(cells, mark, "")
        except ValueError:
            return cells
        return values.astype("Int64") if cells.str.fullmatch(r"-?\d*").all() else values
