"""Three solvers for a centred dense matrix X of shape (n_samples, n_features).

Each computes the singular values and either U or V of X = U S Vᵀ. The other is a product with X, computed lazily.
"""

from dataclasses import dataclass

import numpy as np

from flagpca.maths.arrays import EPSILON, Array
from flagpca.maths.centring import SAFE_SUM_OF_SQUARES, CentredData
from flagpca.maths.linear_algebra import compute_eigenpairs, compute_gram, matmul, matvec
from flagpca.maths.model import Solver

# Squaring the data loses small components. An eigenvalue below this fraction of the largest is unreliable.
MIN_EIGENVALUE_RATIO = 1e-9
QR_ROWS = 4096


@dataclass(eq=False)
class PartialSVD:
    """The singular values of `centred`, with either its left or its right singular vectors as the rows of `vectors`."""

    centred: Array
    singular_values: Array
    vectors: Array

    def rotate(self, components: slice, rotation: Array) -> None:
        self.vectors[components] = matmul(rotation, self.vectors[components])

    def compute_norms(self, axis: int) -> Array:
        return np.asarray(np.sqrt(np.einsum(self.centred, [0, 1], self.centred, [0, 1], [1 - axis])))


class RightSVD(PartialSVD):
    """Holds the right singular vectors v, which are the loadings. The scores are X v."""

    def compute_loadings(self, components: slice) -> Array:
        return self.vectors[components]

    def compute_scores(self, components: slice) -> Array:
        return matmul(self.vectors[components], self.centred.T).T


class LeftSVD(PartialSVD):
    """Holds the left singular vectors u. The scores are u s, and the loadings are Xᵀu / s."""

    def compute_loadings(self, components: slice) -> Array:
        return matmul(self.vectors[components] / self.singular_values[components, None], self.centred)

    def compute_scores(self, components: slice) -> Array:
        return np.asarray(self.vectors[components].T * self.singular_values[components])


def solve_covariance(data: CentredData) -> Solver | None:
    """Decompose XᵀX, which is small if n_samples > n_features. Return None if that would lose components."""
    decomposition = _decompose_gram(data.rows.T, data.noise)
    return RightSVD(data.rows, *decomposition) if decomposition else None


def solve_gram(data: CentredData) -> Solver | None:
    """Decompose X Xᵀ, which is small if n_samples ≤ n_features. Return None if that would lose components."""
    decomposition = _decompose_gram(data.rows, data.noise)
    return LeftSVD(data.rows, *decomposition) if decomposition else None


def solve_svd(data: CentredData) -> Solver:
    """Compute the SVD of X, which is slower but does not square it. Drop components below the rounding error."""
    n_samples, n_features = data.rows.shape
    _, singular_values, loadings = np.linalg.svd(_reduce_by_qr(data.rows), full_matrices=False)
    noise = np.where(data.rows.any(axis=0), data.noise, 0) / singular_values[0]
    # Random errors of size e give singular values up to e (√n + √d). Each column's error is weighted by its loading.
    component_noise = np.linalg.norm(loadings * noise, axis=1)
    noise_floor = component_noise * np.sqrt(n_samples) + np.minimum(
        component_noise * np.sqrt(n_features), np.linalg.norm(noise)
    )
    is_significant = singular_values / singular_values[0] > np.maximum(
        max(n_samples, n_features) * EPSILON, noise_floor
    )
    is_significant[n_samples - 1 :] = False  # centring removes one dimension
    is_significant[0] = True
    return RightSVD(data.rows, singular_values[is_significant], loadings[is_significant])


def _reduce_by_qr(rows: Array) -> Array:
    """Return a matrix with the singular values and right singular vectors of `rows`, and few rows.

    For a tall X = Q R, this is R. It is computed blockwise, without a copy of X.
    """
    block_size = max(QR_ROWS, 4 * rows.shape[1])
    reduced = rows[:block_size]
    for start in range(block_size, len(rows), block_size):
        reduced = np.asarray(np.linalg.qr(np.vstack([reduced, rows[start : start + block_size]]), mode="r"))
    return reduced


def _decompose_gram(matrix: Array, noise: Array) -> tuple[Array, Array] | None:
    """Return the singular values and left singular vectors of `matrix`, or None if squaring it loses components."""
    lower_bound, upper_bound = SAFE_SUM_OF_SQUARES
    with np.errstate(over="ignore", invalid="ignore"):
        products = compute_gram(matrix)
        if not lower_bound < products.trace() < upper_bound:
            return None
    eigenvalues, vectors = compute_eigenpairs(products)
    rank = np.count_nonzero(eigenvalues > MIN_EIGENVALUE_RATIO * eigenvalues[0])
    singular_values = np.sqrt(eigenvalues[:rank])
    is_within_noise = singular_values[-1] <= noise.max() * np.sqrt(matrix.shape).sum()
    if is_within_noise or not _is_null_space_exact(matrix, vectors, singular_values):
        return None
    return singular_values, vectors[:rank]


def _is_null_space_exact(matrix: Array, vectors: Array, singular_values: Array) -> bool:
    """Return whether the `vectors` beyond the length of `singular_values` are orthogonal to the columns of `matrix`."""
    kept, dropped = np.split(vectors, [len(singular_values)])
    if not len(dropped):
        return True
    probe = (2 + np.cos(np.arange(len(dropped)))) @ dropped
    residual = matmul(probe[None], matrix)[0]
    # Rounding gives `probe` a small component along the `kept` vectors, so subtract its contribution.
    leakage = (kept @ matvec(matrix, residual) / singular_values**2) @ kept
    residual -= matmul(leakage[None], matrix)[0]
    return bool(np.linalg.norm(residual) <= max(matrix.shape) * EPSILON * singular_values[0])
