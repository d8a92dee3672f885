"""Decodes the bytes of a text file."""

import re
from contextlib import suppress
from io import BytesIO
from itertools import filterfalse, islice

from flagpca.errors import InputError

CODE_PAGES = [*(f"Windows-{number}" for number in range(1250, 1255)), "CP932", "GB18030", "CP949"]
DETECTED_ENCODINGS = ["UTF-8", "UTF-8-SIG", "UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", *CODE_PAGES]
SUGGESTED_ENCODINGS = ["UTF-8", "UTF-16", *CODE_PAGES, "Windows-1257", "Big5", "MacRoman", "KOI8-R"]
SAMPLE_BYTES, SAMPLE_LINES, OPENING_LINES = 4096, 2000, 8
# A digit after a non-ASCII byte may belong to a GB18030 character.
NUMBERS_AND_SEPARATORS = re.compile(rb"(?:[-+.,;\s]|(?<![\x80-\xff])\d)+")


def decode_text(content: bytes, encoding: str | None, path: str) -> tuple[str, str]:
    """Return `content` as text, and its encoding, which is detected if `encoding` is None."""
    if encoding is None and b"\0" not in content:  # ASCII text in UTF-16 is valid UTF-8, but has null bytes
        with suppress(UnicodeError):
            return content.decode(), "UTF-8"
    encoding = encoding or _detect_encoding(content)
    if encoding is None:
        raise create_binary_file_error(path)
    try:
        return content.decode(encoding), encoding
    except UnicodeError:
        raise InputError(f"“{path}” is not in the encoding {encoding}. Choose another (`--encoding`).") from None
    except LookupError, ValueError:
        raise InputError(f"There is no encoding called “{encoding}”. Try {', '.join(SUGGESTED_ENCODINGS)}.") from None


def create_binary_file_error(path: str) -> InputError:
    return InputError(f"“{path}” is not a table: it holds bytes that are not text. Save it as UTF-8 CSV, or xlsx.")


def _detect_encoding(content: bytes) -> str | None:
    import chardet  # here, so that the page downloads it only for a file that is not UTF-8

    return chardet.detect(_sample_text(content), include_encodings=DETECTED_ENCODINGS)["encoding"]


def _sample_text(content: bytes) -> bytes:
    """Return the words of the opening and the non-ASCII lines. Numbers would dilute chardet's language statistics."""
    if b"\0" in content[:SAMPLE_BYTES]:  # UTF-16 and UTF-32 cannot be split at single bytes
        return content[:SAMPLE_BYTES]
    stream = BytesIO(content)
    lines = [*islice(stream, OPENING_LINES), *islice(filterfalse(bytes.isascii, stream), SAMPLE_LINES)]
    return NUMBERS_AND_SEPARATORS.sub(b" ", b" ".join(lines))
