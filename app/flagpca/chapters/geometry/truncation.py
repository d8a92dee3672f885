"""Truncation: a lower rank in the original columns, or fewer columns."""

import numpy as np

from flagpca.chapters.geometry.original import build_point_table
from flagpca.chapters.geometry.sample import COMPONENTS, FEATURES, MARKED, Cloud, compute_view_radius, get_cloud
from flagpca.chapters.geometry.space import RESET_VIEW, Space, define_view, draw_marked, get_dot_radius
from flagpca.drawing.marks import Box, Dots, Lines, Text, make_rectangles
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import Scene
from flagpca.formatting import format_count, format_number, format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Menu, make_row
from flagpca.lesson.settings import define_integer
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array

VIEW = define_view("low-rank")
RANK = define_integer("cloud-rank", 2, 1, 3)
COLUMNS = define_integer("columns", 2, 1, 2)
MAX_RESIDUALS = 300


@derived
def _truncate_cloud(state: State) -> tuple[Array, float]:
    truncated = get_cloud(state).truncate(state[RANK])
    return truncated, float(np.sum((get_cloud(state).points - truncated) ** 2))


@figure("low-rank", make_row(Menu("Rank", RANK, ["1, a line", "2, a plane", "3, everything"]), RESET_VIEW))
def draw_low_rank(state: State, width: float) -> Scene:
    data, rank, (truncated, error) = get_cloud(state), state[RANK], _truncate_cloud(state)
    space = Space(state, width, VIEW, compute_view_radius(state), footer=42)
    space.draw_frame(FEATURES)
    half_lengths = 3 * np.sqrt(data.variances)
    if rank == 1:
        space.scene.add(Lines(space.project(np.outer([-1, 1], half_lengths[0] * data.axes[0]))[None], "blue"))
    elif rank == 2:
        space.draw_plane(data.axes[:2], half_lengths[:2], "blue")
    residuals = space.project(np.stack([data.points[:MAX_RESIDUALS], truncated[:MAX_RESIDUALS]], axis=1))
    space.scene.add(Lines(residuals, "edge", 0.7, opacity=0.8))
    space.scene.add(Dots(residuals[:, 0], 0.6 * get_dot_radius(len(residuals), space.scene), "edge", 0.5, "square"))
    space.draw_points(truncated)
    for index in data.marked:
        space.scene.add(Lines(residuals[index][None], MARKED[index], 2), Dots(residuals[index, :1], 3, MARKED[index]))
    space.draw_tracked(truncated, data.marked)

    dropped = data.singular_values[rank:] ** 2
    terms = " + ".join(("s₁²", "s₂²", "s₃²")[rank:]) or "none"
    measured = (
        f"Squared error, summed over the points: {format_significant(error if dropped.any() else round(error, 9), 6)}"
    )
    predicted = f"Dropped singular values ({terms}): {format_significant(dropped.sum(), 6)}"
    space.draw_footnote(measured)
    space.draw_footnote(predicted, line=1)
    effect = ("dropped onto a line", "dropped onto a plane", "left as it is")[rank - 1]
    space.scene.description = f"The cloud at rank {rank}, {effect}. {measured}. {predicted}."
    space.scene.numbers = lambda: build_point_table(truncated, FEATURES)
    return space.scene


@figure("reduced", make_row(Menu("Keep", COLUMNS, ["1 column", "2 columns"])))
def draw_reduced(state: State, width: float) -> Scene:
    data, columns = get_cloud(state), state[COLUMNS]
    scene = Scene(width, round(min(width * 0.75, 360)))
    points = data.scores[:, :2] * (np.arange(2) < columns)
    plot = Plot.from_points(get_plot_box(scene), data.scores[:, :2], 16)
    plot.draw_axes(scene, "PC1", "PC2" if columns == 2 else "no second column", y_ticks=None if columns == 2 else [0])
    scene.add(Dots(plot.to_pixels(points), get_dot_radius(len(points), scene), "blue", 0.6))
    draw_marked(scene, plot.to_pixels(points[data.marked]), data.marked)

    top, cell = scene.height + 10, 44 if scene.is_narrow else 64
    scene.height += 128
    left = width / 2 - (5 * cell + 76) / 2 + 26
    scores_box, low_rank_box = (
        Box(left, top + 40, columns * cell, 74),
        Box(left + 2 * cell + 50, top + 40, 3 * cell, 74),
    )
    _draw_matrix(scene, data, scores_box, "Fewer columns", data.scores[:, :columns], COMPONENTS)
    _draw_matrix(scene, data, low_rank_box, "Lower rank", data.truncate(columns), FEATURES)
    rank = min(columns, data.model.rank)
    scene.description = (
        f"The cloud as {format_count(columns, 'column')} of scores: a matrix of {len(points):,} × {columns}, "
        f"beside the {len(points):,} × 3 matrix of rank {rank} that holds the same information."
    )
    scene.numbers = lambda: build_point_table(data.scores[:, :columns], COMPONENTS[:columns])
    return scene


def _draw_matrix(scene: Scene, data: Cloud, box: Box, title: str, matrix: Array, names: tuple[str, ...]) -> None:
    """Draw three rows of `matrix` in `box`, under `title` and the column `names`."""
    rows, columns = matrix.shape
    scene.add(make_rectangles([box], "edge", 0.8), Text(box.centre[0], box.y - 28, title, colour="ink", bold=True))
    scene.add(Text(box.centre[0], box.y - 12, f"{rows:,} × {columns}"))
    x_positions = box.x + (np.arange(columns) + 0.5) * box.width / columns
    scene.add(*(Text(x, box.y + 11, name, size=11) for x, name in zip(x_positions, names, strict=False)))
    for line, index in enumerate([*data.marked, 0, 1, 2][:3]):
        y = box.y + 29 + 17 * line
        scene.add(Text(box.x - 5, y, str(index), "right", MARKED.get(index, "muted"), bold=True))
        for x, value in zip(x_positions, matrix[index], strict=True):
            scene.add(Text(x, y, format_number(value, 2 if abs(value) < 100 else 0), colour="ink"))
