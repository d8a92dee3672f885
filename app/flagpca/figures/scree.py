"""The variance of each component, and below it the running total. Each has an axis of its own."""

import numpy as np

from flagpca.drawing.boxes import make_point_box
from flagpca.drawing.labels import Label, layout_labels, sample_segments
from flagpca.drawing.marks import Box, Dots, make_rectangles
from flagpca.drawing.plot import Plot, compute_ticks
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.formatting import format_count, format_percent
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

MAX_DOTS = 60
CURSOR = define_private("scree-cursor", -1)


def count_components_for(share: float, ratios: Array) -> int:
    """Return the number of leading components whose `ratios` sum to at least `share`."""
    return int(np.searchsorted(ratios.cumsum(), share - 1e-12)) + 1


def draw_scree(state: State, width: float, ratios: Array) -> Scene:
    """Draw all of the variance `ratios`, and mark the component at which their running total reaches 90%."""
    scene, _, plot = draw_variance_plots(state, width, ratios, len(ratios))
    count, totals = count_components_for(0.9, ratios), ratios.cumsum()
    curve = plot.to_pixels(np.column_stack([np.arange(len(ratios)) + 1, 100 * totals]))
    x, y = curve[count - 1]
    scene.add_line([(x, y), (x, plot.box.bottom)], "muted", dashed=True)

    summary = f"{format_count(count, 'component')}: {format_percent(totals[count - 1])}"
    label = Label(summary, Box(x - 3, y + 8, 6, 40), direction=(1, 0))
    line_box = np.array([(x - 2, y, 4, plot.box.height)])
    layout = layout_labels([label], plot.box, line_box, sample_segments(curve[:-1], curve[1:]))
    scene.add(*layout.get_visible_marks(plot.box))
    scene.description += f" {summary}."
    return scene


def draw_variance_plots(
    state: State, width: float, ratios: Array, max_count: int, right: float = 8, min_top_ratio: float = 0
) -> tuple[Scene, Plot, Plot]:
    """Draw the first `max_count` components. Return the scene, the plot of shares and the plot of totals."""
    count, totals = min(len(ratios), max_count), ratios.cumsum()
    numbers, title_suffix = (
        np.arange(1, count + 1),
        f" (the first {count} of {len(ratios):,})" if count < len(ratios) else "",
    )
    scene, x_range = Scene(width, 380), (0.4, count + 0.6)
    share_plot = Plot(Box(58, 10, width - 58 - right, 190), x_range, (0, 112 * max(ratios[0], min_top_ratio)))
    total_plot = Plot(Box(58, 226, width - 58 - right, 112), x_range, (0, 100))
    share_plot.draw_axes(
        scene, "", "Share of the variance", [], compute_ticks(0, min(share_plot.y_range[1], 100), 4), unit="%"
    )
    total_plot.draw_axes(
        scene,
        f"Component{title_suffix}",
        "Running total",
        compute_ticks(1, count + 0.5, width / 70, True),
        (0, 50, 100),
        unit="%",
    )
    bars = share_plot.compute_bar_boxes(numbers, 100 * ratios[:count], 0.8 if count <= 100 else 1)
    curve = total_plot.make_curve(numbers, 100 * totals[:count], "orange")
    scene.add(make_rectangles(bars, fill="blue"), curve)
    if count <= MAX_DOTS:
        scene.add(Dots(curve.points[0], 3 if count <= width / 10 else 2, "orange"))

    def make_tooltip(index: int) -> Tooltip:
        text = f"PC{index + 1}: {ratios[index]:.2%}\nrunning total {format_percent(totals[index])}"
        return Tooltip(text, Box(*bars[index]).expand(1))

    def handle_key(name: str) -> Tooltip:
        state[CURSOR] = (state[CURSOR] + ARROW_KEYS.get(name, (0, 0))[0]) % count
        return make_tooltip(state[CURSOR])

    def handle_hover(x: float, y: float) -> Tooltip | None:
        index = int(np.clip(share_plot.to_data(x, y)[0] - 0.5, 0, count - 1))
        if total_plot.box.contains(x, y):
            return make_tooltip(index)._replace(box=make_point_box(curve.points[0, index]).expand(4))
        return make_tooltip(index) if share_plot.box.contains(x, y) else None

    scene.hover, scene.key = handle_hover, handle_key
    scene.description = (
        f"The variance of {format_count(len(ratios), 'component')}. PC1 holds {format_percent(ratios[0])}."
    )
    scene.numbers = lambda: DataTable(
        ["Component", "Share, %", "Running total, %"],
        ((f"PC{index + 1}", 100 * ratios[index], 100 * totals[index]) for index in range(len(ratios))),
    )
    return scene, share_plot, total_plot
