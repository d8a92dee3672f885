import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from statsmodels.multivariate.pca import PCA

from flagpca.chapters.geometry.checks import compute_checks
from flagpca.chapters.geometry.rotated import interpolate_rotation
from flagpca.chapters.geometry.sample import get_cloud, move_point
from tests.support.contents import FIGURES_BY_CHAPTER
from tests.support.words import NON_FINITE_PATTERN


def configure_cloud(lesson, **settings):
    lesson.set_texts("geometry", **settings)
    return get_cloud(lesson.state)


def test_the_example_is_the_published_one(lesson):
    data = configure_cloud(lesson)
    assert_allclose(data.singular_values, [32.29308, 18.2019, 6.70957], atol=1e-5)
    assert_allclose(data.points[36], [-3.51422, -2.84615, 0.49002], atol=1e-5)
    assert lesson.get_prose("geometry")["cloud-condition"] == "4.81"


@pytest.mark.parametrize("settings", [{}, {"seed": 7, "points": 10}, {"standardise": 1, "moved": "3,9,0,-9"}])
def test_matches_statsmodels_and_scipy(lesson, settings):
    data = configure_cloud(lesson, **settings)
    expected = PCA(data.points, standardize=False, demean=False, normalize=False)
    signs = np.sign(np.sum(expected.loadings.T * data.axes, axis=1))
    assert_allclose(data.axes.T, expected.loadings * signs, atol=1e-10)
    assert_allclose(data.scores, expected.factors * signs, atol=1e-10)
    left, values, right = scipy.linalg.svd(data.points, full_matrices=False)
    assert_allclose(np.abs(data.scores), np.abs(left * values), atol=1e-10)
    assert_allclose(data.truncate(2), (left * values)[:, :2] @ right[:2], atol=1e-10)


@pytest.mark.parametrize("covariance", ["3,2,0,3,1,1", "1,1,1,1,1,1", "2,1,0,2,0,0", "1e6,0,0,1,0,1e-3"])
@pytest.mark.parametrize(("points", "standardise"), [(10, 0), (500, 1)])
def test_the_decompositions_agree_and_every_figure_draws(lesson, covariance, points, standardise):
    data = configure_cloud(lesson, covariance=covariance, points=points, standardise=standardise)
    assert_allclose(data.axes @ data.axes.T, np.eye(3), atol=1e-12)
    for claim, (left, right) in compute_checks(data.points, np.linalg).items():
        assert np.abs(left - right).max() < 1e-9 * np.abs(left).max(), claim
    for figure in FIGURES_BY_CHAPTER["geometry"]:
        assert not NON_FINITE_PATTERN.search(lesson.get_scene(figure).description)


@pytest.mark.parametrize(
    ("covariance", "cause"), [("1,2,0,1,0,1", "semi-definite.*−1"), ("0,0,0,0,0,0", "no variance")]
)
def test_an_impossible_covariance_keeps_the_previous_one(lesson, covariance, cause):
    before = configure_cloud(lesson, seed=5)
    with pytest.raises(ValueError, match=cause):
        lesson.set_texts("geometry", covariance=covariance)
    assert (get_cloud(lesson.state).points == before.points).all()


def test_axes_do_not_flip_while_a_point_is_dragged_in_a_spiral(lesson):
    axes = configure_cloud(lesson).axes
    for angle in np.linspace(0, 4 * np.pi, 200):
        move_point(lesson.state, 36, 5 * angle * np.array([np.cos(angle), np.sin(angle), 0.2]))
        before, axes = axes, get_cloud(lesson.state).axes
        assert (np.sum(before * axes, axis=1) > 0).all()
    lesson.run(lesson.session.open_link(lesson.session.get_link()))
    assert_allclose(get_cloud(lesson.state).axes, axes)


@pytest.mark.parametrize("rotation", [*Rotation.random(5, 0), Rotation.identity()])
def test_interpolate_rotation_matches_scipy(rotation):
    assert_allclose(interpolate_rotation(rotation.as_matrix(), 0.3), (rotation**0.3).as_matrix(), atol=1e-12)


def test_a_reflection_is_shown_when_there_is_one(lesson):
    assert "+1" in lesson.get_scene("rotated").description
    configure_cloud(lesson, flip2=1)
    assert "upside down" in lesson.get_scene("rotated").description
