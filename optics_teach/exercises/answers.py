"""Reading what a learner typed, and comparing it with the right value."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from ..algorithms.checks import is_number
from ..algorithms.formatting import coordinates
from ..algorithms.points import Points

UNDEFINED = ("∞", "inf", "infinity", "undefined", "none")


def read_number(answer: Any) -> float:
    """A number, "2,83", "√8" or "sqrt(8)". Undefined is inf, None, "∞" or "undefined"."""
    if answer is None or is_number(answer):
        return math.inf if answer is None else float(answer)
    text = answer.strip().lower() if isinstance(answer, str) else ""
    if text in UNDEFINED:
        return math.inf
    digits = r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
    pattern = rf"({digits})?\s*(?:\*?\s*(?:√|sqrt)\s*\(?({digits})\)?)?"
    if text and (match := re.fullmatch(pattern, text.replace(",", "."))):
        return float(match[1] or 1) * math.sqrt(float(match[2] or 1))
    raise ValueError(
        f"{answer!r:.40} is not a number. Write it as 2.83 or sqrt(8), or inf for undefined."
    )


def matches(given: float, right: float) -> bool:
    """Two decimals are enough, unless they are all 0; digits beyond them must be nearly right."""
    if math.inf in (given, right):
        return given == right
    error = abs(given - right)
    for decimals in range(2, 12):
        if given and given == round(given, decimals) and error <= 0.5000001 * 10**-decimals:
            return True
    return error <= min(0.005, 0.005 * right)


def nearly(given: float, right: float) -> str:
    """A reply for an answer that is right but for its rounding, or else ""."""
    close = 0 < abs(given - right) <= min(0.05, 0.03 * right) and right != round(right, 1)
    return "Nearly. Round it to two decimals." if close else ""


def read_point(points: Points, answer: Any) -> int:
    """A row or a name. "b" does for "B", and (3, 8) or "3,8" for "(3, 8)"."""
    if isinstance(answer, tuple | list | np.ndarray) and all(map(is_number, answer)):
        answer = coordinates(answer)
    if isinstance(answer, str):
        row = int(answer) if answer.strip().isdecimal() else answer
        for spelling in (answer, answer.upper(), f"({answer})", row):
            with suppress(ValueError):
                return points.row(spelling)
    return points.row(answer)


def as_list(answer: Any, what: str) -> list[Any]:
    """A list, or text such as "A, B, C", "(1, 1) (1, 2)" or "inf 1 1"."""
    if isinstance(answer, str):
        # Only the strongest separator counts, so "New York, Rome" and "2,83; 1" have two items.
        outside = re.sub(r"\([^)]*\)", "()", answer.strip())
        between = ";" if ";" in outside else "," if ", " in outside or " " not in outside else r"\s"
        items = re.findall(rf"(?:\([^)]*\)|[^{between}])+", answer)
        return [item.strip() for item in items if item.strip()]
    if isinstance(answer, Integral) or not isinstance(answer, Iterable):
        raise ValueError(f"{what} must be a list, not {answer!r:.40}.")
    return list(answer)


def point_list(points: Points, answer: Any, what: str) -> list[Any]:
    """As `as_list`, and "ABC" too where every name is one letter."""
    items = as_list(answer, what)
    letters = all(len(name) == 1 for name in points.names or ["#0"])
    return re.findall(r"[^\s,;]", answer) if isinstance(answer, str) and letters else items
