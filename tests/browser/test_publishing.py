from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect

from flagpca.site.server import make_server
from tests.browser.test_notebook import download_notebook
from tests.browser.test_your_data import upload_files
from tests.support import oracle
from tests.support.command import run_flagpca
from tests.support.tables import HEADER, LABELS, NUMBERS, ROWS, create_labelled_csv, format_csv

CONFIG = """
title = "PCA <for> ecologists"
chapters = ["flags", "data"]
flags = "nordic"
projected = ["Japan"]

[[examples]]
title = "Our field trip"
path = "trip.csv"
about = "Measured in May."
standardize = false
"""
ECOLOGY_SOURCES = {"lesson.toml": CONFIG, "trip.csv": format_csv([HEADER, *ROWS])}
RETITLED_SOURCES = {"lesson.toml": 'title = "Another title"'}
# Like a suspended tab, this one never tells the service worker which version it uses.
IGNORE_MESSAGES = "navigator.serviceWorker?.addEventListener('message', event => event.stopImmediatePropagation())"
# Sends the request that each visit sends, and records the service worker's reply.
REQUEST_CLEANUP = """() => {
  const {port1, port2} = new MessageChannel();
  port1.onmessage = ({data}) => (window.cleanupReply = data);
  navigator.serviceWorker.controller.postMessage(["dropUnusedVersions"], [port2]);
}"""


def test_a_lecturers_own_site_contacts_no_other_host(reader, sites, web_root, host):
    sites.deploy(web_root / "ecology", flags="bundled", sources=ECOLOGY_SOURCES)
    reader.base_url = f"{host}/ecology/"
    page = reader.open().page
    expect(page.locator("h1")).to_have_text("PCA <for> ecologists")
    expect(page.locator("section > h2")).to_have_text(["Flags", "Your data"])
    assert {"is", "fi"} < set(reader.get_results()["labels"])
    assert "de" not in reader.get_results()["labels"]
    assert "Japan" in reader.locate_canvas("projection").get_attribute("aria-label")
    page.get_by_role("button", name="Our field trip").click()
    assert reader.get_results("data")["labels"] == LABELS
    oracle.assert_result(reader.get_results("data"), NUMBERS)
    assert all(request.url.startswith((reader.base_url, "blob:", "data:")) for request in reader.requests)


@contextmanager
def serve_directory(directory, port=0):
    with make_server(directory, port) as server:
        # No keep-alive and no HTTP caching, so that the site is unreachable once the server stops.
        server.RequestHandlerClass = _disable_caching(server.RequestHandlerClass)
        Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def _disable_caching(handler):
    class UncachedHandler(handler.func):
        protocol_version = "HTTP/1.0"

        def send_header(self, name, value):
            super().send_header(name, "no-store" if name == "Cache-Control" else value)

    return lambda *arguments: UncachedHandler(*arguments, **handler.keywords)


@pytest.fixture
def caching_reader(new_reader):
    """A reader whose browser allows service workers."""
    return new_reader(service_workers="allow")


def get_cache_names(reader):
    return set(reader.page.evaluate("caches.keys()"))


def wait_until_dropped(reader, cache_name):
    reader.wait_until(lambda: cache_name not in get_cache_names(reader))


def export_map(page):
    page.locator('[data-figure="map"] [data-format=svg]').click()


def assert_exports(page):
    with page.expect_download() as download:
        export_map(page)
    assert b"<svg" in download.value.path().read_bytes()


def download_notebook_title(page):
    return download_notebook(page, page.get_by_role("link", name="Notebook")).cells[0].source.splitlines()[0]


def visit_until_updated(reader, page):
    """Load the lesson in a tab, and wait for the service worker of the new deployment to take over."""
    page.add_init_script("navigator.serviceWorker?.addEventListener('controllerchange', () => (window.updated = true))")
    page.goto(reader.base_url)
    page.wait_for_function("window.updated")


@pytest.mark.parametrize("pack", ["pyodide", "snapshot"])
def test_a_corrupt_cached_pack_never_breaks_the_page(caching_reader, pack):
    caching_reader.open().page.wait_for_function("navigator.serviceWorker.controller")
    corrupt_cache = """async name => {
        const cache = await caches.open((await caches.keys())[0]);
        const request = (await cache.keys()).find(({url}) => url.endsWith(name));
        await cache.put(request, new Response(new Uint8Array(4000), await cache.match(request)));
    }"""
    caching_reader.page.evaluate(corrupt_cache, f"/{pack}.unpacked")
    assert len(caching_reader.open().get_results()["labels"]) == 27


def test_offline_and_after_a_new_deployment(caching_reader, site_directory, tmp_path):
    with serve_directory(tmp_path) as port:
        caching_reader.base_url = f"http://127.0.0.1:{port}/pca/"
        caching_reader.open().page.wait_for_function("navigator.serviceWorker.controller")
    (first,) = get_cache_names(caching_reader)
    neighbours = {"another site", first.replace("/pca/", "/pca/older/"), first.replace("/pca/", "/pca2/")}
    caching_reader.page.evaluate("names => Promise.all(names.map(name => caches.open(name)))", list(neighbours))

    caching_reader.context.unroute_all()
    caching_reader.requests.clear()
    caching_reader.open("?flags=africa")
    assert "ke" in caching_reader.get_results()["labels"]
    assert len(caching_reader.get_results("cloud")["labels"]) == 200
    assert not any(request.url.endswith(".pack") for request in caching_reader.requests)
    assert caching_reader.page.evaluate("flagpca.run('print(Z.shape[1])')") == "16200\n"
    caching_reader.page.get_by_role("button", name="Palmer penguins").click()
    assert len(caching_reader.get_results("data")["labels"]) == 342
    for encoding, labels in (("cp1250", ["Łódź", "Gdańsk", "Poznań"]), ("cp932", ["東京", "大阪", "名古屋", "札幌"])):
        upload_files(caching_reader, {f"{encoding}.csv": create_labelled_csv(labels).encode(encoding)})
        expect(caching_reader.locate_slot("data-summary")).to_contain_text(f"{encoding}.csv")
        assert caching_reader.get_results("data")["labels"] == labels

    old_asset_directory = next((site_directory / "assets").iterdir()).name
    for name, text in ECOLOGY_SOURCES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    run_flagpca("build", site_directory, "--config", tmp_path / "lesson.toml")  # in place, over the first deployment
    with serve_directory(tmp_path, port):
        caching_reader.page.goto("about:blank")
        caching_reader.requests.clear()
        caching_reader.open()
        wait_until_dropped(caching_reader, first)
    assert not any(old_asset_directory in request.url for request in caching_reader.requests)
    assert len(get_cache_names(caching_reader) - neighbours) == 1
    assert neighbours < get_cache_names(caching_reader)
    assert old_asset_directory not in caching_reader.open().page.content()


@pytest.fixture
def site_directory(sites, tmp_path):
    """A copy of the site, to deploy over."""
    return sites.deploy(tmp_path / "pca")


def test_an_unresponsive_tab_outlives_a_deployment(caching_reader, sites, site_directory):
    (old_assets,) = (site_directory / "assets").iterdir()
    caching_reader.page.add_init_script(IGNORE_MESSAGES)
    with serve_directory(site_directory.parent) as port:
        caching_reader.base_url = f"http://127.0.0.1:{port}/pca/"
        caching_reader.open().page.wait_for_function("navigator.serviceWorker.controller")
        (old_cache,) = get_cache_names(caching_reader)
        sites.deploy(site_directory, flags="bundled")
        assert not old_assets.exists()
        old_tab, caching_reader.page = caching_reader.page, caching_reader.context.new_page()
        visit_until_updated(caching_reader, caching_reader.page)
        caching_reader.page.evaluate(REQUEST_CLEANUP)
        assert "error" not in caching_reader.page.wait_for_function("window.cleanupReply").json_value()
        assert old_cache in get_cache_names(caching_reader)
        assert old_tab.evaluate("flagpca.run('print(len(Z))')") == "27\n"
        old_tab.close()
        wait_until_dropped(caching_reader.open(), old_cache)
    assert len(caching_reader.open().get_results()["labels"]) == 27
    assert old_assets.name not in caching_reader.page.content()


def test_an_open_tab_works_from_the_cache_and_otherwise_offers_a_reload(caching_reader, sites, site_directory):
    with serve_directory(site_directory.parent) as port:
        caching_reader.base_url = f"http://127.0.0.1:{port}/pca/"
        page = caching_reader.open("?flags=africa").page
        page.wait_for_function("navigator.serviceWorker.controller")
        (old_cache,) = get_cache_names(caching_reader)
        sites.deploy(site_directory, sources=ECOLOGY_SOURCES)
        new_tab = caching_reader.context.new_page()
        visit_until_updated(caching_reader, new_tab)
        labels = caching_reader.get_results()["labels"]
        assert page.evaluate("flagpca.run('print(len(Z))')") == f"{len(labels)}\n"
        page.get_by_role("button", name="Palmer penguins").click()
        assert len(caching_reader.get_results("data")["labels"]) == 342

        export_map(page)
        expect(caching_reader.alert).to_contain_text("has been updated")
        with page.expect_navigation():
            page.get_by_role("button", name="Reload").click()
        expect(page.locator("h1")).to_have_text("PCA <for> ecologists")
        assert caching_reader.get_results()["labels"] == labels
        wait_until_dropped(caching_reader, old_cache)


def test_keeping_everything_offline_lasts_through_deployments(caching_reader, sites, site_directory):
    with serve_directory(site_directory.parent) as port:
        caching_reader.base_url = f"http://127.0.0.1:{port}/pca/"
        page = caching_reader.open().page
        offline_button = page.get_by_role("button", name="Keep everything offline")
        offline_button.wait_for()
    export_map(page)
    expect(caching_reader.alert).to_contain_text("needs a connection the first time, to load matplotlib")
    with pytest.raises(Exception, match="needs a connection the first time, to load Python’s sched module"):
        page.evaluate("flagpca.run('import sched')")
    offline_button.click()
    expect(caching_reader.alert).to_contain_text("Not everything could be kept")

    with serve_directory(site_directory.parent, port):
        offline_button.click()
        expect(page.locator(".status")).to_contain_text("Everything is kept offline")
        expect(caching_reader.alert).to_be_empty()
        # First only the title changes, and then the assets too.
        for sources in (RETITLED_SOURCES, ECOLOGY_SOURCES):
            sites.deploy(site_directory, sources=sources)
            for wheel in site_directory.rglob("*.whl"):
                wheel.unlink()  # so that only cached copies can serve
            visit_until_updated(caching_reader, page)
    expect(caching_reader.open().page.locator("h1")).to_have_text("PCA <for> ecologists")
    assert_exports(page)
    assert "ecologists" in download_notebook_title(page)
    assert page.evaluate("flagpca.run('import sched, scipy.linalg; print(scipy.linalg.norm([3, 4]))')") == "5.0\n"


def test_the_notebook_after_a_text_only_deployment(caching_reader, reader, sites, site_directory):
    list_templates = """async () => {
        const requests = await (await caches.open((await caches.keys())[0])).keys();
        return requests.map(({url}) => url.split("/").at(-1)).filter(name => name.startsWith("notebook-"));
    }"""
    with serve_directory(site_directory.parent) as port:
        caching_reader.base_url = reader.base_url = f"http://127.0.0.1:{port}/pca/"
        caching_reader.open().page.wait_for_function("navigator.serviceWorker.controller")
        reader.open()
        old_assets = list((site_directory / "assets").iterdir())
        sites.deploy(site_directory, sources=RETITLED_SOURCES)
        assert list((site_directory / "assets").iterdir()) == old_assets

        # Without a service worker, the old template is unavailable.
        reader.page.get_by_role("link", name="Notebook").click()
        with reader.page.expect_navigation():
            reader.page.get_by_role("button", name="Reload").click()
        reader.wait_until_ready()
        assert download_notebook_title(reader.page) == "# Another title"

        # With one, the old template is cached until its tab closes.
        old_tab, caching_reader.page = caching_reader.page, caching_reader.context.new_page()
        visit_until_updated(caching_reader, caching_reader.page)
        assert download_notebook_title(old_tab) == f"# {old_tab.locator('h1').text_content()}"
        old_tab.close()
        caching_reader.open()
        expected = [path.name for path in site_directory.glob("notebook-*.json")]
        caching_reader.wait_until(lambda: caching_reader.page.evaluate(list_templates) == expected)


def test_a_retry_clears_only_its_own_alert(reader):
    page = reader.open().page
    link = page.get_by_role("link", name="Notebook")
    reader.context.route("**/notebook-*.json", lambda route: route.abort(), times=1)
    link.click()
    expect(reader.alert).to_contain_text("The notebook could not be loaded")
    download_notebook(page, link)
    expect(reader.alert).to_be_empty()

    with pytest.raises(Exception, match="three different flags"):
        page.evaluate("flagpca.setFlags(['de'])")
    download_notebook(page, link)
    expect(reader.alert).to_contain_text("three different flags")


def test_corrupt_cached_files_are_replaced(caching_reader, own_flags):
    caching_reader.open().page.wait_for_function("navigator.serviceWorker.controller")
    corrupt_cache = """async () => {
        const cache = await caches.open((await caches.keys())[0]);
        const corrupted = (await cache.keys()).filter(({url}) => /(flag-fr.png|penguins)$/.test(url));
        for (const request of corrupted) await cache.put(request, new Response("<html>Sign in</html>"));
        return corrupted.map(({url}) => url).sort();
    }"""
    _, flag = caching_reader.page.evaluate(corrupt_cache)
    caching_reader.flags = caching_reader.flags | {"fr": b""}  # so that the site's own copy is needed
    assert "fr" in caching_reader.open().get_results()["labels"]
    cached = caching_reader.page.evaluate("async url => [...await (await caches.match(url)).bytes()]", flag)
    assert bytes(cached) == own_flags["fr"]


def test_a_connection_reset_while_python_loads_is_reported(reader):
    reader.context.route("**/unpacker.js", lambda route: route.abort("connectionreset"))
    reader.open(state="failed")
    expect(reader.alert).to_contain_text("needs a connection")
    reader.context.unroute("**/unpacker.js")
    reader.page.get_by_role("button", name="Try again").click()
    reader.wait_until_ready()
    assert set(reader.errors) <= {"Python did not start"}
    reader.errors.clear()


def test_a_flag_damaged_in_the_browsers_own_cache_fails_only_once(caching_reader, sites, web_root, host):
    sites.deploy(web_root / "bundled", flags="bundled")
    caching_reader.base_url = f"{host}/bundled/"
    caching_reader.context.unroute_all()  # routes turn the browser's cache off
    (flag,) = (web_root / "bundled").rglob("flag-fr.png")
    original = flag.read_bytes()
    flag.write_bytes(original[:40])
    with caching_reader.page.expect_response("**/flag-fr.png"):
        caching_reader.page.goto(caching_reader.base_url, wait_until="commit")
    flag.write_bytes(original)
    caching_reader.page.wait_for_selector("html[data-state=failed]")
    caching_reader.page.wait_for_function("navigator.serviceWorker.controller")
    assert "fr" in caching_reader.open().get_results()["labels"]
    caching_reader.errors.clear()
