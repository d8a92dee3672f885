import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from flagpca import fit
from flagpca.maths import linear_algebra
from flagpca.maths.solvers.subspace import compute_leading_components
from tests.support import oracle


@pytest.fixture(autouse=True, params=[True, False], ids=["blas", "blocks"])
def use_each_product_backend(request, monkeypatch):
    monkeypatch.setattr(linear_algebra, "HAS_BLAS", request.param)
    monkeypatch.setattr(linear_algebra, "BLOCK_COLUMNS", 16)


def make_random_rows(seed, shape=None):
    random = np.random.default_rng(seed)
    samples, features = shape or random.integers(3, 45, 2)
    return random.normal(size=(samples, features)) * random.uniform(0.2, 5, features) + random.normal(size=features)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_matches_scikit_learn(seed, standardize):
    rows = make_random_rows(seed)
    model, (expected, scores) = fit(rows, standardize=standardize), oracle.fit_reference_pca(rows, standardize)
    rank = min(len(rows) - 1, rows.shape[1])
    assert model.components.shape == (rank, rows.shape[1])
    assert_allclose(model.mean, rows.mean(axis=0), atol=1e-12)
    assert_allclose(model.explained_variance, expected.explained_variance_[:rank], rtol=1e-7)
    assert_allclose(model.explained_variance_ratio, expected.explained_variance_ratio_[:rank], rtol=1e-7)
    assert_allclose(model.components, expected.components_[:rank], atol=1e-7)
    assert_allclose(model.scores, scores[:, :rank], atol=1e-7)
    assert_allclose(model.transform(rows), model.scores, atol=1e-7)
    assert_allclose(model.inverse_transform(model.scores), rows, atol=1e-7)


@pytest.mark.parametrize("kept", [0, 1, 3])
def test_truncation_loses_the_dropped_singular_values(kept):
    rows = make_random_rows(1, (12, 30))
    model = fit(rows)
    lost = np.sum((rows - model.inverse_transform(model.scores[:, :kept])) ** 2)
    assert_allclose(lost, np.sum(scipy.linalg.svdvals(rows - rows.mean(axis=0))[kept:] ** 2))


@pytest.mark.parametrize("shape", [(30, 6), (6, 30)])
class TestAwkwardData:
    @pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int64, np.uint64, np.float32, bool])
    def test_any_number_type(self, shape, kind):
        rows = np.random.default_rng(0).integers(0, 2 if kind is bool else 256, shape).astype(kind)
        assert_allclose(fit(rows).explained_variance, fit(rows.astype(float)).explained_variance)

    @pytest.mark.parametrize("offset", [10**18, 1e15])
    def test_huge_offset(self, shape, offset):
        rows = np.random.default_rng(0).integers(0, 100, shape)
        assert_allclose(fit(rows + offset).scores, fit(rows).scores, atol=1e-9)

    @pytest.mark.parametrize("standardize", [False, True])
    @pytest.mark.parametrize("factor", [1e-200, 1e-30, 1e140])
    def test_tiny_and_huge_values(self, shape, factor, standardize):
        rows = make_random_rows(2, shape)
        scaled, plain = fit(rows * factor, standardize=standardize), fit(rows, standardize=standardize)
        assert_allclose(scaled.explained_variance_ratio, plain.explained_variance_ratio)
        assert_allclose(scaled.components, plain.components, atol=1e-9)

    def test_very_different_scales(self, shape):
        rows = make_random_rows(3, shape) * np.r_[1e7, np.full(shape[1] - 1, 1e-3)]
        expected = scipy.linalg.svdvals(rows - rows.mean(axis=0))[: min(shape[0] - 1, shape[1])]
        assert_allclose(fit(rows).singular_values, expected, rtol=1e-5)

    @pytest.mark.parametrize("offset", [0, 1e4, 1e9])
    def test_rank_deficient(self, shape, offset):
        rows = make_random_rows(4, (shape[0], 2)) @ make_random_rows(5, (2, shape[1])) + offset
        assert fit(rows).scores.shape == (shape[0], 2)

    @pytest.mark.parametrize("standardize", [False, True])
    def test_repeated_rows_and_constant_columns(self, shape, standardize):
        rows = np.repeat(make_random_rows(6, shape), 2, axis=0)
        model = fit(np.c_[rows, np.full(len(rows), 0.1)], standardize=standardize)
        assert model.rank == min(shape[0] - 1, shape[1])
        assert_allclose(model.scores, oracle.fit_reference_pca(rows, standardize)[1][:, : model.rank], atol=1e-8)


def test_tied_signs_follow_a_fixed_rule():
    for rows in ([[1, -1], [-1, 1], [0, 0]], [[-1, 1], [1, -1]]):
        assert_allclose(fit(rows).components, [[0.5**0.5, -(0.5**0.5)]])


def test_the_input_is_neither_changed_nor_kept():
    rows = make_random_rows(7)
    copy = rows.copy()
    model = fit(rows, standardize=True)
    assert (rows == copy).all()
    rows[:] = 0
    assert_allclose(model.scores, fit(copy, standardize=True).scores)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2, 3]], "two samples"),
        ([[0.1, 2]] * 3, "no variance"),
        ([[1, np.nan], [2, 3]], "NaN"),
        ([[1, 2], [np.inf, 3]], "infinity"),
        (np.ma.masked_equal([[1, 2], [3, -99]], -99), "NaN"),
        ([1, 2, 3], "2D"),
        ([[1, 2], [3]], "one length"),
        ([["a", "b"], ["c", "d"]], "real numbers"),
        ([[1j, 2], [3, 4]], "real numbers"),
    ],
)
def test_bad_input_names_its_cause(rows, cause):
    with pytest.raises(ValueError, match=cause):
        fit(rows)


def test_transforms_check_their_shapes():
    model = fit(make_random_rows(8, (5, 3)))
    with pytest.raises(ValueError, match="3 features"):
        model.transform([[1, 2]])
    with pytest.raises(ValueError, match="3 components"):
        model.inverse_transform([[1, 2, 3, 4]])


@pytest.mark.parametrize("unit", [1.0, 1 / 256])
@pytest.mark.parametrize("seed", range(6))
def test_bytes_are_multiplied_exactly(seed, unit, monkeypatch):
    monkeypatch.setattr(linear_algebra, "BLOCK_COLUMNS", 1024)
    pixels = np.random.default_rng(seed).integers(0, 256, (5 + seed, 2500), np.uint8)
    pixels[:2] = 255
    assert (linear_algebra.compute_gram(pixels) == pixels.astype(int) @ pixels.T.astype(int)).all()
    rows = pixels * unit
    rows[-1, -1] = [0, 256, -1, 0.5, 1e6, 255][seed] * unit
    expected = oracle.fit_reference_pca(rows)[0].explained_variance_[: len(rows) - 2]
    assert_allclose(fit(rows).explained_variance, expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_leading_components_match_the_whole_decomposition(seed):
    random = np.random.default_rng(seed)
    rows = 128 + (random.normal(size=(150, 30)) / np.arange(1, 31)) @ random.normal(0, 25, (30, 200))
    rows = rows.clip(0, 255).astype(np.uint8)
    (ratios, scores, loadings), (model, expected) = (
        compute_leading_components(rows, 2, 40),
        oracle.fit_reference_pca(rows),
    )
    assert_allclose(ratios, model.explained_variance_ratio_[:2])
    assert_allclose(scores, expected[:, :2], atol=1e-5)
    assert_allclose(loadings, model.components_[:2], atol=1e-8)


def test_leading_components_are_exact_or_absent():
    noise = np.random.default_rng(0).integers(0, 256, (150, 200), np.uint8)
    assert compute_leading_components(noise, 2, 5) is None
    assert compute_leading_components(noise[[0, 1] * 50], 2, 20) is None
    assert compute_leading_components(noise[[0] * 100], 2, 20) is None


@pytest.mark.filterwarnings("error")
def test_a_huge_constant_hides_no_component():
    rows = make_random_rows(9, (20, 3))
    assert_allclose(fit(np.c_[rows, np.full(20, 1e300)]).scores, oracle.fit_reference_pca(rows)[1], atol=1e-9)
