"""Points from a file, with every line of it accounted for."""

import re
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algorithms import Floats, frozen
from ..algorithms.checks import RUN_POINTS
from ..algorithms.columns import SAMPLE, Column, choose, is_missing, looks_numeric, names_in, words
from ..algorithms.formatting import agreeing, count, listing
from ..algorithms.points import Points, checked_labels, record
from .files import PathLike, as_path
from .numerals import decimal_mark, is_numeral, to_numbers
from .read_table import FileTable, by_column, is_comment, read_table

if TYPE_CHECKING:
    import pandas as pd

SUMMARY = re.compile(
    r"(?i)\s*(grand |sub)?(totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|sd|std?(ev)?|variance|summe|gesamt|mittelwert|合计|总计|平均值?)\b.{0,20}"
)
GUARD = re.compile(r"^'(?='*[=+\-@])")  # what save_points puts before text like a formula


def load_points(
    path: PathLike,
    columns: Iterable[str | int] | None = None,
    *,
    metric: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> "LoadedPoints":
    """Points from a CSV, TSV, aligned text, ARFF or xlsx file, with or without a header.

    The coordinates are `columns` (names, or positions from 0); or else latitude and longitude; or
    else x, y and z; or else the numeric columns, if there are at most two.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "towns.csv")
    ...     _ = file.write_text("town;lon;lat\\nOslo;10,75;59,91\\nRome;12,5;41,9\\n")
    ...     load_points(file)
    2 points in 2 dimensions (lat; lon), haversine distance in km: Oslo and Rome
    """
    file = as_path(path)
    try:
        points = LoadedPoints(read_table(file, encoding, sheet), columns, metric)
    except (ValueError, OSError) as error:
        raise ValueError(f"Cannot load {file.name!r}. {error}") from None
    points.path = file
    for cause, lines in points.left_out.items():
        where = f"{agreeing(lines, 'line', 'lines')} {listing(lines, most=20)} of {file.name}"
        warnings.warn(f"Left out {count(len(lines), 'row')} {cause}: {where}.", stacklevel=2)
    if points.doubt:
        warnings.warn(points.doubt, stacklevel=2)
    return points


class LoadedPoints(Points):
    """Points that remember their file, so that labels can go back beside the rest of its data.

    `lines` is the line that each point came from, and `left_out` has the other lines, by cause.
    """

    path: Path

    def __init__(self, file: FileTable, asked: Any, metric: str | None) -> None:
        self.file, self.left_out = file, defaultdict[str, list[int]](list)
        self.row_lines: list[int] = []  # of the rows of the table, whether they are points or not
        self.headings = file.header or [f"column {k}" for k in range(file.width)]
        columns = _described(file, [_plain(heading) for heading in self.headings])
        self.chosen, metric, self.doubt = choose(columns, asked, metric, from_file=True)
        texts = [k for k in range(file.width) if k not in self.chosen and _may_name(columns[k])]
        cells, labelled = self._read(self.chosen + texts)
        coordinates = [cells[k] for k in self.chosen]
        headings = [columns[k].heading for k in self.chosen]
        self.mark = decimal_mark(self.row_lines, coordinates, file.separator)
        numbers = partial(to_numbers, self.row_lines, self.mark)
        array = np.transpose([numbers(cells[k], columns[k].heading) for k in self.chosen])
        kept = self._kept(array, labelled)
        if not kept:
            raise ValueError(f"No row has a number in each of {listing(headings, repr)}.")
        self.lines = frozen(np.array(self.row_lines)[kept])
        names = names_in([_plain(cells[k][row]) for row in kept] for k in texts)
        if len(coordinates) == 1:
            _refuse_unsplit(file, self.row_lines[0], coordinates[0], names)
        try:
            super().__init__(array[kept], names, metric)
        except ValueError as error:  # it counts rows of points, and the user is looking at lines
            text = re.sub(r"^Row (\d+)", lambda row: f"Line {self.lines[int(row[1])]}", str(error))
            raise ValueError(text) from None
        self._columns = tuple(headings)

    def _read(self, wanted: list[int]) -> tuple[dict[int, list[str]], list[int]]:
        """The cells of the wanted columns, and the last rows that are labelled as totals."""
        file, last = self.file, deque[tuple[int, list[str]]](maxlen=12)
        columns: dict[int, list[str]] = {k: [] for k in wanted}
        for line, cells in file.above:
            found = self._coordinates(cells)
            like_a_row = len(cells) == file.width and all(found) and not is_comment(cells)
            if like_a_row or any(map(is_numeral, found)):
                self.left_out["above the header" if file.header else "of text"].append(line)
        for line, cells in file.rows():
            found = self._coordinates(cells)
            numerals = sum(map(is_numeral, found))
            if re.search("[\r\n]", "".join(cells)) and self._rows_within(cells) > min(numerals, 1):
                raise ValueError(
                    f'Line {line} opens a quote (") that runs on over the rows below it. Close the '
                    "quote, or remove it."
                )
            regular = len(cells) == file.width and numerals == sum(not is_missing(c) for c in found)
            if not regular and _is_remark(cells, file):
                quiet = is_comment(cells) or re.search(r":|^[-=_*\s]*$", "".join(cells))
                if numerals or (any(found) and not quiet):
                    self.left_out["of text"].append(line)
                continue
            cells = cells if regular else _fitted(line, cells, file)
            if numerals:
                last.append((len(self.row_lines), cells))
            self.row_lines.append(line)
            for k in wanted:
                columns[k].append(cells[k])
            if len(self.row_lines) > RUN_POINTS + 1_000:  # with room for rows that are left out
                raise ValueError(f"A run takes at most {RUN_POINTS:,} rows. Take a sample.")
        labelled = takewhile(lambda row: any(map(SUMMARY.fullmatch, row[1])), reversed(last))
        return columns, sorted(row for row, _ in labelled)

    def _coordinates(self, cells: list[str]) -> list[str]:
        return [cells[k].strip() if k < len(cells) else "" for k in self.chosen]

    def _rows_within(self, cells: list[str]) -> int:
        """A stray quote makes one cell of all the rows up to the next quote."""
        separator = self.file.separator or "\0"
        parts = [part.split(separator) for part in separator.join(cells).splitlines()]
        rows = [part for part in parts if len(part) == self.file.width]
        return sum(any(map(is_numeral, self._coordinates(row))) for row in rows)

    def _kept(self, array: Floats, labelled: list[int]) -> list[int]:
        """The rows that are points. The totals begin at the first labelled row that is one."""
        totals = list(dropwhile(lambda row: not _sums_up(array[row], array[:row]), labelled))
        missing = [row for row in np.flatnonzero(np.isnan(array).any(axis=1)) if row not in totals]
        for cause, rows in (("with a missing coordinate", missing), ("of totals", totals)):
            if rows:
                self.left_out[cause] = [self.row_lines[row] for row in rows]
        return sorted(set(range(len(array))) - {*missing, *totals})

    def whole_table(self) -> list[list[str]]:
        """The cells of every row as the file has them, the rows that were left out included."""
        lines = set(self.row_lines)
        return [_fitted(at, cells, self.file) for at, cells in self.file.rows() if at in lines]

    def _own_rows(self) -> list[list[str]]:
        by_line = dict(zip(self.row_lines, self.whole_table(), strict=True))
        return [by_line[line] for line in self.lines.tolist()]

    def records(self) -> tuple[str, ...]:
        headings, rows = list(map(_plain, self.headings)), self._own_rows()
        return tuple(
            f"Line {line}: {record(headings, map(_plain, cells))}"
            for line, cells in zip(self.lines.tolist(), rows, strict=True)
        )

    def measurements(self) -> dict[str, Floats]:
        """The coordinates, and the file's other columns of numbers."""
        found, kept = super().measurements(), np.isin(self.row_lines, self.lines)
        for k, cells in enumerate(zip(*self.whole_table(), strict=True)):
            values, kind = self._typed(list(cells))
            if k not in self.chosen and kind is not object:
                found.setdefault(_plain(self.headings[k]), np.array(values, dtype=float)[kept])
        return found

    def label_column(self, labels: Any) -> tuple[str, list[int | None]]:
        """A heading that the file does not use yet, and a label or None for each of its rows."""
        heading, number = "cluster", 2
        while heading in map(str.strip, self.headings):
            heading, number = f"cluster {number}", number + 1
        numbers = checked_labels(labels, len(self)).tolist()
        by_line = dict(zip(self.lines.tolist(), numbers, strict=True))
        return heading, [by_line.get(line) for line in self.row_lines]

    @property
    def table(self) -> "pd.DataFrame":
        """Every column of the file, with a row for each point. The index is the line number."""
        return self._frame.loc[self.lines]

    def beside(self, labels: Any) -> "pd.DataFrame":
        """Every row of the file with its label, which is missing where the row was left out."""
        import pandas as pd

        heading, column = self.label_column(labels)
        return self._frame.join(pd.Series(column, self.row_lines, "Int64", heading))

    @cached_property
    def _frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = [self._typed(list(cells)) for cells in zip(*self.whole_table(), strict=True)]
        series = [pd.Series(values, self.row_lines, kind) for values, kind in columns]
        frame = pd.concat(series, axis=1).set_axis(list(map(_plain, self.headings)), axis=1)
        return frame.rename_axis("line")

    def _typed(self, cells: list[str]) -> tuple[list[Any], Any]:
        """A column as numbers, unless that would lose something: 007 is a code, not a 7."""
        texts = list(map(_plain, cells))
        has_codes = any(re.fullmatch(r"0\d+|\+\d+|\d{16,}", text) for text in texts)
        if has_codes or not looks_numeric(texts[:SAMPLE]):
            return texts, object
        try:
            lines, separator = self.row_lines, self.file.separator
            mark = "," if self.mark == "," else decimal_mark(lines, [cells], separator)
            values = to_numbers(lines, mark, cells, "")
        except ValueError:
            return texts, object
        return values, "Int64" if all(re.fullmatch(r"-?\d*", text) for text in texts) else float


def _plain(cell: str) -> str:
    return GUARD.sub("", cell.strip())


def _described(file: FileTable, headings: list[str]) -> list[Column]:
    rows = [row for row in file.sample if row[1] != file.header]
    rows = [row for row in rows if any(map(is_numeral, row[1])) or not _is_remark(row[1], file)]
    samples = by_column(rows) + [[]] * file.width
    blank = [k for k in range(file.width) if headings[k] and all(map(is_missing, samples[k]))]
    if blank:  # their values may come after the sample
        for _, cells in islice(file.rows(), RUN_POINTS):
            for k in blank:
                if k < len(cells) and len(samples[k]) < 2 * SAMPLE and not is_missing(cells[k]):
                    samples[k].append(cells[k].strip())
    return [
        Column(heading, cells, k not in file.grid.text_columns and looks_numeric(cells))
        for k, (heading, cells) in enumerate(zip(headings, samples, strict=False))
    ]


def _may_name(column: Column) -> bool:
    """Whether a column is text that hardly repeats, so that it may turn out to hold the names."""
    is_text = not looks_numeric(column.sample) or words(column.heading) == "name"
    filled = list(filter(None, column.sample))
    return is_text and 2 * len(set(filled)) > len(filled)


def _is_remark(cells: list[str], file: FileTable) -> bool:
    """Whether a row that is no point is a comment, or a line of prose such as the source."""
    if is_comment(cells):
        return not re.fullmatch(r"#\d+", cells[0])  # that is a name
    filled = [cell for cell in cells if cell.strip()]
    prose = re.match(r"\D+ \D|\D+: |[-=_*]{3}", " ".join(filled))
    alone = len(filled) == 1 and file.width > 1
    return bool(prose) and (alone or (":" in filled[0] and not any(map(is_numeral, cells))))


def _fitted(line: int, cells: list[str], file: FileTable) -> list[str]:
    """The row at the table's width, or an error if that could put a value in the wrong column."""
    if len(cells) != file.width and file.separator == " ":
        raise ValueError(
            f"Line {line} has {count(len(cells), 'value')} for {count(file.width, 'column')}, and "
            "spaces do not show which is which. Write nan for a missing value, and put names with "
            "spaces in quotes."
        )
    if "".join(cells[file.width :]).strip():
        usual = "the header has names" if file.header else "the others"
        raise ValueError(
            f"Line {line} has more cells than {usual}. "
            "Put text that holds a separator in quotes; and if the numbers have decimal commas, "
            "separate the columns with semicolons."
        )
    return cells[: file.width] + [""] * (file.width - len(cells))


def _sums_up(row: Floats, above: Floats) -> bool:
    """Whether each value is the sum, the mean or the like of those above it, perhaps rounded."""
    for value, column in zip(row, above.T, strict=True):
        rest = column[np.isfinite(column)]
        if np.isnan(value) or len(rest) < 2:
            continue
        figures = [rest.sum(), rest.mean(), np.median(rest), rest.min(), rest.max(), len(rest)]
        figures += [rest.std(), rest.std(ddof=1)]
        rounding = 0.5 if value.is_integer() else 0.05 if value == round(value, 1) else 0.005
        if not np.isclose(value, figures, rtol=0.01, atol=rounding).any():
            return False
    return len(above) > 1


def _refuse_unsplit(file: FileTable, line: int, cells: list[str], names: Any) -> None:
    """One coordinate may be two that were not told apart, as in "A 1,2"."""
    commas = all("," in cell for cell in cells)
    if commas and sum(map(any, by_column(file.sample))) == 1:
        raise ValueError(
            f"Line {line} could be one number with a decimal comma, or two numbers. "
            "Use decimal points, or give each of the two columns a heading."
        )
    stuck = names and all(re.search(r"[\s(\[][-+]?[\d.]+$|\d[;)\]]$", name) for name in names)
    if not file.header and (stuck or (commas and file.separator == " ")):
        raise ValueError(
            f"Line {line} has a cell that could be a name or hold a coordinate. Add a header, and "
            "put the same separator between all the columns."
        )
