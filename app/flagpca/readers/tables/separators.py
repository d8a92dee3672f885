"""Splits lines of text into cells, and finds the separator that gives a consistent table."""

import csv
import re
from collections import Counter
from contextlib import suppress

from flagpca.errors import InputError
from flagpca.readers.tables.cells import CELL_BREAK, count_used_cells, sample_indices, sanitize_cell
from flagpca.readers.tables.numerals import is_numeral

SEPARATOR_CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
WHITESPACE_PATTERNS = {
    "tabs": r" *\t[\t ]*",
    "space": r"[ \t]+",
    "spaces": r"[ \t]{2,}|\t",
}  # for columns that are aligned
SEPARATORS = [*SEPARATOR_CHARACTERS, *WHITESPACE_PATTERNS]  # the earlier wins a tie
SCORE_WEIGHTS = {"tabs": 0.95, "space": 0.6, "spaces": 0.6}
OPENING_LINES, OTHER_LINES, CELLS_READ = 40, 30, 60


def parse_separator(text: str) -> str:
    """Return the name of the separator `text`, or `text` itself if it is another single character."""
    names = {character: name for name, character in SEPARATOR_CHARACTERS.items()} | {" ": "space", "\\t": "tab"}
    separator = names.get(text, text)
    if separator not in SEPARATORS and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"“{text}” is no separator. Give one character, or one of: {', '.join(SEPARATORS)}.")
    return separator


def infer_separator(lines: list[str]) -> str:
    """Return the name of the separator with the highest score on a sample of `lines`."""
    filled = [line for line in lines[:2000] if line.strip()]
    indices = sorted({*range(min(OPENING_LINES, len(filled))), *sample_indices(len(filled), OTHER_LINES).tolist()})
    sample = [filled[index] for index in indices]
    opening = "\n".join(line[:2000] for line in sample)
    candidates = [
        name
        for name in SEPARATORS
        if re.search(WHITESPACE_PATTERNS.get(name) or f"[{SEPARATOR_CHARACTERS[name]}]", opening)
    ]
    return max(candidates or ["comma"], key=lambda name: _score_separator(sample, name) if len(candidates) > 1 else 0)


def split_lines(lines: list[str], separator: str) -> list[str]:
    """Put BREAK between the cells, in place, since a copy would double the memory."""
    if separator in WHITESPACE_PATTERNS:
        _split_at_runs(lines, separator)
    else:
        _split_at(lines, SEPARATOR_CHARACTERS.get(separator, separator))
    return lines


def _split_at_runs(lines: list[str], separator: str) -> None:
    run, quoted_or_run = (
        re.compile(WHITESPACE_PATTERNS[separator]),
        re.compile(f'"((?:[^"]|"")*)"|{WHITESPACE_PATTERNS[separator]}'),
    )
    for index, line in enumerate(map(str.strip, lines)):
        if '"' in line:
            lines[index] = quoted_or_run.sub(
                lambda match: CELL_BREAK if match[1] is None else match[1].replace('""', '"'), line
            )
        else:
            lines[index] = CELL_BREAK.join(line.split() if separator == "space" and line.isascii() else run.split(line))


def _split_at(lines: list[str], character: str) -> None:
    """Split `lines` in place at `character`. A quoted row that spans lines leaves the later ones empty."""
    for index, line in enumerate(lines):
        if '"' not in line:
            lines[index] = line.replace(character, CELL_BREAK)
            continue
        remaining_lines = (lines[line_index] + "\n" for line_index in range(index, len(lines)))
        reader = csv.reader(remaining_lines, delimiter=character, skipinitialspace=True)
        try:
            row = CELL_BREAK.join(cells := next(reader))
            if "\n" in row and any(_contains_rows(cell, character) for cell in cells):
                raise csv.Error
        except csv.Error:
            raise InputError(f"A quotation mark in row {index + 1:,} is never closed.") from None
        row = CELL_BREAK.join(map(sanitize_cell, cells)) if "\n" in row else row
        lines[index : index + reader.line_num] = [row, *[""] * (reader.line_num - 1)]


def _contains_rows(cell: str, character: str) -> bool:
    """Return whether `cell` contains whole rows, which results from an unclosed quotation mark."""
    return "\n" in cell and sum(map(is_numeral, re.split(f"[\n{re.escape(character)}]", cell))) > 1


def _score_separator(sample: list[str], separator: str) -> float:
    """Score `separator` by equal row lengths in `sample`, a header of that length, and intact numbers."""
    rows = []
    for line in sample:
        with suppress(InputError):
            rows += split_lines([line], separator)
    numerals = [_compute_numeral_share(row) for row in rows]
    lengths = Counter(
        row.count(CELL_BREAK) + 1 for row, share in zip(rows, numerals, strict=True) if share and CELL_BREAK in row
    )
    if not lengths:
        return sum(CELL_BREAK in row for row in rows) * (1e-9 if separator in WHITESPACE_PATTERNS else 1e-6)
    ((length, count),) = lengths.most_common(1)
    first = next(index for index, row in enumerate(rows) if numerals[index] and row.count(CELL_BREAK) + 1 == length)
    header = rows[max(first - 1, 0)].removeprefix(f"#{CELL_BREAK}")
    header_fits = (
        CELL_BREAK in header
        and min(
            abs(count_used_cells(header) - count_used_cells(rows[first])), abs(header.count(CELL_BREAK) + 1 - length)
        )
        <= 1
    )
    consistency = count / lengths.total()
    # Any text has spaces, and a run of tabs may stand for empty cells, so these must do clearly better to win.
    return consistency**2 * sum(numerals) * (1 if header_fits else 0.1) * SCORE_WEIGHTS.get(separator, 1)


def _compute_numeral_share(row: str) -> float:
    cells = row.split(CELL_BREAK)
    cells = [cells[index].strip() for index in sample_indices(len(cells), CELLS_READ).tolist()]
    return sum(len(cell) for cell in cells if is_numeral(cell)) / (sum(map(len, cells)) or 1)
