import re
from io import BytesIO

import matplotlib.style
import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import optics_teach as ot
from optics_teach.drawing.page import Page
from tests.support import WIDGETS, blobs, eight, ten


def test_a_gif_has_a_frame_a_step_and_leaves_the_widget_alone(tmp_path):
    stepper = ot.OpticsStepper(ot.optics([0, 1], min_pts=2), step=2)
    with Image.open(stepper.save(tmp_path / "a.gif", seconds=0.5)) as gif:
        assert (gif.n_frames, gif.info["duration"]) == (8, 500)
    assert stepper.state.step == 2


def test_a_pdf_has_a_page_a_step(tmp_path):
    file = ot.DbscanStepper(ot.dbscan([0, 1], 1, 2)).save(tmp_path / "a.pdf")
    assert len(re.findall(rb"/Type /Page\b", file.read_bytes())) == 4


def test_an_svg_has_the_queue_and_the_narration_with_names_as_text(tmp_path):
    run = ot.optics({r"$\frac$": 0, "<b>x</b>": 1, "北京": 3, "=1+1": 4}, min_pts=2)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        svg = ot.OpticsStepper(run, step=3).save(tmp_path / "a.svg").read_text("utf-8")
    for text in (
        r"$\frac$ is core",
        "&lt;b&gt;x&lt;/b&gt; enters at 1; #2 enters",
        "queue",
        "=1+1",
    ):
        assert text in svg


def test_a_users_matplotlib_style_does_not_spoil_a_picture(tmp_path):
    plain = np.array(Image.open(ot.OpticsStepper(ten(), 6).save(tmp_path / "a.png")))
    with matplotlib.style.context("dark_background"):
        styled = np.array(Image.open(ot.OpticsStepper(ten(), 6).save(tmp_path / "b.png")))
    assert np.array_equal(plain, styled)


@pytest.mark.parametrize("name", ["a.gif", "a.pdf", "a.png", "a.svg"])
def test_nothing_is_lost_or_left_broken(tmp_path, monkeypatch, name):
    (tmp_path / name).write_text("mine")
    stepper, options, drawn = ot.OpticsStepper(eight()), Page.save_options, []
    with pytest.raises(ValueError, match="already exists"):
        stepper.save(tmp_path / name)

    def interrupted(page):
        drawn.append(page)
        if len(drawn) == 2 or name in ("a.png", "a.svg"):
            raise KeyboardInterrupt
        return options(page)

    monkeypatch.setattr(Page, "save_options", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stepper.save(tmp_path / name, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", {}, r"at most 1,000 frames.*range\(0, 1202, 2\)"),
        ("a.mp4", {}, "must end in"),
        ("no/a.png", {}, "no folder"),
        ("a.png", {"steps": [1, 2]}, "one step"),
        ("a.gif", {"steps": [5000]}, "step must be"),
        ("a.gif", {"steps": [1], "seconds": 0}, "seconds"),
    ],
)
def test_refusals(tmp_path, name, options, message):
    with pytest.raises(ValueError, match=message):
        ot.OpticsStepper(ot.optics(blobs(400))).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", WIDGETS)
def test_every_widget_saves_a_slide_whose_text_is_large_and_on_it(tmp_path, name):
    widget = WIDGETS[name]()
    with Image.open(widget.save(tmp_path / "a.png")) as image:
        assert image.size == (1920, 1080)
    assert b"<svg" in widget.save(tmp_path / "a.svg").read_bytes()
    pdf = widget.save(tmp_path / "a.pdf", **({"steps": [1]} if "Stepper" in name else {}))
    assert b"/MediaBox [ 0 0 960 540 ]" in pdf.read_bytes()
    figure = Page(widget.scene()).figure
    figure.draw_without_rendering()
    assert {text.get_fontsize() for text in figure.findobj(Text) if text.get_text()} == {18}
    inked = figure.get_tightbbox()
    assert inked.x0 >= 0 and inked.y0 >= 0 and inked.x1 <= 960 / 72 and inked.y1 <= 540 / 72


def test_a_stored_picture_is_on_white():
    with Image.open(BytesIO(ot.DefinitionsTour()._repr_mimebundle_()[0]["image/png"])) as image:
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
