"""Chooses which values are black and white in deep images: those with 16 bits, signs or fractions."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.readers.images.formats import ImageError
from flagpca.samples.vectors import LEVELS

MAX_VALID_MAGNITUDE = 1e38  # GeoTIFFs mark missing pixels with the largest float32
OUTLIER_MARGIN = 2  # an isolated pixel is an outlier beyond this multiple of the image's range
MIN_RANGE_FRACTION = 1 / 4  # a standard scale is used if the values span this fraction of it
BLOCK_ROW_COUNT = 256


class Extent(NamedTuple):
    """The range of the values in one image."""

    low: float  # excluding outliers, such as a sensor's hot and dead pixels
    high: float
    minimum: float  # including outliers
    maximum: float
    is_integer: bool
    has_missing: bool


class Scale(NamedTuple):
    black: float
    white: float

    def to_bytes(self, values: Array) -> Array:
        """Map `values` linearly to uint8 levels. Missing values become 0."""
        levels = np.empty(values.shape, np.uint8)
        for start in range(0, len(values), BLOCK_ROW_COUNT):
            rows = values[start : start + BLOCK_ROW_COUNT].astype(float)
            fractions = np.where(np.abs(rows) < MAX_VALID_MAGNITUDE, rows - self.black, 0) / (self.white - self.black)
            levels[start : start + BLOCK_ROW_COUNT] = np.clip(fractions * LEVELS, 0, 255)
        return levels


def measure_extent(values: Array) -> Extent:
    """Return the range of `values`, with and without outliers. Raise ImageError if all are missing."""
    is_integer = values.dtype.kind != "f"
    has_missing = not is_integer and not (is_valid := np.abs(values) < MAX_VALID_MAGNITUDE).all()
    if has_missing:
        if not is_valid.any():
            raise ImageError("none of its pixels is a number")
        values = np.where(is_valid, values, np.median(values[is_valid]))
    low, high = _compute_robust_range(values)
    margin = OUTLIER_MARGIN * (high - low)
    inliers = values[(values >= np.float64(low - margin)) & (values <= np.float64(high + margin))]
    return Extent(
        float(inliers.min()), float(inliers.max()), float(values.min()), float(values.max()), is_integer, has_missing
    )


def choose_scales(extents: Sequence[Extent], has_8_bit_images: bool = False) -> list[Scale]:
    """Return a scale for each of `extents`. It is shared, so that relative brightness is preserved.

    In a set that mixes integer images with float images from 0 to 1, each of these groups gets its own.
    """
    integers, floats = (
        [extent for extent in extents if extent.is_integer],
        [extent for extent in extents if not extent.is_integer],
    )
    if integers and floats and max(extent.high for extent in floats) < 2:
        scales = {
            True: _choose_scale(integers, has_other_scales=True),
            False: _choose_scale(floats, has_other_scales=True),
        }
        return [scales[extent.is_integer] for extent in extents]
    return [_choose_scale(extents, has_8_bit_images)] * len(extents) if extents else []


def _choose_scale(extents: Sequence[Extent], has_other_scales: bool) -> Scale:
    """Return the standard scale for the bit depth of `extents`, or their own range if that loses contrast."""
    low, high = min(extent.low for extent in extents), max(extent.high for extent in extents)
    if low == high:  # only the outliers vary
        low, high = min(extent.minimum for extent in extents), max(extent.maximum for extent in extents)
    # Infer the bit depth from the values, since 12-bit data is stored in 16 bits.
    bits = int(high).bit_length()
    are_fractions = high <= 1 and not any(extent.is_integer for extent in extents)
    standard = Scale(0, 1 if are_fractions else 2 ** max(bits + bits % 2, 8))
    # With other scales in the set, comparable brightness matters more than contrast.
    fills_range = (
        high >= standard.white * MIN_RANGE_FRACTION**2
        if has_other_scales
        else high - low >= standard.white * MIN_RANGE_FRACTION
    )
    return standard if low == high or (low >= 0 and fills_range) else Scale(low, high)


def _compute_robust_range(values: Array) -> tuple[float, float]:
    """Return the range of all but 2% of the values, widened to hold any spot of 2 × 2 pixels, such as a star."""
    count = values.size // 100 + 1 if values.size > 16 else 0
    low, high = map(float, np.partition(values, (count, -1 - count), axis=None)[[count, -1 - count]])
    if min(values.shape[:2]) > 1:
        corners = values[1:, 1:], values[1:, :-1], values[:-1, 1:], values[:-1, :-1]
        low = min(low, float(reduce(np.maximum, corners).min()))
        high = max(high, float(reduce(np.minimum, corners).max()))
    return low, high
