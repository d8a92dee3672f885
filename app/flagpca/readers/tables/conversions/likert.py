"""Converts answers on a rating scale from words to numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import WORD
from flagpca.recipe.questions import Answer, Question
from flagpca.samples.naming import fold_spelling
from flagpca.samples.samples import take_rows

MIN_ITEMS = 2
MAX_DISTINCT_ANSWERS, SAMPLED_WORD_COUNT = 20, 5
MIN_ANSWER_SHARE = 0.8  # of a column's words. The rest are refused as bad cells
NUMBERED_ANSWER = re.compile(r"(\d|10) ?[-–=.:()] ?[(\s]*[^\W\d].*|[^\W\d].* \((\d|10)\)")
NO_ANSWER = re.compile(r"(i )?(don['’]?t|do not) know|not applicable|no (answer|opinion)|prefer not .*|keine angabe")


# The levels of a scale in increasing order. Each is a pattern, and semicolons separate them.
BIPOLAR_SCALE = (
    "(extremely|completely|totally) {0};(strongly|very) {0}|{0} strongly;{0};moderately {0};"
    "(somewhat|slightly|tend to|fairly) {0}|{0} (a little|somewhat);neutral|undecided|neither( .* n?or .*)?;"
    "(somewhat|slightly|tend to|fairly) {1}|{1} (a little|somewhat);moderately {1};{1};"
    "(strongly|very) {1}|{1} strongly;(extremely|completely|totally) {1}"
)
POLES = [("disagree", "agree"), ("(dis|un)satisfied", "satisfied"), ("(poor|bad)", "good"), ("inaccurate", "accurate")]
POLES += [("unlikely", "likely"), ("unimportant", "important")]
OTHER_SCALES = (
    "terrible;very poor;poor;fair;average;good;very good;excellent",
    "never;almost never|very rarely;rarely|seldom;occasionally;sometimes;about half the time;fairly often;"
    "often|frequently;very often|usually|most of the time;almost always;always",
    "not at all.*;a little( bit)?|slightly.*;somewhat;moderately.*;quite a bit|a lot;very.*;extremely.*|a great deal",
    "not at all;several days;more than half the days;nearly every day",
    "{0} (überhaupt|gar) nicht zu;{0} nicht zu;{0} eher nicht zu;teils.+teils|weder noch|neutral;{0} eher zu;{0} zu;"
    "{0} (voll( und ganz)?|völlig) zu".format("(stimme|trifft)"),
    "nie;selten;manchmal|gelegentlich;oft|häufig;sehr oft;immer",
)
SCALES = [scale.split(";") for scale in (*(BIPOLAR_SCALE.format(*poles) for poles in POLES), *OTHER_SCALES)]
ANY_LEVEL = re.compile("|".join(pattern for scale in SCALES for pattern in scale))


def check_likert_columns(layout: Layout, decided_columns: set[int]) -> None:
    """Raise Question if columns other than `decided_columns` hold answers in words."""
    codes = {
        index: numbers for index, numbers in find_answer_codes(layout.body).items() if index not in decided_columns
    }
    if not codes:
        return
    words = sorted((number, word) for numbers in codes.values() for word, number in numbers.items())
    (low, low_word), (high, high_word) = words[0], words[-1]
    scale = messages.SCALE_RANGE(count=len(codes), low=low, low_word=low_word, high=high, high_word=high_word)
    raise Question(
        messages.ASK_LIKERT(names=[layout.names[index] for index in codes]),
        Answer(messages.ENCODE_ANSWERS(), "likert", True, scale),
        Answer(messages.KEEP_TEXT(), "likert", False, messages.TEXT_NOT_ANALYSED()),
    )


def find_background_columns(body: Grid, items: list[int], columns: Array) -> list[Finding]:
    """Find those of `columns`, such as an age, whose values leave the scale of the coded columns `items`."""
    if len(items) <= MIN_ITEMS:
        return []
    low, high, values = np.nanmin(body.values[:, items]), np.nanmax(body.values[:, items]), body.values[:, columns]
    others = columns[((values < low) | (values > high) | (values % 1 > 0)).any(axis=0)].tolist()
    return [Finding(others, messages.NOT_AN_ITEM, messages.ASK_NOT_AN_ITEM, "supplementary")]


def find_answer_codes(body: Grid) -> dict[int, dict[str, float]]:
    """Return the number of each answer, for each column whose words are nearly all levels of one scale."""
    codes: dict[int, dict[str, float]] = {}
    answers_by_scale = defaultdict[int, dict[int, set[str]]](dict)
    answers_by_column = _count_answers(body)
    for column, counts in answers_by_column.items():
        if numbered := _select_majority(counts, filter(NUMBERED_ANSWER.fullmatch, counts)):
            codes[column] = {word: float(NUMBERED_ANSWER.sub(r"\1\2", word)) for word in numbered}
        for index, scale in enumerate(SCALES):
            if words := _select_majority(counts, (word for word in counts if _find_level(word, scale) is not None)):
                answers_by_scale[index][column] = words
    # The scale that fits most columns goes first, since a few words may belong to several.
    for index, answers in sorted(answers_by_scale.items(), key=lambda item: -len(item[1])):
        columns = [column for column in answers if column not in codes]
        words = set[str]().union(*map(answers.__getitem__, columns))
        if numbers := _encode_levels(words, SCALES[index], body.values[:, columns]):
            codes |= {column: {word: numbers[word] for word in answers[column]} for column in columns}
    return dict(sorted(codes.items())) if len(codes) >= MIN_ITEMS else {}


def encode_answers(body: Grid) -> tuple[Grid, list[int]]:
    """Return `body` with numbers in place of the answers, and the indices of those columns. Other words remain."""
    codes, values = find_answer_codes(body), body.values.copy()
    is_coded = np.zeros(values.shape, bool)
    for column, numbers in codes.items():
        texts = body.get_column(column)
        known = numbers | {text: np.nan for text in set(texts) if NO_ANSWER.fullmatch(fold_spelling(text))}
        is_coded[:, column] = [text in known for text in texts]
        values[is_coded[:, column], column] = [known[text] for text in texts if text in known]
    return body.replace_values(is_coded, values[is_coded]), list(codes)


def _count_answers(body: Grid) -> dict[int, Counter[str]]:
    """Count the words, other than refusals to answer, in each column that starts with an answer on some scale."""
    is_word, answers = body.kinds == WORD, {}
    for column in np.flatnonzero(is_word.any(axis=0)).tolist():
        rows = np.flatnonzero(is_word[:, column])
        first_words = [body.get_cell(row, column) for row in rows[:SAMPLED_WORD_COUNT].tolist()]
        if any(NUMBERED_ANSWER.fullmatch(word) or ANY_LEVEL.fullmatch(fold_spelling(word)) for word in first_words):
            counts = Counter(take_rows(body.get_column(column), rows))
            if len(counts) <= MAX_DISTINCT_ANSWERS:
                answers[column] = Counter(
                    {w: n for w, n in counts.items() if not NO_ANSWER.fullmatch(fold_spelling(w))}
                )
    return answers


def _select_majority(counts: Counter[str], words: Iterable[str]) -> set[str]:
    """Return `words` if they make up nearly all of `counts`, and otherwise an empty set."""
    selected = set(words)
    return selected if sum(counts[word] for word in selected) >= MIN_ANSWER_SHARE * counts.total() else set()


def _find_level(word: str, scale: list[str]) -> int | None:
    return next((level for level, pattern in enumerate(scale) if re.fullmatch(pattern, fold_spelling(word))), None)


def _encode_levels(words: set[str], scale: list[str], values: Array) -> dict[str, float]:
    """Number the levels that occur from 1. Where `values` has numbers too, the words are the ends and the middle."""
    levels = {word: _find_level(word, scale) or 0 for word in words}
    used = sorted(set(levels.values()))
    if not np.isfinite(values).any():
        numbers = np.arange(1.0, len(used) + 1)
    elif len(used) in (2, 3):
        numbers = np.linspace(np.nanmin(values) - 1, np.nanmax(values) + 1, len(used))
    else:
        return {}
    return {word: float(numbers[used.index(level)]) for word, level in levels.items()}
