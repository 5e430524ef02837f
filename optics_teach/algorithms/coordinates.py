"""From whatever a user passes to a clean array of numbers, or an error that names the row."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from . import Floats
from .checks import RUN_POINTS, TABLE_POINTS, check_size
from .columns import SAMPLE, Column, choose, is_missing, looks_numeric, names_axes, names_in
from .distances import decimal_scale

SPARSE_VALUES = 50_000_000  # a sparse matrix is filled in, at 8 bytes a value
SHAPE = "A table of distances must be square or triangular"
Names = Sequence[Any] | None


class Unpacked(NamedTuple):
    array: Floats
    names: Names = None
    columns: Names = None
    metric: str | None = None


def unpack(data: Any, columns: Any, metric: str | None) -> Unpacked:
    """A copy of the coordinates, with any names and metric that came with them."""
    if isinstance(data, Mapping) and (columns is not None or _holds_columns(data)):
        return _from_columns(list(data.items()), None, columns, metric)
    if getattr(getattr(data, "dtype", None), "names", None):  # as from np.genfromtxt(names=True)
        return _from_columns([(key, data[key]) for key in data.dtype.names], None, columns, metric)
    if hasattr(data, "toarray"):  # one of scipy's sparse matrices
        if np.prod(data.shape, dtype=float) > SPARSE_VALUES:
            raise ValueError(
                f"A sparse matrix of shape {data.shape} has over {SPARSE_VALUES:,} values once it "
                "is filled in. Keep fewer columns, or take a sample."
            )
        data = data.toarray()
    rows, names, headings = _rows(data, RUN_POINTS, "A run")
    is_frame = hasattr(data, "iloc") and data.ndim == 2
    if is_frame and (headings or columns is not None or data.dtypes.nunique() > 1):
        return _from_columns(list(data.items()), names, columns, metric)
    if columns is not None:
        raise ValueError("columns= chooses from a DataFrame or a dict of columns. This is neither.")
    return Unpacked(_checked_size(_numbers(rows, _row_namer(names)), names), names, None, metric)


def _rows(data: Any, limit: int, holder: str) -> tuple[Any, Names, Names]:
    """The rows, and the names of the rows and of the columns, if they have any."""
    names = headings = None
    if isinstance(data, Iterator):
        data = list(islice(data, limit + 1))
    if isinstance(data, Mapping):
        names, data = list(data), list(data.values())
    if isinstance(data, str | bytes) or not (isinstance(data, Sequence) or np.ndim(data)):
        raise ValueError(
            f"The points must be an array, a list, a DataFrame or a dict, not {data!r:.60}. "
            "To read a file, use load_points."
        )
    check_size(len(data), limit, holder)
    if hasattr(data, "iloc"):  # pandas, which is too slow to import just to ask
        names = list(data.index) if data.index.inferred_type == "string" else None
        if data.ndim == 2 and any(isinstance(heading, str) for heading in data.columns):
            headings = list(data.columns)
    return data, names, headings


def _holds_columns(data: Mapping[Any, Any]) -> bool:
    """Whether a dict is {"x": [...], "y": [...]}, and not {"A": (1, 2), "B": (3, 4)}."""
    values = list(data.values())
    if not values or not all(map(_is_list, values)):
        return False
    keys, length = list(map(str, data)), len(values[0])
    typed_as_points = all(isinstance(value, tuple) for value in values)
    if any(len(value) and all(isinstance(cell, str) for cell in value) for value in values):
        return True
    if names_axes(keys):  # unless x and y are among points that are named by letters
        letters = all(len(key) == 1 for key in keys) and (typed_as_points or len(keys) > 3)
        return length > 3 or not letters
    if length > max(len(keys), 3) and not typed_as_points:
        raise ValueError(
            f"This dict could be {len(keys):,} columns of {length:,} points, or {len(keys):,} "
            f"points in {length:,} dimensions. For columns, pass columns={keys[:5]}. For points, "
            "give each as a tuple."
        )
    return False


def _is_list(value: Any) -> bool:
    is_sequence = isinstance(value, Sequence) and not isinstance(value, str)
    return is_sequence or getattr(value, "ndim", 0) > 0


def _from_columns(
    table: list[tuple[Any, Any]], names: Names, asked: Any, metric: str | None
) -> Unpacked:
    headings = [str(heading).strip() for heading, _ in table]
    cells = [np.atleast_1d(_as_array(values)) for _, values in table]
    for heading, values in zip(headings, cells, strict=True):
        check_size(len(values), RUN_POINTS, "A run")
        if values.shape != (len(cells[0]),):
            raise ValueError(
                f"The column {heading!r} must hold one value for each of the {len(cells[0]):,} "
                f"rows of {headings[0]!r}, and it holds {values.size:,}."
            )
    columns = [_as_column(*column, values) for column, values in zip(table, cells, strict=True)]
    if _is_list(asked) and all(isinstance(heading, Real) for heading, _ in table):
        asked = [str(each) if str(each) in headings else each for each in asked]  # as in pandas
    choice = choose(columns, asked, metric, from_file=False)
    if choice.doubt:
        warnings.warn(choice.doubt, stacklevel=4)
    others = [k for k in range(len(columns)) if k not in choice.positions]
    texts = [cells[k].tolist() for k in others if not columns[k].is_numeric]
    names = names or names_in(text for text in texts if all(isinstance(t, str) for t in text))
    chosen = [_numbers(cells[k], _row_namer(names, headings[k])) for k in choice.positions]
    array = _checked_size(np.hstack(chosen), names)
    return Unpacked(array, names, [headings[k] for k in choice.positions], choice.metric)


def _as_array(values: Any) -> Any:
    """A list of mixed types stays as it is: numpy would turn [1, "a"] into text throughout."""
    if hasattr(values, "dtype"):
        return np.asanyarray(values)
    kinds = set(map(type, values)) if _is_list(values) else None
    return np.asarray(values, np.float32 if kinds == {np.float32} else object)


def _as_column(heading: Any, given: Any, values: Any) -> Column:
    first = values[:SAMPLE].tolist()
    sample = [str(value).strip() for value in first]
    real = values.dtype.kind in "biufO" and all(isinstance(value, Real) for value in first)
    numeric = real or (values.dtype.kind in "iufOU" and looks_numeric(sample))
    nominal = str(getattr(given, "dtype", "")) == "category"
    return Column(str(heading).strip(), sample, numeric and not nominal)


def _row_namer(names: Names, column: str | None = None) -> Callable[[int], str]:
    """A function from a row to words for an error, such as "Row 3 (D), column 'x',"."""
    in_column = "" if column is None else f", column {column!r},"
    return lambda row: f"Row {row}" + (f" ({names[row]})" if names else "") + in_column


def _numbers(data: Any, place: Callable[[int], str]) -> Floats:
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    data = np.asarray(data) if hasattr(data, "iloc") else data
    try:
        array = np.array(data)
    except ValueError:  # ragged
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        array = np.array(list(_checked_rows(data, place)))
    if array.size == 0:
        raise ValueError("There are no points. Give at least one, with at least one coordinate.")
    if array.ndim > 2:
        raise ValueError(f"Give one row for each point, not an array of shape {array.shape}.")
    array = array.reshape(len(array), -1)
    if (wrong := ~np.isfinite(array)).any():
        value = "NaN" if np.isnan(array[wrong][0]) else "infinity"
        row = int(wrong.any(axis=1).argmax())
        raise ValueError(f"{place(row)} holds {value}. Fill it in, or leave the row out.")
    # The float32 that is nearest to 0.1 stands for 0.1, not for 0.100000001.
    wide = np.ascontiguousarray(array, dtype=float)
    scale = decimal_scale(array) if array.dtype in (np.float32, np.float16) else None
    return np.round(wide * scale) / scale if scale else wide


def _checked_size(array: Floats, names: Names) -> Floats:
    largest = np.abs(array).max(axis=1)
    if largest.max() and not 1e-100 < largest.max() < 1e100:  # squares would overflow or vanish
        raise ValueError(
            f"{_row_namer(names)(int(largest.argmax()))} holds {largest.max():g}, and the largest "
            "value must lie between 1e-100 and 1e100. Use other units."
        )
    return array


def _checked_rows(data: Any, place: Callable[[int], str]) -> Iterator[list[float]]:
    """The slow way through the rows, which finds the one that is wrong."""
    width = None
    for row, point in enumerate(data):
        values = list(point) if isinstance(point, list | tuple | np.ndarray) else [point]
        width = len(values) if width is None else width
        if len(values) != width:
            raise ValueError(
                f"{place(row)} has length {len(values)}, but row 0 has length {width}. "
                "Give every row the same number of values."
            )
        for value in values:
            if not isinstance(value, Real | Decimal):
                shown = f"the text {str(value)!r:.40}" if isinstance(value, str) else repr(value)
                raise ValueError(
                    f"{place(row)} holds {shown}, which is not a real number. "
                    "Keep only the numbers; names go in names=."
                )
        try:
            yield list(map(float, values))
        except OverflowError:
            raise ValueError(f"{place(row)} holds a number over 1e100. Use other units.") from None


def unpack_distances(data: Any, size: int | None) -> tuple[Floats, Names]:
    """A full, symmetric table of distances from a square or a triangular one, and its names."""
    if hasattr(data, "toarray"):
        raise ValueError("A sparse matrix leaves distances out. Give all of them, in an array.")
    rows, names, headings = _rows(data, TABLE_POINTS, "A table of distances")
    if names and headings and set(names) & set(headings):  # put both in one order
        both = [*names, *headings] if headings[0] in names else [*headings, *names]
        names = list(dict.fromkeys(both))
        rows = rows.reindex(index=names, columns=names)
    size = size or len(names or ())
    matrix = np.asarray(rows) if hasattr(rows, "shape") else _as_square(rows, size)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{SHAPE}, not of shape {matrix.shape}.")
    precision = 1e-6 if matrix.dtype == np.float32 else 1e-12
    matrix = _checked_size(_numbers(_mirrored(matrix), _row_namer(names)), names)
    return _symmetric(matrix, precision), names or headings


def _as_square(rows: Sequence[Any], size: int) -> Any:
    """Rows that grow or shrink by one are half of a table, with or without its diagonal."""
    lengths = [len(row) if isinstance(row, Sized) else -1 for row in rows]
    if len(set(lengths)) < 2 and (lengths != [1] or rows[0][0] == 0):
        return np.array(rows, dtype=object if np.array(rows).dtype.kind == "U" else None)
    upper = lengths[0] > lengths[-1]
    growing = lengths[::-1] if upper else lengths
    if growing not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
        raise ValueError(f"{SHAPE}, and the rows of this one have the lengths {lengths!r:.60}.")
    if upper:  # turned round, it is a lower half
        rows = [list(row)[::-1] for row in rows[::-1]]
    has_first_row = size == len(rows) if size else len(rows[0]) == 0 or rows[0][0] == 0
    matrix = np.full((len(rows) + (not has_first_row),) * 2, None)
    for at, row in enumerate(rows, start=not has_first_row):
        matrix[at, : len(row)] = row
    return matrix[::-1, ::-1] if upper else matrix


def _mirrored(matrix: Any) -> Any:
    """Fill each blank from across the diagonal. A half that is all zeros is blank too."""
    if matrix.dtype.kind in "biuf":
        blank = np.isnan(matrix)
    else:
        matrix = matrix.astype(object)
        blank = np.vectorize(lambda cell: is_missing(str(cell).strip()), [bool])(matrix)
    matrix = np.where(blank, 0, matrix)
    below = np.tri(len(matrix), k=-1, dtype=bool)
    if (gaps := blank & blank.T & below).any():
        row, column = np.argwhere(gaps)[0]
        raise ValueError(f"The distance in row {row}, column {column} is missing. Fill it in.")
    for half in (below, below.T):
        if not matrix[half].any():
            blank |= half & ~blank.T
    return np.where(blank, matrix.T, matrix)


def _symmetric(matrix: Floats, precision: float) -> Floats:
    """A table of distances with its rounding errors evened out. Other faults are refused."""
    for row, distances in enumerate(matrix):  # a row at a time, since the table may be 200 MB
        rounding = precision * np.abs(distances).max()
        mirrored = matrix[:, row]
        if distances.min() < -rounding:
            raise ValueError(f"Row {row} holds {distances.min():g}. No distance is negative.")
        if distances[row] > rounding:
            raise ValueError(
                f"Row {row} is {distances[row]:g} from itself. The diagonal must be 0."
            )
        if (wrong := abs(distances - mirrored) > rounding + 1e-9 * distances).any():
            other = wrong.argmax()
            raise ValueError(
                f"The table of distances is not symmetric: row {row}, column {other} holds "
                f"{distances[other]}, but row {other}, column {row} holds {mirrored[other]}. "
                "Make them equal."
            )
        matrix[row] = matrix[:, row] = np.minimum(distances, mirrored).clip(0)
        matrix[row, row] = 0
    return matrix
