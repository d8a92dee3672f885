"""The loadings of the leading components."""

import numpy as np

from flagpca.analysis.dataset import Dataset, GenotypeDataset
from flagpca.drawing.boxes import make_point_box
from flagpca.drawing.marks import Box, Text, make_rectangles
from flagpca.drawing.plot import Plot, format_tick
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import measure_text, truncate_middle
from flagpca.figures.dataset.current import get_dataset
from flagpca.figures.dataset.encodings import IMAGES
from flagpca.figures.dataset.genome_loadings import draw_genome_loadings
from flagpca.figures.eigenpictures import draw_eigenpictures
from flagpca.formatting import capitalize_first, format_count, format_number, format_percent, format_significant
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

MAX_BARS = 24
ROW_HEIGHT = 24
CURSOR = define_private("data-loadings-cursor", (0, 0))


def draw_loadings(state: State, width: float) -> Scene:
    """Draw the loadings along the genome, as pictures, or by variable, according to the kind of data."""
    data = get_dataset(state)
    if isinstance(data, GenotypeDataset):
        return draw_genome_loadings(state, width, data.genome)
    if data.images:
        return draw_eigenpictures(state, width, IMAGES)
    return _draw_table_loadings(state, width)


def _draw_table_loadings(state: State, width: float) -> Scene:
    data = get_dataset(state)
    scene = _draw_bars(data, width) if len(data.variable_names) <= MAX_BARS else _draw_curves(state, data, width)
    scene.add_footnote(f"{capitalize_first(data.preparation)}.")
    largest = np.abs(data.loadings[0]).argmax()
    scene.description = (
        f"The loadings of {format_count(len(data.variable_names), 'variable')}, {data.preparation}. "
        f"The largest on PC1 is {format_significant(data.loadings[0, largest], 3)}, for {data.variable_names[largest]}."
    )
    scene.numbers = lambda: DataTable(
        ["Variable", *(f"PC{index + 1}" for index in range(len(data.loadings)))],
        ((name, *row) for name, row in zip(data.variable_names, data.loadings.T, strict=True)),
    )
    return scene


def _format_title(data: Dataset, index: int) -> str:
    return f"PC{index + 1} · {format_percent(data.ratios[index])}"


def _draw_bars(data: Dataset, width: float) -> Scene:
    """Draw a row for each variable, and a column of bars for each leading component that fits in `width`."""
    names = data.variable_names
    scene = Scene(width, 72 + ROW_HEIGHT * len(names))
    max_columns = 2 if scene.is_narrow else 3 if width < 700 else 4
    loadings = data.loadings[:max_columns]
    margin = min(max(map(measure_text, names)) + 10, width * 0.38)
    column_width = (width - margin) / len(loadings)
    row_ys: Array = 38.0 + ROW_HEIGHT * np.arange(len(names))
    for name, y in zip(names, row_ys, strict=True):
        scene.add(Text(margin - 8, y, truncate_middle(name, margin - 8), "right", "ink"))
    limit = 0.5 if np.abs(loadings).max() <= 0.5 else 1
    ticks = limit * np.linspace(-1, 1, 5 if column_width > 200 else 3)
    scale = (column_width / 2 - 16) / limit
    for index, values in enumerate(loadings):
        zero_x = margin + (index + 0.5) * column_width
        _add_bar_column(scene, _format_title(data, index), values, ticks, zero_x, scale, row_ys)
    scene.add(Text((margin + width) / 2, scene.height - 10, "Loadings"))
    return scene


def _add_bar_column(
    scene: Scene, title: str, values: Array, ticks: Array, zero_x: float, scale: float, row_ys: Array
) -> None:
    """Add an axis with `ticks`, and bars for `values` that start at `zero_x`, with `scale` pixels per unit."""
    top, bottom = 24, row_ys[-1] + 14
    tick_xs, lengths = zero_x + ticks * scale, values * scale
    scene.add_line([(tick_xs[0], bottom), (tick_xs[-1], bottom)], "edge", 0.8)
    for tick, x in zip(ticks, tick_xs, strict=True):
        scene.add_line([(x, top), (x, bottom)], "grid", 0.8)
        scene.add_line([(x, bottom), (x, bottom + 4)], "edge", 0.8)
        scene.add(Text(x, bottom + 13, format_tick(tick), size=11))
    bars = np.column_stack(np.broadcast_arrays(zero_x + np.minimum(lengths, 0), row_ys - 8, np.abs(lengths), 16))
    scene.add(Text(zero_x, 10, title, colour="ink", bold=True))
    scene.add(make_rectangles(bars[values >= 0], fill="orange"), make_rectangles(bars[values < 0], fill="blue"))
    scene.add_line([(zero_x, top), (zero_x, bottom)], "edge", 0.8)
    for value, y in zip(values, row_ys, strict=True):
        x = zero_x + (5 if value < 0 else -5)  # opposite the bar
        scene.add(Text(x, y, format_number(value, 2), "left" if value < 0 else "right", size=11, halo=True))


def _draw_curves(state: State, data: Dataset, width: float) -> Scene:
    loadings, count = data.loadings[:3], len(data.variable_names)
    scene = Scene(width, 112 * len(loadings) + 36)
    limit = np.abs(loadings).max()
    boxes = [Box(66, 8 + 112 * index, width - 86, 96) for index in range(len(loadings))]
    plots = [Plot(box, (1, count), (-limit, limit)) for box in boxes]
    # With more variables than pixels, the minimum and maximum of each bin give the same line.
    starts = np.arange(0, count, count // 800 + 1)
    for index, (plot, values) in enumerate(zip(plots, loadings, strict=True)):
        if plot is plots[-1]:
            plot.draw_axes(scene, "Variable, in order", _format_title(data, index))
        else:
            plot.draw_axes(scene, "", _format_title(data, index), x_ticks=[])
        extremes = np.column_stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)])
        scene.add(plot.make_curve(starts.repeat(2) + 1, extremes.ravel(), "blue", 0.7 if count > 200 else 1.5))

    def make_tooltip(component: int, variable: int) -> Tooltip:
        loading = loadings[component, variable]
        box = make_point_box(plots[component].to_pixels((variable + 1, loading))).expand(3)
        return Tooltip(f"{data.variable_names[variable]}\nPC{component + 1}: {format_significant(loading, 3)}", box)

    def handle_hover(x: float, y: float) -> Tooltip | None:
        for component, plot in enumerate(plots):
            if plot.box.contains(x, y):
                return make_tooltip(component, round(plot.to_data(x, y)[0]) - 1)
        return None

    def handle_key(name: str) -> Tooltip:
        component, variable = state[CURSOR]
        dx, dy = ARROW_KEYS.get(name.removeprefix("Shift+"), (0, 0))
        stride = count // 50 + 1 if name.startswith("Shift+") else 1
        state[CURSOR] = (component + dy) % len(plots), (variable + stride * dx) % count
        return make_tooltip(*state[CURSOR])

    scene.hover, scene.key = handle_hover, handle_key
    return scene
