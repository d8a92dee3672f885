"""Joins a second table, which describes the samples, to them by their labels."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_list
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.sources import Progress, Source
from flagpca.readers.tables.file import TableFile
from flagpca.readers.tables.inference.columns import MAX_GROUPS
from flagpca.readers.tables.numerals import BLANK
from flagpca.readers.tables.table import MAX_METADATA_COLUMNS, read_metadata_column
from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import normalize_name
from flagpca.samples.samples import MetadataColumn, Samples

SHEET_ROLES = ("group", "supplementary")  # that a column of the sheet can have


class SampleSheet:
    def __init__(self, source: Source, progress: Progress):
        self.name = source.path.rpartition("/")[2]
        try:
            grid = TableFile(source, progress).read_plain_grid()
        except InputError as error:
            raise InputError(f"The sample sheet “{self.name}” cannot be read. {error}") from None
        filled = (grid.kinds != BLANK).sum(axis=1)
        self._grid = grid.select_cells(slice(int(np.argmax(2 * filled > filled.max())), None))  # below any title
        self.headings = [text or f"column {index}" for index, text in enumerate(self._grid.get_row(0), 1)]

    def join(self, samples: Samples, recipe: Recipe) -> tuple[Samples, list[Message]]:
        """Return `samples` with the columns of this sheet as metadata, and notes on unmatched names."""
        if samples.variables and not samples.label_column:
            raise InputError(
                "A sample sheet is joined by label, but the table has no label column. Choose one (`--label`)."
            )
        key, names, labels = self._find_key_column(samples)
        has_header = names[0] not in labels
        headings = self.headings if has_header else [f"column {index + 1}" for index in range(len(self.headings))]
        counts = Counter(filter(None, names[has_header:]))
        row_by_name = {name: row for row, name in enumerate(names) if counts[name] == 1 and row >= has_header}
        notes = self._describe_join(headings[key], samples.labels, labels, counts)

        matched = sorted(set(row_by_name.values()) & {row_by_name.get(label) for label in labels})
        position_by_row = {row: position for position, row in enumerate(matched)}
        positions = np.array([position_by_row.get(row_by_name.get(label, -1), len(matched)) for label in labels])
        cells, added = self._grid.select_cells(np.array(matched, int)), dict[str, MetadataColumn]()
        for index, heading in list(enumerate(headings))[: 10 * MAX_METADATA_COLUMNS]:
            if index != key and (cells.kinds[:, index] != BLANK).any():
                is_taken = heading in samples.metadata or heading in samples.variables or heading in added
                column = read_metadata_column(cells, index, replace(recipe, missing=None)).concatenate(None, 1)
                added[f"{heading} in {self.name}" if is_taken else heading] = column.take(positions)
        return _assign_roles(replace(samples, metadata={**samples.metadata, **added}), added, recipe), notes

    def _find_key_column(self, samples: Samples) -> tuple[int, list[str], list[str]]:
        """Return the column that holds most labels, its texts, and the labels as it writes them."""
        spellings = [samples.labels]
        if not samples.label_column:  # an image may go by its file's name, where that alone tells it from the others
            paths = list(map(PurePosixPath, samples.labels))
            shorter = [[path.name for path in paths], [path.stem for path in paths]]
            spellings += [names for names in shorter if len(set(names)) == len(names)]
        columns = [
            list(map(normalize_name, self._grid.get_column(index)))
            for index in range(min(len(self.headings), MAX_METADATA_COLUMNS))
        ]
        pairs = [
            (index, texts, list(map(normalize_name, spelling)))
            for spelling in spellings
            for index, texts in enumerate(columns)
        ]
        key, names, labels = max(pairs, key=lambda pair: len(set(pair[1]) & set(pair[2]) - {""}))
        if not set(names) & set(labels) - {""}:
            raise InputError(
                f"No column of the sample sheet “{self.name}” holds the samples’ labels, which are "
                f"{format_list(samples.labels, 3)}. Its first has {format_list(columns[0][1:], 3)}."
            )
        return key, names, labels

    def _describe_join(self, heading: str, labels: list[str], keys: list[str], counts: Counter[str]) -> list[Message]:
        """Return notes on the join. `keys` are `labels` in the sheet's spelling, and `counts` are the sheet's names."""
        key_counts = Counter(keys)
        mismatches = {
            messages.SAMPLES_WITHOUT_ROW: [label for label, key in zip(labels, keys, strict=True) if not counts[key]],
            messages.ROWS_WITHOUT_SAMPLE: [name for name in counts if name not in key_counts],
            messages.NAMES_REPEATED: [name for name in key_counts if counts[name] > 1],
            messages.NAMES_SHARED: [name for name in counts if key_counts[name] > 1],
        }
        matched_count = sum(counts[key] == 1 for key in keys)
        return [
            messages.SHEET_JOINED(file=self.name, column=heading, matched_count=matched_count, count=len(keys)),
            *(template(items=names) for template, names in mismatches.items() if names),
        ]


def _assign_roles(samples: Samples, added: dict[str, MetadataColumn], recipe: Recipe) -> Samples:
    group, supplementary = ([name for name in added if recipe.roles.get(name) == role] for role in SHEET_ROLES)
    if not samples.group:
        max_groups = min(MAX_GROUPS, len(samples.labels) - 1)
        group += [
            name
            for name, column in added.items()
            if column.numbers is None and 1 < len({*column.texts} - {""}) <= max_groups
        ]
    return replace(
        samples, group=next(iter(group), samples.group), supplementary=(*samples.supplementary, *supplementary)
    )
