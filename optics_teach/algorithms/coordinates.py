"""From whatever a user passes to a clean array of numbers, or an error that names the row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from .arrays import Floats
from .limits import check_size

Labels = list[Any] | None


def unpack(data: Any, limit: int, holder: str) -> tuple[Floats, Labels, Labels]:
    """A copy of the numbers, and the names of the rows and columns if they came with any."""
    names = columns = None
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
        if data.ndim == 2 and data.columns.inferred_type == "string":
            columns = list(data.columns)
        data = data.to_numpy()

    def place(row: int, column: int | None = None) -> str:
        text = f"Row {row}" + (f" ({names[row]})" if names else "")
        return text + (f", column {columns[column]!r}," if columns and column is not None else "")

    return _numbers(data, place), names, columns


def _numbers(data: Any, place: Callable[..., str]) -> Floats:
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        array = np.array(data)
    except ValueError:  # ragged
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        array = np.array(list(_checked_rows(data, place)), dtype=float)
    if array.size == 0:
        raise ValueError("There are no points. Give at least one, with at least one coordinate.")
    if array.ndim > 2:
        raise ValueError(f"Give one row for each point, not an array of shape {array.shape}.")
    array = np.ascontiguousarray(array.reshape(len(array), -1), dtype=float)
    for row, column in np.argwhere(~np.isfinite(array))[:1]:
        value = "NaN" if np.isnan(array[row, column]) else "infinity"
        raise ValueError(f"{place(row, column)} holds {value}. Fill it in, or leave the row out.")
    largest = np.abs(array).max()
    if largest and not 1e-100 < largest < 1e100:  # squares would overflow or vanish
        row = np.abs(array).max(axis=1).argmax()
        raise ValueError(
            f"{place(row)} holds {largest:g}, and the largest value must lie between 1e-100 and "
            "1e100. Use other units."
        )
    return array


def _checked_rows(data: Any, place: Callable[..., str]) -> Iterator[list[Any]]:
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
        for column, value in enumerate(values):
            if not isinstance(value, Real | Decimal):
                shown = f"the text {str(value)!r:.40}" if isinstance(value, str) else repr(value)
                raise ValueError(
                    f"{place(row, column)} holds {shown}, which is not a real number. "
                    "Keep only the numbers; names go in names=."
                )
        yield values


def check_globe(coordinates: Floats) -> None:
    """Refuse what cannot be latitudes and longitudes."""
    if coordinates.shape[1] != 2:
        raise ValueError(
            "metric='haversine' needs two columns, latitude then longitude, "
            f"not {coordinates.shape[1]}."
        )
    latitude, longitude = coordinates.T
    for row in np.flatnonzero(np.abs(latitude) > 90)[:1]:
        raise ValueError(
            f"Row {row} has latitude {latitude[row]:g}, beyond ±90. "
            "Are the columns swapped? Latitude comes first, then longitude."
        )
    for row in np.flatnonzero((longitude < -180) | (longitude > 360))[:1]:
        raise ValueError(
            f"Row {row} has longitude {longitude[row]:g}. Give degrees from −180 to 360."
        )


def symmetric(matrix: Floats) -> Floats:
    """A table of distances with its rounding errors evened out. Other faults are refused."""
    if matrix.shape[0] != matrix.shape[1]:
        rows, columns = matrix.shape
        raise ValueError(f"A table of distances must be square, not {rows} by {columns}.")
    for row, distances in enumerate(matrix):  # a row at a time, since the table may be 200 MB
        rounding = 1e-12 * np.abs(distances).max()
        mirrored = matrix[:, row]
        if distances.min() < -rounding:
            raise ValueError(f"Row {row} holds {distances.min():g}. No distance is negative.")
        if distances[row] > rounding:
            raise ValueError(
                f"Row {row} is {distances[row]:g} from itself. The diagonal must be 0."
            )
        for other in np.flatnonzero(abs(distances - mirrored) > rounding + 1e-9 * distances)[:1]:
            raise ValueError(
                f"The table of distances is not symmetric: row {row}, column {other} holds "
                f"{distances[other]}, but row {other}, column {row} holds {mirrored[other]}. "
                "Make them equal."
            )
        matrix[row] = matrix[:, row] = np.minimum(distances, mirrored).clip(0)
        matrix[row, row] = 0
    return matrix
