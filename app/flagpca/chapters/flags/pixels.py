"""A flag as a list of numbers."""

from functools import cache, lru_cache

import numpy as np

from flagpca.chapters.flags.pixel_table import render_pixel_table
from flagpca.chapters.flags.selection import fill_flag_menu, get_picked_flag, make_flag_menu
from flagpca.datasets.countries import format_flag_list
from flagpca.drawing.marks import Box, Lines, Pictures, Text, make_rectangles
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene, Tooltip
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Slot, make_row
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import ImageSample
from flagpca.samples.vectors import FLAG_SIZE

COLUMNS, ROWS = FLAG_SIZE
SELECTED_PIXEL = define_private("pointed-pixel", (40, 28))


@figure(
    "pixels",
    make_row(make_flag_menu("pixels")),
    below=[
        Slot(
            "pixel-table",
            class_="scroller pixel-table",
            role="region",
            aria_label="The first numbers of every flag",
            tabindex="0",
        )
    ],
)
def draw_pixels(state: State, width: float) -> Scene:
    flag, (column, row) = get_picked_flag(state), state[SELECTED_PIXEL]
    side = 3 if width > 400 else 2.4
    box = Box((width - COLUMNS * side) / 2, 26, COLUMNS * side, ROWS * side)
    strip = Box(1, box.bottom + 34, width - 2, 18)
    scene = Scene(width, strip.bottom + 106)
    scene.add_picture(flag.bitmap, box, f"{flag.name}, {COLUMNS} × {ROWS} pixels")
    scene.add(Pictures([_flatten_bitmap(flag)], np.array([strip])))
    scene.add(Text(strip.x, strip.bottom + 10, "entry 1", "left", size=11))
    scene.add(Text(strip.right, strip.bottom + 10, f"entry {flag.bitmap.pixels.size:,}", "right", size=11))

    index = row * COLUMNS + column
    pixel = Box(box.x + column * side, box.y + row * side, side, side)
    x = strip.x + strip.width * (index + 0.5) / (COLUMNS * ROWS)
    pixel_x = pixel.centre[0]
    pointer = np.array(
        [[(pixel_x, pixel.bottom + 2), (pixel_x, box.bottom + 8), (x, strip.y - 3), (x, strip.bottom + 3)]]
    )
    for colour, thickness in (("paper", 3.5), ("ink", 1.3)):
        scene.add(Lines(pointer, colour, thickness), make_rectangles([pixel.expand(2)], colour, thickness))
    _draw_pixel_values(scene, flag, index, x, strip.bottom + 3)

    _attach_handlers(state, scene, box, strip, side)
    scene.slots["pixel-table"] = render_pixel_table(state)
    pixel_description = _describe_pixel(flag, column, row)
    scene.description = f"The {format_flag_list([flag.label])}, unrolled into a vector. {pixel_description}."
    scene.numbers = lambda: DataTable(
        [f"Pixel in row {row + 1}", "Red", "Green", "Blue"],
        ((str(position), *values) for position, values in enumerate(flag.bitmap.pixels[row].tolist(), 1)),
    )
    return fill_flag_menu(scene, state, "pixels")


@cache
def _flatten_bitmap(flag: ImageSample) -> Bitmap:
    return Bitmap(flag.bitmap.pixels.reshape(1, -1, 3))


@lru_cache(maxsize=64)
def _make_swatch(*colour: int) -> Bitmap:
    return Bitmap(np.array([[colour]], np.uint8))


def _draw_pixel_values(scene: Scene, flag: ImageSample, index: int, from_x: float, from_y: float) -> None:
    """Draw the RGB values of the pixel `index` and of its neighbours in the vector."""
    colours = flag.bitmap.pixels.reshape(-1, 3)
    count, cell = (3, 34) if scene.is_narrow else (5, min(42, (scene.width - 40) / 15))
    first = min(max(index - count // 2, 0), len(colours) - count)
    for slot, pixel_index in enumerate(range(first, first + count)):
        box = Box(scene.width / 2 + (slot - count / 2) * (3 * cell + 8) + 4, from_y + 30, 3 * cell, 46)
        is_selected = pixel_index == index
        scene.add(Pictures([_make_swatch(*colours[pixel_index].tolist())], np.array([(*box[:3], 7)]), framed=False))
        scene.add(make_rectangles([box], "ink" if is_selected else "edge", 1.3 if is_selected else 0.7))
        for channel, value in enumerate(colours[pixel_index]):
            x = box.x + (channel + 0.5) * cell
            scene.add(
                Text(x, box.y + 20, str(value), colour="ink" if is_selected else "muted", size=13, bold=is_selected)
            )
            scene.add(Text(x, box.y + 36, "RGB"[channel], size=10))
        if is_selected:
            scene.add_line([(from_x, from_y), (box.centre[0], box.y - 6), (box.centre[0], box.y)], "ink", 1.3)
            scene.add(
                Text(
                    box.centre[0], box.bottom + 13, f"{3 * pixel_index + 1:,} to {3 * pixel_index + 3:,}", colour="ink"
                )
            )


def _describe_pixel(flag: ImageSample, column: int, row: int) -> str:
    first = 3 * (row * COLUMNS + column) + 1
    red, green, blue = flag.bitmap.pixels[row, column]
    return f"Row {row + 1}, column {column + 1}: ({red}, {green}, {blue})\nentries {first:,} to {first + 2:,}"


def _attach_handlers(state: State, scene: Scene, box: Box, strip: Box, side: float) -> None:
    """Select the pixel under the pointer, in the flag at `box` or the vector at `strip`. `side` is a pixel's size."""
    flag, (column, row) = get_picked_flag(state), state[SELECTED_PIXEL]

    def select_pixel(column: float, row: float) -> Tooltip:
        column, row = int(np.clip(column, 0, COLUMNS - 1)), int(np.clip(row, 0, ROWS - 1))
        state[SELECTED_PIXEL] = (column, row)
        return Tooltip(_describe_pixel(flag, column, row), Box(box.x + column * side, box.y + row * side, side, side))

    def handle_hover(x: float, y: float) -> Tooltip | None:
        if strip.contains(x, y):
            return select_pixel(*divmod((x - strip.x) / strip.width * COLUMNS * ROWS, COLUMNS)[::-1])
        return select_pixel((x - box.x) / side, (y - box.y) / side) if box.contains(x, y) else None

    def press(x: float, y: float) -> Drag:
        handle_hover(x, y)
        return handle_hover

    scene.hover, scene.press = handle_hover, press
    scene.key = lambda key: (
        select_pixel(column + ARROW_KEYS[key][0], row + ARROW_KEYS[key][1]) if key in ARROW_KEYS else None
    )
