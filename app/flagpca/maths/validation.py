"""Input validation. DataFrames are duck-typed, so pandas is never imported."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array

FeatureNames = tuple[str, ...] | None  # None where the columns have no names
MAX_LISTED_NAMES = 5


def get_feature_names(rows: object) -> FeatureNames:
    """Return the column names of a DataFrame or an Arrow table, or None if `rows` has none."""
    is_arrow = hasattr(type(rows), "column_names")  # its `columns` are the values
    names = getattr(rows, "column_names" if is_arrow else "columns", None)
    return None if names is None else tuple(map(str, names))


def check_array(rows: object) -> Array:
    """Return `rows` as a 2D array of real numbers, or raise InputError. Integers keep their dtype, to stay exact."""
    try:
        table = np.asarray(rows)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Expected rows of numbers, all of one length: {error}") from error
    if table.ndim != 2:
        raise InputError(f"Expected a 2D array of samples × features, but its shape is {table.shape}.")
    if table.dtype.kind == "O":
        table = _convert_object_array(table, get_feature_names(rows))
    if table.dtype.kind not in "biuf":
        raise InputError(f"Expected real numbers, but the values have type {table.dtype}.")
    mask = getattr(rows, "mask", None)
    return np.where(mask, np.nan, table) if isinstance(mask, np.ndarray) and mask.any() else table


def check_finite(table: Array, names: FeatureNames) -> None:
    """Raise InputError, with the row and column, if `table` contains NaN or infinity."""
    if table.dtype.kind == "f" and not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0].tolist()
        value = "a missing value (NaN)" if np.isnan(table[row, column]) else "infinity"
        raise InputError(f"The data contains {value}, first at {_format_position(row, column, names)}.")


def get_float_sizes(rows: object, table: Array) -> Array:
    """Return the itemsize of each float column of `rows`, and 0 for an integer column.

    `table` is `rows` as one array, which has lost a DataFrame's per-column dtypes.
    """
    sizes = np.full(table.shape[1], table.itemsize if table.dtype.kind == "f" else 0)
    for column, dtype in enumerate(getattr(rows, "dtypes", ())):
        if getattr(dtype, "kind", None) == "f":
            sizes[column] = getattr(dtype, "itemsize", sizes[column])
    return sizes


def match_feature_order(input_names: FeatureNames, fitted_names: FeatureNames) -> list[int] | slice:
    """Return the index that reorders the columns `input_names` as `fitted_names`. If either is None, keep the order."""
    if input_names is None or fitted_names is None or input_names == fitted_names:
        return slice(None)
    input_counts, fitted_counts = Counter(input_names), Counter(fitted_names)
    mismatches = {
        "Missing": [name for name in fitted_counts if name not in input_counts],
        "Not in the model": [name for name in input_counts if name not in fitted_counts],
        "Repeated, so they cannot be matched by name": [
            name for name, count in (input_counts | fitted_counts).items() if count > 1
        ],
    }
    if details := " ".join(f"{heading}: {_format_names(names)}." for heading, names in mismatches.items() if names):
        raise InputError(f"The columns are not those that the model was fitted to. {details}")
    indices = {name: index for index, name in enumerate(input_names)}
    return [indices[name] for name in fitted_names]


def _convert_object_array(cells: Array, names: FeatureNames) -> Array:
    """Convert the object array `cells` to floats. Raise InputError for any string, even a numeric one."""
    if invalid_types := {cell_type for cell_type in set(map(type, cells.flat)) if not _is_real(cell_type)}:
        (row, column), cell = next(item for item in np.ndenumerate(cells) if type(item[1]) in invalid_types)
        position = _format_position(row, column, names)
        if type(cell).__name__ in ("NoneType", "NAType"):
            raise InputError(f"The data contains a missing value (NaN), first at {position}.")
        description = "text" if isinstance(cell, str) else f"a value of type {type(cell).__name__}"
        raise InputError(f"Expected real numbers, but there is {description} at {position}: {cell!r:.40}.")
    try:
        return cells.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Expected real numbers that fit in a float: {error}") from error


def _is_real(cell_type: type) -> bool:
    return hasattr(cell_type, "__float__") and not issubclass(
        cell_type, str | bytes | np.complexfloating | np.datetime64
    )


def _format_position(row: int, column: int, names: FeatureNames) -> str:
    if names:
        return f"row {row} (counting from 0) of the column “{names[column]}”"
    return f"row {row}, column {column} (counting from 0)"


def _format_names(names: Sequence[str]) -> str:
    listed = ", ".join(f"“{name}”" for name in names[:MAX_LISTED_NAMES])
    return listed if len(names) <= MAX_LISTED_NAMES else f"{listed} and {len(names) - MAX_LISTED_NAMES:,} more"
