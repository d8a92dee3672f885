"""A fitted PCA, and the interface of the solvers that compute it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from flagpca.errors import InputError
from flagpca.maths import diagnostics
from flagpca.maths.arrays import Array
from flagpca.maths.conventions import compute_tie_rotation, find_ties, signs
from flagpca.maths.linear_algebra import matmul
from flagpca.maths.validation import FeatureNames, check_array, check_finite, get_feature_names, match_feature_order


class Solver(Protocol):
    """A decomposition of the centred X into k components. Their signs are arbitrary, but scores and loadings agree."""

    singular_values: Array  # (k,), in descending order

    def compute_loadings(self, components: slice) -> Array:
        """Return the unit loadings (j, d) of the j `components`."""

    def compute_scores(self, components: slice) -> Array:
        """Return the scores (n, j) of the j `components`, in a new array."""

    def rotate(self, components: slice, rotation: Array) -> None:
        """Apply the orthogonal `rotation` (j, j) in place to j `components` of equal variance."""

    def compute_norms(self, axis: int) -> Array:
        """Return the Euclidean norm of each column of X if `axis` is 0, or of each row if it is 1."""


class Model:
    """The k principal components of n samples with d features, where k is the numerical rank.

    Loadings and scores cost more than the decomposition itself, so each is computed when it is first read.

    mean: (d,)
    scale: (d,) the divisor of each centred feature; ones unless standardised
    variables: the d column names, or None if the input had none
    singular_values, explained_variance, explained_variance_ratio: (k,), in descending order
    """

    def __init__(
        self,
        mean: Array,
        scale: Array,
        n_samples: int,
        solver: Solver,
        variables: FeatureNames = None,
        total_sum_of_squares: float = 0,
    ):
        """`total_sum_of_squares` is required if `solver` has computed only the leading components."""
        singular_values = solver.singular_values
        self.mean = mean
        self.scale = scale
        self.variables = variables
        self.rank = len(singular_values)
        self.singular_values = singular_values
        self.explained_variance = (singular_values / np.sqrt(n_samples - 1)) ** 2
        if total_sum_of_squares:
            self.explained_variance_ratio = singular_values**2 / total_sum_of_squares
        else:
            relative_variances = (singular_values / singular_values[0]) ** 2  # scaled first, to avoid overflow
            self.explained_variance_ratio = relative_variances / relative_variances.sum()
        for tie in find_ties(singular_values):
            solver.rotate(tie, compute_tie_rotation(solver.compute_loadings(tie)))
        self.flips = np.ones(self.rank)  # −1 for each component that `flip` has negated
        self._solver = solver
        self._scores = np.empty((n_samples, 0))
        self._components = np.empty((0, len(mean)))
        self._signs = np.empty(0)  # the factors applied to the solver's components

    @property
    def scores(self) -> Array:
        """(n, k): the coordinates of the samples on the components."""
        return self.leading(self.rank)[0]

    @property
    def components(self) -> Array:
        """(k, d): the loadings, with one unit vector in each row."""
        return self.compute_loadings(self.rank)

    @property
    def distances(self) -> Array:
        """(n,): each sample's distance from the mean, after any standardisation."""
        return self._solver.compute_norms(axis=1)

    @property
    def contributions(self) -> Array:
        """(n, k): each sample's percentage of each component."""
        return diagnostics.compute_contributions(self.scores)

    @property
    def cos2(self) -> Array:
        """(n, k): the fraction of each sample's squared distance from the mean that lies along each component."""
        return diagnostics.compute_cos2(self.scores, self.distances)

    @property
    def correlations(self) -> Array:
        """(d, k): the correlation of each variable with each component's scores, or 0 for a constant variable."""
        return self.compute_correlations(self.rank)

    def compute_correlations(self, n_components: int) -> Array:
        """Return the first `n_components` columns of `correlations`."""
        norms = self._solver.compute_norms(axis=0)[:, None]
        scaled_loadings = self.compute_loadings(n_components).T * self.singular_values[:n_components]
        return np.asarray(scaled_loadings / np.where(norms, norms, np.inf))

    def flip(self, component: int) -> None:
        """Negate the scores and loadings at the zero-based index `component`."""
        self.flips[component] *= -1
        self._scores, self._components = self._scores[:, :0], self._components[:0]

    def compute_loadings(self, n_components: int) -> Array:
        """Return the loadings (j, d) of the first j = min(n_components, k) components, and cache them."""
        n_cached, n_components = len(self._components), min(n_components, self.rank)
        if n_components > n_cached:
            components = self._solver.compute_loadings(slice(n_cached, n_components))
            flips = signs(components) * self.flips[n_cached:n_components]
            components = components * flips[:, None]
            self._components = np.vstack([self._components, components]) if n_cached else components
            self._signs = np.append(self._signs[:n_cached], flips)
        return self._components[:n_components]

    def leading(self, n_components: int) -> tuple[Array, Array]:
        """Return the scores (n, j) and loadings (j, d) of the first j = min(n_components, k) components."""
        components = self.compute_loadings(n_components)
        n_cached, n_components = self._scores.shape[1], len(components)
        if n_components > n_cached:
            scores = self._solver.compute_scores(slice(n_cached, n_components))
            scores *= self._signs[n_cached:n_components]
            self._scores = np.hstack([self._scores, scores]) if n_cached else scores
        return self._scores[:, :n_components], components

    def transform(self, rows: object, n_components: int | None = None) -> Array:
        """Return the scores of `rows` (m, d) on the first `n_components` components, or on all if that is None.

        Named columns are matched to the model's by name.
        """
        names = get_feature_names(rows)
        order = match_feature_order(names, self.variables)
        table = check_array(rows)
        check_finite(table, names)
        if table.shape[1] != len(self.mean):
            raise InputError(f"The model has {len(self.mean)} features, but the rows have {table.shape[1]}.")
        centred = (table[:, order] - self.mean) / self.scale
        return matmul(self.compute_loadings(n_components or self.rank), centred.T).T

    def inverse_transform(self, scores: object) -> Array:
        """Return the rows (m, d) reconstructed from `scores` (m, j) on the first j ≤ k components."""
        table = check_array(scores)
        check_finite(table, get_feature_names(scores))
        if table.shape[1] > self.rank:
            raise InputError(f"The model has {self.rank} components, but the scores have {table.shape[1]}.")
        return np.asarray(self.mean + matmul(table, self.compute_loadings(table.shape[1])) * self.scale)


def select_columns(matrix: Array, axes: Sequence[int]) -> Array:
    """Return the columns `axes` of `matrix`, with zeros for an index beyond its last column."""
    # Column-major, since numpy processes a few long columns faster than many short rows.
    return np.array([matrix[:, axis] if axis < matrix.shape[1] else np.zeros(len(matrix)) for axis in axes]).T
