"""The user's drawing, its history and the painting tools."""

import re
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress

import numpy as np

from flagpca.drawing.scene import Drag
from flagpca.errors import InputError
from flagpca.lesson.settings import Setting, define_choice, define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap, UserBitmap
from flagpca.samples.vectors import FLAG_SIZE

WIDTH, HEIGHT = FLAG_SIZE
PIXEL_Y, PIXEL_X = np.indices((HEIGHT, WIDTH)) + 0.5  # the centre of each pixel
BRUSH, CROSS_ARM, DISC = 3.5, 5, 18  # half-widths, in pixels
MAX_UNDO_STEPS = 100
BLANK = Bitmap(np.full((HEIGHT, WIDTH, 3), 255, np.uint8))


def _read_colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise InputError(f"A colour is written like #ce1126, not “{text}”.")
    return text.lower()


TOOL = define_choice("tool", "stripe", "pale", "cross", "disc", "brush", "fill", shared=False)
PAINT = Setting("paint", "#ce1126", _read_colour, shared=False)
HISTORY: Setting[tuple[Bitmap, ...]] = define_private("drawing", (BLANK,))


def get_drawing(state: State) -> Bitmap:
    return state[HISTORY][-1]


def start_stroke(state: State, x: float, y: float) -> Drag:
    """Apply the tool at the pixel (`x`, `y`), and return a drag handler that updates the same history entry."""
    history, tool = state[HISTORY][-MAX_UNDO_STEPS:], state[TOOL]
    colour = np.frombuffer(bytes.fromhex(state[PAINT][1:]), np.uint8)
    last = (x, y)
    mask = np.zeros((HEIGHT, WIDTH), bool)

    def extend_stroke(to_x: float, to_y: float) -> None:
        nonlocal last, mask
        mask = (
            mask | _make_line_mask(*last, to_x, to_y) if tool == "brush" else _make_shape_mask(tool, x, y, to_x, to_y)
        )
        last = (to_x, to_y)
        state[HISTORY] = (*history, _paint_pixels(history[-1], mask, colour))

    extend_stroke(x, y)
    return extend_stroke


def undo(state: State, _: str) -> None:
    state[HISTORY] = state[HISTORY][:-1] or state[HISTORY]


def clear(state: State, _: str) -> None:
    _push(state, BLANK)


def use_picture(state: State, file: tuple[str, bytes]) -> None:
    from flagpca.readers.images.decoding import decode_image  # lazily, to keep it out of start-up

    name, content = file
    try:
        pixels = decode_image(name, content, FLAG_SIZE).pixels
    except InputError as error:
        raise InputError(f"“{name}” was not used: {error}.") from None
    _push(state, UserBitmap(pixels, np.ones((HEIGHT, WIDTH), bool), _get_storable_drawing(state)))


def serialize_drawing(state: State) -> str:
    """Return the last drawing that has no pixels from a reader's file, as the page stores it, or "" if it is blank."""
    bitmap = _get_storable_drawing(state)
    return "" if bitmap is BLANK else b64encode(zlib.compress(bitmap.pixels.tobytes(), 1)).decode()


def restore(state: State, serialized: str) -> None:
    """Add `serialized` to the history, so that Undo reverts another tab's change. "" deletes the history."""
    if not serialized:
        state.reset(HISTORY)
        return
    with suppress(ValueError, zlib.error):  # a damaged value is ignored
        pixels = np.frombuffer(zlib.decompress(b64decode(serialized)), np.uint8)
        _push(state, Bitmap(pixels.reshape(BLANK.pixels.shape)))


def _get_storable_drawing(state: State) -> Bitmap:
    bitmap = get_drawing(state)
    return bitmap.previous if isinstance(bitmap, UserBitmap) else bitmap


def _paint_pixels(bitmap: Bitmap, mask: Array, colour: Array) -> Bitmap:
    pixels = bitmap.pixels.copy()
    pixels[mask] = colour
    if isinstance(bitmap, UserBitmap) and (file_mask := bitmap.file_mask & ~mask).any():
        return UserBitmap(pixels, file_mask, bitmap.previous)
    return Bitmap(pixels)


def _push(state: State, bitmap: Bitmap) -> None:
    state[HISTORY] = (*state[HISTORY][-MAX_UNDO_STEPS:], bitmap)


def _make_shape_mask(tool: str, x: float, y: float, to_x: float, to_y: float) -> Array:
    match tool:
        case "stripe":
            return _make_band_mask(PIXEL_Y, HEIGHT, y, to_y)
        case "pale":
            return _make_band_mask(PIXEL_X, WIDTH, x, to_x)
        case "cross":
            return np.asarray(np.minimum(np.abs(PIXEL_X - to_x), np.abs(PIXEL_Y - to_y)) < CROSS_ARM)
        case "disc":
            drag_distance = np.hypot(to_x - x, to_y - y)
            return np.asarray(np.hypot(PIXEL_X - x, PIXEL_Y - y) < (drag_distance if drag_distance > 2 else DISC))
    return np.ones((HEIGHT, WIDTH), bool)


def _make_band_mask(coordinates: Array, length: int, start: float, end: float) -> Array:
    """Return the mask of `coordinates` from `start` to `end` or, for a click, of the third of `length` at `start`."""
    if abs(end - start) < 2:
        return np.asarray(coordinates // (length / 3) == start // (length / 3))
    return np.asarray((coordinates >= min(start, end)) & (coordinates <= max(start, end)))


def _make_line_mask(x: float, y: float, to_x: float, to_y: float) -> Array:
    dx, dy = to_x - x, to_y - y
    fraction = np.clip(((PIXEL_X - x) * dx + (PIXEL_Y - y) * dy) / (dx**2 + dy**2 or 1), 0, 1)
    return np.asarray(np.hypot(PIXEL_X - x - fraction * dx, PIXEL_Y - y - fraction * dy) < BRUSH)
