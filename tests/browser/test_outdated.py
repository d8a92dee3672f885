"""Output from an older state is marked as outdated, and runs of a cell are isolated from each other."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_cells import run_python
from tests.support.tables import HEADER, ROWS, format_csv

OUTDATED = re.compile("settings have changed")


def open_cell(reader, name):
    cell = reader.page.locator(f'[data-cell="{name}"]')
    cell.get_by_text("Show the Python").click()
    return cell, cell.get_by_role("textbox"), cell.locator(".output")


def test_output_from_older_settings_is_marked_redone_or_cleared(reader):
    page = reader.open().page
    cell, _, output = open_cell(reader, "scree")
    cell.get_by_role("button", name="Run").click()
    expect(output).to_contain_text("components hold")
    reader.locate_figure("scree").get_by_role("button", name="Embed").click()
    reader.locate_figure("cloud").get_by_label("Seed").fill("5")
    page.get_by_role("button", name="Repeat with SciPy").click()
    expect(page.locator(".progress")).to_contain_text("scipy")
    reader.locate_figure("cloud").get_by_label("Standardise").check()
    expect(reader.locate_slot("scipy-checks")).to_contain_text("SciPy", timeout=90_000)
    expect(reader.locate_slot("scipy-checks")).to_have_attribute("data-outdated", OUTDATED)
    expect(output).not_to_have_attribute("data-outdated", OUTDATED)

    page.evaluate("flagpca.setFlags('nordic')")
    expect(output).to_have_attribute("data-outdated", OUTDATED)
    expect(reader.locate_figure("scree").locator(".snippet textarea")).to_have_value(re.compile("flags=nordic"))
    cell.get_by_role("button", name="Run").click()
    expect(output).to_contain_text("components hold")
    expect(output).not_to_have_attribute("data-outdated", OUTDATED)

    with pytest.raises(Exception, match="three different flags"):
        page.evaluate("flagpca.setFlags(['de'])")
    expect(reader.alert).not_to_be_empty()
    page.go_back()
    expect(reader.alert).to_be_empty()


def test_a_cell_cannot_harm_the_next(reader):
    cell, editor, output = open_cell(reader.open(), "average")
    assert run_python(reader, "np.mean = 3") == ""
    assert run_python(reader, "np.set_printoptions(precision=1)\nprint(np.mean([1, 2]))") == "1.5\n"
    assert run_python(reader, "print(np.array([0.125]))") == "[0.125]\n"

    editor.fill(
        "import matplotlib.pyplot as plt\nfor n in 2, 3:\n    plt.plot(range(n)); plt.show()\nplt.bar(1, 2)\n1 / 0"
    )
    editor.press("Shift+Enter")
    expect(output.locator(".problem")).to_contain_text("ZeroDivisionError", timeout=90_000)
    expect(output.locator(".plot")).to_have_count(3)

    for code, button, expected_output in (
        ("print('<b>so far')\nwhile True: pass", "Stop", re.compile(r"^<b>so far\s*Stopped.$")),
        ("print('so far')\nwhile True: pass", "Reset", ""),
    ):
        editor.fill(code)
        editor.press("Shift+Enter")
        expect(output).to_contain_text("so far")
        cell.get_by_role("button", name=button).click()
        reader.wait_until_ready()
        expect(output).to_have_text(expected_output)

    editor.fill("import os\nos._exit(1)")
    editor.press("Shift+Enter")
    expect(reader.alert).to_contain_text("Python stopped unexpectedly")
    assert run_python(reader, "print(len(Z))") == "27\n"
    reader.errors.clear()  # the crash itself


def test_a_download_is_of_the_file_as_it_was_read(reader, tmp_path):
    page, path = reader.open().page, tmp_path / "a.csv"
    path.write_text(format_csv([HEADER, *ROWS]), encoding="utf-8")
    page.set_input_files("[data-input=dataset]", path)
    reader.get_results("data")
    path.write_text(format_csv([HEADER, *ROWS[:4]]), encoding="utf-8")
    page.set_input_files("[data-input=dataset]", {"name": "b.csv", "mimeType": "", "buffer": b"no table"})
    expect(reader.alert).not_to_be_empty()
    with page.expect_download() as download:
        page.get_by_role("button", name="Scores", exact=True).click()
    assert len(download.value.path().read_bytes().splitlines()) == 1 + len(ROWS)
