"""An iterative solver for the leading components of many samples.

The block Lanczos method builds a Krylov subspace by repeated multiplication with X Xᵀ, and solves the small
eigenproblem projected onto it. X Xᵀ itself is never formed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.conventions import signs
from flagpca.maths.linear_algebra import compute_eigenpairs, compute_inner_products, matmul, multiply_by_gram

TOLERANCE = 1e-9  # of the residual norm, relative to the largest eigenvalue


class Eigenpairs(NamedTuple):
    values: Array  # (n_components,), in descending order
    vectors: Array  # (n_components, n_samples)
    has_converged: bool = True


def run_block_lanczos(
    multiply: Callable[[Array], Array],
    size: int,
    n_components: int,
    block_size: int,
    max_iterations: int,
    tolerance: float = TOLERANCE,
) -> Eigenpairs:
    """Return the leading `n_components` eigenpairs of a symmetric matrix of shape (size, size).

    `multiply` applies the matrix to `block_size` row vectors, each of which sums to zero.
    """
    basis = images = np.empty((0, size))
    # A deterministic pseudo-random start.
    block = np.sin(np.outer(np.arange(1, block_size + 1), np.arange(size) ** 2.0))
    projected, next_check_size = np.zeros((0, 0)), float(n_components)
    for remaining_iterations in reversed(range(min(max_iterations, (size - 1) // block_size))):
        for _ in range(2):  # orthogonalise twice, for numerical stability
            residual = block - matmul(compute_inner_products(block, basis), basis)
            block = np.linalg.qr(_centre_rows(residual).T)[0].T
        basis = np.vstack([basis, block])
        block = _centre_rows(multiply(np.ascontiguousarray(block)))
        images = np.vstack([images, block])
        # Only the new rows are filled in, since eigh reads only the lower triangle.
        projected = np.vstack([np.pad(projected, [(0, 0), (0, block_size)]), compute_inner_products(block, basis)])
        if len(basis) >= next_check_size or not remaining_iterations:
            values, weights = (part[:n_components] for part in compute_eigenpairs(projected))
            vectors = matmul(weights, basis)
            if np.linalg.norm(matmul(weights, images) - values[:, None] * vectors) < tolerance * values[0]:
                return Eigenpairs(values, vectors)
            # With a large basis, a convergence check costs more than an iteration.
            next_check_size = len(basis) * (1 if len(basis) < 50 else 6 / 5)
    return Eigenpairs(values, vectors, has_converged=False)


def compute_leading_components(
    rows: Array, n_components: int, max_iterations: int
) -> tuple[Array, Array, Array] | None:
    """Return the explained variance ratios (k,), scores (n, k) and loadings (k, d) of the uint8 `rows` (n, d).

    k is `n_components`. Return None if they do not converge in `max_iterations`, as with pure noise.
    """
    values, vectors, has_converged = run_block_lanczos(
        lambda block: multiply_by_gram(block, rows), len(rows), n_components, n_components, max_iterations
    )
    if not has_converged or values[-1] < TOLERANCE * values[0]:
        return None
    loadings = matmul(vectors, rows) / np.sqrt(values)[:, None]
    flips = signs(loadings)
    return values / _sum_centred_squares(rows), vectors.T * np.sqrt(values) * flips, loadings * flips[:, None]


def _centre_rows(vectors: Array) -> Array:
    """Subtract each row's mean from `vectors`. For such a vector, a product with X needs no centring of X."""
    return np.asarray(vectors - vectors.mean(axis=1, keepdims=True))


def _sum_centred_squares(rows: Array) -> float:
    totals = rows.sum(axis=0, dtype=float)
    return float(np.einsum("ij,ij->", rows, rows, dtype=float) - totals @ totals / len(rows))
