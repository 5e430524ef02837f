import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from optics_teach import launcher, server


def test_missing_lessons_are_added_and_no_file_is_overwritten(tmp_path, capsys):
    folder = tmp_path / "my course"
    launcher.main([str(folder), "--copy-only"])
    mine, gone, *_ = sorted(folder.iterdir())
    mine.write_text("my work")
    gone.unlink()
    launcher.main([str(folder), "--copy-only"])
    assert (mine.read_text(), len(list(folder.iterdir()))) == ("my work", 11)
    assert gone.read_bytes() == launcher.lessons()[1].read_bytes()
    assert "rename yours" in capsys.readouterr().out


def test_a_file_in_the_folders_place_is_refused(tmp_path, capsys):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(SystemExit):
        launcher.main([str(tmp_path / "a")])
    assert "it is a file" in capsys.readouterr().err


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    code = (
        "import optics_teach as ot; from optics_teach.launcher import main; main(['--copy-only']);"
        "ot.ReachabilityExplorer(ot.optics(ot.datasets.earthquakes(), 50))._repr_mimebundle_();"
        "print(ot.__file__)"
    )
    assert (
        str(tmp_path)
        in subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split(
            "\n"
        )[-2]
    )
    assert len(list(tmp_path.glob("my-course/*.ipynb"))) == 11


def test_saving_drops_only_the_widgets_that_cannot_come_back():
    def output(model, **data):
        return nbformat.v4.new_output(
            "display_data", {server.VIEW: {"model_id": model}, "text/plain": "a"} | data
        )

    outputs = [output("ours", **{"image/png": "AA=="}), output("lost"), output("saved")]
    state = {"widgets": {server.STATE: {"state": {"ours": {}, "saved": {}}}}}
    book = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(outputs=outputs)], metadata=state
    )
    server.pre_save_hook(model={"type": "notebook", "content": book})
    kept = [set(output.data) - {"text/plain"} for output in book.cells[0].outputs]
    assert kept == [{"image/png"}, set(), {server.VIEW}]
