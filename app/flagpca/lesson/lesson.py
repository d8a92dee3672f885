"""A page's sessions: the main one, and one for each figure that has its own settings.

The controls, slots, panels and link parameters of such a figure are prefixed with its name, as in `nordic-map.pick`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from flagpca.lesson.chapter import Outline
from flagpca.lesson.session import Session
from flagpca.lesson.state import Stores

_SCOPED_ATTRIBUTE = re.compile(r' (?:name|data-live|data-panel)="')


class Scope(NamedTuple):
    session: Session
    prefix: str  # empty for the main session

    def add_prefix(self, entries: Mapping[str, str]) -> dict[str, str]:
        return {self.prefix + name: text for name, text in entries.items()}

    def remove_prefix(self, entries: Mapping[str, str]) -> dict[str, str]:
        return {name.removeprefix(self.prefix): text for name, text in entries.items()}

    def add_prefix_to_html(self, html: str) -> str:
        """Prefix the control, slot and panel names in `html`. Text cannot match, as its quotes are escaped."""
        return _SCOPED_ATTRIBUTE.sub(rf"\g<0>{self.prefix}", html) if self.prefix else html

    def add_prefix_to_slots(self, slots: Mapping[str, str]) -> dict[str, str]:
        return {self.prefix + name: self.add_prefix_to_html(html) for name, html in slots.items()}


class Lesson:
    def __init__(self, stores: Stores, defaults: Mapping[str, str], outline: Outline):
        self.outline = outline
        self.main = Session(stores, defaults, outline)
        self.scopes = {"": Scope(self.main, "")} | {
            name: Scope(Session(stores, {**defaults, **scoped_figure["settings"]}, outline), f"{name}.")
            for name, scoped_figure in outline["own"].items()
        }

    def find(self, part: str) -> tuple[Scope, str]:
        """Return the scope of the chapter, panel or figure `part`, and its name within that scope."""
        if scoped_figure := self.outline["own"].get(part):
            return self.scopes[part], scoped_figure["figure"]
        scope, _, name = part.rpartition(".")
        return self.scopes[scope], name

    def get_chapter_name(self, part: str) -> str:
        name = self.find(part)[1]
        return self.outline["parts"].get(name, name)

    async def open_link(self, link: Mapping[str, str]) -> None:
        """Open each scope's parameters of `link` in that scope's session."""
        links_by_scope: dict[str, dict[str, str]] = {name: {} for name in self.scopes}
        for name, text in link.items():
            scope_name = name.rpartition(".")[0]
            links_by_scope[scope_name if scope_name in links_by_scope else ""][name] = text
        for name, scope in self.scopes.items():
            await scope.session.open_link(scope.remove_prefix(links_by_scope[name]))

    async def set_texts(self, texts: Mapping[str, str], default_scope: Scope) -> None:
        """Apply all of `texts`, or raise InputError and apply none. A key without a prefix is in `default_scope`."""
        texts_by_scope: dict[Scope, dict[str, str]] = {}
        for key, text in texts.items():
            scope_name, _, name = key.rpartition(".")
            if scoped_figure := self.outline["own"].get(scope_name):
                await self.scopes[scope_name].session.load_chapter(scoped_figure["figure"])
                texts_by_scope.setdefault(self.scopes[scope_name], {})[name] = text
            else:
                texts_by_scope.setdefault(default_scope, {})[key] = text
        previous_values = {scope: dict(scope.session.state.values) for scope in texts_by_scope}
        try:
            for scope, scope_texts in texts_by_scope.items():
                await scope.session.set_texts(scope_texts)
        except Exception:
            for scope, values in previous_values.items():
                scope.session.state.values = values
            raise

    def get_link(self) -> dict[str, str]:
        link: dict[str, str] = {}
        for scope in self.scopes.values():
            link |= scope.add_prefix(scope.session.get_link())
        return link

    def get_control_texts(self) -> dict[str, str]:
        texts: dict[str, str] = {}
        for scope in self.scopes.values():
            if scope.session.chapters:
                texts |= scope.add_prefix(scope.session.get_control_texts())
        return texts

    def pop_notices(self) -> list[str]:
        """Return and clear the notices of every session."""
        notices = [notice for scope in self.scopes.values() for notice in scope.session.state.notices]
        for scope in self.scopes.values():
            scope.session.state.notices = []
        return notices
