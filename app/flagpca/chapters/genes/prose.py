"""The live values in the text of the genes chapter."""

from functools import cache

import numpy as np

from flagpca.chapters.genes.people import People, fit_people, get_people
from flagpca.chapters.genes.regions import fit_region, get_region_rows
from flagpca.formatting import format_percent
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.calls import Calls
from flagpca.maths.solvers.genotypes import project


def render_prose(state: State) -> dict[str, str]:
    cohort, world, europe = get_people(state), fit_region(state, "world"), fit_region(state, "europe")
    return {
        "gene-people": f"{len(cohort.labels):,}",
        "gene-variants": f"{len(cohort.calls):,}",
        "gene-populations": str(len(set(cohort.populations.tolist()))),
        "gene-share-both": format_percent(world.model.explained_variance_ratio[:2].sum()),
        "gene-share-within": format_percent(_compute_within_population_ratio(cohort)),
        "gene-europeans": f"{len(europe.rows):,}",
        "gene-share-europe": format_percent(europe.model.explained_variance_ratio[:2].sum()),
        "gene-shrinkage": f"{_compute_shrinkage(cohort, tuple(get_region_rows(state, 'europe').tolist())):.0%}",
    }


@cache
def _compute_within_population_ratio(cohort: People) -> float:
    """Return the fraction of the variance that lies within populations, averaged over the variants."""
    groups = (np.flatnonzero(cohort.populations == population) for population in np.unique(cohort.populations))
    total = _sum_squares(cohort.calls)
    within = np.sum([_sum_squares(cohort.calls.take(rows)) for rows in groups], axis=0)
    return float(np.mean(within[total > 0] / total[total > 0]))


def _sum_squares(calls: Calls) -> Array:
    """Return the sum of squared deviations from the mean for each variant of `calls`."""
    _, ones, twos, _ = calls.count_genotypes()
    return np.asarray(ones + 4 * twos - (ones + 2 * twos) ** 2 / calls.n_samples)


@cache
def _compute_shrinkage(cohort: People, rows: tuple[int, ...]) -> float:
    """Hold out every fifth of `rows`, and return the standard deviation of their PC1 relative to that of the rest."""
    fitted = fit_people(cohort, np.delete(rows, np.s_[::5]), 2)
    scores, _ = project(fitted.genotypes, fitted.model.components, cohort.calls.take(np.array(rows[::5])))
    return float(scores[:, 0].std() / fitted.model.scores[:, 0].std())
