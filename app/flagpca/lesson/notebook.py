"""Fills the notebook template with a lesson's current state, in the browser and at build time."""

import json
import pickle
import re
import zlib
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import unescape
from typing import Any, Literal, TypedDict

from flagpca.analysis.dataset import Dataset
from flagpca.errors import InputError
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.state import State

PLACEHOLDER_DELIMITER = "\0"  # encloses a value's name. Unlike braces, it cannot occur in TeX or in parsed text
URL_PLACEHOLDER = "/"  # the name of the placeholder for the lesson's URL
DATA_EXCLUDED_NOTE = "*Your own data is not in this notebook. The lesson’s example stands in for it.*"
DATA_INCLUDED_NOTE = "**This notebook holds your own data.** Whoever gets the file gets the data."
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class TemplateCell(TypedDict):
    kind: Literal["markdown", "code"]
    source: str
    name: str  # of a cell on the page
    scope: str  # the figure whose own settings a cell follows, if any
    only: list[str]  # the required kind of data, if any


class Template(TypedDict):
    opening: str
    set_up: str
    pieces: list[TemplateCell]
    values: list[str]  # the chapters and figures whose live values fill the placeholders
    images: dict[str, dict[str, str]]  # as Jupyter's attachments
    worked_out: dict[str, str]  # maps each variable that the set-up cell computes to its input variable


async def fill_notebook(
    template: Template, lesson: Lesson, edits: Mapping[str, str], address: str = "", with_own_data: bool = False
) -> bytes:
    """Return the .ipynb file. `edits` maps cell names to edited code, and `address` is the base URL of links."""
    state = lesson.main.state
    notes = []
    if any(map(_is_user_data, state.values.values())):
        notes.append(DATA_INCLUDED_NOTE if with_own_data else DATA_EXCLUDED_NOTE)
    with _filter_user_data(state, is_kept=with_own_data):
        cells, stored = await _fill_cells(template, lesson, edits, address)

    data = b64encode(zlib.compress(pickle.dumps(stored, protocol=4), 1)).decode()
    cells[:0] = [
        _make_markdown_cell("\n\n".join([template["opening"], *notes])),
        _make_code_cell(f'# The data of the lesson.\nDATA = "{data}"')
        | {"metadata": {"jupyter": {"source_hidden": True}}},
        _make_code_cell(template["set_up"]),
    ]
    for index, cell in enumerate(cells):
        cell["id"] = f"cell-{index}"
        images = {name: image for name, image in template["images"].items() if f"attachment:{name}" in cell["source"]}
        if images and cell["cell_type"] == "markdown":
            cell["attachments"] = images
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": cells}
    return json.dumps(notebook, indent=1).encode()


async def _fill_cells(
    template: Template, lesson: Lesson, edits: Mapping[str, str], address: str
) -> tuple[list[dict[str, Any]], dict[str, dict[str, object]]]:
    """Return the cells of `template` that apply to the current data, and the variables that they load, by scope."""
    cells: list[dict[str, Any]] = []
    stored: dict[str, dict[str, object]] = {}
    values = await _collect_values(template, lesson) | {URL_PLACEHOLDER: address}
    kind = lesson.main.get_data_kind() or "tables"
    for template_cell in template["pieces"]:
        if not set(template_cell["only"]) <= {kind}:
            continue
        if template_cell["kind"] == "markdown":
            _add_text(cells, _fill_placeholders(template_cell["source"], values))
            continue
        code = edits.get(template_cell["name"], template_cell["source"])
        try:
            load_statement = await _store_variables(code, template_cell["scope"], template, lesson, stored)
        except InputError as error:
            _add_text(cells, f"*This cell has no data. {escape_markdown(str(error))}*\n\n````python\n{code}\n````")
        else:
            cells.append(_make_code_cell(load_statement + code))
    return cells, stored


def escape_markdown(text: str) -> str:
    """Escape `text` with character references, since Jupyter reads a backslash and a bracket as TeX."""
    return re.sub(r"[\\`*_\[\]<>&|~$#]", lambda match: f"&#{ord(match[0])};", text)


def _is_user_data(value: object) -> bool:
    return isinstance(value, Dataset) and not value.origin.example


@contextmanager
def _filter_user_data(state: State, is_kept: bool) -> Iterator[None]:
    """Unless `is_kept`, remove the user's data sets from `state` for the duration of the context."""
    previous_values = state.values
    state.values = {setting: value for setting, value in previous_values.items() if is_kept or not _is_user_data(value)}
    removed = {setting: value for setting, value in previous_values.items() if setting not in state.values}
    try:
        yield
    finally:
        state.values |= removed


async def _collect_values(template: Template, lesson: Lesson) -> dict[str, str]:
    """Return the live values that `template` uses, as escaped Markdown."""
    slots: dict[str, str] = {}
    for part in template["values"]:
        scope, name = lesson.find(part)
        slots |= scope.add_prefix((await scope.session.load_chapter(name)).prose(scope.session.state))
    return {name: escape_markdown(unescape(re.sub("<[^>]*>", "", html))) for name, html in slots.items()}


def _fill_placeholders(text: str, values: Mapping[str, str]) -> str:
    return re.sub(f"{PLACEHOLDER_DELIMITER}(.*?){PLACEHOLDER_DELIMITER}", lambda match: values[match[1]], text)


async def _store_variables(
    code: str, scope: str, template: Template, lesson: Lesson, stored: dict[str, dict[str, object]]
) -> str:
    """Add the variables that `code` mentions to `stored`, and return the line that loads them."""
    names = sorted(lesson.outline["variables"].keys() & set(re.findall(r"\w+", code)))
    required = " ".join(template["worked_out"].get(name, name) for name in names)
    stored.setdefault(scope, {}).update((await lesson.scopes[scope].session.compute_variables(required)).value)
    figure = f', figure="{scope}"' if scope else ""
    return f'load("{" ".join(names)}"{figure})\n' if names else ""


def _add_text(cells: list[dict[str, Any]], text: str) -> None:
    if cells and cells[-1]["cell_type"] == "markdown" and not text.startswith("#"):
        cells[-1]["source"] += f"\n\n{text}"
    else:
        cells.append(_make_markdown_cell(text))


def _make_markdown_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _make_code_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "metadata": {}, "source": source, "execution_count": None, "outputs": []}
