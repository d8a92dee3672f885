"""Simulated genotypes from populations on a grid. Neighbours share ancestry, so their genes are alike."""

import numpy as np

from flagpca.samples.samples import MetadataColumn, Samples

COLUMN_COUNT, ROW_COUNT, POPULATION_SIZE, MARKER_COUNT = 4, 3, 20, 2000
KEY, TITLE = "genotypes", "Simulated genotypes"
ABOUT = (
    f"These people are simulated. {COLUMN_COUNT * ROW_COUNT} populations live on a grid, with columns A to D "
    f"and rows 1 to {ROW_COUNT}, and neighbours have similar genes. PCA is told nothing of the grid, yet it draws it."
)


def simulate() -> Samples:
    """Return the allele count of each simulated person at each marker. The seed is fixed."""
    random = np.random.default_rng(0)
    coordinates = np.indices((COLUMN_COUNT, ROW_COUNT)).reshape(2, -1).T
    kinship = np.exp(-np.sum((coordinates[:, None] - coordinates) ** 2, axis=2) / 12) + 1e-6 * np.eye(len(coordinates))
    drift = np.linalg.cholesky(kinship) @ random.normal(0, 0.55, (len(coordinates), MARKER_COUNT))
    frequencies = 1 / (1 + np.exp(-drift - random.normal(0, 0.6, MARKER_COUNT)))
    person_frequencies = frequencies.repeat(POPULATION_SIZE, axis=0)
    has_allele = random.random((2, *person_frequencies.shape), np.float32) < person_frequencies
    copies = has_allele.sum(axis=0)
    populations = [f"{'ABCD'[column]}{row + 1}" for column, row in coordinates for _ in range(POPULATION_SIZE)]
    labels = [f"person {number}" for number in range(1, len(populations) + 1)]
    markers = [f"marker {number}" for number in range(1, MARKER_COUNT + 1)]
    metadata = {"population": MetadataColumn(populations)}
    return Samples.from_file(
        copies.astype(float), labels, variables=markers, metadata=metadata, label_column="person", group="population"
    )


def simulate_csv() -> bytes:
    samples = simulate()
    copies, markers = samples.values.astype(int).tolist(), samples.variables
    rows = (
        [label, population, *map(str, row)]
        for label, population, row in zip(samples.labels, samples.groups, copies, strict=True)
    )
    return "\n".join(map(",".join, [["person", "population", *markers], *rows])).encode()
