"""Converts a lesson's documents to the template of its notebook, which lesson/notebook.py fills."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from mimetypes import guess_type
from pathlib import Path

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from flagpca.lesson.chapter import FIGURES
from flagpca.lesson.notebook import PLACEHOLDER_DELIMITER, URL_PLACEHOLDER, Template, TemplateCell, escape_markdown
from flagpca.maths.source_text import CONVENTIONS
from flagpca.site.markdown.document import Block
from flagpca.site.markdown.plan import FigureInstance, Plan, is_cell
from flagpca.site.markdown.questions import ParsedQuestion
from flagpca.site.pages.html import DEFAULT_TITLE

TEMPLATE_DIRECTORY = Path(__file__).parents[1] / "templates"
# `flag_pca` in the set-up cell computes these from Z.
DERIVED_VARIABLES = dict.fromkeys(("mean", "X", "V", "scores"), "Z")
ALIGNMENT_MARKERS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


def build_notebook_template(plan: Plan, title: str | None) -> Template:
    """Return the notebook template of `plan`, headed by `title` or the default title."""
    pieces = []
    for document in plan.documents:
        pieces += [_create_text_piece(f"## {_render_inline(Node(document.title))}"), *_convert_tokens(document.tokens)]
    return Template(
        opening=f"# {escape_markdown(title or DEFAULT_TITLE)}\n\n{_read_template('lede.html')}",
        set_up=_read_template("notebook-set-up.txt").replace("# conventions", CONVENTIONS),
        pieces=[
            *pieces,
            _create_text_piece("## References and credit"),
            _create_text_piece(_read_template("references.html")),
        ],
        values=list(dict.fromkeys(part for document in plan.documents for part in document.values)),
        images={Path(name).name: _encode_attachment(name, content) for name, content in plan.images.items()},
        worked_out=DERIVED_VARIABLES,
    )


def _read_template(name: str) -> str:
    return (TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8").strip()


def _encode_attachment(name: str, content: bytes) -> dict[str, str]:
    return {guess_type(name)[0] or f"image/{Path(name).suffix[1:]}": b64encode(content).decode()}


def _create_text_piece(source: str) -> TemplateCell:
    return TemplateCell(kind="markdown", source=source, name="", scope="", only=[])


def _create_code_piece(token: Token, name: str, scope: str = "") -> TemplateCell:
    return TemplateCell(kind="code", source=token.content.rstrip(), name=name, scope=scope, only=[])


def _convert_tokens(tokens: Sequence[Token]) -> list[TemplateCell]:
    return _convert_children(Node(tokens))


def _convert_children(parent: Node) -> list[TemplateCell]:
    return [piece for node in parent.children for piece in _convert_node(node)]


def _convert_node(node: Node) -> list[TemplateCell]:
    match node.type:
        case "block" if "question" in node.meta:
            return _convert_question(node.meta["question"])
        case "block":
            return _convert_figure(node.meta["figure"]) if "figure" in node.meta else _convert_block(node.meta["block"])
        case "paragraph":
            return [_create_text_piece(_render_inline(node))]
        case "heading":
            return [_create_text_piece(f"{'#' * min(int(node.tag[1]) + 1, 6)} {_render_inline(node)}")]
        case "math_block":
            return [_create_text_piece(f"$$\n{node.content.strip()}\n$$")]
        case "fence" if node.token and is_cell(node.token):
            return [_create_code_piece(node.token, node.meta["name"])]
        case "fence" | "code_block":
            fence = node.markup or "````"
            return [_create_text_piece(f"{fence}{node.info}\n{node.content}{fence}")]
        case "hr":
            return [_create_text_piece("***")]
        case "table":
            return [_create_text_piece("\n".join(_render_table_rows(node)))]
        case "list_item":
            marker = f"{node.info}{node.markup} "
            return _indent_pieces(_convert_children(node), marker, " " * len(marker))
        case "blockquote":
            return _indent_pieces(_convert_children(node), "> ", "> ")
    return _convert_children(node)


def _convert_block(block: Block) -> list[TemplateCell]:
    """Return the pieces of `block`. A kind without a case here gives the pieces of its content."""
    match block.kind:
        case "panel" | "screen":
            return []
        case "fold":
            title = _render_inline(Node(block.title))
            summary = _create_text_piece(f"<details><summary>{title}</summary>")
            pieces = _convert_tokens(block.tokens)
            # Jupyter cannot fold across cells, and does not render Markdown inside <summary>.
            has_markup = any(token.type not in ("text", "value") for token in block.title)
            if has_markup or any(piece["kind"] == "code" for piece in pieces):
                return [_create_text_piece(title if has_markup else f"*{title}*"), *pieces]
            return [summary, *pieces, _create_text_piece("</details>")]
        case "only":
            return _restrict_to_kind(block.words[0], _convert_tokens(block.tokens))
    return _convert_tokens(block.tokens)


def _convert_figure(instance: FigureInstance) -> list[TemplateCell]:
    cells = [_create_code_piece(instance.cell, instance.name, instance.scope)] if instance.cell else []
    pieces, kind = [*_convert_tokens(instance.caption), *cells], FIGURES[instance.figure].only
    return _restrict_to_kind(kind, pieces) if kind and not instance.has_scope else pieces


def _convert_question(question: ParsedQuestion) -> list[TemplateCell]:
    """Return the pieces of `question` without its answers, since a notebook cannot mark a response."""
    is_choice = question.question["kind"] == "choice"
    options = [
        _create_text_piece(f"- {_render_inline(Node(option)).strip()}") for option in question.options if is_choice
    ]
    code = [_create_text_piece(f"```python\n{question.code.content}```")] if question.code else []
    return [
        _create_text_piece("**Question**"),
        *_convert_tokens(question.prompt),
        *options,
        *code,
        *_convert_tokens(question.explanation),
    ]


def _restrict_to_kind(kind: str, pieces: list[TemplateCell]) -> list[TemplateCell]:
    """Mark `pieces` as applying only to data of `kind`, and return them."""
    for piece in pieces:
        piece["only"].append(kind)
    return pieces


def _indent_pieces(pieces: list[TemplateCell], first_prefix: str, continuation_prefix: str) -> list[TemplateCell]:
    """Prefix the lines of `pieces` up to the first code cell, which ends a list or a quotation."""
    for index, piece in enumerate(pieces):
        if piece["kind"] == "code":
            break
        piece["source"] = (continuation_prefix if index else first_prefix) + piece["source"].replace(
            "\n", f"\n{continuation_prefix}"
        )
    return pieces


def _render_table_rows(table: Node) -> Iterator[str]:
    for section in table.children:
        for row in section.children:
            yield "| " + " | ".join(_render_inline(cell).replace("|", "\\|") for cell in row.children) + " |"
            if section.type == "thead":
                yield (
                    "|"
                    + "|".join(ALIGNMENT_MARKERS.get(str(cell.attrs.get("style")), "---") for cell in row.children)
                    + "|"
                )


def _render_inline(node: Node) -> str:
    """Return the inline `node` as Markdown."""
    content = "".join(map(_render_inline, node.children))
    match node.type:
        case "text" | "text_special":
            return escape_markdown(node.content)
        case "softbreak":
            return " "
        case "hardbreak":
            return "<br>"
        case "value":
            return PLACEHOLDER_DELIMITER + node.content + PLACEHOLDER_DELIMITER
        case "em" | "strong":
            return node.markup + content + node.markup
        case "code_inline":
            padding = " " if "`" in node.content else ""
            return node.markup + padding + node.content + padding + node.markup
        case "math_inline":
            return f"${node.content}$"
        case "math_inline_double":
            return f"$${node.content}$$"
        case "link":
            target = str(node.attrs["href"])
            if target.startswith(("#", "?")):  # relative to the page, whose URL is filled in later
                target = PLACEHOLDER_DELIMITER + URL_PLACEHOLDER + PLACEHOLDER_DELIMITER + target
            return f"[{content}](<{target}>)"
        case "image" if "asset" in node.meta:
            return f"![{content}](attachment:{Path(node.meta['asset']).name})"
        case "image":
            return f"![{content}](<{node.attrs['src']}>)"
    return content
