"""The entry point from files to their PCA, for the page, `flagpca fit` and `flagpca.analyse`."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.backend import Backend
from flagpca.analysis.genotypes import GenotypeBackend
from flagpca.analysis.images import ImageBackend
from flagpca.analysis.metadata import assign_roles, join_sheet
from flagpca.analysis.pipeline import PreviewCallback, run_pipeline
from flagpca.analysis.tables import TableBackend
from flagpca.errors import InputError
from flagpca.readers.genotypes.cohort import Cohort
from flagpca.readers.genotypes.files import find_companion_paths
from flagpca.readers.genotypes.reader import GenotypeReader, GenotypeReading
from flagpca.readers.images.reader import ImageReader, ImageReading
from flagpca.readers.input_files import InputFiles, SourceSet
from flagpca.readers.protocol import Reader, Reading
from flagpca.readers.registry import select_reader
from flagpca.readers.sources import Progress, Source, ignore_progress, list_disk_sources
from flagpca.readers.tables.containers import has_table_suffix
from flagpca.readers.tables.file import TableFile
from flagpca.readers.tables.reader import TableReader
from flagpca.readers.tables.sample_sheet import SampleSheet
from flagpca.recipe.questions import resolve_questions
from flagpca.recipe.recipe import Recipe
from flagpca.recipe.references import AvailableNames
from flagpca.samples.naming import normalize_name

if TYPE_CHECKING:
    from flagpca.readers.images.image_set import Survey

BACKENDS: dict[type[Reading], type[Backend[Any]]] = {
    Reading: TableBackend,
    ImageReading: ImageBackend,
    GenotypeReading: GenotypeBackend,
}


def analyse(path: str | PathLike[str], **options: Any) -> Analysis:
    """Return the PCA of a table, of images or of genotypes. The keywords are the options of `flagpca fit`.

    Raise `Question` if the file at `path` can be read in two ways, and InputError, a ValueError, if it cannot be read.
    """
    recipe = Recipe.from_keys(options)
    return open_upload(Path(path), recipe).analyse(recipe)


def open_upload(path: Path, recipe: Recipe, base_directory: Path = Path()) -> Upload:
    """Return the files at `path`. A file that `recipe` names is looked up in `base_directory`, and then among those."""
    names = filter(None, (recipe.samples, recipe.project_file))
    external_paths = {name: base_directory / name for name in names if (base_directory / name).exists()}
    sources = []
    for main_path in find_companion_paths(path) or [path]:
        sources += list_disk_sources(main_path, excluded_paths=external_paths.values())
    return Upload(sources, external={name: list_disk_sources(external_paths[name]) for name in external_paths})


class Upload:
    """One set of files. It keeps their readers, so that a second recipe does not parse them again."""

    def __init__(
        self, sources: list[Source], progress: Progress = ignore_progress, external: Mapping[str, list[Source]] = {}
    ):
        self.progress = progress
        self.reader: Reader | None = None  # of the last recipe, unless that failed before any main file was read
        self._source_set = SourceSet(sources, external)
        self._readers: dict[type[Reader], Any] = {}

    @property
    def table_sources(self) -> list[Source]:
        return list(filter(has_table_suffix, self._source_set.sources))

    @property
    def table(self) -> TableFile | None:
        """The table of the last recipe, for its preview."""
        return self.reader.table if isinstance(self.reader, TableReader) else None

    @property
    def genotypes(self) -> Cohort | None:
        """The genotypes that were last read."""
        reader: GenotypeReader | None = self._readers.get(GenotypeReader)
        return reader.cohort if reader else None

    def analyse(self, recipe: Recipe, show_preview: PreviewCallback | None = None) -> Analysis:
        """Read the files and fit them. If they are ambiguous, raise `Question` first, unless `recipe.yes` is set."""
        reading, answered = resolve_questions(self._read, recipe)
        notes = [*(question.describe_acceptance() for question in answered), *reading.notes]
        backend = BACKENDS[type(reading)](replace(reading, notes=notes), self.progress)
        analysis = run_pipeline(backend, show_preview)
        paths = [source.disk_path for sources in self.split_sources(recipe) for source in sources if source.disk_path]
        return replace(analysis, input_paths=paths)

    def read_names(self, recipe: Recipe) -> AvailableNames | None:
        """Return the columns and labels that `recipe` can refer to, without a fit, or None if they cannot be read."""
        try:
            return resolve_questions(self._read_names, replace(recipe, keep=(), drop=(), project=None, yes=True))[0]
        except InputError:
            return None

    def survey_images(self, recipe: Recipe) -> Survey | None:
        """Return the images that are not yet decoded, so that other workers can decode some before `analyse`."""
        return self._get_reader(ImageReader, self.split_sources(recipe).main).survey_images()

    def split_sources(self, recipe: Recipe) -> InputFiles:
        return self._source_set.split(recipe)

    def _read(self, recipe: Recipe) -> Reading:
        self.reader = None
        files = self.split_sources(recipe)
        reader = self._get_reader(*select_reader(files.main, recipe))
        reader.check_recipe(recipe)
        sheet = self._read_sheet(files)
        self.reader = reader
        reading = join_sheet(reader.read(files, recipe, sheet.headings if sheet else ()), sheet, self.progress)
        return reading if reader.recipe_keys is None else assign_roles(reading, reader.recipe_keys)

    def _read_names(self, recipe: Recipe) -> AvailableNames | None:
        files = self.split_sources(recipe)
        reader = self._get_reader(*select_reader(files.main, recipe))
        sheet = self._read_sheet(files)
        names = reader.list_metadata_columns(files, recipe, sheet.headings if sheet else ())
        if sheet:
            names += [*sheet.headings, *(f"{heading} in {sheet.name}" for heading in sheet.headings)]
        metadata_columns = frozenset(map(normalize_name, names))
        if not isinstance(reader, TableReader):
            return AvailableNames(None, [], False, metadata_columns)
        if (selection := reader.table.selection) is None:
            return None
        has_label_column = "label" in selection.layout.get_roles(selection.recipe)
        labels = selection.layout.get_labels(selection.recipe)
        return AvailableNames(selection.layout, labels, has_label_column, metadata_columns)

    def _read_sheet(self, files: InputFiles) -> SampleSheet | None:
        return SampleSheet(files.sheets[0], self.progress) if files.sheets else None

    def _get_reader[R: Reader](self, reader_class: type[R], sources: list[Source]) -> R:
        """Return the cached reader of `sources`, or a new one. One of each class is kept, to bound the memory."""
        reader: R | None = self._readers.get(reader_class)
        if reader is None or reader.sources != sources:
            reader = self._readers[reader_class] = reader_class(sources, self.progress)
        return reader
