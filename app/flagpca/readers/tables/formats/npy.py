"""Reads NumPy's .npy format."""

from collections.abc import Sequence
from io import BytesIO
from tokenize import TokenError
from typing import Any, cast

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.readers.sources import Source
from flagpca.readers.tables.cells import CELL_BREAK, Cells
from flagpca.readers.tables.limits import check_size
from flagpca.recipe.recipe import Recipe

SIGNATURE = b"\x93NUMPY"


class ArrayLines(Sequence[str]):
    """The rows of `values` as text, formatted on request."""

    def __init__(self, values: Array):
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return ArrayLines(self._values[index])
        return CELL_BREAK.join(repr(value).removesuffix(".0") for value in self._values[index].tolist())


def read_npy(source: Source, recipe: Recipe) -> Cells:
    try:
        array = np.load(BytesIO(source.read_all()), allow_pickle=False)
    except ValueError, EOFError, SyntaxError, TokenError:
        raise InputError(f"“{source.path}” is damaged, or holds Python objects. Save an array of numbers.") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf" or min(array.shape) < 1:
        raise InputError(
            f"“{source.path}” must hold real numbers of shape (samples, variables), "
            f"but has dtype {array.dtype} and shape {array.shape}."
        )
    check_size(*array.shape)
    values = array.astype(float, copy=False)
    lines = cast(list[str], ArrayLines(values))
    return Cells(lines, np.arange(1, len(values) + 1), recipe, profile="npy", values=values)
