"""Files of known programs get their layout and their field's preparation, or are named in the refusal."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.io import savemat

from flagpca.errors import InputError
from flagpca.recipe.recipe import Recipe
from tests.support import oracle
from tests.support.tables import analyse, format_csv

RANDOM = np.random.default_rng(5)
SAMPLES = ["cold1", "cold2", "cold3", "warm1", "warm2", "warm3"]
ABUNDANCES = np.exp(RANDOM.normal(6, 1.8, (150, 1)) + RANDOM.normal(0, 0.3, (150, 6))) * RANDOM.uniform(0.5, 2, 6)
ABUNDANCES = ABUNDANCES.round(2) + 1
IS_MISSING = np.arange(900).reshape(150, 6) % 13 == 0
X = RANDOM.normal(20, 4, (15, 4)).round(1)
GENES = [f"ENSG{index:011}" for index in range(150)]


def write_features(headings, *columns):
    return format_csv([headings, *np.column_stack([np.array(item, object) for item in columns]).tolist()], "\t")


def log_and_fill(intensities, is_missing):
    logs = np.where(is_missing, np.nan, np.log2(intensities + 1)).T
    return np.where(np.isnan(logs), np.nanmean(logs, axis=0), logs)


def assert_analysis(content, name, expected, standardize=False):
    analysis = analyse(content, name)
    assert_allclose(analysis.rows, expected)
    oracle.assert_result(analysis, expected, standardize)
    assert_allclose(analyse(content, name, Recipe.from_text(str(analysis.recipe))).rows, expected)
    return analysis


def test_maxquant_uses_lfq_intensities_without_decoys_and_contaminants():
    is_reverse, is_contaminant = np.arange(150) % 50 == 7, np.arange(150) % 40 == 3
    text = write_features(
        [
            *("Protein IDs", "Gene names", "Peptide counts (all)", "Peptides", "Intensity"),
            *(f"{kind} {sample}" for kind in ("Intensity", "LFQ intensity") for sample in SAMPLES),
            *("Reverse", "Potential contaminant", "id"),
        ],
        *([f"P{30000 + index}" for index in range(150)], ["", "A;B", "C"] * 50, ["3;1", 4, 9] * 50, [5, 2] * 75),
        *(ABUNDANCES.sum(axis=1), ABUNDANCES * 3, np.where(IS_MISSING, 0, ABUNDANCES)),
        *(np.where(is_reverse, "+", ""), np.where(is_contaminant, "+", ""), range(150)),
    )
    expected = log_and_fill(ABUNDANCES, IS_MISSING)[:, ~is_reverse & ~is_contaminant]
    analysis = assert_analysis(text, "proteinGroups.txt", expected)
    assert analysis.labels == [f"LFQ intensity {sample}" for sample in SAMPLES]
    assert analysis.variables[0] == "P30000"


def test_diann_uses_the_runs():
    text = write_features(
        ["Protein.Group", "Protein.Names", "Genes", "N.Sequences", *(f"D:\\runs\\{item}.d" for item in SAMPLES)],
        *([f"Q{20000 + index}" for index in range(150)], GENES, GENES, [3, 8] * 75),
        np.where(IS_MISSING, "", ABUNDANCES.astype(object)),
    )
    assert_analysis(text, "report.pg_matrix.tsv", log_and_fill(ABUNDANCES, IS_MISSING))


def test_a_further_missing_code_adds_to_that_of_the_profile():
    intensities = np.where(IS_MISSING, 0, ABUNDANCES)
    text = write_features(["Protein.Group", "Genes", *SAMPLES], GENES, GENES, intensities)
    assert_allclose(analyse(text, missing="Filtered").rows, log_and_fill(ABUNDANCES, IS_MISSING))
    assert_allclose(analyse(text, missing=False).rows, np.log2(intensities + 1).T)


@pytest.mark.parametrize(
    ("headings", "descriptions", "values"),
    [
        ([""], [GENES], ABUNDANCES),
        (["gene_id", "gene_name"], [[f"g{index}" for index in range(150)], GENES], ABUNDANCES),
        (["gene_id"], [GENES], (ABUNDANCES / ABUNDANCES.sum(axis=0) * 1e6).round(3)),
    ],
    ids=["fractional counts", "merged by tximport", "TPM"],
)
def test_estimated_counts_get_log_counts_per_million(headings, descriptions, values):
    expected = np.log2(values / values.sum(axis=0) * 1e6 + 1).T
    assert_analysis(write_features([*headings, *SAMPLES], *descriptions, values), "counts.tsv", expected)


@pytest.mark.parametrize("is_logged", [False, True])
def test_a_geo_matrix_gets_logarithms_only_if_it_lacks_them(is_logged):
    logs = np.log2(ABUNDANCES + 1)
    table = write_features(
        ["ID_REF", *SAMPLES], [f"{index}_at" for index in range(150)], logs if is_logged else ABUNDANCES
    )
    text = (
        "!Series_title\tA\n" + format_csv([["!Sample_title", *SAMPLES]], "\t") + f"!series_matrix_table_begin\n{table}"
    )
    assert_analysis(text, "series_matrix.txt", logs.T)


def test_a_profile_can_be_turned_off():
    text = write_features(["gene_id", "gene_name", *SAMPLES], range(150), GENES, ABUNDANCES)
    assert analyse(text, profile="none", transpose=False).rows.shape == (150, 6)
    with pytest.raises(InputError, match="must be none or tximport here, but is “geo”"):
        analyse(text, profile="geo")


@pytest.mark.parametrize("has_import_ids", [True, False])
def test_qualtrics_metadata_are_no_variables(has_import_ids):
    headings = ["StartDate", "Status", "Progress", "Duration (in seconds)", "ResponseId", "LocationLatitude"]
    items, answers = ["Q1_1", "Q1_2", "Q1_3"], RANDOM.integers(1, 6, (15, 3))
    rows = [[*headings, *items], [*headings, *(f"Do you agree?\n{item}" for item in items)]]
    rows += [[f'{{"ImportId":"{item}"}}' for item in rows[0]]] * has_import_ids
    rows += [
        ["2026-03-01", index % 2, 100 - index, 7 * index, f"R_{index}x", X[index, 0], *answers[index]]
        for index in range(15)
    ]
    analysis = assert_analysis(format_csv(rows), "survey.csv", answers, standardize=True)
    assert (analysis.variables, analysis.labels[0], analysis.groups) == (items, "R_0x", [])


@pytest.mark.parametrize("is_sparse", [False, True])
def test_arff_keeps_names_and_nominal_attributes(is_sparse):
    text = "% a comment\n@RELATION toy\n\n@ATTRIBUTE 'sepal length' REAL\n@attribute b numeric\n@attribute c\treal\n"
    text += "@attribute d numeric\n@attribute grade {0, 1}\n@DATA\n"
    for index, row in enumerate(X.tolist()):
        entries = [f"{column} {value}" for column, value in enumerate([*row, index % 2]) if value]
        text += f"{{{', '.join(entries)}}}\n" if is_sparse else ",".join(map(str, [*row, index % 2])) + "\n% note\n"
    analysis = assert_analysis(text, "toy.arff", X, standardize=True)
    assert (analysis.variables, analysis.groups[:3]) == (["sepal length", "b", "c", "d"], ["0", "1", "0"])


def test_arff_values_may_be_quoted_and_long():
    text = "@relation a\n@attribute note string\n@attribute b real\n@attribute c real\n@data\n"
    text += f"'it\\'s, {'x' * 200_000}', 1, 2\n\"b, c\",4,3\nd\t2\t7\n"
    analysis = analyse(text, "a.arff")
    assert (analysis.labels[1:], analysis.rows.tolist()) == (["b, c", "d"], [[1, 2], [4, 3], [2, 7]])


def save_npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("array", [X, np.asfortranarray(X), X.astype(">i4"), np.column_stack([range(15), X])])
def test_npy_is_read_as_it_is(array):
    assert_analysis(save_npy(array), "table.npy", array.astype(float), standardize=True)


def test_npy_takes_the_options_of_a_table():
    values = np.where(np.eye(15, 4) * [1, 0, 0, 0], np.nan, X)
    assert_allclose(analyse(save_npy(values), "a.npy", leave_out="#4").rows, X[1:, :3])
    assert_allclose(analyse(save_npy(X), "a.npy", transpose=True).rows, X.T)


def save_with(write):
    write(file := BytesIO())
    return file.getvalue()


FRAME = pd.DataFrame(X, columns=list("abcd"))
CORRELATIONS = FRAME.corr().round(2)
STAR = "N_unmapped\t9\t9\t9\nN_multimapping\t7\t7\t7\nN_noFeature\t5\t90\t6\nN_ambiguous\t8\t5\t3\ng1\t8\t6\t2\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (STAR, "STAR.*one sample"),
        (write_features(["Name", "Length", "EffectiveLength", "TPM", "NumReads"], GENES[:15], X), "salmon.*one sample"),
        (write_features(["target_id", "length", "eff_length", "est_counts", "tpm"], GENES[:15], X), "kallisto.*one"),
        (CORRELATIONS.to_csv(), f"correlation matrix.*{np.linalg.eigvalsh(CORRELATIONS)[-1] / 4:.1%}"),
        (CORRELATIONS.where(np.tri(4, dtype=bool)).to_csv(), "correlation matrix"),
        (CORRELATIONS.to_csv(index=False), "correlation matrix"),
        (FRAME.cov().to_csv(), "covariances or distances"),
        (FRAME.to_html(), "HTML page.*save it as xlsx"),
        (save_with(FRAME.to_stata), "Stata.*export delimited"),
        (save_with(lambda file: FRAME.to_stata(file, version=118)), "Stata"),
        (save_with(lambda file: savemat(file, {"X": X})), "MATLAB.*writematrix"),
        (b"$FL2@(#) SPSS DATA FILE" + bytes(200), "SPSS.*Export"),
        (save_npy(X[0]), r"shape \(4,\)"),
        (save_npy(X.astype(object)), "Python objects"),
        (save_npy(X)[:200], "damaged"),
        ("@relation a\n@attribute b real\n@attribute c real\n@data\n1,2\n3\n", "Row 6 has 1 values"),
    ],
    ids=range(16),
)
def test_a_refusal_names_the_format(content, message):
    with pytest.raises(InputError, match=message):
        analyse(content, "table.xls", yes=True)


def test_a_correlation_matrix_can_be_read_as_samples():
    assert_allclose(analyse(CORRELATIONS.to_csv(), profile="none").rows, CORRELATIONS)
