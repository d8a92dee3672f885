"""Detects the format of genotype files, and finds the files that form one set."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from flagpca.errors import InputError
from flagpca.messages import common
from flagpca.messages import genotypes as messages
from flagpca.readers.genotypes.cohort import Cohort, GenotypeFileError, format_plink_command
from flagpca.readers.genotypes.eigenstrat import read_eigenstrat
from flagpca.readers.genotypes.plink import read_bed, read_raw
from flagpca.readers.genotypes.vcf import read_vcf
from flagpca.readers.sources import Progress, Source, find_sources
from flagpca.recipe.questions import Answer, Question

FILE_SET_SUFFIXES = ((".bed", ".bim", ".fam"), (".geno", ".snp", ".ind"))
SUFFIX_ALIASES = {
    ".eigenstratgeno": ".geno",
    ".packedancestrymapgeno": ".geno",
    ".tgeno": ".geno",
    ".pedsnp": ".bim",
    ".pedind": ".fam",
}
READERS: dict[str, Callable[..., Cohort]] = {
    ".bed": read_bed,
    ".geno": read_eigenstrat,
    ".vcf": read_vcf,
    ".raw": read_raw,
}
PLINK_OPTION_BY_UNSUPPORTED_SUFFIX = {
    ".pgen": "--pfile",
    ".pvar": "--pfile",
    ".psam": "--pfile",
    ".ped": "--pedmap",
    ".bcf": "--bcf",
}
MAX_SNIFFED_FILES = 10


def find_companion_paths(path: Path) -> list[Path]:
    """Return the files of the set that `path` belongs to, or whose common stem it is. Otherwise return no paths."""
    if not path.name or path.is_dir():
        return []
    stem = Path(str(path).removesuffix(".gz")).with_suffix("")
    for suffixes in FILE_SET_SUFFIXES:
        if path in (paths := _list_set_paths(stem, suffixes)):
            return paths
    if not path.exists():
        for suffixes in FILE_SET_SUFFIXES:
            if paths := _list_set_paths(path, suffixes):
                return paths
    return []


def _list_set_paths(stem: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Return the existing files named `stem` with one of `suffixes` or their aliases, gzipped or not."""
    aliases = [alias for alias, suffix in SUFFIX_ALIASES.items() if suffix in suffixes]
    paths = (Path(f"{stem}{suffix}{gzip}") for suffix in (*suffixes, *aliases) for gzip in ("", ".gz"))
    return [path for path in paths if path.is_file()]


def find_genotype_files(sources: list[Source], selected_name: str | None) -> list[Source]:
    """Return one complete file set from `sources`, in the order of its reader's parameters, or an empty list."""
    candidates = find_sources(selected_name, sources)[:1] if selected_name else sources
    matches = [source for source in candidates if _detect_format(source, sniff=len(candidates) <= MAX_SNIFFED_FILES)]
    if not matches:
        _reject_unsupported_formats(candidates)
        return []
    primaries = [source for source in matches if _detect_format(source) in READERS] or matches[:1]
    if len(primaries) > 1:
        answers = (Answer(common.READ_FILE(path=source.path), "file", source.path) for source in primaries)
        raise Question(messages.WHICH_FILE_SET(count=len(primaries)), *answers)
    suffixes = next((group for group in FILE_SET_SUFFIXES if _detect_format(primaries[0]) in group), None)
    return [_find_companion(primaries[0], suffix, sources) for suffix in suffixes] if suffixes else primaries


def read_genotypes(files: list[Source], progress: Progress) -> Cohort:
    return READERS[_detect_format(files[0])](*files, progress)


def _detect_format(source: Source, sniff: bool = True) -> str:
    """Return the canonical suffix of `source`, or "". With `sniff`, detect VCF and PLINK .raw by their first bytes."""
    suffix = SUFFIX_ALIASES.get(source.suffix, source.suffix)
    if suffix in (".vcf", *FILE_SET_SUFFIXES[0], *FILE_SET_SUFFIXES[1]):
        return suffix
    with suppress(InputError):
        start = source.read(80).removeprefix(b"\xef\xbb\xbf") if sniff else b""
        if start.startswith(b"##fileformat=VCF"):
            return ".vcf"
        if start.split()[1:6] == [b"IID", b"PAT", b"MAT", b"SEX", b"PHENOTYPE"]:
            return ".raw"
    return ""


def _find_companion(primary: Source, suffix: str, sources: list[Source]) -> Source:
    stem = primary.path[: -len(primary.suffix)]
    for source in sources:
        if source.path[: -len(source.suffix) or None] == stem and _detect_format(source, sniff=False) == suffix:
            return source
    raise GenotypeFileError(primary, f"needs “{stem}{suffix}” beside it. Choose the three files together")


def _reject_unsupported_formats(sources: list[Source]) -> None:
    for source in sources:
        if option := PLINK_OPTION_BY_UNSUPPORTED_SUFFIX.get(source.suffix):
            command = format_plink_command(option, source, "" if option == "--bcf" else source.suffix)
            raise GenotypeFileError(
                source, "holds genotypes in a form that is not read here. Convert it", f"{command} --make-bed"
            )
