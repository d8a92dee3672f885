"""The pipeline's backend for genotypes, whose calls stay packed."""

from dataclasses import dataclass, field, replace
from functools import partial
from math import nan
from typing import override

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.artefacts import detect_missingness_artefact
from flagpca.analysis.backend import Backend, PreparedData
from flagpca.analysis.dataset import MAX_CELL_VALUES, Components, Dataset, GenotypeDataset
from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.analysis.sample_selection import SampleSelection, match_samples
from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.maths.calls import MISSING_CALL, Calls
from flagpca.maths.model import Model
from flagpca.maths.solvers.genotypes import Genotypes, build_genotype_model, project, solve_genotypes
from flagpca.messages import analysis as messages
from flagpca.messages.message import Note
from flagpca.readers.genotypes.autosomes import select_autosomal_variants
from flagpca.readers.genotypes.cohort import Cohort, Variants
from flagpca.readers.genotypes.reader import GenotypeReading
from flagpca.readers.sources import Progress
from flagpca.recipe.recipe import Recipe
from flagpca.samples.genome import Genome, build_genome
from flagpca.samples.samples import Samples

DEFAULT_MAF = 0.01  # minor allele frequency
MAX_MISSING_RATE = 0.5  # of a fitted sample
MIN_PREVIEW_COST = 3e9  # n_samples² × n_variants, from which two components take much less time than ten
PREVIEW_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class GenotypeAnalysis(Analysis):
    """`raw_samples` has no values, and `prepared` has them only for small data."""

    cohort: Cohort = field(kw_only=True)
    cohort_indices: Array = field(kw_only=True)  # of the selected samples
    genotypes: Genotypes = field(kw_only=True)

    @property
    @override
    def parallel_analysis(self) -> None:
        """None, as each shuffle would cost as much as the fit, and linked variants exceed that noise anyway."""


class GenotypeBackend(Backend[GenotypeReading]):
    _indices: Array
    _genotypes: Genotypes  # of the fitted samples
    _projected_calls: Calls | None
    _genome: Genome
    _has_converged: bool

    def __init__(self, reading: GenotypeReading, progress: Progress):
        """Filter the variants by chromosome, and add the samples that lack most of those to `recipe.project`."""
        super().__init__(reading, progress)
        cohort, recipe = reading.cohort, reading.recipe
        recipe = replace(recipe, maf=recipe.maf or str(DEFAULT_MAF), autosomes=recipe.autosomes is not False)
        self._min_frequency = _parse_maf(str(recipe.maf))
        self._variant_mask = np.ones(len(cohort.calls), bool)
        if recipe.autosomes and (chromosomes := cohort.variants.chromosomes):
            self._variant_mask, autosome_notes = select_autosomal_variants(chromosomes, recipe.autosome_count)
            self.recipe_notes += autosome_notes
        variant_indices = np.flatnonzero(self._variant_mask)
        self._missing_rates = cohort.calls.count_missing_per_sample(variant_indices) / len(variant_indices)
        self.recipe, sparse_notes = _project_sparse_samples(reading.samples, self._missing_rates, recipe)
        self.recipe_notes += sparse_notes

    @override
    def preprocess(self, selection: SampleSelection) -> PreparedData:
        cohort, self._indices = self.reading.cohort, selection.indices
        fitted, projected = np.split(selection.indices, [selection.fitted_count])
        self._genotypes = Genotypes(cohort.calls.take(fitted), self._min_frequency, self._variant_mask)
        self._projected_calls = cohort.calls.take(projected) if len(projected) else None
        notes = _describe_variant_filter(self._genotypes, int(self._variant_mask.sum()), self._min_frequency)
        names, self._genome = _annotate_variants(cohort.variants, self._genotypes)
        return PreparedData(
            title=self.reading.title,
            raw_samples=replace(selection.samples, variables=names),
            fitted_count=selection.fitted_count,
            values=self._unpack_dosages(),
            variables=names,
            standardized=True,
            preparation=f"MAF ≥ {100 * self._min_frequency:g}%, scaled by allele frequency",
            notes=notes,
        )

    @override
    def fit_preview(self, data: PreparedData) -> Components | None:
        if data.fitted_count**2 * len(data.variables) <= MIN_PREVIEW_COST:
            return None
        progress = partial(self.progress, "Finding the first two components")
        solver = solve_genotypes(self._genotypes, 2, progress, PREVIEW_TOLERANCE)
        if not solver.has_converged:
            return None
        model = build_genotype_model(solver)
        return Components(model.explained_variance_ratio, *model.leading(2))

    @override
    def fit(self, data: PreparedData) -> Model:
        progress = partial(self.progress, "Finding ten components")
        solver = solve_genotypes(self._genotypes, MAX_RESULT_COMPONENTS, progress)
        self._has_converged = solver.has_converged
        return build_genotype_model(solver)

    @override
    def project(self, data: PreparedData, model: Model) -> tuple[Array, Array]:
        if self._projected_calls is None:
            return np.empty((0, 0)), np.empty(0)
        return project(self._genotypes, model.compute_loadings(MAX_RESULT_COMPONENTS), self._projected_calls)

    @override
    def diagnose(self, data: PreparedData, components: Components) -> list[Note]:
        fitted = slice(data.fitted_count)
        missing_rates = self._missing_rates[self._indices[fitted]]
        notes = list[Note](detect_missingness_artefact(missing_rates, components.scores[fitted, 0]))
        return notes if self._has_converged else [*notes, messages.NOT_CONVERGED()]

    @override
    def specialize_dataset(self, dataset: Dataset) -> Dataset:
        return GenotypeDataset(**vars(dataset), genome=self._genome)

    @override
    def specialize_analysis(self, analysis: Analysis) -> Analysis:
        cohort = self.reading.cohort
        return GenotypeAnalysis(
            **vars(analysis), cohort=cohort, cohort_indices=self._indices, genotypes=self._genotypes
        )

    def _unpack_dosages(self) -> Array:
        """Return the minor allele counts, with means for missing calls, or no columns above `MAX_CELL_VALUES`."""
        genotypes, sample_count = self._genotypes, len(self._indices)
        if sample_count * len(genotypes.variants) > MAX_CELL_VALUES:
            return np.empty((sample_count, 0))
        scaled = [
            np.vstack([block for _, block in genotypes.iter_scaled_blocks(calls)])
            for calls in (genotypes.calls, self._projected_calls)
            if calls is not None
        ]
        return np.asarray((np.hstack(scaled).T * genotypes.scale + genotypes.mean).round(5))


def _parse_maf(text: str) -> float:
    try:
        frequency = float(text)
    except ValueError:
        frequency = nan
    if not 0 <= frequency <= 0.5:
        raise InputError(f"“maf” must be a number from 0 to 0.5, such as 0.05, not “{text}”.")
    return frequency


def _project_sparse_samples(samples: Samples, missing_rates: Array, recipe: Recipe) -> tuple[Recipe, list[Note]]:
    """Return `recipe` with the samples above `MAX_MISSING_RATE` added to `project`, and notes on them.

    If they were fitted, mean imputation would cluster them at the origin and bias the components.
    """
    is_projected = match_samples(samples, recipe.project or ())
    is_decided = is_projected | match_samples(samples, (*recipe.keep, *recipe.drop))
    is_sparse = (missing_rates > MAX_MISSING_RATE) & ~is_decided
    sparse_indices = np.flatnonzero(is_sparse).tolist() if recipe.projects_sparse_samples else []
    notes: list[Note] = []
    if sparse_indices:
        if (~is_projected & ~is_sparse).sum() < 2:
            raise InputError(
                "Nearly every sample lacks most of its calls. To fit them anyway, project none (`--no-project-sparse`)."
            )
        labels = [f"{samples.labels[index]} ({missing_rates[index]:.0%})" for index in sparse_indices]
        notes.append(messages.SPARSE_SAMPLES(items=labels))
        references = map(samples.file_labels.get_reference, sparse_indices)
        recipe = replace(recipe, project=(*(recipe.project or ()), *references))
    is_empty = (missing_rates == 1) & ~match_samples(samples, recipe.drop)
    if is_empty.any():
        notes.append(messages.EMPTY_SAMPLES(items=samples.select_labels(is_empty)))
    return recipe, notes


def _describe_variant_filter(genotypes: Genotypes, candidate_count: int, min_frequency: float) -> list[Note]:
    """Return notes on how many of `candidate_count` variants `genotypes` uses. Raise InputError if it uses none."""
    used_count, percent = len(genotypes.variants), 100 * min_frequency
    if not used_count:
        reason = f"a minor allele frequency below {percent:g}%" if min_frequency else "only one allele"
        raise InputError(f"Every variant has {reason} in the fitted samples.")
    notes: list[Note] = []
    if used_count < candidate_count:
        template = messages.RARE_VARIANTS if min_frequency else messages.MONOMORPHIC_VARIANTS
        notes.append(template(count=candidate_count - used_count, percent=percent))
    missing_count = int(genotypes.genotype_counts[MISSING_CALL].sum())
    share = missing_count / used_count / genotypes.calls.n_samples
    calls = messages.MISSING_CALLS(count=missing_count)
    return [*notes, messages.USED_VARIANTS(count=used_count, calls=calls, share=share)]


def _annotate_variants(variants: Variants, genotypes: Genotypes) -> tuple[list[str], Genome]:
    """Return the names and locations of the `variants` that `genotypes` uses. An unnamed one is named by position."""
    identifiers, chromosomes, positions, counted_alleles, other_alleles = variants
    names, alleles = [], []
    for index, is_swapped in zip(genotypes.variants.tolist(), genotypes.is_swapped.tolist(), strict=True):
        is_unnamed = identifiers[index] == "." and chromosomes
        names.append(f"{chromosomes[index]}:{positions[index]}" if is_unnamed else identifiers[index])
        alleles.append(other_alleles[index] if is_swapped else counted_alleles[index])
    return names, build_genome(chromosomes, positions, genotypes.variants, alleles)
