"""Two dimensions for points that have more, or that have no coordinates at all."""

import numpy as np

from ..algorithms.arrays import Floats
from ..algorithms.points import Points

LANDMARKS = 300


def project(points: Points) -> Floats:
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
