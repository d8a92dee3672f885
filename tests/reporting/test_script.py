"""The downloaded script, where the mathematics leaves a choice."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.analysis.pipeline import run_pipeline
from flagpca.analysis.tables import TableBackend
from flagpca.readers.protocol import Reading
from flagpca.recipe.recipe import Recipe
from flagpca.reporting.exports import export
from flagpca.samples.naming import NameIndex
from flagpca.samples.samples import Samples

FACTORIAL = np.array(list(product([0.1, 0.7], repeat=3)))
TABLES = {
    "two variables": lambda rows: rows[:, :2],
    "two variables with an offset": lambda rows: rows[:, :2] + 1.7e9,
    "two samples": lambda rows: rows[:2, :4],
    "shares of a whole": lambda rows: np.c_[rows[:, 0], 1 - rows[:, 0]],
    "each variable and its negative": lambda rows: np.c_[rows, -rows],
    "mirrored samples": lambda rows: np.r_[rows, rows[:, ::-1]],
    "a constant": lambda rows: np.c_[rows[:, :2], np.full(len(rows), 0.1)],
    "a constant but for rounding": lambda rows: np.c_[rows[:, :2], np.resize([0.3, 0.1 + 0.2], len(rows))],
    "uncorrelated": lambda rows: FACTORIAL[:, :2] + rows[0, :2],
    "a balanced design": lambda rows: FACTORIAL[:, [0, 1, 2, 1, 0]] + rows[0],
    "indicators": lambda rows: np.eye(6, 9) * rows[0, 0],
}


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("table", TABLES)
def test_the_script_breaks_ties_as_the_model_does(table, standardize, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(10):
        rows = TABLES[table](np.random.default_rng(seed).normal(size=(12, 5)))
        labels = list(map(str, range(len(rows))))
        samples = Samples(
            rows, labels, NameIndex(labels, "sample"), np.arange(len(rows)), list(map(str, range(len(rows.T))))
        )
        analysis, namespace = run_pipeline(TableBackend(Reading("", samples, Recipe(standardize=standardize)))), {}
        Path("data.csv").write_bytes(export(analysis, "data.csv"))
        exec(export(analysis, "reproduce.py").partition(b"# Parallel analysis")[0], namespace)
        assert_allclose(namespace["loadings"], analysis.model.components, atol=1e-8)
        assert_allclose(namespace["scores"], analysis.model.scores, atol=1e-8)
