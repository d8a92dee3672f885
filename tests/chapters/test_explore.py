import gc
import weakref

import numpy as np
import pytest

from flagpca.chapters.explore import brushes
from flagpca.chapters.flags.selection import get_gallery
from flagpca.datasets import countries
from flagpca.drawing.transitions import interpolate_scene
from flagpca.maths.reconstruction import Reconstructor
from tests.support import oracle
from tests.support.contents import FIGURES_BY_CHAPTER
from tests.support.words import NON_FINITE_PATTERN

PICTURE_FIGURES = FIGURES_BY_CHAPTER["flags"] + FIGURES_BY_CHAPTER["explore"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("uk", "gb"), ("USA", "us"), ("Czech Republic", "cz"), ("cote d'ivoire", "ci"), ("ÅLAND", "ax"),
        ("NA", "na"), ("scotland", "gb-sct"), ("GB-WLS", "gb-wls"), ("St. Lucia", "lc"), ("the gambia", "gm"),
        ("niger", "ne"), ("Turkey", "tr"), ("swi", "ch"), ("Trinidad & Tobago", "tt"),
    ],
)  # fmt: skip
def test_search(text, code):
    assert countries.search_codes(text)[0] == code


def test_every_name_finds_its_own_flag_and_the_continents_make_the_world():
    assert all(countries.find_code(country.name) == code for code, country in countries.COUNTRIES.items())
    continents = [countries.PRESETS[region.lower().replace(" ", "-")] for region in countries.REGIONS]
    assert sorted(code for codes in continents for code in codes) == sorted(countries.PRESETS["world"])


@pytest.mark.parametrize("flags", ["fr,de,jp", "no,sj,bv,se,dk", *countries.PRESETS])
def test_every_figure_draws_any_set(lesson, flags):
    lesson.set_texts(flags=flags, x=9, y=10)
    lesson.set_texts("explore", k=2000, **{"from": 2000})
    for figure in PICTURE_FIGURES:
        assert not NON_FINITE_PATTERN.search(lesson.get_scene(figure, 340).description)
    assert "exact" in lesson.get_scene("rank").description


def test_identical_flags_count_once_and_can_each_be_reached(lesson, cdn_flags, monkeypatch):
    for code in ("mf", "re"):
        monkeypatch.setitem(cdn_flags, code, cdn_flags["fr"])
    lesson.set_texts(flags="fr,mf,re,de,jp")
    assert lesson.get_prose("flags")["rank"] == "2"
    reached = {lesson.get_scene("map").key("ArrowRight").text.split("\n")[0] for _ in range(5)}
    assert reached == {"France", "Saint Martin", "Réunion", "Germany", "Japan"}
    with pytest.raises(ValueError, match="three different flags"):
        lesson.set_texts(flags="fr,mf,re,de")
    assert len(lesson.get_result("flags")["labels"]) == 5


def test_eigenflags_are_scikit_learns_components(lesson, cdn_flags):
    lesson.load_chapter("flags")
    model, _ = oracle.fit_reference_pca([oracle.vectorize_image(cdn_flags[code]) for code in countries.PRESETS["eu"]])
    np.testing.assert_allclose(
        Reconstructor(get_gallery(lesson.state).solver).compute_component(11), model.components_[11], atol=1e-9
    )


def test_cached_eigenflags_agree_to_single_precision(lesson, cdn_flags):
    lesson.load_chapter("flags")
    lesson.set_texts(flags="africa")
    model, _ = oracle.fit_reference_pca(
        [oracle.vectorize_image(cdn_flags[code]) for code in countries.PRESETS["africa"]]
    )
    reconstructor, has_more = Reconstructor(get_gallery(lesson.state).solver), True
    while has_more:  # with none, some and all of the loadings cached
        np.testing.assert_allclose(reconstructor.compute_component(11), model.components_[11], atol=1e-7)
        has_more = reconstructor.cache_next_loadings()
        np.testing.assert_allclose(reconstructor.compute_component(45), model.components_[45], atol=1e-7)


def test_the_exercises_answers_hold(lesson):
    lesson.set_texts("explore", flags="nordic")
    assert lesson.get_prose("flags")["rank"] == "7"
    lesson.set_texts("explore", flags="eu", pick="jp", k=26)
    assert "not in the set" in lesson.get_scene("rank").description
    assert "exact" not in lesson.get_scene("rank").description
    lesson.set_texts(flags="world", pick="id")
    neighbours = lesson.get_scene("map").slots["neighbours"]
    assert neighbours.count("Monaco") == 2
    assert "Singapore" in neighbours
    assert "Poland" not in neighbours
    world = lesson.get_result("flags")
    scores = dict(zip(world["labels"], np.array(world["scores"]), strict=True))
    for components, expected_ranks in ((2, range(25)), (10, range(100, 250))):
        nearest = sorted(scores, key=lambda code: np.linalg.norm((scores[code] - scores["id"])[:components]))
        assert nearest.index("pl") in expected_ranks
    lesson.set_texts(flags="fr,it,ie,be,ro,nl,hu,lu,de,lt")
    vertical, horizontal = np.split(np.array(lesson.get_result("flags")["scores"])[:, 0], 2)
    assert vertical.min() < horizontal.max()
    assert horizontal.min() < vertical.max()


def test_zoom_keeps_the_point_under_the_pointer_and_flags_on_their_scores(lesson):
    lesson.set_texts(flags="fr,de,jp")
    x, y, width, height = lesson.get_scene("map").moving_pictures.boxes[2]
    lesson.get_scene("map").zoom(x + width / 2, y + height / 2, 3)
    assert lesson.get_scene("map").hover(x + width / 2, y + height / 2).text.startswith("Japan")


def test_flags_are_interpolated_from_their_previous_positions(lesson):
    start = lesson.get_scene("map").moving_pictures
    lesson.set_texts(flags="eu,jp")
    scene = lesson.get_scene("map")
    np.testing.assert_allclose(interpolate_scene(start, scene, 0).moving_pictures.boxes[:27], start.boxes)
    np.testing.assert_allclose(
        interpolate_scene(start, scene, 0.999).moving_pictures.boxes, scene.moving_pictures.boxes, atol=1e-3
    )


def test_painting_and_undo(lesson):
    for y, paint in ((5, "#000000"), (30, "#dd0000"), (55, "#ffce00")):
        lesson.set_texts("explore", paint=paint)
        brushes.start_stroke(lesson.state, 10, y)
    assert "nearest in pixels are Germany" in lesson.get_scene("draw").description
    german = brushes.get_drawing(lesson.state)
    for tool in ("pale", "cross", "disc", "brush", "fill"):
        lesson.set_texts("explore", tool=tool, paint="#123456")
        brushes.start_stroke(lesson.state, 20, 20)(40, 20)
        assert brushes.get_drawing(lesson.state).pixels[20, 30].tolist() == [0x12, 0x34, 0x56]
        lesson.run_action("explore", "undo")
        assert brushes.get_drawing(lesson.state) is german


def test_an_old_set_is_freed_at_once(lesson):
    lesson.load_chapter("explore")
    for figure in PICTURE_FIGURES:
        lesson.get_scene(figure)
    old = weakref.ref(get_gallery(lesson.state))
    gc.disable()
    try:
        lesson.set_texts(flags="nordic")
        lesson.get_prose("flags")
        for figure in PICTURE_FIGURES:
            lesson.get_scene(figure)
        assert old() is None
    finally:
        gc.enable()
