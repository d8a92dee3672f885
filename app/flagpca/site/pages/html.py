"""Renders a lesson's documents as its HTML page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from flagpca.chapters import WITH_DOWNLOADS
from flagpca.drawing.scene import WIDTHS
from flagpca.lesson.chapter import FIGURES, PANELS
from flagpca.lesson.controls import InitialState, Part, render_parts
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.markup import join_html, tag
from flagpca.lesson.settings import SETTINGS
from flagpca.site.files import PAGE_DIRECTORY
from flagpca.site.markdown.document import Block, Document, create_parser, walk_tokens
from flagpca.site.markdown.plan import FigureInstance, Plan, is_cell
from flagpca.site.pages.prerender import PrerenderedLesson

DEFAULT_TITLE = "Principal components, by way of flags"


@dataclass
class Hosting:
    """The URLs from which the page loads its assets and its runtime."""

    site: Mapping[str, object]  # what static/js/site.js reads
    pyscript: str  # the URL of core.js
    asset_directory: str = ""
    pyscript_modules: Sequence[str] = ()  # preloaded, so that none waits for the module that imports it
    examples: Mapping[str, str] = field(default_factory=dict)  # titles, by key
    is_watched: bool = False  # by `flagpca serve`


def write_page(
    plan: Plan, lesson: Lesson, title: str | None, hosting: Hosting, prerendered: PrerenderedLesson | None
) -> str:
    """Return the HTML of `plan`. Without `prerendered`, figures and live values are empty until Python runs."""
    renderer = _PageRenderer(lesson, hosting, prerendered)
    outline = plan.outline
    if not hosting.site.get("genomes"):  # cells may then reuse the variable names of the genes chapter
        outline["variables"] = {
            name: chapter for name, chapter in outline["variables"].items() if chapter not in WITH_DOWNLOADS
        }
    linkable = [name for name, setting in SETTINGS.items() if setting.shared]
    return load_template("page.html").render(
        title=title or DEFAULT_TITLE,
        hosting=hosting,
        site={
            **hosting.site,
            "main": (PAGE_DIRECTORY / "app/main.py").read_text(encoding="utf-8"),
            "outline": outline,
            "widths": list(WIDTHS.items()),
        },
        is_built=prerendered is not None,
        settings=" ".join(sorted(linkable)),
        kind=prerendered.kind if prerendered else "tables",
        opening=renderer.render_blocks(plan.opening),
        headings={document.name: _list_headings(document) for document in plan.documents},
        render_inline=renderer.render_inline,
        render_link_text=renderer.render_link_text,
        chapters=[(document, renderer.render_blocks(document.tokens)) for document in plan.documents],
    )


def _list_headings(document: Document) -> list[tuple[str, list[Token]]]:
    """Return the id and the inline tokens of each second-level heading in `document`."""
    tokens = list(walk_tokens(document.tokens))
    return [
        (first.meta["name"], inline.children or [])
        for first, inline in pairwise(tokens)
        if (first.type, first.tag) == ("heading_open", "h2")
    ]


@cache
def load_template(name: str) -> Template:
    style: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    return Environment(
        loader=PackageLoader("flagpca.site"), autoescape=True, undefined=StrictUndefined, **style
    ).get_template(name)


class _PageRenderer(RendererHTML):
    """Renders tokens as HTML. markdown-it calls the method that is named after each token's type."""

    def __init__(self, lesson: Lesson, hosting: Hosting, prerendered: PrerenderedLesson | None):
        super().__init__()
        self._lesson = lesson
        self._hosting = hosting
        self._prerendered = prerendered
        self._options = create_parser().options
        self._closing_tags: list[str] = []  # of the open links

    def render_blocks(self, tokens: Sequence[Token]) -> Markup:
        return Markup(self.render(tokens, self._options, {}))

    def render_inline(self, tokens: Sequence[Token]) -> Markup:
        return Markup(self.renderInline(tokens, self._options, {}))

    def render_link_text(self, tokens: Sequence[Token]) -> Markup:
        """Render inline `tokens` without their links, which cannot nest inside another."""
        return self.render_inline([token for token in tokens if token.type not in ("link_open", "link_close")])

    def heading_open(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return f'<{_demote_heading(tokens[index].tag)} id="{join_html(tokens[index].meta["name"])}">'

    def heading_close(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return f"</{_demote_heading(tokens[index].tag)}>\n"

    def value(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        scope, name = tokens[index].content.rpartition(".")[::2]
        content = self._get_initial_state(scope).slots.get(name, "…")
        return (
            f'<span data-live="{tokens[index].content}"{" data-prepared" if self._prerendered else ""}>{content}</span>'
        )

    def math_inline(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return str(tokens[index].meta["mathml"])

    def math_inline_double(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return f'<span class="equation">{tokens[index].meta["mathml"]}</span>'

    def math_block(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return f'<p class="equation">{tokens[index].meta["mathml"]}</p>\n'

    def link_open(self, tokens: Sequence[Token], index: int, *arguments: Any) -> str:
        link = urlsplit(str(tokens[index].attrs["href"]))
        self._closing_tags.append("</button>" if link.query and not link.netloc and not link.scheme else "</a>")
        if self._closing_tags[-1] == "</a>":
            return self.renderToken(tokens, index, *arguments)
        target = unquote(link.fragment)
        return tag("button", class_="try", data_set=link.query, data_show=target or False).removesuffix("</button>")

    def link_close(self, *_: object) -> str:
        return self._closing_tags.pop()

    def image(self, tokens: Sequence[Token], index: int, *arguments: Any) -> str:
        token = tokens[index]
        source = (
            self._hosting.asset_directory + token.meta["asset"] if "asset" in token.meta else str(token.attrs["src"])
        )
        return tag(
            "img", src=source, alt=self.renderInlineAsText(token.children, *arguments), loading="lazy", class_="own"
        )

    def table_open(self, *_: object) -> str:
        return '<div class="scroller own" role="region" aria-label="A table" tabindex="0"><table>\n'

    def table_close(self, *_: object) -> str:
        return "</table></div>\n"

    def fence(self, tokens: Sequence[Token], index: int, *arguments: Any) -> str:
        if not is_cell(token := tokens[index]):
            return super().fence(tokens, index, *arguments)
        return load_template("cell.html").render(
            name=token.meta["name"], cell_id=token.meta["id"], code=token.content.rstrip(), in_figure=False
        )

    def block(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        block: Block = tokens[index].meta["block"]
        match block.kind:
            case "figure":
                return self._render_figure(tokens[index].meta["figure"])
            case "question":
                return load_template("question.html").render(
                    parsed=tokens[index].meta["question"],
                    render_blocks=self.render_blocks,
                    render_inline=self.render_inline,
                )
            case "panel":
                parts = self._render_parts("", PANELS[block.words[0]].parts)
                return f'<div class="panel" data-panel="{block.words[0]}">{parts}</div>\n'
            case "fold":
                summary = f"<summary>{self.render_inline(block.title)}</summary>"
                return f'<details class="fold">{summary}\n{self.render_blocks(block.tokens)}</details>\n'
            case "only":
                return f'<div data-only="{block.words[0]}">\n{self.render_blocks(block.tokens)}</div>\n'
            case "note" | "screen":
                return f'<div class="{block.kind}">\n{self.render_blocks(block.tokens)}</div>\n'
        return self.render_blocks(block.tokens)

    def _render_figure(self, instance: FigureInstance) -> str:
        figure, scope = FIGURES[instance.figure], instance.scope
        return load_template("figure.html").render(
            name=instance.name,
            figure=instance.figure,
            only="" if instance.has_scope else figure.only,
            above=self._render_parts(scope, figure.above),
            below=self._render_parts(scope, figure.below),
            rendered=self._prerendered and self._prerendered.figures[instance.name],
            widths=WIDTHS,
            asset_directory=self._hosting.asset_directory,
            caption=self.render_blocks(instance.caption),
            code=instance.cell and instance.cell.content.rstrip(),
            in_figure=True,
        )

    def _render_parts(self, scope: str, parts: Sequence[Part]) -> Markup:
        return Markup(
            self._lesson.scopes[scope].add_prefix_to_html(render_parts(parts, self._get_initial_state(scope)))
        )

    def _get_initial_state(self, scope: str) -> InitialState:
        initial_state = self._prerendered.initial_states[scope] if self._prerendered else InitialState()
        return initial_state._replace(examples=self._hosting.examples)


def _demote_heading(heading: str) -> str:
    """Return the tag one level below `heading`, since the page's title is the only h1."""
    return f"h{min(int(heading[1]) + 1, 6)}"
