"""The registries of what Markdown can name: figures, panels, live values and cell variables."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

from flagpca.drawing.scene import Scene
from flagpca.lesson.controls import Part
from flagpca.lesson.state import State

Draw = Callable[[State, float], Scene]  # the float is the available width
RenderSlots = Callable[[State], dict[str, str]]  # HTML for the page's `data-live` elements, by name


class Figure(NamedTuple):
    draw: Draw
    above: Sequence[Part]
    below: Sequence[Part]
    only: str  # the required kind of data, if any


class Panel(NamedTuple):
    """Controls and text that, like a figure, are rendered only while they are in the viewport."""

    write: RenderSlots
    parts: Sequence[Part]


FIGURES: dict[str, Figure] = {}
PANELS: dict[str, Panel] = {}


def figure(name: str, *above: Part, below: Sequence[Part] = (), only: str = "") -> Callable[[Draw], Draw]:
    """Register the decorated function as `::: figure NAME`, with the controls `above` and `below` it."""

    def register(draw: Draw) -> Draw:
        FIGURES[name] = Figure(draw, above, below, only)
        return draw

    return register


def panel(name: str, *parts: Part) -> Callable[[RenderSlots], RenderSlots]:
    """Register `parts` as `::: panel NAME`, with the decorated function to render their slots."""

    def register(write: RenderSlots) -> RenderSlots:
        PANELS[name] = Panel(write, parts)
        return write

    return register


def get_chapter_name(function: Callable[..., object]) -> str:
    """Return the name of the chapter package that defines `function`."""
    return function.__module__.split(".")[2]  # flagpca.chapters.NAME.…


async def _skip_preparation(state: State) -> None:
    pass


@dataclass(frozen=True)
class Chapter:
    """A chapter's hooks. Each chapter package defines one instance, named CHAPTER."""

    prose: RenderSlots = lambda state: {}  # for {{name}} in the text
    results: Mapping[str, Callable[[State], dict[str, object]]] = field(default_factory=dict)
    controls: Callable[[State], dict[str, str]] = lambda state: {}  # overrides the texts of controls
    variables: Mapping[str, Callable[[State], object]] = field(default_factory=dict)  # for code cells
    actions: Mapping[str, Callable[[State, Any], None]] = field(default_factory=dict)
    prepare: Callable[[State], Awaitable[None]] = _skip_preparation  # loads data, or raises SettingValueError
    kind: Callable[[State], str] = lambda state: ""  # of the current data, for `::: only`
    builds_on: Sequence[str] = ()  # the chapters whose data, values and actions it uses


class ScopedFigure(TypedDict):
    """A figure with its own settings, declared in Markdown."""

    figure: str
    settings: dict[str, str]


class Outline(TypedDict):
    """The chapter that defines each name, so that the browser can import chapters lazily."""

    modules: dict[str, list[str]]  # of each chapter
    parts: dict[str, str]  # the chapter of each figure and panel
    variables: dict[str, str]
    results: dict[str, str]
    own: dict[str, ScopedFigure]
