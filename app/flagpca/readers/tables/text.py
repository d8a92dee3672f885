"""Splits a text file into cells."""

import re
from dataclasses import replace

import numpy as np

from flagpca.errors import InputError
from flagpca.readers.sources import Source
from flagpca.readers.tables.cells import CELL_BREAK, STORED_POINT, Cells, drop_empty_rows
from flagpca.readers.tables.encoding import create_binary_file_error, decode_text
from flagpca.readers.tables.formats.arff import is_arff, read_arff
from flagpca.readers.tables.separators import infer_separator, parse_separator, split_lines
from flagpca.readers.tables.text_size import read_within_limits
from flagpca.recipe.recipe import Recipe

GENOTYPES = re.compile(r"^(?:(##fileformat=VCF|#CHROM\s+POS\s)|FID\s+IID\s+PAT\s+MAT\s)", re.MULTILINE)
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)  # Excel's first line


def read_text(source: Source, recipe: Recipe) -> Cells:
    lines, encoding = _read_lines(source, recipe)
    if is_arff(lines):
        return read_arff(lines, replace(recipe, encoding=encoding))
    separator = recipe.separator
    if declared := DECLARED_SEPARATOR.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1], ""
    separator = parse_separator(separator) if separator else infer_separator(lines)
    lines = split_lines(lines, separator)
    lines, row_numbers = drop_empty_rows(lines, np.arange(1, len(lines) + 1))
    return Cells(lines, row_numbers, replace(recipe, encoding=encoding, separator=separator))


def _read_lines(source: Source, recipe: Recipe) -> tuple[list[str], str]:
    text, encoding = decode_text(read_within_limits(source, recipe.separator), recipe.encoding, source.path)
    if not text or text.isspace():
        raise InputError(f"“{source.path}” is empty.")
    if "\0" in text:
        raise create_binary_file_error(source.path)
    if genotypes := GENOTYPES.search(text, 0, 100_000):
        kind = "VCF" if genotypes[1] else "PLINK .raw"
        raise InputError(
            f"“{source.path}” is no table, but a {kind} file whose start is changed. Give it as it was written."
        )
    if "\r" in text:
        text = re.sub("\r\r?\n?", "\n", text)
    text = text.removeprefix("\ufeff").replace("\x1a", "")  # the marks of a start, and of an end under DOS
    return text.replace(CELL_BREAK, " ").replace(STORED_POINT, " ").split("\n"), encoding
