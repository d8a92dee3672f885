"""Shared by all benchmarks: the lesson and its baselines on one host, a browser, and the table of results."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.hosting import Network, start_host
from benchmarks.release import build_release
from flagpca.site.build import build
from flagpca.site.files import PACKAGE_DIRECTORY, PAGE_DIRECTORY
from flagpca.site.toolchain.downloads import PINS, Downloads
from tests.support.chromium import get_launch_options
from tests.support.flags import convert_to_flagcdn_png

LESSON, RELEASED = "lesson/", "released/"
READY = "html[data-state=ready]"


class Bench:
    def __init__(self, root, repeats):
        self.playwright, self.root, self.repeats = None, root, repeats
        self.network = Network()
        self.base_url = start_host(root, self.network)
        self._add_baselines()
        self._add_lesson()

    @contextmanager
    def launch_browser(self, profile=None, **options):
        """Yield a new browser context with a disk cache in `profile`, which defaults to a new directory."""
        with TemporaryDirectory() as new_profile:
            profile = profile or new_profile
            options = {"viewport": {"width": 1280, "height": 900}} | options
            context = self.playwright.chromium.launch_persistent_context(profile, **get_launch_options(), **options)
            context.set_default_timeout(600_000)
            yield context
            context.close()

    def open_page(self, context, path):
        page = context.new_page()
        page.goto(self.base_url + path)
        page.wait_for_selector(READY, state="attached")
        return page

    def measure_interleaved(self, *measures):
        """Call each of `measures` in turn, `repeats` times over, and return the median of each."""
        runs = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [np.median(column, axis=0) for column in zip(*runs, strict=True)]

    @contextmanager
    def disable_repeats(self):
        """Set `repeats` to 1 within the context, for measurements that take minutes."""
        repeats, self.repeats = self.repeats, 1
        yield
        self.repeats = repeats

    def report_ratio(self, title, value, baseline, baseline_value, unit="ms", target=None):
        """Print a row with the ratio of `baseline_value` to `value`, which should be at least `target`."""
        ratio, verdict = baseline_value / value, ""
        if target:
            verdict = _format_verdict(f"{target}x", is_met=ratio >= target)
        baseline_text = f"{baseline}: {_format_quantity(baseline_value, unit)}"
        self._print_row(title, _format_quantity(value, unit), baseline_text, f"{ratio:.1f}x", verdict)

    def report_value(self, title, value, unit="ms", maximum=None, baseline=""):
        """Print a row with `value`, which should not exceed `maximum`."""
        verdict = ""
        if maximum is not None:
            verdict = _format_verdict(f"≤ {_format_quantity(maximum, unit)}", is_met=value <= maximum)
        self._print_row(title, _format_quantity(value, unit), baseline, "", verdict)

    def report_text(self, title, value, baseline=""):
        self._print_row(title, value, baseline, "", "")

    def _print_row(self, *cells):
        print("| " + " | ".join(cells) + " |", flush=True)

    def _add_lesson(self):
        (self.root / "w160").mkdir()
        for code, png in Downloads().fetch_flag_images().items():
            (self.root / f"w160/{code}.png").write_bytes(convert_to_flagcdn_png(png))
        build(self.root / "lesson")
        build_release(self.root / "released", self.root)
        _export_memory(next(self.root.glob("lesson/assets/*/python/pyodide.js")))
        flagcdn = start_host(self.root, self.network)
        for page in self.root.glob("*/index.html"):
            page.write_text(page.read_text().replace("https://flagcdn.com/w160/", f"{flagcdn}w160/"))

    def _add_baselines(self):
        downloads, baseline_directory = Downloads(), self.root / "baselines"
        shutil.copytree(Path(__file__).with_name("pages"), baseline_directory)
        packages = downloads.resolve_dependencies(["pillow", "micropip", "scikit-learn", "pandas"])
        runtime = [downloads.fetch_file(name) for name in PINS if name.startswith(("pyodide/", "pyscript/"))]
        for path in [*runtime, *map(downloads.fetch_wheel, packages)]:
            shutil.copy(path, baseline_directory)
        _export_memory(baseline_directory / "pyodide.mjs")
        shutil.make_archive(baseline_directory / "flagpca", "zip", PACKAGE_DIRECTORY.parent, "flagpca")
        bundle = ["--bundle", "--format=esm", f"--outfile={baseline_directory / 'dgemm.js'}", "--log-level=error"]
        dgemm = "@stdlib/blas-base-dgemm/lib/main.js"
        subprocess.run([PAGE_DIRECTORY / "node_modules/.bin/esbuild", dgemm, *bundle], cwd=PAGE_DIRECTORY, check=True)


def _export_memory(loader):
    """Patch the Pyodide module `loader` to publish its WebAssembly memory as `pythonMemory`."""
    anchor = "let{instance:d,module:u}=l;"
    assert anchor in loader.read_text(), "Pyodide's loader has changed"
    loader.write_text(loader.read_text().replace(anchor, anchor + "globalThis.pythonMemory=d.exports.memory;"))


def _format_verdict(target, is_met):
    return target if is_met else f"{target}, **missed**"


def _format_quantity(value, unit):
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


def get_browser_processes():
    """Return the Chromium processes that this program has started."""
    return [process for process in psutil.Process().children(recursive=True) if "chrom" in process.name()]


def get_python_memory(page_or_worker):
    """Return the size in MB of the WebAssembly memory. It never shrinks, so this is also its peak."""
    return page_or_worker.evaluate("(globalThis.pythonMemory?.buffer.byteLength ?? 0) / 1e6")
