"""Projection of samples with missing values."""

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.linear_algebra import compute_inner_products


def solve_normal_equations(normal_matrices: Array, projections: Array) -> Array:
    """Solve V Vᵀ s = V x for the scores s of each sample, given V Vᵀ as `normal_matrices` and V x as `projections`.

    V holds the loadings and x the centred values, both restricted to the sample's observed features.
    """
    return np.asarray((np.linalg.pinv(normal_matrices, 1e-6, hermitian=True) @ projections[..., None])[..., 0])


def project_incomplete(loadings: Array, centred: Array, is_observed: Array) -> tuple[Array, Array]:
    """Return the scores of the sample `centred` by mean imputation, and by least squares.

    `is_observed` (m, d) has one mask in each row, and both results are (m, k).
    """
    weights = is_observed.astype(float)
    projections = compute_inner_products(weights, loadings * centred)
    normal_matrices = np.stack(
        [compute_inner_products(weights, loadings * component) for component in loadings], axis=1
    )
    return projections, solve_normal_equations(normal_matrices, projections)
