from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from flagpca.cli import main
from flagpca.drawing.marks import Box, Clip, Dots, Text
from flagpca.drawing.matplotlib_painter import paint_slide
from flagpca.drawing.scene import SLIDE_WIDTH, Scene
from tests.support.contents import FIGURES, IMAGES_ONLY, NAMED_FIGURES


@pytest.mark.slow
def test_the_command_writes_every_figure_as_a_vector_pdf(tmp_path):
    main(["figures", str(tmp_path), "--link", "https://example.org/?flags=nordic&pick=is#map"])
    assert {path.name for path in tmp_path.glob("[!.]*")} == {
        f"{name}.pdf" for name in {"opening", *FIGURES, *NAMED_FIGURES} - {*IMAGES_ONLY}
    }
    assert "Iceland" in PdfReader(tmp_path / "compare.pdf").pages[0].extract_text()
    cloud = PdfReader(tmp_path / "cloud.pdf").pages[0]
    assert not cloud.images
    assert "rank 3" in cloud.extract_text()


@pytest.mark.parametrize(("link", "message"), [("flags=de,fr,zz,it", "zz"), ("falgs=world", "falgs")])
def test_an_invalid_link_is_rejected(tmp_path, link, message):
    with pytest.raises(SystemExit, match=message):
        main(["figures", str(tmp_path), "--link", link])


def test_labels_are_printed_literally():
    label = r"from $5 to $\bad <b>&"
    scene = Scene(SLIDE_WIDTH, 100, marks=[Text(200, 50, label, halo=True)])
    assert label in "".join(ElementTree.fromstring(paint_slide(scene, "svg")).itertext())
    assert label in PdfReader(BytesIO(paint_slide(scene, "pdf"))).pages[0].extract_text()


def test_marks_are_painted_at_their_scene_coordinates():
    marks = [Clip(Box(0, 0, 200, 200)), Dots(np.array([[100.0, 50], [300, 50]]), 10, "ink")]
    image = Image.open(BytesIO(paint_slide(Scene(SLIDE_WIDTH, 200, marks=marks), "png")))
    dark = np.argwhere(np.asarray(image.convert("L")) < 128) * (SLIDE_WIDTH + 16) / image.width - 8
    np.testing.assert_allclose([dark.min(axis=0), dark.max(axis=0)], [[40, 90], [60, 110]], atol=0.6)


def test_an_empty_link_setting_overrides_the_default(tmp_path):
    (tmp_path / "one.md").write_text("# One\n\n::: figure projection\n:::\n")
    (config := tmp_path / "lesson.toml").write_text('chapters = ["one.md"]')

    def render_svg(link):
        main(["figures", str(tmp_path), "--format", "svg", "--config", str(config), "--link", link])
        return (tmp_path / "projection.svg").read_text()

    assert "India" in render_svg("")
    assert "India" not in render_svg("https://example.org/pca/?project=&present=projection")
