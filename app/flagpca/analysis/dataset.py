"""The part of an analysis that figures need, which is small enough to send between workers."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple, override

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS, build_result
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_correlation
from flagpca.maths.model import Model
from flagpca.messages import analysis as messages
from flagpca.messages.message import Note
from flagpca.samples.gallery import Gallery, ImageSample
from flagpca.samples.genome import Genome
from flagpca.samples.samples import Samples

MAX_CELL_VALUES = 5_000_000  # the size of the largest matrix that a dataset keeps for code cells


class Components(NamedTuple):
    """The leading j ≤ 10 of k components, in d variables. The n samples are the fitted ones, and then the projected."""

    ratios: Array  # (k,)
    scores: Array  # (n, j)
    loadings: Array  # (j, d)
    # These are empty in a preview.
    variances: Array = np.empty(0)  # (k,)
    distances: Array = np.empty(0)  # (n,), from the mean
    correlations: Array = np.empty((0, 0))  # (d, j)
    mean: Array = np.empty(0)  # (d,)
    scale: Array = np.empty(0)  # (d,)

    @classmethod
    def from_model(cls, model: Model, projected_scores: Array, projected_distances: Array) -> Components:
        scores, loadings = model.leading(MAX_RESULT_COMPONENTS)
        return cls(
            model.explained_variance_ratio,
            np.vstack([scores, projected_scores]) if len(projected_scores) else scores,
            loadings,
            model.explained_variance,
            np.append(model.distances, projected_distances),
            model.compute_correlations(MAX_RESULT_COMPONENTS),
            model.mean,
            model.scale,
        )


class Origin(NamedTuple):
    """Which files a dataset was read from. The pipeline leaves it at its default, which marks the data as private."""

    upload_id: int = 0  # stays the same while only the recipe changes
    example: str = ""  # the example's name in links; empty for a user's files
    example_options: str = ""  # the example's recipe in links, if it is not the lecturer's


@dataclass(frozen=True, eq=False)
class Dataset:
    """The PCA of a table. Subclasses override the properties that differ, so that callers need not test the type."""

    kind: ClassVar[str] = "tables"  # the value of `only=` for the figures that apply
    has_correlation_circle: ClassVar[bool] = True

    title: str
    samples: Samples  # the fitted ones first, with preprocessed values, or none above MAX_CELL_VALUES
    fitted_count: int
    components: Components
    standardized: bool
    preparation: str  # the preprocessing steps, as a phrase
    notes: list[Note]
    origin: Origin = field(default=Origin(), kw_only=True)

    @property
    def variables(self) -> list[str]:
        """The names of the variables. Pixels have none."""
        return self.samples.variables

    @cached_property
    def variable_names(self) -> list[str]:
        """`variables`, or generated names for pixels."""
        indices = range(self.loadings.shape[1])
        return self.variables or [f"pixel {index // 3 + 1} {'RGB'[index % 3]}" for index in indices]

    @property
    def has_interpretable_variables(self) -> bool:
        """Whether it is informative to list single variables or draw them as arrows, unlike pixels or variants."""
        return bool(self.variables)

    @property
    def has_unit_variances(self) -> bool:
        """Whether each variable has variance 1, as Kaiser's criterion requires."""
        return self.standardized

    @property
    def images(self) -> list[ImageSample]:
        """An image with a unique label for each of `samples`, or none."""
        return []

    @property
    def rank(self) -> int | None:
        """The rank of the centred matrix, or None if only the leading components were computed."""
        return len(self.ratios)

    @property
    def ratios(self) -> Array:
        """The explained variance ratios."""
        return self.components.ratios

    @property
    def eigenvalues(self) -> Array:
        return self.components.variances

    @property
    def loadings(self) -> Array:
        return self.components.loadings

    @property
    def labels(self) -> list[str]:
        """The labels of the fitted samples. `groups` and `scores` also omit the projected ones."""
        return self.samples.labels[: self.fitted_count]

    @property
    def groups(self) -> list[str]:
        return self.samples.groups[: self.fitted_count]

    @property
    def scores(self) -> Array:
        return self.components.scores[: self.fitted_count]

    @property
    def variable_notes(self) -> list[Note]:
        return [messages.VARIABLES(items=self.variables)] if self.has_interpretable_variables else []

    @property
    def all_notes(self) -> list[Note]:
        return [*self.notes, *self.variable_notes]

    def correlate_supplementary(self) -> dict[str, Array]:
        """Return the correlations of each numeric supplementary variable with the components."""
        correlations = {}
        for name in self.samples.supplementary:
            if (numbers := self.samples.metadata[name].numbers) is not None:
                fitted = numbers[: self.fitted_count]
                correlations[name] = np.array([compute_correlation(fitted, scores) for scores in self.scores.T])
        return correlations

    def to_result(self) -> dict[str, object]:
        """Return the dictionary that `flagpca fit --json` prints."""
        result = build_result(self.labels, self.ratios, self.scores) | {"eigenvalues": self.eigenvalues}
        if self.variables:
            result["variables"] = self.variables
        if labels := self.samples.labels[self.fitted_count :]:
            result["projected"] = {"labels": labels, "scores": self.components.scores[self.fitted_count :]}
        if by_name := self.correlate_supplementary():
            result["supplementary"] = {"variables": list(by_name), "correlations": np.array([*by_name.values()])}
        return result


@dataclass(frozen=True, eq=False)
class ImageDataset(Dataset):
    kind = "images"
    has_correlation_circle = False

    gallery: Gallery  # of the fitted images
    projected_images: list[ImageSample]

    @property
    @override
    def images(self) -> list[ImageSample]:
        return [*self.gallery.samples, *self.projected_images]


@dataclass(frozen=True, eq=False)
class GenotypeDataset(Dataset):
    kind = "genotypes"
    has_correlation_circle = False

    genome: Genome

    @property
    @override
    def has_interpretable_variables(self) -> bool:
        return False

    @property
    @override
    def has_unit_variances(self) -> bool:
        return False

    @property
    @override
    def rank(self) -> None:
        return None

    @property
    @override
    def eigenvalues(self) -> Array:
        """For m variants, the eigenvalues of X Xᵀ / m, as plink2 reports them."""
        return np.asarray(self.components.variances * (self.fitted_count - 1) / len(self.variables))
