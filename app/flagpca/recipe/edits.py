"""The edits of a recipe. Each returns a new recipe, so a caller can discard it or return to the previous one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import OPTIONS, ROLE_OPTIONS, Recipe, Value
from flagpca.recipe.references import NameReader, update_references
from flagpca.samples.naming import UnknownNameError

# Edits that can rename or renumber columns and samples. The first kind keeps each cell's position in the file.
CELL_PRESERVING = ("encoding", "skip", "transpose", "header", "header-rows", "row-names", "role", "label")
CELL_REPLACING = ("file", "sheet", "separator", "profile", "table", "pivot", "values")
# Options that describe one table, and so are reset when another file or sheet is selected.
TABLE_FORMAT_KEYS = (
    *("sheet", "encoding", "separator", "decimal", "row_names", "profile", "table", "skip", "transpose"),
    *("header", "header_rows", "pivot", "values", "likert", "below_limit", "missing"),
)

Status = Literal["accepted", "pending", "invalid", "refused"]


class Edit(NamedTuple):
    name: str  # a key of EDITS
    value: Value | list[str]
    column: str = ""  # for "role"

    @property
    def texts(self) -> list[str]:
        return self.value if isinstance(self.value, list) else [str(self.value)] if self.value else []


def apply_edit(recipe: Recipe, edit: Edit, read_names: NameReader) -> Recipe:
    """Return `recipe` after `edit`, with references to the same columns and samples as before, where they remain.

    Raise InputError if `edit.value` is malformed.
    """
    if edit.name == "answers":
        return _apply_answers(recipe, str(edit.value), read_names)
    edited = EDITS[edit.name](recipe, edit)
    if edit.name == "samples":  # the previous sheet may already have been removed from the upload
        return update_references(edited, edited, read_names, is_same_grid=True)
    if edit.name in CELL_PRESERVING + CELL_REPLACING:
        return update_references(recipe, edited, read_names, is_same_grid=edit.name in CELL_PRESERVING)
    return edited


def get_status(error: ValueError | None, edit: Edit | None, had_result: bool) -> Status:
    """Classify the analysis that followed `edit`. The edited recipe is kept unless the status is "refused".

    A recipe without a result may need several edits to repair, so each is kept as "invalid" although `error` remains.
    """
    if error is None:
        return "accepted"
    if isinstance(error, Question):
        return "pending"
    if edit and (had_result or (isinstance(error, UnknownNameError) and error.reference in edit.texts)):
        return "refused"
    return "invalid"


def _replace_field(recipe: Recipe, key: str, value: Any) -> Recipe:
    return replace(recipe, **{key: value})


def _set_option(recipe: Recipe, edit: Edit, empty: object = None) -> Recipe:
    """Set the option `edit.name`. An empty text sets it to `empty`, where None leaves it to be inferred."""
    if edit.value == "":
        return _replace_field(recipe, OPTIONS[edit.name].key, empty)
    return recipe.with_option(edit.name, edit.value if isinstance(edit.value, bool) else str(edit.value))


def _set_header(recipe: Recipe, edit: Edit) -> Recipe:
    """Set `header` or `header_rows` and reset the other, since both express one decision."""
    return _set_option(replace(recipe, header=None, header_rows=None), edit)


def _select_table(recipe: Recipe, edit: Edit) -> Recipe:
    defaults: dict[str, Any] = dict.fromkeys(TABLE_FORMAT_KEYS)
    return _set_option(replace(recipe, **defaults), edit)


def _set_pivot(recipe: Recipe, edit: Edit) -> Recipe:
    return replace(recipe, pivot=tuple(edit.texts))


def _set_missing_codes(recipe: Recipe, edit: Edit) -> Recipe:
    return replace(recipe, missing=tuple(filter(None, map(str.strip, str(edit.value).split(",")))))


def _set_role(recipe: Recipe, edit: Edit) -> Recipe:
    return recipe.with_option(ROLE_OPTIONS[str(edit.value)], edit.column)


def _assign_column(recipe: Recipe, edit: Edit) -> Recipe:
    return recipe.with_option(edit.name, str(edit.value)) if edit.value else recipe


def _add_samples(recipe: Recipe, edit: Edit) -> Recipe:
    references = tuple(dict.fromkeys([*(getattr(recipe, edit.name) or ()), *edit.texts]))
    return _replace_field(recipe, edit.name, references) if edit.texts else recipe


def _project_samples(recipe: Recipe, edit: Edit) -> Recipe:
    if edit.texts and not recipe.projects_sparse_samples:  # which `project == ()` would no longer express
        recipe = replace(recipe, project_sparse=False)
    return _add_samples(recipe, edit)


def _remove_sample(key: str, empty: tuple[()] | None, recipe: Recipe, edit: Edit) -> Recipe:
    remaining = tuple(reference for reference in getattr(recipe, key) or () if reference != edit.value)
    return _replace_field(recipe, key, remaining or empty)


def _toggle_flip(recipe: Recipe, edit: Edit) -> Recipe:
    return replace(recipe, flip=tuple(sorted({*recipe.flip} ^ {str(edit.value)})))


def _apply_answers(recipe: Recipe, arguments: str, read_names: NameReader) -> Recipe:
    """Apply the options in `arguments`. Layout options come first, and the references after them assume that layout."""
    for name, value in Recipe.from_text(arguments).iter_decisions():
        if name in CELL_PRESERVING + CELL_REPLACING:
            recipe = apply_edit(recipe, Edit(name, value), read_names)
        else:
            recipe = recipe.with_option(name, value)
    return recipe


EDITS: dict[str, Callable[[Recipe, Edit], Recipe]] = {
    **{name: _set_option for name, option in OPTIONS.items() if option.kind not in ("list", "role")},
    **dict.fromkeys(ROLE_OPTIONS.values(), _assign_column),
    "file": _select_table,
    "sheet": _select_table,
    "header": _set_header,
    "header-rows": _set_header,
    "top": partial(_set_option, empty=0),
    "pivot": _set_pivot,
    "missing": _set_missing_codes,
    "role": _set_role,
    "keep": _add_samples,
    "drop": _add_samples,
    "project": _project_samples,
    "remove-keep": partial(_remove_sample, "keep", ()),
    "remove-drop": partial(_remove_sample, "drop", ()),
    "remove-project": partial(_remove_sample, "project", None),
    "flip": _toggle_flip,
}
