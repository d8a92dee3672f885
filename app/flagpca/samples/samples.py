"""The labelled matrix that every reader returns, with its metadata columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.samples.naming import NameIndex

FROM_ANOTHER_FILE = -1  # the file index of a sample from `--project-file`


def take_rows(texts: list[str], rows: Array) -> list[str]:
    return [texts[row] for row in rows.tolist()]


class MetadataColumn(NamedTuple):
    """A column that describes the samples, and is not fitted."""

    texts: list[str]  # empty for a missing value
    numbers: Array | None = None  # if it holds numbers; NaN for a missing value

    @classmethod
    def from_tokens(cls, tokens: list[str]) -> MetadataColumn:
        """Parse the `tokens` of a genotype file, in which -9 and NA are missing values."""
        texts = ["" if token in ("-9", "NA") else token for token in tokens]
        try:
            return cls(texts, np.array([text or "nan" for text in texts], float))
        except ValueError:
            return cls(texts)

    def take(self, rows: Array) -> MetadataColumn:
        return MetadataColumn(take_rows(self.texts, rows), None if self.numbers is None else self.numbers[rows])

    def concatenate(self, other: MetadataColumn | None, count: int) -> MetadataColumn:
        """Append the `count` rows of `other`, or that many missing values if it is None."""
        texts, numbers = other or MetadataColumn([""] * count)
        numbers = np.full(count, np.nan) if numbers is None else numbers
        return MetadataColumn(self.texts + texts, None if self.numbers is None else np.append(self.numbers, numbers))

    def factorize(self) -> tuple[list[str], Array]:
        """Return the distinct texts, and each sample's index among them."""
        codes = {text: code for code, text in enumerate(dict.fromkeys(self.texts))}
        return list(codes), np.array(list(map(codes.__getitem__, self.texts)))


@dataclass(frozen=True, eq=False)
class Samples:
    values: Array  # (n, d), with NaN for a missing value. For images, their bytes
    labels: list[str]
    file_labels: NameIndex  # the labels of the whole file, with any that were dropped
    file_indices: Array  # (n,): each sample's index in `file_labels`, or FROM_ANOTHER_FILE
    variables: list[str] = field(default_factory=list)  # empty for images
    metadata: Mapping[str, MetadataColumn] = field(default_factory=dict)
    label_column: str = ""
    group: str = ""  # the metadata column that groups the samples, if any does
    supplementary: tuple[str, ...] = ()  # the metadata columns to correlate with the components

    @classmethod
    def from_file(cls, values: Array, labels: list[str], noun: str = "sample", **fields: Any) -> Samples:
        """Return all samples of one file. `fields` are the other fields, and errors call a sample `noun`."""
        return cls(values, labels, NameIndex(labels, noun), np.arange(len(labels)), **fields)

    @property
    def groups(self) -> list[str]:
        return self.metadata[self.group].texts if self.group else []

    def select_labels(self, mask: Array) -> list[str]:
        return take_rows(self.labels, np.flatnonzero(mask))

    def take(self, rows: Array) -> Samples:
        """Return the samples at the indices `rows`, without a copy if those are all in order."""
        if np.array_equal(rows, np.arange(len(self.labels))):
            return self
        labels = take_rows(self.labels, rows)
        metadata = {name: column.take(rows) for name, column in self.metadata.items()}
        return replace(
            self, values=self.values[rows], labels=labels, file_indices=self.file_indices[rows], metadata=metadata
        )

    def concatenate(self, values: Array, labels: list[str], metadata: Mapping[str, MetadataColumn]) -> Samples:
        """Append samples from another file. A column that their `metadata` lacks gets missing values."""
        return replace(
            self,
            values=np.vstack([self.values, values]),
            labels=self.labels + labels,
            file_indices=np.append(self.file_indices, [FROM_ANOTHER_FILE] * len(labels)),
            metadata={
                name: column.concatenate(metadata.get(name), len(labels)) for name, column in self.metadata.items()
            },
        )
