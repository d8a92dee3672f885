"""The outlier map: each sample's score distance against its residual distance."""

from collections.abc import Callable

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.drawing.boxes import make_centred_boxes, make_point_box
from flagpca.drawing.labels import Label, layout_labels
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import truncate_middle
from flagpca.figures.dataset.current import SELECTED, get_dataset
from flagpca.figures.dataset.encodings import make_points
from flagpca.figures.dataset.sample_card import KEPT_COUNT, get_kept_count, render_sample_card
from flagpca.figures.dataset.selection import clear_selection, get_selected_rows, render_selection_bar
from flagpca.figures.point_map import find_nearest_point
from flagpca.figures.points import make_selection_rings
from flagpca.formatting import capitalize_first, format_count, format_list, format_significant
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_outlier_distances, compute_outlier_thresholds

MAX_LABELS = 12


def draw_outliers(state: State, width: float) -> Scene:
    data, count = get_dataset(state), get_kept_count(state)
    components, labels = data.components, data.samples.labels
    distances = np.column_stack(
        compute_outlier_distances(components.scores[:, :count], components.variances[:count], components.distances)
    )
    thresholds = np.array(compute_outlier_thresholds(count, distances[: data.fitted_count, 1]))
    threshold_ratios = (distances / np.where(thresholds > 0, thresholds, np.inf)).max(axis=1)
    order = np.argsort(-threshold_ratios, kind="stable")
    outlier_rows = order[threshold_ratios[order] > 1]
    outlier_labels = [labels[row] for row in outlier_rows.tolist()]

    points = make_points(state, distances)
    legend = points.make_legend(width)
    scene = Scene(width, max(width * 0.55, 320) + legend.height, marks=[*legend.marks])
    plot = _add_axes(scene, legend.height, distances, thresholds, count)
    positions, radius = plot.to_pixels(distances), points.get_radius(scene.is_narrow)
    selected_rows = get_selected_rows(state)
    scene.add(*make_selection_rings(positions[list(selected_rows)], radius), *points.make_dots(plot, radius))
    _add_labels(scene, plot, outlier_labels[:MAX_LABELS], positions[outlier_rows[:MAX_LABELS]], positions, radius)
    scene.add_footnote(f"{capitalize_first(data.preparation)}. Of normal data, 2.5% would lie beyond each dashed line.")

    def make_tooltip(row: int) -> Tooltip:
        score_distance, residual = (format_significant(distance, 3) for distance in distances[row])
        box = make_point_box(positions[row]).expand(radius + 2)
        return Tooltip(f"{labels[row]}\nscore distance {score_distance}, residual {residual}", box)

    _add_handlers(scene, state, positions, order, make_tooltip)
    scene.limits[KEPT_COUNT.name] = min(max(len(data.ratios) - 1, 1), MAX_RESULT_COMPONENTS)
    scene.slots["outlier-selection"] = render_selection_bar(state, selected_rows)
    scene.slots["outlier-sample"] = render_sample_card(state, selected_rows)
    scene.description = (
        f"Score distance against residual distance, with {format_count(count, 'component')}. Beyond a limit: "
        f"{format_list(outlier_labels, 5) or 'no sample'}."
    )
    scene.numbers = lambda: DataTable(
        ["Sample", "Score distance", "Residual distance"],
        ((label, *pair) for label, pair in zip(labels, distances, strict=True)),
    )
    return scene


def _add_axes(scene: Scene, top: float, distances: Array, thresholds: Array, component_count: int) -> Plot:
    """Add axes that contain `distances` and a dashed line at each of `thresholds`. Return their plot."""
    max_x, max_y = 1.1 * np.maximum(distances.max(axis=0), thresholds)
    plot = Plot(get_plot_box(scene, top), (0, max_x), (0, max_y or 1))
    plot.draw_axes(scene, f"Score distance, in {format_count(component_count, 'component')}", "Residual distance")
    x, y = plot.to_pixels(thresholds)
    scene.add_line([(x, plot.box.y), (x, plot.box.bottom)], "muted", dashed=True)
    scene.add_line([(plot.box.x, y), (plot.box.right, y)], "muted", dashed=True)
    return plot


def _add_labels(scene: Scene, plot: Plot, names: list[str], targets: Array, positions: Array, radius: float) -> None:
    """Label the points at `targets` with `names`, covering as few of `positions` as possible."""
    labels = [
        Label(truncate_middle(name, 120, 11), make_point_box(target).expand(radius), size=11)
        for name, target in zip(names, targets, strict=True)
    ]
    layout = layout_labels(labels, plot.box, make_centred_boxes(targets, 2 * radius), positions[:2000])
    scene.add(*layout.get_visible_marks(plot.box))


def _add_handlers(
    scene: Scene, state: State, positions: Array, order: Array, make_tooltip: Callable[[int], Tooltip]
) -> None:
    """Make a click select the nearest of `positions`, and the arrow keys step through the rows in `order`."""

    def select_row(row: int | None) -> None:
        clear_selection(state, "")
        state[SELECTED] = () if row is None else (row,)

    def handle_hover(x: float, y: float) -> Tooltip | None:
        row = find_nearest_point(positions, x, y)
        return None if row is None else make_tooltip(row)

    def handle_press(x: float, y: float) -> None:
        select_row(find_nearest_point(positions, x, y))

    def handle_key(name: str) -> Tooltip:
        rank = 0
        if selected_rows := get_selected_rows(state):
            rank = int(np.argmax(order == selected_rows[0])) + sum(ARROW_KEYS.get(name, ()))
        row = int(order[rank % len(order)])
        select_row(row)
        return make_tooltip(row)

    scene.hover, scene.press, scene.key = handle_hover, handle_press, handle_key
