"""A reader's work stays on their device until they forget it, and can be handed in."""

import json
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from flagpca.site.build import Builder
from flagpca.site.config import read_config
from tests.support.questions import enter_response, expect_verdict, locate_question, submit_response
from tests.test_stored import WORK_1, WORK_2

STORAGE_KEY = "flagpca work /course/pca/"
MARKUP = "</pre><script>document.title = 'ran'</script><b id=mine>"
CODE = f'print(len(pairs), "{MARKUP}")'
POLAND = re.compile("nearest in pixels are Poland")
OTHER_DATA = re.compile("other settings or data")
DENY_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""


def read_storage(page):
    return json.loads(page.evaluate("key => localStorage.getItem(key)", STORAGE_KEY) or "null")


def write_storage(page, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORAGE_KEY, text])


def locate_editor(page):
    return page.locator("[data-cell=line] textarea")


def answer_question(page, name, response, verdict, expected_text):
    enter_response(question := locate_question(page, name), response)
    submit_response(question)
    expect_verdict(question, verdict, expected_text)


def create_work(reader):
    answer_question(reader.page, "covariance-by-hand", -4, "wrong", "sum of the products")
    answer_question(reader.page, "spread-and-error", "It falls", "right", "never changes")
    reader.locate_figure("line").get_by_text("Show the Python").click()
    locate_editor(reader.page).fill(CODE)
    reader.capture_canvas("draw")
    reader.drag("draw", (0.2, 0.38), (0.2, 0.7))
    reader.expect_description("draw", POLAND)


def expect_work(reader, code=CODE):
    number, choice = (
        locate_question(reader.page, "covariance-by-hand"),
        locate_question(reader.page, "spread-and-error"),
    )
    expect_verdict(choice, "right", "never changes")
    expect(choice.get_by_label("It falls")).to_be_checked()
    expect_verdict(number, "wrong", "sum of the products")
    expect(number.get_by_role("textbox")).to_have_value("-4")
    expect(locate_editor(reader.page)).to_have_value(code)
    reader.expect_description("draw", POLAND)


def forget_work(reader):
    page = reader.page
    page.get_by_role("button", name="Forget my work").click()
    expect(page.locator("[data-verdict=right], [data-verdict=wrong], .response :checked")).to_have_count(0)
    expect(page.locator("#covariance-by-hand input")).to_have_value("")
    expect(locate_editor(page)).to_have_value(re.compile("# pairs has a row"))
    expect(reader.locate_canvas("draw")).not_to_have_attribute("aria-label", POLAND)


def undo_forget(page):
    page.get_by_role("button", name="Forgotten. Undo").click()


def test_work_survives_a_reload_until_it_is_forgotten(reader, own_flags):
    page = reader.open().page
    assert read_storage(page) is None
    create_work(reader)
    expect_work(reader.open())
    work = read_storage(page)
    forget_work(reader)
    assert read_storage(page) is None
    undo_forget(page)
    expect_work(reader)
    assert read_storage(page) == work

    picture = {"name": "mine.png", "mimeType": "image/png", "buffer": own_flags["gr"]}
    reader.locate_figure("draw").locator("[type=file]").set_input_files(picture)
    reader.expect_description("draw", re.compile("nearest in pixels are Greece"))
    reader.drag("draw", (0.2, 0.15), (0.2, 0.2))
    reader.capture_canvas("draw")
    expect(reader.locate_slot("drawing-note")).to_contain_text("not saved")
    assert read_storage(page) == work, "a reader's file is never stored, and the earlier drawing stays"
    reader.locate_figure("draw").get_by_role("button", name="Clear").click()
    reader.drag("draw", (0.2, 0.15), (0.2, 0.2))
    reader.capture_canvas("draw")
    expect(reader.locate_slot("drawing-note")).to_be_empty()
    assert read_storage(page)["drawings"]["draw"] != work["drawings"]["draw"]

    forget_work(reader)
    enter_response(locate_question(page, "covariance-by-hand"), 5)  # the next reader, who must be able to forget too
    forget_work(reader)
    assert read_storage(page) is None


def test_released_versions_open_whole_and_other_values_do_no_harm(reader):
    page = reader.open().page
    write_storage(page, WORK_1)
    expect_work(reader.open(), "print(len(pairs))")
    expect_verdict(locate_question(page, "best-line"), "wrong", "can still grow")
    expect_verdict(locate_question(page, "left-out"), "unmarked", "Write one number.")
    expect(page.locator("#inner-product textarea")).to_have_value("answer = X[0]")
    locate_question(page, "best-line")
    expect(page.locator("#best-line .verdict")).to_have_attribute("data-outdated", OTHER_DATA)
    locate_question(page, "covariance-by-hand")  # a verdict is verified only while it is in view
    expect(page.locator("#covariance-by-hand .verdict")).not_to_have_attribute("data-outdated", re.compile("."))
    assert set(read_storage(page)) == {"version", "answers", "cells", "drawings"}
    assert read_storage(page)["answers"].keys() == json.loads(WORK_1)["answers"].keys()

    write_storage(page, WORK_2)
    expect_work(reader.open(), "print(len(pairs))")
    question = locate_question(page, "best-line")
    expect(question.locator(".verdict")).to_have_attribute("data-outdated", OTHER_DATA)
    expect(question.locator(".checked-figure img")).to_have_attribute("alt", "A line.")

    future_version = {"version": 3, "answers": {"covariance-by-hand": {"response": "1"}}}
    for initial, expected in [
        (future_version, future_version),
        (7, {"version": 2, "answers": {"covariance-by-hand": {"response": "5"}}}),
    ]:
        write_storage(page, json.dumps(initial))
        page.reload()
        expect(page.locator("#covariance-by-hand input")).to_have_value("")
        enter_response(locate_question(page, "covariance-by-hand"), 5)
        assert read_storage(page) == expected


def test_without_storage_work_is_done_forgotten_and_handed_in(reader, tmp_path):
    reader.context.add_init_script(DENY_STORAGE)
    page = reader.open().page
    create_work(reader)
    forget_work(reader)
    undo_forget(page)
    expect_work(reader)
    expect(page.locator("#covariance-by-hand")).to_have_attribute("data-unsaved", re.compile("storage is blocked"))
    answer_question(page, "nordic-components", 7, "right", "at most seven")
    answer_question(page, "three-flags", MARKUP, "unmarked", "Write one number")
    locate_editor(page).press("Shift+Enter")
    expect(page.locator("[data-cell=line] .output")).to_have_text(f"27 {MARKUP}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    expect(reader.alert).to_be_empty()

    questions = page.locator("[data-question]").count()
    reader.requests.clear()
    page.goto(path.as_uri())
    expect(page).to_have_title(re.compile("^My work"))
    expect(page.locator("main")).to_contain_text(f"2 of {questions} questions right")
    expect(page.get_by_role("heading", name="Question", exact=True)).to_have_count(questions)
    expect(page.locator("section", has_text="What is their covariance?")).to_contain_text(re.compile("-4Not right"))
    texts = [text.strip() for text in page.locator("pre").all_text_contents()]
    assert texts == [CODE, f"27 {MARKUP}", "It falls by just as much.", "-4", "7", MARKUP]
    expect(page.locator("script, #mine")).to_have_count(0)
    for expected_text in ("dropped onto a line", POLAND):
        assert page.get_by_alt_text(expected_text).first.evaluate("image => image.naturalWidth") > 0
    expect(page.locator("section:has(img)", has_text="The Nordic flags")).to_have_count(1)
    assert {request.url for request in reader.requests if not request.url.startswith("data:")} == {path.as_uri()}


def download_work(page):
    """Open the downloaded work in a new tab, and return that."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    report = page.context.new_page()
    report.set_content(download.value.path().read_text(encoding="utf-8"))
    return report


def test_a_verdict_keeps_its_settings_and_its_figure(reader):
    page = reader.open().page
    reader.locate_figure("rank-one").get_by_role("button", name="Show the best").click()
    submit_response(task := locate_question(page, "rank-one-by-hand"))
    expect_verdict(task, "right", "The best numbers")
    solved = reader.locate_canvas("rank-one").get_attribute("aria-label").removesuffix(" Use the arrow keys.")
    answer_question(page, "inner-product", "answer = X[0] @ X[1]", "right", "first row and second")
    verdict = page.locator("#inner-product .verdict")
    expect(verdict).not_to_have_attribute("data-outdated", re.compile("."))

    reader.open("?flags=nordic")
    expect_verdict(locate_question(page, "inner-product"), "right", "first row and second")
    expect(verdict).to_have_attribute("data-outdated", OTHER_DATA)
    reader.locate_figure("line").get_by_text("Show the Python").click()
    locate_editor(page).fill("print(len(pairs))")
    locate_editor(page).press("Shift+Enter")
    expect(output := page.locator("[data-cell=line] .output")).to_have_text("8")
    locate_editor(page).fill("print(pairs)")
    expect(output).to_have_attribute("data-outdated", re.compile("code has changed"))
    page.evaluate("flagpca.setFlags('eu')")
    locate_question(page, "inner-product")
    expect(verdict).not_to_have_attribute("data-outdated", re.compile("."))

    expect(locate_question(page, "rank-one-by-hand").locator(".verdict")).to_have_attribute("data-outdated", OTHER_DATA)
    task.get_by_text("The figure as you checked it").click()
    assert task.get_by_alt_text(solved).evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    report = download_work(page)
    section = report.locator("section", has=report.get_by_alt_text(solved))
    expect(section).to_contain_text(re.compile("RightChecked on .* have changed since. The figure is as it was then"))
    svg = b64decode(section.locator("img").get_attribute("src").partition(",")[2]).decode()
    assert re.search(r"Error (\S+), and the least is \1<", svg)
    expect(report.get_by_text("have changed since. The figure")).to_have_count(1)
    expect(report.get_by_text("Outdated output. The settings have changed")).to_have_count(1)


def test_a_figure_of_user_data_is_downloaded_but_never_stored(reader):
    page = reader.open().page
    table = b"name,secret_a,secret_b\nsecret_1,1,2\nsecret_2,4,1\nsecret_3,2,7\nsecret_4,9,3\n"
    page.set_input_files("[data-input=dataset]", {"name": "secret.csv", "mimeType": "text/csv", "buffer": table})
    assert reader.get_results("data")["labels"][0] == "secret_1"
    answer_question(page, "groups-and-axes", "Nothing", "right", "never sees")
    answer_question(page, "score-by-hand", "raise ValueError(labels)", "unmarked", "secret_1")
    answer_question(page, "spread-and-error", "It falls", "right", "never changes")
    assert "secret" not in page.evaluate("JSON.stringify(localStorage)")
    assert list(read_storage(page)["figures"]) == ["spread-and-error"]
    assert read_storage(page)["answers"]["groups-and-axes"]["verdict"]["is_right"]
    expect(download_work(page).get_by_alt_text(re.compile("4 samples"))).to_have_count(1)


def test_two_tabs_share_one_work(reader):
    first = reader.open().page
    reader.page = reader.context.new_page()
    second = reader.open().page
    answer_question(second, "covariance-by-hand", -2, "right", "3 − 1")
    enter_response(locate_question(first, "left-out"), 5)
    expect(second.locator("#left-out input")).to_have_value("5")
    expect(download_work(first).locator("main")).to_contain_text(re.compile(r"1 of \d+ questions right"))

    work = read_storage(first)
    first.get_by_role("button", name="Forget my work").click()
    expect(second.locator("#covariance-by-hand input")).to_have_value("")
    enter_response(locate_question(second, "left-out"), 6)
    expect(first.locator("#left-out input")).to_have_value("6")
    undo_forget(first)
    expect_verdict(locate_question(second, "covariance-by-hand"), "right", "3 − 1")
    assert read_storage(first) == work | {"answers": work["answers"] | {"left-out": {"response": "6"}}}


def test_full_storage_is_reported_and_the_work_is_saved_later(reader):
    page = reader.open().page
    page.evaluate("""() => {
      let filler = "";
      for (let size = 2 ** 23; size >= 1; size /= 2)
        try { localStorage.filler = filler + "x".repeat(size); filler = localStorage.filler; } catch {}
    }""")
    answer_question(page, "spread-and-error", "It falls", "right", "never changes")
    choice = locate_question(page, "spread-and-error")
    expect(choice).to_have_attribute("data-unsaved", re.compile("^Not saved: .* full"))

    page.evaluate("void (localStorage.filler = localStorage.filler.slice(1000))")
    enter_response(locate_question(page, "left-out"), 5)
    expect(choice).to_have_attribute("data-unsaved", re.compile("^The figure is not saved"))
    assert list(read_storage(page)["answers"]) == ["spread-and-error", "left-out"]

    page.evaluate("localStorage.removeItem('filler')")
    enter_response(locate_question(page, "left-out"), 6)
    expect(page.locator("[data-unsaved]")).to_have_count(0)
    assert list(read_storage(page)["figures"]) == ["spread-and-error"]


def test_work_follows_options_and_cells_across_a_deployment(reader, web_root, host, tmp_path):
    def deploy_blocks(*blocks):
        (tmp_path / "week.md").write_text("\n\n".join(["# Week", *blocks]) + "\n")
        with ThreadPoolExecutor() as executor:  # Playwright's event loop occupies this thread
            executor.submit(builder.write_site, read_config(tmp_path / "lesson.toml"), web_root / "redeployed").result()
        return reader.open().page

    def write_choice(name, *options):
        return "\n".join([f"::: question {name} choice", "Which?", "", *(f"- {option}" for option in options), ":::"])

    def write_cell(prose, code):
        return f"{prose}\n\n```python\n{code}\n```"

    (tmp_path / "lesson.toml").write_text('chapters = ["week.md"]')
    builder, reader.base_url = Builder(use_flagcdn=True), f"{host}/redeployed/"
    first, second = write_cell("First.", "# your code"), write_cell("Second.", "# your code")
    page = deploy_blocks(
        write_choice("swapped", "[x] Alpha", "[ ] Beta"),
        write_choice("corrected", "[x] Gamma", "[ ] Delta"),
        *(first, second, write_cell("Typo.", "pritn(1)"), write_cell("Old.", "x = 1"), write_cell("Gone.", "y = 1")),
    )
    answer_question(page, "swapped", "Alpha", "right", "Right.")
    answer_question(page, "corrected", "Gamma", "right", "Right.")
    for index, textarea in enumerate(page.locator(".cell textarea").all()):
        textarea.fill(f"mine = {index}")

    deploy_blocks(
        write_choice("swapped", "[ ] Beta", "[x] Alpha"),
        write_choice("corrected", "[ ] Gamma", "[x] Delta"),
        *(write_cell("Added.", "# your code"), second, first),
        *(write_cell("Typo.", "print(1)"), write_cell("Reworded.", "x = 1")),
    )
    expect_verdict(locate_question(page, "swapped"), "right", "Right.")
    expect(page.get_by_label("Alpha")).to_be_checked()
    expect_verdict(locate_question(page, "corrected"), "unmarked", "has changed since you chose “Gamma”")
    codes = [textarea.input_value() for textarea in page.locator(".cell textarea").all()]
    assert codes == ["# your code", "mine = 1", "mine = 0", "mine = 2", "mine = 3"]
    expect(download_work(page).locator("main")).to_contain_text("No longer in the lessonmine = 4")


def test_the_contents_stay_in_view_and_mark_the_current_section(new_reader):
    page = new_reader(viewport={"width": 360, "height": 740}).open().page
    contents = page.locator("#contents")
    summary = contents.locator("summary")
    for chapter, heading in [("Explore", "Rebuilding a flag"), ("Basics", "Varying together")]:
        summary.click()
        contents.get_by_role("link", name=heading).click()
        expect(page.get_by_role("heading", name=heading)).to_be_in_viewport(ratio=1)
        expect(summary).to_have_text(f"Contents {chapter} · {heading}")
        expect(summary).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Present")).to_be_in_viewport(ratio=1)
        summary.press("Enter")
        expect(contents.locator("[aria-current]")).to_have_text(heading)
        expect(contents.locator("[aria-current]")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(contents.locator("ol")).to_be_hidden()
        expect(page.get_by_role("heading", name=heading)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
