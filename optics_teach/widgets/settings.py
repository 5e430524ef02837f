"""Traits that refuse a bad value with the same ValueError as the functions do."""

from collections.abc import Callable
from typing import Any

from traitlets import TraitType

from ..algorithms.checks import one_of, radius, true_or_false, whole_number


class Setting(TraitType[Any, Any]):
    """`check(widget, value)` returns the value to keep, or raises."""

    def __init__(self, check: Callable[[Any, Any], Any]) -> None:
        super().__init__()
        self.check = check

    def validate(self, obj: Any, value: Any) -> Any:
        return self.check(obj, value)


def eps_setting() -> Setting:
    return Setting(lambda _, value: radius(value))


def min_pts_setting() -> Setting:
    return Setting(lambda _, value: whole_number(value, "min_pts"))


def point_setting() -> Setting:
    """Takes a row or a name, and holds the row."""
    return Setting(lambda widget, value: widget.points.row(value))


def choice_setting(name: str, options: list[str]) -> Setting:
    return Setting(lambda _, value: one_of(value, name, options))


def switch_setting(name: str) -> Setting:
    return Setting(lambda _, value: true_or_false(value, name))
