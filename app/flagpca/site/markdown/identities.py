"""The identifiers of a lesson's parts.

A name is an HTML id and a link target, so it is unique. A reader's work is saved under ids that derive from content,
so that they do not depend on order in the Markdown.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256

from markdown_it.token import Token

from flagpca.lesson.chapter import FIGURES
from flagpca.lesson.questions import Question
from flagpca.site.markdown.document import SourceLocation, walk_tokens

NAME_PATTERN = re.compile(r"[^\W\d_][\w-]*")
RESERVED_NAMES = (
    "references",
    "site",
    "announcer",
    "progress",
    "cell-tools",
    "figure-tools",
    "more-options",
    "practical",
    "contents",
    "notebook-question",
)


def register_name(name: str, location: SourceLocation, names: dict[str, str], advice: str) -> None:
    """Add `name` to `names`. Raise BuildError at `location` if it is invalid, or with `advice` if it is in use."""
    if not NAME_PATTERN.fullmatch(name):
        raise location.create_error(
            f"“{name}” cannot be a name. Start with a letter, and use letters, digits and hyphens."
        )
    if name in names:
        raise location.create_error(f"The name “{name}” is already taken by {names[name]}. {advice}")
    names[name] = f"{location.path.name}:{location.line}"


def register_unique_name(name: str, names: dict[str, str]) -> str:
    """Add `name` to `names`, with a numeric suffix if it is in use, and return the result."""
    candidates = (name, *(f"{name}-{number}" for number in range(2, len(names) + len(FIGURES))))
    name = next(candidate for candidate in candidates if candidate not in names and candidate not in FIGURES)
    names[name] = "a heading or a cell above"
    return name


def create_answer_ids(question: Question, options: Sequence[list[Token]]) -> list[str]:
    """Return an id for each answer: the hash of an option's text in a choice, and otherwise of the answer's Python."""
    if question["kind"] == "choice":
        return _make_unique(_hash_text("".join(token.content for token in walk_tokens(option))) for option in options)
    return _make_unique(_hash_text(answer["python"]) for answer in question["answers"])


def create_revision(question: Question, answer_ids: Sequence[str]) -> str:
    """Return a hash of all that decides a verdict on `question`."""
    answers = zip(answer_ids, question["answers"], strict=True)
    rules = sorted((answer_id, answer["python"], answer["is_right"]) for answer_id, answer in answers)
    return _hash_text(repr((question["kind"], question["within"], rules)))


def create_cell_ids(chapter: str, tokens: Sequence[Token], cells: Sequence[Token]) -> list[str]:
    """Return CHAPTER:CODE:CONTEXT for each of `cells`, which are among the flattened `tokens` and in their order.

    CODE hashes the starter code and the number of cells that share it. CONTEXT hashes the preceding paragraph or
    heading. static/js/cells.js finds a cell by either hash after the other has changed.
    """
    code_counts, cell_addresses = Counter(cell.content for cell in cells), set(map(id, cells))
    cell_ids, context = [], ""
    for token in tokens:
        if token.type == "inline":
            context = token.content
        elif id(token) in cell_addresses:
            code_hash = _hash_text(f"{code_counts[token.content]} {token.content}")
            cell_ids.append(f"{chapter}:{code_hash}:{_hash_text(context)}")
    return _make_unique(cell_ids)


def _hash_text(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:8]


def _make_unique(ids: Iterable[str]) -> list[str]:
    counts, unique_ids = Counter[str](), []
    for value in ids:
        counts[value] += 1
        unique_ids.append(value if counts[value] == 1 else f"{value}-{counts[value]}")
    return unique_ids
