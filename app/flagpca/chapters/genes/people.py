"""The people of the 1000 Genomes Project, and the PCA of any of them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from flagpca.datasets.thousand_genomes import FILE, REGIONS, GenomeStore
from flagpca.drawing.groups import get_group_marker
from flagpca.drawing.marks import SHAPES
from flagpca.errors import InputError
from flagpca.figures.points import Grouping, Points
from flagpca.lesson.settings import define_choice
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.calls import Calls
from flagpca.maths.model import Model
from flagpca.maths.solvers.genotypes import Genotypes, build_genotype_model, solve_genotypes
from flagpca.readers.genotypes.cohort import Variants
from flagpca.readers.genotypes.files import find_genotype_files, read_genotypes
from flagpca.readers.sources import Source, expand_sources

REGION = define_choice("region", "world", *(name.lower().replace(" ", "-") for name in REGIONS))
CODES = [code for populations in REGIONS.values() for code in populations]
NAMES = [name for populations in REGIONS.values() for name in populations.values()]
REGION_BY_POPULATION = np.repeat(np.arange(len(REGIONS)), [len(populations) for populations in REGIONS.values()])
# A population has its region's colour, and a shape that is unique within the region.
MARKERS = tuple(
    (get_group_marker(region)[0], shape)
    for region, populations in enumerate(REGIONS.values())
    for shape in SHAPES[: len(populations)]
)
MIN_ALLELE_FREQUENCY = 0.01
PLOT_TOLERANCE = 1e-4  # gives errors too small to see in a plot


@dataclass(frozen=True, eq=False)
class People:
    calls: Calls
    labels: list[str]
    populations: Array  # each person's index in CODES
    variants: Variants

    @property
    def regions(self) -> Array:
        return np.asarray(REGION_BY_POPULATION[self.populations])

    def list_population_names(self) -> list[str]:
        return [NAMES[population] for population in self.populations.tolist()]

    def sample_variants(self, count: int) -> Array:
        """Return the sorted first `count` indices of a fixed permutation, so that samples are nested."""
        return np.sort(np.random.default_rng(0).permutation(len(self.calls))[:count])


class PeopleFit(NamedTuple):
    people: People
    rows: Array
    genotypes: Genotypes
    model: Model

    @property
    def labels(self) -> list[str]:
        return [self.people.labels[row] for row in self.rows.tolist()]

    def group_by_region(self, scores: Array) -> Points:
        details = [[NAMES[index] for index in self.people.populations[self.rows].tolist()]]
        regions = Grouping(list(REGIONS), self.people.regions[self.rows])
        return Points(self.labels, scores, len(scores), regions, details=details)


async def load_people(state: State) -> None:
    await state.store(GenomeStore).load()
    try:
        get_people(state)
    except InputError:
        state.store(GenomeStore).archive = b""  # the archive is corrupt, so the next attempt downloads it again
        raise


def get_people(state: State) -> People:
    return _read_archive(state.store(GenomeStore).archive)


@lru_cache(maxsize=1)
def _read_archive(archive: bytes) -> People:
    cohort = read_genotypes(
        find_genotype_files(expand_sources([Source.from_bytes(FILE, archive)]), None), lambda *_: None
    )
    populations = np.array([CODES.index(code) for code in cohort.facts["population"].texts])
    return People(cohort.calls, cohort.labels, populations, cohort.variants)


def fit_people(cohort: People, rows: Array, n_components: int, variants: Array | None = None) -> PeopleFit:
    """Fit `n_components` components to the indices `rows` and `variants` of `cohort`."""
    genotypes = Genotypes(cohort.calls.take(rows, variants), MIN_ALLELE_FREQUENCY)
    solver = (
        solve_genotypes(genotypes, n_components)
        if n_components > 4
        else solve_genotypes(genotypes, n_components, tolerance=PLOT_TOLERANCE)
    )
    return PeopleFit(cohort, rows, genotypes, build_genotype_model(solver))
