"""The command line, Python, lesson.toml and the script all speak of one recipe."""

import ast
import json
import shlex
import subprocess
import sys
import tracemalloc

import pytest
from numpy.testing import assert_allclose
from odf import opendocument, table
from openpyxl import Workbook

import flagpca
from flagpca.cli import main
from flagpca.errors import InputError
from flagpca.recipe.recipe import OPTIONS, Recipe
from flagpca.reporting.exports import export
from flagpca.site.config import read_config
from tests.support import oracle
from tests.support.tables import HEADER, LABELS, NUMBERS, ROWS, analyse, format_csv

KEYS = {
    "file": "towns.txt",
    "encoding": "mac_roman",
    "separator": ":",
    "decimal": "point",
    "skip": 1,
    "transpose": False,
    "header_rows": 1,
    "label": "town",
    "leave_out": ["side", "#4"],
    "drop": ["Köln", "#1"],
    "missing": [-1, "lost"],
    "fill": False,
    "standardize": False,
}
EXPECTED = NUMBERS[1:-1][:, [0, 2, 3]]


@pytest.fixture
def path(tmp_path):
    rows = [[9] * 6, HEADER, *ROWS, ["Oslo", "", -1, 1, 2, 3], ["Riga", "", 9, 1, "lost", 3]]
    (tmp_path / "towns.txt").write_bytes(format_csv(rows, ":").encode("mac_roman"))
    return tmp_path / "towns.txt"


def test_every_way_in_gives_the_same_analysis(path, capsys):
    analysis = flagpca.analyse(path, **KEYS)
    assert (analysis.labels, analysis.variables) == (LABELS[1:-1], ["length", "mass", "slope"])
    oracle.assert_result(analysis, EXPECTED)

    lines = (f"{key} = {json.dumps(value)}" for key, value in {"title": "A", "path": path.name, **KEYS}.items())
    path.with_name("lesson.toml").write_text("\n".join(["[[examples]]", *lines]))
    assert read_config(path.with_name("lesson.toml")).examples[0].recipe == Recipe.from_keys(KEYS)

    path.with_name("data.csv").write_bytes(export(analysis, "data.csv"))
    script = export(analysis, "reproduce.py").decode() + "print(ascii(RECIPE))"
    printed = subprocess.run([sys.executable, "-c", script], cwd=path.parent, capture_output=True, check=True).stdout
    main(["fit", str(path), "--json", *shlex.split(ast.literal_eval(printed.decode().splitlines()[-1]))])
    result, notes = capsys.readouterr()
    oracle.assert_result(json.loads(result), EXPECTED)
    assert json.loads(result)["variables"] == analysis.variables
    assert all(words in notes for words in ("Variables: length, mass, slope.", "“side”", "Köln (row 9)", "Riga"))


@pytest.mark.parametrize("option", OPTIONS.values(), ids=OPTIONS)
def test_each_option_survives_being_typed(option):
    recipe = Recipe.from_keys({option.key: json.loads(option.example)})
    assert recipe != Recipe()
    assert Recipe.from_text(str(recipe)) == recipe


def test_awkward_names_survive_being_typed():
    recipe = Recipe(roles={"-x = 'y'": "out", "--fill": "group"}, drop=("a b", ""), missing=(), separator="\t")
    assert Recipe.from_text(str(recipe)) == recipe


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trasnpose": True}, "not an option"),
        ({"skip": "two"}, "Write skip = 2"),
        ({"drop": "Paris"}, "no sample called"),
    ],
)
def test_a_wrong_keyword_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        analyse(format_csv([HEADER, *ROWS]), **keys)


def test_a_question_exits_with_its_options(tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n1,234;7\n2,511;3\n9,001;4")
    process = subprocess.run(
        [sys.executable, "-m", "flagpca", "fit", tmp_path / "a.csv"], capture_output=True, text=True
    )
    assert (process.returncode, process.stdout) == (1, "")
    assert "--decimal point" in process.stderr


def test_empty_cells_take_no_memory():
    text = "name,a,b" + "," * 50_000 + "\n" + "".join(f"s{index},{index % 11},{index % 7}\n" for index in range(4000))
    tracemalloc.start()
    shape, peak = analyse(text).rows.shape, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shape == (4000, 2)
    assert peak < 30e6
    with pytest.raises(InputError, match="Row 1 reaches column 50,003"):
        analyse(text.replace(",\n", ",x\n"))


def test_a_far_cell_is_refused_before_room_is_made_for_it(tmp_path):
    book = Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.active["ZZ900000"].number_format = "0.0"  # formatting alone does no harm
    book.save(tmp_path / "a.xlsx")
    assert_allclose(flagpca.analyse(tmp_path / "a.xlsx").rows, NUMBERS)
    book.active["ZZ900000"] = "x"
    book.save(tmp_path / "a.xlsx")

    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for rows, columns in ((1, 0), (899_998, None), (1, 701)):
        sheet.addElement(line := table.TableRow(numberrowsrepeated=rows))
        if columns != 0:
            line.addElement(table.TableCell(numbercolumnsrepeated=columns or 1))
        if columns is not None:
            line.addElement(table.TableCell(valuetype="float", value=1))
    document.spreadsheet.addElement(sheet)
    document.save(tmp_path / "a.ods")
    for name in ("a.xlsx", "a.ods"):
        with pytest.raises(InputError, match=r"stray cell.*row 900,000 and column 702"):
            flagpca.analyse(tmp_path / name)
