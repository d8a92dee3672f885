"""The list of readers, and the selection of one for a set of files."""

from flagpca.errors import InputError
from flagpca.readers.genotypes.reader import GenotypeReader
from flagpca.readers.images.reader import ImageReader
from flagpca.readers.protocol import Reader
from flagpca.readers.sources import Source
from flagpca.readers.tables.reader import TableReader
from flagpca.recipe.recipe import Recipe

# In order of precedence. Add a reader at the front: the last two accept files with any name.
# A format that holds a table needs no reader, only an entry in `tables.containers.CONTAINERS`.
READERS: list[type[Reader]] = [GenotypeReader, TableReader, ImageReader]


def select_reader(sources: list[Source], recipe: Recipe) -> tuple[type[Reader], list[Source]]:
    """Return the first of `READERS` that accepts any of `sources`, and the sources that it accepts."""
    for reader_class in READERS:
        if selected := reader_class.select_sources(sources, recipe):
            return reader_class, selected
    raise InputError("There are no files there to read.")
