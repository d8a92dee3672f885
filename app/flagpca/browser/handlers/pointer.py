"""Handlers that pass pointer and keyboard events to a figure's scene."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flagpca.browser.handlers.context import render_afterwards
from flagpca.browser.handlers.lesson import load_scope
from flagpca.browser.protocol import (
    DragRequest,
    HoverRequest,
    KeyRequest,
    PressRequest,
    Response,
    TooltipReply,
    ZoomRequest,
)
from flagpca.drawing.scene import Scene, Tooltip

if TYPE_CHECKING:
    from flagpca.browser.page import PageContext


@render_afterwards
async def handle_hover(request: HoverRequest, context: PageContext) -> Response[TooltipReply | None]:
    x, y = request["position"]
    return await _apply_to_scene(context, request["figure"], lambda scene: scene.hover(x, y) if scene.hover else None)


@render_afterwards
async def handle_press(request: PressRequest, context: PageContext) -> Response[TooltipReply | None]:
    def start_drag(scene: Scene) -> Tooltip | None:
        x, y = request["position"]
        context.page.active_drag = scene.press(x, y) if scene.press else None
        return scene.hover(x, y) if scene.hover else None

    await _render_if_stale(context, request["figure"])
    return await _apply_to_scene(context, request["figure"], start_drag)


@render_afterwards
async def handle_drag(request: DragRequest, context: PageContext) -> Response[TooltipReply | None]:
    def continue_drag(scene: Scene) -> None:
        if drag := context.page.active_drag:
            for x, y in request["path"] if scene.needs_drag_path else request["path"][-1:]:
                drag(x, y)

    return await _apply_to_scene(context, request["figure"], continue_drag)


@render_afterwards
async def handle_zoom(request: ZoomRequest, context: PageContext) -> Response[TooltipReply | None]:
    def zoom_scene(scene: Scene) -> None:
        if scene.zoom:
            x, y = request["position"]
            scene.zoom(x, y, request["factor"])

    return await _apply_to_scene(context, request["figure"], zoom_scene)


@render_afterwards
async def handle_key(request: KeyRequest, context: PageContext) -> Response[TooltipReply | None]:
    key = request["key"]
    await _render_if_stale(context, request["figure"])
    return await _apply_to_scene(context, request["figure"], lambda scene: scene.key(key) if scene.key else None)


async def _render_if_stale(context: PageContext, figure: str) -> None:
    """Bring the scene of `figure` up to date, since the figure may have only just become visible."""
    renderer = context.page.renderer
    await renderer.refresh(renderer.find_stale_parts([figure], context.view), context.view, context.update)


async def _apply_to_scene(
    context: PageContext, figure: str, handle_event: Callable[[Scene], Tooltip | None]
) -> Response[TooltipReply | None]:
    """Call `handle_event` on the displayed scene of `figure` as one edit of its session, and return any tooltip."""
    scope = await load_scope(context, figure)
    scene = context.page.renderer.get_scene(figure)
    tooltip = await scope.session.apply_edit(lambda: None if scene is None else handle_event(scene))
    if not tooltip:
        return Response(None)
    return Response(TooltipReply(text=tooltip.text, box=list(map(float, tooltip.box))))
