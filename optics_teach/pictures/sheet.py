"""A picture, and the sheet of pixels that it is drawn on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from . import artists
from .panels import Panel
from .plane import Plane
from .style import HOVER, INK
from .text import QuickFigure

Pixels = NDArray[np.uint8]


class Picture(ABC):
    """One drawing, which serves the live widget, the picture stored in a notebook, and exports."""

    size = (500, 428)  # of the drawing, without its caption and panels
    caption_lines = 2
    plane: Plane
    hovered: int | None = None

    @abstractmethod
    def lay_out(self, sheet: "Sheet") -> None:
        """Add the axes, and whatever else stays the same until `backdrop` changes."""

    def backdrop(self) -> Hashable:
        return None

    @abstractmethod
    def draw(self, sheet: "Sheet") -> None:
        """Add what changes from frame to frame."""

    def draw_hover(self, sheet: "Sheet", row: int) -> None:
        """Light one point. This goes on top of a kept frame, so that hovering redraws little."""
        self.plane.single_out(sheet["points"], row, HOVER)

    @abstractmethod
    def caption(self) -> str: ...

    def beside(self) -> list[Panel]:
        return []

    def below(self) -> list[Panel]:
        return []

    def point_at(self, sheet: "Sheet", x: float, y: float) -> int | None:
        """The row that is drawn at this pixel, if any."""
        if sheet.axes_at(x, y) == "points":
            return self.plane.nearest(sheet["points"], *sheet.to_data("points", x, y))
        return None


class Sheet:
    """A figure measured in CSS pixels from its top left. `origin` is where the picture starts."""

    def __init__(
        self,
        picture: Picture,
        ratio: float = 1,
        size: tuple[int, int] | None = None,
        origin: tuple[int, int] = (0, 0),
        quick: bool = True,
    ) -> None:
        self.size, self.ratio, self.origin = size or picture.size, ratio, origin
        inches = (self.size[0] / 72, self.size[1] / 72)  # so a point is a pixel
        kind = QuickFigure if quick else Figure
        self.figure = kind(inches, dpi=72 * ratio, facecolor="white")
        self.figure.set_layout_engine("none")
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes: dict[str, Axes] = {}
        self.backdrop = picture.backdrop()
        picture.lay_out(self)
        for ax in self.axes.values():  # the sheet is white, even under a dark matplotlib style
            ax.tick_params(labelcolor=INK)
            for text in (ax.xaxis.label, ax.yaxis.label, ax.xaxis.offsetText, ax.yaxis.offsetText):
                text.set_color(INK)
        self._background: object = None
        self.frame: object = None

    def add(self, name: str, left: float, top: float, width: float, height: float) -> Axes:
        across, down = self.size
        left, bottom = left + self.origin[0], down - self.origin[1] - top - height
        box = (left / across, bottom / down, width / across, height / down)
        self.axes[name] = self.figure.add_axes(box)
        return self.axes[name]

    def legend(
        self, name: str, key: artists.Key, left: float, top: float, columns: int = 1
    ) -> None:
        """A legend for the axes of this name, at a place on the sheet."""
        corner = (left + self.origin[0]) / self.size[0], 1 - (top + self.origin[1]) / self.size[1]
        anchor = {"bbox_to_anchor": corner, "bbox_transform": self.figure.transFigure}
        artists.legend(self[name], key, loc="upper left", ncols=columns, **anchor)

    def __getitem__(self, name: str) -> Axes:
        return self.axes[name]

    def _display(self, x: float, y: float) -> tuple[float, float]:
        return x * self.ratio, (self.size[1] - y) * self.ratio

    def axes_at(self, x: float, y: float) -> str | None:
        for name, ax in self.axes.items():
            if ax.bbox.padded(8 * self.ratio).contains(*self._display(x, y)):
                return name
        return None

    def to_data(self, name: str, x: float, y: float) -> list[float]:
        return self[name].transData.inverted().transform(self._display(x, y)).tolist()

    @contextmanager
    def showing(self, draw: Callable[["Sheet"], None]) -> Iterator[list[Artist]]:
        """The artists that `draw` adds. They are taken off the sheet again afterwards."""
        before = {artist for ax in self.axes.values() for artist in ax.get_children()}

        def added() -> list[Artist]:
            return [a for ax in self.axes.values() for a in ax.get_children() if a not in before]

        try:
            draw(self)
            yield sorted(added(), key=lambda artist: artist.get_zorder())
        finally:
            for artist in added():
                artist.remove()

    def render(self, draw: Callable[["Sheet"], None]) -> None:
        """Draw a frame, and keep it. The axes are rendered once, and copied after that."""
        if self._background is None:
            self.canvas.draw()
            self._background = self.canvas.copy_from_bbox(self.figure.bbox)
        self._over(self._background, draw)
        self.frame = self.canvas.copy_from_bbox(self.figure.bbox)

    def pixels(self, on_top: Callable[["Sheet"], None] = lambda _: None) -> Pixels:
        """The kept frame as RGBA."""
        self._over(self.frame, on_top)
        return np.array(self.canvas.buffer_rgba())

    def _over(self, base: object, draw: Callable[["Sheet"], None]) -> None:
        self.canvas.restore_region(base)
        with self.showing(draw) as added:
            for artist in added:
                artist.draw(self.canvas.get_renderer())
