"""Detects mistakes that Markdown's grammar accepts, but that would garble or drop part of a chapter."""

import re

from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

TEX_SYNTAX = r"(?:\\[a-zA-Z]{2}|[\w)}][_^][\w{\\])"
INLINE_ERRORS = {
    r"\$\$": "This $$ is never closed. Write \\$ for a dollar sign.",
    rf"\$(?:\s*\\[a-zA-Z]{{2}}|(?!\s*\d)(?=[^$]*{TEX_SYNTAX})[^$`]*\$|\s[a-zA-Z]\s\$)": (
        "This $ starts no formula. Close it with $, with no space just inside the pair and no digit just outside it. "
        "Write \\$ for a dollar sign."
    ),
    rf"\\\((?=(?:(?!\\\)).)*{TEX_SYNTAX}).*?\\\)": "Write TeX between $ signs, not between \\( and \\).",
    rf"\\\[(?=(?:(?!\\\]).)*{TEX_SYNTAX}).*?\\\]": "Write TeX between $$ signs, not between \\[ and \\].",
    r"\\begin\{[a-zA-Z]+\*?\}": "Put this TeX environment between lines of $$.",
    r"\{\{\s*[\w.-]+\s*\}(?!\})": "This live value lacks its second closing brace.",
}
INLINE_PATTERNS = {re.compile(pattern, re.DOTALL): message for pattern, message in INLINE_ERRORS.items()}


def parse_inline_error(state: StateInline, silent: bool) -> bool:
    """A markdown-it rule that emits a "syntax_error" token. It must run after the rule for valid formulas."""
    for pattern, message in INLINE_PATTERNS.items():
        if not silent and (match := pattern.match(state.src, state.pos, state.posMax)):
            state.push("syntax_error", "", 0).meta["message"] = message
            state.pos = match.end()
            return True
    return False


def find_syntax_error(token: Token, source_lines: list[str], column_count: int) -> str | None:
    """Return the error message for `token`, if any. `column_count` is that of the enclosing table's header."""
    if token.type == "syntax_error":
        return str(token.meta["message"])
    start, end = token.map or (0, 0)
    if token.type == "fence":
        has_closing_line = end - start == token.content.count("\n") + 2 and token.markup in source_lines[end - 1]
        contains_opening_line = re.search(rf"^{token.markup}\w+$", token.content, re.MULTILINE)
        if contains_opening_line or not has_closing_line:
            return f"This code block is never closed. End it with a line of {token.markup}."
    if token.type == "tr_open":
        cell_count = len(escapedSplit(source_lines[start].strip("> \t").removeprefix("|").rstrip("| \t")))
        if cell_count > column_count:
            return f"This row has {cell_count} cells, but the table has {column_count} columns. Write \\| for a bar."
    return None
