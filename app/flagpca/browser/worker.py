"""The one connection between JavaScript and Python: a port that carries JSON, followed by any attachments."""

import asyncio
import gc
import json
import traceback
from time import monotonic
from typing import Any, Literal

import js
import numpy as np
import pyodide_js
from pyodide.ffi import create_proxy, to_js

from flagpca.browser.handlers import HANDLERS
from flagpca.browser.handlers.context import Context
from flagpca.browser.page import Page
from flagpca.browser.protocol import Request, Site

MIN_PROGRESS_INTERVAL = 0.1  # seconds


def connect(event: Any) -> None:
    """Open a connection on the port in the message `event`. Several embeds may each send one."""
    gc.set_threshold(50_000)  # frames leave next to no cycles, and a collection would delay one
    pyodide_js._api.on_fatal = js.reportDeath
    Connection(event.ports[0], json.loads(event.data.site))


class Connection:
    def __init__(self, port: Any, site: Site):
        self._port, self._post = port, js.postWithAttachments
        self._page = Page(site)
        self._last_progress_time = 0.0
        self._listener = port.onmessage = create_proxy(self.receive)  # which keeps this object alive
        js.openPorts.add(port)

    def receive(self, event: Any) -> None:
        # The task starts eagerly, so a request that awaits nothing gets its reply before this method returns.
        self._task = asyncio.Task(self._dispatch_request(*event.data), loop=asyncio.get_event_loop(), eager_start=True)  # type: ignore[call-arg, unused-ignore]

    async def _dispatch_request(self, request_json: str, *attachments: Any) -> None:
        request: Request = json.loads(request_json)
        context = Context(attachments, self._page, self._report_progress, self._close)
        try:
            response = await HANDLERS[request["type"]](request, context)
            self._send("reply", response.message, *response.attachments)
        except Exception:
            self._send("error", traceback.format_exc())

    def _close(self) -> None:
        """Close the port, which then discards all messages, and release this object."""
        self._port.close()
        js.openPorts.delete(self._port)
        asyncio.get_event_loop().call_soon(self._listener.destroy)

    def _report_progress(self, text: str, share: float | None, *attachments: object) -> None:
        if share is None or monotonic() > self._last_progress_time + MIN_PROGRESS_INTERVAL:
            self._last_progress_time = monotonic()
            self._send("progress", {"text": text, "share": share}, *attachments)

    def _send(self, kind: Literal["reply", "progress", "error"], message: object, *attachments: object) -> None:
        self._post(self._port, kind, json.dumps(message, default=np.ndarray.tolist), *map(to_js, attachments))
