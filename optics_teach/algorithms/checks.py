"""The limits of what is taken, and the checks that turn a bad setting into a clear error."""

import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from tqdm import tqdm

RUN_POINTS = 200_000
WIDGET_POINTS = 20_000
TABLE_POINTS = 5_000
FILE_BYTES = 100_000_000
EXPORT_FRAMES = 1_000


def check_size(count: int, limit: int, holder: str) -> None:
    """Refuse over `limit` points. `holder` is what has that limit, such as "A widget"."""
    if count > limit:
        raise ValueError(
            f"{holder} takes at most {limit:,} points, and these are {count:,}. Take a sample."
        )


def progress(name: str, items: Iterable[Any] | None = None, total: int | None = None) -> Any:
    """A progress bar that appears only if the work lasts over two seconds."""
    return tqdm(items, name, total, leave=False, delay=2)


def is_number(value: Any) -> bool:
    """True for 3, 0.5 and inf; False for True, "3", NaN and what is too large for a float."""
    if not isinstance(value, Real | Decimal) or isinstance(value, bool):
        return False
    return abs(value) <= sys.float_info.max if isinstance(value, int) else value == value


def as_float(value: Any) -> float:
    """The number that was meant. A float32 prints as 0.7, but converts to 0.699999988."""
    return float(str(value) if isinstance(value, np.floating) else value)


def radius(value: Any, name: str = "eps") -> float:
    """`value` as a radius, or an error that names the argument."""
    if not is_number(value) or value < 0:
        raise ValueError(f"{name} must be a number that is 0 or more, not {value!r:.40}.")
    return as_float(value)


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """`value` as an int, or an error that names the argument."""
    if not is_number(value) or not least <= value < np.inf or value != int(value):
        raise ValueError(
            f"{name} must be a whole number that is {least} or more, not {value!r:.40}."
        )
    return int(value)


def true_or_false(value: Any, name: str) -> bool:
    """`value` as a bool, or an error that names the argument."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r:.40}.")
    return bool(value)


def one_of(value: Any, name: str, options: Sequence[str]) -> str:
    """`value` if it is among the options, or an error that lists them."""
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, not {value!r:.40}.")
    return value
