"""EIGENSOFT's files (.geno, .snp and .ind): as text, packed by variant (GENO) or packed by sample (TGENO)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.calls import BLOCK_CALLS, Calls, pack_calls
from flagpca.messages import genotypes as messages
from flagpca.readers.genotypes import cohort
from flagpca.readers.genotypes.cohort import (
    Cohort,
    GenotypeFileError,
    Variants,
    check_size,
    open_genotype_file,
    parse_positions,
    read_columns,
)
from flagpca.readers.genotypes.plink import COPIES_BY_DIGIT, INVALID_CALL, read_row_blocks
from flagpca.readers.sources import Progress, Source
from flagpca.samples.samples import MetadataColumn, take_rows

HEADER_BYTES = 48  # also the minimum row size of GENO, but not of TGENO
COPIES_BY_BYTE = (np.arange(256)[:, None] >> np.arange(6, -1, -2) & 3).astype(np.uint8)  # from the highest bits down
PLINK_BYTES = pack_calls(COPIES_BY_BYTE)[:, 0]
CONVERSION = "convert it to PACKEDPED with the convertf of AdmixTools, and then run plink2 --bfile CONVERTED"


def read_eigenstrat(geno: Source, snp: Source, ind: Source, progress: Progress) -> Cohort:
    """Read an EIGENSOFT file set. Samples that `ind` marks as Ignore are skipped, and do not count towards limits."""
    names, sexes, populations = read_columns(ind, (3,))
    ids, chromosomes, _, positions, *alleles = read_columns(snp, (4, 6))
    is_kept = np.array(populations) != "Ignore"
    kept_indices, ignored_names = np.flatnonzero(is_kept), take_rows(names, np.flatnonzero(~is_kept))
    _check_kept_count(geno, ind, len(kept_indices), len(ids))
    with open_genotype_file(geno) as stream:
        layout, *header_counts = stream.read(HEADER_BYTES).partition(b"\0")[0].split() or [b""]
    companions = f"“{ind.path}” and “{snp.path}”"
    if layout in (b"GENO", b"TGENO"):
        for companion, count, declared in zip((ind, snp), (len(names), len(ids)), header_counts, strict=False):
            if declared != str(count).encode():
                raise GenotypeFileError(
                    companion, f"has {count:,} lines, but “{geno.path}” says {declared.decode(errors='replace')}"
                )
    if layout == b"TGENO":
        blocks = read_row_blocks(geno, HEADER_BYTES, len(names), -(-len(ids) // 4), companions, progress)
        packed = _transpose_samples(blocks, is_kept, len(ids))
    else:
        if layout == b"GENO":
            row_bytes = max(used_bytes := -(-len(names) // 4), HEADER_BYTES)
            blocks = read_row_blocks(geno, row_bytes, len(ids), row_bytes, companions, progress)
            blocks = ((rows, PLINK_BYTES.take(block[:, :used_bytes])) for rows, block in blocks)
        else:
            blocks = _read_text_blocks(geno, snp, ind, len(ids), len(names), progress)
        packed = np.empty((len(ids), -(-len(kept_indices) // 4)), np.uint8)
        for rows, block in blocks:
            packed[rows] = Calls(block, len(names)).take(kept_indices).packed

    counted_alleles, other_alleles = alleles or (["1"] * len(ids), ["2"] * len(ids))
    variants = Variants(ids, chromosomes, parse_positions(snp, positions), counted_alleles, other_alleles)
    metadata = {
        name: MetadataColumn(texts).take(kept_indices)
        for name, texts in (("population", populations), ("sex", sexes))
        if len(set(texts)) > 1
    }
    note = messages.IGNORED_SAMPLES(items=ignored_names, path=ind.path)
    calls = Calls(packed, len(kept_indices))
    return Cohort(calls, take_rows(names, kept_indices), metadata, variants, [note] if ignored_names else [])


def _check_kept_count(geno: Source, ind: Source, sample_count: int, variant_count: int) -> None:
    check_size(0, variant_count, geno, CONVERSION)
    if not sample_count:
        raise GenotypeFileError(ind, "marks every sample as Ignore")
    if sample_count > (max_samples := min(cohort.MAX_SAMPLES, cohort.MAX_CALLS // variant_count)):
        raise GenotypeFileError(
            geno,
            f"has {sample_count:,} samples, and the limit for {variant_count:,} variants is {max_samples:,}. "
            f"In “{ind.path}”, change the population of the samples that you do not need to Ignore",
        )


def _transpose_samples(blocks: Iterator[tuple[slice, Array]], is_kept: Array, variant_count: int) -> Array:
    """Turn `blocks` with a row for each sample into PLINK's bytes for the samples where `is_kept` is set."""
    byte_count = -(-variant_count // 4)
    # Indexed by (group of four samples, group of four variants, variant in that group).
    packed, kept_count = np.zeros((-(-int(is_kept.sum()) // 4), byte_count, 4), np.uint8), 0
    codes = pack_calls(COPIES_BY_BYTE.reshape(-1, 1)).reshape(256, 4)
    for rows, block in blocks:
        for sample_bytes in block[is_kept[rows]]:
            column, offset = divmod(kept_count, 4)
            packed[column] |= codes.take(sample_bytes, axis=0) << 2 * offset
            kept_count += 1
    return np.ascontiguousarray(packed.reshape(len(packed), -1)[:, :variant_count].T)


def _read_text_blocks(
    geno: Source, snp: Source, ind: Source, variant_count: int, sample_count: int, progress: Progress
) -> Iterator[tuple[slice, Array]]:
    """Yield ranges of variants with their calls as PLINK's bytes."""
    start = 0
    with open_genotype_file(geno) as stream:
        lines = filter(None, map(bytes.strip, stream))
        while (block := list(islice(lines, BLOCK_CALLS // sample_count + 1))) and start + len(block) <= variant_count:
            progress("Reading the genotypes", start / variant_count)
            for number, line in enumerate(block, start + 1):
                if len(line) != sample_count:
                    raise GenotypeFileError(
                        geno,
                        f"has {len(line):,} calls on line {number:,}, but “{ind.path}” has {sample_count:,} samples",
                    )
            copies = np.frombuffer(b"".join(block).translate(COPIES_BY_DIGIT), np.uint8).reshape(-1, sample_count)
            if len(invalid := np.flatnonzero(copies.max(axis=1) == INVALID_CALL)):
                raise GenotypeFileError(geno, f"has a call on line {start + invalid[0] + 1:,} that is not 0, 1, 2 or 9")
            yield slice(start, start + len(block)), pack_calls(copies)
            start += len(block)
    if block or start < variant_count:
        comparison = "more" if block else "fewer"
        raise GenotypeFileError(geno, f"has {comparison} lines than the {variant_count:,} variants in “{snp.path}”")
