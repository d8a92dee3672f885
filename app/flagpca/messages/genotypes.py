"""Templates for the notes and questions about reading genotype files."""

from flagpca.messages.message import Template

WHICH_FILE_SET = Template(
    "genotypes.which_file_set", "There are {count:,} sets of genotypes. Which one should be read?"
)

ARE_AUTOSOMAL = Template(
    "genotypes.are_autosomal",
    "Is chromosome {numbers:list} autosomal? PLINK writes X, Y, XY and MT as the numbers after the last autosome.",
    "Are chromosomes {numbers:list} autosomal? PLINK writes X, Y, XY and MT as the numbers after the last autosome.",
)
AUTOSOME_COUNT = Template("genotypes.autosome_count", "{count} autosomes")
SPECIES_AUTOSOME_COUNT = Template("genotypes.species_autosome_count", "{count} autosomes, as in {species}")
KEEPS_VARIANTS = Template("genotypes.keeps_variants", "keeps {count:,} variant", "keeps {count:,} variants")
EXCLUDES_VARIANTS = Template(
    "genotypes.excludes_variants", "leaves out {count:,} variant", "leaves out {count:,} variants"
)

NON_AUTOSOMAL = Template(
    "genotypes.non_autosomal",
    "Left out {count:,} variant on no autosome: those on {chromosomes:list}.",
    "Left out {count:,} variants on no autosome: those on {chromosomes:list}.",
)
NEGATIVE_POSITION = Template(
    "genotypes.negative_position",
    "Left out {count:,} variant with a negative position.",
    "Left out {count:,} variants with a negative position.",
)
MULTIALLELIC = Template(
    "genotypes.multiallelic",
    "Left out {count:,} variant with more than two alleles.",
    "Left out {count:,} variants with more than two alleles.",
)
NO_GT_FIELD = Template(
    "genotypes.no_gt_field",
    "Left out {count:,} variant with no GT field.",
    "Left out {count:,} variants with no GT field.",
)
IGNORED_SAMPLES = Template(
    "genotypes.ignored_samples",
    "Left out {count:,} sample marked Ignore in “{path}”: {items}.",
    "Left out {count:,} samples marked Ignore in “{path}”: {items}.",
)
NO_POSITIONS = Template(
    "genotypes.no_positions",
    "A .raw file does not say where its variants lie, so any on the sex chromosomes are still there.",
)
