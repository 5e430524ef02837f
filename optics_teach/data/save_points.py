"""Writing points, and their labels, to a CSV file."""

import csv
import re
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from ..algorithms.columns import Choice, Column, choose, is_missing, looks_numeric
from ..algorithms.points import Points, as_points, checked_labels
from .files import PathLike, checked_target, writing
from .load_points import LoadedPoints
from .numerals import StoredNumber, is_numeral

FORMULA = re.compile(r"'*[=+\-@]")
PHONE = re.compile(r"\+[\d ()./-]+")


def save_points(
    points: Any, path: PathLike, labels: Any = None, *, overwrite: bool = False
) -> Path:
    """Write a CSV file that `load_points` reads back, with a "cluster" column if there are labels.

    With labels, points that came from a file are written as that file's whole table.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(save_points({"A": (1, 2)}, f"{folder}/a.csv", [0]).read_text("utf-8-sig"))
    "name","x","y","cluster"
    "A",1.0,2.0,0
    <BLANKLINE>
    """
    target = checked_target(path, (".csv",), overwrite)
    with writing(target) as scratch:
        scratch.write_bytes(as_csv(as_points(points), labels))
    return target


def as_csv(points: Points, labels: Any = None) -> bytes:
    text = StringIO()
    if isinstance(points, LoadedPoints) and labels is not None:
        separator = points.file.separator.strip(" ") or ("," if points.mark == "." else ";")
        csv.writer(text, delimiter=separator).writerows(_own_rows(points, labels))
    else:
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(_new_rows(points, labels))
    return text.getvalue().encode("utf-8-sig")  # the byte order mark tells Excel that it is UTF-8


def _own_rows(points: LoadedPoints, labels: Any) -> list[list[Any]]:
    def written(cell: str) -> str:
        if isinstance(cell, StoredNumber):
            return cell.replace(".", points.mark)
        return cell if cell.startswith("'") else _as_text(cell)

    heading, column = points.label_column(labels)
    rows = zip([points.headings, *points.whole_table()], [heading, *column], strict=True)
    return [[*map(written, cells), label] for cells, label in rows]


def _new_rows(points: Points, labels: Any) -> list[tuple[Any, ...]]:
    if points.metric == "table":
        raise ValueError("A table of distances has no coordinates to save.")
    values = np.asarray(points).T.tolist()
    columns = [
        [_as_text(name), *cells] for name, cells in zip(_headings(points), values, strict=True)
    ]
    if points.names:
        columns.insert(0, ["name", *map(_as_text, points.names)])
    if labels is not None:
        columns.append(["cluster", *checked_labels(labels, len(points)).tolist()])
    return list(zip(*columns, strict=True))


def _headings(points: Points) -> list[str]:
    """The points' own, unless `load_points` would read those as something else."""
    own, size = list(points.columns or ()), np.asarray(points).shape[1]
    if points.metric == "haversine":
        return ["latitude", "longitude"]
    if size > 3:
        return own or [f"x{k}" for k in range(size)]
    try:
        choice = choose([Column(heading, ["0.5"], True) for heading in own], None, None, True)
    except ValueError:
        return [*"xyz"][:size]
    words = not any(is_missing(heading) or looks_numeric([heading]) for heading in own)
    return own if words and choice == Choice(list(range(size)), None) else [*"xyz"][:size]


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name such as =1+1."""
    harmless = is_numeral(text) or is_missing(text) or PHONE.fullmatch(text)
    return f"'{text}" if FORMULA.match(text) and not harmless else text
