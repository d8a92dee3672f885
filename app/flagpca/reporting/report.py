"""The HTML report of an analysis, and the set of result files that accompanies it."""

from collections.abc import Iterator, Mapping

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.dataset import Dataset
from flagpca.analysis.interpretation import describe_components
from flagpca.drawing.marks import SHAPES
from flagpca.drawing.scene import WIDTHS, DataTable
from flagpca.drawing.svg import paint_svg_file
from flagpca.errors import InputError
from flagpca.figures.dataset import circle, contributions, encodings, loadings, outliers, score_map, scree
from flagpca.figures.dataset.current import DATASET, NOISE
from flagpca.lesson.markup import join_html, render_table, tag
from flagpca.lesson.printable import embed_scene, render_printable_page
from flagpca.lesson.state import State
from flagpca.maths import diagnostics
from flagpca.maths.arrays import Array
from flagpca.recipe.recipe import summarize_recipe
from flagpca.reporting.exports import export_all
from flagpca.reporting.summary import describe_dataset
from flagpca.samples.naming import NameIndex

FIGURES = {
    "map": ("The samples", score_map.draw_score_map),
    "scree": ("How many components", scree.draw_dataset_scree),
    "circle": ("The correlation circle", circle.draw_correlation_circle),
    "contributions": ("Contributions", contributions.draw_contributions),
    "loadings": ("Loadings", loadings.draw_loadings),
    "outliers": ("Outliers", outliers.draw_outliers),
}
TABLE_COMPONENT_COUNT = 3


def build_result_files(analysis: Analysis, settings: Mapping[str, str], is_strict: bool = True) -> dict[str, bytes]:
    """Return report.html, its figures as SVG files, and the exports of `analysis`, by file name.

    `settings` configure the figures, in the text form of a link. With `is_strict`, an unusable colour or shape column
    raises InputError. Otherwise it is ignored.
    """
    state, data = _create_state(analysis, settings), analysis.dataset
    if is_strict:
        _check_columns(state, data)
    files, sections = export_all(analysis), []
    for name, (title, draw) in FIGURES.items():
        if name != "circle" or data.has_correlation_circle:
            scene = draw(state, max(WIDTHS.values()))
            files[f"{name}.svg"] = paint_svg_file(scene).encode()
            sections.append(tag("section", tag("h2", title), embed_scene(scene)))
    body = (
        describe_dataset(data, "beside this report"),
        tag("p", "The recipe: ", tag("code", f"flagpca fit FILE {summarize_recipe(analysis.recipe)}")),
        tag("ul", *(tag("li", sentence) for sentence in describe_components(data))),
        *sections,
        *(join_html(tag("h2", title), render_table(table)) for title, table in _generate_tables(data)),
    )
    return files | {"report.html": render_printable_page(f"PCA of {data.title}", *body).encode()}


def _create_state(analysis: Analysis, settings: Mapping[str, str]) -> State:
    state = State([], {})
    state[DATASET], state[NOISE] = analysis.dataset, tuple(analysis.compute_noise())
    for name, text in settings.items():
        state.set_text(name, text)
    return state


def _check_columns(state: State, data: Dataset) -> None:
    """Raise InputError if the colour or shape column in `state` is not in `data`, or has too many groups for shapes."""
    for column in {state[encodings.COLOUR_BY], state[encodings.SHAPE_BY]} - {"", encodings.NO_COLUMN}:
        NameIndex(encodings.list_columns(data), "column").find(column)
    if (column := encodings.get_selected_column(state, encodings.SHAPE_BY)) and not encodings.get_shape_encoding(state):
        raise InputError(f"“{column}” cannot shape the points. That takes a column of at most {len(SHAPES)} groups.")


def _generate_tables(data: Dataset) -> Iterator[tuple[str, DataTable]]:
    """Yield the title and the content of each table of the report."""
    component_names = [f"PC{number}" for number in range(1, len(data.loadings) + 1)]
    leading = slice(TABLE_COMPONENT_COUNT)

    def make_headers(*prefixes: str) -> list[str]:
        return [f"{prefix} {name}".strip() for prefix in prefixes for name in component_names[leading]]

    headers = ["Component", "Eigenvalue", "Share, %", "Total, %"]
    percentages, totals = 100 * data.ratios, 100 * data.ratios.cumsum()
    yield "Components", _make_table(headers, component_names, data.eigenvalues, percentages, totals)

    if data.variables:
        order = np.argsort(-np.abs(data.loadings[0]), kind="stable")
        names = [data.variables[index] for index in order]
        correlations, shares = data.components.correlations[order, leading], 100 * data.loadings[leading, order].T ** 2
        yield "Variables", _make_table(["Variable", *make_headers("r with", "% of")], names, correlations, shares)
    if supplementary := data.correlate_supplementary():
        headers, correlations = ["Variable", *make_headers("r with")], np.array(list(supplementary.values()))
        yield "Supplementary variables", _make_table(headers, list(supplementary), correlations[:, leading])

    scores = data.components.scores[:, leading]
    cos2 = diagnostics.compute_cos2(scores, data.components.distances)
    fitted, projected = slice(data.fitted_count), slice(data.fitted_count, None)
    headers, shares = ["Sample", *make_headers("", "% of", "cos²")], diagnostics.compute_contributions(scores[fitted])
    yield "Samples", _make_table(headers, data.labels, scores[fitted], shares, cos2[fitted])
    if labels := data.samples.labels[projected]:
        headers = ["Sample", *make_headers("", "cos²")]
        yield "Projected samples", _make_table(headers, labels, scores[projected], cos2[projected])


def _make_table(headers: list[str], labels: list[str], *columns: Array) -> DataTable:
    """Return a table with a row for each of `labels`. Further rows of `columns` are omitted."""
    rows = np.column_stack(columns)
    return DataTable(headers, ((label, *row) for label, row in zip(labels, rows, strict=False)))
