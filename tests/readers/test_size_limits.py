"""An oversized table is refused while it is read. The limits are scaled down, to keep the files small."""

import gzip
from contextlib import nullcontext
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

from flagpca.analysis.upload import Upload
from flagpca.errors import InputError
from flagpca.readers import sources
from flagpca.readers.sources import Source
from flagpca.readers.tables import limits, sheet_bounds, text_size
from flagpca.readers.tables.text_size import read_within_limits
from flagpca.recipe.recipe import Recipe
from tests.support.tables import analyse, create_labelled_csv, encode_ods, encode_xlsx

TOO_MANY_CELLS = "has more than .* million cells"
TALL = b"a,b\n" + b"1,2\n3,5\n" * 50_000


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 6000)
    monkeypatch.setattr(limits, "MAX_SHORT_SIDE", 50)
    monkeypatch.setattr(sources, "CHUNK_SIZE", 2048)
    monkeypatch.setattr(text_size, "CHUNK_SIZE", 2048)
    monkeypatch.setattr(text_size, "MAX_BLANK_LINES", 5000)
    monkeypatch.setattr(sheet_bounds, "MIN_COUNTED_BYTES", 0)


OVERSIZED = {
    "tall": (TALL, TOO_MANY_CELLS),
    "one column": (b"1\n" * 200_000, TOO_MANY_CELLS),
    "words": (b"ab;cd\r\n" * 100_000, TOO_MANY_CELLS),
    "carriage returns": (b"1\t2\r" * 100_000, TOO_MANY_CELLS),
    "UTF-16": (TALL.decode().encode("utf-16"), TOO_MANY_CELLS),
    "wide": ((b"1 " * 2000 + b"\n") * 100, TOO_MANY_CELLS),
    "one line": (b"1," * 200_000, TOO_MANY_CELLS),
    "square": ((b"1," * 60 + b"\n") * 5000, "shorter side may be at most 50"),
    "one cell": (b"a,b\n1," + b"x" * 400_000, "line 2 has over .* without a new cell"),
    "blank lines": (b"a,b\n1,2\n" + b"\n" * 400_000, "more than 5,000 blank lines"),
    "empty cells": (b"a,b\n1,2\n" + b",,\r\n" * 100_000, "more than 5,000 blank lines"),
}


@pytest.mark.parametrize(("content", "message"), OVERSIZED.values(), ids=OVERSIZED)
def test_reading_stops_early(content, message):
    stream = BytesIO(content)
    with pytest.raises(InputError, match=message):
        read_within_limits(Source("table.csv", None, lambda: nullcontext(stream)), None)
    assert stream.tell() < len(content) / 10


@pytest.mark.parametrize("seed", range(40))
def test_table_at_the_limit_is_read_whole(seed):
    random = np.random.default_rng(seed)
    shape = [(3000, 2), (6000, 1), (600, 10), (120, 50), (50, 120), (3, 2000)][seed % 6]
    separator, newline = random.choice([",", ";", "\t", " "]), random.choice(["\n", "\r\n", "\n\n"])
    label, padding = random.choice(["s{}", "{}", '"s{}"']), str(separator) * int(random.choice([0, 5]))
    rows = [["id", *(f"v{index}" for index in range(shape[1]))]]
    rows += [[label.format(index), *map(str, row)] for index, row in enumerate(random.normal(size=shape).round(2))]
    content = "".join(separator.join(row) + padding + newline for row in rows).encode(
        random.choice(["utf-8", "utf-16"])
    )
    assert read_within_limits(Source.from_bytes("table.csv", content), None) == content


def test_containers_are_refused():
    with ZipFile(archive := BytesIO(), "w") as zipped:
        zipped.writestr("table.csv", TALL)
    rows = [[1.5] * 20] * 400
    files = {
        "a.csv.gz": gzip.compress(TALL),
        "a.zip": archive.getvalue(),
        "a.xlsx": encode_xlsx(rows),
        "a.ods": encode_ods(rows),
    }
    for name, content in files.items():
        with pytest.raises(InputError, match=TOO_MANY_CELLS):
            analyse(content, name)


@pytest.mark.parametrize("option", ["samples", "project_file"])
def test_second_file_is_refused(option):
    files = [Source.from_bytes("table.csv", create_labelled_csv("abcd").encode()), Source.from_bytes("tall.csv", TALL)]
    with pytest.raises(InputError, match=f"“tall.csv” {TOO_MANY_CELLS}"):
        Upload(files).analyse(Recipe(**{option: "tall.csv"}))
