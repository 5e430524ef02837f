"""The web edition: how soon it is alive, how much it downloads, and how quickly it answers."""

import gzip
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

import optics_teach as ot

from ..browser.host import View
from ..browser.lab import CHROMIUM, open_browser, open_lab
from ..web.site import PAGES, Tab, open_site, press, write_code
from .common import goal, heading, ms, row
from .widgets import FRAME_RATE, STOPWATCH, latency, moving, pressing

LESSON = "05_ten_points"
FIRST = tuple(np.asarray(ot.datasets.nested())[0])
DRAGS = [
    ("the cut", "ot.ReachabilityExplorer(ot.optics(points), cut=0.4)", "plot", (9, 0.4), (9, 1)),
    ("ε", "ot.ParameterExplorer(ot.dbscan(points, 0.4, 10))", "plot", (100, 0.4), (100, 1.5)),
    ("the level", "ot.TreeExplorer(ot.optics(points))", "plot", (9, 0.4), (9, 1)),
    ("a point", "ot.PointEditor(points)", "points", FIRST, (8, 8)),
]
BARE = """<!doctype html><script type="module">
const source = `const { loadPyodide } = await import("${location.href}/../python/pyodide.mjs");
  const wheel = fetch("${location.href}/../python/NUMPY").then((file) => file.arrayBuffer());
  const python = await loadPyodide();
  python.unpackArchive(await wheel, "wheel");
  python.runPython("import numpy");
  postMessage("ready");`;
const script = URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
const worker = new Worker(script, {type: "module"});
worker.onmessage = ({ data }) => { document.documentElement.dataset.python = data };
</script>"""


def until(browser, url, selector, act=lambda page: None, repeats=3):
    """The median time from asking for a page, with an empty cache, until it holds an element."""
    times = []
    for _ in range(repeats):
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            page.goto(url, wait_until="commit")
            act(page)
            page.wait_for_function("s => document.querySelector(s)", arg=selector, timeout=90_000)
            times.append(time.perf_counter() - start)
    return median(times)


def step_once(page):
    page.locator(".optics-teach[data-step]").first.press("ArrowRight")


def starting(browser, site, scratch):
    with open_lab(browser, scratch) as lab:
        address = f"{lab.url}/lab/tree/{LESSON}.ipynb?reset&token={lab.token}"
        jupyter = until(browser, address, "body:not(:has(#jupyterlab-splash)) .jp-OutputArea img")
    first = until(browser, f"{site.url}{LESSON}.html", "[data-step='4']", step_once)
    row(
        "first step of the ten points",
        ms(first),
        f"JupyterLab opens it in {ms(jupyter)}",
        goal(first / jupyter, most=0.33),
    )
    (wheel,) = site.folder.glob("python/numpy-*")
    (site.folder / "bare.html").write_text(BARE.replace("NUMPY", wheel.name))
    ready = "[data-python=ready]"
    bare = until(browser, f"{site.url}bare.html", ready)
    times = {name: until(browser, f"{site.url}{name}.html", ready, repeats=1) for name in PAGES[1:]}
    slowest = max(times.values())
    row(
        "all live, the slowest lesson",
        ms(slowest),
        f"a bare Pyodide with numpy takes {ms(bare)}",
        goal(slowest / bare, most=2),
    )


def downloads(browser, site):
    sizes = []
    for name in PAGES:
        with browser.new_context(viewport={"width": 1366, "height": 15_000}) as context:
            site.asked.clear()
            Tab(context, site, name)
        files = {site.folder.parents[1] / path.lstrip("/") for path in site.asked}
        own = [file for file in files if file.parent.name != "python" and file.suffix != ".zip"]
        sizes.append(sum(file.stat().st_size for file in own))
    row("the largest page, uncompressed", goal(max(sizes) / 1e6, most=1, unit=" MB"), "", "")
    python = [*site.folder.glob("python/*"), *site.folder.glob("static-*/*.zip")]
    packed = sum(len(gzip.compress(file.read_bytes())) for file in python)
    row("Python, once, compressed", goal(packed / 1e6, most=15, unit=" MB"), "", "")


def answering(browser, site):
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        tab = Tab(context, site, "index")
        view, page = tab.view(), tab.page
        page.evaluate(STOPWATCH)
        hover = latency(
            page, *moving(page, *(view.spot("points", k, k) for k in (1, 2))), "data-hovered"
        )
        view.root.focus()
        step = latency(page, *pressing(page, "ArrowRight", "ArrowLeft"), "data-frame")
        row("a step, and a hover", f"{ms(step)} and {ms(hover)}", "", "")
        for name, code, plot, start, end in DRAGS:
            card = Tab(context, site, "10_practice").part("lesson10.mine")
            write_code(card, f"points = ot.datasets.nested()\n{code}")
            press(card, "Run")
            card.locator(".optics-teach").scroll_into_view_if_needed()
            view = View(card.locator(".optics-teach"))
            view.drag(plot, start, end, release=False)
            ends = [view.spot(plot, *start), view.spot(plot, *end)]
            view.page.evaluate(SWING, [view.canvas(plot).element_handle(), *ends])
            results = goal(view.root.evaluate(FRAME_RATE)[1], least=30, unit="")
            row(f"dragging {name}, 400 points: results a second", results, "", "")
            view.page.close()


# Keeps the pointer moving, once a frame.
SWING = """([canvas, from, to]) => {
  const move = (time) => {
    const share = Math.abs((time / 900) % 2 - 1);
    const [clientX, clientY] = from.map((at, k) => at + (to[k] - at) * share);
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    requestAnimationFrame(move);
  };
  requestAnimationFrame(move);
}"""


def main():
    if not CHROMIUM or not shutil.which("npm"):
        print("\nThe web edition was not timed: it needs Chromium and npm on the PATH.")
        return
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_browser() as browser,
        open_site(Path(scratch)) as site,
    ):
        heading("The web edition", "what", "ours", "beside", "ratio")
        starting(browser, site, Path(scratch))
        downloads(browser, site)
        answering(browser, site)
