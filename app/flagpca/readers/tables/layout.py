"""Splits a grid, as a recipe says, into a header and a body with one row for each sample."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.numerals import BLANK
from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import NameIndex


@dataclass(frozen=True, eq=False)
class Layout:
    head: Grid
    body: Grid

    @cached_property
    def headings(self) -> list[str]:
        """The first row that tells the columns apart, or else all rows together, as in "GDP 2019"."""
        rows, numeric = [self.head.get_row(index) for index in range(min(len(self.head), 6))], self.body.is_numeric
        if len(rows) < 2:
            return rows[0] if rows else [""] * len(numeric)
        index_rows = [
            row for row in rows if not any(compress(row, numeric))
        ]  # pandas names its index in a row of its own
        is_numbering = self.head.is_transposed and (np.diff(self.head.values[0, numeric]) == 1).all()
        for row in [*rows[1:], rows[0]] if is_numbering else rows:
            if len(set(compress(row, numeric)) - {""}) >= 0.9 * numeric.sum():
                return [
                    heading or next(filter(None, others), "") for heading, *others in zip(row, *index_rows, strict=True)
                ]
        # A heading that spans columns is written only in the first of them.
        filled_rows = [accumulate(row, _fill_forward) for row in rows[:-1]]
        return [" ".join(filter(None, parts)) for parts in zip(*filled_rows, rows[-1], strict=True)]

    @cached_property
    def names(self) -> list[str]:
        return [heading or f"column {number}" for number, heading in enumerate(self.headings, 1)]

    @cached_property
    def columns(self) -> NameIndex:
        return NameIndex(self.names, "column")

    def get_column(self, index: int) -> list[str]:
        return self.body.get_column(index)

    def get_row_positions(self) -> list[tuple[bool, int]]:
        return _get_positions(self.body)

    def get_column_positions(self) -> list[tuple[bool, int]]:
        return _get_positions(self.body.transpose())

    def get_roles(self, recipe: Recipe) -> Array:
        """Return each column's role. There is only one label and one group."""
        roles = np.full(len(self.names), "variable", "U13")
        for reference, role in recipe.roles.items():
            indices = self.columns.find(reference)
            if role in ("label", "group"):
                roles[roles == role], indices = "out", indices[:1]
            roles[indices] = role
        return roles

    def get_labels(self, recipe: Recipe) -> list[str]:
        """Return the cells of the label column of `recipe`, or row numbers if it has none."""
        indices = np.flatnonzero(self.get_roles(recipe) == "label")
        return self.body.get_column(int(indices[0])) if len(indices) else list(map(str, range(1, len(self.body) + 1)))


def _get_positions(grid: Grid) -> list[tuple[bool, int]]:
    """Return for each row of `grid` whether it is a column of the file, and its position there."""
    positions = grid.rows if grid.is_transposed else grid.row_numbers[grid.rows]
    return [(grid.is_transposed, position) for position in positions.tolist()]


def _fill_forward(previous: str, cell: str) -> str:
    return cell or previous


def skip_titles(grid: Grid, skip: int) -> Grid:
    """Return the rows of the file after the first `skip`, without the columns that are empty there."""
    table = grid.select_cells(slice(np.searchsorted(grid.row_numbers, skip, "right"), None))
    if len(table) < 2:
        raise InputError(f"PCA needs at least two samples, but fewer than two rows follow the first {skip:,}.")
    return table.select_cells(columns=(table.kinds != BLANK).any(axis=0))


def build_layout(grid: Grid, recipe: Recipe) -> Layout:
    """Apply `skip`, `transpose` and `header_rows` of `recipe` to `grid`."""
    table = skip_titles(grid, recipe.skip or 0)
    table = table.transpose() if recipe.transpose else table
    count = recipe.header_rows or 0
    return Layout(table.select_cells(slice(count)), table.select_cells(slice(count, None)))
