"""Converts cells such as "<0.5" and "<LOD" to numbers."""

import re

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import FAILED, NUMBER, WORD, read_cell
from flagpca.recipe.questions import Answer, Question

_LIMIT_NAME = r"b?l?lo[dq]|[bm]?[dr]l|b\.d\.(l\.)?|n\.?d\.?|not detected"
CENSORED_CELL = re.compile(
    rf"([<≤>≥])=? *([-+]?[\d.,]+(?:e[-+]?\d+)?)|(?:<=? *)?(?:{_LIMIT_NAME})|<=? *[a-z]{{2,3}}", re.I
)
LIMIT_FACTORS = {"half": 0.5, "zero": 0.0, "missing": np.nan}


def find_censored_cells(body: Grid) -> tuple[Array, list[str]]:
    """Return a mask of the cells beyond a detection limit, in columns that hold numbers too, and their texts."""
    mask = (body.kinds == FAILED) | (body.kinds == WORD)
    columns = np.flatnonzero(mask.any(axis=0))
    mask[:, columns] &= (body.kinds[:, columns] >= NUMBER).any(axis=0)
    texts = body.get_cells(mask)
    censored = {text for text in set(texts) if CENSORED_CELL.fullmatch(text)}
    if texts:
        mask[mask] = [text in censored for text in texts]
    return mask, [text for text in texts if text in censored]


def replace_censored_cells(body: Grid, method: str, mark: str) -> tuple[Grid, list[Message]]:
    """Return `body` with the censored cells replaced by `method`, and a note if there are any.

    An unstated limit is taken to be the smallest positive value of its column. A cell above a limit gets that limit.
    """
    mask, texts = find_censored_cells(body)
    smallest = np.fmin.reduce(np.where(body.values > 0, body.values, np.nan))
    values = []
    for text, column in zip(texts, np.nonzero(mask)[1].tolist(), strict=True):
        match = CENSORED_CELL.fullmatch(text)
        limit = read_cell(match[2], mark)[0] if match and match[2] else smallest[column]
        is_above = text.startswith((">", "≥")) and method != "missing"
        values.append(limit if is_above else limit * LIMIT_FACTORS[method])
    notes = [messages.CENSORED_REPLACED(count=len(texts), method=method)] if texts else []
    return body.replace_values(mask, np.array(values)), notes


def check_detection_limits(layout: Layout, rows: Array, columns: Array) -> None:
    """Raise Question if any cell in `rows` and `columns` is beyond a detection limit."""
    mask, texts = find_censored_cells(layout.body.select_cells(rows, columns))
    if texts:
        count, names = len(texts), [layout.names[index] for index in columns[mask.any(axis=0)]]
        raise Question(
            messages.ASK_DETECTION_LIMIT(names=names, cell=texts[0]),
            Answer(messages.USE_HALF_LIMIT(), "below-limit", "half", messages.CHANGES_CELLS_BY_LIMIT(count=count)),
            Answer(messages.USE_ZERO(), "below-limit", "zero", messages.CHANGES_CELLS(count=count)),
            Answer(messages.TREAT_AS_MISSING(), "below-limit", "missing", messages.EMPTIES_CELLS(count=count)),
        )
