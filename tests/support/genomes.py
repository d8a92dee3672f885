"""Simulated genotypes as a VCF file, and the real tools that convert and analyse them."""

import shutil
import subprocess
from pathlib import Path

import numpy as np

SMARTPCA = shutil.which("smartpca", path="/usr/lib/eigensoft") or "smartpca"  # Debian's on the path is a wrapper


def simulate(seed=0, sample_count=181, variant_count=900, population_count=4, missing_rate=0.02):
    """Return (samples, variants) allele counts with NaN for a missing call, and each sample's population index."""
    random = np.random.default_rng(seed)
    ancestral, population_indices = (
        random.uniform(0.005, 0.995, variant_count),
        np.arange(sample_count) % population_count,
    )
    drift = np.geomspace(0.02, 0.12, population_count)[:, None]
    frequencies = random.beta(ancestral * (1 / drift - 1), (1 - ancestral) * (1 / drift - 1))
    copies = random.binomial(2, frequencies[population_indices]).astype(float)
    return np.where(random.random(copies.shape) < missing_rate, np.nan, copies), population_indices


def format_vcf(
    copies,
    chromosome=lambda number: str(number // 60 + 1),
    call=str,
    keys="GT",
    position=lambda index: 1000 * index + 1,
):
    header = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
    lines = ["##fileformat=VCFv4.2", "\t".join([*header, *(f"s{number}" for number in range(len(copies)))])]
    for number, column in enumerate(np.nan_to_num(copies.T, nan=3).astype(int)):
        calls = (call(["0/0", "0/1", "1/1", "./."][copy_count]) for copy_count in column)
        lines.append(
            "\t".join(
                [chromosome(number), str(position(number)), f"rs{number}", "A", "C", ".", "PASS", ".", keys, *calls]
            )
        )
    return "\n".join(lines) + "\n"


def run(command):
    subprocess.run(command.split(), check=True, capture_output=True)


def run_eigensoft(program, **settings):
    Path("settings.par").write_text("".join(f"{name}: {value}\n" for name, value in settings.items()))
    run(f"{program} -p settings.par")


def write_tgeno(text_stem, output_stem):
    """Rewrite an EIGENSTRAT text set in the layout of AdmixTools' geno.c, which EIGENSOFT's convertf cannot write."""
    lines = Path(f"{text_stem}.geno").read_bytes().split()
    copies = np.minimum(np.frombuffer(b"".join(lines), np.uint8) - ord("0"), 3).reshape(len(lines), -1).T
    bits = np.stack([copies >> 1, copies & 1], axis=2).reshape(len(copies), -1)
    header = (b"TGENO %7d %7d 0 0" % copies.shape).ljust(48, b"\0")
    Path(f"{output_stem}.tgeno").write_bytes(header + np.packbits(bits, axis=1).tobytes())
    for suffix in (".snp", ".ind"):
        shutil.copy(f"{text_stem}{suffix}", f"{output_stem}{suffix}")


def write_formats(copies, population_indices):
    """Write people.vcf in the working directory, and convert it with plink2, bgzip and convertf."""
    Path("people.vcf").write_text(format_vcf(copies))
    run("bgzip --force --keep people.vcf")
    run("plink2 --vcf people.vcf --make-bed --out people")
    run("plink2 --vcf people.vcf --export A --out counts")
    Path("people.fam").write_text(
        "".join(
            f"pop{population} s{index} 0 0 0 pop{population}\n" for index, population in enumerate(population_indices)
        )
    )
    plink = {"genotypename": "people.bed", "snpname": "people.bim", "indivname": "people.fam", "familynames": "NO"}
    for name, layout in (("text", "EIGENSTRAT"), ("packed", "PACKEDANCESTRYMAP")):
        names = {"genotypeoutname": f"{name}.geno", "snpoutname": f"{name}.snp", "indivoutname": f"{name}.ind"}
        run_eigensoft("convertf", **plink, outputformat=layout, **names)
    write_tgeno("text", "transposed")
