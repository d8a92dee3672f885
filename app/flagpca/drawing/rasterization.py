"""Rasterises thousands of dots directly, which is much faster than filling a path for each."""

from functools import lru_cache

import numpy as np

from flagpca.drawing.marks import Box, Dots, get_unit_vertices
from flagpca.maths.arrays import Array

MAX_DOTS_PER_BULK_WRITE = 500  # with more, one write per marker pixel is faster than one indexed write


def rasterize_dots(marks: list[Dots], colours: dict[str, str], scale: float, view: Box) -> tuple[Array, Box]:
    """Return `marks` as RGBA pixels at `scale` pixels per unit, and the box that they cover. Later dots are on top."""
    margin = int(max(mark.radius for mark in marks) * scale * 1.6) + 1
    with np.errstate(all="ignore"):  # a coordinate that overflows int32 still lands outside the view
        xs, ys = np.hstack([mark.centres.T * scale for mark in marks], dtype=np.int32, casting="unsafe")
    # Clamping distant dots to just outside the view is faster than filtering them out.
    for values, start, end in ((xs, view.x, view.right), (ys, view.y, view.bottom)):
        values.clip(int(start * scale) - margin - 1, int(end * scale) + margin + 1, out=values)
    left, top = int(xs.min()), int(ys.min())
    width, height = int(xs.max()) - left + 2 * margin + 1, int(ys.max()) - top + 2 * margin + 1

    pixels = np.zeros(height * width, "<u4")
    corners = ys * width + xs - (top * width + left)  # of the square around each dot
    for mark in marks:
        mark_corners, corners = corners[: len(mark.centres)], corners[len(mark.centres) :]
        colour = bytes.fromhex(colours[mark.colour][1:]) + bytes([round(mark.opacity * 255)])
        packed_colour = np.frombuffer(colour, "<u4")[0]
        offsets = _rasterize_marker(mark.shape, mark.radius * scale, margin) @ (1, width)
        if len(mark_corners) < MAX_DOTS_PER_BULK_WRITE:
            pixels[mark_corners[:, None] + offsets] = packed_colour
        else:
            for offset in offsets.tolist():
                pixels[offset:][mark_corners] = packed_colour
    box = Box((left - margin) / scale, (top - margin) / scale, width / scale, height / scale)
    return pixels.view(np.uint8).reshape(height, width, 4), box


@lru_cache(maxsize=64)
def _rasterize_marker(shape: str, radius: float, margin: int) -> Array:
    """Return the pixels that a marker covers, relative to the corner of its square of side 2 × `margin` + 1."""
    square = np.indices((2 * margin + 1, 2 * margin + 1)).reshape(2, -1).T
    offsets = square - margin
    if shape == "circle":
        return np.asarray(square[np.hypot(*offsets.T) <= radius])
    # A pixel is inside if the winding number of the outline is not 0. The small offset keeps pixels off the edges.
    corners = (get_unit_vertices(shape) * radius) @ (1, 1j) - (offsets @ (1, 1j) + 1e-6 + 2e-6j)[:, None]
    winding_angle = np.angle(np.roll(corners, -1, axis=1) / corners).sum(axis=1)
    return np.asarray(square[np.abs(winding_angle) > np.pi])
