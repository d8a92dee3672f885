"""Immutable pixel arrays that a scene can draw."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image

from flagpca.maths.arrays import Array


@dataclass(frozen=True, eq=False)
class Bitmap:
    """Bytes of shape (height, width, 3 or 4). Painters cache by identity, so the pixels must not change."""

    pixels: Array

    def to_data_url(self, longest_side: int) -> str:
        """Return a PNG data URL, scaled down to at most `longest_side` pixels."""
        image = Image.fromarray(self.pixels)
        scale = min(longest_side / max(image.size), 1)
        width, height = (max(round(scale * side), 1) for side in image.size)  # at least one pixel
        image = image.resize((width, height), Image.Resampling.BILINEAR)
        png = BytesIO()
        png.name = "picture.png"  # given a name, Pillow imports only that format
        image.save(png)
        return "data:image/png;base64," + b64encode(png.getvalue()).decode()

    @cached_property
    def half_size(self) -> Bitmap:
        height, width, _ = self.pixels.shape
        size = (width + 1) // 2, (height + 1) // 2
        return Bitmap(np.asarray(Image.fromarray(self.pixels).resize(size, Image.Resampling.BOX)))

    @cached_property
    def icon_url(self) -> str:
        return self.to_data_url(45)


@dataclass(frozen=True, eq=False)
class UserBitmap(Bitmap):
    """A drawing that has pixels from a user's file, and so must never be stored."""

    file_mask: Array  # (height, width): True where the file has not been painted over
    previous: Bitmap  # the last drawing without such pixels
