"""Defines `Template` and `Message`, and formats a message as text.

A template is a whole sentence in the syntax of `str.format`, with named values. A value may be another message.

    FILLED = Template("analysis.filled", "Filled {count:,} gap in “{name}”.", "Filled {count:,} gaps in “{name}”.")
    note = FILLED(count=2, name="mass")

The value `count` selects the plural form. A list takes one of the format specifications in `LIST_FORMATS`.

A template that ends in ": {items}." or ": {items:quoted}." is a list note. Its text shows the first items, and
notes.csv has all of them. Its `count` defaults to their number.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from string import Formatter
from typing import Any, override

from flagpca.formatting import format_list, join_truncated

MAX_SHORT_LIST_LENGTH = 70  # characters
LIST_SUFFIX = re.compile(r": \{items(:quoted)?\}\.$")
LIST_FORMATS: dict[str, Callable[[list[str]], str]] = {
    "list": format_list,  # a, b and c
    "quoted_list": lambda names: format_list(_quote_all(names)),  # “a”, “b” and “c”
    "short_list": lambda names: join_truncated(_quote_all(names), max_length=MAX_SHORT_LIST_LENGTH),  # “a” and 9 more
    "or_list": " or ".join,
}


@dataclass(frozen=True)
class Template:
    code: str  # the catalogue's name, a dot, and the constant's name in lower case
    singular: str
    plural: str = ""

    @property
    def value_names(self) -> set[str]:
        names = {name for _, name, _, _ in _FORMATTER.parse(self.singular + self.plural) if name}
        return names | {"count"} if self.plural else names

    def __call__(self, **values: Any) -> Message:
        if "items" in values:
            values["items"] = list(values["items"])
            values.setdefault("count", len(values["items"]))
        if missing := self.value_names - values.keys():
            raise TypeError(f"The template {self.code} needs values for {sorted(missing)}.")
        return Message(self, values)


@dataclass(frozen=True)
class Message:
    """A template with its values. `str` returns its text."""

    template: Template
    values: Mapping[str, Any] = field(hash=False)

    @property
    def code(self) -> str:
        return self.template.code

    @property
    def items(self) -> list[str]:
        """The complete list of a list note, without quotation marks. It is empty for any other message."""
        return list(map(str, self.values.get("items", ())))

    @property
    def heading(self) -> str:
        """The text without the list of a list note."""
        return _FORMATTER.vformat(LIST_SUFFIX.sub("", self._select_form()), (), self.values)

    @property
    def is_truncated(self) -> bool:
        items = self._format_items()
        return join_truncated(items) != ", ".join(items)

    def __str__(self) -> str:
        items = self._format_items()
        return f"{self.heading}: {join_truncated(items)}." if items else self.heading

    def replace_text(self, function: Callable[[str], str]) -> Message:
        """Return this message with `function` applied to its template and to its text values, but not to its lists."""
        template = replace(self.template, singular=function(self.template.singular))
        template = replace(template, plural=function(self.template.plural))
        values = dict(self.values)
        for name, value in self.values.items():
            if isinstance(value, str):
                values[name] = function(value)
            elif isinstance(value, Message):
                values[name] = value.replace_text(function)
        return Message(template, values)

    def _select_form(self) -> str:
        return self.template.plural if self.template.plural and self.values["count"] != 1 else self.template.singular

    def _format_items(self) -> list[str]:
        return _quote_all(self.items) if "{items:quoted}" in self._select_form() else self.items


type Note = Message | str  # a string is text that the project did not write, such as a lecturer's


class _ListFormatter(Formatter):
    @override
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in LIST_FORMATS:
            return LIST_FORMATS[format_spec](list(map(str, value)))
        return format(value, format_spec)


_FORMATTER = _ListFormatter()


def _quote_all(names: Iterable[str]) -> list[str]:
    return [f"“{name}”" for name in names]
