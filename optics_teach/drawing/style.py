"""How each role looks, for both painters. Nothing is told apart by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple

# Each colour on a light page, and on a dark one.
COLOURS = {
    "paper": ("#ffffff", "#15191f"),
    "ink": ("#1f2933", "#e8ecf1"),
    "dim": ("#5b6673", "#a3adba"),
    "grey": ("#8b95a1", "#7d8896"),
    "silver": ("#b3bcc6", "#566170"),
    "faint": ("#e9ecf0", "#262d37"),
    "slate": ("#44597a", "#8fa9d1"),
    "orange": ("#d98400", "#ffb340"),
    "amber": ("#935a00", "#ffc670"),  # orange that is legible as text
    "red": ("#cf3a0c", "#ff7a52"),
    "purple": ("#8a2be2", "#c79bff"),
    "lit": ("#fff1cc", "#43381a"),
    "hovered": ("#ece0fc", "#392a55"),
    # The clusters. Orange and red are left out: they mean "waiting" and "current".
    "0": ("#0072b2", "#4fb0f0"),
    "1": ("#00875f", "#35cc98"),
    "2": ("#b94a91", "#f08cc8"),
    "3": ("#8c5a2b", "#cfa070"),
    "4": ("#1596a8", "#7fe3ee"),
    "5": ("#7b8000", "#ccd24a"),
    "6": ("#5a4fcf", "#a29bff"),
    "7": ("#a51c3d", "#ff6f8f"),
    # Known classes are never shown in a walk, so they have these two as well.
    "8": ("#d98400", "#ffb340"),
    "9": ("#1f2933", "#e8ecf1"),
}
CLUSTER_COLOURS = 8


class Style(NamedTuple):
    """`fill` is an opacity, and `width` is that of the edge or the line. Sizes are in pixels."""

    symbol: str  # circle, square, diamond, star, pentagon, cross or plus; or else bar or line
    colour: str
    fill: float = 1
    width: float = 0
    size: float = 0
    dashed: bool = False


STYLES = {
    # Points
    "point": Style("circle", "slate", size=11),
    "untouched": Style("circle", "grey", size=7),
    "processed": Style("circle", "slate", size=11),
    "waiting": Style("circle", "orange", 0, 2.2, 10),
    "current": Style("star", "red", size=22),
    "core": Style("circle", "slate", size=11),
    "border": Style("square", "slate", 0, 1.9, 8.5),
    "noise": Style("cross", "grey", 0, 1.7, 7.5),
    "differs": Style("diamond", "ink", 0, 1.2, 18),
    "selected": Style("circle", "purple", 0.25, size=30),
    "first": Style("circle", "red", 0, 2, 21),
    "second": Style("pentagon", "ink", 0, 1.5, 25),
    "aim": Style("plus", "red", 0, 1.5, 22),
    "hovered": Style("circle", "purple", 0, 2.4, 24),
    # Bars
    "bar": Style("bar", "slate"),
    "noise bar": Style("bar", "silver"),
    "waiting bar": Style("bar", "orange", 0.1, 1.8),
    "current bar": Style("bar", "red"),
    "undefined": Style("bar", "grey", 0.1, 1.2, dashed=True),
    "clipped": Style("triangle", "ink", size=8),
    "selection": Style("bar", "purple", 0.13, 1.2),
    "pale bar": Style("bar", "silver", 0.45),
    "tinted bar": Style("bar", "slate", 0.45),
    "stretch down": Style("bar", "0", 0.16),
    "stretch up": Style("bar", "orange", 0.12, 1, dashed=True),
    "stability": Style("bar", "dim", 0.1, 1),
    "chosen stability": Style("bar", "slate", 0.4, 1.6),
    "water": Style("bar", "4", 0.16),
    # Lines
    "branch": Style("line", "ink", 0, 2),
    "chosen branch": Style("line", "slate", 0, 4),
    "broken": Style("line", "dim", 0, 0.9, dashed=True),
    "edge": Style("line", "dim", 0, 1.3),
    "steep": Style("line", "red", 0, 2),
    "refused": Style("line", "red", 0, 1.8, dashed=True),
    "eps": Style("line", "ink", 0, 1.3, dashed=True),
    "evidence": Style("line", "ink", 0.045, 1, dashed=True),
    "core distance": Style("line", "red", 0.08, 1.5),
    "core distance wins": Style("line", "red", 0.1, 3.5),
    "entered": Style("line", "orange", 0, 2),
    "lowered": Style("line", "ink", 0, 3),
    "kept": Style("line", "grey", 0, 1.1),
    "arrow": Style("line", "ink", 0, 1.8),
    "distance wins": Style("line", "ink", 0, 3.5),
    "reachability": Style("line", "orange", 0, 8),
    "level": Style("line", "ink", 0, 1.7, dashed=True),
    "curve": Style("line", "slate", 0, 2),
    "link": Style("line", "grey", 0, 0.9),
    "coast": Style("line", "silver", 0, 0.7),
    "bracket": Style("line", "dim", 0, 1.3),
    "leaf": Style("line", "dim", 0, 2.6),
    # Words
    "name": Style("line", "ink"),
    "cluster": Style("line", "slate", 1, 1),
}
CLASSES = 10
_SHAPES = [("circle", 11), ("square", 9), ("triangle", 12), ("diamond", 13), ("pentagon", 12)]
for _k, (_symbol, _size) in enumerate(_SHAPES * 2):
    STYLES[f"class {_k}"] = Style(_symbol, str(_k), size=_size)

# The corners of each symbol, on a scale from −1 to 1 with y down. None lifts the pen.
_STAR = [(0, -1), (0.26, -0.36), (0.95, -0.31), (0.43, 0.14), (0.59, 0.81), (0, 0.45)]
SYMBOLS: dict[str, Sequence[tuple[float, float] | None]] = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "diamond": [(0, -1), (1, 0), (0, 1), (-1, 0)],
    "triangle": [(0, -1), (1, 0.7), (-1, 0.7)],
    "pentagon": [(0, -1), (0.95, -0.31), (0.59, 0.81), (-0.59, 0.81), (-0.95, -0.31)],
    "star": _STAR + [(-x, y) for x, y in _STAR[4:0:-1]],
    "cross": [(-1, -1), (1, 1), None, (-1, 1), (1, -1)],
    "plus": [(0, -1), (0, 1), None, (-1, 0), (1, 0)],
}
