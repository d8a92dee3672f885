import re

import numpy as np
import pytest
from pypdf import PdfReader

from flagpca.chapters.geometry.sample import get_cloud, get_displacement
from flagpca.cli import main
from flagpca.datasets import countries
from flagpca.drawing.marks import Dots


@pytest.mark.parametrize(("text", "code"), [("cote d ivoire", "ci"), ("viet nam", "vn"), ("guineabissau", "gw")])
def test_search_ignores_spaces_and_punctuation(text, code):
    assert countries.search_codes(text)[0] == countries.find_code(text) == code


def test_a_set_started_empty_waits_for_three_different_flags(lesson):
    lesson.run_action("flags", "start-empty")
    for name in ("Norway", "Svalbard", "Japan", "Brazil"):
        assert lesson.get_result("flags")["labels"] == list(countries.PRESETS["eu"])
        lesson.run_action("flags", "best-match", name)
        if name == "Svalbard":
            lesson.run_action("flags", "best-match", name)
    assert lesson.get_result("flags")["labels"] == ["no", "jp", "br"]
    lesson.run_action("flags", "start-empty")
    lesson.set_texts(flags="nordic")
    assert lesson.session.get_control_texts()["preset"] == "nordic"


@pytest.mark.parametrize(
    ("typed", "notice_pattern"),
    [
        # The smallest eigenvalue is 2 − √6.
        ("1,2,0,3,1,1", r"That covariance matrix is not positive semi-definite: .* a variance of −0\.449, .*"),
        ("3,,0,3,1,1", r"Every entry of “covariance” must be a number\."),
        ("0,0,0,0,0,0", r"That covariance matrix has no variance, so there would be no cloud\."),
        ("1e9,2,0,3,1,1", r"“covariance” must be 6 numbers from -1e\+06 to 1e\+06\."),
    ],
)
def test_an_invalid_covariance_changes_only_the_input_fields(lesson, typed, notice_pattern):
    expected_scores = lesson.get_result("cloud")["scores"]
    lesson.run_action("geometry", "covariance", typed)
    assert lesson.session.get_control_texts()["covariance"] == typed
    assert lesson.session.get_link() == {}
    (notice,) = lesson.state.notices
    assert re.fullmatch(notice_pattern, notice)
    expected_note = "This is not a valid covariance yet, so the figures keep the last one that was."
    assert lesson.get_scene("cloud").slots["covariance-note"] == expected_note
    np.testing.assert_array_equal(lesson.get_result("cloud")["scores"], expected_scores)
    lesson.run_action("geometry", "reset-data")
    assert lesson.session.get_control_texts()["covariance"] == "3,2,0,3,1,1"
    assert lesson.get_scene("cloud").slots["covariance-note"] == ""


@pytest.mark.parametrize(("figure", "index"), [("cloud", 36), ("cloud", 5), ("directions", 36)])
@pytest.mark.parametrize("width", [340, 780])
def test_a_point_outside_the_view_can_be_dragged_to_the_centre(lesson, figure, index, width):
    lesson.set_texts("geometry", moved=f"{index},0,80,0", **{f"{figure}_view": "0,0"})
    scene, initial_point = lesson.get_scene(figure, width), get_cloud(lesson.state).points[index]
    dots = np.vstack([mark.centres for mark in scene.marks if isinstance(mark, Dots) and len(mark.centres) == 1])
    x, y = max((dot for dot in dots if 0 < dot[0] < width), key=lambda dot: dot[0])
    scene.press(x, y)(width / 2, y)
    displacement = get_displacement(lesson.state, index)
    # In this view x₂ is horizontal, so a drag to the centre subtracts the point's x₂.
    np.testing.assert_allclose(displacement[:2], [0, 80 - initial_point[1]], atol=1e-3)
    assert np.linalg.norm(displacement) < 6


def test_the_command_draws_the_links_example(tmp_path):
    (config := tmp_path / "lesson.toml").write_text('chapters = ["data"]')
    command = ["figures", str(tmp_path / "out"), "--config", str(config), "--link"]
    main([*command, "example=penguins&example-standardise=0&data-y=3"])
    text = PdfReader(tmp_path / "out/data-map.pdf").pages[0].extract_text()
    assert "Gentoo" in text
    assert "100.0%" in text
    assert "PC3" in text
    with pytest.raises(SystemExit, match="no example called “puffins”"):
        main([*command, "example=puffins"])
