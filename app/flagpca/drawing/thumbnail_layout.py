"""Places equally sized pictures without overlap, each as near its point as possible."""

from functools import cache

import numpy as np

from flagpca.drawing.boxes import NO_BOXES
from flagpca.drawing.marks import Box
from flagpca.maths.arrays import Array

CELLS_PER_PICTURE = 7  # along each side of a picture, on the occupancy grid
MAX_SHIFT = 84  # in cells


def resolve_overlaps(
    points: Array, size: tuple[float, float], bounds: Box, may_move: bool = True, obstacles: Array = NO_BOXES
) -> tuple[Array, Array]:
    """Return a centre near each of `points`, and a mask of the pictures that avoid one another and `obstacles`."""
    cell_size = np.array(size) / CELLS_PER_PICTURE
    corner = np.array(bounds[:2]) + np.array(size) / 2
    columns, rows = np.maximum((np.array(bounds[2:]) - size) / cell_size + 0.5, 1).astype(int)
    occupied = np.ones((rows + 2 * MAX_SHIFT, columns + 2 * MAX_SHIFT), bool)
    occupied[MAX_SHIFT:-MAX_SHIFT, MAX_SHIFT:-MAX_SHIFT] = False
    first_cells = (obstacles[:, :2] - np.array(size) / 2 - corner) // cell_size
    last_cells = (obstacles[:, :2] + obstacles[:, 2:] + np.array(size) / 2 - corner) // cell_size
    for left, top, right, bottom in (
        np.maximum(np.hstack([first_cells, last_cells]) + MAX_SHIFT, 0).astype(int).tolist()
    ):
        occupied[top : bottom + 1, left : right + 1] = True
    points = np.clip(points, corner, corner + bounds[2:] - size)
    stride, flat = occupied.shape[1], occupied.ravel()
    dx, dy = _list_offsets_by_distance()
    offsets = dx + stride * dy
    rings = np.split(offsets, [400, 1500, 4000, 10_000])  # the search ends with the first ring that has a free cell
    start_cells = (np.clip((points - corner) // cell_size, 0, (columns - 1, rows - 1)).astype(int) + MAX_SHIFT) @ (
        1,
        stride,
    )

    final_cells, is_placed = start_cells.copy(), np.zeros(len(points), bool)
    for index, cell_index in enumerate(start_cells.tolist()):
        if flat[cell_index] and may_move:
            for ring in rings:
                nearest = cell_index + int(ring[flat.take(ring + cell_index).argmin()])
                if not flat[nearest]:
                    cell_index = nearest
                    break
        if not flat[cell_index]:
            row, column = divmod(cell_index, stride)
            occupied[
                row - CELLS_PER_PICTURE : row + CELLS_PER_PICTURE + 1,
                column - CELLS_PER_PICTURE : column + CELLS_PER_PICTURE + 1,
            ] = True
            final_cells[index], is_placed[index] = cell_index, True
    moved = corner + (np.column_stack([final_cells % stride, final_cells // stride]) - MAX_SHIFT + 0.5) * cell_size
    return np.where((final_cells == start_cells)[:, None], points, moved), is_placed


@cache
def _list_offsets_by_distance() -> Array:
    dx, dy = (axis.ravel() for axis in np.indices((2 * MAX_SHIFT + 1, 2 * MAX_SHIFT + 1)) - MAX_SHIFT)
    order = np.argsort((2 * dx**2 + dy**2).astype(np.uint16), kind="stable")
    return np.array([dx[order], dy[order]])
