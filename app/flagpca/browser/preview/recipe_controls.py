"""HTML controls that edit a recipe. Each `name` is a key of `recipe_edits.EDITS`, and gives the default label."""

import json

from flagpca.lesson.markup import Html, render_options, tag
from flagpca.recipe.option_labels import CONTROL_LABELS
from flagpca.recipe.recipe import Value


def render_checkbox(name: str, is_checked: bool | None) -> Html:
    checkbox = tag("input", type="checkbox", checked=bool(is_checked), data_choice=name)
    return tag("label", checkbox, f" {CONTROL_LABELS[name]}")


def render_menu(name: str, entries: dict[str, str], selected: str | None, label: str = "") -> Html:
    menu = tag("select", render_options(entries.items(), selected), data_choice=name)
    return tag("label", f"{label or CONTROL_LABELS[name]} ", menu)


def render_field(name: str, value: str | float, label: str = "", **attributes: str) -> Html:
    field = tag("input", value=str(value), data_choice=name, **{"type": "text"} | attributes)
    return tag("label", f"{label or CONTROL_LABELS[name]} ", field)


def render_button(label: str, name: str, value: Value) -> Html:
    return tag("button", label, data_change=json.dumps([name, value]))


def render_row(*controls: str) -> Html:
    return tag("div", *controls, class_="controls")
