"""Images of equal size and their PCA."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.linear_algebra import matvec
from flagpca.maths.model import select_columns
from flagpca.maths.pca import fit_uint8
from flagpca.maths.solvers.uint8 import Uint8Solver
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.vectors import LEVELS, from_vector, to_vector


@dataclass(frozen=True, eq=False)
class ImageSample:
    label: str
    name: str
    group: str
    bitmap: Bitmap

    @property
    def vector(self) -> Array:
        return to_vector(self.bitmap.pixels)


def stack_pixels(samples: Sequence[ImageSample]) -> Array:
    """Return a uint8 matrix with the pixels of each of `samples` as a row."""
    return np.array([sample.bitmap.pixels.ravel() for sample in samples])


class Gallery:
    """The PCA of n images, whose bytes are `rows` (n, d).

    A caller that has cached their inner products (n, n) or their sum (d,) passes them as `products` and `total`.
    """

    def __init__(
        self, samples: Sequence[ImageSample], rows: Array, products: Array | None = None, total: Array | None = None
    ):
        self.samples = samples
        self.labels = [sample.label for sample in samples]
        self.bitmaps = [sample.bitmap for sample in samples]
        self.shape = self.bitmaps[0].pixels.shape
        self.aspect = self.shape[1] / self.shape[0]
        self.rows = rows
        self.solver = Uint8Solver(rows, LEVELS, products, total)
        self.mean, self.gram = self.solver.mean, self.solver.gram
        self.model = fit_uint8(self.solver)

    def compute_scores(self, axes: Sequence[int] = (0, 1)) -> Array:
        """Return the scores of the images on the components `axes`, of shape (n, len(axes))."""
        return select_columns(self.model.leading(max(axes) + 1)[0], axes)

    def project(self, vector: Array, axes: Sequence[int] = (0, 1)) -> Array:
        """Return the scores of the image `vector` on the components `axes`."""
        loadings = self.model.compute_loadings(max(axes) + 1)
        return select_columns(matvec(loadings, vector - self.mean)[None], axes).ravel()

    def predict(self, scores: Sequence[float] | Array) -> Array:
        """Return the image vector with the leading `scores`, and zero on the other components."""
        return np.asarray(self.model.inverse_transform([scores[: self.model.rank]])[0])

    def to_bitmap(self, vector: Array) -> Bitmap:
        return Bitmap(from_vector(vector, self.shape))
