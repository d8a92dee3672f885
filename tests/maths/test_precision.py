"""The rank of data that was stored in narrow floats."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from flagpca import fit

pytestmark = pytest.mark.parametrize("standardize", [False, True])
SHAPES = [(5, 4), (30, 6), (6, 30), (60, 60), (5000, 8), (8, 5000)]


def make_factors(shape, rank, seed):
    random = np.random.default_rng(seed)
    return random.normal(size=(shape[0], rank)), random.normal(size=(rank, shape[1]))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("kind", "unit", "offset"),
    [
        *[(np.float32, 1, offset) for offset in (0, 100, 1e4)],
        *[(np.float32, unit, 0) for unit in (1e-30, 1e30)],
        *[(np.float16, unit, offset) for unit, offset in ((1, 0), (1, 10), (1e-5, 0))],
    ],
)
def test_rank_two_stays_two(shape, kind, unit, offset, standardize):
    for seed in range(5):
        left, right = make_factors(shape, 2, seed)
        offsets = offset * np.linspace(-1, 1, shape[1])
        stored = (left * unit @ right + offsets).astype(kind)
        computed = (left * unit).astype(kind) @ right.astype(kind) + offsets.astype(kind)
        assert fit(stored, standardize=standardize).rank == fit(computed, standardize=standardize).rank == 2


@pytest.mark.parametrize("shape", SHAPES[1:])
@pytest.mark.parametrize(("kind", "small", "offset"), [("f4", 5e-6, 0), ("f4", 1e-3, 1000), ("f2", 3e-2, 0)])
def test_a_real_small_component_survives(shape, kind, small, offset, standardize):
    left, right = make_factors(shape, 3, 1)
    rows = left * [1, 1, small] @ right + offset
    model, exact = fit(rows.astype(kind), standardize=standardize), fit(rows, standardize=standardize)
    assert_allclose(model.singular_values, exact.singular_values, rtol=0.1)


def test_a_small_column_is_not_taken_for_the_rounding_of_a_large_one(standardize):
    rows = (make_factors((50, 3), 3, 2)[0] * [1e5, 1, 1e-5] + [1e7, 0, 0]).astype(np.float32)
    centred = rows - rows.mean(axis=0, dtype=float)
    expected = scipy.linalg.svdvals(centred / centred.std(axis=0, ddof=1) if standardize else centred)
    assert_allclose(fit(rows, standardize=standardize).singular_values, expected, rtol=1e-5)


def test_a_column_that_is_constant_but_for_rounding_adds_nothing(standardize):
    rows = make_factors((50, 3), 3, 3)[0].astype(np.float32)
    rows[:, 2] = np.where(rows[:, 2] > 0, np.float32(0.3), np.nextafter(np.float32(0.3), np.float32(1)))
    assert fit(rows, standardize=standardize).rank == 2


@pytest.mark.parametrize(
    "wrap",
    [
        list,
        np.ma.asarray,
        pd.DataFrame,
        lambda rows: rows.astype(">f4"),
        lambda rows: pd.DataFrame(rows).astype("Float32"),
        lambda rows: pd.DataFrame(rows).assign(constant=1.5, count=2),
    ],
)
def test_the_precision_is_known_in_any_container(wrap, standardize):
    rows = np.matmul(*make_factors((30, 6), 2, 4)).astype(np.float32)
    assert fit(wrap(rows), standardize=standardize).rank == 2
