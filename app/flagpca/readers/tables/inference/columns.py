"""Finds the columns that are not variables, and chooses the label and the group among them."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Template
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import sample_indices
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.inference.rows import MIN_UNNAMED_PARTS
from flagpca.readers.tables.inference.summaries import SummarySearch
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import FAILED, MISSING, NUMBER, WORD

MAX_GROUPS = 60
MAX_CANDIDATES = 60  # columns that are read to find the label and the group
MIN_DISTINCT_LABEL_SHARE = 0.6
MAX_RUN_COLUMNS, MAX_SAMPLED_ROWS = 100, 1000
DESCRIPTIVE_REASONS = (messages.TEXT, messages.MIXED, messages.IDENTIFIER, messages.CLASS_CODE)


def find_non_numeric_columns(layout: Layout, rows: Array, annotation_count: int) -> Iterator[Finding]:
    """Find the columns of text, and in a transposed table the annotations and tallies. The first finding wins."""
    body, headings = layout.body.select_cells(rows), layout.headings
    numbers, failed, words = (
        mask.sum(axis=0, dtype=np.int32) for mask in (body.kinds >= NUMBER, body.kinds == FAILED, body.kinds == WORD)
    )
    yield Finding(np.flatnonzero((numbers > 0) & (words > numbers + failed)).tolist(), messages.MIXED)
    yield Finding(np.flatnonzero((numbers == 0) & (words + failed > 0)).tolist(), messages.TEXT)
    yield Finding(np.flatnonzero(numbers == 0).tolist(), messages.EMPTY)
    yield Finding(list(range(min(annotation_count, len(headings)))), messages.IDENTIFIER)
    if body.is_transposed:
        tallies = [index for index, heading in enumerate(headings) if patterns.TALLY.fullmatch(heading)]
        yield Finding(tallies, messages.TALLY)


def find_summary_columns(layout: Layout, rows: Array, columns: Array) -> list[Finding]:
    """Find a total or a mean of all other `columns` at either end, and means of some of them anywhere."""
    if len(columns) < MIN_UNNAMED_PARTS or len(rows) < 2:
        return []

    def is_named(index: int) -> bool:
        return bool(patterns.SUMMARY.fullmatch(layout.headings[columns[index]]))

    search = SummarySearch(
        layout.body.select_cells(rows[sample_indices(len(rows), MAX_SAMPLED_ROWS)], columns).values.T, is_named
    )
    proved, doubtful = list[int](), list[int]()
    for step in (1, -1):
        block, is_proved = search.find_end_block(
            np.delete(np.arange(len(columns)), proved + doubtful)[::step], MIN_UNNAMED_PARTS
        )
        # A first column, such as a country's GDP, may be the measurement that the others break down.
        (proved if is_proved and (step == 1 or is_named(block[-1])) else doubtful).extend(block)
    if len(columns) <= MAX_RUN_COLUMNS and (means := _find_partial_means(search, len(columns), proved + doubtful)):
        doubtful = sorted({*doubtful, *means} - set(proved))
    return [
        Finding(sorted(columns[proved].tolist()), messages.SUMMARY),
        Finding(columns[doubtful].tolist(), messages.SUMMARY, messages.ASK_SUMMARY_COLUMNS),
    ]


def _find_partial_means(search: SummarySearch, column_count: int, known: list[int]) -> set[int]:
    """Return the columns, other than `known`, that are means or named sums of a run of columns."""
    starts, stops = np.triu_indices(column_count + 1, 2)
    indices = np.arange(column_count)[:, None]
    targets, run_indices = np.nonzero((indices < starts) | (indices >= stops))
    runs = search.find_runs(targets, starts[run_indices], stops[run_indices])
    runs = [run for run in runs if (run.is_mean or search.is_named(run.target)) and run.target not in known]
    if len(runs) < 2 and not any(
        search.is_named(run.target) or run.stop - run.start >= MIN_UNNAMED_PARTS for run in runs
    ):
        return set()
    # A column between two such means is one too, such as that of a winter, which spans two rows.
    parts = {index for run in runs for index in range(run.start, run.stop)}
    between = set(range(runs[0].target, runs[-1].target + 1)) - parts
    return between | {run.target for run in runs}


def choose_label_and_group(
    body: Grid, headings: list[str], reasons: Mapping[int, Template], assigned_roles: Collection[str]
) -> dict[int, str]:
    """Among the columns that are left out for `reasons`, choose those roles that are not yet assigned.

    The label is the first column with mostly distinct values, and the group is the first with a few.
    """
    candidates = [index for index in sorted(reasons) if reasons[index] in DESCRIPTIVE_REASONS][:MAX_CANDIDATES]
    # A column that mixes words with fractions is a variable with failed cells.
    mixed = {index for index in candidates if index > 0 and reasons[index] == messages.MIXED}
    candidates = [index for index in candidates if index not in mixed or not (body.values[:, index] % 1 > 0).any()]
    distinct = {index: len(set(body.get_column(index))) for index in candidates}
    ids = [index for index in candidates if reasons[index] == messages.IDENTIFIER]
    min_distinct = MIN_DISTINCT_LABEL_SHARE * len(body)
    labels = [index for index in candidates if distinct[index] > min_distinct and reasons[index] != messages.CLASS_CODE]
    labels += [index for index in ids if not patterns.CLASS.fullmatch(headings[index])]
    roles = {}
    if labels and "label" not in assigned_roles:
        label = min(labels, key=lambda index: (headings[index] != "ID_REF", index in ids and not body.is_transposed))
        roles[label] = "label"
    groups = [
        index
        for index in candidates
        if index not in roles
        and 1 < distinct[index] <= min(MAX_GROUPS, len(body) - 1)
        and (body.kinds[:, index] > MISSING).mean() > 0.5
    ]
    if groups and "group" not in assigned_roles:
        group = min(groups, key=lambda index: body.is_transposed and not patterns.CLASS.fullmatch(headings[index]))
        roles[group] = "group"
    return roles
