"""An editable vector a, whose outer product a aᵀ approximates M."""

import numpy as np

from flagpca.chapters.flags.bars import draw_bars, get_bar_order
from flagpca.chapters.flags.covariance import get_max_off_diagonal
from flagpca.chapters.flags.selection import FLAG_SET, get_gallery
from flagpca.drawing.marks import Box, Text, make_rectangles
from flagpca.drawing.palette import apply_diverging_colormap
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene, Tooltip, layout_row
from flagpca.formatting import format_number, format_percent
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import make_key_button, make_row
from flagpca.lesson.settings import Setting, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap

# The codes of the set, and the vector that was entered for it.
GUESS: Setting[tuple[tuple[str, ...], tuple[float, ...]]] = define_private("rank-one-guess", ((), ()))
CURSOR = define_private("rank-one-cursor", 0)


def get_guess(state: State) -> Array:
    """Return the user's vector a. Initially, a third of its entries are non-zero."""
    codes, values = state[GUESS]
    if codes == state[FLAG_SET]:
        return np.array(values)
    start, first = np.zeros(len(state[FLAG_SET])), get_bar_order(state)[: len(state[FLAG_SET]) // 3]
    start[first] = 0.7 * get_gallery(state).compute_scores()[first, 0]
    return start


@derived
def _build_target(state: State) -> tuple[Array, float, Bitmap]:
    """Return M in the order of the bars, the limit of its colour scale, and its heat map."""
    matrix, colour_limit = (
        get_gallery(state).gram[np.ix_(get_bar_order(state), get_bar_order(state))],
        get_max_off_diagonal(get_gallery(state)),
    )
    return matrix, colour_limit, apply_diverging_colormap(matrix / colour_limit)


@figure("rank-one", make_row(make_key_button("Show the best", "Enter"), make_key_button("Set all to zero", "Home")))
def draw_rank_one(state: State, width: float) -> Scene:
    flags, a, order = get_gallery(state), get_guess(state), get_bar_order(state)
    best, products = flags.compute_scores()[:, 0], np.outer(a[order], a[order])
    limit, (matrix, colour_limit, heatmap) = 1.25 * np.abs(best).max(), _build_target(state)
    boxes = layout_row(width, 216, 3, 1, width * 0.03, 190)
    scene = Scene(width, round(boxes[0].bottom + 56), needs_drag_path=True)
    scene.add(Text(width / 2, 9, "Your numbers, a", colour="ink", size=13))
    plot = draw_bars(state, scene, Box(2, 20, width - 4, 168), a, limit)
    pictures = (
        heatmap,
        apply_diverging_colormap(products / colour_limit),
        apply_diverging_colormap((matrix - products) / colour_limit),
    )
    for box, title, picture in zip(boxes, ("M", "Your products", "What is left"), pictures, strict=True):
        scene.add_picture(picture, box, title)

    squares = flags.model.singular_values**4  # of M's eigenvalues, which add up to the squares of its entries
    error, min_error = np.sum((matrix - products) ** 2) / squares.sum(), squares[1:].sum() / squares.sum()
    caption = f"Error {format_percent(error)}, and the least is {format_percent(min_error)}"
    _draw_meter(scene, error, min_error, caption)

    _attach_handlers(state, scene, plot, best, limit)
    scene.description = f"One number for each flag, and the matrix of their products beside M. {caption}."
    scene.numbers = lambda: DataTable(
        ["Flag", "Yours", "Best"], zip((flag.name for flag in flags.samples), a, best, strict=True)
    )
    return scene


def _draw_meter(scene: Scene, error: float, min_error: float, caption: str) -> None:
    """Draw the relative `error` as a bar, with a tick at `min_error`."""
    meter = Box(scene.width / 2 - 150, scene.height - 16, 300, 10)
    filled = meter._replace(width=meter.width * min(error, 1))
    scene.add(make_rectangles([meter], fill="grid"), make_rectangles([filled], fill="gold"))
    tick_x = meter.x + meter.width * min_error
    scene.add_line([(tick_x, meter.y - 3), (tick_x, meter.bottom + 3)], "ink", 1.5)
    scene.add(Text(scene.width / 2, meter.y - 15, caption, colour="ink", size=13))


def _attach_handlers(state: State, scene: Scene, plot: Plot, best: Array, limit: float) -> None:
    """Make the bars of `plot` editable within ±`limit`. Enter sets them to `best`."""
    flags, a, order = get_gallery(state), get_guess(state), get_bar_order(state)

    def set_guess(values: Array) -> None:
        state[GUESS] = state[FLAG_SET], tuple(np.clip(values, -limit, limit).tolist())

    def make_tooltip(index: int) -> Tooltip:
        column = Box(plot.to_pixels((index - 0.5, 0))[0], plot.box.y, plot.box.width / len(a), plot.box.height)
        return Tooltip(f"{flags.samples[order[index]].name}\n{format_number(get_guess(state)[order[index]])}", column)

    def find_bar(x: float) -> int:
        return int(np.clip(plot.to_data(x, 0)[0] + 0.5, 0, len(a) - 1))

    def press(x: float, y: float) -> Drag | None:
        last = find_bar(x)

        def drag(x: float, y: float) -> None:
            nonlocal last
            current = find_bar(x)
            start, stop = sorted((last, current))
            last = current
            values = get_guess(state)
            values[order[start : stop + 1]] = plot.to_data(x, y)[1]
            set_guess(values)

        if not plot.box.contains(x, y):
            return None
        drag(x, y)
        return drag

    def handle_key(name: str) -> Tooltip:
        dx, dy = ARROW_KEYS.get(name, (0, 0))
        index = state[CURSOR] = (state[CURSOR] + dx) % len(a)
        nudged = a - (np.arange(len(a)) == order[index]) * dy * limit / 8
        set_guess({"Enter": best * (-1 if a @ best < 0 else 1), "Home": 0 * a}.get(name, nudged))
        return make_tooltip(index)

    scene.hover = lambda x, y: make_tooltip(find_bar(x)) if plot.box.contains(x, y) else None
    scene.press, scene.key = press, handle_key
