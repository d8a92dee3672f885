"""Controls for sample selection and preprocessing."""

from collections.abc import Iterator

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.upload import Upload
from flagpca.browser.preview.recipe_controls import (
    render_button,
    render_checkbox,
    render_field,
    render_menu,
    render_row,
)
from flagpca.drawing.groups import MAX_GROUPS
from flagpca.lesson.markup import Html, tag
from flagpca.recipe.option_labels import CONTROL_LABELS
from flagpca.recipe.recipe import Recipe

MAX_BUTTONS = 100


def render_preparation_controls(upload: Upload, requested: Recipe, analysis: Analysis | None) -> Html:
    """Return the controls for preprocessing, projection and extra files.

    `analysis` is None while the recipe `requested` is pending or invalid.
    """
    recipe = analysis.recipe if analysis else requested
    noun = "samples" if upload.table else "images"
    steps = render_row(
        render_checkbox("normalize", recipe.normalize),
        render_checkbox("log", recipe.log),
        render_field("top", recipe.top or "", type="number", min="0", placeholder="all"),
    )
    undo_buttons = [
        render_button(f"Undo {verb} {reference}", f"remove-{option}", reference)
        for verb, option in (("projecting", "project"), ("leaving out", "drop"))
        for reference in getattr(requested, option) or ()
    ]
    return tag(
        "details",
        tag("summary", "Prepare, project and add files"),
        steps if upload.table else "",
        render_row(*_render_sample_selectors("project", "Project", analysis)),
        render_row(*_render_sample_selectors("drop", "Leave out", analysis)),
        tag("div", *undo_buttons[-MAX_BUTTONS:], class_="chips"),
        render_row(
            *_render_file_input("samples", CONTROL_LABELS["samples"], requested.samples),
            *_render_sample_sheet_menus(upload, recipe, analysis),
        ),
        ""
        if upload.genotypes
        else render_row(*_render_file_input("project-file", f"Project more {noun}", requested.project_file)),
        id="practical",
        open=not analysis and any((recipe.normalize, recipe.log, recipe.project, recipe.samples, recipe.project_file)),
    )


def _render_sample_selectors(option: str, verb: str, analysis: Analysis | None) -> Iterator[Html]:
    yield render_field(option, "", placeholder="Its label, or #3")
    metadata = analysis.dataset.samples.metadata if analysis else {}
    groups = {name: dict.fromkeys(filter(None, column.texts)) for name, column in metadata.items()}
    max_group_count = min(MAX_GROUPS, len(analysis.labels) // 2) if analysis else 0
    conditions = {
        f"{name}={text}": f"{name}: {text}"
        for name in groups
        if len(groups[name]) <= max_group_count
        for text in groups[name]
    }
    if conditions:
        yield render_menu(option, {"": "a whole group…"} | conditions, "", f"or {verb.lower()}")


def _render_file_input(option: str, text: str, name: str | None) -> Iterator[Html]:
    file_input = tag("input", type="file", multiple=option != "samples", data_input=option)
    yield render_button(f"Remove “{name}”", option, "") if name else tag("label", f"{text} ", file_input, class_="file")


def _render_sample_sheet_menus(upload: Upload, recipe: Recipe, analysis: Analysis | None) -> Iterator[Html]:
    others = {
        source.path: source.path
        for source in upload.table_sources
        if not (upload.table and source is upload.table.source)
    }
    if others and not recipe.samples:
        yield render_menu("samples", {"": "choose…"} | others, "", "or use")
    if recipe.samples and analysis:
        samples = analysis.dataset.samples
        numeric = [name for name, column in samples.metadata.items() if column.numbers is not None]
        if names := {name: name for name in numeric if name not in samples.supplementary}:
            yield render_menu("supplementary", {"": "choose…"} | names, "", "Make supplementary")
