"""Interactions on a phone's screen, with the browser slowed four times."""

from contextlib import contextmanager, suppress
from functools import partial
from threading import Event, Thread
from time import sleep

import psutil

from benchmarks.bench import get_browser_processes
from benchmarks.interaction import measure_pointer_moves, measure_slider, open_figure
from benchmarks.teaching import measure_call
from benchmarks.waits import THINK_TIME_MS, measure_first_cell, measure_upload
from benchmarks.your_data import write_table

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 3}
RUNNING, PAUSED = 0.002, 0.006  # seconds


@contextmanager
def throttle_browser():
    """Suspend the whole browser for three quarters of the time, since Chromium's own throttle skips workers."""
    processes, done = get_browser_processes(), Event()

    def run_pause_loop():
        while not done.is_set():
            for send_signal, duration in ((psutil.Process.suspend, PAUSED), (psutil.Process.resume, RUNNING)):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        send_signal(process)
                sleep(duration)

    (pause_thread := Thread(target=run_pause_loop)).start()
    try:
        yield
    finally:
        done.set()
        pause_thread.join()


def benchmark_coursework(bench, page):
    """Time the first use of each coursework action in `page`."""
    question = page.locator("[data-question=covariance-by-hand]")
    question.get_by_role("textbox").fill("-2")
    page.wait_for_timeout(THINK_TIME_MS)

    def check():
        question.get_by_role("button").click()
        question.get_by_text("Right.").first.wait_for()

    def download(button):
        with page.expect_download():
            page.locator(".extras").get_by_text(button).click()

    def start_presenting():
        page.get_by_role("button", name="Present").click()
        page.keyboard.press("PageDown")
        page.evaluate("flagpca.results('flags')")  # which waits for the figure to be painted

    for title, action in {
        "Check an answer": check,
        "Download my work": partial(download, "Download my work"),
        "Download the notebook": partial(download, "Notebook"),
        "Present, and step to the next figure": start_presenting,
    }.items():
        bench.report_value(title, measure_call(action), "s")


def run(bench):
    table = write_table(bench.root / "phone.csv", 700, 33)
    with bench.launch_browser(**PHONE) as context:
        page = open_figure(bench, context, "", "line")
        with throttle_browser():
            for figure in ("line", "power", "gene-markers", "gene-sampling", "gene-ancient", "hidden-flag"):
                bench.report_value(f"Slide `{figure}`", measure_slider(page, figure))
            bench.report_value("Drag in `rank-one`", measure_pointer_moves(page, "rank-one", (0.2, 0.1), (0.8, 0.25)))
            bench.report_value("A first cell, after reading it", measure_first_cell(page), "s")
            benchmark_coursework(bench, page)
            bench.report_value("A 700 × 33 table, to the painted map", measure_upload(page, table), "s")
