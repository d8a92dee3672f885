import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from flagpca import fit
from tests.support import oracle

FRAME = pd.DataFrame(np.random.default_rng(0).integers(0, 50, (9, 3)), columns=["mass", "width", "age"])
SCORES = oracle.fit_reference_pca(FRAME, standardize=True)[1]


@pytest.mark.parametrize(
    "names", [FRAME.columns, range(3), [1.5, np.nan, 0], pd.MultiIndex.from_product([["a"], [1, 2, 3]])]
)
def test_columns_are_matched_by_name(names):
    frame = FRAME.set_axis(names, axis=1)
    model = pickle.loads(pickle.dumps(fit(frame, standardize=True)))
    assert_allclose(model.transform(frame.iloc[:, [2, 0, 1]]), SCORES)


def test_without_names_on_both_sides_columns_are_taken_in_order():
    named, plain = fit(FRAME, standardize=True), fit(FRAME.to_numpy(), standardize=True)
    assert (named.variables, plain.variables) == (("mass", "width", "age"), None)
    assert_allclose(named.transform(FRAME.to_numpy()), SCORES)
    assert_allclose(plain.transform(FRAME), SCORES)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (FRAME[["mass", "age"]], "Missing: “width”"),
        (FRAME.assign(species="owl"), "Not in the model: “species”"),
        (FRAME.rename(columns={"age": "Age"}), "Missing: “age”. Not in the model: “Age”"),
        (FRAME[["mass", "width", "age", "mass"]], "Repeated.*“mass”"),
        (FRAME.assign(**dict.fromkeys("abcdefg", 1)), "“e” and 2 more"),
    ],
)
def test_other_columns_are_refused_by_name(frame, cause):
    with pytest.raises(ValueError, match=cause):
        fit(FRAME).transform(frame)


def test_repeated_names_must_come_in_the_fitted_order():
    frame = FRAME.set_axis(["a", "a", "b"], axis=1)
    model = fit(frame, standardize=True)
    assert_allclose(model.transform(frame), SCORES)
    with pytest.raises(ValueError, match=r"Repeated.*“a”"):
        model.transform(frame.iloc[:, ::-1])


@pytest.mark.parametrize("kind", ["Int64", "Float64", object, {"mass": "UInt8", "age": "Float32"}])
def test_nullable_columns_without_gaps_are_numbers(kind):
    assert_allclose(fit(FRAME.astype(kind), standardize=True).scores, SCORES)


def test_columns_may_have_the_names_of_attributes():
    frame = FRAME.set_axis(["mask", "column_names", "columns"], axis=1)
    assert_allclose(fit(frame, standardize=True).transform(frame.iloc[:, ::-1]), SCORES)


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pd.array([1, None, *range(7)], "Int64"), "missing value.*row 1"),
        (pd.array([True, None, *[False] * 7], "boolean"), "missing value.*row 1"),
        ([1, 2, np.nan, *range(6)], "missing value.*row 2"),
        ([np.inf, *range(8)], "infinity"),
        ("owl", "text"),
        (list("123456789"), "text"),
        (pd.Categorical(list("abcabcabc")), "text"),
        (pd.date_range("2020-01-01", periods=9), "Timestamp"),
    ],
)
def test_a_bad_column_is_named(column, cause):
    for function in (fit, fit(FRAME).transform):
        with pytest.raises(ValueError, match=f"{cause}.*“width”"):
            function(FRAME.assign(width=column))


def test_pandas_is_not_imported():
    code = "import sys, flagpca; flagpca.fit([[1, 2], [3, 5]]).transform([[0, 0]]); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
