"""`flagpca fit` on one cohort in every container, beside plink2."""

import gzip
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path

from benchmarks.genomes import write_cohort
from benchmarks.teaching import measure_call
from tests.support.genomes import run as run_command
from tests.support.genomes import run_eigensoft, write_tgeno

# Each container, and the input of plink2 beside it. plink2 reads neither .raw nor EIGENSTRAT, so it gets the VCF.
CONTAINERS = {
    "VCF": ("cohort.vcf", "--vcf cohort.vcf"),
    "VCF, gzip": ("gzip.vcf.gz", "--vcf gzip.vcf.gz"),
    "VCF, bgzip": ("cohort.vcf.gz", "--vcf cohort.vcf.gz"),
    "`.raw`": ("cohort.raw", "--vcf cohort.vcf"),
    "`.geno`, text": ("text.geno", "--vcf cohort.vcf"),
    "`.geno`, packed": ("packed.geno", "--vcf cohort.vcf"),
    "TGENO": ("transposed.tgeno", "--vcf cohort.vcf"),
    "`.bed`": ("cohort.bed", "--bfile cohort"),
}


def write_vcf(stem, sample_count, variant_count):
    write_cohort(Path(stem), sample_count, variant_count)
    run_command(f"plink2 --bfile {stem} --export vcf --out {stem}")


def write_containers():
    write_vcf("cohort", 1_092, 12_300)
    Path("gzip.vcf.gz").write_bytes(gzip.compress(Path("cohort.vcf").read_bytes(), 6))
    run_command("bgzip --force --keep cohort.vcf")
    run_command("plink2 --bfile cohort --export A --out cohort")
    inputs = {"genotypename": "cohort.bed", "snpname": "cohort.bim", "indivname": "cohort.fam", "familynames": "NO"}
    for stem, layout in (("text", "EIGENSTRAT"), ("packed", "PACKEDANCESTRYMAP")):
        outputs = {"genotypeoutname": f"{stem}.geno", "snpoutname": f"{stem}.snp", "indivoutname": f"{stem}.ind"}
        run_eigensoft("convertf", **inputs, outputformat=layout, **outputs)
    write_tgeno("text", "transposed")


def compare_with_plink2(bench, title, path, plink_input, target=None):
    our_seconds, plink_seconds = bench.measure_interleaved(
        partial(measure_call, partial(run_command, f"{sys.executable} -m flagpca fit {path} --json")),
        partial(measure_call, partial(run_command, f"plink2 {plink_input} --pca --threads 2")),
    )
    title = f"{title}, {Path(path).stat().st_size / 1e6:.1f} MB"
    bench.report_ratio(title, our_seconds, f"`plink2 {plink_input.split()[0]}`", plink_seconds, "s", target)


def run(bench):
    with chdir(bench.root):
        write_containers()
        for title, (path, plink_input) in CONTAINERS.items():
            compare_with_plink2(bench, title, path, plink_input, 2 if title == "VCF" else None)
        write_vcf("narrow", 200, 65_000)
        compare_with_plink2(bench, "VCF of 200 × 65,000", "narrow.vcf", "--vcf narrow.vcf", 2)
