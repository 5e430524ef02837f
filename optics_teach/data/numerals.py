"""From the text in a file's cells to numbers, whichever decimal mark it uses."""

import re

import pandas as pd

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "--", "?", "."}
_GROUPED = r"\d{1,3}(?:[.,'’ \xa0\u202f]\d{3})+"
NUMBER = re.compile(rf"[-+−]?(?:(?:{_GROUPED}|\d+)(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?°?")
# 1,234 and 1.234 can each be read in two ways. Any other use of a mark shows what it is.
UNCLEAR = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"


def is_numeral(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def mostly_numbers(cells: pd.Series) -> bool:
    sample = [text for text in cells[cells != ""].head(500) if not is_missing(text)]
    return 2 * sum(map(is_numeral, sample)) > len(sample)


def decimal_mark(cells: pd.Series, separator: str) -> str:
    """The decimal mark of these cells, whose index is their line numbers."""
    if "," not in "".join(cells.tolist()):
        return "."
    marked = cells[cells.str.contains("[.,]") & cells.str.fullmatch(NUMBER.pattern)]
    clear = marked[~marked.str.fullmatch(UNCLEAR)]
    # The last mark is the decimal one, unless it repeats, as in 1,234,567.
    comma = clear.str.contains(r"^[^,]*,[^.,]*$|^[^,]*\.[^,]*\.[^,]*$")
    if comma.any() and not comma.all():
        (line, first), (other, second) = (next(clear[side].items()) for side in (comma, ~comma))
        raise ValueError(
            f"Line {line} has {first!r} with a decimal comma, but line {other} has {second!r} with "
            "a decimal point. Use one or the other throughout."
        )
    if len(clear):
        return "," if comma.any() else "."
    commas = marked[marked.str.contains(",")]
    if commas.empty:
        return "."
    if separator == ";":  # which is used because the comma is taken
        return ","
    line, text = next(commas.items())
    raise ValueError(
        f"Line {line} has {text!r}, which could be {text.replace(',', '.')} or "
        f"{text.replace(',', '')}. Save the file with decimal points and no thousands separators."
    )


def to_numbers(cells: pd.Series, mark: str, column: str) -> pd.Series:
    """Floats, with NaN where a value is missing. Other text is refused, with its line."""
    grouping = re.escape(",.".replace(mark, "")) + "'’ \xa0\u202f"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+"
    point = re.escape(mark)
    valid = re.compile(rf"[-+−]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?°?")
    plain = str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(grouping.lstrip("\\") + "°"))
    values = []
    for line, text in zip(cells.index, cells.tolist(), strict=True):
        if valid.fullmatch(text):
            values.append(float(text.translate(plain)))
        elif is_missing(text):
            values.append(float("nan"))
        else:
            garbled = "" if text.isascii() else ' If it looks garbled, pass encoding="utf-8".'
            raise ValueError(
                f"Line {line} has {text!r:.40} in the column {column!r}, which is not a number. "
                f"Correct it, or empty the cell to leave the row out.{garbled}"
            )
    return pd.Series(values, index=cells.index, dtype=float)
