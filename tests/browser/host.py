"""The viewer on a bare page, joined to a widget in this process. It is far quicker than Jupyter."""

import base64
import json

from playwright.sync_api import expect

from optics_teach.drawing.to_browser import viewer_script, viewer_style

PAGE = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<style>:root {{ color-scheme: light dark }} body {{ margin: 0 0 2000px }} {style}</style>
<main></main>
<script type="module">{script}
const listeners = [];
window.deliver = (messages) => messages.forEach(([content, packet]) => {{
  const bytes = packet && Uint8Array.from(atob(packet), (letter) => letter.charCodeAt(0));
  listeners.forEach((listener) => listener(content, bytes ? [new DataView(bytes.buffer)] : []));
}});
window.stalled = Promise.resolve();
const send = async (event) => {{ await stalled; deliver(await toPython(JSON.stringify(event))) }};
const model = {{ get() {{}}, on: (_, listener) => listeners.push(listener), off() {{}}, send }};
showWidget({{ model, el: document.querySelector("main") }});
</script>"""


class View:
    """One view of a widget, in any host."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.caption, self.alert = root.get_by_role("status"), root.get_by_role("alert")
        expect(root).to_have_attribute("data-busy", "false")
        self.page.wait_for_function("root => root.dataset.frame", arg=root.element_handle())

    def settle(self):
        expect(self.root).to_have_attribute("data-busy", "false")
        expect(self.root.locator("[data-moving]")).to_have_count(0)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def control(self, name):
        return self.root.get_by_label(name, exact=True)

    def shows_step(self, step):
        expect(self.root).to_have_attribute("data-step", str(step))

    def canvas(self, plot):
        return self.root.locator(f"[data-plot={plot}] .ot-canvas")

    def frame(self, plot):
        return json.loads(self.canvas(plot).get_attribute("data-view"))

    def shapes(self, plot, role):
        return self.canvas(plot).locator(f"[data-role='{role}']")

    def spot(self, plot, x, y):
        """Where a place in the data is on the page."""
        box, frame = self.canvas(plot).bounding_box(), self.frame(plot)
        across = (x - frame["x0"]) / (frame["x1"] - frame["x0"])
        up = (y - frame["y0"]) / (frame["y1"] - frame["y0"]) * (0.86 if plot == "plot" else 1)
        return (
            box["x"] + frame["left"] + across * (frame["right"] - frame["left"]),
            box["y"] + frame["bottom"] - up * (frame["bottom"] - frame["top"]),
        )

    def hover(self, plot, x, y):
        self.page.mouse.move(*self.spot(plot, x, y))

    def click(self, plot, x, y, **options):
        self.page.mouse.click(*self.spot(plot, x, y), **options)
        self.settle()

    def drag(self, plot, start, end, release=True):
        start, end = self.spot(plot, *start), self.spot(plot, *end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()
            self.settle()

    def keys(self, *keys):
        self.root.focus()
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()


class HostedView(View):
    """`errors` collects what the page's console complains of."""

    def __init__(self, browser, widget, width=950, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        self.widget, self.errors, self._sent = widget, [], []
        widget.send = self._keep
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.expose_function("toPython", self._answer)
        page.set_content(PAGE.format(style=viewer_style(), script=viewer_script()))
        super().__init__(page.locator(".optics-teach"))

    def _keep(self, content, buffers=()):
        self._sent.append([content, base64.b64encode(buffers[0]).decode() if buffers else None])

    def _answer(self, event=None):
        if event:
            self.widget.receive(json.loads(event))
        sent, self._sent = self._sent, []
        return sent

    def set(self, **settings):
        for name, value in settings.items():
            setattr(self.widget, name, value)
        self.page.evaluate("messages => deliver(messages)", self._answer())
        self.settle()

    def stall(self):
        """Hold every event back, as a busy kernel does, until `resume`."""
        self.page.evaluate("() => { stalled = new Promise((go) => { window.resume = go }) }")

    def resume(self):
        self.page.evaluate("resume()")
        self.settle()
