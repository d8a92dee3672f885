"""Figures can be read: labels do not overlap, groups differ, and bars agree with their axes."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib import get_data_path
from PIL import ImageFont

from flagpca.datasets.countries import COUNTRIES
from flagpca.drawing.labels import Label, layout_labels
from flagpca.drawing.marks import Box, Clip, Dots, Lines, Pictures
from flagpca.drawing.scene import WIDTHS
from flagpca.drawing.text_metrics import measure_text, truncate_middle
from tests.support.figures import WORDS, find_marks, find_texts, show_photos, show_table

SCENE_WIDTHS = list(WIDTHS.values())


@cache
def load_font(bold):
    return ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' if bold else ''}.ttf", 100)


def measure_text_box(text):
    """Measure with the font itself, rather than with the layout's widths."""
    length = load_font(text.bold).getlength(text.text) * text.size / 100
    before = length * ["left", "center", "right"].index(text.anchor) / 2
    if text.vertical:
        return Box(text.x - text.size / 2, text.y + before - length, text.size, length)
    return Box(text.x - before, text.y - text.size / 2, length, text.size)


def is_overlapping(a, b):
    return min(a.right, b.right) - max(a.x, b.x) > 0.5 and min(a.bottom, b.bottom) - max(a.y, b.y) > 0.5


def find_opaque_boxes(scene):
    """Return the visible part of each opaque picture's box."""
    view = next((mark.box for mark in find_marks(scene, Clip)), Box(0, 0, scene.width, scene.height))
    boxes = [Box(*box) for mark in find_marks(scene, Pictures) if mark.opacity > 0.5 for box in mark.boxes]
    corners = [np.clip([box[:2], (box.right, box.bottom)], view[:2], (view.right, view.bottom)) for box in boxes]
    return [Box(*start, *(end - start)) for start, end in corners]


def assert_readable(scene):
    boxes = [(text.text, measure_text_box(text)) for text in find_texts(scene)]
    assert not [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if is_overlapping(one, other)]
    assert not [
        name for (name, box), picture in product(boxes, find_opaque_boxes(scene)) if is_overlapping(box, picture)
    ]
    page = view = Box(0, 0, scene.width, scene.height)
    for mark in scene.marks:
        if isinstance(mark, Clip):
            view = mark.box or page
        elif hasattr(mark, "text") and mark.text:
            box = measure_text_box(mark)
            assert view.expand(1).contains(box.x, box.y), mark
            assert view.expand(1).contains(box.right, box.bottom), mark


def assert_no_marks_on_pictures(scene):
    """Dots lie off every picture, and lines pass under them."""
    for dot in (Box(*centre, 0, 0).expand(mark.radius) for mark in find_marks(scene, Dots) for centre in mark.centres):
        assert not any(is_overlapping(dot, picture) for picture in find_opaque_boxes(scene))
    last = max(index for index, mark in enumerate(scene.marks) if isinstance(mark, Lines) and not mark.closed)
    assert not any(isinstance(mark, Pictures) and mark.opacity == 1 for mark in scene.marks[:last])


@pytest.mark.parametrize("bold", [False, True])
def test_widths_are_those_of_the_font(bold):
    for name in [*WORDS, *(country.name for country in COUNTRIES.values())]:
        assert 0.97 < measure_text(name, 100, bold) / load_font(bold).getlength(name) < 1.16, name


def test_truncated_names_fit_and_still_differ():
    names = [truncate_middle(f"IMG_2024_holiday_{index:04}", 60) for index in range(99)]
    assert len(set(names)) == 99
    assert max(map(measure_text, names)) <= 60


def test_a_label_takes_its_preferred_side_and_is_omitted_if_nothing_is_free():
    bounds, target = Box(0, 0, 200, 100), Box(95, 45, 10, 10)
    (text,) = layout_labels([Label("east", target, (1, 0))], bounds).texts
    assert measure_text_box(text).x > target.right
    assert text.y == pytest.approx(50)
    assert not layout_labels([Label("east", target)], bounds, np.array([bounds])).texts
    assert not layout_labels([Label("wide" * 20, target)], bounds).texts


@pytest.mark.parametrize(
    "figure", ["map", "projection", "scree", "eigenflags", "variances", "data-map", "data-scree", "data-loadings"]
)
def test_figures_with_default_settings(lesson, figure):
    for width in SCENE_WIDTHS:
        assert_readable(lesson.get_scene(figure, width))


@pytest.mark.parametrize("seed", range(6))
def test_seeded_fitted_and_projected_flags(lesson, seed):
    codes = np.random.default_rng(seed).permutation(list(COUNTRIES))
    fitted, projected = codes[: 6 + 10 * seed], codes[-3 - seed :]
    lesson.set_texts(flags=",".join(fitted), project=",".join(projected), pick=fitted[0])
    for figure, width in product(("map", "projection"), SCENE_WIDTHS):
        scene = lesson.get_scene(figure, width)
        assert_readable(scene)
        assert_no_marks_on_pictures(scene)
        if figure == "projection":
            assert sum(text.bold for text in find_texts(scene)) == len(projected)


def test_every_projected_flag_is_labelled_at_the_smallest_width(lesson):
    for code in list(COUNTRIES)[::5]:
        lesson.set_texts(project=f"ch,in,gb,{code}")
        scene = lesson.get_scene("projection", min(SCENE_WIDTHS))
        assert_readable(scene)
        assert sum(text.bold for text in find_texts(scene)) == len(find_marks(scene, Pictures)[-1].boxes)


@pytest.mark.parametrize("count", [5, 18, 40])
def test_photo_captions(lesson, count):
    show_photos(lesson, count, count)
    for zoom, width in product((1, 2.5), SCENE_WIDTHS):
        lesson.set_texts("data", data_zoom=zoom)
        assert_readable(lesson.get_scene("data-map", width))


def test_the_footnote_about_projected_images_is_not_clipped(lesson):
    show_photos(lesson, 0, 5, project=("#1",))
    scene = lesson.get_scene("data-map")
    assert "A projected image has a dashed frame." in [text.text for text in find_texts(scene)]
    assert_readable(scene)


def test_every_point_has_the_marker_of_its_legend_entry(lesson):
    data = show_table(lesson, 0, 200, 5, 40)
    scene = lesson.get_scene("data-map")
    names = [text.text for text in find_texts(scene) if text.anchor == "left" and text.text.startswith("pop")]
    legend, points = find_marks(scene, Dots)[:40], find_marks(scene, Dots)[40:]
    expected = {name: (dots.colour, dots.shape) for name, dots in zip(names, legend, strict=True)}
    actual = {}
    for dots in points:
        for centre in dots.centres:
            label, group = scene.hover(*centre).text.splitlines()[0].split(" · ")
            actual[label, group] = dots.colour, dots.shape
    assert actual == {
        (label, group): expected[group] for label, group in zip(data.labels, data.samples.groups, strict=True)
    }


@pytest.mark.parametrize(
    ("seed", "shape"), list(enumerate([(8, 3, 0), (30, 8, 3), (60, 14, 0), (520, 30, 26), (300, 24, 60)]))
)
def test_seeded_tables(lesson, seed, shape):
    rows, columns, groups = shape
    show_table(lesson, seed, *shape)
    for biplot, (zoom, pan), width in product((0, 1), ((1, "0,0"), (3, "0.1,-0.1")), SCENE_WIDTHS):
        lesson.set_texts("data", biplot=biplot, data_zoom=zoom, data_pan=pan)
        scene = lesson.get_scene("data-map", width)
        assert_readable(scene)
        omitted_count = sum(int(text.text.split()[3]) for text in find_texts(scene) if text.text.startswith("No room"))
        if zoom == 1:
            label_count = sum(text.halo for text in find_texts(scene))
            assert label_count + omitted_count == (rows if rows <= 60 else groups) + biplot * min(columns, 12)
            assert width < max(SCENE_WIDTHS) or omitted_count <= label_count / 8
    for figure, width in product(("data-scree", "data-loadings"), SCENE_WIDTHS):
        assert_readable(lesson.get_scene(figure, width))


def read_axis(ticks, tick_positions, positions):
    """Convert pixel `positions` to values, using only the texts of `ticks` and their positions."""
    values = [float(text.text.replace("−", "-").rstrip("%")) for text in ticks]
    assert len(values) >= 2
    return np.polyval(np.polyfit(tick_positions, values, 1), positions)


@pytest.mark.parametrize(("figure", "chapter"), [("scree", "flags"), ("data-scree", "data")])
def test_scree_bars_match_their_axis(lesson, figure, chapter):
    scene = lesson.get_scene(figure)
    (bars,) = (mark.points for mark in find_marks(scene, Lines) if mark.fill)
    ticks = [text for text in find_texts(scene) if text.anchor == "right" and text.y <= bars[..., 1].max() + 1]
    shares = 100 * np.array(lesson.get_result(chapter)["explained_variance_ratio"][:30])
    np.testing.assert_allclose(read_axis(ticks, [text.y for text in ticks], bars[:, 0, 1]), shares, atol=1e-6)
    assert np.ptp(bars[0, :, 1]) > 150


def test_loadings_match_their_axis(lesson):
    data = show_table(lesson, 0, 40, 6)
    scene = lesson.get_scene("data-loadings", min(SCENE_WIDTHS))
    ticks = [text for text in find_texts(scene) if text.anchor == "center" and text.size == 11][:3]
    positive = next(mark.points for mark in find_marks(scene, Lines) if mark.fill)
    expected = data.loadings[0][data.loadings[0] >= 0]
    np.testing.assert_allclose(read_axis(ticks, [text.x for text in ticks], positive[:, 1, 0]), expected, atol=1e-6)
    for columns in (30, 100, 300, 700):
        data = show_table(lesson, columns, 40, columns)
        scene = lesson.get_scene("data-loadings")
        curve = next(mark.points[0] for mark in find_marks(scene, Lines) if mark.stroke == "blue")
        ticks = [text for text in find_texts(scene) if text.anchor == "right" and text.y < 110]
        np.testing.assert_allclose(
            read_axis(ticks, [text.y for text in ticks], curve[::2, 1]), data.loadings[0], atol=1e-6
        )


@pytest.mark.parametrize("kind", ["pop", "person"])
def test_sixty_groups_differ_and_more_are_reported_as_too_many(lesson, kind):
    def draw_groups(groups):
        if kind == "pop":
            show_table(lesson, 0, 3 * groups, 5, groups)
        else:
            show_photos(lesson, 0, 2 * groups, groups)
        return lesson.get_scene("data-map", min(SCENE_WIDTHS))

    scene = draw_groups(60)
    entries = {text.text: text for text in find_texts(scene) if text.anchor == "left" and text.text.startswith(kind)}
    markers = [(mark.colour, mark.shape) for mark in find_marks(scene, Dots)[:60]]
    assert len(entries) == len(set(markers)) == 60

    def click_and_get_markers():
        entry = entries[f"{kind}41"]
        lesson.get_scene("data-map", min(SCENE_WIDTHS)).press(entry.x, entry.y)
        marks = lesson.get_scene("data-map", min(SCENE_WIDTHS)).marks
        return {(mark.colour, mark.shape) for mark in marks if isinstance(mark, Dots)} & set(markers) - {
            ("ink", "circle")
        }

    assert click_and_get_markers() == {markers[list(entries).index(f"{kind}41")]}
    assert len(click_and_get_markers()) >= 59
    scene = draw_groups(61)
    assert_readable(scene)
    assert "61 groups" in scene.description
    assert any("61 groups" in text.text for text in find_texts(scene))
