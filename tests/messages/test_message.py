"""Messages keep their values, and every catalogue follows the rules that translation needs."""

import ast
import pickle
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

import flagpca.messages
from flagpca.messages.message import LIST_SUFFIX, Template
from flagpca.recipe.option_labels import replace_options_in_note
from flagpca.recipe.questions import Question
from tests.support.tables import analyse

FILLED = Template("test.filled", "Filled {count:,} gap in “{name}”.", "Filled {count:,} gaps in “{name}”.")
EXCLUDED = Template(
    "test.excluded", "{count} row, {reason}: {items:quoted}.", "{count} rows, {reason}: {items:quoted}."
)
TEMPLATES = {
    f"{module.name}.{name}": value
    for module in iter_modules(flagpca.messages.__path__)
    for name, value in vars(import_module(f"flagpca.messages.{module.name}")).items()
    if isinstance(value, Template)
}


@pytest.mark.parametrize(("count", "expected"), [(0, "0 gaps"), (1, "1 gap"), (1200, "1,200 gaps")])
def test_count_selects_the_plural_form(count, expected):
    assert str(FILLED(count=count, name="mass")) == f"Filled {expected} in “mass”."


def test_missing_value_is_reported_at_creation():
    with pytest.raises(TypeError, match=r"test.filled needs values for \['name'\]"):
        FILLED(count=2)


@pytest.mark.parametrize("name", ["{count}", "{", "}", "{name.__class__}", "a: {items}."])
def test_values_are_never_parsed_as_templates(name):
    message = EXCLUDED(reason=FILLED(count=1, name=name), items=[name])
    assert str(message) == f"1 row, Filled 1 gap in “{name}”.: “{name}”."


@pytest.mark.parametrize(
    ("specification", "expected"),
    [
        ("list", "a, b and c"),
        ("quoted_list", "“a”, “b” and “c”"),
        ("short_list", "“a”, “b”, “c”"),
        ("or_list", "a or b or c"),
    ],
)
def test_list_formats(specification, expected):
    assert str(Template("test.list", f"{{names:{specification}}}")(names=["a", "b", "c"])) == expected


def test_list_note_is_truncated_and_keeps_all_items_when_pickled():
    items = [f"site {number}" for number in range(1000)]
    message = pickle.loads(pickle.dumps(EXCLUDED(reason="unused", items=iter(items))))
    assert (message.code, message.heading, message.items) == ("test.excluded", "1000 rows, unused", items)
    assert message.is_truncated
    assert str(message).endswith(f" and {1000 - str(message).count('site')} more.")


def test_option_labels_replace_references_except_in_the_list():
    reason = Template("test.reason", "see `--fill` or {option}")(option="`--log`")
    message = replace_options_in_note(EXCLUDED(reason=reason, items=["`--fill`"]))
    assert str(message) == "1 row, see “Fill gaps with means” or “Take logs”: “`--fill`”."


def test_notes_and_questions_of_a_table_are_records():
    text = "name,a,b\nw,1.5,2.5\nx,-999,1.5\ny,2.5,4.5\nz,3.5,3.5\nv,2.1,1.1\nu,1.9,0.7"
    with pytest.raises(Question) as raised:
        analyse(text)
    assert raised.value.message.code == "tables.ask_missing_codes"
    assert raised.value.message.values == {"names": ["a"], "codes": ["-999"]}
    assert raised.value.recommended.effect == "empties 1 cell"
    analysis = analyse(text, missing=["-999"])
    assert [note.code for note in analysis.dataset.notes] == ["tables.rows_left_out"]
    assert analysis.notes == ["Left out 1 row, as values are missing: x (row 3)."]


def test_codes_are_the_names_of_their_templates():
    assert [template.code for template in TEMPLATES.values()] == list(map(str.lower, TEMPLATES))


def test_templates_have_named_values_and_a_final_list():
    for template in TEMPLATES.values():
        assert all(map(str.isidentifier, template.value_names)), template.code
        for form in template.singular, template.plural:
            assert "{}" not in form, template.code
            assert "{items" not in LIST_SUFFIX.sub("", form), template.code


def test_calls_give_every_value_of_their_template():
    """This covers the notes that no other test produces."""
    checked_count = 0
    for path in Path(flagpca.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "flagpca.messages"]
        catalogues = {alias.asname or alias.name: alias.name for node in imports for alias in node.names}
        for call in (node for node in nodes if isinstance(node, ast.Call) and catalogues):
            owner, _, name = ast.unparse(call.func).partition(".")
            if template := TEMPLATES.get(f"{catalogues.get(owner)}.{name}"):
                keywords = {keyword.arg for keyword in call.keywords}
                keywords |= {"count"} if "items" in keywords else set()
                assert None in keywords or template.value_names <= keywords, f"{path.name}:{call.lineno}"
                checked_count += 1
    assert checked_count > 50
