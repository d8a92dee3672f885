"""A self-contained HTML page for printing or submission, with no scripts or external resources."""

from base64 import b64encode

from flagpca.drawing.scene import Scene
from flagpca.drawing.svg import paint_svg_file
from flagpca.lesson.markup import Html, tag

STYLE = """
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; color: #1d2129; font: 15px/1.5 system-ui, sans-serif; }
h1, h2, h3 { line-height: 1.2; break-after: avoid; }
h2 { margin-top: 2.2rem; font-size: 1.2rem; }
h3 { font-size: 1rem; }
section, tr { break-inside: avoid; }
img { max-width: 100%; }
p, li, code { overflow-wrap: anywhere; }
pre { padding: 0.5rem; background: #f4f2ed; white-space: pre-wrap; }
.note { padding-left: 0.6rem; border-left: 3px solid #8a8f98; font-size: 0.85rem; }
table { border-collapse: collapse; font-size: 0.8rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.5rem; border-bottom: 1px solid #e9e7e2; text-align: right; }
th:first-child, caption { text-align: left; }
tbody th { font-weight: 400; }
.tml-left { text-align: left; text-align: -webkit-left; }
.tml-right { text-align: right; text-align: -webkit-right; }
.tml-jot > mtr > mtd { padding-block: 0.7ex; }
"""
HEAD = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">"""


def embed_scene(scene: Scene) -> Html:
    return embed_svg(paint_svg_file(scene), scene.description)


def embed_svg(svg: str, description: str) -> Html:
    return tag("img", src=f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}", alt=description)


def render_printable_page(title: str, *body: str) -> str:
    head = tag("head", Html(HEAD), tag("title", title), tag("style", Html(STYLE)))
    page = tag("body", tag("main", tag("h1", title), *body, tag("p", tag("small", "Made with flagpca."))))
    return f"<!doctype html>\n{tag('html', head, page, lang='en')}\n"
