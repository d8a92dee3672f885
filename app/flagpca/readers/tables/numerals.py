"""Parses numbers such as 1,234.5 or 1.234,5 or −1 234,5 or 12%."""

import re
from collections.abc import Collection
from contextlib import suppress
from math import isfinite, nan

import numpy as np

from flagpca.maths.arrays import Array

# What a cell holds. FAILED was meant as a number, like "<0.5". OTHER_MARK is a number only by the other decimal mark.
BLANK, MISSING, WORD, FAILED, NUMBER, OTHER_MARK = range(6)

_MISSING_WORDS = "na n/a n.a. nan -nan null none missing <na> #n/a \\n - – — − -- --- ? . .. ... … :"
MISSING_CODES = frozenset(
    ["", "NaN", *_MISSING_WORDS.split(), *_MISSING_WORDS.upper().split(), *_MISSING_WORDS.title().split()]
)
MISSING_CODES |= {"*" * count for count in range(1, 13)}  # as Fortran writes a value that it lacks
OPPOSITE_MARK = {".": ",", ",": "."}
CHUNK_CELLS = 1024

_NORMALIZATION = str.maketrans("−–‐－．，\u00a0\u202f\u2009’", "----.,   '", "$€£¥₹%\u200b\ufeff")
_LETTER = re.compile("[a-df-zA-DF-Z]")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, group in OPPOSITE_MARK.items()
}
_FLAGGED_MISSING = re.compile(r": ?[a-z@]{1,3}")  # Eurostat says why a value is missing
_FAILED = re.compile(
    r"[<>≤≥~≈±] *=? *[-+]?[\d.,].*|<=? *[A-Za-z]{2,4}|#[^\W\d][\w/¡¿]*[!?]|#{3,}|Err:\d+|(?i:[-+]?(inf|infinity|∞))"
)
_NO_PLAIN_WORD = re.compile(r"\n(?:[^A-Za-z]|Err:|(?i:inf))| \n")


def find_decimal_marks(cell: str) -> str:
    """Return the decimal marks with which a cell is a number: ".", ",", both or neither."""
    if _LETTER.search(cell):  # as in nearly every label, which then costs nothing more
        return ""
    normalized = _normalize_numeral(cell)
    return "".join(mark for mark, form in _FORMS.items() if form.fullmatch(normalized))


def is_numeral(cell: str) -> bool:
    return not cell.endswith(",") and bool(find_decimal_marks(cell))


def is_ambiguous(cell: str) -> bool:
    """Return whether the choice of decimal mark changes the value of `cell`, as in 1,234."""
    return ("," in cell or "." in cell) and find_decimal_marks(cell) == ".,"


def read_cell(cell: str, mark: str, missing_codes: Collection[str] = MISSING_CODES) -> tuple[float, int]:
    """Return the value of `cell`, which is NaN unless it is a number, and its kind."""
    cell = cell.strip()
    if cell in missing_codes or _FLAGGED_MISSING.fullmatch(cell):
        return nan, MISSING if cell else BLANK
    if not (marks := find_decimal_marks(cell)):
        return nan, FAILED if _FAILED.fullmatch(cell) else WORD
    cell_mark = mark if mark in marks else marks
    value = float(re.sub(f"[ '{OPPOSITE_MARK[cell_mark]}]", "", _normalize_numeral(cell)).replace(",", "."))
    return (value, NUMBER if cell_mark == mark else OTHER_MARK) if isfinite(value) else (nan, FAILED)


def read_cells(cells: list[str], mark: str, missing_codes: frozenset[str] = MISSING_CODES) -> tuple[Array, Array]:
    """Return the values and kinds of `cells`, with fast paths for chunks of plain words or plain numbers."""
    values, kinds = np.full(len(cells), nan), np.full(len(cells), WORD, np.uint8)
    spelled_as_nan = dict.fromkeys(missing_codes, "nan")
    for start in range(0, len(cells), CHUNK_CELLS):
        chunk, span = cells[start : start + CHUNK_CELLS], slice(start, start + CHUNK_CELLS)
        text = "\n" + "\n".join(chunk)
        if missing_codes.isdisjoint(chunk) and not (_NO_PLAIN_WORD.search(text) or text.endswith(" ")):
            continue
        if "_" not in text and OPPOSITE_MARK[mark] not in text:
            plain = text[1:].replace(",", ".").split("\n") if mark == "," else chunk
            with suppress(ValueError):
                values[span], kinds[span] = (
                    list(map(float, map(spelled_as_nan.get, chunk, plain, strict=False))),
                    NUMBER,
                )
                for index in np.flatnonzero(~np.isfinite(values[span])).tolist():
                    values[start + index], kinds[start + index] = read_cell(chunk[index], mark, missing_codes)
                continue
        parsed = {cell: read_cell(cell, mark, missing_codes) for cell in set(chunk)}
        values[span], kinds[span] = zip(*map(parsed.__getitem__, chunk), strict=True)
    return values, kinds


def _normalize_numeral(cell: str) -> str:
    normalized = cell.translate(_NORMALIZATION).strip().removeprefix("'")
    # Accountants write −5 as (5) or 5-.
    if normalized.startswith("(") and normalized.endswith(")"):
        return f"-{normalized[1:-1]}"
    return f"-{normalized[:-1]}" if normalized.endswith("-") else normalized
