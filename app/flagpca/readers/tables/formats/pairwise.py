"""Recognises matrices of correlations, covariances and distances, whose rows are not samples."""

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_percent
from flagpca.readers.tables.layout import Layout

MIN_MATRIX_SIZE = 3


def check_pairwise_matrix(layout: Layout) -> None:
    """Raise InputError for a matrix of correlations, covariances or distances, whole or as a triangle."""
    numeric = np.flatnonzero(layout.body.is_numeric | np.isfinite(layout.body.values[-1:]).any(axis=0))
    if len(numeric) != len(layout.body) or len(numeric) < MIN_MATRIX_SIZE:
        return
    values = layout.body.values[:, numeric]
    matrix = np.where(np.isnan(values), values.T, values)
    has_same_names = layout.body.get_column(0) == [layout.headings[index] for index in numeric.tolist()]
    if not np.allclose(matrix, matrix.T, rtol=1e-3):
        return
    if (np.diag(matrix) == 1).all() and np.abs(matrix).max() <= 1 and (has_same_names or (matrix % 1).any()):
        first, second = map(format_percent, np.linalg.eigvalsh(matrix)[::-1][:2] / len(matrix))
        kind = f"a correlation matrix, not samples. Its PC1 has {first} and its PC2 {second}"
    elif has_same_names:
        kind = "a matrix of covariances or distances, not samples"
    else:
        return
    raise InputError(
        f"This is {kind}. For scores and a map, give the table that it was computed from. To read its rows as samples "
        "anyway, set the format to none (`--profile none`)."
    )
