"""Saving scenes: one as PNG or SVG; any number as a PDF, a GIF, or a web page that plays them."""

import base64
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from .scene import Scene
from .style import COLOURS
from .to_browser import Sender, viewer_script, viewer_style

STILL = "A still picture of a widget. To use it, choose Run ▸ Run All Cells in JupyterLab."
STILL_WIDTH = 900  # pixels, in a notebook
WEB_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>A walk from optics-teach</title>
<style>
:root {{ color-scheme: light dark }}
body {{ margin: 2vh auto; padding: 0 8px; max-width: 1100px }}
{style}
</style>
<main></main>
<script type="module">
{script}
const opening = new DataView(Uint8Array.from(atob("{packet}"), (c) => c.charCodeAt(0)).buffer);
showWidget({{ model: {{ get: () => opening }}, el: document.querySelector("main") }});
</script>
"""


def stored_picture(scene: Scene) -> bytes:
    """A small PNG, for whoever reads a notebook without a kernel."""
    from .page import STILL_TYPE, Page

    buffer = BytesIO()
    _in_our_colours(Page(scene, STILL_TYPE, STILL).png(dpi=108)).save(buffer, "png")
    return buffer.getvalue()


def write_slides(scenes: Iterable[Scene], file: Path, seconds: float = 1) -> None:
    """Write the kind of file that the name ends in. `seconds` is how long a GIF shows a scene."""
    from matplotlib.backends.backend_pdf import PdfPages

    from .page import STILL_TYPE, Page

    kind = file.suffix.lower()
    if kind == ".pdf":
        with PdfPages(file) as pdf:
            for page in map(Page, scenes):
                pdf.savefig(page.figure, **page.whole())
    elif kind == ".gif":
        frames = (_in_our_colours(Page(scene, STILL_TYPE).png(dpi=72)) for scene in scenes)
        timing: dict[str, Any] = {"duration": round(1000 * seconds), "loop": 0, "optimize": True}
        with file.open("wb") as gif:
            next(frames).save(gif, "gif", save_all=True, append_images=frames, **timing)
    else:
        (page,) = map(Page, scenes)
        page.figure.savefig(file, dpi=144, **page.whole())


def write_web_page(scenes: Iterable[Any], stops: Sequence[int], file: Path) -> None:
    """One file that needs no Python and no network. `stops` are where "Next point" goes."""
    steps = dict(enumerate(scenes))
    message = {"scenes": steps, "step": 0, "last": len(steps) - 1, "stops": np.array(stops)}
    packet = base64.b64encode(Sender().packet(message)).decode()
    file.write_text(
        WEB_PAGE.format(style=viewer_style(), script=viewer_script(), packet=packet), "utf-8"
    )


def _in_our_colours(image: Any) -> Any:
    """With one palette of tints for all its frames, a GIF stores only what changes."""
    from PIL import Image, ImageColor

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
