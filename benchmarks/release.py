"""Builds version 0.1.1 with its own code, as a baseline."""

import os
import shutil
import subprocess
import sys

from flagpca.site.files import PAGE_DIRECTORY

RELEASE = "d5c6a4e"
# With Pillow 13, the release shrinks a strip of one row to none. Its prepared pictures may as well stay large.
COMMAND = "from PIL import Image; Image.Image.thumbnail = lambda *_, **__: None; from flagpca.cli import main; main()"


def build_release(output_directory, work_directory):
    """Extract the commit `RELEASE` into `work_directory`, and build its site in `output_directory`."""
    archive, checkout = work_directory / "release.zip", work_directory / "release"
    subprocess.run(
        ["git", "archive", "--output", archive, RELEASE], cwd=PAGE_DIRECTORY, check=True
    )  # needs the full history
    shutil.unpack_archive(archive, checkout)
    environment = os.environ | {"PYTHONPATH": str(checkout / "app")}
    subprocess.run([sys.executable, "-c", COMMAND, "build", output_directory], env=environment, check=True)
