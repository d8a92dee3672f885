"""The size limits of a table."""

from flagpca.errors import InputError

MAX_CELLS = 20_000_000
MAX_SHORT_SIDE = 2_000
LABEL_MARGIN = 1.05
MAX_ANNOTATIONS = 100  # rows or columns


def check_size(row_count: int, column_count: int, margin: float = 1) -> None:
    """Raise InputError if the shape exceeds a limit times `margin`, which allows for headings and labels."""
    if row_count * column_count > MAX_CELLS * margin:
        raise InputError(
            f"The table has {row_count:,} × {column_count:,} cells, and the limit is {MAX_CELLS // 10**6} million."
        )
    if min(row_count, column_count) > MAX_SHORT_SIDE * margin:
        raise InputError(
            f"The table is {row_count:,} × {column_count:,}, and its shorter side may be at most {MAX_SHORT_SIDE:,}."
        )


def describe_excess(row_count: int, value_count: int) -> str | None:
    """Return which limit `value_count` values in `row_count` rows exceed, or None.

    The counts are of the start of a file, and the returned sentence follows its name.
    """
    row_count = max(row_count, 1)
    counts = row_count, value_count / row_count
    # Some rows and columns may turn out to be headings and annotations.
    data_rows, data_columns = (count - min(count // 20, MAX_ANNOTATIONS) for count in counts)
    if max(data_rows - 1, 1) * data_columns > MAX_CELLS:
        limit = f"{MAX_CELLS // 10**6} million cells"
        return f"has more than {limit}, which is the limit. Reading stopped at row {row_count:,}."
    if min(data_rows, data_columns) > MAX_SHORT_SIDE:
        limit = f"{MAX_SHORT_SIDE:,}"
        return f"has more than {limit} rows and more than {limit} columns, and its shorter side may be at most {limit}."
    return None


def is_mostly_empty(cell_count: int, filled_count: int) -> bool:
    """Return whether allocating `cell_count` cells is disproportionate to `filled_count`."""
    return cell_count > max(2_000_000, 20 * filled_count)
