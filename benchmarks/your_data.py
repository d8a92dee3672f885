"""From a reader's file to the painted map, and the same files through the command line."""

import os
import subprocess
import sys
from functools import partial
from time import perf_counter

import numpy as np
from PIL import Image

from benchmarks.bench import READY, get_python_memory
from benchmarks.interaction import measure_pointer_moves, open_figure

# The same work as `flagpca fit --json`, by someone who knows how the file is laid out.
BASELINE_SCRIPT = """
import json, sys
import pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

style = {"sep": ";", "decimal": ","} if sys.argv[1].endswith("commas.csv") else {}
table, pca = pandas.read_csv(sys.argv[1], **style), PCA()
scores = pca.fit_transform(scale(table.iloc[:, 2:].to_numpy()))[:, :10]
print(json.dumps([table["name"].tolist(), pca.explained_variance_ratio_.tolist(), scores.tolist()]))
"""
MEASURE_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, capture_output=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3))
"""


def write_table(path, row_count, column_count, european=False):
    rng = np.random.default_rng(row_count)
    numbers = rng.normal(size=(row_count, 6)) @ rng.normal(size=(6, column_count)) + rng.normal(
        size=(row_count, column_count)
    )
    lines = [",".join(["name", "group", *(f"v{index}" for index in range(column_count))])]
    cells = ",%.4f" * column_count
    lines += [f"s{index},g{index % 4}" + cells % tuple(row) for index, row in enumerate(numbers.tolist())]
    text = "\n".join(lines)
    path.write_text(text.replace(",", ";").replace(".", ",") if european else text)
    return path


def write_photos(directory, count):
    """Write `count` 12-megapixel JPEGs of about 2.5 MB to `directory`. All after the first 20 are hard links."""
    directory.mkdir()
    rng = np.random.default_rng(count)
    grain = rng.integers(0, 24, (3024, 4032, 1), np.uint8)
    for index in range(count):
        if index < 20:
            scene = Image.fromarray(rng.integers(0, 230, (6, 8, 3), np.uint8)).resize((4032, 3024), Image.BILINEAR)
            Image.fromarray(np.asarray(scene) + grain).save(directory / f"{index}.jpg", quality=80)
        else:
            os.link(directory / f"{index % 20}.jpg", directory / f"{index}.jpg")
    return directory


def write_thumbnails(directory, count):
    directory.mkdir()
    for index, pixels in enumerate(np.random.default_rng(count).integers(0, 256, (count, 6, 9, 3), np.uint8)):
        Image.fromarray(pixels).resize((180, 120), Image.BILINEAR).save(directory / f"{index}.jpg")
    return directory


def measure_in_browser(bench, path):
    with bench.launch_browser() as context:
        page = open_figure(bench, context, "", "data-map")
        start = perf_counter()
        page.set_input_files("[data-input=dataset]", sorted(path.iterdir()) if path.is_dir() else path)
        page.wait_for_selector(READY)
        seconds = perf_counter() - start
        assert not page.locator("[role=alert]").text_content()
        memory = sum(map(get_python_memory, page.workers))
        page.locator("[data-figure=data-map] [data-key='+']").click()
        return (
            seconds,
            memory,
            *bench.measure_interleaved(partial(measure_pointer_moves, page, "data-map", (0.4, 0.4), (0.6, 0.6))),
        )


def measure_python(*arguments):
    """Run Python with `arguments`, and return its seconds and peak memory in MB.

    A small intermediate process starts it, since a child inherits its parent's peak.
    """
    measured = subprocess.run([sys.executable, "-c", MEASURE_SCRIPT, *arguments], check=True, capture_output=True)
    return [float(number) for number in measured.stdout.split()]


def measure_command(bench, path):
    measure_flagpca = partial(measure_python, "-m", "flagpca", "fit", path, "--json")
    if path.is_dir():
        return f"`flagpca fit`: {measure_flagpca()[0]:.1f} s"
    (seconds, memory), (baseline_seconds, baseline_memory) = bench.measure_interleaved(
        measure_flagpca, partial(measure_python, "-c", BASELINE_SCRIPT, path)
    )
    return (
        f"`flagpca fit`: {seconds:.2f} s, {memory:.0f} MB; pandas and scikit-learn: {baseline_seconds:.2f} s, "
        f"{baseline_memory:.0f} MB; {baseline_seconds / seconds:.1f}x"
    )


def run(bench):
    for name, path in {
        "8 × 4": write_table(bench.root / "tiny.csv", 8, 4),
        "5,000 × 50": write_table(bench.root / "short.csv", 5_000, 50),
        "50,000 × 50": write_table(bench.root / "tall.csv", 50_000, 50),
        "50,000 × 50 with decimal commas": write_table(bench.root / "commas.csv", 50_000, 50, european=True),
        "100 × 20,000": write_table(bench.root / "wide.csv", 100, 20_000),
        "400,000 × 50, at the limit": write_table(bench.root / "tallest.csv", 400_000, 50),
        "2,000 × 10,000, at the limit": write_table(bench.root / "largest.csv", 2_000, 10_000),
        "50 photos": write_photos(bench.root / "few", 50),
        "2,000 small images, at the limit": write_thumbnails(bench.root / "most", 2_000),
    }.items():
        seconds, memory, pan = measure_in_browser(bench, path)
        bench.report_text(name, f"{seconds:.1f} s, {memory:.0f} MB, pans in {pan:.0f} ms", measure_command(bench, path))
