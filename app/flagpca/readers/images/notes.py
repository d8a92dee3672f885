"""Builds the notes about a set of images: one for each reason, scale or remark, naming the files that it applies to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log2, log10
from typing import NamedTuple

from flagpca.messages import images as messages
from flagpca.messages.message import Message, Template
from flagpca.readers.images.scales import Scale

MAX_INLINE_NAMES = 6


class ExcludedFile(NamedTuple):
    name: str
    reason: str  # the message of an InputError


class IncludedImage(NamedTuple):
    name: str
    scale: Scale | None
    remarks: set[Template]  # from messages.REMARKS


def describe_excluded_files(files: Sequence[ExcludedFile]) -> list[Message]:
    """Return one note for each distinct reason in `files`."""
    names_by_reason = defaultdict(list)
    for name, reason in files:
        names_by_reason[reason].append(name)
    return [
        messages.FILE_EXCLUDED(name=names[0], reason=reason)
        if len(names) == 1
        else messages.FILES_EXCLUDED(items=names, reason=reason)
        for reason, names in names_by_reason.items()
    ]


def describe_included_images(images: Sequence[IncludedImage]) -> list[Message]:
    """Return one note for each distinct scale and remark in `images`."""
    notes = []
    scales = dict.fromkeys(image.scale for image in images)
    for scale in filter(None, scales):
        black, white = _format_scale(scale)
        names = [image.name for image in images if image.scale == scale]
        notes.append(_build_note(messages.SCALE, names, len(images), black=black, white=white))
    if len(scales) > 1:
        notes.append(messages.MIXED_SCALES())
    for remark in messages.REMARKS:
        if names := [image.name for image in images if remark in image.remarks]:
            notes.append(_build_note(remark, names, len(images)))
    return notes


def _build_note(template: Template, names: list[str], image_count: int, **values: str) -> Message:
    """Fill `template` for the images `names`. With more than MAX_INLINE_NAMES, it becomes a list note."""
    if len(names) == image_count:
        return template(images=messages.EVERY_IMAGE(), **values)
    if len(names) <= MAX_INLINE_NAMES:
        return template(images=messages.IMAGE_NAMES(names=names), **values)
    list_template = replace(template, singular=template.singular.removesuffix(".") + ": {items:quoted}.")
    return list_template(images=messages.IMAGE_COUNT(count=len(names)), items=names, **values)


def _format_scale(scale: Scale) -> list[str]:
    """Return the black and white values of `scale` with enough significant digits to distinguish them."""
    black, white = scale
    if black == 0 and white >= 256 and log2(white).is_integer():
        white -= 1  # the maximum value at this bit depth
    digits = 4 + int(log10(max(abs(black), abs(white), white - black) / (white - black)))
    return [f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:,.{digits}g}" for value in (black, white)]
