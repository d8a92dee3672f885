"""Converts TeX to MathML Core with Temml, which runs under Node at build time. static/maths.css styles the result."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from markdown_it.token import Token

from flagpca.errors import InputError
from flagpca.site.toolchain.downloads import Downloads
from flagpca.site.toolchain.node import run_node

CONVERTER = Path(__file__).with_name("convert-tex.mjs")
# Chromium does not draw <menclose>. Its notations become inline styles, which also reach a reader's downloaded work.
STRIKE = "transparent calc(50% - 1px), currentColor, transparent calc(50% + 1px)"
NOTATION_STYLES = {
    "top": "padding-top:0.12em;border-top:0.065em solid",
    "bottom": "padding-bottom:0.12em;border-bottom:0.065em solid",
    "box": "padding:0.2em;border:0.065em solid",
    "updiagonalstrike": f"background:linear-gradient(to top left, {STRIKE});print-color-adjust:exact",
    "downdiagonalstrike": f"background:linear-gradient(to top right, {STRIKE});print-color-adjust:exact",
}


class Expression(NamedTuple):
    tex: str
    is_display: bool


# Temml's output, kept for the life of the process so that a rebuild starts Node only for new expressions.
_results: dict[Expression, dict[str, str]] = {}


def convert_math_tokens(tokens: Iterable[Token]) -> None:
    """Set `meta["mathml"]` on each math token in `tokens`. Raise BuildError at the first with invalid TeX."""
    math_tokens = [token for token in tokens if token.type.startswith("math")]
    expressions = [Expression(token.content, token.type != "math_inline") for token in math_tokens]
    if new_expressions := list(set(expressions) - _results.keys()):
        _results.update(zip(new_expressions, _run_temml(new_expressions), strict=True))
    numbers_by_file: dict[Path, Iterator[int]] = defaultdict(lambda: count(1))
    for token, expression in zip(math_tokens, expressions, strict=True):
        location = token.meta["location"]
        try:
            token.meta["mathml"] = _build_mathml(expression, _results[expression], numbers_by_file[location.path])
        except InputError as error:
            tex = " ".join(token.content.split())
            raise location.create_error(f"The TeX “{tex}” is invalid. {error}.") from None


def _run_temml(expressions: list[Expression]) -> list[dict[str, str]]:
    with TemporaryDirectory() as directory:
        Path(directory, "input.json").write_text(json.dumps(expressions), encoding="utf-8")
        run_node(CONVERTER, Downloads().fetch_file("temml/dist/temml.mjs"), directory)
        return list(json.loads(Path(directory, "output.json").read_bytes()))


def _build_mathml(expression: Expression, result: dict[str, str], equation_numbers: Iterator[int]) -> str:
    """Return the markup for Temml's `result`. Raise InputError if it is an error, or would omit part of the TeX."""
    if re.search(r"\d%" if expression.is_display else r"(?<!\\)%", expression.tex):
        raise InputError("% starts a comment, which hides the rest of the line. Write \\% for a percent sign")
    if "error" in result:
        raise InputError(re.split(r" at (?:position \d+|end of input):", result["error"])[0].strip().rstrip("."))
    if "tml-ref" in result["mathml"]:
        raise InputError("\\ref and \\eqref are not supported. Number the equation with \\tag, and write that number")
    math = fromstring(result["mathml"])
    for element in math.findall(".//menclose"):
        if (notation := element.get("notation", "")) not in NOTATION_STYLES:
            raise InputError(f"The notation “{notation}” is not supported")
        element.tag, element.attrib = "mrow", {"style": NOTATION_STYLES[notation]}
    for element in math.findall(".//span[@class='tml-eqn']"):
        element.text = f"({next(equation_numbers)})"
    parts = _split_at_qquad(math) if expression.is_display else [math]
    return " ".join(tostring(part, encoding="unicode", short_empty_elements=False) for part in parts)


def _split_at_qquad(math: Element) -> list[Element]:
    """Return one <math> for each run between the top-level \\qquad spaces of `math`, so that the runs can wrap."""
    children = math[0] if len(math) == 1 and math[0].tag == "mrow" and not math[0].attrib else math
    parts = []
    for is_qquad, run in groupby(children, lambda child: (child.tag, child.get("width")) == ("mspace", "2em")):
        if not is_qquad:
            parts.append(Element("math", displaystyle="true"))
            parts[-1].extend(run)
    return parts
