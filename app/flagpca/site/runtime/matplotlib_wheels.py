"""Precompiles matplotlib's wheels for the browser, where compiling would take half the time to a first plot."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from flagpca.site.files import Files, compute_fingerprint, create_zip
from flagpca.site.output import write_atomically
from flagpca.site.toolchain.downloads import Downloads
from flagpca.site.toolchain.node import PACKER_DIRECTORY, run_packer


def build_plotting_wheels(downloads: Downloads, original_wheels: Files, packed_names: Iterable[str]) -> Files:
    """Return the wheels that matplotlib needs beyond `packed_names`, with bytecode for the modules a plot imports."""
    wheels = {name: original_wheels[name] for name in downloads.resolve_dependencies(["matplotlib"])}
    required_names = sorted(wheels.keys() - packed_names)
    cache_directory = (
        downloads.cache
        / "packs"
        / compute_fingerprint(wheels | {"script": (PACKER_DIRECTORY / "plot.mjs").read_bytes()})
    )
    if not all((cache_directory / name).exists() for name in required_names):
        with TemporaryDirectory() as directory:
            for wheel in wheels.values():
                ZipFile(BytesIO(wheel)).extractall(directory)
            run_packer("plot.mjs", downloads, Path(directory))
            for name in required_names:
                write_atomically(cache_directory / name, _substitute_bytecode(wheels[name], Path(directory)))
    return {name: (cache_directory / name).read_bytes() for name in required_names}


def _substitute_bytecode(wheel: bytes, unpacked_directory: Path) -> bytes:
    """Return `wheel` with each source replaced by its .pyc file from `unpacked_directory`, if there is one."""
    with ZipFile(BytesIO(wheel)) as original:
        names = (f"{name}c" if (unpacked_directory / f"{name}c").exists() else name for name in original.namelist())
        return create_zip({name: (unpacked_directory / name).read_bytes() for name in names if not name.endswith("/")})
