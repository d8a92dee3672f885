"""A lecturer shows one figure at a time, on any screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_access import find_axe_violations

# What is wrong with the slide on show.
FIND_LAYOUT_ERRORS = """figure => {
  const stage = figure.querySelector("canvas").getBoundingClientRect();
  const top = document.querySelector(".slide-bar").getBoundingClientRect().bottom;
  const isOut = (box) => box.left < 0 || box.top < top - 1 || box.right > innerWidth || box.bottom > innerHeight;
  const controls = [...figure.querySelectorAll("button, input, select, summary")]
    .filter((control) => control.checkVisibility())
    .map((control) => [control.outerHTML, control.getBoundingClientRect()]);
  const scrolls = (node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1;
  return [
    isOut(stage) && "the figure is clipped",
    stage.width < 0.68 * innerWidth && stage.height < 0.85 * innerHeight && "the figure is small",
    figure.querySelector("canvas").width < stage.width - 2 && "the figure is blurred",
    [figure, document.documentElement].some(scrolls) && "it scrolls",
    ...controls.map(([html, box]) => (isOut(box) || box.left < stage.right) && html),
  ].filter(Boolean);
}"""
GET_TABLE_FIGURE_IDS = (
    "all => all.filter((element) => !element.closest('[data-only]:not([data-only=tables])')).map(({id}) => id)"
)
GET_TOP = "element => element.getBoundingClientRect().top"


def find_layout_errors(reader, width, height):
    reader.page.set_viewport_size({"width": width, "height": height})
    figure = reader.page.locator(".presented")
    figure.locator("canvas").wait_for()
    reader.page.wait_for_function(
        "canvas => canvas.width >= canvas.clientWidth - 2", arg=figure.locator("canvas").element_handle()
    )
    return figure.evaluate(FIND_LAYOUT_ERRORS)


def test_every_figure_fills_the_screen(reader):
    page = reader.open("?present").page
    names = page.locator("figure").evaluate_all(GET_TABLE_FIGURE_IDS)
    expect(page.locator("figure:visible")).to_have_count(1)
    sizes = [(1280, 720), (1920, 1080)]
    for count, name in enumerate(names, 1):
        expect(page.locator("figure:visible")).to_have_id(name)
        expect(page.locator(".slide-bar").get_by_role("status")).to_have_text(f"{count} / {len(names)}")
        for size in sizes + [(3840, 2160)] * (name == "map"):
            assert find_layout_errors(reader, *size) == [], (name, size)
        sizes.reverse()  # which saves painting each figure a third time
        page.keyboard.press("PageDown")
    expect(page.locator("figure:visible")).to_have_id(names[-1])
    expect(reader.alert).to_be_empty()


def test_stepping_leaving_and_the_address(reader):
    page = reader.open("?k=3").page
    visible, figure = page.locator("figure:visible"), reader.locate_figure("rank-one")
    reader.capture_canvas("rank-one")
    position = figure.evaluate(GET_TOP)
    page.get_by_role("button", name="Present").focus()
    assert figure.evaluate(GET_TOP) == position
    page.keyboard.press("Enter")
    expect(visible).to_have_count(1)
    expect(visible).to_have_id("rank-one")
    expect(page.get_by_role("heading")).to_contain_text("One number for each flag")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"\?k=3&present=power$"))
    visible.get_by_role("slider").press("ArrowRight")  # which the slider takes
    expect(page).to_have_url(re.compile(r"multiplications=3.*&present=power$"))
    url = page.url
    page.keyboard.press("PageUp")
    expect(visible).to_have_id("rank-one")
    page.keyboard.press("Escape")
    expect(figure).to_be_focused()
    reader.get_results()
    assert figure.evaluate(GET_TOP) == pytest.approx(position, abs=2)
    assert "present" not in page.url

    reader.open(url.removeprefix(reader.base_url))
    expect(visible).to_have_count(1)
    expect(visible).to_have_id("power")
    expect(visible.get_by_role("slider")).to_have_value("3")
    visible.locator("canvas").wait_for()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert find_axe_violations(reader) == []
    page.get_by_role("button", name="Next figure").click()
    page.get_by_role("button", name="Leave").click()
    reader.get_results()
    expect(page.locator("#map canvas")).to_be_in_viewport(ratio=0.9)

    reader.open("?present=nothing")
    expect(reader.alert).to_contain_text("no figure called “nothing”")
    expect(page.locator(".presented")).to_have_id("opening")
