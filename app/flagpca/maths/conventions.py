"""Conventions for signs and tied components, which make the result independent of the solver."""

from itertools import pairwise

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.linear_algebra import compute_gram

TIE_TOLERANCE = 1e-9  # smaller differences are treated as rounding error


def signs(components: Array) -> Array:
    """Return ±1 for each row of `components`, to make the sum of its cubed loadings positive.

    Cubing weights all the large loadings, so a small change in the data does not flip a component. If the cubes cancel,
    the first of the largest loadings is made positive.
    """
    skews = np.einsum("ij,ij,ij->i", components, components, components)
    for row in np.flatnonzero(np.abs(skews) < TIE_TOLERANCE):
        magnitudes = np.abs(components[row])
        skews[row] = components[row, np.argmax(magnitudes > magnitudes.max() * (1 - 1e-6))]
    signs: Array = np.where(skews < 0, -1.0, 1.0)
    return signs


def find_ties(singular_values: Array) -> list[slice]:
    """Return a slice for each run of equal `singular_values`. Any rotation within a run is an equally valid PCA."""
    run_starts = np.flatnonzero(singular_values[1:] < singular_values[:-1] * (1 - TIE_TOLERANCE)) + 1
    edges = [0, *run_starts.tolist(), len(singular_values)]
    return [slice(start, stop) for start, stop in pairwise(edges) if stop - start > 1]


def compute_tie_rotation(components: Array) -> Array:
    """Return the rotation (j, j) of the tied `components` (j, d) that aligns the first with the first variables."""
    costs = np.sqrt(np.arange(components.shape[1]) + np.pi)  # unevenly spaced, so that the eigenvalues are distinct
    return np.asarray(np.linalg.eigh(compute_gram(components * np.sqrt(costs)))[1].T)
