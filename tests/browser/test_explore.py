import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from flagpca.datasets.countries import PRESETS
from tests.browser.test_flag_lesson import EU, assert_flags


def test_any_set_matches_scikit_learn(reader, cdn_flags, own_flags):
    reader.flags = flags = cdn_flags | {"br": own_flags["br"]}
    for code, bits in (("pl", 1), ("de", 2), ("se", 4)):
        saved = BytesIO()
        Image.open(BytesIO(flags[code])).convert("RGB").quantize(2**bits).save(saved, "PNG", bits=bits)
        flags[code] = saved.getvalue()
    reader.open("?flags=NP,ch,uk,xx,gb-sct,pl,de,se,br")
    expect(reader.alert).to_contain_text("“xx”")
    assert_flags(reader, flags, ["np", "ch", "gb", "gb-sct", "pl", "de", "se", "br"])


def test_rapid_changes_end_on_the_last_and_too_few_flags_change_nothing(reader, cdn_flags):
    page = reader.open().page
    page.evaluate("Promise.all(['world', 'africa', ['jp', 'br', 'ca', 'np']].map(flagpca.setFlags))")
    assert_flags(reader, cdn_flags, ["jp", "br", "ca", "np"])
    assert "three different" in page.evaluate("flagpca.setFlags(['jp', 'br']).catch(error => error.message)")
    expect(reader.alert).to_contain_text("three different")
    expect(reader.locate_slot("count")).to_have_text("4")
    reader.open("?flags=fr,de&order=similarity")
    expect(reader.alert).to_contain_text("three different")
    assert reader.get_results()["labels"] == list(EU)


def test_presets_search_and_history(reader):
    page, figure = reader.open().page, reader.locate_figure("map")
    figure.locator("[name=preset]").select_option("nordic")
    expect(page).to_have_url(re.compile(r"\?flags=nordic$"))
    figure.get_by_role("searchbox").fill("scotl")
    figure.get_by_role("button", name="Add Scotland").click()
    figure.get_by_role("searchbox").fill("USA")
    figure.get_by_role("searchbox").press("Enter")
    reader.expect_description("map", re.compile("10 flags.*United States is picked"))
    expect(figure.locator("[name=preset]")).to_have_value("own")
    reader.locate_slot("members").get_by_role("button", name="Remove Denmark").click()
    expect(reader.locate_slot("count")).to_have_text("9")
    for _ in range(3):
        page.go_back()
    assert reader.get_results()["labels"] == list(PRESETS["nordic"])
    page.go_forward()
    assert reader.get_results()["labels"] == [*PRESETS["nordic"], "gb-sct"]


def test_the_maps_controls_and_projection(reader):
    figure = reader.open().locate_figure("map")
    pictures = [reader.capture_canvas("map")]
    for change in (
        lambda: figure.locator("[name=x]").select_option("3"),
        lambda: figure.get_by_label("Colour by region").check(),
        lambda: figure.get_by_role("button", name="Zoom in").click(),
        lambda: reader.drag("map", (0.12, 0.1), (0.3, 0.3)),
    ):
        change()
        pictures.append(reader.capture_canvas("map"))
    assert len(set(pictures)) == 5
    nearest = reader.locate_slot("neighbours").get_by_role("button").last
    name = nearest.text_content()
    nearest.click()
    reader.expect_description("rank", re.compile(f"^{name}"))
    reader.locate_figure("projection").get_by_role("combobox").select_option("jp")
    reader.locate_figure("projection").get_by_role("button", name="Remove India").click()
    reader.expect_description("projection", re.compile("^(?!.*India).*Japan at"))


@pytest.mark.parametrize(("motion", "is_animated"), [("no-preference", True), ("reduce", False)])
def test_flags_animate_unless_motion_is_reduced(new_reader, motion, is_animated):
    reader = new_reader(reduced_motion=motion).open()
    reader.capture_canvas("map")
    first_frame = reader.page.evaluate(
        "flagpca.setFlags('eu,jp').then(() => document.querySelector('[data-figure=map] canvas').toDataURL())"
    )
    assert (first_frame != reader.capture_canvas("map")) == is_animated


def test_walk_rank_and_draw(reader, own_flags):
    reader.open()
    reader.drag("walk", (0.3, 0.5), (0.55, 0.2))
    reader.locate_figure("walk").get_by_label("PC4", exact=True).fill("2")
    reader.expect_description("walk", re.compile(r"scores [1-9][\d.]+, [1-9][\d.]+, 0.0, [1-9]"))
    reader.locate_figure("rank").get_by_role("slider").press("End")
    reader.expect_description("rank", re.compile("26 of 26 components: exact"))
    reader.locate_figure("eigenflags").get_by_role("slider").press("End")
    reader.expect_description("eigenflags", re.compile("22 to 26"))

    figure, blank = reader.locate_figure("draw"), reader.capture_canvas("draw")
    reader.drag("draw", (0.2, 0.38), (0.2, 0.7))
    reader.expect_description("draw", re.compile("nearest in pixels are Poland"))
    figure.get_by_role("button", name="Undo").click()
    assert reader.capture_canvas("draw") == blank
    picture = {"name": "mine.png", "mimeType": "image/png", "buffer": own_flags["gr"]}
    figure.locator("[type=file]").set_input_files(picture)
    reader.expect_description("draw", re.compile("nearest in pixels are Greece"))
    figure.locator("[type=file]").set_input_files(picture | {"name": "<b>.heic", "buffer": b"junk"})
    expect(reader.alert).to_contain_text("“<b>.heic” was not used: HEIC")
