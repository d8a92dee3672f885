"""Scales and groups, as a reader meets them. tests/drawing/test_readable.py measures the layouts."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor

from flagpca.drawing.palette import THEMES
from tests.support.figures import make_table_text

GROUP_COLOURS = {"blue", "orange", "green", "pink", "gold", "sky"}  # greys are omitted, since text has them too
DOT_OPACITY, LEGEND_OPACITY = 0.8, 1


def find_group_colours(reader, opacity):
    """Return the group colours that fill a block of 2 × 2 pixels of the map, when blended at `opacity`."""
    theme = THEMES["light"]
    png = b64decode(reader.capture_canvas("data-map").partition(",")[2])
    canvas = Image.open(BytesIO(png)).convert("RGBA")
    pixels = np.asarray(Image.alpha_composite(Image.new("RGBA", canvas.size, theme["paper"]), canvas).convert("RGB"))
    background = np.array(ImageColor.getrgb(theme["paper"]))
    names = set()
    for name in GROUP_COLOURS:
        expected = opacity * np.array(ImageColor.getrgb(theme[name])) + (1 - opacity) * background
        matches = np.abs(pixels - expected).max(axis=2) < 4
        if np.any(matches[:-1, :-1] & matches[:-1, 1:] & matches[1:, :-1] & matches[1:, 1:]):
            names.add(name)
    return names


def test_forty_groups_keep_their_colours_and_the_scree_its_scale(reader):
    page = reader.open().page
    table = {"name": "groups.csv", "mimeType": "text/csv", "buffer": make_table_text(0, 200, 5, 40).encode()}
    page.locator("[data-input=dataset]").set_input_files(table)
    reader.expect_description("data-map", re.compile("200 samples"))
    assert find_group_colours(reader, DOT_OPACITY) == GROUP_COLOURS
    # A click on the legend's first entry isolates its group, and a second click restores the others.
    for expected in ({"blue"}, GROUP_COLOURS):
        page.mouse.click(*reader.get_point("data-map", 0.03, 0.015))
        assert find_group_colours(reader, DOT_OPACITY) == expected
        assert find_group_colours(reader, LEGEND_OPACITY) == GROUP_COLOURS
    share = reader.get_results("data")["explained_variance_ratio"][0]
    reader.expect_description("data-scree", re.compile(f"^(?!.*×).*PC1 holds {share:.1%}"))
