"""Decides whether the samples are in rows or in columns."""

from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Template
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import sample_indices
from flagpca.readers.tables.grid import Grid
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.numerals import WORD
from flagpca.recipe.questions import Answer, Question

MAX_SAMPLED, MAX_ANNOTATION_ROWS = 500, 20
ID_SHARE = 0.8  # of the names, which must be identifiers
MIN_SPECTRUM_LENGTH, MIN_FEATURE_COUNT = 20, 50
MAX_SAMPLE_SCALE_RATIO = 30  # between columns that are samples of one experiment
MAX_CURVE_ROUGHNESS = 0.3  # the deviation of a curve's steps, relative to that of its values
MIN_ROW_LOG_VARIANCE, MIN_ROW_VARIANCE_SHARE = 2, 0.8


class Orientation(NamedTuple):
    annotation_count: int  # the first rows, which describe the samples if those are in columns
    name_column: int  # which names the variables, if those are in rows
    proof: Template | None = None  # that the samples are in columns
    question: Question | None = None


def find_orientation(table: Grid, header_rows: int) -> Orientation:
    layout = Layout(table.select_cells(slice(header_rows)), table.select_cells(slice(header_rows, None)))
    body, name_column = layout.body, _find_name_column(layout)
    is_annotation = np.array([bool(patterns.FEATURE_ANNOTATION.fullmatch(heading)) for heading in layout.headings])
    columns = np.flatnonzero(body.is_numeric & ~is_annotation & (np.arange(len(is_annotation)) > name_column))
    if len(columns) < 2 or len(body.full_rows) < 2:
        return Orientation(header_rows, name_column)
    annotation_count = header_rows + _count_annotation_rows(body, name_column, columns)
    rows = body.full_rows[body.full_rows >= annotation_count - header_rows]
    sample = body.select_cells(rows[sample_indices(len(rows), MAX_SAMPLED)])
    names, values = sample.get_column(name_column), sample.values[:, columns[sample_indices(len(columns), MAX_SAMPLED)]]
    corner, headings = layout.headings[name_column], [layout.headings[index] for index in columns.tolist()]
    if not header_rows or len(rows) < 2 or patterns.match_majority(patterns.FEATURE_ID, headings):
        return Orientation(annotation_count, name_column)

    has_one_scale = _has_common_scale(values)
    class_name = _find_class_row(table.select_cells(slice(1, annotation_count)), name_column, columns)
    axis = body.values[rows[:MAX_SAMPLED], name_column]
    is_axis = len(rows) >= MIN_SPECTRUM_LENGTH and bool((np.diff(axis) > 0).all() or (np.diff(axis) < 0).all())
    proofs = {
        messages.FEATURE_IDS: _has_feature_ids(names, corner),
        messages.SAMPLE_IDS: patterns.match_majority(patterns.SAMPLE_ID, headings),
        messages.SPECTRAL_AXIS: is_axis and patterns.SPECTRAL_AXIS.fullmatch(corner) and has_one_scale,
        messages.CLASS_ROW: patterns.CLASS.fullmatch(class_name or "") and has_one_scale,
    }
    proof = next(filter(proofs.get, proofs), None)
    if proof and (has_one_scale or patterns.match_majority(patterns.FEATURE_ID, names)):
        return Orientation(annotation_count, name_column, proof)

    has_labels = np.mean(sample.kinds[:, name_column] == WORD) > 0.5
    are_replicates = has_labels and _has_numbered_names(headings) and not patterns.SAMPLES.fullmatch(corner)
    is_spectrum = is_axis and not patterns.TIME.fullmatch(corner)
    doubts = {
        messages.FIRST_HEADING: patterns.FEATURES.fullmatch(corner) or patterns.SPECTRAL_AXIS.fullmatch(corner),
        messages.CLASS_ROW: class_name is not None,
        messages.SAMPLE_NAMES: patterns.match_majority(patterns.SAMPLE_NAME, headings),
        messages.VARIABLE_NAMES: patterns.match_majority(patterns.WITH_UNIT, names, 0.5) or _has_gene_symbols(names),
        messages.REPLICATES: are_replicates and _has_dominant_row_variance(values),
        messages.SMOOTH_COLUMNS: is_spectrum and _has_smooth_columns(body, axis, columns),
    }
    doubt = next(filter(doubts.get, doubts), None)
    if not doubt or not (has_one_scale or proof):
        return Orientation(annotation_count, name_column)
    question = Question(
        messages.ASK_TRANSPOSE(reason=doubt(heading=corner)),
        Answer(
            messages.COLUMNS_ARE_SAMPLES(), "transpose", True, messages.SAMPLE_LIST(count=len(columns), names=headings)
        ),
        Answer(messages.ROWS_ARE_SAMPLES(), "transpose", False, messages.SAMPLE_LIST(count=len(rows), names=names[:9])),
    )
    return Orientation(annotation_count, name_column, question=question)


def _find_name_column(layout: Layout) -> int:
    """Return 1 if the first column only numbers the rows, as R and pandas do, and otherwise 0."""
    top = layout.body.select_cells(slice(MAX_SAMPLED))
    is_index = min(top.values.shape) > 1 and top.values[0, 0] in (0, 1) and (np.diff(top.values[:, 0]) == 1).all()
    heading = layout.headings[0]
    return int(is_index and (not heading or bool(patterns.ID.fullmatch(heading)) or not top.is_numeric[1]))


def _count_annotation_rows(body: Grid, name_column: int, columns: Array) -> int:
    """Count the first rows of `body` that hold words, or are named like a property of samples."""
    top = body.select_cells(slice(min(MAX_ANNOTATION_ROWS, len(body) - 2)))
    has_words = (top.kinds[:, columns] == WORD).mean(axis=1) > 0.5
    count = int(np.flatnonzero(has_words)[-1]) + 1 if has_words.any() and len(body) >= MIN_FEATURE_COUNT else 0
    pattern = patterns.SAMPLE_ANNOTATION if len(body) >= MIN_FEATURE_COUNT else patterns.CLASS
    names = top.get_column(name_column)
    while count < len(names) and pattern.fullmatch(names[count]):
        count += 1
    return count


def _find_class_row(annotations: Grid, name_column: int, columns: Array) -> str | None:
    """Return the name of a row that has a few repeated values, other than units."""
    names = []
    for row in range(min(len(annotations), MAX_ANNOTATION_ROWS)):
        name, cells = annotations.get_row(row)[name_column], annotations.select_cells(columns=columns).get_row(row)
        are_units = patterns.UNIT.fullmatch(name) or patterns.match_majority(patterns.UNIT, cells, 0.5)
        if name and "" not in cells and 1 < len(set(cells)) <= len(cells) / 2:
            names += [name] if set(cells) == {"M", "F"} or not are_units else []
    return min(names, key=lambda name: not patterns.CLASS.fullmatch(name), default=None)


def _has_feature_ids(names: list[str], corner: str) -> bool:
    # P10001 may number a patient, so UniProt accessions must vary in their letters, or stand under "Protein".
    letters = {name.translate(dict.fromkeys(b"0123456789")) for name in names}
    is_uniprot = patterns.match_majority(patterns.UNIPROT_ID, names, ID_SHARE) and not patterns.SAMPLES.fullmatch(
        corner
    )
    return patterns.match_majority(patterns.FEATURE_ID, names, ID_SHARE) or (
        is_uniprot and (len(letters) > 2 or bool(patterns.FEATURES.fullmatch(corner)))
    )


def _has_gene_symbols(names: list[str]) -> bool:
    stems = {name.rstrip("0123456789") for name in names}
    has_many_stems = len(stems) > max(MIN_FEATURE_COUNT / 2, len(names) / 3)
    return has_many_stems and patterns.match_majority(patterns.GENE_SYMBOL, names, 0.5)


def _has_numbered_names(headings: list[str]) -> bool:
    """Return whether `headings` are like liver_1, liver_2 and brain_1, but not like x1 and x2."""
    headings = headings[:MAX_SAMPLED]
    stems = [match[1] for match in map(patterns.NUMBERED_NAME.fullmatch, headings) if match]
    return (
        len(stems) >= ID_SHARE * len(headings)
        and not patterns.match_majority(patterns.VARIABLE_STEM, stems) >= ID_SHARE * len(headings[:MAX_SAMPLED])
        and not patterns.match_majority(patterns.VARIABLE_STEM, stems)
    )


def _has_smooth_columns(body: Grid, axis: Array, columns: Array) -> bool:
    """Return whether `columns` change little along `axis`, which has regular steps and does not count the rows."""
    values, steps = body.values[np.ix_(body.full_rows[:MAX_SAMPLED], columns[:MAX_SAMPLED])], np.diff(axis)
    is_regular = np.ptp(steps) < abs(steps[0]) and abs(axis[0]) > 1 and len(axis) >= MIN_FEATURE_COUNT
    roughness = np.diff(values, axis=0).std(axis=0) / values.std(axis=0)
    return bool(is_regular and np.median(roughness) < MAX_CURVE_ROUGHNESS)


def _has_common_scale(values: Array) -> bool:
    """Return whether the columns of `values` are of one magnitude, as samples are and variables with units are not."""
    scales = np.sort(np.abs(np.nan_to_num(values)).mean(axis=0))
    return bool(scales[-1 - len(scales) // 5] <= MAX_SAMPLE_SCALE_RATIO * scales[len(scales) // 5])


def _has_dominant_row_variance(values: Array) -> bool:
    """Return whether the rows of `values` differ by orders of magnitude, as the abundances of genes do."""
    logs = np.log1p(np.nan_to_num(values).clip(min=0))
    return bool(logs.mean(axis=1).var() > max(MIN_ROW_LOG_VARIANCE, MIN_ROW_VARIANCE_SHARE * logs.var()))
