"""Points from a file, with every line of it accounted for, and points and labels to a file."""

import csv
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from io import StringIO
from itertools import compress, filterfalse, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algorithms import Floats, frozen
from ..algorithms.columns import SAMPLE, Choice, Column, choose, is_missing, looks_numeric, names_in
from ..algorithms.formatting import agreeing, count, listing
from ..algorithms.points import RECORDED, Points, as_points, checked_labels, record
from .files import PathLike, as_path, checked_target, writing
from .numerals import StoredNumber, decimal_mark, is_number, to_numbers
from .read_table import FileTable, Row, read_table

if TYPE_CHECKING:
    import pandas as pd

SUMMARY = re.compile(
    r"(?i)\s*(grand |sub)?(totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|sd|std?(ev)?|variance|summe|gesamt|mittelwert|合计|总计|平均值?)\b.{0,20}"
)
CODE = re.compile(r"0\d+|\+\d+|\d{16,}")
GUARD = re.compile(r"^'(?='*[=+\-@])")  # what save_points puts before text like a formula
FORMULA = re.compile(r"'*[=+\-@]")
PHONE = re.compile(r"\+[\d ()./-]+")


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
        points = LoadedPoints(file, read_table(file, encoding, sheet), columns, metric)
    except (ValueError, OSError) as error:
        raise ValueError(f"Cannot load {file.name!r}. {error}") from None
    for cause in dict.fromkeys(points.left_out.values()):
        lines = sorted(line for line in points.left_out if points.left_out[line] == cause)
        where = f"{agreeing(lines, 'line', 'lines')} {listing(lines, most=20)} of {file.name}"
        warnings.warn(f"Left out {count(len(lines), 'row')} {cause}: {where}.", stacklevel=2)
    for doubt in points.doubts:
        warnings.warn(doubt, stacklevel=2)
    return points


class LoadedPoints(Points):
    """Points that remember their file, so that labels can go back beside the rest of its data.

    `lines` is the line that each point came from, and `left_out` says why another gave none.
    """

    def __init__(self, path: Path, file: FileTable, asked: Any, metric: str | None) -> None:
        self.path, self.file, self.left_out = path, file, dict(file.left_out)
        self.headings = list(map(_plain, file.headings))
        columns = list(map(self._describe, range(file.width)))
        self.chosen, metric, doubt = choose(columns, asked, metric, from_file=True)
        self.doubts = [doubt] if doubt else []
        headings = tuple(self.headings[k] for k in self.chosen)
        others = [k for k in range(file.width) if k not in self.chosen]

        cells = [list(file.column(k)) for k in self.chosen]
        self.mark = decimal_mark(file.lines, cells, file.separator)
        array = np.transpose(list(map(partial(to_numbers, file.lines, self.mark), cells, headings)))
        for row in np.flatnonzero(np.isnan(array).any(axis=1)):
            self.left_out[file.lines[row]] = "with a missing coordinate"
        self._leave_out_totals(array, others)
        kept = np.isin(file.lines, list(self.left_out), invert=True)
        if not kept.any():
            raise ValueError(f"No row has a number in each of {listing(headings, repr)}.")
        self.lines = frozen(np.array(file.lines)[kept])

        called_name = [k for k in others if self.headings[k].lower() == "name"]
        texts = [k for k in others if not looks_numeric(columns[k].sample) or k in called_name]
        names = names_in(list(map(_plain, compress(file.column(k), kept))) for k in texts)
        if len(cells) == 1:
            _refuse_unsplit(file, columns, cells[0], names)
        try:
            super().__init__(array[kept], names, metric)
        except ValueError as error:  # it counts rows of points, and the user is looking at lines
            text = re.sub(r"^Row (\d+)", lambda row: f"Line {self.lines[int(row[1])]}", str(error))
            raise ValueError(text) from None
        self._columns = headings
        if not file.header:
            self._doubt_first_row()

    def _describe(self, k: int) -> Column:
        values = filterfalse(is_missing, map(str.strip, self.file.column(k)))
        sample = list(islice(values, SAMPLE))
        is_numeric = looks_numeric(sample) and k not in self.file.nominal
        return Column(self.headings[k], sample, is_numeric)

    def _leave_out_totals(self, array: Floats, others: list[int]) -> None:
        """These are the last rows that are labelled as totals, from the first that is one."""
        lines, labelled = self.file.lines, set[int]()
        for cells in (list(self.file.column(k)) for k in others):
            for row in range(len(lines))[-12:]:  # a word that recurs is no label
                if SUMMARY.fullmatch(cells[row]) and cells.count(cells[row]) == 1:
                    labelled.add(row)
        rows = reversed(range(len(lines)))
        last = takewhile(lambda row: row in labelled or lines[row] in self.left_out, rows)
        begun = False
        for row in sorted(labelled.intersection(last)):
            begun = begun or _sums_up(array[row], array[:row])
            if begun:
                self.left_out[lines[row]] = "of totals"
            elif lines[row] not in self.left_out:
                self.doubts.append(f"Line {lines[row]} is named like a total, but stays a point.")

    def _doubt_first_row(self) -> None:
        """Whole numbers that are unlike those below them may be headings, such as wavelengths."""
        first, rest = self._array[0], self._array[1:]
        if len(rest) < 2 or (first % 1).any() or len(set(first)) < len(first):
            return
        far = abs(first - rest.mean(axis=0)) > 3 * rest.std(axis=0, ddof=1)
        fractional = np.mean(rest % 1 > 0, axis=0) > 0.5
        if (far | fractional).all():
            doubt = f"Line {self.lines[0]} could be a point or the header. Add a header of names."
            if len(first) > 1 and first.tolist() == self.chosen:  # pandas writes the header 0,1
                raise ValueError(doubt)
            self.doubts.append(f"{doubt} It was taken as a point.")

    def records(self) -> tuple[str, ...]:
        rows = dict(zip(self.file.lines, self.file.rows(), strict=True))
        # A few of many coordinates, such as pixels, would say nothing and bury the rest.
        shown = [
            k not in self.chosen or len(self.chosen) <= RECORDED for k in range(self.file.width)
        ]
        headings = list(compress(self.headings, shown))
        return tuple(
            f"Line {line}: {record(headings, map(_plain, compress(rows[line], shown)))}"
            for line in self.lines.tolist()
        )

    def measurements(self) -> dict[str, Floats]:
        """The coordinates, and the file's other columns of numbers."""
        found, kept = super().measurements(), np.isin(self.file.lines, self.lines)
        for k, (values, kind) in enumerate(map(self._typed, range(self.file.width))):
            if k not in self.chosen and kind is not object:
                found.setdefault(self.headings[k], np.array(values)[kept])
        return found

    def label_column(self, labels: Any) -> tuple[str, list[int | None]]:
        """A heading that the file does not use yet, and a label or None for each of its rows."""
        heading, number = "cluster", 2
        while heading in self.headings:
            heading, number = f"cluster {number}", number + 1
        numbers = checked_labels(labels, len(self)).tolist()
        by_line = dict(zip(self.lines.tolist(), numbers, strict=True))
        return heading, [by_line.get(line) for line in self.file.lines]

    @property
    def table(self) -> "pd.DataFrame":
        """Every column of the file, with a row for each point. The index is the line number."""
        return self._frame.loc[self.lines]

    def beside(self, labels: Any) -> "pd.DataFrame":
        """Every row of the file with its label, which is missing where the row was left out."""
        heading, column = self.label_column(labels)
        return self._frame.assign(**{heading: column}).astype({heading: "Int64"})

    @cached_property
    def _frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = map(self._typed, range(self.file.width))
        series = [pd.Series(values, self.file.lines, kind) for values, kind in columns]
        return pd.concat(series, axis=1).set_axis(self.headings, axis=1).rename_axis("line")

    def _typed(self, k: int) -> tuple[list[Any], Any]:
        """A column as numbers, unless that would lose something: 007 is a code, not a 7."""
        lines, cells, separator = self.file.lines, list(self.file.column(k)), self.file.separator
        texts = list(map(_plain, cells))
        if looks_numeric(texts[:SAMPLE]) and not any(map(CODE.fullmatch, texts)):
            with suppress(ValueError):
                mark = "," if self.mark == "," else decimal_mark(lines, [cells], separator)
                whole = all(re.fullmatch(r"-?\d*", text) for text in texts)
                return to_numbers(lines, mark, cells, ""), "Int64" if whole else float
        return texts, object


def _plain(cell: str) -> str:
    return GUARD.sub("", cell.strip())


def _sums_up(row: Floats, above: Floats) -> bool:
    """Whether each value is the sum, the mean or the like of those above it, perhaps rounded."""
    if np.isfinite(above).sum(axis=0).min() < 2:
        return False
    summaries = np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax
    figures = [summary(above, axis=0) for summary in summaries]
    close = np.isclose(row, figures, rtol=0.01, atol=np.where(row % 1, 0.05, 0.5))
    return bool((close.any(axis=0) | np.isnan(row)).all())


def _refuse_unsplit(file: FileTable, columns: list[Column], cells: Row, names: Any) -> None:
    """A lone coordinate may be two that were not told apart, as in "1,2" or "A 1.5,2"."""
    alone = sum(bool(c.sample) for c in columns) == 1 or (file.separator == " " and not file.header)
    in_names = names and not file.header and all(re.search(r" [-+]?[\d.]+$", n) for n in names)
    if in_names or (alone and all("," in cell for cell in cells)):
        raise ValueError(
            f"Line {file.lines[0]} could hold one coordinate or two. Give each column a heading, "
            "put the same separator between them all, and use decimal points."
        )


def save_points(
    points: Any, path: PathLike, labels: Any = None, *, overwrite: bool = False
) -> Path:
    """Write a CSV file that `load_points` reads back, with a "cluster" column if there are labels.

    With labels, points that came from a file are written as that file's whole table.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(save_points({"A": (1, 2)}, f"{folder}/a.csv", [0]).read_text("utf-8-sig"))
    "name","x","y","cluster"
    "A",1.0,2.0,0
    <BLANKLINE>
    """
    target = checked_target(path, (".csv",), overwrite)
    with writing(target) as scratch:
        scratch.write_bytes(as_csv(as_points(points), labels))
    return target


def as_csv(points: Points, labels: Any = None) -> bytes:
    text = StringIO()
    if isinstance(points, LoadedPoints) and labels is not None:
        separator = points.file.separator.strip(" ") or ("," if points.mark == "." else ";")
        csv.writer(text, delimiter=separator).writerows(_own_rows(points, labels))
    else:
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(_new_rows(points, labels))
    return text.getvalue().encode("utf-8-sig")  # the byte order mark tells Excel that it is UTF-8


def _own_rows(points: LoadedPoints, labels: Any) -> list[list[Any]]:
    def written(cell: str) -> str:
        if isinstance(cell, StoredNumber):
            return cell.replace(".", points.mark)
        return cell if cell.startswith("'") else _as_text(cell)

    heading, column = points.label_column(labels)
    rows = zip([points.file.headings, *points.file.rows()], [heading, *column], strict=True)
    return [[*map(written, cells), label] for cells, label in rows]


def _new_rows(points: Points, labels: Any) -> list[tuple[Any, ...]]:
    if points.metric == "table":
        raise ValueError("A table of distances has no coordinates to save.")
    values = np.asarray(points).T.tolist()
    columns = [
        [_as_text(name), *cells] for name, cells in zip(_headings(points), values, strict=True)
    ]
    if points.names:
        columns.insert(0, ["name", *map(_as_text, points.names)])
    if labels is not None:
        columns.append(["cluster", *checked_labels(labels, len(points)).tolist()])
    return list(zip(*columns, strict=True))


def _headings(points: Points) -> list[str]:
    """The points' own, unless `load_points` would read those as something else."""
    own, size = list(points.columns or ()), np.asarray(points).shape[1]
    if points.metric == "haversine":
        return ["latitude", "longitude"]
    usual = [f"x{k}" for k in range(size)] if size > 3 else [*"xyz"][:size]
    if len(set(own)) < size or any(is_missing(name) or looks_numeric([name]) for name in own):
        return usual
    if size > 3:
        return own
    try:
        choice = choose([Column(heading, ["0.5"], True) for heading in own], None, None, True)
    except ValueError:
        return usual
    return own if choice == Choice(list(range(size)), None) else usual


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name such as =1+1."""
    harmless = is_number(text) or is_missing(text) or PHONE.fullmatch(text)
    return f"'{text}" if FORMULA.match(text) and not harmless else text
