"""Decides whether the decimal mark is a point or a comma. Only cells such as 1.234 and 1,234 depend on it."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

import numpy as np

from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables.cells import CELL_BREAK, STORED_POINT, Cells, sample_indices
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import OPPOSITE_MARK, find_decimal_marks, is_ambiguous, read_cell
from flagpca.recipe.questions import Answer, Question
from flagpca.recipe.recipe import DECIMAL_MARKS, Recipe

MARK_NAMES = {mark: name for name, mark in DECIMAL_MARKS.items()}
SMALL_SAMPLE_CELLS, LARGE_SAMPLE_CELLS = 2_000, 200_000
MIN_SAMPLED_ROWS, MAX_SAMPLED_COLUMNS = 20, 50
MIN_MAGNITUDE_RATIO = 3  # of a column's plain integers to its other cells, if those were decimals


def estimate_mark(cells: Cells, default: str = "point") -> str:
    """Return the name of the likely mark, before it is known which cells are data."""
    lines = (cells.lines[index] for index in sample_indices(len(cells.lines), MIN_SAMPLED_ROWS).tolist())
    proofs = _count_proofs(
        cell for line in lines for cell in line.split(CELL_BREAK, MAX_SAMPLED_COLUMNS)[:MAX_SAMPLED_COLUMNS]
    )
    return default if proofs[","] == proofs["."] else "comma" if proofs[","] > proofs["."] else "point"


def infer_mark(layout: Layout, recipe: Recipe, annotation_count: int) -> tuple[str | None, list[Message]]:
    """Return the name of the mark, if any cell has one, and notes. Raise Question if no cell proves it."""
    for cell_count in (SMALL_SAMPLE_CELLS, LARGE_SAMPLE_CELLS):
        columns = _sample_marked_columns(layout, annotation_count, cell_count)
        proofs = _count_proofs(cell for cells in columns.values() for cell in cells)
        if proofs or layout.body.values.size <= cell_count:
            break
    proved = max(proofs, key=proofs.__getitem__, default="")
    doubtful = {i: cells for i, cells in columns.items() if any(map(is_ambiguous, cells)) and not _count_proofs(cells)}
    if not doubtful:
        return MARK_NAMES.get(proved), []
    index = max(doubtful, key=lambda index: _has_thousands_separator(doubtful[index]))
    name, cell = layout.names[index], next(filter(is_ambiguous, doubtful[index]))
    written, is_thousands = "," if "," in cell else ".", _has_thousands_separator(doubtful[index])
    if len(proofs) == 1:
        note = messages.THOUSANDS_SEPARATOR(name=name, mark=written, cell=cell)
        return MARK_NAMES[proved], [] if proved == written else [note]
    has_commas = any("," in text for cells in doubtful.values() for text in cells)
    # A whole variable that is a thousand times too small changes nothing once it is standardised.
    may_be_european = recipe.separator == "semicolon" and recipe.standardize is False
    if not (proofs or has_commas or is_thousands or may_be_european):
        return "point", []
    is_decimal = not is_thousands and (written == "." or recipe.separator != "comma")
    recommended = proved or (written if is_decimal else OPPOSITE_MARK[written])
    raise Question(
        messages.ASK_DECIMAL_MARK(
            name=name, cell=cell, integer=cell.replace(written, ""), decimal=cell.replace(written, ".")
        ),
        _make_answer(recommended, cell),
        _make_answer(OPPOSITE_MARK[recommended], cell),
    )


def _make_answer(mark: str, cell: str) -> Answer:
    label = messages.DECIMAL_POINT() if mark == "." else messages.DECIMAL_COMMA()
    return Answer(label, "decimal", MARK_NAMES[mark], messages.CELL_VALUE(cell=cell, value=read_cell(cell, mark)[0]))


def _count_proofs(cells: Iterable[str]) -> Counter[str]:
    """Count the cells that are numbers with only one of the marks."""
    return Counter(
        marks for cell in cells if ("," in cell or "." in cell) and len(marks := find_decimal_marks(cell)) == 1
    )


def _sample_marked_columns(layout: Layout, annotation_count: int, cell_count: int) -> dict[int, list[str]]:
    """Return about `cell_count` cells in all, from the numeric columns that contain a point or a comma."""
    body = layout.body
    numeric = np.flatnonzero(body.is_numeric[annotation_count:]) + annotation_count
    numeric = numeric[sample_indices(len(numeric), cell_count // min(len(body) or 1, MIN_SAMPLED_ROWS))]
    sample = body.select_cells(sample_indices(len(body), cell_count // max(len(numeric), 1)), numeric)
    texts = np.array(sample.get_cells(np.ones(sample.values.shape, bool), STORED_POINT), object)
    columns = zip(numeric.tolist(), texts.reshape(sample.values.shape).T.tolist(), strict=True)
    return {index: cells for index, cells in columns if any(mark in "".join(cells) for mark in OPPOSITE_MARK)}


def _has_thousands_separator(cells: list[str]) -> bool:
    """Return whether the marks in `cells` group thousands: beside 980, the decimal 12.500 would be small and padded."""
    marked = list(filter(is_ambiguous, cells))
    integers = [abs(int(cell)) for cell in cells if cell.removeprefix("-").isdecimal() and len(cell) < 20]
    if not any(integers) or max(integers) >= 1000:
        return False
    decimals = [abs(read_cell(cell.replace(",", "."), ".")[0]) for cell in marked]
    is_small = median(filter(None, integers)) > MIN_MAGNITUDE_RATIO * median(decimals)
    return is_small or any(cell.endswith("0") for cell in marked)
