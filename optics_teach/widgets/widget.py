"""What all the widgets share: settings as traits, one frame for each change, visible errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import ipywidgets

from ..algorithms.checks import WIDGET_POINTS, check_size
from ..algorithms.run import Run, check_run
from ..pictures.page import Page
from ..pictures.sheet import Picture, Sheet
from .viewer import Viewer

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
STILL = "A still picture of a widget. To use it, choose Run ▸ Run All Cells in JupyterLab."
INSTANT = 500  # up to this many points, a new run fits in the same frame as its cause
LIVE = 2_000  # up to this many, new runs are made while a control is still moving


def checked_run(run: Any, kind: type[Run], maker: str) -> Any:
    check_run(run, kind, maker)
    check_size(len(run.points), WIDGET_POINTS, "A widget")
    return run


class Widget(ipywidgets.VBox):
    """A subclass keeps its settings in traits. `apply` brings the picture into line with them, and
    leaves anything slow to `catch_up`. An event from the viewer calls the method `on_<type>`."""

    picture: Picture
    keyboard: tuple[str, ...] = ()  # the keys that `on_key` takes
    cursor = ""

    def __init__(self) -> None:
        super().__init__()
        self.echoes: list[Callable[[], None]] = []  # each sets a control to its setting

    def open_on(self, picture: Picture, settings: list[str], *rows: ipywidgets.Widget) -> None:
        self.picture, self.viewer = picture, Viewer(picture)
        self._lock, self._depth = RLock(), 0  # JupyterLab may send events on another thread
        self.children = (*rows, self.viewer)
        self.layout.max_width = "890px"
        self.viewer.on_msg(lambda _, event, __: self.receive(event))
        self.observe(self._setting_changed, settings)
        self.apply()
        self.settle()

    def apply(self) -> None:
        raise NotImplementedError

    def summary(self) -> str:
        """What the widget shows, in words that are the same on every machine."""
        return self.picture.caption()

    def behind(self) -> bool:
        return False

    def catch_up(self) -> None:
        """Do the next piece of slow work."""

    def extras(self) -> dict[str, Any]:
        return {"keys": self.keyboard, "cursor": self.cursor}

    def settle(self) -> None:
        """Finish the slow work now, because Python is asking for its result."""
        if self.behind():
            with self.one_frame():
                while self.behind():
                    self.catch_up()

    @property
    def sheet(self) -> Sheet:
        return self.viewer.sheet(self.picture)

    @contextmanager
    def one_frame(self, event: dict[str, Any] | None = None) -> Iterator[None]:
        """Paint once, after all the changes inside. If they answer an event, an error would go
        only to Jupyter's log, so it is shown in the widget."""
        with self._lock:
            error = ""
            self._depth += 1
            try:
                yield
                self.apply()
            except Exception as fault:
                if event is None:
                    raise
                error = _explained(fault)
            finally:
                self._depth -= 1
                if self._depth == 0:
                    if self.viewer.ratio:
                        self._paint(event or {}, error)
                    for echo in self.echoes:  # after the frame, which must not wait for them
                        echo()

    def _paint(self, event: dict[str, Any], error: str) -> None:
        reply = {"view": event.get("view"), "error": error}
        only_hover = event.get("type") in ("hover", "hover_row")
        try:
            if len(self.picture.plane.xy) <= INSTANT and not (error or only_hover):
                self.on_catch_up()
            reply["behind"] = self.behind() and not error
            self.viewer.paint(self.picture, self.extras() | reply, only_hover)
        except Exception as fault:
            self.viewer.send(reply | {"error": _explained(fault), "behind": False})

    def _setting_changed(self, _: Any) -> None:
        with self.one_frame():
            pass

    def receive(self, event: dict[str, Any]) -> None:
        details = {key: value for key, value in event.items() if key not in ("type", "view")}
        with self.one_frame(event):
            if handler := getattr(self, f"on_{event['type']}", None):
                handler(**details)

    def guarded(self, action: Callable[[], object]) -> Callable[[Any], None]:
        """`action` as a callback for a control."""

        def callback(_: Any) -> None:
            with self.one_frame({"type": "control"}):
                action()

        return callback

    def on_hello(self, ratio: float) -> None:
        self.viewer.greet(ratio)

    def on_catch_up(self) -> None:
        if self.behind():
            self.catch_up()

    def on_hover(self, x: float, y: float) -> None:
        self.picture.hovered = self.picture.point_at(self.sheet, x, y)

    def on_hover_row(self, row: int | None) -> None:
        self.picture.hovered = row

    def __repr__(self) -> str:
        if not hasattr(self, "viewer"):  # a traceback may ask before the widget is built
            return type(self).__name__
        self.settle()
        return f"{type(self).__name__}: {self.summary()}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live widget, and a picture for whoever reads the notebook without a kernel."""
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": repr(self)}
        with self._lock:
            page = Page(self.picture, ratio=1.5, banner=STILL)
            bundle["image/png"] = page.png()
        return bundle, {"image/png": {"width": page.sheet.size[0]}}


def _explained(error: Exception) -> str:
    return str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
