"""Every other thing that users call, on a small input and on a large one."""

import subprocess
import sys
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import optics_teach as ot

from .common import goal, heading, ms, row, seconds, uniform


def drawn(plot, *arguments, **options):
    figure = Figure()
    plot(*arguments, ax=figure.add_subplot(), **options)
    figure.savefig(BytesIO(), format="png")


def opened(kind, *arguments, **options):
    """All the Python that a cell with a widget runs: its stored picture, and its first scenes."""
    widget = kind(*arguments, **options)
    widget._repr_mimebundle_()
    widget.close()


def calls(n, folder):
    array, eps = uniform(n)
    points = ot.Points(array)
    run, clusters = ot.optics(points, eps, 10), ot.dbscan(points, eps, 10)
    answer = run.ordering, run.reachability_list, run.core_distance_list
    slip = np.r_[run.reachability_list[:-1], 99]
    stepper = ot.OpticsStepper(run, step=run.last_step // 2)
    save = partial(stepper.save, overwrite=True)
    return {
        "Points": partial(ot.Points, array),
        "standardized": points.standardized,
        "steps, the first 800": lambda: [
            s.message for s, _ in zip(run.steps(), range(800), strict=False)
        ],
        "table": run.table,
        "cut": partial(run.cut, eps / 2),
        "clusters": run.clusters,
        "xi": run.xi,
        "chain": partial(clusters.chain, 0, n - 1),
        "common_core": partial(clusters.common_core, 0, n - 1),
        "k_distances": partial(ot.k_distances, points, 10),
        "grid_search, 4 settings": partial(ot.grid_search, points, [eps / 3, eps / 2], [4, 8]),
        "check_order, right": partial(ot.check_order, run, *answer),
        "check_order, wrong at the end": partial(ot.check_order, run, run.ordering, slip),
        "plot_points": partial(drawn, ot.plot_points, run, cut=eps / 2),
        "plot_reachability": partial(drawn, ot.plot_reachability, run, cut=eps / 2),
        "plot_k_distances": partial(drawn, ot.plot_k_distances, points, 10),
        "plot_density": partial(drawn, ot.plot_density, points, 10),
        "save, PNG": partial(save, folder / "a.png"),
        "save, SVG": partial(save, folder / "a.svg"),
        "save, GIF of 10 steps": partial(save, folder / "a.gif", range(10)),
        "save, PDF of 10 steps": partial(save, folder / "a.pdf", range(10)),
        "save, HTML of 100 steps": partial(save, folder / "a.html", range(100)),
        "opening OpticsStepper": partial(opened, ot.OpticsStepper, run, stepper.step),
        "opening DbscanStepper": partial(opened, ot.DbscanStepper, clusters, n // 2),
        "opening DefinitionsTour": partial(opened, ot.DefinitionsTour, clusters, "connected"),
        "opening ParameterExplorer": partial(opened, ot.ParameterExplorer, clusters),
        "opening DistanceExplorer": partial(opened, ot.DistanceExplorer, run),
        "opening ReachabilityExplorer": partial(opened, ot.ReachabilityExplorer, run),
        "a new run, and opening TreeExplorer": lambda: opened(
            ot.TreeExplorer, ot.optics(run.points, run.eps, 10)
        ),
        "opening XiStepper": partial(opened, ot.XiStepper, run.xi()),
        "opening PointEditor": partial(opened, ot.PointEditor, points),
    }


def files(folder):
    heading("Files", "call", "1,000 rows", "20,000 rows", "200,000 rows", "200,000 ÷ 20,000")
    times = {"save_points": [], "load_points": []}
    for n in (1_000, 20_000, 200_000):
        points = ot.Points(uniform(n)[0].round(6), names=[f"site {k}" for k in range(n)])
        file = folder / "points.csv"
        times["save_points"].append(seconds(partial(ot.save_points, points, file, overwrite=True)))
        times["load_points"].append(seconds(partial(ot.load_points, file)))
    for name, taken in times.items():
        row(name, *map(ms, taken), goal(taken[2] / taken[1], most=15))


def once(folder):
    heading("Commands and exercises", "call", "time")

    def command(*words):
        return partial(subprocess.run, words, check=True, capture_output=True)

    launcher = Path(sys.executable).with_name("optics-teach")
    first_run = "import optics_teach as ot; ot.optics(ot.datasets.ten_points())"
    work = {
        "`import optics_teach`, with starting Python": command(
            sys.executable, "-c", "import optics_teach"
        ),
        "the same, and a first `optics`": command(sys.executable, "-c", first_run),
        "`optics-teach --copy-only`": command(launcher, folder / "course", "--copy-only"),
        "`worksheets`, 4 problems": partial(ot.worksheets, folder / "w.pdf", overwrite=True),
    }
    for name, call in work.items():
        row(name, ms(seconds(call)))
    for kind in ("dbscan", "distances", "walk", "cut"):
        times = [seconds(partial(ot.problem, kind, 1 + seed % 3, seed)) for seed in range(30)]
        row(f"`problem({kind!r})`, the slowest of 30", ms(max(times)))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        heading("Functions, about 40 neighbours each", "call", "300 points", "20,000 points")
        small, large = calls(300, folder), calls(20_000, folder)
        for name in small:
            row(name, ms(seconds(small[name])), ms(seconds(large[name])))
        files(folder)
        once(folder)
