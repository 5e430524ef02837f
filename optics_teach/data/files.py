"""Writing a file without ever losing one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not {path!r:.60}.")
    if "://" in os.fspath(path):
        raise ValueError(f"{path!r:.80} is a URL. Download the file, and give its name.")
    return Path(path).expanduser()


def checked_target(path: PathLike, suffixes: tuple[str, ...], overwrite: bool) -> Path:
    """The path to write to, or an error that says why not."""
    target = as_path(path)
    if target.suffix.lower() not in suffixes:
        raise ValueError(f"The name {target.name!r} must end in {' or '.join(suffixes)}.")
    if len(os.fsencode(target.name)) > 255:
        raise ValueError(f"The name {target.name!r:.40}… is too long. Choose a shorter one.")
    if not target.parent.is_dir():
        raise ValueError(f"There is no folder {str(target.parent)!r}. Create it first.")
    if target.is_dir():
        raise ValueError(f"{str(target)!r} is a folder. Choose another name.")
    if target.exists() and not overwrite:
        raise ValueError(
            f"{str(target)!r} already exists. Choose another name, or pass overwrite=True."
        )
    return target


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """A scratch path that becomes `target` only if the block finishes."""
    # Beside the target, not in a temporary folder: on Windows it would inherit that folder's
    # owner-only access.
    final = target.resolve()
    scratch = final.with_name(f".writing-{uuid4().hex[:12]}{target.suffix}")
    try:
        scratch.touch(exist_ok=False)
        if final.exists():
            shutil.copymode(final, scratch)  # a private file stays private
        yield scratch
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)
