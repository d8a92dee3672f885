"""Describes a component's effect on a flag in English."""

import numpy as np

from flagpca.formatting import format_list
from flagpca.maths.arrays import Array

CHANGES = {
    "lighter": (1, 1, 1),
    "darker": (-1, -1, -1),
    "redder": (1, -0.7, -0.7),
    "bluer": (-0.7, -0.3, 1),
    "greener": (-0.7, 1, -0.7),
    "yellower": (0.7, 0.7, -1),
    "paler and bluer": (-0.2, 0.8, 1),
    "darker and redder": (0.2, -0.8, -1),
}
BANDS = (("the top", "the middle", "the bottom"), ("the left", "the middle", "the right"))
MIN_RELATIVE_CHANGE = 0.45  # of the largest change


def describe_loadings(loadings: Array) -> str:
    """Describe `loadings` (height, width, 3) by horizontal or vertical thirds, whichever have the larger norm."""
    thirds = [np.array([part.mean(axis=(0, 1)) for part in np.split(loadings, 3, axis)]) for axis in (0, 1)]
    axis = int(np.sum(thirds[1] ** 2) > np.sum(thirds[0] ** 2))
    norms, colours = np.linalg.norm(thirds[axis], axis=1), np.array([*CHANGES.values()])
    changes = [
        list(CHANGES)[index] for index in (thirds[axis] @ colours.T / np.linalg.norm(colours, axis=1)).argmax(axis=1)
    ]
    bands: dict[str, list[str]] = {}
    for band, change, norm in zip(BANDS[axis], changes, norms, strict=True):
        if norm >= MIN_RELATIVE_CHANGE * norms.max():
            bands.setdefault(change, []).append(band)
    return ", and ".join(
        f"{'the whole flag' if len(band_names) == 3 else format_list(band_names)} {change}"
        for change, band_names in bands.items()
    )
