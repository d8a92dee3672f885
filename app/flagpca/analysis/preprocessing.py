"""Preprocesses a table. Each step is estimated from the fitted samples, and then applied to all."""

from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_significant
from flagpca.maths.arrays import Array
from flagpca.messages import analysis as messages
from flagpca.messages.message import Note
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples, take_rows


class FilledValue(NamedTuple):
    label: str
    variable: str
    value: float  # after any division and logarithm


class Imputation(NamedTuple):
    """The indices of the missing values of a table, and the means that replaced them."""

    rows: Array
    columns: Array
    means: Array

    def list_values(self, samples: Samples) -> list[FilledValue]:
        cells = zip(self.rows.tolist(), self.columns.tolist(), self.means.tolist(), strict=True)
        return [FilledValue(samples.labels[row], samples.variables[column], mean) for row, column, mean in cells]


class PreprocessedTable(NamedTuple):
    values: Array
    variables: list[str]  # those that remain
    steps: list[str]  # a phrase for each that was applied
    notes: list[Note]
    imputation: Imputation | None


def preprocess_table(samples: Samples, fitted_count: int, recipe: Recipe) -> PreprocessedTable:
    """Normalise, take logarithms, drop constant variables, impute means and keep the top variables, by `recipe`."""
    values, steps = _transform_values(samples, recipe)
    notes: list[Note] = []

    is_varying = np.fmax.reduce(values[:fitted_count]) > np.fmin.reduce(values[:fitted_count])
    if not is_varying.any():
        raise InputError("The table has no variance: every row has the same numbers.")
    columns = np.flatnonzero(is_varying)
    if not is_varying.all():
        values = values[:, columns]
        notes.append(messages.CONSTANT_VARIABLES(items=take_rows(samples.variables, np.flatnonzero(~is_varying))))

    imputation = None
    if (is_missing := np.isnan(values)).any():
        values = np.where(is_missing, np.nanmean(values[:fitted_count], axis=0), values)
        row_indices, column_indices = np.nonzero(is_missing)
        imputation = Imputation(row_indices, columns[column_indices], values[is_missing])
        labels = samples.select_labels(is_missing.any(axis=1))
        notes.append(messages.IMPUTED_VALUES(count=len(row_indices), items=labels))

    if recipe.top and recipe.top < len(columns):
        steps.append(f"top {recipe.top:,} of {len(columns):,}")
        by_variance = np.argsort(-values[:fitted_count].var(axis=0), kind="stable")
        top_indices = np.sort(by_variance[: recipe.top])
        values, columns = values[:, top_indices], columns[top_indices]
    return PreprocessedTable(values, take_rows(samples.variables, columns), steps, notes, imputation)


def _transform_values(samples: Samples, recipe: Recipe) -> tuple[Array, list[str]]:
    """Apply `recipe.normalize` and `recipe.log`. Return the values, and a phrase for each step."""
    values, steps = samples.values, []
    if recipe.normalize:
        values = values / _compute_totals(samples)[:, None] * 1e6
        steps.append("per million")
    if recipe.log:
        _check_non_negative(samples, "has no logarithm", "`--no-log`")
        values = np.log2(values + 1)
        steps.append("log₂(x + 1)")
    return values, steps


def _compute_totals(samples: Samples) -> Array:
    _check_non_negative(samples, "cannot be a share of a total", "`--no-normalize`")
    totals = np.nansum(samples.values, axis=1)
    if not totals.all():
        raise InputError(
            f"“{samples.labels[totals.argmin()]}” has only zeros, so it cannot be divided by its total. "
            "Leave it out (`--drop`), or turn that step off (`--no-normalize`)."
        )
    return np.asarray(totals)


def _check_non_negative(samples: Samples, consequence: str, option: str) -> None:
    """Raise InputError for the first negative value, with its `consequence` and the `option` that skips the step."""
    if len(cells := np.argwhere(samples.values < 0)):
        row, column = cells[0]
        others = f", like {len(cells) - 1:,} more" if len(cells) > 1 else ""
        raise InputError(
            f"Variable “{samples.variables[column]}”, sample “{samples.labels[row]}”: "
            f"{format_significant(samples.values[row, column], 6)} is negative and {consequence}{others}. "
            f"Correct it, or turn that step off ({option})."
        )
