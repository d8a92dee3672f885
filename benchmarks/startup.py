"""From navigation to `ready`, beside a stock PyScript page."""

import re
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.bench import LESSON, RELEASED, get_python_memory
from flagpca.datasets.countries import PRESETS

STOCK = "baselines/stock.html"
PLAIN = "baselines/plain.html?" + ",".join(PRESETS["eu"])
VISITS = {"First visit": 3.5, "Second visit": None, "Third visit": None}  # with their targets
WATCH = """
Object.assign(window, {longestTask: 0, longestReply: 0, shift: 0});
const watch = (type, note) => new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({type});
watch("paint", (paint) => (window.paintedAt = paint.startTime));
watch("longtask", (task) => task.startTime > window.paintedAt && (longestTask = Math.max(longestTask, task.duration)));
watch("long-animation-frame", ({scripts}) => scripts.forEach(({invoker, duration}) => {
  if (invoker === "MessagePort.onmessage") longestReply = Math.max(longestReply, duration);
}));
watch("layout-shift", (entry) => (shift += entry.value));
window.whenReady = new Promise((resolve) => new MutationObserver(() => {
  if (document.documentElement.dataset.state === "ready") resolve(window.readyAt ??= performance.now());
}).observe(document, {subtree: true, attributeFilter: ["data-state"]}));
"""


def open_until_ready(bench, context, path):
    page = context.new_page()
    page.wait_for_timeout(1500)  # let the browser itself finish starting
    page.add_init_script(WATCH)
    page.goto(bench.base_url + path, wait_until="commit")
    page.evaluate("whenReady")  # polling for a selector would slow the page down
    return page


def measure_first_visit(bench, path):
    with bench.launch_browser() as context:
        return open_until_ready(bench, context, path).evaluate("readyAt")


def measure_three_visits(bench, path):
    """Return the ms until `ready` of three visits to `path`. A restart between them clears in-memory caches."""
    times = []
    with TemporaryDirectory() as profile:
        for dwell_milliseconds in (10_000, 10_000, 0):
            with bench.launch_browser(profile) as context:
                page = open_until_ready(bench, context, path)
                times.append(page.evaluate("readyAt"))
                page.wait_for_timeout(dwell_milliseconds)
    return times


def measure_transfer_and_memory(bench, path):
    """Return the MB that were sent by `ready`, and the MB of Python's memory."""
    bench.network.sent.clear()
    with bench.launch_browser(service_workers="block") as context:
        page = open_until_ready(bench, context, path)
        ready = page.evaluate("(performance.timeOrigin + readyAt) / 1000")
        sent = sum(size for timestamp, _, size in bench.network.sent if timestamp <= ready)
        return sent / 1e6, get_python_memory((page.workers or [page])[0])


def measure_first_screen(bench):
    """Return the KB that a reader needs to read the page, down to and including its first figure."""
    bench.network.sent.clear()
    with bench.launch_browser(viewport={"width": 1280, "height": 900}) as context:
        context.route(re.compile(r"\.m?js$"), lambda route: route.abort())
        context.pages[0].goto(bench.base_url + LESSON, wait_until="networkidle")
    required_pattern = r"/$|\.css$|\.woff2$|icon\.svg$|/prepared/opening-"
    return sum(size for _, path, size in bench.network.sent if re.search(required_pattern, path)) / 1e3


def measure_full_scroll(bench):
    with bench.launch_browser() as context:
        page = open_until_ready(bench, context, LESSON)
        for figure in page.locator("[data-figure]:visible").all():
            figure.scroll_into_view_if_needed()
            page.wait_for_timeout(150)
        return *page.evaluate("[longestTask, longestReply, shift]"), get_python_memory(page.workers[0])


def run(bench):
    def compare_with_stock(measure):
        return bench.measure_interleaved(*(partial(measure, bench, path) for path in (LESSON, STOCK)))

    # These come first, because the host compresses each file when it is first asked for.
    (sent, memory), (stock_sent, stock_memory) = (
        measure_transfer_and_memory(bench, LESSON),
        measure_transfer_and_memory(bench, STOCK),
    )
    for (title, target), elapsed, stock in zip(VISITS.items(), *compare_with_stock(measure_three_visits), strict=True):
        bench.report_ratio(title, elapsed, "stock PyScript", stock, target=target)
    measure_transfer_and_memory(bench, RELEASED)
    elapsed, released = bench.measure_interleaved(
        *(partial(measure_first_visit, bench, path) for path in (LESSON, RELEASED))
    )
    bench.report_ratio("First visit", elapsed, "0.1.1", released, target=1)
    elapsed, plain = bench.measure_interleaved(*(partial(measure_first_visit, bench, path) for path in (LESSON, PLAIN)))
    bench.report_ratio("First visit, beside no Python at all", elapsed, "one map in plain JavaScript", plain)
    with bench.network.throttle(megabits=20, latency=0.04):
        elapsed, stock = compare_with_stock(measure_first_visit)
    bench.report_ratio("First visit at 20 Mbit/s and 40 ms", elapsed, "stock PyScript", stock, target=1.8)
    bench.report_value("Sent until `ready`", sent, "MB", 7.5, f"stock PyScript: {stock_sent:.1f} MB")
    bench.report_value("First screen and first figure, without scripts", measure_first_screen(bench), "KB", 150)
    task, reply, shift, final_memory = np.max([measure_full_scroll(bench) for _ in range(bench.repeats)], axis=0)
    bench.report_value("Layout shift, reading to the end", round(shift, 4), "", 0.02)
    bench.report_value("Main-thread tasks over 50 ms after the first paint, the longest", task)
    bench.report_value("… and in slow frames, the longest spent on a reply from Python", reply, maximum=50)
    bench.report_ratio("Python's memory at `ready`", memory, "stock PyScript", stock_memory, "MB", 1)
    bench.report_ratio("… and after reading to the end", final_memory, "stock PyScript", stock_memory, "MB", 1)
