"""Numbers and lists, as a person would write them."""

import math
from collections.abc import Callable, Sequence, Sized
from typing import Any

from . import Ints

LISTED = 25  # of a queue, in a state or a table. Whole queues would make a table quadratic.


def number(value: float, extra: int = 0) -> str:
    """Two decimals, or three significant digits below 1. Undefined is ∞.

    >>> [number(x) for x in (1.0, 8**0.5, 0.012345, math.inf)]
    ['1', '2.83', '0.0123', '∞']
    """
    if value == math.inf:
        return "∞"
    if not 1 <= abs(value) < 1e12:
        return f"{value:.{3 + extra}g}"
    return f"{value:.{2 + extra}f}".rstrip("0").rstrip(".")


def digits_apart(a: float, b: float) -> int:
    """How many extra digits it takes to tell two numbers apart."""
    return next((extra for extra in range(15) if number(a, extra) != number(b, extra)), 0)


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two numbers with enough digits to differ, so that nothing "falls from 1.41 to 1.41"."""
    extra = digits_apart(a, b)
    return number(a, extra), number(b, extra)


def in_full(value: float) -> str:
    """A setting or a coordinate as it was typed: ε = 2.828 must not read as 2.83."""
    return "∞" if value == math.inf else f"{value + 0:.10g}"


def setting(value: float) -> str:
    """A radius or a height in a sentence: in full if it was typed, and rounded if it was computed.

    >>> setting(2.828), setting(10**0.5)
    ('2.828', '3.16')
    """
    was_typed = math.isclose(value, float(f"{value:.10g}"), rel_tol=1e-14)
    return in_full(value) if was_typed else number(value)


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, … (or 0.5, 0.2, …) that is at least `least`."""
    power = math.floor(math.log10(least))
    return next(step for k in (1, 2, 5, 10) if (step := float(f"{k}e{power}")) >= least)


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a round step, as a short decimal."""
    return round(round(value / step) * step, -math.floor(math.log10(step))) + 0.0


def shortened(name: str) -> str:
    """A name that fits in a picture."""
    return name if len(name) <= 16 else f"{name[:15]}…"


def coordinates(place: Any) -> str:
    """'(1, 2.5)'."""
    return f"({', '.join(map(in_full, place))})"


def count(n: int, noun: str) -> str:
    """'1 point', '2 points'."""
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def agreeing(items: Sized, one: str, many: str) -> str:
    """The form of a verb that goes with this many items."""
    return one if len(items) == 1 else many


def listing(items: Sequence[Any], word: Callable[[Any], str] = str, most: int = 6) -> str:
    """'A, B and C', or 'A, B and 7 more'."""
    shown = [word(item) for item in items[: most if len(items) <= most else most - 1]]
    if len(shown) < len(items):
        shown.append(f"{len(items) - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def row_of(items: Sequence[Any], word: Callable[[Any], str], most: int = LISTED) -> str:
    """'A, B, C' for a printed state, which must not flood the screen."""
    rest = [f"… ({len(items):,} in all)"] if len(items) > most else []
    return ", ".join([word(item) for item in items[:most]] + rest) or "empty"


def front_of(queue: list[str]) -> str:
    """'A, B, …' for a table, given up to LISTED + 1 entries from the front of a queue."""
    return ", ".join(queue if len(queue) <= LISTED else [*queue[:LISTED], "…"]) or "empty"


def clusters_and_noise(labels: Ints) -> str:
    """'2 clusters and 1 noise point'."""
    clusters = count(int(labels.max()) + 1, "cluster")
    return f"{clusters} and {count(int((labels == -1).sum()), 'noise point')}"


def nth_nearest(k: int) -> str:
    """'nearest other point', '2nd nearest other point'."""
    suffix = "th" if k % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(k % 10, "th")
    return (f"{k}{suffix} " if k != 1 else "") + "nearest other point"
