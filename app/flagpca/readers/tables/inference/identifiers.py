"""Finds the numeric columns that identify, classify or locate the samples instead of measuring them."""

from collections.abc import Iterator

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.readers.tables import patterns
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.grid import Grid

MAX_SAMPLED = 200
MAX_CODES, MIN_SORTED_CLASS_SIZE = 20, 15
MIN_NUMBERED_ROWS, MIN_PATTERN_ROWS = 5, 8
MIN_UNIT_STEP_SHARE = 0.75  # of the steps in row numbers from which some rows were deleted
MIN_SERIAL_NUMBER, MAX_SERIAL_RANGE = 10_000, 0.02  # the range is relative to the smallest number
YEARS = (1500, 2100)
HEADINGS = (patterns.ID, patterns.COUNTER, patterns.COUNTER_OR_QUANTITY, patterns.CLASS, patterns.POSSIBLE_CLASS)


def find_identifiers(body: Grid, numeric: list[int], headings: list[str] | None) -> Iterator[Finding]:
    """Yield at most one finding for each of the columns `numeric`. `headings` is None without a header."""
    is_integer = ~(body.values[:MAX_SAMPLED] % 1 > 0).any(axis=0)
    years = [index for index in numeric if headings and patterns.YEAR.fullmatch(headings[index])]
    has_year = any(YEARS[0] <= np.nanmedian(body.values[:MAX_SAMPLED, index]) <= YEARS[1] for index in years)
    periods = []
    for position, index in enumerate(numeric):
        heading, is_end = headings[index] if headings else "", position in (0, len(numeric) - 1)
        is_calendar = has_year and (patterns.YEAR.fullmatch(heading) or patterns.CALENDAR.fullmatch(heading))
        if not is_integer[index] or not (is_end or is_calendar or any(other.fullmatch(heading) for other in HEADINGS)):
            continue
        values = body.values[:, index][np.isfinite(body.values[:, index])]
        if (values % 1).any() or not np.ptp(values):
            continue
        if patterns.CLASS.fullmatch(heading) and _count_classes(values):
            yield Finding([index], messages.CLASS_CODE, role="group")
        elif _is_proved_id(body, index, values, heading if headings else None, position == 0):
            yield Finding([index], messages.IDENTIFIER, role="label")
        elif is_calendar:
            periods.append(index)
        elif len(numeric) > 2 and not patterns.QUANTITY.fullmatch(heading):
            others = body.select_cells(
                slice(MAX_SAMPLED), np.array([other for other in numeric[:MAX_SAMPLED] if other != index])
            )
            if _is_likely_id(values, others.values, position == 0, headings is not None):
                yield Finding([index], messages.IDENTIFIER, messages.ASK_IDENTIFIER, "label")
            elif _is_likely_class_code(values, others.values, heading if headings else None, is_end):
                yield Finding([index], messages.CLASS_CODE, messages.ASK_CLASS_CODE, "group")
    if periods:
        yield Finding(periods, messages.IDENTIFIER, messages.ASK_PERIOD)
    yield from _find_coordinates(body, numeric, headings) if headings else ()


def _is_proved_id(body: Grid, index: int, values: Array, heading: str | None, is_first: bool) -> bool:
    distinct_count = len(set(values.tolist()))
    is_unique, is_contiguous = distinct_count == len(values), distinct_count == np.ptp(values) + 1
    if is_first and is_unique and len(values) >= MIN_PATTERN_ROWS and _is_zero_padded(body, index):
        return True
    if heading is None:
        return False
    if patterns.COUNTER.fullmatch(heading):
        return bool(is_unique or (is_first and is_contiguous and values.min() > 0))  # a subject may recur
    if patterns.COUNTER_OR_QUANTITY.fullmatch(heading):
        return bool(is_unique and is_contiguous)
    is_series = patterns.YEAR.fullmatch(heading) and index == 0 and is_unique and values.min() >= YEARS[0]
    return bool(is_series or patterns.ID.fullmatch(heading) or (index == 0 and not heading))


def _is_zero_padded(body: Grid, index: int) -> bool:
    """Return whether the column has codes such as 00417, unlike the last column, which fixed-width output pads too."""

    def has_padding(cells: list[str]) -> bool:
        return len(set(map(len, cells))) == 1 and any(cell[:1] == "0" and cell[1:3].isdecimal() for cell in cells)

    top = body.select_cells(slice(MAX_SAMPLED))
    return has_padding(top.get_column(index)) and not has_padding(top.get_column(len(top.columns) - 1))


def _is_likely_id(values: Array, others: Array, is_first: bool, has_header: bool) -> bool:
    if len(values) < MIN_NUMBERED_ROWS or len(set(values.tolist())) < len(values) * (1 if has_header else 0.9):
        return False
    steps = np.diff(values)
    is_long = values.min() >= MIN_SERIAL_NUMBER and np.nanmedian(np.abs(others)) < MIN_SERIAL_NUMBER / 10
    if is_long and (np.ptp(values) < MAX_SERIAL_RANGE * values.min() or (is_first and not has_header)):
        return True
    if not is_first:
        return False
    starts_like_counter = values[0] in (0, 1) or values[0] % 100 == 1 or YEARS[0] <= values[0] <= YEARS[1]
    if starts_like_counter and (steps > 0).all():
        return bool(np.mean(steps == 1) >= (MIN_UNIT_STEP_SHARE if len(values) >= MIN_PATTERN_ROWS else 1))
    is_permutation = values.min() in (0, 1) and np.ptp(values) + 1 == len(values) >= MIN_PATTERN_ROWS
    are_ranks = not (others[:, 0] % 1).any() and np.nanmax(others[:, 0]) <= values.max()
    return bool(is_permutation and not are_ranks)


def _count_classes(values: Array) -> int:
    """Return the number of distinct `values` if they are few and repeated, and otherwise 0."""
    count = len(set(values.tolist()))
    return count if count <= min(MAX_CODES, len(values) / 2) else 0


def _is_likely_class_code(values: Array, others: Array, heading: str | None, is_end: bool) -> bool:
    """Return whether `values` are class codes: by `heading`, or as a first or last column of few, sorted values."""
    count = _count_classes(values)
    if not count or patterns.POSSIBLE_CLASS.fullmatch(heading or ""):
        return count > 0
    has_similar = np.mean([not (column % 1 > 0).any() and _count_classes(column) > 0 for column in others.T]) > 0.25
    if not is_end or has_similar or values.min() not in (-1, 0, 1) or values.max() > 2 * count:
        return False
    sizes = np.bincount((values - values.min()).astype(int))
    smallest, is_sorted = sizes[sizes > 0].min(), np.count_nonzero(np.diff(values)) == count - 1
    is_large = smallest >= max(MIN_SORTED_CLASS_SIZE, sizes.max() / 2)
    if heading is not None:
        return bool(is_sorted and is_large)
    return bool((is_sorted and smallest > 1) or count == 2 or is_large)


def _find_coordinates(body: Grid, numeric: list[int], headings: list[str]) -> Iterator[Finding]:
    """Find the coordinates among `numeric`. Only a pair of headings is a proof, since "long" may be a measurement."""
    columns = [index for index in numeric if patterns.POSSIBLE_COORDINATE.fullmatch(headings[index])]
    has_latitude = any("lat" in headings[index].lower() or "north" in headings[index].lower() for index in columns)
    if columns and has_latitude and len(numeric) - len(columns) > 1:
        is_proved = len(columns) > 1 and all(patterns.COORDINATE.fullmatch(headings[index]) for index in columns)
        question = None if is_proved else messages.ASK_COORDINATE
        yield Finding(columns, messages.COORDINATE, question, "supplementary")
