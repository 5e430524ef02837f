"""Writing points, and their labels, to a CSV file."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.points import Points, as_points, checked_labels
from .files import PathLike, checked_target, writing
from .headings import AXES, bare
from .loaded import LoadedPoints
from .loading import NOT_COORDINATES
from .numerals import is_numeral

FORMULA = re.compile(r"'*[=+\-@]")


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
    style: dict[str, Any] = {"quoting": csv.QUOTE_NONNUMERIC}  # so "# 1" is not taken for a comment
    if isinstance(points, LoadedPoints) and labels is not None:
        cells, separator, _ = points.source  # as text, so that nothing of the user's changes
        table = cells.join(points.label_column(labels))
        style = {"sep": separator if separator in ";\t" else ","}
    else:
        table = _table(points)
        if labels is not None:
            table["cluster"] = checked_labels(labels, len(points))
    for position, kind in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            table.isetitem(position, table.iloc[:, position].map(_as_text))
    text = table.to_csv(header=list(map(_as_text, table.columns)), index=False, **style)
    return text.encode("utf-8-sig")  # the byte order mark tells Excel that this is UTF-8


def _table(points: Points) -> pd.DataFrame:
    if points.metric == "table":
        raise ValueError("A table of distances has no coordinates to save.")
    table = pd.DataFrame(np.asarray(points), columns=_headings(points))
    if points.names:
        table.insert(0, "name", points.names, allow_duplicates=True)
    return table


def _headings(points: Points) -> list[str]:
    """The points' own, unless `load_points` would read those as something else."""
    own, size = list(points.columns or ()), np.asarray(points).shape[1]
    if points.metric == "haversine":
        return ["latitude", "longitude"]
    if size > 3:
        return own or [f"x{k}" for k in range(size)]
    loaded = [bare(h) in AXES or NOT_COORDINATES.fullmatch(bare(h)) or is_numeral(h) for h in own]
    return own if 0 < len(set(own)) == size < 3 and not any(loaded) else [*"xyz"][:size]


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name such as =1+1."""
    return f"'{text}" if FORMULA.match(text) and not is_numeral(text) else text
