"""Decides which samples are fitted, which are only projected, and which are dropped."""

from typing import NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_list
from flagpca.maths.arrays import Array
from flagpca.messages import analysis as messages
from flagpca.messages.message import Note
from flagpca.readers.tables.numerals import read_cell
from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import UnknownNameError, normalize_name
from flagpca.samples.samples import FROM_ANOTHER_FILE, MetadataColumn, Samples


class SampleSelection(NamedTuple):
    samples: Samples  # the fitted ones, and then the projected
    indices: Array  # of those, in the input
    fitted_count: int
    notes: list[Note]


def select_samples(samples: Samples, recipe: Recipe) -> SampleSelection:
    """Apply `recipe.drop` and `recipe.project`. Raise InputError if fewer than two `samples` remain to be fitted."""
    is_dropped = match_samples(samples, recipe.drop)
    is_projected = match_samples(samples, recipe.project or ()) | (samples.file_indices == FROM_ANOTHER_FILE)
    is_projected &= ~is_dropped
    is_fitted = ~is_dropped & ~is_projected
    fitted_count = int(is_fitted.sum())
    if fitted_count < 2:
        raise InputError(f"PCA needs at least two samples, and that leaves {fitted_count}. Leave out or project fewer.")

    notes: list[Note] = []
    if is_dropped.any():
        notes.append(messages.DROPPED_SAMPLES(items=samples.select_labels(is_dropped)))
    if is_projected.any():
        notes.append(messages.PROJECTED_SAMPLES(items=samples.select_labels(is_projected)))
    for name in samples.supplementary:
        numbers = samples.metadata[name].numbers
        if numbers is not None and (labels := samples.select_labels(is_fitted & np.isnan(numbers))):
            notes.append(messages.MISSING_SUPPLEMENTARY(name=name, items=labels))
    indices = np.append(np.flatnonzero(is_fitted), np.flatnonzero(is_projected))
    return SampleSelection(samples.take(indices), indices, fitted_count, notes)


def match_samples(samples: Samples, references: tuple[str, ...]) -> Array:
    """Return a mask of the `samples` that any of `references` denotes: a label, "#3" or "COLUMN=VALUE"."""
    file_indices: list[int] = []
    mask = np.zeros(len(samples.labels), bool)
    for reference in references:
        if "=" in reference and reference not in samples.labels:
            mask |= _match_condition(samples, reference)
        else:
            file_indices += samples.file_labels.find(reference)
    return mask | np.isin(samples.file_indices, file_indices) if file_indices else mask


def _match_condition(samples: Samples, condition: str) -> Array:
    """Return a mask of the `samples` that satisfy "COLUMN=VALUE". Raise UnknownNameError if none does."""
    columns = filter(None, (*samples.variables, samples.label_column, *samples.metadata))
    column_by_name = {normalize_name(column): column for column in columns}
    splits = _list_splits(condition)
    name, value = next((split for split in splits if split[0] in column_by_name), splits[0])
    if name not in column_by_name:
        hint = f" Choose from {format_list(list(samples.metadata))}." if samples.metadata else ""
        raise UnknownNameError(f"There is no column called “{name}”.{hint}", condition)

    texts, numbers = _get_column(samples, column_by_name[name])
    mask = np.array([normalize_name(text) == value for text in texts]) if texts else np.zeros(len(samples.labels), bool)
    if numbers is not None:
        mask |= numbers == read_cell(value, ".")[0]
    if not mask.any():
        distinct_texts = list(filter(None, dict.fromkeys(texts)))
        hint = f" Its values are {format_list(distinct_texts)}." if texts else ""
        raise UnknownNameError(f"No sample has “{value}” in the column “{name}”.{hint}", condition)
    return mask


def _list_splits(condition: str) -> list[tuple[str, str]]:
    """Return the name and the value around each equals sign of `condition`, since either may contain one too."""
    indices = [index for index, character in enumerate(condition) if character == "="]
    return [(normalize_name(condition[:index]), normalize_name(condition[index + 1 :])) for index in indices]


def _get_column(samples: Samples, name: str) -> MetadataColumn:
    if name in samples.metadata:
        return samples.metadata[name]
    if name in samples.variables:
        return MetadataColumn([], samples.values[:, samples.variables.index(name)])
    return MetadataColumn(samples.labels)
