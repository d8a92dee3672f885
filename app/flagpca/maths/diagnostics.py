"""Statistics that relate samples and variables to the components."""

import numpy as np

from flagpca.maths.arrays import Array

# The 97.5th percentile of χ² with 1 to 10 degrees of freedom, and the 95th with two.
CHI_SQUARED = (5.0239, 7.3778, 9.3484, 11.1433, 12.8325, 14.4494, 16.0128, 17.5345, 19.0228, 20.4832)
ELLIPSE_CHI_SQUARED = -2 * np.log(0.05)


def compute_contributions(scores: Array) -> Array:
    """Return each sample's percentage of each component's variance, from `scores` (n, k)."""
    squares = (scores / np.abs(scores).max(axis=0)) ** 2
    return np.asarray(100 * squares / squares.sum(axis=0))


def compute_cos2(scores: Array, distances: Array) -> Array:
    """Return the squared cosines (n, k), from `scores` and each sample's distance from the mean."""
    return np.asarray((scores / np.where(distances > 0, distances, np.inf)[:, None]) ** 2)


def compute_correlation(first: Array, second: Array) -> float:
    """Return Pearson's r over the indices where `first` is finite, or 0 if either array is constant there."""
    is_finite = np.isfinite(first)
    if is_finite.sum() < 2:
        return 0
    a, b = (values[is_finite] - values[is_finite].mean() for values in (first, second))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))) if np.ptp(a) and np.ptp(b) else 0


def compute_eta_squared(groups: Array, values: Array) -> float:
    """Return the fraction of the variance of `values` that lies between the integer labels `groups`."""
    counts, sums = np.bincount(groups), np.bincount(groups, values - values.mean())
    return float(np.sum(sums**2 / np.maximum(counts, 1)) / (len(values) * values.var()))


def compute_outlier_distances(scores: Array, variances: Array, distances: Array) -> tuple[Array, Array]:
    """Return each sample's score distance (Mahalanobis, within the components) and orthogonal distance."""
    residuals = np.sqrt(np.maximum(distances**2 - np.sum(scores**2, axis=1), 0))
    return np.sqrt(np.sum(scores**2 / variances, axis=1)), np.where(residuals > 1e-6 * distances, residuals, 0)


def compute_outlier_thresholds(n_components: int, residuals: Array) -> tuple[float, float]:
    """Return the 97.5th percentiles of the score distance and the orthogonal distance under normality.

    `residuals` to the power 2/3 are approximately normal. Their median and MAD are robust to outliers.
    """
    powers = residuals ** (2 / 3)
    median = np.median(powers)
    return CHI_SQUARED[n_components - 1] ** 0.5, float(
        median + 1.96 * 1.4826 * np.median(np.abs(powers - median))
    ) ** 1.5


def compute_confidence_ellipse(points: Array, n_vertices: int = 72) -> Array:
    """Return `n_vertices` points on the 95% ellipse of a normal distribution fitted to `points` (n, 2)."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, n_vertices, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(
        points.mean(axis=0) + circle * np.sqrt(ELLIPSE_CHI_SQUARED * np.maximum(variances, 0)) @ directions.T
    )
