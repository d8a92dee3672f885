import re
import sys

import pytest
from playwright.sync_api import expect

from tests.support.contents import CELLS


def run_python(reader, code):
    return reader.page.evaluate("code => flagpca.run(code)", code)


def test_every_cell_runs_in_the_page(reader):
    reader.open()
    for name in CELLS:
        cell = reader.page.locator(f'[data-cell="{name}"]')
        reader.locate_figure(name)
        cell.get_by_text("Show the Python").click()
        cell.get_by_role("button", name="Run").click()
        expect(cell.locator(".output > *").first).to_be_visible(timeout=90_000)
        expect(cell.locator(".problem")).to_have_count(0)
    expect(reader.page.locator("[data-cell=grid] .array")).to_have_count(9)
    expect(reader.page.locator("[data-cell=map] .plot")).to_have_count(1)
    printed = reader.page.locator("[data-cell=compare] .output").text_content()
    for number in re.findall(r"\d+\.\d+", printed):
        reader.expect_description("compare", re.compile(number))


def test_errors_stop_and_reset(reader):
    cell = reader.open("?flags=nordic&code=print(1)").page.locator("[data-cell=average]")
    before = reader.get_results()
    cell.get_by_text("Show the Python").click()
    editor, output = cell.get_by_role("textbox"), cell.locator(".output")
    editor.fill("Z[:] = 0\nmean *= 0\nZ[99]")
    editor.press("Shift+Enter")
    expect(output).to_contain_text(re.compile(r"^Line 3: Z\[99\]\s+IndexError"))

    editor.fill("while True: pass")
    cell.get_by_role("button", name="Run").click()
    expect(cell).to_contain_text("Running")
    assert reader.get_results() == before
    cell.get_by_role("button", name="Stop").click()
    expect(output).to_have_text("Stopped.")
    reader.wait_until_ready()
    cell.get_by_role("button", name="Reset").click()
    expect(editor).to_have_value(CELLS["average"])
    assert run_python(reader, "print(len(Z), Z.any(), mean.any())") == f"{len(before['labels'])} True True\n"
    with pytest.raises(Exception, match="ZeroDivisionError"):
        run_python(reader, "1 / 0")


def test_libraries_load_on_demand(reader):
    reader.open()
    assert not any(re.search(r"\.whl|rest-of", request.url) for request in reader.requests)
    # Pyodide has none of these, since a browser has no terminal, other users or windows.
    absent = "curses dbm ensurepip fcntl grp idlelib msvcrt nt pty pwd readline resource syslog termios tkinter tty"
    absent += " turtle turtledemo venv winreg winsound pydoc_data antigravity this"
    code = f"""
import sys, warnings
warnings.simplefilter("ignore")
for name in sorted(set({sorted(sys.stdlib_module_names)}) & sys.stdlib_module_names - set("{absent}".split())):
    try:
        name.startswith("_") or __import__(name)
    except ImportError as error:
        print(name, error)
"""
    assert run_python(reader, code) == ""
    assert run_python(reader, "import pyscript; print(pyscript.RUNNING_IN_WORKER)") == "True\n"
    code = """
import numpy.fft, numpy.polynomial, scipy.stats, matplotlib.pyplot
from PIL import ImageDraw, ImageFont
print(round(scipy.stats.norm.cdf(1), 4), numpy.fft.fft([1, 1])[0].real)
"""
    assert run_python(reader, code) == "0.8413 2.0\n"
