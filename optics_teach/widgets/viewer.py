"""The Python end of the viewer: it sends each frame as the strips that changed."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from anywidget import AnyWidget
from traitlets import List

from ..pictures.panels import to_html
from ..pictures.sheet import Picture, Pixels, Sheet

STRIP = 24  # rows of pixels; a gap this wide also ends a strip


class Viewer(AnyWidget):
    """Every view gets every frame. A new view, which has nothing to patch, asks for a whole one."""

    _esm = Path(__file__).with_name("viewer.js").read_text("utf-8")
    _css = Path(__file__).with_name("viewer.css").read_text("utf-8")
    size: List[int] = List().tag(sync=True)

    def __init__(self, picture: Picture) -> None:
        super().__init__(size=list(picture.size))
        self.ratio = 0.0  # of device pixels to CSS pixels; 0 until there is a view
        self._sheet: Sheet | None = None
        self._drawn: tuple[Picture, float] | None = None
        self._shown: Pixels | None = None
        self._serial = 0

    def greet(self, ratio: float) -> None:
        self.ratio, self._shown = min(max(ratio, 1), 3), None

    def sheet(self, picture: Picture) -> Sheet:
        drawn = (picture, self.ratio or 1)
        if not self._sheet or self._drawn != drawn or self._sheet.backdrop != picture.backdrop():
            self._sheet, self._drawn = Sheet(*drawn), drawn
        return self._sheet

    def paint(self, picture: Picture, extras: dict[str, Any], only_hover: bool) -> None:
        sheet, row = self.sheet(picture), picture.hovered
        if not (only_hover and sheet.frame):
            sheet.render(picture.draw)
        pixels = (
            sheet.pixels() if row is None else sheet.pixels(lambda s: picture.draw_hover(s, row))
        )
        strips = changed_strips(self._shown, pixels)
        data = b"".join(pixels[y : y + h, x : x + w].tobytes() for x, y, w, h in strips)
        frame = {
            "serial": self._serial + 1,
            "base": None if self._shown is None else self._serial,
            "size": picture.size,
            "pixels": pixels.shape[1::-1],
            "strips": strips,
            "caption": picture.caption(),
            "lines": picture.caption_lines,
            "beside": "".join(map(to_html, picture.beside())),
            "below": "".join(map(to_html, picture.below())),
        }
        self.send(frame | extras, [zlib.compress(data, 1)])
        self._shown, self._serial = pixels, self._serial + 1


def changed_strips(before: Pixels | None, after: Pixels) -> list[tuple[int, int, int, int]]:
    """Boxes (x, y, width, height) that cover every changed pixel. There is always one."""
    if before is None:
        return [(0, 0, after.shape[1], after.shape[0])]
    changed = before.view(np.uint32)[..., 0] != after.view(np.uint32)[..., 0]
    strips = []
    for y in range(0, len(changed), STRIP):
        band = changed[y : y + STRIP]
        columns = np.flatnonzero(band.any(axis=0))
        for run in np.split(columns, np.flatnonzero(np.diff(columns) > STRIP) + 1):
            if len(run):
                strips.append((int(run[0]), y, int(run[-1] - run[0]) + 1, len(band)))
    return strips or [(0, 0, 1, 1)]
