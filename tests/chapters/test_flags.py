import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.chapters.flags.selection import get_gallery
from flagpca.datasets.countries import PRESETS
from flagpca.drawing.marks import Box, Text
from flagpca.drawing.scene import WIDTHS
from flagpca.drawing.thumbnail_layout import resolve_overlaps
from flagpca.maths.reconstruction import Comparison, Reconstructor
from flagpca.samples.vectors import decode_flag
from tests.support import oracle
from tests.support.contents import FIGURES, IMAGES_ONLY


def load_vectors(flags, codes):
    return np.array([oracle.vectorize_image(flags[code]) for code in codes])


def count_overlaps(boxes):
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    return int(((low[:, None] < high - 1e-6) & (low < high[:, None] - 1e-6)).all(axis=2).sum()) - len(boxes)


def test_transparency_becomes_white(own_flags):
    assert decode_flag(own_flags["np"])[0, -1].tolist() == [255, 255, 255]


@pytest.mark.parametrize("content", [b"", b"<html>Blocked</html>"])
def test_what_is_no_image_is_refused(content, own_flags):
    for damaged in (content, own_flags["es"][:400]):
        with pytest.raises(ValueError, match="not an image"):
            decode_flag(damaged)


def test_a_run_of_random_sets_matches_scikit_learn(lesson, cdn_flags):
    random = np.random.default_rng(0)
    codes = list(PRESETS["eu"])
    for _ in range(6):
        codes = list(dict.fromkeys([*codes[random.integers(8) :], *random.choice(PRESETS["world"], 3)]))
        lesson.set_texts(flags=",".join(codes))
        oracle.assert_result(lesson.get_result("flags"), load_vectors(cdn_flags, codes))


@pytest.mark.parametrize("code", ["se", "in"])
def test_members_and_outsiders_are_rebuilt_as_scikit_learn_would(lesson, cdn_flags, code):
    lesson.load_chapter("flags")
    flags, rows, flag = (
        get_gallery(lesson.state),
        load_vectors(cdn_flags, PRESETS["eu"]),
        oracle.vectorize_image(cdn_flags[code]),
    )
    model, _ = oracle.fit_reference_pca(rows)
    scores, comparison = model.transform([flag])[0], Comparison(flags.solver, flag)
    assert_allclose(flags.project(flag), scores[:2])
    assert_allclose(comparison.compute_row_distances(), np.linalg.norm(rows - flag, axis=1), atol=1e-5)
    uncached, cached = Reconstructor(flags.solver), Reconstructor(flags.solver)
    assert not cached.cache_next_loadings()
    for count in (0, 2, 26):
        expected = model.mean_ + scores[:count] @ model.components_[:count]
        assert_allclose(uncached.reconstruct(comparison.scores[:count]), expected, atol=1e-9)
        assert_allclose(cached.reconstruct(comparison.scores[:count]), expected, atol=1e-5)
        assert_allclose(comparison.compute_rmse_curve()[count], np.sqrt(np.mean((flag - expected) ** 2)), atol=1e-7)


def test_the_prose_is_computed(lesson, cdn_flags):
    rows = load_vectors(cdn_flags, PRESETS["eu"])
    model, scores = oracle.fit_reference_pca(rows)
    errors = np.sqrt(np.mean((rows - model.mean_ - scores[:, :2] @ model.components_[:2]) ** 2, axis=1))
    prose = lesson.get_prose("flags")
    assert (prose["count"], prose["rank"]) == ("27", "26")
    assert prose["share-1"] == f"{model.explained_variance_ratio_[0]:.1%}"
    assert prose["fits"].endswith(f"({errors.max():.3f}).")
    assert "most negative is Cyprus–Portugal" in prose["extreme-pairs"]
    lesson.set_texts(flags="jp,bd,pw,br")
    assert not re.search("Cyprus|Belgium|Estonia", lesson.get_prose("flags")["extreme-pairs"])
    assert lesson.get_prose("flags")["rank"] == "3"


@pytest.mark.parametrize("width", WIDTHS.values())
@pytest.mark.parametrize("flags", ["eu", "world"])
def test_no_flag_hides_another_and_each_can_be_picked(lesson, flags, width):
    lesson.set_texts(flags=flags)
    scene = lesson.get_scene("map", width)
    assert len(scene.moving_pictures.boxes) == len(PRESETS[flags])
    assert count_overlaps(scene.moving_pictures.boxes) == 0
    for code, box in zip(PRESETS[flags], scene.moving_pictures.boxes, strict=True):
        scene.press(*Box(*box).centre)
        assert lesson.session.get_link()["pick"] == code


@pytest.mark.parametrize("seed", range(5))
def test_coinciding_points_are_spread_apart(seed):
    points = np.random.default_rng(seed).normal(200, 30, (20, 2)).repeat(4, axis=0)
    centres, is_placed = resolve_overlaps(points, (30, 20), Box(0, 0, 400, 400))
    assert is_placed.all()
    assert count_overlaps(np.c_[centres, np.tile((30, 20), (80, 1))]) == 0
    assert (centres[0] == points[0]).all()


@pytest.mark.parametrize("width", WIDTHS.values())
@pytest.mark.parametrize("figure", [name for name in FIGURES if name not in IMAGES_ONLY])
def test_every_figure_keeps_its_text_inside_and_describes_itself(lesson, figure, width):
    scene = lesson.get_scene(figure, width)
    for text in (mark for mark in scene.marks if isinstance(mark, Text)):
        assert 0 <= text.x <= scene.width, text
        assert 0 <= text.y <= scene.height, text
    assert len(scene.description) > 30
    heads, rows = scene.numbers()
    assert {len(row) for row in rows} == {len(heads)}
