import re
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from flagpca.browser.runtime.pypi_wheels import PYPI_WHEEL_URLS
from flagpca.datasets.countries import PRESETS
from flagpca.site.files import PAGE_DIRECTORY
from flagpca.site.toolchain.downloads import CDNS, Downloads
from tests.browser.test_your_data import upload_files
from tests.support import oracle
from tests.support.contents import FIGURES_BY_CHAPTER
from tests.support.tables import create_labelled_csv, encode_ods, encode_xlsx

EU = PRESETS["eu"]


def assert_flags(reader, flags, codes=EU):
    result = reader.get_results()
    assert result["labels"] == list(codes)
    oracle.assert_result(result, [oracle.vectorize_image(flags[code]) for code in codes])


def test_the_lesson_runs_on_flagcdns_flags(reader, cdn_flags):
    reader.open()
    assert_flags(reader, cdn_flags)
    for name in FIGURES_BY_CHAPTER["flags"]:
        assert len(reader.capture_canvas(name)) > 10_000
    expect(reader.locate_slot("flag-source")).to_be_empty()
    assert not any("rest-of" in request.url or "/flags/flag-" in request.url for request in reader.requests)
    for request in reader.requests:
        if not request.url.startswith((reader.base_url, "blob:", "data:")):
            assert request.url.startswith("https://flagcdn.com/w160/")
            assert not request.headers.get("referer")
            assert "cookie" not in request.headers


def test_pointing_sorting_and_picking(reader):
    page = reader.open().page
    page.mouse.move(*reader.get_point("pixels", 0.5 - 134 / 780, 27.5 / 364))
    expect(page.locator(".tip")).to_contain_text("entries 1 to 3")
    reader.locate_figure("pixels").get_by_role("button", name="#1").click()
    expect(reader.locate_figure("pixels").locator("tbody tr").first.locator("td").nth(2)).to_have_text("0")

    reader.locate_canvas("covariance").press("ArrowRight")
    expect(page.locator(".tip")).to_contain_text("Austria and Belgium")
    reader.locate_figure("covariance").get_by_label("Order by").select_option("similarity")
    reader.expect_description("covariance", re.compile("by similarity"))

    reader.expect_description("compare", re.compile("^Sweden"))
    reader.locate_figure("compare").get_by_role("combobox").select_option("ee")
    reader.expect_description("map", re.compile("Estonia is picked"))
    reader.locate_canvas("map").press("ArrowRight")
    reader.expect_description("compare", re.compile("^(?!Estonia)"))


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (600, "light"), (360, "dark")])
def test_live_canvases_replace_the_prepared_pictures_in_place(new_reader, own_flags, width, scheme):
    options = {"viewport": {"width": width, "height": 900}, "color_scheme": scheme, "device_scale_factor": 2}
    static_reader, live_reader = new_reader(java_script_enabled=False, **options), new_reader(**options)
    live_reader.flags = own_flags
    static_reader.page.goto(static_reader.base_url)
    live_reader.open()
    expect(static_reader.locate_slot("rank")).to_have_text("26")
    for name in FIGURES_BY_CHAPTER["flags"]:
        prepared, canvas = (
            static_reader.page.locator(f'[data-figure="{name}"] .stage img'),
            live_reader.locate_canvas(name),
        )
        pictures = [
            Image.open(BytesIO(element.screenshot())).convert("L").resize((60, 40)) for element in (prepared, canvas)
        ]
        assert np.abs(np.subtract(*pictures, dtype=int)).mean() < 5, name
        assert prepared.bounding_box()["height"] == pytest.approx(canvas.bounding_box()["height"], abs=0.5)
        assert canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == pytest.approx(2, abs=0.01)
    assert live_reader.page.evaluate("document.documentElement.scrollWidth") <= width


def test_own_copies_replace_flags_that_fail(reader, cdn_flags, own_flags):
    cors = {"access-control-allow-origin": "*"}
    reader.context.route("**/w160/fr.png", lambda route: route.fulfill(status=403, headers=cors))
    reader.context.route("**/w160/de.png", lambda route: route.fulfill(body="<html>Sign in</html>", headers=cors))
    reader.context.route("**/w160/es.png", lambda route: None)
    reader.open()
    assert_flags(reader, cdn_flags | {code: own_flags[code] for code in ("fr", "de", "es")})
    expect(reader.locate_slot("flag-source")).to_contain_text(re.compile("France.*Spain.*own copy"))


def test_a_flag_is_never_silently_dropped(reader):
    reader.context.route("**/*fr.png", lambda route: route.abort())
    reader.open(state="failed")
    expect(reader.alert).to_contain_text("France")


@pytest.mark.parametrize("missing", ["core.js", "unpacker.js", "pyodide.pack", "{snapshot,start}.pack"])
def test_a_failed_start_says_why_and_can_be_retried(reader, missing):
    reader.context.route(f"**/{missing}", lambda route: route.fulfill(status=503))
    reader.open(state="failed")
    expect(reader.alert).to_contain_text(re.compile("Python could not start.{15,}"))
    reader.context.unroute(f"**/{missing}")
    reader.page.get_by_role("button", name="Try again").click()
    reader.wait_until_ready()
    reader.errors.clear()


@pytest.mark.parametrize("fault", ["damaged", "foreign"])
def test_a_bad_snapshot_never_breaks_the_page(reader, cdn_flags, fault):
    def corrupt_response(route):
        body = route.fetch().body()
        corrupted = body[:-9] + bytes(9) if fault == "damaged" else re.sub(rb'"checksum":-?\d+', b'"checksum":1', body)
        route.fulfill(body=corrupted, content_type="text/javascript")

    reader.context.route("**/snapshot.pack" if fault == "damaged" else "**/about-snapshot.js", corrupt_response)
    reader.open()
    assert_flags(reader, cdn_flags)
    assert any(request.url.endswith("start.pack") for request in reader.requests)


def test_the_plain_checkout_runs_from_the_cdns(reader, web_root, host, cdn_flags):
    for name in ("app", "static"):
        shutil.copytree(PAGE_DIRECTORY / name, web_root / "checkout" / name, dirs_exist_ok=True)
    for name in ("index.html", "pyscript.toml"):
        shutil.copy(PAGE_DIRECTORY / name, web_root / "checkout")

    def serve(route):
        project = next(name for name, base_url in CDNS.items() if route.request.url.startswith(base_url))
        path = Downloads().fetch_file(f"{project}/{route.request.url.removeprefix(CDNS[project])}")
        route.fulfill(path=path, headers={"access-control-allow-origin": "*"})

    reader.context.route("https://cdn.jsdelivr.net/**", serve)

    def serve_wheel(route):
        package = next(name for name, url in PYPI_WHEEL_URLS.items() if url == route.request.url)
        route.fulfill(body=Downloads().fetch_pypi_wheel(package), headers={"access-control-allow-origin": "*"})

    reader.context.route("https://files.pythonhosted.org/**", serve_wheel)
    reader.base_url = f"{host}/checkout/"
    reader.open()
    assert_flags(reader, cdn_flags)
    assert len(reader.capture_canvas("map")) > 10_000

    labels = ["Αθήνα", "Πάτρα", "Λάρισα", "Βόλος"]
    text = create_labelled_csv(labels)
    for name, content, wheel_count in [
        ("unicode.csv", text.encode(), 0),
        ("greek.csv", text.encode("cp1253"), 1),
        ("book.xlsx", encode_xlsx(line.split(",") for line in text.split()), 2),
        ("book.ods", encode_ods(line.split(",") for line in text.split()), 2),
    ]:
        upload_files(reader, {name: content})
        expect(reader.locate_slot("data-summary")).to_contain_text(name)
        assert reader.get_results("data")["labels"] == labels
        assert sum("pythonhosted" in request.url for request in reader.requests) == wheel_count
