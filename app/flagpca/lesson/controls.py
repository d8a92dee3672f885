"""Form controls for figures and panels. Each takes its name, bounds and choices from a setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from flagpca.lesson.markup import Html, join_html, render_options, tag
from flagpca.lesson.settings import Setting

MAX_PRERENDERED_OPTIONS = 50


class InitialState(NamedTuple):
    """The prerendered values that the page shows until Python starts. It is empty in a plain checkout."""

    texts: Mapping[str, str] = {}
    slots: Mapping[str, str] = {}
    limits: Mapping[str, int] = {}
    examples: Mapping[str, str] = {}  # the title of each data set that the site offers

    def get_setting_text(self, setting: Setting[Any], entry: int | None = None) -> str:
        """Return the initial text of `setting`, or of its comma-separated entry at the index `entry`."""
        text = self.texts.get(setting.name, setting.write(setting.default))
        return text if entry is None else text.split(",")[entry]


class Control(Protocol):
    def render(self, initial: InitialState) -> Html: ...


Part = Control | str


def render_parts(parts: Sequence[Part], initial: InitialState) -> Html:
    return join_html(*(part if isinstance(part, str) else part.render(initial) for part in parts))


class Group:
    """An element that contains other parts."""

    def __init__(self, element: str, *parts: Part, **attributes: str | bool):
        self._element, self._parts, self._attributes = element, parts, attributes

    def render(self, initial: InitialState) -> Html:
        return tag(self._element, render_parts(self._parts, initial), **self._attributes)


class Slot:
    """An element whose content a figure or a panel renders."""

    def __init__(self, name: str, element: str = "div", **attributes: str | bool):
        self.name, self._element, self._attributes = name, element, attributes

    def render(self, initial: InitialState) -> Html:
        content = Html(initial.slots.get(self.name, ""))
        return tag(self._element, content, data_live=self.name, data_prepared=bool(content), **self._attributes)


@dataclass
class Checkbox:
    label: str
    setting: Setting[Any]  # written as 0 or 1

    def render(self, initial: InitialState) -> Html:
        checkbox = tag(
            "input", type="checkbox", name=self.setting.name, checked=initial.get_setting_text(self.setting) == "1"
        )
        return tag("label", checkbox, f" {self.label}")


@dataclass
class NumberInput:
    """A slider or a number field, for a setting or one of its entries. A figure may lower the maximum."""

    label: str
    setting: Setting[Any]
    kind: str = "range"
    entry: int | None = None
    step: str | bool = False
    shows_label: bool = True
    action: str | bool = False  # the action that receives the value instead of the setting

    def render(self, initial: InitialState) -> Html:
        name, (low, high) = self.setting.name, self.setting.bounds
        control = tag(
            "input",
            type=self.kind,
            name=name,
            data_entry=self.entry is not None and str(self.entry),
            min=f"{low:.12g}",
            max=f"{initial.limits.get(name, high):.12g}",
            step=self.step,
            data_action=self.action,
            value=initial.get_setting_text(self.setting, self.entry),
            aria_label=not self.shows_label and self.label,
        )
        return tag("label", f"{self.label} ", control) if self.shows_label else control


@dataclass
class Menu:
    """A select element. Its options are the choices of `setting`, or the content of `slot`."""

    label: str
    setting: Setting[Any]
    option_labels: Sequence[str] = ()  # by default, the choices themselves
    slot: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)

    def render(self, initial: InitialState) -> Html:
        selected, choices = initial.get_setting_text(self.setting), self.setting.choices
        if self.slot:
            entries = _select_option(initial.slots.get(self.slot, ""), selected)
        else:
            entries = render_options(zip(choices, self.option_labels or choices, strict=True), selected)
        menu = tag("select", entries, name=self.setting.name, data_live=self.slot or False, **self.attributes)
        return tag("label", f"{self.label} ", menu)


def make_row(*parts: Part, **attributes: str | bool) -> Group:
    return Group("div", *parts, **{"class_": "controls"} | attributes)


def make_cluster(*parts: Part, **attributes: str | bool) -> Group:
    return Group("span", *parts, **{"class_": "cluster"} | attributes)


def make_details(summary: str, *parts: Part) -> Group:
    """Return a collapsed details element that contains `parts`."""
    return Group("details", tag("summary", summary), *parts, class_="more")


def make_key_button(text: str, key: str, label: str | bool = False) -> Html:
    """Return a button that sends `key` to its figure."""
    return tag("button", text, data_key=key, aria_label=label)


def _select_option(entries: str, selected: str) -> Html:
    """Mark the option `selected` in the HTML `entries`. Of a long menu, keep only that option, for a faster first
    paint.
    """
    start_tag = render_options([(selected, "")]).partition(">")[0]
    before, separator, after = entries.partition(start_tag)
    if entries.count("<option") < MAX_PRERENDERED_OPTIONS:
        return Html(f"{before}{separator} selected{after}" if separator else entries)
    return Html(separator + "".join(after.partition("</option>")[:2]))
