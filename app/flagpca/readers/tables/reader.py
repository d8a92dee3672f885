"""The reader of tables, in any format of `containers`."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import override

from flagpca.errors import InputError
from flagpca.messages import analysis as messages
from flagpca.messages import common
from flagpca.readers.input_files import InputFiles
from flagpca.readers.protocol import Reader, Reading
from flagpca.readers.sources import Progress, Source, find_sources
from flagpca.readers.tables.containers import has_table_suffix
from flagpca.readers.tables.file import TableFile
from flagpca.readers.tables.inference.preparation import infer_preparation
from flagpca.readers.tables.projected_samples import append_projected_samples
from flagpca.recipe.questions import Answer, Question, resolve_questions
from flagpca.recipe.recipe import Recipe

DOCUMENTATION_PATH = re.compile(r"(?i)(.*/)?(read[ _-]?me|licen[cs]e|copying|citation)[^/]*")


class TableReader(Reader):
    def __init__(self, sources: list[Source], progress: Progress):
        super().__init__(sources, progress)
        self.table = TableFile(sources[0], progress)

    @staticmethod
    @override
    def select_sources(sources: list[Source], recipe: Recipe) -> list[Source]:
        """Select one file, unless `sources` are a set of images. Raise `Question` if several could be the table."""
        if recipe.file:
            return [min(find_sources(recipe.file, sources), key=lambda source: len(source.path))]
        tables = list(filter(has_table_suffix, sources))
        if len(sources) == len(tables) == 1:
            return tables
        from flagpca.readers.images.image_set import is_image  # deferred, as it imports Pillow's plugins

        non_images = [source for source in sources if not is_image(source)]
        if len(sources) - len(non_images) > 1:
            return []
        candidates = list_data_tables(sources) or tables or non_images
        if len(candidates) > 1:
            answers = (Answer(common.READ_FILE(path=source.path), "file", source.path) for source in candidates)
            raise Question(messages.WHICH_TABLE(count=len(candidates)), *answers)
        return candidates

    @override
    def read(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> Reading:
        source = self.table.source
        samples, notes, recipe = self.table.read(recipe, sheet_columns)
        if unread_paths := [other.path for other in files.main if other is not source]:
            notes = [messages.UNREAD_FILES(path=source.path, items=unread_paths), *notes]
        recipe, preparation_notes = infer_preparation(samples, recipe)
        notes = [*notes, *preparation_notes]
        for projected_source in files.projected:
            samples, projection_notes = append_projected_samples(samples, projected_source, recipe, self.progress)
            notes += projection_notes
        return Reading(source.name, samples, recipe, notes)

    @override
    def list_metadata_columns(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> list[str]:
        """Return no names, but update `table.selection`, whose layout has all columns even after most errors."""
        with suppress(InputError):
            resolve_questions(partial(self.table.read, sheet_columns=sheet_columns), replace(recipe, yes=True))
        return []


def list_data_tables(sources: list[Source]) -> list[Source]:
    """Return those of `sources` that have a table's suffix and are not documentation, such as README.txt."""
    return [source for source in sources if has_table_suffix(source) and not DOCUMENTATION_PATH.fullmatch(source.path)]
