"""Templates for the notes and questions of the analysis pipeline and of the selection of files."""

from flagpca.messages.message import Template

WHICH_TABLE = Template("analysis.which_table", "There are {count:,} files that could be the table. Which one is it?")
UNREAD_FILES = Template("analysis.unread_files", "Only “{path}” was read, and not: {items:quoted}.")
UNUSED_SHEET = Template("analysis.unused_sheet", "“{path}” was not used. {reason}")
VARIABLES = Template("analysis.variables", "Variables: {items}.")

# Selection of samples
DROPPED_SAMPLES = Template(
    "analysis.dropped_samples", "Left out {count:,} sample: {items}.", "Left out {count:,} samples: {items}."
)
PROJECTED_SAMPLES = Template(
    "analysis.projected_samples",
    "Projected {count:,} sample, without fitting: {items}.",
    "Projected {count:,} samples, without fitting: {items}.",
)
MISSING_SUPPLEMENTARY = Template(
    "analysis.missing_supplementary", "The correlations of “{name}” leave out where it has no number: {items}."
)

# Preprocessing of tables
CONSTANT_VARIABLES = Template(
    "analysis.constant_variables",
    "Left out {count:,} variable, as there is no variance: {items:quoted}.",
    "Left out {count:,} variables, as there is no variance: {items:quoted}.",
)
IMPUTED_VALUES = Template(
    "analysis.imputed_values",
    "Filled {count:,} missing value with the variable’s mean, in: {items}.",
    "Filled {count:,} missing values with the variable’s mean, in: {items}.",
)

# Artefacts
FOLLOWS_DEPTH = Template(
    "analysis.follows_depth",
    "PC1 mostly follows each sample’s total (r = {correlation}), so it measures size or depth. "
    "If that is not the point, divide each sample by its total (`--normalize`).",
)
FOLLOWS_LEVEL = Template(
    "analysis.follows_level",
    "PC1 mostly follows each sample’s total (r = {correlation}), so it measures the overall level.",
)
FOLLOWS_MISSINGNESS = Template(
    "analysis.follows_missingness",
    "PC1 mostly follows each sample’s share of gaps (r = {correlation}), so it may come from filling them. "
    "Try projecting the samples that have most.",
)

# Genotypes
SPARSE_SAMPLES = Template("analysis.sparse_samples", "These lack most of their calls, and so are projected: {items}.")
EMPTY_SAMPLES = Template(
    "analysis.empty_samples", "These have no calls at all, so their place at the centre says nothing: {items}."
)
RARE_VARIANTS = Template(
    "analysis.rare_variants",
    "Left out {count:,} variant with a minor allele frequency below {percent:g}% in the fitted samples.",
    "Left out {count:,} variants with a minor allele frequency below {percent:g}% in the fitted samples.",
)
MONOMORPHIC_VARIANTS = Template(
    "analysis.monomorphic_variants",
    "Left out {count:,} variant with only one allele in the fitted samples.",
    "Left out {count:,} variants with only one allele in the fitted samples.",
)
USED_VARIANTS = Template(
    "analysis.used_variants",
    "Used {count:,} variant, and filled {calls} ({share:.1%}) with the mean.",
    "Used {count:,} variants, and filled {calls} ({share:.1%}) with the mean.",
)
MISSING_CALLS = Template("analysis.missing_calls", "{count:,} missing call", "{count:,} missing calls")
NOT_CONVERGED = Template(
    "analysis.not_converged", "The last components are so alike in variance that they were found only roughly."
)
