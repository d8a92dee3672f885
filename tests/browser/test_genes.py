"""The genes chapter, and genotype files, in the page."""

import re
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import flagpca
from tests.browser.test_access import find_axe_violations
from tests.support.genomes import format_vcf, simulate, write_formats


def count_genome_requests(reader):
    return sum("1000-genomes" in request.url for request in reader.requests)


def test_the_genomes_come_only_when_reached_and_again_after_a_failure(reader):
    page = reader.open().page
    reader.locate_canvas("data-map")
    page.wait_for_function("document.querySelector('#data-loadings canvas')")  # the idle work has passed them by
    assert not count_genome_requests(reader)

    reader.context.route("**/1000-genomes.zip", lambda route: route.abort())
    reader.locate_figure("gene-map")
    expect(reader.alert).to_contain_text("genomes could not be loaded")
    reader.context.unroute("**/1000-genomes.zip")
    reader.capture_canvas("map")
    reader.expect_description("gene-map", re.compile("2,504 samples"))
    reader.locate_figure("gene-map").get_by_label("Fit").first.select_option("europe")
    reader.expect_description("gene-map", re.compile("503 samples"))
    assert len(reader.get_results("genes")["labels"]) == 503
    assert count_genome_requests(reader) == 2
    reader.locate_figure("gene-ancient").get_by_label("Hide").first.fill("99")
    reader.expect_description("gene-ancient", re.compile(r"99% hidden.*mean fill lands 1%"))


def test_genotype_files_match_the_terminal(reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    genotypes, populations = simulate()
    genotypes[-1, :700] = np.nan
    write_formats(genotypes, populations)
    Path("sheet.csv").write_text(
        "id,place\n"
        + "".join(f"s{sample_index},{'NESW'[population]}\n" for sample_index, population in enumerate(populations))
    )
    page, expected = reader.open().page, flagpca.analyse("people.bed")
    chooser = page.locator("[data-input=dataset]")
    for files in (
        ["people.bed", "people.bim", "people.fam"],
        ["packed.geno", "packed.snp", "packed.ind"],
        ["transposed.tgeno", "transposed.snp", "transposed.ind"],
        ["people.vcf.gz", "sheet.csv"],
    ):
        chooser.set_input_files(files)
        result = reader.get_results("data")
        np.testing.assert_allclose(result["scores"], expected.scores, atol=5e-3)
        np.testing.assert_allclose(result["eigenvalues"], expected.eigenvalues, rtol=1e-4)
        np.testing.assert_allclose(result["projected"]["scores"], expected.projected["scores"], atol=5e-3)
    expect(reader.locate_slot("data-summary")).to_contain_text("Joined “sheet.csv”")
    reader.expect_description("data-loadings", re.compile("along the genome"))
    assert find_axe_violations(reader) == []
    page.get_by_label("Least minor allele frequency").fill("0.2")
    page.keyboard.press("Enter")
    assert reader.get_results("data")["variables"] == flagpca.analyse("people.bed", maf=0.2).variables

    Path("sheep.vcf").write_text(format_vcf(genotypes[:40, :260], lambda index: str(index // 10 + 1)))
    chooser.set_input_files("sheep.vcf")
    page.get_by_role("button", name="26 autosomes").click()
    assert reader.get_results("data")["variables"] == flagpca.analyse("sheep.vcf", autosomes=False).variables
    page.get_by_label("Last autosome").fill("22")
    page.keyboard.press("Enter")
    assert reader.get_results("data")["variables"] == flagpca.analyse("sheep.vcf", autosome_count=22).variables
    chooser.set_input_files(["people.bed", "people.bim"])
    expect(reader.alert).to_contain_text("needs “people.fam”")
    assert not [request for request in reader.requests if request.method != "GET"]
