"""Labelled ipywidgets controls, each tied to one setting of a widget."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Any

import ipywidgets
import numpy as np

from ..algorithms.formatting import in_full
from ..algorithms.points import Points
from ..pictures.plane import Plane, round_step, snapped
from .widget import Widget

LISTED = 200  # up to this many points are picked from a menu


def _look(width: int) -> dict[str, Any]:
    return {"style": {"description_width": "initial"}, "layout": {"width": f"{width}px"}}


def row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(controls).add_class("optics-teach-controls")


def tie(
    widget: Widget, setting: str, control: Any, show: Callable[[Any], None] | None = None
) -> Any:
    """Keep a control and a setting equal. A value that the setting refuses is put back."""
    echoing = False

    def echo() -> None:
        nonlocal echoing
        echoing = True
        try:
            value = getattr(widget, setting)
            if show:
                show(value)
            else:
                control.value = value
        finally:
            echoing = False

    take = widget.guarded(lambda: setattr(widget, setting, control.value))
    echo()
    widget.echoes.append(echo)
    control.observe(lambda change: echoing or take(change), "value")
    return control


def slider(
    widget: Widget, setting: str, label: str, values: Iterable[Any], live: bool = True
) -> ipywidgets.SelectionSlider:
    """A slider over round values, which makes room for any other that is set from Python."""
    stops = set(values)
    control = ipywidgets.SelectionSlider(
        options=[0], description=label, continuous_update=live, **_look(215)
    )

    def show(value: Any) -> None:
        value = "auto" if value is None else value
        if value not in stops or len(control.options) != len(stops):
            stops.add(value)
            numbers = [(in_full(float(f"{stop:.5g}")), stop) for stop in sorted(stops - {"auto"})]
            control.options = [("auto", "auto")] * ("auto" in stops) + numbers
        control.value = value

    return tie(widget, setting, control, show)


def min_pts_slider(widget: Widget, n: int, live: bool = True) -> ipywidgets.SelectionSlider:
    stops = [*range(1, 21), 25, 30, 40, 50]
    return slider(widget, "min_pts", "MinPts", [k for k in stops if k <= max(n, 10)], live)


def eps_slider(widget: Widget, plane: Plane, live: bool = True) -> ipywidgets.SelectionSlider:
    """From a small fraction of the points' spread up to ∞."""
    spread = float(plane.points.space.distances([0]).max()) or 1.0
    step = round_step(spread / 150)
    multiples = [*range(1, 31), *range(35, 61, 5), 70, 80, 100]
    fine = [snapped(k * step / 10, step / 10) for k in (1, 2, 5) if len(plane.xy) > 100]
    stops = [*fine, *(snapped(k * step, step) for k in multiples), inf]
    return slider(widget, "eps", "ε", stops, live)


def number_box(widget: Widget, setting: str, label: str, top: float) -> ipywidgets.FloatText:
    """For a height that is mostly dragged in the picture. JSON has no ∞, so that shows as 1e308."""
    control = ipywidgets.FloatText(description=label, step=round_step(top / 100), **_look(140))
    return tie(widget, setting, control, lambda v: setattr(control, "value", np.minimum(v, 1e308)))


def point_picker(widget: Widget, setting: str, points: Points) -> ipywidgets.Widget:
    if len(points) > LISTED:
        last, label = len(points) - 1, f"{setting} #"
        picker = ipywidgets.BoundedIntText(max=last, description=label, **_look(120))
    else:
        letters = len(setting) + min(max(map(len, points.names or ["#000"])), 10)
        picker = ipywidgets.Dropdown(description=setting, **_look(56 + 6 * letters))
        rename(picker, points)
    return tie(widget, setting, picker)


def rename(picker: ipywidgets.Widget, points: Points) -> None:
    """Put the points' names in a menu, and leave the same row chosen."""
    if isinstance(picker, ipywidgets.Dropdown):
        with picker.hold_trait_notifications():
            chosen = picker.value
            picker.options = [(points.name(row), row) for row in range(len(points))]
        picker.value = chosen


def choice(widget: Widget, setting: str, label: str, options: Any) -> ipywidgets.ToggleButtons:
    style = {"description_width": "initial", "button_width": "auto"}
    return tie(
        widget, setting, ipywidgets.ToggleButtons(options=options, description=label, style=style)
    )


def switch(widget: Widget, setting: str, label: str) -> ipywidgets.Checkbox:
    box = ipywidgets.Checkbox(description=label, indent=False, layout={"width": "auto"})
    return tie(widget, setting, box)


def button(widget: Widget, label: str, action: Callable[[], object]) -> ipywidgets.Button:
    control = ipywidgets.Button(description=label, layout={"width": "auto"})
    control.on_click(widget.guarded(action))
    return control
