"""From a file to a table of text: split its lines into cells, and find its header."""

import csv
import pickle
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, product, takewhile, zip_longest
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from charset_normalizer import from_bytes

from ..algorithms.checks import FILE_BYTES, RUN_POINTS
from ..algorithms.columns import (
    QUANTITY,
    UNIT,
    is_missing,
    looks_numeric,
    names_axes,
)
from ..algorithms.formatting import count
from .numerals import COMMENT, has_number, is_number
from .read_workbook import read_workbook

Row = list[str]
Numbered = Iterable[tuple[int, Row]]  # rows, each with its line
Splitter = Callable[[Iterable[str]], Iterable[Row]]

TOP = 500  # the rows that show how a file is laid out
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
OTHER_FORMATS = {  # by how they start
    rb"PK\x03\x04": "a zip archive, or a spreadsheet whose name does not end in .xlsx",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed (gzip, bzip2 or xz)",
    rb"\x93NUMPY": "a numpy .npy file, which Points(np.load(path)) reads",
    rb"PAR1\x15|%PDF-|\xd0\xcf\x11\xe0": "a Parquet file, a PDF or an old .xls workbook",
    rb'\s*(\{\s*["}]|\[\s*[{"])': "JSON or JSON Lines",
    rb"\s*(array\(|\[\s*\[|\[[-+\d.e\s]+\]\s*$)": "a printed array, or a JSON list",
    rb"(?i)\s*<(\?xml|!doctype|html|kml|gpx)": "XML, such as GPX, KML or HTML",
}
TYPED_POINT = re.compile(r" *(\w*) *(?:[:=]? *[(\[]|[:=]) *([-+\d.]+(?:, *[-+\d.]+)+)[\s)\],;]*")
ARFF_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(num|real|int)?""")
ARFF_VALUE = re.compile(r"""'(?:\\.|[^'\\])*'|"[^"]*"|%.*|[^\s,%]+|(?<=,)(?=,)""")
UNITS = re.compile(rf"(?i)[(\[]\D.*[)\]]|(?:{UNIT})(?:/(?:{UNIT}))?[²³]?")
PROSE = re.compile(r"\D+[ :]|[-=_*]{3}")
YEAR = re.compile(r"(19|20)\d\d")


def read_table(path: Path, encoding: str | None, sheet: str | int | None) -> "FileTable":
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise ValueError(f"It {cause}. The full path tried was {path.resolve()}")
    if path.stat().st_size > FILE_BYTES:
        raise ValueError(f"It is over the limit of {FILE_BYTES // 10**6} MB. Take a sample.")
    data = path.read_bytes()
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return FileTable(read_workbook(data, sheet))
    if sheet is not None:
        raise ValueError("Only an .xlsx workbook has sheets. Leave out sheet=.")
    for start, kind in OTHER_FORMATS.items():
        if re.match(start, data[:2_000].removeprefix(BOM_UTF8)):
            raise ValueError(f"It is {kind}. Save the points as a CSV file or an .xlsx workbook.")

    encoding = encoding or _guess_encoding(data)
    sample = list(islice(filter(str.strip, _lines(data, encoding)), TOP)) or [""]
    if any("\0" in line for line in sample):
        raise ValueError('It holds zero bytes, so it is no text, or needs encoding="utf-16-le".')
    if any(re.match(r"(?i)\s*@relation\s", line) for line in sample):
        return _read_arff(_lines(data, encoding))
    csv.field_size_limit(max(csv.field_size_limit(), FILE_BYTES))  # a cell may hold a whole shape
    split, separator = _choose_splitter(sample)
    return FileTable(enumerate(split(_lines(data, encoding)), start=1), separator)


def _guess_encoding(data: bytes) -> str:
    if not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        # Lines that are plain UTF-8 would only blur the guess. With none left, it is UTF-8.
        odd = (line for line in BytesIO(data) if line.decode(errors="ignore").encode() != line)
        data = b"".join(islice(odd, 10_000))
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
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


def _choose_splitter(sample: list[str]) -> tuple[Splitter, str]:
    """The way to split lines into cells, and its separator. A well-formed table comes first."""
    ways: dict[Splitter, str] = {partial(csv.reader, delimiter=sign): sign for sign in ",\t;| "}
    ways = {split: ways[split] for split in ways if _is_well_formed(list(split(sample)))}
    if not ways:
        for escape, sign in product([None, "\\"], ",\t;|"):
            padded = f'{sign} "' in "".join(sample)  # csv sees a quote only if it opens the cell
            split = partial(csv.reader, delimiter=sign, escapechar=escape, skipinitialspace=padded)
            ways[split] = sign
        for split_line in (_typed_point, _at_spaces, _at_wide_spaces):
            ways[partial(map, split_line)] = " "
    merits = {split: _merit(list(split(sample))) for split in ways}
    best = max(ways, key=lambda split: merits[split])
    rivals = {ways[split] for split in ways if merits[split].digits} - {" "}
    if len(rivals) > 1 and not merits[best].is_split and not merits[best].has_header:
        raise ValueError("Its lines can be split in more than one way. Add a header, such as x,y.")
    return best, ways[best]


def _is_well_formed(rows: list[Row]) -> bool:
    """Whether these are a header and rows of its width. But "x  y" and "x, y" are padded."""
    header = rows[0]
    if len(header) < 2 or (has_number(header) and not names_axes(header)):
        return False
    padded = header[0].endswith(("#", ",")) or not all(name[:1].strip() for name in header[1:])
    return not padded and any(map(has_number, rows)) and len(set(map(len, rows))) == 1


class Merit(NamedTuple):
    """How good a table some rows make. The first field weighs most."""

    is_split: bool = False  # most rows have no number that is still stuck in a cell, as in "A;1"
    has_header: bool = False
    digits: int = 0  # in the cells that are numbers


def _merit(rows: list[Row]) -> Merit:
    width = _usual_width(rows)
    full = [cells for cells in rows if len(cells) == width > 0]
    above = takewhile(lambda cells: not has_number(cells), full)
    headers = [cells for cells in above if not COMMENT.match(cells[0])]
    if width < 2 and all("," in cells[0] for cells in headers):
        return Merit()  # 1,5 is one number only under a heading of its own
    texts = (",".join(cell for cell in cells if not is_number(cell)) for cells in rows)
    stuck = sum(has_number(re.split("[,;\t|]", text)) for text in texts)
    digits = sum(map(str.isdigit, "".join(filter(is_number, chain(*full)))))
    return Merit(2 * stuck < len(rows), bool(headers), digits)


def _typed_point(line: str) -> Row:
    """A point as it is typed from a book: "(1, 2)", "A (1, 2)," or "A: 1, 2"."""
    match = TYPED_POINT.fullmatch(line)
    return [*filter(None, [match[1]]), *match[2].split(",")] if match else [line.strip()]


def _at_spaces(line: str) -> Row:
    """Cells end at spaces, except within quotes or a comment."""
    if re.match(r"\s*#(?!\d)", line):
        return [line.strip()]
    return [cell.strip('"') for cell in re.findall(r'"[^"]*"|[^ ]+(?: +# .*)?', line.strip())]


def _at_wide_spaces(line: str) -> Row:
    return re.split(r"\s{2,}|\t", line.strip())  # a single space is part of a name


def _read_arff(lines: Iterator[str]) -> "FileTable":
    """Weka's format, which declares its columns and their types above the line @data."""
    top = list(takewhile(lambda line: not line.strip().lower().startswith("@data"), lines))
    attributes = [match for line in top if (match := ARFF_ATTRIBUTE.match(line))]
    header = [match[1].strip("'\"") for match in attributes]
    table = FileTable(enumerate(map(_arff_values, lines), start=len(top) + 2), "", header)
    table.nominal = [k for k, match in enumerate(attributes) if not match[2]]
    return table


def _arff_values(line: str) -> Row:
    if line.lstrip().startswith("{"):
        raise ValueError("It is a sparse ARFF file. Save it in full, or as a CSV file.")
    return [value.strip("'\"") for value in ARFF_VALUE.findall(line) if not value.startswith("%")]


class FileTable:
    """A file's cells by column, the line of each row, and why any other line is left out.

    `separator` is " " for any spaces, and "" if the format itself keeps the cells apart.
    """

    nominal: Collection[int] = ()  # the columns that are declared not to be numeric

    def __init__(self, rows: Numbered, separator: str = "", header: Row | None = None) -> None:
        self.separator, self.lines, self.left_out = separator, list[int](), dict[int, str]()
        rows = (row for row in rows if "".join(row[1]).strip())
        top = dict(islice(rows, TOP))

        self.width = _usual_width(top.values())
        data = [list(map(str.strip, cells)) for cells in top.values() if has_number(cells)]
        columns = islice(zip_longest(*data, fillvalue=""), self.width)
        self.numeric = [k for k, cells in enumerate(columns) if looks_numeric(cells)]
        if not self.numeric:
            raise ValueError("It has no column of numbers." if top else "It is empty.")

        self.header_line, self.header = (0, header) if header else self._find_header(top)
        self.width = len(self.header) or self.width
        self.headings = self.header or [f"column {k}" for k in range(self.width)]

        # As separate strings, a large file's cells would not fit in memory. Pickled, they do.
        body, self._blocks = self._body(chain(top.items(), rows)), []
        while block := list(islice(body, 200)):
            self._blocks.append([pickle.dumps(cells) for cells in zip(*block, strict=True)])

    def column(self, k: int) -> Iterator[str]:
        return chain.from_iterable(pickle.loads(block[k]) for block in self._blocks)

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*map(self.column, range(self.width)), strict=True)

    def _values(self, cells: Row) -> Row:
        """What a row has in the numeric columns."""
        found = (cells[k].strip() for k in self.numeric if k < len(cells))
        return [cell for cell in found if not is_missing(cell)]

    def _find_header(self, top: dict[int, Row]) -> tuple[int, Row]:
        """The line and the names of the header: the likeliest row of words above the numbers."""
        start = next((line for line, cells in top.items() if self._is_data(cells)), max(top))
        candidates: dict[int, Row] = {}
        for line in takewhile(lambda line: line <= start, list(top)[:-1]):
            names = self._as_header(top[line])
            is_units = candidates and self._are_units(names)
            if names and not is_units and _are_headings(names, self._values(names), top):
                candidates[line] = names

        def rank(line: int) -> tuple[int, ...]:
            names, is_comment = candidates[line], COMMENT.match(top[line][0])
            return (
                names_axes(names),
                not is_comment,
                len(set(names[1 : self.width]) - {""}),  # it names the most columns
                all(k in top for k in range(line, start)),  # no empty line parts it from the data
                not any(name.startswith(" ") for name in names),  # it is no title with a comma
                line if is_comment else -line,  # the first row, but the last comment
            )

        at = max(candidates, key=rank, default=0)
        header = candidates.get(at, [])
        below = [cells for line, cells in top.items() if line > at and has_number(cells)]
        return at, ["", *header] if header and _has_row_names(header, below) else header

    def _is_data(self, cells: Row) -> bool:
        values = self._values(cells)
        return len(values) >= min(len(self.numeric), 2) and all(map(_is_quantity, values))

    def _as_header(self, cells: Row) -> Row:
        """The names that a row would give the columns, or none if it has a title's shape."""
        if len(cells) == 1 and COMMENT.match(cells[0]):  # as numpy writes a header
            text = cells[0].strip("# ")
            names = re.split(r" *[,;\t] *" if re.search("[,;\t]", text) else " +", text)
            return names if len(names) == self.width else []
        if self.separator == " ":  # R's row names have no heading
            return cells if len(cells) in (self.width, self.width - 1) else []
        return cells if self.width == 1 or any(cells[1:]) else []

    def _body(self, rows: Numbered) -> Iterator[Row]:
        """The table's rows. Any other line that could be one is noted, or is refused."""
        repeated = None if all(map(is_number, self.header)) else self.header  # in joined files
        for line, cells in rows:
            self._refuse_open_quote(line, cells)
            if line < self.header_line:
                values = self._values(cells)
                fills = len(cells) == self.width and len(values) == len(self.numeric)
                if has_number(values) or (fills and not COMMENT.match(cells[0])):
                    self.left_out[line] = "above the header"
            elif line == self.header_line or cells == repeated or self._are_units(cells):
                continue
            elif self._is_remark(cells):
                if has_number(cells) or not COMMENT.match(cells[0]):
                    self.left_out[line] = "of text"
            elif len(self.lines) > RUN_POINTS + 1_000:  # with room for rows that are left out
                raise ValueError(f"A run takes at most {RUN_POINTS:,} rows. Take a sample.")
            else:
                self.lines.append(line)
                yield cells if len(cells) == self.width else self._fitted(line, cells)

    def _possible_units(self, cells: Row) -> Row:
        """A row's values, if it stands right under the header, as units do."""
        return [] if self.lines else self._values(cells)

    def _are_units(self, cells: Row) -> bool:
        values = self._possible_units(cells)
        return bool(values) and all(map(UNITS.fullmatch, values))

    def _is_remark(self, cells: Row) -> bool:
        """Whether a line is a comment or a note. But # 1,4,5 may be a point called # 1."""
        if len(cells) != self.width:
            return bool(COMMENT.match(cells[0])) or not has_number(cells)
        values = self._possible_units(cells)
        if any(map(UNITS.fullmatch, values)) and not any(map(_is_quantity, values)):
            return True  # units too, though some are unknown, as in °C,hPa
        is_prose = self.numeric[0] == 0 and PROSE.match(cells[0])
        return bool(is_prose or cells[0].startswith("# ")) and not has_number(cells)

    def _refuse_open_quote(self, line: int, cells: Row) -> None:
        """A stray quote makes one cell of all the rows up to the next quote."""
        text = self.separator.join(cells)
        if self.separator and ("\n" in text or "\r" in text):
            parts = [part.split(self.separator) for part in text.splitlines()]
            within = sum(len(row) == self.width and has_number(self._values(row)) for row in parts)
            if within > has_number(self._values(cells)):
                raise ValueError(f'Line {line} opens a quote (") that runs on over other rows.')

    def _fitted(self, line: int, cells: Row) -> Row:
        """The row at the table's width, or an error if a value could be in the wrong column."""
        if self.separator == " " or "".join(cells[self.width :]).strip():
            raise ValueError(
                f"Line {line} has {count(len(cells), 'cell')} for {count(self.width, 'column')}. "
                "Put text that holds a separator in quotes, write nan for a missing value, and "
                "put semicolons between numbers that have decimal commas."
            )
        return cells[: self.width] + [""] * (self.width - len(cells))


def _usual_width(rows: Iterable[Row]) -> int:
    """That of most rows with a number. In a tie it is the later, since a title may hold a year."""
    widths = [len(cells) for cells in rows if has_number(cells)]
    return mode(reversed(widths)) if widths else 0


def _is_quantity(cell: str) -> bool:
    """<0.5 and $5 are quantities, though not plain numbers. But "5 cm" may be a heading."""
    return is_number(cell) or (QUANTITY.fullmatch(cell) is not None and not cell[0].isdigit())


def _are_headings(cells: Row, values: Row, top: dict[int, Row]) -> bool:
    """Whether a row names its columns. 1,ND and ND,ND do not: they are data with faults."""
    words = {cell for cell in values if not _is_quantity(cell)}
    if len(words) > 1 or len(words) == len(values) == 1 or names_axes(cells):
        return True
    if cells[0].lower() in ("id", "name") or cells[:2] == ["", "0"]:  # pandas numbers its columns
        return True
    years = set(filter(YEAR.fullmatch, values))  # as in land,2019,2020, if no other row has any
    alike = [row for row in top.values() if len(row) == len(cells)]
    only_here = sum(any(map(YEAR.fullmatch, row)) for row in alike) == 1
    return only_here and len(years) < len(cells) and 1 < len(years | words) == len(values)


def _has_row_names(header: Row, rows: list[Row]) -> bool:
    """R gives its first column, which names the rows or numbers them from 1, no heading."""
    if not rows or not all(len(cells) == len(header) + 1 and cells[-1] for cells in rows):
        return False
    first = [cells[0] for cells in rows]
    counts = any(first == [str(k + start) for k in range(len(rows))] for start in (0, 1))
    return counts or (len(set(first)) == len(first) and not looks_numeric(first))
