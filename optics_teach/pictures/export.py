"""Saving a walk: one step as PNG or SVG, many as a GIF or a PDF."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgb, to_rgba_array
from PIL import Image

from ..algorithms.checks import EXPORT_FRAMES, is_number, progress
from ..data.files import PathLike, checked_target, writing
from . import style
from .page import Page
from .step_picture import StepPicture

STILLS, FILMS = (".png", ".svg"), (".gif", ".pdf")


def export(
    picture: StepPicture,
    step_on_screen: int,
    path: PathLike,
    steps: Iterable[int] | None,
    seconds: float,
    overwrite: bool,
) -> Path:
    target = checked_target(path, STILLS + FILMS, overwrite)
    kind = target.suffix.lower()
    picture.go_to(step_on_screen)
    chosen = _chosen_steps(picture, steps, kind)
    if not is_number(seconds) or not 0.02 <= seconds <= 600:
        raise ValueError(f"seconds must be a number from 0.02 to 600, not {seconds!r}.")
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
            colours: dict[str, Any] = {"palette": _palette(), "dither": Image.Dither.NONE}
            frames = (page.image().quantize(**colours) for page in pages())
            timing: dict[str, Any] = {
                "duration": round(1000 * seconds),
                "loop": 0,
                "optimize": True,
            }
            with scratch.open("wb") as file:
                next(frames).save(file, "gif", save_all=True, append_images=frames, **timing)
        else:
            picture.go_to(chosen[0])
            if kind == ".png":
                page.image().save(scratch)
            else:
                with page.sheet.showing(page.draw):
                    figure.savefig(scratch, **whole)
    return target


def _palette() -> Image.Image:
    """Tints of our colours. With one palette for all frames, a GIF stores only what changes."""
    inks = [style.INK, style.GREY, style.SLATE, style.ORANGE, style.RED, *style.CLUSTERS]
    strengths = np.linspace(0.08, 1, 17)[:, None, None]
    tints = 1 - strengths * (1 - to_rgba_array(inks)[:, :3])
    under_text = np.linspace(to_rgb(style.LIT), to_rgb(style.INK), 12)
    colours = np.vstack([np.ones(3), tints.reshape(-1, 3), under_text])
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.round(255 * colours).astype(np.uint8).tobytes())
    return palette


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
