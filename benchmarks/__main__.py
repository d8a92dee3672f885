"""Runs the benchmarks, and prints their results as a Markdown table."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.bench import Bench

GROUPS = (
    "startup",
    "engines",
    "embeds",
    "compute",
    "interaction",
    "phone",
    "waits",
    "your_data",
    "practical",
    "wide",
    "genomes",
    "genotype_formats",
    "teaching",
)

parser = ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("groups", nargs="*", default=GROUPS, metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
parser.add_argument("--repeats", type=int, default=5)
options = parser.parse_args()

with TemporaryDirectory() as directory:
    bench = Bench(Path(directory), options.repeats)
    for group in options.groups:
        print(f"\n| {group.replace('_', ' ').capitalize()} | flagpca | Baseline | Ratio | Target |\n{'| --- ' * 5}|")
        with sync_playwright() as bench.playwright:
            import_module(f"benchmarks.{group}").run(bench)
