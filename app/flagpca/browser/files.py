"""Wraps a browser File as a seekable Python stream that reads it in chunks."""

from io import BufferedReader, RawIOBase
from typing import Any

import js
from pyodide.ffi import JsException

from flagpca.readers.sources import Source


class BrowserFile(RawIOBase):
    def __init__(self, file: Any):
        self._file, self._size, self._position = file, file.size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max((0, self._position, self._size)[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        byte_count = max(min(len(buffer), self._size - self._position), 0)
        try:
            chunk = js.FileReaderSync.new().readAsArrayBuffer(
                self._file.slice(self._position, self._position + byte_count)
            )
        except JsException as error:  # as when the file was edited or removed after it was chosen
            raise OSError(error.message) from None
        chunk.assign_to(memoryview(buffer)[:byte_count])
        self._position += byte_count
        return byte_count


def create_source(path: str, file: Any) -> Source:
    """Return a Source named `path` that reads the JavaScript File `file` on demand."""
    return Source(path, file.size, lambda: BufferedReader(BrowserFile(file), 1 << 16))
