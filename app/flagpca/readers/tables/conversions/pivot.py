"""Converts a long table, with one measurement in each row, to a wide one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan
from re import Pattern
from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import CELL_BREAK, STORED_POINT, Cells
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.limits import check_size
from flagpca.readers.tables.numerals import MISSING
from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import fold_spelling
from flagpca.samples.samples import take_rows

KEY_HEADINGS = (patterns.ID, patterns.COUNTER, patterns.YEAR, patterns.NAMES_ROWS)
FACTOR_HEADINGS = (patterns.CALENDAR, patterns.SAMPLE_ANNOTATION)


class Pivot(NamedTuple):
    """The columns of a long table by their function, and the position of each row in the wide table."""

    name_column: int
    value_column: int
    key_columns: list[int]  # together they identify a sample
    sample_indices: Array
    variable_indices: Array

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.sample_indices.max()) + 1, int(self.variable_indices.max()) + 1

    @property
    def cell_count(self) -> int:
        return _count_pairs(self.sample_indices, self.variable_indices)


def encode_columns(layout: Layout) -> list[Array]:
    """Return each column as integer codes, in order of first appearance."""
    return [_encode(_read_names(layout.body, index)) for index in range(len(layout.names))]


def plan_pivot(layout: Layout, codes: list[Array], name_column: int, value_column: int) -> Pivot:
    """Choose the fewest key columns that, with `name_column`, tell the rows apart."""
    variables = codes[name_column]
    samples, keys = np.zeros_like(variables), list[int]()
    candidates = [index for index in find_key_candidates(layout) if index not in (name_column, value_column)]
    for index in sorted(candidates, key=lambda index: -codes[index].max()):
        combined = _encode((samples * (codes[index].max() + 1) + codes[index]).tolist())
        is_row_id = combined.max() + 1 == len(combined)
        if not is_row_id and _count_pairs(combined, variables) > _count_pairs(samples, variables):
            samples, keys = combined, sorted([*keys, index])
    return Pivot(name_column, value_column, keys, samples, variables)


def find_key_candidates(
    layout: Layout, patterns: Sequence[Pattern[str]] = (*KEY_HEADINGS, *FACTOR_HEADINGS)
) -> list[int]:
    """Return the columns of text, and those of numbers whose heading is empty or matches one of `patterns`."""
    return [
        index
        for index, heading in enumerate(layout.headings)
        if not layout.body.is_numeric[index] or not heading or any(pattern.fullmatch(heading) for pattern in patterns)
    ]


def find_value_column(layout: Layout) -> int | None:
    """Return the numeric column with a heading such as "value", or else the only one that is no key."""
    numeric = np.flatnonzero(layout.body.is_numeric).tolist()
    named = [index for index in numeric if patterns.VALUES.fullmatch(layout.headings[index])]
    candidates = named or sorted(set(numeric) - set(find_key_candidates(layout, KEY_HEADINGS)))
    return candidates[0] if len(candidates) == 1 else None


def pivot_table(layout: Layout, recipe: Recipe, cells: Cells) -> tuple[Cells, int, Message]:
    """Return the wide table, how many of its first columns describe the samples, and a note."""
    body, codes = layout.body, encode_columns(layout)
    value_column = layout.columns.find(recipe.values)[0] if recipe.values else find_value_column(layout)
    if value_column is None:
        raise InputError("The long table has no single column of values. Name one (`--values`).")
    pivot = plan_pivot(layout, codes, layout.columns.find((recipe.pivot or ())[-1])[0], value_column)
    if not pivot.key_columns:
        raise InputError(
            f"The table cannot be pivoted: no column beside “{layout.names[pivot.name_column]}” names the samples."
        )
    check_size(*pivot.shape)

    first_rows = np.unique(pivot.sample_indices, return_index=True)[1]
    # Other columns are kept if they are constant within each sample, as a treatment is.
    constant = [
        index
        for index, column in enumerate(codes)
        if index not in (*pivot.key_columns, pivot.name_column, value_column)
        and (column == column[first_rows][pivot.sample_indices]).all()
    ]
    descriptors = {
        layout.names[index]: take_rows(_read_names(body, index), first_rows) for index in pivot.key_columns + constant
    }
    if len(pivot.key_columns) > 1:
        keys = list(descriptors.values())[: len(pivot.key_columns)]
        joined_name = " ".join(layout.names[index] for index in pivot.key_columns)
        descriptors = {joined_name: list(map(" ".join, zip(*keys, strict=True))), **descriptors}

    variables = dict.fromkeys(_read_names(body, pivot.name_column))
    rows = np.column_stack([np.array(list(descriptors.values()), object).T, _build_wide_cells(layout, pivot, recipe)])
    lines = [CELL_BREAK.join([*descriptors, *variables]), *map(CELL_BREAK.join, rows.tolist())]
    row_numbers = np.append(
        1, body.rows[first_rows] + 1 if body.is_transposed else body.row_numbers[body.rows[first_rows]]
    )
    template = messages.PIVOTED_AND_AVERAGED if pivot.cell_count < len(body) else messages.PIVOTED
    note = template(name=layout.names[pivot.name_column], value_name=layout.names[value_column])
    return cells._replace(lines=lines, row_numbers=row_numbers, lengths=None), len(descriptors), note


def _build_wide_cells(layout: Layout, pivot: Pivot, recipe: Recipe) -> Array:
    """Return the text of each cell of the wide table. Repeated measurements are averaged."""
    body, column = layout.body, pivot.value_column
    measured = np.flatnonzero(body.kinds[:, column] > MISSING)
    targets = np.ravel_multi_index((pivot.sample_indices[measured], pivot.variable_indices[measured]), pivot.shape)
    texts = np.full(np.prod(pivot.shape), "", object)
    texts[targets] = np.array(body.get_column(column, STORED_POINT), object)[measured]
    counts, sums = np.bincount(targets), np.bincount(targets, body.values[measured, column])
    mark = STORED_POINT if body.is_workbook else "," if recipe.decimal == "comma" else "."
    for target in np.flatnonzero(counts > 1).tolist():
        if isnan(mean := float(sums[target] / counts[target])):
            row = int(measured[(targets == target) & np.isnan(body.values[measured, column])][0])
            raise InputError(
                f"“{body.get_row(row)[column]}” in {body.describe_row(row)} is not a number, so it cannot be averaged "
                "with the repeats of that measurement. Correct it, or call it a gap (`--missing`)."
            )
        texts[target] = f"{mean:.15e}".replace(".", mark)
    return texts.reshape(pivot.shape)


def _read_names(body: Grid, column: int) -> list[str]:
    """Return the texts of `column`. A spelling that occurs once gives way to a frequent one, as "iron." to "Iron"."""
    texts = body.get_column(column)
    if body.is_numeric[column]:
        return texts
    counts = Counter(texts)
    keys = {text: fold_spelling(text) for text in counts}
    frequent = {keys[text]: text for text, count in reversed(counts.most_common()) if count > 1}
    spellings = {text: frequent.get(keys[text], text) if count == 1 else text for text, count in counts.items()}
    return [spellings[text] for text in texts]


def _encode(items: Iterable[object]) -> Array:
    codes: dict[object, int] = {}
    return np.array([codes.setdefault(item, len(codes)) for item in items])


def _count_pairs(first: Array, second: Array) -> int:
    return len(set((first * (second.max() + 1) + second).tolist()))
