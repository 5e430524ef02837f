"""The optics-teach command: lay out the course in a folder of the learner's, and open it."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from .data.files import writing

FIRST_LESSON = "00_start_here.ipynb"


def lessons() -> list[Path]:
    """A wheel carries the lessons inside the package. In a checkout they are beside it."""
    package = Path(__file__).parent
    folder = (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )
    return sorted(folder.glob("*.ipynb"))


def copy_course(folder: Path) -> list[str]:
    """Add the lessons that are missing, and return their names. Nothing is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [lesson for lesson in lessons() if not os.path.lexists(folder / lesson.name)]
    for lesson in missing:
        with writing(folder / lesson.name) as scratch:
            scratch.write_bytes(lesson.read_bytes())
    return [lesson.name for lesson in missing]


def lab_arguments(folder: Path) -> list[str]:
    """The token and the loopback address are left as Jupyter sets them."""
    return [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="optics-teach",
        description="Copy the course to a folder of yours, and open it in JupyterLab.",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("folder", nargs="?", default="my-course", help="default: my-course")
    parser.add_argument("--copy-only", action="store_true", help="stop after copying")
    options, for_lab = parser.parse_known_args(arguments)
    if for_lab and (options.copy_only or not all(word.startswith("-") for word in for_lab)):
        parser.error(f"unrecognized arguments: {' '.join(for_lab)}")
    if options.folder.isdigit() and for_lab:
        parser.error("write JupyterLab's options with an equals sign, as in --port=8890")
    folder = Path(options.folder).expanduser().resolve()
    try:
        added = copy_course(folder)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        parser.exit(1, f"Cannot put the course in {folder}: {cause}. Name another folder.\n")
    print(f"The course is in {folder}. Lessons added: {len(added)}.")
    if len(added) < len(lessons()):
        print("Your own copies were kept. For a fresh lesson, rename yours and run this again.")
    if not options.copy_only:
        from jupyterlab.labapp import main as open_lab

        # Settings in a folder of ours are merged with the user's own. An option would replace them.
        folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
        open_lab(argv=lab_arguments(folder) + for_lab)
