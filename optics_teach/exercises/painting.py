"""Laying out a question's plots with matplotlib, for a notebook or a worksheet. Sizes are in
typographic points."""

from io import BytesIO
from itertools import groupby

from matplotlib.figure import Figure

from ..drawing.scene import Plot
from ..drawing.to_matplotlib import Painter, Pen, legend_entries, room_below

TYPE = 9
WIDTH = 487  # that of an A4 page between its margins
ABOVE, LEFT, BELOW = 27, 36, 28  # room for a legend, and for the axes' numbers and labels


def blank_figure(width: float, height: float) -> Figure:
    figure = Figure((width / 72, height / 72), dpi=72)
    figure.set_layout_engine("none")  # whatever the user's settings say
    return figure


def rows_of(plots: list[Plot]) -> list[list[Plot]]:
    """Scatter plots stand side by side. Plots of bars are wider, so four take two rows."""
    rows = []
    for is_scatter, group in groupby(plots, lambda plot: bool(plot.aspect)):
        alike = list(group)
        rows += [alike] if is_scatter or len(alike) < 4 else [alike[:2], alike[2:]]
    return rows


def row_height(row: list[Plot]) -> float:
    return ABOVE + _axes_size(row)[1] + BELOW + room_below(row[0], Pen(TYPE), _axes_size(row)[0])


def _axes_size(row: list[Plot]) -> tuple[float, float]:
    plot, share = row[0], WIDTH / len(row)
    if len(row) > 1:
        return (share - 10, share - 10) if plot.aspect else (share - LEFT - 8, 95)
    if not plot.aspect:
        return 400, 115
    is_line = plot.y.ticks == "none" and plot.x.ticks != "none"
    # Names and tags were placed for a picture this large, and would collide in a smaller one.
    return 400, 90 if is_line else 215


def paint_row(figure: Figure, row: list[Plot], left: float, top: float) -> None:
    """Paint plots side by side, with the row's upper left corner at (left, top)."""
    (width, height), share = _axes_size(row), WIDTH / len(row)
    page_width, page_height = figure.get_size_inches() * 72
    for k, plot in enumerate(row):
        indent = (share - width) / 2 if plot.aspect or len(row) == 1 else LEFT
        x, y = left + k * share + indent, top - ABOVE - height
        box = (x / page_width, y / page_height, width / page_width, height / page_height)
        ax, pen = figure.add_axes(box), Pen(TYPE, _names(plot))
        Painter(ax, plot, pen, fill=height < 100)
        if plot.key:
            entries = legend_entries(plot.key, pen) | {"ncols": len(plot.key)}
            ax.legend(**entries, loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0.9)


def _names(plot: Plot) -> list[str]:
    """The names in a plot by row, so that one which the font lacks can be drawn as its row."""
    names = {cell.row: cell.text for line in plot.lists for cell in line.cells}
    for marks in plot.find("texts", "name"):
        names |= dict(zip(marks.values("rows").astype(int).tolist(), marks.texts, strict=True))
    return [names.get(row, "") for row in range(1 + max((r or 0 for r in names), default=0))]


def png(plots: list[Plot]) -> bytes:
    rows = rows_of(plots)
    top = sum(map(row_height, rows))
    figure, file = blank_figure(WIDTH, top), BytesIO()
    for row in rows:
        paint_row(figure, row, 0, top)
        top -= row_height(row)
    figure.savefig(file, format="png", dpi=224, bbox_inches="tight", facecolor="white")
    return file.getvalue()
