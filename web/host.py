"""Runs a lesson's live cells, and answers the page. The build runs it too, for the first scenes."""

import ast
import base64
import json
import linecache
import random
import re
import traceback
import warnings
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import optics_teach as ot
from optics_teach.algorithms.checks import WIDGET_POINTS, check_size
from optics_teach.drawing.scene import Plot, Scene
from optics_teach.drawing.to_browser import Sender
from optics_teach.widgets import drafts
from optics_teach.widgets.base import Widget

MOST_PRINTED = 20_000  # letters


def packet(message: dict[str, Any]) -> str:
    return base64.b64encode(Sender().packet(message)).decode()


def figure(plot: Plot, note: str = "", names: Any = None) -> str:
    """A plot alone, with no Python behind it."""
    for marks in plot.marks:
        marks.about = ""
    return packet(
        {"scenes": {0: Scene([plot], settings=note.replace("\n", "; "), names=names)}, "step": 0}
    )


def unbroken(text: str) -> str:
    """So that no line ends in the middle of "(2, 3)" or "ε = 4"."""
    text = re.sub(r"(?<=\d,) (?=[-−\d.]+\))", "\xa0", text)
    return re.sub(r"\b(ε|ξ|MinPts) = ", "\\1\xa0=\xa0", text)


class Lesson:
    """`shown` holds what each live cell ended in, by the cell's key."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        self.shown: dict[str, Any] = {}
        self.sent: list[tuple[str, dict[str, Any], bytes | None]] = []
        self.known_files: dict[Path, bytes] = {}

    def execute(self, key: str, code: str) -> Any:
        """Run code as a notebook does, and keep the value of its last line."""
        drafts.running_request = lambda: {"metadata": {"cellId": key}}
        file = f"<{key}>"
        linecache.cache[file] = (len(code), None, code.splitlines(True), file)  # for tracebacks
        tree, value = ast.parse(code, file), None
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec"), self.names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), self.names)
        return self.show(key, value)

    def show(self, key: str, value: Any) -> Any:
        self.shown[key] = value
        if isinstance(value, Widget):
            value.send = lambda content, buffers=(None,): self.sent.append(
                (key, content, buffers[0])
            )
        return value

    def describe(self, value: Any) -> dict[str, Any]:
        """A value, as the page needs it."""
        plots = [figure(plot) for plot in getattr(value, "plots", [])]
        if isinstance(value, Widget):
            return {"widget": packet(value.message())}
        if hasattr(value, "parts"):
            return {"question": unbroken(value.question), "parts": value.parts, "plots": plots}
        if hasattr(value, "heading"):
            words = {"heading": value.heading, "message": value.message}
            return words | {"ok": value.ok, "plots": plots}
        return {} if value is None else {"text": repr(value)}

    # What the page may ask for:

    def start(self, cells: list[tuple[str, str]], files: dict[str, str]) -> None:
        """`files` are the learner's drawings, which the page keeps."""
        Path(drafts.FOLDER).mkdir(exist_ok=True)
        for name, content in files.items():
            file = Path(drafts.FOLDER, Path(name).name)
            file.write_text(content, "utf-8")
            self.known_files[file] = file.read_bytes()
        with redirect_stdout(StringIO()):
            for key, code in cells:
                self.execute(key, code)

    def event(self, key: str, event: dict[str, Any]) -> None:
        self.shown[key].receive(event)

    def ask(self, key: str, action: str, answers: list[str]) -> dict[str, Any]:
        exercise = self.shown[key]
        return self.describe(
            exercise.check(*answers) if action == "check" else getattr(exercise, action)()
        )

    def problem(self, key: str, kind: str, level: int, seed: int | None) -> dict[str, Any]:
        seed = random.randrange(2, 1_000_000) if seed is None else seed
        return self.describe(self.show(key, ot.problem(kind, level, seed))) | {"seed": seed}

    def run(self, key: str, code: str, before: list[tuple[str, str]]) -> dict[str, Any]:
        """Run the learner's code, with the functions of their cells `before` it defined."""
        with redirect_stdout(printed := StringIO()):
            try:
                for other, source in before:
                    self._define(other, source)
                result = self.describe(self.execute(key, code))
            except (Exception, SystemExit) as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [frame for frame in frames if frame.filename == f"<{key}>"]
                lines = traceback.format_list(own) + traceback.format_exception_only(error)
                result = {"heading": "Python stopped", "message": "\n" + "".join(lines)}
        return result | {"printed": printed.getvalue()[:MOST_PRINTED]}

    def _define(self, key: str, source: str) -> None:
        """A fault in one cell must not hold up the next, so it shows only when that cell is run.
        Until then, its functions count as not yet written."""
        try:
            kept = [line for line in ast.parse(source).body if not isinstance(line, ast.Expr)]
            exec(compile(ast.Module(kept, []), f"<{key}>", "exec"), self.names)
        except Exception:
            self.names |= dict.fromkeys(re.findall(r"(?m)^def (\w+)", source), lambda *_: ...)

    def help(self, name: str, action: str) -> dict[str, Any]:
        return self.describe(getattr(getattr(self.names["ex"], name), action)())

    def open_file(self, key: str, path: str, columns: str, sheet: str, standardise: bool) -> Any:
        chosen = [name.strip() for name in columns.split(",")] if columns.strip() else None
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            points = ot.load_points(path, chosen, sheet=sheet.strip() or None)
        check_size(len(points), WIDGET_POINTS, "A widget")
        points = points.standardized() if standardise else points
        explorer = ot.ReachabilityExplorer(ot.optics(points, min_pts=10 if len(points) > 50 else 3))
        explorer.mode = "clusters"
        notes = [repr(points), *(str(warning.message) for warning in caught)]
        return self.describe(self.show(key, explorer)) | {"notes": notes}

    def save_labels(self, key: str) -> None:
        explorer = self.shown[key]
        file = Path(f"{explorer.run.points.path.stem}-labelled.csv")
        self.known_files.pop(file, None)
        ot.save_points(explorer.run.points, file, explorer.labels, overwrite=True)

    def answer(self, request: str) -> tuple[str, list[bytes | None]]:
        """Serve one request. The reply also holds the widgets' packets, and each file written."""
        method, arguments = json.loads(request)
        reply: dict[str, Any] = {"kept": {}, "downloads": {}}
        try:
            reply["result"] = getattr(self, method)(*arguments)
        except Exception as error:
            reply["error"] = str(error) if type(error) is ValueError else repr(error)
        for file in [*Path().glob("*.*"), *Path(drafts.FOLDER).glob("*")]:
            if file.is_file() and self.known_files.get(file) != (content := file.read_bytes()):
                self.known_files[file] = content
                if file.parent.name == drafts.FOLDER:
                    reply["kept"][file.name] = content.decode()
                else:
                    reply["downloads"][file.name] = base64.b64encode(content).decode()
        sent, self.sent = self.sent, []
        reply["sent"] = [(key, content) for key, content, _ in sent]
        return json.dumps(reply), [buffer for *_, buffer in sent]
