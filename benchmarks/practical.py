"""The steps of a practical, from the control to the painted map."""

from functools import partial

from benchmarks.bench import READY
from benchmarks.interaction import open_figure
from benchmarks.your_data import write_table

# Resolves to the milliseconds until the map is painted again, and the jobs that workers were given meanwhile.
TIME = """([selector, value]) => new Promise((resolve) => {
  const control = document.querySelector(selector);
  const [{drawImage}, {postMessage}] = [CanvasRenderingContext2D.prototype, MessagePort.prototype];
  let fits = 0;
  MessagePort.prototype.postMessage = function (message, ...more) {
    fits += `${message[0]}`.includes('"type":"analyse"');
    postMessage.call(this, message, ...more);
  };
  CanvasRenderingContext2D.prototype.drawImage = function (...image) {
    drawImage.apply(this, image);
    if (!this.canvas.closest("#data-map")) return;
    [CanvasRenderingContext2D.prototype.drawImage, MessagePort.prototype.postMessage] = [drawImage, postMessage];
    resolve([performance.now() - start, fits]);
  };
  const start = performance.now();
  if (value === null) return control.click();
  control.value = value;
  control.dispatchEvent(new Event("change", {bubbles: true}));
})"""


def run(bench):
    with bench.launch_browser(
        viewport={"width": 1280, "height": 1800}
    ) as context:  # so that the scree plot is in view too
        page = open_figure(bench, context, "", "data-map")
        page.set_input_files("[data-input=dataset]", write_table(bench.root / "practical.csv", 1_000, 50))
        page.wait_for_selector(READY)
        page.locator("#data-map").evaluate("figure => figure.scrollIntoView()")
        numbers = iter(range(2, 1_000))

        def measure_step(selector, value=None, pause=2_000):
            page.wait_for_timeout(pause)
            return page.evaluate(TIME, [selector, value and value.format(next(numbers))])

        def report(title, measure, maximum=None):
            ((milliseconds, fit_count),) = bench.measure_interleaved(measure)
            bench.report_value(
                f"{title}, 1,000 × 50", milliseconds, maximum=maximum, baseline="one fit" if fit_count else "no fit"
            )

        drop = partial(measure_step, "[data-choice=drop]", "s{}")
        report("Colour by another column", partial(measure_step, "[name=data-colour-by]", "#{}", 200))
        report("Drop a sample", drop, 100)
        report("… while parallel analysis is running", partial(drop, 150))
        measure_step("[name=data-names]")
        report("… with 200 names on the map", drop, 100)
