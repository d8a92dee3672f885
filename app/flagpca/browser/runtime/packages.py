"""Downloads the large libraries, each when it is first needed."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib import invalidate_caches
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import js
import pyodide_js
from pyodide.ffi import JsException

from flagpca.browser.runtime.packs import create_download_error, is_built_site
from flagpca.browser.runtime.pypi_wheels import PYPI_WHEEL_URLS
from flagpca.readers.sources import Progress

SITE_PACKAGES = f"/lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
_installed = {"numpy", "pillow"}


async def install(imports: Iterable[str], progress: Progress) -> None:
    """Install whichever of these top-level modules Pyodide has wheels for.

    Unlike Pyodide's own loader, this reports progress, and compiles an extension only when it is imported.
    """
    requested = [name for name, package in _load_package_index().items() if set(package["imports"]) & set(imports)]
    missing = sorted(_resolve_dependencies(requested) - _installed)
    if not missing:
        return
    title, received = " and ".join(requested), 0

    async def download(name: str) -> bytes:
        nonlocal received
        response = await js.fetch(
            _load_package_index()[name].get("url")
            or pyodide_js.lockfileBaseUrl + _load_package_index()[name]["file_name"]
        )
        if not response.ok:
            raise create_download_error(title, response.status)
        chunks, reader = [], response.body.getReader()
        while not (chunk := await reader.read()).done:
            chunks.append(chunk.value.to_bytes())
            received += len(chunks[-1])
            progress(f"Loading {title}: {received / 1e6:.1f} MB", received / total if total else None)
        return b"".join(chunks)

    total = sum(_load_package_index()[name].get("size", 0) for name in missing)  # only a built site lists sizes
    try:
        wheels = await asyncio.gather(*map(download, missing))
        progress(f"Starting {title}", None)
        for wheel in wheels:
            ZipFile(BytesIO(wheel)).extractall(SITE_PACKAGES)
    except (JsException, BadZipFile) as error:
        raise create_download_error(title) from error
    _installed.update(missing)
    invalidate_caches()


async def call_with_packages[T](function: Callable[[], T], progress: Progress) -> T:
    """Return `function()`. If it imports a file reader's library that is not installed, install that and call again."""
    remaining = {name.replace("-", "_") for name in PYPI_WHEEL_URLS}
    while True:
        try:
            return function()
        except ModuleNotFoundError as error:
            if error.name not in remaining:
                raise
            remaining.remove(error.name)
            await install([error.name], progress)


@cache
def _load_package_index() -> dict[str, Any]:
    packages = dict(pyodide_js.lockfile.packages.to_py())
    if not is_built_site():
        for name, url in PYPI_WHEEL_URLS.items():
            packages[name] = {"imports": [name.replace("-", "_")], "depends": [], "url": url}
    return packages


def _resolve_dependencies(names: Iterable[str]) -> set[str]:
    """Return `names` and their transitive dependencies, without the installed packages."""
    missing = set(names) - _installed
    return missing.union(*(_resolve_dependencies(_load_package_index()[name]["depends"]) for name in missing))
