"""Reference results, computed with scikit-learn and none of flagpca's code."""

from io import BytesIO

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA


def vectorize_image(content, size=(90, 60)):
    """Return the image file `content`, composited on white and resized to `size`, as a row of values in [0, 1)."""
    image = Image.open(BytesIO(content)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return np.asarray(on_white.resize(size, Image.Resampling.BILINEAR)).ravel() / 256


def fit_reference_pca(rows, standardize=False):
    """Return a PCA fitted to `rows`, with flagpca's sign convention, and its scores."""
    rows = np.asarray(rows, dtype=float)
    if standardize:
        rows = rows / rows.std(axis=0, ddof=1)
    model = PCA(svd_solver="full").fit(rows)
    model.components_ *= np.where((model.components_**3).sum(axis=1) < 0, -1, 1)[:, None]
    return model, model.transform(rows)


def assert_result(result, rows, standardize=False, tolerance=1e-7):
    """Assert that the scores and variance ratios in `result` match scikit-learn's for `rows`."""
    model, scores = fit_reference_pca(rows, standardize)
    actual = np.array(result["scores"])
    component_count = actual.shape[1]
    assert component_count >= min(10, np.sum(model.explained_variance_ratio_ > 1e-12))
    np.testing.assert_allclose(
        result["explained_variance_ratio"][:component_count],
        model.explained_variance_ratio_[:component_count],
        atol=tolerance,
    )
    np.testing.assert_allclose(actual, scores[:, :component_count], atol=tolerance * np.abs(scores).max())
