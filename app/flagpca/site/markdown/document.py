"""Parses a chapter's Markdown. docs/authoring.md describes the syntax."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from flagpca.site.markdown.syntax_errors import find_syntax_error, parse_inline_error
from flagpca.site.output import BuildError

VALUE_PATTERN = re.compile(r"\{\{\s*([^{}\n]*?)\s*\}\}")
HEADING_ID_PATTERN = re.compile(r"\s*\{#([^{}\s]*)\}\s*$")
FENCE_PATTERN = re.compile(r"[\s>]*(:{3,})\s*")


class SourceLocation(NamedTuple):
    """A line of a Markdown file."""

    path: Path
    line: int  # from 1

    def create_error(self, message: str) -> BuildError:
        """Return a BuildError with this file and line before `message`."""
        return BuildError(f"{self.path}:{self.line}: {message}")

    def create_unknown_error(self, kind: str, name: str, valid_names: Iterable[str]) -> BuildError:
        """Return a BuildError for an unknown `name` of `kind`, which suggests the closest of `valid_names`."""
        matches = get_close_matches(name, names := sorted(valid_names), 1)
        advice = f"Did you mean “{matches[0]}”?" if matches else f"Choose from: {', '.join(names)}."
        advice = advice if names else "This lesson has none."
        return self.create_error(f"There is no {kind} called “{name}”. {advice}")


@dataclass
class Block:
    """A container block: the text between `::: kind words key=value` and `:::`."""

    kind: str
    words: list[str]  # the positional arguments
    keys: dict[str, str]  # the key=value arguments
    title: list[Token]  # the inline tokens of a fold's title
    tokens: list[Token]
    location: SourceLocation
    lines: range  # of the file, from 0, with both fences
    fence: str  # the opening colons


@dataclass
class Document:
    """A parsed chapter. Each token has `meta["location"]`. A block is a token of type "block", with `meta["block"]`."""

    name: str
    path: Path
    lines: list[str]
    tokens: list[Token]
    title: list[Token] = field(default_factory=list)  # inline tokens
    values: list[str] = field(default_factory=list)  # the parts of the lesson that fill in its live values


def create_parser() -> MarkdownIt:
    """Return a parser of the chapters' Markdown dialect, which escapes raw HTML."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(container_plugin, "block", validate=lambda *_: True)
    parser.inline.ruler.after("text", "value", _read_value)
    parser.inline.ruler.after("math_inline", "syntax_error", parse_inline_error)
    return parser


def read_document(name: str, path: Path) -> Document:
    """Parse the Markdown at `path` as the chapter `name`. Raise BuildError at its first syntax error."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BuildError(f"{path}: save this file as UTF-8.") from None
    document = Document(name, path, text.split("\n"), [])
    document.tokens = _nest_blocks(iter(create_parser().parse(text + "\n")), document)
    _check_syntax(document)
    return document


def walk_tokens(tokens: list[Token]) -> Iterator[Token]:
    """Yield `tokens` and their descendants, depth first, including block titles and inline children."""
    for token in tokens:
        yield token
        block = token.meta.get("block")
        yield from walk_tokens(block.title + block.tokens if block else token.children or [])


def get_plain_text(inline: Token) -> str:
    return "".join(" " if child.type.endswith("break") else child.content for child in inline.children or [])


def _check_syntax(document: Document) -> None:
    column_count = sys.maxsize
    for token in walk_tokens(document.tokens):
        if token.type == "thead_open":  # the parser has checked the header row
            column_count, header_cell_count = sys.maxsize, 0
        elif token.type == "th_open":
            header_cell_count += 1
        elif token.type == "thead_close":
            column_count = header_cell_count
        elif message := find_syntax_error(token, document.lines, column_count):
            raise token.meta["location"].create_error(message)


def _read_value(state: StateInline, silent: bool) -> bool:
    """A markdown-it rule that emits a "value" token for `{{ name }}`."""
    if not (match := VALUE_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("value", "", 0).content = match[1]
    state.pos = match.end()
    return True


def _nest_blocks(tokens: Iterator[Token], document: Document) -> list[Token]:
    """Consume `tokens` up to the end of the enclosing block, and return them with each inner block as one token."""
    siblings: list[Token] = []
    location = SourceLocation(document.path, 1)
    for token in tokens:
        if token.type == "container_block_close":
            break
        if token.map:
            location = SourceLocation(document.path, token.map[0] + 1)
        token.meta["location"] = location
        if token.type == "container_block_open":
            token.meta["block"] = _parse_block(token, _nest_blocks(tokens, document), document)
            token.type, token.nesting = "block", 0
        elif token.type == "inline":
            _set_child_locations(token, location)
            if siblings[-1].type == "heading_open":
                _extract_heading_id(siblings[-1], token)
        siblings.append(token)
    return siblings


def _parse_block(opening: Token, tokens: list[Token], document: Document) -> Block:
    location: SourceLocation = opening.meta["location"]
    first_line, last_line = opening.map or (0, 0)
    if not opening.info.strip():
        raise location.create_error(
            "This ::: closes nothing. A block that holds others needs more colons than they have."
        )
    kind = opening.info.split()[0]
    arguments = opening.info.strip().removeprefix(kind).strip()
    if kind == "fold":
        title, words, keys = _parse_title(arguments or "More", location), list[str](), dict[str, str]()
    else:
        title, (words, keys) = [], _parse_arguments(arguments, location)
    block = Block(kind, words, keys, title, tokens, location, range(first_line, last_line + 1), opening.markup)
    _check_closed(block, document.lines)
    return block


def _parse_title(text: str, location: SourceLocation) -> list[Token]:
    (inline,) = create_parser().parseInline(text)
    _set_child_locations(inline, location)
    return inline.children or []


def _parse_arguments(text: str, location: SourceLocation) -> tuple[list[str], dict[str, str]]:
    """Return the positional words and the key=value pairs in `text`."""
    try:
        words = shlex.split(text) if '"' in text else text.split()
    except ValueError:
        raise location.create_error("A quotation mark is never closed.") from None
    pairs = [word.partition("=")[::2] for word in words if "=" in word]
    return [word for word in words if "=" not in word], build_unique_dict(pairs, location)


def build_unique_dict(pairs: Iterable[tuple[str, str]], location: SourceLocation) -> dict[str, str]:
    """Return `pairs` as a dict. Raise BuildError at `location` if a key is repeated."""
    values: dict[str, str] = {}
    for key, value in pairs:
        if key in values:
            raise location.create_error(f"“{key}” is given twice, as “{values[key]}” and as “{value}”.")
        values[key] = value
    return values


def _check_closed(block: Block, source_lines: list[str]) -> None:
    """Raise BuildError if `block` has no closing fence, or shares it with a nested block."""
    message = "This block is never closed. End it with a line of"
    if block.lines[-1] >= len(source_lines) or not FENCE_PATTERN.fullmatch(source_lines[block.lines[-1]]):
        raise block.location.create_error(f"{message} {block.fence}.")
    for nested in (token.meta["block"] for token in block.tokens if token.type == "block"):
        if nested.lines[-1] != block.lines[-1]:
            continue
        if len(nested.fence) < len(block.fence):
            raise nested.location.create_error(f"{message} {nested.fence}.")
        raise block.location.create_error(
            f"{message} {block.fence} before line {nested.location.line}, or give it more colons than the block there."
        )


def _set_child_locations(inline: Token, location: SourceLocation) -> None:
    """Set the location of each descendant of `inline`, which starts at `location`."""
    for child in walk_tokens(inline.children or []):
        child.meta["location"] = location
        if child.type in ("softbreak", "hardbreak") or child.type.startswith("math"):
            location = location._replace(line=location.line + (child.content.count("\n") if child.content else 1))


def _extract_heading_id(opening: Token, inline: Token) -> None:
    """Move a trailing `{#name}` from the text of `inline` to `opening.meta["name"]`."""
    last = (inline.children or [inline])[-1]
    if last.type == "text" and (match := HEADING_ID_PATTERN.search(last.content)):
        opening.meta["name"], last.content = match[1], last.content[: match.start()]
