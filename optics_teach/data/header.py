"""Finding the table in a grid of cells: its column names, and where its rows start and end."""

import re

import pandas as pd

from .headings import AXES, bare, is_units, likeliest_header
from .numerals import is_missing, is_numeral, mostly_numbers
from .separators import SPACES

TOP = 50  # a header is among this many first rows
YEAR = re.compile(r"(19|20)\d\d")
Row = list[str]


def find_table(grid: pd.DataFrame, separator: str) -> tuple[pd.DataFrame, Row | None]:
    """The rows of data, and the header if there is one."""
    top = grid.head(TOP).to_numpy().tolist()
    # Titles and the header are text, so they get no vote on what a column holds.
    counted = [i for i, row in enumerate(top) if any(map(is_numeral, row))] or [0]
    titled = len(counted) > 1 and counted[1] > counted[0] + 1  # as in "Results for week 3"
    lower = grid.iloc[counted[titled] :]
    numeric = [column for column in grid if mostly_numbers(lower[column])]
    if not numeric:
        raise ValueError("It has no column of numbers. Each coordinate needs a column of its own.")
    width = int((lower.head(TOP) != "").sum(axis=1).quantile(0.5, interpolation="higher"))
    at, first = _locate(top, numeric, width)
    header, body = None if at is None else top[at], grid.iloc[first:]
    while _is_note(body.iloc[-1].tolist(), numeric) and width > 1:
        body = body.iloc[:-1]
    if at is None and first and separator == "," and width == 2:
        _refuse_one_word_title(top[first - 1], body)
    if separator == SPACES:
        _refuse_ragged(body)
    used = [column for column in grid if (header and header[column]) or body[column].any()]
    if header and header[0] and not header[used[-1]] and separator != "xlsx":
        header = _with_row_names(header, body, used)
    return body[used], header and [header[column] for column in used]


def _locate(top: list[Row], numeric: list[int], width: int) -> tuple[int | None, int]:
    """The index of the header, or None, and that of the first row of data.

    Below a header, only a row of units is skipped. Any other text there is reported later.
    """

    def words(row: Row) -> bool:
        return any(not is_missing(row[c]) and not is_numeral(row[c]) for c in numeric)

    def numbers(row: Row) -> list[str]:
        return [row[c] for c in numeric if is_numeral(row[c])]

    def fills(row: Row) -> bool:
        return sum(map(bool, row)) >= max(width - 1, min(width, 2))

    def names_axes(row: Row) -> bool:
        return len(AXES & set(map(bare, row))) > 1

    def is_header(row: Row) -> bool:
        wide = fills(row) or names_axes(row)
        return wide and words(row) and all(map(YEAR.fullmatch, numbers(row)))

    data = [i for i, row in enumerate(top) if numbers(row) and not is_header(row)]
    start = next((i for i in data if fills(top[i]) or not words(top[i])), 0)
    solid = next((i for i in data if fills(top[i]) and not words(top[i])), start)
    # Two lines such as "Sample size,120" can pass for points, but not above "x,y".
    heads = [
        i for i, row in enumerate(top[:-1]) if is_header(row) and i < solid + 3 * names_axes(row)
    ]
    if not heads:
        return (start, start + 1) if _is_numbered(top[start:], numeric) else (None, start)
    at = heads[likeliest_header([top[i] for i in heads])]
    return at, at + 1 + (at + 1 in heads and is_units(top[at + 1]))


def _is_numbered(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first row is a header of numbers: pandas' 0, 1, …, or years."""
    first, cells = rows[0], [cell for cell in rows[0] if cell]
    rest = [row[column] for row in rows[1:] for column in numeric]
    if cells == [str(k) for k in range(len(cells))] and rest:
        if first[0] == "" and all(row[0] for row in rows[1:]):
            return True
        whole = [int(cell) for cell in rest if cell.isdecimal()]
        apart = 2 * len(whole) < len(rest) or 3 * min(whole) > max(whole) + 2 * len(cells)
        if len(rows) > 3 and len(cells) > 1 and apart:
            raise ValueError(
                f"Its first row, {' '.join(cells)}, could be a point or the header that pandas "
                "writes. Give the file a header of names, such as x,y."
            )
    years = [first[column] for column in numeric]
    return (
        1 < len(set(years)) == len(years) < len(cells)
        and all(map(YEAR.fullmatch, years))
        and not any(map(YEAR.fullmatch, rest or years))
    )


def _is_note(row: Row, numeric: list[int]) -> bool:
    """A line of text under the table, such as its source."""
    return sum(map(bool, row)) == 1 and bool(re.match(r"\D+[ :]|[-=_*]{3}", row[numeric[0]]))


def _with_row_names(header: Row, body: pd.DataFrame, used: list[int]) -> Row:
    """The header is short of the rows. That is how R writes row names; otherwise it is a fault."""
    if header[used[-2]] and (body[used[-1]] != "").all() and body[0].is_unique:
        rows = body[0].head(TOP).tolist()
        counts = all(map(str.isdigit, rows)) and rows == sorted(rows, key=int) and int(rows[0]) < 2
        if counts or not mostly_numbers(body[0]):
            return ["", *header]
    if not mostly_numbers(body[used[-1]]):  # remarks beside the table
        return header
    line = body.index[body[used[-1]] != ""][0]
    raise ValueError(
        f"Line {line} has more cells than the header has names. Name every column; and if the "
        "numbers have decimal commas, separate the columns with semicolons."
    )


def _refuse_one_word_title(title: Row, body: pd.DataFrame) -> None:
    if len(" ".join(title).split()) == 1 and body[1].head(TOP).str.fullmatch(r"\d*").all():
        raise ValueError(
            f"Line {body.index[0]} could be one number with a decimal comma, or two numbers. "
            f"Use decimal points, or name both columns instead of {title[0]!r}."
        )


def _refuse_ragged(body: pd.DataFrame) -> None:
    """With only spaces between the columns, a gap would shift the values after it."""
    sizes = (body != "").sum(axis=1)
    usual = sizes.mode().max()
    for line, size in sizes[sizes != usual].head(1).items():
        raise ValueError(
            f"Line {line} has {size} values where the others have {usual}, and spaces do not show "
            "which is which. Write nan for a missing value, and put names with spaces in quotes."
        )
