"""Run the lessons, store their outputs, and draw the README's animation: `make lessons`."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import optics_teach as ot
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


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(ROOT.glob("notebooks/*.ipynb")):
        print(path.name, flush=True)
        store(path)
    run = ot.optics(ot.datasets.ten_points(), eps=3, min_pts=2, count_self=False)
    ot.OpticsStepper(run).save(ROOT / "docs/ten_points.gif", seconds=1.5, overwrite=True)
