"""Traits that refuse a bad value with the same ValueError as the functions do."""

from collections.abc import Callable
from typing import Any

from traitlets import TraitType

from ..algorithms.settings import radius, whole_number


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


def one_of(name: str, options: list[str]) -> Setting:
    def check(_: Any, value: Any) -> str:
        if value not in options:
            raise ValueError(
                f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}."
            )
        return value

    return Setting(check)
