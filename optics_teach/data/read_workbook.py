"""From an .xlsx workbook to rows of cells, as the sheet shows them."""

import re
import warnings
from datetime import date, datetime
from io import BytesIO
from itertools import islice
from typing import Any

from ..algorithms.checks import RUN_POINTS
from ..algorithms.formatting import listing
from .numerals import StoredNumber, has_number

Rows = list[tuple[int, list[str]]]  # each with its line

# From a spreadsheet's date format to Python's. After the hours, "mm" is the minutes.
DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "m": "{0.month}"}
DATE_PARTS |= {"dddd": "%A", "ddd": "%a", "dd": "%d", "d": "{0.day}"}
DATE_PARTS |= {"hh:mm": "%H:%M", "h:mm": "{0.hour}:%M", "ss": "%S"}


def read_workbook(data: bytes, sheet: str | int | None) -> Rows:
    """The sheet that is asked for, or else the one visible sheet that holds a table."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            titles = [each.title for each in book.worksheets]
            visible = [each.title for each in book.worksheets if each.sheet_state == "visible"]
            if sheet is None:
                fitting = _with_tables({title: _rows(book[title], 60) for title in visible})
            else:
                fitting = [title for at, title in enumerate(titles) if sheet in (at, title)]
            rows = _rows(book[fitting[0]], RUN_POINTS + 2_000) if len(fitting) == 1 else None
    except Exception as error:  # openpyxl raises all kinds for a damaged file
        raise ValueError(
            f"It is not a whole .xlsx workbook ({error}). Save it again, or as a CSV file."
        ) from None
    if rows is None:
        cause = "Several sheets hold a table" if fitting else "No visible sheet holds numbers"
        raise ValueError(
            f"{cause if sheet is None else f'It has no sheet {sheet!r}'}. Its sheets are "
            f"{listing(titles, repr, 30)}. Choose one, as in sheet={(fitting or titles)[0]!r}."
        )
    return rows


def _with_tables(tops: dict[str, Rows]) -> list[str]:
    """A cover sheet may hold a year or a version, but not rows of numbers."""
    sizes = {title: sum(has_number(cells) for _, cells in rows) for title, rows in tops.items()}
    return [title for title in sizes if sizes[title] > 1] or [t for t in sizes if sizes[t]]


def _rows(sheet: Any, most: int) -> Rows:
    sheet.reset_dimensions()  # some programs write wrong ones
    shown = enumerate((list(map(_shown, row)) for row in sheet.rows), start=1)
    rows = list(islice((row for row in shown if "".join(row[1]).strip()), most))
    used = sorted({k for _, cells in rows for k, cell in enumerate(cells) if cell})
    return [(line, [cells[k] if k < len(cells) else "" for k in used]) for line, cells in rows]


def _shown(cell: Any) -> str:
    value, form = cell.value, (cell.number_format or "").split(";")[0].replace("\\", "").lower()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        padded = isinstance(value, int) and re.fullmatch("0+", form)  # as a ZIP code is
        return StoredNumber(str(value).zfill(len(form) if padded else 0))
    if isinstance(value, date):
        # The plain date format depends on the reader's country, as may any that is unknown here.
        if form != "mm-dd-yy" and re.fullmatch(r"[-/., ymd]+(h?h:mm(:ss)?)?", form):
            pattern = re.sub("|".join(DATE_PARTS), lambda part: DATE_PARTS[part[0]], form)
            return value.strftime(pattern).format(datetime.fromisoformat(str(value)))
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
