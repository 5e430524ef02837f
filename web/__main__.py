"""`make site`: build the web edition from the notebooks, as static files in build/site."""

import hashlib
import importlib.metadata
import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import matplotlib
import nbformat

from optics_teach.drawing.to_browser import viewer_script, viewer_style

from .cells import Cell, read_cells
from .pages import counted, prose, write_page

WEB, ROOT = Path(__file__).parent, Path(__file__).parents[1]
TOOLS = ROOT / "build" / "tools"
NUMPY = "numpy==2.6.0"
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
PYODIDE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
]
PURE_PYTHON = ["charset_normalizer", "et_xmlfile", "lazy_loader", "openpyxl", "tqdm", "traitlets"]
FRONT_PICTURE = """import optics_teach as ot

ot.OpticsStepper(ot.optics(ot.datasets.ten_points(), eps=3, min_pts=3), step=18)"""


def fetch_tools() -> None:
    """Pyodide, numpy and the code editor, at their pinned versions. They are fetched once."""
    wanted, stamp = (WEB / "package.json").read_text() + NUMPY, TOOLS / "fetched"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not (npm := shutil.which("npm")):
        sys.exit("The web edition needs npm, which comes with Node.js. Install it, and try again.")
    shutil.rmtree(TOOLS, ignore_errors=True)
    TOOLS.mkdir(parents=True)
    shutil.copy(WEB / "package.json", TOOLS)
    subprocess.run([npm, "install", "--no-audit", "--no-fund"], cwd=TOOLS, check=True)
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", *PLATFORM, NUMPY]
    subprocess.run([sys.executable, "-m", "pip", *download], cwd=TOOLS, check=True)
    stamp.write_text(wanted)


def write_python(folder: Path) -> dict[str, str | int]:
    """All that the worker loads. Returns what it needs to know of that."""
    folder.mkdir()
    for name in PYODIDE:
        shutil.copy(TOOLS / "node_modules" / "pyodide" / name, folder)
    (wheel,) = TOOLS.glob("numpy-*.whl")
    with zipfile.ZipFile(wheel) as whole, _archive(folder / wheel.name) as slim:
        for name in whole.namelist():
            if not re.search(r"/tests/|_tests\.|\.(pyi|h|a)$", name):
                slim.writestr(name, whole.read(name))
    with _archive(folder / "course.zip") as archive:
        for package in ["optics_teach", *PURE_PYTHON]:
            home = Path(importlib.util.find_spec(package).origin).parent
            for file in sorted(home.rglob("*")):
                if file.suffix in (".py", ".pyi", ".csv", ".txt", ".js", ".css"):
                    archive.write(file, file.relative_to(home.parent))
        for package in PURE_PYTHON:
            for file in importlib.metadata.files(package) or []:
                if re.search("LICEN[CS]E|COPYING", file.name):
                    archive.write(file.locate(), f"licences/{package}/{file.name}")
        archive.write(WEB / "host.py", "host.py")
        archive.write(WEB / "anywidget_in_a_page.py", "anywidget.py")
    fetched = [file for file in folder.iterdir() if file.suffix != ".mjs"]
    return {"numpy": wheel.name, "bytes": sum(file.stat().st_size for file in fetched)}


def _archive(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)


def write_scripts(site: Path, python: dict[str, str | int]) -> str:
    """The page's own files, in a folder that is named after its content, so that no browser mixes
    two builds. Returns its name."""
    folder = site / "static"
    shutil.copytree(WEB / "static", folder)
    (folder / "viewer.js").write_text(viewer_script(), "utf-8")
    (folder / "viewer.css").write_text(viewer_style(), "utf-8")
    (folder / "built.js").write_text(f"export default {json.dumps(python)};\n")
    shutil.move(site / "python" / "course.zip", folder)
    esbuild = shutil.which("esbuild", path=TOOLS / "node_modules" / ".bin")
    bundle = [esbuild, "--bundle", "--minify", "--format=esm", f"--outfile={folder / 'editor.js'}"]
    source = (WEB / "static" / "editor.js").read_bytes()
    subprocess.run([*bundle, "--log-level=warning"], cwd=TOOLS, input=source, check=True)
    content = b"".join(file.read_bytes() for file in sorted(folder.iterdir()))
    return folder.rename(site / f"static-{hashlib.sha256(content).hexdigest()[:10]}").name


def write_pages(site: Path, static: str) -> None:
    skills = dict(
        re.findall(
            r"\((?:notebooks/)(\w+)\.ipynb\) \| (.*) \|", (ROOT / "README.md").read_text("utf-8")
        )
    )
    course = []
    for file in sorted(ROOT.glob("notebooks/*.ipynb")):
        shutil.copy(file, site)
        cells = read_cells(nbformat.read(file, as_version=4), file.name[:2])
        title = cells[0].source.split("\n")[0].lstrip("# ")
        entry = {"name": file.stem, "title": title, "skill": skills[file.stem], "cells": cells}
        course.append(entry | {"exercises": counted(cells)})
    for lesson, before, after in zip(course, [None, *course], [*course[1:], None], strict=False):
        context = {"title": lesson["title"], "before": before, "after": after, "static": static}
        write_page(site, lesson["name"], lesson["cells"], **context)
    glossary = re.search(
        r"(?s)## Glossary.*?(?=\n## |\Z)", "\n".join(c.source for c in course[0]["cells"])
    )
    front = [Cell("widget", FRONT_PICTURE, key="front.walk")]
    write_page(site, "index", front, static=static, course=course, glossary=prose(glossary[0]))


def build(target: Path) -> None:
    """The site is made beside its target, which is replaced only when all has gone well."""
    fetch_tools()
    matplotlib.use("Agg")
    if target.exists() and any(target.iterdir()) and not (target / "python" / PYODIDE[0]).exists():
        sys.exit(f"{target} holds other files than a built site. Name another folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, chdir(scratch):
        site = Path(scratch, "site")
        (site / "pictures").mkdir(parents=True)
        static = write_scripts(site, write_python(site / "python"))
        with redirect_stdout(StringIO()):
            write_pages(site, static)
        shutil.rmtree(target, ignore_errors=True)
        site.rename(target)


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else ROOT / "build" / "site").resolve()
    build(folder)
    print(f"The site is in {folder}. To look at it: python -m http.server -b 127.0.0.1 -d {folder}")
