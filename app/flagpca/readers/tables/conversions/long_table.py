"""Recognises a long table, and asks which of its columns names the variables."""

from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables import patterns
from flagpca.readers.tables.conversions.pivot import (
    Pivot,
    encode_columns,
    find_key_candidates,
    find_value_column,
    plan_pivot,
)
from flagpca.readers.tables.layout import Layout
from flagpca.recipe.questions import Answer, Question

MAX_LONG_COLUMNS, MAX_SAMPLED_ROWS = 30, 200_000
MIN_SAMPLES, MIN_VALUES_PER_SAMPLE = 3, 1.8
MIN_DENSITY = 0.3  # the share of the wide table's cells that have a value


def check_long_table(layout: Layout) -> None:
    """Raise Question if one column holds all values, and another names their variables."""
    if not len(layout.head) or not MIN_SAMPLES <= len(layout.names) <= MAX_LONG_COLUMNS:
        return
    value_column, keys = find_value_column(layout), find_key_candidates(layout)
    if value_column is None:
        return
    is_named = {index: bool(patterns.VARIABLE_NAMES.fullmatch(layout.headings[index])) for index in keys}
    has_other_numbers = len({*keys, value_column}) < len(layout.names)
    candidates = [index for index in keys if index != value_column and (is_named[index] or not has_other_numbers)]
    sample = Layout(layout.head, layout.body.select_cells(slice(MAX_SAMPLED_ROWS)))
    codes = encode_columns(sample) if candidates else []
    ranked = []
    for pivot in (plan_pivot(sample, codes, index, value_column) for index in candidates):
        sample_count, variable_count = pivot.shape
        density = pivot.cell_count / (sample_count * variable_count)
        is_wide = sample_count >= MIN_SAMPLES and pivot.cell_count >= MIN_VALUES_PER_SAMPLE * sample_count
        if is_wide and (density >= MIN_DENSITY or is_named[pivot.name_column]):
            names_samples = bool(patterns.SAMPLES.fullmatch(layout.headings[pivot.name_column]))
            rank = is_named[pivot.name_column], not names_samples, round(density, 1), pivot.name_column
            ranked.append((rank, pivot))
    answers = []
    for _, pivot in sorted(ranked, key=lambda entry: entry[0], reverse=True)[:2]:
        label = messages.PIVOT_BY(name=layout.names[pivot.name_column])
        effect = _describe_pivot(pivot, len(sample.body), is_whole_table=len(layout.body) == len(sample.body))
        answers.append(Answer(label, "pivot", layout.columns.get_reference(pivot.name_column), effect))
    if answers:
        raise Question(
            messages.ASK_LONG_TABLE(name=layout.names[value_column]),
            *answers,
            Answer(messages.ROWS_ARE_SAMPLES(), "pivot", False, messages.SAMPLE_COUNT(count=len(layout.body))),
        )


def _describe_pivot(pivot: Pivot, row_count: int, is_whole_table: bool) -> Message | None:
    """Return the effect of `pivot`, which was planned on `row_count` rows. Only a whole table gives the shape."""
    has_repeats = pivot.cell_count < row_count
    if not is_whole_table:
        return messages.REPEATS_AVERAGED() if has_repeats else None
    template = messages.WIDE_SHAPE_AVERAGED if has_repeats else messages.WIDE_SHAPE
    return template(sample_count=pivot.shape[0], variable_count=pivot.shape[1])
