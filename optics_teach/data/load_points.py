"""Points from a file, with every line of it accounted for."""

import re
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algorithms.arrays import Floats, frozen
from ..algorithms.checks import RUN_POINTS
from ..algorithms.columns import Column, choose, is_missing, looks_numeric, names_in, words
from ..algorithms.formatting import agreeing, count, listing
from ..algorithms.points import Points, checked_labels
from .files import PathLike, as_path
from .numerals import decimal_mark, is_numeral, to_numbers
from .read_table import SAMPLE, FileTable, by_column, is_comment, read_table

if TYPE_CHECKING:
    import pandas as pd

SUMMARY = re.compile(
    r"(?i)\s*(grand |sub)?(totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|std?(ev)?|summe|gesamt|mittelwert|合计|总计|平均值?)\b.{0,20}"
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

    def __init__(self, file: FileTable, asked: Any, metric: str | None) -> None:
        self.file, self.left_out = file, defaultdict[str, list[int]](list)
        self.headings = file.header or [f"column {k}" for k in range(file.width)]
        columns = _described(file, [_plain(heading) for heading in self.headings])
        self.chosen, metric, self.doubt = choose(columns, asked, metric, from_file=True)
        texts = [
            k for k, column in enumerate(columns) if _may_name(column) and k not in self.chosen
        ]
        self.row_lines, cells, labelled = self._read(self.chosen + texts)
        coordinates = cells[: len(self.chosen)]
        self.mark = decimal_mark(self.row_lines, coordinates, file.separator)
        values = [
            to_numbers(self.row_lines, column, self.mark, columns[k].heading)
            for k, column in zip(self.chosen, coordinates, strict=True)
        ]
        array, lines = np.array(values).T, np.array(self.row_lines, dtype=int)
        summary = np.arange(len(lines)) >= len(lines) - _summaries(array, labelled)
        missing = np.isnan(array).any(axis=1) & ~summary
        for cause, rows in (("with a missing coordinate", missing), ("of totals", summary)):
            if rows.any():
                self.left_out[cause] = lines[rows].tolist()
        kept = np.flatnonzero(~missing & ~summary)
        headings = [columns[k].heading for k in self.chosen]
        if len(kept) == 0:
            raise ValueError(f"No row has a number in each of {listing(headings, repr)}.")
        self.lines = frozen(lines[kept])
        names = names_in([_plain(text[row]) for row in kept] for text in cells[len(self.chosen) :])
        if len(coordinates) == 1:
            _refuse_unsplit(file, self.row_lines[0], coordinates[0], names)
        try:
            super().__init__(array[kept], names, metric)
        except ValueError as error:  # it counts rows of points, and the user is looking at lines
            raise ValueError(
                re.sub(r"^Row (\d+)", lambda row: f"Line {self.lines[int(row[1])]}", str(error))
            ) from None
        self._columns = tuple(headings)

    def _read(self, wanted: list[int]) -> tuple[list[int], list[list[str]], list[bool]]:
        """The line of each row of the table; its wanted cells, by column; and for the last few
        rows, whether they are labelled as a total or the like."""
        file, lines, last = self.file, [], deque[list[str]](maxlen=12)
        columns: list[list[str]] = [[] for _ in wanted]
        for line, cells in file.above:
            if any(map(is_numeral, self._coordinates(cells))):
                self.left_out["above the header"].append(line)
        for line, cells in file.rows():
            if re.search("[\r\n]", "".join(cells)):
                self._refuse_swallowed_rows(line, cells)
            found = self._coordinates(cells)
            if len(cells) != file.width or not all(map(is_numeral, found)):
                if _is_remark(cells, file):
                    quiet = is_comment(cells) or re.search(r":|^[-=_*\s]*$", "".join(cells))
                    if any(map(is_numeral, found)) or (any(found) and not quiet):
                        self.left_out["of text"].append(line)
                    continue
                cells = _fitted(line, cells, file)
            lines.append(line)
            last.append(cells)
            for column, k in zip(columns, wanted, strict=True):
                column.append(cells[k])
            if len(lines) > RUN_POINTS + 1_000:  # with room for rows that are left out
                raise ValueError(
                    f"It has over {RUN_POINTS:,} rows, which is the most that a run takes. "
                    "Take a sample."
                )
        return lines, columns, [any(map(SUMMARY.fullmatch, cells)) for cells in last]

    def _coordinates(self, cells: list[str]) -> list[str]:
        return [cells[k] if k < len(cells) else "" for k in self.chosen]

    def _refuse_swallowed_rows(self, line: int, cells: list[str]) -> None:
        """A stray quote makes one cell of all the rows up to the next quote."""
        separator = self.file.separator or "\0"
        parts = [part.split(separator) for part in separator.join(cells).splitlines()]
        rows = [part for part in parts if len(part) == self.file.width]
        if sum(any(map(is_numeral, self._coordinates(row))) for row in rows) > 1:
            raise ValueError(
                f'Line {line} opens a quote (") that runs on over the rows below it. Close the '
                "quote, or remove it."
            )

    def whole_table(self) -> list[list[str]]:
        """The cells of every row as the file has them, the rows that were left out included."""
        lines = set(self.row_lines)
        return [_fitted(at, cells, self.file) for at, cells in self.file.rows() if at in lines]

    def label_column(self, labels: Any) -> tuple[str, list[int | None]]:
        """A heading that the file does not use yet, and a label or None for each of its rows."""
        names = ("cluster" if k == 1 else f"cluster {k}" for k in range(1, len(self.headings) + 2))
        by_line = dict(
            zip(self.lines.tolist(), checked_labels(labels, len(self)).tolist(), strict=True)
        )
        heading = next(name for name in names if name not in map(str.strip, self.headings))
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
        if not looks_numeric(texts[:SAMPLE]) or any(
            re.fullmatch(r"0\d+|\+\d+|\d{16,}", t) for t in texts
        ):
            return texts, object
        try:
            lines, separator = self.row_lines, self.file.separator
            mark = "," if self.mark == "," else decimal_mark(lines, [cells], separator)
            values = to_numbers(lines, cells, mark, "")
        except ValueError:
            return texts, object
        return values, "Int64" if all(re.fullmatch(r"-?\d*", text) for text in texts) else float


def _plain(cell: str) -> str:
    return GUARD.sub("", cell.strip())


def _described(file: FileTable, headings: list[str]) -> list[Column]:
    rows = [
        row for row in file.sample if not _is_remark(row[1], file) or any(map(is_numeral, row[1]))
    ]
    samples = by_column([row for row in rows if row[1] != file.header]) + [[]] * file.width
    blank = [k for k in range(file.width) if headings[k] and all(map(is_missing, samples[k]))]
    if blank and len(file.above + file.sample) >= SAMPLE - 1:  # their values may come later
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
    is_text = not looks_numeric(column.sample) or words(column.heading) == ["name"]
    filled = list(filter(None, column.sample))
    return is_text and 2 * len(set(filled)) > len(filled)


def _is_remark(cells: list[str], file: FileTable) -> bool:
    """Whether a row that is no point is a comment, or a line of prose such as the source."""
    filled = [cell for cell in cells if cell.strip()]
    if is_comment(cells):
        return not re.fullmatch(r"#\d+", cells[0])  # that is a name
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


def _summaries(array: Floats, labelled: list[bool]) -> int:
    """How many of the last rows say that they sum up the others, and do."""
    claimed = next((k for k, says in enumerate(reversed(labelled)) if not says), len(labelled))
    for size in range(min(claimed, len(array) - 2), 0, -1):
        rest, rows = np.ma.masked_invalid(array[:-size]), array[-size:]
        figures = [rest.sum(0), rest.mean(0), np.ma.median(rest, 0), rest.min(0), rest.max(0)]
        figures += [rest.std(0), rest.std(0, ddof=1), rest.count(0)]
        rounding = np.where(rows == rows.round(), 0.5, np.where(rows == rows.round(1), 0.05, 0.005))
        fits = [
            np.isclose(rows, np.ma.filled(figure, np.nan), 0.01, rounding) for figure in figures
        ]
        if (np.any(fits, axis=0) | np.isnan(rows)).all():
            return size
    return 0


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
