"""The interface between the readers of files and the analysis."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from flagpca.errors import InputError
from flagpca.messages.message import Note
from flagpca.readers.input_files import InputFiles
from flagpca.readers.sources import Progress, Source
from flagpca.recipe.recipe import Recipe
from flagpca.samples.samples import Samples


@dataclass(frozen=True, eq=False)
class Reading:
    """The result of `Reader.read`. This base class is analysed as a table of numbers."""

    title: str
    samples: Samples
    recipe: Recipe  # with the reader's decisions
    notes: Sequence[Note] = ()
    default_sheet: Source | None = field(default=None, kw_only=True)  # joined if it matches, and the recipe names none


class Reader(ABC):
    """Reads one kind of data. A subclass implements `select_sources` and `read`, and is listed in `registry.READERS`.

    An instance is reused for as long as its `sources` are selected, so it can cache what it has parsed.
    """

    # For data without named columns, the recipe's fields that apply besides the common ones. None keeps all fields.
    recipe_keys: ClassVar[tuple[str, ...] | None] = None

    def __init__(self, sources: list[Source], progress: Progress):
        self.sources = sources
        self.progress = progress

    @staticmethod
    @abstractmethod
    def select_sources(sources: list[Source], recipe: Recipe) -> list[Source]:
        """Return those of `sources` to read, or an empty list if they are for another reader."""

    @staticmethod
    def check_recipe(recipe: Recipe) -> None:
        """Raise InputError if `recipe` sets an option that does not apply to this kind of data."""
        if recipe.maf is not None or recipe.autosomes is not None or recipe.autosome_count is not None:
            raise InputError("Allele frequencies and autosomes are for files of genotypes, and this is none.")

    @abstractmethod
    def read(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> Reading:
        """Return the samples of `self.sources`, followed by those of `files.projected`.

        `sheet_columns` are the headings of any sample sheet, which the caller joins. Raise InputError for bad input,
        and `Question` for ambiguous input.
        """

    def list_metadata_columns(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> list[str]:
        """Return the names of the metadata columns that `recipe` can refer to. Override this if `read` is slow."""
        return list(self.read(files, recipe, sheet_columns).samples.metadata)
