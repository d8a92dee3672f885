"""The genomic locations of variants."""

from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.samples.samples import MetadataColumn


class Genome(NamedTuple):
    chromosomes: list[str]  # in the order of the file; empty if that is not known
    chromosome_indices: Array  # of each variant, in `chromosomes`
    positions: Array
    alleles: list[str]  # those that are counted


def build_genome(chromosomes: list[str], positions: list[int], variant_indices: Array, alleles: list[str]) -> Genome:
    """Return the locations at `variant_indices`. Without `chromosomes`, a position is the index plus 1."""
    if not chromosomes:
        return Genome([], np.zeros(len(variant_indices), int), variant_indices + 1, alleles)
    names, codes = MetadataColumn(chromosomes).take(variant_indices).factorize()
    return Genome(names, codes, np.array(positions)[variant_indices], alleles)
