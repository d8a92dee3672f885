import pytest

from tests.support import oracle
from tests.support.tables import HEADER, NUMBERS, ROWS, format_csv
from tests.support.webkit import launch_webkit

SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.4"
IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) {SAFARI} Mobile/15E148 Safari/604.1"
IPAD = f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {SAFARI} Safari/605.1.15"
HAS_TRAMPOLINE = """
from pyodide_js import _module as m
word = lambda address: m.HEAPU32[address // 4]
print(word(m.__PyRuntime + word(m.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET)) != 0)
"""


@pytest.fixture(scope="module")
def site(sites, web_root, host):
    """A site on which a worker can start only from the snapshot."""
    sites.deploy(web_root / "webkit", flags="bundled")
    next((web_root / "webkit").rglob("start.pack")).write_bytes(b"")
    return f"{host}/webkit/"


def assert_started(browser):
    browser.find("html[data-state=ready], html[data-state=failed]")
    assert browser.evaluate("document.querySelector('[role=alert]').textContent") == ""


def assert_flags(browser, own_flags, count):
    result = browser.evaluate("flagpca.results('flags')")
    assert len(result["labels"]) == count
    oracle.assert_result(result, [oracle.vectorize_image(own_flags[code]) for code in result["labels"]])


def assert_painted(browser, figure):
    browser.evaluate(f"document.querySelector('[data-figure={figure}] .stage').scrollIntoView()")
    browser.find(f"[data-figure={figure}] canvas")
    assert browser.evaluate(f"document.querySelector('[data-figure={figure}] canvas').toDataURL().length") > 10_000


@pytest.mark.parametrize("user_agent", [None, IPHONE, IPAD], ids=["desktop", "iphone", "ipad"])
def test_the_main_path_in_webkit(site, user_agent, own_flags, tmp_path):
    with launch_webkit(tmp_path, user_agent) as browser:
        browser.open(site)
        assert_started(browser)
        browser.evaluate("flagpca.setFlags(['np', 'ch', 'jp', 'br', 'za'])")
        assert_flags(browser, own_flags, 5)
        assert_painted(browser, "map")
        assert_painted(browser, "cloud")

        assert browser.evaluate("flagpca.run('print(Z.shape)')") == "(5, 16200)\n"
        # The trampoline crashes iOS.
        assert browser.evaluate(f"flagpca.run(`{HAS_TRAMPOLINE}`)") == f"{user_agent is None}\n"

        (tmp_path / "table.csv").write_text(format_csv([HEADER, *ROWS]))
        browser.send_keys("[data-input=dataset]", str(tmp_path / "table.csv"))
        browser.find(".preview table")
        oracle.assert_result(browser.evaluate("flagpca.results('data')"), NUMBERS, standardize=True)


def test_an_embed_on_another_site_in_webkit(site, web_root, host, own_flags, tmp_path):
    frame = f'<iframe src="{site}?flags=de,fr,jp,ke&embed=map" width="700" height="500"></iframe>'
    (web_root / "webkit-course.html").write_text(f"<!doctype html>{frame}")
    with launch_webkit(tmp_path, IPHONE) as browser:
        browser.open(host.replace("127.0.0.1", "localhost") + "/webkit-course.html")
        browser.select_frame()
        assert_started(browser)
        assert_flags(browser, own_flags, 4)
        assert_painted(browser, "map")
