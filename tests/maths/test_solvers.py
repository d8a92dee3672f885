"""Every solver against the textbook PCA, and the textbook PCA against scikit-learn."""

import copy
import pickle
import tracemalloc
from itertools import product

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from flagpca import Model, fit
from flagpca.maths import linear_algebra
from flagpca.maths.centring import centre
from flagpca.maths.pca import textbook_pca
from flagpca.maths.solvers import dense
from flagpca.maths.solvers.subspace import compute_leading_components
from flagpca.maths.solvers.uint8 import Uint8Solver
from tests.support import oracle

SOLVERS = ["solve_covariance", "solve_gram", "solve_svd", "uint8"]
SHAPES = [(40, 7), (7, 40), (12, 12), (120, 130)]
FACTORIAL = np.array(list(product([0, 9], repeat=3)), np.uint8)


@pytest.fixture(autouse=True, params=[True, False], ids=["blas", "blocks"])
def use_each_product_backend(request, monkeypatch):
    monkeypatch.setattr(linear_algebra, "HAS_BLAS", request.param)
    monkeypatch.setattr(dense, "QR_ROWS", 8)


def make_random_bytes(shape, seed=0):
    random = np.random.default_rng(seed)
    patterns = random.normal(size=(shape[0], 3)) * [25, 15, 8] @ random.normal(size=(3, shape[1]))
    return (128 + patterns + random.normal(0, 5, shape)).clip(0, 255).astype(np.uint8)


def centre_rows(rows, standardize=False):
    return centre(rows, np.zeros(rows.shape[1]), None, standardize)


def fit_with_solver(name, rows, standardize=False):
    data = centre_rows(rows, standardize)
    solver = Uint8Solver(rows, 1, linear_algebra.compute_gram(rows)) if name == "uint8" else getattr(dense, name)(data)
    return Model(data.mean, data.scale, len(rows), solver)


def assert_textbook(model, rows, standardize=False):
    variances, scores, loadings = textbook_pca(rows, standardize)
    rank = min(len(rows) - 1, rows.shape[1])
    assert_allclose(model.explained_variance, variances[:rank], rtol=1e-7)
    assert_allclose(model.scores, scores[:, :rank], atol=1e-7)
    assert_allclose(model.components, loadings[:rank], atol=1e-7)
    assert_allclose(model.transform(rows), model.scores, atol=1e-7)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_textbook_matches_scikit_learn(standardize):
    rows = make_random_bytes((40, 7))
    (variances, scores, loadings), (model, expected) = (
        textbook_pca(rows, standardize),
        oracle.fit_reference_pca(rows, standardize),
    )
    assert_allclose(variances, model.explained_variance_)
    assert_allclose(scores, expected, atol=1e-9)
    assert_allclose(loadings, model.components_, atol=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("name", "standardize"), [*product(SOLVERS, [False]), *product(SOLVERS[:3], [True])])
def test_each_solver_matches_the_textbook(name, standardize, shape):
    rows = make_random_bytes(shape)
    assert_textbook(fit_with_solver(name, rows, standardize), rows, standardize)


def test_the_leading_components_match_the_textbook():
    rows = make_random_bytes((120, 130))
    (ratios, scores, loadings), (variances, *expected) = compute_leading_components(rows, 2, 30), textbook_pca(rows)
    assert_allclose(ratios, variances[:2] / variances.sum())
    assert_allclose(scores, expected[0][:, :2], atol=1e-5)
    assert_allclose(loadings, expected[1][:2], atol=1e-8)


def test_the_shape_chooses_the_solver():
    tall, wide = make_random_bytes((40, 7)), make_random_bytes((7, 40))
    for rows, solver in ((tall, dense.RightSVD), (wide / 1, dense.LeftSVD), (wide, Uint8Solver)):
        assert isinstance(fit(rows)._solver, solver)
        assert_textbook(fit(rows), rows)


def test_a_model_copies_uint8_input():
    rows = make_random_bytes((7, 40))
    model = fit(input_rows := rows.copy())
    input_rows[:] = 0
    assert_textbook(model, rows)


def test_a_component_that_squaring_would_lose_goes_to_the_svd():
    data = centre_rows(make_random_bytes((40, 3)) * [1, 1, 1e-8])
    assert dense.solve_covariance(data) is None
    assert dense.solve_gram(data) is None
    assert_allclose(fit(data.rows).singular_values, scipy.linalg.svdvals(data.rows), rtol=1e-6)


@pytest.mark.parametrize("rows", [FACTORIAL, FACTORIAL[:, [0, 1, 2, 2, 1, 0]], np.eye(6, 9, dtype=np.uint8)])
def test_solvers_agree_on_components_of_equal_variance(rows):
    first, *others = (fit_with_solver(name, rows) for name in SOLVERS)
    assert_allclose(first.inverse_transform(first.scores), rows, atol=1e-9)
    for model in others:
        assert_allclose(model.leading(1)[0], first.scores[:, :1], atol=1e-9)
        assert_allclose(model.components, first.components, atol=1e-9)
        assert_allclose(model.scores, first.scores, atol=1e-9)


def test_uncorrelated_variables_of_equal_variance_are_their_own_components():
    assert_allclose(fit(FACTORIAL * [0.1, 7, 3.3], standardize=True).components, np.eye(3), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_scores_read_late_have_the_signs_of_loadings_read_early(seed):
    rows = make_random_bytes((120, 130), seed)
    model = fit_with_solver("uint8", rows)
    for count in (1, 2, 5):
        model.compute_loadings(count)
    assert_textbook(model, rows)


@pytest.mark.parametrize("duplicate", [lambda model: pickle.loads(pickle.dumps(model)), copy.deepcopy, copy.copy])
@pytest.mark.parametrize(
    "read",
    [lambda model: None, lambda model: model.compute_loadings(2), lambda model: model.leading(1), Model.scores.fget],
)
@pytest.mark.parametrize("name", SOLVERS)
def test_a_model_can_be_copied_at_any_stage(name, read, duplicate):
    rows = make_random_bytes((101, 20))
    model = fit_with_solver(name, rows)
    read(model)
    assert_textbook(duplicate(model), rows)
    assert_textbook(model, rows)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("last", ["free", "constant", "nearly a total"])
def test_a_tall_fit_makes_one_copy(order, last, monkeypatch):
    monkeypatch.setattr(linear_algebra, "HAS_BLAS", True)
    monkeypatch.setattr(dense, "QR_ROWS", 256)
    rows = np.random.default_rng(0).normal(size=(10_000, 50)).copy(order)
    rows[:, -1] = {"free": rows[:, -1], "constant": 3, "nearly a total": rows[:, :-1].sum(axis=1).round(6)}[last]
    tracemalloc.start()
    fit(rows, standardize=True).leading(10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * rows.nbytes  # the ten scores are 0.2
