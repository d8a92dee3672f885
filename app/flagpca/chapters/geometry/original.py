"""The cloud in its own coordinates, where its points can be dragged."""

import numpy as np

from flagpca.chapters.geometry.covariance_input import BOXES, get_input_note
from flagpca.chapters.geometry.sample import (
    FEATURES,
    POINTS,
    SEED,
    STANDARDISE,
    Cloud,
    compute_view_radius,
    get_cloud,
    get_displacement,
    list_moved_points,
    move_point,
)
from flagpca.chapters.geometry.space import RESET_VIEW, Space, define_view
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene
from flagpca.formatting import format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, Group, NumberInput, Slot, make_cluster, make_row
from flagpca.lesson.markup import join_html, tag
from flagpca.lesson.settings import define_boolean
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

VIEW = define_view("cloud")
GRAB_ANY = define_boolean("grab", shared=False)
MAX_TRACKED_POINTS = 50
HIT_RADIUS = 14  # in pixels


@figure(
    "cloud",
    make_row(
        BOXES,
        Group(
            "div",
            make_row(NumberInput("Seed", SEED, "number"), NumberInput("Points", POINTS, "number")),
            make_row(Checkbox("Standardise", STANDARDISE), Checkbox("Drag any point", GRAB_ANY)),
            make_row(make_cluster(RESET_VIEW, tag("button", "Reset data", data_action="reset-data"))),
            class_="stack",
        ),
    ),
    Slot("covariance-note", "p", class_="note draft-note"),
)
def draw_cloud(state: State, width: float) -> Scene:
    data, space = get_cloud(state), Space(state, width, VIEW, compute_view_radius(state))
    space.draw_frame(FEATURES)
    space.draw_points(data.points)
    space.draw_marked(data.points, data.marked)
    summary = (
        f"Shape {len(data.points):,} × 3, rank {data.model.rank}, condition number {format_condition_number(data)}"
    )
    space.draw_footnote(summary)
    enable_point_dragging(state, space, data)
    space.scene.description = f"A cloud of points in three dimensions. {summary}. Shift and an arrow key move a point."
    space.scene.numbers = lambda: build_point_table(data.points, FEATURES)
    space.scene.slots["covariance-note"] = join_html(get_input_note(state))
    return space.scene


def format_condition_number(data: Cloud) -> str:
    return format_significant(data.singular_values[0] / data.singular_values[2], 3) if data.model.rank == 3 else "∞"


def build_point_table(points: Array, names: tuple[str, ...]) -> DataTable:
    return DataTable(["Point", *names], ((str(index), *point) for index, point in enumerate(points)))


def enable_point_dragging(state: State, space: Space, data: Cloud) -> None:
    """Attach handlers that drag marked and moved points, or any if GRAB_ANY is set. Other drags rotate the view."""
    moved = [index for index in list_moved_points(state) if index not in data.marked][-MAX_TRACKED_POINTS:]
    space.draw_tracked(data.points, moved)
    tracked = data.marked + moved
    handles = space.project_clamped(data.points[tracked])

    def start_drag(index: int, x: float, y: float) -> Drag:
        start = get_displacement(state, index)
        return lambda to_x, to_y: move_point(
            state, index, start + space.convert_screen_offset(to_x - x, to_y - y) * data.model.scale
        )

    def press(x: float, y: float) -> Drag:
        if (distances := np.hypot(*(handles - (x, y)).T)).min(initial=HIT_RADIUS) < HIT_RADIUS:
            nearest = distances.argmin()
            # A point clamped to the edge moves from its true position to the pointer.
            offset = space.project(data.points[tracked[nearest]]) - handles[nearest]
            return start_drag(tracked[nearest], x + offset[0], y + offset[1])
        if state[GRAB_ANY] and (distances := np.hypot(*(space.project(data.points) - (x, y)).T)).min() < HIT_RADIUS:
            return start_drag(int(distances.argmin()), x, y)
        return space.start_rotation(x, y)

    def handle_key(name: str) -> None:
        if name.startswith("Shift+"):
            dx, dy = ARROW_KEYS[name.removeprefix("Shift+")]
            start_drag([*data.marked, 0][0], 0, 0)(12 * dx, 12 * dy)
        space.rotate_by_key(name)

    space.scene.press, space.scene.key = press, handle_key
