"""Describes in sentences what each of the first components contrasts."""

import numpy as np

from flagpca.analysis.dataset import Dataset
from flagpca.formatting import format_count, format_list, format_number, format_percent
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_correlation, compute_eta_squared
from flagpca.samples.samples import MetadataColumn, take_rows

MAX_DESCRIBED_COMPONENTS = 3
MAX_LISTED_VARIABLES = 3
MIN_RELATIVE_LOADING = 0.5  # of the largest loading
MIN_R_SQUARED = 0.5  # adjusted, of a component on a metadata column


def describe_components(data: Dataset) -> list[str]:
    """Return a description of each of the first components of `data`."""
    descriptions = []
    for index, scores in enumerate(data.scores.T[:MAX_DESCRIBED_COMPONENTS]):
        if data.has_interpretable_variables:
            contrast = _describe_loadings(data.loadings[index], data.variables)
        else:
            contrast = _describe_extremes(data, scores)
        association = _describe_best_association(data, scores)
        descriptions.append(f"PC{index + 1} ({format_percent(data.ratios[index])}) {contrast}.{association}")
    return descriptions


def describe_suggested_count(component_count: int) -> str:
    if not component_count:
        return "Parallel analysis finds no component above noise."
    return f"Parallel analysis suggests {format_count(component_count, 'component')}."


def _describe_extremes(data: Dataset, scores: Array) -> str:
    """Name the groups with the lowest and highest mean of `scores`, or those samples if `data` has no groups."""
    if not data.samples.group:
        return f"runs from {data.labels[scores.argmin()]} to {data.labels[scores.argmax()]}"
    names, codes = data.samples.metadata[data.samples.group].factorize()
    codes = codes[: data.fitted_count]
    means = np.bincount(codes, scores) / np.bincount(codes)
    means = np.where([bool(name) for name in names[: len(means)]], means, 0)
    return f"runs from {names[means.argmin()]} to {names[means.argmax()]}"


def _describe_loadings(loadings: Array, variables: list[str]) -> str:
    """Name the `variables` with the largest positive and negative `loadings`."""
    magnitudes = np.abs(loadings)
    order = np.argsort(-magnitudes, kind="stable")
    large = order[magnitudes[order] >= MIN_RELATIVE_LOADING * magnitudes.max()]
    positive = take_rows(variables, large[loadings[large] > 0])
    negative = take_rows(variables, large[loadings[large] < 0])
    high, low = format_list(positive, MAX_LISTED_VARIABLES), format_list(negative, MAX_LISTED_VARIABLES)
    if positive and negative:
        return f"is high with {high}, and low with {low}"
    return f"is high with {high}" if positive else f"is low with {low}"


def _describe_best_association(data: Dataset, scores: Array) -> str:
    """Return a space and a sentence on the metadata column that best explains `scores`, or "" if none does well."""
    associations = [
        _measure_association(name, column, scores, is_group=name == data.samples.group)
        for name, column in data.samples.metadata.items()
    ]
    r_squared, sentence = max(associations, default=(0, ""))
    return f" {sentence}" if r_squared >= MIN_R_SQUARED else ""


def _measure_association(name: str, column: MetadataColumn, scores: Array, is_group: bool) -> tuple[float, str]:
    """Return the adjusted R² of `scores` on `column`, and a sentence that reports the association."""
    n_samples = len(scores)
    if column.numbers is not None and not is_group:
        correlation = compute_correlation(column.numbers[:n_samples], scores)
        adjusted = 1 - (1 - correlation**2) * (n_samples - 1) / max(n_samples - 2, 1)
        return adjusted, f"It correlates with “{name}” (r = {format_number(correlation, 2)})."
    codes = column.factorize()[1][:n_samples]
    n_groups = codes.max() + 1
    if 2 * n_groups > n_samples:
        return 0, ""
    eta_squared = compute_eta_squared(codes, scores)
    adjusted = 1 - (1 - eta_squared) * (n_samples - 1) / (n_samples - n_groups)
    return adjusted, f"The groups of “{name}” account for {format_percent(eta_squared)} of it."
