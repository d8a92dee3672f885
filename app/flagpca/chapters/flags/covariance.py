"""M = X Xᵀ as a heat map."""

from math import ceil

import numpy as np

from flagpca.chapters.flags.selection import PICK, get_gallery, get_picked_flag
from flagpca.datasets.countries import COUNTRIES
from flagpca.drawing.marks import Box, Pictures, Text, make_rectangles
from flagpca.drawing.palette import apply_diverging_colormap
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.figures.thumbnails import find_box
from flagpca.formatting import format_list, format_number, format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Menu, make_row
from flagpca.lesson.settings import define_choice, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import Gallery

ORDER = define_choice("order", "name", "similarity")
CURSOR = define_private("covariance-cursor", (0, 0))


@figure("covariance", make_row(Menu("Order by", ORDER)))
def draw_covariance(state: State, width: float) -> Scene:
    flags = get_gallery(state)
    order, heatmap, limit = _build_heatmap(state)
    samples, count = [flags.samples[index] for index in order], len(order)
    scene = Scene(width, min(width - 10, 618) + 52)
    matrix, axis_boxes = _compute_layout(count, width)
    cell = matrix.width / count
    scene.add(Pictures([heatmap], np.array([matrix])), Pictures([flag.bitmap for flag in samples] * 2, axis_boxes))
    if get_picked_flag(state) in samples:
        picked_index = samples.index(get_picked_flag(state))
        row = Box(matrix.x, matrix.y + picked_index * cell, matrix.width, cell)
        column = Box(matrix.x + picked_index * cell, matrix.y, cell, matrix.height)
        scene.add(make_rectangles([row, column, *axis_boxes[[picked_index, picked_index + count]]], "ink", 1))
    _draw_scale(scene, matrix, limit)

    def make_tooltip(row: int, column: int) -> Tooltip:
        text = (
            f"{samples[row].name} and {samples[column].name}\n{format_number(flags.gram[order[row], order[column]], 0)}"
        )
        return Tooltip(text, Box(matrix.x + column * cell, matrix.y + row * cell, cell, cell))

    def handle_hover(x: float, y: float) -> Tooltip | None:
        if matrix.contains(x, y):
            return make_tooltip(int((y - matrix.y) / cell), int((x - matrix.x) / cell))
        index = find_box(axis_boxes, x, y, tolerance=1)
        return None if index is None else Tooltip(samples[index % count].name, Box(*axis_boxes[index]))

    def press(x: float, y: float) -> None:
        index = int((y - matrix.y) / cell) if matrix.contains(x, y) else find_box(axis_boxes, x, y, tolerance=1)
        if index is not None:
            state[PICK] = samples[index % count].label

    def handle_key(name: str) -> Tooltip:
        (row, column), (dx, dy) = state[CURSOR], ARROW_KEYS.get(name, (0, 0))
        row, column = state[CURSOR] = (row + dy) % count, (column + dx) % count
        if name == "Enter":
            state[PICK] = samples[row].label
        return make_tooltip(row, column)

    scene.hover, scene.press, scene.key = handle_hover, press, handle_key
    scene.description = (
        f"A heat map of inner products, {count} by {count}, ordered by {state[ORDER]}. {describe_extreme_pairs(state)}"
    )
    scene.numbers = lambda: _build_table(state)
    return scene


@derived
def describe_extreme_pairs(state: State) -> str:
    """Describe the pairs with the largest and smallest inner products. Centred rows sum to zero, so one is negative."""
    flags = get_gallery(state)
    rows, columns = np.triu_indices(len(flags.gram), 1)
    values = flags.gram[rows, columns]
    first = values.argmax()
    second = np.where(np.arange(len(values)) == first, -np.inf, values).argmax()

    def format_pair(index: np.intp) -> str:
        value = format_number(values[index], 0) if abs(values[index]) >= 1 else format_significant(values[index], 2)
        return f"{flags.samples[int(rows[index])].name}–{flags.samples[int(columns[index])].name} ({value})"

    if values[second] > 0:
        positive_sentence = f"The most positive pairs are {format_list([format_pair(first), format_pair(second)])}."
    elif values[first] > 0:
        positive_sentence = f"The only positive pair is {format_pair(first)}."
    else:
        positive_sentence = f"No pair is positive, and the nearest to zero is {format_pair(first)}."
    return f"{positive_sentence} The most negative is {format_pair(values.argmin())}."


@derived
def _build_heatmap(state: State) -> tuple[Array, Bitmap, float]:
    flags = get_gallery(state)
    order = sort_by_similarity(flags) if state[ORDER] == "similarity" else _sort_by_name(flags)
    limit = get_max_off_diagonal(flags)
    return order, apply_diverging_colormap(flags.gram[np.ix_(order, order)] / limit), limit


def get_max_off_diagonal(flags: Gallery) -> float:
    """Return the largest absolute off-diagonal entry of the Gram matrix, which is the limit of the colour scale."""
    return float(np.abs(flags.gram - np.diag(flags.gram.diagonal())).max())


def _sort_by_name(flags: Gallery) -> Array:
    ranks = {code: rank for rank, code in enumerate(COUNTRIES)}
    return np.argsort([ranks[code] for code in flags.labels])


def sort_by_similarity(flags: Gallery) -> Array:
    """Return the indices of `flags`, sorted by angle on the first two components and starting after the widest gap."""
    angles = np.arctan2(*flags.compute_scores().T)
    order = angles.argsort()
    gaps = np.diff(angles[order], append=angles.min() + 2 * np.pi)
    return np.asarray(np.roll(order, -1 - int(gaps.argmax())))


def _compute_layout(count: int, width: float) -> tuple[Box, Array]:
    """Return the box of the matrix, and the boxes of `count` thumbnails along its top and then its left edge."""
    total_size = min(width - 10, 618)
    min_width = total_size / 36
    flag_width = min(max(total_size / (count + 1.3) - 2, min_width), 54)
    steps = np.array([flag_width + 1, flag_width / 1.5 + 1])
    top_lanes, left_lanes = (ceil(step * count / (total_size - steps[0] * (1 + count / 60)) - 0.15) for step in steps)
    margin = max(top_lanes * steps[1], left_lanes * steps[0]) + 3
    matrix = Box((width - total_size) / 2 + margin, margin + 1, total_size - margin, total_size - margin)
    index = np.arange(count)
    centres = (index + 0.5) * matrix.width / count
    top = [matrix.x + centres - flag_width / 2, matrix.y - 2 - (top_lanes - index % top_lanes) * steps[1]]
    left = [matrix.x - 2 - (left_lanes - index % left_lanes) * steps[0], matrix.y + centres - flag_width / 3]
    corners = np.hstack([top, left]).T
    return matrix, np.hstack([corners, np.broadcast_to(steps - 1, corners.shape)])


def _draw_scale(scene: Scene, matrix: Box, limit: float) -> None:
    bar = Box(matrix.centre[0] - 90, matrix.bottom + 16, 180, 10)
    scene.add(Pictures([apply_diverging_colormap(np.linspace(-1, 1, 91)[None])], np.array([bar])))
    for x, value in ((bar.x, -limit), (bar.centre[0], 0), (bar.right, limit)):
        scene.add(Text(x, bar.bottom + 11, format_number(value, 0), size=11))
    scene.add(Text(bar.x - 6, bar.centre[1], "unlike", "right"), Text(bar.right + 6, bar.centre[1], "alike", "left"))


def _build_table(state: State) -> DataTable:
    """Return the Gram matrix as a table or, for more than 60 flags, only the picked flag's column."""
    flags = get_gallery(state)
    columns = list(range(len(flags.samples)))
    if len(columns) > 60:
        columns = [flags.samples.index(get_picked_flag(state)) if get_picked_flag(state) in flags.samples else 0]
    return DataTable(
        ["Flag", *(flags.labels[column] for column in columns)],
        ((flag.name, *row.round()) for flag, row in zip(flags.samples, flags.gram[:, columns], strict=True)),
    )
