"""Random tables, saved in random ways, come back whole. Random damage gets a result or a message, never a crash."""

import csv
import gzip
import io

import numpy as np
import pytest

from flagpca.errors import InputError
from flagpca.readers.tables import grid
from flagpca.recipe.recipe import Recipe
from tests.readers.test_inference import KINDS
from tests.support.tables import analyse, encode_ods, encode_xlsx

WORDS = ["Åse", "O'Neil", 'the "big" one', "a, b", "x; y", "Plot 7", "<b>", "NA", "Total", "café"]


def make_random_table(random):
    n, d = random.integers(6, 40), random.integers(3, 9)
    numbers = ((random.normal(size=(n, d)) + random.uniform(0, 5, d)) * 10.0 ** random.integers(0, 5, d)).round(2)
    labels = [f"{random.choice(WORDS)} {chr(97 + index % 26)}{index // 26 or ''}" for index in range(n)]
    return numbers, labels, [f"size {letter}" for letter in "abcdefgh"[:d]]


def save_in_random_dialect(random, numbers, labels, variables):
    def pick(*ways):
        return ways[random.integers(len(ways))]

    marks = pick(("", "."), ("", ","), (",", "."), (".", ","), ("\u00a0", ","), ("'", "."))
    rows = [[label, *row] for label, row in zip(labels, numbers.tolist(), strict=True)]
    rows = [[pick("name", "", "Sample"), *variables], *pick([], [["", *["(mg)"] * len(variables)]]), *rows]
    rows += pick([], [[pick("Total", "", "Razem"), *numbers.sum(axis=0).round(2).tolist()]])
    rows = [*pick([], [["Field notes, May"], []]), *rows, *pick([], [[], ["Source: our own"]])]
    if (container := pick("csv", "csv", "csv", "csv.gz", "xlsx", "ods")) in ("xlsx", "ods"):
        return (encode_xlsx if container == "xlsx" else encode_ods)(rows), f"table.{container}"

    def write(cell):
        return f"{cell:,.2f}".translate({44: marks[0], 46: marks[1]}) if isinstance(cell, float) else cell

    style = {"delimiter": pick(",", ";", "\t", "|"), "quoting": pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)}
    before, after = pick([], [""]), pick([], [""], [""] * 9)
    writer = csv.writer(file := io.StringIO(), lineterminator=pick("\n", "\r\n", "\r"), **style)
    writer.writerows([*before, *map(write, row), *after] for row in rows)
    content = file.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16"))
    return gzip.compress(content) if container == "csv.gz" else content, f"table.{container}"


@pytest.mark.parametrize("seed", range(120))
def test_a_table_comes_back_however_it_was_saved(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(grid, "BLOCK_CELLS", int(random.choice([20, 100_000])))  # small blocks reach numpy's reader
    numbers, labels, variables = make_random_table(random)
    analysis = analyse(*save_in_random_dialect(random, numbers, labels, variables))
    assert (analysis.labels, analysis.variables) == (labels, variables)
    assert (analysis.rows == numbers).all()


PIECES = [
    *b'\n,;\t ".-#0',
    b"\n\n",
    b"1e999",
    b"NA",
    b"\xff",
    b"\x01",
    b"-999",
    b"1,234",
    b"Total",
    b"1e308",
    b"\xd9\xa3",
]
OPTIONS = ["--transpose", "--no-header", "--header", "--header-rows 3", "--header-rows 999", "--skip 2", "--skip 999"]
OPTIONS += [
    "--fill",
    "--decimal comma",
    "--label '#2'",
    "--variable '#1'",
    "--group '#1'",
    "--drop '#1'",
    "--keep '#2'",
]
OPTIONS += ["--yes"] * 9 + ["--pivot '#2'", "--values '#3'", "--likert", "--below-limit half", "--table 2"]
OPTIONS += ["--separator space", "--separator 5", "--encoding utf-16", "--encoding hex", "--missing 0", "--row-names"]


def corrupt_bytes(random, content):
    content = bytearray(content[: random.choice([30, 90, 400, len(content)])])
    for _ in range(random.choice([1, 3, 20])):
        index, piece = random.integers(len(content) + 1), PIECES[random.integers(len(PIECES))]
        content[index : index + random.integers(6)] = bytes([piece]) if isinstance(piece, int) else piece
    return bytes(content)


def assert_a_result_or_our_own_message(content, name, options):
    try:
        analysis = analyse(content, name, Recipe.from_text(options))
    except InputError as error:
        frames = pytest.ExceptionInfo.from_exception(error).traceback
        assert "raise" in str(frames[-1].statement), (content, options)
        assert "flagpca" in frames[-1].path.parts, (content, options)
    else:
        assert np.isfinite(analysis.scores).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_damaged_tables_never_crash(seed):
    random, texts = np.random.default_rng(seed), [text for text, _ in KINDS.values()]
    for _ in range(25):
        options = " ".join(random.choice(OPTIONS, random.integers(3)))
        assert_a_result_or_our_own_message(corrupt_bytes(random, random.choice(texts).encode()), "table.csv", options)
    content, name = save_in_random_dialect(random, *make_random_table(random))
    assert_a_result_or_our_own_message(corrupt_bytes(random, content), name, "")
