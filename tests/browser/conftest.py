from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from flagpca.site.server import make_server
from tests.support.chromium import get_launch_options
from tests.support.reader import Reader


@pytest.fixture(scope="package")
def browser(web_root):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**get_launch_options())


@pytest.fixture(scope="package")
def host(web_root):
    with make_server(web_root, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def new_reader(browser, host, cdn_flags):
    readers = []

    def create_reader(**options):
        readers.append(Reader(browser, f"{host}/course/pca/", cdn_flags, **options))
        return readers[-1]

    yield create_reader
    for reader in readers:
        reader.close()


@pytest.fixture
def reader(new_reader):
    return new_reader()
