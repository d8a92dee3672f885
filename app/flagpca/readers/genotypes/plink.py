"""PLINK's binary files (.bed, .bim and .fam), and its table of counts (.raw)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.calls import MISSING_CALL, Calls, pack_calls
from flagpca.messages import genotypes as messages
from flagpca.readers.genotypes.cohort import (
    Cohort,
    GenotypeFileError,
    Variants,
    check_size,
    format_plink_command,
    open_genotype_file,
    parse_positions,
    read_columns,
)
from flagpca.readers.sources import Progress, Source
from flagpca.samples.samples import MetadataColumn, take_rows

MAGIC = b"\x6c\x1b\x01"
INVALID_CALL = 255
COPIES_BY_DIGIT = bytes(
    dict(zip(b"0129", (0, 1, 2, MISSING_CALL), strict=True)).get(byte, INVALID_CALL) for byte in range(256)
)
FAM_COLUMN_COUNTS = range(6, 1000)  # like plink2, ignore further phenotypes
BLOCK_BYTES = 1 << 21


def read_bed(bed: Source, bim: Source, fam: Source, progress: Progress) -> Cohort:
    command = format_plink_command("--bfile", bed, bed.suffix)
    check_size(0, 0, bed, command, call_count=4 * (bed.size or 0) - 8e6)  # a lower bound, before any file is read
    families, names, _, _, sexes, phenotypes, *_ = read_columns(fam, FAM_COLUMN_COUNTS)
    chromosomes, ids, *_, position_texts, counted_alleles, other_alleles = read_columns(bim, (5, 6))
    check_size(len(names), len(ids), bed, command)
    with open_genotype_file(bed) as stream:
        if (start := stream.read(3)) != MAGIC:
            if start == b"\x6c\x1b\0":
                raise GenotypeFileError(bed, "is in an old layout. Rewrite it", f"{command} --make-bed")
            raise GenotypeFileError(bed, "is no PLINK file")
    packed = np.empty((len(ids), -(-len(names) // 4)), np.uint8)
    for rows, block in read_row_blocks(bed, len(MAGIC), *packed.shape, f"“{fam.path}” and “{bim.path}”", progress):
        packed[rows] = block
    if _has_calls_in_padding(packed, len(names)):
        raise GenotypeFileError(bed, f"has calls for more samples than the {len(names):,} in “{fam.path}”")
    positions, notes = parse_positions(bim, position_texts), []
    if min(positions) < 0:  # PLINK's mark for a variant to exclude
        kept = np.flatnonzero(np.array(positions) >= 0)
        if not len(kept):
            raise GenotypeFileError(bim, "has only negative positions, which mark variants to exclude")
        notes.append(messages.NEGATIVE_POSITION(count=len(ids) - len(kept)))
        packed, positions = packed[kept], [position for position in positions if position >= 0]
        ids, chromosomes, counted_alleles, other_alleles = (
            take_rows(column, kept) for column in (ids, chromosomes, counted_alleles, other_alleles)
        )
    variants = Variants(ids, chromosomes, positions, counted_alleles, other_alleles)
    return Cohort(
        Calls(packed, len(names)), *_build_sample_metadata(families, names, sexes, phenotypes), variants, notes
    )


def _has_calls_in_padding(packed: Array, sample_count: int) -> bool:
    """Return whether the bits after `sample_count` calls vary, as they do if the .fam file lacks a line.

    Writers pad with a constant (PLINK with 0x00, convertf with 0xAA), which swapping alleles may turn into 0xFF.
    """
    used_bits = 2 * (sample_count % 4)
    paddings = set((packed[:, -1] >> used_bits).tolist()) if used_bits else set()
    return len(paddings) > 1 and paddings != {0, 0xFF >> used_bits}


def read_row_blocks(
    source: Source, header_bytes: int, row_count: int, row_bytes: int, companions: str, progress: Progress
) -> Iterator[tuple[slice, Array]]:
    """Yield row slices with their bytes. Raise GenotypeFileError unless there are exactly `row_count` rows."""
    expectation = f"{companions}, whose counts call for {header_bytes + row_count * row_bytes:,} bytes"
    with open_genotype_file(source) as stream:
        stream.read(header_bytes)
        for start in range(0, row_count, step := BLOCK_BYTES // row_bytes + 1):
            progress("Reading the genotypes", start / row_count)
            content = stream.read(size := min(step, row_count - start) * row_bytes)
            if len(content) < size:
                raise GenotypeFileError(source, f"is cut short, or is not the file for {expectation}")
            yield slice(start, start + step), np.frombuffer(content, np.uint8).reshape(-1, row_bytes)
        if stream.read(1):
            raise GenotypeFileError(source, f"is too long for {expectation}")


def read_raw(raw: Source, progress: Progress) -> Cohort:
    """Read the output of PLINK's `--export A`, which has a line for each sample and a column for each variant."""
    sample_rows, packed_columns = list[list[str]](), list[Array]()
    command = "plink2 --bfile THE_FILES_THAT_IT_CAME_FROM"
    with open_genotype_file(raw) as stream:
        headings = stream.readline().decode("utf-8-sig", errors="replace").split()
        if "PHENOTYPE" not in headings[:7]:
            raise GenotypeFileError(raw, "lacks PLINK’s heading PHENOTYPE")
        metadata_count = headings.index("PHENOTYPE") + 1
        variant_headings = headings[metadata_count:]
        check_size(0, len(variant_headings), raw, command, call_count=(raw.size or 0) / 2.2)
        lines = ((number, line) for number, line in enumerate(stream, 2) if line.strip())
        while batch := list(islice(lines, 4)):  # four samples share a byte
            progress(f"Reading sample {len(sample_rows) + 1:,}", stream.tell() / raw.size if raw.size else None)
            copies = []
            for line_number, line in batch:
                fields = line.split(None, metadata_count)
                copies.append(_parse_raw_calls(raw, line_number, fields[-1], len(variant_headings)))
                sample_rows.append([field.decode(errors="replace") for field in fields[:metadata_count]])
            packed_columns.append(pack_calls(np.transpose(copies)))
            check_size(len(sample_rows), len(variant_headings), raw, command)
    if not sample_rows:
        raise GenotypeFileError(raw, "has no samples")
    columns = {
        heading.lstrip("#"): list(column)
        for heading, column in zip(headings, zip(*sample_rows, strict=True), strict=False)
    }
    families = columns.get("FID", columns["IID"])
    labels, metadata = _build_sample_metadata(families, columns["IID"], columns["SEX"], columns["PHENOTYPE"])
    additive_indices = [index for index, heading in enumerate(variant_headings) if not heading.endswith("_HET")]
    calls = Calls(np.hstack(packed_columns)[additive_indices], len(sample_rows))
    variants = _parse_raw_headings([variant_headings[index] for index in additive_indices])
    return Cohort(calls, labels, metadata, variants, [messages.NO_POSITIONS()])


def _parse_raw_headings(headings: list[str]) -> Variants:
    """Return the variants for `headings` of the form NAME_ALLELE."""
    parts = [heading.rpartition("_") for heading in headings]
    names = [name or allele for name, _, allele in parts]
    return Variants(names, [], [], [allele for _, _, allele in parts], ["0"] * len(names))


def _parse_raw_calls(raw: Source, line_number: int, text: bytes, variant_count: int) -> Array:
    characters = np.frombuffer(text.strip().replace(b"9", b"?").replace(b"NA", b"9"), np.uint8)
    copies = np.frombuffer(characters[::2].tobytes().translate(COPIES_BY_DIGIT), np.uint8)
    if (copies == INVALID_CALL).any() or (characters[1::2] > ord(" ")).any():
        raise GenotypeFileError(raw, f"has a call on line {line_number:,} that is not 0, 1, 2 or NA")
    if len(copies) != variant_count:
        raise GenotypeFileError(
            raw, f"has {len(copies):,} calls on line {line_number:,}, but {variant_count:,} variants in its header"
        )
    return copies


def _build_sample_metadata(
    families: list[str], names: list[str], sexes: list[str], phenotypes: list[str]
) -> tuple[list[str], dict[str, MetadataColumn]]:
    """Return the labels and metadata. The population may be in `families`, or in `phenotypes` as in EIGENSOFT."""
    is_unique = len(set(names)) == len(names)
    labels = names if is_unique else [f"{family}_{name}" for family, name in zip(families, names, strict=True)]
    columns = {"population": families, "phenotype": phenotypes, "sex": sexes}
    if not 1 < len(set(families)) <= len(names) * 0.6:
        is_named = any(text[0].isalpha() and text != "NA" for text in phenotypes)
        columns = {"population" if is_named else "phenotype": phenotypes, "sex": sexes}
    return labels, {name: MetadataColumn.from_tokens(texts) for name, texts in columns.items() if len(set(texts)) > 1}
