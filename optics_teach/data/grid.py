"""From a file to a grid of text cells, indexed by line number."""

import re
from io import StringIO
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd
from charset_normalizer import from_bytes

from ..algorithms.limits import FILE_BYTES, RUN_POINTS
from .separators import WIDE_SPACES, find_separator, split, uncommented

MOST_LINES = RUN_POINTS + 1_000  # with room for titles and notes
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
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
    # Of the encodings that fit, UTF-8 is the one that almost never fits by chance. Rows of
    # numbers and short names look messy beside prose, hence the lenient threshold.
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
    separator = find_separator([line for line in sample if not line.startswith("#")] or sample)
    text = uncommented(text, separator)
    if separator == WIDE_SPACES:  # aligned columns, in which one space is part of a name
        text, separator = re.sub(r"(?m)(?<=\S)[ \t]{2,}(?=\S)", "\t", text), "\t"
    width = max(len(cells) for cells in split(text[:200_000].split("\n"), separator)) + 1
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
