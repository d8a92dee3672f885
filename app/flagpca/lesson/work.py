"""Renders a user's answers, figures and cells as one page for submission."""

from typing import Literal, NotRequired, TypedDict

from flagpca.drawing.scene import WIDTHS
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.markup import Html, join_html, tag
from flagpca.lesson.printable import embed_scene, embed_svg, render_printable_page


class SavedFigure(TypedDict):
    svg: str
    description: str
    caption: str  # HTML from the page


class Item(TypedDict):
    kind: Literal["heading", "figure", "question", "cell"]
    text: str  # a heading, a figure's name, a response or a cell's code
    markup: NotRequired[str]  # from the page itself, which has escaped it: a caption, a prompt or an output
    verdict: NotRequired[str]
    note: NotRequired[str]  # what a verdict was checked with, or why an output is outdated
    figure: NotRequired[SavedFigure]  # as it was when the question was checked


class Work(TypedDict):
    title: str
    about: str
    items: list[Item]


async def write_work(work: Work, lesson: Lesson) -> bytes:
    items = [await _render_item(item, lesson) for item in work["items"]]
    return render_printable_page(f"My work: {work['title']}", tag("p", work["about"]), *items).encode()


async def _render_item(item: Item, lesson: Lesson) -> Html:
    text, markup = item["text"], Html(item.get("markup", ""))
    note = tag("p", item["note"], class_="note") if item.get("note") else ""
    match item["kind"]:
        case "heading":
            return tag("h2", text)
        case "figure":
            (session, _), name = lesson.find(text)
            return tag("section", embed_scene(await session.draw_scene(name, max(WIDTHS.values()))), markup, note)
        case "cell":
            return join_html(tag("pre", text), note, tag("div", markup))
    parts = [tag("h3", "Question"), markup, tag("pre", text) if text else "", tag("p", tag("b", item["verdict"])), note]
    if figure := item.get("figure"):
        parts += [embed_svg(figure["svg"], figure["description"]), tag("p", Html(figure["caption"]))]
    return tag("section", *parts)
