"""The signature of a handler, and the decorators for handlers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from flagpca.browser.protocol import LessonReply, ProgressReporter, Response, ViewFields
from flagpca.browser.runtime.pypi_wheels import PYPI_WHEEL_URLS

if TYPE_CHECKING:
    from flagpca.browser.page import Page, PageContext


@dataclass(frozen=True)
class Context:
    """The attachments of one request, and the connection that it arrived on."""

    attachments: Sequence[Any]  # JavaScript objects
    page: Page
    report_progress: ProgressReporter
    close_connection: Callable[[], None]


type Handler[Request, Message] = Callable[[Request, Context], Awaitable[Response[Message]]]


def render_afterwards[Request: ViewFields, Value](
    handle: Callable[[Request, PageContext], Awaitable[Response[Value]]],
) -> Handler[Request, LessonReply[Value]]:
    """Return a handler that calls `handle` and then renders the page. The message of `handle` becomes `value`."""

    @wraps(handle)
    async def handle_and_render(request: Request, context: Context) -> Response[LessonReply[Value]]:
        return await context.page.run_and_render(partial(handle, request), request["view"], context.attachments)

    return handle_and_render


def install_missing_wheel[Request, Message](handler: Handler[Request, Message]) -> Handler[Request, Message]:
    """Return a handler that retries `handler` after installing the library in PYPI_WHEEL_URLS that it failed to import.

    In a plain checkout, any handler that decodes an image may need tifffile.
    """

    @wraps(handler)
    async def handle_or_install(request: Request, context: Context) -> Response[Message]:
        try:
            return await handler(request, context)
        except ModuleNotFoundError as error:
            if error.name is None or error.name.replace("_", "-") not in PYPI_WHEEL_URLS:
                raise
            from flagpca.browser.runtime.packages import install

            await install([error.name], lambda text, share: None)
        return await handler(request, context)

    return handle_or_install
