"""Reads many image files, and converts them to a common size and scale."""

import sys
import warnings
from collections.abc import Generator, Iterator
from concurrent import futures
from contextlib import suppress
from posixpath import commonpath, dirname
from statistics import median_low
from typing import NamedTuple

from flagpca.errors import InputError
from flagpca.messages import images as messages
from flagpca.messages.message import Message, Template
from flagpca.readers.images.decoding import DecodedImage, Header, decode_image, read_extent, read_header
from flagpca.readers.images.formats import SUPPORTED_SUFFIXES, UNSUPPORTED_SUFFIXES, detect_format
from flagpca.readers.images.notes import ExcludedFile, IncludedImage, describe_excluded_files, describe_included_images
from flagpca.readers.images.scales import Extent, Scale, choose_scales
from flagpca.readers.sources import Progress, Source
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import ImageSample, stack_pixels
from flagpca.samples.samples import MetadataColumn, Samples
from flagpca.samples.vectors import FLAG_SIZE, LEVELS

MAX_IMAGES = 2_000
MAX_AREA = FLAG_SIZE[0] * FLAG_SIZE[1]
MAX_ASPECT_RATIO = 6
MAX_UNREPORTED_STRETCH = 1.2
MIN_LEVEL_COUNT = 4
THREAD_COUNT = 4
HEADER_BYTES = 1 << 17


class Entry(NamedTuple):
    """An image whose header has been read, but not its pixels."""

    name: str
    source: Source
    size: tuple[int, int]
    extent: Extent | None  # only a deep image has an extent and a scale
    scale: Scale | None = None


class Survey(NamedTuple):
    """The result of reading the files' headers."""

    entries: list[Entry]
    size: tuple[int, int]  # that every image is resized to
    excluded: list[ExcludedFile]
    decoded: dict[str, DecodedImage | str]  # the results of `try_decode_image` in other workers, by name


class ImageSet(NamedTuple):
    images: list[ImageSample]
    notes: list[Message]
    size: tuple[int, int]
    scales: set[Scale]


def is_image(source: Source) -> bool:
    """Return whether `source` has an image's suffix or signature. The Yale faces are GIFs named subject01.happy."""
    if source.suffix in SUPPORTED_SUFFIXES + UNSUPPORTED_SUFFIXES:
        return True
    try:
        start = source.read(32)
    except InputError:
        return False
    format_name = detect_format(start)
    # A table may start with the label P1, but not on a line of its own.
    return start.startswith((b"P5\n", b"P6\n")) if format_name == "PPM" else format_name is not None


def survey_images(sources: list[Source], progress: Progress, reference: ImageSet | None = None) -> Survey:
    """Read the headers of `sources`, and choose their common size and scales, or take those of `reference`."""
    _check_count(sum(map(is_image, sources)))
    entries, excluded = _read_entries(sources, progress)
    entries = _assign_scales(entries, reference.scales if reference else set())
    _check_count(len(entries))
    if reference:
        size = reference.size
    else:
        size = choose_common_size([entry.size for entry in entries]) if entries else FLAG_SIZE
    return Survey(entries, size, excluded, {})


def read_images(
    sources: list[Source], progress: Progress, reference: ImageSet | None = None, survey: Survey | None = None
) -> ImageSet:
    """Decode the readable images in `sources`. To project them, pass the fitted set as `reference`."""
    survey = survey or survey_images(sources, progress, reference)
    entries, size, excluded = survey.entries, survey.size, list(survey.excluded)
    outcomes = _decode_all([entry for entry in entries if entry.name not in survey.decoded], size)
    samples, included = [], []
    for number, entry in enumerate(entries, 1):
        if (outcome := survey.decoded.get(entry.name)) is None:
            outcome = next(outcomes)
            progress(f"Decoding image {number:,} of {len(entries):,}", 0.1 + 0.9 * number / len(entries))
        if isinstance(outcome, DecodedImage):
            samples.append(ImageSample(entry.name, entry.name, dirname(entry.name), Bitmap(outcome.pixels)))
            remarks = {*outcome.remarks, *_find_set_remarks(entry, size)}
            included.append(IncludedImage(entry.name, entry.scale, remarks))
        else:
            excluded.append(ExcludedFile(entry.name, outcome))
    outcomes.close()
    notes = describe_excluded_files(excluded)
    if len(samples) < (1 if reference else 2):
        requirement = "Projecting needs an image" if reference else "PCA needs at least two images"
        raise InputError(" ".join([f"{requirement}, and {len(samples)} could be read.", *map(str, notes)]))
    notes += describe_included_images(included)
    return ImageSet(samples, notes, size, {entry.scale for entry in entries if entry.scale})


def build_image_samples(images: list[ImageSample], projected_images: list[ImageSample]) -> Samples:
    """Return one row of pixels for each image, with its directory in the metadata column "folder"."""
    labels, directories = [image.label for image in images], [image.group for image in images]
    metadata = {"folder": MetadataColumn(directories)} if any(directories) else {}
    samples = Samples.from_file(stack_pixels(images), labels, "image", metadata=metadata, group="".join(metadata))
    if not projected_images:
        return samples
    projected_metadata = {"folder": MetadataColumn([image.group for image in projected_images])}
    return samples.concatenate(
        stack_pixels(projected_images), [image.label for image in projected_images], projected_metadata
    )


def choose_common_size(sizes: list[tuple[int, int]]) -> tuple[int, int]:
    """Return a size with the median aspect ratio of `sizes`, and the largest of their areas up to MAX_AREA."""
    aspect = min(max(median_low(width / height for width, height in sizes), 1 / MAX_ASPECT_RATIO), MAX_ASPECT_RATIO)
    area = min(MAX_AREA, max(width * height for width, height in sizes))
    return max(round((area * aspect) ** 0.5), 1), max(round((area / aspect) ** 0.5), 1)


def _check_count(count: int) -> None:
    if count > MAX_IMAGES:
        raise InputError(f"There are {count:,} images, and the limit is {MAX_IMAGES:,}.")


def _read_entries(sources: list[Source], progress: Progress) -> tuple[list[Entry], list[ExcludedFile]]:
    """Return the readable and the unreadable `sources`, named relative to their common directory."""
    entries, excluded = [], []
    root = commonpath([dirname(source.path).lstrip("/") for source in sources])
    for index, source in enumerate(sources):
        progress(f"Looking at file {index + 1:,} of {len(sources):,}", 0.1 * index / len(sources))
        name = source.path.lstrip("/").removeprefix(root).lstrip("/")
        try:
            size, is_deep = _read_source_header(source)
            entries.append(Entry(name, source, size, read_extent(name, source.read()) if is_deep else None))
        except InputError as reason:
            excluded.append(ExcludedFile(name, str(reason)))
    return entries, excluded


def _read_source_header(source: Source) -> Header:
    start = source.read(HEADER_BYTES)
    if (format_name := detect_format(start)) is None:
        return read_header(source.path, start)  # raises ImageError with the reason
    if format_name != "TIFF":  # a TIFF's tags may be at any offset
        with suppress(InputError):  # metadata may exceed HEADER_BYTES
            return read_header(source.path, start)
    return read_header(source.path, source.read())


def _assign_scales(entries: list[Entry], reference_scales: set[Scale]) -> list[Entry]:
    """Return `entries` with a scale for each deep image. If there is one reference scale, all use it."""
    extents = [entry.extent for entry in entries if entry.extent]
    new_scales = choose_scales(extents, has_8_bit_images=len(extents) < len(entries))
    scales = iter([*reference_scales] * len(new_scales) if len(reference_scales) == 1 else new_scales)
    return [entry._replace(scale=next(scales)) if entry.extent else entry for entry in entries]


def try_decode_image(
    name: str, source: Source, size: tuple[int, int], scale: Scale | None = None
) -> DecodedImage | str:
    """Return the decoded image, or the reason why `source` cannot be read."""
    try:
        return decode_image(name, source.read(), size, scale)
    except InputError as reason:
        return str(reason)


def _decode_all(entries: list[Entry], size: tuple[int, int]) -> Generator[DecodedImage | str]:
    def decode(entry: Entry) -> DecodedImage | str:
        return try_decode_image(entry.name, entry.source, size, entry.scale)

    if sys.platform == "emscripten":  # Pyodide has no threads
        yield from map(decode, entries)
    else:
        # Threads share the warning filters, so restore them here, after all threads have ended.
        with warnings.catch_warnings(action="ignore"), futures.ThreadPoolExecutor(THREAD_COUNT) as threads:
            yield from threads.map(decode, entries)


def _find_set_remarks(entry: Entry, size: tuple[int, int]) -> Iterator[Template]:
    """Yield the remarks on `entry` that depend on the set's common `size` and scale."""
    stretch = (entry.size[0] / entry.size[1]) / (size[0] / size[1])
    if max(stretch, 1 / stretch) > MAX_UNREPORTED_STRETCH:
        yield messages.STRETCHED
    if (extent := entry.extent) and (scale := entry.scale):
        if extent.has_missing:
            yield messages.MISSING_PIXELS
        if extent.minimum < min(extent.low, scale.black) or extent.maximum > max(extent.high, scale.white):
            yield messages.OUTLIERS_CLIPPED
        if 0 < (extent.high - extent.low) / (scale.white - scale.black) < MIN_LEVEL_COUNT / LEVELS:
            yield messages.LOW_CONTRAST
