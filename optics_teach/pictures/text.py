"""Text in pictures. A user's name for a point is drawn as it is, never as a formula."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike, NDArray

from ..algorithms.arrays import Floats
from ..algorithms.points import Points
from .style import INK, Style

SIZE = 11.5


class QuickFigure(Figure):
    """A figure whose labels are drawn from cached outlines, about ten times faster than Text."""


class Outline(NamedTuple):
    """The shape of some text at size 1, and how far it moves the pen."""

    vertices: Floats
    codes: NDArray[np.uint8]
    advance: float


def _font(bold: bool = False, size: float = 100) -> FontProperties:
    weight = "bold" if bold else "normal"
    return FontProperties(family=["DejaVu Sans"], style="normal", weight=weight, size=size)


@cache
def _letters() -> frozenset[str]:
    return frozenset(map(chr, get_font(findfont(_font())).get_charmap()))


def drawable(text: str) -> bool:
    return _letters().issuperset(text)


def drawn_name(points: Points, row: int) -> str:
    """The point's name, or its row number where the font lacks the letters."""
    return points.name(row) if drawable(points.name(row)) else f"#{row}"


def name_swapper(points: Points) -> Callable[[str], str]:
    """A function that applies `drawn_name` to every name inside a sentence."""
    swaps = {name: f"#{row}" for row, name in enumerate(points.names or ()) if not drawable(name)}
    pattern = re.compile("|".join(map(re.escape, sorted(swaps, key=len, reverse=True))) or "(?!)")
    return lambda text: text if drawable(text) else pattern.sub(lambda m: swaps[m[0]], text)


@cache
def _glyph(letter: str, bold: bool) -> Outline:
    letter = letter if drawable(letter) else "?"
    vertices, codes = text_to_path.get_text_path(_font(bold), letter)
    font = get_font(findfont(_font(bold)))
    font.set_size(100, 72)
    advance = font.load_char(ord(letter)).linearHoriAdvance / 65536
    return Outline(np.reshape(vertices, (-1, 2)) / 100, np.array(codes, np.uint8), advance / 100)


def width(text: str, size: float = SIZE, bold: bool = False) -> float:
    return size * sum(_glyph(letter, bold).advance for letter in text)


def shortened(text: str, room: float, size: float = SIZE, bold: bool = False) -> str:
    if width(text, size, bold) <= room:
        return text
    ends = size * np.cumsum([_glyph(letter, bold).advance for letter in text])
    return text[: np.searchsorted(ends, room - size)] + "…"


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    """Lines no wider than `room`. A name such as (1, 2) is not split."""
    lines = []
    for paragraph in text.split("\n"):
        first, *rest = re.split(r" (?![-\d.]+\))", paragraph)
        lines.append(first)
        for word in rest:
            if width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines


@lru_cache(4096)
def _outline(text: str, bold: bool) -> Outline:
    glyphs = [_glyph(letter, bold) for letter in text or " "]
    starts = np.cumsum([0] + [glyph.advance for glyph in glyphs])
    vertices = [glyph.vertices + (x, 0) for glyph, x in zip(glyphs, starts, strict=False)]
    return Outline(np.vstack(vertices), np.concatenate([g.codes for g in glyphs]), starts[-1])


def write(
    ax: Axes,
    xy: ArrayLike,
    texts: Sequence[str],
    shifts: ArrayLike = (0, 0),
    *,
    align: float = 0.5,
    size: float = SIZE,
    colour: str = INK,
    bold: bool = False,
    halo: bool = False,
) -> None:
    """Each text at its data point plus a shift in points. `align` is 0 for left, 1 for right.
    A halo keeps it legible where lines cross it."""
    xy = np.reshape(xy, (-1, 2))
    starts = [
        (dx - align * width(text, size, bold), dy - 0.36 * size)
        for text, (dx, dy) in zip(texts, np.broadcast_to(shifts, xy.shape), strict=True)
    ]
    if isinstance(ax.figure, QuickFigure):
        dots = ax.figure.dpi / 72
        corners = ax.transData.transform(xy) + dots * np.array(starts)
        outlines = [_outline(text, bold) for text in texts]
        pieces = [dots * size * o.vertices + at for o, at in zip(outlines, corners, strict=True)]
        path = Path(np.vstack(pieces), np.concatenate([o.codes for o in outlines]))
        look: Style = {
            "transform": IdentityTransform(),
            "zorder": 9,
            "clip_on": False,
            "snap": False,
        }
        for shade, edge in [("white", 3), (colour, 0)] if halo else [(colour, 0)]:
            ax.add_artist(PathPatch(path, color=shade, lw=edge, joinstyle="round", **look))
        return
    for text, (x, y), start in zip(texts, xy, starts, strict=True):
        label = ax.annotate(text, (x, y), start, textcoords="offset points", color=colour, zorder=9)
        label.set(fontproperties=_font(bold, size), parse_math=False, usetex=False)
        label.set_path_effects([withStroke(linewidth=3, foreground="white")] if halo else [])
