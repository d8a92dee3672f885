"""Genotype files against plink2 and smartpca, and against each other."""

import csv
import gzip
import json
import re
import runpy
import shutil
import tracemalloc
from io import BufferedReader
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import flagpca
from flagpca.cli import main
from flagpca.maths import calls, linear_algebra
from flagpca.maths.calls import MISSING_CALL, Calls, pack_calls
from flagpca.maths.solvers import genotypes
from flagpca.maths.solvers.genotypes import Genotypes, build_genotype_model, solve_genotypes
from flagpca.readers.genotypes import cohort, plink
from flagpca.readers.sources import list_disk_sources
from tests.support.genomes import SMARTPCA, format_vcf, run, run_eigensoft, simulate, write_formats

COPIES, POPULATIONS = simulate()
COPIES[-5:][np.random.default_rng(0).random((5, 900)) < 0.7] = np.nan  # the last five are ancient
SMALL = simulate(1, 9, 30, 2, 0.1)[0]


@pytest.fixture(scope="module")
def formats(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory := tmp_path_factory.mktemp("genotypes"))
        write_formats(COPIES, POPULATIONS)
    return directory


@pytest.fixture(autouse=True)
def files(formats, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(formats, tmp_path / "files"))


def fit_with_numpy(copies, min_frequency=0.01):
    p = np.nanmean(copies, axis=0) / 2
    used = (np.minimum(p, 1 - p) >= min_frequency) & (p % 1 > 0)
    x = np.nan_to_num((copies[:, used] - 2 * p[used]) / np.sqrt(2 * p * (1 - p))[used])
    u, s, _ = np.linalg.svd(x, full_matrices=False)
    return s**2 / np.sum(s**2), u * s


def analyse_text(text, name="small.vcf", **options):
    Path(name).write_bytes(text.encode())
    return flagpca.analyse(name, **options)


def test_plink2_agrees():
    run("plink2 --bfile people --maf 0.01 --pca 10 meanimpute --out theirs")
    analysis = flagpca.analyse("people.bed", project=False)
    assert_allclose(analysis["eigenvalues"], np.loadtxt("theirs.eigenval"), rtol=1e-4)
    vectors = np.loadtxt("theirs.eigenvec", usecols=range(2, 12))
    assert_allclose(abs(analysis.scores / analysis.model.singular_values), abs(vectors), atol=2e-4)
    assert_allclose(analysis.explained_variance_ratio, fit_with_numpy(COPIES)[0][:10], rtol=1e-5)


def test_every_output_has_the_eigenvalues_of_plink2(capfd, monkeypatch):
    run("plink2 --bfile people --maf 0.01 --pca 10 meanimpute --out theirs")
    expected = np.loadtxt("theirs.eigenval")
    assert_allclose(flagpca.analyse("people.bed", project=False).eigenvalues, expected, rtol=1e-4)
    main(["fit", "people.bed", "--no-project", "--json", "--out", "out"])
    assert_allclose(json.loads(capfd.readouterr().out)["eigenvalues"], expected, rtol=1e-4)
    monkeypatch.chdir("out")
    rows = csv.DictReader(Path("variances.csv").read_text(encoding="utf-8-sig").splitlines())
    assert_allclose([float(row["eigenvalue"]) for row in rows], expected, rtol=1e-4)
    assert_allclose(runpy.run_path("reproduce.py")["eigenvalues"], expected, rtol=1e-4)
    assert f">{expected[0]:.3g}<" in Path("scree.svg").read_text(encoding="utf-8")
    table = Path("report.html").read_text(encoding="utf-8").rpartition("Eigenvalue")[2]
    assert float(re.search(r"<td[^>]*>([\d.]+)<", table)[1]) == pytest.approx(expected[0], rel=1e-3)


def test_the_eigenvalues_of_a_table_are_those_of_its_correlation_matrix():
    values = np.random.default_rng(0).normal(size=(30, 4))
    np.savetxt("table.csv", values, delimiter=",", header="a,b,c,d", comments="")
    analysis = flagpca.analyse("table.csv")
    assert_allclose(analysis.eigenvalues, np.linalg.eigvalsh(np.corrcoef(values.T))[::-1])
    assert_allclose(analysis["eigenvalues"], analysis.eigenvalues)


def test_smartpca_agrees_on_the_projected():
    copies, populations = simulate(2, variant_count=1300)
    copies[-5:, 500:] = np.nan
    write_formats(copies, populations)
    people = Path("packed.ind").read_text().splitlines()
    Path("packed.ind").write_text(
        "\n".join([*people[:-12], *(f"{line.split()[0]} U old" for line in people[-12:]), ""])
    )
    Path("fitted.txt").write_text("pop0\npop1\npop2\npop3\n")
    inputs = {
        "genotypename": "packed.geno",
        "snpname": "packed.snp",
        "indivname": "packed.ind",
        "poplistname": "fitted.txt",
    }
    run_eigensoft(SMARTPCA, **inputs, evecoutname="theirs.evec", lsqproject="YES", numoutlieriter=0, altnormstyle="NO")
    expected = np.loadtxt("theirs.evec", usecols=(1, 2, 3))[-12:]
    analysis = flagpca.analyse("packed.geno", project="population=old", maf=0).projected["scores"]
    assert_allclose(
        [abs(np.corrcoef(analysis[:, index], expected[:, index])[0, 1]) for index in range(3)], 1, atol=1e-3
    )


@pytest.mark.parametrize(
    "path",
    [
        "people.fam",
        "people",
        "people.vcf",
        "people.vcf.gz",
        "counts.raw",
        "text.ind",
        "packed.snp",
        "transposed.tgeno",
        "all.zip",
    ],
)
def test_every_format_gives_one_result(path):
    Path("set").mkdir()
    for suffix in ("geno", "snp", "ind"):
        shutil.copy(f"packed.{suffix}", "set")
    shutil.make_archive("all", "zip", "set")
    expected, analysis = flagpca.analyse("people.bed"), flagpca.analyse(path)
    assert analysis.labels == expected.labels
    assert analysis.projected["labels"] == [f"s{index}" for index in range(176, 181)]
    assert_allclose(analysis.scores, expected.scores, atol=2e-3)
    assert_allclose(analysis.projected["scores"], expected.projected["scores"], atol=2e-3)
    assert analysis.groups == (
        [] if "vcf" in path or "raw" in path else [f"pop{population}" for population in POPULATIONS[:176]]
    )
    assert "s180 (7" in " ".join(analysis.notes)


@pytest.mark.parametrize("has_blas", [True, False])
@pytest.mark.parametrize(("people", "count"), [(3, 10), (41, 10), (202, 10), (203, 2)])
def test_each_way_to_the_components_matches_numpy(people, count, has_blas, monkeypatch):
    for module in (linear_algebra, genotypes):
        monkeypatch.setattr(module, "HAS_BLAS", has_blas)
    monkeypatch.setattr(calls, "BLOCK_CALLS", 5000)
    copies = simulate(people, people, 1300)[0]
    packed = Calls(pack_calls(np.nan_to_num(copies.T, nan=MISSING_CALL).astype(np.uint8)), people)
    model, (ratios, scores) = (
        build_genotype_model(solve_genotypes(Genotypes(packed, 0.01), count)),
        fit_with_numpy(copies),
    )
    assert model.rank == min(count, people - 1)
    assert_allclose(model.explained_variance_ratio, ratios[: model.rank], rtol=1e-5)
    assert_allclose(abs(model.scores), abs(scores[:, : model.rank]), atol=5e-3)
    assert_allclose(model.distances, np.linalg.norm(scores, axis=1), rtol=1e-5)


STYLES = {
    "phased": format_vcf(SMALL, call=lambda gt: gt[::-1].replace("/", "|")),
    "phased, as in 4.4": format_vcf(SMALL, call=lambda gt: "|" + gt.replace("/", "|")),
    "haploid": format_vcf(SMALL, call=lambda gt: gt[0] if gt[0] == gt[2] else gt),
    "half a call": format_vcf(SMALL, call=lambda gt: gt.replace("./.", "1/.")),
    "more fields": format_vcf(SMALL, call=lambda gt: f"{gt}:10,2:99", keys="GT:AD:GQ"),
    "GT later": format_vcf(SMALL, call=lambda gt: "7" if gt == "./." else f"11:{gt}:0,1", keys="DP:GT:AD"),
    "prefixed, on Windows": "\ufeff" + format_vcf(SMALL, lambda index: "chr2").replace("\n", "\r\n").strip(),
    "on scaffolds": format_vcf(SMALL, lambda index: f"scaffold_{index}"),
    "of cattle": format_vcf(SMALL, lambda index: str(index % 29 + 1)),
    "the other allele": format_vcf(2 - SMALL),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_vcf_as_it_is_really_written(style):
    analysis, plain = analyse_text(STYLES[style], "calls.txt"), analyse_text(format_vcf(SMALL))
    assert_allclose(analysis.scores, plain.scores, atol=1e-4)
    assert_allclose(abs(analysis.scores[:, :2]), abs(fit_with_numpy(SMALL)[1][:, :2]), atol=1e-4)


def test_what_is_left_out_is_counted():
    others = format_vcf(SMALL[:, :6], lambda index: ["chrX", "0", "MT", "Y", "1", "1"][index]).splitlines()[2:]
    others[4], others[5] = others[4].replace("\tC\t", "\tC,G\t").replace("0/0", "2/2"), others[5].replace("GT", "DS")
    analysis = analyse_text(format_vcf(SMALL) + "\n".join(others), maf=0.2)
    assert_allclose(analysis.explained_variance_ratio, fit_with_numpy(SMALL, 0.2)[0][:8], rtol=1e-5)
    rare = 30 - len(analysis.variables)
    for expected_text in (
        "4 variants on no autosome",
        "1 variant with more than two",
        "no GT",
        f"{rare} variants with a minor",
    ):
        assert expected_text in " ".join(analysis.notes)
    assert len(flagpca.analyse("small.vcf", maf=0, autosomes=False).variables) > len(
        flagpca.analyse("small.vcf", maf=0).variables
    )


def convert_to_bed():
    inputs = {"genotypename": "text.geno", "snpname": "text.snp", "indivname": "text.ind"}
    outputs = {"genotypeoutname": "converted.bed", "snpoutname": "converted.bim", "indivoutname": "converted.fam"}
    run_eigensoft("convertf", **inputs, outputformat="PACKEDPED", **outputs)


@pytest.mark.parametrize(("sample_count", "variant_count"), [(60, 41), (61, 42), (62, 43), (63, 244)])
def test_any_padding_gives_the_same_components(sample_count, variant_count):
    copies, populations = simulate(sample_count, sample_count, variant_count)
    write_formats(copies, populations)
    convert_to_bed()
    Path("transposed.tgeno").rename("transposed.geno")
    for path in ("converted.bed", "transposed.geno", "packed.geno"):
        assert_allclose(abs(flagpca.analyse(path).scores), abs(fit_with_numpy(copies)[1][:, :10]), atol=5e-3)


@pytest.mark.parametrize("sample_count", [62, 63, 64])
@pytest.mark.parametrize("stem", ["people", "converted"])
def test_a_fam_file_that_lacks_a_line_is_refused(stem, sample_count):
    write_formats(*simulate(0, sample_count, 40))
    convert_to_bed()
    remove_first_lines(f"{stem}.fam", 1)
    with pytest.raises(ValueError, match=f"more samples than the {sample_count - 1}"):
        flagpca.analyse(f"{stem}.bed")


def rewrite_columns(name, transform):
    rows = [line.split() for line in Path(name).read_text().splitlines()]
    Path(name).write_text("".join(" ".join(transform(index, row)) + "\n" for index, row in enumerate(rows)))


@pytest.mark.parametrize(
    ("name", "transform", "variant_count"),
    [
        ("people.bim", lambda index, row: row[:2] + row[3:], 900),
        ("people.fam", lambda index, row: [*row, str(index / 7)], 900),
        ("people.bim", lambda index, row: [*row[:3], row[3] if index % 3 else "-1", *row[4:]], 600),
    ],
    ids=["five-column .bim", "seven-column .fam", "negative positions"],
)
def test_companion_files_are_read_as_plink2_reads_them(name, transform, variant_count):
    rewrite_columns(name, transform)
    run("plink2 --bfile people --maf 0.01 --pca 10 meanimpute --write-snplist --out theirs")
    analysis = flagpca.analyse("people.bed", project=False)
    assert len(analysis.cohort.calls) == variant_count
    assert analysis.variables == Path("theirs.snplist").read_text().split()
    assert_allclose(analysis.eigenvalues, np.loadtxt("theirs.eigenval"), rtol=1e-4)
    assert analysis.groups == [f"pop{population}" for population in POPULATIONS]


@pytest.mark.parametrize("stem", ["text", "packed", "transposed"])
def test_ignored_samples_do_not_count_towards_the_limit(stem, monkeypatch):
    monkeypatch.setattr(cohort, "MAX_CALLS", 100_000)
    monkeypatch.setattr(plink, "BLOCK_BYTES", 1000)
    with pytest.raises(ValueError, match=f"limit for 900 variants is 111. In “{stem}.ind”, .* Ignore"):
        flagpca.analyse(stem)
    rewrite_columns(f"{stem}.ind", lambda index, row: row if index % 3 == 1 else [*row[:2], "Ignore"])
    analysis = flagpca.analyse(stem, project=False)
    assert analysis.labels == [f"s{index}" for index in range(1, 181, 3)]
    assert_allclose(abs(analysis.scores), abs(fit_with_numpy(COPIES[1::3])[1][:, :10]), atol=5e-3)
    assert "121 samples marked Ignore" in analysis.notes[0]
    assert len(analysis.notes[0]) < 300


@pytest.mark.parametrize("sample_count", range(1, 10))
def test_unpacking_inverts_packing(sample_count):
    copies = np.random.default_rng(sample_count).integers(0, 4, (300, sample_count))
    packed = pack_calls(copies)
    assert np.array_equal(Calls(packed, sample_count).unpack_copies(packed), copies)
    assert not (packed[:, -1].astype(int) >> 2 * ((sample_count - 1) % 4 + 1)).any()


@pytest.mark.parametrize("call", ["0/2", "0-1", "//1", "0/-", "A/C"])
def test_an_invalid_call_of_the_usual_width_is_refused(call):
    with pytest.raises(ValueError, match=f"has “{call}” for"):
        analyse_text(format_vcf(SMALL).replace("0/1", call, 1))


def test_files_on_disk_are_buffered():
    with list_disk_sources(Path("people.vcf"))[0].open() as stream:
        assert isinstance(stream, BufferedReader)  # a raw stream reads a line with one system call for each byte


def truncate_file(name, count):
    Path(name).write_bytes(Path(name).read_bytes()[:-count])


def remove_first_lines(name, count):
    Path(name).write_text("".join(Path(name).read_text().splitlines(keepends=True)[count:]))


@pytest.mark.parametrize(
    ("path", "harm", "message"),
    [
        ("people.bed", lambda: Path("people.bim").unlink(), "needs “people.bim”"),
        ("text.snp", lambda: Path("text.geno").unlink(), "needs “text.geno”"),
        ("people.bed", lambda: truncate_file("people.bed", 1), "“people.bed” is cut short"),
        ("people.bed", lambda: remove_first_lines("people.bim", 1), "too long for “people.fam” and “people.bim”"),
        ("people.bed", lambda: remove_first_lines("people.fam", 1), "too long for"),
        ("people.bed", lambda: truncate_file("people.fam", 9), "“people.fam” has . columns on line 181"),
        ("people.bed", lambda: Path("people.bed").write_text("chr1 1 9"), "no PLINK file"),
        ("packed.geno", lambda: truncate_file("packed.geno", 48), "“packed.geno” is cut short"),
        ("packed.geno", lambda: remove_first_lines("packed.ind", 1), "“packed.ind” has 180 lines, but .* 181"),
        ("transposed.ind", lambda: truncate_file("transposed.tgeno", 1), "“transposed.tgeno” is cut short"),
        (
            "transposed.ind",
            lambda: remove_first_lines("transposed.snp", 1),
            "“transposed.snp” has 899 lines, but .* 900",
        ),
        ("text.geno", lambda: remove_first_lines("text.geno", 1), "fewer lines"),
        ("text.geno", lambda: remove_first_lines("text.snp", 1), "more lines"),
        ("text.geno", lambda: truncate_file("text.geno", 5), "177 calls on line 900"),
        ("counts.raw", lambda: truncate_file("counts.raw", 40), "on line 182"),
        ("people.vcf", lambda: truncate_file("people.vcf", 9), "columns on line 902"),
        ("people.vcf", lambda: truncate_file("people.vcf", 3), "cut short, in line 902"),
        ("people.vcf.gz", lambda: truncate_file("people.vcf.gz", 28), "cut short"),
        ("people.vcf.gz", lambda: truncate_file("people.vcf.gz", 999), "cut short"),
        ("a.vcf", lambda: Path("a.vcf").write_text(format_vcf(SMALL, call=lambda gt: gt + "/1")), "for “s0” on line 3"),
        ("a.pgen", lambda: Path("a.pgen").write_text("?"), "plink2 --pfile a --make-bed"),
    ],
)
def test_damage_is_refused_by_name(path, harm, message):
    harm()
    with pytest.raises(ValueError, match=message):
        flagpca.analyse(path)


@pytest.mark.parametrize(
    ("path", "command"), [("people.bim", "--bfile people "), ("many.vcf.gz", "--vcf many.vcf.gz ")]
)
def test_past_the_limit_plink2_is_named(path, command, monkeypatch):
    monkeypatch.setattr(cohort, "MAX_CALLS", 100_000)
    Path("many.vcf.gz").write_bytes(gzip.compress(Path("people.vcf").read_bytes()))
    with pytest.raises(ValueError, match=f"plink2 {command}") as raised:
        flagpca.analyse(path)
    run(str(raised.value).rpartition(": ")[2])
    assert Path("pca.eigenvec").exists()


def test_a_sheet_gives_populations_and_the_script_repeats_it(monkeypatch):
    Path("sheet.csv").write_text(
        "id,place\n" + "".join(f"s{index},{'NESW'[population]}\n" for index, population in enumerate(POPULATIONS))
    )
    analysis = flagpca.analyse("people.vcf.gz", samples="sheet.csv", project="place=W", keep="s180")
    assert set(analysis.groups) == set("NES")
    assert "s180" in analysis.labels
    flagpca.write_results(analysis, "out")
    assert "Chromosome" in Path("out/loadings.svg").read_text(encoding="utf-8")
    monkeypatch.chdir("out")
    script = runpy.run_path("reproduce.py")
    assert_allclose(abs(script["scores"]), abs(analysis.scores), atol=5e-3)
    assert_allclose(np.abs(script["projected"]), abs(analysis.projected["scores"]), atol=5e-3)


def test_one_region_stands_out_along_the_genome():
    copies = COPIES[:176].copy()
    copies[:, 430:470] = np.random.default_rng(0).binomial(2, 0.4, (176, 1))  # an inversion on chromosome 8
    flagpca.write_results(analyse_text(format_vcf(copies)), "out")
    assert "at 8:4" in Path("out/report.html").read_text(encoding="utf-8")


def test_genotypes_stay_packed():
    packed = Calls(np.random.default_rng(0).integers(0, 256, (60_000, 50), np.uint8), 200)
    tracemalloc.start()
    build_genotype_model(solve_genotypes(Genotypes(packed, 0.01), 10)).leading(10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * 60_000 * 200  # bytes; a float for each call would be four
