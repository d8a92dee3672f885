"""Operations on arrays of boxes. Each row holds x, y, width and height, as in `Box`."""

import numpy as np

from flagpca.drawing.marks import Box
from flagpca.maths.arrays import Array

NO_BOXES = np.empty((0, 4))


def make_centred_boxes(centres: Array, size: float | tuple[float, float]) -> Array:
    """Return a box of `size` centred on each of `centres`."""
    sizes = np.broadcast_to(size, centres.shape)
    return np.hstack([centres - sizes / 2, sizes])


def make_point_box(point: Array) -> Box:
    """Return an empty box at `point`."""
    return Box(point[0], point[1], 0, 0)


def get_centres(boxes: Array) -> Array:
    return np.asarray(boxes[:, :2] + boxes[:, 2:] / 2)


def expand_boxes(boxes: Array, margin: float) -> Array:
    """Return `boxes` with `margin` added on every side."""
    return np.asarray(boxes + margin * np.array([-1, -1, 2, 2]))


def find_overlaps(boxes: Array, others: Array) -> Array:
    """Return a boolean matrix whose entry (i, j) says whether `boxes[i]` overlaps `others[j]`."""
    (x, y, width, height), (left, top, other_width, other_height) = boxes.T[..., None], others.T
    return np.asarray((x < left + other_width) & (left < x + width) & (y < top + other_height) & (top < y + height))


def is_inside(boxes: Array, bounds: Box) -> Array:
    """Return a mask of the `boxes` that lie entirely within `bounds`."""
    x, y, width, height = boxes.T
    return np.asarray((x >= bounds.x) & (y >= bounds.y) & (x + width <= bounds.right) & (y + height <= bounds.bottom))
