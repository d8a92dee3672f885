"""A bar chart with one bar for each flag."""

import numpy as np

from flagpca.chapters.flags.covariance import sort_by_similarity
from flagpca.chapters.flags.selection import get_gallery
from flagpca.drawing.marks import Box, Pictures, make_rectangles
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import Scene
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array

FLAG_STRIP_HEIGHT = 26


@derived
def get_bar_order(state: State) -> Array:
    return sort_by_similarity(get_gallery(state))


def draw_bars(state: State, scene: Scene, box: Box, values: Array, limit: float) -> Plot:
    """Draw `values`, which are in the order of the set, in `box`. Bars are sorted by similarity, and span ±`limit`."""
    flags, positions = get_gallery(state), np.arange(len(values))
    plot, values = (
        Plot(box._replace(height=box.height - FLAG_STRIP_HEIGHT), (-0.5, len(values) - 0.5), (-limit, limit)),
        values[get_bar_order(state)],
    )
    bars, step = plot.compute_bar_boxes(positions, values, 0.76), box.width / len(values)
    scene.add(
        make_rectangles([plot.box], "grid"),
        make_rectangles(bars[values > 0], fill="orange"),
        make_rectangles(bars[values < 0], fill="blue"),
    )
    scene.add_line([(box.x, plot.box.centre[1]), (box.right, plot.box.centre[1])], "edge", 0.8)
    lanes = 1 if step > 15 else 2
    size = min(lanes * step * 0.88, 30 / lanes + 2)
    corners = box.x + (positions + 0.5) * step - size / 2, plot.box.bottom + 3 + positions % lanes * (size / 1.5 + 1)
    boxes = np.column_stack([*corners, np.broadcast_to((size, size / 1.5), (len(values), 2))])
    scene.add(Pictures([flags.bitmaps[index] for index in get_bar_order(state).tolist()], boxes))
    return plot
