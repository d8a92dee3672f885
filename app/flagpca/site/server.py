"""A static file server on the loopback interface."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        is_immutable = "/assets/" in self.path
        self.send_header("Cache-Control", "max-age=31536000, immutable" if is_immutable else "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Suppress the request log."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Suppress the traceback when a browser closes a connection early."""


def make_server(directory: Path, port: int) -> Server:
    """Return a server of `directory`, bound to `port`. With port 0, the system chooses one."""
    return Server(("127.0.0.1", port), partial(Handler, directory=str(directory)))
