import re
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.test_flag_lesson import EU, assert_flags
from tests.support.flags import create_noise_png, create_placeholder_png, override_png_size


def test_images_unlike_the_sites_copies_are_replaced(reader, cdn_flags, own_flags):
    invalid_images = {
        "at": create_placeholder_png(size=(1, 1)),
        "de": create_placeholder_png("#c00", "white", text="Access\ndenied"),
        "es": create_noise_png(),
        "fr": override_png_size(cdn_flags["fr"], 60_000, 40_000),
        "se": cdn_flags["ke"],
    }
    reader.flags = cdn_flags | invalid_images
    reader.open()
    expected = cdn_flags | {code: own_flags[code] for code in invalid_images}
    assert_flags(reader, expected)
    expect(reader.locate_slot("flag-source")).to_contain_text(re.compile("the flags of Austria, .* and 2 more"))

    plain_and_twins = ["ma", "cn", "no", "sj", "se"]
    reader.page.evaluate("codes => flagpca.setFlags(codes)", plain_and_twins)
    assert_flags(reader, expected, plain_and_twins)
    assert not any("rest-of" in request.url for request in reader.requests)


def test_unverified_downloads_are_replaced(reader, own_flags):
    reader.context.route("**/thumbnails.png", lambda route: route.fulfill(body="<html>Sign in</html>"))
    assert_flags(reader.open(), own_flags)


def test_a_visit_without_flagcdn_keeps_to_one_set_of_artwork(reader, cdn_flags, own_flags):
    reader.flags = {code: create_placeholder_png("#c00", "white", text=f"/w160/{code}.png") for code in cdn_flags}
    reader.open()
    assert_flags(reader, own_flags)
    reader.flags = cdn_flags
    reader.page.evaluate("codes => flagpca.setFlags(codes)", [*EU, "br"])
    assert_flags(reader, own_flags, [*EU, "br"])


@pytest.fixture
def slow_flagcdn(cdn_flags):
    """Brazil takes longer than any stall is allowed to, but keeps coming. Japan's first answer is cut."""
    truncated_codes = {"jp"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            png = cdn_flags[code := Path(self.path).stem]
            self.wfile.write(b"HTTP/1.0 200 OK\r\nAccess-Control-Allow-Origin: *\r\nContent-Type: image/png\r\n")
            self.wfile.write(b"Content-Length: %d\r\n\r\n" % len(png))
            if code in truncated_codes:
                return truncated_codes.remove(code)
            delayed_byte_count = 8 if code == "br" else 0
            for index in range(delayed_byte_count):
                self.wfile.write(png[index : index + 1])
                time.sleep(1)
            self.wfile.write(png[delayed_byte_count:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_slow_link_gives_the_same_numbers(reader, cdn_flags, slow_flagcdn, web_root):
    page = (web_root / "course/pca/index.html").read_text(encoding="utf-8")
    slow_page = page.replace("https://flagcdn.com/w160/", slow_flagcdn)
    (slow := web_root / "course/pca/slow.html").write_text(slow_page, encoding="utf-8")
    reader.open("slow.html?flags=br,jp,ca,np")
    slow.unlink()
    assert_flags(reader, cdn_flags, ["br", "jp", "ca", "np"])
    expect(reader.locate_slot("flag-source")).to_be_empty()
