"""From a text file to rows of cells: its encoding, and what separates its cells."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, takewhile
from math import inf
from statistics import mode
from typing import NamedTuple

from charset_normalizer import from_bytes

from ..algorithms.checks import FILE_BYTES
from .numerals import is_numeral

Row = tuple[int, list[str]]  # a line number, and the cells on that line
Splitter = Callable[[Iterable[str]], Iterator[list[str]]]

ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
OTHER_FORMATS = {  # by how they start
    rb"PK\x03\x04": "a zip archive, or a workbook whose name does not end in .xlsx",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed (gzip, bzip2 or xz)",
    rb"\x93NUMPY": "a numpy .npy file, which Points(np.load(path)) reads",
    rb"PAR1\x15": "a Parquet file",
    rb"%PDF-": "a PDF",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    rb'(?s)\s*(\{\s*["}]|\[\s*[{"])': "JSON or JSON Lines",
    rb"\s*(array\(|\[\s*\[|\[[-+\d.e\s]+\]\s*$)": "a printed array, or a JSON list",
    rb"(?i)\s*<(\?xml|!doctype|html|kml|gpx)": "XML, such as GPX, KML or HTML",
}
COMMENT = re.compile(r"\s*#(?!.*[,;\t|] *[-+.]?\d)")  # "# 1,4,5" may be a row
# A point as it is typed from a book: "(1, 2)", "A (1, 2)," or "A: 1, 2".
TYPED = re.compile(r" *(\w*) *(?:[:=]? *[(\[]|[:=]) *([-+\d.]+(?:, *[-+\d.]+)+)[\s)\],;]*")


class Grid(NamedTuple):
    """`rows()` reads the rows anew each time: a large file's cells would not fit in memory."""

    rows: Callable[[], Iterator[Row]]
    separator: str  # " " for any spaces, and "" where the format itself keeps the cells apart
    header: list[str] | None = None  # if the format declares one
    text_columns: frozenset[int] = frozenset()


class Merit(NamedTuple):
    """How good a table some way of splitting the lines makes. The first field weighs most."""

    flawless: bool  # a header, and rows that all have its width
    headed: bool  # some row of words has the usual width
    digits: float


def read_text(data: bytes, encoding: str | None) -> Grid:
    for start, kind in OTHER_FORMATS.items():
        if re.match(start, data[:2_000].removeprefix(b"\xef\xbb\xbf")):
            raise ValueError(f"It is {kind}. Save the points as a CSV file or an .xlsx workbook.")
    lines = partial(_lines, data, encoding or _guessed_encoding(data))
    sample = list(islice((line for line in lines() if line.strip()), 500))
    if any("\0" in line for line in sample):
        raise ValueError('It holds zero bytes, so it is no text, or needs encoding="utf-16-le".')
    opening = next((line for line in lines() if line.strip() and line.strip()[0] != "%"), "")
    if opening.lower().startswith("@relation"):
        return _arff(lines)
    csv.field_size_limit(max(csv.field_size_limit(), FILE_BYTES))  # a cell may hold a whole shape
    separator, split = _layout(sample)
    return Grid(lambda: numbered(split(lines())), separator)


def numbered(rows: Iterable[list[str]]) -> Iterator[Row]:
    """The rows that are not empty, each with its place among them all."""
    return ((line, cells) for line, cells in enumerate(rows, start=1) if "".join(cells).strip())


def _guessed_encoding(data: bytes) -> str:
    telling = data
    if not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        # Lines that are plain UTF-8 would only blur the guess. With none left, it is UTF-8.
        odd = (line for line in BytesIO(data) if line.decode(errors="ignore").encode() != line)
        telling = b"".join(islice(odd, 10_000))
    best = from_bytes(telling, cp_isolation=ENCODINGS, threshold=0.5).best()
    if best is None:
        raise ValueError('It does not read as text. If it is, name its encoding: encoding="big5".')
    return best.encoding


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    try:
        text = TextIOWrapper(BytesIO(data), encoding, newline="")
        for line in chain([text.readline().lstrip("\ufeff")], text):
            yield line.rstrip("\x1a\0")  # how old programs end a file
    except (LookupError, TypeError, UnicodeError) as error:
        raise ValueError(f"encoding={encoding!r} does not read it: {error}.") from None


def _layout(sample: list[str]) -> tuple[str, Splitter]:
    """The separator, and the way of splitting lines, that makes the best table of a sample."""
    points = [line for line in sample if not line.startswith("#")]
    if points and all(map(TYPED.fullmatch, points)):
        return "", lambda lines: map(_typed_point, lines)
    layouts: list[tuple[str, Splitter]] = []
    for separator in "\t;|,":
        padded = any(f'{separator} "' in line for line in sample) and f"{separator} " in sample[0]
        reader = partial(csv.reader, delimiter=separator, skipinitialspace=padded)
        layouts.append((separator, reader))
        escaping = partial(reader, escapechar="\\")  # as some programs write, in place of quotes
        flawless = _merit(separator, reader, sample).flawless
        if not flawless and _merit(separator, escaping, sample).flawless:
            layouts.append((separator, escaping))
    # Spaces mostly line columns up. Only in a flawless table does each one end a cell.
    reader = partial(csv.reader, delimiter=" ")
    first = next(reader(sample), ["#"])
    if first[0] != "#" and all(first[1:]) and _merit(" ", reader, sample).flawless:
        layouts.append((" ", reader))
    else:
        layouts.append((" ", lambda lines: map(_spaced, lines)))
    layouts.append((" ", lambda lines: (re.split(r"\s{2,}|\t", line.strip()) for line in lines)))
    return max(layouts, key=lambda layout: _merit(layout[0], layout[1], sample))


def _merit(separator: str, split: Splitter, sample: list[str]) -> Merit:
    rows = [cells for _, cells in numbered(split(sample))]
    uncommented = [cells for cells in rows if not COMMENT.match(",".join(cells))]
    data = [cells for cells in uncommented if any(map(is_numeral, cells))]
    if not data:
        return Merit(False, False, -inf)
    width = mode(map(len, data))
    if width == 1 or len(rows[0]) != width:  # otherwise "# of visits" may open the header
        rows = uncommented
    wordy = [cells for cells in rows if not any(map(is_numeral, cells))]
    flawless = rows[0] in wordy and all(len(cells) == width for cells in uncommented)
    if width == 1:  # any text is one column, so that needs a header with no comma in it
        return Merit(flawless and not any("," in cells[0] for cells in wordy), False, 0)
    headed = separator != " " and any(len(cells) == width for cells in wordy)
    digits = sum(_digits(cell) for cells in data if len(cells) == width for cell in cells)
    return Merit(flawless, headed, digits)


def _digits(cell: str) -> int:
    """A number's digits count for a layout. Numbers still stuck in a cell count against it."""
    if is_numeral(cell):
        return sum(map(str.isdigit, cell))
    return -sum(_digits(part) for part in re.split("[,;\t|]", cell) if is_numeral(part))


def _spaced(line: str) -> list[str]:
    if re.match(r"\s*#(?!\d)", line):
        return [line.strip()]
    cells = re.findall(r'"[^"]*"|\S+(?:\s+# .*\S)?', line)  # a comment stays with the last cell
    return [cell[1:-1] if cell[0] == cell[-1] == '"' else cell for cell in cells]


def _typed_point(line: str) -> list[str]:
    match = TYPED.fullmatch(line)
    return [*filter(None, [match[1]]), *match[2].split(",")] if match else [line.strip()]


def _arff(lines: Callable[[], Iterator[str]]) -> Grid:
    """Weka's format, which declares its columns and their types above the line @data."""
    header: list[str] = []
    text_columns = set()
    declarations = list(takewhile(lambda line: line.strip().lower()[:5] != "@data", lines()))
    for line in declarations:
        if match := re.match(r"""(?i)\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\w*)""", line):
            if match[2].lower() not in ("numeric", "real", "integer"):
                text_columns.add(len(header))
            header.append(match[1].strip("'\""))

    def cells(line: str) -> list[str]:
        if line.lstrip().startswith("{"):
            raise ValueError("It is a sparse ARFF file. Save it in full, or as a CSV file.")
        values = re.findall(r"""'(?:\\.|[^'\\])*'|"[^"]*"|%.*|[^\s,%]+|(?<=,)(?=,)""", line)
        return [re.sub(r"^(['\"])(.*)\1$", r"\2", value) for value in values if value[:1] != "%"]

    def rows() -> Iterator[Row]:
        start = len(declarations)
        return numbered(cells(line) if at > start else [] for at, line in enumerate(lines()))

    return Grid(rows, "", header, frozenset(text_columns))
