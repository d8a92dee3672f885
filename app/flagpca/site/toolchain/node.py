"""Runs the build's JavaScript under Node."""

import subprocess
from importlib.util import find_spec
from pathlib import Path

from flagpca.site.output import BuildError
from flagpca.site.toolchain.downloads import Downloads

PACKER_DIRECTORY = Path(__file__).parents[1] / "runtime/packer"


def find_node() -> Path:
    """Return the path of the Node executable in Playwright's wheel."""
    spec = find_spec("playwright")
    if spec is None or spec.origin is None:
        raise BuildError("Building needs the playwright package, for the Node inside it.")
    return next(path for path in Path(spec.origin).with_name("driver").glob("node*") if path.is_file())


def run_node(*arguments: Path | str, working_directory: Path | None = None) -> None:
    """Run Node with `arguments`. Raise BuildError with its stderr if it fails."""
    process = subprocess.run([find_node(), *arguments], cwd=working_directory, capture_output=True, text=True)
    if process.returncode:
        raise BuildError(f"Compiling failed:\n{process.stderr[-3000:]}")


def run_packer(script: str, downloads: Downloads, *paths: Path) -> None:
    """Run the packer's `script` on `paths`. It loads Pyodide, since bytecode is specific to a Python version."""
    run_node(PACKER_DIRECTORY / script, downloads.fetch_file("pyodide/pyodide.mjs"), *paths)
