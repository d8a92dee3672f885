"""The layout and the usual preparation of the tables that known programs write."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from flagpca.errors import InputError
from flagpca.readers.tables.cells import CELL_BREAK, Cells

MAX_SIGNATURE_ROWS, MAX_SIGNATURE_CHARACTERS = 300, 20_000
NO_PROFILE = "none"


class Profile(NamedTuple):
    """The patterns are matched against rows whose cells are joined by tabs."""

    title: str
    signature: str = ""  # starts a row
    first_row: str = ""  # starts the first row of the table, if the signature does not
    last_header_row: str = ""  # starts the last row above the data, if the first row does not
    defaults: Mapping[str, Any] = {}  # fields of the recipe
    sample_headings: tuple[str, ...] = ()  # the first pattern that two headings match selects the samples
    metadata_headings: str = ""  # columns of the file that hold no measurements
    exclusion_headings: str = ""  # columns in which a + excludes a feature
    refusal: str = ""


_FEATURES_IN_ROWS = {"transpose": True}
_INTENSITIES = _FEATURES_IN_ROWS | {"missing": ("0",), "fill": True, "log": True, "standardize": False}
_SAMPLES_IN_ROWS = {"transpose": False, "pivot": (), "skip": 0, "decimal": "point"}
_ONE_SAMPLE = "This is one sample. PCA needs a table that joins several, with a column for each sample: {}."
_TXIMPORT = _ONE_SAMPLE.format("tximport makes one from the files of all samples")

PROFILES = {
    "geo": Profile(
        "a GEO series matrix",
        r"!series_matrix_table_begin",
        first_row=r"!Sample_|ID_REF\t",
        last_header_row=r"ID_REF\t",
        defaults=_FEATURES_IN_ROWS,
    ),
    "gct": Profile("a GCT file", r"#1\.[23]\s*$", first_row=r"(?i:name|id)\t", defaults=_FEATURES_IN_ROWS),
    "featurecounts": Profile(
        "a featureCounts table",
        r"Geneid\tChr\tStart\tEnd\tStrand\tLength\t",
        defaults=_FEATURES_IN_ROWS,
        metadata_headings=r"Chr|Start|End|Strand|Length",
    ),
    "qiime": Profile("a QIIME feature table", r"#(OTU|ASV|Feature) ?ID\t", defaults=_FEATURES_IN_ROWS),
    "star": Profile(
        "STAR’s gene counts",
        r"N_unmapped\t(\d+)\t\1\t\1\s*$",
        refusal=_ONE_SAMPLE.format("take the count column that matches the library’s strand from each file"),
    ),
    "salmon": Profile("salmon’s quantification", r"Name\tLength\tEffectiveLength\tTPM\tNumReads", refusal=_TXIMPORT),
    "kallisto": Profile("kallisto’s abundances", r"target_id\tlength\teff_length\test_counts\ttpm", refusal=_TXIMPORT),
    "rsem": Profile("RSEM’s results", r"\w+\t\S+\tlength\teffective_length\texpected_count\tTPM", refusal=_TXIMPORT),
    "tximport": Profile(
        "merged estimates of salmon, kallisto or RSEM",
        r"gene_id\t(gene_name|transcript_id\(s\))\t|tx\tgene_id\t",
        defaults=_FEATURES_IN_ROWS,
    ),
    "maxquant": Profile(
        "MaxQuant’s protein groups",
        r"Protein IDs\t.*\t(LFQ intensity|Reporter intensity|Intensity|iBAQ) ",
        defaults=_INTENSITIES,
        sample_headings=(r"LFQ intensity .+", r"Reporter intensity corrected .+", r"Intensity .+", r"iBAQ .+"),
        exclusion_headings=r"Reverse|(Potential c|C)ontaminant|Only identified by site",
    ),
    "diann": Profile(
        "a DIA-NN matrix",
        r"Protein\.Group\t(Protein\.(Ids|Names)|Genes)\t|Genes\tN\.Sequences\t",
        defaults=_INTENSITIES,
        metadata_headings=r"(Protein|Precursor|First|N|Stripped|Modified)(\.[A-Z][a-z]+)+|Genes|Proteotypic",
    ),
    "qualtrics": Profile(
        "a Qualtrics export",
        r"Start ?Date\t(.*\t)?Response ?I[dD](\t|$)",
        defaults={"transpose": False, "pivot": ()},
        metadata_headings=(
            r"(Start|End|Recorded) ?Date|Status|Response Type|IP ?Address|Progress|Duration.*|Finished|Recipient.*"
            r"|External.*Reference|Location ?(Lat|Long)itude|Distribution ?Channel|User ?Language|Q_[A-Za-z]\w+|SC\d+"
            r"|.*_(First Click|Last Click|Page Submit|Click Count|TEXT)|.*_DO(_.*)?"
        ),
    ),
    "arff": Profile("an ARFF file", defaults=_SAMPLES_IN_ROWS | {"header_rows": 1}),
    "npy": Profile("a NumPy array", defaults=_SAMPLES_IN_ROWS | {"header_rows": 0}),
}


def find_profile(cells: Cells, requested: str | None) -> str | None:
    """Return the name of the profile of `cells`. `requested` is the recipe's `profile`."""
    if requested == NO_PROFILE:
        return None
    rows = _get_opening_rows(cells)
    matching = (
        name
        for name, profile in PROFILES.items()
        if profile.signature and any(map(re.compile(profile.signature).match, rows))
    )
    name = cells.profile or next(matching, None)
    if requested not in (None, name):
        raise InputError(f"`--profile` must be {NO_PROFILE}{f' or {name}' if name else ''} here, but is “{requested}”.")
    if name and PROFILES[name].refusal:
        raise InputError(f"The file holds {PROFILES[name].title}. {PROFILES[name].refusal}")
    return name


def find_header_range(cells: Cells, profile: Profile) -> tuple[int, int] | None:
    """Return the numbers in the file of the first and the last row above the data, if `profile` gives them."""
    first_row = profile.first_row or profile.signature
    rows = _get_opening_rows(cells)
    matches = [
        [re.match(pattern, row) is not None for row in rows]
        for pattern in (first_row, profile.last_header_row or first_row)
    ]
    if not first_row or not all(map(any, matches)):
        return None
    first, last = cells.row_numbers[np.argmax(matches, axis=1)].tolist()
    return first, last


def _get_opening_rows(cells: Cells) -> list[str]:
    return [line[:MAX_SIGNATURE_CHARACTERS].replace(CELL_BREAK, "\t") for line in cells.lines[:MAX_SIGNATURE_ROWS]]
