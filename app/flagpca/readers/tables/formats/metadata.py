"""Finds the rows and columns that a format's profile marks as holding no measurements."""

import re
from collections.abc import Sequence

from flagpca.messages import tables as messages
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.formats.profiles import Profile
from flagpca.readers.tables.layout import Layout


def find_metadata_rows(layout: Layout, profile: Profile) -> list[Finding]:
    """Find the columns of a transposed file that are not samples."""
    if not layout.body.is_transposed:
        return []
    names = layout.body.get_column(0)
    for pattern in profile.sample_headings:
        if len(samples := set(_match(pattern, names))) > 1:
            return [Finding([row for row in range(len(names)) if row not in samples], messages.ANNOTATION)]
    return [Finding(_match(profile.metadata_headings, names), messages.ANNOTATION)]


def find_metadata_columns(layout: Layout, profile: Profile, categorical: Sequence[str]) -> list[Finding]:
    """Find the features that the file excludes, or its columns of metadata and those declared `categorical`."""
    body, headings = layout.body, layout.headings
    if body.is_transposed:
        flags = (body.get_row(row) for row in _match(profile.exclusion_headings, body.get_column(0)))
        flagged = {index for cells in flags for index, cell in enumerate(cells) if cell == "+"}
        return [Finding(sorted(flagged), messages.FLAGGED)]
    nominal = [index for index, heading in enumerate(headings) if heading in categorical and body.is_numeric[index]]
    return [
        Finding(_match(profile.metadata_headings, headings), messages.EXPORT_METADATA),
        Finding(nominal, messages.CLASS_CODE),
    ]


def _match(pattern: str, names: list[str]) -> list[int]:
    return [index for index, name in enumerate(names) if pattern and re.fullmatch(pattern, name)]
