"""Five embeds in view on another site's page, where they are denied storage, beside one."""

from functools import partial

from benchmarks.bench import LESSON, get_browser_processes
from benchmarks.startup import WATCH

FIGURES = ("map", "compare", "cloud", "scree", "rank")


def measure_embeds(bench, figures):
    """Return the milliseconds until every embed is live, and then the MB of all the browser's processes."""
    frames = (f'<iframe src="{bench.base_url}{LESSON}?embed={name}" width=600 height=600></iframe>' for name in figures)
    (bench.root / f"course-{len(figures)}.html").write_text("<!doctype html>" + "".join(frames))
    with bench.launch_browser(viewport={"width": 1900, "height": 1300}) as context:
        page = context.pages[0]
        page.wait_for_timeout(1500)
        page.add_init_script(WATCH)
        page.goto(bench.base_url.replace("127.0.0.1", "localhost") + f"course-{len(figures)}.html")
        ready_time = max(
            frame.evaluate("whenReady.then((at) => performance.timeOrigin + at)") for frame in page.frames[1:]
        )
        page.wait_for_timeout(1000)
        memory = sum(process.memory_full_info().pss for process in get_browser_processes())
        return ready_time - page.evaluate("performance.timeOrigin"), memory / 1e6


def run(bench):
    five, one = bench.measure_interleaved(
        partial(measure_embeds, bench, FIGURES), partial(measure_embeds, bench, FIGURES[:1])
    )
    for title, unit, maximum, five_value, one_value in zip(
        ("Until live", "Memory"), ("ms", "MB"), (1.5, 1.4), five, one, strict=True
    ):
        beside = f"five: {five_value:,.0f} {unit}; one: {one_value:,.0f} {unit}"
        bench.report_value(f"{title}, five embeds over one", five_value / one_value, "times", maximum, beside)
