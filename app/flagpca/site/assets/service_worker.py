"""Builds the service worker, with a manifest of the files that it caches."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from posixpath import relpath

from flagpca.site.files import Files, compute_fingerprint

STARTUP_PACK_PATTERN = r"python/(?!start).*\.pack"  # cached decompressed, since every start needs them
ON_DEMAND_PATTERN = r"python/(.*\.whl|rest-of-.*)|1000-genomes\.zip"  # large files, cached on first use


def build_service_worker(script: bytes, files: Files, asset_directory: str, notebook_name: str) -> bytes:
    """Return `script` with a manifest of the `files` in `asset_directory`, and of the template `notebook_name`."""
    assets = {
        name.removeprefix(asset_directory): content
        for name, content in files.items()
        if name.startswith(asset_directory)
    }
    notebook_path = relpath(f"/{notebook_name}", f"/{asset_directory}")
    assets[notebook_path] = files[notebook_name]
    manifest = {
        "version": compute_fingerprint(files),  # changes the script even if only index.html changed
        "notebook": notebook_path,
        "folder": asset_directory,
        "files": [name for name in assets if not re.fullmatch(f"{STARTUP_PACK_PATTERN}|{ON_DEMAND_PATTERN}", name)],
        "packs": [name for name in assets if re.fullmatch(STARTUP_PACK_PATTERN, name)],
        "extras": {name: len(content) for name, content in assets.items() if re.fullmatch(ON_DEMAND_PATTERN, name)},
        "hashes": {name: b64encode(sha256(content).digest()).decode() for name, content in assets.items()},
    }
    (module,) = (content for name, content in assets.items() if name.startswith("python/zstddec."))
    decoder = module.partition(b"export {")[0]  # not every browser has service worker modules
    return decoder + f"const BUILD = {json.dumps(manifest)};\n".encode() + script
