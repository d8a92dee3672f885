"""Asks about cells that may stand for a missing value, and decides how to handle missing values."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.numerals import FAILED, WORD
from flagpca.recipe.questions import Answer, Question

NINES = [9, 99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 99999999]
CODES = np.array([0, -1, *NINES, *(-code for code in NINES), -9.99, -200, -777, -888, -999.25, -7777, -8888, -32768])
FAR_RANGES = 3  # the distance of a code from a variable's other values, in multiples of their range
MAX_CODE_PROBABILITY = 1e-3  # that real values repeat a code and skip the integers before it
MIN_ZERO_DISTANCE, MIN_ZERO_DEVIATIONS, MIN_OTHER_VALUES = 10, 4, 4
MAX_NARROW_COLUMNS, MIN_WIDE_CODE_SHARE = 30, 0.02  # among many columns, a few have such an outlier by chance
MAX_SCALE_VALUE = 7  # of ratings and dosages, which write a missing value as 9
MAX_DROPPED_SHARE, MAX_FILLED_SHARE = 0.2, 0.05  # of the samples and of the cells, without asking
MAX_WORDS, MAX_WORD_SHARE = 3, 0.1

type GetReferences = Callable[[list[int]], tuple[str, ...]]  # how a recipe refers to the columns at these indices


def check_missing_words(cells: Grid, names: list[str], get_references: GetReferences, codes: tuple[str, ...]) -> None:
    """Raise Question if the only cells that are not numbers hold a few repeated words. Others are refused later.

    `codes` are the other codes for a missing value, which the answer must keep.
    """
    is_word = cells.kinds == WORD
    counts = Counter(cells.get_cells(is_word))
    words = [word for word, count in counts.items() if count > 1 and not any(map(str.isdigit, word))]
    if not words or len(words) < len(counts) or len(words) > MAX_WORDS:
        return
    columns = np.flatnonzero(is_word.any(axis=0)).tolist()
    column_names = [names[index] for index in columns]
    answers = [
        Answer(messages.IS_MISSING(), "missing", (*codes, *words), messages.EMPTIES_CELLS(count=counts.total())),
        Answer(
            messages.LEAVE_OUT_COLUMNS(names=column_names),
            "leave-out",
            get_references(columns),
            messages.KEEPS_SAMPLES(),
        ),
    ]
    is_side_column = len(columns) == 1 and len(names) > 2 and is_word.any(axis=1).mean() > MAX_WORD_SHARE
    answers = answers[:1] if len(columns) == len(names) else answers[:: -1 if is_side_column else 1]
    raise Question(messages.ASK_MISSING_WORDS(names=column_names, words=words), *answers)


def check_missing_codes(values: Array, names: list[str]) -> None:
    """Raise Question if numbers such as -999, 9 or 0 lie apart from the other values of their variables."""
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    codes, texts, columns, cell_count = list[str](), list[str](), set[int](), 0
    for code in CODES[(np.isin(CODES, lowest) & (CODES <= 0)) | (np.isin(CODES, highest) & (CODES > 0))].tolist():
        holding_columns = np.flatnonzero((values == code).any(axis=0))
        is_flagged = _is_isolated(values[:, holding_columns], code)
        is_wide = len(names) > MAX_NARROW_COLUMNS and code > -99
        is_common = is_flagged.mean() >= 0.5 and is_flagged.sum() >= MIN_WIDE_CODE_SHARE * len(names)
        if not is_flagged.any() or (is_wide and not is_common):
            continue
        flagged, text = holding_columns if is_wide or code <= -999 else holding_columns[is_flagged], f"{code:.10g}"
        codes += [text] if len(flagged) == len(holding_columns) else [f"{names[index]}={text}" for index in flagged]
        texts.append(text)
        columns.update(flagged.tolist())
        cell_count += int((values[:, flagged] == code).sum())
    if codes:
        raise Question(
            messages.ASK_MISSING_CODES(names=[names[index] for index in sorted(columns)], codes=texts),
            Answer(messages.IS_MISSING(), "missing", tuple(codes), messages.EMPTIES_CELLS(count=cell_count)),
            Answer(messages.IS_REAL_VALUE(), "missing", False, messages.ALL_NUMBERS_ANALYSED()),
        )


def _is_isolated(values: Array, code: float) -> Array:
    """Return, for each column of `values`, whether `code` is improbable beside its other values."""
    counts = (values == code).sum(axis=0)
    is_large_code = np.isin(values, CODES[np.abs(CODES) >= 999]) & (abs(code) >= 999)
    others = np.where(is_large_code | (values == code), np.nan, values)
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    distance, has_others = np.maximum(low - code, code - high), np.isfinite(others).sum(axis=0) >= MIN_OTHER_VALUES
    if code == 0:
        is_far = np.nanmean(others, axis=0) > MIN_ZERO_DEVIATIONS * np.nanstd(others, axis=0, ddof=1)
        return np.asarray(is_far & (low >= MIN_ZERO_DISTANCE) & has_others & (high > low))
    is_far = (distance > FAR_RANGES * (high - low)) & (high > low)
    is_repeated = (distance > 1) & (counts > 1) & (counts * np.log(distance) > -np.log(MAX_CODE_PROBABILITY))
    if code == 9:  # pooled over the items of a scale, each of which may have a single 9
        is_item = (high <= MAX_SCALE_VALUE) & (low >= 0) & ~(others % 1 > 0).any(axis=0)
        margin = code - high[is_item].max(initial=0)
        is_alone = is_item.mean() > 0.5 and counts[is_item].sum() * np.log(margin) > -np.log(MAX_CODE_PROBABILITY)
        return np.asarray(is_item & (is_alone | is_repeated))
    if code < 0:
        is_below_positives = (low >= 0) & (is_repeated | ((code <= -99) & (distance > high - low)))
        return np.asarray((is_far & (has_others | (code <= -99))) | is_below_positives)
    return np.asarray((is_far & has_others) | (is_repeated & (distance > (high - low) / 4)))


def infer_fill(
    cells: Grid, values: Array, names: list[str], get_references: GetReferences
) -> tuple[bool | None, Array]:
    """Return whether to fill the missing `values`, if there are any, and the rows that are too empty for that."""
    is_missing, no_rows = np.isnan(values), np.arange(0)
    if not is_missing.any() or ((cells.kinds == WORD) | (cells.kinds == FAILED)).any():  # a bad cell is refused later
        return None, no_rows
    share_in_row = is_missing.mean(axis=1)
    incomplete_count = int((share_in_row > 0).sum())
    if incomplete_count <= MAX_DROPPED_SHARE * len(values):
        return False, no_rows
    if is_missing.mean() < MAX_FILLED_SHARE:
        return True, np.flatnonzero(share_in_row > 0.5)
    worst = int(is_missing.sum(axis=0).argmax())
    sparse = np.flatnonzero(is_missing.mean(axis=0) > 0.5).tolist()
    is_side_column = 0 < len(sparse) <= min(len(names) / 4, MAX_NARROW_COLUMNS)
    columns = sparse if is_side_column else [worst]
    complete_count = len(values) - incomplete_count
    answers = [
        Answer(messages.FILL_WITH_MEANS(), "fill", True, messages.CHANGES_CELLS(count=int(is_missing.sum()))),
        Answer(
            messages.LEAVE_OUT_SAMPLES(count=incomplete_count),
            "fill",
            False,
            messages.SAMPLES_LEFT(count=complete_count),
        ),
    ]
    label = messages.LEAVE_OUT_COLUMNS(names=[names[index] for index in columns])
    effect = messages.REMOVES_MISSING(count=int(is_missing[:, columns].sum()))
    answers.insert(0 if is_side_column else len(answers), Answer(label, "leave-out", get_references(columns), effect))
    share = float(is_missing.mean())
    raise Question(messages.ASK_FILL(share=share, incomplete_count=incomplete_count, count=len(values)), *answers)
