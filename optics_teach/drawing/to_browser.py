"""Packing scenes for the browser's painter, so that nothing is sent twice.

A packet is four bytes of length, a JSON header, and then blobs. A blob is an array or a piece of
JSON, and is known by its hash. JSON refers to one as {"$": hash}.
"""

import base64
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .style import COLOURS, STYLES, SYMBOLS

VIEWER = Path(__file__).parents[1] / "widgets" / "viewer"
WEB_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>A walk from optics-teach</title>
<style>
:root {{ color-scheme: light dark }}
body {{ margin: 2vh auto; padding: 0 8px; max-width: 1100px }}
{style}
</style>
<main></main>
<script type="module">
{script}
const opening = new DataView(Uint8Array.from(atob("{packet}"), (c) => c.charCodeAt(0)).buffer);
showWidget({{ model: {{ get: () => opening }}, el: document.querySelector("main") }});
</script>
"""
Blobs = dict[str, tuple[str, bytes]]  # by hash: the kind, and the content


class Packed(NamedTuple):
    """A value as a blob of JSON, with all the blobs that it refers to."""

    key: str
    blobs: Blobs


def pack(value: Any) -> Packed:
    blobs: Blobs = {}
    seen: dict[int, dict[str, str]] = {}  # many marks share one array

    def stored(kind: str, content: bytes) -> dict[str, str]:
        key = kind + sha1(content, usedforsecurity=False).hexdigest()[:12]
        blobs[key] = kind, content
        return {"$": key}

    def plain(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            if id(item) not in seen:
                small = item.dtype.kind == "i" and (item.size == 0 or abs(item).max() < 2**15)
                kind = "i2" if small else "f8"
                seen[id(item)] = stored(kind, item.astype(f"<{kind}", copy=False).tobytes())
            return seen[id(item)]
        if isinstance(item, Packed):
            blobs.update(item.blobs)
            return {"$": item.key}
        if is_dataclass(item) or hasattr(item, "_asdict"):
            fields = item._asdict() if isinstance(item, tuple) else vars(item)  # type: ignore[attr-defined]
            return {name: plain(part) for name, part in fields.items() if part is not None}
        if isinstance(item, dict):
            return {name: plain(part) for name, part in item.items()}
        if isinstance(item, tuple) and len(item) > 100:  # the names of many points
            return stored("js", json.dumps(item).encode())
        if isinstance(item, list | tuple):
            return [plain(part) for part in item]
        return item.item() if isinstance(item, np.generic) else item

    return Packed(stored("js", json.dumps(plain(value), allow_nan=False).encode())["$"], blobs)


@cache
def packed_look() -> Packed:
    return pack({"colours": COLOURS, "styles": STYLES, "symbols": SYMBOLS})


class Sender:
    """A viewer keeps the blobs of the last packet, so each packet holds only those that are new."""

    def __init__(self) -> None:
        self.serial = 0
        self.held: set[str] = set()

    def packet(self, message: dict[str, Any]) -> bytes:
        key, blobs = pack(message | {"look": packed_look()})
        new = {name: blob for name, blob in blobs.items() if name not in self.held}
        header = {
            "serial": self.serial + 1,
            "follows": self.serial if self.held else None,
            "message": key,
            "new": [(name, kind, len(content)) for name, (kind, content) in new.items()],
            "dropped": sorted(self.held - set(blobs)),
        }
        self.serial, self.held = self.serial + 1, set(blobs)
        text = json.dumps(header).encode()
        return b"".join(
            [len(text).to_bytes(4, "little"), text, *(blob for _, blob in new.values())]
        )


@cache
def viewer_script() -> str:
    """The viewer's files as one module, since a widget can send only one."""
    names = ["dom", "link", "axes", "shapes", "plot", "gestures", "controls", "transport", "viewer"]
    source = "\n".join((VIEWER / f"{name}.js").read_text("utf-8") for name in names)
    return re.sub(r"(?m)^import [^;]*;$|^export (?!default)", "", source)


@cache
def viewer_style() -> str:
    return (VIEWER / "viewer.css").read_text("utf-8")


def write_web_page(scenes: Iterable[Any], stops: Sequence[int], file: Path) -> None:
    """One file that needs no Python and no network. `stops` are where "Next point" goes."""
    steps = dict(enumerate(scenes))
    message = {"scenes": steps, "step": 0, "last": len(steps) - 1, "stops": np.array(stops)}
    packet = base64.b64encode(Sender().packet(message)).decode()
    file.write_text(
        WEB_PAGE.format(style=viewer_style(), script=viewer_script(), packet=packet), "utf-8"
    )
