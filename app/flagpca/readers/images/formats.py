"""Detects the format of an image file and opens it. Raises ImageError with the reason if that fails."""

import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import PurePosixPath

from PIL import Image, PngImagePlugin, TiffImagePlugin
from PIL.ImageFile import ImageFile

from flagpca.errors import InputError

SUPPORTED_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff"),
    *(".pgm", ".ppm", ".pbm", ".pnm"),
)
UNSUPPORTED_SUFFIXES = (
    *(".heic", ".heif", ".avif", ".svg", ".jxl", ".psd", ".pam"),
    *(".dng", ".cr2", ".cr3", ".nef", ".arw"),  # camera raw formats
)
MAX_PIXELS = 60_000_000
SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{13}\0\0\0",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "PPM": rb"P[1-6]\s",
}
# Pyodide's libtiff is built without these codecs. tifffile has the first group.
HAS_ALL_TIFF_CODECS = sys.platform != "emscripten"
TIFFFILE_CODECS = ("tiff_adobe_deflate", "tiff_deflate", "lzma", "zstd")
UNAVAILABLE_TIFF_CODECS = ("jpeg", "tiff_jpeg", "webp")

# Pillow's default limit is 1 MB, which the edit history in XMP metadata can exceed.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = 128_000_000
# Pillow can unpack 64-bit floats, which numpy saves by default, but does not look for them in a TIFF.
TiffImagePlugin.OPEN_INFO.setdefault((b"II", 1, (3,), 1, (64,), ()), ("F", "F;64F"))
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", 1, (3,), 1, (64,), ()), ("F", "F;64BF"))
# Pillow and libtiff would log a damaged file to stderr, in addition to ImageError.
logging.getLogger("PIL").addHandler(logging.NullHandler())
if sys.platform != "emscripten":
    import ctypes

    with suppress(OSError, AttributeError):  # not every build of Pillow exports libtiff's symbols
        ctypes.CDLL(str(sys.modules["PIL._imaging"].__file__)).TIFFSetErrorHandler(None)


class ImageError(InputError):
    """An image file cannot be used. The message is a clause that can follow the file's name."""


def detect_format(content: bytes) -> str | None:
    """Return Pillow's name for the format whose signature `content` starts with, or None."""
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, content, re.DOTALL)), None)


@contextmanager
def open_image(name: str, content: bytes) -> Iterator[ImageFile]:
    """Open `content` with Pillow, which decodes lazily. Any exception in the `with` block becomes an ImageError."""
    format_name, suffix = detect_format(content), PurePosixPath(name).suffix.lower()
    # A camera's raw file is a TIFF whose first page is only a thumbnail.
    if suffix in UNSUPPORTED_SUFFIXES and format_name in (None, "TIFF"):
        raise ImageError(f"{suffix[1:].upper()} files cannot be read; save it as JPEG or PNG")
    if format_name is None:
        raise ImageError("it is not an image in a known format" if content else "it is empty")
    Image.preinit()
    if format_name not in Image.OPEN:
        Image.init()  # may download modules, and a network error must not become an ImageError
    with _translate_decoder_errors(format_name):
        image = Image.open(BytesIO(content), formats=[format_name])
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        yield image


def make_decodable(name: str, content: bytes) -> bytes:
    """Return `content`, or an uncompressed copy if it is a TIFF whose codec this build of Pillow lacks."""
    if HAS_ALL_TIFF_CODECS or detect_format(content) != "TIFF":
        return content
    with open_image(name, content) as image:
        codec = image.info["compression"]
    if codec in UNAVAILABLE_TIFF_CODECS:
        raise ImageError("its kind of TIFF compression cannot be read in a browser; save it with LZW or as PNG")
    if codec not in TIFFFILE_CODECS:
        return content
    from flagpca.readers.images.tiffs import decompress_tiff  # here, so that the page downloads tifffile on demand

    with _translate_decoder_errors("TIFF"):
        return decompress_tiff(content)


@contextmanager
def _translate_decoder_errors(format_name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about large sizes and malformed EXIF tags
            yield
    except ImageError:
        raise
    except Image.DecompressionBombError:
        raise ImageError(f"it has more than {MAX_PIXELS // 10**6} megapixels") from None
    except MemoryError:
        raise ImageError("there is not enough memory to decode it") from None
    except Exception as error:  # the decoders have no common exception type for a damaged file
        tiff_hint = ", or is a kind of TIFF that cannot be read" if format_name == "TIFF" else ""
        raise ImageError(f"it is truncated or damaged{tiff_hint}") from error
