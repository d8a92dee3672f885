import json
import re
from io import BytesIO

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from flagpca.analysis.upload import Upload
from flagpca.cli import main
from flagpca.datasets import simulation
from flagpca.readers.images import formats
from flagpca.readers.images.decoding import decode_image, read_header
from flagpca.readers.images.image_set import choose_common_size, is_image, read_images
from flagpca.readers.images.tiffs import decompress_tiff
from flagpca.readers.sources import Source
from flagpca.recipe.recipe import Recipe
from tests.support import images, oracle
from tests.support.images import create_image, create_zip, encode_image, encode_netpbm, encode_tiff

COLOUR, GREY = create_image(0), create_image(0).convert("L")
ROTATION_EXIF = Image.Exif()
ROTATION_EXIF[ExifTags.Base.Orientation] = 6
ROTATED = COLOUR.transpose(Image.Transpose.ROTATE_90)
DEEP = Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)
FILES = {
    **{kind: (encode_image(COLOUR, kind), COLOUR) for kind in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")},
    **{
        f"turned {kind}": (encode_image(ROTATED, kind, exif=ROTATION_EXIF), COLOUR)
        for kind in ("JPEG", "WEBP", "TIFF", "PNG")
    },
    **{f"CMYK {kind}": (encode_image(COLOUR.convert("CMYK"), kind), COLOUR) for kind in ("JPEG", "TIFF")},
    **{f"16-bit {kind}": (encode_image(DEEP, kind), GREY) for kind in ("PNG", "TIFF")},
    "float": (encode_image(Image.fromarray(np.asarray(GREY, np.float32) / 255), "TIFF"), GREY),
    "grey": (encode_image(GREY), GREY),
    "transparent": (encode_image(Image.new("LA", (120, 80))), Image.new("RGB", (120, 80), "white")),
    "large JPEG": (encode_image(create_image(0, (3000, 2000)), "JPEG"), COLOUR),
    "large palette": (encode_image(palette := create_image(0, (1500, 1000)).quantize()), palette.convert("RGB")),
}


def analyse_files(files):
    return Upload([Source.from_bytes(*file) for file in files.items()]).analyse(Recipe()).dataset


@pytest.mark.parametrize("kind", FILES)
def test_a_picture_as_it_is_really_saved(kind):
    content, expected = FILES[kind]
    width, height = read_header("x", content).size
    assert width / height == 1.5
    difference = decode_image("x", content, (90, 60)).pixels.ravel() - 256 * oracle.vectorize_image(
        encode_image(expected)
    )
    assert np.abs(difference).mean() < 6


def test_images_keep_their_common_shape():
    assert choose_common_size([(3000, 4000), (600, 800), (800, 600)]) == (64, 85)
    assert choose_common_size([(28, 28)] * 3) == (28, 28)


def test_a_macs_zip_with_groups_and_unreadable_files():
    good = {
        f"pets/{'cats' if index < 3 else 'dogs'}/{index}.PNG": encode_image(create_image(index))
        for index in (1, 2, 9, 10)
    }
    bad = {"pets/a.HEIC": b"....ftypheic", "pets/b.svg": b"<svg/>", "pets/c.jpg": encode_image(COLOUR, "JPEG")[:900]}
    hidden = {"__MACOSX/pets/._1.PNG": b"x", "pets/.DS_Store": b"x", "pets/Thumbs.db": b"x"}
    dataset = analyse_files({"pets.zip": create_zip(hidden | bad | good)})
    assert dataset.labels == ["cats/1.PNG", "cats/2.PNG", "dogs/9.PNG", "dogs/10.PNG"]
    assert dataset.groups == ["cats", "cats", "dogs", "dogs"]
    for note, expected_text in zip(
        dataset.notes, ("a.HEIC” was left out: HEIC", "b.svg” was left out: SVG", "truncated"), strict=True
    ):
        assert expected_text in str(note)


def test_limits():
    with pytest.raises(ValueError, match="2,001 images, and the limit is 2,000"):
        analyse_files({f"{index}.png": b"" for index in range(2001)})
    huge = encode_image(Image.new("1", (8000, 7600)))
    dataset = analyse_files({"a.png": encode_image(COLOUR), "b.png": encode_image(GREY), "c.png": huge})
    assert "60 megapixels" in str(dataset.notes[0])
    with pytest.raises(ValueError, match="no variance"):
        analyse_files({"a.png": encode_image(COLOUR), "b.png": encode_image(COLOUR)})


@pytest.mark.parametrize("standardize", [False, True])
def test_a_folder_on_the_command_line_matches_scikit_learn(tmp_path, capsys, standardize):
    files = [encode_image(create_image(index, (120 + 3 * index, 80 + 2 * index))) for index in range(12)]
    for index, content in enumerate(files):
        (tmp_path / f"{index}.png").write_bytes(content)
    main(["fit", str(tmp_path), "--json", *["--standardize"] * standardize])
    oracle.assert_result(json.loads(capsys.readouterr().out), list(map(oracle.vectorize_image, files)), standardize)


def test_the_simulated_genotypes_recover_their_geography(lesson):
    populations = simulation.simulate().groups
    scores = np.array(lesson.get_result("data")["scores"])
    for axis in (0, 1):
        assert abs(np.corrcoef(scores[:, axis], [ord(population[axis]) for population in populations])[0, 1]) > 0.95
    np.testing.assert_allclose(analyse_files({"genotypes": simulation.simulate_csv()}).scores, scores, atol=1e-9)


def read_image_set(files):
    """Read `files`, which is a list of contents or a dictionary of them by name."""
    named = files.items() if isinstance(files, dict) else [(f"{index}.tif", file) for index, file in enumerate(files)]
    return read_images([Source.from_bytes(*file) for file in named], lambda *_: None)


def read_files(files):
    """Return the pixels of `files`, and the text of their notes."""
    samples, notes, *_ = read_image_set(files)
    return np.array([sample.bitmap.pixels for sample in samples], int), [str(note) for note in notes]


COLOURS = np.array([create_image(seed, (30, 20)) for seed in range(3)], int) // [[[[1]]], [[[2]]], [[[4]]]]
COLOURS[0, :2, :4] = [[0]] * 2 + [[255]] * 2
GREYS = COLOURS[..., 0]


@pytest.mark.parametrize("bits", [8, 12, 16])
@pytest.mark.parametrize(
    ("levels", "save"),
    [
        (GREYS, encode_tiff),
        (GREYS, lambda values: encode_image(Image.fromarray(values))),
        (GREYS, lambda values: encode_netpbm(values, 65535)),
        (COLOURS, lambda values: encode_netpbm(values, 65535)),
        (COLOURS, images.encode_16_bit_colour_png),
        (COLOURS, lambda values: images.encode_16_bit_colour_png(np.dstack([values, np.full((20, 30), 65535)]))),
        (COLOURS, encode_tiff),
        (COLOURS, lambda values: encode_tiff(values, ">", deflate=True)),
        (COLOURS, lambda values: encode_tiff(values, ">", planes=True)),
    ],
)
def test_deep_images_share_the_depth_that_they_use(levels, save, bits):
    pixels, notes = read_files([save(item.astype(np.uint16) << (bits - 8)) for item in levels])
    np.testing.assert_array_equal(pixels if levels is COLOURS else pixels[..., 0], levels)
    assert notes == [f"A value of 0 was taken as black and {2**bits - 1:,} as white in every image."]


@pytest.mark.parametrize(("order", "deflate"), [("<", False), ("<", True), (">", False), (">", True)])
@pytest.mark.parametrize(
    ("kind", "step", "black"),
    [("i1", 1, -128), ("i2", 7, -1000), ("i4", 1, -(2**30)), ("u2", 2, 30_000), ("f4", 1.2 / 255, 0),
     ("f4", 1e-9, 0), ("f4", 0.01, -1), ("f8", 0.02, 290)],
)  # fmt: skip
def test_any_range_of_numbers_keeps_its_contrast_on_one_scale(kind, step, black, order, deflate):
    pixels, notes = read_files([encode_tiff((grey * step + black).astype(kind), order, deflate) for grey in GREYS])
    np.testing.assert_array_equal(pixels[..., 0], GREYS)
    ends = [float(number.replace(",", "")) for number in re.findall(r"(\S+) (?:was taken )?as", notes[0])]
    assert len(notes) == 1
    assert ends == pytest.approx([black, black + 255 * step], abs=step)


@pytest.mark.parametrize(
    ("values", "predictor"),
    [(GREYS[0] > 99, 1), (np.uint8(COLOURS[0]), 2), (np.uint16(GREYS[0] * 201), 2), (np.float32(GREYS[0] / 7), 3)],
)
def test_zip_compressed_tiffs_unpack_without_libtiff(values, predictor):
    options = {"compression": "tiff_adobe_deflate", "strip_size": 400, "tiffinfo": {ExifTags.Base.Predictor: predictor}}
    content = encode_image(Image.fromarray(values), "TIFF", **options)
    image = Image.open(BytesIO(decompress_tiff(content)))
    assert image.tile[0].codec_name == "raw"
    np.testing.assert_array_equal(image, values)


@pytest.fixture
def without_tiff_codecs(monkeypatch):
    monkeypatch.setattr(formats, "HAS_ALL_TIFF_CODECS", False)


def encode_packed_tiff(bit_depth):
    """Return a Deflate TIFF with random samples of `bit_depth` bits."""
    strip = np.random.default_rng(0).bytes(20 * 32 * bit_depth // 8)
    file = BytesIO(encode_tiff(np.frombuffer(strip, np.uint8).reshape(20, -1), deflate=True))
    with tifffile.TiffFile(file) as tiff:
        tiff.pages.first.tags["ImageWidth"].overwrite(32)
        tiff.pages.first.tags["BitsPerSample"].overwrite(bit_depth)
    return file.getvalue()


COMPRESSED_TIFFS = {
    **{f"{bit_depth} bits": encode_packed_tiff(bit_depth) for bit_depth in (2, 4, 12)},
    **{
        mode: encode_image(COLOUR.convert(mode), "TIFF", compression="tiff_adobe_deflate", strip_size=999)
        for mode in ("1", "P", "LA", "RGBA", "CMYK")
    },
    **{codec: encode_tiff(np.uint16(GREYS[0]), compression=codec, predictor=True) for codec in ("lzma", "zstd")},
    "rotated": encode_image(ROTATED, "TIFF", compression="tiff_adobe_deflate", exif=ROTATION_EXIF),
    "two pages": encode_image(COLOUR, "TIFF", compression="tiff_deflate", save_all=True, append_images=[GREY.copy()]),
    "tiles": encode_tiff(np.uint16(COLOURS[0] * 99), ">", deflate=True, predictor=True, tile=(16, 16)),
    "planes": encode_tiff(np.uint8(COLOURS[0]), deflate=True, planes=True, predictor=True, rowsperstrip=7),
    "BigTIFF": encode_tiff(np.int16(GREYS[0] - 99), deflate=True, bigtiff=True, rowsperstrip=7),
    "float64": encode_tiff(GREYS[0] / 99, ">", deflate=True),
}


@pytest.mark.parametrize("name", COMPRESSED_TIFFS)
def test_tifffile_agrees_with_libtiff(name, monkeypatch):
    expected = decode_image(name, COMPRESSED_TIFFS[name], (30, 20))
    monkeypatch.setattr(formats, "HAS_ALL_TIFF_CODECS", False)
    assert Image.open(BytesIO(formats.make_decodable(name, COMPRESSED_TIFFS[name]))).info["compression"] == "raw"
    actual = decode_image(name, COMPRESSED_TIFFS[name], (30, 20))
    np.testing.assert_array_equal(actual.pixels, expected.pixels)
    assert actual.remarks == expected.remarks


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "packbits"])
def test_other_tiffs_do_not_need_tifffile(compression, without_tiff_codecs):
    content = encode_image(COLOUR, "TIFF", compression=compression)
    assert formats.make_decodable("a.tif", content) is content


def test_a_damaged_compressed_strip_is_reported(without_tiff_codecs, capfd):
    content = encode_tiff(np.uint8(COLOURS[0]), deflate=True)
    for damaged in (content[:-9], content[:-1] + bytes([content[-1] ^ 1])):  # truncated, and with a wrong checksum
        with pytest.raises(formats.ImageError, match="truncated or damaged"):
            decode_image("a.tif", damaged, (30, 20))
    assert capfd.readouterr().err == ""


def test_tiffs_that_are_unsigned_or_inverted():
    np.testing.assert_array_equal(
        read_files([encode_tiff(grey.astype("u4") << 24) for grey in GREYS])[0][..., 0], GREYS
    )
    inverted = [encode_tiff(((255 - grey) * 257).astype("u2"), photometric="miniswhite") for grey in GREYS]
    np.testing.assert_array_equal(read_files(inverted)[0][..., 0], GREYS)


@pytest.mark.parametrize(("kind", "stray"), [("u2", 65535), ("i2", -32768), ("f4", 1e20)])
@pytest.mark.parametrize("where", [np.s_[9, 9], np.s_[9, 9:12], np.s_[5::9, 5::14]])
def test_stray_pixels_do_not_set_the_scale(kind, stray, where):
    values, expected = GREYS.astype(kind), GREYS.copy()
    values[1][where], expected[1][where] = stray, 255 if stray > 0 else 0
    pixels, notes = read_files(list(map(encode_tiff, values)))
    np.testing.assert_array_equal(pixels[..., 0], expected)
    assert notes[1].startswith("Stray pixels")
    assert notes[1].endswith("in “1.tif”.")


def test_a_small_bright_spot_is_no_stray():
    values = GREYS.astype("u2")
    values[0, 9:11, 9:11] = 65535
    pixels, notes = read_files(list(map(encode_tiff, values)))
    np.testing.assert_array_equal(pixels[..., 0], values >> 8)
    assert notes[1].startswith("Almost no contrast is left in “1.tif” and “2.tif”")


@pytest.mark.parametrize(
    ("gap", "tags"), [(np.nan, []), (np.inf, []), (-3.4e38, []), (-9999, [(42113, "s", 0, "-9999")])]
)
def test_pixels_without_a_value(gap, tags):
    values, expected = (GREYS / 255).astype("f4"), GREYS.copy()
    values[1, :9], expected[1, :9], values[2] = gap, 0, gap
    pixels, notes = read_files([encode_tiff(item, extratags=tags) for item in values])
    np.testing.assert_array_equal(pixels[..., 0], expected[:2])
    assert notes[0] == "“2.tif” was left out: none of its pixels is a number."
    assert notes[2] == "Pixels that have no value, such as NaN, were taken as black in “1.tif”."


def test_one_picture_is_the_same_at_every_depth():
    grey = GREYS[0] // 2 + 30
    files = [
        encode_tiff(grey.astype("u1")),
        encode_tiff((grey * 257).astype("u2")),
        encode_tiff(grey / 255),
        encode_netpbm(grey * 4, 1020),
    ]
    pixels, notes = read_files(files)
    np.testing.assert_array_equal(pixels[..., 0], [grey] * 4)
    assert "65,535 as white in “1.tif”" in notes[0]
    assert "1 as white in “2.tif” and “3.tif”" in notes[1]
    assert "not all stored in the same way" in notes[2]


@pytest.mark.parametrize("levels", [GREYS, COLOURS])
@pytest.mark.parametrize("white", [1, 15, 156, 255, 256, 1000, 4095, 65535])
@pytest.mark.parametrize(("plain", "newline"), [(False, "\n"), (False, "\r\n"), (True, "\n"), (True, "\r\n")])
def test_pgm_and_ppm(levels, white, plain, newline):
    values = levels * white // 255
    pixels, _ = read_files([encode_netpbm(item, white, plain, newline) for item in values])
    np.testing.assert_allclose(pixels if levels is COLOURS else pixels[..., 0], values * 255 / white, atol=1)


def test_pbm():
    pixels, _ = read_files({"text.pbm": b"P1\n3 2\n010\n1 1 0\n", "bits.pnm": b"P4\n3 2\n\x40\xc0"})
    np.testing.assert_array_equal(pixels[..., 0], [[[255, 0, 255], [0, 0, 255]]] * 2)


@pytest.mark.parametrize(("name", "kind"), [("s{0}/{1}.pgm", "PPM"), ("subject0{0}.mood{1}", "GIF")])
def test_a_classic_set_of_faces_with_its_readme(tmp_path, capsys, name, kind):
    faces = {
        name.format(*divmod(index, 3)): encode_image(create_image(index, (92, 112)).convert("L"), kind)
        for index in range(9)
    }
    (tmp_path / "faces.zip").write_bytes(create_zip(faces | {"Readme.txt": "Faces, 92 by 112\n1 2\n3 4\n5 7"}))
    main(["fit", str(tmp_path / "faces.zip"), "--json"])
    printed = capsys.readouterr()
    oracle.assert_result(json.loads(printed.out), [oracle.vectorize_image(face, (67, 81)) for face in faces.values()])
    assert "“Readme.txt” was left out: it is not an image" in printed.err


@pytest.mark.parametrize("table", [b"P5 10 20 255\nP6 3 4 5", b"P1\tP2\n1\t2", b"BMI,age,height,mass\n1,2,3,4", b""])
def test_a_table_is_no_image(table):
    assert not is_image(Source.from_bytes("table", table))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_camera_tags(kind):
    tagged = []
    for orientation in range(1, 9):
        (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
        tagged.append(encode_image(create_image(0, (40, 40)), kind, exif=exif))
    upright = [ImageOps.exif_transpose(Image.open(BytesIO(file))) for file in tagged]
    odd = encode_image(create_image(0, (40, 40)), kind, exif=images.create_malformed_exif())
    np.testing.assert_array_equal(read_files([*tagged, odd])[0], [*upright, upright[5]])
    damaged = [
        encode_image(create_image(0, (40, 40)), kind, exif=exif)
        for exif in images.generate_mutations(images.create_malformed_exif(), 60)
    ]
    assert len(read_files(damaged)[0]) == 60


def test_large_png_metadata():
    (info := PngImagePlugin.PngInfo()).add_itxt("XML:com.adobe.xmp", "edited " * 10**6, zip=True)
    info.add_text("Comment", "long " * 10**5)
    pixels, notes = read_files({"a.png": encode_image(COLOUR), "b": encode_image(COLOUR, pnginfo=info)})
    assert notes == []
    assert np.array_equal(*pixels)


def test_only_the_first_of_several_pictures_is_used():
    _, notes = read_files(
        {name: file for name, file in images.create_files_of_all_formats().items() if name.startswith(("sev", "plain"))}
    )
    assert notes == [
        "Only the first page was used from “several.tiff”.",
        "Only the first frame of the animation was used from “several.png”, “several.webp” and “several.gif”.",
    ]


@pytest.mark.parametrize(
    ("mode", "profile"),
    [
        (
            "RGB",
            images.create_display_p3_profile(
                images.encode_parametric_curve(3, 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
            ),
        ),
        ("RGB", images.create_display_p3_profile(images.encode_parametric_curve(0, 1.8))),
        ("RGB", images.create_display_p3_profile(images.encode_parametric_curve(1, 2, 1.1, -0.1))),
        ("RGB", images.create_display_p3_profile(images.encode_parametric_curve(4, 2, 1, 0, 0.2, 0.2, 0, 0))),
        ("RGB", images.create_display_p3_profile(images.encode_curve(563))),
        ("RGB", images.create_display_p3_profile(images.encode_curve(0, 9000, 30000, 65535))),
        ("L", images.encode_icc_profile({b"kTRC": images.encode_curve(461)}, b"GRAY")),
        ("CMYK", images.create_cmyk_profile()),
    ],
    ids=range(8),
)
def test_colour_profiles_match_littlecms(mode, profile):
    image, srgb = create_image(0, (30, 20)).convert(mode), ImageCms.createProfile("sRGB")
    exactly = ImageCms.Flags.NOOPTIMIZE if mode != "CMYK" else ImageCms.Flags.NONE
    expected = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB", flags=exactly)
    pixels, notes = read_files([encode_image(image, "TIFF", icc_profile=profile), encode_image(image, "TIFF")])
    np.testing.assert_allclose(pixels[0], expected, atol=1)
    assert notes == ["The colours were converted to sRGB from the colour profile in “0.tif”."]


def test_an_srgb_or_damaged_profile_changes_nothing():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    pixels, notes = read_files([encode_image(COLOUR, icc_profile=profile) for profile in (None, srgb, srgb[:200])])
    assert (pixels == pixels[0]).all()
    assert len(notes) == 1
    assert "profile in “2.tif” could not be applied" in notes[0]


def test_a_remark_on_many_images_is_a_list_note():
    sizes = [(30, 20)] * 8 + [(20, 20)] * 7
    (note,) = read_image_set([encode_image(create_image(0, size)) for size in sizes]).notes
    assert note.code == "images.stretched"
    assert note.items == [f"{index}.tif" for index in range(8, 15)]
    assert str(note).startswith("To fit the set's usual shape, the proportions were changed in 7 images: “8.tif”, ")


def test_every_file_left_out_or_stretched_is_named():
    others = {f"{index}.info": b"lit from the left" for index in range(70)}
    _, notes, *_ = read_image_set(
        others
        | {
            "a.png": encode_image(COLOUR),
            "b.png": encode_image(GREY),
            "c.png": encode_image(create_image(0, (200, 50))),
        }
    )
    assert set(notes[0].items) == set(others)
    assert "changed in “c.png”" in str(notes[1])
    with pytest.raises(ValueError, match=r"at least two images.*70 files were left out"):
        read_files(others)


@pytest.mark.parametrize(
    ("name", "content"), images.create_files_of_all_formats().items(), ids=images.create_files_of_all_formats()
)
def test_a_damaged_file_is_read_or_left_out_in_plain_words(name, content, capfd):
    damaged = {f"{index}-{name}": item for index, item in enumerate(images.generate_mutations(content, 30))}
    samples, notes, *_ = read_image_set({"a": content, "b": content} | damaged)
    refusals = [note for note in notes if "left out" in str(note)]
    assert len(samples) + sum(len(note.items) or 1 for note in refusals) == 32
    reasons = "is truncated or damaged|is not an image|is empty|has more than 60 mega|none of its pixels"
    for text in map(str, refusals):
        assert re.search(reasons, text)
        assert "(" not in text
    assert capfd.readouterr().err == ""
