import numpy as np
import pytest

from flagpca.drawing.marks import SHAPES, Box, Dots
from flagpca.drawing.rasterization import rasterize_dots

VIEW, COLOURS = Box(0, 0, 60, 40), {"blue": "#0000ff", "orange": "#ff8000"}


def rasterize_view(marks, scale):
    """Return the pixels of `marks` within VIEW."""
    pixels, box = rasterize_dots(marks, COLOURS, scale, VIEW)
    canvas, left, top = np.zeros((400, 400, 4), np.uint8), round(box.x * scale) + 100, round(box.y * scale) + 100
    canvas[top : top + len(pixels), left : left + pixels.shape[1]] = pixels
    return canvas[100 : 100 + VIEW.height * scale, 100 : 100 + VIEW.width * scale]


@pytest.mark.parametrize("seed", range(8))
def test_dots_cover_the_pixels_within_their_radius(seed):
    random, scale = np.random.default_rng(seed), 1 + seed % 2
    marks = [Dots(random.integers(-30, 90, (60, 2)) / 1.0, random.uniform(1, 3), colour) for colour in COLOURS]
    marks[0].centres[:2] = [(1e15, 5), (5, -1e15)]
    expected = np.zeros((VIEW.height * scale, VIEW.width * scale, 4), np.uint8)
    ys, xs = np.indices(expected.shape[:2])
    for mark in marks:
        for x, y in mark.centres * scale:
            inside = np.hypot(xs - x, ys - y) <= mark.radius * scale
            expected[inside] = [*bytes.fromhex(COLOURS[mark.colour][1:]), 255]
    assert (rasterize_view(marks, scale) == expected).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_has_the_area_of_the_circle(shape):
    covered = rasterize_view([Dots(np.array([[30.0, 20.0]]), 9, "blue", 0.5, shape)], 2)[..., 3] == 128
    assert covered.sum() == pytest.approx(np.pi * 18**2, rel=0.06)
