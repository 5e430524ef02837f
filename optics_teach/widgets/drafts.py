"""Keeping a drawing on disk as it is made, so that it is still there when its cell runs again."""

import json
import re
from hashlib import sha1
from pathlib import Path
from typing import Any

from ..algorithms.points import Points
from ..data.files import writing
from ..data.points_io import as_csv
from ..server import running_request

FOLDER, VERSION = ".optics-teach", 1


def fingerprint(points: Points | None) -> str:
    content = b"" if points is None else as_csv(points) + points.metric.encode()
    return sha1(content, usedforsecurity=False).hexdigest()


class Draft:
    """The drawing of the notebook cell that is running. Outside a notebook, nothing is kept.

    A draft comes back only to the points that it started from, or to a version that was saved.
    """

    def __init__(self, start: Points | None) -> None:
        cell = re.sub(r"[^\w-]", "", str(running_request().get("metadata", {}).get("cellId", "")))
        self.origin = fingerprint(start)
        self.folder, self.prefix = Path.cwd() / FOLDER, f"drawing-{cell[-64:]}-"
        self.file = self.folder / f"{self.prefix}{self.origin[:12]}.json" if cell else None
        self.origins = [self.origin]

    def load(self) -> dict[str, Any] | None:
        files = self.folder.glob(f"{self.prefix}*.json") if self.file else []
        for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
            try:
                draft = json.loads(file.read_text("utf-8"))
            except (OSError, ValueError) as error:
                raise ValueError(f"Cannot read the drawing in {file}: {error}. Move it.") from None
            if draft["version"] == VERSION and self.origin in draft["origins"]:
                self.file, self.origins = file, draft["origins"]
                return draft
        return None

    def store(self, content: dict[str, Any]) -> None:
        if self.file:
            self.folder.mkdir(exist_ok=True)
            with writing(self.file) as scratch:
                whole = {"version": VERSION, "origins": self.origins} | content
                scratch.write_text(json.dumps(whole), "utf-8")
