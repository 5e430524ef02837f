"""Classes that are known beforehand, such as species: a colour and a shape for each name."""

from collections import Counter
from typing import Any

import numpy as np

from ..algorithms.formatting import shortened
from ..algorithms.run import Ordering
from .reachability import bars
from .scatter import Plane
from .scene import Key, Marks
from .style import CLASSES


def is_text(labels: Any) -> bool:
    return np.iterable(labels) and any(isinstance(label, str) for label in labels)


class Classes:
    """The largest ten are numbered as they first appear. The rest, and blanks, are −1."""

    def __init__(self, names: Any, n: int) -> None:
        if isinstance(names, str | dict) or np.shape(names) != (n,):
            raise ValueError(
                f"The classes must hold one name for each of the {n:,} points, by row."
            )
        texts = [str(name).strip() for name in names]
        sizes = Counter(text for text in texts if text not in ("", "None", "nan", "<NA>"))
        largest = dict(sizes.most_common(CLASSES))
        numbers = {text: k for k, text in enumerate(text for text in sizes if text in largest)}
        self.names, self.numbers = list(numbers), np.array([numbers.get(t, -1) for t in texts])
        self.key = [(shortened(name), f"class {k}") for name, k in numbers.items()]
        if (self.numbers < 0).any():
            self.key.append(("other" if len(sizes) > CLASSES else "unknown", "untouched"))

    def points(self, plane: Plane, about: str) -> tuple[list[Marks], Key]:
        """`about` is what pointing says, with {role} where the class goes."""
        marks = [plane.dots("untouched", self.numbers < 0, about.replace("{role}", "no colour"))]
        for k, name in enumerate(self.names):
            words = about.replace("{role}", name.replace("{", "{\u200b"))  # a name is no template
            marks.append(plane.dots(f"class {k}", self.numbers == k, words))
        return [*marks, *plane.names], self.key

    def bars(self, run: Ordering) -> list[Marks]:
        marks = []
        for k in range(-1, len(self.names)):
            look = ("noise bar", None) if k < 0 else ("bar", k)
            marks += bars(run.position, run.reachability, np.flatnonzero(self.numbers == k), *look)
        return marks
