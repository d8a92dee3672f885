"""Axes: the mapping between data and a box on the page, with ticks and titles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, floor, log10

import numpy as np

from flagpca.drawing.marks import Box, Lines, Text
from flagpca.drawing.scene import Scene
from flagpca.drawing.text_metrics import measure_text
from flagpca.maths.arrays import Array


@dataclass(frozen=True)
class Plot:
    box: Box
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    @classmethod
    def from_points(cls, box: Box, points: Array, padding: float) -> Plot:
        """Return a plot in `box` that contains `points`, with `padding` pixels to spare and equal axis scales."""
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.array([box.width, box.height])
        units_per_pixel = ((high - low) / (size - 2 * padding)).max() or 1
        (x, y), (half_width, half_height) = (low + high) / 2, size / 2 * units_per_pixel
        return cls(box, (x - half_width, x + half_width), (y - half_height, y + half_height))

    @cached_property
    def scale(self) -> Array:
        """Pixels for each unit of x and y."""
        (left, right), (low, high) = self.x_range, self.y_range
        return np.array([self.box.width / (right - left), -self.box.height / (high - low)])

    @cached_property
    def _corner(self) -> Array:
        return np.array([self.x_range[0], self.y_range[1]], dtype=float)

    def to_pixels(self, points: object) -> Array:
        """Convert `points` from data coordinates to pixels."""
        pixels = np.asarray(points) - self._corner
        pixels *= self.scale
        pixels += self.box[:2]
        return np.asarray(pixels)

    def to_data(self, x: float, y: float) -> Array:
        """Convert the pixel position (x, y) to data coordinates."""
        return np.asarray((np.array([x, y]) - self.box[:2]) / self.scale + self._corner)

    def draw_axes(
        self,
        scene: Scene,
        x_title: str,
        y_title: str,
        x_ticks: Sequence[float] | None = None,
        y_ticks: Sequence[float] | None = None,
        unit: str = "",
    ) -> None:
        """Add the grid, tick labels and titles to `scene`. `unit` is appended to each y tick label."""
        box = self.box
        x_values = compute_ticks(*self.x_range, box.width / 70) if x_ticks is None else x_ticks
        y_values = compute_ticks(*self.y_range, box.height / 55) if y_ticks is None else y_ticks
        xs = self.to_pixels(np.outer(x_values, (1, 0)))[:, 0].tolist()
        ys = self.to_pixels(np.outer(y_values, (0, 1)))[:, 1].tolist()
        grid_lines = [(value, [(box.x, y), (box.right, y)]) for value, y in zip(y_values, ys, strict=True)]
        if x_ticks is None:
            grid_lines += [(value, [(x, box.y), (x, box.bottom)]) for value, x in zip(x_values, xs, strict=True)]
        for colour, is_zero_line in (("grid", False), ("edge", True)):
            if lines := [line for value, line in grid_lines if (value == 0) == is_zero_line]:
                scene.add(Lines(np.array(lines), colour, 0.8))
        for text, x in zip(map(format_tick, x_values), xs, strict=True):
            if x + measure_text(text, 11) / 2 <= scene.width:
                scene.add(Text(x, box.bottom + 11, text, size=11))
        scene.add(
            *(
                Text(box.x - 5, y, format_tick(value) + unit, "right", size=11)
                for value, y in zip(y_values, ys, strict=True)
            )
        )
        scene.add(Text(box.centre[0], box.bottom + 30, x_title, colour="ink"))
        tick_width = max([30, *(measure_text(format_tick(value) + unit, 11) for value in y_values)])
        scene.add(Text(max(box.x - tick_width - 14, 7), box.centre[1], y_title, colour="ink", vertical=True))

    def make_curve(self, xs: object, ys: object, colour: str, width: float = 2) -> Lines:
        return Lines(self.to_pixels(np.column_stack([np.asarray(xs), np.asarray(ys)]))[None], colour, width)

    def compute_bar_boxes(self, xs: Array, heights: Array, bar_width: float) -> Array:
        """Return the pixel boxes of bars centred on `xs` that extend from zero to `heights`."""
        corners = self.to_pixels(np.column_stack([xs - bar_width / 2, np.maximum(heights, 0)]))
        sizes = np.abs(np.column_stack([np.full(len(xs), bar_width), heights]) * self.scale)
        return np.hstack([corners, sizes])


def get_plot_box(scene: Scene, top: float = 8, right: float = 8) -> Box:
    """Return the area of `scene` that remains inside the tick labels and axis titles."""
    left = 46 if scene.is_narrow else 54
    return Box(left, top, scene.width - left - right, scene.height - top - 42)


def compute_ticks(low: float, high: float, target_count: float, integer: bool = False) -> list[float]:
    """Return about `target_count` round numbers from `low` to `high`. With `integer`, the step is at least 1."""
    raw_step = (high - low) / max(target_count, 2)
    power = 10.0 ** floor(log10(raw_step))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= raw_step * 0.8)
    if floor(high / step) <= ceil(low / step):  # an axis needs at least two ticks
        step = power * {1: 0.5, 2: 1, 5: 2, 10: 5}[round(step / power)]
    step = max(step, 1) if integer else step
    return [index * step for index in range(ceil(low / step), floor(high / step) + 1)]


@lru_cache
def format_tick(value: float) -> str:
    text = f"{value:.5g}" if 1e-3 <= abs(value) < 1e5 or not value else f"{value:.2e}"
    return re.sub(r"\.?0*e\+?(-?)0*", r"e\1", text).replace("-", "−")
