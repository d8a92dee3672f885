"""The script that repeats an analysis with scikit-learn. It has only the steps that the analysis took."""

from collections.abc import Iterator

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.maths import parallel_analysis
from flagpca.maths.source_text import CONVENTIONS

OPENING = '''\
"""Reproduces flagpca's result with scikit-learn, from the data.csv in the same folder."""

import csv

from sklearn.decomposition import PCA

# Signs are free, and so are components of equal variance. These are flagpca's choices.
{conventions}


# How data.csv was made from your file. `flagpca fit` takes these options, and reads the file in the same way.
RECIPE = {recipe!r}

with open("data.csv", encoding="utf-8-sig", newline="") as file:
    header, *rows = csv.reader(file)
X, supplementary = np.hsplit(np.array([row[{first}:] for row in rows], dtype=float), [{variables}])
n = {fitted}  # so many rows are fitted, and any after them are projected
'''
CENTRE = """\
origin = X[0].copy()
X = X - origin  # first, so that a large offset costs no digits
X -= X[:n].mean(axis=0)"""
STANDARDISE = """\
varies = np.abs(X[:n]).max(axis=0) > np.finfo(float).eps * np.abs(origin)  # by more than rounding
X /= np.where(varies, X[:n].std(axis=0, ddof=1), np.inf)  # standardise"""
FIT = """
pca = PCA(n_components={rank}, svd_solver="full").fit(X[:n])
loadings = pca.components_.copy()
for tied in find_ties(pca.singular_values_):
    loadings[tied] = compute_tie_rotation(loadings[tied]) @ loadings[tied]
loadings *= signs(loadings)[:, None]"""
READING = """\
scores, projected = np.split(X @ loadings.T, [n])

contributions = 100 * scores**2 / np.sum(scores**2, axis=0)
with np.errstate(invalid="ignore"):
    cos2 = scores**2 / np.sum(X[:n] ** 2, axis=1, keepdims=True)
    correlations = loadings.T * scores.std(axis=0) / X[:n].std(axis=0)[:, None]

# Parallel analysis: the variances that the components would have by chance.
random = np.random.default_rng({seed})
of_noise = PCA(n_components={rank}, svd_solver="full")
shuffles = [of_noise.fit(random.permuted(X[:n], axis=0)).explained_variance_ for _ in range({shuffles})]
above_noise = pca.explained_variance_ > np.percentile(shuffles, {percentile}, axis=0) * (1 + 1e-9)
suggested = np.argmin([*above_noise, False])

print("Explained variance ratio:", pca.explained_variance_ratio_[:10])
print("Components above noise:", suggested)
print("First scores:", scores[:5, :2], sep="\\n")
for name, column in zip(header[len(header) - len(supplementary.T) :], supplementary[:n].T):
    known = ~np.isnan(column)
    print(ascii(name), "correlates with the first components:", np.corrcoef(column[known], scores[known, :2].T)[0, 1:])
"""


def write_script(analysis: Analysis, text_column_count: int) -> str:
    """Return reproduce.py for `analysis`. The numbers of data.csv follow `text_column_count` columns of text."""
    fields = {
        "conventions": CONVENTIONS,
        "recipe": str(analysis.recipe),
        "first": text_column_count,
        "variables": analysis.raw_samples.values.shape[1],
        "fitted": analysis.dataset.fitted_count,
        "rank": analysis.model.rank,
        "seed": parallel_analysis.SEED,
        "shuffles": parallel_analysis.count_shuffles(*analysis.rows.shape),
        "percentile": parallel_analysis.PERCENTILE,
    }
    flips = [f"loadings[{index}] *= -1  # as you asked" for index in np.flatnonzero(analysis.model.flips < 0)]
    return "\n".join([OPENING, *_generate_preprocessing(analysis), FIT, *flips, READING]).format(**fields)


def _generate_preprocessing(analysis: Analysis) -> Iterator[str]:
    """Yield the source code of each preprocessing step of `analysis`."""
    recipe, read = analysis.recipe, analysis.raw_samples
    if recipe.normalize:
        yield "X = X / np.nansum(X, axis=1, keepdims=True) * 1e6"
    if recipe.log:
        yield "X = np.log2(X + 1)"
    if len(analysis.variables) < len(read.variables):
        yield "X = X[:, np.fmax.reduce(X[:n]) > np.fmin.reduce(X[:n])]  # leave out constants"
    if read.variables and np.isnan(read.values).any():
        yield "X = np.where(np.isnan(X), np.nanmean(X[:n], axis=0), X)  # fill the gaps"
    if recipe.top:
        yield f'X = X[:, np.sort(np.argsort(-X[:n].var(axis=0), kind="stable")[:{recipe.top}])]  # the most variable'
    yield CENTRE
    if recipe.standardize:
        yield STANDARDISE
