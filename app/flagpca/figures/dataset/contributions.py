"""A bar chart of the variables or samples that contribute most to one component."""

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.drawing.marks import Box, Text, make_rectangles
from flagpca.drawing.plot import Plot, compute_ticks, format_tick
from flagpca.drawing.scene import DataTable, Scene
from flagpca.drawing.text_metrics import measure_text, truncate_middle
from flagpca.figures.dataset.current import get_dataset
from flagpca.figures.map_frame import render_axis_options
from flagpca.formatting import capitalize_first, format_list, format_significant
from flagpca.lesson.settings import define_choice, define_integer
from flagpca.lesson.state import State
from flagpca.maths import diagnostics
from flagpca.maths.arrays import Array

COMPONENT = define_integer("data-component", 1, 1, MAX_RESULT_COMPONENTS)
CONTRIBUTORS = define_choice("data-of", "variables", "samples")
MAX_BARS, ROW_HEIGHT = 20, 20


def get_component_index(state: State) -> int:
    return min(state[COMPONENT], len(get_dataset(state).ratios)) - 1


def shows_samples(state: State) -> bool:
    return state[CONTRIBUTORS] == "samples" or not get_dataset(state).variables


def draw_contributions(state: State, width: float) -> Scene:
    data, component = get_dataset(state), get_component_index(state)
    if shows_samples(state):
        noun, names, values = "sample", data.labels, data.scores[:, component]
        cos2 = diagnostics.compute_cos2(values[:, None], data.components.distances[: data.fitted_count])[:, 0]
    else:
        noun, names, values = "variable", data.variables, data.loadings[component]
        cos2 = data.components.correlations[:, component] ** 2
    shares = diagnostics.compute_contributions(values)
    order = np.argsort(-shares, kind="stable")
    top = order[:MAX_BARS].tolist()

    scene = Scene(width, ROW_HEIGHT * len(top) + 68)
    plot = _add_bars(scene, [names[index] for index in top], shares[top], values[top] >= 0, cos2[top])
    even_share_x = plot.to_pixels((100 / len(names), 0))[0]
    scene.add_line([(even_share_x, plot.box.y - 4), (even_share_x, plot.box.bottom)], "ink", dashed=True)
    scene.add(Text(width - 4, 12, "cos²", "right", "ink"))
    scene.add(Text(plot.box.centre[0], plot.box.bottom + 31, f"Contribution to PC{component + 1}", colour="ink"))
    truncation_note = f" These are the largest {len(top)} of {len(names):,}." if len(top) < len(names) else ""
    scene.add_footnote(
        f"{capitalize_first(data.preparation)}. Orange {noun}s are on the positive side, and blue on the negative. "
        f"The dashed line is an even share.{truncation_note}"
    )

    scene.slots["data-axis-options"] = render_axis_options(len(data.ratios))
    largest = [f"{names[index]} ({format_significant(shares[index], 3)}%)" for index in top[:3]]
    scene.description = f"The {noun}s that contribute most to PC{component + 1} are {format_list(largest)}."
    scene.numbers = lambda: DataTable(
        [noun.title(), "Contribution, %", "cos²"],
        ((names[index], shares[index], cos2[index]) for index in order.tolist()),
    )
    return scene


def _add_bars(scene: Scene, names: list[str], shares: Array, is_positive: Array, cos2: Array) -> Plot:
    """Add a grid, and a row for each of `names` with a bar for its share in percent and its cos². Return the plot."""
    margin = min(max(map(measure_text, names)) + 12, scene.width * 0.36)
    box = Box(margin, 24, scene.width - margin - 56, ROW_HEIGHT * len(names))
    plot = Plot(box, (0, shares.max() * 1.04), (len(names) - 0.5, -0.5))
    for tick in compute_ticks(*plot.x_range, box.width / 80):
        x = plot.to_pixels((tick, 0))[0]
        scene.add_line([(x, box.y), (x, box.bottom)], "grid" if tick else "edge", 0.8)
        scene.add(Text(x, box.bottom + 11, f"{format_tick(tick)}%", size=11))
    for row, name in enumerate(names):
        right, y = plot.to_pixels((shares[row], row))
        colour = "orange" if is_positive[row] else "blue"
        scene.add(make_rectangles([Box(margin, y - 7, right - margin, 14)], fill=colour))
        scene.add(Text(margin - 6, y, truncate_middle(name, margin - 8), "right", "ink"))
        scene.add(Text(scene.width - 4, y, f"{cos2[row]:.2f}", "right", size=11))
    return plot
