"""Finds the layout of a table, and the rows and columns that depart from the plain reading.

Nothing here depends on which samples and variables the user has chosen, so the result can be cached.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from flagpca.formatting import truncate
from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables.cells import Cells
from flagpca.readers.tables.conversions.detection_limits import replace_censored_cells
from flagpca.readers.tables.conversions.likert import encode_answers, find_background_columns
from flagpca.readers.tables.conversions.long_table import check_long_table
from flagpca.readers.tables.conversions.pivot import pivot_table
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.formats.metadata import find_metadata_columns, find_metadata_rows
from flagpca.readers.tables.formats.pairwise import check_pairwise_matrix
from flagpca.readers.tables.formats.profiles import NO_PROFILE, PROFILES, find_header_range
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.inference.columns import find_non_numeric_columns, find_summary_columns
from flagpca.readers.tables.inference.decimal_mark import estimate_mark, infer_mark
from flagpca.readers.tables.inference.header import count_header_rows, count_titles
from flagpca.readers.tables.inference.identifiers import find_identifiers
from flagpca.readers.tables.inference.orientation import find_orientation
from flagpca.readers.tables.inference.rows import find_non_data_rows, find_summary_rows
from flagpca.readers.tables.layout import Layout, build_layout, skip_titles
from flagpca.recipe.recipe import DECIMAL_MARKS, Recipe

# The fields of the recipe that the structure depends on, beside those that split the file into cells.
STRUCTURE_KEYS = ("decimal", "skip", "transpose", "header", "header_rows", "pivot", "values", "likert", "below_limit")
MAX_QUOTED_ROW_LENGTH = 50


class Structure:
    def __init__(self, cells: Cells, requested: Recipe, read_grid: Callable[[Cells, str], Grid]):
        """Raise Question where the layout is in doubt. `read_grid` parses cells with a decimal mark."""
        self._cells, self._profile = cells, PROFILES.get(cells.profile or "")
        self._recipe, self._annotation_count = requested, 0
        self.decisions: dict[str, Any] = {}  # fields of the recipe
        self.notes: list[Message] = []
        self.row_findings: list[Finding] = []
        self.column_findings: list[Finding] = []

        mark = requested.decimal or estimate_mark(cells)
        self.layout = self._find_layout(read_grid(cells, DECIMAL_MARKS[mark]))
        if requested.decimal is None:
            decimal, notes = infer_mark(self.layout, requested, self._annotation_count)
            self.notes += notes
            self._set_options(decimal=decimal or mark)
            if decimal not in (None, mark):
                self.layout = build_layout(read_grid(cells, DECIMAL_MARKS[decimal]), self._recipe)
        if requested.profile != NO_PROFILE:
            check_pairwise_matrix(self.layout)
        if requested.pivot is None and not self.layout.body.is_transposed:
            check_long_table(self.layout)
        self._find_rows_and_columns(self._convert_cells(read_grid))

    def _set_options(self, **decisions: Any) -> None:
        self.decisions |= decisions
        self._recipe = replace(self._recipe, **decisions)

    def _find_layout(self, grid: Grid) -> Layout:
        requested = self._recipe
        header_range = find_header_range(self._cells, self._profile) if self._profile else None
        first_row = header_range[0] if header_range else int(grid.row_numbers[count_titles(grid)])
        skip = first_row - 1 if requested.skip is None else requested.skip
        self._set_options(skip=skip)
        if titles := [_quote_row(grid, row) for row in np.flatnonzero(grid.row_numbers <= skip).tolist()]:
            self.notes.append(messages.TITLES_SKIPPED(items=titles))

        table = skip_titles(grid, skip)
        known_count = int((table.row_numbers[table.rows] <= header_range[1]).sum()) if header_range else 0
        count, question = count_header_rows(table, known_count)
        if requested.transpose is not False:
            orientation = find_orientation(table, count)
            if requested.transpose is None:
                if orientation.question:
                    raise orientation.question
                if orientation.proof:
                    self.notes.append(messages.TRANSPOSED(reason=orientation.proof()))
                self._set_options(transpose=orientation.proof is not None)
            if self._recipe.transpose:
                table, self._annotation_count = table.transpose(), orientation.annotation_count
                count, question = count_header_rows(table, orientation.name_column + 1 if count else 0)
        if requested.header_rows is not None:
            count = requested.header_rows
        elif requested.header is not None:
            count = count_header_rows(table, 1)[0] if requested.header else 0
        elif question:
            raise question
        self._set_options(header_rows=count, header=None)
        layout = build_layout(grid, self._recipe)
        self.notes += [] if self._profile else _describe_header(layout.head)
        return layout

    def _convert_cells(self, read_grid: Callable[[Cells, str], Grid]) -> list[int]:
        """Pivot the table and convert its words to numbers, as the recipe says. Return the rating-scale columns."""
        recipe, mark, items = self._recipe, DECIMAL_MARKS[self._recipe.decimal or "point"], list[int]()
        if recipe.pivot:
            cells, self._annotation_count, note = pivot_table(self.layout, recipe, self._cells)
            self.layout = build_layout(read_grid(cells, mark), Recipe(header_rows=1))
            self.notes.append(note)
        if recipe.likert:
            body, items = encode_answers(self.layout.body)
            self.layout = Layout(self.layout.head, body)
            if items:
                self.notes.append(messages.ANSWERS_ENCODED(items=[self.layout.names[index] for index in items]))
        if recipe.below_limit:
            body, notes = replace_censored_cells(self.layout.body, recipe.below_limit, mark)
            self.layout = Layout(self.layout.head, body)
            self.notes += notes
        return items

    def _find_rows_and_columns(self, items: list[int]) -> None:
        layout, cells = self.layout, self._cells
        add_rows = partial(_add_findings, self.row_findings, len(layout.body))
        add_columns = partial(_add_findings, self.column_findings, len(layout.names))
        if self._profile:
            add_rows(find_metadata_rows(layout, self._profile))
            add_columns(find_metadata_columns(layout, self._profile, cells.categorical))
        rows = self.sample_rows = add_rows(find_non_data_rows(layout, self._annotation_count))
        columns = add_columns(find_non_numeric_columns(layout, rows, self._annotation_count))
        if not len(rows) or not len(columns):
            return
        # The features of a transposed table, and the columns of an array, are measurements.
        if not layout.body.is_transposed and cells.values is None:
            headings = layout.headings if len(layout.head) else None
            columns = add_columns(find_identifiers(layout.body.select_cells(rows), columns.tolist(), headings))
        columns = add_columns(find_background_columns(layout.body, items, columns))
        rows = self.sample_rows = add_rows(find_summary_rows(layout.body, rows, columns))
        add_columns(find_summary_columns(layout, rows, columns))


def _add_findings(recorded: list[Finding], count: int, findings: Iterable[Finding]) -> Array:
    """Append `findings` to `recorded`, without indices that it has already. Return the indices that remain."""
    is_free = np.ones(count, bool)
    for finding in recorded:
        is_free[finding.indices] = False
    for finding in findings:
        if indices := [index for index in finding.indices if is_free[index]]:
            recorded.append(finding._replace(indices=indices))
            is_free[indices] = False
    return np.flatnonzero(is_free)


def _describe_header(head: Grid) -> list[Message]:
    if not len(head):
        return [messages.FIRST_COLUMN_IS_DATA() if head.is_transposed else messages.FIRST_ROW_IS_DATA()]
    if len(head) == 1 and not head.numbers_in_row[0]:
        return []
    return [messages.HEADER_ROWS(items=[_quote_row(head, row) for row in range(len(head))])]


def _quote_row(grid: Grid, row: int) -> str:
    cells = ", ".join(filter(None, grid.get_row(row)))
    return f"{grid.describe_row(row)} (“{truncate(cells, MAX_QUOTED_ROW_LENGTH)}”)"
