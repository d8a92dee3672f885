import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.cli import main
from flagpca.errors import InputError
from flagpca.readers import sources
from flagpca.readers.tables import limits
from flagpca.reporting.exports import export
from tests.support import oracle
from tests.support.tables import HEADER, LABELS, NUMBERS, ROWS, analyse, encode_ods, encode_xlsx, format_csv

CLEAN = format_csv([HEADER, *ROWS])


def write_with_cell(text, row=2, column=4):
    rows = [list(item) for item in ROWS]
    rows[row][column] = text
    return format_csv([HEADER, *rows])


def format_with_thousands(number):
    return f"{number:,.2f}"


def format_european(number):
    return format_with_thousands(number).translate(str.maketrans(",.", ".,"))


SAVED = {
    "clean": CLEAN,
    "European Excel": format_csv([HEADER, *ROWS], ";", format_european).replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": format_csv([HEADER, *ROWS], "\t").encode("utf-16"),
    "Windows": CLEAN.encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "quoted decimal commas": format_csv([HEADER, *ROWS], ",", lambda number: str(number).replace(".", ",")),
    "thousands": format_csv([HEADER, *ROWS], ",", format_with_thousands),
    "spaces for thousands": format_csv(
        [HEADER, *ROWS], ";", lambda number: format_european(number).replace(".", "\u202f")
    ),
    "money": format_csv([HEADER, *ROWS], ",", lambda number: f"${number}" if number > 0 else f"(${-number})"),
    "sep line": "sep=|\n" + format_csv([HEADER, *ROWS], "|"),
    "title and gaps": "Survey, spring,,,,\n,,,,,\n" + CLEAN.replace("\n", "\n\n") + "Source: notebook\n",
    "bare title": "# Survey\nTaken in 2026\n" + CLEAN,
    "total": CLEAN + format_csv([["Total", "", *NUMBERS.sum(axis=0).round(2).tolist()]]),
    "typed": CLEAN.replace(",", ", "),
    "aligned": CLEAN.replace(",", "   "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "empty first column": format_csv([["", *row] for row in [HEADER, *ROWS]]),
    "typographic minus": CLEAN.replace("-", "−"),
    "trailing minus": format_csv([HEADER, *ROWS], ",", lambda number: f"{-number}-" if number < 0 else str(number)),
    "no header": format_csv(ROWS),
    "R's short header": format_csv([HEADER[1:], *ROWS], "\t"),
    "R's row names": format_csv([HEADER, *([str(index + 1), *row] for index, row in enumerate(ROWS))], " "),
    "filtered index": format_csv([["", *HEADER], *([str(index * index), *row] for index, row in enumerate(ROWS))]),
    "ID column": format_csv(
        [[*HEADER, "PatientID"], *([*row, str(900 - 7 * index**2)] for index, row in enumerate(ROWS))]
    ),
    "constant column": format_csv([[*HEADER, "year"], *([*row, "2026"] for row in ROWS)]),
    "years as headings": format_csv([["town", "side", "2019", "2020", "2021", "2023"], *ROWS]),
    "line break in a heading": CLEAN.replace("mass", '"mass\n(g)"'),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it(way):
    analysis = analyse(SAVED[way])
    dataset, rows = analysis.dataset, analysis.rows
    assert_allclose(rows, NUMBERS)
    assert dataset.labels == LABELS
    assert dataset.groups == [row[1] for row in ROWS]


@pytest.mark.parametrize(("name", "write"), [("book.XLSX", encode_xlsx), ("book.ods", encode_ods)])
def test_spreadsheets(name, write):
    analysis = analyse(write([["Survey"], [], HEADER, *ROWS]), name)
    dataset, rows = analysis.dataset, analysis.rows
    assert_allclose(rows, NUMBERS)
    assert dataset.labels == LABELS


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_come_back_exactly(seed):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=random.integers(3, 12, 2)) * 10.0 ** random.integers(-8, 9)
    labels = ["".join(random.choice(list('ab é",;\t=<'), 5)).join(("x", f"{index}x")) for index in range(len(numbers))]
    separator, mark = [(",", "."), (";", ","), ("\t", "."), (",", ","), ("\t", ",")][seed % 5]
    rows = [
        ["name", *(f"v{index}" for index in range(numbers.shape[1]))],
        *zip(labels, *numbers.T.tolist(), strict=True),
    ]
    text = format_csv(rows, separator, lambda number: repr(number).replace(".", mark))
    encoding = str(random.choice(["utf-8", "utf-16", "cp1252"]))
    analysis = analyse(text.encode(encoding), encoding=encoding if encoding == "cp1252" else None)  # no language
    dataset = analysis.dataset
    assert (analysis.rows == numbers).all()
    assert dataset.labels == labels


@pytest.mark.parametrize("cell", ["14o2.5", "~0.5", "inf", "1_000", "1.2.3", "12,5"])
def test_a_bad_cell_is_named(cell):
    with pytest.raises(InputError, match=f"“mass”, row 4 .*“{cell}”"):
        analyse(write_with_cell(cell))
    assert analyse(write_with_cell(cell), roles={"mass": "out"}).rows.shape == (7, 3)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (["Total"], []),
        ([], ["Mean", "SD", "n"]),
        ([], ["Total", "Mean"]),
        ([], ["Median", "Min", "Max"]),
    ],
)
def test_summary_rows_are_left_out_and_named(above, below):
    statistics = {"Total": np.sum, "Mean": np.mean, "SD": np.std, "Median": np.median, "Min": np.min, "Max": np.max}
    lines = {name: [name, "", *find(NUMBERS, axis=0).round(3).tolist()] for name, find in statistics.items()}
    lines["n"] = ["n", "", 7, 7, 7, 7]
    dataset = analyse(format_csv([HEADER, *map(lines.get, above), *ROWS, *map(lines.get, below)])).dataset
    assert dataset.labels == LABELS
    assert all(f"{name} (row" in " ".join(map(str, dataset.notes)) for name in above + below)


def test_a_row_of_units_is_left_out_and_named():
    dataset = analyse(format_csv([HEADER, ["", "", "mm", "", "mg/kg", "%"], *ROWS])).dataset
    assert dataset.labels == LABELS
    assert "row 2 (“mm" in str(dataset.notes[0])


@pytest.mark.parametrize("names", ["DE FR SE SD", "Ann Min Bo Max", "good average good average"])
def test_samples_that_sound_like_summaries_stay(names):
    text = "name,a,b\n" + "\n".join(f"{name},{index**2},{index % 3}" for index, name in enumerate(names.split()))
    assert len(analyse(text).rows) == 4


def test_bands_such_as_under_30_are_a_group():
    assert analyse("age,a,b\n<30,1,2\n>60,3,1\n<30,4,7\n>60,2,2").dataset.groups == ["<30", ">60"] * 2


def test_an_ambiguous_comma_is_asked_about_unless_the_table_settles_it():
    text = "a;b\n1,234;7\n2,500;3\n9,001;4"
    with pytest.raises(InputError, match=r"“1,234” is ambiguous.*1234 or 1\.234"):
        analyse(text)
    assert analyse(text, decimal="point").rows[0, 0] == analyse(text.replace("7", "7.5")).rows[0, 0] == 1234
    assert analyse(text, decimal="comma").rows[0, 0] == analyse(text.replace("7", "7,5")).rows[0, 0] == 1.234
    assert analyse(text.replace(",", ".")).rows[0, 0] == 1.234


@pytest.mark.parametrize("missing_code", ["", "NA", "n/a", " NaN", "?"])
def test_rows_with_gaps_are_named_or_filled(missing_code):
    analysis = analyse(write_with_cell(missing_code))
    dataset, rows = analysis.dataset, analysis.rows
    assert_allclose(rows, np.delete(NUMBERS, 2, axis=0))
    assert "NA (row 4)" in str(dataset.notes[0])
    assert_allclose(analyse(write_with_cell(missing_code), fill=True).rows[2, 2], np.delete(NUMBERS[:, 2], 2).mean())


def test_transposing():
    analysis = analyse(format_csv(zip(HEADER, *ROWS, strict=True)), transpose=True)
    dataset, rows = analysis.dataset, analysis.rows
    assert_allclose(rows, NUMBERS)
    assert dataset.labels == LABELS
    assert dataset.variables == HEADER[2:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (bytes(range(256)) * 9, "not a table"),
        ("a,b\n", "two samples"),
        ("a,b\n1,2\n", "two samples"),
        ("a,b\nx,y\nz,w\n", "No column holds numbers"),
        ("a,b\n1,2\n1,2\n", "no variance"),
        (CLEAN.replace("Nice", '"Nice'), "row 6 is never closed"),
        (CLEAN.replace("Nice", "Nice, France"), "Row 6 has 7 cells"),
        (CLEAN.replace(".", ","), "decimal commas"),
    ],
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        analyse(content)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="shorter side may be at most 2,000"):
        analyse(("1," * 2200 + "2\n") * 2200)
    monkeypatch.setattr(limits, "MAX_CELLS", 27)
    with pytest.raises(InputError, match="cells, and the limit"):
        analyse(CLEAN)
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        analyse(encode_xlsx([HEADER, *ROWS]), "book.xlsx")


@pytest.mark.parametrize("standardize", [True, False])
def test_the_command_line_and_the_script_match_scikit_learn(tmp_path, capsys, standardize):
    (tmp_path / "table.csv").write_text(CLEAN, encoding="utf-8")
    main(["fit", str(tmp_path / "table.csv"), "--json", *["--no-standardize"] * (not standardize)])
    result = json.loads(capsys.readouterr().out)
    oracle.assert_result(result, NUMBERS, standardize)

    analysis = analyse(CLEAN, standardize=standardize)
    (tmp_path / "data.csv").write_bytes(export(analysis, "data.csv"))
    script = export(analysis, "reproduce.py").decode() + "import json; print(json.dumps(scores.tolist()))"
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True).stdout
    assert_allclose(json.loads(printed.splitlines()[-1]), result["scores"], atol=1e-7)


def test_the_command_line_summarises_and_refuses(tmp_path, capsys):
    (tmp_path / "table.csv").write_text(write_with_cell("oops").replace("width", "wi\x1bdth"), encoding="utf-8")
    with pytest.raises(SystemExit, match="“oops” is not a number"):
        main(["fit", str(tmp_path / "table.csv")])
    main(["fit", str(tmp_path / "table.csv"), "--leave-out", "mass"])
    printed = capsys.readouterr().out
    assert "7 samples × 3 variables, standardised" in printed
    assert "\x1b" not in printed


def test_exported_labels_are_never_formulas():
    analysis = analyse(CLEAN.replace("Nice", "=cmd|calc").replace("mass", "@SUM(A1)").replace("north", "+north"))
    for name in ("scores.csv", "loadings.csv", "variances.csv", "data.csv"):
        rows = list(csv.reader(io.StringIO(export(analysis, name).decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))
        assert not [cell for row in rows for cell in row if isinstance(cell, str) and cell[0] in "=+-@"]
    assert b"'=cmd|calc" in export(analysis, "scores.csv")
