"""The result of the pipeline, which `flagpca.analyse` returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from flagpca.analysis.dataset import Dataset
from flagpca.analysis.preprocessing import FilledValue, Imputation
from flagpca.maths.arrays import Array
from flagpca.maths.model import Model
from flagpca.maths.parallel_analysis import ParallelAnalysis, count_significant_components
from flagpca.messages.notes import split_note
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples
from flagpca.samples.vectors import LEVELS


@dataclass(frozen=True, eq=False)
class Analysis:
    """The `dataset` that figures draw, with the full model and the inputs that result files need."""

    dataset: Dataset
    model: Model
    raw_samples: Samples  # before preprocessing, with the fitted ones first
    prepared: Array  # their values after preprocessing; for images, their bytes
    recipe: Recipe  # with every decision made
    input_paths: list[Path] = field(default_factory=list, kw_only=True)  # absolute; never overwritten by results
    imputation: Imputation | None = field(default=None, kw_only=True)

    @property
    def rows(self) -> Array:
        """The preprocessed matrix of the fitted samples."""
        return self.prepared[: self.dataset.fitted_count]

    @property
    def labels(self) -> list[str]:
        return self.dataset.labels

    @property
    def groups(self) -> list[str]:
        return self.dataset.groups

    @property
    def variables(self) -> list[str]:
        return self.dataset.variables

    @property
    def notes(self) -> list[str]:
        return list(map(str, self.dataset.notes))

    @property
    def note_items(self) -> dict[str, list[str]]:
        """The complete list of each note that has one, such as the samples left out for a reason, by its heading."""
        return {heading: items for heading, items in map(split_note, self.dataset.notes) if items}

    @property
    def filled_values(self) -> list[FilledValue]:
        return self.imputation.list_values(self.raw_samples) if self.imputation else []

    @property
    def explained_variance_ratio(self) -> Array:
        return self.dataset.ratios

    @property
    def eigenvalues(self) -> Array:
        return self.dataset.eigenvalues

    @property
    def scores(self) -> Array:
        """The scores on the first ten components. `model` has all of them."""
        return self.dataset.scores

    @property
    def projected(self) -> Any:
        return self.dataset.to_result().get("projected")

    @property
    def supplementary(self) -> Any:
        return self.dataset.to_result().get("supplementary")

    @property
    def suggested_components(self) -> int | None:
        """The number of components above noise, or None without a parallel analysis."""
        thresholds = self.compute_noise()
        return count_significant_components(thresholds, self.dataset.ratios) if len(thresholds) else None

    @property
    def parallel_analysis(self) -> ParallelAnalysis | None:
        """The shuffles of `rows`, which can be run one at a time. None if they do not apply to this kind of data."""
        return self._parallel_analysis

    def compute_noise(self) -> Array:
        """Finish any parallel analysis, and return the explained variance ratios that noise would reach."""
        return self.parallel_analysis.compute_noise_thresholds() if self.parallel_analysis else np.empty(0)

    def __getitem__(self, key: str) -> Any:
        """Return the value of `key` in the JSON of `flagpca fit`."""
        return self.dataset.to_result()[key]

    @cached_property
    def _parallel_analysis(self) -> ParallelAnalysis:
        n_samples, n_variables = self.rows.shape
        if self.dataset.images and n_samples <= n_variables:  # bytes are shuffled without conversion
            return ParallelAnalysis(self.rows)
        centred = rescale_pixels(self.rows) - self.model.mean
        centred /= self.model.scale
        return ParallelAnalysis(centred)


def rescale_pixels(values: Array) -> Array:
    """Return `values` in the range 0 to 1 if they are bytes, and unchanged otherwise."""
    return values / LEVELS if values.dtype == np.uint8 else values
