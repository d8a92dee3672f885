"""Shows the recipe by which a table was read, with a control for each decision."""

from collections.abc import Iterator

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.genotypes import DEFAULT_MAF
from flagpca.analysis.upload import Upload
from flagpca.browser.preview.preparation_controls import MAX_BUTTONS, render_preparation_controls
from flagpca.browser.preview.question_panel import render_questions
from flagpca.browser.preview.recipe_controls import (
    render_button,
    render_checkbox,
    render_field,
    render_menu,
    render_row,
)
from flagpca.errors import InputError
from flagpca.lesson.markup import Html, join_html, render_options, tag
from flagpca.readers.tables.encoding import SUGGESTED_ENCODINGS
from flagpca.readers.tables.file import TableFile
from flagpca.readers.tables.formats.profiles import NO_PROFILE, PROFILES
from flagpca.readers.tables.layout import Layout
from flagpca.readers.tables.separators import SEPARATORS
from flagpca.recipe.option_labels import CONTROL_LABELS, replace_options_with_labels
from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import ROLE_OPTIONS, Recipe, summarize_recipe
from flagpca.samples.naming import NameIndex

COLUMNS_PER_PAGE, PREVIEW_ROW_COUNT = 30, 4
ROLE_LABELS = {role: CONTROL_LABELS[option] for role, option in ROLE_OPTIONS.items()}
LIMIT_METHOD_LABELS = {"half": "half the limit", "zero": "zero", "missing": "a gap"}
DECIMAL_MARK_LABELS = {"": "choose…", "point": "a point: 12.5", "comma": "a comma: 12,5"}


def render_preview(upload: Upload, requested: Recipe, first_column: int, outcome: Analysis | InputError) -> Html:
    """Return the controls for the recipe `requested`, and the first rows of any table from `first_column` (1-based)."""
    table = upload.table
    analysis, error = (outcome, None) if isinstance(outcome, Analysis) else (None, outcome)
    if table is None and error and requested == Recipe() and not upload.genotypes:
        return _render_error(error) if isinstance(error, Question) else join_html()
    selection = table.selection if table else None
    recipe = analysis.recipe if analysis else selection.recipe if selection else requested
    is_standardised = recipe.standardize is not False if table else bool(recipe.standardize)
    controls = (
        _render_genotype_controls(recipe) if upload.genotypes else [render_checkbox("standardize", is_standardised)]
    )
    if table:
        controls += _render_table_controls(upload, table, recipe)
    details = (
        tag("summary", "More about how it was read"),
        render_row(*_render_format_controls(table, recipe)) if table else "",
        tag("div", *_render_sample_buttons(table, requested), class_="chips"),
        tag(
            "p",
            "In a terminal: ",
            tag("code", f"flagpca fit FILE {summarize_recipe(recipe)}"),
            class_="command",
            tabindex="0",
        ),
    )
    return join_html(
        tag("p", "How ", tag("b", table.source.path), " was read") if table else "",
        _render_error(error) if error else "",
        render_row(*controls),
        _render_columns(selection.layout, selection.recipe, first_column) if selection else "",
        render_preparation_controls(upload, requested, analysis),
        tag("details", *details, id="more-options", open=bool(error and table and not selection)),
    )


def _render_error(error: InputError) -> Html:
    if isinstance(error, Question):
        return render_questions(error.questions)
    return tag("p", replace_options_with_labels(str(error)), class_="problem")


def _render_genotype_controls(recipe: Recipe) -> list[Html]:
    return [
        render_field(
            "maf",
            recipe.maf or DEFAULT_MAF,
            type="number",
            min="0",
            max="0.5",
            step="any",
        ),
        render_checkbox("autosomes", recipe.autosomes is not False),
        render_field("autosome-count", recipe.autosome_count or "", type="number", min="1", placeholder="all"),
        render_checkbox("project-sparse", recipe.projects_sparse_samples),
    ]


def _render_table_controls(upload: Upload, table: TableFile, recipe: Recipe) -> Iterator[Html]:
    yield render_checkbox("fill", bool(recipe.fill))
    yield render_checkbox("transpose", bool(recipe.transpose))
    yield render_checkbox("header", bool(recipe.header_rows))
    if len(upload.table_sources) > 1:
        yield render_menu("file", {source.path: source.path for source in upload.table_sources}, table.source.path)
    if table.cells and len(table.cells.sheets) > 1:
        yield render_menu("sheet", {name: name for name in table.cells.sheets}, recipe.sheet)
    if recipe.table is not None:
        yield render_field("table", recipe.table, type="number", min="0")
    if recipe.likert is not None:
        yield render_checkbox("likert", recipe.likert)
    if recipe.below_limit:
        yield render_menu("below-limit", LIMIT_METHOD_LABELS, recipe.below_limit)


def _render_format_controls(table: TableFile, recipe: Recipe) -> Iterator[Html]:
    detected = {recipe.profile: PROFILES[recipe.profile].title} if recipe.profile in PROFILES else {}
    profiles = {"": "as recognised", **detected, NO_PROFILE: "none: a plain table"}
    yield render_menu("profile", profiles, recipe.profile or "")
    yield render_menu("decimal", DECIMAL_MARK_LABELS, recipe.decimal)
    if not table.is_workbook:
        for name, choices in (("separator", SEPARATORS), ("encoding", SUGGESTED_ENCODINGS)):
            selected = getattr(recipe, name) or ""
            yield render_menu(name, {value: value or "choose…" for value in (*choices, selected)}, selected)
    yield render_field("skip", recipe.skip or 0, type="number", min="0")
    yield render_field("header-rows", recipe.header_rows or 0, type="number", min="0")
    if recipe.row_names is not None:
        yield render_checkbox("row-names", recipe.row_names)
    yield render_field("pivot", (recipe.pivot or [""])[-1], placeholder="if the table is long")
    if recipe.pivot:
        yield render_field("values", recipe.values or "", placeholder="as recognised")
    yield render_field("missing", ", ".join(recipe.missing or ()), placeholder="-999, n.d.")


def _render_sample_buttons(table: TableFile | None, requested: Recipe) -> Iterator[Html]:
    yield from (render_button(f"Undo keeping {sample}", "remove-keep", sample) for sample in requested.keep)
    if table and table.selection and table.left_out:
        names = NameIndex(table.selection.layout.get_labels(table.selection.recipe), "sample")
        dropped_rows = {row for reference in requested.drop if "=" not in reference for row in names.find(reference)}
        inferred_rows = [row for row in table.left_out if row not in dropped_rows]
        yield from (
            render_button(f"Keep {table.left_out[row]}", "keep", names.get_reference(row))
            for row in inferred_rows[:MAX_BUTTONS]
        )
        if len(inferred_rows) > MAX_BUTTONS:
            yield render_field("keep", "", "Keep another", placeholder="Its label, or #3")


def _render_columns(layout: Layout, recipe: Recipe, first_column: int) -> Html:
    column_count = len(layout.names)
    page = slice(start := min(first_column, column_count) - 1, start + COLUMNS_PER_PAGE)
    try:
        roles = layout.get_roles(recipe)[page].tolist()
    except InputError:  # the recipe names a column that is not there, as the problem above says
        roles = layout.get_roles(Recipe())[page].tolist()
    names, corner = layout.names[page], layout.body.select_cells(slice(PREVIEW_ROW_COUNT), page)
    menus = (
        tag(
            "select",
            render_options(ROLE_LABELS.items(), role),
            data_choice="role",
            data_column=f"#{number}",
            aria_label=f"Role of {name}",
        )
        for number, (name, role) in enumerate(zip(names, roles, strict=True), start + 1)
    )
    rows = (
        tag(
            "tr",
            *(tag("td", cell[:40], class_=role) for cell, role in zip(corner.get_row(row_index), roles, strict=True)),
        )
        for row_index in range(len(corner))
    )
    head = tag("thead", tag("tr", *(tag("th", name, scope="col") for name in names)))
    body = tag("tbody", tag("tr", *(tag("td", menu) for menu in menus)), *rows)
    paging = tag(
        "label",
        f"Show {COLUMNS_PER_PAGE} of {column_count:,} columns, from ",
        tag("input", type="number", min="1", value=str(start + 1), data_first_column=True),
    )
    return join_html(
        tag(
            "div", tag("table", head, body), class_="scroller", role="region", aria_label="The first rows", tabindex="0"
        ),
        tag("div", paging, class_="controls") if column_count > COLUMNS_PER_PAGE else "",
    )
