"""Templates for the notes and questions about tables."""

from flagpca.messages.message import Template

# Notes on the file and its layout.
SHEET_READ = Template("tables.sheet_read", "Read the sheet “{sheet}”, and not: {items:quoted}.")
PROFILE_RECOGNISED = Template("tables.profile_recognised", "The file was recognised as {title}.")
ENCODING_USED = Template(
    "tables.encoding_used", "The text was read as {encoding}. If letters look wrong, choose another (`--encoding`)."
)
FIRST_COLUMN_UNNAMED = Template(
    "tables.first_column_unnamed", "The header is one cell short, so the first column has no name."
)
LAST_COLUMN_UNNAMED = Template(
    "tables.last_column_unnamed", "The header is one cell short, so the last column has no name."
)
TITLES_SKIPPED = Template("tables.titles_skipped", "Skipped what stands above the table: {items}.")
HEADER_ROWS = Template("tables.header_rows", "Read as headings, and not as samples: {items}.")
FIRST_ROW_IS_DATA = Template("tables.first_row_is_data", "The first row was read as data, not as a header.")
FIRST_COLUMN_IS_DATA = Template("tables.first_column_is_data", "The first column was read as data, not as a header.")
TRANSPOSED = Template("tables.transposed", "The samples are in columns, as {reason}.")
THOUSANDS_SEPARATOR = Template(
    "tables.thousands_separator", "In “{name}”, the “{mark}” in “{cell}” separates thousands."
)

# Notes on conversions and on the selection.
PIVOTED = Template(
    "tables.pivoted", "The long table was pivoted: each “{name}” is a variable, with values from “{value_name}”."
)
PIVOTED_AND_AVERAGED = Template(
    "tables.pivoted_and_averaged",
    "The long table was pivoted: each “{name}” is a variable, with values from “{value_name}”. Repeated measurements "
    "were averaged.",
)
ANSWERS_ENCODED = Template(
    "tables.answers_encoded", "Answers were numbered in the order of their scale, in: {items:quoted}."
)
CENSORED_REPLACED = Template(
    "tables.censored_replaced",
    "Replaced {count:,} cell beyond a detection limit ({method}).",
    "Replaced {count:,} cells beyond a detection limit ({method}).",
)
LABEL_CHOSEN = Template("tables.label_chosen", "“{name}” names the samples, as {reason}.")
GROUP_CHOSEN = Template("tables.group_chosen", "“{name}” groups the samples, as {reason}.")
ROWS_LEFT_OUT = Template(
    "tables.rows_left_out",
    "Left out {count:,} row, as {reason}: {items}.",
    "Left out {count:,} rows, as {reason}: {items}.",
)
COLUMNS_LEFT_OUT = Template(
    "tables.columns_left_out",
    "Left out {count:,} column, as {reason}: {items:quoted}.",
    "Left out {count:,} columns, as {reason}: {items:quoted}.",
)
COUNTS_DETECTED = Template(
    "tables.counts_detected",
    "This looks like a table of counts or TPM, so by default it gets log counts per million of its {feature_count} "
    "most variable features, not standardised. With dividing and logs both off, it is treated like any other table.",
)

# Notes on a sample sheet and on projected samples.
SHEET_JOINED = Template(
    "tables.sheet_joined",
    "Joined “{file}” by its column “{column}”, for {matched_count:,} of {count:,} sample.",
    "Joined “{file}” by its column “{column}”, for {matched_count:,} of {count:,} samples.",
)
SAMPLES_WITHOUT_ROW = Template(
    "tables.samples_without_row",
    "The sheet has no row for {count:,} name: {items}.",
    "The sheet has no row for {count:,} names: {items}.",
)
ROWS_WITHOUT_SAMPLE = Template(
    "tables.rows_without_sample",
    "No sample has {count:,} name of the sheet: {items}.",
    "No sample has {count:,} names of the sheet: {items}.",
)
NAMES_REPEATED = Template(
    "tables.names_repeated",
    "The sheet repeats {count:,} name, so nothing was taken from it there: {items}.",
    "The sheet repeats {count:,} names, so nothing was taken from it there: {items}.",
)
NAMES_SHARED = Template(
    "tables.names_shared",
    "Several samples share {count:,} name, and so its row of the sheet: {items}.",
    "Several samples share {count:,} names, and so its row of the sheet: {items}.",
)
PROJECTED_TOTALS = Template("tables.projected_totals", "Left out of “{file}”, as it sums up the others: {items}.")
PROJECTED_UNUSED = Template(
    "tables.projected_unused", "Not used from “{file}”, as the fitted table has no such variable: {items:quoted}."
)

# Values of `reason`: why a row or a column is not data.
REQUESTED = Template("tables.requested", "you asked")
INCOMPLETE = Template("tables.incomplete", "values are missing")
SPARSE = Template("tables.sparse", "most values are missing")
NO_NUMBERS = Template("tables.no_numbers", "there are no numbers")
REPEATED_HEADER = Template("tables.repeated_header", "the header is repeated there")
EMPTY = Template("tables.empty", "nothing is written there")
TEXT = Template("tables.text", "there is only text")
MIXED = Template("tables.mixed", "numbers and words are mixed")
IDENTIFIER = Template("tables.identifier", "the numbers only identify the rows")
CLASS_CODE = Template("tables.class_code", "the numbers are codes for classes")
COORDINATE = Template("tables.coordinate", "it is a coordinate")
SUMMARY = Template("tables.summary", "the numbers only sum up the others")
ANNOTATION = Template("tables.annotation", "the variables are described there")
TALLY = Template("tables.tally", "the reads counted there belong to no gene")
FLAGGED = Template("tables.flagged", "it is marked as a decoy, a contaminant or only identified by site")
EXPORT_METADATA = Template("tables.export_metadata", "it is metadata of the export")
NOT_AN_ITEM = Template("tables.not_an_item", "it is no item of the questionnaire")

# Values of `reason`: why the samples are in columns.
FEATURE_IDS = Template("tables.feature_ids", "the rows are named by identifiers of genes or other features")
SAMPLE_IDS = Template("tables.sample_ids", "the columns are named by accessions or files of samples")
SPECTRAL_AXIS = Template("tables.spectral_axis", "the rows follow a spectral axis")
CLASS_ROW = Template("tables.class_row", "a row of classes lies under the headings")
FIRST_HEADING = Template("tables.first_heading", "the first heading is “{heading}”")
SAMPLE_NAMES = Template("tables.sample_names", "the columns are named like samples")
VARIABLE_NAMES = Template("tables.variable_names", "the rows are named like variables")
REPLICATES = Template("tables.replicates", "the rows differ in scale, and the columns are numbered")
SMOOTH_COLUMNS = Template("tables.smooth_columns", "each column is a smooth curve")

# Questions about the layout, each followed by its answers and their effects.
ASK_TABLE = Template(
    "tables.ask_table", "The file holds {count:,} tables, one under the other. Which one should be read?"
)
READ_TABLE = Template("tables.read_table", "read table {number}, “{title}”")
TABLE_ROWS = Template(
    "tables.table_rows", "{count:,} row from row {first_row:,}", "{count:,} rows from row {first_row:,}"
)
READ_ALL_TABLES = Template("tables.read_all_tables", "read all rows as one table")
SAME_COLUMNS = Template("tables.same_columns", "the tables must have the same columns")

ASK_HEADER = Template("tables.ask_header", "Is {position} a header or a sample? It starts “{cells}”.")
IS_HEADER = Template("tables.is_header", "it is a header")
NUMBERS_ARE_NAMES = Template("tables.numbers_are_names", "its numbers name the variables")
IS_SAMPLE = Template("tables.is_sample", "it is a sample")
NUMBERS_ARE_ANALYSED = Template("tables.numbers_are_analysed", "its numbers are analysed")

ASK_TRANSPOSE = Template("tables.ask_transpose", "Are the samples in columns? It seems so, as {reason}.")
COLUMNS_ARE_SAMPLES = Template("tables.columns_are_samples", "each column is a sample")
ROWS_ARE_SAMPLES = Template("tables.rows_are_samples", "each row is a sample")
SAMPLE_LIST = Template("tables.sample_list", "{count:,} samples, {names:short_list}")

ASK_DECIMAL_MARK = Template(
    "tables.ask_decimal_mark", "In column “{name}”, “{cell}” is ambiguous: it could mean {integer} or {decimal}."
)
DECIMAL_POINT = Template("tables.decimal_point", "the decimal mark is a point")
DECIMAL_COMMA = Template("tables.decimal_comma", "the decimal mark is a comma")
CELL_VALUE = Template("tables.cell_value", "{cell} is {value:g}")

ASK_LONG_TABLE = Template(
    "tables.ask_long_table", "Is this a long table, with one measurement of “{name}” in each row?"
)
PIVOT_BY = Template("tables.pivot_by", "make a variable of each “{name}”")
WIDE_SHAPE = Template("tables.wide_shape", "{sample_count:,} samples × {variable_count:,} variables")
WIDE_SHAPE_AVERAGED = Template(
    "tables.wide_shape_averaged", "{sample_count:,} samples × {variable_count:,} variables, with repeats averaged"
)
REPEATS_AVERAGED = Template("tables.repeats_averaged", "with repeats averaged")
SAMPLE_COUNT = Template("tables.sample_count", "{count:,} samples")

# Questions about rows and columns.
ASK_IDENTIFIER = Template(
    "tables.ask_identifier", "Should {names:short_list} be analysed? The numbers seem to identify the samples."
)
ASK_CLASS_CODE = Template(
    "tables.ask_class_code", "Should {names:short_list} be analysed? The numbers seem to be codes for classes."
)
ASK_PERIOD = Template(
    "tables.ask_period", "Should {names:short_list} be analysed? The numbers say when each sample was taken."
)
ASK_COORDINATE = Template(
    "tables.ask_coordinate", "Should {names:short_list} be analysed? The numbers say where each sample was taken."
)
ASK_NOT_AN_ITEM = Template(
    "tables.ask_not_an_item",
    "Should {names:short_list} be analysed? The numbers are not on the scale of the other answers.",
)
ASK_SUMMARY_COLUMNS = Template(
    "tables.ask_summary_columns",
    "Should {names:short_list} be analysed? The numbers are sums or means of other columns.",
)
ASK_SUMMARY_ROWS = Template(
    "tables.ask_summary_rows",
    "Should {names:short_list} be analysed? The numbers seem to be totals or means of other rows.",
)
USE_AS_LABEL = Template("tables.use_as_label", "use as the label")
USE_AS_GROUP = Template("tables.use_as_group", "use as the group")
MAKE_SUPPLEMENTARY = Template("tables.make_supplementary", "make supplementary")
LEAVE_OUT = Template("tables.leave_out", "leave out")
ANALYSE = Template("tables.analyse", "analyse")
FEWER_VARIABLES = Template("tables.fewer_variables", "{count:,} variable fewer", "{count:,} variables fewer")
FEWER_SAMPLES = Template("tables.fewer_samples", "{count:,} sample fewer", "{count:,} samples fewer")
LIKE_OTHER_VARIABLES = Template("tables.like_other_variables", "like any other variable")
LIKE_OTHER_SAMPLES = Template("tables.like_other_samples", "like any other sample")

# Questions about cells.
ASK_LIKERT = Template(
    "tables.ask_likert", "In {names:short_list}, the answers are words on a scale. Should they be coded as numbers?"
)
ENCODE_ANSWERS = Template("tables.encode_answers", "code them")
SCALE_RANGE = Template(
    "tables.scale_range",
    "{count:,} variable, from {low:g} for “{low_word}” to {high:g} for “{high_word}”",
    "{count:,} variables, from {low:g} for “{low_word}” to {high:g} for “{high_word}”",
)
KEEP_TEXT = Template("tables.keep_text", "leave them as text")
TEXT_NOT_ANALYSED = Template("tables.text_not_analysed", "columns of words are not analysed")

ASK_DETECTION_LIMIT = Template(
    "tables.ask_detection_limit",
    "In {names:short_list}, values such as “{cell}” are beyond a detection limit. What replaces them?",
)
USE_HALF_LIMIT = Template("tables.use_half_limit", "use half the limit")
CHANGES_CELLS_BY_LIMIT = Template(
    "tables.changes_cells_by_limit",
    "changes {count:,} cell; an unstated limit is the lowest value",
    "changes {count:,} cells; an unstated limit is the lowest value",
)
USE_ZERO = Template("tables.use_zero", "use zero")
CHANGES_CELLS = Template("tables.changes_cells", "changes {count:,} cell", "changes {count:,} cells")
TREAT_AS_MISSING = Template("tables.treat_as_missing", "treat them as gaps")
EMPTIES_CELLS = Template("tables.empties_cells", "empties {count:,} cell", "empties {count:,} cells")

ASK_MISSING_WORDS = Template(
    "tables.ask_missing_words", "In {names:short_list}, what is meant by {words:short_list} among the numbers?"
)
ASK_MISSING_CODES = Template(
    "tables.ask_missing_codes",
    "In {names:short_list}, {codes:or_list} lies apart from all other values. Is it a code for a gap?",
)
IS_MISSING = Template("tables.is_missing", "it is a gap")
LEAVE_OUT_COLUMNS = Template("tables.leave_out_columns", "leave out {names:short_list}")
KEEPS_SAMPLES = Template("tables.keeps_samples", "keeps every sample")
IS_REAL_VALUE = Template("tables.is_real_value", "it is a real value")
ALL_NUMBERS_ANALYSED = Template("tables.all_numbers_analysed", "every number is analysed")

ASK_FILL = Template(
    "tables.ask_fill",
    "{share:.1%} of the cells are gaps, in {incomplete_count:,} of the {count:,} samples. What should be done?",
)
FILL_WITH_MEANS = Template("tables.fill_with_means", "fill the gaps with means")
LEAVE_OUT_SAMPLES = Template("tables.leave_out_samples", "leave out {count:,} of the samples")
SAMPLES_LEFT = Template("tables.samples_left", "{count:,} sample left", "{count:,} samples left")
REMOVES_MISSING = Template("tables.removes_missing", "removes {count:,} gap", "removes {count:,} gaps")
