"""Finding the table in a file: its header, and the rows under it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from ..algorithms.checks import FILE_BYTES
from ..algorithms.columns import QUANTITY, SAMPLE, UNIT, is_missing, looks_numeric, names_axes
from .numerals import is_numeral
from .read_rows import Grid, Row, read_text
from .read_workbook import read_workbook

YEAR = re.compile(r"(19|20)\d\d")


def read_table(path: Path, encoding: str | None, sheet: str | int | None) -> "FileTable":
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise ValueError(f"It {cause}. The full path tried was {path.resolve()}")
    if path.stat().st_size > FILE_BYTES:
        raise ValueError(f"It is over the limit of {FILE_BYTES // 10**6} MB. Take a sample.")
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise ValueError("This kind of spreadsheet cannot be read. Save it as .xlsx or .csv.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return FileTable(read_workbook(path.read_bytes(), sheet))
    if sheet is not None:
        raise ValueError("Only an .xlsx workbook has sheets. Leave out sheet=.")
    return FileTable(read_text(path.read_bytes(), encoding))


def is_comment(cells: list[str]) -> bool:
    """Whether a row starts with #, and not with a spreadsheet's error such as #REF! or #N/A."""
    return bool(re.match(r"\s*#(?![A-Z/0]+[!?]|N/A)", cells[0]))


class FileTable:
    """`header` is None if the file has none. `above` holds the rows before the table, such as a
    title, and `sample` the first rows in it."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.separator = grid, grid.separator
        top = list(islice(grid.rows(), SAMPLE))
        if not any("".join(cells).strip(",; ") for _, cells in top):
            raise ValueError("It is empty.")
        at, start = (None, 0) if grid.header else _find_header(top, grid.separator)
        self.above = top[: start if at is None else at]
        self.sample, self.width = top[start:], _usual_width(top[start:])
        self.header = grid.header if at is None else _names(top[at][1], self.width)
        if self.header and _has_row_names(self.header, self.sample):
            self.header = ["", *self.header]
        self.width = len(self.header) if self.header else self.width

    def rows(self) -> Iterator[Row]:
        """The rows under the header, less the header itself where joined files repeat it."""
        repeat = None if all(map(is_numeral, self.header or [])) else self.header
        start = self.sample[0][0]
        return (row for row in self.grid.rows() if row[0] >= start and row[1] != repeat)


def by_column(rows: list[Row]) -> list[list[str]]:
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [[cell.strip() for cell in column] for column in columns]


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows if any(map(is_numeral, cells)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_header(top: list[Row], separator: str) -> tuple[int | None, int]:
    """The index of the header, or None, and that of the first row of data."""
    # Titles and the header are text, so they get no vote on what a column holds.
    width = _usual_width(top)
    voters = [row for row in top if len(row[1]) >= width and any(map(is_numeral, row[1]))]
    numeric = [k for k, cells in enumerate(by_column(voters)) if looks_numeric(cells)]
    if not numeric:
        raise ValueError("It has no column of numbers. Each coordinate needs a column of its own.")
    ranks: dict[int, tuple[int, ...]] = {}  # of the rows that could be the header
    for index, (line, cells) in enumerate(top[:-1]):
        names = _names(cells, width)
        numbers, texts = _numbers_and_words(names, numeric)
        if len(numbers) >= min(len(numeric), 2) and not texts:
            break  # the data has begun
        if not texts or (ranks and _are_units(texts)):
            continue
        # Words among numbers are most often bad values in a row of data.
        opens_in_words = index == 0 and len(set(texts)) > 1
        if not (all(map(YEAR.fullmatch, numbers)) or opens_in_words or names_axes(names)):
            continue
        complete = len(texts + numbers) == len(numeric)
        if separator == " " or len(cells) == 1:  # R leaves out the first heading
            fits = len(names) == width or (len(names) == width - 1 and not is_comment(cells))
        else:  # a title fills one cell, and not the last
            fits = complete or sum(bool(name.strip()) for name in names) > 1 or names[-1] != ""
        if fits:
            ranks[index] = (
                names_axes(names),
                complete,
                not is_comment(cells),
                len(set(texts)) > 1,  # a heading over a group of columns repeats
                top[index + 1][0] == line + 1,  # a title stands apart
                index if is_comment(cells) else -index,  # the first row, but numpy's last comment
            )
    if ranks:
        at = max(ranks, key=lambda row: ranks[row])
        numbers, texts = _numbers_and_words(top[at + 1][1], numeric)
        has_units = not numbers and _are_units(texts) and at + 2 < len(top)
        return at, (at + 2 if has_units else at + 1)
    start = next(k for k, (_, cells) in enumerate(top) if _numbers_and_words(cells, numeric)[0])
    headed = start + 1 < len(top) and _is_header_of_numbers(top[start:], numeric)
    return (start, start + 1) if headed else (None, start)


def _numbers_and_words(cells: list[str], numeric: list[int]) -> tuple[list[str], list[str]]:
    """What a row has in the numeric columns. <0.5 is a number, but "5 cm" may be a heading."""
    filled = [cells[k].strip() for k in numeric if k < len(cells)]
    numbers = [c for c in filled if is_numeral(c) or (QUANTITY.fullmatch(c) and not c[0].isdigit())]
    return numbers, [cell for cell in filled if cell not in numbers and not is_missing(cell)]


def _names(cells: list[str], width: int) -> list[str]:
    """The headings in a row. numpy writes them as a comment, with separators of any kind."""
    if len(cells) > 1 or width == 1 or not is_comment(cells):
        return cells
    text = cells[0].strip("# ")
    return re.split(r" *[,;\t] *" if re.search(r"[,;\t]", text) else " +", text)


def _are_units(texts: list[str]) -> bool:
    unit = rf"(?i)\(.*\)|\[.*\]|(?:{UNIT})(?:/(?:{UNIT}))?[²³]?"
    return bool(texts) and all(re.fullmatch(unit, text) for text in texts)


def _is_header_of_numbers(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first row heads its columns with years, wavelengths, or pandas' 0, 1, …"""
    first = [cell.strip() for cell in rows[0][1]]
    rest = [cell for k, cells in enumerate(by_column(rows[1:])) if k in numeric for cell in cells]
    if first == [str(k) for k in range(len(first))] and len(rows) > 3 and len(first) > 1:
        whole = [int(cell) for cell in rest if cell.isdecimal()]
        if 2 * len(whole) < len(rest) or 3 * min(whole) > max(whole) + 2 * len(first):
            raise ValueError(
                f"Its first row, {' '.join(first)}, could be a point or the header that pandas "
                "writes. Give the file a header of names, such as x,y."
            )
    years = {cell for cell in first if YEAR.fullmatch(cell)}
    if len(first) > len(years) >= max(len(numeric), 2) and not any(map(YEAR.fullmatch, rest)):
        return True
    index = not first[0] and all(cells[0] for _, cells in rows[1:])  # a column that pandas adds
    return first[0].lower() in ("id", "name") or (index and first[1:2] == ["0"])


def _has_row_names(header: list[str], sample: list[Row]) -> bool:
    """R gives its first column, which names or numbers the rows, no heading."""
    columns = by_column(sample)
    if len(columns) != len(header) + 1 or not all(columns[-1]) or not header[0]:
        return False
    first = columns[0]
    if all(map(str.isdecimal, first)):
        return first == sorted(set(first), key=int) and int(first[0]) < 2
    return len(set(first)) == len(first) and not looks_numeric(first)
