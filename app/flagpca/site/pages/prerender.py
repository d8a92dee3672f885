"""Runs the lesson at build time, so that its live values and figures are on the page before Python starts."""

import asyncio
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from flagpca.chapters.catalogue import get_built_in_outline
from flagpca.drawing.palette import THEMES
from flagpca.drawing.scene import WIDTHS
from flagpca.drawing.svg import paint_svg
from flagpca.errors import InputError
from flagpca.lesson.chapter import PANELS
from flagpca.lesson.controls import InitialState
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.questions import evaluate_answer
from flagpca.lesson.session import Session
from flagpca.lesson.state import Stores
from flagpca.site.config import Config
from flagpca.site.files import Files, compute_fingerprint
from flagpca.site.markdown.document import SourceLocation
from flagpca.site.markdown.plan import FigureInstance, Plan
from flagpca.site.markdown.questions import ParsedQuestion
from flagpca.site.pages.link_settings import use_linked_example, validate_data, validate_flags

INLINE_ICON_PATTERN = re.compile(r'<img src="data:image/png;base64,([^"]+)"')


class RenderedFigure(NamedTuple):
    """A figure as SVG files, for each width and theme."""

    stem: str  # the asset path, without "-WIDTH-THEME.svg"
    description: str
    heights: dict[int, float]  # by width
    files: Files
    slots: dict[str, str]
    limits: dict[str, int]


@dataclass
class PrerenderedLesson:
    """The content of the page before Python starts."""

    initial_states: dict[str, InitialState] = field(default_factory=dict)  # by scope
    figures: dict[str, RenderedFigure] = field(default_factory=dict)
    kind: str = ""  # of the data in the main scope


class ValueChapters(Mapping[str, str]):
    """Maps each live value to its chapter. Chapters run lazily, in order, until one defines the name."""

    def __init__(self, session: Session):
        self._session = session
        self._pending_chapters = list(get_built_in_outline()["modules"])
        self._chapters: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        while name not in self._chapters and self._pending_chapters:
            chapter_name = self._pending_chapters.pop(0)
            chapter = asyncio.run(self._session.load_chapter(chapter_name))
            self._chapters |= dict.fromkeys(chapter.prose(self._session.state), chapter_name)
        return self._chapters[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._chapters)

    def __len__(self) -> int:
        return len(self._chapters)


class Prerenderer:
    """Renders figures and live values. It caches the figures, so that a change of text alone rebuilds quickly."""

    def __init__(self, stores: Stores):
        self.stores = stores
        self._figure_cache: dict[str, RenderedFigure] = {}
        self._validated: set[str] = set()  # fingerprints of settings and examples
        self.value_chapters = ValueChapters(Session(stores, {}, get_built_in_outline()))

    def prerender(self, plan: Plan, lesson: Lesson, config: Config) -> PrerenderedLesson:
        """Render everything in `plan` with `lesson`. Raise BuildError at a setting or an answer that is invalid."""
        self._validate_all_settings(plan, config)
        prerendered = PrerenderedLesson()
        slots: dict[str, dict[str, str]] = {name: {} for name in lesson.scopes}
        limits: dict[str, dict[str, int]] = {name: {} for name in lesson.scopes}
        for instance in plan.figures.values():
            scope = instance.scope
            try:
                rendered = self._render_figure(instance, lesson.scopes[scope].session, config)
            except InputError as error:
                raise instance.location.create_error(str(error)) from None
            prerendered.figures[instance.name] = rendered
            slots[scope] |= rendered.slots
            limits[scope] |= rendered.limits
        for part in [*plan.panels, *(part for document in plan.documents for part in document.values)]:
            (session, prefix), name = lesson.find(part)
            chapter = asyncio.run(session.load_chapter(name))
            slots[prefix.removesuffix(".")] |= (PANELS[name].write if name in PANELS else chapter.prose)(session.state)
        for question in plan.questions:
            self._validate_answers(question, lesson.scopes[question.scope].session)
        for name, (session, _) in lesson.scopes.items():
            prerendered.initial_states[name] = InitialState(session.get_control_texts(), slots[name], limits[name])
        prerendered.kind = lesson.main.get_data_kind()
        return prerendered

    def _validate_all_settings(self, plan: Plan, config: Config) -> None:
        """Raise BuildError at the first figure or link of `plan` whose settings the lesson cannot use."""
        for figure in plan.figures.values():
            self._validate_settings(figure.settings, config, figure.location, is_data_known=True)
        for link in plan.link_settings:
            settings = (plan.figures[link.scope].settings if link.scope else {}) | link.settings
            # The page may be showing a reader's data, whose columns the build cannot know.
            is_data_known = bool(link.scope) or "example" in settings
            self._validate_settings(settings, config, link.location, is_data_known)

    def _validate_settings(
        self, settings: dict[str, str], config: Config, location: SourceLocation, is_data_known: bool
    ) -> None:
        """Raise BuildError at `location` if the lesson cannot use `settings`."""
        all_settings = config.defaults | settings
        key = compute_fingerprint({"": repr((all_settings, is_data_known)).encode()} | _serialize_examples(config))
        if key in self._validated:
            return
        try:
            if settings.keys() & {"flags", "project"}:
                validate_flags(all_settings, self.stores)
            if is_data_known and any(name.startswith(("example", "data-")) for name in settings):
                validate_data(all_settings, self.stores, config.examples)
        except InputError as error:
            raise location.create_error(str(error)) from None
        self._validated.add(key)

    def _validate_answers(self, question: ParsedQuestion, session: Session) -> None:
        """Raise BuildError if an answer of `question` fails in `session`, or is an array where a scalar is required."""
        for answer in question.question["answers"]:
            variables = asyncio.run(session.compute_variables(answer["python"])).value
            try:
                value = np.asarray(evaluate_answer(answer, variables), float)
            except Exception as error:
                raise question.location.create_error(f"The answer “{answer['python']}” fails: {error}") from None
            if value.ndim and question.question["kind"] != "code":
                raise question.location.create_error(
                    f"The answer “{answer['python']}” must be one value, not an array."
                )

    def _render_figure(self, instance: FigureInstance, session: Session, config: Config) -> RenderedFigure:
        """Return the SVG files of `instance`, drawn in `session` or read from the cache."""
        asyncio.run(session.load_chapter(instance.figure))
        inputs = {name: text.encode() for name, text in (config.defaults | instance.settings).items()}
        if "data" in session.chapters and use_linked_example(session.state, config.examples):
            inputs |= _serialize_examples(config)
        key = compute_fingerprint(inputs)[:6]
        stem = f"static/prepared/{instance.figure}-{key}"
        if stem not in self._figure_cache:
            scenes = {width: asyncio.run(session.draw_scene(instance.figure, width)) for width in WIDTHS.values()}
            files = {
                f"{stem}-{width}-{theme}.svg": paint_svg(scene, colours).encode()
                for width, scene in scenes.items()
                for theme, colours in THEMES.items()
            }
            widest = scenes[max(scenes)]
            heights = {width: scene.height for width, scene in scenes.items()}
            self._figure_cache[stem] = RenderedFigure(
                stem, widest.description, heights, files, widest.slots, widest.limits
            )
        return self._figure_cache[stem]


def _serialize_examples(config: Config) -> Files:
    return {example.title: example.content + str(example.recipe).encode() for example in config.examples}


def extract_icons(html: str) -> Files:
    """Return the inline PNG images in `html`, by asset path."""
    return {_get_icon_path(encoded): b64decode(encoded) for encoded in INLINE_ICON_PATTERN.findall(html)}


def link_icons(html: str, asset_directory: str) -> str:
    """Return `html` with each inline PNG replaced by a link to its file in `asset_directory`."""
    return INLINE_ICON_PATTERN.sub(
        lambda icon: f'<img loading="lazy" src="{asset_directory}{_get_icon_path(icon[1])}"', html
    )


def _get_icon_path(encoded: str) -> str:
    return f"static/prepared/icon-{compute_fingerprint({'': encoded.encode()})}.png"
