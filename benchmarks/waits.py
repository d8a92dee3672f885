"""Latency of uploads and of a first cell, compared with version 0.1.1 and with pandas."""

from functools import partial

from benchmarks.bench import LESSON, RELEASED
from benchmarks.interaction import scroll_to_figure
from benchmarks.your_data import write_photos, write_table

THINK_TIME_MS = 3000  # milliseconds to find a file in the chooser, or to read a cell
WATCH_CHOICE = """void (window.whenMapped = new Promise((resolve) => addEventListener("change", () => {
  const [start, root] = [performance.now(), document.documentElement];
  const look = () => root.dataset.state === "ready" && resolve((performance.now() - start) / 1000);
  new MutationObserver(look).observe(root, {attributeFilter: ["data-state"]});
}, true)))"""
READ_AND_FIT = "PCA().fit_transform(pandas.read_csv('table.csv').iloc[:, 2:])"


def measure_upload(page, path):
    """Return the seconds from a choice in the file chooser to the painted map."""
    scroll_to_figure(page, "data-map")
    with page.expect_file_chooser() as chooser:
        page.locator("[data-input=dataset]").evaluate("input => input.click()")
    page.wait_for_timeout(THINK_TIME_MS)
    page.evaluate(WATCH_CHOICE)
    chooser.value.set_files(sorted(path.iterdir()) if path.is_dir() else path)
    seconds = page.evaluate("whenMapped")
    assert not page.locator("[role=alert]").text_content()
    return seconds


def measure_first_cell(page):
    cell = page.locator("[data-cell=average]")
    cell.get_by_text("Show the Python").click()
    page.wait_for_timeout(THINK_TIME_MS)
    return cell.evaluate("""cell => new Promise((resolve) => {
      const [start, output] = [performance.now(), cell.querySelector(".output")];
      const look = () => output.querySelector("img") && resolve((performance.now() - start) / 1000);
      new MutationObserver(look).observe(output, {childList: true});
      cell.querySelector("button").click();
    })""")


def measure_on_new_page(bench, site, measure):
    with bench.launch_browser() as context:
        page = bench.open_page(context, site)
        page.wait_for_timeout(THINK_TIME_MS)
        return measure(page)


def measure_pandas(bench, path):
    with bench.launch_browser() as context:
        page = bench.open_page(context, "baselines/compute.html")
        page.evaluate(
            "code => prepare(code)",
            f"""import pyodide_js
from pathlib import Path
from pyodide.http import pyfetch
await pyodide_js.loadPackage("pandas")
import pandas
from sklearn.decomposition import PCA
Path("table.csv").write_bytes(await (await pyfetch("../{path.name}")).bytes())""",
        )
        return page.evaluate("code => timePython(code)", READ_AND_FIT) / 1000


def run(bench):
    def compare_with_release(title, measure, target):
        elapsed, released = bench.measure_interleaved(
            *(partial(measure_on_new_page, bench, site, measure) for site in (LESSON, RELEASED))
        )
        bench.report_ratio(title, elapsed, "0.1.1", released, "s", target)

    compare_with_release(
        "An 8 × 4 table, to the painted map", partial(measure_upload, path=write_table(bench.root / "8.csv", 8, 4)), 5
    )
    compare_with_release("A first cell, after reading it", measure_first_cell, 5)
    tall = write_table(bench.root / "50000.csv", 50_000, 50)
    elapsed, baseline = bench.measure_interleaved(
        partial(measure_on_new_page, bench, LESSON, partial(measure_upload, path=tall)),
        partial(measure_pandas, bench, tall),
    )
    bench.report_ratio("A 50,000 × 50 CSV, to the painted map", elapsed, "`read_csv` and `PCA()`", baseline, "s", 1)
    with bench.disable_repeats():
        compare_with_release(
            "500 photos, to the painted map", partial(measure_upload, path=write_photos(bench.root / "500", 500)), 2
        )
