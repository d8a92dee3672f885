"""Times of exports, cells and builds, in the page and on the command line."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

from benchmarks.bench import READY
from benchmarks.interaction import open_figure
from flagpca.site.course import write_course
from flagpca.site.toolchain.downloads import Downloads
from flagpca.site.watcher import Watcher

PLOT = "import matplotlib.pyplot as plt; plt.plot(scores[:, 0]); plt.show()"


def measure_call(function):
    """Call `function`, and return the elapsed seconds."""
    start = perf_counter()
    function()
    return perf_counter() - start


def benchmark_browser(bench):
    with bench.launch_browser() as context:
        page = open_figure(bench, context, "", "map")

        def export(kind):
            with page.expect_download():
                page.locator("[data-figure=map]").get_by_role("button", name=kind).click()

        def check_with_scipy():
            page.locator("[data-job=scipy]").dispatch_event("click")  # it may be folded away
            page.wait_for_selector(READY)

        run = partial(page.evaluate, "code => flagpca.run(code)")
        for title, function in {
            "A cell": partial(run, "show(mean + 30 * V[0])"),
            "A cell that plots": partial(run, PLOT),
            "The map as a PDF": partial(export, "PDF"),
            "The check with SciPy": check_with_scipy,
            "All 250 flags, fetched and mapped": partial(page.evaluate, "flagpca.setFlags('world')"),
        }.items():
            first = measure_call(function)
            again = f"again: {measure_call(function):.2f} s" if "250" not in title else ""
            bench.report_value(f"{title}, the first time", first, "s", baseline=again)
        for kind in ("PDF", "SVG", "PNG"):
            bench.report_value(f"The map of 250 flags as {kind}", measure_call(partial(export, kind)), "s")


def benchmark_commands(bench):
    cache = bench.root / "cache"
    shutil.copytree(Downloads().cache, cache, ignore=shutil.ignore_patterns("packs"))

    def create_timer(*arguments):
        command = [sys.executable, "-m", "flagpca", *arguments]
        environment = os.environ | {"FLAGPCA_CACHE": str(cache)}
        return partial(measure_call, partial(subprocess.run, command, check=True, capture_output=True, env=environment))

    first_build_seconds = create_timer("build", bench.root / "out")()
    bench.report_value("`flagpca build`, the first time, after its downloads", first_build_seconds, "s")
    for title, measure in {
        "`flagpca build`, again": create_timer("build", bench.root / "out"),
        "`flagpca figures`": create_timer("figures", bench.root / "figures"),
        "`flagpca --help`": create_timer("--help"),
    }.items():
        bench.report_value(title, *bench.measure_interleaved(measure), "s")


def benchmark_rebuild(bench):
    write_course(course := bench.root / "course")
    watcher, chapter = Watcher(course / "site", course / "lesson.toml", True), course / "chapters/flags.md"

    def edit():
        chapter.write_text(chapter.read_text() + "\nOne more sentence.\n")
        return measure_call(partial(watcher.rebuild, watcher.wait_for_changes()))

    bench.report_value("`flagpca serve`, after a change of text", *bench.measure_interleaved(edit), "s", 2)


def run(bench):
    with ThreadPoolExecutor() as thread:  # a build needs an event loop of its own, and Playwright has this thread's
        thread.submit(benchmark_rebuild, bench).result()
    benchmark_browser(bench)
    benchmark_commands(bench)
