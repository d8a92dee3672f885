"""A build's errors, progress messages and cache files. reporting/writer.py writes the output of commands."""

import os
import sys
from pathlib import Path

from flagpca.errors import InputError


class BuildError(InputError):
    """A build cannot continue, because of an error in a chapter or a failed download or tool."""


def log_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content` atomically. There is no conflict check, so `path` must not be a user's file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        temporary_path.write_bytes(content)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
