"""A first visit in WebKit and in Firefox, beside a stock PyScript page in the same engine."""

from functools import partial
from tempfile import TemporaryDirectory
from time import sleep

from benchmarks.bench import LESSON
from benchmarks.startup import STOCK
from tests.support.firefox import launch_firefox
from tests.support.webkit import launch_webkit

WHEN_READY = """new Promise((resolve) => (function look() {
  if (document.documentElement.dataset.state === "ready") resolve([performance.now(), Date.now() / 1000]);
  else setTimeout(look, 10);
})())"""
BROWSER_START_SECONDS = 1.5  # seconds, for the browser itself to finish starting


def visit_in_webkit(directory, address):
    with launch_webkit(directory) as browser:
        sleep(BROWSER_START_SECONDS)
        browser.open(address)
        return browser.evaluate(WHEN_READY)


def visit_in_firefox(directory, address):
    with launch_firefox(directory) as browser:
        sleep(BROWSER_START_SECONDS)
        browser.navigate(address)
        return browser.execute_script(f"return {WHEN_READY}", sandbox=None)


def measure_first_visit(bench, engine, path):
    """Return the milliseconds until `ready`, and the MB that were sent by then."""
    bench.network.sent.clear()
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        milliseconds, ready = engine(directory, bench.base_url + path)
    return milliseconds, sum(size for timestamp, _, size in bench.network.sent if timestamp <= ready) / 1e6


def run(bench):
    for name, engine in {"WebKit": visit_in_webkit, "Firefox": visit_in_firefox}.items():
        visits = (partial(measure_first_visit, bench, engine, path) for path in (LESSON, STOCK))
        (elapsed, sent), (stock, _) = bench.measure_interleaved(*visits)
        bench.report_ratio(f"First visit in {name}", elapsed, "stock PyScript", stock, target=3)
        bench.report_value("… sent until `ready`", sent, "MB", 8)
