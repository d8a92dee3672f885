"""Runs in Pyodide at build time: compiles every module, and sorts them into packs by when they are needed."""

import json
import marshal
from collections import defaultdict
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

SOURCE_DIRECTORY, PACK_DIRECTORY = Path("/build/source"), Path("/build/packs")
EMBEDDED_SOURCE = "flagpca/maths/conventions.py"  # in the script that readers download, so its source is kept too
DOCSTRING_MODULE_PREFIX = "numpy._core._add_newdocs"  # two modules start so, and would fill 0.2 MB of every first visit
LIBRARIES = ("numpy", "PIL", "flagpca")


def write_packs(stages: dict[str, set[str]]) -> str:
    """Write a pack for each of `stages`. Return the start pack's modules and compiled libraries as JSON."""
    packs: dict[str, dict[str, bytes]] = defaultdict(dict)
    index = {}
    for path in sorted(SOURCE_DIRECTORY.rglob("*")):
        relative_path = path.relative_to(SOURCE_DIRECTORY)
        if path.suffix not in (".py", ".so"):
            if relative_path.parts[0] == "flagpca" and path.is_file():
                packs["start"][str(relative_path)] = path.read_bytes()
            elif relative_path.parts[0] == "chardet" and path.suffix == ".bin":  # its language models
                packs["encodings"][str(relative_path)] = path.read_bytes()
            continue
        module = ".".join([*relative_path.parts[:-1], path.name.partition(".")[0]]).removesuffix(".__init__")
        default_pack = f"rest-of-{relative_path.parts[0].lower() if relative_path.parts[0] in LIBRARIES else 'python'}"
        pack = next((stage for stage, modules in stages.items() if module in modules), default_pack)
        if path.suffix == ".so":
            packs[pack][str(relative_path)] = path.read_bytes()
            index[module] = [pack, str(relative_path)]
        else:
            source = b"" if module.startswith(DOCSTRING_MODULE_PREFIX) else path.read_bytes()
            packs[pack][f"{relative_path}c"] = compile_bytecode(source, str(relative_path))
            index[module] = [pack]
    packs["start"][EMBEDDED_SOURCE] = (SOURCE_DIRECTORY / EMBEDDED_SOURCE).read_bytes()
    packs["start"]["packs.json"] = json.dumps(index).encode()

    PACK_DIRECTORY.mkdir()
    modules = [module for module, (pack, *_) in index.items() if pack == "start"]
    libraries = [module for module in modules if len(index[module]) == 2]
    for module in libraries:
        (PACK_DIRECTORY / f"{module}.pack").write_bytes(packs["start"][index[module][1]])
    (PACK_DIRECTORY / "start.pack").write_bytes(_create_zip(packs.pop("start"), ZIP_STORED))
    for name, files in packs.items():
        (PACK_DIRECTORY / f"{name}.zip").write_bytes(_create_zip(files, ZIP_DEFLATED))
    return json.dumps({"modules": modules, "libraries": libraries})


def compile_bytecode(source: bytes, name: str) -> bytes:
    """Return the contents of a .pyc file for `source`, without docstrings or assertions."""
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", optimize=2))


def _create_zip(files: dict[str, bytes], compression: int) -> bytes:
    archive = BytesIO()
    with ZipFile(archive, "w") as zip_file:
        for name, content in files.items():
            zip_file.writestr(ZipInfo(name), content, compression)
    return archive.getvalue()
