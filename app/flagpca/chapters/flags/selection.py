"""The set of flags, the picked flag, and their PCA."""

from functools import cache
from typing import NamedTuple

import numpy as np

from flagpca.datasets import countries
from flagpca.datasets.flags import FlagStore
from flagpca.drawing.scene import Scene
from flagpca.errors import InputError
from flagpca.figures.collection import Collection
from flagpca.figures.points import Grouping
from flagpca.formatting import format_list
from flagpca.lesson.controls import Menu
from flagpca.lesson.markup import Html, join_html, render_options, tag
from flagpca.lesson.settings import PartialParseError, Setting, SettingValueError, define_private
from flagpca.lesson.state import State, derived
from flagpca.samples.gallery import Gallery, ImageSample

DEFAULT_PICK = "se"
MIN_DISTINCT_FLAGS = 3


class Draft(NamedTuple):
    """A set that was started empty. The set `replaces` stays in use until `codes` has enough distinct flags."""

    codes: tuple[str, ...]
    replaces: tuple[str, ...]


def _read_flags(text: str) -> tuple[str, ...]:
    codes, unknown = countries.parse_code_list(text)
    if unknown:
        prefix = "There is no flag" if len(unknown) == 1 else "There are no flags"
        raise PartialParseError(f"{prefix} called {format_list([f'“{entry}”' for entry in unknown])}.", codes)
    return codes


def _read_pick(text: str) -> str:
    if text and not countries.find_code(text):
        raise InputError(f"There is no flag called “{text}”.")
    return countries.find_code(text) or ""


FLAG_SET = Setting("flags", countries.PRESETS["eu"], _read_flags, countries.format_code_list)
PROJECTED: Setting[tuple[str, ...]] = Setting("project", ("ch", "in", "gb"), _read_flags, countries.format_code_list)
PICK = Setting("pick", "", _read_pick)
DRAFT: Setting[Draft | None] = define_private("draft-flags", None)


def get_listed_codes(state: State) -> tuple[str, ...]:
    """Return the flags that the picker lists."""
    return draft.codes if (draft := state[DRAFT]) else state[FLAG_SET]


def list_required_codes(state: State) -> list[str]:
    return [*dict.fromkeys(state[FLAG_SET] + get_listed_codes(state)), *state[PROJECTED], *filter(None, [state[PICK]])]


async def prepare_flags(state: State) -> None:
    """Load the required flags. Apply the draft if it is large enough, and discard it if the set has changed."""
    await state.store(FlagStore).load(list_required_codes(state))
    if draft := state[DRAFT]:
        if draft.replaces != state[FLAG_SET]:
            state[DRAFT] = None
        elif _count_distinct(state, draft.codes) == MIN_DISTINCT_FLAGS:
            state[FLAG_SET], state[DRAFT] = draft.codes, None
    get_gallery(state)


@derived
def get_gallery(state: State) -> Gallery:
    """Return the fitted set. Raise SettingValueError if it has fewer than MIN_DISTINCT_FLAGS distinct images."""
    codes = state[FLAG_SET]
    if (distinct_count := _count_distinct(state, codes)) == MIN_DISTINCT_FLAGS:
        return state.store(FlagStore).gallery(codes)
    reason = f"A map needs at least three different flags, and that choice has {distinct_count}."
    raise SettingValueError(
        f"{reason} Identical flags count once." if len(codes) > distinct_count else reason, FLAG_SET
    )


def _count_distinct(state: State, codes: tuple[str, ...]) -> int:
    """Return the number of distinct images among `codes`, capped at MIN_DISTINCT_FLAGS."""
    distinct: set[bytes] = set()
    for code in codes:
        distinct.add(state.store(FlagStore)[code].bitmap.pixels.tobytes())
        if len(distinct) == MIN_DISTINCT_FLAGS:
            break
    return len(distinct)


def get_picked_flag(state: State) -> ImageSample:
    codes = state[FLAG_SET]
    return state.store(FlagStore)[state[PICK] or (DEFAULT_PICK if DEFAULT_PICK in codes else codes[0])]


@derived
def _render_pick_options(state: State) -> Html:
    members = set(state[FLAG_SET])
    groups = (
        tag(
            "optgroup",
            join_html(*(_render_option(code) for code in countries.COUNTRIES if (code in members) == is_member)),
            label=label,
        )
        for label, is_member in (("In the set", True), ("Outside the set", False))
    )
    return join_html(*groups)


def make_flag_menu(figure: str) -> Menu:
    """Return a flag menu with its own slot, so that it is rendered only with `figure`."""
    return Menu("Flag", PICK, slot=f"{figure}-picks")


def fill_flag_menu(scene: Scene, state: State, figure: str) -> Scene:
    scene.slots[f"{figure}-picks"] = _render_pick_options(state)
    return scene


@cache
def _render_option(code: str) -> Html:
    return render_options([(code, countries.COUNTRIES[code].name)])


def _group_by_region(state: State) -> Grouping:
    return Grouping(
        [*countries.REGIONS], np.array([countries.REGIONS.index(flag.group) for flag in get_gallery(state).samples])
    )


FLAGS = Collection("flag", get_gallery, get_picked_flag, PICK, _group_by_region)
