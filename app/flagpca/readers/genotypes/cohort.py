"""The records that every genotype format is read into, the size limits, and shared parsing functions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from shlex import quote
from typing import IO, NamedTuple

from flagpca.errors import InputError
from flagpca.maths.calls import Calls
from flagpca.messages.message import Message
from flagpca.readers.sources import ARCHIVE_ERRORS, Source
from flagpca.samples.samples import MetadataColumn

MAX_CALLS, MAX_SAMPLES, MAX_VARIANTS = 1_000_000_000, 20_000, 2_000_000


class Variants(NamedTuple):
    names: list[str]
    chromosomes: list[str]  # empty where the format has none
    positions: list[int]
    counted_alleles: list[str]  # the allele whose copies the calls count
    other_alleles: list[str]


class Cohort(NamedTuple):
    calls: Calls
    labels: list[str]
    facts: dict[str, MetadataColumn]
    variants: Variants
    notes: list[Message]
    format_has_codes: bool = True  # whether the format's writers give X, Y, XY and MT as numbers
    declared_autosome_count: int | None = None


class GenotypeFileError(InputError):
    def __init__(self, source: Source, problem: str, command: str = ""):
        super().__init__(f"“{source.path}” {problem}{f': {command}' if command else '.'}")


def check_size(
    sample_count: int, variant_count: float, source: Source, plink_input: str, call_count: float = 0
) -> None:
    """Raise GenotypeFileError if a count exceeds its limit. `plink_input` is the plink2 command that reads `source`."""
    if (
        sample_count > MAX_SAMPLES
        or variant_count > MAX_VARIANTS
        or max(sample_count * variant_count, call_count) > MAX_CALLS
    ):
        raise GenotypeFileError(
            source,
            f"is past the limit of {MAX_CALLS // 10**6:,} million calls, {MAX_SAMPLES:,} samples or "
            f"{MAX_VARIANTS:,} variants. This does the same job",
            f"{plink_input} --autosome --max-alleles 2 --maf 0.01 --pca 10 approx --out pca",
        )


def format_plink_command(option: str, source: Source, suffix: str = "") -> str:
    return f"plink2 {option} {quote(source.path.rpartition('/')[2].removesuffix(suffix))}"


@contextmanager
def open_genotype_file(source: Source) -> Iterator[IO[bytes]]:
    """Open `source`. An I/O or decompression error in the `with` block becomes a GenotypeFileError."""
    try:
        with source.open() as stream:
            yield stream
    except GenotypeFileError:
        raise
    except ARCHIVE_ERRORS:
        raise GenotypeFileError(source, "is damaged or cut short") from None


def read_columns(source: Source, column_counts: Sequence[int]) -> list[list[str]]:
    """Return the columns of `source`. Its lines must all have the same number of fields, one of `column_counts`."""
    text = source.read_all().decode("utf-8-sig", errors="replace")
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip() and line[0] != "#"]
    if not lines:
        raise GenotypeFileError(source, "is empty")
    first_count = len(lines[0][1].split())
    expected_count = min(column_counts, key=lambda count: abs(count - first_count))
    for number, line in lines:
        if (count := len(line.split())) != expected_count:
            raise GenotypeFileError(source, f"has {count} columns on line {number:,}, and needs {expected_count}")
    fields = " ".join(line for _, line in lines).split()
    return [fields[index::expected_count] for index in range(expected_count)]


def parse_positions(source: Source, texts: list[str]) -> list[int]:
    try:
        return list(map(int, map(float, texts)))
    except ValueError, OverflowError:
        raise GenotypeFileError(source, "has a position that is not a number") from None
