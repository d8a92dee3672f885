"""Flags as flagcdn serves them: 160 pixels wide, and mostly palette images. Also what comes in their place."""

import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw


def convert_to_flagcdn_png(png):
    image = Image.open(BytesIO(png)).convert("RGBA")
    image = image.resize((160, round(160 * image.height / image.width)), Image.Resampling.LANCZOS)
    buffer = BytesIO()
    image.quantize(16 if image.height % 2 else 200).save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def create_placeholder_png(colour="#cccccc", text_colour="black", size=(160, 96), text="blocked"):
    image = Image.new("RGB", size, colour)
    ImageDraw.Draw(image).text((size[0] / 2, size[1] / 2), text, text_colour, anchor="mm", font_size=20)
    image.save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


def create_noise_png(seed=0):
    pixels = np.random.default_rng(seed).integers(0, 256, (96, 160, 3), np.uint8)
    Image.fromarray(pixels).save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


def override_png_size(png, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
