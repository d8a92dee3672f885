"""Numerical checks that the SVD, the covariance matrix and the Gram matrix give the same PCA."""

from types import ModuleType
from typing import Any

import numpy as np

from flagpca.chapters.geometry.sample import get_cloud
from flagpca.drawing.scene import DataTable
from flagpca.formatting import format_significant
from flagpca.lesson.chapter import panel
from flagpca.lesson.controls import Group, Slot
from flagpca.lesson.markup import Html, render_table, tag
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array

# X Xᵀ has a row and a column for each point, so its checks use a subset.
MAX_GRAM_POINTS = 200
Checks = dict[str, tuple[Array, Array]]


def compute_checks(x: Array, linalg: ModuleType) -> Checks:
    """Return pairs of arrays that should be equal. `linalg` is numpy's or SciPy's."""
    n = len(x)
    u, s, vt = linalg.svd(x, full_matrices=False)
    values, vectors = _select_top_eigenpairs(*linalg.eigh(x.T @ x))
    variances, directions = _select_top_eigenpairs(*linalg.eigh(x.T @ x / (n - 1)))
    is_nonzero = s > 1e-9 * s[0]  # along a direction without variance, any vector is an eigenvector

    x_subset = x[:MAX_GRAM_POINTS]
    subset_u, subset_s, _ = linalg.svd(x_subset, full_matrices=False)
    gram_values, gram_vectors = _select_top_eigenpairs(*linalg.eigh(x_subset @ x_subset.T))
    gram_scores = gram_vectors[:, is_nonzero] * np.sqrt(np.abs(gram_values[is_nonzero]))
    subset = f" (first {MAX_GRAM_POINTS} points)" if n > MAX_GRAM_POINTS else ""

    zeroed = vt * np.array([[1], [1], [0]])
    return {
        "s² = eigenvalues of XᵀX": (s**2, values),
        "s²/(n − 1) = eigenvalues of XᵀX/(n − 1)": (s**2 / (n - 1), variances),
        "s²/(n − 1) = variances of the scores": (s**2 / (n - 1), (u * s).var(axis=0, ddof=1)),
        f"s² = eigenvalues of X Xᵀ{subset}": (subset_s**2, gram_values),
        "V = ± eigenvectors of XᵀX": _align_signs(vt.T[:, is_nonzero], vectors[:, is_nonzero]),
        "V = ± eigenvectors of XᵀX/(n − 1)": _align_signs(vt.T[:, is_nonzero], directions[:, is_nonzero]),
        f"U S = ± u √λ from X Xᵀ{subset}": _align_signs((subset_u * subset_s)[:, is_nonzero], gram_scores),
        "U S = X V": (u * s, x @ vt.T),
        "s₁u₁v₁ᵀ + s₂u₂v₂ᵀ = U S Vᵀ with v₃ zeroed": (
            sum((s[k] * np.outer(u[:, k], vt[k]) for k in range(2)), np.zeros_like(x)),
            (u * s) @ zeroed,
        ),
    }


def compute_sklearn_checks(x: Array, estimator: Any) -> Checks:
    """Return pairs of arrays that should be equal, for the data `x` and scikit-learn's PCA class `estimator`."""
    pca, (u, s, vt) = estimator().fit(x), np.linalg.svd(x, full_matrices=False)
    is_nonzero = s > 1e-6 * s[0]
    return {
        "s²/(n − 1) = explained_variance_": (s**2 / (len(x) - 1), pca.explained_variance_),
        "V = ± components_, transposed": _align_signs(vt.T[:, is_nonzero], pca.components_.T[:, is_nonzero]),
        "U S = ± transform(X)": _align_signs((u * s)[:, is_nonzero], pca.transform(x)[:, is_nonzero]),
    }


def render_checks(checks: Checks, library: str) -> Html:
    rows = (
        (
            claim,
            ", ".join(format_significant(value) for value in left.flat[:3]),
            f"{np.abs(left - right).max():.0e}".replace("-", "−"),
        )
        for claim, (left, right) in checks.items()
    )
    return render_table(DataTable([f"Checked with {library}", "First values", "Residual"], rows))


@panel(
    "checks",
    Slot("checks", class_="checks"),
    Group(
        "p",
        tag("button", "Repeat with SciPy", data_job="scipy"),
        tag("button", "Check with scikit-learn", data_job="sklearn"),
        tag("span", "Each is loaded only if you ask.", class_="note"),
        class_="controls",
    ),
    Slot("scipy-checks", class_="checks", aria_live="polite"),
)
def render_numpy_checks(state: State) -> dict[str, str]:
    return {"checks": render_checks(compute_checks(get_cloud(state).points, np.linalg), "numpy")}


def _select_top_eigenpairs(values: Array, vectors: Array) -> tuple[Array, Array]:
    return values[:-4:-1], vectors[:, :-4:-1]


def _align_signs(left: Array, right: Array) -> tuple[Array, Array]:
    return left, right * np.sign(np.sum(left * right, axis=0))
