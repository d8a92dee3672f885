"""Checks the bounds of a sheet before calamine allocates all its cells: one distant cell could take gigabytes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

from flagpca.errors import InputError
from flagpca.readers.sources import ARCHIVE_ERRORS, open_zip
from flagpca.readers.tables import limits

FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]{1,3})(\d{1,7})"[^>/]*>(?!</)')
ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?: [^>]*)?)>")
ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,9})"')
CHUNK_BYTES = 1 << 22
MIN_COUNTED_BYTES = 50_000_000  # less XML than this cannot exceed a limit


def check_sheet_bounds(path: str, content: bytes, sheet: str | None = None) -> None:
    """Raise InputError if `sheet` is too large or too sparse. Without `sheet`, check an OpenDocument file."""
    if not content.startswith(b"PK"):
        return
    archive, rows, columns, filled = open_zip(path, BytesIO(content)), 0, 0, 0
    for row_count, cell_count in _count_tags(archive, sheet):
        if problem := limits.describe_excess(row_count, cell_count - row_count):  # one column may hold labels
            raise InputError(f"“{path}” {problem}")
    with suppress(KeyError, ElementTree.ParseError, *ARCHIVE_ERRORS):  # calamine reports a corrupt file
        rows, columns, filled = _measure_xlsx_sheet(archive, sheet) if sheet else _measure_ods_file(archive)
    if filled > limits.MAX_CELLS * limits.LABEL_MARGIN:
        raise InputError(f"“{path}” has more than the limit of {limits.MAX_CELLS // 10**6} million cells.")
    if limits.is_mostly_empty(rows * columns, filled):
        raise InputError(
            f"“{path}” has a stray cell far from its table: the sheet reaches row {rows:,} and column {columns:,}, "
            f"but holds only {filled:,} cells. Delete that cell, or copy the table to a new file."
        )


def _count_tags(archive: ZipFile, sheet: str | None) -> Iterator[tuple[int, int]]:
    """Yield running counts of the rows and values of a large sheet. This is much faster than parsing cell addresses."""
    row_tag, value_tags = (b"</row>", [b"</v>", b"</is>"]) if sheet else (b"</table:table-row>", [b"office:value-type"])
    row_count = cell_count = 0
    with suppress(KeyError, ElementTree.ParseError, *ARCHIVE_ERRORS):
        name = _find_sheet_path(archive, sheet) if sheet else "content.xml"
        for chunk in _read_xml_chunks(archive, name) if archive.getinfo(name).file_size > MIN_COUNTED_BYTES else ():
            row_count += chunk.count(row_tag)
            cell_count += sum(map(chunk.count, value_tags))
            yield row_count, cell_count


def _measure_xlsx_sheet(archive: ZipFile, sheet: str) -> tuple[int, int, int]:
    """Return the last row, the last column and the number of cells in use."""
    rows = columns = filled = 0
    for chunk in _read_xml_chunks(archive, _find_sheet_path(archive, sheet)):
        if addresses := FILLED_CELL.findall(chunk):
            letters, numbers = zip(*addresses, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_parse_column_letters, set(letters)))
            filled += len(addresses)
        if filled > limits.MAX_CELLS * limits.LABEL_MARGIN:
            break
    return rows, columns, filled


def _measure_ods_file(archive: ZipFile) -> tuple[int, int, int]:
    """Return the last row, the last column and the number of cells in use, from the repeat counts."""
    rows = columns = filled = row = column = height = 0
    for chunk in _read_xml_chunks(archive, "content.xml"):
        for part, attributes in ODS_PART.findall(chunk):
            count = int(repeats[1]) if (repeats := ODS_REPEATS.search(attributes)) else 1
            if part == b"table":
                row = 0
            elif part == b"table-row":
                row, column, height = row + count, 0, count
            else:
                column += count
                if b"value-type" in attributes:
                    rows, columns, filled = max(rows, row), max(columns, column), filled + count * height
    return rows, columns, filled


def _find_sheet_path(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {element.get("name"): value for element in sheets for key, value in element.items() if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _read_xml_chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """Yield a part's XML in pieces that end between two tags."""
    with archive.open(name) as stream:
        rest = b""
        while chunk := stream.read(CHUNK_BYTES):
            whole, opening, rest = (rest + chunk).rpartition(b"<")
            rest = (opening + rest)[:CHUNK_BYTES]
            yield whole


def _parse_column_letters(letters: bytes) -> int:
    return int(sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))))
