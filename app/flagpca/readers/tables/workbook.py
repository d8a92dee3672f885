"""Splits a sheet of an Excel or OpenDocument workbook into cells."""

from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from flagpca.errors import InputError
from flagpca.formatting import join_truncated
from flagpca.readers.sources import Source
from flagpca.readers.tables.cells import (
    BLANK_CHARACTERS,
    CELL_BREAK,
    STORED_POINT,
    Cells,
    drop_empty_rows,
    sanitize_cell,
)
from flagpca.readers.tables.limits import LABEL_MARGIN, check_size
from flagpca.readers.tables.numerals import is_numeral
from flagpca.readers.tables.sheet_bounds import check_sheet_bounds
from flagpca.recipe.recipe import Recipe

MAX_SAMPLED = 200


def read_workbook(source: Source, recipe: Recipe) -> Cells:
    content = source.read_all()
    check_sheet_bounds(source.path, content)
    book = _call_calamine(source, CalamineWorkbook.from_filelike, BytesIO(content))
    if recipe.sheet not in (None, *book.sheet_names):
        raise InputError(
            f"There is no sheet called “{recipe.sheet}”. The sheets are: {join_truncated(book.sheet_names)}."
        )
    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    chosen, best_score = None, -1
    for name in [recipe.sheet] if recipe.sheet else names:
        check_sheet_bounds(source.path, content, name)
        sheet = _call_calamine(source, book.get_sheet_by_name, name, load_merged_cells=False)
        if (score := _score_sheet(sheet)) > best_score:
            chosen, best_score = sheet, score
        if score == 2:
            break
    if chosen is None:
        raise InputError(f"There is no table in “{source.path}”.")
    rows = chosen.iter_rows(preserve_errors=True) if chosen.height else ()
    lines = [CELL_BREAK.join(map(_format_cell, row)).rstrip(BLANK_CHARACTERS) for row in rows]
    lines, row_numbers = drop_empty_rows(lines, np.arange(1, len(lines) + 1))
    check_size(len(lines) - 1, lines[len(lines) // 2].count(CELL_BREAK) if lines else 0, LABEL_MARGIN)
    return Cells(lines, row_numbers, replace(recipe, sheet=chosen.name), names)


def _score_sheet(sheet: CalamineSheet) -> int:
    """Return how many numbers stand side by side in several rows, up to two. A cover sheet has one at most."""
    rows = islice(sheet.iter_rows(), (sheet.start or (0, 0))[0] + MAX_SAMPLED) if sheet.height else ()
    counts = sorted(sum(is_numeral(str(cell)) for cell in row[:MAX_SAMPLED]) for row in rows)
    return min(counts[-3:][0], 2) if counts else -1


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", STORED_POINT)
    if isinstance(cell, CellError):
        return cell.value if cell.value.endswith(("!", "?")) else f"{cell.value}!"  # so #N/A is not read as missing
    return str(cell).upper() if isinstance(cell, bool) else sanitize_cell(str(cell))


def _call_calamine(source: Source, read: Any, *arguments: object, **keywords: object) -> Any:
    try:
        return read(*arguments, **keywords)
    except KeyboardInterrupt, MemoryError:
        raise
    except BaseException:  # a Rust panic in calamine is not an Exception
        raise InputError(
            f"“{source.path}” cannot be read as a spreadsheet: it is damaged, or protected by a password."
        ) from None
