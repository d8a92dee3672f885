"""Writes a course directory, with everything that a lecturer needs to edit the lesson and publish it."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_markdown_path
from flagpca.reporting.writer import write_output
from flagpca.site.files import PACKAGE_DIRECTORY, PAGE_DIRECTORY, Files, create_zip, read_tree
from flagpca.site.pages.html import load_template


def write_course(output_directory: Path) -> None:
    """Write lesson.toml, the chapters, a workflow and this package's wheel to `output_directory`."""
    chapters = {f"chapters/{name}.md": get_markdown_path(name).read_bytes() for name in BUILT_IN}
    wheel_path = f".github/flagpca-{distribution('flagpca').version}-py3-none-any.whl"
    files = chapters | {
        "lesson.toml": load_template("course/lesson.toml").render(chapters=chapters).encode(),
        ".github/workflows/pages.yml": load_template("course/pages.yml").render().encode(),
        ".gitignore": b"/site/\n",
        wheel_path: _build_wheel(),
    }
    write_output(files, output_directory, command=None)


def _build_wheel() -> bytes:
    """Return a wheel of the installed package. A course's workflow installs it, which pins the version."""
    page_files = read_tree(PAGE_DIRECTORY, "static") | {
        name: (PAGE_DIRECTORY / name).read_bytes() for name in ("app/main.py", "LICENSE")
    }
    files: Files = read_tree(PACKAGE_DIRECTORY.parent, "flagpca") | {
        f"flagpca/site/page/{name}": page_files[name] for name in page_files
    }
    installed = distribution("flagpca")
    dist_info = f"flagpca-{installed.version}.dist-info"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{dist_info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_compute_record_hash(content)},{len(content)}" for name, content in files.items()]
    files[f"{dist_info}/RECORD"] = "\n".join([*record, f"{dist_info}/RECORD,,\n"]).encode()
    return create_zip(files)


def _compute_record_hash(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
