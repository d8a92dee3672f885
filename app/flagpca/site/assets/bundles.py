"""Bundles a site's scripts and styles with esbuild, to minimise the requests of each embedded page."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flagpca.site.files import PAGE_DIRECTORY, Files, compute_fingerprint, read_tree
from flagpca.site.output import write_atomically
from flagpca.site.toolchain.downloads import ESBUILD, PINS, Downloads
from flagpca.site.toolchain.node import run_node

BUNDLES = ("static/lesson.css", "static/js/main.js", "static/js/runtime/packed.js", "static/js/runtime/unpacker.js")
STANDALONE_SCRIPTS = ("for-hosts.js", "rebuilds.js", "service-worker.js", "old-browser.js")
EXTERNAL_PATTERNS = ("pyscript", "../../../python/*", "*.woff2")
ESBUILD_OPTIONS = (
    "--bundle",
    "--format=esm",
    "--charset=utf8",
    *(f"--external:{pattern}" for pattern in EXTERNAL_PATTERNS),
)


def build_static_files(downloads: Downloads) -> Files:
    """Return the files of static/, with bundles in place of the scripts and styles that they include."""
    files = read_tree(PAGE_DIRECTORY, "static")
    source_names = [name for name in files if name.endswith((".js", ".css")) and not name.endswith(STANDALONE_SCRIPTS)]
    bundles = _bundle_sources(downloads, {name: files.pop(name) for name in source_names})
    return files | bundles


def _bundle_sources(downloads: Downloads, sources: Files) -> Files:
    """Return each of BUNDLES, built from `sources` or read from the cache."""
    cache_directory = (
        downloads.cache / "packs" / compute_fingerprint(sources | {"how": repr((ESBUILD, ESBUILD_OPTIONS)).encode()})
    )
    if not all((cache_directory / name).exists() for name in BUNDLES):
        esbuild_paths = {name: downloads.fetch_file(name) for name in PINS if name.startswith("esbuild/")}
        with TemporaryDirectory() as directory:
            work_directory = Path(directory)
            for name, content in sources.items():
                write_atomically(work_directory / name, content)
            run_node(
                esbuild_paths["esbuild/bin/esbuild"],
                *BUNDLES,
                *ESBUILD_OPTIONS,
                "--outbase=.",
                "--outdir=out",
                working_directory=work_directory,
            )
            for name in BUNDLES:
                write_atomically(cache_directory / name, (work_directory / "out" / name).read_bytes())
    return {name: (cache_directory / name).read_bytes() for name in BUNDLES}
