"""A picture as plain data. Two painters show it, and neither knows anything of clustering."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from ..algorithms import Floats, Ints

Kind = Literal[
    "dots",  # a symbol at each (x, y)
    "bars",  # from the floor up to y
    "line",  # through all the (x, y), with a gap at NaN
    "outline",  # a closed line, which grows from its centre (x2, y2)
    "arrows",  # from (x, y) to (x2, y2)
    "texts",  # beside (x, y), in the direction (x2, y2)
    "tags",  # at (x2, y2), with a leader from (x, y)
    "level",  # a line across the plot at y
    "band",  # behind the plot, from x to x2
    "brackets",  # from x to x2, in line y of the strip under the plot
]
Key = Sequence[tuple[str, str]]  # the entries of a legend: some words, and the role they explain


@dataclass
class Marks:
    """Marks of one kind and role, in data coordinates. The role decides how they look.

    A mark is known by `id` and its row, so that it can move from one scene to the next. With
    `by_row`, x and y hold a value for every row, of which `rows` picks some: then all the scenes
    of a run share the same two arrays.
    """

    kind: Kind
    role: str
    x: Floats | Ints | None = None
    y: Floats | Ints | None = None
    x2: Floats | None = None
    y2: Floats | None = None
    rows: Ints | None = None
    by_row: bool = False
    texts: Sequence[str] = ()
    id: str = ""
    colours: Ints | None = None  # of clusters: one for all the marks, or one for each
    scale: float = 1  # of the symbol
    about: str = ""  # what pointing at one says; each {word} in it is one of the scene's facts

    def values(self, name: str) -> Floats:
        """x, y, x2 or y2, with one value for each mark."""
        values = np.asarray(getattr(self, name), dtype=float)
        return values[self.rows] if self.by_row else values


@dataclass
class Axis:
    """An `endless` axis has a place for ∞ at its top. Any other value over `high` is clipped."""

    low: float
    high: float
    label: str = ""
    ticks: Literal["numbers", "whole", "longitude", "latitude", "none"] = "numbers"
    log: bool = False
    endless: bool = False


class Cell(NamedTuple):
    text: str
    style: str = ""  # "head", "dim", "lit" or "waiting"
    row: int | None = None  # the point that lights up with it


class ListLine(NamedTuple):
    """A line of text under a plot, with a cell under each bar from the first on."""

    head: str
    short_head: str
    cells: Sequence[Cell]
    widest: str  # the widest text that a cell will ever hold, so that the layout never jumps


class Region(NamedTuple):
    """A box over some bars. Pointing into it lights them and their points, and shows its text.
    Where boxes overlap, the first counts. One with no `high` has no top."""

    left: float
    right: float
    text: str
    low: float = 0
    high: float | None = None


@dataclass
class Plot:
    """`aspect` fixes the length of a unit of y over that of x. On a map, x repeats every `period`.

    `gestures` are what the plot answers to: "pick", "drag", "add", "level", "select", and
    "choose" for a region. With "links", the line to a point from its source stands for the point.
    """

    name: str
    x: Axis
    y: Axis
    marks: list[Marks] = field(default_factory=list)
    key: Key = ()
    aspect: float = 0
    period: float = 0
    grid: bool = False
    strip: int = 0  # lines of brackets
    lists: Sequence[ListLine] = ()
    gestures: Sequence[str] = ()
    regions: Sequence[Region] = ()

    def find(self, kind: Kind, role: str | None = None) -> list[Marks]:
        return [marks for marks in self.marks if marks.kind == kind and role in (None, marks.role)]


@dataclass
class Panel:
    """A table with room for `lines` rows. Without `widths`, each row is a paragraph."""

    name: str
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float] = ()  # the columns' shares
    lines: int = 0
    on_slides: bool = True


@dataclass
class Control:
    """A native input. Using it sends its name and its value, which is always text."""

    kind: Literal["button", "slider", "menu", "choice", "switch", "number", "text", "answer"]
    name: str
    label: str
    value: str = ""
    options: Sequence[str] = ()
    focus: bool = False


@dataclass
class Scene:
    """The first plot stands beside the other plots and the panels, or above them on a phone."""

    plots: list[Plot]
    caption: str = ""
    panels: list[Panel] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    settings: str = ""
    hint: str = ""
    share: float = 0.45  # of the room, for the first plot
    caption_lines: int = 2
    names: tuple[str, ...] | None = None  # by row
    records: tuple[str, ...] | None = None  # by row: what else pointing at a point says
    facts: dict[str, Floats | Ints] = field(default_factory=dict)  # by row
    keys: Sequence[str] = ()  # of the keyboard, that the widget answers to
    pointed: int | None = None  # the row that the keyboard is on
    region: int | None = None  # or the region, of the last plot
    question: int = 0  # sent back with each event, so that no answer meets the wrong question
    step: int | None = None

    def plot(self, name: str) -> Plot:
        return next(plot for plot in self.plots if plot.name == name)

    def panel(self, name: str) -> Panel:
        return next(panel for panel in self.panels if panel.name == name)


def strokes(role: str, x: Sequence[Any], y: Sequence[Any]) -> Marks:
    """Many separate strokes as one line. x[0] and y[0] hold their first corners, and so on."""
    gaps = np.full(len(x[0]), np.nan)
    return Marks("line", role, np.transpose([*x, gaps]).ravel(), np.transpose([*y, gaps]).ravel())


def cells(*texts: str, style: str = "", row: int | None = None) -> list[Cell]:
    return [Cell(text, style, row) for text in texts]


def paragraphs(name: str, *parts: Cell) -> Panel:
    return Panel(name, [[part] for part in parts])


def table(
    name: str, heads: dict[str, int], front: list[list[Cell]], total: int, lines: int
) -> Panel:
    """A table of `total` rows that shows at most `lines` of them, from those in `front`.

    `heads` gives the heading of each column, and its share of the width.
    """
    if total > lines:
        front = [*front[: lines - 1], cells(f"… and {total - lines + 1:,} more", style="dim")]
    rows = [cells(*heads, style="head"), *(front or [cells("empty", style="dim")])]
    return Panel(name, rows, list(heads.values()), lines + 1)


def grid(name: str, title: str, entries: list[Cell], columns: int, lines: int) -> Panel:
    """Entries from left to right under a title, with room for `lines` rows of them."""
    entries = entries + [Cell("")] * (-len(entries) % columns)
    rows = [entries[at : at + columns] for at in range(0, len(entries), columns)]
    rows = [cells(title, style="head"), *(rows or [cells("empty", style="dim")])]
    return Panel(name, rows, [1] * columns, lines + 1)
