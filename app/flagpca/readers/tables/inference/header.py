"""Finds where a table starts, and which of its first rows are headings."""

import re

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import sample_indices
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.numerals import BLANK, FAILED, NUMBER, WORD
from flagpca.recipe.questions import Answer, Question

MAX_HEADER_ROWS, MAX_SAMPLED = 1000, 200
HEADER_WORD_SHARE = 0.8  # of the numeric columns, above which a header has words
YEARS = (1800, 2100)
MIN_AXIS_LENGTH, LONG_AXIS_LENGTH = 3, 8  # 8 numbers are in order by chance once in 20,000 rows
RARE_SHARE = 0.2  # of the rows below, up to which a pattern counts as unusual
STEP_TOLERANCE = 0.02
MAX_ROUNDNESS_PROBABILITY = 0.003
FAR_RANGES = 2  # how far outside a column's range a heading lies


def count_titles(grid: Grid) -> int:
    """Return how many rows lie above the table. They are much shorter than its rows, or than its header."""
    if not len(grid.full_rows):
        return 0
    kinds = grid.kinds[:MAX_HEADER_ROWS]
    filled = (kinds != BLANK).sum(axis=1)
    median_filled = np.median((grid.kinds[grid.full_rows[:MAX_SAMPLED]] != BLANK).sum(axis=1))
    only_numbers = ~(kinds == WORD).any(axis=1) & (filled > 1)
    top = int(((2 * filled > median_filled) | only_numbers).argmax())

    over_numbers = kinds[:, grid.is_numeric]
    words, filled_numeric = (over_numbers == WORD).sum(axis=1), (over_numbers != BLANK).sum(axis=1)
    for row in np.flatnonzero(words >= HEADER_WORD_SHARE * grid.is_numeric.sum()).tolist():
        if top < row < np.median(grid.full_rows) and filled_numeric[row] > filled_numeric[top:row].max():
            top = row
    # Where the headings repeat, the row just above tells them apart.
    headings = [cell for cell, is_numeric in zip(grid.get_row(top), grid.is_numeric, strict=True) if is_numeric]
    is_adjacent = top > 0 and grid.row_numbers[top] == grid.row_numbers[top - 1] + 1
    return top - int(is_adjacent and words[top - 1] > 1 and len(set(headings)) < len(headings))


def count_header_rows(table: Grid, minimum: int = 0) -> tuple[int, Question | None]:
    """Return the number of header rows, and a question if the first row is in doubt.

    After `minimum` rows that are known to be headings, only rows without numbers count.
    """
    if not table.is_numeric.any():
        return 1, None
    limit = min(len(table) - 1, MAX_HEADER_ROWS)
    for row in range(minimum, limit):
        if _has_text_headings(table, row):
            continue
        is_header = False if minimum else _classify_numeric_row(table, row)
        if is_header is None:
            return 1, Question(
                messages.ASK_HEADER(position=table.describe_row(0), cells=", ".join(table.get_row(0)[:5])),
                Answer(messages.IS_HEADER(), "header", True, messages.NUMBERS_ARE_NAMES()),
                Answer(messages.IS_SAMPLE(), "header", False, messages.NUMBERS_ARE_ANALYSED()),
            )
        if not is_header:
            return row, None
    return max(limit, minimum), None


def _has_text_headings(table: Grid, row: int) -> bool:
    kinds = table.kinds[row, table.is_numeric]
    words, failed, numbers = (kinds == WORD).sum(), (kinds == FAILED).sum(), (kinds >= NUMBER).sum()
    if row == 0:
        return bool(words + failed >= max(numbers, 1))
    if numbers or failed:
        return False
    if words == len(kinds) == 1:  # above a single column of numbers, any other word is a bad cell
        return bool(patterns.UNIT.fullmatch(table.select_cells(columns=table.is_numeric).get_row(row)[0]))
    if words:  # a word that recurs among the numbers below, such as "n.d.", is a value
        below = table.select_cells(slice(row + 1, row + MAX_SAMPLED), table.is_numeric)
        recurring = below.get_cells((below.kinds == WORD) & (below.numbers_in_row > 0)[:, None])
        return not set(table.select_cells(columns=table.is_numeric).get_row(row)) <= {"", *recurring}
    # pandas writes the name of its index in a row of its own.
    is_name = patterns.NAMES_ROWS.fullmatch(table.get_row(row)[0]) or not table.get_row(row - 1)[0]
    return bool(is_name and row + 2 < len(table) and not (table.kinds[row, 1:] != BLANK).any())


def _classify_numeric_row(table: Grid, row: int) -> bool | None:
    """Return whether the numbers in `row` are headings, such as times or wavelengths, or None if that is in doubt."""
    columns = np.flatnonzero(table.is_numeric & (table.kinds[row] >= NUMBER))
    columns, lower_rows = columns[sample_indices(len(columns), MAX_SAMPLED)], table.full_rows[table.full_rows > row]
    if len(columns) < 2 or not len(lower_rows) or not np.ptp(row_values := table.values[row, columns]):
        return False
    below = table.values[np.ix_(lower_rows[sample_indices(len(lower_rows), MAX_SAMPLED)], columns)]
    if _is_year(row_values).all() and np.mean(_is_year(below)) <= RARE_SHARE:
        return True
    label, labels = _get_labels(table, row)
    if label in labels or (re.search(r"\d", label or "") and len(set(map(_mask_digits, [label or "", *labels]))) == 1):
        return False
    is_axis, is_round, is_far = (
        _is_axis(row_values, below),
        _is_rounder(row_values, below),
        _is_outside(row_values, below),
    )
    is_long_axis = is_axis and len(row_values) >= LONG_AXIS_LENGTH
    if row > 0:
        is_labelled = label is not None and (
            not label or patterns.NAMES_ROWS.fullmatch(label) or patterns.UNIT.fullmatch(label)
        )
        return bool((is_labelled and (is_axis or is_round)) or (is_long_axis and is_far))
    is_labelled = label is not None and (not labels or patterns.NAMES_ROWS.fullmatch(label))
    if label == "" or is_long_axis or (is_axis and is_round) or (is_labelled and (is_axis or is_round or is_far)):
        return True
    if label is None:
        return None if is_axis and is_far else False
    is_axis = is_axis and (len(row_values) > MIN_AXIS_LENGTH or bool(_is_even(row_values)))
    if is_axis and is_far:
        return True
    return None if is_labelled or is_axis or is_round or is_far else False


def _get_labels(table: Grid, row: int) -> tuple[str | None, list[str]]:
    """Return the label of `row` and those below it. Text above a column of numbers has no labels below it."""
    texts = np.flatnonzero(~table.is_numeric & (table.kinds[table.full_rows[-1]] == WORD))
    if not len(texts):
        return table.get_row(row)[0] if table.kinds[row, 0] in (BLANK, WORD) else None, []
    label, *labels = table.select_cells(slice(row, row + MAX_SAMPLED)).get_column(int(texts[0]))
    return label, labels[: len(labels) * 3 // 4 + 1]  # without any totals and footnotes


def _mask_digits(label: str) -> str:
    return re.sub(r"\d+", "0", label)


def _is_year(values: Array) -> Array:
    return np.asarray((values % 1 == 0) & (values >= YEARS[0]) & (values <= YEARS[1]))


def _is_even(values: Array) -> Array:
    steps = np.diff(values)
    return np.asarray(np.ptp(steps, axis=-1) < STEP_TOLERANCE * np.abs(steps[..., 0]))


def _is_axis(row_values: Array, below: Array) -> bool:
    """Return whether `row_values` is in order, or evenly spaced, while the rows `below` seldom are."""
    direction = np.sign(row_values[-1] - row_values[0]) if len(row_values) >= LONG_AXIS_LENGTH else 1
    if len(row_values) < MIN_AXIS_LENGTH or not (np.diff(row_values) * direction > 0).all():
        return False
    is_rare = np.mean((np.diff(below) * direction >= 0).all(axis=1)) <= RARE_SHARE
    return bool(is_rare or (_is_even(row_values) and np.mean(_is_even(below)) <= RARE_SHARE))


def _is_rounder(row_values: Array, below: Array) -> bool:
    """Return whether `row_values` has only integers, or multiples of five, which is improbable for a row of `below`."""
    counts = np.isfinite(below).sum(axis=0)
    return any(
        max(np.prod(((below % unit == 0).sum(axis=0) + 1) / (counts + 2)), (below % unit == 0).all(axis=1).mean())
        < MAX_ROUNDNESS_PROBABILITY
        for unit in (1, 5)
        if (row_values % unit == 0).all()
    )


def _is_outside(row_values: Array, below: Array) -> bool:
    """Return whether most of `row_values` lies far outside the range of its column."""
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    return bool(np.mean(np.maximum(low - row_values, row_values - high) > FAR_RANGES * (high - low)) > 0.5)
