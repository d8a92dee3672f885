"""A new format is one registration, after which every step of the pipeline applies to it."""

import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.analysis.upload import Upload
from flagpca.errors import InputError
from flagpca.readers import registry
from flagpca.readers.protocol import Reader, Reading
from flagpca.readers.sources import Source
from flagpca.readers.tables import containers
from flagpca.readers.tables.cells import CELL_BREAK, Cells
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples
from tests.support import oracle

VALUES = np.random.default_rng(0).normal(size=(8, 3)).round(3)
LABELS = list("abcdefgh")
SHEET = Source.from_bytes("sheet.csv", b"name,site\na,x\nb,x\nc,x\nd,x\ne,y\nf,y\ng,y\nh,y\n")


def read_json_records(source, recipe):
    records = json.loads(source.read_all())
    rows = [records[0].keys(), *(record.values() for record in records)]
    return Cells([CELL_BREAK.join(map(str, row)) for row in rows], np.arange(1, len(rows) + 1), recipe)


class SpectrumReader(Reader):
    """Reads one sample from each file."""

    @staticmethod
    def select_sources(sources, recipe):
        return [source for source in sources if source.suffix == ".spectrum"]

    def read(self, files, recipe, sheet_columns):
        values = np.array([np.frombuffer(source.read_all()) for source in self.sources])
        labels = [source.name.removesuffix(source.suffix) for source in self.sources]
        return Reading(
            "spectra", Samples.from_file(values, labels, variables=["p", "q", "r"], label_column="f"), recipe
        )


def create_json_sources():
    records = [dict(zip(("name", "p", "q", "r"), row, strict=True)) for row in zip(LABELS, *VALUES.T, strict=True)]
    return [Source.from_bytes("data.json", json.dumps(records).encode())]


def create_spectrum_sources():
    return [Source.from_bytes(f"{label}.spectrum", row.tobytes()) for label, row in zip(LABELS, VALUES, strict=True)]


@pytest.fixture(autouse=True)
def registered_formats(monkeypatch):
    container = containers.Container((".json",), (), read_json_records)
    monkeypatch.setattr(containers, "CONTAINERS", [*containers.CONTAINERS, container])
    monkeypatch.setattr(registry, "READERS", [SpectrumReader, *registry.READERS])


@pytest.mark.parametrize("create_sources", [create_json_sources, create_spectrum_sources])
def test_registered_format_is_joined_selected_fitted_and_flipped(create_sources):
    recipe = Recipe(samples="sheet.csv", drop=("a",), project=("h",), flip=("1",), standardize=True)
    analysis = Upload([*create_sources(), SHEET]).analyse(recipe)
    assert analysis.labels == LABELS[1:7]
    assert analysis.groups == list("xxxyyy")
    assert analysis.projected["labels"] == ["h"]
    assert_allclose(analysis.scores, oracle.fit_reference_pca(VALUES[1:7], True)[1] * [-1, 1, 1], atol=1e-9)
    assert analysis.dataset.notes[-1].code == "analysis.projected_samples"


def test_reader_is_reused_for_a_second_recipe():
    upload = Upload(create_spectrum_sources())
    upload.analyse(Recipe())
    reader = upload.reader
    upload.analyse(Recipe(drop=("a",)))
    assert isinstance(reader, SpectrumReader)
    assert upload.reader is reader


def test_reader_refuses_genotype_options_by_default():
    with pytest.raises(InputError, match="for files of genotypes"):
        Upload(create_spectrum_sources()).analyse(Recipe(maf="0.1"))


def test_table_backend_imports_no_reader():
    program = "import sys, flagpca.analysis.pipeline, flagpca.analysis.tables; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in modules if name.startswith("flagpca.") and name.endswith(".reader")] == []
