"""What all score maps share: the choice of components, equal scales, zoom and pan."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.drawing.groups import NO_GROUP, Legend
from flagpca.drawing.marks import Box
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import ARROW_KEYS, Drag, Scene, Tooltip
from flagpca.formatting import format_percent
from flagpca.lesson.markup import Html, render_options
from flagpca.lesson.settings import Setting, define_boolean, define_integer, define_numbers, define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

MAX_ZOOM = 8


class MapSettings(NamedTuple):
    x_component: Setting[int]
    y_component: Setting[int]
    zoom: Setting[tuple[float, ...]]
    shift: Setting[tuple[float, ...]]  # in widths and heights of the entire map
    coloured: Setting[bool]
    highlighted_group: Setting[int]

    @classmethod
    def create_shared(cls, prefix: str, coloured: bool) -> MapSettings:
        """Return settings that are stored in the link, with names that start with `prefix`."""
        return cls(
            define_integer(f"{prefix}x", 1, 1, MAX_RESULT_COMPONENTS),
            define_integer(f"{prefix}y", 2, 1, MAX_RESULT_COMPONENTS),
            define_numbers(f"{prefix}zoom", (1.0,), 1, MAX_ZOOM),
            define_numbers(f"{prefix}pan", (0.0, 0.0), -0.5, 0.5),
            define_boolean(f"{prefix}colour", coloured),
            define_private(f"{prefix}singled-out", NO_GROUP),
        )

    @classmethod
    def create_private(cls, prefix: str) -> MapSettings:
        """Return settings that are not stored in the link, for a map without controls."""
        defaults: tuple[Any, ...] = 1, 2, (1.0,), (0.0, 0.0), True, NO_GROUP
        return cls(
            *(define_private(prefix + name, default) for name, default in zip(cls._fields, defaults, strict=True))
        )

    def get_axes(self, state: State, rank: int) -> tuple[int, int]:
        """Return the zero-based indices of the two components shown, limited by `rank`."""
        last = max(rank, 2)
        return min(state[self.x_component], last) - 1, min(state[self.y_component], last) - 1

    def get_highlighted_group(self, state: State, groups: Container[int]) -> int:
        return state[self.highlighted_group] if state[self.highlighted_group] in groups else NO_GROUP

    def get_control_values(self, state: State, rank: int) -> dict[str, str]:
        x_axis, y_axis = self.get_axes(state, rank)
        return {self.x_component.name: str(x_axis + 1), self.y_component.name: str(y_axis + 1)}


@cache
def render_axis_options(rank: int) -> Html:
    return render_options(
        (str(number), f"PC{number}") for number in range(1, min(max(rank, 2), MAX_RESULT_COMPONENTS) + 1)
    )


def format_axis_titles(ratios: Array, axes: Sequence[int] = (0, 1)) -> tuple[str, str]:
    x_title, y_title = (
        f"PC{axis + 1} · {format_percent(ratios[axis : axis + 1].sum())} of the variance" for axis in axes
    )
    return x_title, y_title


def format_coordinates(axes: Sequence[int], values: Iterable[str]) -> str:
    """Return formatted `values` on the zero-based `axes` for a tooltip, as in "PC1 0.3, PC2 1.5"."""
    return ", ".join(f"PC{axis + 1} {value}" for axis, value in zip(axes, values, strict=True))


def make_unpanned_plot(box: Box, zoom: float, points: Array, padding: float) -> Plot:
    """Return the plot of the entire map at `zoom`, with its corner at the origin. Panning only translates it."""
    return Plot.from_points(Box(0, 0, box.width * zoom, box.height * zoom), points, padding * zoom)


class Camera:
    """The visible part of a map. `full_box` is the box that the entire zoomed map would fill."""

    def __init__(self, state: State, settings: MapSettings, box: Box, points: Array, padding: float):
        self._state, self._settings, self._box = state, settings, box
        (self.zoom,), self._shift = state[settings.zoom], np.array(state[settings.shift])
        size = np.array(box[2:]) * self.zoom
        self.full_box = Box(*(box.centre - size * (self._shift + 0.5)), *size)
        unzoomed = Plot.from_points(box, points, padding)
        full_plot = Plot(self.full_box, unzoomed.x_range, unzoomed.y_range)
        left, top = full_plot.to_data(box.x, box.y)
        right, bottom = full_plot.to_data(box.right, box.bottom)
        self.plot = Plot(box, (left, right), (bottom, top))

    def zoom_at(self, x: float, y: float, factor: float) -> None:
        zoom = round(min(max(self.zoom * factor, 1), MAX_ZOOM), 3)
        pointer = (np.array([x, y]) - self._box.centre) / self._box[2:]
        self._set_view(zoom, self._shift + pointer * (1 / self.zoom - 1 / zoom))

    def pan_from(self, x: float, y: float) -> Drag:
        """Return the handler of a drag that starts at (x, y)."""

        def pan_to(end_x: float, end_y: float) -> None:
            self._set_view(self.zoom, self._shift + np.array([x - end_x, y - end_y]) / self.full_box[2:])

        return pan_to

    def connect(
        self,
        scene: Scene,
        legend: Legend,
        find_sample: Callable[[float, float], int | None],
        make_tooltip: Callable[[int], Tooltip],
        pick: Callable[[int], None],
        find_next: Callable[[int, int], int],
    ) -> None:
        """Set the event handlers of `scene`. `find_next(dx, dy)` returns the sample that an arrow key selects."""
        state, highlighted = self._state, self._settings.highlighted_group

        def handle_hover(x: float, y: float) -> Tooltip | None:
            index = find_sample(x, y) if self._box.contains(x, y) else None
            return legend.find_tooltip(x, y) if index is None else make_tooltip(index)

        def handle_press(x: float, y: float) -> Drag:
            if (group := legend.find_group(x, y)) is not None:
                state[highlighted] = NO_GROUP if group == state[highlighted] else group
            elif self._box.contains(x, y) and (index := find_sample(x, y)) is not None:
                pick(index)
            return self.pan_from(x, y)

        def handle_key(name: str) -> Tooltip | None:
            if name not in ARROW_KEYS:
                self._move_by_key(name)
                return None
            index = find_next(*ARROW_KEYS[name])
            pick(index)
            tooltip = make_tooltip(index)
            if not self._box.contains(*tooltip.box.centre):
                pan_to = self.pan_from(*tooltip.box.centre)
                pan_to(*self._box.centre)
            return tooltip

        scene.hover, scene.press, scene.key, scene.zoom = handle_hover, handle_press, handle_key, self.zoom_at

    def _move_by_key(self, key: str) -> None:
        if key in ("+", "=", "-"):
            self.zoom_at(*self._box.centre, 1 / 1.5 if key == "-" else 1.5)
        elif key == "Home":
            self._set_view(1, self._shift)
        elif arrow := ARROW_KEYS.get(key.removeprefix("Shift+")):
            self._set_view(self.zoom, self._shift + np.array(arrow) * 0.15 / self.zoom)

    def _set_view(self, zoom: float, shift: Array) -> None:
        max_shift = (1 - 1 / zoom) / 2
        self._state[self._settings.zoom] = (zoom,)
        self._state[self._settings.shift] = tuple((np.clip(shift, -max_shift, max_shift).round(4) + 0.0).tolist())
