"""Rebuilds a site whenever one of its sources changes. static/js/rebuilds.js polls build.json for the result."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import watchfiles

from flagpca.errors import InputError
from flagpca.site.build import Builder
from flagpca.site.config import read_config
from flagpca.site.output import log_progress, write_atomically

BATCH_TIMEOUT_MS = 100  # after which watchfiles yields an empty batch of events


class Watcher:
    """Builds the lesson at `config_path` into `output_directory` once, and again on each change after `watch`."""

    def __init__(self, output_directory: Path, config_path: Path | None, use_flagcdn: bool):
        self._output_directory = output_directory
        self._config_path = config_path
        self._config = read_config(config_path)
        self._builder = Builder(use_flagcdn, is_watched=True)
        self._build_count = 0
        self._error_message = ""
        self._batches: Iterator[set[tuple[watchfiles.Change, str]]] = iter(())
        self._subscribe()  # before the first build, so that an edit during it is not lost
        self._build()

    def watch(self) -> NoReturn:
        while True:
            self.rebuild(self.wait_for_changes())

    def wait_for_changes(self, timeout: float = math.inf) -> set[Path]:
        """Return the source paths that changed since the last call, waiting up to `timeout` seconds for one."""
        deadline = time.monotonic() + timeout
        changed_paths = self._filter_sources(self._subscribe())
        while not changed_paths and time.monotonic() < deadline:
            changed_paths = self._filter_sources({Path(name) for _, name in next(self._batches)})
        return changed_paths

    def rebuild(self, changed_paths: set[Path]) -> None:
        """Build the site again. If the input is invalid, keep the last site and publish the error in build.json."""
        text_paths = _resolve_paths([*self._config.chapters.values(), *self._builder.image_paths])
        try:
            # Reading the config analyses its examples, which is unnecessary after a change of text.
            if self._error_message or not changed_paths <= text_paths:
                self._config = read_config(self._config_path)
            self._build()
        except (InputError, OSError) as error:
            log_progress(str(error))
            self._write_status(f"Not rebuilt. {error}")

    def _build(self) -> None:
        self._builder.write_site(self._config, self._output_directory)
        self._build_count += 1
        self._write_status("")

    def _write_status(self, error_message: str) -> None:
        self._error_message = error_message
        status = {"build": self._build_count, "error": error_message}
        write_atomically(self._output_directory / "build.json", json.dumps(status).encode())

    def _list_sources(self) -> set[Path]:
        paths = [*self._config.chapters.values(), *self._builder.image_paths, *self._config.example_paths]
        return _resolve_paths([*paths, self._config_path] if self._config_path else paths)

    def _subscribe(self) -> set[Path]:
        """Watch the directories of the current sources. Return the paths of all events that were not yet read.

        Directories are watched rather than files, since many editors save by replacing the file.
        """
        sources = self._list_sources()
        directories = {path for source in sources for path in (source, source.parent) if path.is_dir()}
        previous_batches = self._batches
        self._batches = watchfiles.watch(
            *directories,
            watch_filter=None,
            recursive=False,
            rust_timeout=BATCH_TIMEOUT_MS,
            yield_on_timeout=True,
        )
        # The new generator subscribes when it is first read. The previous one is drained afterwards, to leave no gap.
        events = next(self._batches) | next(previous_batches, set())
        return {Path(name) for _, name in events}

    def _filter_sources(self, paths: set[Path]) -> set[Path]:
        """Return the `paths` that can affect the build. After an error that is all, as any may be a missing source."""
        sources = self._list_sources()
        return {path for path in paths if self._error_message or path in sources or path.parent in sources}


def _resolve_paths(paths: list[Path]) -> set[Path]:
    """Return `paths` as events name them. A symbolic link gives both itself and its target."""
    return {path.resolve() for path in paths} | {path.parent.resolve() / path.name for path in paths}
