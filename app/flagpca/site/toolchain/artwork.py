"""Validates and repairs the flag images of a site."""

from collections.abc import Mapping
from io import BytesIO

from PIL import Image

from flagpca.datasets.placeholders import find_placeholders
from flagpca.errors import InputError
from flagpca.samples.vectors import decode_download


def check_flags(pngs: Mapping[str, bytes]) -> None:
    """Raise InputError, naming the file, if one of `pngs` cannot be decoded or is a placeholder."""
    flags = {}
    for code, png in pngs.items():
        try:
            flags[code] = decode_download(png)
        except InputError as error:
            raise InputError(f"{code}.png is {error}") from None
    if placeholders := find_placeholders(flags):
        raise InputError(f"{placeholders[0]}.png is a placeholder")


def repair_edges(png: bytes) -> bytes:
    """Return `png` with its outermost pixels copied from their neighbours.

    Where a rasterised flag covers only part of those pixels, they are translucent and show the stripes beneath.
    """
    image = Image.open(BytesIO(png))
    width, height = image.size
    for edge, inner in ((0, 1), (height - 1, height - 2)):
        image.paste(image.crop((0, inner, width, inner + 1)), (0, edge))
    for edge, inner in ((0, 1), (width - 1, width - 2)):
        image.paste(image.crop((inner, 0, inner + 1, height)), (edge, 0))
    image.save(saved := BytesIO(), "PNG", optimize=True)
    return saved.getvalue()
