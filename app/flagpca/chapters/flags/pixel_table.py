"""The sortable table of flags and their first numbers."""

from functools import cache

from flagpca.chapters.flags.selection import PICK, get_gallery
from flagpca.datasets.countries import COUNTRIES
from flagpca.lesson.markup import Html, render_icon, tag
from flagpca.lesson.settings import define_choice
from flagpca.lesson.state import State, derived
from flagpca.samples.gallery import ImageSample

FIRST_VALUES = 9
HEADERS = {"code": "Code", "name": "Name", **{str(index): f"#{index}" for index in range(1, FIRST_VALUES + 1)}}
SORT = define_choice("sort", *dict.fromkeys(["name", *HEADERS, *(f"-{key}" for key in HEADERS)]))


@derived
def render_pixel_table(state: State) -> Html:
    key = state[SORT].removeprefix("-")
    descending = state[SORT] != key
    rows = sorted(get_gallery(state).samples, key=lambda flag: _get_sort_keys(flag)[key], reverse=descending)
    headers = (
        tag(
            "th",
            tag("button", title, name=SORT.name, value=f"-{name}" if name == state[SORT] else name),
            scope="col",
            aria_sort=name == key and ("descending" if descending else "ascending"),
        )
        for name, title in HEADERS.items()
    )
    head = tag("tr", tag("th", "Flag", scope="col"), *headers)
    return tag("table", tag("thead", head), tag("tbody", *map(_render_row, rows)))


@cache
def _get_sort_keys(flag: ImageSample) -> dict[str, tuple[int, str]]:
    values = {str(position): (value, "") for position, value in enumerate(_get_first_values(flag), 1)}
    return {"code": (0, flag.label), "name": (list(COUNTRIES).index(flag.label), ""), **values}


@cache
def _render_row(flag: ImageSample) -> Html:
    name = tag("th", tag("button", flag.name, name=PICK.name, value=flag.label), scope="row")
    values = (tag("td", str(value)) for value in _get_first_values(flag))
    return tag("tr", tag("td", render_icon(flag.bitmap)), tag("td", flag.label), name, *values)


def _get_first_values(flag: ImageSample) -> list[int]:
    return [int(value) for value in flag.bitmap.pixels.flat[:FIRST_VALUES]]
