"""Applies a set of changes to a directory completely or not at all."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

type Files = Mapping[str, bytes]  # content by relative path


def apply_changes(directory: Path, files: Files, removed_names: Iterable[str]) -> None:
    """Write `files` in their order and remove `removed_names`. Any exception restores `directory`.

    All content is staged first. Only renames then touch existing files, and they are undone on failure.
    """
    staging_directory = directory / f".flagpca-tmp-{token_hex(8)}"
    removed_paths = [directory / name for name in removed_names]
    parents = {parent for name in (*files, staging_directory.name) for parent in (directory / name).parents}
    new_directories = sorted(parent for parent in parents if not parent.exists())
    renames: list[tuple[Path, Path]] = []
    try:
        staging_directory.mkdir(parents=True)
        for index, (name, content) in enumerate(files.items()):
            path, staged_path = directory / name, staging_directory / f"new-{index}"
            staged_path.write_bytes(content)
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                renames.append((path, staging_directory / f"old-{index}-{path.name}"))
            renames.append((staged_path, path))
        renames += [(path, staging_directory / f"removed-{i}-{path.name}") for i, path in enumerate(removed_paths)]
        for source, destination in renames:
            source.rename(destination)
    except BaseException:
        _undo_renames(renames)  # if this fails too, the earlier files survive in staging_directory
        shutil.rmtree(staging_directory, ignore_errors=True)
        _remove_empty_directories(new_directories)
        raise
    try:
        shutil.rmtree(staging_directory, ignore_errors=True)
    except BaseException:  # an interrupt after the commit
        shutil.rmtree(staging_directory, ignore_errors=True)
        raise
    _remove_empty_directories(
        {parent for path in removed_paths for parent in path.parents if directory in parent.parents}
    )


def _undo_renames(renames: list[tuple[Path, Path]]) -> None:
    """Reverse those of `renames` that took place, as the file system shows them."""
    for source, destination in reversed(renames):
        if destination.exists() and not source.exists():
            destination.rename(source)


def _remove_empty_directories(directories: Iterable[Path]) -> None:
    for directory in sorted(directories, reverse=True):
        with suppress(OSError):
            directory.rmdir()
