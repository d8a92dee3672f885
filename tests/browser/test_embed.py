import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.support.contents import FIGURES, IMAGES_ONLY


@pytest.fixture
def course_page(web_root, host):
    """Opens a page on another site than the lesson's, so that the frames in it are denied storage."""

    def open_page(reader, body):
        (web_root / "week3.html").write_text(f"<!doctype html><meta charset=utf-8><h1>Week 3</h1>{body}")
        reader.page.goto(host.replace("127.0.0.1", "localhost") + "/week3.html")
        return reader.page.frame_locator("iframe")

    return open_page


def format_iframe(reader, query, attributes=""):
    return f'<iframe src="{reader.base_url}?{query}" width="800" height="600" {attributes}></iframe>'


def test_a_copied_snippet_runs_on_another_site(new_reader, course_page):
    lecturer = new_reader(permissions=["clipboard-read", "clipboard-write"]).open("?flags=nordic")
    lecturer.locate_figure("compare").get_by_label("Flag").first.select_option("is")
    lecturer.expect_description("compare", re.compile("Iceland"))
    lecturer.locate_figure("compare").get_by_role("button", name="Embed").click()
    expect(lecturer.locate_figure("compare")).to_contain_text("Copied")
    snippet = lecturer.page.evaluate("navigator.clipboard.readText()")
    assert "flags=nordic&pick=is&embed=compare" in unescape(snippet)

    student = new_reader()
    embed = course_page(student, f'{snippet}<script src="{student.base_url}embed.js"></script>').first
    expect(embed.locator("canvas")).to_have_attribute("aria-label", re.compile("Iceland"))
    embed.get_by_label("Flag").first.select_option("fi")
    expect(embed.locator("canvas")).to_have_attribute("aria-label", re.compile("Finland"))
    expect(embed.locator("figure")).to_have_count(1)
    expect(embed.get_by_role("link", name="Open the full lesson")).to_have_attribute("href", re.compile("flags=nordic"))
    inner_frame = student.page.frames[1]
    assert inner_frame.evaluate("() => { try { localStorage } catch { return 'denied' } }") == "denied"
    height = inner_frame.evaluate("document.documentElement.offsetHeight")
    expect(student.page.locator("iframe")).to_have_css("height", f"{height + 1}px")
    assert not any(re.search(r"(geometry|explore)[.]zip|/at.png", request.url) for request in student.requests)


def test_embeds_start_only_in_view_and_load_only_what_they_need(reader, course_page):
    embeds = course_page(
        reader,
        format_iframe(reader, "embed=cloud") + '<p style="height: 3000px"></p>' + format_iframe(reader, "embed=map"),
    )
    embeds.first.locator("canvas").wait_for()
    assert len(reader.page.workers) == 1
    assert not any("flagcdn" in request.url for request in reader.requests)
    reader.page.locator("iframe").last.scroll_into_view_if_needed()
    embeds.last.locator("canvas").wait_for()


@pytest.mark.parametrize("sandbox", ["", "allow-scripts"])
def test_a_sandbox_leaves_the_prepared_figure_and_a_link(reader, course_page, sandbox):
    embed = course_page(reader, format_iframe(reader, "embed=grid#only-grid", f'sandbox="{sandbox}"')).first
    expect(embed.locator("figure:visible")).to_have_count(1)
    expect(embed.locator("[data-figure=grid] .stage img")).to_have_js_property("complete", True)
    expect(embed.get_by_role("link", name="Open the full lesson")).to_be_visible()
    expect(embed.get_by_text("this is a still picture")).to_be_visible()


def test_every_figure_works_alone(reader):
    for name in FIGURES:
        if name not in IMAGES_ONLY:
            reader.open(f"?embed={name}").locate_canvas(name)
            expect(reader.alert).to_be_empty()
    reader.open("?embed=nothing")
    expect(reader.alert).to_contain_text("no figure called “nothing”")


def test_embeds_share_one_python_and_outlive_each_other(reader, course_page):
    links = ["embed=cloud", "embed=compare&flags=nordic&pick=is", "embed=compare&pick=pl"]
    cross_origin_iframe = format_iframe(reader, "embed=cloud").replace("127.0.0.1", "localhost")
    reader.page.set_viewport_size({"width": 1700, "height": 2000})
    embeds = course_page(reader, format_iframe(reader, links[0]))
    embeds.first.locator("canvas").wait_for()
    reader.page.evaluate(
        "html => document.body.insertAdjacentHTML('beforeend', html)",
        "".join(format_iframe(reader, link) for link in links[1:]),
    )
    nordic, european = embeds.nth(1), embeds.nth(2)
    expect(nordic.locator("canvas")).to_have_attribute("aria-label", re.compile("Iceland"))
    expect(european.locator("canvas")).to_have_attribute("aria-label", re.compile("Poland"))
    assert len(reader.page.workers) == 1
    nordic.get_by_label("Flag").first.select_option("fi")
    expect(nordic.locator("canvas")).to_have_attribute("aria-label", re.compile("Finland"))
    expect(european.locator("canvas")).to_have_attribute("aria-label", re.compile("Poland"))

    reader.page.locator("iframe").first.evaluate("host => host.remove()")
    embeds.last.get_by_label("Flag").first.select_option("fr")
    expect(embeds.last.locator("canvas")).to_have_attribute("aria-label", re.compile("France"))
    assert len(reader.page.frames[1].evaluate("flagpca.results('flags')")["scores"]) == 8
    for reloaded, other, code, name in ((1, embeds.last, "ie", "Ireland"), (2, embeds.first, "no", "Norway")):
        reader.page.frames[reloaded].goto(reader.page.frames[reloaded].url)
        other.get_by_label("Flag").first.select_option(code)
        expect(other.locator("canvas")).to_have_attribute("aria-label", re.compile(name))
    embeds.last.locator("canvas").wait_for()
    assert len(reader.page.workers) == 1

    reader.page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", cross_origin_iframe)
    embeds.last.locator("[data-figure=cloud] canvas").wait_for()
    assert len(reader.page.workers) == 2


def test_an_embed_does_not_join_a_python_that_has_crashed(reader, course_page):
    embeds = course_page(reader, format_iframe(reader, "embed=compare"))
    embeds.first.locator("canvas").wait_for()
    reader.page.workers[0].evaluate("void (reportDeath(), setTimeout(close))")  # as Pyodide's fatal error does
    embeds.first.get_by_label("Flag").first.select_option("fr")
    expect(embeds.first.get_by_role("alert")).to_contain_text("Python")
    reader.page.evaluate(
        "html => document.body.insertAdjacentHTML('beforeend', html)", format_iframe(reader, "embed=cloud")
    )
    embeds.nth(1).locator("[data-figure=cloud] canvas").wait_for()
    reader.errors.clear()


def test_examples_outlive_the_frame_that_started_python(reader, course_page, sites, web_root, host):
    sources = {
        "lesson.toml": 'chapters = ["week.md", "data"]',
        "week.md": "# Week\n\n::: figure data-map name=birds example=penguins\n:::\n",
    }
    sites.deploy(web_root / "birds", sources=sources)
    reader.base_url = f"{host}/birds/"
    reader.page.set_viewport_size({"width": 1700, "height": 2000})
    embeds = course_page(reader, format_iframe(reader, "embed=data-map"))
    embeds.first.locator("canvas").wait_for()
    client_iframes = format_iframe(reader, "embed=birds") + format_iframe(reader, "embed=data-map&example=penguins")
    reader.page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", client_iframes)
    for index in (1, 2):
        expect(embeds.nth(index).locator("canvas")).to_have_attribute("aria-label", re.compile("342 samples"))
    reader.page.locator("iframe").first.evaluate("host => host.remove()")
    for client in (embeds.first, embeds.last):
        client.locator("canvas").evaluate("canvas => canvas.removeAttribute('aria-label')")
        client.locator("[data-key='+']").click()
        expect(client.locator("canvas")).to_have_attribute("aria-label", re.compile("342 samples"))
