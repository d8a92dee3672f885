"""Covariance, as the average of signed rectangles."""

import numpy as np

from flagpca.chapters.basics.pairs import RESET_BUTTON, Plane
from flagpca.drawing.marks import Text, make_rectangles
from flagpca.drawing.plot import get_plot_box
from flagpca.drawing.scene import DataTable, Scene
from flagpca.formatting import format_number
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import make_row
from flagpca.lesson.state import State


@figure("together", make_row(RESET_BUTTON))
def draw_signed_rectangles(state: State, width: float) -> Scene:
    scene = Scene(width, max(width * 0.58, 350))
    plane = Plane(state, scene, get_plot_box(scene, top=28))
    centre, covariance = plane.plot.to_pixels(plane.mean), np.cov(plane.points.T)
    boxes = np.hstack([np.minimum(plane.positions, centre), np.abs(plane.positions - centre)])
    for box, product in zip(boxes, np.prod(plane.points - plane.mean, axis=1), strict=True):
        colour = "orange" if product > 0 else "blue"
        scene.add(make_rectangles(box, fill=colour, opacity=min(2.5 / len(boxes), 0.15)))
    plane.draw_flags()
    plane.connect()
    caption = f"Covariance {format_number(covariance[0, 1], 0)}"
    scene.add(
        Text(
            plane.plot.box.centre[0],
            11,
            caption,
            colour="orange" if covariance[0, 1] > 0 else "blue",
            size=13,
            bold=True,
        )
    )
    scene.description = f"A rectangle from the mean to each flag, orange if positive and blue if negative. {caption}."
    names = ("Redness", "Blueness")
    scene.numbers = lambda: DataTable(
        ["Covariance", *names], ((name, *values) for name, values in zip(names, covariance, strict=True))
    )
    return scene
