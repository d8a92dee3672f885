"""Chooses the default preparation. In raw counts, the first component would be the depth of sequencing."""

from dataclasses import replace
from typing import Any

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Message
from flagpca.readers.tables import patterns
from flagpca.readers.tables.cells import sample_indices
from flagpca.readers.tables.numerals import read_cells
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples

MIN_FEATURES, TOP_FEATURES, MAX_SAMPLED_ROWS = 100, 500, 50
MIN_LARGEST_COUNT = 20
MAX_LOG_VALUE = 100  # values above this are not yet logarithms
MIN_SKEW = 5  # the mean of the most abundant tenth of the features, relative to the median feature
MIN_INTEGER_SHARE = 0.5  # of estimated counts
EXPRESSION_PROFILES = ("geo", "gct")
COUNT_PROFILES = ("featurecounts", "qiime", "tximport")


def infer_preparation(samples: Samples, recipe: Recipe) -> tuple[Recipe, list[Message]]:
    """Return `recipe` with each step of preparation decided, and a note if the defaults for counts apply."""
    notes = []
    defaults: dict[str, Any] = {"standardize": True}
    if len(samples.variables) >= MIN_FEATURES and (recipe.normalize, recipe.log) != (False, False):
        values = np.nan_to_num(samples.values[sample_indices(len(samples.values), MAX_SAMPLED_ROWS)])
        if _is_count_matrix(values, samples.variables, recipe):
            defaults = {"normalize": True, "log": True, "top": TOP_FEATURES, "standardize": False}
            if any(getattr(recipe, key) is None for key in defaults):
                notes.append(messages.COUNTS_DETECTED(feature_count=TOP_FEATURES))
        elif recipe.profile in EXPRESSION_PROFILES:
            defaults = {"log": bool(values.min() >= 0 and values.max() > MAX_LOG_VALUE), "standardize": False}
    return replace(recipe, **{key: value for key, value in defaults.items() if getattr(recipe, key) is None}), notes


def _is_count_matrix(values: Array, names: list[str], recipe: Recipe) -> bool:
    """Return whether `values` are counts of reads, estimates of those, or transcripts per million."""
    if values.min() < 0 or recipe.profile in ("maxquant", "diann"):
        return False
    if recipe.profile in COUNT_PROFILES:
        return bool(values.max() >= MIN_LARGEST_COUNT)
    means = np.sort(values.mean(axis=0))
    is_skewed = means[-len(means) // 10 :].mean() > MIN_SKEW * means[len(means) // 2]
    are_genes = patterns.match_majority(patterns.GENE_SYMBOL, names, 0.5)
    if (values % 1).any():
        is_tpm = np.allclose(values.sum(axis=1), 1e6, rtol=0.01)
        are_estimates = np.mean(values % 1 == 0) >= MIN_INTEGER_SHARE and recipe.transpose
        are_transcripts = are_genes or patterns.match_majority(patterns.TRANSCRIPT_ID, names) or is_tpm or are_estimates
        return bool(is_skewed and values.max() > MAX_LOG_VALUE and are_transcripts)
    axis = read_cells(names[:MIN_FEATURES], ".")[0]
    is_spectrum = np.ptp(np.diff(axis)) < abs(axis[1] - axis[0]) and axis[0] > 1
    are_features = patterns.match_majority(patterns.FEATURE_ID, names) or (
        is_skewed and (recipe.transpose or are_genes)
    )
    return bool(values.max() >= MIN_LARGEST_COUNT and are_features and not is_spectrum)
