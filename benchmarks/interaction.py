"""How quickly the figures answer, from the event to the new image on the canvas."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.bench import LESSON, READY, get_python_memory
from benchmarks.compute import create_dgemm_timer, open_baseline_page
from flagpca.datasets.countries import PRESETS
from tests.support.reader import SCROLL_INTO_VIEW

PROBE = Path(__file__).with_name("pages") / "probe.js"
STEPS = 120
WORLD = PRESETS["world"]


def open_figure(bench, context, query, figure, site=LESSON):
    page = bench.open_page(context, f"{site}?{query}")
    page.add_script_tag(path=PROBE)
    page.wait_for_function("!document.querySelector('section:not(#genes) .stage img:not(.question img)')")
    scroll_to_figure(page, figure)
    return page


def scroll_to_figure(page, figure):
    page.locator(f'[data-figure="{figure}"] .stage').evaluate(SCROLL_INTO_VIEW)
    page.wait_for_timeout(600)
    page.wait_for_selector(READY)


def measure_pointer_moves(page, figure, start, end, hovering=False):
    """Return the 95th percentile latency in ms of pointer moves between `start` and `end`, as fractions of `figure`."""
    scroll_to_figure(page, figure)
    box = page.locator(f'[data-figure="{figure}"] canvas').bounding_box()
    page.mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    if not hovering:
        page.mouse.down()
    page.wait_for_timeout(100)
    plan = {"figure": figure, "from": start, "to": end, "count": STEPS, "hovering": hovering}
    times = page.evaluate("plan => timeMoves(plan)", plan)
    page.mouse.up()
    return np.percentile(times, 95)


def measure_slider(page, figure):
    """Return the 95th percentile latency in ms of the first slider of `figure`."""
    scroll_to_figure(page, figure)
    return np.percentile(page.evaluate("plan => timeSlider(plan)", {"figure": figure, "count": STEPS}), 95)


def benchmark_geometry(bench, context):
    for points in (200, 20_000):
        page = open_figure(bench, context, f"points={points}", "cloud")

        measures = {
            f"Turn `{figure}`": partial(measure_pointer_moves, page, figure, (0.1, 0.1), (0.5, 0.3))
            for figure in ("cloud", "directions", "rotated", "low-rank")
        }
        report_latencies(
            bench, measures | {"Slide `rotated`": partial(measure_slider, page, "rotated")}, f"{points:,} points"
        )
        scroll_to_figure(page, "cloud")
        page.get_by_label("Drag any point").check()
        drag = partial(measure_pointer_moves, page, "cloud", (0.5, 0.47), (0.8, 0.2))
        report_latencies(bench, {"Drag a point": drag}, f"{points:,} points")
        page.close()


def benchmark_flags(bench, context):
    page = open_figure(bench, context, "flags=world&zoom=2", "draw")
    page.get_by_role("button", name="Brush").click()
    measures = {
        "Brush in `draw`": partial(measure_pointer_moves, page, "draw", (0.05, 0.2), (0.4, 0.6)),
        "Drag in `walk`": partial(measure_pointer_moves, page, "walk", (0.2, 0.3), (0.5, 0.7)),
        "Slide `rank`": partial(measure_slider, page, "rank"),
        "Slide `eigenflags`": partial(measure_slider, page, "eigenflags"),
        "Slide `line`": partial(measure_slider, page, "line"),
        "Drag in `rank-one`": partial(measure_pointer_moves, page, "rank-one", (0.2, 0.1), (0.8, 0.25)),
        "Slide `power`": partial(measure_slider, page, "power"),
        "Pan `map`": partial(measure_pointer_moves, page, "map", (0.4, 0.4), (0.6, 0.6)),
        "Hover over `covariance`": partial(
            measure_pointer_moves, page, "covariance", (0.3, 0.3), (0.8, 0.7), hovering=True
        ),
        "Hover over `pixels`": partial(measure_pointer_moves, page, "pixels", (0.35, 0.1), (0.6, 0.5), hovering=True),
    }
    report_latencies(bench, measures, "250 flags")
    page.close()


def report_latencies(bench, measures, size):
    for title, milliseconds in zip(measures, bench.measure_interleaved(*measures.values()), strict=True):
        bench.report_value(f"{title}, {size}", milliseconds, maximum=16)


def benchmark_single_flag_change(bench, context):
    dgemm = create_dgemm_timer(open_baseline_page(bench, context))
    unseen = list(WORLD[: bench.repeats])
    page = open_figure(bench, context, "flags=" + ",".join(WORLD[bench.repeats :]), "map")
    codes = list(WORLD[bench.repeats :])

    def measure_change(new_codes):
        milliseconds = page.evaluate("codes => timeFlags(codes)", new_codes)
        page.wait_for_timeout(2500)  # until the other figures have caught up
        return milliseconds

    def measure_addition():
        codes.append(unseen.pop())
        return measure_change(codes)

    added, removed, baseline = bench.measure_interleaved(measure_addition, lambda: measure_change(codes[1:]), dgemm)
    bench.report_ratio(
        "Fetch and add one flag among 250, to the painted map", added, "X Xᵀ by dgemm", baseline, target=15
    )
    bench.report_ratio("Remove one flag among 250, to the painted map", removed, "X Xᵀ by dgemm", baseline, target=15)
    page.close()


def benchmark_memory_growth(bench, context):
    page, rng = open_figure(bench, context, "flags=world", "map"), np.random.default_rng(0)

    def measure_memory(count):
        sets = [list(rng.choice(WORLD, rng.integers(5, 250), replace=False)) for _ in range(count)]
        page.evaluate("async sets => { for (const codes of sets) await flagpca.setFlags(codes) }", sets)
        return get_python_memory(page.workers[0])

    before = measure_memory(100)
    bench.report_value(
        "Growth of Python's memory over 1,000 changes of set", measure_memory(1000) - before, "MB", maximum=0
    )


def run(bench):
    for measure in (benchmark_geometry, benchmark_flags, benchmark_single_flag_change, benchmark_memory_growth):
        with bench.launch_browser() as context:
            measure(bench, context)
