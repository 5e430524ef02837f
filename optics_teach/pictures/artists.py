"""The few strokes that every picture is made of. Each is one artist, however many points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import RegularPolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ..algorithms.arrays import Floats
from .style import FAINT, GREY, INK, Style, cluster_colour
from .text import width, write

Key = Sequence[tuple[str, Style]]  # the entries of a legend


def line(ax: Axes, xy: ArrayLike, style: Style) -> None:
    points = np.reshape(xy, (-1, 2))
    if len(points):
        ax.add_artist(Line2D(points[:, 0], points[:, 1], **style))


def marks(ax: Axes, xy: ArrayLike, style: Style) -> None:
    line(ax, xy, style | {"ls": "none"})


def area(ax: Axes, xy: ArrayLike, **style: Any) -> None:
    ax.add_artist(PathPatch(Path(np.reshape(xy, (-1, 2))), **({"lw": 0} | style)))


def strokes(*ends: Floats) -> Floats:
    """Many short polylines as one, with gaps between them."""
    return np.stack([*ends, np.full_like(ends[0], np.nan)], axis=1).reshape(-1, 2)


def scale(ax: Axes) -> Floats:
    """How many typographic points one unit of data takes, along x and y."""
    return np.abs(np.divide(ax.bbox.size, ax.viewLim.size)) * 72 / ax.figure.dpi


def arrows(ax: Axes, tails: Floats, tips: Floats, style: Style, gap: float = 5) -> None:
    """Arrows that stop `gap` short of both points. Short ones get no head."""
    along = (tips - tails) * scale(ax)
    length = np.hypot(*along.T)[:, None]
    unit = along / np.maximum(length, 1e-9)
    headed = length > 2 * gap + 8
    forward, side = headed * unit / scale(ax), headed * unit[:, ::-1] * (1, -1) / scale(ax)
    tails, tips = tails + gap * forward, tips - (gap + 1) * forward
    line(ax, strokes(tails, tips), style)
    barb = tips - 6 * forward
    line(ax, strokes(barb + 3 * side, tips, barb - 3 * side), style | {"ls": "-"})


def badges(ax: Axes, xy: Floats, labels: Sequence[int], colours: Sequence[int]) -> None:
    """Cluster numbers, each on a tag of its cluster's colour."""
    size = 3 + max([13, *(width(str(label), 10, bold=True) + 2 for label in labels)])
    look: Style = {"facecolors": list(map(cluster_colour, colours)), "edgecolors": "white"}
    look |= {"offsets": xy, "offset_transform": ax.transData, "zorder": 8, "clip_on": False}
    ax.add_artist(RegularPolyCollection(6, sizes=(np.pi * size**2 / 4,), linewidths=0.8, **look))
    write(ax, xy, list(map(str, labels)), size=10, colour="white", bold=True)


def dress(ax: Axes, xlabel: str = "", ylabel: str = "") -> None:
    """Quiet axes, whatever style the user has set for their own plots."""
    ax.set_facecolor("white")
    ax.grid(False)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=10.5, color=GREY, length=2.5, pad=2, grid_color=FAINT)
    for spine in ax.spines.values():
        spine.set(color="#b8c0c9", linewidth=0.8)
    for axis, label in ((ax.xaxis, xlabel), (ax.yaxis, ylabel)):
        axis.set_label_text(label, size=11, parse_math=False, usetex=False)
        axis.labelpad = 2


def legend(ax: Axes, key: Key, **where: Any) -> None:
    def handle(style: Style) -> Line2D | Patch:
        if "facecolor" in style:
            return Patch(**style)
        small = {"ls": "none", "ms": min(style["ms"], 13)} if "marker" in style else {}
        return Line2D([], [], **(style | small))

    look: Style = {"frameon": False, "fontsize": 11, "handlelength": 1.5, "handletextpad": 0.5}
    look |= {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1.2, "labelcolor": INK}
    ax.legend([handle(style) for _, style in key], [text for text, _ in key], **(look | where))
