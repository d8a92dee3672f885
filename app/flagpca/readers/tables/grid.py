"""Stores each cell's value and kind in two arrays. Text stays in the lines, and is extracted on request."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.readers.sources import Progress
from flagpca.readers.tables.cells import BLANK_CHARACTERS, CELL_BREAK, STORED_POINT, Cells, count_cells, sample_indices
from flagpca.readers.tables.limits import LABEL_MARGIN, check_size, is_mostly_empty
from flagpca.readers.tables.numerals import FAILED, MISSING, NUMBER, WORD, read_cells

BLOCK_CELLS = 100_000
MAX_EXTRACTED_COLUMNS = 8  # beyond this, it is quicker to split whole rows than to cut out columns one by one


@dataclass(frozen=True, eq=False)
class Grid:
    """A selection of the rows and columns of a file, which may be transposed."""

    values: Array  # NaN where a cell is no number
    kinds: Array  # as in numerals.py
    rows: Array  # where each row and column is among the lines
    columns: Array
    lines: list[str]
    row_numbers: Array  # of the lines, in the file
    is_workbook: bool
    is_transposed: bool = False
    _file_columns: dict[int, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def transpose(self) -> Grid:
        values, kinds, rows, columns = self.values.T, self.kinds.T, self.columns, self.rows
        return replace(
            self, values=values, kinds=kinds, rows=rows, columns=columns, is_transposed=not self.is_transposed
        )

    def select_cells(self, rows: Array | slice = slice(None), columns: Array | slice = slice(None)) -> Grid:
        rows, columns = _to_slice(rows), _to_slice(columns)
        values, kinds = (array[rows][:, columns] for array in (self.values, self.kinds))
        return replace(self, values=values, kinds=kinds, rows=self.rows[rows], columns=self.columns[columns])

    def get_row(self, index: int, stored_point: str = ".") -> list[str]:
        line_index = int(self.rows[index])
        all_cells = (
            self._get_file_column(line_index)
            if self.is_transposed
            else list(map(str.strip, self.lines[line_index].split(CELL_BREAK)))
        )
        columns = _to_slice(self.columns)
        cells = all_cells[columns] if isinstance(columns, slice) else [all_cells[column] for column in columns.tolist()]
        return [cell.replace(STORED_POINT, stored_point) for cell in cells] if self.is_workbook else cells

    def get_column(self, index: int, stored_point: str = ".") -> list[str]:
        return self.transpose().get_row(index, stored_point)

    def get_cell(self, row: int, column: int) -> str:
        line, index = (
            (self.columns[column], self.rows[row]) if self.is_transposed else (self.rows[row], self.columns[column])
        )
        return self.lines[int(line)].split(CELL_BREAK, int(index) + 1)[int(index)].strip().replace(STORED_POINT, ".")

    def get_cells(self, mask: Array, stored_point: str = ".") -> list[str]:
        """Return the text of the cells where `mask` is true, row by row. Each line is split at most once."""
        grid, file_mask = (self.transpose(), mask.T) if self.is_transposed else (self, mask)
        texts = []
        for row in np.flatnonzero(file_mask.any(axis=1)).tolist():
            cells = grid.lines[grid.rows[row]].split(CELL_BREAK)
            texts += [
                cells[index].strip().replace(STORED_POINT, stored_point) for index in grid.columns[file_mask[row]]
            ]
        order = (
            np.argsort(np.nonzero(file_mask)[1], kind="stable").tolist() if self.is_transposed else range(len(texts))
        )
        return [texts[index] for index in order]

    def replace_values(self, mask: Array, numbers: Array) -> Grid:
        """Return a copy with `numbers` in the cells where `mask` is true. NaN is a missing value."""
        values, kinds = self.values.copy(), self.kinds.copy()
        values[mask], kinds[mask] = numbers, np.where(np.isnan(numbers), MISSING, NUMBER)
        return replace(self, values=values, kinds=kinds)

    def describe_row(self, row: int) -> str:
        """Return the position of `row` in the file, such as "row 3" or "column 3"."""
        return f"column {self.rows[row] + 1:,}" if self.is_transposed else f"row {self.row_numbers[self.rows[row]]:,}"

    @cached_property
    def numbers_in_row(self) -> Array:
        return np.asarray((self.kinds >= NUMBER).sum(axis=1, dtype=np.int32))

    @cached_property
    def full_rows(self) -> Array:
        """The indices of the rows with more than half as many numbers as the 90th percentile."""
        counts = np.sort(self.numbers_in_row[self.numbers_in_row > 0])
        return np.flatnonzero(2 * self.numbers_in_row > (counts[len(counts) * 9 // 10] if len(counts) else 0))

    @cached_property
    def is_numeric(self) -> Array:
        """For each column, whether it holds more numbers than words."""
        kinds = self.kinds[self.full_rows[sample_indices(len(self.full_rows), 200)]]
        numbers = (kinds >= FAILED).sum(axis=0)
        return np.asarray((kinds >= NUMBER).any(axis=0) & (numbers >= (kinds == WORD).sum(axis=0)))

    def _get_file_column(self, index: int) -> list[str]:
        if index not in self._file_columns:
            self._file_columns[index] = _extract_column(self.lines, index)
        return self._file_columns[index]


def read_grid(cells: Cells, mark: str, missing_codes: frozenset[str], progress: Progress) -> Grid:
    """Parse `cells` with the decimal mark `mark`. A text in `missing_codes` is a missing value."""
    if (values := cells.values) is not None:
        kinds = np.select([np.isnan(values), np.isinf(values)], [np.uint8(MISSING), np.uint8(FAILED)], np.uint8(NUMBER))
        values = np.where(kinds == FAILED, np.nan, values) if FAILED in kinds else values
        rows, columns = map(np.arange, values.shape)
        return Grid(values, kinds, rows, columns, cells.lines, cells.row_numbers, False)
    lines = _pad_rows(cells)
    shape = len(lines), lines[0].count(CELL_BREAK) + 1
    values, kinds = np.empty(shape), np.full(shape, NUMBER, np.uint8)
    grid = Grid(values, kinds, np.arange(shape[0]), np.arange(shape[1]), lines, cells.row_numbers, bool(cells.sheets))

    # One row shows which columns are likely to hold plain numbers.
    is_plain = read_cells(grid.get_row(len(lines) // 2, mark), mark, missing_codes)[1] == NUMBER
    plain, others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    has_few_others = len(others) <= MAX_EXTRACTED_COLUMNS
    step = BLOCK_CELLS // shape[1] + 1
    for block in (slice(start, start + step) for start in range(0, len(lines), step)):
        progress("Reading the table", block.start / len(lines))
        block_lines = [line.replace(STORED_POINT, mark) for line in lines[block]] if cells.sheets else lines[block]
        if has_few_others and (numbers := _read_with_numpy(block_lines, plain, mark)) is not None:
            values[block, _to_slice(plain)] = numbers
            continue
        texts = np.array(CELL_BREAK.join(block_lines).split(CELL_BREAK), dtype=object).reshape(len(block_lines), -1)
        for columns in [plain] if has_few_others else [plain, others]:
            parsed = read_cells(texts[:, columns].ravel().tolist(), mark, missing_codes)
            values[block, columns], kinds[block, columns] = (
                array.reshape(len(block_lines), len(columns)) for array in parsed
            )
    for column in others.tolist() if has_few_others else ():
        values[:, column], kinds[:, column] = read_cells(grid.get_column(column, mark), mark, missing_codes)
    return grid


def _pad_rows(cells: Cells) -> list[str]:
    """Return the lines of `cells`, padded with empty cells to equal length."""
    if len(cells.lines) < 2:
        raise InputError("PCA needs at least two samples, but the table has fewer than two rows.")
    lines = list(map(str.rstrip, cells.lines, repeat(BLANK_CHARACTERS)))
    lengths = cells.lengths if cells.lengths is not None and lines == cells.lines else count_cells(lines)
    width, median_length = int(lengths.max()), int(np.median(lengths))
    check_size(int((2 * lengths > median_length).sum()) - 1, median_length - 1, LABEL_MARGIN)
    if is_mostly_empty(len(lines) * width, int(lengths.sum())):
        raise InputError(
            f"Row {cells.row_numbers[lengths.argmax()]:,} reaches column {width:,}, but most rows end at column "
            f"{median_length:,}. Delete the stray cells."
        )
    for index in np.flatnonzero(lengths < width).tolist():
        lines[index] += CELL_BREAK * (width - lengths[index])
    return lines


def _read_with_numpy(lines: list[str], columns: Array, mark: str) -> Array | None:
    if mark == ",":
        lines = [line.replace(".", "_").replace(",", ".") for line in lines]  # a point must not pass as decimal
    with suppress(ValueError):
        numbers = np.loadtxt(lines, delimiter=CELL_BREAK, usecols=columns.tolist(), comments=None, ndmin=2)
        if len(numbers) == len(lines) and np.isfinite(numbers).all():
            return numbers
    return None


def _extract_column(lines: list[str], index: int) -> list[str]:
    """Return cell `index` of each of `lines`, splitting only from the nearer end up to that cell."""
    from_end = lines[0].count(CELL_BREAK) + 1 - index
    if index < from_end:
        return [line.split(CELL_BREAK, index + 1)[index].strip() for line in lines]
    return [line.rsplit(CELL_BREAK, from_end)[-from_end].strip() for line in lines]


def _to_slice(indices: Array | slice) -> Array | slice:
    """Return `indices` as a slice if they are contiguous, so that indexing gives a view and not a copy."""
    if isinstance(indices, slice):
        return indices
    indices = np.flatnonzero(indices) if indices.dtype == bool else indices
    is_contiguous = len(indices) and indices[-1] - indices[0] == len(indices) - 1
    return slice(indices[0], indices[-1] + 1) if is_contiguous else indices
