"""Country codes, names and aliases, and the preset lists of codes."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pkgutil import get_data
from typing import NamedTuple

from flagpca.formatting import format_list


class Country(NamedTuple):
    code: str
    name: str
    region: str
    aliases: str  # separated by semicolons
    article: str


_LINES = (get_data("flagpca.datasets", "countries.csv") or b"").decode().splitlines()
COUNTRIES = {row[0]: Country(*row) for row in csv.reader(_LINES)}  # in order of name
REGIONS = ("Europe", "Africa", "Asia", "North America", "South America", "Oceania", "Antarctica")

REGION_OF_PRESET = {region.lower().replace(" ", "-"): region for region in REGIONS}
_WORLD = tuple(code for code in COUNTRIES if "-" not in code)
_EU = "at be bg hr cy cz dk ee fi fr de gr hu ie it lv lt lu mt nl pl pt ro sk si es se"
PRESETS = {
    "eu": tuple(_EU.split()),
    "nordic": ("ax", "dk", "fo", "fi", "gl", "is", "no", "se"),
    **{
        preset: tuple(code for code in _WORLD if COUNTRIES[code].region == region)
        for preset, region in REGION_OF_PRESET.items()
    },
    "world": _WORLD,
}


def format_country(code: str) -> str:
    """Return the name of `code` with its article: "Sweden", or "the Netherlands"."""
    return f"{COUNTRIES[code].article} {COUNTRIES[code].name}".lstrip()


def format_flag_list(codes: Sequence[str]) -> str:
    """Return "flag of Sweden", or "flags of Austria, Belgium, Bulgaria and 24 more"."""
    names = format_list([format_country(code) for code in codes], max_count=3)
    return f"{'flag' if len(codes) == 1 else 'flags'} of {names}"


def find_code(text: str) -> str | None:
    """Return the country code for `text`, which is a code, name or alias. Return None if it is unknown."""
    if text in COUNTRIES:
        return text
    query = _remove_spaces(_normalize_name(text))
    return next((code for code, spellings in _get_spellings().items() if query in map(_remove_spaces, spellings)), None)


def search_codes(text: str) -> list[str]:
    """Return the codes that match `text`: exact matches first, then prefixes, word prefixes and substrings."""
    query = _normalize_name(text)

    def score_spelling(spelling: str) -> int:
        joined_spelling, joined_query = _remove_spaces(spelling), _remove_spaces(query)
        if joined_spelling == joined_query:
            return 4
        if joined_spelling.startswith(joined_query):
            return 3
        if f" {query}" in spelling:
            return 2
        return int(joined_query in joined_spelling)

    scores = {code: max(map(score_spelling, spellings)) for code, spellings in _get_spellings().items() if query}
    return sorted((code for code in scores if scores[code]), key=lambda code: -scores[code])


def parse_code_list(text: str) -> tuple[tuple[str, ...], list[str]]:
    """Return the codes in a comma-separated list of flags and presets, and the entries that are neither."""
    codes: list[str] = []
    unknown = []
    for entry in filter(None, map(str.strip, text.split(","))):
        if preset := PRESETS.get(entry.lower().replace(" ", "-")):
            codes += preset
        elif code := find_code(entry):
            codes.append(code)
        else:
            unknown.append(entry)
    return tuple(dict.fromkeys(codes)), unknown


def format_code_list(codes: tuple[str, ...]) -> str:
    """Return the name of the preset that equals `codes`, or else `codes` separated by commas."""
    return next((name for name, preset in PRESETS.items() if preset == codes), ",".join(codes))


@cache
def _get_spellings() -> dict[str, list[str]]:
    """Return the normalized code, name and aliases of each country, by code."""
    return {
        code: [_normalize_name(text) for text in (code, country.name, *country.aliases.split(";")) if text]
        for code, country in COUNTRIES.items()
    }


def _remove_spaces(spelling: str) -> str:
    """Remove the spaces from `spelling`, so that "viet nam" matches "vietnam"."""
    return spelling.replace(" ", "")


def _normalize_name(text: str) -> str:
    """Drop case, accents and punctuation, so that "St. Barthelemy" finds Saint Barthélemy."""
    letters = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFKD", text).casefold())
    words = re.findall(r"\w+", letters.replace("&", " and "))
    return " ".join("saint" if word == "st" and len(words) > 1 else word for word in words if word != "the")
