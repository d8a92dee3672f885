import os
import shutil
import ssl
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest

from flagpca.site.files import PAGE_DIRECTORY
from flagpca.site.output import BuildError
from flagpca.site.runtime.packs import SHARED_WITH_PACKER
from flagpca.site.toolchain import downloads
from flagpca.site.toolchain.downloads import FLAGS_ARCHIVE, NPM_DIRECTORIES, NPM_FLAGS, Downloads
from flagpca.site.toolchain.node import run_packer
from tests.support.flags import create_placeholder_png

FILE = "zstddec/LICENSE"
OK = b"HTTP/1.1 200 OK\r\n"


def create_archive_response(flags):
    with ZipFile(archive := BytesIO(), "w") as zip_file:
        for code, png in flags.items():
            zip_file.writestr(f"{code}.png", png)
    return OK + b"\r\n" + archive.getvalue()


@pytest.fixture
def cdn(tmp_path, monkeypatch, own_flags):
    """Serve one response for every path of the CDNs, and set a cache that holds only the registry's archives."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(self.server.response)

    (tmp_path / "archives").mkdir()
    for package in (NPM_FLAGS, NPM_DIRECTORIES["zstddec"][0]):
        (tmp_path / "archives" / package).write_bytes(Downloads()._fetch_npm_archive(package).read_bytes())
    monkeypatch.setenv("FLAGPCA_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setattr(downloads, "CDNS", dict.fromkeys(downloads.CDNS, f"http://127.0.0.1:{server.server_port}/"))
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (OK + b"Content-Length: 900\r\n\r\nhalf", "cut short"),
        (OK + b"Transfer-Encoding: chunked\r\n\r\n90\r\nhalf", "cut short"),
        (OK + b"\r\n<html>Sign in</html>", "not the pinned file|damaged"),
        (b"nonsense\r\n", "could not be fetched"),
    ],
)
def test_an_invalid_response_raises_or_falls_back_to_the_registry(cdn, monkeypatch, response, message):
    cdn.response = response
    monkeypatch.setenv("FLAGPCA_SOURCE", "cdn")
    for fetch in (lambda: Downloads().fetch_file(FILE), lambda: Downloads().fetch_flag_images()):
        with pytest.raises(BuildError, match=message):
            fetch()
    monkeypatch.setenv("FLAGPCA_SOURCE", "auto")
    assert b"Copyright" in Downloads().fetch_file(FILE).read_bytes()


def test_neither_a_damaged_cache_nor_a_placeholder_is_used(cdn, monkeypatch, tmp_path, cdn_flags, capsys):
    cdn.response = create_archive_response(cdn_flags | {"de": create_placeholder_png()})
    (tmp_path / FLAGS_ARCHIVE).write_text("damaged")
    monkeypatch.setenv("FLAGPCA_SOURCE", "auto")
    flags = Downloads().fetch_flag_images()
    assert "de.png is a placeholder. Using pip and npm instead." in capsys.readouterr().err
    assert flags.keys() == cdn_flags.keys()
    assert flags["de"] != create_placeholder_png()


def test_a_failure_affects_only_its_own_host(cdn, monkeypatch, tmp_path, cdn_flags):
    monkeypatch.setenv("FLAGPCA_SOURCE", "auto")
    monkeypatch.setitem(downloads.CDNS, "zstddec", (tmp_path / "missing").as_uri() + "/")
    cdn.response = create_archive_response(cdn_flags)
    client = Downloads()
    assert b"Copyright" in client.fetch_file(FILE).read_bytes()
    assert client.fetch_flag_images() == cdn_flags


def test_expired_flags_are_refreshed_or_retained(cdn, monkeypatch, tmp_path, cdn_flags):
    monkeypatch.setenv("FLAGPCA_SOURCE", "auto")
    changed_flags = cdn_flags | {"sy": cdn_flags["ke"]}
    cdn.response = create_archive_response(cdn_flags)
    assert Downloads().fetch_flag_images() == cdn_flags
    cdn.response = create_archive_response(changed_flags)
    assert Downloads().fetch_flag_images() == cdn_flags
    for response in (cdn.response, b"nonsense\r\n"):
        cdn.response = response
        os.utime(tmp_path / FLAGS_ARCHIVE, (0, 0))
        assert Downloads().fetch_flag_images() == changed_flags


@pytest.mark.skipif(sys.platform != "linux", reason="SSL_CERT_FILE selects the system's CA store only on Linux")
def test_https_is_verified_with_the_system_ca_store(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(OK + b"Content-Length: 2\r\n\r\nok")

    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    options = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run(["openssl", *options, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server_context.load_cert_chain(certificate, key)
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)  # Python without a CA store
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = server_context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/"
        with pytest.raises(BuildError, match="CERTIFICATE_VERIFY_FAILED"):
            downloads._fetch(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert downloads._fetch(url) == b"ok"
        server.shutdown()


@pytest.mark.parametrize(("script", "first_import"), [("plot.mjs", "matplotlib"), ("run.mjs", "flagpca")])
@pytest.mark.slow
def test_pyodide_starts_from_a_relative_cache_path_with_punctuation(tmp_path, monkeypatch, script, first_import):
    cache = "Zoë (work) #1"
    for name in downloads.PINS:
        if name.startswith("pyodide/"):
            source = Downloads().fetch_file(name)
            (directory := tmp_path / cache / source.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(source, directory)
    for name in SHARED_WITH_PACKER:
        shutil.copy(PAGE_DIRECTORY / f"static/js/runtime/{name}.js", tmp_path / f"{name}.mjs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLAGPCA_CACHE", cache)
    # The input directory has no packages, so the script ends quickly, at its first import in Python.
    with pytest.raises(BuildError, match=f"No module named '{first_import}'"):
        run_packer(script, Downloads(), tmp_path)


def test_autocrlf_does_not_change_a_checkout(tmp_path):
    command = ["git", "-c", "core.autocrlf=true", "checkout-index", "--all", f"--prefix={tmp_path}/"]
    subprocess.run(command, cwd=PAGE_DIRECTORY, check=True)
    for name in ("scripts/test", "scripts/environment.sh", "index.html"):
        assert b"\r" not in (tmp_path / name).read_bytes()
    assert (tmp_path / "docs/screenshot.png").read_bytes().startswith(b"\x89PNG\r\n")
