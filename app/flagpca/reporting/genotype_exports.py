"""The genotypes that an analysis used, as PLINK files, and a script that repeats it from those."""

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.genotypes import GenotypeAnalysis
from flagpca.readers.genotypes.plink import MAGIC
from flagpca.samples.samples import take_rows

SCRIPT = '''\
"""Reproduces flagpca's result with scikit-learn, but for the signs, from the PLINK files in the same folder."""

import numpy as np
from sklearn.decomposition import PCA

# How those files were made from yours. `flagpca fit` takes these options.
RECIPE = {recipe!r}

samples, n = {samples}, {fitted}  # so many are fitted, and any after them are projected
packed = np.fromfile("data.bed", np.uint8, offset=3).reshape(-1, (samples + 3) // 4)
codes = np.stack([packed >> shift & 3 for shift in (0, 2, 4, 6)], axis=2).reshape(len(packed), -1)[:, :samples]
G = np.array([2, np.nan, 1, 0])[codes.T]

p = np.nanmean(G[:n], axis=0) / 2
X = (G - 2 * p) / np.sqrt(2 * p * (1 - p))
pca = PCA(n_components={rank}, svd_solver="full").fit(np.nan_to_num(X[:n]))
scores = pca.transform(np.nan_to_num(X[:n]))
projected = [np.linalg.lstsq(pca.components_.T[~np.isnan(x)], x[~np.isnan(x)])[0] for x in X[n:]]
eigenvalues = pca.singular_values_**2 / X.shape[1]  # as plink2 reports them

print("Eigenvalues:", eigenvalues)
print("Explained variance ratio:", pca.explained_variance_ratio_)
print("First scores:", scores[:5, :2], sep="\\n")
'''


def export_bed(analysis: Analysis) -> bytes:
    """Return the calls that `analysis` used as a PLINK .bed file."""
    assert isinstance(analysis, GenotypeAnalysis)
    return MAGIC + analysis.cohort.calls.take(analysis.cohort_indices, analysis.genotypes.variants).packed.tobytes()


def export_bim(analysis: Analysis) -> bytes:
    """Return the variants that `analysis` used as a PLINK .bim file. An unknown chromosome or position is 0."""
    assert isinstance(analysis, GenotypeAnalysis)
    used_indices, variants = analysis.genotypes.variants, analysis.cohort.variants
    all_chromosomes = variants.chromosomes or ["0"] * len(variants.names)
    all_positions = list(map(str, variants.positions)) or all_chromosomes
    chromosomes, positions, counted_alleles, other_alleles = (
        take_rows(column, used_indices) for column in (all_chromosomes, all_positions, *variants[3:])
    )
    centimorgans = ["0"] * len(used_indices)
    return _format_tsv(chromosomes, analysis.dataset.variables, centimorgans, positions, counted_alleles, other_alleles)


def export_fam(analysis: Analysis) -> bytes:
    """Return the samples of `analysis` as a PLINK .fam file, with their groups as family IDs."""
    samples = analysis.dataset.samples
    labels = ["_".join(label.split()) for label in samples.labels]
    families = ["_".join(group.split()) or "0" for group in samples.groups] or labels
    return _format_tsv(families, labels, ["0\t0\t0\t-9"] * len(labels))


def export_script(analysis: Analysis) -> bytes:
    """Return the script that repeats `analysis` from the three PLINK files."""
    data = analysis.dataset
    return SCRIPT.format(
        recipe=str(analysis.recipe),
        samples=len(data.samples.labels),
        fitted=data.fitted_count,
        rank=analysis.model.rank,
    ).encode()


def _format_tsv(*columns: list[str]) -> bytes:
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)).encode()
