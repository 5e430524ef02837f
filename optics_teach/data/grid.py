"""From a file to a grid of text cells, indexed by line number."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd
from charset_normalizer import from_bytes

from ..algorithms.limits import FILE_BYTES, RUN_POINTS
from .headings import likeliest_header
from .numerals import is_numeral

MOST_LINES = RUN_POINTS + 1_000  # with room for titles and notes
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
SPACES, WIDE_SPACES = r"\s+", r"\s{2,}"
# A point as it is typed from a book: "(1, 2)", "A (1, 2)," or "A: 1, 2".
TYPED = re.compile(
    r"(?m)^ *(?P<name>\w*) *(?:[:=]? *[(\[]|[:=]) *(?P<numbers>[-+\d.]+(?:, *[-+\d.]+)+)[ )\],;]*$"
)
TOO_LONG = f"It has over {RUN_POINTS:,} rows, which is the most that a run takes. Take a sample."


def read_grid(path: Path, encoding: str | None) -> tuple[pd.DataFrame, str]:
    """The cells, stripped and without the empty rows, and what separated them."""
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise ValueError(f"It {cause}. The full path tried was {path.resolve()}")
    if path.stat().st_size > FILE_BYTES:
        raise ValueError(f"It is over the limit of {FILE_BYTES // 10**6} MB. Take a sample.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError("This kind of spreadsheet cannot be read. Save it as .xlsx or .csv.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        grid, separator = _sheet(path), "xlsx"
    else:
        grid, separator = _parsed(_decoded(path.read_bytes(), encoding))
    grid = grid.astype(object).fillna("").map(str.strip).astype(object)
    grid.index += 1
    grid = grid[(grid != "").any(axis=1)]
    if grid.empty:
        raise ValueError("It is empty.")
    return grid, separator


def _sheet(path: Path) -> pd.DataFrame:
    try:
        grid = pd.read_excel(
            path, header=None, dtype=str, na_filter=False, nrows=MOST_LINES + 1, engine="openpyxl"
        )
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError("It is not a whole .xlsx workbook. Save it again, or as .csv.") from error
    if len(grid) > MOST_LINES:
        raise ValueError(TOO_LONG)
    return grid


def _decoded(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding).lstrip("\ufeff")
        except (LookupError, TypeError, UnicodeError) as error:
            raise ValueError(f"encoding={encoding!r} does not read it: {error}.") from error
    # Of the encodings that fit, UTF-8 is the one that almost never fits by chance.
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5)
    best = min(fitting, key=lambda fit: "utf_8" not in fit.could_be_from_charset, default=None)
    if best is None:
        raise ValueError(
            'It does not read as text. If it is, name its encoding, as in encoding="big5".'
        )
    return str(best)


def _parsed(text: str) -> tuple[pd.DataFrame, str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0 \n")
    filled = re.finditer(r"(?m)^[ \t,;]*(?:[^\s,;#]|#\S*[,;\t]).*", text)
    sample = [match[0] for match in islice(filled, 200)]
    if not sample:
        raise ValueError("It is empty.")
    if next(islice(filled, MOST_LINES, None), None):
        raise ValueError(TOO_LONG)
    if all(map(TYPED.fullmatch, sample)):
        text = TYPED.sub(
            lambda m: f"{m['name']},{m['numbers']}" if m["name"] else m["numbers"], text
        )
        return _parsed(text)
    separator = _separator([line for line in sample if not line.startswith("#")] or sample)
    text = _uncommented(text, separator)
    if separator == WIDE_SPACES:  # aligned columns, in which one space is part of a name
        text, separator = re.sub(r"(?m)(?<=\S)[ \t]{2,}(?=\S)", "\t", text), "\t"
    width = max(len(cells) for cells in _split(text[:200_000].split("\n"), separator)) + 1
    try:
        grid = pd.read_csv(
            StringIO(text),
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).split("error: ")[-1].strip()
        raise ValueError(
            f"Its rows do not form a table ({cause}). Look for a stray separator or quote."
        ) from error
    return grid, separator


def _uncommented(text: str, separator: str) -> str:
    """Blank the # comments. One of those on top may be the header, as numpy writes it."""
    if "#" not in text:
        return text
    spaced = separator in (SPACES, WIDE_SPACES)
    # In a CSV file, "#3,1,2" is a point called #3.
    rest = r".*" if spaced else rf"(?:[ #].*|[^{separator}\n]*)"
    remark = r".*" if spaced else rf"[^{separator}\n]*"
    plain = re.sub(rf"(?m)^[ \t]*#{rest}$|(?<=\d)[ \t]+#[ \t]{remark}$", "", text)
    body = plain.lstrip()
    above = text.split("\n", plain.count("\n", 0, len(plain) - len(body)))[:-1]
    first = next(_split(body.split("\n", 1)[:1], separator))
    heads = {}
    for index, line in enumerate(above):
        names = re.split(r" *[,;\t] *" if re.search(r"[,;\t]", line) else " +", line.strip(" #"))
        if len(names) == len(first) and all(names) and not any(map(is_numeral, names)):
            heads[index] = names
    if not heads or not any(map(is_numeral, first)):
        return plain
    index = list(heads)[likeliest_header(list(heads.values()))]
    header = ("  " if spaced else separator).join(f'"{name}"' for name in heads[index])
    return "\n" * index + header + "\n" * (len(above) - index) + body


def _split(lines: list[str], separator: str) -> "map[list[str]]":
    def cells(line: str) -> list[str]:
        if separator == WIDE_SPACES:
            return re.split(WIDE_SPACES, line.strip())
        if separator == SPACES:
            return re.findall(r'"[^"]*"|\S+', line)
        found = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
        return [cell.strip() for cell in found]

    return map(cells, lines)


def _separator(lines: list[str]) -> str:
    """The one that gives the most numbers in rows of one length.

    A tab, a semicolon or a bar is rarely there for any other reason, so it wins if it works.
    """
    head, *rest = map(str.strip, lines)
    if head.isalpha() and all(map(is_numeral, rest)) and not all("," in line for line in rest):
        return SPACES  # one column, in which any comma is a decimal one

    def score(separator: str) -> tuple[int, int]:
        rows = [row for row in _split(lines, separator) if any(map(is_numeral, row))]
        widths = Counter(map(len, rows)).most_common(1)
        cells = [cell for row in rows if len(row) == widths[0][0] for cell in row]
        # A cell such as "A,1,2" or "5 2" shows that the real separator is another.
        unsplit = sum(
            bool(re.search(r"[;,][-+]?[\d.]+$|^\d+\s+[-+]?\d+$", cell)) and not is_numeral(cell)
            for cell in cells
        )
        numbers = sum(map(is_numeral, cells)) - unsplit
        if separator in "\t;|":
            regular = sum(map(bool, cells)) > len(rows) and 2 * widths[0][1] >= len(lines) - 10
            return int(regular and numbers > 0 and widths[0][1] >= 0.8 * len(rows)), numbers
        return 0, numbers

    return max([",", SPACES, WIDE_SPACES, "\t", ";", "|"], key=score)
