"""Points from a file: which columns are the coordinates, and which rows have them all."""

import re
import warnings
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.words import agreeing, count, listing
from .files import PathLike, as_path
from .grid import read_grid
from .header import find_table
from .headings import LATITUDE, LONGITUDE, bare
from .loaded import LoadedPoints, Source
from .numerals import decimal_mark, mostly_numbers, to_numbers

NOT_COORDINATES = re.compile(r"id|index|year|cluster( \d+)?|name|#|unnamed: \d+|")
TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|合计|总计):?", re.IGNORECASE)
UNSPLIT = re.compile(r"[\s(\[][-+]?[\d.]+$|\d[;)\]]$")  # as in "A 1" of "A 1,2"
GUARD = re.compile(
    r"^'(?='*[=+\-@])"
)  # what save_points puts before a name that looks like a formula


def load_points(
    path: PathLike,
    columns: Iterable[str | int] | None = None,
    *,
    metric: str | None = None,
    encoding: str | None = None,
) -> LoadedPoints:
    """Points from a CSV, TSV, aligned text or xlsx file, with or without a header.

    The coordinates are `columns` (names, or positions from 0); or else latitude and longitude; or
    else x, y and z; or else the numeric columns, if there are at most two.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "towns.csv")
    ...     _ = file.write_text("town;lon;lat\\nOslo;10,75;59,91\\nRome;12,5;41,9\\n")
    ...     load_points(file)
    2 points in 2 dimensions (lat; lon), haversine distance in km: Oslo and Rome
    """
    file = as_path(path)
    try:
        points, left_out = _load(file, columns, metric, encoding)
    except (ValueError, OSError) as error:
        raise ValueError(f"Cannot load {file.name!r}. {error}") from None
    for cause, lines in left_out.items():
        if lines:
            where = f"{agreeing(lines, 'line', 'lines')} {listing(lines, most=20)} of {file.name}"
            warnings.warn(f"Left out {count(len(lines), 'row')} {cause}: {where}.", stacklevel=2)
    return points


def _load(
    file: Path, columns: Any, metric: str | None, encoding: str | None
) -> tuple[LoadedPoints, dict[str, list[int]]]:
    grid, separator = read_grid(file, encoding)
    body, header = find_table(grid, separator)
    heads = [
        GUARD.sub("", head) for head in header or (f"column {k}" for k in range(body.shape[1]))
    ]
    body = body.set_axis(range(len(heads)), axis=1)
    numeric = [k for k in body if mostly_numbers(body[k]) and bare(heads[k]) != "name"]
    chosen = _default_columns(heads, numeric) if columns is None else _asked_columns(heads, columns)
    chosen, metric = _on_globe(heads, chosen, metric)
    mark = decimal_mark(pd.concat([body[k] for k in chosen]), separator)
    values = pd.concat([to_numbers(body[k], mark, heads[k]) for k in chosen], axis=1)
    values.columns = [heads[k] for k in chosen]
    totals = body.index[-1:] if _ends_in_totals(body, values) else body.index[:0]
    rows, values = body.drop(totals), values.drop(totals)
    whole = values.notna().all(axis=1)
    if not whole.any():
        raise ValueError(f"No row has a number in each of {listing(list(values), repr)}.")
    texts = (rows.loc[whole, k] for k in body if k not in numeric and k not in chosen)
    names = next((text for text in texts if text.is_unique and text.all()), None)
    names = None if names is None else [GUARD.sub("", name) for name in names.tolist()]
    if names and not header and len(chosen) == 1 and all(map(UNSPLIT.search, names)):
        raise ValueError(
            f"Line {values.index[whole][0]} has {names[0]!r}, which could be a name or hold a "
            "coordinate. Add a header, and put the same separator between all the columns."
        )
    source = Source(body.set_axis(heads, axis=1), separator, mark)
    try:
        points = LoadedPoints(values[whole], names, metric, source)
    except ValueError as error:  # it counts rows of points, and the user is looking at lines
        line = re.sub(r"^Row (\d+)", lambda m: f"Line {values.index[whole][int(m[1])]}", str(error))
        raise ValueError(line) from None
    missing = values.index[~whole].tolist()
    return points, {"with a missing coordinate": missing, "of totals": totals.tolist()}


def _ends_in_totals(body: pd.DataFrame, values: pd.DataFrame) -> bool:
    """Whether the last row says that it sums up the others, and does."""
    if len(body) < 3 or not any(map(TOTAL.fullmatch, body.iloc[-1])):
        return False
    last, rest = values.iloc[-1], values.iloc[:-1]
    return any(np.isclose(last, summary, rtol=0.01).all() for summary in (rest.sum(), rest.mean()))


def _named(heads: list[str], names: set[str]) -> list[int]:
    found = [k for k, head in enumerate(heads) if bare(head) in names]
    if len(found) > 1:
        twins = listing([f"{heads[k]!r} (position {k})" for k in found])
        raise ValueError(f"The columns {twins} have the same meaning. Choose with columns=.")
    return found


def _default_columns(heads: list[str], numeric: list[int]) -> list[int]:
    for first, second, third in ((LATITUDE, LONGITUDE, set()), ({"x"}, {"y"}, {"z"})):
        if len(pair := _named(heads, first) + _named(heads, second)) == 2:
            return pair + _named(heads, third)
    free = [k for k in numeric if not NOT_COORDINATES.fullmatch(bare(heads[k]))]
    if not 1 <= len(free) <= 2:
        example = [heads[k] or k for k in (free or numeric)[:2]]
        names = listing([heads[k] for k in numeric], repr, 30) or "none"
        raise ValueError(
            f"Its numeric columns are {names}. Choose the coordinates, as in columns={example}."
        )
    return free


def _asked_columns(heads: list[str], columns: Any) -> list[int]:
    several = isinstance(columns, Iterable) and not isinstance(columns, str)
    chosen = [_position(heads, column) for column in (columns if several else [columns])]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError("columns must name at least one column, and each only once.")
    return chosen


def _position(heads: list[str], column: Any) -> int:
    """A column by its position, by its exact name, or else by its name without case or unit."""
    if isinstance(column, Integral) and int(column) in range(len(heads)):
        return int(column)
    name = str(column).strip()
    for spellings, wanted in ((heads, name), ([h.casefold() for h in heads], name.casefold())):
        if spellings.count(wanted) == 1:
            return spellings.index(wanted)
    for position in _named(heads, {bare(name)}):
        return position
    raise ValueError(f"It has no column {column!r}. Its columns are {listing(heads, repr, 30)}.")


def _on_globe(
    heads: list[str], chosen: list[int], metric: str | None
) -> tuple[list[int], str | None]:
    """Latitude and longitude select the haversine metric, which takes them in that order."""
    pair = [k for names in (LATITUDE, LONGITUDE) for k in chosen if bare(heads[k]) in names]
    if len(pair) != 2 or bare(heads[pair[0]]) in LONGITUDE or metric not in (None, "haversine"):
        return chosen, metric
    if len(chosen) > 2:
        raise ValueError(
            "Latitude and longitude are measured on the globe, where a third column has no place. "
            'Leave it out, or pass metric="euclidean".'
        )
    return pair, "haversine"
