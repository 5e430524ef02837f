"""Panels are plain rows of text. Here they become HTML; page.py draws them in matplotlib."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

LINE = 18  # pixels


class Cell(NamedTuple):
    text: str
    style: str = ""  # "head", "dim", "lit" or "hovered"
    point: int | None = None  # the row that lights up when the pointer is on this cell


class Panel(NamedTuple):
    """A box of fixed height, so that nothing jumps. Without `widths`, its rows are paragraphs."""

    title: str
    rows: Sequence[Sequence[Cell]]
    lines: int
    widths: Sequence[float] = ()  # the columns' shares

    @property
    def height(self) -> int:
        return LINE * (self.lines + bool(self.title))


def cells(*texts: str, style: str = "", point: int | None = None) -> list[Cell]:
    return [Cell(text, style, point) for text in texts]


def prose(title: str, text: str, lines: int, style: str = "") -> Panel:
    return Panel(title, [cells(part, style=style) for part in text.split("\n")], lines)


def pseudocode(title: str, code: Sequence[tuple[str, str]], running: str) -> Panel:
    """Each line comes with the phases in which it is lit."""
    rows = [cells(text, style="lit" if running in phases.split() else "") for text, phases in code]
    return Panel(title, rows, len(code), [1])


def window(
    total: int, row: Callable[[int], list[Cell]], lines: int, focus: int | None = None
) -> list[list[Cell]]:
    """The front of a long list, plus the entry at `focus`, in at most `lines` rows."""
    if total <= lines:
        return [row(index) for index in range(total)]
    shown = list(range(lines - 1))
    rest = f"… and {total - len(shown):,} more"
    if focus is not None and focus not in shown:
        shown[-1] = focus
        rest = f"↑ number {focus + 1:,} of {total:,}"
    return [row(index) for index in shown] + [cells(rest, style="dim")]


def to_html(panel: Panel) -> str:
    def cell(cell: Cell, span: int) -> str:
        point = "" if cell.point is None else f' data-point="{cell.point}"'
        text = escape(cell.text)
        return f'<td class="{cell.style}" colspan="{span}" title="{text}"{point}>{text}</td>'

    if panel.widths:
        shares = "".join(f'<col style="width:{w / sum(panel.widths):.2%}">' for w in panel.widths)
        rows = "".join(
            f"<tr>{''.join(cell(c, len(panel.widths) if len(row) == 1 else 1) for c in row)}</tr>"
            for row in panel.rows
        )
        body = f"<table>{shares}{rows}</table>"
    else:
        body = "".join(f'<p class="{row[0].style}">{escape(row[0].text)}</p>' for row in panel.rows)
    title = f'<div class="title">{escape(panel.title)}</div>' if panel.title else ""
    return f'<div class="panel" style="height:{panel.height}px">{title}{body}</div>'
