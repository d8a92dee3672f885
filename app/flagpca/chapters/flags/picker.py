"""The flag picker: presets, search, and adding or removing single flags."""

from functools import cache

from flagpca.chapters.flags.selection import DRAFT, FLAG_SET, PICK, PROJECTED, Draft, get_gallery, get_listed_codes
from flagpca.datasets import countries
from flagpca.datasets.flags import FlagStore
from flagpca.errors import InputError
from flagpca.lesson.chapter import panel
from flagpca.lesson.controls import Group, InitialState, Slot, make_row
from flagpca.lesson.markup import Html, join_html, render_icon, render_options, tag
from flagpca.lesson.settings import Setting, define_private
from flagpca.lesson.state import State
from flagpca.samples.gallery import ImageSample

SEARCH = Setting("search", "", str, shared=False)
PROJECTION_MENU = define_private("newcomer", "")
MAX_MATCHES = 5
PRESET_NAMES = {
    "eu": "European Union",
    "nordic": "Nordic countries",
    **countries.REGION_OF_PRESET,
    "world": "The world",
}


class PresetMenu:
    def render(self, start: InitialState) -> Html:
        preset = start.texts.get("preset", "eu")
        custom_option = tag("option", "Your own set", value="own", disabled=True, selected=preset == "own")
        return tag(
            "label",
            "Flags ",
            tag(
                "select",
                render_options(PRESET_NAMES.items(), preset),
                custom_option,
                name="preset",
                data_action="preset",
            ),
        )


_HINT = "Add or remove a flag"
PICKER = (
    make_row(
        PresetMenu(),
        Group(
            "div",
            tag(
                "input",
                type="search",
                name=SEARCH.name,
                data_enter="best-match",
                placeholder=_HINT,
                aria_label=_HINT,
                autocomplete="off",
            ),
            Slot("matches", "ul", class_="matches", aria_live="polite"),
            class_="search",
        ),
        tag("button", "Start empty", data_action="start-empty"),
    ),
    Slot("draft-note", "p", class_="note draft-note", role="status"),
)


def use_preset(state: State, name: str) -> None:
    if name in countries.PRESETS:
        state[FLAG_SET], state[PICK], state[DRAFT] = countries.PRESETS[name], "", None


def start_empty(state: State, _: str) -> None:
    state[DRAFT] = Draft((), state[FLAG_SET])


def toggle_member(state: State, code: str) -> None:
    codes = _toggle_code(get_listed_codes(state), code)
    if draft := state[DRAFT]:
        state[DRAFT] = draft._replace(codes=codes)
    else:
        state[FLAG_SET] = codes
    if code in codes:
        state[PICK] = code
    elif state[PICK] == code:
        state[PICK] = ""


def toggle_projected(state: State, code: str) -> None:
    if code in countries.COUNTRIES:
        state[PROJECTED] = _toggle_code(state[PROJECTED], code)


def toggle_best_match(state: State, text: str) -> None:
    matches = countries.search_codes(text)
    if not matches:
        raise InputError(f"There is no flag called “{text}”.")
    toggle_member(state, matches[0])
    state[SEARCH] = ""


@panel("flag-picker", *PICKER)
def render_matches(state: State) -> dict[str, str]:
    text, rows = state[SEARCH].strip(), []
    for code in countries.search_codes(text)[:MAX_MATCHES]:
        name = countries.COUNTRIES[code].name
        verbs = {"member": "Remove" if code in get_listed_codes(state) else "Add"}
        if code not in state[FLAG_SET]:
            verbs["project"] = "Stop projecting" if code in state[PROJECTED] else "Project"
        buttons = (
            tag("button", verb, data_action=action, value=code, aria_label=f"{verb} {name}")
            for action, verb in verbs.items()
        )
        rows.append(tag("li", tag("span", name), *buttons))
    items = join_html(*rows) if rows or not text else tag("li", f"There is no flag called “{text}”.")
    return {"matches": items, "draft-note": join_html(_describe_draft(state))}


def _describe_draft(state: State) -> str:
    if (draft := state[DRAFT]) is None:
        return ""
    summary = (
        f"Your set has only the {countries.format_flag_list(draft.codes)}." if draft.codes else "Your set is empty."
    )
    return f"{summary} The figures keep the last set until it has three different flags."


@panel(
    "flag-strip", Slot("flag-strip", "p", class_="flag-strip"), Slot("flag-source", "p", class_="note", role="status")
)
def render_flag_strip(state: State) -> dict[str, str]:
    return {"flag-strip": join_html(*(render_icon(flag.bitmap) for flag in get_gallery(state).samples))}


@panel("members", Slot("members", class_="scroller chips members", role="group", aria_label="The flags in the set"))
def render_members(state: State) -> dict[str, str]:
    return {
        "members": join_html(*(render_chip(state.store(FlagStore)[code], "member") for code in get_listed_codes(state)))
    }


@cache
def render_chip(flag: ImageSample, action: str) -> Html:
    """Return a button that sends `action` to remove `flag` from a list."""
    return tag(
        "button",
        render_icon(flag.bitmap),
        flag.name,
        data_action=action,
        value=flag.label,
        aria_label=f"Remove {flag.name}",
    )


def _toggle_code(codes: tuple[str, ...], code: str) -> tuple[str, ...]:
    return tuple(other for other in codes if other != code) if code in codes else (*codes, code)


ACTIONS = {
    "preset": use_preset,
    "member": toggle_member,
    "project": toggle_projected,
    "best-match": toggle_best_match,
    "start-empty": start_empty,
}
