"""Counts the cells of a text file while it is read, so that an oversized table is refused before it is parsed.

The counts are of undecoded bytes. Separators and digits are ASCII in every detected encoding, padded with null bytes.
"""

from io import BytesIO
from itertools import chain

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.readers.sources import CHUNK_SIZE, Source
from flagpca.readers.tables.cells import CELL_BREAK
from flagpca.readers.tables.limits import describe_excess
from flagpca.readers.tables.separators import SEPARATOR_CHARACTERS, infer_separator, parse_separator, split_lines

MAX_BLANK_LINES = 3_000_000  # in addition to one for each row. A spreadsheet has about 1 million rows
SAMPLE_LINES, SAMPLE_LINE_LENGTH = 200, 2000
NEWLINE, SEPARATOR, TEXT, DIGIT = range(4)  # classes of bytes
NUMBER_BYTES, PADDING_BYTES = b"0123456789+-.", b'\0\r\t "'
RUN_BYTES = {"tabs": b"\t", "space": b" \t", "spaces": b" \t"}


def read_within_limits(source: Source, separator: str | None) -> bytes:
    """Return the content of `source`. Raise InputError as soon as it is known to exceed a limit."""
    content, chunks = BytesIO(), source.read_chunks()
    first_chunk = next(chunks, b"")
    if len(first_chunk) < CHUNK_SIZE:  # a small file is quick to parse, and then its true size is known
        return first_chunk + b"".join(chunks)
    counter, counted_bytes = CellCounter(first_chunk, separator), 0
    line_count = delimiter_count = 0
    for chunk in chain([first_chunk], chunks):
        content.write(chunk)
        # Counting delimiters is ten times faster than counting filled cells, and gives an upper bound.
        chunk_lines, *chunk_separators = (
            _count_true(np.frombuffer(chunk, np.uint8) == byte) for byte in counter.delimiters
        )
        line_count, delimiter_count = line_count + chunk_lines, delimiter_count + chunk_lines + sum(chunk_separators)
        value_count = delimiter_count - line_count * counter.has_row_ids
        if not chunk_lines or line_count > MAX_BLANK_LINES or describe_excess(line_count, value_count):
            content.seek(counted_bytes)
            while uncounted := content.read(CHUNK_SIZE):
                if problem := counter.count_chunk(uncounted):
                    raise InputError(f"“{source.path}” {problem}")
            counted_bytes = content.tell()
    return content.getvalue()


class CellCounter:
    """Counts lines, filled rows, filled cells and numbers in consecutive chunks of a file."""

    def __init__(self, first_chunk: bytes, separator: str | None):
        newline = b"\r" if b"\r" in first_chunk and b"\n" not in first_chunk else b"\n"
        lines = first_chunk.replace(b"\0", b"").strip().split(newline, SAMPLE_LINES)
        lines = list(filter(bytes.strip, lines[:-1])) or lines  # the last is incomplete
        sample = [line[:SAMPLE_LINE_LENGTH].decode("latin-1").replace('"', "").rstrip() for line in lines]
        separator = parse_separator(separator) if separator else infer_separator(sample)
        separator_bytes = RUN_BYTES.get(separator) or SEPARATOR_CHARACTERS.get(separator, separator).encode()[-1:]
        first_cells = [line.partition(CELL_BREAK)[0] for line in split_lines(sample[len(sample) // 2 :], separator)]
        classes = dict.fromkeys(NUMBER_BYTES, DIGIT) | dict.fromkeys(separator_bytes, SEPARATOR) | {newline[0]: NEWLINE}

        self.delimiters = newline + separator_bytes
        self.has_row_ids = len(set(first_cells)) == len(first_cells) and "." not in "".join(first_cells)
        self._byte_classes = bytes(classes.get(byte, TEXT) for byte in range(256))
        self._ignored_bytes = bytes(set(PADDING_BYTES) - classes.keys())
        self._last_class, self._is_line_filled = bytes([NEWLINE]), False
        self._line_count = self._row_count = self._cell_count = self._number_count = 0

    def count_chunk(self, chunk: bytes) -> str | None:
        """Add `chunk` to the counts. If they exceed a limit, return a sentence that can follow the file's name."""
        translated = self._last_class + chunk.translate(self._byte_classes, self._ignored_bytes)
        classes, self._last_class = np.frombuffer(translated, np.uint8), translated[-1:]
        is_cell_start = (classes[:-1] <= SEPARATOR) & (classes[1:] >= TEXT)
        # One entry for each filled cell (True) and each newline (False), after the state of the unfinished line.
        is_cell = np.append(self._is_line_filled, is_cell_start[is_cell_start | (classes[1:] == NEWLINE)])
        if len(is_cell) == 1 and len(chunk) == CHUNK_SIZE:
            return (
                f"is not a table: line {self._line_count + 1:,} has over {CHUNK_SIZE // 10**6} MB without a new cell."
            )
        self._is_line_filled = bool(is_cell[-1])
        self._line_count += _count_true(~is_cell[1:])
        self._row_count += _count_true(is_cell[:-1] & ~is_cell[1:])
        self._cell_count += _count_true(is_cell_start)
        self._number_count += _count_true(is_cell_start & (classes[1:] == DIGIT))

        row_count = self._row_count
        if self._line_count > 2 * row_count + MAX_BLANK_LINES:
            return f"has more than {MAX_BLANK_LINES:,} blank lines. Delete them."
        # One column may hold labels, or else numeric IDs.
        value_count = max(self._cell_count - row_count, self._number_count - row_count * self.has_row_ids, row_count)
        return describe_excess(row_count, value_count)


def _count_true(mask: Array) -> int:
    return int(np.count_nonzero(mask))
