"""After any sequence of edits, a new session that opens the resulting link renders the same lesson."""

import asyncio
from contextlib import suppress

import numpy as np
import pytest

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_built_in_outline
from flagpca.datasets.countries import COUNTRIES, PRESETS
from flagpca.drawing.palette import THEMES
from flagpca.drawing.svg import paint_svg
from flagpca.errors import InputError
from flagpca.lesson.session import Session
from flagpca.lesson.settings import SETTINGS, Setting
from flagpca.site.assets.stores import create_offline_stores
from tests.support.contents import FIGURES


def make_random_text(setting, random):
    if setting.choices:
        return str(random.choice(setting.choices))
    if isinstance(setting.default, bool):
        return str(random.integers(2))
    if isinstance(setting.default, int):
        return str(random.integers(setting.bounds[0], min(setting.bounds[1], setting.bounds[0] + 40) + 1))
    if setting.bounds != (0, 0):
        return ",".join(map(str, random.uniform(*setting.bounds, len(setting.default)).round(2)))
    return ",".join(random.choice(list(COUNTRIES), 1 if setting.name == "pick" else 5))


def apply_random_edit(lesson, random):
    settings = [candidate for name, candidate in sorted(SETTINGS.items()) if candidate.shared and "example" not in name]
    figure, setting = str(random.choice(FIGURES)), settings[random.integers(len(settings))]
    match random.integers(5):
        case 0:
            lesson.run_action("flags", str(random.choice(["member", "project"])), str(random.choice(list(COUNTRIES))))
        case 1:
            lesson.run_action("flags", "preset", str(random.choice(list(PRESETS)[:2])))
        case 2 if (scene := lesson.get_scene(figure)).press:
            start, end = random.uniform(0, (scene.width, scene.height), (2, 2))
            lesson.run(lesson.session.apply_edit(lambda: (scene.press(*start) or (lambda *_: None))(*end)))
        case _:
            lesson.run(lesson.session.set_texts({setting.name: make_random_text(setting, random)}))
    lesson.get_scene(figure)  # fills the caches, which later edits must invalidate


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_equal_a_fresh_session_on_their_link(lesson, cdn_flags, seed):
    random = np.random.default_rng(seed)
    for chapter in BUILT_IN:
        lesson.load_chapter(chapter)
    for _ in range(60):
        with suppress(InputError):  # a rejected edit must not change the state either
            apply_random_edit(lesson, random)
    lesson.state.reset(*(setting for setting in SETTINGS.values() if not setting.shared))

    fresh = Session(create_offline_stores(cdn_flags), {}, get_built_in_outline())
    asyncio.run(fresh.open_link(lesson.session.get_link()))
    for figure in FIGURES:
        scenes = lesson.get_scene(figure), asyncio.run(fresh.draw_scene(figure, 780))
        assert scenes[0].description == scenes[1].description, figure
        assert paint_svg(scenes[0], THEMES["light"]) == paint_svg(scenes[1], THEMES["light"]), figure
    assert fresh.get_link() == lesson.session.get_link()
    assert not fresh.state.notices
    for chapter in BUILT_IN:
        assert fresh.chapters[chapter].prose(fresh.state) == lesson.get_prose(chapter)


@pytest.mark.parametrize(
    "text",
    ["", ",", "x", "²", "٣", "-", "--1", "nan", "inf", "1,nan", "1e999", "9" * 5000, "\0"],
    ids=lambda text: repr(text[:5]),
)
def test_every_setting_parses_a_text_or_raises_input_error(lesson, text):
    for chapter in BUILT_IN:
        lesson.load_chapter(chapter)
    for setting in SETTINGS.values():
        if setting.read:
            with suppress(InputError):
                written = setting.write(setting.read(text))
                assert setting.write(setting.read(written)) == written, setting.name


def test_a_bug_is_not_reported_as_an_invalid_link(lesson, monkeypatch):
    monkeypatch.setitem(SETTINGS, "buggy", None)  # so that the registration below is undone
    Setting("buggy", 0, lambda text: np.zeros(2) + np.zeros(3))
    lesson.set_texts(flags="nordic")
    with pytest.raises(ValueError, match="broadcast"):
        lesson.run(lesson.session.open_link({"flags": "asia", "buggy": "1"}))
    assert lesson.state.notices == []
    assert lesson.session.get_link() == {"flags": "nordic"}
