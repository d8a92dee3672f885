"""Reads a second table of the same variables. Their names determine its layout, so nothing is inferred."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_list
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.sources import Progress, Source
from flagpca.readers.tables.conversions.detection_limits import replace_censored_cells
from flagpca.readers.tables.conversions.likert import encode_answers
from flagpca.readers.tables.file import TableFile
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.inference.rows import find_summary_rows
from flagpca.readers.tables.numerals import MISSING, NUMBER
from flagpca.readers.tables.table import mask_missing_codes, read_metadata_column
from flagpca.recipe.recipe import DECIMAL_MARKS, Recipe
from flagpca.samples.naming import normalize_name
from flagpca.samples.samples import Samples

MAX_HEADER_OFFSET = 12  # rows or columns, for the names


def append_projected_samples(
    samples: Samples, source: Source, recipe: Recipe, progress: Progress
) -> tuple[Samples, list[Message]]:
    """Return `samples` followed by those of the table `source`, and notes on its unused rows and columns."""
    name, notes = source.path.rpartition("/")[2], []
    ignores_case = len({heading.casefold() for heading in samples.variables}) == len(set(samples.variables))
    key = (lambda text: normalize_name(text).casefold()) if ignores_case else normalize_name
    variables = list(map(key, samples.variables))
    headings, body = _split_at_header(TableFile(source, progress).read_plain_grid(recipe.decimal), set(variables), key)
    columns = _find_columns(variables, headings, name)
    body = body.select_cells(np.flatnonzero((body.kinds[:, columns] >= NUMBER).any(axis=1)))
    if len(totals := _find_total_rows(body, columns)):
        notes.append(messages.PROJECTED_TOTALS(file=name, items=map(body.describe_row, totals)))
        body = body.select_cells(np.delete(np.arange(len(body)), totals))
    if not len(body):
        raise InputError(f"There are no samples in “{name}”.")

    others = {headings[index]: index for index in sorted(set(range(len(headings))) - set(columns), reverse=True)}
    words = [
        index
        for index in sorted(others.values())
        if not body.is_numeric[index] and len(set(body.get_column(index))) == len(body)
    ]
    label = others.get(key(samples.label_column), words[0] if words else None)
    labels = [f"new {row}" for row in range(1, len(body) + 1)] if label is None else body.get_column(label)
    if recipe.likert:
        body = encode_answers(body)[0]
    if recipe.below_limit:
        body = replace_censored_cells(body, recipe.below_limit, DECIMAL_MARKS[recipe.decimal or "point"])[0]
    for row, index in np.argwhere((body.kinds[:, columns] > MISSING) & (body.kinds[:, columns] != NUMBER)).tolist():
        if (cell := body.get_row(row)[columns[index]]) not in (recipe.missing or ()):
            raise InputError(
                f"In “{name}”, variable “{samples.variables[index]}”, sample “{labels[row]}”: “{cell}” is not a number."
            )

    metadata = {
        heading: read_metadata_column(body, others[key(heading)], recipe)
        for heading in samples.metadata
        if key(heading) in others
    }
    used = {"", *map(key, metadata)}
    if unused := [heading for heading, index in reversed(others.items()) if index != label and heading not in used]:
        notes.append(messages.PROJECTED_UNUSED(file=name, items=unused))
    values = mask_missing_codes(body.values[:, columns], recipe, samples.variables)
    return samples.concatenate(values, labels, metadata), notes


def _find_total_rows(body: Grid, columns: list[int]) -> list[int]:
    findings = find_summary_rows(body, np.arange(len(body)), np.array(columns)) if len(body) else []
    return [row for finding in findings if not finding.question for row in finding.indices]


def _split_at_header(grid: Grid, variables: set[str], key: Callable[[str], str]) -> tuple[list[str], Grid]:
    """Return the row or column of `grid` with most of `variables`, and the samples after it as rows."""
    lines = [
        (oriented, index)
        for oriented in (grid, grid.transpose())
        for index in range(min(len(oriented), MAX_HEADER_OFFSET))
    ]
    table, index = max(lines, key=lambda line: len(variables & set(map(key, line[0].get_row(line[1])))))
    return list(map(key, table.get_row(index))), table.select_cells(slice(index + 1, None))


def _find_columns(variables: list[str], headings: list[str], name: str) -> list[int]:
    """Return the index in `headings` of each of `variables`. `name` is the file's name for errors."""
    needed, counts = set(variables), Counter(headings)
    columns = [index for index, heading in enumerate(headings) if heading in needed]
    if [headings[index] for index in columns] == variables:
        return columns
    if missing := [f"“{variable}”" for variable in variables if not counts[variable]]:
        raise InputError(f"“{name}” cannot be projected, because it lacks {format_list(missing)}.")
    if repeated := [
        f"“{variable}”" for variable, count in (counts | Counter(variables)).items() if variable in needed and count > 1
    ]:
        raise InputError(
            f"“{name}” has its variables in another order, and {format_list(repeated)} stands more than once."
        )
    index_by_heading = {headings[index]: index for index in columns}
    return [index_by_heading[variable] for variable in variables]
