"""How good the default clusters are, on generated sets whose true groups are known."""

import warnings
from functools import partial

import numpy as np
from sklearn.cluster import HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score

import optics_teach as ot

from .common import blobs, goal, heading, ms, row, seconds, uniform


def spread_out(random, count, dimensions, gap):
    """Centres that are at least `gap` apart."""
    side, centres = 1.8 * gap * count ** (1 / dimensions), []
    while len(centres) < count:
        centre = random.uniform(0, side, dimensions)
        if all(np.linalg.norm(centre - other) >= gap for other in centres):
            centres.append(centre)
    return centres


def groups(random, count, sizes, dimensions=2, spreads=(1, 1), stretch=0, gap=(4.5, 8)):
    parts = []
    for centre in spread_out(random, count, dimensions, random.uniform(*gap) * spreads[1]):
        size = round(np.exp(random.uniform(*np.log(sizes))))
        shape = np.eye(dimensions) + stretch * random.normal(size=(dimensions, dimensions))
        parts.append(
            centre + random.uniform(*spreads) * random.normal(size=(size, dimensions)) @ shape
        )
    return parts


def curves(random, kind):
    count, parts = random.integers(2, 5), []
    for k in range(count):
        t = random.uniform(0, 1, random.integers(200, 500))
        if kind == "rings":
            place = (k + 1) * np.exp(2j * np.pi * t)
        elif kind == "spirals":
            place = (1 + 4 * t) * np.exp(2j * np.pi * (0.8 * t + k / count))
        else:
            place = 8 * t + 1j * (1.6 * k + np.sin(8 * t))
        parts.append(np.c_[place.real, place.imag] + random.normal(0, 0.09, (len(t), 2)))
    return parts


FAMILIES = {
    "2 to 6 blobs": lambda r: groups(r, r.integers(2, 7), (80, 500)),
    "10 to 40 blobs": lambda r: groups(r, r.integers(10, 41), (20, 80)),
    "touching blobs": lambda r: groups(r, r.integers(3, 12), (100, 300), gap=(3, 4)),
    "unequal sizes": lambda r: groups(r, r.integers(3, 8), (20, 1_200)),
    "unequal densities": lambda r: groups(r, r.integers(3, 8), (80, 300), spreads=(0.15, 1)),
    "stretched": lambda r: groups(r, r.integers(3, 8), (80, 400), stretch=0.6),
    "3 to 30 dimensions": lambda r: groups(r, r.integers(2, 9), (40, 300), r.integers(3, 31)),
    "rounded": lambda r: [2 * part for part in groups(r, r.integers(2, 7), (150, 600))],
    "flat squares": lambda r: [
        centre + r.uniform(-1.1, 1.1, (r.integers(150, 500), 2))
        for centre in spread_out(r, r.integers(2, 7), 2, 3.2)
    ],
    "rings": partial(curves, kind="rings"),
    "spirals": partial(curves, kind="spirals"),
    "waves": partial(curves, kind="waves"),
}


def labelled_sets(family, seed=0, count=4):
    """Every second set also has a tenth more points, scattered. Those are not scored."""
    for k in range(count):
        random = np.random.default_rng([seed, k, len(family)])
        parts = FAMILIES[family](random)
        points, truth = np.vstack(parts), np.repeat(range(len(parts)), list(map(len, parts)))
        size = (k % 2 * len(points) // 10, points.shape[1])
        points = np.vstack([points, random.uniform(points.min(0), points.max(0), size)])
        yield points.round() if family == "rounded" else points, truth


def shapeless_sets(seed=0, count=60):
    random = np.random.default_rng(seed)
    for k in range(count):
        size = (random.choice([100, 300, 1_000, 3_000]), random.choice([1, 2, 2, 2, 3, 8]))
        yield random.normal(size=size) if k % 2 else random.uniform(size=size)


METHODS = {
    "`clusters()`": lambda points: ot.optics(points).clusters().labels,
    "`xi()`": lambda points: ot.optics(points).xi().labels,
    "scikit-learn's HDBSCAN": lambda points: HDBSCAN(copy=True).fit_predict(points),
    "scikit-learn's OPTICS": lambda points: OPTICS().fit_predict(points),
}


def index(truth, labels):
    """A point in no cluster is a group of its own: noise is not one more cluster."""
    labels = labels[: len(truth)]
    return adjusted_rand_score(truth, np.where(labels < 0, -1 - np.arange(len(labels)), labels))


def main():
    warnings.simplefilter("ignore", RuntimeWarning)  # scikit-learn's, on duplicates
    heading("Adjusted Rand index with every default, four sets of each kind", "sets", *METHODS)
    table = []
    for family in FAMILIES:
        scores = [
            [index(truth, method(points)) for method in METHODS.values()]
            for points, truth in labelled_sets(family)
        ]
        table.append(np.mean(scores, axis=0))
        row(family, *(f"{score:.2f}" for score in table[-1]))
    means = np.mean(table, axis=0)
    row("**mean**", *(f"{score:.2f}" for score in means))
    single = [
        [method(points).max() == 0 for method in METHODS.values()] for points in shapeless_sets()
    ]
    row("one blob or uniform noise: one cluster", *(f"{s:.0%}" for s in np.mean(single, axis=0)))
    print(f"\n`clusters()` is ahead of HDBSCAN by {goal(means[0] - means[2], least=0.1, unit='')}.")
    heading(
        "Clusters from a run of 200,000 points", "points", "run", "`clusters()` ÷ run", "`xi()`"
    )
    for name, points, eps in [("uniform", *uniform(200_000)), ("blobs", blobs(200_000), 0.05)]:
        run, whole = ot.optics(points, eps), seconds(partial(ot.optics, points, eps), 1)
        row(
            name,
            ms(whole),
            goal(seconds(run.clusters) / whole, most=0.2, unit=""),
            ms(seconds(run.xi)),
        )
