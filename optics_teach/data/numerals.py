"""From the text in a file's cells to numbers, whichever decimal mark it uses."""

import re
from math import nan

from ..algorithms.columns import NUMERAL, is_missing

AFTER = r"°?(?:\s+#.*)?"  # a number may be followed by a degree sign, or by a comment
NUMBER = re.compile(rf"\s*({NUMERAL}){AFTER}\s*")
# 1,234 and 1.234 can each be read in two ways. Any other use of a mark shows what it is.
UNCLEAR = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# The last mark is the decimal one, unless it repeats, as in 1.234.567.
DECIMAL_COMMA = re.compile(r"[^,]*,[^.,]*|[^,]*\.[^,]*\.[^,]*")


class StoredNumber(str):
    """A workbook's number, as text. The workbook knows its value, so no mark is guessed."""


def is_numeral(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def decimal_mark(lines: list[int], columns: list[list[str]], separator: str) -> str:
    """The decimal mark of these columns, whose cells come from these lines."""
    if not any("," in "".join(cells) for cells in columns):
        return "."
    first: dict[str, tuple[int, str]] = {}  # where each use of a mark is first seen
    for cells in columns:
        for line, cell in zip(lines, cells, strict=True):
            match = None if isinstance(cell, StoredNumber) else NUMBER.fullmatch(cell)
            if match and UNCLEAR.fullmatch(match[1]):
                first.setdefault("unclear comma" if "," in match[1] else "unclear", (line, cell))
            elif match and ("," in match[1] or "." in match[1]):
                first.setdefault("," if DECIMAL_COMMA.fullmatch(match[1]) else ".", (line, cell))
    if "," in first and "." in first:
        raise ValueError(
            "Line {} has {!r} with a decimal comma, but line {} has {!r} with a decimal point. "
            "Use one or the other throughout.".format(*first[","], *first["."])
        )
    if "." in first or not {",", "unclear comma"} & set(first):
        return "."
    if "," in first or separator == ";":  # semicolons are used because the comma is taken
        return ","
    line, text = first["unclear comma"]
    raise ValueError(
        f"Line {line} has {text!r}, which could be {text.replace(',', '.')} or "
        f"{text.replace(',', '')}. Save the file with decimal points and no thousands separators."
    )


def to_numbers(lines: list[int], mark: str, cells: list[str], heading: str) -> list[float]:
    """Floats, with NaN where a value is missing. Other text is refused, with its line."""
    grouping, point = ",.".replace(mark, "") + "'’ \xa0\u202f", re.escape(mark)
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+"
    digits = rf"[-+−]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    valid = re.compile(rf"\s*({digits}){AFTER}\s*")
    plain = str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(grouping))
    values = []
    for line, cell in zip(lines, cells, strict=True):
        if isinstance(cell, StoredNumber):
            values.append(float(cell))
        elif match := valid.fullmatch(cell):
            values.append(float(match[1].translate(plain)))
        elif is_missing(cell.strip().removeprefix("'")):  # an apostrophe marks a dash as text
            values.append(nan)
        else:
            raise ValueError(
                f"Line {line} has {cell.strip()!r:.40} in the column {heading!r}, which is not a "
                "plain number. Correct it, or empty the cell to leave the row out."
            )
    return values
