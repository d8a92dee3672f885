"""Selects one of several tables that are stacked in one file or sheet."""

import re
from itertools import pairwise

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import truncate
from flagpca.messages import tables as messages
from flagpca.readers.tables.cells import CELL_BREAK, STORED_POINT, Cells, count_used_cells
from flagpca.recipe.questions import Answer, Question
from flagpca.recipe.recipe import Recipe

NUMERIC_CELL = re.compile(f"{CELL_BREAK} *[-+−(<$€£]?[.,]?\\d[\\d.,{STORED_POINT}eE+%) -]*(?:{CELL_BREAK}|$)")
MIN_ROWS, MIN_COLUMNS = 3, 3
MAX_ANSWERS, MAX_TITLE_LENGTH = 8, 40
ALL_TABLES = 0


def select_table(cells: Cells, recipe: Recipe) -> Cells:
    """Return the rows of the table that `recipe.table` numbers. Raise Question if it is None and there are several."""
    if recipe.table == ALL_TABLES:
        return cells
    tables = _find_tables(cells)
    if recipe.table is None:
        last_rows = {number: cells.row_numbers[table[-1]] for number, table in enumerate(tables, 1)}
        numbers = [number for number, last_row in last_rows.items() if last_row > (recipe.skip or 0) + MIN_ROWS]
        if len(numbers) < 2:
            return cells
        answers = [_make_answer(cells, tables[number - 1], number) for number in numbers[:MAX_ANSWERS]]
        raise Question(
            messages.ASK_TABLE(count=len(tables)),
            *answers,
            Answer(messages.READ_ALL_TABLES(), "table", str(ALL_TABLES), messages.SAME_COLUMNS()),
        )
    if recipe.table > len(tables):
        raise InputError(f"`--table` must be at most {len(tables):,}, but is {recipe.table:,}.")
    rows = slice(tables[recipe.table - 1].start, tables[recipe.table - 1].stop)
    return cells._replace(lines=cells.lines[rows], row_numbers=cells.row_numbers[rows])


def _find_tables(cells: Cells) -> list[range]:
    """Return the line indices of each table, with the title and the header above it."""
    lines = cells.lines
    is_data = np.fromiter(map(bool, map(NUMERIC_CELL.search, lines)), bool, len(lines))
    edges = np.flatnonzero(np.diff(is_data, prepend=False, append=False)).reshape(-1, 2)
    blocks = [
        (start, stop)
        for start, stop in edges.tolist()
        if stop - start >= MIN_ROWS and count_used_cells(lines[stop - 1]) >= MIN_COLUMNS
    ]
    starts = [0]
    for (previous_start, previous_stop), (start, _) in pairwise(blocks):
        header, first_header = lines[start - 1], lines[max(blocks[0][0] - 1, 0)]
        line_count = cells.row_numbers[start] - cells.row_numbers[previous_stop - 1] - 1
        # A header that is repeated with no title or empty row comes from files that were concatenated.
        is_concatenation = header == first_header and line_count == 1
        has_numeric_header = lines[start] == lines[previous_start]
        if has_numeric_header or (_is_header(header, count_used_cells(lines[start])) and not is_concatenation):
            starts.append(previous_stop)
    return [range(start, stop) for start, stop in pairwise([*starts, len(lines)])]


def _is_header(line: str, column_count: int) -> bool:
    """Return whether `line` has a distinct word for nearly every column, unlike a row of NA or of classes."""
    return len({cell.strip() for cell in line.split(CELL_BREAK)[1:]} - {""}) >= max(0.8 * (column_count - 1), 2)


def _make_answer(cells: Cells, table: range, number: int) -> Answer:
    title = ", ".join(filter(None, cells.lines[table.start].replace(STORED_POINT, ".").split(CELL_BREAK)))
    effect = messages.TABLE_ROWS(count=len(table), first_row=int(cells.row_numbers[table.start]))
    return Answer(
        messages.READ_TABLE(number=number, title=truncate(title, MAX_TITLE_LENGTH)), "table", str(number), effect
    )
