"""Flat places for points that are on the globe, in many dimensions, or known only by distances."""

import numpy as np

from ..algorithms.arrays import Floats
from ..algorithms.distances import EARTH_RADIUS
from ..algorithms.points import Points

LANDMARKS = 300


def project(points: Points) -> Floats:
    """Two dimensions that keep the distances as well as they can."""
    array = np.asarray(points)
    if points.metric == "table":
        # Classical scaling of a few landmarks; the others are placed by their distances to those.
        landmarks = np.arange(0, len(array), len(array) // LANDMARKS + 1)
        products = -(array[:, landmarks] ** 2) / 2
        products -= products[landmarks].mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        values, vectors = np.linalg.eigh(products[landmarks])
        real = values > 1e-9 * values.max()
        xy = (products @ vectors[:, real] / np.sqrt(values[real]))[:, ::-1][:, :2]
    else:  # the two principal components
        if points.metric == "cosine":  # only the directions count
            array = array / np.linalg.norm(array, axis=1, keepdims=True)
        centred = array - array.mean(axis=0)
        xy = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    xy = np.pad(xy, ((0, 0), (0, 2 - xy.shape[1])))
    return np.where(xy[0] > 0, -xy, xy)  # the sign is arbitrary, so fix it


def western_edge(longitudes: Floats) -> float:
    """Where to slit the globe: in the widest gap, so that no cluster is torn by the date line."""
    east = np.sort(longitudes % 360)
    gaps = np.diff(east, append=east[0] + 360)
    return float(east[gaps.argmax()] + gaps.max() / 2) % 360 - 360


def circle_on_map(centre: Floats, km: float) -> Floats:
    """The longitudes and latitudes that are `km` from a centre. Near a pole this is not round."""
    latitude, arc = np.radians(centre[1]), km / EARTH_RADIUS
    bearing = np.linspace(0, 2 * np.pi, 181)
    north, east = np.sin(arc) * np.cos(bearing), np.sin(arc) * np.sin(bearing)
    up = np.sin(latitude) * np.cos(arc) + np.cos(latitude) * north
    out = np.cos(latitude) * np.cos(arc) - np.sin(latitude) * north
    turn = np.unwrap(np.arctan2(east, out))
    return np.c_[centre[0] + np.degrees(turn), np.degrees(np.arcsin(up.clip(-1, 1)))]
