"""Turns arrays of pixels into images that a canvas can draw."""

from collections.abc import Sequence
from typing import Any
from weakref import finalize

import js
import numpy as np

from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap


class Textures:
    def __init__(self) -> None:
        self._images: dict[int, Any] = {}  # by the id of a bitmap, for as long as that lives
        self._small, self._large = ScratchCanvas(), ScratchCanvas()

    def get_images(self, bitmaps: Sequence[Bitmap]) -> list[Any]:
        """Return a cached ImageBitmap for each of `bitmaps`."""
        images = self._images
        return [images[key] if (key := id(bitmap)) in images else self._create_image(bitmap) for bitmap in bitmaps]

    def get_temporary_image(self, pixels: Array) -> Any:
        """Return a canvas with `pixels` at its top left. The canvas is reused, because a new one costs 3 ms."""
        height, width, _ = pixels.shape
        self._large.write_pixels(pixels, max(width, self._large.width), max(height, self._large.height))
        return self._large.canvas

    def _create_image(self, bitmap: Bitmap) -> Any:
        height, width, channels = bitmap.pixels.shape
        pixels = np.full((height, width, 4), 255, np.uint8)
        for channel in range(channels):
            pixels[..., channel] = bitmap.pixels[..., channel]
        self._small.write_pixels(pixels, width, height)
        image = self._images[id(bitmap)] = self._small.transfer_image()
        finalize(bitmap, self._release_image, id(bitmap))
        return image

    def _release_image(self, key: int) -> None:
        self._images.pop(key).close()


class ScratchCanvas:
    """A canvas, and the buffer that pixels pass through on their way to it."""

    def __init__(self) -> None:
        self.width = self.height = 0
        self.canvas = js.OffscreenCanvas.new(1, 1)
        self.transfer_image = self.canvas.transferToImageBitmap
        self._put = self.canvas.getContext("2d", willReadFrequently=True).putImageData
        self._new_image_data = js.ImageData.new

    def write_pixels(self, pixels: Array, width: int, height: int) -> None:
        """Resize the canvas to `width` by `height`, and write the RGBA `pixels` at its top left."""
        if (width, height) != (self.width, self.height):
            self.canvas.width, self.canvas.height = self.width, self.height = width, height
            self._part_of_buffer = js.Uint8ClampedArray.new(4 * width * height).subarray
        buffer = self._part_of_buffer(0, pixels.size)
        buffer.assign(pixels.ravel())
        self._put(self._new_image_data(buffer, pixels.shape[1]), 0, 0)
