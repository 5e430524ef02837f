"""Real JupyterLab in Chromium, for the browser tests and the benchmark."""

import ast
import itertools
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

from tests.browser.host import View

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PANEL = "jupyterapp.shell.currentWidget"
expect.set_options(timeout=30_000)


@contextmanager
def open_browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def open_lab(browser, scratch: Path):
    """A server that the optics-teach command started, with settings of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, folder = secrets.token_hex(), scratch / "course"
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(scratch / name) for name in places}
    environment |= {"JUPYTER_TOKEN": token}
    environment.pop("MPLBACKEND", None)
    command = [Path(sys.executable).with_name("optics-teach"), folder]
    command += [f"--port={port}", "--no-browser", "--allow-root"]
    command += [f"--{app}.expose_app_in_browser=True" for app in ("LabApp", "JupyterNotebookApp")]
    command += ["--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with open(scratch / "server.log", "w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        url = f"http://127.0.0.1:{port}"
        _wait_for(url, server, scratch / "server.log")
        yield Lab(browser, url, token, folder)
    finally:
        server.terminate()
        server.wait(60)


def _wait_for(url, server, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        if server.poll() is not None:
            break
        try:
            return direct.open(f"{url}/api").close()
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


class Lab:
    def __init__(self, browser, url, token, folder):
        self.browser, self.url, self.token, self.folder = browser, url, token, folder
        self.numbers = itertools.count()

    @contextmanager
    def notebook(self, *cells, name=None, width=1366, height=1000, app="lab"):
        """A new notebook of these cells, already run; or the existing one called `name`."""
        number = next(self.numbers)
        if cells:
            name = f"scratch{number}.ipynb"
            sources = ["import numpy as np, optics_teach as ot\n" + cells[0], *cells[1:]]
            book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
            book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(book, self.folder / name)
        size = {"width": width, "height": height}
        page = self.browser.new_page(viewport=size)
        place = f"lab/workspaces/w{number}/tree" if app == "lab" else "notebooks"
        page.goto(f"{self.url}/{place}/{name}?token={self.token}")
        notebook = Notebook(page, self.folder / name)
        try:
            notebook.wait_for_kernel()
            if cells:
                notebook.run_all()
            yield notebook
        finally:
            page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()


class Notebook:
    def __init__(self, page, path):
        self.page, self.path = page, path

    def wait_for_kernel(self):
        kernel = f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"({kernel})?.connectionStatus === 'connected'", timeout=90_000)
        self.page.evaluate(f"() => {PANEL}.sessionContext.session.kernel.info")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def reload(self):
        self.command("docmanager:save")
        self.page.wait_for_timeout(1_500)  # JupyterLab saves its workspace after a pause
        self.page.reload()
        self.wait_for_kernel()

    def restart(self):
        self.page.evaluate(f"() => {PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    @contextmanager
    def frozen(self):
        """The busiest kernel there can be: one that answers nothing, on any thread."""
        kernel = psutil.Process(self.value("__import__('os').getpid()"))
        kernel.suspend()
        try:
            yield
        finally:
            kernel.resume()

    def python(self, code="", value="None"):
        """Run code in the notebook's kernel, and return the value of an expression."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {PANEL}.sessionContext.session.kernel
                .requestExecute({{code, user_expressions: {{value}}}}).done).content""",
            [code or "pass", f"repr(({value}))"],
        )
        assert reply["status"] == "ok", reply
        result = reply["user_expressions"]["value"]
        assert result["status"] == "ok", result
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def value(self, expression):
        return self.python(value=expression)

    def view(self, index=0):
        root = self.page.locator(".optics-teach").nth(index)
        root.evaluate("element => element.scrollIntoView({block: 'center'})")
        return View(root)
