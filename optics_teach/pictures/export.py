"""Saving a walk: one step as PNG or SVG, many as a GIF or a PDF."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages

from ..algorithms.limits import EXPORT_FRAMES, progress
from ..algorithms.settings import is_number
from ..data.files import PathLike, checked_target, writing
from .page import Page, paletted
from .step_picture import StepPicture

STILLS, FILMS = (".png", ".svg"), (".gif", ".pdf")


def export(
    picture: StepPicture,
    path: PathLike,
    steps: Iterable[int] | None,
    seconds: float,
    overwrite: bool,
) -> Path:
    target = checked_target(path, STILLS + FILMS, overwrite)
    kind = target.suffix.lower()
    chosen = _chosen_steps(picture, steps, kind)
    if not is_number(seconds) or not 0.02 <= seconds <= 600:
        raise ValueError(f"seconds must be a number from 0.02 to 600, not {seconds!r}.")
    picture = copy.copy(picture)  # the widget stays where it is
    picture.hovered = None
    page = Page(picture, ratio=2 if kind == ".png" else 1, quick=kind in (".png", ".gif"))
    figure = page.sheet.figure
    whole: dict[str, Any] = {"bbox_inches": figure.bbox_inches, "facecolor": "white"}

    def pages() -> Iterator[Page]:
        for step in progress(target.name, chosen):
            picture.go_to(step)
            yield page

    with writing(target) as scratch:
        if kind == ".pdf":
            with PdfPages(scratch) as pdf:
                for _ in pages():
                    with page.sheet.showing(page.draw):
                        pdf.savefig(figure, **whole)
        elif kind == ".gif":
            frames = (paletted(page.image()) for page in pages())
            timing: dict[str, Any] = {
                "duration": round(1000 * seconds),
                "loop": 0,
                "optimize": False,
            }
            next(frames).save(scratch, save_all=True, append_images=frames, **timing)
        else:
            picture.go_to(chosen[0])
            if kind == ".png":
                page.image().save(scratch)
            else:
                with page.sheet.showing(page.draw):
                    figure.savefig(scratch, **whole)
    return target


def _chosen_steps(picture: StepPicture, steps: Iterable[int] | None, kind: str) -> list[int]:
    run = picture.run
    if steps is None:
        steps = [picture.state.step] if kind in STILLS else range(run.last_step + 1)
    if not isinstance(steps, Iterable):
        raise ValueError(f"steps must be a list or a range of step numbers, not {steps!r}.")
    chosen = [run.checked_step(step) for step in islice(steps, EXPORT_FRAMES + 1)]
    if len(chosen) > EXPORT_FRAMES:
        stride = run.last_step // EXPORT_FRAMES + 1
        raise ValueError(
            f"An export takes at most {EXPORT_FRAMES:,} frames, and this run has "
            f"{run.last_step + 1:,} steps. Choose some: steps=range(0, {run.last_step + 1}, "
            f"{stride})."
        )
    if not chosen:
        raise ValueError("steps is empty. Choose at least one step.")
    if kind in STILLS and len(chosen) > 1:
        raise ValueError(f"A {kind} file holds one step. For several, save a .gif or a .pdf.")
    return chosen
