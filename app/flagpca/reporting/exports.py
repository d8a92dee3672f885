"""The result files of an analysis. Each has an exporter: a function from the analysis to the content."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from io import BytesIO

import numpy as np

from flagpca.analysis.analysis import Analysis, rescale_pixels
from flagpca.analysis.dataset import GenotypeDataset
from flagpca.errors import InputError
from flagpca.maths import diagnostics
from flagpca.maths.arrays import Array
from flagpca.messages.notes import split_note
from flagpca.reporting import genotype_exports
from flagpca.reporting.script import write_script

type Exporter = Callable[[Analysis], bytes]

EXACT, ROUNDED = "%r", "%.12g"  # the last digits of a result are rounding error, and are the slowest to format


def export(analysis: Analysis, name: str) -> bytes:
    """Return the content of the result file `name`. Raise InputError if `analysis` has no such file."""
    exporters = _select_exporters(analysis)
    if name not in exporters:
        raise InputError(f"There is no result file called “{name}”. The files are {', '.join(exporters)}.")
    return exporters[name](analysis)


def export_all(analysis: Analysis) -> dict[str, bytes]:
    """Return the content of every result file of `analysis`, by file name."""
    return {name: exporter(analysis) for name, exporter in _select_exporters(analysis).items()}


def _select_exporters(analysis: Analysis) -> dict[str, Exporter]:
    exporters = EXPORTERS | ({"filled.csv": _export_filled_values} if analysis.imputation else {})
    return exporters | (GENOTYPE_EXPORTERS if isinstance(analysis.dataset, GenotypeDataset) else MATRIX_EXPORTERS)


def _export_scores(analysis: Analysis) -> bytes:
    model = analysis.model
    projected = analysis.prepared[analysis.dataset.fitted_count :]
    scores = [*model.scores, *model.transform(rescale_pixels(projected))]
    return _format_csv(_get_sample_columns(analysis), _list_component_names(model.rank), scores)


def _export_genotype_scores(analysis: Analysis) -> bytes:
    scores = analysis.dataset.components.scores
    return _format_csv(_get_sample_columns(analysis), _list_component_names(analysis.model.rank), scores)


def _export_loadings(analysis: Analysis) -> bytes:
    data, model = analysis.dataset, analysis.model
    text_columns = {"variable": data.variable_names}
    if isinstance(data, GenotypeDataset):
        genome = data.genome
        text_columns = {"variant": data.variable_names, "counted allele": genome.alleles}
        if genome.chromosomes:
            text_columns["chromosome"] = [genome.chromosomes[index] for index in genome.chromosome_indices.tolist()]
            text_columns["position"] = list(map(str, genome.positions.tolist()))
    return _format_csv(text_columns, _list_component_names(model.rank), model.components.T)


def _export_variances(analysis: Analysis) -> bytes:
    data, model = analysis.dataset, analysis.model
    shares = {"share": model.explained_variance_ratio, "cumulative share": model.explained_variance_ratio.cumsum()}
    if isinstance(data, GenotypeDataset):  # the eigenvalues of genotypes are not the variances of the scores
        columns = {"eigenvalue": data.eigenvalues, **shares, "variance": model.explained_variance}
    else:
        columns = {"variance": model.explained_variance, **shares}
    rows = np.column_stack(list(columns.values()))
    return _format_csv({"component": _list_component_names(model.rank)}, list(columns), rows)


def _export_contributions(analysis: Analysis) -> bytes:
    data = analysis.dataset
    contributions = diagnostics.compute_contributions(data.scores)
    return _format_csv({"label": data.labels}, _list_component_names(len(data.loadings)), contributions)


def _export_cos2(analysis: Analysis) -> bytes:
    data = analysis.dataset
    cos2 = diagnostics.compute_cos2(data.components.scores, data.components.distances)
    return _format_csv(_get_sample_columns(analysis), _list_component_names(len(data.loadings)), cos2)


def _export_correlations(analysis: Analysis) -> bytes:
    data = analysis.dataset
    supplementary = data.correlate_supplementary()
    text_columns = {
        "variable": [*data.variable_names, *supplementary],
        "role": ["fitted"] * len(data.variable_names) + ["supplementary"] * len(supplementary),
    }
    rows = [*data.components.correlations, *supplementary.values()]
    return _format_csv(text_columns, _list_component_names(len(data.loadings)), rows)


def _export_filled_values(analysis: Analysis) -> bytes:
    labels, variables, values = map(list, zip(*analysis.filled_values, strict=True))
    return _format_csv({"label": labels, "variable": variables}, ["value"], np.array(values)[:, None])


def _export_data(analysis: Analysis) -> bytes:
    """Return the values as they were read, before preprocessing, followed by the supplementary variables."""
    data, samples = analysis.dataset, analysis.raw_samples
    supplementary_names = list(data.correlate_supplementary())
    rows: Iterable[Array] = map(rescale_pixels, samples.values)
    if supplementary_names:
        supplementary_rows = np.array([samples.metadata[name].numbers for name in supplementary_names]).T
        rows = map(np.append, rows, supplementary_rows, strict=True)
    is_short = samples.values.dtype == np.uint8 and not supplementary_names  # a byte / 256 has at most eight digits
    headers = [*(samples.variables or data.variable_names), *supplementary_names]
    return _format_csv(_get_sample_columns(analysis), headers, rows, ROUNDED if is_short else EXACT)


def _export_script(analysis: Analysis) -> bytes:
    return write_script(analysis, len(_get_sample_columns(analysis))).encode()


def _export_recipe(analysis: Analysis) -> bytes:
    return f"{analysis.recipe}\n".encode()


def _export_notes(analysis: Analysis) -> bytes:
    """Return a CSV file with a row for each note, or for each item of a note's list."""
    rows = [("note", "item")]
    for note in analysis.dataset.all_notes:
        heading, items = split_note(note)
        rows += [(heading, item) for item in items or [""]]
    return "".join(f"{_quote_text(note)},{_quote_text(item)}\r\n" for note, item in rows).encode("utf-8-sig")


EXPORTERS: dict[str, Exporter] = {
    "scores.csv": _export_scores,
    "loadings.csv": _export_loadings,
    "variances.csv": _export_variances,
    "contributions.csv": _export_contributions,
    "cos2.csv": _export_cos2,
    "correlations.csv": _export_correlations,
    "notes.csv": _export_notes,
    "recipe.txt": _export_recipe,
}
# Tables and images add the first of these to EXPORTERS, and genotypes the second.
MATRIX_EXPORTERS: dict[str, Exporter] = {"data.csv": _export_data, "reproduce.py": _export_script}
GENOTYPE_EXPORTERS: dict[str, Exporter] = {
    "scores.csv": _export_genotype_scores,
    "data.bed": genotype_exports.export_bed,
    "data.bim": genotype_exports.export_bim,
    "data.fam": genotype_exports.export_fam,
    "reproduce.py": genotype_exports.export_script,
}


def _list_component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


def _get_sample_columns(analysis: Analysis) -> dict[str, list[str]]:
    """Return the text columns that identify each sample: its label and, if they apply, its group and its role."""
    samples, fitted_count = analysis.raw_samples, analysis.dataset.fitted_count
    columns = {"label": samples.labels}
    if samples.groups:
        columns["group"] = samples.groups
    if projected_count := len(samples.labels) - fitted_count:
        columns["role"] = ["fitted"] * fitted_count + ["projected"] * projected_count
    return columns


def _format_csv(
    text_columns: Mapping[str, list[str]],
    headers: Sequence[str],
    rows: Array | Iterable[Array],
    number_format: str = ROUNDED,
) -> bytes:
    """Return a CSV file of `text_columns`, followed by the numbers in `rows` under `headers`."""
    # Formatting numbers takes nearly all of the time, so each row is formatted in one step.
    template = ",".join(["%s"] * len(text_columns) + [number_format] * len(headers)) + "\r\n"
    header_line = ",".join(map(_quote_text, [*text_columns, *headers])) + "\r\n"
    file = BytesIO()
    file.write(header_line.encode("utf-8-sig"))  # Excel needs the byte order mark to detect UTF-8
    quoted_columns = (map(_quote_text, column) for column in text_columns.values())
    for *texts, row in zip(*quoted_columns, rows, strict=True):
        file.write((template % (*texts, *row.tolist())).encode())
    return file.getvalue()


def _quote_text(text: str) -> str:
    """Return `text` as a quoted CSV field, with a leading apostrophe if a spreadsheet would run it as a formula.

    Quoting is unconditional, so that a spreadsheet that splits at semicolons cannot find a formula inside a field.
    """
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return '"' + "'" * is_formula + text.replace('"', '""') + '"'
