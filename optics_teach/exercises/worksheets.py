"""Worksheets for a class: one PDF of problems, and another of their solutions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count, cycle, groupby, islice
from pathlib import Path
from textwrap import wrap
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.checks import EXPORT_FRAMES, progress, true_or_false, whole_number
from ..data.files import PathLike, checked_target, writing
from ..drawing.scene import Plot
from ..drawing.to_matplotlib import LIGHT, Pen, wrapped
from .answers import as_list
from .painting import WIDTH, blank_figure, paint_row, row_height, rows_of
from .practice import problem
from .problems import Problem, Rows

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595, 842, 54  # A4, in points
ROW = 21  # room for handwriting
MIX = ("dbscan", "distances", "walk", "cut")


def worksheets(
    path: PathLike,
    n: int = 4,
    kind: str | Sequence[str] | None = None,
    level: int = 1,
    seed: int = 0,
    *,
    problems: Iterable[Problem] | None = None,
    count_self: bool | None = None,
    overwrite: bool = False,
) -> tuple[Path, Path]:
    """Write n different problems to a PDF, each on a new page, and their solutions to a second.

    A list of kinds is taken in turn, and `kind=None` is "dbscan", "distances", "walk" and "cut".
    `problems` are your own, from `problem` or `homework`, in place of generated ones.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [file.name for file in worksheets(f"{folder}/week3.pdf", n=1)]
    ['week3.pdf', 'week3-solutions.pdf']
    """
    sheet = checked_target(path, (".pdf",), overwrite)
    key = checked_target(sheet.with_stem(f"{sheet.stem}-solutions"), (".pdf",), overwrite)
    chosen: Iterable[Problem]
    if problems is None:
        n, seed = whole_number(n, "n"), whole_number(seed, "seed", least=0)
        chosen = islice(different_problems(kind, level, seed, count_self), n)
    else:
        chosen = _checked_problems(problems, count_self)
        n = len(chosen)
    if n > EXPORT_FRAMES:
        raise ValueError(f"A worksheet holds at most {EXPORT_FRAMES:,} problems, not {n:,}.")
    with (
        writing(sheet) as sheet_scratch,
        writing(key) as key_scratch,
        PdfPages(sheet_scratch) as questions,
        PdfPages(key_scratch) as solutions,
    ):
        for number, one in enumerate(progress("worksheets", chosen, n), start=1):
            for pdf, pages in ((questions, question_pages), (solutions, solution_pages)):
                for page in pages(one, number):
                    pdf.savefig(page, bbox_inches=page.bbox_inches, facecolor="white")
    return sheet, key


def different_problems(
    kind: Any, level: int, first_seed: int, count_self: bool | None
) -> Iterator[Problem]:
    """Problems from the seeds in turn, leaving out any that repeats an earlier one."""
    kinds, seen = MIX if kind is None else as_list(kind) or [kind], set()
    for seed, turn in zip(count(first_seed), cycle(kinds)):
        one = problem(turn, level, seed, count_self=count_self)
        if one.statement not in seen or turn == "match":  # those differ in their pictures
            seen.add(one.statement)
            yield one


def _checked_problems(problems: Any, count_self: bool | None) -> list[Problem]:
    chosen = as_list(problems)
    if not chosen or not all(isinstance(one, Problem) for one in chosen):
        raise ValueError(
            f"problems must be a list of results of problem(...) or homework(...), not "
            f"{problems!r:.60}."
        )
    for number, one in enumerate(chosen, start=1):
        if count_self is not None and one.run.count_self != true_or_false(count_self, "count_self"):
            raise ValueError(f"Problem {number} was not made with count_self={count_self}.")
    return chosen


def question_pages(one: Problem, number: int) -> list[Figure]:
    """They do not show the seed, which would let a student print the solution."""
    pages = Pages(f"Problem {number}", one.points.names)
    pages.write("Name", 10, MARGIN + 230)
    pages.rule((MARGIN + 265, MARGIN + WIDTH), (pages.y - 2, pages.y - 2))
    pages.y -= 10
    pages.paragraphs(one.statement.split("\n"), 10.5)
    pages.plots(one.plots)
    for table in one.blank_tables():
        pages.table(table)
    return pages.figures


def solution_pages(one: Problem, number: int) -> list[Figure]:
    pages = Pages(f"Solution {number}", one.points.names)
    pages.paragraphs([one.title, *one.statement.split("\n")], 8.5)
    pages.plots(one.picture(*one.answer))
    pages.paragraphs(one.working(), 8.5)
    return pages.figures


class Pages:
    """Text, pictures and tables from the top down. What does not fit goes on to a new page."""

    def __init__(self, heading: str, names: Sequence[str] | None) -> None:
        self.heading, self.pen = heading, Pen(10, names)
        self.figures: list[Figure] = []
        self._new_page()

    def _new_page(self) -> None:
        heading = f"{self.heading}, continued" if self.figures else self.heading
        self.figures.append(blank_figure(PAGE_WIDTH, PAGE_HEIGHT))
        self.y = PAGE_HEIGHT - MARGIN - 8.0
        self.write(heading, 15, weight="bold")
        self.y -= 4

    def _move_down(self, height: float) -> None:
        if self.y - height < MARGIN - 14:
            self._new_page()
        self.y -= height

    def write(
        self, text: str, size: float, x: float = MARGIN, lift: float = 0, **look: Any
    ) -> None:
        look = {**self.pen.font, "size": size, "color": LIGHT["ink"], **look}
        across, up = x / PAGE_WIDTH, (self.y + lift) / PAGE_HEIGHT
        self.figures[-1].text(across, up, self.pen.legible(text), **look)

    def rule(self, xs: tuple[float, float], ys: tuple[float, float]) -> None:
        ends = [x / PAGE_WIDTH for x in xs], [y / PAGE_HEIGHT for y in ys]
        self.figures[-1].add_artist(Line2D(*ends, color=LIGHT["grey"], lw=0.6))

    def paragraphs(self, lines: list[str], size: float) -> None:
        """Indented lines are a table. Its type shrinks a little to fit, and then its lines wrap."""
        for is_table, group in groupby(lines, lambda line: line.startswith("  ")):
            block = [self.pen.legible(line) for line in group]
            if is_table:
                self._monospaced([line[2:] for line in block], size)
                continue
            for paragraph in block:
                for line in wrapped(paragraph, WIDTH, size):
                    self._move_down(1.45 * size)
                    self.write(line, size)
                self.y -= 0.35 * size

    def _monospaced(self, lines: list[str], size: float) -> None:
        letters = max(int(WIDTH / 0.61 / size), min(max(map(len, lines)), 120))
        size = WIDTH / 0.61 / letters  # a letter is 0.6 wide
        for line in lines:
            for part in wrap(line, letters, subsequent_indent="    "):
                self._move_down(1.45 * size)
                self.write(part, size, family="DejaVu Sans Mono")
        self.y -= 0.35 * size

    def plots(self, plots: list[Plot]) -> None:
        for row in rows_of(plots):
            self._move_down(row_height(row))
            paint_row(self.figures[-1], row, MARGIN, self.y + row_height(row))

    def table(self, rows: Rows) -> None:
        """Each column is as wide as its text, and those with blanks share the room that is left."""
        columns = list(zip(*rows, strict=True))
        widths = [max(map(self.pen.width, column)) + 12 for column in columns]
        shares = [len(column[0]) + 1 if "" in column else 0 for column in columns]
        spare = (WIDTH - sum(widths)) / sum(shares)
        widths = [width + spare * share for width, share in zip(widths, shares, strict=True)]
        edges = list(accumulate(widths, initial=float(MARGIN)))
        self.y -= 8
        for row in rows:
            self._move_down(ROW)
            for y in (self.y, self.y + ROW):
                self.rule((MARGIN, MARGIN + WIDTH), (y, y))
            for x, text in zip(edges, [*row, ""], strict=True):
                self.rule((x, x), (self.y, self.y + ROW))
                self.write(text, 10, x + 6, lift=7)
