"""Reads one file that holds a table, and caches the slow steps so that an edit of the recipe is quick."""

from collections.abc import Collection
from dataclasses import replace
from warnings import catch_warnings

import numpy as np

from flagpca.messages import tables as messages
from flagpca.messages.message import Message, Note
from flagpca.readers.sources import Progress, Source
from flagpca.readers.tables.alignment import align_rows
from flagpca.readers.tables.cells import Cells
from flagpca.readers.tables.containers import WORKBOOK, detect_container, read_container
from flagpca.readers.tables.conversions.stacked import ALL_TABLES, select_table
from flagpca.readers.tables.formats.profiles import NO_PROFILE, PROFILES, find_profile
from flagpca.readers.tables.grid import Grid, read_grid
from flagpca.readers.tables.inference.decimal_mark import estimate_mark
from flagpca.readers.tables.inference.selection import Selection
from flagpca.readers.tables.inference.structure import STRUCTURE_KEYS, Structure
from flagpca.readers.tables.numerals import MISSING_CODES, find_decimal_marks
from flagpca.readers.tables.table import read_table
from flagpca.recipe.recipe import DECIMAL_MARKS, Recipe
from flagpca.samples.samples import Samples

SPLIT_KEYS = ("sheet", "encoding", "separator", "row_names", "skip", "profile", "table")  # fields of the recipe


class TableFile:
    def __init__(self, source: Source, progress: Progress):
        self.source, self._progress = source, progress
        self.is_workbook = detect_container(source) is WORKBOOK
        self.cells: Cells | None = None
        self.selection: Selection | None = None  # of the last read, however far that got
        self.left_out: dict[int, str] = {}
        self._split_key: object = None
        self._grids: dict[object, Grid] = {}  # these two hold at most one entry
        self._structures: dict[object, Structure] = {}

    def read(self, requested: Recipe, sheet_columns: Collection[str] = ()) -> tuple[Samples, list[Note], Recipe]:
        """Return the samples, notes on them, and the recipe with every decision about the file made.

        The roles of `sheet_columns`, and any COLUMN=VALUE, are deferred until the sample sheet is joined.
        """
        self.selection, self.left_out = None, {}
        cells = self._split(requested)
        requested = _add_file_decisions(requested, cells)
        with np.errstate(all="ignore"), catch_warnings(action="ignore"):  # NaN and huge values only fail to match
            structure = self._get_structure(cells, requested)
            conditions = [reference for reference in requested.drop if "=" in reference]
            names = set(sheet_columns) - set(structure.layout.names)  # otherwise the table's own column is meant
            deferred_roles = {name: role for name, role in requested.roles.items() if name in names}
            table_roles = {name: role for name, role in requested.roles.items() if name not in deferred_roles}
            table_drop = tuple(reference for reference in requested.drop if "=" not in reference)
            selection = self.selection = Selection(structure, replace(requested, drop=table_drop, roles=table_roles))
            selection.complete_recipe()
            table = read_table(selection.layout, recipe := selection.recipe, selection.reasons)
        self.left_out = table.left_out
        recipe = replace(recipe, drop=(*recipe.drop, *conditions), roles={**recipe.roles, **deferred_roles})
        return table.samples, [*_describe_file(cells), *selection.notes, *table.notes], recipe

    def read_plain_grid(self, decimal: str | None = None) -> Grid:
        """Return all cells of a secondary file, without inference. `decimal` is the default decimal mark."""
        cells = self._split(Recipe(profile=NO_PROFILE, table=ALL_TABLES))
        return read_grid(cells, DECIMAL_MARKS[estimate_mark(cells, decimal or "point")], MISSING_CODES, self._progress)

    def _get_structure(self, cells: Cells, requested: Recipe) -> Structure:
        words = {code.strip() for code in requested.missing or () if not find_decimal_marks(code.rpartition("=")[2])}
        missing_codes = MISSING_CODES | words

        def get_grid(table_cells: Cells, mark: str) -> Grid:
            if table_cells is not cells:  # a pivoted table
                return read_grid(table_cells, mark, missing_codes, self._progress)
            if (mark, missing_codes) not in self._grids:
                self._grids.clear()
                self._grids[mark, missing_codes] = read_grid(cells, mark, missing_codes, self._progress)
            return self._grids[mark, missing_codes]

        key = missing_codes, requested.standardize is False, *(getattr(requested, name) for name in STRUCTURE_KEYS)
        if key not in self._structures:
            self._structures.clear()
            self._structures[key] = Structure(cells, requested, get_grid)
        return self._structures[key]

    def _split(self, requested: Recipe) -> Cells:
        key = [getattr(requested, name) for name in SPLIT_KEYS]
        if self.cells is None or key != self._split_key:
            self._grids.clear()
            self._structures.clear()
            self._progress("Reading the file", None)
            cells = read_container(self.source, requested)
            cells = cells._replace(profile=find_profile(cells, requested.profile))
            if not cells.profile and cells.values is None:
                cells = select_table(cells, requested)
            self.cells, self._split_key = align_rows(cells) if cells.recipe.separator else cells, key
        return self.cells


def _add_file_decisions(requested: Recipe, cells: Cells) -> Recipe:
    """Return `requested` with the decisions that produced `cells`, and the defaults of its profile."""
    decisions = {key: getattr(cells.recipe, key) for key in ("sheet", "encoding", "separator", "row_names")}
    defaults = PROFILES[cells.profile].defaults if cells.profile else {}
    decisions |= {key: value for key, value in defaults.items() if getattr(requested, key) is None}
    if requested.missing:  # further codes add to the profile's
        decisions["missing"] = tuple(dict.fromkeys([*defaults.get("missing", ()), *requested.missing]))
    if requested.header is not None and requested.header_rows is None:
        decisions.pop("header_rows", None)
    return replace(requested, **decisions, profile=cells.profile or requested.profile)


def _describe_file(cells: Cells) -> list[Message]:
    recipe, notes = cells.recipe, []
    if others := [name for name in cells.sheets if name != recipe.sheet]:
        notes.append(messages.SHEET_READ(sheet=recipe.sheet, items=others))
    if cells.profile:
        notes.append(messages.PROFILE_RECOGNISED(title=PROFILES[cells.profile].title))
    if recipe.encoding and not recipe.encoding.lower().startswith("utf"):
        notes.append(messages.ENCODING_USED(encoding=recipe.encoding))
    if recipe.row_names is not None:
        notes.append(messages.FIRST_COLUMN_UNNAMED() if recipe.row_names else messages.LAST_COLUMN_UNNAMED())
    return notes
