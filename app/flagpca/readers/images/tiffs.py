"""Decompresses TIFF files with tifffile, for the codecs that Pyodide's libtiff lacks.

The result is again a TIFF file, so Pillow interprets its palette, colour space and orientation as for any other.
"""

import logging
from io import SEEK_END, BytesIO
from itertools import accumulate
from math import prod

import numpy as np
from tifffile import COMPRESSION, DATATYPE, PREDICTOR, TIFF, TiffFile, TiffPage

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # a damaged file is reported once, by ImageError


def decompress_tiff(content: bytes) -> bytes:
    """Return the TIFF file `content` with the strips or tiles of its first page uncompressed."""
    buffer = BytesIO(content)
    with TiffFile(buffer) as tiff:
        page = tiff.pages.first
        segments = [
            _decode_segment(page, content[offset : offset + byte_count])
            for offset, byte_count in zip(page.dataoffsets, page.databytecounts, strict=True)
        ]
        byte_counts = [len(segment) for segment in segments]
        offsets = list(accumulate(byte_counts[:-1], initial=buffer.seek(0, SEEK_END)))
        buffer.writelines(segments)
        prefix = "Tile" if page.is_tiled else "Strip"
        page.tags[f"{prefix}Offsets"].overwrite(offsets, dtype=DATATYPE.LONG)
        page.tags[f"{prefix}ByteCounts"].overwrite(byte_counts, dtype=DATATYPE.LONG)
        page.tags["Compression"].overwrite(COMPRESSION.NONE)
    return buffer.getvalue()


def _decode_segment(page: TiffPage, segment: bytes) -> bytes:
    """Decompress one strip or tile of `page`, and undo its predictor.

    `page.decode` needs imagecodecs for 2, 4 or 12 bits per sample and for the floating-point predictor.
    """
    dtype = np.dtype(f"{page.parent.byteorder}u{-(-page.bitspersample // 8)}")
    max_size = prod(page.chunks) * dtype.itemsize + 1  # with the spare byte, the codec reaches its checksum
    data: bytes = TIFF.DECOMPRESSORS[page.compression](segment, out=max_size)
    width, channel_count = page.tilewidth or page.imagewidth, page.shaped[-1]
    if page.predictor == PREDICTOR.HORIZONTAL:
        differences = np.frombuffer(data, dtype).reshape(-1, width, channel_count)
        return differences.cumsum(axis=1).astype(dtype).tobytes()
    if page.predictor == PREDICTOR.FLOATINGPOINT:
        # A row has the most significant byte of every sample, then the next byte of every sample, and so on.
        differences = np.frombuffer(data, np.uint8).reshape(-1, width * dtype.itemsize, channel_count)
        byte_planes = differences.cumsum(axis=1, dtype=np.uint8).reshape(len(differences), dtype.itemsize, -1)
        big_endian = byte_planes.transpose(0, 2, 1).tobytes()
        return np.frombuffer(big_endian, dtype.newbyteorder(">")).astype(dtype).tobytes()
    return data
