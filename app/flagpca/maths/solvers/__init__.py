"""The algorithms that compute a PCA."""
