"""The diagnostics of one sample, and its values beside their reconstruction from the leading components."""

import numpy as np

from flagpca.analysis.dataset import Dataset
from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.drawing.scene import DataTable
from flagpca.figures.dataset.current import PREVIEW_DATASET, get_dataset
from flagpca.formatting import format_count, format_list, format_percent
from flagpca.lesson.markup import Html, join_html, render_table, tag
from flagpca.lesson.settings import define_integer
from flagpca.lesson.state import State
from flagpca.maths.diagnostics import compute_contributions, compute_cos2

KEPT_COUNT = define_integer("data-kept", 2, 1, MAX_RESULT_COMPONENTS)
MAX_LISTED_VARIABLES = 15


def get_kept_count(state: State) -> int:
    """Return the number of components kept, at most rank − 1 so that a residual remains."""
    return min(state[KEPT_COUNT], max(len(get_dataset(state).ratios) - 1, 1))


def render_sample_card(state: State, rows: tuple[int, ...]) -> Html:
    """Return the diagnostics of the selected sample, or nothing unless `rows` has exactly one."""
    if len(rows) != 1 or state[PREVIEW_DATASET]:
        return join_html()
    data, count, (row,) = get_dataset(state), get_kept_count(state), rows
    summary = tag("p", tag("b", data.samples.labels[row]), _describe_sample(data, row, count))
    if not (data.variables and data.samples.values.size):
        return summary
    return join_html(summary, render_table(_compare_reconstruction(data, row, count)))


def _describe_sample(data: Dataset, row: int, component_count: int) -> str:
    """Return the cos² of the sample `row` and its contributions to the first `component_count` components."""
    components = data.components
    cos2 = compute_cos2(components.scores[[row], :component_count], components.distances[[row]]).sum()
    subspace = format_count(component_count, "component")
    text = f": {format_percent(cos2)} of its squared distance from the mean (cos²) lies in {subspace}."
    if row < data.fitted_count:
        shares = compute_contributions(data.scores[:, :component_count])[row] / 100
        contributions = [f"{format_percent(share)} to PC{number}" for number, share in enumerate(shares, 1)]
        text += f" It contributes {format_list(contributions, 4)}."
    return text


def _compare_reconstruction(data: Dataset, row: int, component_count: int) -> DataTable:
    """Tabulate the values of the sample `row` and their reconstruction: all of them, or those with most error."""
    components, values = data.components, data.samples.values[row]
    centred = components.scores[row, :component_count] @ components.loadings[:component_count]
    reconstruction = components.mean + centred * components.scale
    if len(values) > MAX_LISTED_VARIABLES:
        errors = np.abs(values - reconstruction) / components.scale
        indices = np.argsort(-errors, kind="stable")[:MAX_LISTED_VARIABLES].tolist()
        title = f"The {MAX_LISTED_VARIABLES} worst fits"
    else:
        indices, title = list(range(len(values))), "Variable"
    rows = ((data.variables[index], values[index], reconstruction[index], components.mean[index]) for index in indices)
    return DataTable([title, "Value", "Rebuilt", "Mean"], rows)
