"""The covariance matrix, before the rotation and after."""

import numpy as np

from flagpca.chapters.geometry.sample import COMPONENTS, FEATURES, get_cloud
from flagpca.drawing.marks import Box, Text
from flagpca.drawing.palette import apply_diverging_colormap
from flagpca.drawing.scene import DataTable, Scene
from flagpca.formatting import format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.state import State


@figure("uncorrelated")
def draw_uncorrelated(state: State, width: float) -> Scene:
    data, cell = get_cloud(state), min((width - 80) / 6, 62)
    before, after = np.cov(data.points.T), np.cov(data.scores.T)
    after[np.abs(after) < 1e-12 * after.max()] = 0  # rounding error
    scene = Scene(width, round(3 * cell + 48))
    sides = ("Features", FEATURES, before, width / 2 - 3 * cell - 6), ("Scores", COMPONENTS, after, width / 2 + 36)
    for title, names, matrix, left in sides:
        box = Box(left, 44, 3 * cell, 3 * cell)
        scene.add_picture(apply_diverging_colormap(0.6 * matrix / after.max()), box)
        scene.add(Text(box.centre[0], 10, title, colour="ink", size=13, bold=True))
        for index, name in enumerate(names):
            scene.add(
                Text(box.x + (index + 0.5) * cell, 33, name),
                Text(box.x - 4, box.y + (index + 0.5) * cell, name, "right", size=11),
            )
        for (row, column), value in np.ndenumerate(matrix):
            x, y = box.x + (column + 0.5) * cell, box.y + (row + 0.5) * cell
            scene.add(Text(x, y, format_significant(value, 2), colour="ink", size=11 if scene.is_narrow else 13))
    largest = format_significant(np.abs(np.triu(before, 1)).max(), 2)
    scene.description = (
        f"The features have covariances of up to {largest} in size. Between the scores, every one is zero."
    )
    rows = zip((*FEATURES, *COMPONENTS), np.vstack([before, after]), strict=True)
    scene.numbers = lambda: DataTable(
        ["Covariance with the", "first", "second", "third"], ((name, *values) for name, values in rows)
    )
    return scene
