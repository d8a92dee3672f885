import numpy as np
import pytest

from flagpca.datasets.placeholders import decode_thumbnails, encode_thumbnails, find_placeholders, matches_thumbnail
from flagpca.samples.vectors import decode_download, decode_flag
from tests.support.flags import create_noise_png, create_placeholder_png, override_png_size


@pytest.fixture(scope="module")
def flag_pixels(own_flags):
    return {code: decode_download(png) for code, png in own_flags.items()}


@pytest.fixture(scope="module")
def thumbnails(flag_pixels):
    return decode_thumbnails(encode_thumbnails(flag_pixels))


def find_matching_codes(png, thumbnails):
    pixels = decode_flag(png)
    return [code for code, thumbnail in thumbnails.items() if matches_thumbnail(pixels, thumbnail)]


def test_stripes_keep_their_colour_to_the_edge(flag_pixels):
    assert flag_pixels["be"][0, 0].tolist() == [0, 0, 0]
    for code in ("be", "fr", "it", "ie", "ro", "ml"):
        for column in (0, 45, 89):
            assert (
                flag_pixels[code][:, column] == flag_pixels[code][30, 5 if column == 0 else min(column, 84)]
            ).all(), code


@pytest.mark.parametrize("size", [(1, 1), (60_000, 40_000), (160, 2**31 - 1), (468, 60), (160, 0)])
def test_the_size_is_checked_before_decoding(own_flags, size):
    with pytest.raises(ValueError, match="not the size of a flag"):
        decode_download(override_png_size(own_flags["de"], *size))


def test_every_flag_is_accepted_after_resizing_and_quantisation(cdn_flags, thumbnails):
    flags = {code: decode_download(png) for code, png in cdn_flags.items()}
    assert [code for code, pixels in flags.items() if not matches_thumbnail(pixels, thumbnails[code])] == []
    assert find_placeholders(flags) == []


def test_a_changed_shade_is_accepted(flag_pixels, thumbnails):
    for code, pixels in flag_pixels.items():
        assert matches_thumbnail((pixels * 0.85).astype(np.uint8), thumbnails[code]), code


@pytest.mark.parametrize(("code", "other_code"), [("sy", "ke"), ("fr", "be"), ("pl", "id"), ("jp", "bd")])
def test_another_flag_is_rejected(flag_pixels, thumbnails, code, other_code):
    assert not matches_thumbnail(flag_pixels[other_code], thumbnails[code])


@pytest.mark.parametrize("text", ["", "blocked", "403", "Access\ndenied", "/w160/de.png"])
@pytest.mark.parametrize(
    ("colour", "ink"), [("#ccc", "black"), ("white", "red"), ("#c00", "white"), ("red", "yellow"), ("black", "white")]
)
def test_a_placeholder_matches_no_flag(thumbnails, colour, ink, text):
    assert find_matching_codes(create_placeholder_png(colour, ink, text=text), thumbnails) == []


@pytest.mark.parametrize("seed", range(3))
def test_noise_matches_no_flag(thumbnails, seed):
    assert find_matching_codes(create_noise_png(seed), thumbnails) == []


def test_invalid_thumbnails_raise_value_error(flag_pixels):
    for png in (b"", b"<html>Sign in</html>", create_placeholder_png(), encode_thumbnails(flag_pixels)[:2000]):
        with pytest.raises(ValueError):
            decode_thumbnails(png)


def test_blank_and_repeated_images_are_rejected_without_thumbnails(flag_pixels):
    blank_images = {
        "de": decode_flag(create_placeholder_png()),
        "se": decode_flag(create_placeholder_png("red", text="")),
    }
    assert find_placeholders(flag_pixels | blank_images) == ["de", "se"]
    assert find_placeholders(dict.fromkeys(flag_pixels, decode_flag(create_placeholder_png("#c00", "white")))) == list(
        flag_pixels
    )
