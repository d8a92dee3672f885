"""The solver for uint8 rows, such as images.

The rows stay uint8, an eighth of the size of float64, and the centred X is never stored. Their inner products are
integers, so X Xᵀ is exact.
"""

import numpy as np

from flagpca.maths.arrays import EPSILON, Array
from flagpca.maths.linear_algebra import centre_gram, compute_eigenpairs, compute_gram, matmul, matvec


class Uint8Solver:
    """The PCA of `rows / levels`, of shape (n, d).

    A caller may pass cached values of `rows @ rows.T` as `products`, and of the column sums as `total`.
    """

    def __init__(self, rows: Array, levels: int = 1, products: Array | None = None, total: Array | None = None):
        products = compute_gram(rows) if products is None else products
        self._rows, self._levels = rows, levels
        self.mean = (rows.sum(axis=0, dtype=np.uint32) if total is None else total) / (len(rows) * levels)
        self.gram = centre_gram(products) / levels**2
        self._mean_products = products.mean(axis=0) / levels**2  # each row's inner product with the mean
        # The last vector passed to `compute_row_products`, and its products with the rows.
        self._cached_query = np.zeros_like(self.mean), np.zeros(len(rows))
        values, vectors = compute_eigenpairs(self.gram)
        is_nonzero = values > len(rows) * EPSILON * (values[0] + products.max() / levels**2)
        self.singular_values: Array = np.sqrt(values[is_nonzero])
        self.eigenvectors = vectors[: len(self.singular_values)]  # (k, n), of X Xᵀ

    def compute_loadings(self, components: slice) -> Array:
        return self.combine_rows(self.eigenvectors[components] / self.singular_values[components, None])

    def compute_scores(self, components: slice) -> Array:
        return np.asarray(self.eigenvectors[components].T * self.singular_values[components])

    def rotate(self, components: slice, rotation: Array) -> None:
        self.eigenvectors[components] = matmul(rotation, self.eigenvectors[components])

    def compute_norms(self, axis: int) -> Array:
        if axis == 1:
            return np.asarray(np.sqrt(np.maximum(self.gram.diagonal(), 0)))
        n_samples, totals = len(self._rows), self._rows.sum(axis=0, dtype=float)
        squares = n_samples * np.einsum("ij,ij->j", self._rows, self._rows, dtype=float) - totals**2
        return np.asarray(np.sqrt(squares / n_samples) / self._levels)

    def combine_rows(self, weights: Array) -> Array:
        """Return `weights @ X`."""
        return np.asarray(matmul(weights / self._levels, self._rows) - weights.sum(axis=1)[:, None] * self.mean)

    def compute_row_rmse(self, n_components: int) -> Array:
        """Return the root-mean-square error of each row's reconstruction from `n_components` components."""
        return self.convert_to_rmse(
            self.gram.diagonal() - np.sum(self.compute_scores(slice(n_components)) ** 2, axis=1)
        )

    def convert_to_rmse(self, squares: Array) -> Array:
        """Convert the sums of squared errors `squares` to root-mean-square errors."""
        return np.asarray(np.sqrt(np.maximum(squares, 0) / len(self.mean)))

    def compute_row_products(self, vector: Array) -> Array:
        """Return `X @ (vector - mean)`."""
        last_vector, products = self._cached_query
        changed = np.flatnonzero(vector != last_vector)
        if len(changed) < len(vector) // 8:  # updating the cached products is then faster
            products = products + matvec(self._rows[:, changed], (vector - last_vector)[changed]) / self._levels
        else:
            products = matvec(self._rows, vector) / self._levels
        self._cached_query = vector.copy(), products
        centred_products = products - self._mean_products
        return np.asarray(centred_products - centred_products.mean())
