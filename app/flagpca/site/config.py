"""Parses and validates lesson.toml. Each error names the key, and says how to correct it."""

import asyncio
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_built_in_outline, get_markdown_path
from flagpca.datasets import countries
from flagpca.errors import InputError
from flagpca.lesson.session import Session
from flagpca.lesson.settings import SettingValueError
from flagpca.recipe.recipe import OPTIONS, Recipe, RecipeKeyError
from flagpca.site.assets.custom_examples import find_invalid_key, load_custom_example
from flagpca.site.assets.examples import Example
from flagpca.site.assets.stores import create_offline_stores
from flagpca.site.output import BuildError
from flagpca.site.toolchain.downloads import Downloads

# The type of each key, and the example that its error messages show.
KEYS = {
    "title": (str, 'title = "PCA for biologists"'),
    "chapters": (list, 'chapters = ["flags", "week-2.md"]'),
    "flags": ((str, list), 'flags = "nordic" or flags = ["de", "fr", "jp"]'),
    "projected": ((str, list), 'projected = ["ch", "in"]'),
    "examples": (list, "an [[examples]] table, with a title and a path, for each"),
}
EXAMPLE_KEYS = {
    "title": (str, 'title = "Soil samples"'),
    "path": (str, 'path = "data/soil.csv"'),
    "about": (str, 'about = "Collected in 2026."'),
}
RECIPE_KEYS = dict.fromkeys(["roles", *(option.key for option in OPTIONS.values())])  # the recipe checks their values


@dataclass
class Config:
    """The contents of a lesson.toml. The defaults are the built-in lesson."""

    title: str | None = None
    chapters: dict[str, Path] = field(default_factory=lambda: {name: get_markdown_path(name) for name in BUILT_IN})
    defaults: dict[str, str] = field(default_factory=dict)  # settings, as a link would give them
    examples: list[Example] = field(default_factory=list)
    example_paths: list[Path] = field(default_factory=list)


def read_config(path: Path | None) -> Config:
    """Return the configuration in the lesson.toml at `path`, or the default one if `path` is None."""
    if path is None:
        return Config()
    try:
        return _parse_config(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.parent)
    except UnicodeDecodeError:
        raise InputError(f"{path}: save this file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, as in {KEYS['title'][1]}."
        ) from None
    except BuildError:  # a download failed, which is not an error in the file
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse_config(table: dict[str, Any], base_directory: Path) -> Config:
    _check_keys(table, KEYS, "")
    config = Config(table.get("title"), _resolve_chapters(table.get("chapters", BUILT_IN), base_directory))
    if not config.chapters:
        raise InputError(f"`chapters` is empty. Write {KEYS['chapters'][1]}.")
    for key, setting in (("flags", "flags"), ("projected", "project")):
        if key in table:
            config.defaults[setting] = _parse_flag_list(key, table[key])
    for number, example in enumerate(table.get("examples", []), 1):
        config.examples.append(_parse_example(example, f"examples[{number}].", base_directory))
        config.example_paths += [
            base_directory / example[key] for key in ("path", "samples", "project_file") if key in example
        ]
    has_only_built_in_chapters = set(config.chapters.values()) <= set(map(get_markdown_path, BUILT_IN))
    if config.examples and "data" not in config.chapters and has_only_built_in_chapters:
        raise InputError('`examples` appear in the chapter "data". Add it to `chapters`.')
    if "flags" in config.defaults:
        _check_flags_differ(config.defaults)
    return config


def _resolve_chapters(entries: Iterable[object], base_directory: Path) -> dict[str, Path]:
    """Return the Markdown path of each of `entries`, by chapter name. A custom chapter is named after its file."""
    chapters: dict[str, Path] = {}
    for entry in entries:
        if isinstance(entry, str) and entry.lower().endswith(".md"):
            path = base_directory / entry
            name = "-".join(re.findall(r"\w+", path.stem.lower())) or "chapter"
            if not path.is_file():
                raise InputError(
                    f"`chapters` names “{entry}”, but there is no such file. Its path is relative to this one."
                )
        else:
            _check_choice("chapters", entry, BUILT_IN)
            name, path = str(entry), get_markdown_path(str(entry))
        if chapters.setdefault(name, path) != path:
            raise InputError(f"`chapters` has two called “{name}”. Remove one, or rename its file.")
    return chapters


def _check_flags_differ(defaults: dict[str, str]) -> None:
    """Raise InputError if `defaults["flags"]` has fewer than three distinct images."""
    stores = create_offline_stores(Downloads().fetch_flag_images())
    try:
        asyncio.run(Session(stores, defaults, get_built_in_outline()).load_chapter("flags"))
    except SettingValueError as error:
        raise InputError(f"`flags` cannot be used. {error} Add another flag.") from None


def _parse_flag_list(key: str, value: str | list[object]) -> str:
    """Return `value`, a preset or a list of countries, as the text of a setting. Errors name `key`."""
    codes, unknown = countries.parse_code_list(value if isinstance(value, str) else ",".join(map(str, value)))
    if unknown:
        names = [*countries.PRESETS, *(country.name for country in countries.COUNTRIES.values())]
        raise InputError(
            f"`{key}` names no flag “{unknown[0]}”. {_suggest_match(unknown[0], names) or 'Use a code such as de.'}"
        )
    if key == "flags" and len(codes) < 3:
        raise InputError(f"`flags` needs at least three different flags. Write {KEYS['flags'][1]}.")
    return countries.format_code_list(codes)


def _parse_example(table: object, prefix: str, base_directory: Path) -> Example:
    """Return the example that the [[examples]] `table` describes. Errors put `prefix` before its keys."""
    if not isinstance(table, dict):
        raise InputError(f"`examples` has the wrong form. Write {KEYS['examples'][1]}.")
    options = {key: value for key, value in table.items() if key.replace("-", "_") in RECIPE_KEYS}
    _check_keys({key: table[key] for key in table.keys() - options}, EXAMPLE_KEYS | RECIPE_KEYS, prefix)
    for key in ("title", "path"):
        if key not in table:
            raise InputError(f"`{prefix}{key}` is missing. Add {EXAMPLE_KEYS[key][1]}.")
    path = base_directory / table["path"]
    try:
        return load_custom_example(
            path, base_directory, table["title"], table.get("about", ""), Recipe.from_keys(options)
        )
    except RecipeKeyError as error:
        raise InputError(f"`{prefix}{error.key}` {error.problem}") from None
    except InputError as error:
        if invalid_key := find_invalid_key(path, base_directory, options):
            raise InputError(f"`{prefix}{invalid_key}` does not fit {path.name}. {error}") from None
        raise InputError(f"`{prefix}path`, which is relative to this file, cannot be used. {error}") from None


def _check_keys(table: dict[str, Any], schema: dict[str, Any], prefix: str) -> None:
    """Raise InputError if `table` has a key that `schema` lacks, or a value that is empty or of the wrong type."""
    for key, value in table.items():
        if key not in schema:
            is_top_level_key = prefix and key in KEYS
            advice = "Move it above the first [[examples]]." if is_top_level_key else _suggest_match(key, schema)
            raise InputError(f"`{prefix}{key}` is not a key. {advice} The keys are {', '.join(schema)}.")
        if not isinstance(value, schema[key][0]) or value == "":
            raise InputError(f"`{prefix}{key}` has the wrong form. Write {schema[key][1]}.")


def _check_choice(key: str, value: object, valid_names: Iterable[str]) -> None:
    if value not in list(valid_names):
        advice = _suggest_match(str(value), valid_names)
        raise InputError(f"`{key}` cannot be “{value}”. {advice} Choose from {', '.join(valid_names)}.")


def _suggest_match(text: str, valid_names: Iterable[str]) -> str:
    """Return a sentence that suggests the closest of `valid_names` to `text`, or "" if none is close."""
    return "".join(f"Did you mean “{match}”?" for match in get_close_matches(text, list(valid_names), 1))
