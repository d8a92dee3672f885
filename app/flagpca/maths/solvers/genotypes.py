"""PCA of genotypes. g copies of an allele of frequency p become x = (g − 2p) / √(2p(1 − p)), and a missing call 0."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.maths.calls import Calls
from flagpca.maths.least_squares import solve_normal_equations
from flagpca.maths.linear_algebra import (
    HAS_BLAS,
    compute_blockwise_gram,
    compute_eigenpairs,
    compute_inner_products,
    limit_blas_threads,
    matmul,
)
from flagpca.maths.model import Model
from flagpca.maths.solvers.subspace import Eigenpairs, run_block_lanczos

Progress = Callable[[float], None]
MAX_SAMPLES_FOR_EIGH = 150  # up to this, the full eigendecomposition is computed
MAX_ITERATIONS = 60
MIN_SAMPLES_FOR_THREADS = 1000  # below this, one block's product takes a few milliseconds
FLOAT32_TOLERANCE = 3e-6  # the products' rounding error, relative to the largest eigenvalue


class Genotypes:
    """The scaled matrix X of the variants of `calls` with a minor allele frequency of at least `min_frequency`.

    The minor allele is counted. `variant_mask` restricts the variants further.
    """

    def __init__(self, calls: Calls, min_frequency: float, variant_mask: Array | None = None):
        counts = calls.count_genotypes()
        n_called = np.maximum(calls.n_samples - counts[3], 1)
        copies = counts[1] + 2 * counts[2]
        minor_copies = np.minimum(copies, 2 * n_called - copies)
        is_used = (minor_copies > 0) & (minor_copies >= min_frequency * 2 * n_called * (1 - 1e-12))
        self.calls, self.variants = calls, np.flatnonzero(is_used if variant_mask is None else is_used & variant_mask)
        self.genotype_counts = counts[:, self.variants]
        self._means = (copies / n_called)[self.variants]  # of the allele that the file counts
        self.is_swapped = self._find_swapped_variants()
        self.mean = np.where(self.is_swapped, 2 - self._means, self._means)
        self.scale = np.sqrt(self.mean * (1 - self.mean / 2))
        self._weights = np.where(self.is_swapped, -1, 1) / self.scale
        squared_deviations = (np.arange(3)[:, None] - self._means) ** 2
        self.sums_of_squares = np.sum(self.genotype_counts[:3] * squared_deviations, axis=0) / self.scale**2

    def _find_swapped_variants(self) -> Array:
        """Return the mask of the variants whose major allele is the one that the file counts.

        At a frequency of exactly 0.5, the allele of the first homozygous sample is taken as the major one.
        """
        is_swapped: Array = self._means > 1
        tied = np.flatnonzero(self._means == 1)
        for rows, block in self.calls.iter_packed_blocks(self.variants[tied]):
            copies = self.calls.unpack_copies(block)
            first_homozygous = (copies % 2 == 0).argmax(axis=1)
            is_swapped[tied[rows]] = copies[np.arange(len(copies)), first_homozygous] == 2
        return is_swapped

    def iter_scaled_blocks(
        self, other_calls: Calls | None = None, min_block_size: int = 1
    ) -> Iterator[tuple[slice, Array]]:
        """Yield slices of the variants, each with its block of Xᵀ, for the fitted samples or for `other_calls`."""
        for rows, block in self._iter_imputed_blocks(other_calls or self.calls, min_block_size):
            centred = block - self._means[rows, None].astype(np.float32)
            centred *= self._weights[rows, None].astype(np.float32)
            yield rows, centred

    def multiply_by_gram(self, vectors: Array) -> Array:
        """Return `vectors @ X @ X.T`, up to a constant in each row. Each row of `vectors` must sum to zero."""
        total, squares = np.zeros(vectors.shape), self._weights**2
        for rows, block in self._iter_imputed_blocks(self.calls):
            total += matmul(compute_inner_products(vectors, block) * squares[rows], block)
        return total

    def _iter_imputed_blocks(self, calls: Calls, min_block_size: int = 1) -> Iterator[tuple[slice, Array]]:
        """Yield slices of the variants, each with the allele counts of `calls`, missing calls imputed by the mean."""
        for rows, packed in calls.iter_packed_blocks(self.variants, min_block_size):
            block = calls.unpack_floats(packed)
            if calls is not self.calls or self.genotype_counts[3, rows].any():
                block += calls.unpack_missing_mask(packed) * self._means[rows, None].astype(np.float32)
            yield rows, block


@dataclass(eq=False)
class GenotypeSolver:
    """The leading singular values and left singular vectors of `genotypes`."""

    singular_values: Array
    vectors: Array  # (k, n)
    genotypes: Genotypes
    has_converged: bool

    def compute_scores(self, components: slice) -> Array:
        return np.asarray(self.vectors[components].T * self.singular_values[components])

    def compute_loadings(self, components: slice) -> Array:
        return self._last_pass[0][components]

    def rotate(self, components: slice, rotation: Array) -> None:
        for side in (self._last_pass[0], self.vectors):
            side[components] = rotation @ side[components]

    def compute_norms(self, axis: int) -> Array:
        return np.asarray(np.sqrt(self._last_pass[1] if axis else self.genotypes.sums_of_squares))

    @cached_property
    @limit_blas_threads()
    def _last_pass(self) -> tuple[Array, Array]:
        """The loadings and each sample's sum of squares, computed in one pass over the calls."""
        loadings, squares = np.empty((len(self.vectors), len(self.genotypes.variants))), np.zeros(self.vectors.shape[1])
        for rows, block in self.genotypes.iter_scaled_blocks():
            loadings[:, rows] = compute_inner_products(self.vectors, block) / self.singular_values[:, None]
            squares += np.einsum("ij,ij->j", block, block)
        return loadings, squares


def solve_genotypes(
    genotypes: Genotypes,
    n_components: int,
    progress: Progress = lambda fraction: None,
    tolerance: float = FLOAT32_TOLERANCE,
) -> GenotypeSolver:
    """Compute the first `n_components` components of `genotypes`, or all of them if the rank is lower."""
    eigenvalues, vectors, has_converged = _compute_leading_eigenpairs(genotypes, n_components, progress, tolerance)
    if eigenvalues[0] < FLOAT32_TOLERANCE:
        raise InputError("The genotypes have no variance: every sample is the same.")
    is_nonzero = eigenvalues > FLOAT32_TOLERANCE * eigenvalues[0]
    return GenotypeSolver(np.sqrt(eigenvalues[is_nonzero]), vectors[is_nonzero], genotypes, has_converged)


def build_genotype_model(solver: GenotypeSolver) -> Model:
    genotypes = solver.genotypes
    return Model(
        genotypes.mean,
        genotypes.scale,
        genotypes.calls.n_samples,
        solver,
        total_sum_of_squares=genotypes.sums_of_squares.sum(),
    )


def _compute_leading_eigenpairs(
    genotypes: Genotypes, n_components: int, progress: Progress, tolerance: float
) -> Eigenpairs:
    """Return the leading eigenpairs of X Xᵀ, which is formed explicitly unless `n_components` is small."""
    n_samples, n_variants = genotypes.calls.n_samples, len(genotypes.variants)
    if n_samples > max(40 * n_components**2, MAX_SAMPLES_FOR_EIGH):
        iterations = iter(range(MAX_ITERATIONS))

        def multiply(vectors: Array) -> Array:
            progress(next(iterations) / MAX_ITERATIONS)
            return genotypes.multiply_by_gram(vectors)

        with limit_blas_threads():
            return run_block_lanczos(
                multiply, n_samples, n_components, n_components + n_components // 2 + 1, MAX_ITERATIONS, tolerance
            )

    def iter_blocks() -> Iterator[Array]:
        for rows, block in genotypes.iter_scaled_blocks(min_block_size=4096 if HAS_BLAS else 1024):
            progress(rows.start / n_variants)
            yield block

    with limit_blas_threads() if n_samples < MIN_SAMPLES_FOR_THREADS else nullcontext():
        products = compute_blockwise_gram(iter_blocks(), n_samples)
    with limit_blas_threads():
        if n_samples > MAX_SAMPLES_FOR_EIGH:
            eigenpairs = run_block_lanczos(
                partial(compute_inner_products, others=products), n_samples, n_components, 4, n_samples, tolerance / 30
            )
            if eigenpairs.has_converged:
                return eigenpairs
        values, vectors = compute_eigenpairs(products)
    return Eigenpairs(values[:n_components], vectors[:n_components])


@limit_blas_threads()
def project(genotypes: Genotypes, loadings: Array, other_calls: Calls) -> tuple[Array, Array]:
    """Return the least-squares scores of the samples of `other_calls`, and their distances from the mean.

    Only observed calls are used, since mean imputation would shrink the scores towards zero.
    """
    n_components = len(loadings)
    normal_matrices, projections = (
        np.zeros((n_components**2, other_calls.n_samples)),
        np.zeros((n_components, other_calls.n_samples)),
    )
    squares, n_missing = np.zeros(other_calls.n_samples), np.zeros(other_calls.n_samples)
    for (rows, block), (_, packed) in zip(
        genotypes.iter_scaled_blocks(other_calls), other_calls.iter_packed_blocks(genotypes.variants), strict=True
    ):
        block_loadings, is_missing = loadings[:, rows], other_calls.unpack_missing_mask(packed)
        projections += matmul(block_loadings, block)
        normal_matrices += matmul(
            (block_loadings[:, None] * block_loadings).reshape(n_components**2, -1), 1 - is_missing
        )
        squares, n_missing = squares + np.einsum("ij,ij->j", block, block), n_missing + is_missing.sum(axis=0)
    scores = solve_normal_equations(normal_matrices.T.reshape(-1, n_components, n_components), projections.T)
    distances = np.sqrt(squares / np.maximum(1 - n_missing / len(genotypes.variants), 1e-9))
    return scores, np.maximum(distances, np.linalg.norm(scores, axis=1))
