"""Resolves the references of a recipe to a column or a sample: its name, or its number, as "#3"."""

import re
from collections.abc import Sequence
from functools import cached_property
from unicodedata import normalize

from flagpca.errors import InputError

INDEX_REFERENCE = re.compile(r"#(\d{1,9})")


class UnknownNameError(InputError):
    """`reference` denotes no column or sample."""

    def __init__(self, message: str, reference: str = ""):
        super().__init__(message)
        self.reference = reference


class NameIndex:
    """Converts between references and indices in `names`. Errors call an entry `noun`."""

    def __init__(self, names: Sequence[str], noun: str):
        self._names, self._noun = names, noun

    def find(self, reference: str) -> list[int]:
        """Return the indices that `reference` denotes. Raise UnknownNameError if there are none."""
        if (match := INDEX_REFERENCE.fullmatch(reference)) and 0 < int(match[1]) <= len(self._names):
            return [int(match[1]) - 1]
        if indices := self._indices.get(normalize_name(reference)):
            return indices
        raise UnknownNameError(f"There is no {self._noun} called “{reference}”.", reference)

    def get_reference(self, index: int) -> str:
        """Return the name at `index` if it is unambiguous, and otherwise its number, as "#3"."""
        name = self._names[index]
        is_unambiguous = name and name.isprintable() and "=" not in name and self.find(name) == [index]
        return name if is_unambiguous else f"#{index + 1}"

    @cached_property
    def _indices(self) -> dict[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for index, name in enumerate(self._names):
            indices.setdefault(normalize_name(name), []).append(index)
        return indices


def normalize_name(name: str) -> str:
    """Return `name` with single spaces and in NFC, since macOS stores é as two code points."""
    return normalize("NFC", " ".join(name.split()))


def fold_spelling(text: str) -> str:
    """Return `text` without differences of case, spacing, character width and a final full stop."""
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")
