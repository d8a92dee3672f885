"""Horn's parallel analysis: the explained variance ratios that independent variables would give.

Permuting each column separately preserves its distribution and removes its correlations.
"""

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.linear_algebra import centre_gram, compute_gram

SEED, PERCENTILE = 0, 95
MIN_SHUFFLES, MAX_SHUFFLES = 2, 100
MAX_OPERATIONS = 3e9  # a large table gets fewer permutations, whose variance is also lower


def count_shuffles(n_samples: int, n_features: int) -> int:
    """Return the number of permutations of a table of this shape that fit in MAX_OPERATIONS."""
    operations_per_shuffle = n_samples * n_features * (min(n_samples, n_features) + 60)
    return int(np.clip(MAX_OPERATIONS / operations_per_shuffle, MIN_SHUFFLES, MAX_SHUFFLES))


class ParallelAnalysis:
    """An incremental permutation test. `rows` (n, d) are centred floats or, if d > n, may be uncentred uint8."""

    def __init__(self, rows: Array):
        self._rows, self._rng = rows, np.random.default_rng(SEED)
        self._null_ratios: list[Array] = []

    def shuffle_once(self) -> bool:
        """Run one permutation, and return whether more remain."""
        n_samples, n_features = self._rows.shape
        if len(self._null_ratios) < count_shuffles(n_samples, n_features):
            shuffled = self._rng.permuted(self._rows, axis=0)
            products = compute_gram(shuffled.T if n_samples > n_features else shuffled)
            eigenvalues = np.linalg.eigvalsh(centre_gram(products) if shuffled.dtype == np.uint8 else products)[::-1]
            self._null_ratios.append(eigenvalues / eigenvalues.sum())
        return len(self._null_ratios) < count_shuffles(n_samples, n_features)

    def compute_noise_thresholds(self) -> Array:
        """Run the remaining permutations, and return the 95th percentile of each explained variance ratio."""
        while self.shuffle_once():
            pass
        return np.asarray(np.percentile(self._null_ratios, PERCENTILE, axis=0))


def count_significant_components(thresholds: Array, ratios: Array) -> int:
    """Return the number of leading `ratios` that exceed their `thresholds`."""
    return int(np.argmin(np.append(ratios > thresholds[: len(ratios)] * (1 + 1e-9), False)))
