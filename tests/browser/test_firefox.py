import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys

from tests.support import oracle
from tests.support.firefox import launch_firefox
from tests.support.tables import HEADER, NUMBERS, ROWS, format_csv


@pytest.fixture
def firefox(tmp_path):
    with launch_firefox(tmp_path) as driver:
        yield driver


def test_the_main_path_in_firefox(firefox, sites, web_root, host, own_flags, tmp_path):
    def evaluate(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    def find_element(selector):
        return firefox.find_element("css selector", selector)

    sites.deploy(web_root / "firefox", flags="bundled")
    firefox.navigate(f"{host}/firefox/")
    find_element("html[data-state=ready]")
    evaluate("flagpca.setFlags(['np', 'ch', 'jp', 'br', 'za'])")
    result = evaluate("flagpca.results('flags')")
    assert len(result["labels"]) == 5
    oracle.assert_result(result, [oracle.vectorize_image(own_flags[code]) for code in result["labels"]])

    evaluate("document.querySelector('[data-figure=cloud]').scrollIntoView()")
    find_element("[data-figure=cloud] canvas").send_keys(Keys.ARROW_LEFT)
    Wait(firefox, 60).until(lambda _: "cloud-view=" in firefox.get_url())
    assert evaluate("document.querySelector('[data-figure=cloud] canvas').toDataURL().length") > 20_000

    (tmp_path / "table.csv").write_text(format_csv([HEADER, *ROWS]))
    find_element("[data-input=dataset]").send_keys(str(tmp_path / "table.csv"))
    find_element(".preview table")
    oracle.assert_result(evaluate("flagpca.results('data')"), NUMBERS, standardize=True)
    assert evaluate("flagpca.run('print(Z.shape)')") == "(5, 16200)\n"

    Wait(firefox, timeout=60).until(lambda _: evaluate("Boolean(navigator.serviceWorker.controller)"))
    for pack in (web_root / "firefox").rglob("*.pack"):
        pack.unlink()  # a return visit starts from the unpacked copies
    for points in range(4990, 5001):  # its workers race, so one start proves little
        firefox.navigate(f"{host}/firefox/?points={points}")
        find_element("html[data-state=ready]")
        assert len(evaluate("flagpca.results('cloud')")["labels"]) == points
    find_element("[data-figure=cloud] canvas")
    assert len(evaluate("document.querySelector('[data-figure=cloud] canvas').toDataURL()")) > 30_000
