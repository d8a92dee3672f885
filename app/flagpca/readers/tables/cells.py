"""The cells of a table as text, in one representation for every file format."""

from collections.abc import Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.recipe.recipe import Recipe

# A row is one string, which takes a tenth of the memory of a list of cells, and which numpy can read.
CELL_BREAK = "\x01"  # between cells
STORED_POINT = "\x02"  # the decimal mark of a stored number. Only valid in cells that have `sheets`
BLANK_CHARACTERS = CELL_BREAK + " \t\u00a0"


class Cells(NamedTuple):
    lines: list[str]  # the rows that are not empty
    row_numbers: Array  # in the file, from 1
    recipe: Recipe  # the decisions made so far
    sheets: Sequence[str] = ()
    lengths: Array | None = None  # how many cells each row has, if they have been counted
    profile: str | None = None  # the name of the format's profile
    categorical: Sequence[str] = ()  # the headings of the columns that the format declares to be no numbers
    values: Array | None = None  # of a binary format, whose lines are only for display


def drop_empty_rows(lines: list[str], row_numbers: Array) -> tuple[list[str], Array]:
    is_filled = list(map(bool, map(str.lstrip, lines, repeat(BLANK_CHARACTERS))))
    return list(compress(lines, is_filled)), row_numbers[np.array(is_filled, dtype=bool)]


def count_cells(lines: list[str]) -> Array:
    return np.asarray(np.fromiter(map(str.count, lines, repeat(CELL_BREAK)), int, len(lines)) + 1)


def count_used_cells(line: str) -> int:
    """Return the number of cells in `line`, without the empty ones at its end."""
    return line.rstrip(BLANK_CHARACTERS).count(CELL_BREAK) + 1


def sanitize_cell(text: str) -> str:
    """Replace the line breaks and the reserved control characters in `text` with spaces."""
    return text if text.isprintable() else " ".join(text.replace(CELL_BREAK, " ").replace(STORED_POINT, " ").split())


def sample_indices(count: int, max_count: int) -> Array:
    """Return up to `max_count` evenly spaced indices below `count`."""
    return np.arange(0, count, -(-count // max_count) or 1)
