"""A partly masked flag, projected by mean imputation and by least squares."""

import numpy as np

from flagpca.chapters.flags.selection import FLAG_SET, fill_flag_menu, get_picked_flag, make_flag_menu
from flagpca.datasets.flags import FlagStore
from flagpca.drawing.scene import DataTable, Scene, layout_row
from flagpca.formatting import format_count, format_number
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.settings import define_integer
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.least_squares import project_incomplete
from flagpca.maths.model import select_columns
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import Gallery
from flagpca.samples.vectors import FLAG_SIZE

HIDDEN = define_integer("flag-hidden", 50, 0, 95)  # per cent
TILE, COMPONENTS = 6, 10
COLUMNS, ROWS = (side // TILE for side in FLAG_SIZE)


@derived
def fit_other_flags(state: State) -> Gallery:
    """Return the gallery of the set without the picked flag."""
    return state.store(FlagStore).gallery([code for code in state[FLAG_SET] if code != get_picked_flag(state).label])


def get_known_mask(state: State) -> Array:
    """Return the mask of the vector entries that lie outside the hidden tiles."""
    tile_ranks = np.random.default_rng(0).permutation(ROWS * COLUMNS).reshape(ROWS, COLUMNS)
    return np.asarray((tile_ranks >= tile_ranks.size * state[HIDDEN] / 100).repeat(TILE, 0).repeat(3 * TILE, 1).ravel())


@figure("hidden-flag", make_row(make_flag_menu("hidden-flag"), NumberInput("Hide", HIDDEN)))
def draw_hidden_flag(state: State, width: float) -> Scene:
    flags, flag, is_observed = fit_other_flags(state), get_picked_flag(state), get_known_mask(state)
    loadings, centred = flags.model.compute_loadings(COMPONENTS), flag.vector - flags.mean
    (filled,), (fitted,) = project_incomplete(loadings, centred, is_observed[None])
    scores = np.array([loadings @ centred, filled, fitted])
    pictures = [
        Bitmap(
            np.dstack(
                [flag.bitmap.pixels, np.where(is_observed[::3], 255, 0).astype(np.uint8).reshape(FLAG_SIZE[::-1])]
            )
        ),
        *(
            flags.to_bitmap(np.where(is_observed, flag.vector, imputed))
            for imputed in (flags.mean, flags.predict(fitted))
        ),
    ]
    boxes = layout_row(width, 26, 3, flags.aspect, width * 0.035)
    scene, first_two = Scene(width, round(boxes[0].bottom + 26)), select_columns(scores, (0, 1))
    titles, coordinates = (
        [flag.name, "Mean fill", "Least squares"],
        [f"({format_number(a)}, {format_number(b)})" for a, b in first_two],
    )
    for picture, box, title, caption in zip(pictures, boxes, titles, coordinates, strict=True):
        scene.add_picture(picture, box, title, caption)
    scene.add_footnote(
        f"{state[HIDDEN]}% hidden. The numbers are scores on PC1 and PC2, first those of the whole flag. Least squares "
        f"uses {format_count(len(loadings), 'component')} of the other flags."
    )
    scene.description = (
        f"{flag.name}, {state[HIDDEN]}% hidden. Whole, it lands at {coordinates[0]}. "
        f"With the mean in its gaps it lands at {coordinates[1]}, and by least squares at {coordinates[2]}."
    )
    scene.numbers = lambda: DataTable(
        ["Flag", "PC1", "PC2"], ((name, *pair) for name, pair in zip(titles, first_two, strict=True))
    )
    return fill_flag_menu(scene, state, "hidden-flag")
