"""Worksheets for a class: one PDF of problems, and another of their solutions."""

from collections.abc import Iterator
from itertools import count, cycle
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.checks import EXPORT_FRAMES, progress, whole_number
from ..data.files import PathLike, checked_target, writing
from ..drawing.to_matplotlib import LIGHT, wrapped
from .practice import KINDS, problem
from .problems import Problem

WIDTH, HEIGHT, MARGIN = 595, 842, 54  # A4, in points


def worksheets(
    path: PathLike,
    n: int = 4,
    kind: str | None = None,
    level: int = 1,
    seed: int = 0,
    *,
    overwrite: bool = False,
) -> tuple[Path, Path]:
    """Write n different problems to a PDF, a page each, and their solutions to a second one.
    `kind=None` takes the four kinds in turn.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [file.name for file in worksheets(f"{folder}/week3.pdf", n=1)]
    ['week3.pdf', 'week3-solutions.pdf']
    """
    sheet = checked_target(path, (".pdf",), overwrite)
    key = checked_target(sheet.with_stem(f"{sheet.stem}-solutions"), (".pdf",), overwrite)
    if whole_number(n, "n") > EXPORT_FRAMES:
        raise ValueError(f"n must be at most {EXPORT_FRAMES:,}, not {n:,}.")
    problems = _different(kind, level, whole_number(seed, "seed", least=0))
    with (
        writing(sheet) as sheet_scratch,
        writing(key) as key_scratch,
        PdfPages(sheet_scratch) as questions,
        PdfPages(key_scratch) as solutions,
    ):
        for number in progress("worksheets", range(1, int(n) + 1)):
            one = next(problems)
            for pdf, solved in ((questions, False), (solutions, True)):
                page = _page(one, number, solved)
                pdf.savefig(page, bbox_inches=page.bbox_inches, facecolor="white")
    return sheet, key


def _different(kind: str | None, level: int, first_seed: int) -> Iterator[Problem]:
    seen = set()
    for seed, turn in zip(count(first_seed), cycle(KINDS)):
        one = problem(turn if kind is None else kind, level, seed)
        if one.statement not in seen:
            seen.add(one.statement)
            yield one


def _page(one: Problem, number: int, solved: bool) -> Figure:
    figure = Figure((WIDTH / 72, HEIGHT / 72), dpi=72)
    figure.set_layout_engine("none")
    y = float(HEIGHT - MARGIN)

    def put(text: str, size: float, family: str = "DejaVu Sans", weight: str = "normal") -> None:
        nonlocal y
        y -= 1.45 * size
        look = {
            "size": size,
            "family": family,
            "weight": weight,
            "color": LIGHT["ink"],
            "usetex": False,
        }
        figure.text(MARGIN / WIDTH, y / HEIGHT, text, look)

    def paragraphs(lines: list[str], size: float) -> None:
        nonlocal y
        for line, after in zip(lines, [*lines[1:], ""], strict=True):
            if line.startswith("  "):  # a table; its letters are 0.6 wide
                longest = max(len(other) for other in lines if other.startswith("  "))
                put(line[2:], min(size, (WIDTH - 2 * MARGIN) / 0.61 / longest), "DejaVu Sans Mono")
            else:
                for part in wrapped(line, WIDTH - 2 * MARGIN, size):
                    put(part, size)
            y -= 0 if line.startswith("  ") and after.startswith("  ") else 0.35 * size

    put(f"{'Solution' if solved else 'Problem'} {number}", 15, weight="bold")
    if solved:  # the seed would let a student print the solution
        put(one.title, 8)
    y -= 6
    paragraphs(one.statement.split("\n"), 9.5 if solved else 11)
    height = 180 if solved else 290
    y -= height + 44
    one.draw(figure.add_axes((0.2, y / HEIGHT, 0.62, height / HEIGHT)), solved)
    y -= 38
    if solved:
        paragraphs(one.working(), 9)
    for blank in [] if solved else one.blanks():
        y -= 16
        put(blank, 11)
        ends = (MARGIN / WIDTH, 1 - MARGIN / WIDTH)
        figure.add_artist(Line2D(ends, [(y - 4) / HEIGHT] * 2, color=LIGHT["silver"], lw=0.6))
    return figure
