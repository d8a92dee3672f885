import re

import numpy as np
from playwright.sync_api import expect

from flagpca.datasets.countries import PRESETS
from tests.support import oracle


def test_typing_a_whole_covariance_and_going_back_from_a_chapter_link(reader):
    page = reader.open().page
    page.locator("#contents summary").click()
    page.get_by_role("link", name="Geometry").first.click()
    reader.locate_canvas("cloud")
    first = reader.locate_figure("cloud").get_by_label("Row 1, column 1")
    first.fill("1")
    first.press("Tab")
    expect(reader.alert).to_contain_text("not positive semi-definite")
    expect(reader.locate_slot("covariance-note")).to_contain_text("not a valid covariance")
    expect(first).to_have_value("1")
    for digit in "00010001":
        page.keyboard.press(digit)
        page.keyboard.press("Tab")
    expect(page).to_have_url(re.compile(r"\?covariance=1,0,0,1,0,1#geometry"))
    expect(reader.alert).to_be_empty()
    page.go_back()
    expect(page).to_have_url(re.compile(r"\?covariance=1,0,0,1,0,1$"))
    oracle.assert_result(
        reader.get_results("cloud"), np.random.default_rng(2).multivariate_normal([0] * 3, np.eye(3), 200)
    )


def test_the_project_menu_and_the_picker(reader):
    page = reader.open("?project=").page
    reader.locate_canvas("projection")
    menu = reader.locate_figure("projection").get_by_role("combobox")
    menu.press_sequentially("Japan", delay=60)
    expect(reader.locate_slot("newcomers")).to_have_text("Japan")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        menu.press(key)
    expect(page).to_have_url(re.compile("project=jp,ax$"))

    reader.locate_slot("members").scroll_into_view_if_needed()
    reader.locate_slot("members").get_by_role("button", name="Remove Austria").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert reader.get_results()["labels"] == [code for code in PRESETS["eu"] if code != "at"]

    picker = page.locator("#explore")
    picker.get_by_role("button", name="Start empty").click()
    expect(reader.locate_slot("members")).to_be_empty()
    expect(picker).to_contain_text("Your set is empty")
    for name in ("cote d ivoire", "Japan", "Peru", "Chad", "Peru"):
        picker.get_by_role("searchbox").fill(name)
        picker.get_by_role("searchbox").press("Enter")
    assert reader.get_results()["labels"] == ["ci", "jp", "td"]


def test_a_phone_paints_downwards_and_shows_the_checks(new_reader):
    reader = new_reader(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True).open()
    reader.locate_canvas("draw")
    reader.locate_figure("draw").get_by_role("button", name="Brush").click()
    reader.capture_canvas("draw")
    devtools, (x, y) = reader.context.new_cdp_session(reader.page), reader.get_point("draw", 0.5, 0.06)
    for step in range(9):
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y + 20 * step}]}
        devtools.send("Input.dispatchTouchEvent", touch)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    painted_rows = reader.page.evaluate("flagpca.run('print((drawing.reshape(60, -1) < 0.5).any(axis=1).sum())')")
    assert int(painted_rows) > 40
    reader.locate_slot("checks").scroll_into_view_if_needed()
    expect(reader.locate_slot("checks").get_by_text("First values")).to_be_visible()
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_loading_link_shows_words_and_no_other_data(reader):
    page, pending_routes = reader.page, []
    reader.context.route("**/pyodide.pack", lambda route: pending_routes.append(route))
    page.goto(reader.base_url + "?fbclid=1")
    expect(reader.locate_slot("count")).to_be_visible()
    page.goto(reader.base_url + "?flags=africa")
    expect(page.get_by_text("with this link’s settings")).to_be_visible()
    expect(page.locator("[data-live]:not(:empty):visible, .stage img:visible")).to_have_count(0)
    page.goto(reader.base_url + "?flags=africa&pick=ke&k=12&embed=rank")
    expect(page.get_by_text("Loading this figure")).to_be_visible()
    expect(page.locator(":is(img, select, input):visible")).to_have_count(0)
    reader.context.unroute("**/pyodide.pack")
    reader.open("?flags=africa&pick=ke&k=12&embed=rank").expect_description("rank", re.compile("^Kenya"))
    expect(page.get_by_role("slider")).to_have_value("12")


def test_a_links_example_is_never_replaced_by_another(reader):
    page, pending_routes = reader.page, []
    reader.context.route("**/examples/penguins", lambda route: pending_routes.append(route))
    page.goto(reader.base_url + "?example=penguins&embed=data-map")
    page.locator("canvas").wait_for(state="attached")
    expect(page.get_by_text("Loading this link’s example, “penguins”")).to_be_visible()
    expect(page.locator("canvas")).to_be_hidden()
    pending_routes[0].fulfill(status=503)
    expect(page.get_by_text("“penguins”, was not loaded")).to_be_visible()
    expect(page.locator("canvas")).to_be_hidden()
    reader.context.unroute("**/examples/penguins")
    page.reload()
    assert len(reader.get_results("data")["labels"]) == 342
    expect(page.locator("canvas")).to_be_visible()
    expect(page.locator(".awaited")).to_have_count(0)


def test_a_snippet_is_as_tall_as_its_embed(reader):
    page, heights = reader.open().page, {}
    for name in ("rank", "cloud"):
        reader.capture_canvas(name)
        figure = reader.locate_figure(name)
        figure.get_by_text("Show the Python").click()
        figure.get_by_role("button", name="Embed").click()
        expect(figure.locator(".snippet textarea")).to_have_value(re.compile('data-external="1"'))
        heights[name] = int(re.search(r'height="(\d+)"', figure.locator(".snippet textarea").input_value())[1])
    page.set_viewport_size({"width": 860, "height": 900})
    for name, height in heights.items():
        reader.open(f"?embed={name}").locate_canvas(name)
        assert 0 <= height - page.evaluate("document.documentElement.offsetHeight") < 8
