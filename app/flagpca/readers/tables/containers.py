"""The registry of file formats that hold a table.

To add one, write a function in `formats/` that returns `Cells`, and list it in `CONTAINERS`. Inference, the preview,
sample sheets and projection then work for it. A format that is delimited text needs only a `formats.profiles.Profile`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flagpca.errors import InputError
from flagpca.readers.sources import Source
from flagpca.readers.tables.cells import Cells
from flagpca.readers.tables.formats import npy
from flagpca.readers.tables.formats.unsupported import SIGNATURE_LENGTH, check_supported_format
from flagpca.readers.tables.text import read_text
from flagpca.recipe.recipe import Recipe

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".gct", ".lfmm")


class Container(NamedTuple):
    """A format other than delimited text."""

    suffixes: tuple[str, ...]  # in lower case. They tell a table from the other files of a directory
    signatures: tuple[bytes, ...]  # a file starts with one of these. If there are none, the suffix decides
    read: Callable[[Source, Recipe], Cells]


def _read_workbook(source: Source, recipe: Recipe) -> Cells:
    from flagpca.readers.tables.workbook import read_workbook  # deferred, as the page fetches its library on demand

    return read_workbook(source, recipe)


WORKBOOK = Container((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), _read_workbook)
CONTAINERS = [
    WORKBOOK,
    Container((".npy",), (npy.SIGNATURE,), npy.read_npy),
]


def has_table_suffix(source: Source) -> bool:
    return source.suffix in TEXT_SUFFIXES or any(source.suffix in container.suffixes for container in CONTAINERS)


def detect_container(source: Source) -> Container | None:
    """Return the format of `source`, or None for text. Instruments often give a text file a workbook's suffix."""
    signature = _read_signature(source)
    for container in CONTAINERS:
        if signature.startswith(container.signatures) if container.signatures else source.suffix in container.suffixes:
            return container
    return None


def read_container(source: Source, recipe: Recipe) -> Cells:
    """Split `source` into cells. Raise InputError if it has a format that is known to be unsupported."""
    if container := detect_container(source):
        return container.read(source, replace(recipe, separator=None))
    check_supported_format(source, _read_signature(source))
    return read_text(source, recipe)


def _read_signature(source: Source) -> bytes:
    with suppress(InputError):  # reading the whole file reports it
        return source.read(SIGNATURE_LENGTH)
    return b""
