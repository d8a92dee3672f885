from functools import partial
from pathlib import Path
from threading import Thread

from flagpca.site.server import Handler, Server

# The rows of nginx 1.22's mime.types that concern a site like this. It has none for .mjs.
NGINX_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "application/javascript",
    ".txt": "text/plain",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}
READ_AS_BYTES = {"", ".pack", ".whl", ".py", ".ipynb"}


class NginxTypesHandler(Handler):
    def guess_type(self, path):
        return NGINX_TYPES.get(Path(path).suffix, "application/octet-stream")


def test_no_file_needs_a_type_that_nginx_lacks(web_root):
    suffixes = {path.suffix for path in (web_root / "course/pca").rglob("[!.]*") if path.is_file()}
    assert suffixes - NGINX_TYPES.keys() <= READ_AS_BYTES


def test_the_lesson_runs_with_the_types_of_stock_nginx(reader, web_root):
    with Server(("127.0.0.1", 0), partial(NginxTypesHandler, directory=web_root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            reader.base_url = f"http://127.0.0.1:{server.server_port}/course/pca/"
            assert len(reader.open().get_results()["labels"]) == 27
            assert not any(request.url.endswith("start.pack") for request in reader.requests)
            plot = "import matplotlib.pyplot as plt; print(len(plt.plot(Z[:, :3])))"
            assert reader.page.evaluate("code => flagpca.run(code)", plot) == "3\n"
        finally:
            server.shutdown()
