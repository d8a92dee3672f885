import time

import pytest
from playwright.sync_api import expect

from flagpca.site.files import PAGE_DIRECTORY
from tests.browser.test_your_data import CLEAN_CSV, upload_files
from tests.support.contents import FIGURES, IMAGES_ONLY
from tests.support.reader import Reader

VISIBLE_FIGURES = [name for name in FIGURES if name not in IMAGES_ONLY]
RUN_AXE = """axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]})
  .then(({violations}) => violations.flatMap(({id, nodes}) => nodes.slice(0, 3).map(({html}) => `${id}: ${html}`)))"""


def find_axe_violations(reader):
    reader.page.add_script_tag(path=PAGE_DIRECTORY / "node_modules/axe-core/axe.min.js")
    return reader.page.evaluate(RUN_AXE)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_nothing(new_reader, scheme, width):
    reader = new_reader(color_scheme=scheme, viewport={"width": width, "height": 800}).open("?flags=nordic,zz")
    upload_files(reader, {"a.csv": CLEAN_CSV})
    for name in VISIBLE_FIGURES:
        reader.locate_canvas(name)
    for name in ("Numbers", "Embed"):
        reader.locate_figure("map").get_by_role("button", name=name).click()
    reader.locate_figure("map").get_by_text("Show the Python").click()
    assert find_axe_violations(reader) == []
    assert find_axe_violations(reader.open("?embed=walk")) == []


def test_every_canvas_has_a_description_a_table_and_keyboard_access(reader):
    reader.open()
    for name in VISIBLE_FIGURES:
        canvas = reader.locate_canvas(name)
        assert len(canvas.get_attribute("aria-label")) > 30, name
        reader.locate_figure(name).get_by_role("button", name="Numbers").press("Enter")
        expect(reader.locate_slot(f"{name}-numbers").locator("td").first).to_be_visible()
        if handles := canvas.get_attribute("data-handles"):
            assert "key" in handles, name
            assert canvas.get_attribute("tabindex") == "0", name


@pytest.fixture(scope="module")
def phone_reader(browser, host, cdn_flags):
    """One open page on a touch screen, shared by tests that change no setting."""
    options = {"has_touch": True, "is_mobile": True, "viewport": {"width": 360, "height": 740}}
    reader = Reader(browser, f"{host}/course/pca/", cdn_flags, **options)
    yield reader.open()
    reader.close()


@pytest.mark.parametrize("name", ["map", "cloud", "draw", "rank-one", "together", "line"])
def test_a_vertical_swipe_on_a_figure_scrolls_the_page(phone_reader, name):
    reader = phone_reader
    pixels = reader.capture_canvas(name)
    x, y = reader.get_point(name, 0.5, 0.2 if name == "rank-one" else 0.5)
    if name in ("together", "line"):  # start on a flag, which the arrow keys outline
        reader.locate_canvas(name).press("ArrowRight")
        pixels = reader.capture_canvas(name)
        box = reader.page.locator(".spot").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    initial_scroll, url = reader.page.evaluate("scrollY"), reader.page.url
    touch = reader.context.new_cdp_session(reader.page)
    for kind, distance in [("touchStart", 0), *(("touchMove", distance) for distance in range(20, 220, 20))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - distance}]})
    # A late timestamp ends the swipe at rest, so that no fling scrolls the page during the next test.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": time.time() + 0.5})
    reader.page.wait_for_function("before => scrollY > before + 100", arg=initial_scroll)
    assert reader.page.url == url
    assert reader.capture_canvas(name) == pixels
