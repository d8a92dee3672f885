"""Centring and standardisation, which make the only copy of the data in a fit."""

from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import EPSILON, Array
from flagpca.maths.validation import FeatureNames, check_finite

SAFE_SUM_OF_SQUARES = 1e-200, 1e200  # outside this range, it may have underflowed or overflowed
NO_VARIANCE_MESSAGE = "The data has no variance: every sample is the same."


class CentredData(NamedTuple):
    rows: Array  # (n, d): (table − mean) / scale
    mean: Array  # (d,)
    scale: Array  # (d,)
    noise: Array  # (d,): the typical rounding error in each column of `rows`


def centre(table: Array, float_sizes: Array, names: FeatureNames, standardize: bool) -> CentredData:
    """Centre the columns of `table` and, if `standardize`, scale them to unit variance.

    `float_sizes` comes from `get_float_sizes`. Raise InputError if `table` is not finite or has no variance.
    """
    rows, mean = _subtract_mean(table)
    if not np.isfinite(mean).all():  # NaN and infinity propagate to the mean, which saves a full scan
        check_finite(table, names)
        raise InputError("The values are too large to subtract from one another. Rescale them.")
    precision, subnormal = _get_precision(float_sizes)
    spacing = precision * np.abs(mean) + subnormal  # between adjacent floats near the mean
    scale, noise = np.ones(len(mean)), spacing / 2
    if standardize:
        scale, is_varying = _standardize(rows, spacing)
        noise = np.where(is_varying, noise / scale + precision, 0)
    elif (precision > EPSILON).any():  # float64 input has no more rounding error than the fit itself
        deviations = np.sqrt(_sum_squares(rows) / (len(rows) - 1))
        noise = np.where(deviations > 0, noise + precision * np.minimum(deviations, np.finfo(np.float32).max), 0)
    if not (rows[0].any() or rows.any()):
        raise InputError(NO_VARIANCE_MESSAGE)
    return CentredData(rows, mean, scale, noise)


def _subtract_mean(table: Array) -> tuple[Array, Array]:
    """Return `table` minus its column means, and those means.

    The first row is subtracted before the mean, which is exact for large offsets and constant columns.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        if table.dtype.kind in "iu" and table.dtype.itemsize == 8:
            origin = table.min(axis=0)
            rows = (table - origin).view(np.uint64).astype(float)
        else:
            origin = table[0]
            rows = np.subtract(table, origin, dtype=float)
        shift = rows.mean(axis=0)
        rows -= shift
        return rows, np.add(origin, shift, dtype=float)


def _get_precision(float_sizes: Array) -> tuple[Array, Array]:
    """Return each column's machine epsilon and smallest subnormal. Both are 0 for an integer column."""
    precision, subnormal = np.where(float_sizes > 0, EPSILON, 0), np.zeros(len(float_sizes))
    for float_info in (np.finfo(np.float32), np.finfo(np.float16)):
        columns = float_sizes == float_info.dtype.itemsize
        precision[columns], subnormal[columns] = float_info.eps, float_info.smallest_subnormal
    return precision, subnormal


def _standardize(rows: Array, spacing: Array) -> tuple[Array, Array]:
    """Divide each column of `rows` in place by its standard deviation. Return the scales and a mask of varying columns.

    A column that varies by no more than `spacing` is set to zero, and its scale is 1.
    """
    squares, max_abs, is_varying = _sum_squares(rows), np.ones(len(spacing)), np.full(len(spacing), True)
    lower_bound, upper_bound = SAFE_SUM_OF_SQUARES
    if not ((lower_bound < squares) & (squares < upper_bound) & (np.sqrt(squares / len(rows)) > spacing)).all():
        max_abs = np.maximum(rows.max(axis=0), -rows.min(axis=0))
        is_varying = max_abs > spacing
        rows /= np.where(is_varying, max_abs, np.inf)
        squares = _sum_squares(rows)
    deviations = np.sqrt(squares / (len(rows) - 1))
    rows /= np.where(is_varying, deviations, 1)
    return np.where(is_varying, max_abs * deviations, 1), is_varying


def _sum_squares(rows: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", rows, rows))
