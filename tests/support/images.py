"""Small test images, and encoders for the formats that Pillow cannot write."""

import struct
import zlib
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import tifffile
from PIL import Image, PngImagePlugin


def create_image(seed, size=(120, 80)):
    blocks = np.random.default_rng(seed).integers(0, 256, (4, 6, 3), np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.BICUBIC)


def encode_image(image, format_name="PNG", **options):
    image.save(file := BytesIO(), format_name, **options)
    return file.getvalue()


def create_zip(files):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def encode_netpbm(values, max_value, plain=False, newline="\n"):
    """A PGM or PPM file, with a comment in its header."""
    kind = (2 if plain else 5) + (values.ndim == 3)
    header = newline.join([f"P{kind}", "# made by a test", f"{values.shape[1]} {len(values)}", str(max_value), ""])
    raster = " ".join(map(str, values.ravel())).encode() if plain else values.astype(">u2" if max_value > 255 else "u1")
    return header.encode() + bytes(raster)


def encode_tiff(values, order="<", deflate=False, planes=False, **options):
    """Return `values` of any dtype as a TIFF file. `options` are those of `tifffile.imwrite`."""
    defaults = {
        "photometric": "rgb" if values.ndim == 3 else "minisblack",
        "planarconfig": "separate" if planes else None,
        "compression": "zlib" if deflate else None,
    }
    samples = np.moveaxis(values, 2, 0) if planes else values
    tifffile.imwrite(file := BytesIO(), samples, byteorder=order, metadata=None, **defaults | options)
    return file.getvalue()


def encode_16_bit_colour_png(values):
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    header = struct.pack(">IIBB3x", values.shape[1], len(values), 16, 2 if values.shape[2] == 3 else 6)
    (file := BytesIO()).write(b"\x89PNG\r\n\x1a\n")
    for name, data in {b"IHDR": header, b"IDAT": zlib.compress(rows), b"IEND": b""}.items():
        PngImagePlugin.putchunk(file, name, data)
    return file.getvalue()


def encode_fixed_point(*numbers):
    return np.rint(np.array(numbers) * 65536).astype(">i4").tobytes()


def encode_parametric_curve(function_type, *numbers):
    return struct.pack(">4s4xH2x", b"para", function_type) + encode_fixed_point(*numbers)


def encode_curve(*table):
    return struct.pack(f">4s4xI{len(table)}H", b"curv", len(table), *table)


def encode_icc_profile(tags, space=b"RGB ", connection_space=b"XYZ "):
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xB3x4s4s4s12x4s28x", start + len(body), 2, b"mntr", space, connection_space, b"acsp")
    return (
        (header + encode_fixed_point(0.9642, 1, 0.8249)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body
    )


def create_display_p3_profile(tone_curve):
    """A profile with the primaries of Display P3, as a phone writes it."""
    primaries = {b"r": (0.5151, 0.2412, -0.0011), b"g": (0.292, 0.6922, 0.0419), b"b": (0.1571, 0.0666, 0.7841)}
    tags = {name + b"XYZ": b"XYZ \0\0\0\0" + encode_fixed_point(*xyz) for name, xyz in primaries.items()}
    return encode_icc_profile(tags | {name + b"TRC": tone_curve for name in primaries})


def create_cmyk_profile():
    """A CMYK profile, which is a table. Every ink prints grey."""
    ramp = bytes(range(256))
    corners = b"".join(bytes([255 - 60 * corner.bit_count(), 128, 128]) for corner in range(16))
    table = b"mft1\0\0\0\0\4\3\2\0" + encode_fixed_point(*np.eye(3).ravel()) + ramp * 4 + corners + ramp * 3
    return encode_icc_profile({b"A2B0": table}, b"CMYK", b"Lab ")


def create_malformed_exif():
    """Tags that say “turn me”, and give the resolution as text where a fraction belongs."""
    return b"Exif\0\0II*\0" + struct.pack("<IH HHII HHI4s I", 8, 2, 274, 3, 1, 6, 282, 2, 3, b"72", 0)


def create_files_of_all_formats():
    """Small files, between them of every format and way of storing pixels."""
    colour = create_image(1, (24, 16))
    grey, numbers = colour.convert("L"), np.asarray(colour).astype(np.uint16)
    multi_frame = {"save_all": True, "append_images": [create_image(2, (24, 16))]}
    tagged = {
        "exif": create_malformed_exif(),
        "icc_profile": create_display_p3_profile(encode_parametric_curve(3, 2.4, 0.948, 0.052, 0.077, 0.04)),
    }
    return {
        **{
            f"plain.{suffix}": encode_image(colour, suffix)
            for suffix in ("png", "jpeg", "webp", "gif", "bmp", "tiff", "ppm")
        },
        **{f"tagged.{suffix}": encode_image(colour, suffix, **tagged) for suffix in ("png", "jpeg", "webp")},
        **{
            f"several.{suffix}": encode_image(colour, suffix, **multi_frame)
            for suffix in ("png", "webp", "gif", "tiff")
        },
        **{
            f"{compression}.tiff": encode_image(colour, "TIFF", compression=compression)
            for compression in ("tiff_lzw", "packbits", "jpeg")
        },
        "several.jpeg": encode_image(colour, "MPO", **multi_frame),
        "progressive.jpeg": encode_image(colour, "JPEG", progressive=True),
        "cmyk.jpeg": encode_image(colour.convert("CMYK"), "JPEG", icc_profile=create_cmyk_profile()),
        "palette.png": encode_image(colour.quantize(16), transparency=0),
        "palette.bmp": encode_image(colour.quantize(16), "BMP"),
        "bits.pbm": encode_image(grey.convert("1"), "PPM"),
        "text.pbm": b"P1\n3 2\n0 1 0\n1 1 0\n",
        "text.pgm": encode_netpbm(numbers[..., 0], 300, plain=True),
        "deep.ppm": encode_netpbm(numbers * 4, 1023),
        "deep.png": encode_image(Image.fromarray(numbers[..., 0] * 16)),
        "deep-colour.png": encode_16_bit_colour_png(numbers * 16),
        "deep-colour.tiff": encode_tiff(numbers * 16, ">", deflate=True),
        "tiled.tiff": encode_tiff(np.asarray(colour), deflate=True, predictor=True, tile=(16, 16)),
        **{f"{codec}.tiff": encode_tiff(np.asarray(colour), compression=codec) for codec in ("lzma", "zstd")},
        "signed.tiff": encode_tiff(numbers[..., 0].astype(np.int16) - 99),
        "float.tiff": encode_tiff(numbers[..., 0].astype(np.float32) / 99),
        "double.tiff": encode_tiff(numbers[..., 0] / 99, ">", deflate=True),
    }


def generate_mutations(content, count, seed=0):
    """Copies of a file with bytes changed, lost or added, mostly near the start, where the header is."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        changed = bytearray(content)
        for _ in range(random.integers(1, 4)):
            offset = int(len(changed) * random.random() ** 3)
            noise = random.bytes(random.integers(1, 5))
            deleted_count, inserted = [
                (1, noise[:1]),
                (1, noise[:1]),
                (2, b"\xff\xff"),
                (1, b"\0"),
                (3, noise),
                (10**6, b""),
            ][random.integers(6)]
            changed[offset : offset + deleted_count] = inserted
        yield bytes(changed)
