"""From a real key press or pointer move to the painted picture, in JupyterLab and Chromium."""

import tempfile
import time
from pathlib import Path
from statistics import median

from ..browser.lab import CHROMIUM, open_lab
from .common import goal, heading, ms, row, seconds

REPEATS = 24
SETUP = """
random = np.random.default_rng(1)
n = {n}
X = random.normal(size=(n, 2)) + 5 * random.integers(3, size=(n, 2))
eps = 4 if n == 10 else 0.3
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
# The same stopwatch for all: from the input event to the first pixels on a canvas or in an <img>.
STOPWATCH = """() => {
  let start = null, finish;
  window.arm = (type) => { window.lap = new Promise((done) => {
    const begin = () => { start = performance.now(); finish = done };
    addEventListener(type, begin, {capture: true, once: true});
  }) };
  const painted = () => { if (start !== null) {
    const from = start; start = null; queueMicrotask(() => finish(performance.now() - from));
  } };
  for (const name of ["putImageData", "drawImage"]) {
    const real = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      real.apply(this, args);
      painted();
    };
  }
  document.addEventListener("load", (event) => event.target.tagName === "IMG" && painted(), true);
}"""


def latency(page, event, act, pause):
    """The median, in seconds. `act` is told whether to go one way or back."""
    laps = []
    for turn in range(REPEATS + 2):
        time.sleep(pause)
        page.evaluate("type => arm(type)", event)
        act(turn % 2)
        laps.append(page.evaluate("lap"))
    return median(laps[2:]) / 1000


def pressing(page, *keys):
    return "keydown", lambda back: page.keyboard.press(keys[back])


def peer(lab, n, code):
    with lab.notebook(SETUP.format(n=n), PEER, code, height=1400) as notebook:
        page = notebook.page
        page.wait_for_timeout(2500)
        page.evaluate(STOPWATCH)
        page.get_by_role("slider").focus()
        return latency(page, *pressing(page, "ArrowRight", "ArrowLeft"), pause=0.2)


def gestures(view, name):
    """The things to time in one widget: a label, the input event, and how to cause it."""
    page, value = view.page, view.notebook.value

    def between(*spots):
        return "pointermove", lambda back: page.mouse.move(*spots[back])

    points = [view.spot("points", *value(f"X[{row}].tolist()")) for row in (0, 1)]
    yield "hover", *between(*points)
    if "Stepper" in name:
        view.root.focus()
        yield "step", *pressing(page, "ArrowRight", "ArrowLeft")
        return
    if name in ("ReachabilityExplorer", "ParameterExplorer"):
        level = value("w.cut" if name == "ReachabilityExplorer" else "w.eps")
        label, spots = "drag the line", [view.spot("plot", 2, level * k) for k in (1, 0.8)]
    else:
        label, spots = "drag a point", [points[0], (points[0][0] + 30, points[0][1])]
    page.mouse.move(*spots[0])
    page.mouse.down()
    yield label, *between(*spots[::-1])
    page.mouse.up()


WIDGETS = {
    "OpticsStepper": "run, run.last_step // 2",
    "DbscanStepper": "clusters, n // 2",
    "DefinitionsTour": "clusters, 'connected'",
    "ParameterExplorer": "clusters",
    "DistanceExplorer": "run",
    "ReachabilityExplorer": "run",
    "PointEditor": "X",
}


def responses(lab, n):
    slow, quick = peer(lab, n, INTERACT), peer(lab, n, IPYMPL)
    title = f"Input to painted picture, {n:,} points: interact {ms(slow)}, ipympl {ms(quick)}"
    heading(
        title, "widget", "gesture", "ours", "interact ÷ ours", "ipympl ÷ ours", "ours, back to back"
    )
    for name, arguments in WIDGETS.items():
        with lab.notebook(SETUP.format(n=n), f"w = ot.{name}({arguments}); w") as notebook:
            view, page = notebook.view(), notebook.page
            page.evaluate(STOPWATCH)
            for label, event, act in gestures(view, name):

                def settled(back, act=act, view=view):
                    view.settle()
                    act(back)

                ours, hurried = latency(page, event, settled, 0.2), latency(page, event, act, 0)
                ratios = goal(slow / ours, least=3), goal(quick / ours, least=2)
                row(name, label, ms(ours), *ratios, ms(hurried))


def controls(lab, n=5_000):
    heading(f"The other controls, {n:,} points", "widget", "control", "to its first frame")
    widgets = {
        "OpticsStepper(run, predict=True)": ([], ["Show me"]),
        "DefinitionsTour(clusters, 'connected')": (["ε", "MinPts"], ["Swap", "roles|cluster"]),
        "ParameterExplorer(clusters)": (["MinPts"], []),
        "DistanceExplorer(run)": (["ε", "MinPts"], ["Swap"]),
        "ReachabilityExplorer(run, xi=0.1)": (
            ["ξ", "min_size", "ε", "MinPts"],
            ["cut|ξ", "predecessor links"],
        ),
        "PointEditor(X)": (["MinPts"], ["Clear|Undo"]),
    }
    for call, (sliders, buttons) in widgets.items():
        with lab.notebook(SETUP.format(n=n), f"w = ot.{call}; w") as notebook:
            view, page, name = notebook.view(), notebook.page, call.split("(")[0]
            page.evaluate(STOPWATCH)
            for label in sliders:
                view.slider(label).focus()
                row(name, label, ms(latency(page, *pressing(page, "ArrowRight", "ArrowLeft"), 0.4)))
            for labels in (text.split("|") for text in buttons):
                found = [
                    view.whole.locator("button, .widget-checkbox label").get_by_text(
                        text, exact=True
                    )
                    for text in labels
                ]
                taken = latency(page, "click", lambda back, found=found: found[-back].click(), 0.4)
                row(name, " and ".join(labels), ms(taken))
    with lab.notebook(SETUP.format(n=20_000), "w = ot.ReachabilityExplorer(run); w") as notebook:
        view = notebook.view()
        view.page.evaluate(STOPWATCH)
        for label, event, act in gestures(view, "ReachabilityExplorer"):
            row(
                "ReachabilityExplorer",
                f"{label}, 20,000 points",
                ms(latency(view.page, event, act, 0)),
            )


def lessons(lab):
    heading("Run All, with a new kernel", "lesson", "time")
    for lesson in sorted(lab.folder.glob("[01]*.ipynb")):
        with lab.notebook(name=lesson.name) as notebook:
            row(lesson.stem, f"{seconds(notebook.run_all, repeats=1):.1f} s")


def main():
    if not CHROMIUM:
        print("\nThe widgets were not timed: Chromium is not on the PATH.")
        return
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch, open_lab(Path(scratch)) as lab:
        print(f"\n`optics-teach` and Chromium were ready in {time.perf_counter() - start:.1f} s.")
        responses(lab, 10)
        responses(lab, 5_000)
        controls(lab)
        lessons(lab)
