"""The scree plot of a dataset, with Kaiser's criterion and parallel analysis."""

import numpy as np

from flagpca.analysis.interpretation import describe_suggested_count
from flagpca.drawing.marks import Text
from flagpca.drawing.plot import Plot, compute_ticks, format_tick
from flagpca.drawing.scene import DataTable, Scene
from flagpca.drawing.text_metrics import measure_text
from flagpca.figures.dataset.current import NOISE, get_dataset
from flagpca.figures.scree import draw_variance_plots
from flagpca.formatting import capitalize_first, format_significant
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.parallel_analysis import count_significant_components

MAX_BARS = 30


def draw_dataset_scree(state: State, width: float) -> Scene:
    data, noise = get_dataset(state), np.array(state[NOISE])
    eigenvalues, percentages = data.eigenvalues, 100 * data.ratios
    scene, plot, total_plot = draw_variance_plots(state, width, data.ratios, MAX_BARS, 62, noise.max(initial=0))
    percent_per_eigenvalue = percentages[0] / eigenvalues[0]
    _add_eigenvalue_axis(scene, plot, percent_per_eigenvalue)

    notes = [f"{capitalize_first(data.preparation)}."]
    if data.has_unit_variances and percent_per_eigenvalue < plot.y_range[1]:
        y = plot.to_pixels((0, percent_per_eigenvalue))[1]
        scene.add_line([(plot.box.x, y), (plot.box.right, y)], "muted", dashed=True)
        notes.append(f"The dashed line is Kaiser’s, at 1, with {np.count_nonzero(eigenvalues > 1):,} above it.")
    if len(noise):
        suggested_count = count_significant_components(noise, data.ratios)
        bar_count = min(len(data.ratios), MAX_BARS)
        _add_noise_curve(scene, plot, noise[:bar_count], suggested_count, total_plot.box.bottom)
        notes.append(f"{describe_suggested_count(suggested_count)} Its solid line is what shuffled data would reach.")
    _add_bar_labels(scene, plot, eigenvalues[:MAX_BARS], percentages[:MAX_BARS])
    scene.add_footnote(" ".join(notes))
    scene.description = " ".join([scene.description, *notes])

    def make_table() -> DataTable:
        rows = np.column_stack([percentages, 100 * data.ratios.cumsum(), eigenvalues])
        headers = ["Component", "Share, %", "Running total, %", "Eigenvalue"]
        return DataTable(headers, ((f"PC{number}", *row) for number, row in enumerate(rows, 1)))

    scene.numbers = make_table
    return scene


def _add_eigenvalue_axis(scene: Scene, plot: Plot, percent_per_eigenvalue: float) -> None:
    for eigenvalue in compute_ticks(0, plot.y_range[1] / percent_per_eigenvalue, 4):
        y = plot.to_pixels((0, eigenvalue * percent_per_eigenvalue))[1]
        scene.add(Text(plot.box.right + 5, y, format_tick(eigenvalue), "left", size=11))
    scene.add(Text(scene.width - 7, plot.box.centre[1], "Eigenvalue", colour="ink", vertical=True))


def _add_noise_curve(scene: Scene, plot: Plot, noise: Array, suggested_count: int, bottom: float) -> None:
    """Add the variance ratios `noise` of shuffled data, and a line down to `bottom` after `suggested_count` bars."""
    numbers = np.arange(len(noise)) + 1
    scene.add(plot.make_curve(numbers, 100 * noise, "paper", 4), plot.make_curve(numbers, 100 * noise, "ink", 1.6))
    if 0 < suggested_count < len(noise):
        x = plot.to_pixels((suggested_count + 0.5, 0))[0]
        scene.add_line([(x, plot.box.y), (x, bottom)], "accent")
        scene.add(Text(x - 4, plot.box.bottom + 13, f"keep {suggested_count}", "right", "accent", bold=True))


def _add_bar_labels(scene: Scene, plot: Plot, eigenvalues: Array, percentages: Array) -> None:
    """Write `eigenvalues` inside or above the bars of height `percentages`, unless one of them does not fit."""
    texts = [format_significant(eigenvalue, 3) for eigenvalue in eigenvalues]
    bar_spacing = plot.box.width / len(texts)
    if max(measure_text(text, 11) for text in texts) >= bar_spacing - 2:
        return
    bar_tops = plot.to_pixels(list(enumerate(percentages, 1)))
    for text, (x, y) in zip(texts, bar_tops, strict=True):
        if plot.box.bottom - y > 17 and bar_spacing > 42:
            scene.add(Text(x, plot.box.bottom - 9, text, colour="paper", size=11))
        else:
            scene.add(Text(x, y - 8, text, size=11, halo=True))
