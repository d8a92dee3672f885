"""Converts between images, pixel arrays and vectors."""

from io import BytesIO

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from flagpca.errors import InputError
from flagpca.maths.arrays import Array

FLAG_SIZE = (90, 60)
MAX_DOWNLOAD_SIDE = 1024  # of a downloaded flag
LEVELS = 256  # a byte is divided by this


def to_pixels(image: Image.Image, size: tuple[int, int]) -> Array:
    """Return bytes of shape (height, width, 3): the image on white, resized with the bilinear filter."""
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR))


def decode_flag(png: bytes) -> Array:
    """Return the pixels of `png` at `FLAG_SIZE`. Raise InputError if it is not a PNG image."""
    try:
        return to_pixels(PngImageFile(BytesIO(png)), FLAG_SIZE)  # Image.open would import four more formats
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError("not an image") from error


def decode_download(png: bytes) -> Array:
    """Decode `png` only if its header declares a flag's size, since a small file can expand to gigabytes."""
    if png[12:16] != b"IHDR":
        raise InputError("not an image")
    width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
    has_flag_aspect = 0.7 * height < width < 3 * height  # Nepal's is the tallest, and Qatar's the longest
    if not (has_flag_aspect and width >= FLAG_SIZE[0] and max(width, height) <= MAX_DOWNLOAD_SIDE):
        raise InputError(f"{width} × {height} pixels, which is not the size of a flag")
    return decode_flag(png)


def to_vector(pixels: Array) -> Array:
    return pixels.ravel() / LEVELS


def from_vector(vector: Array, shape: tuple[int, ...]) -> Array:
    """Return `vector` as bytes of `shape`, rounded and clipped to the range 0 to 255."""
    return np.asarray(np.clip(vector * LEVELS + 0.5, 0, 255).astype(np.uint8).reshape(shape))
