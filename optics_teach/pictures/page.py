"""A picture with its caption and panels, all in matplotlib: for stored pictures and exports."""

from io import BytesIO

from matplotlib.axes import Axes
from PIL import Image

from . import artists
from .panels import LINE, Cell, Panel
from .sheet import Picture, Sheet
from .style import FAINT, HOVERED, INK, LIT
from .text import name_swapper, shortened, width, wrapped, write

WIDTH, MARGIN = 900, 10
DIM = "#5f6b78"


class Page:
    """The same arrangement as in the live widget."""

    def __init__(
        self, picture: Picture, ratio: float = 1, quick: bool = True, banner: str = ""
    ) -> None:
        self.banner, self.start = banner, MARGIN + (LINE + 6 if banner else 0)
        self.picture, self.swap = picture, name_swapper(picture.plane.points)
        self.top = self.start + LINE * (picture.caption_lines + 1)  # this font is wide
        below = sum(panel.height for panel in picture.below())
        height = self.top + picture.size[1] + below + MARGIN
        self.sheet = Sheet(picture, ratio, (WIDTH, height), (MARGIN, self.top), quick)
        self.ax: Axes = self.sheet.add("text", -MARGIN, -self.top, WIDTH, height)
        self.ax.set(xlim=(0, WIDTH), ylim=(height, 0))
        self.ax.set_axis_off()

    def draw(self, sheet: Sheet) -> None:
        picture, room = self.picture, WIDTH - 2 * MARGIN
        picture.draw(sheet)
        self._paragraphs(
            [Cell(picture.caption())], MARGIN, self.start, room, self.top - self.start, 13
        )
        if self.banner:
            self._cell(Cell(self.banner, "banner"), MARGIN, MARGIN - 2, room)
        left, top = picture.size[0] + 2 * MARGIN, self.top
        for panel in picture.beside():
            self._panel(panel, left, top, WIDTH - MARGIN - left)
            top += panel.height + 7
        top = self.top + picture.size[1]
        for panel in picture.below():
            self._panel(panel, MARGIN, top, room)
            top += panel.height

    def image(self) -> Image.Image:
        self.sheet.render(self.draw)
        return Image.fromarray(self.sheet.pixels()).convert("RGB")

    def png(self) -> bytes:
        """A small PNG for a notebook: these pictures have few colours."""
        buffer = BytesIO()
        self.image().quantize(255, Image.Quantize.MAXCOVERAGE).save(buffer, "png")
        return buffer.getvalue()

    def _panel(self, panel: Panel, left: float, top: float, room: float) -> None:
        if panel.title:
            self._cell(Cell(panel.title, "title"), left, top, room)
            top += LINE
        artists.line(self.ax, [(left, top), (left + room, top)], {"color": FAINT, "lw": 1})
        if not panel.widths:
            self._paragraphs(
                [row[0] for row in panel.rows], left, top, room, LINE * panel.lines, 12
            )
            return
        for index, row in enumerate(panel.rows):
            x = left
            for cell, share in zip(row, panel.widths, strict=False):
                across = room if len(row) == 1 else room * share / sum(panel.widths)
                self._cell(cell, x, top + LINE * index, across)
                x += across

    def _paragraphs(
        self, cells: list[Cell], left: float, top: float, room: float, height: float, size: float
    ) -> None:
        lines = [
            Cell(text, cell.style)
            for cell in cells
            for text in wrapped(self.swap(cell.text), room - 8, size)
        ]
        pitch = min(LINE, height / max(len(lines), 1))  # close up, rather than lose a line
        for index, line in enumerate(lines):
            self._cell(line, left, top + pitch * index, room, min(size, pitch * 0.85))

    def _cell(self, cell: Cell, left: float, top: float, room: float, size: float = 12) -> None:
        if shade := {"lit": LIT, "hovered": HOVERED, "banner": FAINT}.get(cell.style):
            right, bottom = left + room, top + LINE
            corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
            artists.area(self.ax, corners, facecolor=shade)
        text, bold = self.swap(cell.text), cell.style == "title"
        if text:
            size = max(0.85 * size, min(size, (room - 6.5) / width(text, 1, bold)))
            text = shortened(text, room - 6, size, bold)
            colour = DIM if cell.style in ("head", "dim") else INK
            place = (left + 4, top + LINE / 2)
            write(self.ax, place, [text], align=0, size=size, colour=colour, bold=bold)
