"""The watcher's reaction to real file system events, with a builder that only parses the chapters."""

import json

import pytest

from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.watcher import Watcher

TIMEOUT = 10


class TextBuilder:
    def __init__(self, use_flagcdn, is_watched):
        self.image_paths = []

    def write_site(self, config, output_directory):
        self.image_paths = plan_lesson(config.chapters, {}).image_paths


@pytest.fixture
def course(tmp_path, monkeypatch):
    directory = tmp_path / "course"
    (directory / "chapters").mkdir(parents=True)
    (directory / "chapters/one.md").write_text("# One")
    (directory / "lesson.toml").write_text('chapters = ["chapters/one.md"]')
    monkeypatch.chdir(directory)
    monkeypatch.setattr("flagpca.site.watcher.Builder", TextBuilder)
    return directory


@pytest.fixture
def watcher(course, tmp_path):
    return Watcher(tmp_path / "site", (course / "lesson.toml").relative_to(course), use_flagcdn=True)


@pytest.fixture
def rebuild(watcher, tmp_path):
    """Return a function that waits for a change, rebuilds, and returns the contents of build.json."""

    def rebuild():
        changed_paths = watcher.wait_for_changes(TIMEOUT)
        assert changed_paths
        watcher.rebuild(changed_paths)
        return json.loads((tmp_path / "site/build.json").read_text())

    return rebuild


def test_a_file_is_still_watched_after_an_editor_replaces_it(course, rebuild):
    for build_number in (2, 3):
        (course / "chapters/one.tmp").write_text(f"# Version {build_number}")
        (course / "chapters/one.tmp").replace(course / "chapters/one.md")
        assert rebuild() == {"build": build_number, "error": ""}


def test_reading_a_source_or_writing_another_file_is_not_a_change(course, watcher):
    (course / "chapters/one.md").read_text()
    (course / "chapters/notes.txt").write_text("Not a source")
    assert watcher.wait_for_changes(timeout=0) == set()


def test_creating_a_missing_source_clears_the_error(course, rebuild):
    (course / "lesson.toml").write_text('chapters = ["chapters/two.md"]')
    status = rebuild()
    assert status["build"] == 1
    assert "two.md”, but there is no such file" in status["error"]
    (course / "chapters/two.md").write_text("# Two")
    assert rebuild() == {"build": 2, "error": ""}


def test_the_target_of_a_new_symbolic_link_is_watched(course, watcher, rebuild, tmp_path):
    target = tmp_path / "shared.md"
    target.write_text("# Shared")
    (course / "two.md").symlink_to(target)
    (course / "lesson.toml").write_text('chapters = ["two.md"]')
    assert rebuild() == {"build": 2, "error": ""}
    assert watcher.wait_for_changes(timeout=0) == set()
    target.write_text("# Edited")
    assert watcher.wait_for_changes(TIMEOUT) == {target}
