"""Builds the Python runtime of a site: Pyodide, PyScript and packs of bytecode."""

import json
from base64 import b64encode
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from flagpca.site.files import PAGE_DIRECTORY, Files, compute_fingerprint, read_browser_sources, read_tree
from flagpca.site.output import log_progress, write_atomically
from flagpca.site.runtime.matplotlib_wheels import build_plotting_wheels
from flagpca.site.toolchain.downloads import PINS, Downloads
from flagpca.site.toolchain.node import PACKER_DIRECTORY, run_packer

SHARED_WITH_PACKER = ("snapshot", "function-table")
PACKED_PACKAGES = ("numpy", "pillow")
ON_DEMAND_PACKAGES = ("scipy", "matplotlib", "pandas", "scikit-learn")
SERVED_PREFIXES = ("pyodide/pyodide.mjs", "pyodide/pyodide.asm.mjs", "zstddec/dist/", "pyscript/core", "pyscript/error")


def build_runtime_files(downloads: Downloads) -> Files:
    """Return the files of the site's python/ directory, by path."""
    # Everything is downloaded first, so that the two threads below never fetch the same file.
    pinned_paths = {
        name: downloads.fetch_file(name) for name in PINS if name.startswith(("pyodide/", *SERVED_PREFIXES))
    }
    wheels = {
        name: downloads.fetch_wheel(name).read_bytes()
        for name in downloads.resolve_dependencies([*PACKED_PACKAGES, *ON_DEMAND_PACKAGES])
    }
    with ThreadPoolExecutor() as executor:
        plotting_future = executor.submit(build_plotting_wheels, downloads, wheels, PACKED_PACKAGES)
        files = _build_packs(downloads)
        wheels |= plotting_future.result()
    # A browser refuses a module that is not served as JavaScript, and many hosts do not know .mjs.
    served_paths = (path for name, path in pinned_paths.items() if name.startswith(SERVED_PREFIXES))
    files |= {path.name.replace(".mjs", ".js"): path.read_bytes() for path in served_paths}
    packages = {}
    for name in sorted(wheels.keys() - PACKED_PACKAGES):
        package = downloads.lock["packages"][name]
        wheel = files[package["file_name"]] = wheels[name]
        packages[name] = package | {"size": len(wheel), "sha256": sha256(wheel).hexdigest()}
    wheel = files["python_calamine.whl"] = downloads.fetch_pypi_wheel("python-calamine")
    metadata = {"name": "python-calamine", "imports": ["python_calamine"], "depends": [], "size": len(wheel)}
    packages["python-calamine"] = metadata | {"file_name": "python_calamine.whl"}
    files["pyodide-lock.json"] = json.dumps({"info": downloads.lock["info"], "packages": packages}).encode()
    return {f"python/{name}": content for name, content in files.items()}


def compute_pack_hashes(assets: Files) -> dict[str, str]:
    """Return the integrity hash of each pack in `assets`, with which the browser rejects a corrupt download."""
    return {
        Path(name).stem: "sha256-" + b64encode(sha256(content).digest()).decode()
        for name, content in assets.items()
        if name.endswith(".pack")
    }


def _build_packs(downloads: Downloads) -> Files:
    """Return the compressed packs, compiling them unless the cache has them for the current sources."""
    sources = read_browser_sources()
    shared_scripts = {
        f"{name}.mjs": (PAGE_DIRECTORY / f"static/js/runtime/{name}.js").read_bytes() for name in SHARED_WITH_PACKER
    }
    tools = read_tree(PACKER_DIRECTORY, ".") | shared_scripts | {"pins": json.dumps(PINS).encode()}
    cache_key = compute_fingerprint(sources | tools)
    cache_directory = downloads.cache / "packs" / cache_key
    if not (cache_directory / "start.pack").exists():
        with TemporaryDirectory() as directory:
            work_directory = Path(directory)
            for name, content in sources.items():
                write_atomically(work_directory / "source" / name, content)
            for name, content in shared_scripts.items():
                write_atomically(work_directory / name, content)
            paths = (downloads.fetch_file("pyodide/python_stdlib.zip"), *map(downloads.fetch_wheel, PACKED_PACKAGES))
            for archive in (*map(Path.read_bytes, paths), *map(downloads.fetch_pypi_wheel, ("chardet", "tifffile"))):
                with ZipFile(BytesIO(archive)) as zip_file:
                    zip_file.extractall(work_directory / "source")
            log_progress("Compiling Python for the browser")
            run_packer("run.mjs", downloads, work_directory)
            packs = read_tree(work_directory / "packs", ".")
        packs["pyodide.pack"] = downloads.fetch_file("pyodide/pyodide.asm.wasm").read_bytes()
        log_progress("Compressing it")
        # The start pack goes last, because it marks the folder as complete.
        names = sorted(packs, key=lambda name: (name == "start.pack", -len(packs[name])))
        with ThreadPoolExecutor() as executor:
            for name, content in zip(names, executor.map(partial(_compress_pack, packs), names), strict=True):
                write_atomically(cache_directory / name, content)
    return read_tree(cache_directory, ".")


def _compress_pack(packs: Files, name: str) -> bytes:
    """Return `packs[name]`, compressed if it is a .pack file.

    Static hosts offer only gzip. Zstandard's output is a fifth smaller, and decompresses faster.
    """
    if not name.endswith(".pack"):
        return packs[name]
    level = 9 if name == "start.pack" else 19  # start-up does not wait for that one
    return zstd.compress(packs[name], level)
