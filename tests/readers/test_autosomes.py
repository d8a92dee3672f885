"""Which numbered chromosomes are autosomes: proved, asked, or given as an option."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import flagpca
from tests.support.genomes import format_vcf, run, simulate

VARIANTS_PER_CHROMOSOME = 5
MEGABASE = 1_000_000


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_genome(suffix, last_number, extra_names=(), megabases=None):
    """Write chromosomes 1 to `last_number` and `extra_names`, and return the file's name.

    With `megabases`, those chromosomes have the given length and the others 45 Mb. Otherwise all have 100 bases.
    """
    names = np.repeat([*map(str, range(1, last_number + 1)), *extra_names], VARIANTS_PER_CHROMOSOME).tolist()
    copies = np.random.default_rng(0).binomial(2, 0.4, (20, len(names)))

    def get_position(index):
        length = 100 if megabases is None else megabases.get(names[index], 45) * MEGABASE
        return length * (index % VARIANTS_PER_CHROMOSOME + 1) // VARIANTS_PER_CHROMOSOME

    if suffix == "vcf":
        Path("genome.vcf").write_text(format_vcf(copies, names.__getitem__, position=get_position))
    else:
        Path("template.vcf").write_text(format_vcf(copies))
        run("plink2 --vcf template.vcf --make-bed --out genome")
        lines = (f"{name} rs{index} 0 {get_position(index)} C A\n" for index, name in enumerate(names))
        Path("genome.bim").write_text("".join(lines))
    return f"genome.{suffix}"


def count_chromosomes(analysis):
    return len(analysis.dataset.genome.chromosomes)


@pytest.mark.parametrize("suffix", ["vcf", "bed"])
@pytest.mark.parametrize(
    ("genome", "expected_count"),
    [
        pytest.param((22, [], {}), 22, id="human autosomes"),
        pytest.param((22, ["X", "Y", "MT"]), 22, id="human, by name"),
        pytest.param((26, [], {"23": 155}), 22, id="human, with the length of X"),
        pytest.param((24, ["90"]), 22, id="human, with EIGENSOFT's MT"),
        pytest.param((26, ["X"]), 26, id="sheep, with X by name"),
        pytest.param((25, ["chrZ", "chrW"]), 25, id="bird, with Z by name"),
        pytest.param((29, [], {}), 29, id="cattle autosomes"),
        pytest.param((95, []), 95, id="numbered scaffolds"),
    ],
)
def test_a_proved_coding_needs_no_question(suffix, genome, expected_count):
    assert count_chromosomes(flagpca.analyse(write_genome(suffix, *genome))) == expected_count


@pytest.mark.parametrize(
    ("genome", "recommended_count", "other_count"),
    [
        pytest.param(("vcf", 26), 26, 22, id="sheep VCF"),
        pytest.param(("bed", 26), 26, 22, id="sheep .bed"),
        pytest.param(("vcf", 25, ["MT"]), 25, 22, id="zebrafish VCF"),
        pytest.param(("bed", 24, [], {}), 24, 22, id="23 is too short for X"),
        pytest.param(("bed", 23), 22, 23, id="PLINK's X"),
        pytest.param(("bed", 24), 22, 24, id="PLINK's X and Y"),
        pytest.param(("bed", 30, [], {"30": 139}), 29, 30, id="cattle with X as 30"),
        pytest.param(("bed", 27, [], {"27": 135}), 26, 27, id="sheep with X as 27"),
        pytest.param(("bed", 20, [], {"20": 170}), 19, 20, id="mice with X as 20"),
    ],
)
def test_an_unproved_coding_is_asked_and_each_answer_settles_it(genome, recommended_count, other_count):
    path = write_genome(*genome)
    with pytest.raises(flagpca.Question) as raised:
        flagpca.analyse(path)
    assert [answer.arguments for answer in raised.value.answers] == [
        f"--autosome-count {count}" for count in (recommended_count, other_count)
    ]
    accepted = flagpca.analyse(path, yes=True)
    assert count_chromosomes(accepted) == accepted.recipe.autosome_count == recommended_count
    assert count_chromosomes(flagpca.analyse(path, autosome_count=other_count)) == other_count
    assert count_chromosomes(flagpca.analyse(path, autosomes=False)) >= max(recommended_count, other_count)


@pytest.mark.parametrize("autosome_count", [22, 25, 26])
def test_plink2_agrees_for_the_same_chromosome_set(autosome_count):
    Path("all.vcf").write_text(format_vcf(simulate(0, 60, 260)[0], lambda index: str(index // 10 + 1)))
    reading = f"plink2 --vcf all.vcf --chr-set {autosome_count}"
    run(f"{reading} --autosome --maf 0.01 --pca 10 meanimpute --out theirs")
    run(f"{reading} --output-chr 26 --export vcf --out declared")
    expected = np.loadtxt("theirs.eigenval")
    assert_allclose(flagpca.analyse("all.vcf", autosome_count=autosome_count).eigenvalues, expected, rtol=1e-4)
    assert_allclose(flagpca.analyse("declared.vcf").eigenvalues, expected, rtol=1e-4)  # from its ##chrSet line


def test_a_file_of_only_high_numbers_is_recommended_as_autosomes():
    assert count_chromosomes(flagpca.analyse(write_genome("bed", 0, ["24"]), yes=True)) == 1


def test_an_invalid_autosome_count_is_refused():
    with pytest.raises(ValueError, match="at least 1, but is 0"):
        flagpca.analyse(write_genome("vcf", 2), autosome_count=0)
    Path("table.csv").write_text("a,b\n1,2\n3,5\n4,4\n")
    with pytest.raises(ValueError, match="for files of genotypes"):
        flagpca.analyse("table.csv", autosome_count=22)
