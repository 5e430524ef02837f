"""Problems in reading: which points, or which settings, made which reachability plot."""

import re
from functools import partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import Floats
from ..algorithms.formatting import count, number, setting
from ..algorithms.optics import OpticsRun
from ..algorithms.points import Points
from ..drawing.scene import Axis, Plot
from .answers import labelled, number_list, read_number
from .pictures import bars_plot, points_plot
from .problems import Draw, Part, Problem

VIEW = 9  # every scatter plot reaches this far from the origin


class Disc(NamedTuple):
    """Points spread evenly over a disc, whose centre is given by its distance and direction."""

    distance: float
    degrees: float
    radius: float = 1.5
    size: int = 40


class Layout(NamedTuple):
    discs: list[Disc]
    looks: str
    sign: str  # what its plot shows, and no other plot of its level does


def _ring(n: int, distance: float = 5) -> list[Disc]:
    return [Disc(distance, 360 * k / n, size=120 // n) for k in range(n)]


STRAYS = [Disc(7.5, degrees, 0, 1) for degrees in (55, 90, 125, 235, 270, 305)]
NEAR_AND_FAR = [Disc(5.5, -28), Disc(5.5, 28), Disc(5.5, 180)]
LAYOUTS = {
    1: [
        Layout([Disc(0, 0, 3, 120)], "one cluster", "one valley"),
        Layout(_ring(2), "two clusters", "two valleys"),
        Layout(_ring(3), "three clusters", "three valleys"),
        Layout(_ring(4), "four clusters", "four valleys"),
    ],
    2: [
        Layout(_ring(2), "two like clusters", "two like valleys with one wall between them"),
        Layout(
            [Disc(5, 0, 0.9, 60), Disc(4, 180, 3.6, 60)],
            "a tight cluster and a loose one",
            "two valleys of one width, with a low floor and a high one",
        ),
        Layout(
            [Disc(5, 0, 1.2, 24), Disc(4, 180, 2.4, 96)],
            "a small cluster and a large one, equally dense",
            "a narrow valley and a wide one, with equally low floors",
        ),
        Layout(
            [Disc(4, 0, size=57), Disc(4, 180, size=57), *STRAYS],
            "two like clusters and six outliers",
            "two like valleys, and several tall bars",
        ),
    ],
    3: [
        Layout(_ring(3), "three like clusters, evenly apart", "three like valleys and like walls"),
        Layout(
            NEAR_AND_FAR,
            "three like clusters, two of them close together",
            "three like valleys, with a low wall and a high one",
        ),
        Layout(
            [Disc(5.5, 0, 0.8), Disc(5.5, 120, 0.8), Disc(5, 240, 3.2)],
            "two tight clusters and a loose one",
            "three valleys of one width, with two low floors and a high one",
        ),
        Layout(
            [Disc(5.5, 0, 3.2), Disc(5.5, 120, 3.2), Disc(5.5, 240, 0.8)],
            "one tight cluster and two loose ones",
            "three valleys of one width, with one low floor and two high ones",
        ),
        Layout(
            [Disc(5.5, 0, 1.1, 20), Disc(5.5, 120, 1.1, 20), Disc(5, 240, 2.2, 80)],
            "two small clusters and a large one, equally dense",
            "two narrow valleys and a wide one",
        ),
    ],
}
# By level: the choices of ε and of MinPts, counting the point itself. For NEAR_AND_FAR, 1.6 is
# under both walls, 4 lies between them, and 10 is above both.
SETTINGS: dict[int, list[tuple[float, int]]] = {
    1: [(1.6, 5), (4, 5), (10, 5)],
    2: [(10, 3), (10, 12), (10, 30)],
    3: [(4, 3), (4, 25), (10, 3), (10, 25)],
}


def scattered(discs: list[Disc], random: np.random.RandomState) -> Points:
    """Each disc is a jittered sunflower, which has no chance clumps to dig valleys of their own."""
    turn, parts = random.uniform(0, 360), []
    for distance, degrees, radius, size in discs:
        k = np.arange(size)
        flower = radius * np.sqrt((k + 0.5) / size) * np.exp(2.39996j * k)
        jitter = random.uniform(-0.45, 0.45, (size, 2)) @ [1, 1j] * radius / size**0.5
        parts.append(distance * np.exp(1j * np.radians(degrees + turn)) + flower + jitter)
    places = random.permutation(np.concatenate(parts))
    return Points(np.c_[places.real, places.imag].round(2))  # so no machine's last bit matters


class MatchProblem(Problem):
    """Run k has the label k and is drawn as plot `numbers[k]`. `signs` tell the plots apart."""

    why = "Every plot is matched."

    def __init__(
        self, draw: Draw, runs: list[OpticsRun], labels: list[str], signs: list[str]
    ) -> None:
        super().__init__(runs[0])
        self.runs, self.signs = runs, signs
        self.numbers: list[int] = (draw.random.permutation(len(runs)) + 1).tolist()
        parts = zip("abcd", labels, self.numbers, strict=False)
        self.ask(**{k: Part(label, str(n), partial(self._plot, n)) for k, label, n in parts})
        self.form = f"check({', '.join(f'{k}=...' for k in self.boxes)})  # each a plot's number"

    @property
    def plots(self) -> list[Plot]:
        lists = [run.reachability_list for run in self.runs]
        highest = max(bars[bars < inf].max() for bars in lists)
        heights = Axis(0, 1.05 * highest, "reachability", endless=True)
        return [
            bars_plot(lists[k], len(lists[k]), heights, f"plot {self.numbers[k]}")
            for k in np.argsort(self.numbers)
        ]

    def spread(self, answer: Any) -> list[Any]:
        if isinstance(answer, str):
            answer = re.sub(r"(?i)plots?|points", "", answer)
        return labelled(answer, list(self.boxes), r"\b([a-d])(?![a-z])\)?") or number_list(answer)

    def _plot(self, right: int, answer: Any) -> str | None:
        given = read_number(
            re.sub(r"(?i)plot|#", "", answer) if isinstance(answer, str) else answer
        )
        if given not in self.numbers:
            return f"Give the number of a plot, from 1 to {len(self.runs)}."
        if given == right:
            return None
        return f"Plot {given:.0f} shows {self.signs[self.numbers.index(int(given))]}. Look again."


class MatchPointsProblem(MatchProblem):
    clue = (
        "Count the valleys. A valley's width is its number of points, and its floor is low where "
        "they are dense. A wall is the least ε at which any point already visited reaches the next "
        "one. The valleys' order means nothing."
    )

    def __init__(self, draw: Draw) -> None:
        choices = LAYOUTS[draw.level]
        order = draw.random.permutation(len(choices))[: 3 if draw.level == 1 else 4]
        self.layouts = [choices[k] for k in order]
        runs = [draw.optics(scattered(x.discs, draw.random), inf, needed=5) for x in self.layouts]
        labels = [f"Points {letter}" for letter in "ABCD"[: len(runs)]]
        super().__init__(draw, runs, labels, [layout.sign for layout in self.layouts])

    def given(self) -> str:
        return (
            f"OPTICS was run on {len(self.runs)} sets of 120 points, with {self.run.density}. "
            "The sets are drawn on one scale, and so are the plots."
        )

    def task(self) -> str:
        return "Which plot goes with each set of points?"

    @property
    def plots(self) -> list[Plot]:
        return [*map(_scatter, self.runs, self.parts), *super().plots]

    def working(self) -> list[str]:
        return [
            f"{label}: plot {plot}. The set has {layout.looks}, and the plot shows {layout.sign}."
            for label, plot, layout in zip(self.parts, self.numbers, self.layouts, strict=True)
        ]


class MatchSettingsProblem(MatchProblem):
    clue = (
        "No bar but an undefined one is higher than ε, so a smaller ε turns walls into fresh "
        "starts. A larger MinPts raises every core distance, and so the floors."
    )

    def __init__(self, draw: Draw) -> None:
        points, choices = scattered(NEAR_AND_FAR, draw.random), SETTINGS[draw.level]
        runs = [draw.optics(points, *choices[k]) for k in draw.random.permutation(len(choices))]
        labels = [
            f"({letter}) ε = {setting(run.eps)}, MinPts = {run.min_pts}"
            for letter, run in zip("abcd", runs, strict=False)
        ]
        super().__init__(draw, runs, labels, [_description(run.reachability_list) for run in runs])

    def given(self) -> str:
        return (
            f"OPTICS was run {len(self.runs)} times on the same 120 points, with MinPts "
            f"{self.run.density.convention}. The plots are drawn on one scale."
        )

    def task(self) -> str:
        return f"Which plot did each setting make? {'; '.join(self.parts)}."

    def working(self) -> list[str]:
        matched = zip(self.parts, self.numbers, self.signs, strict=True)
        return [
            self.clue,
            *(f"{label}: plot {k}, which shows {sign}." for label, k, sign in matched),
        ]


def _scatter(run: OpticsRun, label: str) -> Plot:
    plot = points_plot(run.points)
    plot.name, plot.x = label, Axis(-VIEW, VIEW, label, "none")
    plot.y, plot.marks[0].scale = Axis(-VIEW, VIEW, "", "none"), 0.28
    return plot


def _description(bars: Floats) -> str:
    undefined, defined = count(int(np.sum(bars == inf)), "undefined bar"), bars[bars < inf]
    return f"{undefined}, and other bars from {number(defined.min())} to {number(defined.max())}"
