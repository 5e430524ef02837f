"""Run the lessons, store their outputs, and draw the README's animation: `make lessons`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient

import optics_teach as ot
from optics_teach.drawing.page import write_slides
from optics_teach.drawing.scene import Scene
from optics_teach.server import VIEW

ROOT = Path(__file__).parents[1]
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}


def store(path: Path) -> None:
    lesson = nbformat.read(path, as_version=4)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    NotebookClient(lesson, kernel_name="python3", **options).execute()
    lesson.metadata = nbformat.from_dict(METADATA)  # and nothing of this machine's
    for output in (output for cell in lesson.cells for output in cell.get("outputs", [])):
        output.get("data", {}).pop(VIEW, None)  # no kernel will hold these widgets again
    nbformat.write(lesson, path)


def rising_cut() -> Iterator[Scene]:
    """Three knots appear and merge into a town, and then a cloud joins them."""
    explorer = ot.ReachabilityExplorer(ot.optics(ot.datasets.nested(), min_pts=10), simple=True)
    for cut in np.geomspace(0.25, 2.4, 28).round(2):
        explorer.cut = cut
        yield explorer.scene()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(ROOT.glob("notebooks/*.ipynb")):
        print(path.name, flush=True)
        store(path)
    if not sys.argv[1:]:
        write_slides(rising_cut(), ROOT / "docs/rising_cut.gif", seconds=0.35)
