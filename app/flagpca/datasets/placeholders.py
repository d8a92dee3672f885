"""Distinguishes flags from the placeholder images that filters and proxies send instead.

A built site compares each download with a thumbnail of its own copy. Without copies, only heuristics are possible.
"""

from collections import defaultdict
from collections.abc import Mapping
from io import BytesIO

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from flagpca.datasets.countries import COUNTRIES
from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.samples.vectors import FLAG_SIZE

THUMBNAILS_FILE = "thumbnails.png"
THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 15, 10
MIN_CORRELATION = 0.8
MAX_RMS_DIFFERENCE = 55  # levels out of 255
COLOUR_TOLERANCE = 16  # levels out of 255
MAX_IDENTICAL_FLAGS = 8  # France and its territories


def encode_thumbnails(flags: Mapping[str, Array]) -> bytes:
    """Return one PNG with the thumbnails of `flags`, stacked in the order of COUNTRIES."""
    stacked = np.vstack([_create_thumbnail(flags[code]) for code in COUNTRIES])
    Image.fromarray(stacked).save(buffer := BytesIO(), "PNG", optimize=True)
    return buffer.getvalue()


def decode_thumbnails(png: bytes) -> dict[str, Array]:
    """Return the thumbnails by country code. Raise ValueError unless `png` is the output of `encode_thumbnails`."""
    try:
        stacked = np.asarray(PngImageFile(BytesIO(png)))
    except (OSError, SyntaxError) as error:
        raise InputError(f"{THUMBNAILS_FILE} is not a PNG image") from error
    return dict(zip(COUNTRIES, stacked.reshape(-1, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, 3), strict=True))


def matches_thumbnail(pixels: Array, thumbnail: Array) -> bool:
    """Return whether `pixels` has the layout and approximately the colours of `thumbnail`."""
    actual, expected = (image.reshape(-1, 3).astype(float) for image in (_create_thumbnail(pixels), thumbnail))
    if ((actual - expected) ** 2).mean() > MAX_RMS_DIFFERENCE**2:
        return False
    actual -= actual.mean(axis=0)
    expected -= expected.mean(axis=0)
    return bool((actual * expected).sum() > MIN_CORRELATION * np.sqrt((actual**2).sum() * (expected**2).sum()))


def find_placeholders(flags: Mapping[str, Array]) -> list[str]:
    """Return the codes in `flags` whose image is blank, or is shared by more than MAX_IDENTICAL_FLAGS codes."""
    codes_by_image = defaultdict(list)
    for code, pixels in flags.items():
        codes_by_image[pixels.tobytes()].append(code)
    return [
        code
        for codes in codes_by_image.values()
        if len(codes) > MAX_IDENTICAL_FLAGS or _is_blank(flags[codes[0]])
        for code in codes
    ]


def _create_thumbnail(pixels: Array) -> Array:
    return np.asarray(Image.frombytes("RGB", FLAG_SIZE, pixels.tobytes()).reduce(FLAG_SIZE[0] // THUMBNAIL_WIDTH))


def _is_blank(pixels: Array) -> bool:
    """Return whether `pixels` has a single colour, or is mostly grey."""
    colours = pixels[1::4, 1::4].reshape(-1, 3)
    median = np.sort(colours, axis=0)[len(colours) // 2].astype(float)
    median_share = (np.abs(colours - median).max(axis=1) < COLOUR_TOLERANCE).mean()
    is_grey = np.ptp(median) < COLOUR_TOLERANCE and 32 < median.max() < 230  # quantisation can darken white
    return bool(median_share == 1 or (is_grey and median_share > 0.5))
