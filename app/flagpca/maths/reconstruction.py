"""Comparison and reconstruction of single vectors, fast enough for interactive use."""

from functools import cached_property

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.conventions import signs
from flagpca.maths.linear_algebra import matvec
from flagpca.maths.solvers.uint8 import Uint8Solver

MAX_CACHED_COMPONENTS = 500  # 32 MB for images
MAX_OPERATIONS_PER_BATCH = 32_000_000  # multiplications


class Comparison:
    """Scores, distances and reconstruction errors of `vector`, computed from its inner products with the rows.

    No loadings are needed. If `vector` is a fitted row, `row_index` is its index.
    """

    def __init__(self, solver: Uint8Solver, vector: Array, row_index: int | None = None):
        self._solver = solver
        self._squared_norm = float(np.sum((vector - solver.mean) ** 2))
        self._row_products = solver.compute_row_products(vector) if row_index is None else solver.gram[row_index]

    @cached_property
    def scores(self) -> Array:
        """(k,): the scores of the vector, with the signs of the solver's eigenvectors."""
        return np.asarray(matvec(self._solver.eigenvectors, self._row_products) / self._solver.singular_values)

    def compute_row_distances(self) -> Array:
        """Return the Euclidean distance from the vector to each row."""
        return np.asarray(
            np.sqrt(np.maximum(self._solver.gram.diagonal() - 2 * self._row_products + self._squared_norm, 0))
        )

    def compute_rmse_curve(self) -> Array:
        """Return the root-mean-square error of the reconstruction from 0, 1, … k components."""
        return self._solver.convert_to_rmse(self._squared_norm - np.cumsum(np.append(0, self.scores**2)))


class Reconstructor:
    """Reconstructs vectors from scores. Each costs a pass over the rows, unless the loadings are cached.

    The cache is filled in idle time. It is float32, which suffices for pixels, and has the solver's signs.
    """

    def __init__(self, solver: Uint8Solver):
        self._solver = solver
        self._n_cached = 0

    def cache_next_loadings(self) -> bool:
        """Compute and cache one batch of loadings, and return whether more remain."""
        start, solver = self._n_cached, self._solver
        stop = min(start + MAX_OPERATIONS_PER_BATCH // (len(solver.gram) * len(solver.mean)) + 1, len(self._loadings))
        if start < stop:
            self._loadings[start:stop], self._n_cached = solver.compute_loadings(slice(start, stop)), stop
        return stop < len(self._loadings)

    def compute_component(self, index: int) -> Array:
        """Return the loadings of the component `index`, without computing the earlier ones."""
        components = slice(index, index + 1)
        loadings = self._loadings[components] if index < self._n_cached else self._solver.compute_loadings(components)
        return np.asarray(loadings[0] * signs(loadings.astype(float)))

    def reconstruct(self, scores: Array) -> Array:
        """Return the vector with the leading `scores`, which have the signs of the solver's eigenvectors."""
        n_components, solver = len(scores), self._solver
        if 0 < n_components <= self._n_cached:
            centred = np.einsum("j,jk->k", scores.astype(np.float32), self._loadings[:n_components])
        else:
            centred = solver.combine_rows(
                (scores / solver.singular_values[:n_components] @ solver.eigenvectors[:n_components])[None]
            )[0]
        return np.asarray(solver.mean + centred)

    @cached_property
    def _loadings(self) -> Array:
        return np.empty(
            (min(len(self._solver.singular_values), MAX_CACHED_COMPONENTS), len(self._solver.mean)), np.float32
        )
