"""The pipeline's backend for images, whose pixels stay bytes."""

from typing import override

from flagpca.analysis.analysis import rescale_pixels
from flagpca.analysis.backend import Backend, PreparedData, describe_preparation
from flagpca.analysis.dataset import Components, Dataset, ImageDataset
from flagpca.analysis.sample_selection import SampleSelection
from flagpca.formatting import format_count
from flagpca.maths.model import Model
from flagpca.maths.pca import fit
from flagpca.maths.solvers.subspace import compute_leading_components
from flagpca.readers.images.reader import ImageReading
from flagpca.samples.gallery import Gallery, ImageSample
from flagpca.samples.vectors import LEVELS

MIN_PREVIEW_IMAGES = 600  # from this count, two components take much less time than all


class ImageBackend(Backend[ImageReading]):
    _images: list[ImageSample]  # the selected ones
    _gallery: Gallery | None = None  # set by `fit`, unless the pixels are standardised

    @override
    def preprocess(self, selection: SampleSelection) -> PreparedData:
        self._images = [self.reading.images[index] for index in selection.indices]
        height, width, _ = self._images[0].bitmap.pixels.shape
        standardized = bool(self.recipe.standardize)
        return PreparedData(
            title=f"{format_count(selection.fitted_count, 'image')} at {width} × {height} pixels",
            raw_samples=selection.samples,
            fitted_count=selection.fitted_count,
            values=selection.samples.values,
            variables=[],
            standardized=standardized,
            preparation=describe_preparation([], standardized),
        )

    @override
    def fit_preview(self, data: PreparedData) -> Components | None:
        has_projected = data.fitted_count < len(data.values)
        if data.standardized or has_projected or data.fitted_count < MIN_PREVIEW_IMAGES:
            return None
        if leading := compute_leading_components(data.fitted_values, 2, data.fitted_count // 20):
            ratios, scores, loadings = leading
            return Components(ratios, scores / LEVELS, loadings)
        return None

    @override
    def fit(self, data: PreparedData) -> Model:
        if data.standardized:
            return fit(rescale_pixels(data.fitted_values), standardize=True)
        self._gallery = Gallery(self._images[: data.fitted_count], data.fitted_values)
        return self._gallery.model

    @override
    def specialize_dataset(self, dataset: Dataset) -> Dataset:
        if self._gallery is None:  # a preview and standardised pixels are drawn like a table
            return dataset
        projected_images = self._images[dataset.fitted_count :]
        return ImageDataset(**vars(dataset), gallery=self._gallery, projected_images=projected_images)
