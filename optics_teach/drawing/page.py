"""Whole scenes on matplotlib's figures: the picture stored in a notebook, slides, and GIFs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from PIL import Image, ImageColor

from .scene import Cell, Panel, Plot, Scene
from .style import COLOURS
from .to_matplotlib import (
    CELL_COLOURS,
    LIGHT,
    Painter,
    Pen,
    key_columns,
    legend_entries,
    room_below,
    wrapped,
)

WIDTH, HEIGHT, MARGIN = 960, 540, 12  # a 16:9 slide, in typographic points
SLIDE_TYPE, STILL_TYPE = 18, 13
STILL = "A still picture of a widget. To use it, choose Run ▸ Run All Cells in JupyterLab."
STILL_WIDTH = 900  # pixels, in a notebook


class Box(NamedTuple):
    """Measured from the top left of the page."""

    left: float
    top: float
    width: float
    height: float


class Page:
    """A scene laid out as in the live widget, without its controls."""

    def __init__(self, scene: Scene, size: float = SLIDE_TYPE, note: str = "") -> None:
        self.figure = Figure((WIDTH / 72, HEIGHT / 72), dpi=72, facecolor="white")
        self.figure.set_layout_engine("none")
        self.pen, self.line = Pen(size, scene.names), 1.25 * size
        self.is_slide, room = size == SLIDE_TYPE, WIDTH - 2 * MARGIN
        top = MARGIN + (self._write([Cell(note, "dim")], MARGIN, MARGIN, [room]) if note else 0)
        caption = self._write([Cell(scene.caption)], MARGIN, top, [room])
        top += max(caption, scene.caption_lines * self.line) + 4
        body = Box(MARGIN, top, room, self._footer(scene) - top - 4)
        first, *others = scene.plots
        own = body._replace(width=room * (scene.share - 0.03 * self.is_slide))
        rest = body._replace(left=MARGIN + own.width + 12, width=room - own.width - 12)
        self._plot(first, own)
        self._column(others, scene.panels, rest)

    def png(self, dpi: float) -> Image.Image:
        buffer = BytesIO()
        self.figure.savefig(buffer, format="rgba", dpi=dpi, **self.save_options())
        size = round(WIDTH * dpi / 72), round(HEIGHT * dpi / 72)
        return Image.frombytes("RGBA", size, buffer.getvalue()).convert("RGB")

    def save_options(self) -> dict[str, Any]:
        """Arguments of savefig that overrule a user's own settings."""
        return {"bbox_inches": self.figure.bbox_inches, "facecolor": "white"}

    def _footer(self, scene: Scene) -> float:
        """Write the key and the settings, and return where they start."""
        roles: dict[str, str] = {}
        for text, role in (entry for plot in scene.plots for entry in plot.key):
            roles.setdefault(text, role)
        key = list(roles.items())
        top = HEIGHT - MARGIN / 2 - self.line
        self._write([Cell(scene.settings, "dim")], MARGIN, top, [WIDTH])
        if key:
            columns = key_columns(key, self.pen, WIDTH - 2 * MARGIN)
            top -= ceil(len(key) / columns) * self.line
            self.figure.legend(
                **legend_entries(key, self.pen),
                loc="upper left",
                bbox_to_anchor=(MARGIN / WIDTH, 1 - top / HEIGHT),
                borderaxespad=0.1,
                ncols=columns,
                labelcolor=LIGHT["ink"],
            )
        return top

    def _column(self, plots: list[Plot], panels: list[Panel], box: Box) -> None:
        """Plots take the room that the panels under them leave."""
        panels = [panel for panel in panels if panel.on_slides or not self.is_slide]
        heights = [
            max(sum(self._row_heights(panel, box.width)), panel.lines * self.line) + 0.4 * self.line
            for panel in panels
        ]
        top = box.top
        for plot in plots:
            self._plot(plot, box._replace(top=top, height=(box.height - sum(heights)) / len(plots)))
            top += (box.height - sum(heights)) / len(plots)
        for panel, height in zip(panels, heights, strict=True):
            self._panel(panel, box._replace(top=top + 0.3 * self.line))
            top += height

    def _plot(self, plot: Plot, box: Box) -> None:
        if self.is_slide:  # its type is too large for the lists' full heads
            plot = replace(plot, lists=[line._replace(head=line.short_head) for line in plot.lists])
        pen = self.pen
        sample = "180°W" if plot.period else f"{max(abs(plot.y.low), plot.y.high):.2g}0"
        numbers = 0 if plot.y.ticks == "none" else pen.width(sample[:6]) + pen.size
        label_lines = len(wrapped(plot.y.label, 0.8 * box.height, pen.size)) if plot.y.label else 0
        head_widths = [pen.width(line.head) + 4 for line in plot.lists]
        left = max([numbers + label_lines * self.line, *head_widths])
        width, top = box.width - left - pen.size, 0.75 * pen.size
        below = self.line * ((plot.x.ticks != "none") + bool(plot.x.label))
        height = box.height - top - below - room_below(plot, pen, width) - 3
        bottom = HEIGHT - box.top - top - height
        place = ((box.left + left) / WIDTH, bottom / HEIGHT, width / WIDTH, height / HEIGHT)
        Painter(self.figure.add_axes(place), plot, pen)

    def _widths(self, panel: Panel, room: float) -> list[list[float]]:
        """The widths of each row's cells. A column widens for short cells, at the last's cost."""
        widths = [room * share / sum(panel.widths) for share in panel.widths]
        for row in panel.rows:
            for k, cell in enumerate(row[:-1]):
                extra = self.pen.width(cell.text) + 10 - widths[k]
                if 0 < extra < widths[-1] / 4 and len(cell.text) <= 16:
                    widths[k], widths[-1] = widths[k] + extra, widths[-1] - extra
        return [widths if len(row) > 1 else [room] for row in panel.rows]

    def _row_heights(self, panel: Panel, room: float) -> list[float]:
        gap = 0 if panel.widths else 0.3 * self.line  # between paragraphs
        return [height + gap for height in map(self._height, panel.rows, self._widths(panel, room))]

    def _panel(self, panel: Panel, box: Box) -> None:
        top, sizes = box.top, (self._widths(panel, box.width), self._row_heights(panel, box.width))
        for row, widths, height in zip(panel.rows, *sizes, strict=True):
            self._write(row, box.left, top, widths)
            top += height
            if row[0].style == "head" and panel.widths:
                ends = [box.left / WIDTH, (box.left + box.width) / WIDTH]
                rule = Line2D(ends, [1 - top / HEIGHT] * 2, color=LIGHT["silver"], lw=0.8)
                self.figure.add_artist(rule)

    def _lines(self, cell: Cell, width: float) -> list[str]:
        return wrapped(self.pen.legible(cell.text), width - 6, self.pen.size)

    def _height(self, row: Sequence[Cell], widths: list[float]) -> float:
        return self.line * max(map(len, map(self._lines, row, widths)))

    def _write(self, row: Sequence[Cell], left: float, top: float, widths: list[float]) -> float:
        """Write cells side by side, each wrapped to its width. Return the height."""
        height = self._height(row, widths)
        for cell, width in zip(row, widths, strict=False):
            if cell.style == "lit":
                corner, size = (left / WIDTH, 1 - top / HEIGHT), (width / WIDTH, -height / HEIGHT)
                self.figure.add_artist(Rectangle(corner, *size, color=LIGHT["lit"], lw=0, zorder=0))
            for k, text in enumerate(self._lines(cell, width)):
                place = (left + 3) / WIDTH, 1 - (top + (k + 0.78) * self.line) / HEIGHT
                colour = CELL_COLOURS.get(cell.style, LIGHT["ink"])
                self.figure.text(*place, text, color=colour, **self.pen.font)
            left += width
        return height


def stored_picture(scene: Scene) -> bytes:
    """A small PNG, for whoever reads a notebook without a kernel."""
    buffer = BytesIO()
    _in_our_colours(Page(scene, STILL_TYPE, STILL).png(dpi=108)).save(buffer, "png")
    return buffer.getvalue()


def write_slides(scenes: Iterable[Scene], file: Path, seconds: float = 1) -> None:
    """Write the kind of file that the name ends in. `seconds` is how long a GIF shows a scene."""
    kind = file.suffix.lower()
    if kind == ".pdf":
        with PdfPages(file) as pdf:
            for page in map(Page, scenes):
                pdf.savefig(page.figure, **page.save_options())
    elif kind == ".gif":
        frames = (_in_our_colours(Page(scene, STILL_TYPE).png(dpi=72)) for scene in scenes)
        timing: dict[str, Any] = {"duration": round(1000 * seconds), "loop": 0, "optimize": True}
        with file.open("wb") as gif:
            next(frames).save(gif, "gif", save_all=True, append_images=frames, **timing)
    else:
        (page,) = map(Page, scenes)
        page.figure.savefig(file, dpi=144, **page.save_options())


def _in_our_colours(image: Image.Image) -> Image.Image:
    """An image in one fixed palette of tints. A GIF of such frames stores only what changes."""
    inks = {name: np.array(ImageColor.getrgb(light)) for name, (light, _) in COLOURS.items()}
    paper, lit, _, _ = (inks.pop(name) for name in ("paper", "lit", "hovered", "faint"))
    del inks["8"], inks["9"]  # they repeat orange and ink
    tints = [np.linspace(paper, ink, 15)[1:] for ink in inks.values()]
    colours = np.vstack([np.linspace(lit, inks["ink"], 12), *tints])
    # Pillow matches colours only roughly, and would take a very pale tint for the paper.
    colours = np.vstack([paper, colours[colours.min(axis=1) < 244]])
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours.round().astype(np.uint8).tobytes())
    return image.quantize(palette=palette, dither=Image.Dither.NONE)
