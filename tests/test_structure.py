import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

import optics_teach as ot

LAYERS = ["algorithms", "data", "drawing", "exercises", "widgets"]
# The first layer that may import each library.
LIBRARIES = {
    "matplotlib": "drawing",
    "IPython": "exercises",
    "ipywidgets": "widgets",
    "anywidget": "widgets",
}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_up_the_layers(layer):
    files = list((Path(ot.__file__).parent / layer).glob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                names = [node.module] if node.module else [alias.name for alias in node.names]
            else:
                continue
            for top in (name.split(".")[0] for name in names):
                assert top != "optics_teach", file
                if (needed := LIBRARIES.get(top, top)) in LAYERS:
                    assert LAYERS.index(needed) <= LAYERS.index(layer), (file, top)


def test_a_first_run_loads_no_heavy_library():
    code = (
        "import sys, optics_teach as ot; list(ot.optics(ot.datasets.ten_points()).steps());"
        "print(sorted({'pandas', 'sklearn', 'matplotlib', 'ipywidgets'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


DATASETS = [
    name
    for name, value in vars(ot.datasets).items()
    if getattr(value, "__module__", "") == ot.datasets.__name__ and name[0] != "_"
]


@pytest.mark.parametrize("name", [name for name in ot.__all__ if name != "datasets"] + DATASETS)
def test_every_public_name_has_an_example_and_is_in_the_reference(name):
    assert ">>>" in getattr(ot.datasets if name in DATASETS else ot, name).__doc__
    assert f"{name}(" in (Path(__file__).parents[1] / "docs/reference.md").read_text("utf-8")


def test_no_imports_go_in_a_circle():
    package, needs = Path(ot.__file__).parent, {}
    for file in package.rglob("*.py"):
        needs[file] = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                home = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                homes = [home, *(home / alias.name for alias in node.names)]
                needs[file] |= {each.with_suffix(".py") for each in homes}
    assert package / "algorithms/optics_walk.py" in needs[package / "algorithms/optics.py"]
    graphlib.TopologicalSorter(needs).prepare()


def test_an_editor_sees_the_public_names(tmp_path):
    (tmp_path / "mine.py").write_text("import optics_teach as ot\not.optics([1]).cutt(1)\n")
    command = [sys.executable, "-m", "mypy", tmp_path / "mine.py"]
    found = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert '"OpticsRun" has no attribute "cutt"' in found.stdout
