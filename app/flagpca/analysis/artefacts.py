"""Detects a first component that reflects the measurement, such as sequencing depth, and not the samples."""

from collections.abc import Iterator

import numpy as np

from flagpca.formatting import format_number
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_correlation
from flagpca.messages import analysis as messages
from flagpca.messages.message import Message
from flagpca.recipe.recipe import Recipe

MIN_SAMPLES = 5
MIN_VARIABLES = 20  # with fewer, PC1 often follows the total for real reasons
MIN_TOTAL_CORRELATION, MIN_MISSING_CORRELATION = 0.9, 0.7
MAX_VARIABLE_SHARE = 0.3  # of the total. A larger share suggests mixed units, whose sum means nothing
MAX_RESIDUAL_RATIO = 0.7  # of the multiplicative model to the additive one
MAX_MODEL_ROWS = 200


def detect_artefacts(values: Array, first_scores: Array, recipe: Recipe) -> Iterator[Message]:
    """Yield a note if `first_scores` correlate with the missing rates, or with the row totals, of the raw `values`."""
    if len(values) < MIN_SAMPLES:
        return
    totals = values.sum(axis=1)
    if np.isnan(totals).any():
        yield from detect_missingness_artefact(np.isnan(values).mean(axis=1), first_scores)
        totals = np.nansum(values, axis=1)
    if values.shape[1] < MIN_VARIABLES:
        return
    correlation = compute_correlation(totals, first_scores)
    if abs(correlation) < MIN_TOTAL_CORRELATION:
        return
    rows = np.nan_to_num(values[:: len(values) // MAX_MODEL_ROWS + 1])
    magnitudes = np.abs(rows).sum(axis=0)
    if magnitudes.max() >= MAX_VARIABLE_SHARE * magnitudes.sum():
        return
    can_normalize = not recipe.normalize and np.nanmin(values) >= 0
    template = messages.FOLLOWS_DEPTH if can_normalize and _is_multiplicative(rows) else messages.FOLLOWS_LEVEL
    yield template(correlation=format_number(correlation, 2))


def detect_missingness_artefact(missing_rates: Array, first_scores: Array) -> Iterator[Message]:
    """Yield a note if `first_scores` correlate with the samples' `missing_rates`."""
    if len(first_scores) < MIN_SAMPLES:
        return
    correlation = compute_correlation(missing_rates, first_scores)
    if abs(correlation) >= MIN_MISSING_CORRELATION:
        yield messages.FOLLOWS_MISSINGNESS(correlation=format_number(correlation, 2))


def _is_multiplicative(rows: Array) -> bool:
    """Return whether `rows` are multiples of one profile, as read counts are, and not shifts of it, as yields are."""
    profile, levels = rows.mean(axis=0), rows.mean(axis=1, keepdims=True)
    multiplicative_residual = np.abs(rows - profile * (levels / profile.mean())).sum()
    additive_residual = np.abs(rows - profile - (levels - profile.mean())).sum()
    return bool(multiplicative_residual < MAX_RESIDUAL_RATIO * additive_residual)
