"""Moving a horizontal line in a plot, to round heights."""

from ..pictures.bars import Bars
from ..pictures.plane import round_step, snapped
from ..pictures.sheet import Sheet


def _allowed(height: float, bars: Bars) -> float:
    step = round_step(bars.top / 500)
    return min(max(snapped(height, step), 0.0), snapped(bars.highest - step / 2, step))


def dragged(sheet: Sheet, bars: Bars, y: float) -> float:
    return _allowed(sheet.to_data("plot", 0, y)[1], bars)


def nudged(height: float, bars: Bars, way: int) -> float:
    return _allowed(min(height, bars.top) + way * round_step(bars.top / 100), bars)


def is_on(sheet: Sheet, bars: Bars, height: float, x: float, y: float) -> bool:
    """Whether the pointer is close enough to take hold of the line."""
    low, high = (sheet.to_data("plot", x, y + reach)[1] for reach in (14, -10))
    return sheet.axes_at(x, y) == "plot" and low <= min(height, bars.infinity) <= high
