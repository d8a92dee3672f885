"""The writer of every command's output. It decides which existing files may be replaced or removed."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from flagpca.errors import InputError
from flagpca.readers.manifest import LEGACY_MANIFEST_NAME, MANIFEST_NAMES, Command, Manifest, parse_manifest
from flagpca.reporting.transaction import Files, apply_changes

MAX_LISTED_CONFLICTS = 20


class OutputConflictError(InputError):
    """Writing would destroy existing files. `conflicts` maps each path to the reason."""

    def __init__(self, conflicts: dict[Path, str]):
        lines = [f"  {path} {reason}" for path, reason in sorted(conflicts.items())]
        if len(lines) > MAX_LISTED_CONFLICTS:
            lines[MAX_LISTED_CONFLICTS:] = [f"  and {len(lines) - MAX_LISTED_CONFLICTS:,} more"]
        advice = "Choose another output directory, or move the files listed."
        super().__init__("\n".join(["Nothing was written, because existing files would be lost:", *lines, advice]))


def write_output(
    files: Files,
    output_directory: Path,
    command: Command | None,
    *,
    input_paths: Iterable[Path] = (),
    remove_obsolete: bool = True,
) -> None:
    """Write all of `files` into `output_directory`, or raise and change nothing.

    An existing file is replaced only if `command` wrote it, it is unchanged, and it is not among `input_paths`. With
    `remove_obsolete`, such a file is removed if it is not in `files`. With `command=None`, no manifest is kept, so
    nothing is ever replaced. A file that already has the right content is left as it is.
    """
    manifest = _read_manifest(output_directory / MANIFEST_NAMES[command]) if command else {}
    legacy_manifest = _read_manifest(output_directory / LEGACY_MANIFEST_NAME) if command else {}
    if command == "build":
        manifest = _verify_legacy_site(output_directory, legacy_manifest) | manifest
    input_ids = {_get_file_id(path) for path in input_paths if path.exists()}

    changed_files: dict[str, bytes] = {}
    conflicts = _find_blocked_directories(output_directory, files)
    for name, content in files.items():
        path = output_directory / name
        if not path.exists(follow_symlinks=False):
            changed_files[name] = content
        elif path.exists() and _get_file_id(path) in input_ids:
            conflicts[path] = "is an input of this run"
        elif not path.is_file(follow_symlinks=False):
            conflicts[path] = "is a symbolic link" if path.is_symlink() else "is not a regular file"
        elif path.stat().st_size == len(content) and path.read_bytes() == content:
            continue
        elif _is_unchanged(path, manifest.get(name)):
            changed_files[name] = content
        elif name in manifest:
            conflicts[path] = f"was modified after `flagpca {command}` wrote it"
        elif name in legacy_manifest:
            conflicts[path] = "is from flagpca 0.2.0 or earlier, and may have been modified since"
        else:
            conflicts[path] = f"was not written by `flagpca {command}`" if command else "already exists"
    if conflicts:
        raise OutputConflictError(conflicts)

    obsolete = {
        name: checksum
        for name, checksum in manifest.items()
        if name not in files and _is_unchanged(output_directory / name, checksum)
    }
    removed_names = [
        name for name in obsolete if remove_obsolete and _get_file_id(output_directory / name) not in input_ids
    ]
    if command:
        checksums = {name: checksum for name, checksum in obsolete.items() if name not in removed_names}
        checksums |= {name: sha256(content).hexdigest() for name, content in files.items()}
        changed_files[MANIFEST_NAMES[command]] = json.dumps(checksums, indent=0, sort_keys=True).encode()
    legacy_names = legacy_manifest.keys() - files.keys() - set(removed_names)
    if legacy_manifest and not any((output_directory / name).exists() for name in legacy_names):
        removed_names.append(LEGACY_MANIFEST_NAME)
    # index.html is last, so that a served page never refers to a file that is not there yet.
    ordered_files = dict(sorted(changed_files.items(), key=lambda item: item[0] == "index.html"))
    try:
        apply_changes(output_directory, ordered_files, removed_names)
    except OSError as error:
        raise OSError(f"Could not write to {output_directory}: {error}") from error


def _read_manifest(path: Path) -> Manifest:
    try:
        return parse_manifest(path.read_bytes()) if path.exists() else {}
    except (InputError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a valid manifest: {error}. Delete it, or choose another directory.") from None


def _verify_legacy_site(directory: Path, legacy_manifest: Manifest) -> Manifest:
    """Return the checksums of a site built by 0.2.0 or earlier if it is unchanged, and otherwise none.

    Its manifest has no checksums, but its service worker holds the fingerprint of all the other files.
    """
    if "service-worker.js" not in legacy_manifest or not all((directory / name).is_file() for name in legacy_manifest):
        return {}
    files = {name: (directory / name).read_bytes() for name in legacy_manifest}
    digest = sha256()  # as 0.2.0 computed it, whatever the current build does
    for name in sorted(files.keys() - {"service-worker.js"}):
        digest.update(f"{name}:{len(files[name])}:".encode() + files[name])
    if f'"version": "{digest.hexdigest()[:12]}"'.encode() not in files["service-worker.js"]:
        return {}
    return {name: sha256(content).hexdigest() for name, content in files.items()}


def _find_blocked_directories(output_directory: Path, files: Files) -> dict[Path, str]:
    parents = {parent for name in files for parent in (output_directory / name).parents}
    return {path: "is not a directory" for path in parents if path.exists(follow_symlinks=False) and not path.is_dir()}


def _is_unchanged(path: Path, checksum: str | None) -> bool:
    return path.is_file(follow_symlinks=False) and sha256(path.read_bytes()).hexdigest() == checksum


def _get_file_id(path: Path) -> tuple[int, int]:
    """Return the device and inode of `path`, which are the same for every link to it and spelling of it."""
    status = path.stat()
    return status.st_dev, status.st_ino
