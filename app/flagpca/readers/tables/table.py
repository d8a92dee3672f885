"""Applies a complete recipe to the body of a table, without any inference."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_count
from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Message, Template
from flagpca.readers.tables.cells import STORED_POINT
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.limits import check_size
from flagpca.readers.tables.numerals import (
    FAILED,
    MISSING,
    NUMBER,
    OPPOSITE_MARK,
    OTHER_MARK,
    find_decimal_marks,
    read_cell,
    read_cells,
)
from flagpca.recipe.option_labels import format_option
from flagpca.recipe.recipe import DECIMAL_MARKS, Recipe
from flagpca.samples.naming import NameIndex
from flagpca.samples.samples import MetadataColumn, Samples, take_rows

MAX_QUOTED_CELL_LENGTH = 60
MAX_METADATA_COLUMNS = 40  # of the columns that are left out, so many can still colour the map or choose samples


class Table(NamedTuple):
    samples: Samples
    notes: list[Message]
    left_out: dict[int, str]  # the samples, by their index in the body, as the notes name them


class Reasons(NamedTuple):
    """Why inference left rows and columns out, by their indices."""

    rows: Mapping[int, Template]
    columns: Mapping[int, Template]


def read_table(layout: Layout, recipe: Recipe, reasons: Reasons) -> Table:
    """Return the samples that `recipe` selects from `layout`, with notes on the excluded rows and columns."""
    roles, labels = layout.get_roles(recipe), layout.get_labels(recipe)
    name_index = NameIndex(labels, "sample")
    dropped = {row: reasons.rows.get(row, messages.REQUESTED) for row in find_rows(name_index, recipe.drop)}
    rows, columns = np.delete(np.arange(len(labels)), list(dropped)), np.flatnonzero(roles == "variable")
    if len(rows) < 2:
        raise InputError(f"PCA needs at least two samples, but the table has {'one' if len(rows) else 'none'}.")
    if not len(columns):
        raise InputError("No column holds numbers. A table needs a row for each sample and a column for each variable.")
    check_size(len(rows), len(columns))
    has_labels = "label" in roles

    def get_names(role: str) -> list[str]:
        return [layout.names[index] for index in np.flatnonzero(roles == role).tolist()]

    def describe_sample(row: int) -> str:
        position = layout.body.describe_row(row)
        return f"{labels[row]} ({position})" if has_labels and labels[row] else position

    cells, variables = layout.body.select_cells(rows, columns), get_names("variable")
    matrix, is_invalid = _read_values(cells, recipe, variables)
    if is_invalid.any():
        raise _create_cell_error(cells, is_invalid, variables, take_rows(labels, rows) if has_labels else None)

    is_missing = np.isnan(matrix)
    is_incomplete = is_missing.all(axis=1)
    is_kept = np.isin(rows, list(find_rows(name_index, recipe.keep)))
    if not recipe.fill:
        is_incomplete |= is_missing.any(axis=1) & ~is_kept
    if is_incomplete.any():
        dropped |= dict.fromkeys(rows[is_incomplete].tolist(), messages.INCOMPLETE)
        matrix, rows = matrix[~is_incomplete], rows[~is_incomplete]
    if len(rows) < 2:
        raise InputError(
            f"PCA needs at least two samples, but the table has {format_count(len(rows), 'complete row')}. "
            "Fill the gaps with means (`--fill`), or leave out the columns that have most of them."
        )

    left_out = {row: describe_sample(row) for row in sorted(dropped)}
    unused = np.flatnonzero(roles == "out").tolist()
    notes = _describe_exclusions(messages.ROWS_LEFT_OUT, ((name, dropped[row]) for row, name in left_out.items()))
    unused_reasons = ((layout.names[index], reasons.columns.get(index, messages.REQUESTED)) for index in unused)
    notes += _describe_exclusions(messages.COLUMNS_LEFT_OUT, unused_reasons)
    samples = Samples(
        matrix,
        take_rows(labels, rows) if dropped else labels,
        name_index,
        rows,
        variables,
        _read_metadata(layout, roles, rows, recipe),
        "".join(get_names("label")),
        "".join(get_names("group")),
        tuple(get_names("supplementary")),
    )
    return Table(samples, notes, left_out)


def find_rows(name_index: NameIndex, references: Iterable[str]) -> set[int]:
    return {row for reference in references for row in name_index.find(reference)}


def _read_metadata(layout: Layout, roles: Array, rows: Array, recipe: Recipe) -> dict[str, MetadataColumn]:
    """Return `rows` of the group, the supplementary columns and the first unused columns, by heading."""
    assigned = np.flatnonzero((roles == "group") | (roles == "supplementary")).tolist()
    unused = np.flatnonzero(roles == "out")[:MAX_METADATA_COLUMNS].tolist()
    metadata: dict[str, MetadataColumn] = {}
    for index in assigned + unused:  # of two with one heading, the assigned one wins
        metadata.setdefault(layout.names[index], read_metadata_column(layout.body.select_cells(rows), index, recipe))
    return metadata


def read_metadata_column(cells: Grid, column: int, recipe: Recipe) -> MetadataColumn:
    """Return `column` of `cells` as metadata. It is numeric if most of its filled cells are numbers."""
    kinds = cells.kinds[:, column]
    is_numeric = 2 * (kinds >= NUMBER).sum() > (kinds > MISSING).sum()
    return MetadataColumn(
        cells.get_column(column), mask_missing_codes(cells.values[:, column], recipe).copy() if is_numeric else None
    )


def mask_missing_codes(values: Array, recipe: Recipe, names: Sequence[str] = ()) -> Array:
    """Return `values` with NaN for the recipe's numeric missing-value codes. COLUMN=CODE applies to one of `names`."""
    for name, _, code in (entry.rpartition("=") for entry in recipe.missing or ()):
        if find_decimal_marks(code) and (not name or name in names):
            is_code = values == read_cell(code, ".")[0]
            values = np.where(is_code & (np.array(names) == name) if name else is_code, np.nan, values)
    return values


def _read_values(cells: Grid, recipe: Recipe, names: list[str]) -> tuple[Array, Array]:
    """Return the values, and a mask of the invalid cells. A variable may use the other decimal mark, but not both."""
    values, mark = cells.values, DECIMAL_MARKS[recipe.decimal or "point"]
    is_invalid = (cells.kinds > MISSING) & (cells.kinds != NUMBER)
    other_mark_columns: list[int] = (
        np.flatnonzero((cells.kinds == OTHER_MARK).any(axis=0)).tolist() if is_invalid.any() else []
    )
    values = values.copy() if len(other_mark_columns) else values
    for column in other_mark_columns:
        texts = [cell.replace(STORED_POINT, OPPOSITE_MARK[mark]) for cell in cells.get_column(column, STORED_POINT)]
        others, kinds = read_cells(texts, OPPOSITE_MARK[mark])
        if (kinds == OTHER_MARK).sum() < (cells.kinds[:, column] == OTHER_MARK).sum():
            values[:, column], is_invalid[:, column] = others, (cells.kinds[:, column] > MISSING) & (kinds != NUMBER)
    return mask_missing_codes(values, recipe, names), is_invalid


def _create_cell_error(cells: Grid, is_invalid: Array, variables: list[str], labels: list[str] | None) -> InputError:
    """Return the error for the first invalid cell of the first column that has one."""
    column = int(is_invalid.any(axis=0).argmax())
    row, count = int(is_invalid[:, column].argmax()), int(is_invalid[:, column].sum())
    cell, name = cells.get_column(column)[row][:MAX_QUOTED_CELL_LENGTH], variables[column]
    position = cells.describe_row(row) + (f" ({labels[row]})" if labels and labels[row] else "")
    problem = "is not a number" if cells.kinds[row, column] <= FAILED else "has another decimal mark than the rest"
    more = f", like {count - 1:,} more there" if count > 1 else ""
    return InputError(
        f"{'Variable' if cells.is_transposed else 'Column'} “{name}”, {position}: “{cell}” {problem}{more}. "
        f"Correct it, call it a gap ({format_option('missing', cell)}), "
        f"or leave the variable out ({format_option('leave-out', name)})."
    )


def _describe_exclusions(template: Template, exclusions: Iterable[tuple[str, Template]]) -> list[Message]:
    """Return one note for each reason in `exclusions`, which are pairs of a name and a reason."""
    names_by_reason = defaultdict(list)
    for name, reason in exclusions:
        names_by_reason[reason].append(name)
    return [template(reason=reason(), items=names) for reason, names in names_by_reason.items()]
