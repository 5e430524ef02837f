"""ε and MinPts: checked once, and spelled out wherever a learner reads them."""

from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .words import typed


def is_number(value: Any) -> bool:
    """True for 3, 0.5 and inf; False for True, "3" and NaN."""
    return isinstance(value, Real | Decimal) and not isinstance(value, bool) and value == value


def radius(value: Any, name: str = "eps") -> float:
    """`value` as a radius, or an error that names the argument."""
    if not is_number(value) or value < 0:
        raise ValueError(f"{name} must be a number that is 0 or more, not {value!r}.")
    return float(value)


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """`value` as an int, or an error that names the argument."""
    if not is_number(value) or not least <= value < np.inf or value != int(value):
        raise ValueError(f"{name} must be a whole number that is {least} or more, not {value!r}.")
    return int(value)


@dataclass(frozen=True)
class Density:
    """What counts as dense: at least MinPts points within ε."""

    eps: float
    min_pts: int
    count_self: bool

    @classmethod
    def checked(cls, eps: Any, min_pts: Any, count_self: Any) -> "Density":
        if not isinstance(count_self, bool | np.bool_):
            raise ValueError(f"count_self must be True or False, not {count_self!r}.")
        return cls(radius(eps), whole_number(min_pts, "min_pts"), bool(count_self))

    @property
    def needed(self) -> int:
        """The size of a core point's neighbourhood, itself included. The algorithms use this."""
        return self.min_pts + (not self.count_self)

    @property
    def convention(self) -> str:
        return "counting the point itself" if self.count_self else "not counting the point itself"

    def __str__(self) -> str:
        return f"ε = {typed(self.eps)}, MinPts = {self.min_pts} ({self.convention})"
