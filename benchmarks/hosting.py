"""A loopback host that behaves like GitHub Pages: gzip, ten minutes of caching, and no special headers."""

import gzip
import mimetypes
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler
from threading import Lock, Thread
from time import monotonic, sleep, time
from urllib.parse import urlsplit

from flagpca.site.server import Server

COMPRESSED = (".html", ".css", ".js", ".mjs", ".json", ".svg", ".wasm", ".txt")
CHUNK = 16_384


class Network:
    """A simulated network connection that all hosts share, with optional throttling and a log of transfers."""

    def __init__(self):
        self.bytes_per_second, self.latency = None, 0
        self.sent = []  # when, the path, and how many bytes
        self._next_send_time, self._lock = 0, Lock()

    @contextmanager
    def throttle(self, megabits, latency):
        self.bytes_per_second, self.latency = megabits * 1e6 / 8, latency
        yield
        self.bytes_per_second, self.latency = None, 0

    def send_body(self, path, body, stream):
        step = CHUNK if self.bytes_per_second else len(body) + 1
        for start in range(0, len(body), step):
            chunk = body[start : start + step]
            with self._lock:
                self.sent.append((time(), path, len(chunk)))
                if self.bytes_per_second:
                    # A little credit makes up for sleeps that overran.
                    self._next_send_time = (
                        max(self._next_send_time, monotonic() - 0.01) + len(chunk) / self.bytes_per_second
                    )
                wait = self._next_send_time - monotonic()
            sleep(max(wait, 0))
            stream.write(chunk)


def start_host(root, network):
    """Serve the directory `root` through `network` until the program exits, and return its base URL."""

    @cache
    def read_body(path):
        return gzip.compress(path.read_bytes(), 6) if path.suffix in COMPRESSED else path.read_bytes()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            path = root / urlsplit(self.path).path.lstrip("/")
            path = path / "index.html" if path.is_dir() else path
            sleep(network.latency)
            if not path.exists():
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(read_body(path))))
            self.send_header("Cache-Control", "max-age=600")
            self.send_header("Access-Control-Allow-Origin", "*")
            if path.suffix in COMPRESSED:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            network.send_body(self.path, read_body(path), self.wfile)

        def log_message(self, *_):
            pass

    server = Server(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
