"""From the text in a file's cells to numbers, whichever decimal mark it uses."""

import re
from collections.abc import Iterable
from contextlib import suppress
from math import isfinite, nan

from ..algorithms.columns import is_missing

COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")  # but not a spreadsheet's #REF! or #N/A
THOUSANDS = {".": ",'’ \xa0\u202f", ",": ".'’ \xa0\u202f"}  # what groups digits, by decimal mark


def _number(mark: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{THOUSANDS[mark]}]\d{{3}})+"
    digits = rf"(?:{whole})(?:[{mark}]\d*)?(?<!,)|[{mark}]\d+"
    return re.compile(rf"\s*([-+−]?(?:{digits})(?:[eE][-+]?\d+)?)°?(?:\s+#.*)?\s*")


NUMBER = {mark: _number(mark) for mark in ".,"}  # a degree sign or a comment may follow it


class StoredNumber(str):
    """A workbook's number, as text. The workbook knows its value, so no mark is guessed."""


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_number, cells))


def decimal_mark(lines: list[int], columns: list[list[str]], separator: str) -> str:
    """The decimal mark of these columns: the one that some number can only be read with."""
    if not any("," in "".join(cells) for cells in columns):
        return "."
    first: dict[str, str] = {}  # the first number that fits only ".", only ",", or both
    for cells in columns:
        for line, cell in zip(lines, cells, strict=True):
            marks = "".join(mark for mark in ".," if NUMBER[mark].fullmatch(cell))
            if not isinstance(cell, StoredNumber) and (marks != ".," or "," in cell):
                first.setdefault(marks, f"Line {line} has {cell!r}")
    if "," in first and "." in first:
        raise ValueError(
            f"{first[',']} with a decimal comma. {first['.']} with a decimal point. Use only one."
        )
    if "." in first or not ("," in first or ".," in first):
        return "."
    if "," in first or separator == ";":  # semicolons are used because the comma is taken
        return ","
    raise ValueError(
        f"{first['.,']}, whose comma could be decimal or mark thousands. Save the file with "
        "decimal points and no thousands separators."
    )


def to_numbers(lines: list[int], mark: str, cells: list[str], heading: str) -> list[float]:
    """Floats, with NaN where a value is missing. Other text is refused, with its line."""
    if mark == "." and "_" not in "".join(cells):  # float would take 1_000, and also inf
        with suppress(ValueError):  # plain numbers are the usual case, and far quicker
            if isfinite(sum(values := list(map(float, cells)))):
                return values
    plain = str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(THOUSANDS[mark]))
    values = []
    for line, cell in zip(lines, cells, strict=True):
        if isinstance(cell, StoredNumber):
            values.append(float(cell))
        elif match := NUMBER[mark].fullmatch(cell):
            values.append(float(match[1].translate(plain)))
        elif is_missing(cell.strip().removeprefix("'")) or COMMENT.match(cell):
            values.append(nan)  # an apostrophe marks a dash as text, and # 5,6 is no point
        else:
            title = " If that line is the header, put an empty line above it."
            raise ValueError(
                f"Line {line} has {cell.strip()!r:.40} in the column {heading!r}, which is not a "
                "plain number. Correct it, or empty the cell to leave the row out."
                + (title if line == lines[0] else "")
            )
    return values
