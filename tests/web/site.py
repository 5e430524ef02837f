"""The built site on a plain file server, in a sub-folder, for the tests and the benchmark."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.host import View

ROOT = Path(__file__).parents[2]
PAGES = ["index", *(file.stem for file in sorted(ROOT.glob("notebooks/*.ipynb")))]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.asked.append(self.path)
        if any(part in self.path for part in self.server.missing):
            return self.send_error(404)
        if "/python/" in self.path:
            self.server.open.wait(60)
        try:
            return super().do_GET()
        except ConnectionError:  # the page was closed
            return None


@contextmanager
def open_site(scratch: Path):
    """Paths with a `missing` part give 404. Python is held back while `open` is clear."""
    folder = scratch / "teaching" / "optics"
    subprocess.run([sys.executable, "-m", "web", folder], cwd=ROOT, check=True, capture_output=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=scratch)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/teaching/optics/"
        server.folder, server.asked, server.missing, server.open = folder, [], [], threading.Event()
        server.open.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Tab:
    """`faults` collects the console's errors, and each request that leaves the site."""

    def __init__(self, context, site, name, wait=True):
        self.page, self.faults = context.new_page(), []
        page = self.page
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        own = (site.url, "blob:", "data:")
        context.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        page.goto(f"{site.url}{name}.html")
        if wait:
            self.wait_for_python()

    def wait_for_python(self):
        expect(self.page.locator("html")).to_have_attribute("data-python", "ready", timeout=90_000)

    def reload(self):
        self.page.reload()
        self.wait_for_python()

    def part(self, key):
        return self.page.locator(f"[data-key='{key}']")

    def view(self, index=0):
        root = self.page.locator(".widget .optics-teach").nth(index)
        root.scroll_into_view_if_needed()
        return View(root)


def press(card, name):
    """Press a button of an exercise, and return the place of the reply once it has come."""
    card.get_by_role("button", name=name, exact=True).first.click()
    reply = card.locator(".feedback").first
    expect(reply).to_have_attribute("data-busy", "false")
    return reply


def write_code(card, code):
    box = card.get_by_label("Your code")
    box.click()
    box.press("ControlOrMeta+a")
    card.page.keyboard.insert_text(code)
