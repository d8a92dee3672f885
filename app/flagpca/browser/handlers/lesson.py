"""Handlers that change or query the lesson's state."""

from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from flagpca.browser.handlers.context import install_missing_wheel, render_afterwards
from flagpca.browser.protocol import (
    ActionRequest,
    FingerprintRequest,
    IdleRequest,
    LinkRequest,
    NotebookRequest,
    OpenRequest,
    PaintRequest,
    Response,
    ResultRequest,
    SceneRequest,
    SetRequest,
    SnapshotRequest,
    VariablesRequest,
    WorkRequest,
)
from flagpca.browser.serialization import deserialize, serialize
from flagpca.drawing.scene import SLIDE_WIDTH, Scene
from flagpca.lesson.lesson import Scope

if TYPE_CHECKING:
    from flagpca.browser.page import PageContext
    from flagpca.lesson.snapshots import Snapshot


async def load_scope(context: PageContext, part: str) -> Scope:
    """Load the chapter of `part`, and return its scope. An empty `part` gives the main scope."""
    scope, name = context.page.lesson.find(part)
    if name:
        await scope.session.load_chapter(name)
    return scope


@render_afterwards
async def open_link(request: OpenRequest, context: PageContext) -> Response[None]:
    await context.page.lesson.open_link(dict(parse_qsl(request["link"], keep_blank_values=True)))
    return Response(None)


@render_afterwards
async def set_texts(request: SetRequest, context: PageContext) -> Response[None]:
    scope = await load_scope(context, request["part"])
    await context.page.lesson.set_texts(request["texts"], scope)
    return Response(None)


@install_missing_wheel
@render_afterwards
async def run_action(request: ActionRequest, context: PageContext) -> Response[None]:
    value = request.get("value")
    if context.attachments:
        attachment = context.attachments[0]
        is_file = hasattr(attachment, "name")
        value = (attachment.name, (await attachment.arrayBuffer()).to_bytes()) if is_file else deserialize(attachment)
    scope = await load_scope(context, request["part"])
    await scope.session.run_action(request["name"], value)
    return Response(None)


@render_afterwards
async def paint_visible(request: PaintRequest, context: PageContext) -> Response[None]:
    """Change nothing, so that the reply only renders the stale visible parts."""
    return Response(None)


@render_afterwards
async def paint_offscreen(request: IdleRequest, context: PageContext) -> Response[None]:
    """Select one stale offscreen part for rendering, unless a visible part still has work to do."""
    renderer, view = context.page.renderer, context.view
    if not renderer.find_stale_parts(view["visible"], view) and not renderer.precompute_scenes(view["visible"]):
        context.offscreen_parts = renderer.find_stale_parts(view["parts"], view, limit=1)
        context.is_fully_rendered = not context.offscreen_parts
    return Response(None)


@render_afterwards
async def compute_result(request: ResultRequest, context: PageContext) -> Response[dict[str, object]]:
    return Response(await context.page.lesson.main.compute_result(request["name"]))


@render_afterwards
async def watch_link(request: LinkRequest, context: PageContext) -> Response[None]:
    lesson = context.page.lesson
    link = lesson.get_link()
    context.page.watches.add(request["watch"], lambda: lesson.get_link() == link)
    return Response(None)


@render_afterwards
async def watch_fingerprint(request: FingerprintRequest, context: PageContext) -> Response[str]:
    """Return a checksum of the variables that `code` uses, and watch them."""
    from flagpca.lesson.snapshots import compute_fingerprint

    session = (await load_scope(context, request.get("part", ""))).session
    fingerprint = await compute_fingerprint(session, request["code"])
    context.page.watches.add(request["watch"], partial(session.state.is_fresh, fingerprint))
    return Response(fingerprint.value)


@render_afterwards
async def serialize_variables(request: VariablesRequest, context: PageContext) -> Response[None]:
    """Attach copies of the variables that `code` uses, for a job in another worker."""
    scope, _ = context.page.lesson.find(request.get("part", ""))
    variables = await scope.session.compute_variables(request["code"])
    if "watch" in request:
        dependencies = variables._replace(value={})  # so that the watch does not keep the arrays alive
        context.page.watches.add(request["watch"], partial(scope.session.state.is_fresh, dependencies))
    return Response(None, [serialize(variables.value)])


@render_afterwards
async def serialize_scene(request: SceneRequest, context: PageContext) -> Response[None]:
    """Attach the scene of the figure `part` without its event handlers, for a job in another worker."""
    scope, figure = context.page.lesson.find(request["part"])
    scene = await scope.session.draw_scene(figure, SLIDE_WIDTH)
    return Response(None, [serialize(Scene(scene.width, scene.height, scene.description, scene.marks))])


@render_afterwards
async def capture_figure(request: SnapshotRequest, context: PageContext) -> Response[Snapshot]:
    from flagpca.lesson.snapshots import capture_snapshot

    await load_scope(context, request["part"])
    return Response(await capture_snapshot(context.page.lesson, request["part"]))


@render_afterwards
async def export_notebook(request: NotebookRequest, context: PageContext) -> Response[None]:
    from flagpca.lesson.notebook import fill_notebook

    notebook = await fill_notebook(
        request["template"], context.page.lesson, request["edits"], request["address"], request["withOwnData"]
    )
    return Response(None, [notebook])


@render_afterwards
async def export_work(request: WorkRequest, context: PageContext) -> Response[None]:
    from flagpca.lesson.work import write_work

    return Response(None, [await write_work(request["work"], context.page.lesson)])
