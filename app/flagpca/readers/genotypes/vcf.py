"""The Variant Call Format. Only each record's GT is read, a batch of lines at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from gzip import GzipFile
from typing import IO

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.maths.calls import MISSING_CALL, Calls, pack_calls
from flagpca.messages import genotypes as messages
from flagpca.messages.message import Template
from flagpca.readers.genotypes.cohort import (
    Cohort,
    GenotypeFileError,
    Variants,
    check_size,
    format_plink_command,
    open_genotype_file,
    parse_positions,
)
from flagpca.readers.sources import Progress, Source

BATCH_BYTES, FIXED_COLUMNS = 1 << 20, 9
BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
AUTOSOME_DECLARATION = re.compile(rb"##chrSet=<.*autosomePairCt=(\d{1,3})")  # as plink2 writes it
# The token for each byte of a GT: copies of ALT, MISSING_CALL, SEPARATOR, END or INVALID.
SEPARATOR, END, INVALID = 4, 5, 6
TOKEN_BY_BYTE = np.full(256, INVALID, np.uint8)
TOKEN_BY_BYTE[list(b"01./|:\t")] = 0, 1, MISSING_CALL, SEPARATOR, SEPARATOR, END, END


def read_vcf(source: Source, progress: Progress) -> Cohort:
    blocks, fixed_columns, skipped = list[Array](), list[bytes](), Counter[Template]()
    command = format_plink_command("--vcf", source) + ("" if source.size else ".gz")
    with open_genotype_file(source) as stream:
        labels, line_number, metadata = _read_header(source, stream)
        raw_stream = (stream.fileobj or stream) if isinstance(stream, GzipFile) else stream
        start = raw_stream.tell() if source.size else 0
        while lines := stream.readlines(BATCH_BYTES):
            records = list(_parse_records(source, lines, line_number, len(labels), skipped))
            fixed_columns += [columns for _, columns, _ in records]
            blocks += [pack_calls(_decode_calls(source, records, labels))] if records else []
            line_number += len(lines)
            fraction = (raw_stream.tell() - start) / max((source.size or source.stored_size) - start, 1)
            progress(f"Reading variant {len(fixed_columns):,}", min(fraction, 1))
            check_size(
                len(labels), len(fixed_columns) / min(1.3 * fraction, 1), source, command
            )  # with room for a poor estimate
        if raw_stream is not stream:
            _check_bgzip_end(source, raw_stream)
    if not fixed_columns:
        raise GenotypeFileError(source, "has no variant with two alleles and calls")
    fields = b"\t".join(fixed_columns).decode(errors="replace").split("\t")
    chromosomes, positions, ids, other_alleles, counted_alleles = (fields[index::5] for index in range(5))
    variants = Variants(ids, chromosomes, parse_positions(source, positions), counted_alleles, other_alleles)
    notes = [template(count=count) for template, count in skipped.items()]
    declaration = AUTOSOME_DECLARATION.search(metadata)
    return Cohort(
        Calls(np.vstack(blocks), len(labels)),
        labels,
        {},
        variants,
        notes,
        format_has_codes=b"##source=PLINKv1" in metadata,
        declared_autosome_count=int(declaration[1]) if declaration else None,
    )


def _read_header(source: Source, stream: IO[bytes]) -> tuple[list[str], int, bytes]:
    """Return the sample names, the line number of the first record, and the ##source and ##chrSet lines."""
    metadata = b""
    for number, line in enumerate(stream, 2):
        line = line.removeprefix(b"\xef\xbb\xbf")
        if line.startswith(b"#CHROM"):
            if labels := line.decode(errors="replace").rstrip().split("\t")[FIXED_COLUMNS:]:
                return labels, number, metadata
            raise GenotypeFileError(source, "has no samples, or its columns are not separated by tabs")
        if line.startswith((b"##source", b"##chrSet")):
            metadata += line
        if line.strip() and not line.startswith(b"#"):
            break
    raise GenotypeFileError(source, "has no #CHROM line, so it is no whole VCF file")


def _parse_records(
    source: Source, lines: list[bytes], first_line_number: int, sample_count: int, skipped: Counter[Template]
) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each usable line's number, first five columns and calls with GT first. Count other lines in `skipped`."""
    for number, line in enumerate(lines, first_line_number):
        if not (text := line.rstrip()):
            continue
        if (count := text.count(b"\t") + 1) != FIXED_COLUMNS + sample_count:
            raise GenotypeFileError(
                source, f"has {count:,} columns on line {number:,}, but {FIXED_COLUMNS + sample_count:,} in its header"
            )
        *columns, keys, calls = text.split(b"\t", FIXED_COLUMNS)
        if (
            not line.endswith(b"\n")
            and len(last_calls := calls.rsplit(b"\t", 2)) > 1
            and len(last_calls[-1]) < min(len(last_calls[-2]), 3)
        ):
            raise GenotypeFileError(source, f"is cut short, in line {number:,}")
        if b"," in columns[4]:
            skipped[messages.MULTIALLELIC] += 1
        elif b"GT" not in (fields := keys.split(b":")):
            skipped[messages.NO_GT_FIELD] += 1
        else:
            if index := fields.index(b"GT"):  # a sample may leave out its last fields
                calls = b"\t".join([*call.split(b":")[index:], b"."][0] for call in calls.split(b"\t"))
            yield number, b"\t".join(columns[:5]), calls


def _decode_calls(source: Source, records: list[tuple[int, bytes, bytes]], labels: list[str]) -> Array:
    """Return the copies of ALT for `records`. A haploid call counts as homozygous, and a partial call as missing."""
    text = np.frombuffer(b"\t".join([b"", *(calls for *_, calls in records), b"\t\t\t"]), np.uint8)
    count = len(records) * len(labels)
    if len(text) == 4 * count + 4 and (copies := _decode_fixed_width_calls(text[:-4])) is not None:
        return copies.reshape(len(records), -1)
    starts = np.flatnonzero(text == ord("\t"))[:count] + 1
    starts += (
        TOKEN_BY_BYTE.take(text[starts]) == SEPARATOR
    )  # since version 4.4, the first allele may say that it is phased
    first, separator, second, after = (TOKEN_BY_BYTE.take(text[index:].take(starts)) for index in range(4))
    is_haploid = separator == END
    second = np.where(is_haploid, first, second)
    is_bad = (np.maximum(first, second) > MISSING_CALL) | ~(is_haploid | (separator == SEPARATOR) & (after == END))
    if is_bad.any():
        record, sample = divmod(int(is_bad.argmax()), len(labels))
        number, _, calls = records[record]
        call = calls.split(b"\t")[sample].partition(b":")[0][:20].decode(errors="replace")
        location = f"for “{labels[sample]}” on line {number:,}"
        raise GenotypeFileError(source, f"has “{call}” {location}. A call must be one or two of 0, 1 and a dot")
    return np.asarray(np.minimum(first + second, MISSING_CALL).reshape(len(records), -1))


def _decode_fixed_width_calls(text: Array) -> Array | None:
    """Return the copies of ALT if `text` repeats a tab and a diploid GT, as most files with only GT do. Else None."""
    words = text.view("<u4")
    tab, first, separator, second = ((words >> shift).astype(np.uint8) for shift in (0, 8, 16, 24))
    is_valid = (tab == ord("\t")) & ((separator == ord("/")) | (separator == ord("|")))
    for allele in (first, second):
        is_valid &= (allele == ord(".")) | (allele >> 1 == ord("0") >> 1)
    if not is_valid.all():
        return None
    is_missing = np.minimum(first, second) == ord(".")
    return np.asarray((first & 1) + (second & 1) | is_missing * np.uint8(MISSING_CALL))


def _check_bgzip_end(source: Source, raw_stream: IO[bytes]) -> None:
    """Raise GenotypeFileError if a bgzip file lacks its EOF block. gzip accepts truncation between blocks."""
    raw_stream.seek(0)
    if raw_stream.read(14)[12:] == b"BC":
        raw_stream.seek(-len(BGZIP_END), 2)
        if raw_stream.read() != BGZIP_END:
            raise GenotypeFileError(source, "is cut short: it lacks the block that ends every bgzip file")
