"""The cloud, rotated into the basis of its principal components."""

import numpy as np

from flagpca.chapters.geometry.original import build_point_table
from flagpca.chapters.geometry.sample import (
    COMPONENTS,
    FEATURES,
    FLIPS,
    MARKED,
    compute_view_radius,
    get_cloud,
    transform_points,
)
from flagpca.chapters.geometry.space import RESET_VIEW, Space, define_view
from flagpca.drawing.marks import Dots, Lines
from flagpca.drawing.scene import Scene
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, NumberInput, make_row
from flagpca.lesson.settings import define_boolean, define_integer
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

VIEW = define_view("rotated")
TURN = define_integer("turn", 100, 0, 100)
MIRROR = define_boolean("mirror")
FLIP_THIRD = np.array([1, 1, -1])


@figure(
    "rotated",
    make_row(NumberInput("Turn", TURN), Checkbox("Apply the reflection, if any", MIRROR)),
    make_row(*(Checkbox(f"Flip {name}", flip) for name, flip in zip(COMPONENTS, FLIPS, strict=True)), RESET_VIEW),
)
def draw_rotated(state: State, width: float) -> Scene:
    data, space = get_cloud(state), Space(state, width, VIEW, compute_view_radius(state))
    has_reflection, is_complete = bool(np.linalg.det(data.axes) < 0), state[TURN] == 100
    # No rotation maps a left-handed basis onto the axes, so the target of PC3 is negated.
    rotation = interpolate_rotation(data.axes * FLIP_THIRD[:, None] if has_reflection else data.axes, state[TURN] / 100)
    axes = data.axes @ rotation.T
    is_mirrored = has_reflection and state[MIRROR]
    reflection = axes * FLIP_THIRD[:, None]
    axes, opposite_axes = (reflection, axes) if is_mirrored else (axes, reflection)
    points = transform_points(data.scores, axes)

    space.draw_frame(FEATURES if state[TURN] == 0 and not is_mirrored else ("", "", ""))
    if has_reflection:
        space.draw_plane(axes[:2], np.array([0.85, 0.55]) * space.radius, "edge")
        for index in data.marked:
            pair = space.project(np.array([points[index], data.scores[index] @ opposite_axes]))
            space.scene.add(Lines(pair[None], MARKED[index], dashed=True), Dots(pair[1:], 5, MARKED[index], 0.35))
    space.draw_points(points)
    space.draw_marked(points, data.marked)
    for name, axis, length in zip(COMPONENTS, axes, (0.92, 0.8, 0.62), strict=True):
        space.draw_arrow(axis * length * space.radius, name, "ink")

    if not has_reflection:
        verdict = "det V = +1: a rotation alone"
    else:
        verdict = "det V = −1: " + ("turned, then mirrored" if is_mirrored else "turning alone leaves PC3 upside down")
    space.draw_footnote(verdict)
    stage = (
        "in the coordinates of its components" if is_complete else f"turned {state[TURN]}% of the way to its components"
    )
    space.scene.description = f"The cloud {stage}. {verdict}."
    space.scene.numbers = lambda: build_point_table(data.scores, COMPONENTS)
    return space.scene


def interpolate_rotation(rotation: Array, fraction: float) -> Array:
    """Return the rotation about the axis of `rotation` by `fraction` of its angle, by Rodrigues' formula."""
    axis = np.linalg.svd(rotation - np.eye(3))[2][-1]  # the eigenvector with the eigenvalue 1
    cross = np.cross(np.eye(3), axis)
    angle = fraction * np.arctan2(np.sum(cross * rotation), rotation.trace() - 1)
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)
