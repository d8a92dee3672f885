"""Imports what start-up left out of a built site, fetching each pack of bytecode when it is first needed."""

import gc
import json
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from zipimport import ZipImportError, zipimporter


def create_download_error(description: str, status: int = 0) -> ConnectionError:
    """Return the error for a failed download of `description`. `status` is 0 if no complete response arrived."""
    if status:
        return ConnectionError(f"The site did not send {description} (HTTP {status}), so try reloading the page.")
    return ConnectionError(f"This needs a connection the first time, to load {description}. Connect, and try again.")


class PackFinder:
    """The last finder in `sys.meta_path`. It downloads the pack that holds a module."""

    base_url = ""
    pyscript_installer = ""  # code that writes PyScript's package to files

    def __init__(self) -> None:
        # For each module, its pack and, if it is an extension, its file there.
        self._pack_by_module: dict[str, list[str]] = json.loads(zipimporter("/start.zip").get_data("packs.json"))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == "pyscript":
            exec(self.pyscript_installer.partition("import pyscript as")[0], {})
            return spec_from_file_location(name, Path("pyscript/__init__.py").resolve())
        if name not in self._pack_by_module:
            return None
        pack, *extension = self._pack_by_module[name]
        archive = Path(f"/{pack}.zip")
        if not archive.exists():
            self._download(archive, f"Python’s {name} module")
        if not extension:
            return zipimporter(str(archive.joinpath(*name.split(".")[:-1]))).find_spec(name)
        # Compiled extensions can only be loaded from a real file.
        library = Path("/lib", f"{name}.so")
        if not library.exists():
            library.write_bytes(zipimporter(str(archive)).get_data(extension[0]))
        return spec_from_file_location(name, library)

    def _download(self, archive: Path, description: str) -> None:
        from js import XMLHttpRequest
        from pyodide.ffi import JsException

        request = XMLHttpRequest.new()
        request.open("GET", self.base_url + archive.name, False)  # an import cannot wait, but a worker may block
        request.responseType = "arraybuffer"
        try:
            request.send()
            if request.status != 200:
                raise create_download_error(description, request.status)
            archive.write_bytes(request.response.to_bytes())
            zipimporter(str(archive))
        except (JsException, ZipImportError) as error:
            archive.unlink(missing_ok=True)  # so that the next import tries again
            raise create_download_error(description) from error


def preload(modules: list[str]) -> None:
    """Import `modules` for the memory snapshot."""
    install("")
    for name in modules:
        import_module(name)
    gc.collect()
    gc.freeze()  # these objects are here to stay, so no later collection need look at them


def is_built_site() -> bool:
    return any(isinstance(finder, PackFinder) for finder in sys.meta_path)


def defer_pyscript(installer: str) -> None:
    PackFinder.pyscript_installer = installer


def install(base_url: str) -> None:
    if not isinstance(sys.meta_path[-1], PackFinder):
        sys.meta_path.append(PackFinder())
    PackFinder.base_url = base_url
    if "random" in sys.modules:  # a snapshot would give every reader the same sequence
        sys.modules["random"].seed()
