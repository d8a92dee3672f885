"""Validates a lesson's documents against each other and the chapters' Python, and resolves their names."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it.token import Token

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_built_in_outline, get_markdown_path
from flagpca.lesson.chapter import FIGURES, PANELS, Outline, ScopedFigure
from flagpca.site.files import Files
from flagpca.site.markdown.document import (
    VALUE_PATTERN,
    Block,
    Document,
    SourceLocation,
    get_plain_text,
    read_document,
    walk_tokens,
)
from flagpca.site.markdown.identities import (
    NAME_PATTERN,
    RESERVED_NAMES,
    create_cell_ids,
    register_name,
    register_unique_name,
)
from flagpca.site.markdown.links import check_link, check_settings, parse_link_settings
from flagpca.site.markdown.questions import ParsedQuestion, read_question
from flagpca.site.markdown.tex import convert_math_tokens

OPENING_PATH = get_markdown_path("flags").with_name("opening.md")
DATA_KINDS = ("tables", "images", "genotypes")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
BLOCK_KINDS = ("figure", "panel", "note", "fold", "with", "only", "screen", "question")
# The lookbehind excludes the argument of a TeX command, as in \frac{{k}}{2}.
VALUE_IN_TEX_PATTERN = re.compile(rf"(?<![\w^{{}}\]]){VALUE_PATTERN.pattern}")
NAMED_BLOCKS: dict[str, Collection[str]] = {"figure": FIGURES, "panel": PANELS, "only": DATA_KINDS}


@dataclass
class FigureInstance:
    """One occurrence of a figure in the text."""

    name: str
    figure: str  # a key of FIGURES
    settings: dict[str, str]
    caption: list[Token]
    cell: Token | None
    location: SourceLocation

    @property
    def has_scope(self) -> bool:
        """Whether it has a session separate from the page's, as a renamed figure or one with settings does."""
        return bool(self.settings) or self.name != self.figure

    @property
    def scope(self) -> str:
        """The key of its session in `Lesson.scopes`."""
        return self.name if self.has_scope else ""


@dataclass
class LinkSettings:
    """The settings that a link in the text applies to one scope."""

    scope: str
    settings: dict[str, str]
    location: SourceLocation


@dataclass
class Plan:
    """A lesson's validated documents, and everything that they refer to."""

    documents: list[Document]
    figures: dict[str, FigureInstance] = field(default_factory=dict)
    opening: list[Token] = field(default_factory=list)  # the figure above the first chapter, if any
    questions: list[ParsedQuestion] = field(default_factory=list)
    link_settings: list[LinkSettings] = field(default_factory=list)
    panels: list[str] = field(default_factory=list)
    images: Files = field(default_factory=dict)
    image_paths: list[Path] = field(default_factory=list)

    @property
    def outline(self) -> Outline:
        scoped_figures = {
            name: ScopedFigure(figure=instance.figure, settings=instance.settings)
            for name, instance in self.figures.items()
            if instance.has_scope
        }
        return get_built_in_outline() | {"own": scoped_figures}


def plan_lesson(chapters: Mapping[str, Path], value_chapters: Mapping[str, str]) -> Plan:
    """Parse and validate `chapters`, the Markdown paths by name. `value_chapters` maps live values to chapters."""
    plan = Plan([read_document(name, path) for name, path in chapters.items()])
    blocks = [block for document in plan.documents for block in _iter_blocks(document.tokens)]
    included_names = {*chapters, *(block.keys.get("name", *block.words[:1]) for block in blocks if _is_figure(block))}
    for document in plan.documents:
        document.tokens = _filter_conditional_blocks(document.tokens, included_names)

    names = dict.fromkeys(RESERVED_NAMES, "the page itself") | dict.fromkeys(chapters, "a chapter")
    if "map" in included_names and "opening" not in included_names:
        opening = read_document("opening", OPENING_PATH)
        _register_blocks(opening, plan, names)
        plan.opening = opening.tokens
    for document in plan.documents:
        _register_blocks(document, plan, names)
    for question in plan.questions:
        if question.scope and question.scope not in plan.outline["own"]:
            raise question.location.create_unknown_error(
                "figure with settings of its own", question.scope, plan.outline["own"]
            )
    for document in plan.documents:
        _extract_title(document)
        _assign_heading_and_cell_names(document, plan, names)
    all_tokens = list(walk_tokens(plan.opening))
    for document in plan.documents:
        for token in walk_tokens(document.title + document.tokens):
            _check_inline(token, document, plan, names, value_chapters)
            all_tokens.append(token)
    convert_math_tokens(all_tokens)
    return plan


def _iter_blocks(tokens: list[Token]) -> Iterator[Block]:
    return (token.meta["block"] for token in walk_tokens(tokens) if token.type == "block")


def _is_figure(block: Block) -> bool:
    return block.kind == "figure" and len(block.words) == 1


def _filter_conditional_blocks(tokens: list[Token], included_names: Collection[str]) -> list[Token]:
    """Return `tokens` with each `::: with` block emptied, unless all its names are in `included_names`."""
    filtered_tokens = []
    for token in tokens:
        if token.type == "block":
            block = token.meta["block"]
            block.tokens = _filter_conditional_blocks(block.tokens, included_names)
            if block.kind == "with" and not set(block.words) <= {*included_names}:
                if unknown_names := set(block.words) - {*included_names, *FIGURES, *BUILT_IN}:
                    raise block.location.create_unknown_error(
                        "figure or chapter", min(unknown_names), [*included_names, *FIGURES, *BUILT_IN]
                    )
                token.hidden, block.tokens = True, []
        filtered_tokens.append(token)
    return filtered_tokens


def _register_blocks(document: Document, plan: Plan, names: dict[str, str]) -> None:
    """Add the figures, questions and panels of `document` to `plan`, and their names to `names`."""
    for token in walk_tokens(document.tokens):
        if token.type != "block":
            continue
        block: Block = token.meta["block"]
        _check_block_arguments(block)
        if block.kind == "figure":
            instance = token.meta["figure"] = _parse_figure(block)
            register_name(instance.name, block.location, names, "Give this figure another, as in name=second-map.")
            plan.figures[instance.name] = instance
        elif block.kind == "question":
            question = token.meta["question"] = read_question(block)
            register_name(question.name, block.location, names, "Give this question another.")
            plan.questions.append(question)
        elif block.kind == "panel":
            plan.panels.append(block.words[0])


def _check_block_arguments(block: Block) -> None:
    """Raise BuildError if `block` is of an unknown kind, or has arguments or content that its kind would ignore."""
    location, kind = block.location, block.kind
    if kind not in BLOCK_KINDS:
        raise location.create_unknown_error("kind of block", kind, BLOCK_KINDS)
    if kind in ("note", "screen") and (block.words or block.keys):
        raise location.create_error(f"“::: {kind}” takes no arguments. Put its text on the next line.")
    if kind in ("panel", "only", "with") and block.keys:
        raise location.create_error(f"“::: {kind}” takes no settings, but has “{min(block.keys)}”.")
    if kind == "with" and not block.words:
        raise location.create_error("Write “::: with” and the name of at least one figure or chapter.")
    if kind == "panel" and block.tokens:
        raise location.create_error("A panel shows no text. Close it with ::: on the next line.")
    if kind in NAMED_BLOCKS:
        if len(block.words) != 1:
            raise location.create_error(f"Write “::: {kind}” and one name. Settings follow it as name=value.")
        if block.words[0] not in NAMED_BLOCKS[kind]:
            raise location.create_unknown_error(
                {"only": "kind of data"}.get(kind, kind), block.words[0], NAMED_BLOCKS[kind]
            )


def _parse_figure(block: Block) -> FigureInstance:
    (figure,), settings = block.words, dict(block.keys)
    name = settings.pop("name", figure)
    if name != figure and name in {*FIGURES, *PANELS, *BUILT_IN}:
        raise block.location.create_error(f"The name “{name}” belongs to a built-in part. Choose another.")
    check_settings(settings, block.location)
    if not block.tokens:
        block.tokens = _read_default_body(figure)
    cells = [token for token in block.tokens if is_cell(token)]
    if len(cells) > 1:
        raise cells[1].meta["location"].create_error("A figure has only one cell. Put this one after the block.")
    caption = [token for token in block.tokens if not is_cell(token)]
    return FigureInstance(name, figure, settings, caption, next(iter(cells), None), block.location)


def _read_default_body(figure: str) -> list[Token]:
    """Return the caption and the cell that `figure` has in its built-in chapter."""
    chapter = get_built_in_outline()["parts"][figure]
    path = OPENING_PATH if figure == "opening" else get_markdown_path(chapter)
    blocks = _iter_blocks(read_document(chapter, path).tokens)
    return next((block.tokens for block in blocks if _is_figure(block) and block.words == [figure]), [])


def is_cell(token: Token) -> bool:
    """Return whether `token` is a runnable Python cell."""
    return token.type == "fence" and token.info.strip() == "python"


def _extract_title(document: Document) -> None:
    """Move the first heading of `document` from its `tokens` to its `title`."""
    if not document.tokens or document.tokens[0].tag != "h1":
        raise SourceLocation(document.path, 1).create_error("A chapter starts with its title, as in “# Flags”.")
    _opening, inline, _closing, *document.tokens = document.tokens
    document.title = inline.children or []


def _assign_heading_and_cell_names(document: Document, plan: Plan, names: dict[str, str]) -> None:
    """Give each heading and each cell outside a figure a unique `meta["name"]`, and each such cell a `meta["id"]`."""
    tokens = list(walk_tokens(document.tokens))
    figure_cell_ids = {id(instance.cell) for instance in plan.figures.values()}
    cells = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            _assign_heading_name(token, tokens[index + 1], names)
        elif is_cell(token) and id(token) not in figure_cell_ids:
            token.meta["name"] = register_unique_name(f"{document.name}-cell", names)
            cells.append(token)
    for cell, cell_id in zip(cells, create_cell_ids(document.name, tokens, cells), strict=True):
        cell.meta["id"] = cell_id


def _assign_heading_name(opening: Token, inline: Token, names: dict[str, str]) -> None:
    """Register the explicit name of the heading `opening`, or derive one from the text in `inline`."""
    location: SourceLocation = opening.meta["location"]
    if opening.tag == "h1":
        raise location.create_error("A chapter has one title. Start this heading with ##.")
    if "name" in opening.meta:
        register_name(opening.meta["name"], location, names, "Give this heading another.")
        return
    slug = "-".join(re.findall(r"\w+", get_plain_text(inline).lower()))
    opening.meta["name"] = register_unique_name(slug if NAME_PATTERN.match(slug) else "section", names)


def _check_inline(
    token: Token, document: Document, plan: Plan, names: Collection[str], value_chapters: Mapping[str, str]
) -> None:
    """Validate `token` if it is a live value, formula, link or image, and record what it refers to."""
    location: SourceLocation = token.meta["location"]
    if token.type == "value":
        figure_name, separator, name = token.content.rpartition(".")
        if separator and not (figure_name in plan.figures and plan.figures[figure_name].has_scope):
            raise location.create_unknown_error("figure with settings of its own", figure_name, plan.outline["own"])
        if name not in value_chapters:
            raise location.create_unknown_error("value", name, value_chapters)
        document.values = list(dict.fromkeys([*document.values, figure_name + separator + value_chapters[name]]))
    elif token.type.startswith("math"):
        for match in VALUE_IN_TEX_PATTERN.finditer(token.content):
            if match[1].rpartition(".")[2] in value_chapters:
                raise location.create_error(
                    f"The live value {match[0]} cannot be inside TeX. Put it after the closing $."
                )
    elif token.type == "link_open":
        check_link(token, location, names)
        for scope, settings in parse_link_settings(token, plan.outline["own"]).items():
            plan.link_settings.append(LinkSettings(scope, settings, location))
    elif token.type == "image" and not urlsplit(source := str(token.attrs["src"])).scheme:
        token.meta["asset"] = _add_image(location.path.parent / unquote(source), location, plan)


def _add_image(path: Path, location: SourceLocation, plan: Plan) -> str:
    """Add the image at `path` to `plan`, and return its asset path."""
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise location.create_error(f"“{path.name}” is no image. Use one of: {', '.join(IMAGE_SUFFIXES)}.")
    if not path.is_file():
        raise location.create_error(f"There is no image at “{path}”. Its path is relative to this file.")
    content = path.read_bytes()
    name = f"images/{sha256(content).hexdigest()[:12]}{path.suffix.lower()}"
    plan.images[name] = content
    plan.image_paths.append(path)
    return name
