"""What every widget is: some settings, a function from them to a scene, and handlers of events."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from threading import RLock
from typing import Any

from anywidget import AnyWidget
from traitlets import Bytes, TraitType

from ..algorithms.checks import WIDGET_POINTS, check_size, radius, whole_number
from ..algorithms.formatting import in_full, round_step, snapped
from ..algorithms.points import Points
from ..algorithms.run import Run, check_run
from ..data.files import PathLike, checked_target, writing
from ..drawing.scene import Control, Scene
from ..drawing.to_browser import Sender, viewer_script, viewer_style
from ..exercises.answers import read_number
from ..server import VIEW, is_watched, kernel_mark

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
STILLS = (".png", ".svg", ".pdf")
WORDS = {"auto": None, "true": True, "false": False}  # the values of controls that are no numbers


class Setting(TraitType[Any, Any]):
    """A trait that refuses a bad value with the same ValueError as the functions do.

    `check(widget, value)` returns the value to keep.
    """

    def __init__(self, check: Callable[[Any, Any], Any]) -> None:
        super().__init__()
        self.check = check

    def validate(self, obj: Any, value: Any) -> Any:
        return self.check(obj, value)


def eps_setting() -> Setting:
    return Setting(lambda _, value: radius(value))


def min_pts_setting() -> Setting:
    return Setting(lambda _, value: whole_number(value, "min_pts"))


def checked_run(run: Any, kind: type[Run], maker: str) -> Any:
    check_run(run, kind, maker)
    check_size(len(run.points), WIDGET_POINTS, "A widget")
    return run


class Widget(AnyWidget):
    """A subclass sets its settings, and then calls this constructor.

    An event from the viewer calls the method `on_<type>`. A control calls `on_<name>` if there is
    such a method, and otherwise sets the setting of that name.
    """

    _esm, _css = viewer_script(), viewer_style()
    opening = Bytes().tag(sync=True)  # what a new view shows while it waits for the kernel

    def __init__(self) -> None:
        self.held = False  # whether the learner is in the middle of a drag
        self._sender, self._has_view = Sender(), False
        self._depth = 0  # how many changes are under way, one inside another
        self._lock = RLock()  # JupyterLab may deliver events on another thread
        super().__init__()
        settings = [name for name, trait in self.traits().items() if isinstance(trait, Setting)]
        self.observe(self._setting_changed, settings)
        self.on_msg(lambda _, event, __: self.receive(event))
        # A comm normally fires IPython's end-of-cell hooks after each message. On another thread,
        # those would carry off a figure that a running cell is still drawing.
        self.comm.handle_msg = self._handle_msg

    def scene(self) -> Scene:
        raise NotImplementedError

    def summary(self) -> str:
        """What the widget shows, in words that are the same on every machine."""
        scene = self.scene()
        return f"{scene.caption}\n{scene.settings}"

    def message(self) -> dict[str, Any]:
        """All that a view needs."""
        return {"scenes": {0: self.scene()}, "step": 0}

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Save what is on screen as a 16:9 slide: .png, .svg or .pdf."""
        from ..drawing.page import write_slides  # here, since a browser has no matplotlib

        target = checked_target(path, STILLS, overwrite)
        with writing(target) as scratch:
            write_slides([self.scene()], scratch)
        return target

    @contextmanager
    def one_scene(self) -> Iterator[None]:
        """Send one scene after all the changes inside, and not one for each."""
        with self._lock:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
            if self._depth == 0 and self._has_view:
                self.send_scenes({})

    def _setting_changed(self, _: Any) -> None:
        with self.one_scene():
            pass

    def send_scenes(self, reply: dict[str, Any]) -> None:
        self.send_message(self.message() | reply)

    def send_message(self, message: dict[str, Any]) -> None:
        self.send({}, [self._sender.packet(message)])

    def receive(self, event: dict[str, Any]) -> None:
        """Handle an event, and answer it. An error would go only to Jupyter's log, so it is sent
        to the view."""
        details = dict(event)
        kind, reply = details.pop("type"), {"answers": details.pop("id", None)}
        with self._lock:
            self.held, self._depth = details.pop("held", False), self._depth + 1
            try:
                if self.is_current(details.pop("question", None)):
                    getattr(self, f"on_{kind}")(**details)
            except Exception as error:
                reply["error"] = _explained(error)
            finally:
                self._depth -= 1
            try:
                self.send_scenes(reply)
            except Exception as error:
                self.send(reply | {"error": _explained(error)})

    def is_current(self, question: int | None) -> bool:
        """Whether an event answers what is being asked now."""
        return True

    def on_hello(self, serial: int) -> None:
        """A new view says which packet it has. Unless that is the latest, it needs everything."""
        self._has_view = True
        if serial != self._sender.serial:
            self._sender.held.clear()

    def on_control(self, name: str, value: str) -> None:
        if handler := getattr(self, f"on_{name}", None):
            handler(value)
        else:
            setattr(self, name, WORDS[value] if value in WORDS else read_number(value))

    def __repr__(self) -> str:
        if self.comm is None:  # a traceback may ask before the widget is built
            return type(self).__name__
        return f"{type(self).__name__}: {self.summary()}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live widget, and a picture for whoever reads the notebook without its kernel."""
        from ..drawing.page import STILL_WIDTH, stored_picture

        with self._lock:
            bundle = {"text/plain": repr(self), "image/png": stored_picture(self.scene())}
            metadata = {"image/png": {"width": STILL_WIDTH}}
            if self.comm is None or not is_watched():
                return bundle, metadata
            self._sender.held.clear()  # so that this packet is whole
            self.opening = self._sender.packet(self.message())
            if self._has_view:  # the older views do not get it
                self._sender.held.clear()
            live, extras = super()._repr_mimebundle_(**options)  # type: ignore[misc]
            return {VIEW: live[VIEW]} | bundle, extras | metadata | kernel_mark()

    def close(self) -> None:
        """Close the layout too, which is a model of its own, and forget the scenes."""
        if self.comm is not None:
            self.layout.close()
            super().close()
            self.opening, self._has_view = b"", False


def _explained(error: Exception) -> str:
    return str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"


def slider(name: str, label: str, value: float | None, stops: Iterable[float | None]) -> Control:
    """A slider over round values, which makes room for any other that is set from Python."""
    values = sorted({*stops, value}, key=lambda stop: -1 if stop is None else stop)
    texts = ["auto" if stop is None else in_full(stop) for stop in values]
    return Control("slider", name, label, texts[values.index(value)], texts)


def min_pts_slider(value: int, n: int) -> Control:
    stops = [k for k in (*range(1, 21), 25, 30, 40, 50) if k <= max(n, 10)]
    return slider("min_pts", "MinPts", value, stops)


def min_size_slider(value: int | None, n: int) -> Control:
    large = (k * 10**power for power in range(4) for k in (10, 15, 20, 25, 30, 40, 50, 60, 80))
    sizes = [size for size in (*range(2, 10), *large) if size <= n]
    return slider("min_size", "min_size", value, [None, *sizes])


def eps_stops(points: Points, start: float) -> list[float]:
    """The values of a slider for ε: from a small share of the points' spread, up to ∞."""
    step = round_step((float(points.space.distances_from(0).max()) or 1.0) / 150)
    multiples = [*range(1, 31), *range(35, 61, 5), 70, 80, 100]
    fine = [snapped(k * step / 10, step / 10) for k in (1, 2, 5) if len(points) > 100]
    return [*fine, *(snapped(k * step, step) for k in multiples), inf, start]


def switch(name: str, label: str, value: bool) -> Control:
    return Control("switch", name, label, str(value).lower())


def button(name: str, label: str) -> Control:
    return Control("button", name, label)


def dragged_level(y: float, pixel: float) -> float:
    """A round height near y, where a pixel is that high."""
    return max(snapped(y, round_step(pixel / 2)), 0.0)


def nudged_level(level: float, top: float, way: int) -> float:
    """The level after a key press, on a scale that goes up to `top`."""
    return dragged_level(min(level, 4 * top) + way * round_step(top / 100), top / 250)
