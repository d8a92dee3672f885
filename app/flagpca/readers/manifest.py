"""Manifests: the record, in an output directory, of the files that one command wrote there."""

import json
from typing import Literal

from flagpca.errors import InputError

type Command = Literal["build", "figures", "fit"]
type Manifest = dict[str, str | None]  # relative path to SHA-256; a legacy manifest has no checksums

MANIFEST_NAMES: dict[Command, str] = {
    "build": ".flagpca-build.json",
    "figures": ".flagpca-figures.json",
    "fit": ".flagpca-fit.json",
}
LEGACY_MANIFEST_NAME = ".flagpca-files.json"  # up to 0.2.0, `build` and `fit` shared this list of paths


def parse_manifest(content: bytes) -> Manifest:
    """Parse `content`. Raise InputError unless it is a manifest whose paths all stay inside its directory."""
    try:
        entries = json.loads(content)
    except ValueError as error:
        raise InputError(str(error)) from None
    if not isinstance(entries, (list, dict)):
        raise InputError("expected a JSON object or array")
    for path in entries:
        if not isinstance(path, str) or {"", ".", ".."} & set(path.split("/")) or "\\" in path or ":" in path:
            raise InputError(f"{path!r} is not a relative path inside the directory")
    return entries if isinstance(entries, dict) else dict.fromkeys(entries)


def is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in (*MANIFEST_NAMES.values(), LEGACY_MANIFEST_NAME)


def list_generated_paths(manifest_path: str, content: bytes) -> list[str]:
    """Return the paths in the manifest `content`, prefixed with the directory of `manifest_path`."""
    directory, separator, _ = manifest_path.rpartition("/")
    return [directory + separator + path for path in parse_manifest(content)]
