"""The two algorithms beside scikit-learn and R, their growth, and their memory."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from sklearn.cluster import DBSCAN, OPTICS
from sklearn.datasets import load_digits, make_blobs

import optics_teach as ot

from .common import blobs, goal, heading, ms, row, seconds, uniform

MIN_PTS = 10
R = """
x <- as.matrix(read.table("{file}"))
once <- function() system.time(dbscan::optics(x, eps = {eps}, minPts = {k}))[["elapsed"]]
cat(min(replicate({repeats}, once())))
"""
PEAK = """
import resource, sys, numpy as np, optics_teach as ot
from sklearn.cluster import DBSCAN
def peak():
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
X = np.random.default_rng(0).random((12_000, 2))
ot.optics(X[:9]), ot.dbscan(X[:9], 1)
before = peak()
{work}
print((peak() - before) / 1e6)
"""


def r_seconds(points, eps):
    """Timed inside R, so that starting it and reading the points do not count."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/points", points)
        radius, repeats = ("Inf", 2) if eps == np.inf else (eps, 3)
        script = R.format(file=f"{folder}/points", eps=radius, k=MIN_PTS, repeats=repeats)
        done = subprocess.run(["Rscript", "-e", script.strip()], capture_output=True, text=True)
    return float(done.stdout) if done.returncode == 0 else None


def seven_blobs():
    return make_blobs(50_000, centers=7, cluster_std=0.3, random_state=0)[0]


def against_peers():
    heading("OPTICS, MinPts 10", "points, ε", "ours", "scikit-learn ÷ ours", "R's dbscan")
    cases = [
        ("2,000, ∞", blobs(2_000), np.inf, 3),
        ("2,000, about 40 neighbours", *uniform(2_000), None),
        ("10,000, ∞", blobs(10_000), np.inf, 5),
        ("50,000, about 40 neighbours", *uniform(50_000), None),
        ("50,000 in seven blobs, 0.11", seven_blobs(), 0.11, None),
        ("the 1,797 digits, ∞", load_digits().data, np.inf, None),
    ]
    for name, points, eps, beats_r in cases:
        ours, sklearn, r = seconds(partial(ot.optics, points, eps, MIN_PTS)), "", ""
        if len(points) <= 2_000:
            theirs = seconds(partial(OPTICS(min_samples=MIN_PTS, max_eps=eps).fit, points))
            sklearn = goal(theirs / ours, least=25)
        if beats_r or len(points) == 50_000:
            theirs = shutil.which("Rscript") and r_seconds(points, eps)
            if not theirs:
                r = "not run: no Rscript with the dbscan package on the PATH"
            elif beats_r:
                r = f"R ÷ ours: {goal(theirs / ours, least=beats_r)}"
            else:
                r = f"ours ÷ R: {goal(ours / theirs, most=5)}"
        row(name, ms(ours), sklearn, r)
    heading("DBSCAN, about 40 neighbours", "points", "ours", "scikit-learn ÷ ours")
    for n in (300, 50_000):
        points, eps = uniform(n)
        ours = seconds(partial(ot.dbscan, points, eps, MIN_PTS))
        theirs = seconds(partial(DBSCAN(eps, min_samples=MIN_PTS).fit, points))
        row(f"{n:,}", ms(ours), f"{theirs / ours:.2g}x")


def shapes(n):
    """Inputs that nothing was tuned to, each with about the same neighbourhood at any n."""
    random, side = np.random.default_rng(3), round(n**0.5)
    square, eps = uniform(n)
    globe = np.c_[np.degrees(np.arcsin(random.uniform(-1, 1, n))), random.uniform(-180, 180, n)]
    clumps = random.normal(size=(n // 40, 16)).repeat(40, axis=0) * 10
    return {
        "a square": (square, eps),
        "a line": (np.arange(n), 20),
        "a grid": (np.indices((side, side)).reshape(2, -1).T / 10, 0.35),
        "40 copies of each": (square[: n // 40].repeat(40, axis=0), eps),
        "16 dimensions": (random.permutation(clumps + random.normal(size=(n, 16))), 8),
        "the globe": (ot.Points(globe, metric="haversine"), 2 * 6371 * (40 / n) ** 0.5),
    }


def growth():
    columns = ("OPTICS, 5,000", "50,000 ÷ 5,000", "DBSCAN, 5,000", "50,000 ÷ 5,000")
    heading(
        "Ten times the points, about 40 neighbours each", "points on", *columns, "distances a point"
    )
    small, large = shapes(5_000), shapes(50_000)
    for name in small:
        cells = []
        for algorithm in (ot.optics, ot.dbscan):
            few, many = (seconds(partial(algorithm, *s[name], MIN_PTS)) for s in (small, large))
            cells += [ms(few), goal(many / few, most=20)]
        each = [ot.dbscan(*s[name]).distance_evaluations / len(s[name][0]) for s in (small, large)]
        row(name, *cells, "{:,.0f} and {:,.0f}".format(*each))


def memory():
    heading("Peak memory, 12,000 mutual neighbours", "call", "grows by")
    for work in ("ot.optics(X)", "ot.optics(X, 2)", "ot.dbscan(X, 2)", "DBSCAN(2).fit(X)"):
        # Through a shell, because a direct child starts with this process's own peak.
        command = ["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", PEAK.format(work=work)]
        done = subprocess.run(command, capture_output=True)
        size = float(done.stdout)
        row(f"`{work}`", goal(size, most=150, unit=" MB") if "ot." in work else f"{size:,.0f} MB")


def main():
    against_peers()
    growth()
    memory()
