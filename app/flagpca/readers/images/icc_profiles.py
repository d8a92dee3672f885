"""Converts an image with an ICC colour profile to sRGB, so that equal numbers mean equal colours.

Pyodide's Pillow comes without the colour engine littlecms. But the profile of a phone, camera or screen is only
three curves and a matrix, so those are applied here, and the page agrees with the terminal.
"""

import struct
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from flagpca.maths.arrays import Array

# Its columns are sRGB's red, green and blue in XYZ, the space in which profiles describe colours.
SRGB_TO_XYZ = np.array([[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]])
ENCODED_LEVELS = np.linspace(0, 1, 256)
LINEAR_STEP_COUNT = 1 << 14  # enough to distinguish the darkest sRGB levels


class ProfileError(Exception):
    """A profile is damaged, does not match the image's channels, or needs littlecms, which is missing."""


class Profile(NamedTuple):
    curves: Array  # for each channel, the linear intensity of each 8-bit level
    matrix: Array  # from the profile's red, green and blue to sRGB's


def convert_to_srgb(image: Image.Image, icc: bytes) -> Image.Image:
    """Convert `image` from the profile `icc` to sRGB. Return `image` itself if `icc` is equivalent to sRGB."""
    try:
        profile = _parse_profile(icc)
        if profile and _is_srgb(profile):
            return image
        if icc[16:20] == b"GRAY" and Image.getmodebase(image.mode) != "L":
            raise ProfileError
        converted = (
            _convert_with_matrix(image, profile)
            if profile and image.mode != "CMYK"
            else _convert_with_littlecms(image, icc)
        )
    except Exception as error:
        raise ProfileError from error
    if image.has_transparency_data:
        converted.putalpha(image.convert("RGBA").getchannel("A"))
    return converted


def _convert_with_matrix(image: Image.Image, profile: Profile) -> Image.Image:
    pixels = np.asarray(image.convert("RGB"))
    linear = np.stack([curve[pixels[..., channel]] for channel, curve in enumerate(profile.curves)])
    mixed = np.einsum("ij,jyx->yxi", profile.matrix * LINEAR_STEP_COUNT, linear).clip(0, LINEAR_STEP_COUNT)
    return Image.fromarray(_build_srgb_lookup_table()[(mixed + 0.5).astype(np.uint16)])


def _convert_with_littlecms(image: Image.Image, icc: bytes) -> Image.Image:
    opaque = image if image.mode == "CMYK" else image.convert("L" if icc[16:20] == b"GRAY" else "RGB")
    return _build_littlecms_transform(icc, opaque.mode)(opaque)


@lru_cache(8)
def _build_littlecms_transform(icc: bytes, mode: str) -> Callable[[Image.Image], Image.Image]:
    from PIL import ImageCms

    return ImageCms.buildTransform(BytesIO(icc), ImageCms.createProfile("sRGB"), mode, "RGB").apply


def _is_srgb(profile: Profile) -> bool:
    levels = _build_srgb_lookup_table()[np.rint(profile.curves * LINEAR_STEP_COUNT).astype(int)]
    return bool(np.abs(levels - np.arange(256)).max() <= 1 and np.abs(profile.matrix - np.eye(3)).max() < 0.003)


@lru_cache(1)
def _build_srgb_lookup_table() -> Array:
    linear = np.linspace(0, 1, LINEAR_STEP_COUNT + 1)
    levels = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * levels), np.uint8)


@lru_cache(8)
def _parse_profile(icc: bytes) -> Profile | None:
    """Return the tone curves and matrix of `icc`, or None if it uses lookup tables, as CMYK profiles do."""
    (count,) = struct.unpack_from(">I", icc, 128)
    entries = (struct.unpack_from(">4sII", icc, 132 + 12 * index) for index in range(count))
    tags = {name: memoryview(icc)[start : start + size] for name, start, size in entries}
    if b"kTRC" in tags and icc[20:24] == b"XYZ ":
        return Profile(np.stack([_parse_curve(tags[b"kTRC"])] * 3), np.eye(3))
    if b"rTRC" not in tags:
        return None
    primaries = np.stack([_parse_fixed_point(tags[name][8:20]) for name in (b"rXYZ", b"gXYZ", b"bXYZ")], axis=1)
    curves = np.stack([_parse_curve(tags[name]) for name in (b"rTRC", b"gTRC", b"bTRC")])
    return Profile(curves, np.linalg.solve(SRGB_TO_XYZ, primaries))


def _parse_curve(tag: memoryview) -> Array:
    if bytes(tag[:4]) == b"para":
        linear = _evaluate_parametric_curve(tag[9], _parse_fixed_point(tag[12:]))
    elif len(table := np.frombuffer(tag, ">u2", int.from_bytes(tag[8:12]), 12)) > 1:
        linear = np.interp(ENCODED_LEVELS, np.linspace(0, 1, len(table)), table / 65535)
    else:
        linear = ENCODED_LEVELS ** (table[0] / 256 if len(table) else 1)
    return np.asarray(np.nan_to_num(linear).clip(0, 1))


def _evaluate_parametric_curve(function_type: int, parameters: Array) -> Array:
    """Evaluate the ICC parametric curve `function_type` at every level. The letters are the specification's."""
    used_parameters = parameters[: (1, 3, 4, 5, 7)[function_type]]
    gamma, a, b, c, d, e, f = np.append(used_parameters, [1, 1, 0, 0, 0, 0, 0][len(used_parameters) :])
    power = np.maximum(a * ENCODED_LEVELS + b, 0) ** gamma
    return np.asarray(
        power + c if function_type < 3 else np.where(d <= ENCODED_LEVELS, power + e, c * ENCODED_LEVELS + f)
    )


def _parse_fixed_point(fixed_point: memoryview) -> Array:
    return np.asarray(np.frombuffer(fixed_point, ">i4") / 65536)
