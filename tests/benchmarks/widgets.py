"""From a real key press or pointer move to the painted picture, in JupyterLab and Chromium."""

import tempfile
import time
from pathlib import Path
from statistics import median

from ..browser.lab import CHROMIUM, open_browser, open_lab
from .common import goal, heading, ms, row, seconds

REPEATS = 16
SETUP = """
random = np.random.default_rng(1)
n = {n}
X = random.normal(size=(n, 2)) + 5 * random.integers(3, size=(n, 2))
eps = 4 if n == 10 else 0.3 if n <= 5000 else 0.15
run, clusters = ot.optics(X, eps * 2, 4), ot.dbscan(X, eps, 4)
"""
# The peers draw only the points and a step line, at 900 × 520.
PEER = """
import matplotlib.pyplot as plt, ipywidgets
bars = np.nan_to_num(run.reachability_list, posinf=eps)
def draw(step):
    figure, (top, bottom) = plt.subplots(2, figsize=(9, 5.2), dpi=100)
    top.plot(*X.T, ".", color="grey")
    done, = top.plot(*X[run.ordering[:step]].T, ".")
    line, = bottom.step(range(step), bars[:step])
    bottom.set(xlim=(0, n), ylim=(0, 2 * eps))
    return figure, done, line
slider = ipywidgets.IntSlider(n // 2, min=1, max=n, description="step")
"""
INTERACT = "shown = ipywidgets.interact(lambda step: (draw(step), plt.show())[1], step=slider)"
IPYMPL = """
%matplotlib widget
with plt.ioff():
    figure, done, line = draw(slider.value)
def update(change):
    done.set_data(*X[run.ordering[:change.new]].T)
    line.set_data(range(change.new), bars[:change.new])
    figure.canvas.draw_idle()
slider.observe(update, "value")
ipywidgets.VBox([slider, figure.canvas])
"""
# One stopwatch for all. It runs from the input event until the new picture is in the page and laid
# out: pixels on a canvas, a loaded <img>, or SVG that `sign` says has changed.
STOPWATCH = """() => {
  let start = null, finish;
  const painted = () => { if (start !== null) {
    const from = start; start = null;
    queueMicrotask(() => { document.body.offsetHeight; finish(performance.now() - from) });
  } };
  const watcher = new MutationObserver(painted), root = document.querySelector(".optics-teach");
  window.arm = ([type, sign]) => { window.lap = new Promise((done) => {
    watcher.disconnect();
    if (sign) watcher.observe(root, {attributeFilter: [sign], subtree: true});
    const begin = () => { start = performance.now(); finish = done };
    addEventListener(type, begin, {capture: true, once: true});
  }) };
  for (const name of ["putImageData", "drawImage"]) {
    const real = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      real.apply(this, args);
      painted();
    };
  }
  document.addEventListener("load", (event) => event.target.tagName === "IMG" && painted(), true);
}"""
FRAME_RATE = """async (root) => {
  const [start, first] = [performance.now(), Number(root.dataset.frame)];
  let frames = 0;
  for (; performance.now() < start + 3000; frames++) await new Promise(requestAnimationFrame);
  const taken = (performance.now() - start) / 1000;
  return [frames / taken, (root.dataset.frame - first) / taken];
}"""


def latency(page, event, act, sign=None, pause=0.3, settle=lambda: None):
    """The median, in seconds. `act` is told whether to go one way or back."""
    laps = []
    for turn in range(REPEATS + 2):
        settle()
        time.sleep(pause)
        page.evaluate("what => arm(what)", [event, sign])
        act(turn % 2)
        laps.append(page.evaluate("lap"))
    return median(laps[2:]) / 1000


def pressing(page, *keys):
    return "keydown", lambda back: page.keyboard.press(keys[back])


def moving(page, *spots):
    return "pointermove", lambda back: page.mouse.move(*spots[back])


def peer(lab, n, code):
    with lab.notebook(SETUP.format(n=n), PEER, code, height=1400) as notebook:
        page = notebook.page
        page.wait_for_timeout(2500)
        page.evaluate(STOPWATCH)
        page.get_by_role("slider").focus()
        return latency(page, *pressing(page, "ArrowRight", "ArrowLeft"))


def timed_gestures(notebook, name):
    """Three times: a hover; a step or a drag; a stopped kernel's step or a drag's result."""
    view, page, value = notebook.view(), notebook.page, notebook.value
    page.evaluate(STOPWATCH)
    points = [view.spot("points", *value(f"X[{row}].tolist()")) for row in (0, 1)]
    hover = latency(page, *moving(page, *points), "data-hovered", 0.1)
    if "Stepper" in name:
        page.mouse.move(0, 0)
        view.root.focus()
        steps = pressing(page, "ArrowRight", "ArrowLeft")
        step = latency(page, *steps, "data-frame")
        with notebook.frozen():
            return hover, step, latency(page, *steps, "data-frame")
    if name in LEVELS:
        level = value(f"w.{LEVELS[name]}")
        spots = [view.spot("plot", 2, level * k) for k in (1, 0.8)]
    else:
        spots = [points[0], (points[0][0] + 30, points[0][1])]
    page.mouse.move(*spots[0])
    page.mouse.down()
    drag = moving(page, *spots[::-1])
    times = [latency(page, *drag, sign, 0.1, view.settle) for sign in ("d", "data-frame")]
    page.mouse.up()
    return hover, *times


WIDGETS = {
    "OpticsStepper": "run, run.last_step // 2",
    "DbscanStepper": "clusters, n // 2",
    "DefinitionsTour": "clusters, 'connected'",
    "ParameterExplorer": "clusters",
    "DistanceExplorer": "run",
    "ReachabilityExplorer": "run",
    "TreeExplorer": "run",
    "XiStepper": "run.xi(0.1, 3), 1",
    "PointEditor": "X",
}
LEVELS = {"ReachabilityExplorer": "cut", "ParameterExplorer": "eps", "TreeExplorer": "level"}


def responses(lab, n):
    slow, quick = peer(lab, n, INTERACT), peer(lab, n, IPYMPL)
    columns = ["hover", "step or drag", "interact ÷ the slower", "ipympl ÷ the slower"]
    columns += ["step, kernel stopped", "ipympl ÷ a drag's result"]
    heading(f"{n:,} points: interact {ms(slow)}, ipympl {ms(quick)}", "widget", *columns)
    for name, arguments in WIDGETS.items():
        with lab.notebook(SETUP.format(n=n), f"w = ot.{name}({arguments}); w") as notebook:
            hover, move, last = timed_gestures(notebook, name)
        worse = max(hover, move)
        ratios = goal(slow / worse, least=10), goal(quick / worse, least=6)
        rest = (ms(last), "") if "Stepper" in name else ("", goal(quick / last, least=3))
        row(name, ms(hover), ms(move), *ratios, *rest)


def playing(lab):
    heading("Play, in OpticsStepper", "points", "steps a second asked", "shown", "frames a second")
    for n, speed, least in ((10, 2, 58), (5_000, 20, 58), (20_000, 20, 30)):
        code = "w = ot.OpticsStepper(run, run.last_step // 2); w"
        with lab.notebook(SETUP.format(n=n), code) as notebook:
            view = notebook.view()
            view.control("Speed").select_option(str(speed))
            view.press("Play")
            frames, steps = view.root.evaluate(FRAME_RATE)
            row(f"{n:,}", str(speed), f"{steps:.0f}", goal(frames, least=least, unit=""))


def controls(lab, n=5_000):
    heading(f"The other controls, {n:,} points", "widget", "to the new picture")
    widgets = {
        "OpticsStepper(run, predict=True)": ([], ["Show me"]),
        "DefinitionsTour(clusters, 'connected')": (["MinPts"], ["Swap"]),
        "ParameterExplorer(clusters)": (["MinPts"], []),
        "DistanceExplorer(run)": (["MinPts"], ["Swap"]),
        "ReachabilityExplorer(run, xi=0.1)": (["ξ", "MinPts"], []),
        "TreeExplorer(run)": (["min_size"], []),
        "PointEditor(X)": (["MinPts"], []),
    }
    for call, (sliders, buttons) in widgets.items():
        with lab.notebook(SETUP.format(n=n), f"w = ot.{call}; w") as notebook:
            view, page, times = notebook.view(), notebook.page, {}
            page.evaluate(STOPWATCH)
            for label in sliders + buttons:
                act = "click", lambda _, view=view, label=label: view.press(label)
                if label in sliders:
                    view.control(label).focus()
                    act = pressing(page, "ArrowRight", "ArrowLeft")
                times[label] = latency(page, *act, "data-frame", 0.05, view.settle)
            row(call.split("(")[0], ", ".join(f"{label} {ms(t)}" for label, t in times.items()))


def lessons(lab):
    times = []
    for lesson in sorted(lab.folder.glob("[01]*.ipynb")):
        with lab.notebook(name=lesson.name) as notebook:
            times.append(seconds(notebook.run_all, repeats=1))
    print(f"\nRun All takes a lesson {min(times):.1f} to {max(times):.1f} s, with a new kernel.")


def main():
    if not CHROMIUM:
        print("\nThe widgets were not timed: Chromium is not on the PATH.")
        return
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_browser() as browser,
        open_lab(browser, Path(scratch)) as lab,
    ):
        responses(lab, 10)
        responses(lab, 5_000)
        playing(lab)
        controls(lab)
        lessons(lab)
