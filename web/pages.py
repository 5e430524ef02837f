"""From a lesson to its page. The prose and the first scenes are in it, before any Python loads."""

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from matplotlib import pyplot
from nbconvert.filters import markdown2html
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from optics_teach.drawing import plots
from optics_teach.drawing.scene import Plot
from optics_teach.exercises.practice import KINDS

from .cells import LIVE, Cell, needed_code
from .host import Lesson, figure, unbroken

TEMPLATE = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


def prose(markdown: str) -> Markup:
    return _tidied(markdown2html(markdown))


def _tidied(html: str) -> Markup:
    soup = BeautifulSoup(html, "html.parser")
    for extra in soup.select(".anchor-link, style"):
        extra.decompose()
    for head in soup.select("th"):
        head.name = "th" if head.get_text(strip=True) else "td"
    for text in soup.find_all(string=True):
        if not text.find_parent(["pre", "code"]) and unbroken(text) != text:
            text.replace_with(unbroken(text))
    for wide in soup.select(
        "table, pre, div:has(> code)"
    ):  # on a phone these scroll, also by keyboard
        wide.wrap(soup.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))
    return Markup(str(soup))


def _highlighted(code: str) -> Markup:
    return _tidied(highlight(code, PythonLexer(), HtmlFormatter()))


def _outputs(cell: Cell, site: Path) -> list[dict[str, Any]]:
    """A cell's stored outputs, with the pictures written as files."""
    found = []
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            name = f"pictures/{cell.key}.{len(found)}.png"
            (site / name).write_bytes(base64.b64decode(data["image/png"]))
            found.append({"picture": name} | output.metadata.get("image/png", {}))
        elif "text/html" in data:
            found.append({"html": _tidied(data["text/html"])})
        elif output.get("text", "").startswith("def "):
            found.append({"html": _highlighted(output.text)})
        else:
            found.append({"text": output.get("text") or data["text/plain"]})
    return found


def _is_discussed(cell: Cell, around: list[Cell]) -> bool:
    """Whether the prose next to a cell names some of its code, or the cell is a worked answer."""
    text = " ".join(other.source for other in around if other.kind == "text")
    named = {
        word for span in re.findall(r"`([^`]+)`", text) for word in re.findall(r"\w{4,}", span)
    }
    words = set(re.findall(r"\w+", cell.source))
    return cell.kind == "stored" and bool(words & (named | {"check"}))


def _take_question(block: dict[str, Any]) -> Markup | None:
    """Move the end of the prose, from "Exercise 1" on, into the exercise's own box."""
    before, found, question = block.get("markdown", "").rpartition("**Exercise")
    if not found or "\n#" in question:
        return None
    block["markdown"] = before
    return prose(found + question)


def _run(lesson: Lesson, key: str, code: str) -> tuple[Any, list[tuple[Plot, str]]]:
    """A cell's value and its plots. These are not painted here, but packed for the page, which
    paints them at its own size."""
    drawn = []

    def keep(plot: Plot, ax: Any, note: str, names: Any = None, fill: bool = False) -> Any:
        drawn.append((plot, ax, note, names))
        return ax

    with patch.multiple(plots, _paint=keep, _new_axes=lambda size: None):
        value = lesson.execute(key, code)
    pyplot.close("all")
    # A cell names each of its panels under it, once the plot is drawn.
    return value, [
        (plot, figure(plot, ax and ax.get_xlabel() or note, names))
        for plot, ax, note, names in drawn
    ]


def blocks_of(cells: list[Cell], site: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The parts of the page, and by key, what its script needs to bring each to life."""
    lesson, blocks, parts = Lesson(), [], {}
    for index, (cell, code) in enumerate(
        zip(cells, needed_code(cells, (*LIVE, "figure")), strict=True)
    ):
        value, figures = _run(lesson, cell.key, code)
        if cell.kind == "figure" and not figures:  # matplotlib drew it alone
            cell.kind = "stored"
        if cell.kind in ("setup", "blank"):
            continue
        if cell.kind == "text":
            blocks.append({"kind": "text", "markdown": cell.source})
            continue
        block = {"kind": cell.kind, "key": cell.key, "source": cell.source}
        block["code"] = _highlighted(cell.source)
        is_discussed = _is_discussed(cell, cells[index - 1 : index + 2])
        block["open"] = cell.is_offered or "open" in cell.tags or is_discussed
        block["outputs"] = (
            _outputs(cell, site) if cell.kind in ("stored", "widget", "figure") else []
        )
        part = {"kind": cell.kind}
        if cell.kind == "figure":
            part["plots"] = [packet for _, packet in figures]
            block["is_row"] = len(figures) > 1 and bool(figures[0][0].aspect)
        elif cell.kind == "editor":
            helped = re.search(r"\bex\.(\w+)\.check", cell.source)
            part |= {"source": cell.source, "helper": helped and helped[1]}
            part |= {"first": lesson.describe(value) if "homework" in cell.source else None}
        elif cell.kind in LIVE:
            part |= lesson.describe(value)
            block["question"] = part.get("question")
        if cell.kind == "exercise":
            block["asked"] = _take_question(blocks[-1])
        if cell.kind == "problem":
            kind, level = re.findall(r'problem\("(\w+)", level=(\d)', cell.source)[0]
            kinds = list(KINDS) if "any-kind" in cell.tags else [kind]
            part |= {"problem": kind, "kinds": kinds, "level": int(level)}
        blocks.append(block)
        parts[cell.key] = part
    for block in blocks:
        block["html"] = prose(block.get("markdown", ""))
    return blocks, parts


def counted(cells: list[Cell]) -> list[str]:
    """The keys of a lesson's exercises, for the map."""
    return [c.key for c in cells if c.kind in LIVE[:3] and "homework" not in c.source]


def write_page(site: Path, name: str, cells: list[Cell], **context: Any) -> None:
    blocks, parts = blocks_of(cells, site)
    code = zip(cells, needed_code(cells, LIVE), strict=True)
    # The learner's own code runs only when they ask: it may never end.
    live = [
        (c.key, text) for c, text in code if text and (c.kind != "editor" or "homework" in text)
    ]
    content = json.dumps({"cells": live, "parts": parts}).encode()
    data = base64.b64encode(zlib.compress(content, 9)).decode()
    page = TEMPLATE.get_template("page.html").render(blocks=blocks, data=data, name=name, **context)
    (site / f"{name}.html").write_text(page, "utf-8")
