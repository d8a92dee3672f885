"""A state and its loaded chapters. The browser, the build and the tests all use this interface."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module

from flagpca.drawing.scene import Scene
from flagpca.errors import InputError
from flagpca.lesson.chapter import FIGURES, Chapter, Outline
from flagpca.lesson.settings import SETTINGS, SettingValueError
from flagpca.lesson.state import Memo, State, Stores

IGNORED_LINK_PREFIX = "Part of this link was ignored. "


class Session:
    def __init__(self, stores: Stores, defaults: Mapping[str, str], outline: Outline):
        self.state = State(stores, defaults)
        self.chapters: dict[str, Chapter] = {}
        self._outline = outline
        self._pending_link: dict[str, str] = {}  # link parameters whose chapter is not loaded yet

    async def open_link(self, link: Mapping[str, str]) -> None:
        """Replace the shared settings with those of `link`, or keep them if that raises."""
        previous_values = self.state.values
        self.state.values = {setting: value for setting, value in previous_values.items() if not setting.shared}
        self._pending_link = dict(link)
        try:
            await self._read_link()
        except Exception:
            self.state.values = previous_values
            raise

    def get_link(self) -> dict[str, str]:
        return self._pending_link | self.state.get_shared_texts()

    def get_control_texts(self) -> dict[str, str]:
        """Return the text that each control should show, by name."""
        texts = self.state.get_texts()
        for chapter in self.chapters.values():
            texts |= chapter.controls(self.state)
        return texts

    def get_data_kind(self) -> str:
        return "".join(chapter.kind(self.state) for chapter in self.chapters.values())

    async def load_chapter(self, part: str) -> Chapter:
        """Import and prepare the chapter named `part`, or the one that defines the figure or panel `part`."""
        name = self._outline["parts"].get(part, part)
        if name not in self.chapters:
            chapter = import_module(f"flagpca.chapters.{name}").CHAPTER
            for module in self._outline["modules"][name]:
                import_module(f"flagpca.chapters.{name}.{module}")
            for dependency in chapter.builds_on:
                await self.load_chapter(dependency)
            self.chapters[name] = chapter
            try:
                await self._read_link()
            except Exception:
                del self.chapters[name]
                raise
        return self.chapters[name]

    async def draw_scene(self, figure: str, width: float) -> Scene:
        await self.load_chapter(figure)
        return FIGURES[figure].draw(self.state, width)

    async def compute_result(self, name: str) -> dict[str, object]:
        if name not in self._outline["results"]:
            raise InputError(f"There are no results called “{name}”.")
        return (await self.load_chapter(self._outline["results"][name])).results[name](self.state)

    async def compute_variables(self, code: str) -> Memo[dict[str, object]]:
        """Return the cell variables that `code` mentions, with the settings that they read."""
        identifiers = set(re.findall(r"\w+", code))
        chapter_names = {
            name: chapter_name for name, chapter_name in self._outline["variables"].items() if name in identifiers
        }
        getters = {
            name: (await self.load_chapter(chapter_name)).variables[name]
            for name, chapter_name in chapter_names.items()
        }
        return self.state.track(lambda: {name: get(self.state) for name, get in getters.items()})

    async def run_action(self, name: str, value: object) -> None:
        action = next(chapter.actions[name] for chapter in self.chapters.values() if name in chapter.actions)
        await self.apply_edit(partial(action, self.state, value))

    async def apply_edit[T](self, edit: Callable[[], T]) -> T:
        """Call `edit` and prepare the chapters for the new state. If either raises, roll the state back."""
        previous_values = dict(self.state.values)
        try:
            result = edit()
            if self.state.values != previous_values:
                await self._prepare()
        except Exception:
            self.state.values = previous_values
            raise
        return result

    async def set_texts(self, texts: Mapping[str, str]) -> None:
        def edit() -> None:
            for name, text in texts.items():
                self.state.set_text(name, text)

        for chapter in self._outline["modules"]:  # a link in the text may name a setting of any chapter
            if not texts.keys() <= SETTINGS.keys():
                await self.load_chapter(chapter)
        await self.apply_edit(edit)

    async def _prepare(self) -> None:
        for chapter in self.chapters.values():
            await chapter.prepare(self.state)

    async def _read_link(self) -> None:
        """Apply the valid pending link parameters, and add a notice for each invalid one."""
        for name in [name for name in self._pending_link if name in SETTINGS]:
            text = self._pending_link.pop(name)
            try:
                if SETTINGS[name].shared:
                    self.state.set_text(name, text)
            except InputError as error:
                self.state.notices.append(f"{IGNORED_LINK_PREFIX}{error}")
        while True:
            try:
                return await self._prepare()
            except SettingValueError as error:
                if self.state.values.pop(error.setting, None) is None:
                    raise
                self.state.notices.append(f"{IGNORED_LINK_PREFIX}{error}")
