"""A reason to depart from the plain reading, in which every row is a sample and every numeric column a variable."""

from typing import NamedTuple

from flagpca.messages.message import Template


class Finding(NamedTuple):
    indices: list[int]  # of rows or of columns
    reason: Template  # the value `reason` of a note; it has no values itself
    question: Template | None = None  # with the value `names`; None if the finding is proved
    role: str = "out"  # of columns: the role that is recommended
