"""A lecturer makes a course folder, writes a chapter, and watches the page follow."""

import re
import subprocess
import sys
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.command import run_flagpca

WEEK = """# Week one

We have {{count}} flags, and {{north.count}} in the north.

::: figure rank name=north flags=nordic k=2
:::

::: figure data-map name=birds example=penguins
**Birds.**
:::

```python
print(len(Z))
```
"""


@pytest.fixture
def course(tmp_path):
    run_flagpca("new", str(tmp_path))
    config = tmp_path / "lesson.toml"
    config.write_text(re.sub(r"chapters = \[\n", 'chapters = ["week.md",', config.read_text()))
    (tmp_path / "week.md").write_text(WEEK)
    return tmp_path


def test_a_course_holds_the_package_and_is_never_overwritten(course):
    (wheel,) = course.glob(".github/*.whl")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--target", course / "installed", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    assert "flagpca/site/page/static/js/main.js" in ZipFile(wheel).namelist()
    assert (course / "installed/bin/flagpca").exists()
    with pytest.raises(subprocess.CalledProcessError):
        run_flagpca("new", str(course))
    assert "week.md" in (course / "lesson.toml").read_text()


def test_the_page_follows_edits_and_shows_mistakes(course, reader):
    command = [sys.executable, "-m", "flagpca", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as server:
        try:
            reader.base_url = re.search(r"http://\S+", server.stdout.readline())[0]
            page = reader.open("?k=7").page
            expect(page.locator("section[data-chapter]").first).to_contain_text("We have 27 flags, and 8 in the north.")
            reader.locate_figure("north").get_by_label("Components").first.fill("4")
            reader.expect_description("north", re.compile("from 4 of 7"))
            expect(page).to_have_url(re.compile(r"\?k=7&north.k=4"))
            reader.expect_description("birds", re.compile("342 samples"))
            assert len(reader.get_results("data")["labels"]) == 240
            page.locator("[data-cell=week-cell]").get_by_role("button", name="Run").click()
            expect(page.locator("[data-cell=week-cell] .output")).to_have_text("27")

            (course / "week.md").write_text(WEEK.replace("{{count}}", "{{cuont}}"))
            expect(page.locator(".mistake")).to_contain_text("week.md:3: There is no value called “cuont”")
            (course / "week.md").write_text(WEEK.replace("We have", "Here are"))
            expect(page.locator("section[data-chapter]").first).to_contain_text("Here are 27 flags")
            expect(page.locator(".mistake")).to_be_empty()
            reader.open("?present=north").page.keyboard.press("PageDown")
            expect(page.locator("figure:visible")).to_have_id("birds")
        finally:
            server.terminate()
