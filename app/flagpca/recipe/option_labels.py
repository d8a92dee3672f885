"""References to recipe options in notes and errors.

A message refers to an option in backticks, as in `--fill` or `--missing n.d.`. A terminal and Python show it unchanged.
The page replaces it with the label of the option's control.
"""

import re

from flagpca.messages.message import Message, Note
from flagpca.recipe.recipe import Value, format_argument

CONTROL_LABELS = {
    "file": "File",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "The decimal mark is",
    "row-names": "The first column has no heading",
    "profile": "Format",
    "table": "Table",
    "pivot": "Variables are named in",
    "values": "Values are in",
    "likert": "Code answers in words",
    "below-limit": "Below a detection limit",
    "skip": "Rows above the table",
    "transpose": "Transpose",
    "header": "First row is a header",
    "header-rows": "Rows of headings",
    "label": "Label",
    "group": "Group",
    "variable": "Variable",
    "supplementary": "Supplementary",
    "leave-out": "Left out",
    "keep": "Keep",
    "drop": "Leave out a sample",
    "missing": "Codes for a gap",
    "fill": "Fill gaps with means",
    "samples": "Add a sample sheet",
    "project": "Project a sample",
    "project-sparse": "Project samples that lack most calls",
    "project-file": "Project more samples",
    "normalize": "Divide by each sample’s total",
    "log": "Take logs",
    "top": "Keep the top",
    "standardize": "Standardise",
    "maf": "Least minor allele frequency",
    "autosomes": "Only autosomes",
    "autosome-count": "Last autosome",
}
# The optional value is in the form that shlex.quote returns.
OPTION_REFERENCE = re.compile(r"""`--([a-z-]+)(?:[ =](?:'[^']*'|"'"|[\w@%+=:,./-])+)?`""")


def format_option(name: str, value: Value = True) -> str:
    """Return a reference to the option `name`. One without a variable `value` can be written as a literal."""
    return f"`{format_argument(name, value)}`"


def replace_options_with_labels(message: str) -> str:
    """Return `message` for the page, with the quoted label of a control in place of each option reference."""

    def get_label(reference: re.Match[str]) -> str:
        label = CONTROL_LABELS.get(reference[1]) or CONTROL_LABELS.get(reference[1].removeprefix("no-"))
        return f"“{label}”" if label else reference[0]

    return OPTION_REFERENCE.sub(get_label, message)


def replace_options_in_note(note: Note) -> Note:
    """Apply `replace_options_with_labels` to `note`, except to its list, which is the user's text."""
    if isinstance(note, Message):
        return note.replace_text(replace_options_with_labels)
    return replace_options_with_labels(note)
