"""Each kind of real file, made from numbers of our own, must give the matrix that a statistician would use."""

import gzip

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.analysis.upload import Upload
from flagpca.errors import InputError
from flagpca.readers.sources import Source
from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import Recipe
from tests.support.images import create_image, encode_image
from tests.support.tables import analyse, encode_xlsx, format_csv, get_recommendations

RANDOM = np.random.default_rng(11)
X = (RANDOM.normal(size=(14, 2)) @ RANDOM.normal(size=(2, 5)) * 3 + RANDOM.normal(size=(14, 5)) + 50).round(1)
COUNTS = RANDOM.poisson(RANDOM.uniform(20, 60, 5), (14, 5))
COUNTRIES = [
    "Peru",
    "Chad",
    "Fiji",
    "Laos",
    "Mali",
    "Iran",
    "Cuba",
    "Togo",
    "Oman",
    "Niue",
    "Guam",
    "Iraq",
    "Chile",
    "Nepal",
]
HEADINGS = ["name", "sand", "silt", "clay", "water", "depth"]
GENES = RANDOM.poisson(np.exp(RANDOM.normal(5, 1.5, (80, 1))) * RANDOM.uniform(0.5, 2, (80, 6)) + 5)
TISSUES = ["liver", "brain", "heart", "lung", "skin", "bone"]
CLASSES = ["ill", "ill", "well", "well", "ill", "well"]


def make_rows(numbers=X, labels=COUNTRIES):
    return [[label, *row] for label, row in zip(labels, numbers.tolist(), strict=True)]


def write_table(*parts, headings=HEADINGS, separator=","):
    return format_csv([headings, *(row for part in parts for row in part)], separator)


def write_with_columns(headings, *columns, first=False):
    extra = list(zip(headings, *zip(*columns, strict=True), strict=True))
    base = [HEADINGS, *make_rows()]
    added = list(zip(*extra, strict=True))
    return format_csv(
        [[row[0], *more, *row[1:]] if first else [*row, *more] for row, more in zip(base, added, strict=True)]
    )


def make_row(name, values, decimals=1):
    return [[name, *np.round(values, decimals).tolist()]]


def write_gene_table(corner, samples, names="g{}", above=(), separator="\t"):
    return format_csv([*above, [corner, *samples], *make_rows(GENES, map(names.format, range(80)))], separator)


ROWS = make_rows()
CODES = [1] * 5 + [2] * 5 + [3] * 4
WHOLE = np.where(COUNTS % 3, COUNTS * 450, COUNTS * 9)
WAVES = np.linspace(400, 1200, 80).round(1)
SPECTRA = (np.sin(WAVES[:, None] / 150 + np.arange(6)) + 2).round(4)
SHUFFLED = [5, 12, 1, 9, 14, 3, 7, 11, 2, 13, 6, 10, 4, 8]
SIZES = [1, 100, 0.01, 10, 1000]
FEW = np.random.default_rng(1).poisson([0.8, 1, 1.5], (14, 3))
LONG = np.random.default_rng(2).uniform(10, 90, (2100, 5)).round(1)
KINDS = {
    "uneven times": (write_table(ROWS, headings=["Rat", 0, 10, 45, 90, 240]), X),
    "times above counts": (write_table(make_rows(COUNTS), headings=["Colony", 0, 10, 45, 90, 240]), COUNTS),
    "times in range": (write_table(ROWS, headings=["Rat", 42, 47, 50, 54, 61]), X),
    "two years": (write_table(make_rows(COUNTS[:, :2]), headings=["Land", 2010, 2020]), COUNTS[:, :2]),
    "a blank corner": (write_table(ROWS, headings=["", 3, 1, 8, 4, 12]), X),
    "pandas' numbered columns": (format_csv([["", *range(5)], *make_rows(X, range(14))]), X),
    "wavelengths without labels": (format_csv([[410.5, 455.5, 530.2, 610.0, 702.4], *X.tolist()]), X),
    "numbered mice": (write_table(make_rows(X, range(1, 15)), headings=["Mouse", 0, 15, 30, 60, 120]), X),
    "no header, and the first sample rises": (format_csv([sorted(X[0]), *X[1:].tolist()]), [sorted(X[0]), *X[1:]]),
    "no header, with labels": (format_csv(ROWS), X),
    "no header, with counts": (format_csv(make_rows(COUNTS)), COUNTS),
    "a second header of years": (
        write_table([["", 2019, 2020, 2021, 2019, 2020]], ROWS, headings=["", "A", "", "", "B", ""]),
        X,
    ),
    "a second header of depths": (write_table([["cm", 5, 10, 20, 100, 200]], ROWS), X),
    "units that repeat": (write_table([["unit", "g", "g", "g", "mm", "mm"]], ROWS), X),
    "pandas' two levels": (write_table([["", *"xyzxy"], ["land", *[""] * 5]], ROWS, headings=["", *"AAABB"]), X),
    "an instrument's preamble": ("Operator,Ann\nTemperature,21.5\nGain,3\n\n" + write_table(ROWS), X),
    "a sentence above spaces": ("A survey of the soils of many lands\n" + write_table(ROWS, separator=" "), X),
    "comments": ("# made on 2 May, at 9, by hand, twice, 5, 6\n" + write_table(ROWS) + "# 1,2,3,4,5,6\n", X),
    "numpy's header": ("# a b c d e\n" + format_csv(X.tolist(), " "), X),
    "names lined up with spaces": (
        write_table(make_rows(X, [f"{land} North" for land in COUNTRIES])).replace(",", "   "),
        X,
    ),
    "doubled tabs": (
        write_table(ROWS, separator="\t").replace("Fiji\t", "Fiji\t\t").replace("Mali\t", "Mali\t\t\t"),
        X,
    ),
    "numbers in labels": (
        write_table(
            make_rows(X[:, :2], [f"lot {index} 20 {index} 2026 x" for index in range(14)]), headings=HEADINGS[:3]
        ),
        X[:, :2],
    ),
    "joined files": (write_table(ROWS[:6], [HEADINGS], ROWS[6:]), X),
    "a sum in another language": (write_table(ROWS, make_row("Yhteensä", X.sum(axis=0))), X),
    "a sum of counts": (write_table(make_rows(COUNTS), [["", *COUNTS.sum(axis=0).tolist()]]), COUNTS),
    "a sum with no labels at all": (format_csv([HEADINGS[1:], *X.tolist(), X.sum(axis=0).round(1).tolist()]), X),
    "a sum on top": (write_table(make_row("World", X.sum(axis=0)), ROWS), X),
    "a sum made before rounding": (
        write_table(ROWS, make_row("EU", X.sum(axis=0) + np.array([0.1, -0.1, 0.2, 0, 0.1]))),
        X,
    ),
    "a mean in another language": (write_table(ROWS, make_row("Keskiarvo", X.mean(axis=0), 2)), X),
    "a block of statistics": (
        write_table(
            ROWS,
            *map(
                make_row,
                ["μ", "σ", "lo", "hi"],
                [X.mean(0), X.std(0, ddof=1), X.min(0), X.max(0)],
                [2] * 4,
                strict=True,
            ),
        ),
        X,
    ),
    "subtotals": (
        write_table(
            ROWS[:6], make_row("A", X[:6].sum(0)), ROWS[6:], make_row("B", X[6:].sum(0)), make_row("C", X.sum(0))
        ),
        X,
    ),
    "subtotals that lead": (
        write_table(
            make_row("C", X.sum(0)), make_row("A", X[:6].sum(0)), ROWS[:6], make_row("B", X[6:].sum(0)), ROWS[6:]
        ),
        X,
    ),
    "means of groups": (
        write_table(ROWS[:6], make_row("Mean", X[:6].mean(0), 2), ROWS[6:], make_row("Mean", X[6:].mean(0), 2)),
        X,
    ),
    "a total under numbered rows": (write_table(make_rows(X, range(1, 15)), make_row("Total", X.sum(axis=0))), X),
    "a firm called Total, last": (write_table(make_rows(X, [*COUNTRIES[:-1], "Total"])), X),
    "grades called average": (write_table(make_rows(X, ["good", "average"] * 7)), X),
    "a total column": (write_with_columns(["Σ"], X.sum(axis=1).round(1)), X),
    "a total column first": (write_with_columns(["kaikki"], X.sum(axis=1).round(1), first=True), X),
    "a total column beside a gap": (write_with_columns(["Σ"], X.sum(axis=1).round(1)) + "Mars,50,,50,50,50,250\n", X),
    "a mean column": (write_with_columns(["score"], X.mean(axis=1).round(2)), X),
    "a sum of two columns": (
        write_with_columns(["both"], both := X[:, 3:].sum(axis=1).round(1)),
        np.column_stack([X, both]),
    ),
    "a class by its name": (write_with_columns(["Species"], [2, 0, 1, 1, 0, 2, 2] * 2), X),
    "a class in runs": (write_with_columns(["Cultivar"], CODES, first=True), X),
    "a class with no header": (format_csv([[*row, index % 2] for index, row in enumerate(X.tolist())]), X),
    "an ID with no header": (format_csv(make_rows(X, RANDOM.integers(10**5, 10**8, 14).tolist())), X),
    "an ID by its name": (write_with_columns(["PatientID"], RANDOM.integers(1, 999, 14).tolist()), X),
    "codes with a letter among them": (write_with_columns(["dep_code"], [*range(1, 14), "2A"]), X),
    "small whole numbers that are measured": (
        write_with_columns(
            ["cyl", "carb"], cylinders := [6, 4, 8, 8, 4, 6, 4] * 2, carburettors := [4, 1, 2, 1, 3, 2, 1] * 2
        ),
        np.column_stack([X, cylinders, carburettors]),
    ),
    "TRUE and FALSE": (write_with_columns(["kind", "wet"], ["a", "b"] * 7, ["TRUE", "FALSE"] * 7), X),
    "genes": (write_gene_table("Gene", TISSUES), GENES.T),
    "Ensembl's names under a blank corner": (write_gene_table("", TISSUES, "ENSMUSG{:011}"), GENES.T),
    "R's table of genes": (write_gene_table("", [f"SRR10{index}" for index in range(6)]).lstrip("\t"), GENES.T),
    "metabolites": (
        write_gene_table("Compound", [f"A{index}" for index in range(6)], "acid {}", separator=","),
        GENES.T,
    ),
    "QIIME": (
        format_csv([["# Constructed from biom file"], ["#OTU ID", *range(101, 107), "taxonomy"]], "\t")
        + format_csv([[4000 + 7 * index, *row, "k__Bacteria; p__x"] for index, row in enumerate(GENES.tolist())], "\t"),
        GENES.T,
    ),
    "featureCounts": (
        '# Program:featureCounts v2; Command:"featureCounts" "-a" "x.gtf"\n'
        + write_table(
            [
                [f"g{index}", 1, 90 * index, 95 * index + 9, "+-"[index % 2], 5 * index + 9, *row]
                for index, row in enumerate(GENES.tolist())
            ],
            headings=["Geneid", "Chr", "Start", "End", "Strand", "Length", *(f"out/{item}.bam" for item in TISSUES)],
            separator="\t",
        ),
        GENES.T,
    ),
    "GEO": (
        write_gene_table(
            "ID_REF",
            [f"GSM{index}" for index in range(6)],
            above=[
                *[["!Series_summary", "A study, in 2 parts"]] * 30,
                [],
                ["!Sample_title", *TISSUES],
                ["!Sample_taxid_ch1", *[9606] * 6],
                ["!Sample_characteristics_ch1", *CLASSES],
                ["!Sample_data_row_count", *range(80, 86)],
                ["!series_matrix_table_begin"],
            ],
        )
        + "!series_matrix_table_end\n",
        GENES.T,
    ),
    "GCT": (
        "#1.2\n80\t6\n"
        + write_table(
            [[f"p{index}", "a gene", *row] for index, row in enumerate(GENES.tolist())],
            headings=["Name", "Description", *TISSUES],
            separator="\t",
        ),
        GENES.T,
    ),
    "a class row": (write_gene_table("State", CLASSES, above=[["Who", *TISSUES]]), GENES.T),
    "a row of class codes": (write_gene_table("Class", [0, 0, 1, 1, 0, 1], above=[["Sample", *TISSUES]]), GENES.T),
    "annotations on both sides": (
        write_table(
            [["Group", "", "", *CLASSES, ""]],
            [[f"f{index}", 100.5 + index, index / 7, *row, "lipid"] for index, row in enumerate(GENES.tolist())],
            headings=["", "m/z", "RT (min)", *TISSUES, "pathway"],
        ),
        GENES.T,
    ),
    "spectra": (write_table(make_rows(SPECTRA, WAVES.tolist()), headings=["Wavenumber (cm-1)", *TISSUES]), SPECTRA.T),
    "compounds that are samples": (
        write_table(make_rows(X * [1, 100, 0.01, 10, 1000]), headings=["Compound", *HEADINGS[1:]]),
        X * [1, 100, 0.01, 10, 1000],
    ),
    "samples with genes in columns": (
        write_table(ROWS, headings=["sample", *(f"ENSG0000000{index}" for index in range(5))]),
        X,
    ),
    "repeated tests": (write_table(ROWS, headings=["name", *(f"exam{index}" for index in range(5))]), X),
    "a time series": (write_table(make_rows(SPECTRA, range(1, 81)), headings=["day", *TISSUES]), SPECTRA),
    "thousands points": (
        write_table(make_rows(np.vectorize("{:_}".format)(WHOLE)), separator=";").replace("_", "."),
        WHOLE,
    ),
    "a counter after the labels": (write_with_columns(["Lfd"], range(1, 15), first=True), X),
    "a counter, sorted by something else": (
        write_table(make_rows(X, SHUFFLED), headings=["Probe Nr", *HEADINGS[1:]]),
        X,
    ),
    "a counter with rows deleted": (
        write_table(make_rows(X, np.delete(range(101, 117), [2, 9])), headings=["Tier", *HEADINGS[1:]]),
        X,
    ),
    "codes padded with zeros": (
        write_table(make_rows(X, [f"{index * 371:05}" for index in SHUFFLED]), headings=["fips", *HEADINGS[1:]]),
        X,
    ),
    "serial numbers, last": (write_with_columns(["tag"], [982_000_411_000 + 7919 * index for index in SHUFFLED]), X),
    "subjects that recur": (write_with_columns(["Subject"], [index % 7 + 1 for index in range(14)], first=True), X),
    "a class in camel case": (write_with_columns(["SoilType"], [2, 0, 1, 1, 0, 2, 2] * 2), X),
    "ages that rise by ones": (
        write_with_columns(["age"], range(23, 37), first=True),
        np.column_stack([range(23, 37), X]),
    ),
    "votes called No": (
        write_with_columns(["No"], votes := [9 * index for index in SHUFFLED]),
        np.column_stack([X, votes]),
    ),
    "sorted by a count": (
        write_with_columns(["papers"], papers := [0] * 6 + [1] * 4 + [2, 2, 3, 5]),
        np.column_stack([X, papers]),
    ),
    "a difference": (
        write_with_columns(["change"], change := (X[:, 3] - X[:, 4]).round(1)),
        np.column_stack([X, change]),
    ),
    "a sum of small counts": (
        write_table(make_rows(FEW), [["Zusammen", *FEW.sum(axis=0)]], headings=HEADINGS[:4]),
        FEW,
    ),
    "a total above a footnote": (
        write_table(
            make_rows(LONG, [f"s{index}" for index in range(2100)]),
            make_row("Total", LONG.sum(axis=0)),
            [["Source", 2020]],
        ),
        LONG,
    ),
    "weights by week": (write_table(ROWS, headings=["rat", *(f"wt{index}" for index in range(5))]), X),
    "a row of types": (write_table([["string", *["continuous"] * 3, "integer", "integer"]], ROWS), X),
    "a row of methods": (write_table([["method", "ICP", "ICP", "XRF", "XRF", "ICP"]], make_rows(X * SIZES)), X * SIZES),
    "genes after row numbers": (
        write_table(
            [[index, f"g{index}", *row] for index, row in enumerate(GENES.tolist())], headings=["", "gene_id", *TISSUES]
        ),
        GENES.T,
    ),
    "genes with their tests": (
        write_table(
            [[f"g{index}", *row, index / 40 - 1, index / 800] for index, row in enumerate(GENES.tolist())],
            headings=["gene", *TISSUES, "log2FC", "padj"],
        ),
        GENES.T,
    ),
    "HTSeq": (
        write_gene_table("gene", TISSUES) + format_csv([["__no_feature", *range(90_000, 96_000, 1000)]], "\t"),
        GENES.T,
    ),
    "proteins": (write_gene_table("Protein IDs", [f"LFQ {item}_1" for item in TISSUES], "Q{:05}"), GENES.T),
    "the end mark of DOS": (write_table(ROWS).rstrip() + "\x1a", X),
    "a code for a gap": (write_table(ROWS, [["Mars", 50.0, -9999, 50.0, 50.0, 50.0]]), X),
    "Eurostat's gaps": (write_table(ROWS, [["Mars", 50.0, ": ", 50.0, ": c", 50.0]]), X),
}


# These kinds have no proof. Each gets the option of its recommended answer.
QUESTIONS = {
    "wavelengths without labels": "--header",
    "a sum made before rounding": "--drop EU",
    "subtotals": "--drop A --drop B --drop C",
    "subtotals that lead": "--drop C --drop A --drop B",
    "a sum of small counts": "--drop Zusammen",
    "a total under numbered rows": "--label name",
    "a total column first": "--leave-out kaikki",
    "a class with no header": "--group 'column 6'",
    "a class in camel case": "--group SoilType",
    "an ID with no header": "--label 'column 1'",
    "a time series": "--label day",
    "thousands points": "--decimal comma",
    "a counter after the labels": "--leave-out Lfd",
    "a counter with rows deleted": "--label Tier",
    "serial numbers, last": "--leave-out tag",
    "a code for a gap": "--missing=-9999",
} | dict.fromkeys(
    ["genes", "metabolites", "a class row", "genes after row numbers", "genes with their tests", "HTSeq"], "--transpose"
)


@pytest.mark.parametrize("kind", KINDS)
def test_the_right_matrix_by_proof_or_by_the_recommended_answer(kind):
    text, expected = KINDS[kind]
    assert get_recommendations(text) == ([QUESTIONS[kind]] if kind in QUESTIONS else [])
    analysis = analyse(text, yes=True)
    assert_allclose(analysis.rows, expected)
    # The finished recipe leaves nothing open, and means the same when it is typed.
    repeated = analyse(text, recipe=Recipe.from_text(str(analysis.recipe)))
    assert_allclose(repeated.rows, expected)
    assert (repeated.labels, repeated.groups, repeated.variables) == (
        analysis.labels,
        analysis.groups,
        analysis.variables,
    )


@pytest.mark.parametrize(
    ("kind", "labels", "groups", "variables"),
    [
        ("uneven times", COUNTRIES, [], ["0", "10", "45", "90", "240"]),
        ("a second header of years", COUNTRIES, [], ["A 2019", "A 2020", "A 2021", "B 2019", "B 2020"]),
        ("units that repeat", COUNTRIES, [], HEADINGS[1:]),
        ("numpy's header", None, [], list("abcde")),
        ("a class in runs", COUNTRIES, list(map(str, CODES)), HEADINGS[1:]),
        ("a class row", TISSUES, CLASSES, None),
        ("a row of class codes", TISSUES, list("001101"), None),
        ("annotations on both sides", TISSUES, CLASSES, [f"f{index}" for index in range(80)]),
        ("GEO", [f"GSM{index}" for index in range(6)], CLASSES, None),
        ("genes after row numbers", TISSUES, [], [f"g{index}" for index in range(80)]),
        ("QIIME", list(map(str, range(101, 107))), [], [str(4000 + 7 * index) for index in range(80)]),
        ("spectra", TISSUES, [], list(map(str, WAVES))),
    ],
)
def test_the_right_names(kind, labels, groups, variables):
    analysis = analyse(KINDS[kind][0], yes=True)
    assert (analysis.labels, analysis.groups, analysis.variables) == (
        labels or analysis.labels,
        groups,
        variables or analysis.variables,
    )


@pytest.mark.parametrize(
    ("kind", "expected_note", "override", "shape"),
    [
        ("a sum in another language", "Yhteensä (row 16)", {"keep": "Yhteensä"}, (15, 5)),
        ("a sum of counts", "sum up the others: row 16", {"keep": "#15"}, (15, 5)),
        ("a total column", "sum up the others: “Σ”", {"variable": "Σ"}, (14, 6)),
        ("a class in runs", "“Cultivar” groups", {"variable": "Cultivar"}, (14, 6)),
        ("TRUE and FALSE", "only text: “wet”", {"group": "wet"}, (14, 5)),
        ("uneven times", "headings, and not as samples: row 1", {"header": False}, (15, 5)),
        ("a second header of depths", "row 2 (“cm, 5", {"header_rows": 1}, (15, 5)),
        ("Ensembl's names under a blank corner", "in columns", {"transpose": False}, (80, 6)),
        ("featureCounts", "Length (column 6)", {"keep": "Length"}, (7, 80)),
        ("an instrument's preamble", "row 2 (“Temperature, 21.5”)", {"skip": 5}, (14, 5)),
    ],
)
def test_a_proof_is_noted_and_can_be_undone(kind, expected_note, override, shape):
    assert expected_note in " ".join(analyse(KINDS[kind][0]).notes)
    assert analyse(KINDS[kind][0], **override, missing=False).rows.shape == shape


WITH_MISSING = np.where(np.arange(70).reshape(14, 5) % 11 == 0, np.nan, X)


@pytest.mark.parametrize(
    ("text", "option", "shapes"),
    [
        (write_table(make_rows(COUNTS), headings=["Land", 33, 38, 41, 44, 47]), "--no-header", [(14, 5), (15, 5)]),
        (write_gene_table("Protein", TISSUES, "chain {}"), "--transpose", [(6, 80), (80, 6)]),
        (write_table(make_rows(SPECTRA, WAVES.tolist()), headings=["x", *TISSUES]), "--transpose", [(6, 80), (80, 7)]),
        (write_table(ROWS, make_row("Total", 1.2 * X.sum(axis=0))), "--drop Total", [(14, 5), (15, 5)]),
        (write_table(ROWS, [["Mars", 50.0, 999, 50.0, 50.0, 50.0]]), "--missing 999", [(14, 5), (15, 5)]),
        (write_table(make_rows(WITH_MISSING)), "--no-fill", [(14, 5), (7, 5), (14, 4)]),
        (
            write_table(
                make_rows(X, (500_000 + RANDOM.permutation(999)[:14]).tolist()), headings=["kod", *HEADINGS[1:]]
            ),
            "--label kod",
            [(14, 5), (14, 6)],
        ),
        ("a\tb\n980\t1\n12.513\t5\n731\t2\n4.275\t3", "--decimal comma", [(4, 2), (4, 2)]),
    ],
)
def test_two_readings_are_asked_about(text, option, shapes):
    with pytest.raises(Question, match=option) as raised:
        analyse(text)
    for answer, shape in zip(raised.value.answers, shapes, strict=True):
        assert analyse(text, **{answer.option: answer.value}, yes=True).rows.shape == shape


def test_a_few_gaps_are_filled_before_many_samples_are_lost():
    numbers = np.random.default_rng(0).normal(size=(20, 90)).round(2)
    numbers[np.arange(0, 20, 2), np.arange(10)] = np.nan
    analysis = analyse(format_csv([[f"v{index}" for index in range(90)], *numbers.tolist()]))
    assert_allclose(analysis.rows, np.where(np.isnan(numbers), np.nanmean(numbers, axis=0), numbers))
    assert "Filled 10 missing values" in analysis.notes[0]


def test_a_column_that_mixes_words_and_numbers_is_named():
    analysis = analyse(write_with_columns(["yield"], ["failed", "failed", 2.5] * 4 + ["failed", 1.5]))
    assert "numbers and words are mixed: “yield”" in analysis.notes[0]
    assert not analysis.groups


def test_a_missing_heading_shifts_no_name():
    analysis = analyse(write_table([[*row, f"note {index}"] for index, row in enumerate(ROWS)]))
    assert analysis.variables == HEADINGS[1:]
    assert analysis.labels == COUNTRIES


def test_text_in_a_workbook_follows_the_decimal_mark_and_numbers_do_not():
    book = encode_xlsx([["name", "a", "b"], ["A", "1.234", 1.125], ["B", "2.100", 2.375], ["C", "950", 7.625]])
    assert analyse(book, "a.xlsx", decimal="comma").rows.tolist() == [[1234, 1.125], [2100, 2.375], [950, 7.625]]
    assert analyse(book, "a.xlsx", decimal="point").rows[:, 0].tolist() == [1.234, 2.1, 950]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#REF!"])
def test_a_workbooks_errors_are_bad_cells(error):
    with pytest.raises(InputError, match=f"“silt”, row 16 .*“{error}"):
        analyse(encode_xlsx([HEADINGS, *ROWS, ["Mars", 1, error, 2, 3, 4]]), "a.xlsx")


@pytest.mark.parametrize(
    "files",
    [
        {"soil.csv.gz": gzip.compress(write_table(ROWS).encode())},
        {"soil.xls": write_table(ROWS, separator="\t").encode()},
        {
            "soil.csv": encode_xlsx(
                [HEADINGS, *ROWS], cover=[["Survey", "Soil"], ["Year", 2026], ["Sites", 14], ["By", "us"]]
            )
        },
        {
            "soil.csv": write_table(ROWS).encode(),
            "plot.png": encode_image(create_image(0)),
            "README.txt": b"About 3 things",
        },
    ],
)
def test_containers(files):
    analysis = Upload([Source.from_bytes(*file) for file in files.items()]).analyse(Recipe())
    assert_allclose(analysis.rows, X)
    assert all(name in " ".join(analysis.notes) for name in list(files)[1:])


def test_one_of_several_tables_is_chosen():
    upload = Upload(
        [Source.from_bytes(name, write_table(rows).encode()) for name, rows in [("a.csv", ROWS), ("b.csv", ROWS[:5])]]
    )
    with pytest.raises(Question, match=r"--file b\.csv"):
        upload.analyse(Recipe())
    assert upload.analyse(Recipe(file="b.csv")).labels == COUNTRIES[:5]


@pytest.mark.parametrize("name", ["calls.vcf", "calls.txt"])
def test_a_vcf_is_never_a_table(name):
    text = "##fileformat=VCFv4.2\n#CHROM\tPOS\tQUAL\n" + format_csv(COUNTS[:, :3].tolist(), "\t")
    with pytest.raises(InputError, match="has no samples"):
        analyse(text, name)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("Windows-1250", ["Šťáhlavy", "Děčín", "Třebíč", "Žďár", "Kroměříž"]),
        ("Windows-1251", ["Москва", "Казань", "Самара", "Пермь", "Омск"]),
        ("Windows-1252", ["Århus", "Málaga", "Köln", "Nîmes", "São Paulo"]),
    ],
)
def test_a_code_page_is_named_and_can_be_set(encoding, labels):
    content = write_table(make_rows(X[:5], labels)).encode(encoding)
    analysis = analyse(content)
    assert analysis.labels == labels
    assert f"read as {encoding}" in analysis.notes[0]
    assert analyse(content, encoding="koi8-r").labels == [item.encode(encoding).decode("koi8-r") for item in labels]
