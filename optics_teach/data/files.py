"""Writing a file without ever losing one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not {path!r:.60}.")
    return Path(path).expanduser()


def checked_target(path: PathLike, suffixes: tuple[str, ...], overwrite: bool) -> Path:
    """The path to write to, or an error that says why not."""
    target = as_path(path)
    if target.suffix.lower() not in suffixes:
        raise ValueError(f"The name {target.name!r} must end in {' or '.join(suffixes)}.")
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
    with TemporaryDirectory(dir=target.resolve().parent, prefix=".writing-") as folder:
        scratch = Path(folder, target.name)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)  # a private file stays private
        scratch.replace(target.resolve())
