"""Repairs or rejects the rows of a text file whose number of cells differs from the table's."""

from dataclasses import replace
from statistics import median_high
from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import CELL_BREAK, Cells, count_cells, count_used_cells, sample_indices
from flagpca.readers.tables.numerals import is_numeral
from flagpca.readers.tables.separators import WHITESPACE_PATTERNS

COMMENT_PREFIXES = ("# ", "##", f"#{CELL_BREAK}")
MAX_HEADER_ROWS = 1000


class RowShape(NamedTuple):
    """The median counts of a data row."""

    cells: int
    extent: int  # without the empty cells at its end
    numerals: int

    def is_data_row(self, line: str) -> bool:
        return 2 * _count_numerals(line) > self.numerals


def align_rows(cells: Cells) -> Cells:
    """Return `cells` with comments joined into one cell, a short header padded, and the row lengths checked."""
    lines, recipe = cells.lines, cells.recipe
    comments = _find_comments(lines, recipe.separator in WHITESPACE_PATTERNS)
    sample = [
        lines[index]
        for index in sample_indices(len(lines), 25).tolist()
        if index not in comments and _count_numerals(lines[index])
    ]
    if not sample:
        return cells
    typical = RowShape(
        *(median_high(map(measure, sample)) for measure in (_count_line_cells, count_used_cells, _count_numerals))
    )
    opening = range(np.searchsorted(cells.row_numbers, recipe.skip or 0, "right"), min(len(lines), MAX_HEADER_ROWS))
    first = next((index for index in opening if index not in comments and typical.is_data_row(lines[index])), 0)
    header = first - 1 if first - 1 in opening and CELL_BREAK in lines[first - 1] else first

    uncommented = lines[header].lstrip("# ").removeprefix(CELL_BREAK)
    if header in comments and typical.cells - _count_line_cells(uncommented) in (0, 1):  # as numpy writes its header
        lines[header], comments = uncommented, comments - {header}
    for index in comments:
        lines[index] = lines[index].replace(CELL_BREAK, " ")

    if count_used_cells(lines[header]) == typical.extent - 1 > 1 and _count_line_cells(lines[header]) < typical.cells:
        if recipe.row_names is None:
            recipe = replace(recipe, row_names=_has_row_names(lines[header], lines[header + 1 : header + 200]))
        lines[header] = CELL_BREAK + lines[header] if recipe.row_names else lines[header] + CELL_BREAK
    elif 1 < _count_line_cells(lines[header]) < typical.extent - 1 and header < first and recipe.separator == "comma":
        _check_decimal_commas(cells, header, sample)
    return cells._replace(recipe=recipe, lengths=_check_row_lengths(cells, header, typical))


def _check_row_lengths(cells: Cells, header: int, typical: RowShape) -> Array:
    """Return each row's number of cells. Raise InputError for a data row after `header` that is too long.

    Where spaces separate cells, a short row is an error too, since its missing cells cannot be located.
    """
    lines, is_spaced = cells.lines, cells.recipe.separator in ("space", "spaces")
    longest = typical.extent if is_spaced else max(typical.extent, count_used_cells(lines[header]))
    lengths = count_cells(lines)
    for index in np.flatnonzero(lengths != typical.cells if is_spaced else lengths > typical.cells).tolist():
        if not typical.is_data_row(lines[index]):
            lines[index] = lines[index].replace(CELL_BREAK, " ") if is_spaced else lines[index]  # a sentence
        elif index > header and (is_spaced or count_used_cells(lines[index]) > longest):
            filled = CELL_BREAK.join(filter(None, lines[index].split(CELL_BREAK)))
            if cells.recipe.separator != "tab" or _count_line_cells(filled) != longest:
                fault = "stray separator" if lengths[index] > typical.cells else "gap, and write it as NA"
                raise InputError(
                    f"Row {cells.row_numbers[index]:,} has {count_used_cells(lines[index])} cells, "
                    f"but the table has {longest} columns. Look for a {fault}."
                )
            lines[index] = filled  # it was aligned with a second tab
        lengths[index] = _count_line_cells(lines[index])
    return lengths


def _count_line_cells(line: str) -> int:
    return line.count(CELL_BREAK) + 1


def _find_comments(lines: list[str], is_space_aligned: bool) -> set[int]:
    """Return the indices of the comment lines. Unless `is_space_aligned`, a cell that is only # is a heading."""
    prefixes = COMMENT_PREFIXES if is_space_aligned else COMMENT_PREFIXES[:2]
    indices = {index for index, line in enumerate(lines) if line.startswith(prefixes)}
    return set() if len(lines) - len(indices) < 2 else indices


def _count_numerals(line: str) -> int:
    return sum(map(is_numeral, line.split(CELL_BREAK, 100)[:100]))


def _has_row_names(header: str, below: list[str]) -> bool:
    """Return whether `header` lacks its first heading, as in R's output, and not its last."""
    first_cells, last_cells = ([line.split(CELL_BREAK)[end].strip() for line in below] for end in (0, -1))
    could_be_names = len(set(first_cells)) == len(first_cells) and all(
        name.isdecimal() or not is_numeral(name) for name in first_cells
    )
    ends_in_remarks = not any(map(is_numeral, first_cells + last_cells)) and len(set(last_cells)) == len(last_cells)
    first_heading = header.partition(CELL_BREAK)[0].strip()
    is_sample = not is_numeral(first_heading) and _count_numerals(header) == header.count(CELL_BREAK)
    return could_be_names and not (ends_in_remarks or is_sample or patterns.NAMES_ROWS.fullmatch(first_heading))


def _check_decimal_commas(cells: Cells, header: int, sample: list[str]) -> None:
    """Raise InputError if the rows are longer than `header` because commas are also decimal marks."""
    headings, width = cells.lines[header].count(CELL_BREAK) + 1, count_used_cells(cells.lines[header + 1])
    if width <= 2 * headings and not any("." in cell and is_numeral(cell) for cell in sample[-1].split(CELL_BREAK)):
        raise InputError(
            f"The header has {headings} cells, but row {cells.row_numbers[header + 1]} has {width}. "
            "If the numbers have decimal commas, separate the cells with semicolons."
        )
