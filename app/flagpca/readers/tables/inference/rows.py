"""Finds the rows under the header that are not samples."""

import re
from functools import cache

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.readers.tables import patterns
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.inference.summaries import SummarySearch
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import BLANK, FAILED, NUMBER, WORD

MAX_LABEL_COLUMNS = 3
MAX_UNNAMED_SUBTOTAL_ROWS, MAX_SCANNED_LABELS = 200, 2000
MIN_UNNAMED_PARTS = 3  # being the sum of two others proves nothing
NAMED_AGREEMENT = 0.6  # the share of a row called "Total" that must add up
MIN_TOTAL_SHARE = 0.7  # of the sum of the other rows, from which a row called "Total" is in doubt


def find_non_data_rows(layout: Layout, annotation_count: int) -> list[Finding]:
    """Find empty rows, footnotes and repeated headers, and in a transposed table the annotations of the features."""
    body = layout.body
    is_measured = body.is_numeric & (np.arange(len(body.is_numeric)) >= annotation_count)
    if not is_measured.any():
        return []
    kinds = body.select_cells(columns=is_measured).kinds
    numbers, words = (kinds >= NUMBER).sum(axis=1, dtype=np.int32), (kinds == WORD).sum(axis=1, dtype=np.int32)
    is_empty = (numbers == 0) & ((words == 0) | (np.arange(len(body)) > np.flatnonzero(numbers)[-1]))
    findings = [
        Finding([row for row in np.flatnonzero(is_empty).tolist() if FAILED not in kinds[row]], messages.NO_NUMBERS)
    ]
    if body.is_transposed:
        is_annotation = words > numbers
        if annotation_count:
            is_annotation |= [bool(patterns.FEATURE_ANNOTATION.fullmatch(name)) for name in body.get_column(0)]
        return [*findings, Finding(np.flatnonzero(is_annotation).tolist(), messages.ANNOTATION)]
    if len(layout.head):
        is_numeric = layout.head.numbers_in_row[0] > 0
        suspects = (body.values == layout.head.values[0]).sum(axis=1) > 1 if is_numeric else words > 0
        header = layout.head.get_row(0)
        repeats = [row for row in np.flatnonzero(suspects)[:MAX_SCANNED_LABELS].tolist() if body.get_row(row) == header]
        findings.append(Finding(repeats, messages.REPEATED_HEADER))
    return findings


def find_summary_rows(body: Grid, rows: Array, columns: Array) -> list[Finding]:
    """Find totals, subtotals and statistics among `rows`, by their numbers in `columns`."""
    # A footnote with a year in it must not hide the total above it.
    numbers = body.numbers_in_row[rows]
    rows = rows[: np.flatnonzero(numbers >= min(2, numbers.max()))[-1] + 1]
    if len(rows) < MIN_UNNAMED_PARTS or not len(columns):
        return []
    texts = np.flatnonzero(~body.is_numeric & (body.kinds[body.full_rows[0]] == WORD))[:MAX_LABEL_COLUMNS].tolist()

    @cache
    def is_named(index: int, pattern: re.Pattern[str] = patterns.SUMMARY) -> bool:
        is_unlabelled = texts and (body.kinds[rows[index], texts] == BLANK).all()
        return bool(
            is_unlabelled or any(pattern.fullmatch(body.get_cell(rows[index], column)) for column in {0, *texts})
        )

    values = body.select_cells(rows, columns).values
    search = SummarySearch(values, is_named, NAMED_AGREEMENT)
    scanned = range(len(rows) if _has_total_label(body, rows, texts) else 0)
    named = np.array([index for index in scanned if is_named(index, patterns.TOTAL)], int)
    bounds = np.concatenate([[-1], named, [len(rows)]])
    runs = search.find_runs(np.tile(named, 2), np.append(bounds[:-2], named) + 1, np.append(named, bounds[2:]))
    proved, doubtful = [run.target for run in runs], _find_unnamed_subtotals(search, len(rows)) if not runs else []
    for step in (1, -1):  # a total follows its parts, or leads them
        remaining = np.delete(np.arange(len(rows)), proved + doubtful)[::step]
        block, is_proved = search.find_end_block(remaining, MIN_UNNAMED_PARTS)
        if not block and len(remaining) > MIN_UNNAMED_PARTS and is_named(int(remaining[-1]), patterns.TOTAL):
            others = np.nansum(np.abs(values[remaining[:-1]]), axis=0)
            is_large = np.mean(np.abs(values[remaining[-1]]) > MIN_TOTAL_SHARE * others) >= NAMED_AGREEMENT
            block = [int(remaining[-1])] if is_large else []
        (proved if is_proved and not doubtful else doubtful).extend(block)
    return [
        Finding(sorted(rows[proved].tolist()), messages.SUMMARY),
        Finding(sorted(rows[doubtful].tolist()), messages.SUMMARY, messages.ASK_SUMMARY_ROWS),
    ]


def _has_total_label(body: Grid, rows: Array, texts: list[int]) -> bool:
    """Return whether one of the first `rows`, where a first subtotal would be, has an empty label or one of a total."""
    top = body.select_cells(rows[:MAX_SCANNED_LABELS], np.array(texts or [0]))
    labels = set(top.get_cells(top.kinds <= WORD))
    return any(not label or patterns.TOTAL.fullmatch(label) for label in labels)


def _find_unnamed_subtotals(search: SummarySearch, row_count: int) -> list[int]:
    """Return the rows that are exact sums of the run before or after them, if there are several."""
    if row_count > MAX_UNNAMED_SUBTOTAL_ROWS:
        return []
    first, last = np.triu_indices(row_count, MIN_UNNAMED_PARTS)
    runs = search.find_runs(np.append(last, first), np.append(first, first + 1), np.append(last, last + 1))
    subtotals = [run.target for run in runs if run.match.is_exact and not run.is_mean]
    return subtotals if len(subtotals) > 1 else []
