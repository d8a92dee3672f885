"""Locates the package and the page's static files, and reads, archives and hashes sets of files."""

from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

type Files = dict[str, bytes]  # contents, by relative POSIX path

PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel carries the page inside the package. A checkout has it at the top.
PAGE_DIRECTORY = (
    PACKAGE_DIRECTORY / "site/page" if (PACKAGE_DIRECTORY / "site/page").is_dir() else PACKAGE_DIRECTORY.parents[1]
)


def read_tree(root: Path, directory: str) -> Files:
    """Return the files under `root / directory`, by path relative to `root`, without hidden files and bytecode."""
    paths = sorted(path for path in (root / directory).rglob("*") if path.is_file())
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if path.parent.name != "__pycache__" and not path.name.startswith(".")
    }


def read_browser_sources() -> Files:
    """Return the part of the package that runs in the browser."""
    excluded_prefixes = ("flagpca/site/", "flagpca/cli", "flagpca/__main__", "flagpca/py.typed")
    files = read_tree(PACKAGE_DIRECTORY.parent, "flagpca")
    return {
        name: content
        for name, content in files.items()
        if not (name.startswith(excluded_prefixes) or name.endswith(".md"))
    }


def create_zip(files: Mapping[str, bytes | str], compression: int = ZIP_DEFLATED) -> bytes:
    """Return a zip of `files`. It has no timestamps, so the same files always give the same bytes."""
    with ZipFile(archive := BytesIO(), "w") as zip_file:
        for name, content in files.items():
            zip_file.writestr(ZipInfo(name), content, compression)
    return archive.getvalue()


def compute_fingerprint(files: Files) -> str:
    """Return a short hash of the names and contents of `files`."""
    digest = sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name}:{len(content)}:".encode() + content)
    return digest.hexdigest()[:12]
