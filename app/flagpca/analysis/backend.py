"""The steps of the pipeline that depend on the kind of data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from flagpca.analysis.analysis import Analysis, rescale_pixels
from flagpca.analysis.dataset import Components, Dataset
from flagpca.analysis.preprocessing import Imputation
from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.analysis.sample_selection import SampleSelection
from flagpca.maths.arrays import Array
from flagpca.maths.model import Model
from flagpca.messages.message import Note
from flagpca.readers.protocol import Reading
from flagpca.readers.sources import Progress, ignore_progress
from flagpca.samples.samples import Samples


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedData:
    """The selected samples after preprocessing. The first `fitted_count` are fitted, and the rest are projected."""

    title: str
    raw_samples: Samples
    fitted_count: int
    values: Array  # (n_samples, n_variables), not yet standardised
    variables: list[str]
    standardized: bool
    preparation: str  # the preprocessing steps, as a phrase
    notes: Sequence[Note] = ()
    imputation: Imputation | None = None

    @property
    def fitted_values(self) -> Array:
        return self.values[: self.fitted_count]

    @property
    def without_projected(self) -> PreparedData:
        return replace(self, raw_samples=self.raw_samples.take(np.arange(self.fitted_count)), values=self.fitted_values)


class Backend[R: Reading](ABC):
    """Analyses one `reading`. `pipeline.run_pipeline` calls the methods in their order here, so they may share state.

    A constructor may complete `recipe`, and explain that in `recipe_notes`, before samples are selected by it.
    """

    def __init__(self, reading: R, progress: Progress = ignore_progress):
        self.reading = reading
        self.progress = progress
        self.recipe = reading.recipe
        self.recipe_notes: list[Note] = []

    @abstractmethod
    def preprocess(self, selection: SampleSelection) -> PreparedData:
        """Transform all samples of `selection`, with parameters that are estimated from the fitted ones."""

    def fit_preview(self, data: PreparedData) -> Components | None:
        """Return the first two components of the fitted samples, or None unless that is much faster than `fit`."""
        return None

    @abstractmethod
    def fit(self, data: PreparedData) -> Model:
        """Return the PCA of the fitted samples of `data`."""

    def project(self, data: PreparedData, model: Model) -> tuple[Array, Array]:
        """Return the leading scores of the projected samples of `data`, and their distances from the mean."""
        values = rescale_pixels(data.values[data.fitted_count :])
        if not len(values):
            return np.empty((0, 0)), np.empty(0)
        distances = np.linalg.norm((values - model.mean) / model.scale, axis=1)
        return model.transform(values, MAX_RESULT_COMPONENTS), distances

    def diagnose(self, data: PreparedData, components: Components) -> list[Note]:
        """Return notes on anything that makes `components` misleading."""
        return []

    def specialize_dataset(self, dataset: Dataset) -> Dataset:
        """Return `dataset`, or a subclass with what the figures need for this kind of data."""
        return dataset

    def specialize_analysis(self, analysis: Analysis) -> Analysis:
        """Return `analysis`, or a subclass with what the result files need for this kind of data."""
        return analysis


def describe_preparation(steps: Sequence[str], standardized: bool) -> str:
    return ", ".join([*steps, "standardised" if standardized else "not standardised"])
