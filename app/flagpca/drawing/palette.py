"""The colour of each role in each theme. The series follow Okabe and Ito's colour-blind-safe set."""

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap

FONT = "system-ui, sans-serif"
SERIES = ("blue", "orange", "green", "pink", "gold", "sky", "muted", "ink")
THEMES = {
    "light": {
        "paper": "#fdfcfa", "ink": "#1d2129", "muted": "#5c6370", "edge": "#9ba1ab", "grid": "#e9e7e2",
        "accent": "#0b62b0", "blue": "#0072b2", "orange": "#d55e00", "green": "#008a64", "pink": "#c0609a",
        "gold": "#b98000", "sky": "#3a9bd5",
    },
    "dark": {
        "paper": "#15181d", "ink": "#e8e6e1", "muted": "#a5acb8", "edge": "#666e7b", "grid": "#282d35",
        "accent": "#7ab8f5", "blue": "#4a9fe0", "orange": "#f08040", "green": "#2fbf94", "pink": "#e08fc0",
        "gold": "#eec643", "sky": "#a0dcf8",
    },
}  # fmt: skip
# A sequential colormap with monotonic lightness. Its high end has the most contrast with the background.
SHADES = tuple(f"shade{step}" for step in range(9))
THEMES["light"] |= zip(
    SHADES,
    ("#e2c23a", "#9cc24a", "#55b566", "#26a07c", "#22888a", "#2d708c", "#3a5689", "#453779", "#440f5a"),
    strict=True,
)
THEMES["dark"] |= zip(
    SHADES,
    ("#6a4fa8", "#5569b5", "#4084b4", "#2f9cab", "#2bb39b", "#4fc77f", "#8bd65a", "#c9e037", "#fde725"),
    strict=True,
)
ON_WHITE = THEMES["light"] | {"paper": "#ffffff"}
# RGBA pixels packed into 32-bit integers, which are faster to write than four bytes.
_NEGATIVE, _POSITIVE = np.array([33, 118, 200, 0, 222, 88, 16, 0], np.uint8).view(np.uint32)


def apply_diverging_colormap(values: Array) -> Bitmap:
    """Map `values` from −1 (blue) to 1 (orange). Zero is transparent, which suits both themes."""
    pixels = np.where(values > 0, _POSITIVE, _NEGATIVE).ravel().view(np.uint8).reshape(*values.shape, 4)
    pixels[..., 3] = np.minimum(np.abs(values), 1) * 255
    return Bitmap(pixels)
