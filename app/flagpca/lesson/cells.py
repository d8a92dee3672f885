"""Runs a code cell, and captures its text, images and plots."""

import ast
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from time import monotonic

import numpy as np

from flagpca.errors import InputError
from flagpca.lesson.isolation import can_mutate_module, restore_library_settings
from flagpca.lesson.markup import Html, join_html, tag
from flagpca.maths.conventions import signs
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.vectors import FLAG_SIZE, from_vector

FILE_NAME = "<cell>"
FLAG_SHAPE = (FLAG_SIZE[1], FLAG_SIZE[0], 3)
FLAG_LENGTH = FLAG_SHAPE[0] * FLAG_SHAPE[1] * 3
MAX_CHARACTERS, MAX_IMAGES = 100_000, 60
MAX_UNBATCHED_WRITES = 500  # later writes are streamed in batches
FLUSH_INTERVAL = 0.05  # seconds between batches
MATPLOTLIB_BACKEND = "module://flagpca.lesson.plots"


class Output(StringIO):
    """A cell's text and images, in order. `stream` receives them incrementally, in case the cell never finishes."""

    def __init__(self, stream: Callable[[Html], object]) -> None:
        super().__init__()
        self.error = ""
        self.requires_restart = False
        self._blocks: list[Html] = []
        self._text_offset = 0
        self._stream = stream
        self._pending_text = ""
        self._last_flush_time = 0.0
        self._write_count = 0

    def write(self, text: str) -> int:
        capacity = MAX_CHARACTERS - self.tell()
        if capacity < 0:
            return len(text)
        is_truncated = len(text) > capacity
        accepted_text = text[:capacity] + "\n… and more" if is_truncated else text
        super().write(accepted_text)
        self._pending_text += accepted_text
        self._write_count += 1
        is_flush_due = monotonic() > self._last_flush_time + FLUSH_INTERVAL
        if self._write_count < MAX_UNBATCHED_WRITES or is_truncated or is_flush_due:
            self._flush_stream(join_html())
        return len(text)

    def _flush_stream(self, block: Html) -> None:
        self._stream(join_html(self._pending_text, block))
        self._pending_text, self._last_flush_time = "", monotonic()

    def show(self, *arrays: object) -> None:
        """Draw vectors of 16,200 numbers from 0 to 1 as flags, or arrays of (height, width, 3) as they are."""
        for array in map(np.asarray, arrays):
            is_image = array.ndim == 3 and array.shape[2] == 3
            if not is_image and (array.ndim == 0 or array.shape[-1] != FLAG_LENGTH):
                raise InputError(f"show() draws rows of {FLAG_LENGTH:,} numbers, not an array of shape {array.shape}.")
            for vector in [array] if is_image else array.reshape(-1, FLAG_LENGTH)[:MAX_IMAGES]:
                vector = vector / 256 if vector.dtype == np.uint8 else vector
                url = Bitmap(from_vector(vector, array.shape if is_image else FLAG_SHAPE)).to_data_url(600)
                self.add(tag("img", src=url, alt="An array, drawn as a picture", class_="array"))

    def add(self, block: Html) -> None:
        """Append `block`, after any text that was written since the last block."""
        if text := self.getvalue()[self._text_offset :]:
            self._blocks.append(tag("pre", text))
        self._text_offset = self.tell()
        if len(self._blocks) < 4 * MAX_IMAGES:
            self._blocks.append(block)
            self._flush_stream(block)

    def to_html(self) -> Html:
        """Return all blocks, followed by the error if there is one."""
        self.add(join_html())
        return join_html(*self._blocks, tag("pre", self.error, class_="problem") if self.error else "")


def run_cell(code: str, variables: dict[str, object], stream: Callable[[Html], object] = len) -> Output:
    """Execute `code` in the namespace `variables`, and show the value of a final expression, as a notebook does."""
    output = Output(stream)
    variables.update(__name__="__main__", np=np, show=output.show, signs=signs)
    linecache.cache[FILE_NAME] = (len(code), None, code.splitlines(keepends=True), FILE_NAME)
    os.environ["MPLBACKEND"] = MATPLOTLIB_BACKEND
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(MATPLOTLIB_BACKEND)
    with redirect_stdout(output), redirect_stderr(output), restore_library_settings():
        with _capture_error(output):
            _evaluate(code, variables, output)
        with _capture_error(output):
            _show_open_plots()
    return output


@contextmanager
def _capture_error(output: Output) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # even exit() must not end the worker
        output.error = output.error or _format_traceback(error)


def _evaluate(code: str, variables: dict[str, object], output: Output) -> None:
    tree = ast.parse(code, FILE_NAME)
    try:
        _show_value(_evaluate_module(tree, variables), output)
    finally:
        output.requires_restart = can_mutate_module(tree, variables)


def _evaluate_module(tree: ast.Module, variables: dict[str, object]) -> object:
    """Execute `tree` in `variables`, and return the value of its final expression, or None."""
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, FILE_NAME, "exec"), variables)
        return None
    exec(compile(ast.Module(tree.body[:-1], []), FILE_NAME, "exec"), variables)
    return eval(compile(ast.Expression(last.value), FILE_NAME, "eval"), variables)


def _show_value(value: object, output: Output) -> None:
    if isinstance(value, np.ndarray) and (value.shape[-1:] == (FLAG_LENGTH,) or value.shape == FLAG_SHAPE):
        output.show(value)
    elif value is not None and "<matplotlib." not in repr(value):
        output.add(tag("pre", repr(value)[:MAX_CHARACTERS]))


def _show_open_plots() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.show()


def _format_traceback(error: BaseException) -> str:
    """Format `error` with only the last frames that are in the cell's code."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE_NAME]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in frames[-4:]]
    return "".join(lines + traceback.format_exception_only(error)).strip()
