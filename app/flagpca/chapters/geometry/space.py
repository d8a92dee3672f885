"""A rotatable view of three-dimensional points."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, radians, sin

import numpy as np

from flagpca.chapters.geometry.sample import MARKED, transform_points
from flagpca.drawing.marks import SHAPES, Dots, Lines, Text
from flagpca.drawing.plot import compute_ticks, format_tick
from flagpca.drawing.scene import ARROW_KEYS, Drag, Scene
from flagpca.lesson.controls import make_key_button
from flagpca.lesson.settings import Setting, define_numbers
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

DEPTH_SLICES = 5
EDGE_MARGIN = 24  # the distance from the edge at which a point outside the scene is drawn
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
RESET_VIEW = make_key_button("Reset view", "Home")


def define_view(figure: str) -> Setting[tuple[float, ...]]:
    """Return the setting for the camera's bearing and elevation in `figure`, in degrees."""
    return define_numbers(f"{figure}-view", (-62.0, 24.0), -180, 180)


def make_unit_vector(bearing: float, elevation: float) -> Array:
    azimuth, altitude = radians(bearing), radians(elevation)
    return np.array([cos(azimuth) * cos(altitude), sin(azimuth) * cos(altitude), sin(altitude)])


class Space:
    """An orthographic projection onto a scene. Nearer points are drawn larger and more opaque."""

    def __init__(self, state: State, width: float, view: Setting[tuple[float, ...]], radius: float, footer: float = 26):
        self._state, self._view, self.radius = state, view, radius
        height = min(width * 0.92, 470)
        self.scene = Scene(width, round(height + footer), press=self.start_rotation, key=self.rotate_by_key)
        bearing, elevation = state[view]
        right, self.towards_eye = make_unit_vector(bearing + 90, 0), make_unit_vector(bearing, elevation)
        self._screen = np.array([right, -make_unit_vector(bearing, elevation + 90)])
        self._centre = np.array([width / 2, height / 2])
        self._scale = (min(width / 2 - 16, height * 0.66)) / radius
        self._to_page = self._screen.T * self._scale

    def project(self, points: Array) -> Array:
        return np.asarray(points @ self._to_page + self._centre)

    def project_clamped(self, points: Array) -> Array:
        """Project `points`, and move those outside the scene towards its centre, to EDGE_MARGIN inside the edge."""
        offsets = self.project(points) - self._centre
        excess = (np.abs(offsets) / (self._centre - EDGE_MARGIN)).max(axis=1, keepdims=True)
        is_outside = (np.abs(offsets) > self._centre - 4).any(axis=1, keepdims=True)
        return np.asarray(self._centre + offsets / np.where(is_outside, excess, 1))

    def convert_screen_offset(self, dx: float, dy: float) -> Array:
        """Return the 3D displacement in the screen plane for the offset (`dx`, `dy`) in pixels."""
        return np.asarray(np.array([dx, dy]) @ self._screen / self._scale)

    def convert_screen_position(self, x: float, y: float) -> Array:
        return self.convert_screen_offset(x - self._centre[0], y - self._centre[1])

    def start_rotation(self, x: float, y: float) -> Drag:
        bearing, elevation = self._state[self._view]
        speed = 260 / self.scene.width
        return lambda to_x, to_y: self._set_view(bearing - (to_x - x) * speed, elevation + (to_y - y) * speed)

    def rotate_by_key(self, key: str) -> None:
        if key == "Home":
            self._state[self._view] = self._view.default
        elif key in ARROW_KEYS:
            (bearing, elevation), (dx, dy) = self._state[self._view], ARROW_KEYS[key]
            self._set_view(bearing - 6 * dx, elevation + 6 * dy)

    def _set_view(self, bearing: float, elevation: float) -> None:
        self._state[self._view] = (round((bearing + 180) % 360 - 180, 1), round(min(max(elevation, -90), 90), 1))

    def draw_frame(self, names: Sequence[str]) -> None:
        """Draw three axes with ticks, and a grid on the plane of the first two."""
        grid, axes, notches = map(self.project, _build_frame(self.radius))
        self.scene.add(Lines(grid, "grid"), Lines(axes, "edge"), Dots(notches, 1.5, "edge"))
        last = _compute_grid_ticks(self.radius)[-1]
        for (x, y), value in zip(notches.tolist(), [last] * 3 + [-last] * 3, strict=True):
            self.scene.add(Text(x - 5, y + 9, format_tick(value), "right", size=10))
        for name, tip in zip(names, _build_frame(self.radius)[1][:, 1], strict=True):
            if name:
                self.draw_label(tip, name, "muted")

    def draw_points(self, points: Array) -> None:
        camera = np.array([*self._to_page.T, self.towards_eye * DEPTH_SLICES / self.radius])
        projected = transform_points(points, camera.T)
        projected += (*self._centre, DEPTH_SLICES / 2)
        x, y, depths = projected.T
        slices = sum((depths >= depth).view(np.uint8) for depth in range(1, DEPTH_SLICES))
        radius = get_dot_radius(len(points), self.scene)
        for depth in range(DEPTH_SLICES):
            nearness, indices = depth / (DEPTH_SLICES - 1), np.flatnonzero(slices == depth)
            size, opacity = radius * (0.7 + 0.55 * nearness), 0.35 + 0.55 * nearness
            self.scene.add(Dots(np.array([x[indices], y[indices]]).T, size, "blue", opacity))

    def draw_marked(self, points: Array, marked: list[int]) -> None:
        """Draw the `points` at the indices `marked`, each with a vertical line to the grid."""
        for index in marked:
            self.scene.add(Lines(self.project(points[index] * np.array([[[1, 1, 0], [1, 1, 1]]])), MARKED[index]))
        self.draw_tracked(points, marked)

    def draw_tracked(self, points: Array, indices: list[int]) -> None:
        """Draw the `points` at `indices`. One outside the scene is drawn at the edge, with an arrow towards it."""
        positions = self.project_clamped(points[indices])
        for index, position, true_position in zip(indices, positions, self.project(points[indices]), strict=True):
            if (distance := np.hypot(*(true_position - position))) > 1:
                self.scene.add_arrow(
                    position, position + (true_position - position) * (EDGE_MARGIN - 2) / distance, "ink"
                )
            if index in MARKED:
                draw_marked(self.scene, position[None], [index])
            else:
                self.scene.add(Dots(position[None], 5.5, "ink"), Dots(position[None], 4, "blue"))

    def draw_arrow(self, tip: Array, name: str, colour: str) -> None:
        self.scene.add_arrow(self._centre, self.project(tip), colour, 2)
        self.draw_label(tip, name, colour, bold=True)

    def draw_plane(self, axes: Array, halves: Array, colour: str) -> None:
        corners = self.project((SQUARE * halves) @ axes)[None]
        self.scene.add(Lines(corners, None, fill=colour, opacity=0.1), Lines(corners, colour, 0.8, closed=True))

    def draw_label(self, tip: Array, text: str, colour: str, bold: bool = False) -> None:
        """Draw `text` just beyond the end of the vector `tip`."""
        outward = self.project(tip) - self._centre
        x, y = _clamp_position(
            self._centre + outward * (1 + 17 / max(np.hypot(*outward), 1)), (16, 8), *2 * self._centre
        )
        self.scene.add(Text(x, y, text, colour=colour, size=13, bold=bold, halo=True))

    def draw_footnote(self, text: str, line: int = 0) -> None:
        y, size = 2 * self._centre[1] + 14 + 17 * line, 11 if self.scene.is_narrow else 13
        self.scene.add(Text(self._centre[0], y, text, colour="ink", size=size, halo=True))


def _clamp_position(position: Array, margins: tuple[float, float], width: float, height: float) -> tuple[float, float]:
    (x, y), (side, top) = position.tolist(), margins
    return min(max(x, side), width - side), min(max(y, top), height - top)


def _compute_grid_ticks(radius: float) -> list[float]:
    return compute_ticks(-0.72 * radius, 0.72 * radius, 5)


@lru_cache(maxsize=1)
def _build_frame(radius: float) -> tuple[Array, Array, Array]:
    """Return the lines of the grid, the three axes, and a notch near both ends of each."""
    marks, tips = _compute_grid_ticks(radius), np.diag([0.95, 0.95, 0.72]) * radius
    rungs = np.array([[(mark, end, 0) for end in (marks[0], marks[-1])] for mark in marks])
    notches = np.vstack([np.eye(3), -np.eye(3)]) * marks[-1]
    return np.vstack([rungs, rungs[..., [1, 0, 2]]]), np.stack([-tips, tips], axis=1), notches


def get_dot_radius(count: int, scene: Scene) -> float:
    return min(max(11 / count**0.25, 0.9), 3.4) * (0.8 if scene.is_narrow else 1)


def draw_marked(scene: Scene, positions: Array, marked: list[int]) -> None:
    for index, position in zip(marked, positions, strict=True):
        shape = SHAPES[list(MARKED).index(index)]
        scene.add(Dots(position[None], 7.5, "paper", shape=shape), Dots(position[None], 6, MARKED[index], shape=shape))
        label_offset = (0, 16) if index == 23 else (15, -10)  # 57 lies close by, and would hide that label
        x, y = _clamp_position(position + np.array(label_offset), (8, 8), scene.width, scene.height)
        scene.add(Text(x, y, str(index), colour="ink", bold=True, halo=True))
