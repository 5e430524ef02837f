"""Inputs, a stopwatch and a table, for all the benchmarks."""

import time

import numpy as np


def blobs(n, seed=1):
    random = np.random.default_rng(seed)
    centres, spreads = random.uniform(0, 20, (6, 2)), random.uniform(0.4, 1.6, (6, 1))
    which = random.integers(6, size=n)
    return centres[which] + spreads[which] * random.normal(size=(n, 2))


def uniform(n, neighbours=40):
    """Points in a square, and the ε that gives each about this many neighbours."""
    return np.random.default_rng(2).random((n, 2)), (neighbours / n / np.pi) ** 0.5


def seconds(work, repeats=3, patience=3):
    """The best of a few runs. Slow work is run once."""
    times = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def ms(time_taken):
    value = 1000 * time_taken
    return f"{value:,.0f} ms" if value >= 10 else f"{value:.2g} ms"


def goal(value, least=0, most=np.inf, unit="x"):
    """A figure, and whether it meets its goal."""
    target = f"≥ {least}" if least else f"≤ {most}"
    shown = f"{value:.0f}" if value >= 20 else f"{value:.2g}" if value < 1 else f"{value:.1f}"
    return f"{shown}{unit} ({'goal' if least <= value <= most else 'MISSED'} {target})"
