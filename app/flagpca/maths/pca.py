"""Principal component analysis: the textbook algorithm, and `fit`, which chooses a faster solver."""

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.maths.centring import NO_VARIANCE_MESSAGE, centre
from flagpca.maths.conventions import signs
from flagpca.maths.model import Model
from flagpca.maths.solvers.dense import solve_covariance, solve_gram, solve_svd
from flagpca.maths.solvers.uint8 import Uint8Solver
from flagpca.maths.validation import FeatureNames, check_array, get_feature_names, get_float_sizes


def textbook_pca(table: Array, standardize: bool = False) -> tuple[Array, Array, Array]:
    """Return the variances (d,), scores (n, d) and loadings (d, d) of `table`, with n samples and d features.

    This is the reference implementation that every solver is tested against.
    """
    centred = table - table.mean(axis=0)
    if standardize:
        centred /= centred.std(axis=0, ddof=1)
    covariance = centred.T @ centred / (len(table) - 1)
    # The eigenvectors are the directions of the components, and each eigenvalue is the variance along one.
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    variances, loadings = eigenvalues[::-1], eigenvectors.T[::-1]  # largest first
    loadings = loadings * signs(loadings)[:, None]
    scores = centred @ loadings.T
    return variances, scores, loadings


def fit(rows: object, *, standardize: bool = False) -> Model:
    """Return the principal components of `rows`, an array-like of shape (n_samples, n_features).

    If `standardize`, each feature is first divided by its standard deviation. Invalid input raises InputError.
    """
    table, names = check_array(rows), get_feature_names(rows)
    if len(table) < 2:
        raise InputError(f"PCA needs at least two samples, but there is {'one' if len(table) else 'none'}.")
    return _fit_table(table, get_float_sizes(rows, table), names, standardize)


def _fit_table(table: Array, float_sizes: Array, names: FeatureNames, standardize: bool) -> Model:
    """Decompose the smaller of XᵀX and X Xᵀ, and fall back to the SVD if that would lose components."""
    n_samples, n_features = table.shape
    if n_samples <= n_features and table.dtype == np.uint8 and not standardize:
        return fit_uint8(Uint8Solver(table.copy()), names)
    data = centre(table, float_sizes, names, standardize)
    solver = (solve_covariance(data) if n_samples > n_features else solve_gram(data)) or solve_svd(data)
    return Model(data.mean, data.scale, n_samples, solver, names)


def fit_uint8(solver: Uint8Solver, names: FeatureNames = None) -> Model:
    """Return the model of `solver`, which the caller may have built from a cached Gram matrix."""
    if not len(solver.singular_values):
        raise InputError(NO_VARIANCE_MESSAGE)
    return Model(solver.mean, np.ones_like(solver.mean), len(solver.gram), solver, names)
