"""A user-controlled axis, compared with the principal directions."""

import numpy as np

from flagpca.chapters.geometry.original import enable_point_dragging
from flagpca.chapters.geometry.sample import COMPONENTS, FEATURES, compute_view_radius, get_cloud
from flagpca.chapters.geometry.space import RESET_VIEW, Space, define_view, make_unit_vector
from flagpca.drawing.marks import Box, Dots, Lines, Text, make_rectangles
from flagpca.drawing.scene import DataTable, Drag, Scene
from flagpca.formatting import format_percent, format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, NumberInput, make_row
from flagpca.lesson.settings import define_boolean, define_integer
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

VIEW = define_view("directions")
BEARING, TILT = define_integer("bearing", 170, -180, 180), define_integer("tilt", 35, -90, 90)
ANSWER = define_boolean("answer")
MAX_PROJECTION_LINES = 200
HANDLE = 0.7  # the handle's distance from the origin, as a fraction of the view radius


@figure(
    "directions",
    make_row(NumberInput("Bearing", BEARING), NumberInput("Tilt", TILT)),
    make_row(Checkbox("Show the answer", ANSWER), RESET_VIEW),
)
def draw_directions(state: State, width: float) -> Scene:
    data, space = get_cloud(state), Space(state, width, VIEW, compute_view_radius(state), footer=52)
    scene, direction = space.scene, make_unit_vector(state[BEARING], state[TILT])
    space.draw_frame(FEATURES)
    shown_points = data.points[:MAX_PROJECTION_LINES]
    projections = space.project(np.outer(shown_points @ direction, direction))
    scene.add(Lines(np.stack([space.project(shown_points), projections], axis=1), "gold", 0.7, opacity=0.35))
    space.draw_points(data.points)
    space.draw_marked(data.points, data.marked)
    if state[ANSWER]:
        for name, axis, variance in zip(COMPONENTS, data.axes, data.variances, strict=True):
            if variance:
                space.draw_arrow(3 * np.sqrt(variance) * axis, name, "ink")
    tip = direction * HANDLE * space.radius
    handle = space.project(tip)
    scene.add(Lines(space.project(np.array([[-tip, tip]])), "gold", 2.5))
    scene.add(Dots(projections, 2, "ink", 0.6), Dots(handle[None], 9, "gold"), Dots(handle[None], 5, "paper"))
    space.draw_label(tip * 1.06, "yours", "ink")

    axis_variance, max_variance = float((data.axes @ direction) ** 2 @ data.variances), data.variances[0]
    percentage = format_percent(axis_variance / max_variance)
    caption = f"Your axis: variance {format_significant(axis_variance, 3)}, or {percentage} of the best"
    space.draw_footnote(caption)
    _draw_meter(scene, axis_variance, max_variance)

    enable_point_dragging(state, space, data)
    _enable_handle_dragging(state, space, direction, handle)
    suffix = "and the three principal directions" if state[ANSWER] else "only"
    scene.description = f"The cloud with your own axis {suffix}. {caption}."
    scene.numbers = lambda: DataTable(
        ["Direction", *FEATURES, "Variance"],
        [("Yours", *direction, axis_variance), *zip(COMPONENTS, *data.axes.T, data.variances, strict=True)],
    )
    return scene


def _draw_meter(scene: Scene, axis_variance: float, max_variance: float) -> None:
    meter = Box(scene.width / 2 - 130, scene.height - 20, 260, 10)
    scene.add(
        make_rectangles([meter], fill="grid"),
        make_rectangles([meter._replace(width=260 * axis_variance / max_variance)], fill="gold"),
    )
    scene.add(Text(meter.x - 6, meter.centre[1], "0", "right", size=11))
    scene.add(Text(meter.right + 6, meter.centre[1], format_significant(max_variance, 3), "left", size=11))


def _enable_handle_dragging(state: State, space: Space, direction: Array, handle: Array) -> None:
    """Make a drag that starts near the pixel `handle` set BEARING and TILT."""

    def drag_handle(x: float, y: float) -> None:
        """Move the handle to (`x`, `y`), on the hemisphere where the drag started."""
        offset = space.convert_screen_position(x, y) / (HANDLE * space.radius)
        depth = np.copysign(np.sqrt(max(1 - float(offset @ offset), 0)), direction @ space.towards_eye)
        east, north, up = offset + depth * space.towards_eye
        state[BEARING] = round(np.degrees(np.arctan2(north, east)))
        state[TILT] = round(np.degrees(np.arctan2(up, np.hypot(east, north))))

    default_press = space.scene.press or space.start_rotation

    def press(x: float, y: float) -> Drag | None:
        return drag_handle if np.hypot(*(handle - (x, y))) < 18 else default_press(x, y)

    space.scene.press = press
