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
    assert (mine.read_text(), len(list(folder.iterdir()))) == ("my work", 14)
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
    assert len(list(tmp_path.glob("my-course/*.ipynb"))) == 14


def test_opening_drops_only_our_own_widgets_whose_kernel_is_gone():
    def output(**metadata):
        data = {server.VIEW: {"model_id": "a"}, "image/png": "AA=="}
        return nbformat.v4.new_output("display_data", data, metadata=metadata)

    alive = server.kernel_mark()
    gone = {server.MARK: alive[server.MARK] | {"started": 0}}
    cell = nbformat.v4.new_code_cell(outputs=[output(**alive), output(**gone), output()])
    server.show_pictures({"type": "notebook", "content": nbformat.v4.new_notebook(cells=[cell])})
    assert [server.VIEW in output.data for output in cell.outputs] == [True, False, True]
    assert all("image/png" in output.data for output in cell.outputs)


def test_nbconvert_shows_a_widget_with_no_network(tmp_path):
    cell = nbformat.v4.new_code_cell("import optics_teach as ot; ot.DefinitionsTour()")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "a.ipynb")
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to=html", tmp_path / "a.ipynb"]
    subprocess.run(command, check=True, capture_output=True)
    assert 'src="data:image/png;base64,' in (tmp_path / "a.html").read_text("utf-8")
