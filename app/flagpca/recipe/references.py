"""Keeps a recipe's references on the same columns and samples when an edit renames or renumbers them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import NameIndex, UnknownNameError, normalize_name


class TableLayout(Protocol):
    """The columns and rows of a table. A position identifies one in the file, however the table is laid out."""

    @property
    def names(self) -> list[str]: ...
    def get_column(self, index: int) -> list[str]: ...
    def get_column_positions(self) -> Sequence[Hashable]: ...
    def get_row_positions(self) -> Sequence[Hashable]: ...


class AvailableNames(NamedTuple):
    """What a recipe can refer to."""

    layout: TableLayout | None  # None for images and genotypes
    labels: list[str]  # of the rows of `layout`
    has_label_column: bool
    metadata_columns: frozenset[str]  # those outside `layout`, such as a sample sheet's


type NameReader = Callable[[Recipe], AvailableNames | None]  # None if the files cannot be read with that recipe


class _Axis:
    """The columns or the rows of a table. An item has the same entry in `keys` before and after an edit."""

    def __init__(self, names: Sequence[str], keys: Sequence[Hashable]):
        self.names, self.keys = NameIndex(names, "name"), keys
        self._indices = {key: index for index, key in enumerate(keys)}

    def find_indices(self, reference: str) -> list[int]:
        with suppress(UnknownNameError):
            return self.names.find(reference)
        return []

    def translate_reference(self, reference: str, old: _Axis) -> list[str]:
        """Return references to the items that `reference` denotes in `old`, without those that no longer exist."""
        keys = [old.keys[index] for index in old.find_indices(reference)]
        indices = [self._indices[key] for key in keys if key in self._indices]
        if indices and indices == self.find_indices(reference):
            return [reference]
        return [self.names.get_reference(index) for index in indices]


def update_references(previous: Recipe, edited: Recipe, read_names: NameReader, is_same_grid: bool) -> Recipe:
    """Return `edited`, whose references were written for `previous`, with each one translated or removed.

    Columns and samples are identified by their position in the file if `is_same_grid`, and otherwise by name.
    """
    if not (previous.roles or previous.keep or previous.drop or previous.project):
        return edited
    old = None if previous is edited else read_names(previous)
    if (new := read_names(replace(edited, roles={}))) is None:
        return edited
    old, metadata_columns = old or new, new.metadata_columns
    old_columns, new_columns = (_get_columns(names, is_same_grid) for names in (old, new))

    def translate_column(reference: str) -> list[str]:
        if not old_columns.find_indices(reference) and normalize_name(reference) in metadata_columns:
            return [reference]
        return new_columns.translate_reference(reference, old_columns)

    roles = {column: role for reference, role in edited.roles.items() for column in translate_column(reference)}
    edited = replace(edited, roles=roles)
    if not (edited.keep or edited.drop or edited.project):
        return edited
    new = read_names(edited) or new  # the labels depend on the roles
    old_rows, new_rows = (_get_rows(names, is_same_grid) for names in (old, new))

    def translate_condition(column: str, value: str) -> list[str]:
        columns = translate_column(column)[:1]
        if columns and old.layout and new.layout and (indices := old_columns.find_indices(column)):
            old_values = dict(zip(old_rows.keys, old.layout.get_column(indices[0]), strict=True))
            new_index = new_columns.find_indices(columns[0])[0]
            new_values = zip(new_rows.keys, new.layout.get_column(new_index), strict=True)
            if is_same_grid:  # another encoding spells the value differently
                value = next((text for key, text in new_values if old_values.get(key) == value), value)
            columns = [new.layout.names[new_index]]
        return [f"{name}={value}" for name in columns]

    def translate_sample(reference: str) -> list[str]:
        if "=" not in reference or old_rows.find_indices(reference):
            return new_rows.translate_reference(reference, old_rows) if new.layout else [reference]
        splits = [(reference[:index], reference[index + 1 :]) for index, sign in enumerate(reference) if sign == "="]
        return [condition for column, value in splits for condition in translate_condition(column, value)][:1]

    keep, drop, project = (
        tuple(translated for reference in references or () for translated in translate_sample(reference))
        for references in (edited.keep, edited.drop, edited.project)
    )
    return replace(edited, keep=keep, drop=drop, project=(project or None) if edited.project else edited.project)


def _get_columns(names: AvailableNames, is_same_grid: bool) -> _Axis:
    if names.layout is None:
        return _Axis([], [])
    headings = names.layout.names
    return _Axis(headings, names.layout.get_column_positions() if is_same_grid else _get_name_keys(headings))


def _get_rows(names: AvailableNames, is_same_grid: bool) -> _Axis:
    if names.layout is None:
        return _Axis([], [])
    if is_same_grid:
        return _Axis(names.labels, names.layout.get_row_positions())
    if names.has_label_column:
        return _Axis(names.labels, _get_name_keys(names.labels))
    return _Axis(names.labels, [object() for _ in names.labels])  # row numbers identify nothing in another table


def _get_name_keys(names: list[str]) -> list[tuple[str, int]]:
    """Return each name with its occurrence number, which distinguishes duplicates."""
    counts = Counter[str]()
    keys = []
    for name in names:
        counts[name] += 1
        keys.append((name, counts[name]))
    return keys
