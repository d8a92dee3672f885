"""The projection of the flags onto a line through their mean."""

import numpy as np

from flagpca.chapters.basics.pairs import RESET_BUTTON, Plane, get_pairs
from flagpca.drawing.marks import Box, Clip, Dots, Lines, Text, make_rectangles
from flagpca.drawing.plot import get_plot_box
from flagpca.drawing.scene import DataTable, Drag, Scene
from flagpca.formatting import format_number, format_percent
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.settings import define_integer
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

ANGLE = define_integer("angle", 20, 0, 180)


def get_direction(state: State) -> Array:
    """Return the unit vector at the angle ANGLE."""
    return np.array([np.cos(np.radians(state[ANGLE])), np.sin(np.radians(state[ANGLE]))])


@figure("line", make_row(NumberInput("Swing the line", ANGLE), RESET_BUTTON))
def draw_line(state: State, width: float) -> Scene:
    scene, unit = Scene(width, max(width * 0.68, 400)), get_direction(state)
    plane = Plane(state, scene, get_plot_box(scene, top=58))
    plot, scores = plane.plot, (plane.points - plane.mean) @ unit
    projections = plot.to_pixels(plane.mean + np.outer(scores, unit))
    half_length = np.ptp(plot.x_range) + np.ptp(plot.y_range)
    scene.add(Clip(plot.box), Lines(np.stack([plane.positions, projections], axis=1), "orange", 1.3, opacity=0.8))
    scene.add_line(plot.to_pixels(plane.mean + np.outer([-half_length, half_length], unit)).tolist(), "blue", 2)
    scene.add(Dots(projections, 3.5, "blue"), Clip(None))
    plane.draw_flags()

    covariance = np.cov(get_pairs(state).T)
    variance, total = scores.var(ddof=1), float(covariance.trace()) or 1
    _draw_variance_bar(scene, Box(plot.box.x, 24, plot.box.width, 14), variance, total)

    def set_angle(x: float, y: float) -> None:
        dx, dy = plot.to_data(x, y) - plane.mean
        state[ANGLE] = round(np.degrees(np.arctan2(dy, dx))) % 180

    def press(x: float, y: float) -> Drag | None:
        if not plot.box.contains(x, y):
            return None
        set_angle(x, y)
        return set_angle

    plane.connect(press)
    scene.description = (
        f"The flags by redness and blueness, dropped onto a line at {state[ANGLE]} degrees. The spread along it is "
        f"{format_number(variance, 0)}, or {format_percent(variance / total)} of the total, "
        f"and the error is {format_number(total - variance, 0)}."
    )
    scene.numbers = lambda: DataTable(
        ["Variance", "Value"], [("Spread", variance), ("Error", total - variance), ("Total", total)]
    )
    return scene


def _draw_variance_bar(scene: Scene, bar: Box, variance: float, total: float) -> None:
    """Draw `bar`, split into `variance` and the remainder of `total`."""
    split = bar.x + bar.width * variance / total
    scene.add(make_rectangles([bar], fill="orange"), make_rectangles([bar._replace(width=split - bar.x)], fill="blue"))
    scene.add_line([(split, bar.y), (split, bar.bottom)], "paper", 2)
    variance_label = f"Spread {format_number(variance, 0)} · {format_percent(variance / total)}"
    scene.add(Text(bar.x, 11, variance_label, "left", "blue", 13, True))
    scene.add(Text(bar.right, 11, f"Error {format_number(total - variance, 0)}", "right", "orange", 13, True))
