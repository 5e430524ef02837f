"""Painting a plot on matplotlib's axes. A user's text is drawn as it is, never as a formula."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ..algorithms import Floats
from ..algorithms.formatting import shortened
from .scene import Key, Marks, Plot
from .style import COLOURS, STYLES, SYMBOLS

LIGHT = {name: light for name, (light, _) in COLOURS.items()}
CELL_COLOURS = {"head": LIGHT["dim"], "dim": LIGHT["dim"], "waiting": LIGHT["amber"]}
FONT = "DejaVu Sans"  # it comes with matplotlib
FINITE = 0.86  # the share of an endless axis that is under its clipping line
COLUMNS = 900  # beyond this many, neighbouring bars share a column
UNDER_BARS = ("data", "axes fraction")  # x is a position, and y = 0 is the foot of the plot
BRACKET = 0.62  # the height of a line of brackets, in type sizes


@cache
def _letter_width(letter: str) -> float | None:
    """A letter's width at size 1, or None if the font lacks it."""
    font = get_font(findfont(FontProperties(family=[FONT], style="normal", weight="normal")))
    font.set_size(100, 72)
    known = font.get_char_index(ord(letter))
    return font.load_char(ord(letter)).linearHoriAdvance / 6553600 if known else None


def text_width(text: str, size: float) -> float:
    return size * sum(_letter_width(letter) or 0.6 for letter in text)


def wrapped(text: str, room: float, size: float) -> list[str]:
    """Lines no wider than `room`. A name such as (1, 2) is not split."""
    lines = []
    for paragraph in text.split("\n"):
        first, *rest = re.split(r" (?![-\d.]+\))", paragraph)
        lines.append(first)
        for word in rest:
            if text_width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines


class Pen:
    """Type of one size. A name whose letters the font lacks is written as its row number."""

    def __init__(self, size: float, names: Sequence[str] | None = None) -> None:
        self.size, self.unit, self.names = size, size / 12.5, names or ()
        self.font: dict[str, Any] = {
            "family": FONT,
            "size": size,
            "parse_math": False,
            "usetex": False,
        }

    def legible(self, text: str) -> str:
        if self._has_letters(text):
            return text
        odd = [(name, row) for row, name in enumerate(self.names) if shortened(name)[:-1] in text]
        for name, row in sorted(odd, key=lambda pair: -len(pair[0])):
            if not self._has_letters(name):
                text = text.replace(name, f"#{row}").replace(shortened(name), f"#{row}")
        return "".join(letter if self._has_letters(letter) else "?" for letter in text)

    @staticmethod
    def _has_letters(text: str) -> bool:
        return all(letter == "\n" or _letter_width(letter) is not None for letter in set(text))

    def width(self, text: str) -> float:
        return text_width(self.legible(text), self.size)

    def write(self, ax: Axes, text: str, xy: Any, shift: Any = (0, 0), **look: Any) -> Any:
        usual: dict[str, Any] = self.font | {
            "color": LIGHT["ink"],
            "ha": "center",
            "va": "center",
            "zorder": 9,
        }
        usual |= {"textcoords": "offset points", "annotation_clip": False, **look}
        return ax.annotate(self.legible(text), xy, shift, **usual)


def list_layout(plot: Plot, pen: Pen, width: float) -> list[tuple[str, float]]:
    """For each list, whether its cells are "level", "staggered" or "turned"; and its height."""
    slot, layout = width / (plot.x.high - plot.x.low), []
    for line in plot.lists:
        widest = pen.width(line.widest) + 2
        if widest <= 2 * slot:
            layout.append(
                ("level", 1.4 * pen.size) if widest <= slot else ("staggered", 2.5 * pen.size)
            )
        else:
            layout.append(("turned", widest + 0.4 * pen.size))
    return layout


def room_below(plot: Plot, pen: Pen, width: float) -> float:
    """The height of the brackets and the lists."""
    return plot.strip * BRACKET * pen.size + sum(h for _, h in list_layout(plot, pen, width))


class Painter:
    """Paints one plot. With `fill`, equal axes widen to take all the room that `ax` has."""

    def __init__(self, ax: Axes, plot: Plot, pen: Pen, fill: bool = True) -> None:
        self.ax, self.plot, self.pen = ax, plot, pen
        self.tagged: list[tuple[Floats, float]] = []  # each tag's place, and half its width
        self._set_limits(fill)
        self.size = np.array(ax.bbox.size) * 72 / ax.figure.dpi  # in typographic points
        self._draw_axes()
        self._draw_lists()
        for order, marks in enumerate(plot.marks):
            self.zorder = 2 + order / 100
            getattr(self, f"_{marks.kind}")(marks)

    def _set_limits(self, fill: bool) -> None:
        ax, x, y = self.ax, self.plot.x, self.plot.y
        low, high = np.array([(x.low, y.low), (x.high, y.high)], dtype=float)
        if self.plot.aspect:
            shape = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
            shape[1] /= self.plot.aspect
            size = shape * ((high - low) / shape).max()
            if not fill:
                size = np.clip(high - low, (high - low).max() / 2.5, size)
            if self.plot.period:
                size = np.minimum(size, (375, 190))
            low, high = (low + high - size) / 2, (low + high + size) / 2
            ax.set_aspect(self.plot.aspect)
        if y.endless:
            high[1] = self._height(1)
        ax.set(yscale="log" if y.log else "linear", xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        ax.apply_aspect()

    def _height(self, share: float) -> float:
        """The value at a share of the way up an endless axis."""
        y = self.plot.y
        if y.log:
            return y.low * (y.high / y.low) ** (share / FINITE)
        return y.low + (y.high - y.low) * share / FINITE

    def _shown(self, values: Floats) -> Floats:
        """Where heights are drawn: on an endless axis, ∞ at the top and the rest clipped."""
        y = self.plot.y
        if not y.endless:
            return values
        return np.where(values == np.inf, self._height(1), values.clip(y.low, y.high))

    def _draw_axes(self) -> None:
        ax, plot, pen = self.ax, self.plot, self.pen
        ax.set(facecolor="white", axisbelow=True)
        ax.grid(color=LIGHT["faint"], lw=0.8)
        ax.grid(plot.grid)
        ax.tick_params(which="both", color=LIGHT["silver"], length=2.5, pad=2)
        ax.tick_params(labelsize=pen.size, labelfontfamily=FONT, labelcolor=LIGHT["dim"])
        for side, spine in ax.spines.items():
            spine.set(color=LIGHT["silver"], lw=0.8)
            spine.set_visible(not plot.y.endless or side in ("left", "bottom"))
        for k, (axis, own) in enumerate(((ax.xaxis, plot.x), (ax.yaxis, plot.y))):
            label = own.label if pen.legible(own.label) == own.label else f"column {k}"
            label = "\n".join(wrapped(label, 1.15 * self.size[k], pen.size))
            axis.set_label_text(label, color=LIGHT["dim"], **pen.font)
            axis.offsetText.set(color=LIGHT["dim"], size=pen.size)
            axis.labelpad, axis.minor.locator = 2, NullLocator()
            degrees = own.ticks in ("longitude", "latitude")
            steps = [1, 2, 3, 6, 10] if degrees else [1, 2, 5, 10]
            whole = own.ticks == "whole" or (plot.grid and own.high - own.low > 3)
            short = plot.grid and whole and max(-own.low, own.high) < 100
            gap = (2 if short else 2.6 if k else 5) * pen.size
            ticks = MaxNLocator(int(self.size[k] / gap) + 1, steps=steps, integer=whole)
            axis.set_major_locator(NullLocator() if own.ticks == "none" else ticks)
            if degrees:
                axis.set_major_formatter(FuncFormatter(partial(_degrees, own.ticks)))
        if plot.y.endless:  # its last tick is ∞
            y, locator = plot.y, ax.yaxis.get_major_locator()
            if y.log:
                locator = LogLocator(subs=(1, 2, 5) if y.high < 100 * y.low else (1,), numticks=30)
            values = [v for v in locator.tick_values(y.low, y.high) if y.low <= v <= y.high]
            values = values[1:] if len(plot.lists) > 1 else values  # the lists' heads stand there
            ax.set_yticks([*values, self._height(1)], [f"{value:.6g}" for value in values] + ["∞"])
        if below := room_below(plot, pen, self.size[0]):
            ax.tick_params("x", length=0, pad=below + 3)
            ax.xaxis.labelpad = 2 + below * (plot.x.ticks == "none")

    def _draw_lists(self) -> None:
        ax, pen = self.ax, self.pen
        top = self.plot.strip * BRACKET * pen.size + 0.2 * pen.size
        layouts = list_layout(self.plot, pen, self.size[0])
        for line, (way, height) in zip(self.plot.lists, layouts, strict=True):
            if line.head:
                look = {"gid": "list", "ha": "right", "va": "top", "color": LIGHT["dim"]}
                pen.write(ax, line.head, (0, 0), (-3, -top - 1), xycoords="axes fraction", **look)
            for at, cell in enumerate(line.cells):
                down = top + 1 + 1.15 * pen.size * (way == "staggered" and at % 2)
                colour = CELL_COLOURS.get(cell.style, LIGHT["ink"])
                look = {"gid": "list", "va": "top", "color": colour}
                text = pen.write(ax, cell.text, (at, 0), (0, -down), xycoords=UNDER_BARS, **look)
                text.set_rotation(90 if way == "turned" else 0)
                if cell.style == "lit" and cell.text:
                    text.set_bbox({"color": LIGHT["lit"], "boxstyle": "square,pad=0.1"})
            top += height

    def _colour(self, marks: Marks, index: int = 0) -> str:
        if marks.colours is None or len(marks.colours) == 0:
            return LIGHT[STYLES[marks.role].colour]
        return LIGHT[str(marks.colours[index % len(marks.colours)])]

    def _stroke(self, marks: Marks, x: Any, y: Any, index: int = 0, **look: Any) -> None:
        """A line, with its copies a period to each side on a map."""
        style, period = STYLES[marks.role], self.plot.period
        if period:
            x = np.concatenate([np.r_[np.add(x, shift), np.nan] for shift in (-period, 0, period)])
            y = np.tile(np.r_[y, np.nan], 3)
        look |= {
            "color": self._colour(marks, index),
            "lw": style.width * self.pen.unit * marks.scale**0.7,
        }
        ends = "butt" if style.width > 5 else "round"  # or a band would look longer than it is
        look |= {"ls": (0, (4, 3)) if style.dashed else "-", "solid_capstyle": ends}
        self.ax.add_line(Line2D(x, y, gid=marks.role, zorder=self.zorder, **look))

    def _dots(self, marks: Marks) -> None:
        x, y = marks.values("x"), self._shown(marks.values("y"))
        look = _marker(marks.role, self._colour(marks), self.pen.unit, marks.scale)
        if len(x) and marks.scale:
            look |= {"clip_on": not self.plot.y.endless, "zorder": self.zorder}
            self.ax.add_line(Line2D(x, y, gid=marks.role, **look))

    def _bars(self, marks: Marks) -> None:
        axis, slots = self.plot.y, self.plot.x.high - self.plot.x.low
        x, heights = marks.values("x"), marks.values("y")
        too_tall = x[np.isfinite(heights) & (heights > axis.high)]
        tops = np.maximum(self._shown(heights), self._height(0.008))  # 0 is still a sliver
        half, look = 0.4 if slots < 80 else 0.5, _patch(marks.role, self._colour(marks), self.pen)
        if slots > COLUMNS:  # a shared column is as tall as its tallest bar
            half = slots / COLUMNS / 2
            x, column = np.unique(np.round(x / (2 * half)) * 2 * half, return_inverse=True)
            tops, each = np.zeros(len(x)), tops
            np.maximum.at(tops, column, each)
        if slots >= 80 and not STYLES[marks.role].dashed:  # too thin to be hollow
            shade = (self._colour(marks), max(STYLES[marks.role].fill, 0.4))
            look = {"facecolor": shade, "lw": 0, "antialiased": False}
        floor = np.full(len(x), axis.low)
        corners = [(x - half, floor), (x - half, tops), (x + half, tops), (x + half, floor)]
        boxes: Any = np.transpose(corners, (2, 0, 1))
        self.ax.add_collection(PolyCollection(boxes, gid=marks.role, zorder=self.zorder, **look))
        if len(too_tall):
            places = too_tall * self._scale()[0] / (7 * self.pen.unit)  # one arrowhead for each
            too_tall = too_tall[np.unique(places.round(), return_index=True)[1]]
            tips = np.full(len(too_tall), self._height(FINITE + 0.025))
            look = _marker("clipped", LIGHT["ink"], self.pen.unit, 0.8)
            self.ax.add_line(Line2D(too_tall, tips, gid="clipped", zorder=4, **look))

    def _line(self, marks: Marks) -> None:
        self._stroke(marks, marks.values("x"), self._shown(marks.values("y")))

    def _outline(self, marks: Marks) -> None:
        x, y = marks.values("x"), marks.values("y")
        if STYLES[marks.role].fill:
            shade = (self._colour(marks), STYLES[marks.role].fill)
            under = self.zorder if self.plot.y.endless else 1  # the points, but not the bars
            self.ax.add_artist(Polygon(np.c_[x, y], facecolor=shade, lw=0, zorder=under))
        self._stroke(marks, x, y)

    def _scale(self) -> Floats:
        return self.size / self.ax.viewLim.size

    def _arrows(self, marks: Marks) -> None:
        """An arrow stops short of both its points. A short one gets no head."""
        scale, gap = self._scale(), 8 * self.pen.unit * marks.scale
        tails = np.c_[marks.values("x"), marks.values("y")]
        tips = np.c_[marks.values("x2"), marks.values("y2")]
        length = np.hypot(*((tips - tails) * scale).T)[:, None]
        along = (tips - tails) * scale / np.maximum(length, 1e-9) * (length > 2.8 * gap)
        forward, side = along * gap / scale, along[:, ::-1] * (1, -1) * gap / 2 / scale
        tail, tip = tails + forward, tips - forward
        barb, lift = tip - 0.85 * forward, np.full(tip.shape, np.nan)
        strokes = np.stack([tail, tip, lift, barb + side, tip, barb - side, lift], axis=1)
        self._stroke(marks, *strokes.reshape(-1, 2).T)
        for k, text in enumerate(marks.texts):
            if length[k, 0] > self.pen.width(text) + 4 * gap:
                # Beside the arrow, on its upper side.
                away = along[k, ::-1] * (-1, 1) * (1 if along[k, 0] >= 0 else -1)
                shift = away * (self.pen.width(text) / 2 + 4, 0.8 * self.pen.size)
                middle = (tails[k] + tips[k]) / 2
                self.pen.write(self.ax, text, middle, shift, path_effects=self._halo())

    def _halo(self) -> list[Any]:
        return [withStroke(linewidth=3 * self.pen.unit, foreground="white")]

    def _texts(self, marks: Marks) -> None:
        places = zip(*(marks.values(name) for name in ("x", "y", "x2", "y2")), strict=True)
        for text, (x, y, across, up) in zip(marks.texts, places, strict=True):
            gap = (8 if across and up else 13) * self.pen.unit
            look = {"ha": ("center", "left", "right")[int(across)], "path_effects": self._halo()}
            look["va"] = ("center", "bottom", "top")[int(up)]
            self.pen.write(self.ax, text, (x, y), (across * gap, up * gap), gid=marks.role, **look)

    def _tags(self, marks: Marks) -> None:
        """A tag that would cover an earlier one is left out."""
        x, x2, pen = marks.values("x"), marks.values("x2"), self.pen
        y, y2 = self._shown(marks.values("y")), self._shown(marks.values("y2"))
        for k, text in enumerate(marks.texts):
            place = self.ax.transData.transform((x2[k], y2[k])) * 72 / self.ax.figure.dpi
            half = pen.width(text) / 2 + 0.4 * pen.size
            gaps = [abs(place - at) - (half + its, 1.3 * pen.size) for at, its in self.tagged]
            if any(gap.max() < 0 for gap in gaps):
                continue
            self.tagged.append((place, half))
            self._stroke(marks, [x[k], x2[k]], [y[k], y2[k]], k)
            box = {"color": self._colour(marks, k), "boxstyle": "round,pad=0.18,rounding_size=0.4"}
            pen.write(self.ax, text, (x2[k], y2[k]), color="white", bbox=box, gid=marks.role)

    def _level(self, marks: Marks) -> None:
        y, (left, right) = self._shown(marks.values("y"))[0], self.ax.get_xlim()
        self._stroke(marks, [left, right], [y, y], clip_on=False)
        plate = {"color": "white", "alpha": 0.9, "boxstyle": "round,pad=0.12"}
        look = {"ha": "right", "va": "bottom", "weight": "bold", "bbox": plate}
        self.pen.write(self.ax, marks.texts[0], (right, y), (-4, 4), **look)

    def _band(self, marks: Marks) -> None:
        look = _patch(marks.role, self._colour(marks), self.pen)
        for left, right in zip(marks.values("x"), marks.values("x2"), strict=True):
            self.ax.axvspan(left, right, gid=marks.role, **look)

    def _brackets(self, marks: Marks) -> None:
        pitch, under = BRACKET * self.pen.size / self.size[1], self.ax.get_xaxis_transform()
        ends = zip(marks.values("x"), marks.values("x2"), marks.values("y"), strict=True)
        for k, (left, right, line) in enumerate(ends):
            gap, y = min(1.5 / self._scale()[0], (right - left) / 4), -pitch * (line + 0.85)
            x = np.repeat([left + gap, right - gap], 2)
            tip = y + pitch * 0.45
            self._stroke(marks, x, [tip, y, y, tip], k, transform=under, clip_on=False)


def _marker(role: str, colour: str, unit: float, scale: float = 1) -> dict[str, Any]:
    style, shape = STYLES[role], "o"
    if style.symbol in SYMBOLS:
        corners = SYMBOLS[style.symbol]
        corners = corners if None in corners else [*corners, corners[0], corners[1]]
        vertices = [(x, -y) for x, y in (corner or (0, 0) for corner in corners)]
        lifted = [corner is None for corner in [None, *corners]]
        codes = [
            Path.MOVETO if any(lifted[k : k + 2]) else Path.LINETO for k in range(len(corners))
        ]
        shape = Path(vertices, codes)  # type: ignore[assignment]
    look = {
        "marker": shape,
        "ms": style.size * unit * scale,
        "mew": style.width * unit * scale**0.7,
    }
    return look | {"ls": "none", "color": colour, "mec": colour, "mfc": (colour, style.fill)}


def _patch(role: str, colour: str, pen: Pen) -> dict[str, Any]:
    style = STYLES[role]
    look = {"facecolor": (colour, style.fill), "edgecolor": colour, "lw": style.width * pen.unit}
    return look | {"ls": (0, (3, 2)) if style.dashed else "-"}


def legend_entries(key: Key, pen: Pen) -> dict[str, Any]:
    """The arguments of a matplotlib legend that explains a key."""

    def handle(role: str) -> Line2D | Patch:
        style = STYLES[role]
        colour = LIGHT[style.colour]
        if style.symbol == "bar":
            return Patch(**_patch(role, colour, pen))
        if style.symbol == "line":
            dashes = (0, (3, 2)) if style.dashed else "-"
            return Line2D([], [], color=colour, lw=style.width * pen.unit, ls=dashes)
        return Line2D([], [], **_marker(role, colour, pen.unit, min(1, 14 / style.size)))

    labels = [pen.legible(text).replace("$", r"\$") for text, _ in key]  # never a formula
    look = {"frameon": False, "prop": {"family": FONT, "size": pen.size}, "borderpad": 0}
    gaps = {"handlelength": 1.2, "handletextpad": 0.35, "columnspacing": 0.9, "labelspacing": 0.25}
    return {"handles": [handle(role) for _, role in key], "labels": labels, **look, **gaps}


def key_columns(key: Key, pen: Pen, room: float) -> int:
    """The most columns in which a legend fits. matplotlib fills them one after another."""
    widths = [pen.width(text) + 2.45 * pen.size for text, _ in key]
    for columns in range(len(key), 1, -1):
        if sum(max(part) for part in np.array_split(widths, columns)) <= room + pen.size:
            return columns
    return 1


def _degrees(kind: str, value: float, _: int) -> str:
    value = round(float((value + 180) % 360 - 180 if kind == "longitude" else value), 7)
    if kind == "latitude" and abs(value) > 90:
        return ""
    side = ("WE" if kind == "longitude" else "SN")[value > 0]
    return f"{abs(value):.9g}°" + ("" if abs(value) in (0, 180) else side)
