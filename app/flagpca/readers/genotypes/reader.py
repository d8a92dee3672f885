"""The reader of genotypes, in any format of `files`."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import override

import numpy as np

from flagpca.errors import InputError
from flagpca.readers.genotypes.autosomes import infer_autosome_count
from flagpca.readers.genotypes.cohort import Cohort
from flagpca.readers.genotypes.files import find_genotype_files, read_genotypes
from flagpca.readers.input_files import InputFiles
from flagpca.readers.protocol import Reader, Reading
from flagpca.readers.sources import Progress, Source
from flagpca.readers.tables.reader import list_data_tables
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples


@dataclass(frozen=True, eq=False)
class GenotypeReading(Reading):
    """`samples` has labels and metadata but no values, since the calls stay packed in `cohort`."""

    cohort: Cohort = field(kw_only=True)


class GenotypeReader(Reader):
    recipe_keys = ("file", "project_sparse", "maf", "autosomes", "autosome_count")

    def __init__(self, sources: list[Source], progress: Progress):
        super().__init__(sources, progress)
        self.cohort: Cohort | None = None  # until the first successful read

    @staticmethod
    @override
    def select_sources(sources: list[Source], recipe: Recipe) -> list[Source]:
        return find_genotype_files(sources, recipe.file)

    @staticmethod
    @override
    def check_recipe(recipe: Recipe) -> None:
        if recipe.normalize or recipe.log or recipe.top or recipe.standardize is False or recipe.project_file:
            raise InputError("Genotypes are always scaled by frequency, and projected from the same files.")

    @override
    def read(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> GenotypeReading:
        cohort = self._load_cohort()
        if recipe.autosome_count == 0:
            raise InputError("“autosome-count” must be at least 1, but is 0.")
        if recipe.autosomes is not False and recipe.autosome_count is None:
            recipe = replace(recipe, autosome_count=infer_autosome_count(cohort))
        samples = Samples.from_file(
            np.empty((len(cohort.labels), 0)),
            cohort.labels,
            metadata=cohort.facts,
            label_column="sample",
            group="population" if "population" in cohort.facts else "",
        )
        tables = list_data_tables([source for source in files.main if source not in self.sources])
        sheet = tables[0] if len(tables) == 1 else None
        return GenotypeReading(self.sources[0].name, samples, recipe, cohort.notes, default_sheet=sheet, cohort=cohort)

    @override
    def list_metadata_columns(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> list[str]:
        return ["sample", *self._load_cohort().facts]

    def _load_cohort(self) -> Cohort:
        if self.cohort is None:
            self.cohort = read_genotypes(self.sources, self.progress)
        return self.cohort
