"""Genotype files beside plink2 and smartpca, and the genes chapter's sliders."""

import os
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.bench import READY, get_python_memory
from benchmarks.interaction import measure_slider, open_figure
from benchmarks.teaching import measure_call
from flagpca.maths.calls import pack_calls
from flagpca.readers.genotypes.plink import MAGIC
from tests.support.genomes import SMARTPCA, run_eigensoft
from tests.support.genomes import run as run_command

WATCH = """() => {
  const canvas = document.querySelector("#data-map canvas");
  document.addEventListener("change", () => (window.chosenAt = performance.now()), true);
  new MutationObserver(() => {
    if (canvas.ariaLabel.includes(".bed")) window.paintedAt ??= performance.now();
  }).observe(canvas, {attributes: true});
}"""


def write_cohort(stem, sample_count, variant_count):
    """Write a PLINK fileset of 14 populations in five regions, whose later components are nearly degenerate."""
    rng, populations = np.random.default_rng(sample_count), np.arange(sample_count) % 14
    with stem.with_suffix(".bed").open("wb") as bed:
        bed.write(MAGIC)
        for start in range(0, variant_count, 5_000):
            count = min(5_000, variant_count - start)
            drift = rng.normal(0, 0.5, (count, 5))[:, np.arange(14) % 5] + rng.normal(0, 0.06, (count, 14))
            frequencies = (1 / (1 + np.exp(rng.normal(1, 0.8, (count, 1)) + drift))).astype(np.float32)[:, populations]
            bed.write(
                pack_calls((rng.random((2, count, sample_count), np.float32) < frequencies).sum(axis=0)).tobytes()
            )
    stem.with_suffix(".bim").write_text(
        "".join(f"{1 + 22 * index // variant_count} v{index} 0 {index + 1} A C\n" for index in range(variant_count))
    )
    stem.with_suffix(".fam").write_text(
        "".join(f"p{population} s{index} 0 0 0 p{population}\n" for index, population in enumerate(populations))
    )
    return stem


def measure_in_browser(bench, stem):
    """Return the seconds to the first map and to ten components, and the MB of memory."""
    with bench.launch_browser() as context:
        page = open_figure(bench, context, "", "data-map")
        page.evaluate(WATCH)
        page.locator(".drop-zone").hover()
        page.wait_for_timeout(2_000)  # while the reader finds the files
        page.set_input_files("[data-input=dataset]", [stem.with_suffix(suffix) for suffix in (".bed", ".bim", ".fam")])
        times = page.evaluate(
            "flagpca.results('data').then(() => [paintedAt - chosenAt, performance.now() - chosenAt])"
        )
        page.wait_for_selector(READY)
        return *np.divide(times, 1000), sum(map(get_python_memory, page.workers))


def compare_with_native_tools(bench, stem, size, targets=(None, None, None)):
    # smartpca leaves out anyone whose last column is 0 or -9.
    samples = [line.split() for line in stem.with_suffix(".fam").read_text().splitlines()]
    Path("people.ind").write_text("".join(f"{sample[1]} U all\n" for sample in samples))
    files = {"genotypename": f"{stem}.bed", "snpname": f"{stem}.bim", "indivname": "people.ind"}
    elapsed, plink, smartpca, (map_seconds, total_seconds, memory) = bench.measure_interleaved(
        partial(measure_call, partial(run_command, f"{sys.executable} -m flagpca fit {stem}.bed --json")),
        partial(
            measure_call, partial(run_command, f"plink2 --bfile {stem} --maf 0.01 --pca 10 meanimpute --threads 2")
        ),
        partial(
            measure_call, partial(run_eigensoft, SMARTPCA, **files, evecoutname="out", numoutlieriter=0, numthreads=2)
        ),
        partial(measure_in_browser, bench, stem),
    )
    bench.report_ratio(f"`flagpca fit`, {size}", elapsed, "`plink2 --pca 10`", plink, "s", targets[0])
    bench.report_ratio("The page, to the painted map", map_seconds, "native `smartpca`", smartpca, "s", targets[1])
    bench.report_ratio(
        f"… and to ten components, in {memory:.0f} MB", total_seconds, "native `smartpca`", smartpca, "s", targets[2]
    )


def benchmark_sliders(bench):
    with bench.launch_browser() as context:
        page = open_figure(bench, context, "", "gene-markers")
        for figure in ("gene-markers", "gene-sampling", "gene-ancient", "hidden-flag"):
            bench.report_value(f"Slide `{figure}`", measure_slider(page, figure), maximum=100)


def benchmark_small_cohort(bench):
    real_stem = os.environ.get("GENOTYPES")
    with chdir(bench.root):
        stem = Path(real_stem) if real_stem else write_cohort(bench.root / "small", 1_092, 14_079)
        compare_with_native_tools(bench, stem, "1,092 × 14,079", (2, 2, 1))


def benchmark_large_cohort(bench):
    with chdir(bench.root), bench.disable_repeats():
        compare_with_native_tools(bench, write_cohort(bench.root / "large", 3_000, 51_000), "3,000 × 51,000")


def benchmark_largest_cohort(bench):
    map_seconds, total_seconds, memory = measure_in_browser(bench, write_cohort(bench.root / "largest", 3_000, 200_000))
    bench.report_value(
        "The page's memory, 3,000 × 200,000",
        memory,
        "MB",
        1000,
        f"the map in {map_seconds:.0f} s, ten in {total_seconds:.0f} s",
    )


def run(bench):
    for measure in (benchmark_sliders, benchmark_small_cohort, benchmark_large_cohort, benchmark_largest_cohort):
        measure(bench)
