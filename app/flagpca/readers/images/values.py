"""Reads the stored sample values of the images that Pillow would clip, round or misinterpret."""

import re
from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.ImageFile import ImageFile

from flagpca.maths.arrays import Array

SIGNED, WHITE_IS_ZERO = 2, 0  # values of a TIFF's SampleFormat and PhotometricInterpretation
NO_DATA_TAG = 42113  # GDAL_NODATA: the value of a GeoTIFF's missing pixels
OPPOSITE_BYTE_ORDER = {"B": "L", "L": "B", "N": "B"}  # big-endian, little-endian and native


def is_deep(image: ImageFile) -> bool:
    """Return whether the samples of `image` have more than 8 bits, a sign or a fraction."""
    if image.format == "PPM":
        return _get_netpbm_max_value(image) > 255
    return (
        image.mode.startswith(("I", "F")) or _is_deep_colour(image) or _get_tiff_tag(image, Tag.SampleFormat) == SIGNED
    )


def read_8_bit_image(image: ImageFile, content: bytes) -> Image.Image:
    """Return `image`, which is not deep. A PGM or PPM image is rescaled so that its maximum value becomes 255."""
    if image.format != "PPM" or image.mode == "1":
        return image
    levels = np.linspace(0, 255, _get_netpbm_max_value(image) + 1).round().astype(np.uint8)
    return Image.fromarray(levels[_read_netpbm_values(image, content)])


def read_deep_values(image: ImageFile, content: bytes) -> Array:
    """Return the samples of `image` with shape (height, width) or (height, width, 3). NaN marks a missing pixel."""
    if image.format == "PPM":
        values, max_value = _read_netpbm_values(image, content), _get_netpbm_max_value(image)
        return values if max_value == 65535 else values / np.float32(max_value)  # the maximum may differ between files
    if _is_deep_colour(image):
        return _read_16_bit_colour(image, content)
    if image.tile[0].codec_name == "libtiff":  # returns native byte order, but Pillow assumes the file's
        _rewrite_raw_mode(image, "B(?=[SF]$)", "N")
    return _apply_tiff_tags(image, np.asarray(image)) if image.format == "TIFF" else np.asarray(image)


def _apply_tiff_tags(image: ImageFile, values: Array) -> Array:
    """Apply the sample format, photometric interpretation and no-data value of `image` to `values`."""
    is_signed = _get_tiff_tag(image, Tag.SampleFormat) == SIGNED
    if image.mode == "L":
        values = values.view(np.int8)
    elif image.mode == "I" and not is_signed:
        values = values.view(np.uint32)
    if values.dtype.kind == "u" and _get_tiff_tag(image, Tag.PhotometricInterpretation) == WHITE_IS_ZERO:
        values = ~values
    with suppress(ValueError):  # the tag is absent, or not a number
        is_missing = values == float(str(_get_tiff_tag(image, NO_DATA_TAG)))
        if is_missing.any():
            values = np.where(is_missing, np.float32("nan"), values)
    return values


def _is_deep_colour(image: ImageFile) -> bool:
    is_16_bit_png = image.format == "PNG" and _get_raw_mode(image).endswith(";16B")
    has_16_bits = is_16_bit_png or _get_tiff_tag(image, Tag.BitsPerSample) == 16
    return has_16_bits and image.mode in ("RGB", "RGBA") and not _get_raw_mode(image).startswith(("LA", "RGBa"))


def _read_16_bit_colour(image: ImageFile, content: bytes) -> Array:
    """Decode `content` twice. Pillow keeps only each sample's high byte, or its low byte if the order is reversed."""
    low_byte_image = Image.open(BytesIO(content), formats=[str(image.format)])
    order = _get_raw_mode(image).partition(";16")[2] or ("L" if content.startswith(b"II") else "B")
    _rewrite_raw_mode(image, "(;16.)?$", f";16{order}")  # Pillow omits the depth for separate colour planes
    _rewrite_raw_mode(low_byte_image, "(;16.)?$", f";16{OPPOSITE_BYTE_ORDER[order]}")
    values = np.asarray(image)[..., :3].astype(np.uint16)
    values <<= 8
    values |= np.asarray(low_byte_image)[..., :3]
    return values


def _get_raw_mode(image: ImageFile) -> str:
    """Return Pillow's raw mode, which names the stored pixel layout, such as "RGB;16B"."""
    arguments = image.tile[0].args
    return str(arguments[0] if isinstance(arguments, tuple) else arguments)


def _rewrite_raw_mode(image: ImageFile, pattern: str, replacement: str) -> None:
    for index, tile in enumerate(image.tile):
        raw_mode, *rest = tile.args if isinstance(tile.args, tuple) else (tile.args,)
        raw_mode = re.sub(pattern, replacement, str(raw_mode), count=1)
        image.tile[index] = tile._replace(args=(raw_mode, *rest) if rest else raw_mode)


def _get_netpbm_max_value(image: ImageFile) -> int:
    """Return the maximum value that the header of the PGM or PPM `image` declares."""
    arguments = image.tile[0].args
    if isinstance(arguments, tuple):
        return int(arguments[-1])
    return 65535 if image.mode == "I" else 255


def _read_netpbm_values(image: ImageFile, content: bytes) -> Array:
    """Parse the raster of a PGM or PPM file with numpy. Pillow decodes most variants in a Python loop."""
    shape = (image.height, image.width, 3) if image.mode == "RGB" else (image.height, image.width)
    count, max_value, start = int(np.prod(shape)), _get_netpbm_max_value(image), image.tile[0].offset
    if image.tile[0].codec_name == "ppm_plain":
        values = np.fromstring(re.sub(rb"#[^\r\n]*", b"", content[start:]), np.int32, sep=" ")[:count]
    else:
        dtype = np.dtype(">u2" if max_value > 255 else "u1")
        if content[start - 1 : start + 1] == b"\r\n" and len(content) - start > count * dtype.itemsize:
            start += 1  # the header was written on Windows
        values = np.frombuffer(content, dtype, count, start)
    return np.asarray(values.reshape(shape).clip(0, max_value).astype(np.uint16))


def _get_tiff_tag(image: ImageFile, tag_id: int) -> object:
    value = getattr(image, "tag_v2", {}).get(tag_id)
    return value[0] if isinstance(value, tuple) else value
