"""Splits a set of files by the roles that a recipe gives them."""

from collections.abc import Mapping
from typing import NamedTuple

from flagpca.errors import InputError
from flagpca.readers.sources import Source, exclude_generated, expand_sources, find_sources
from flagpca.recipe.recipe import Recipe


class InputFiles(NamedTuple):
    main: list[Source]  # to fit
    sheets: list[Source]  # the sample sheet, if there is one
    projected: list[Source]


class SourceSet:
    """`sources` with their archives expanded. `external` maps a name in a recipe to files outside `sources`."""

    def __init__(self, sources: list[Source], external: Mapping[str, list[Source]]):
        self.sources = expand_sources(sources)
        self._external = {name: expand_sources(files) for name, files in external.items()}
        if not self.sources:
            raise InputError("There are no files there to read.")

    def split(self, recipe: Recipe) -> InputFiles:
        """Return the files that `recipe.samples` and `recipe.project_file` name, with all others as the main ones."""
        sheets, projected = self._find(recipe.samples), self._find(recipe.project_file)
        secondary_ids = set(map(id, sheets + projected))
        main = [source for source in self.sources if id(source) not in secondary_ids]
        if not main:
            raise InputError("That leaves no file to fit.")
        main = exclude_generated(main, recipe.file)
        if len(sheets) > 1:
            raise InputError(f"The sample sheet must be one file, and “{recipe.samples}” holds {len(sheets):,}.")
        return InputFiles(main, sheets, projected)

    def _find(self, name: str | None) -> list[Source]:
        if name is None:
            return []
        matches = self._external.get(name) or find_sources(name, exclude_generated(self.sources, name))
        return exclude_generated(matches)
