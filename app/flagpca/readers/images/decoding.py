"""Decodes one image file: depth, EXIF orientation, colour profile and resizing."""

from typing import NamedTuple

from PIL import ExifTags, Image, features
from PIL.ImageFile import ImageFile

from flagpca.maths.arrays import Array
from flagpca.messages import images as messages
from flagpca.messages.message import Template
from flagpca.readers.images.formats import ImageError, make_decodable, open_image
from flagpca.readers.images.icc_profiles import ProfileError, convert_to_srgb
from flagpca.readers.images.scales import Extent, Scale, choose_scales, measure_extent
from flagpca.readers.images.values import is_deep, read_8_bit_image, read_deep_values
from flagpca.samples.vectors import to_pixels

OVERSAMPLING_FACTOR = 4  # a large image is decoded at no less than this multiple of its final size
TRANSPOSE_BY_ORIENTATION = {  # the inverse of each EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Header(NamedTuple):
    size: tuple[int, int]  # upright
    is_deep: bool


class DecodedImage(NamedTuple):
    pixels: Array  # upright RGB bytes
    remarks: set[Template]  # from messages.REMARKS


def read_header(name: str, content: bytes) -> Header:
    """Return the size and depth of the image `content`, without decoding its pixels."""
    with open_image(name, content) as image:
        # Pillow would decode a whole PNG to search for EXIF tags, which are rare there.
        may_have_exif = image.format != "PNG" or "exif" in image.info
        swaps_axes = may_have_exif and _get_orientation(image) in (5, 6, 7, 8)
        return Header((image.height, image.width) if swaps_axes else image.size, is_deep(image))


def read_extent(name: str, content: bytes) -> Extent:
    """Decode the deep image `content`, and return the range of its values."""
    content = make_decodable(name, content)
    with open_image(name, content) as image:
        return measure_extent(read_deep_values(image, content))


def decode_image(name: str, content: bytes, size: tuple[int, int], scale: Scale | None = None) -> DecodedImage:
    """Decode `content` to upright sRGB pixels of `size`. A deep image uses `scale`, or else its own range."""
    content = make_decodable(name, content)
    with open_image(name, content) as file:
        if file.mode == "LAB" and not features.check_module("littlecms2"):
            raise ImageError("its Lab colours cannot be converted here; save it as RGB")
        min_side, remarks = OVERSAMPLING_FACTOR * max(size), set()
        file.draft(None, (min_side, min_side))
        image = _convert_to_8_bit(file, content, scale) if is_deep(file) else read_8_bit_image(file, content)
        image.load()
        if (orientation := _get_orientation(file)) is None:
            remarks.add(messages.DAMAGED_EXIF)
        elif orientation in TRANSPOSE_BY_ORIENTATION:
            image = image.transpose(TRANSPOSE_BY_ORIENTATION[orientation])
        image = _downsample(image, min_side)
        if icc := file.info.get("icc_profile"):
            try:
                original, image = image, convert_to_srgb(image, icc)
                if image is not original:
                    remarks.add(messages.PROFILE_APPLIED)
            except ProfileError:
                remarks.add(messages.PROFILE_IGNORED)
        pixels = to_pixels(image, size)
        if _has_multiple_frames(file):
            remarks.add(messages.FIRST_PAGE if file.format == "TIFF" else messages.FIRST_FRAME)
        return DecodedImage(pixels, remarks)


def _get_orientation(image: ImageFile) -> int | None:
    """Return the EXIF orientation, or None if the tags cannot be parsed."""
    if image.format == "TIFF":  # Pillow transposes a TIFF when it loads it
        return 1
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:
        return None


def _has_multiple_frames(image: ImageFile) -> bool:
    try:
        return image.format != "MPO" and getattr(image, "is_animated", False)  # a phone's JPEG with a depth map
    except Exception:  # the data after the first frame is damaged
        return True


def _convert_to_8_bit(image: ImageFile, content: bytes, scale: Scale | None) -> Image.Image:
    values = read_deep_values(image, content)
    if scale is None:
        (scale,) = choose_scales([measure_extent(values)])
    levels = Image.fromarray(scale.to_bytes(values))
    if image.mode == "RGBA":
        levels.putalpha(image.getchannel("A"))
    return levels


def _downsample(image: Image.Image, min_side: int) -> Image.Image:
    factor = min(image.size) // min_side
    if factor < 2:
        return image
    if image.mode in ("L", "RGB", "CMYK") and not image.has_transparency_data:
        return image.reduce(factor)
    return image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA").reduce(factor)
