"""A dataset's PCA in words: HTML for the page and the report, and plain text for a terminal."""

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.dataset import Dataset
from flagpca.analysis.interpretation import describe_components, describe_suggested_count
from flagpca.formatting import format_count, format_number, format_percent, replace_unprintable, truncate
from flagpca.lesson.markup import Html, join_html, tag
from flagpca.messages.notes import summarize_notes
from flagpca.recipe.recipe import summarize_recipe

MAX_NAME_LENGTH, MAX_SUPPLEMENTARY = 40, 5


def describe_dataset(data: Dataset, download: str) -> Html:
    """Return the size of `data` and its notes. `download` says where the result files are."""
    shape = f"{format_count(len(data.labels), 'sample')} of {format_count(data.loadings.shape[1], 'variable')}"
    if projected := len(data.samples.labels) - data.fitted_count:
        shape += f", with {projected:,} more projected"
    holding = "Two components hold" if len(data.ratios) > 1 else "One component holds"
    line = f": {shape}, {data.preparation}. {holding} {format_percent(data.ratios[:2].sum())} of the variance."
    notes = tag("ul", *(tag("li", note) for note in summarize_notes(data.all_notes, download)))
    return join_html(tag("p", tag("b", data.title), line), notes)


def describe_inputs(analysis: Analysis) -> list[str]:
    """Return lines that state what `analysis` used and excluded, and its recipe."""
    notes = summarize_notes([*analysis.dataset.variable_notes, *analysis.dataset.notes], "`--out DIR` writes it")
    return list(map(replace_unprintable, [*notes, f"Read with: {summarize_recipe(analysis.recipe)}"]))


def format_summary(analysis: Analysis) -> str:
    """Return the text that `flagpca fit` prints for `analysis`."""
    data = analysis.dataset
    shape = f"{format_count(data.fitted_count, 'sample')} × {format_count(data.loadings.shape[1], 'variable')}"
    rank = "" if data.rank is None else f", rank {data.rank}"
    lines = [f"{data.title}: {shape}, {data.preparation}{rank}", *describe_inputs(analysis), ""]
    lines += _format_component_table(data)
    lines += ["", *map(truncate, describe_components(data))]
    if analysis.suggested_components is not None:
        lines.append(describe_suggested_count(analysis.suggested_components))
    lines += _describe_supplementary(data)
    return "\n".join(map(replace_unprintable, lines))


def _format_component_table(data: Dataset) -> list[str]:
    """Return a header, and a line for each component with its variance and its largest loadings or extreme samples."""
    lines = [f"{'':5}{'Variance':>9}{'Total':>9}   {'Largest loadings' if data.variables else 'From … to'}"]
    for index, (loadings, scores) in enumerate(zip(data.loadings, data.scores.T, strict=True)):
        if data.variables:
            largest = np.argsort(-np.abs(loadings), kind="stable")[:3]
            details = ", ".join(
                f"{truncate(data.variables[variable], MAX_NAME_LENGTH)} {format_number(loadings[variable], 2)}"
                for variable in largest
            )
        else:
            details = f"{data.labels[scores.argmin()]} … {data.labels[scores.argmax()]}"
        lines.append(f"PC{index + 1:<3}{data.ratios[index]:9.1%}{data.ratios[: index + 1].sum():9.1%}   {details}")
    return lines


def _describe_supplementary(data: Dataset) -> list[str]:
    supplementary = list(data.correlate_supplementary().items())
    lines = []
    for name, correlations in supplementary[:MAX_SUPPLEMENTARY]:
        leading = ", ".join(f"PC{number} {format_number(r, 2)}" for number, r in enumerate(correlations[:3], 1))
        lines.append(f"“{name}” is supplementary. Its correlations: {leading}.")
    if len(supplementary) > MAX_SUPPLEMENTARY:
        lines.append(f"All {len(supplementary):,} supplementary variables are in correlations.csv.")
    return lines
