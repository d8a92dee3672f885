"""A recipe holds every decision about how files become a matrix.

`OPTIONS` defines each decision once. The command line, `lesson.toml`, `flagpca.analyse`, the page's controls and
an example's link are all made from it.
"""

import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from typing import Any, Literal, NamedTuple

from flagpca.errors import InputError
from flagpca.formatting import MAX_LINE_LENGTH, join_truncated
from flagpca.messages import common

DECIMAL_MARKS = {"point": ".", "comma": ","}
LIMIT_METHODS = ("half", "zero", "missing")
ROLE_OPTIONS = {
    "label": "label",
    "group": "group",
    "variable": "variable",
    "supplementary": "supplementary",
    "out": "leave-out",
}


class Option(NamedTuple):
    name: str
    kind: Literal["switch", "text", "count", "number", "list", "role"]
    meaning: str
    example: str = "true"  # a value, as lesson.toml writes it
    placeholder: str = ""
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")


OPTIONS = {
    option.name: option
    for option in (
        Option("file", "text", "the table to read, in a folder or a zip of several", '"soil.csv"', "NAME"),
        Option("sheet", "text", "the sheet of a workbook", '"Results"', "NAME"),
        Option("encoding", "text", "such as utf-8, windows-1250 or windows-1251", '"windows-1250"', "NAME"),
        Option("separator", "text", "a character, or tab, tabs, space or spaces", '";"', "CHARACTER"),
        Option("decimal", "text", "the decimal mark", '"comma"', "point|comma", tuple(DECIMAL_MARKS)),
        Option("row-names", "switch", "a header that is one cell short has no heading for the first column"),
        Option("profile", "text", "none reads a known program's file as a plain table", '"none"', "NAME"),
        Option("table", "count", "which of several stacked tables to read; 0 reads all as one", "2", "N"),
        Option("skip", "count", "how many rows of the file lie above the table", "2", "N"),
        Option("transpose", "switch", "the samples are in columns"),
        Option("header", "switch", "the first row names the columns"),
        Option("header-rows", "count", "how many rows of headings there are", "2", "N"),
        Option("pivot", "list", "the column of a long table that names the variables", '"analyte"', "COLUMN"),
        Option("values", "text", "the column of a long table that holds the values", '"value"', "COLUMN"),
        Option("likert", "switch", "code answers such as Agree as numbers"),
        Option("below-limit", "text", "what stands for <0.5 or <LOD", '"half"', "|".join(LIMIT_METHODS), LIMIT_METHODS),
        Option("label", "role", "the column that names the samples", '"site"', "COLUMN"),
        Option("group", "role", "the column that groups them", '"soil"', "COLUMN"),
        Option("variable", "role", "a column to analyse, whatever it looks like", '["rank"]', "COLUMN"),
        Option("supplementary", "role", "a column to show against the components, but not fit", '["rank"]', "COLUMN"),
        Option("leave-out", "role", "a column to leave out", '["year"]', "COLUMN"),
        Option("keep", "list", "a sample that would be left out, by its label or as #3", '["Total"]', "SAMPLE"),
        Option("drop", "list", "samples to leave out: a label, #3, or COLUMN=VALUE", '["blank"]', "SAMPLE"),
        Option("missing", "list", "another way that the file writes a gap: CODE or COLUMN=CODE", '["-999"]', "CODE"),
        Option("fill", "switch", "fill gaps with each variable's mean, instead of leaving samples out"),
        Option("samples", "text", "a sample sheet, joined by label", '"samples.csv"', "FILE"),
        Option("project", "list", "samples to project, not fit: COLUMN=VALUE, a label or #3", '["site=B"]', "SAMPLE"),
        Option("project-sparse", "switch", "for genotypes, project samples that lack most calls (the default)"),
        Option("project-file", "text", "more samples to project: a table, or images", '"new.csv"', "PATH"),
        Option("normalize", "switch", "divide each sample by its total, times a million (default: counts only)"),
        Option("log", "switch", "take log2(x + 1) (default: counts only)"),
        Option("top", "count", "keep the N most variable features; 0 keeps all (default: 500 of counts)", "500", "N"),
        Option("standardize", "switch", "divide each variable by its standard deviation (default: other tables)"),
        Option("maf", "number", "for genotypes, the least minor allele frequency (default: 0.01)", "0.05", "P"),
        Option("autosomes", "switch", "for genotypes, use only the autosomes (the default)"),
        Option("autosome-count", "count", "for genotypes, the number of the last autosome: 22 in humans", "26", "N"),
        Option("flip", "list", "a component to turn round", "[1]", "N"),
        Option("yes", "switch", "accept the recommended answer to every question"),
    )
}
INFERRED_LISTS = ("pivot", "missing", "project")  # for these, an empty list is a decision too

Value = str | bool


@dataclass(frozen=True)
class Recipe:
    """None leaves a decision to be inferred. Columns and samples are referred to by their text, or as "#3"."""

    file: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    row_names: bool | None = None
    profile: str | None = None
    table: int | None = None
    skip: int | None = None
    transpose: bool | None = None
    header: bool | None = None
    header_rows: int | None = None
    pivot: tuple[str, ...] | None = None  # the last counts
    values: str | None = None
    likert: bool | None = None
    below_limit: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # a key of ROLE_OPTIONS for each column; the last wins
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    missing: tuple[str, ...] | None = None
    fill: bool | None = None
    samples: str | None = None
    project: tuple[str, ...] | None = None
    project_sparse: bool | None = None
    project_file: str | None = None
    normalize: bool | None = None
    log: bool | None = None
    top: int | None = None
    standardize: bool | None = None
    maf: str | None = None
    autosomes: bool | None = None
    autosome_count: int | None = None
    flip: tuple[str, ...] = ()
    yes: bool | None = None

    @property
    def projects_sparse_samples(self) -> bool:
        """`--no-project` also turns this off, unless `project_sparse` is set."""
        return self.project != () if self.project_sparse is None else self.project_sparse

    def with_option(self, name: str, value: Value) -> Recipe:
        """Return a copy with the option `name` set to `value`. A list is appended to, or emptied by False."""
        option = OPTIONS[name]
        changes: dict[str, Any] = {option.key: value}
        if option.kind == "role":
            role = next(role for role, item in ROLE_OPTIONS.items() if item == name)
            changes = {"roles": {column: old for column, old in self.roles.items() if column != value} | {value: role}}
        elif option.kind == "list":
            changes[option.key] = (
                () if value is False else (*(item for item in getattr(self, option.key) or () if item != value), value)
            )
        elif option.kind == "count":
            if not (str(value).isdecimal() and len(str(value)) < 10):
                raise InputError(f"“{name}” must be a whole number, not “{value}”.")
            changes[option.key] = int(value)
        elif option.choices and value not in option.choices:
            raise InputError(f"“{name}” must be {' or '.join(option.choices)}, not “{value}”.")
        return replace(self, **changes)

    def iter_decisions(self) -> Iterator[tuple[str, Value]]:
        """Yield the name and the value of each option that is set, in the order of `OPTIONS`."""
        for option in OPTIONS.values():
            if option.name == "label":
                yield from ((ROLE_OPTIONS[role], column) for column, role in self.roles.items())
            elif option.kind != "role" and (value := getattr(self, option.key)) is not None:
                if option.kind != "list":
                    yield option.name, value if option.kind == "switch" else str(value)
                elif value or option.name not in INFERRED_LISTS:
                    yield from ((option.name, item) for item in value)
                else:
                    yield option.name, False

    def __str__(self) -> str:
        """Return the command-line options of this recipe. A link stores the same text."""
        return " ".join(format_argument(*decision) for decision in self.iter_decisions())

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str) -> Recipe:
        fields: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(text).items()
        }
        return cls(**fields)

    @classmethod
    def from_text(cls, text: str) -> Recipe:
        """Parse the command-line options in `text`."""
        try:
            recipe, words = cls(), iter(shlex.split(text))
        except ValueError:
            raise InputError(f"A quotation mark in “{text}” is never closed.") from None
        for word in words:
            flag, has_value, value = word.partition("=")
            name = flag.removeprefix("--").removeprefix("no-")
            kind, is_negated = name in OPTIONS and OPTIONS[name].kind, flag.startswith("--no-")
            if not kind or (is_negated and kind not in ("switch", "list")):
                raise InputError(f"There is no option called “{flag}”.")
            is_switch = kind == "switch" or is_negated
            recipe = recipe.with_option(name, not is_negated if is_switch else value if has_value else next(words, ""))
        return recipe

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any]) -> Recipe:
        """Read the keys of an example in lesson.toml, or the keywords of `flagpca.analyse`."""
        recipe = cls()
        for key, value in keys.items():
            if value is not None:
                for decision in _parse_key(key, value):
                    recipe = recipe.with_option(*decision)
        return recipe


class RecipeKeyError(InputError):
    def __init__(self, key: str, problem: str):
        super().__init__(f"`{key}` {problem}")
        self.key, self.problem = key, problem


def _parse_key(key: str, value: Any) -> list[tuple[str, Value]]:
    """Return the decisions that `key = value` stands for. Raise RecipeKeyError if either is invalid."""
    if key == "roles":
        if not isinstance(value, Mapping) or not all(role in list(ROLE_OPTIONS) for role in value.values()):
            raise RecipeKeyError(key, f"has the wrong form. Give each column one of: {', '.join(ROLE_OPTIONS)}.")
        return [(ROLE_OPTIONS[role], str(column)) for column, role in value.items()]
    option = OPTIONS.get(key.replace("_", "-"))
    if option is None:
        raise RecipeKeyError(
            key, f"is not an option. The options are {', '.join(item.key for item in OPTIONS.values())}."
        )
    is_repeatable = option.kind in ("list", "role")
    value = fspath(value) if isinstance(value, PathLike) else value
    values = list(value) if is_repeatable and isinstance(value, list | tuple) else [value]
    if option.kind == "list" and (value is False or not values):
        return [(option.name, False)]
    for item in values:
        is_valid = {
            "switch": isinstance(item, bool),
            "count": type(item) is int and item >= 0,
            "text": isinstance(item, str) and item in (option.choices or [item]) and item != "",
        }.get(option.kind, isinstance(item, str | int | float) and not isinstance(item, bool))
        if not is_valid:
            raise RecipeKeyError(key, f"has the wrong form. Write {key} = {option.example}.")
    return [(option.name, item if isinstance(item, bool) else str(item)) for item in values]


def format_argument(name: str, value: Value) -> str:
    """Return the option `name` with `value` as a shell argument, such as `--skip 2` or `--no-fill`."""
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def summarize_recipe(recipe: Recipe) -> str:
    """Return `recipe` as command-line options, truncated if it is long."""
    options = [format_argument(*decision) for decision in recipe.iter_decisions()]
    text = join_truncated(options, " ", MAX_LINE_LENGTH)
    return text if text == " ".join(options) else str(common.MORE_OPTIONS(options=text))
