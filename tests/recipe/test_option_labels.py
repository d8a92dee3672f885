"""Messages refer to options in one form, which the page replaces with the labels of its controls."""

import ast
import re
from pathlib import Path

import pytest

import flagpca
from flagpca.recipe.option_labels import CONTROL_LABELS, OPTION_REFERENCE, format_option, replace_options_with_labels
from flagpca.recipe.recipe import OPTIONS


@pytest.mark.parametrize("value", ["n.d.", "-999", "two words", "it's", "a`b", "`--fill`", "Łódź", ""])
def test_reference_with_any_value_becomes_one_label(value):
    message = f"Declare it ({format_option('missing', value)}), or turn off `--no-log`."
    assert replace_options_with_labels(message) == "Declare it (“Codes for a gap”), or turn off “Take logs”."


@pytest.mark.parametrize("message", ["“--fill” is not a number.", "Run plink2 --maf 0.01.", "`--unknown`", "`top`"])
def test_other_text_is_unchanged(message):
    assert replace_options_with_labels(message) == message


def test_labels_belong_to_options():
    assert {name.removeprefix("no-") for name in CONTROL_LABELS} <= OPTIONS.keys()


def test_messages_refer_to_options_only_in_the_form_that_the_page_replaces():
    option = re.compile(rf"--(?:no-)?(?:{'|'.join(OPTIONS.keys() - {'yes'})})(?![\w-])")
    literals = [
        node.value
        for package in ("recipe", "samples", "readers", "analysis", "reporting", "messages")
        for path in (Path(flagpca.__file__).parent / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert any(map(OPTION_REFERENCE.search, literals))
    messages = [text for text in literals if "--pca" not in text]  # plink2 has a --maf of its own
    assert [text for text in messages if option.search(replace_options_with_labels(text))] == []
