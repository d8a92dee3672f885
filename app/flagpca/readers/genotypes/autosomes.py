"""Decides which chromosomes are autosomes.

PLINK and EIGENSOFT write X, Y, XY and MT as the four numbers after a species' last autosome. So chromosome 23 is X in a
human file and an autosome in a sheep's.
"""

import re
from collections import Counter

import numpy as np

from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.messages import genotypes as messages
from flagpca.messages.message import Message
from flagpca.readers.genotypes.cohort import Cohort
from flagpca.recipe.questions import Answer, Question

NON_AUTOSOME_NAME = re.compile(r"(X|Y|XY|PAR[12]|MT?|W|Z)(_.*)?|NC_0+(23|24|12920)\.\d+")
HUMAN_AUTOSOME_COUNT, CODE_COUNT = 22, 4
EIGENSOFT_CODES = {90, 91}  # MT and XY
SPECIES_BY_AUTOSOME_COUNT = {18: "pigs", 19: "mice", 22: "humans", 26: "sheep", 29: "cattle", 31: "horses", 38: "dogs"}
# In base pairs. In each of these species, X is over twice as long as the last two autosomes.
MIN_X_LENGTH, MIN_AUTOSOME_LENGTH = 100_000_000, 10_000_000
MAX_HUMAN_X_LENGTH, MAX_HUMAN_22_LENGTH = 157_000_000, 52_000_000


def infer_autosome_count(cohort: Cohort) -> int | None:
    """Return the number of the last autosome, or None if no chromosome number can be a code.

    Raise `Question` if the file does not prove which numbers are codes.
    """
    if cohort.declared_autosome_count:
        return cohort.declared_autosome_count
    lengths, variant_counts = _measure_numbered_chromosomes(cohort)
    highest = max(lengths.keys() - EIGENSOFT_CODES, default=0)
    may_be_human = highest <= HUMAN_AUTOSOME_COUNT + CODE_COUNT
    if may_be_human and (EIGENSOFT_CODES & lengths.keys() or _has_human_x(lengths)):
        return HUMAN_AUTOSOME_COUNT
    is_consecutive = len(lengths) == highest
    if is_consecutive and {"X", "Z"} & set(map(_normalize_name, set(cohort.variants.chromosomes))):
        return None  # the file names its sex chromosome, so it uses no codes
    for autosome_count in SPECIES_BY_AUTOSOME_COUNT:
        if highest <= autosome_count + CODE_COUNT and _has_x_length(lengths, autosome_count + 1):
            raise _build_question(variant_counts, autosome_count, recommends_codes=True)
    if highest <= HUMAN_AUTOSOME_COUNT or not may_be_human:
        return None
    is_coding_likely = cohort.format_has_codes or not is_consecutive
    recommends_codes = is_coding_likely and not _is_autosomal_likely(lengths, variant_counts)
    raise _build_question(variant_counts, HUMAN_AUTOSOME_COUNT, recommends_codes)


def find_non_autosomes(chromosomes: list[str], autosome_count: int | None) -> list[str]:
    """Return the distinct `chromosomes` that are X, Y, MT or the like, or numbered above `autosome_count`.

    Chromosome 0, which holds unplaced variants, is among them unless it is the only one.
    """
    names = list(dict.fromkeys(chromosomes))

    def is_non_autosome(name: str) -> bool:
        if (number := _parse_number(name)) is None:
            return bool(NON_AUTOSOME_NAME.fullmatch(_normalize_name(name)))
        return len(names) > 1 if number == 0 else autosome_count is not None and number > autosome_count

    return list(filter(is_non_autosome, names))


def select_autosomal_variants(chromosomes: list[str], autosome_count: int | None) -> tuple[Array, list[Message]]:
    """Return a mask of the variants on autosomes, and a note that counts any others."""
    excluded = dict.fromkeys(find_non_autosomes(chromosomes, autosome_count))
    is_autosomal = np.array([name not in excluded for name in chromosomes])
    if not is_autosomal.any():
        raise InputError("No variant is on an autosome. To use them anyway, turn that filter off (`--no-autosomes`).")
    note = messages.NON_AUTOSOMAL(count=int((~is_autosomal).sum()), chromosomes=list(excluded))
    return is_autosomal, [note] if excluded else []


def _normalize_name(name: str) -> str:
    return name.upper().removeprefix("CHR")


def _parse_number(name: str) -> int | None:
    text = _normalize_name(name)
    return int(text) if text.isdecimal() and len(text) < 9 else None


def _measure_numbered_chromosomes(cohort: Cohort) -> tuple[dict[int, int], Counter[int]]:
    """Return the largest position and the variant count of each chromosome that has a positive number."""
    chromosomes, last_positions = cohort.variants.chromosomes, dict[str, int]()
    for name, position in zip(chromosomes, cohort.variants.positions, strict=True):
        if position > last_positions.get(name, 0):
            last_positions[name] = position
    lengths, variant_counts = dict[int, int](), Counter[int]()
    for name, variant_count in Counter(chromosomes).items():
        if number := _parse_number(name):
            lengths[number] = max(lengths.get(number, 0), last_positions.get(name, 0))
            variant_counts[number] += variant_count
    return lengths, variant_counts


def _has_x_length(lengths: dict[int, int], number: int) -> bool:
    preceding_length = max(lengths.get(number - 1, 0), lengths.get(number - 2, 0))
    return preceding_length > 0 and lengths.get(number, 0) > max(MIN_X_LENGTH, 2 * preceding_length)


def _has_human_x(lengths: dict[int, int]) -> bool:
    return _has_x_length(lengths, 23) and lengths[23] < MAX_HUMAN_X_LENGTH and lengths.get(22, 0) < MAX_HUMAN_22_LENGTH


def _is_autosomal_likely(lengths: dict[int, int], variant_counts: Counter[int]) -> bool:
    """Return whether chromosomes 23 and above look unlike the human X, Y, XY and MT. This is evidence, not proof."""
    if min(lengths) > HUMAN_AUTOSOME_COUNT:
        return True  # the other reading leaves no variant
    is_too_short_for_x = MIN_AUTOSOME_LENGTH < lengths.get(23, 0) < MIN_X_LENGTH
    # XY and MT have far fewer variants than an autosome.
    is_as_dense = 0 < variant_counts[22] <= 2 * min(variant_counts[number] for number in (23, 24, 25))
    return is_too_short_for_x or is_as_dense


def _build_question(variant_counts: Counter[int], autosome_count: int, recommends_codes: bool) -> Question:
    numbers = sorted(number for number in variant_counts if number > autosome_count)
    variant_count = sum(variant_counts[number] for number in numbers)
    answers = [
        Answer(
            messages.AUTOSOME_COUNT(count=numbers[-1]),
            "autosome-count",
            str(numbers[-1]),
            messages.KEEPS_VARIANTS(count=variant_count),
        ),
        Answer(
            messages.SPECIES_AUTOSOME_COUNT(count=autosome_count, species=SPECIES_BY_AUTOSOME_COUNT[autosome_count]),
            "autosome-count",
            str(autosome_count),
            messages.EXCLUDES_VARIANTS(count=variant_count),
        ),
    ]
    message = messages.ARE_AUTOSOMAL(numbers=numbers, count=len(numbers))
    return Question(message, *(reversed(answers) if recommends_codes else answers))
