"""Latitudes and longitudes on a flat map: x is the longitude and y the latitude."""

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Floats
from ..algorithms.distances import EARTH_RADIUS
from ..data.datasets import coastline
from .artists import line


def western_edge(longitudes: Floats) -> float:
    """Where to slit the globe: in the widest gap, so that no cluster is torn by the date line."""
    east = np.sort(longitudes % 360)
    gaps = np.diff(east, append=east[0] + 360)
    return float(east[gaps.argmax()] + gaps.max() / 2) % 360 - 360


def thrice(xy: Floats) -> Floats:
    """A line and its copies a full turn to each side, for what crosses the edge of the map."""
    broken = np.vstack([xy, [np.nan, np.nan]])
    return np.vstack([broken + np.array([turn, 0]) for turn in (-360, 0, 360)])


def circle(centre: Floats, km: float) -> Floats:
    """The places that are `km` from the centre. Near a pole this is far from round."""
    if km >= np.pi * EARTH_RADIUS:
        return np.empty((0, 2))
    latitude, arc = np.radians(centre[1]), km / EARTH_RADIUS
    bearing = np.linspace(0, 2 * np.pi, 361)
    north, east = np.sin(arc) * np.cos(bearing), np.sin(arc) * np.sin(bearing)
    up = np.sin(latitude) * np.cos(arc) + np.cos(latitude) * north
    out = np.cos(latitude) * np.cos(arc) - np.sin(latitude) * north
    turn = np.unwrap(np.arctan2(east, out))
    return thrice(np.c_[centre[0] + np.degrees(turn), np.degrees(np.arcsin(up.clip(-1, 1)))])


def draw_map(ax: Axes) -> None:
    line(ax, thrice(coastline()), {"color": "#aab4bf", "lw": 0.6, "zorder": 1})
    ax.xaxis.set_major_formatter(lambda x, _: _degrees((x + 180) % 360 - 180, "WE"))
    ax.yaxis.set_major_formatter(lambda y, _: _degrees(y, "SN") if abs(y) <= 90 else "")


def _degrees(value: float, sides: str) -> str:
    value = round(float(value), 7)
    return f"{abs(value):.9g}°" + ("" if abs(value) in (0, 180) else sides[value > 0])
