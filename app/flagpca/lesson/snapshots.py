"""Records the data and the figure that an answer was checked with."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import TypedDict

import numpy as np

from flagpca.analysis.dataset import Dataset
from flagpca.drawing.scene import WIDTHS
from flagpca.drawing.svg import paint_svg_file
from flagpca.errors import InputError
from flagpca.lesson.chapter import FIGURES
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.session import Session
from flagpca.lesson.state import Memo
from flagpca.samples.bitmap import UserBitmap

VARIABLE_NAME = re.compile(r"(?<![.\w])\w+\b(?!=[^=])")  # excludes attributes and keyword arguments
RESOLUTION = 1e-5  # of an array's largest absolute value, so that rounding error does not change a fingerprint


class Snapshot(TypedDict):
    svg: str  # empty if there is no figure
    description: str
    is_private: bool  # whether `svg` is derived from a reader's file, and so must not be stored
    has_user_files: bool  # whether any setting holds a user's file


async def compute_fingerprint(session: Session, code: str) -> Memo[str]:
    """Return a checksum of the variables that `code` uses, or "" if it uses none, with the settings that were read."""
    try:
        variables = await session.compute_variables(" ".join(VARIABLE_NAME.findall(code)))
    except InputError:  # such as a table too large for a cell, which no answer can have been checked with
        return Memo("unavailable", dict(session.state.values))
    checksum = 0
    for chunk in _serialize(variables.value):
        checksum = zlib.crc32(chunk, checksum)
    return Memo(f"{checksum:08x}" if variables.value else "", variables.reads)


async def capture_snapshot(lesson: Lesson, figure: str) -> Snapshot:
    """Render `figure`, which may be "", in the current state of `lesson`."""
    has_user_files = any(_has_user_file(scope.session.state.values.values()) for scope in lesson.scopes.values())
    if not figure:
        return Snapshot(svg="", description="", is_private=False, has_user_files=has_user_files)
    (session, _), name = lesson.find(figure)
    await session.load_chapter(name)
    scene, reads = session.state.track(lambda: FIGURES[name].draw(session.state, max(WIDTHS.values())))
    return Snapshot(
        svg=paint_svg_file(scene),
        description=scene.description,
        is_private=_has_user_file(reads.values()),
        has_user_files=has_user_files,
    )


def _has_user_file(values: Iterable[object]) -> bool:
    return any(
        isinstance(value, UserBitmap)
        or (isinstance(value, Dataset) and not value.origin.example)
        or (isinstance(value, tuple) and _has_user_file(value))
        for value in values
    )


def _serialize(value: object) -> Iterator[bytes]:
    if isinstance(value, dict):
        value = sorted(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _serialize(item)
        return
    array = np.asarray(value)
    yield repr(array.shape).encode()
    if array.dtype.kind == "f":
        array = np.nan_to_num(array)
        scale = np.abs(array).max(initial=0) or 1
        yield f"{scale:.5e}".encode()
        yield np.rint(array / scale / RESOLUTION).astype(np.int32).tobytes()
    else:
        yield array.tobytes() if array.dtype.kind in "biu" else repr(array.tolist()).encode()
