"""Tracks what the page displays, so that only changed parts are computed, painted and sent."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from time import monotonic
from typing import Any

from flagpca.browser.protocol import PaintedFigure, View
from flagpca.browser.rendering.canvas import CanvasPainter
from flagpca.drawing.marks import Pictures
from flagpca.drawing.palette import THEMES
from flagpca.drawing.scene import Scene
from flagpca.drawing.transitions import interpolate_scene
from flagpca.lesson.chapter import FIGURES, PANELS
from flagpca.lesson.lesson import Lesson, Scope
from flagpca.lesson.markup import render_table
from flagpca.lesson.state import Memo, State

TRANSITION_SECONDS = 0.45


@dataclass
class RenderedPart:
    state: State
    memo: Memo[Any]
    view_key: tuple[object, ...]  # all else that the painting depends on
    moving_pictures: Pictures | None = None  # where they were last painted
    transition: tuple[Pictures, float] | None = None  # from where, and since when

    @property
    def is_figure(self) -> bool:
        return isinstance(self.memo.value, Scene)


@dataclass
class Update:
    figures: dict[str, PaintedFigure] = field(default_factory=dict)
    images: dict[str, Any] = field(default_factory=dict)
    slots: dict[str, str] = field(default_factory=dict)
    limits: dict[str, int] = field(default_factory=dict)


class Renderer:
    def __init__(self, lesson: Lesson):
        self._lesson = lesson
        self._painter = CanvasPainter()
        self._rendered: dict[str, RenderedPart] = {}
        self._slots: dict[str, str] = {}

    def get_scene(self, figure: str) -> Scene | None:
        """Return the scene last painted for `figure`, or None."""
        return (
            self._rendered[figure].memo.value if figure in self._rendered and self._rendered[figure].is_figure else None
        )

    def find_stale_parts(self, parts: list[str], view: View, limit: int | None = None) -> list[str]:
        """Return up to `limit` of `parts` that are outdated for `view`, or are in a transition."""

        def is_current(part: str) -> bool:
            rendered = self._rendered.get(part)
            return bool(
                rendered
                and rendered.view_key == _get_view_key(part, view, rendered.is_figure)
                and rendered.state.is_fresh(rendered.memo)
            )

        return list(islice((part for part in parts if not is_current(part) or self._rendered[part].transition), limit))

    async def refresh(self, parts: list[str], view: View, update: Update) -> None:
        """Render `parts`, and add the results to `update`."""
        for part in parts:
            scope, name = self._lesson.find(part)
            state, chapter = scope.session.state, await scope.session.load_chapter(name)
            if name in FIGURES:
                self._paint(part, scope, partial(FIGURES[name].draw, state, view["width"]), view, update)
            else:
                write = PANELS[name].write if name in PANELS else chapter.prose
                self._rendered[part] = RenderedPart(state, state.track(partial(write, state)), ())
                self.update_slots(scope.add_prefix_to_slots(self._rendered[part].memo.value), update)

    def precompute_scenes(self, parts: list[str]) -> bool:
        """Run one step of background computation for the scenes of `parts`. Return whether steps remain."""
        scenes = list(map(self.get_scene, parts))
        return any(scene.precompute() for scene in scenes if scene and scene.precompute)

    def update_slots(self, slots: dict[str, str], update: Update) -> None:
        """Add to `update` those of `slots` whose HTML has changed."""
        changed = {slot: text for slot, text in slots.items() if self._slots.get(slot) != text}
        self._slots |= changed
        update.slots |= changed

    def _paint(self, figure: str, scope: Scope, draw: Callable[[], Scene], view: View, update: Update) -> None:
        state, previous = scope.session.state, self._rendered.get(figure)
        is_fresh = previous and previous.view_key == _get_view_key(figure, view) and state.is_fresh(previous.memo)
        rendered = (
            previous if previous and is_fresh else RenderedPart(state, state.track(draw), _get_view_key(figure, view))
        )
        scene = frame = rendered.memo.value
        if previous and previous.moving_pictures and not is_fresh and view["motion"] and figure in view["visible"]:
            changed = scene.subject is not previous.memo.value.subject
            rendered.transition = (previous.moving_pictures, monotonic() - 0.02) if changed else previous.transition
        if rendered.transition:
            start, start_time = rendered.transition
            frame = interpolate_scene(start, scene, (monotonic() - start_time) / TRANSITION_SECONDS)
            rendered.transition = None if frame is scene else rendered.transition
        rendered.moving_pictures = frame.moving_pictures
        self._rendered[figure] = rendered

        update.images[figure] = self._painter.paint(frame, THEMES[view["theme"]], view["pixels"])
        update.figures[figure] = {
            "width": scene.width,
            "height": scene.height,
            "theme": view["theme"],
            "description": scene.description,
            "handles": [name for name in ("hover", "press", "key", "zoom") if getattr(scene, name)],
        }
        update.limits |= {scope.prefix + name: maximum for name, maximum in scene.limits.items()}
        self.update_slots(scope.add_prefix_to_slots(scene.slots), update)
        if figure in view["tables"] and scene.numbers and not is_fresh:
            self.update_slots({f"{figure}-numbers": render_table(scene.numbers())}, update)


def _get_view_key(part: str, view: View, is_figure: bool = True) -> tuple[object, ...]:
    return (view["theme"], view["width"], view["pixels"], part in view["tables"]) if is_figure else ()
