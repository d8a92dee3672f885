"""Whole practicals, small and large: on the slow phone, in a terminal and from Python."""

import gzip
from functools import partial

import numpy as np

import flagpca
from benchmarks.bench import LESSON
from benchmarks.phone import PHONE, throttle_browser
from benchmarks.teaching import measure_call
from benchmarks.waits import measure_upload
from benchmarks.your_data import measure_python, write_table, write_thumbnails
from tests.support.genomes import format_vcf, simulate
from tests.support.tables import encode_xlsx


def write_counts(path, gene_count, sample_count):
    rng = np.random.default_rng(gene_count)
    effects = rng.normal(0, 0.4, (gene_count, 3))[:, np.arange(sample_count) % 3]
    counts = rng.poisson(np.exp(rng.normal(3, 2, (gene_count, 1)) + effects) * rng.uniform(0.5, 2, sample_count))
    lines = [["gene_id", *(f"sample_{index}" for index in range(sample_count))]]
    lines += [[f"ENSG{index:011}", *map(str, row)] for index, row in enumerate(counts.tolist())]
    path.write_bytes(gzip.compress("\n".join(map("\t".join, lines)).encode(), 1))
    return path


def write_workbook(path, row_count, column_count):
    lines = [line.split(",") for line in write_table(path, row_count, column_count).read_text().splitlines()]
    path.write_bytes(encode_xlsx([lines[0], *([*line[:2], *map(float, line[2:])] for line in lines[1:])]))
    return path


def write_vcf(path, sample_count, variant_count):
    text = format_vcf(
        simulate(sample_count, sample_count, variant_count)[0], lambda index: str(1 + 22 * index // variant_count)
    )
    path.write_bytes(gzip.compress(text.encode(), 1))
    return path


def measure_on_phone(bench, path):
    """Return the seconds to the map, and then to the report."""
    with bench.launch_browser(**PHONE) as context:
        page = bench.open_page(context, LESSON)
        page.locator(".drop-zone").hover()
        page.wait_for_timeout(5_000)  # so that the workers are there to be slowed

        def download():
            with page.expect_download():
                page.get_by_role("button", name="Report and all files").click()

        with throttle_browser():
            return measure_upload(page, path), measure_call(download)


def run(bench):
    root = bench.root
    for title, path in {
        "Counts, 900 genes × 6": write_counts(root / "few.tsv.gz", 900, 6),
        "Counts, 58,000 genes × 48": write_counts(root / "many.tsv.gz", 58_000, 48),
        "A workbook, 45 × 7": write_workbook(root / "small.xlsx", 45, 7),
        "A workbook, 9,000 × 26": write_workbook(root / "large.xlsx", 9_000, 26),
        "A CSV, 80,000 × 14": write_table(root / "long.csv", 80_000, 14),
        "A CSV, 310 × 2,400": write_table(root / "broad.csv", 310, 2_400),
        "A VCF, 40 × 1,500": write_vcf(root / "few.vcf.gz", 40, 1_500),
        "A VCF, 620 × 23,000": write_vcf(root / "many.vcf.gz", 620, 23_000),
        "35 images": write_thumbnails(root / "35", 35),
        "430 images": write_thumbnails(root / "430", 430),
    }.items():
        to_map, report = measure_on_phone(bench, path)
        command = measure_python("-m", "flagpca", "fit", path, "--out", root / f"{path.name}-report")[0]
        native_timings = (
            f"`fit --out`: {command:.2f} s; `analyse`: {measure_call(partial(flagpca.analyse, path)):.2f} s"
        )
        bench.report_text(title, f"the map in {to_map:.1f} s, and the report in {report:.1f} s", native_timings)
