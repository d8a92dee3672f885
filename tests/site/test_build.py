import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from flagpca.drawing.palette import THEMES
from flagpca.site.files import PAGE_DIRECTORY
from flagpca.site.output import BuildError
from flagpca.site.toolchain import downloads
from flagpca.site.toolchain.downloads import Downloads


def test_the_page_and_the_figures_share_their_colours():
    css = (PAGE_DIRECTORY / "static/article.css").read_text()
    for colours in THEMES.values():
        for role in ("paper", "ink", "muted", "edge", "grid", "accent"):
            assert f"--{role}: {colours[role]};" in css


def test_the_built_page_has_prerendered_values_and_figures(web_root):
    site = web_root / "course/pca"
    page = (site / "index.html").read_text()
    placeholder_names = set(re.findall(r'data-live="([\w-]+)"[^>]*>…', (PAGE_DIRECTORY / "index.html").read_text()))
    empty_names = set(re.findall(r'data-live="([\w-]+)"[^>]*>[\s…]*</', page))
    assert placeholder_names
    assert not placeholder_names & empty_names
    assert page.count("<picture>") == page.count("<figure ")
    assert all((site / path).exists() for path in re.findall(r'(?:src|srcset|href)="(assets/[^"]+)"', page))
    assert "NumPy Developers" in (site / "notices.txt").read_text()


@pytest.fixture
def cdn(tmp_path, monkeypatch):
    """Return a directory that replaces the CDNs, and set an empty cache."""
    pinned_path = Downloads().fetch_file("pyodide/pyodide.mjs")
    directory = tmp_path / "cdn"
    directory.mkdir()
    shutil.copy(pinned_path, directory)
    monkeypatch.setattr(downloads, "CDNS", dict.fromkeys(downloads.CDNS, directory.as_uri() + "/"))
    monkeypatch.setenv("FLAGPCA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FLAGPCA_SOURCE", "cdn")
    return directory


def test_downloads_are_checked_and_cached(cdn):
    cached = Downloads().fetch_file("pyodide/pyodide.mjs")
    (cdn / "pyodide.mjs").write_text("tampered")
    assert Downloads().fetch_file("pyodide/pyodide.mjs") == cached
    cached.write_text("damaged")
    with pytest.raises(BuildError, match="not the pinned file"):
        Downloads().fetch_file("pyodide/pyodide.mjs")


def test_the_flag_archive_is_checked_by_decoding(cdn_flags, cdn):
    pngs = cdn / "pngs"
    pngs.mkdir()
    for code, png in (cdn_flags | {"fr": b"<html>"}).items():
        (pngs / f"{code}.png").write_bytes(png)
    shutil.make_archive(cdn / "w160", "zip", pngs)
    with pytest.raises(BuildError, match=r"fr\.png"):
        Downloads().fetch_flag_images()
    (pngs / "fr.png").write_bytes(cdn_flags["fr"])
    shutil.make_archive(cdn / "w160", "zip", pngs)
    assert Downloads().fetch_flag_images() == cdn_flags


def test_an_installed_wheel_serves_the_site(tmp_path, web_root):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=PAGE_DIRECTORY, check=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    script = "import flagpca.cli as cli; assert 'installed' in cli.__file__; cli.main(['serve', '--port', '0'])"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path / "installed", stdout=subprocess.PIPE) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline().decode())[0]
            with build_opener(ProxyHandler({})).open(url) as response:
                served = re.sub(rb".*rebuilds.js.*\n", b"", response.read())
                assert served == (web_root / "course/pca/index.html").read_bytes()
        finally:
            server.terminate()
