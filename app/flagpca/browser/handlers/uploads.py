"""Handlers for the user's files. `browser/uploads.py` does the work, and is imported by the first request."""

from typing import TYPE_CHECKING

from flagpca.browser.handlers.context import Context, install_missing_wheel
from flagpca.browser.protocol import (
    AnalyseReply,
    AnalyseRequest,
    DecodePhotosRequest,
    DownloadRequest,
    ListPhotosRequest,
    PhotoListReply,
    PrepareFilesRequest,
    Response,
    ShuffleRequest,
    StorePhotosRequest,
)
from flagpca.browser.serialization import deserialize, serialize
from flagpca.maths.arrays import Array

if TYPE_CHECKING:
    from flagpca.browser.uploads import LastUpload


async def prepare_for_files(request: PrepareFilesRequest, context: Context) -> Response[None]:
    """Import the readers while the user is still choosing a file."""
    _import_last_upload()
    return Response(None)


@install_missing_wheel
async def list_photos(request: ListPhotosRequest, context: Context) -> Response[PhotoListReply]:
    return Response(_import_last_upload().list_photos(request, context.report_progress, context.attachments))


@install_missing_wheel
async def decode_photos(request: DecodePhotosRequest, context: Context) -> Response[None]:
    """Decode the attached photos at `size`, and attach the results by name, for "store-photos"."""
    from flagpca.readers.images.image_set import try_decode_image
    from flagpca.readers.sources import Source

    width, height = request["size"]
    decoded = {
        name: try_decode_image(name, Source.from_bytes(name, content.to_bytes()), (width, height))
        for name, content in zip(request["names"], context.attachments, strict=True)
    }
    return Response(None, [serialize(decoded)])


async def store_photos(request: StorePhotosRequest, context: Context) -> Response[None]:
    _import_last_upload().store_photos(request, map(deserialize, context.attachments))
    return Response(None)


async def analyse_upload(request: AnalyseRequest, context: Context) -> Response[AnalyseReply]:
    return await _import_last_upload().analyse(request, context.report_progress, context.attachments)


async def run_shuffles(request: ShuffleRequest, context: Context) -> Response[Array | None]:
    return Response(await _import_last_upload().run_shuffles(request, context.report_progress, context.attachments))


async def export_file(request: DownloadRequest, context: Context) -> Response[None]:
    content = await _import_last_upload().export_file(request, context.report_progress, context.attachments)
    return Response(None, [content])


def _import_last_upload() -> LastUpload:
    from flagpca.browser.uploads import LAST_UPLOAD

    return LAST_UPLOAD
