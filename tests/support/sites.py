"""Built sites, shared by all tests and xdist workers of a run."""

import json
import shutil
from hashlib import sha256

from filelock import FileLock

from tests.support.command import run_flagpca


class SiteCache:
    """Builds each distinct site once, in `directory`, and gives every test a copy that it may modify."""

    def __init__(self, directory):
        self._directory = directory

    def deploy(self, output_directory, flags="flagcdn", sources=None):
        """Replace `output_directory` with a built site, and return it.

        `flags` is the value of `--flags`. `sources` maps file names, among them lesson.toml, to their text.
        """
        site_directory = self._get_or_build(flags, sources or {})
        if output_directory.exists():
            shutil.rmtree(output_directory)
        # The copies get the current modification time, as after a deployment.
        return shutil.copytree(site_directory, output_directory, copy_function=shutil.copy)

    def _get_or_build(self, flags, sources):
        key = sha256(json.dumps([flags, sources], sort_keys=True).encode()).hexdigest()[:16]
        build_directory = self._directory / key
        build_directory.mkdir(parents=True, exist_ok=True)
        site_directory, done_marker = build_directory / "site", build_directory / "done"
        with FileLock(build_directory / "lock"):
            if not done_marker.exists():
                for name, text in sources.items():
                    (build_directory / name).write_text(text, encoding="utf-8")
                config_options = ["--config", build_directory / "lesson.toml"] if sources else []
                run_flagpca("build", site_directory, "--flags", flags, *config_options)
                done_marker.touch()
        return site_directory
