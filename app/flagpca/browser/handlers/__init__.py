"""The handler of each type of request.

To add a request, declare it in `protocol.py` and static/js/protocol.js, write its handler, and list that here.
Every worker imports these modules at start-up, so a handler imports any other heavy module inside its body.
"""

from typing import Any

from flagpca.browser.handlers import jobs, lesson, pointer, uploads
from flagpca.browser.handlers.context import Context, Handler
from flagpca.browser.protocol import CloseRequest, Response


async def close_connection(request: CloseRequest, context: Context) -> Response[None]:
    context.close_connection()
    return Response(None)


HANDLERS: dict[str, Handler[Any, Any]] = {
    "open": lesson.open_link,
    "set": lesson.set_texts,
    "action": lesson.run_action,
    "paint": lesson.paint_visible,
    "idle": lesson.paint_offscreen,
    "result": lesson.compute_result,
    "link": lesson.watch_link,
    "fingerprint": lesson.watch_fingerprint,
    "variables": lesson.serialize_variables,
    "scene": lesson.serialize_scene,
    "snapshot": lesson.capture_figure,
    "notebook": lesson.export_notebook,
    "work": lesson.export_work,
    "hover": pointer.handle_hover,
    "press": pointer.handle_press,
    "drag": pointer.handle_drag,
    "zoom": pointer.handle_zoom,
    "key": pointer.handle_key,
    "prepare-code": jobs.prepare_for_code,
    "cell": jobs.run_code,
    "question": jobs.grade_question,
    "scipy": jobs.check_with_scipy,
    "sklearn": jobs.check_with_sklearn,
    "slide": jobs.export_slide,
    "prepare-files": uploads.prepare_for_files,
    "list-photos": uploads.list_photos,
    "decode-photos": uploads.decode_photos,
    "store-photos": uploads.store_photos,
    "analyse": uploads.analyse_upload,
    "shuffle": uploads.run_shuffles,
    "download": uploads.export_file,
    "close": close_connection,
}
