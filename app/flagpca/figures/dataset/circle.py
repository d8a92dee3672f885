"""The correlation circle: each variable at its correlations with the map's two components."""

import numpy as np

from flagpca.drawing.boxes import make_centred_boxes, make_point_box
from flagpca.drawing.labels import Label, layout_labels, sample_segments
from flagpca.drawing.marks import Dots
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import truncate_middle
from flagpca.figures.dataset.current import get_dataset
from flagpca.figures.dataset.encodings import IMAGES
from flagpca.figures.map_frame import format_axis_titles, format_coordinates, render_axis_options
from flagpca.figures.point_map import find_nearest_point
from flagpca.formatting import capitalize_first, format_number
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.model import select_columns

MAX_ARROWS = 20
CURSOR = define_private("data-circle-cursor", -1)


def draw_correlation_circle(state: State, width: float) -> Scene:
    data = get_dataset(state)
    axes, supplementary = IMAGES.map.get_axes(state, len(data.ratios)), data.correlate_supplementary()
    names, fitted_count = [*data.variable_names, *supplementary], len(data.variable_names)
    correlations = select_columns(np.vstack([data.components.correlations, *supplementary.values()]), axes)
    longest = np.argsort(-np.hypot(*correlations[:fitted_count].T), kind="stable")[:MAX_ARROWS].tolist()
    arrow_indices = [*range(fitted_count, len(names)), *longest]

    scene = Scene(width, min(width, 560))
    plot = _add_unit_circle(scene, format_axis_titles(data.ratios, axes))
    tips = plot.to_pixels(correlations)
    notes = [capitalize_first(data.preparation)]
    if supplementary:
        notes.append("Dashed arrows are supplementary")
    if fitted_count > len(longest):
        scene.add(Dots(tips[:fitted_count], 1.6, "edge", 0.5))
        notes.append(f"The {len(longest)} best shown of {fitted_count:,} variables have arrows")
    _add_arrows(scene, plot, [names[index] for index in arrow_indices], tips[arrow_indices], len(supplementary))
    scene.add_footnote(f"{'. '.join(notes)}.")

    def make_tooltip(index: int) -> Tooltip:
        coordinates = format_coordinates(axes, (format_number(r, 2) for r in correlations[index]))
        return Tooltip(f"{names[index]}\n{coordinates}", make_point_box(tips[index]).expand(4))

    def handle_hover(x: float, y: float) -> Tooltip | None:
        index = find_nearest_point(tips, x, y)
        return None if index is None else make_tooltip(index)

    def handle_key(name: str) -> Tooltip:
        state[CURSOR] = (state[CURSOR] + sum(ARROW_KEYS.get(name, ()))) % len(arrow_indices)
        return make_tooltip(arrow_indices[state[CURSOR]])

    scene.hover, scene.key = handle_hover, handle_key
    scene.slots["data-axis-options"] = render_axis_options(len(data.ratios))
    longest_tip = ", ".join(format_number(r, 2) for r in correlations[longest[0]])
    scene.description = f"The correlation circle. The longest arrow is that of {names[longest[0]]}, to ({longest_tip})."
    scene.numbers = lambda: DataTable(
        ["Variable", *(f"Correlation with PC{axis + 1}" for axis in axes)],
        ((name, *pair) for name, pair in zip(names, correlations, strict=True)),
    )
    return scene


def _add_unit_circle(scene: Scene, titles: tuple[str, str]) -> Plot:
    """Add the axes and the unit circle to `scene`, and return their plot."""
    plot = Plot.from_points(get_plot_box(scene), np.array([[-1, -1], [1, 1]]), 18)
    ticks = (-1, -0.5, 0, 0.5, 1)
    plot.draw_axes(scene, *titles, ticks, ticks)
    scene.add_line([plot.to_pixels((0, -1)), plot.to_pixels((0, 1))], "edge", 0.8)
    angles = np.linspace(0, 2 * np.pi, 121)
    scene.add(plot.make_curve(np.cos(angles), np.sin(angles), "edge", 1))
    return plot


def _add_arrows(scene: Scene, plot: Plot, names: list[str], tips: Array, supplementary_count: int) -> None:
    """Add labelled arrows from the origin to `tips`, in pixels. The first `supplementary_count` are dashed."""
    origin = plot.to_pixels((0, 0))
    labels = []
    for index, (name, tip) in enumerate(zip(names, tips, strict=True)):
        is_supplementary = index < supplementary_count
        scene.add_arrow(origin, tip, "orange" if is_supplementary else "blue", 1.3, dashed=is_supplementary)
        text, target = truncate_middle(name, 90 if scene.is_narrow else 140), make_point_box(tip).expand(2)
        labels.append(Label(text, target, tuple(tip - origin), "orange" if is_supplementary else "ink"))
    shafts = sample_segments(np.broadcast_to(origin, tips.shape), tips, 48)
    scene.add(*layout_labels(labels, plot.box, make_centred_boxes(tips, 4), shafts).get_visible_marks(plot.box))
