"""Parses a question block. docs/authoring.md describes the syntax."""

import re
from dataclasses import dataclass
from typing import cast, get_args

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from flagpca.lesson.questions import Answer, Kind, Question
from flagpca.site.markdown.document import Block, SourceLocation
from flagpca.site.markdown.identities import create_answer_ids, create_revision

KINDS = get_args(Kind)
KEYS = ("figure", "within")
CHECKBOX_PATTERN = re.compile(r"\[([xX ?])\]\s*")


@dataclass
class ParsedQuestion:
    """A question's marking rules, with the tokens of its text."""

    name: str
    question: Question
    scope: str  # the name of the figure whose settings apply, or "" for the page
    prompt: list[Token]
    code: Token | None
    options: list[list[Token]]  # the inline tokens of each answer, which a choice shows
    replies: list[list[Token]]  # to each answer
    hint: list[Token]  # for any other response
    explanation: list[Token]  # the text after the answers and the hint
    location: SourceLocation

    @property
    def answer_ids(self) -> list[str]:
        return create_answer_ids(self.question, self.options)

    @property
    def revision(self) -> str:
        return create_revision(self.question, self.answer_ids)


def read_question(block: Block) -> ParsedQuestion:
    """Parse the `::: question` `block`. Raise BuildError if it is malformed."""
    location = block.location
    name, kind, tolerance = _parse_arguments(block)
    before, items, after = _split_at_answers(block)
    code = next((node.token for node in before if node.type == "fence"), None) if kind == "code" else None
    if kind == "code" and code is None:
        raise location.create_error("This kind of question needs a block of Python to complete, which sets “answer”.")
    answers, options, replies = zip(*(_parse_answer(item, kind) for item in items), strict=True)
    if not any(answer["is_right"] for answer in answers):
        raise location.create_error("No answer is right. Start one with [x].")
    if kind == "choice" and len(answers) < 2:
        raise location.create_error("A choice needs at least two options, but has 1. Start each with - [ ] or - [x].")
    hint = _flatten_nodes(after.pop(0).children) if after and after[0].type == "blockquote" else []
    question = Question(kind=kind, answers=list(answers), within=tolerance)
    if code:
        question["starter"] = code.content
    return ParsedQuestion(
        name=name,
        question=question,
        scope=block.keys.get("figure", ""),
        prompt=_flatten_nodes([node for node in before if code is None or node.token is not code]),
        code=code,
        options=list(options),
        replies=list(replies),
        hint=hint,
        explanation=_flatten_nodes(after),
        location=location,
    )


def _parse_arguments(block: Block) -> tuple[str, Kind, float | None]:
    """Return the name, the kind and the `within` tolerance on the opening line of `block`."""
    location = block.location
    if len(block.words) != 2:
        raise location.create_error(f"Write “::: question”, a name, and one of: {', '.join(KINDS)}.")
    name, kind = block.words
    if kind not in KINDS:
        raise location.create_unknown_error("kind of question", kind, KINDS)
    if unknown_keys := block.keys.keys() - KEYS:
        raise location.create_unknown_error("key of a question", min(unknown_keys), KEYS)
    within = block.keys.get("within", "")
    if not re.fullmatch(r"(\d+\.?\d*)?", within):
        raise location.create_error(f"“within” must be a number, such as 0.5, but is “{within}”.")
    if within and kind != "number":
        raise location.create_error(f"“within” applies only to a number question, but this is a {kind} question.")
    return name, cast(Kind, kind), float(within) if within else None


def _split_at_answers(block: Block) -> tuple[list[Node], list[Node], list[Node]]:
    """Return the nodes of `block` before its list of answers, the items of that list, and the nodes after it."""
    nodes = Node(block.tokens).children
    list_indices = [
        index for index, node in enumerate(nodes) if node.type == "bullet_list" and _match_checkbox(node.children[0])
    ]
    if not list_indices:
        raise block.location.create_error("A question needs a list of answers, in which a right one starts with [x].")
    index = list_indices[0]
    if len(list_indices) > 1:
        location: SourceLocation = nodes[index + 1].meta["location"]
        raise location.create_error(
            "This line splits the list of answers. Indent a reply, and start each answer with -."
        )
    return nodes[:index], nodes[index].children, nodes[index + 1 :]


def _flatten_nodes(nodes: list[Node]) -> list[Token]:
    return [token for node in nodes for token in node.to_tokens()]


def _get_inline_tokens(item: Node) -> list[Token]:
    """Return the inline tokens of the first paragraph of the list `item`."""
    inline = item.children[0].children[0].token if item.children and item.children[0].type == "paragraph" else None
    return list(inline.children or []) if inline else []


def _match_checkbox(item: Node) -> re.Match[str] | None:
    return CHECKBOX_PATTERN.match("".join(token.content for token in _get_inline_tokens(item)[:1]))


def _parse_answer(item: Node, kind: str) -> tuple[Answer, list[Token], list[Token]]:
    """Return the marking rule, the option's tokens and the reply's tokens of the list `item`."""
    location: SourceLocation = item.meta["location"]
    if not (checkbox := _match_checkbox(item)):
        raise location.create_error("Start each answer with [x] if it is right, or with [ ] if it is wrong.")
    first, *tokens = _get_inline_tokens(item)
    if text_after_checkbox := first.content[checkbox.end() :]:
        tokens.insert(0, first.copy(content=text_after_checkbox))
    is_right = checkbox[1] != " "
    python = str(is_right)
    if kind != "choice" or checkbox[1] == "?":
        if not tokens:
            raise location.create_error("This answer is empty.")
        python = tokens.pop(0).content
        try:
            compile(python, "", "eval")
        except SyntaxError as error:
            raise location.create_error(f"“{python}” is no number, and no Python in backticks: {error.msg}.") from None
    if kind == "choice" and not tokens:
        raise location.create_error("This answer is empty.")
    if kind != "choice" and tokens:
        raise location.create_error(
            "Give only a number, or Python in backticks. A reply goes on the next line, after “>”."
        )
    reply = [child for node in item.children[1:] for child in (node.children if node.type == "blockquote" else [node])]
    return Answer(python=python, is_right=is_right), tokens, _flatten_nodes(reply)
