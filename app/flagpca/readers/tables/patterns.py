"""Patterns for headings and labels. Each is matched against the whole text of a cell."""

import re

MAX_MATCHED_NAMES = 500


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def match_majority(pattern: re.Pattern[str], names: list[str], share: float = 0.7) -> bool:
    """Return whether `pattern` matches at least `share` of an even sample of `names`."""
    names = names[:: len(names) // MAX_MATCHED_NAMES + 1]
    return bool(names) and sum(pattern.fullmatch(name) is not None for name in names) >= share * len(names)


_SUFFIX = r"s?([ _.-]?(id|name|symbol|no\.?|number)s?)?"
_SAMPLES = rf"(sample|subject|patient|individual|participant|specimen|mouse|animal|country|site|plot|student){_SUFFIX}"
_FEATURES = (
    r"(#? ?(otu|asv|feature) ?id|(ens|ensembl[ _.]?|entrez[ _.]?|hgnc[ _.]?)?(gene|symbol)|probe.?(set|id)|id_ref"
    r"|transcript|mirna|otu|asv|metabolite|analyte|compound|protein|peptide|lipid|peak|taxon|taxa|taxonomy|feature"
    rf"|variable|parameter|indicator|element|marker|snp){_SUFFIX}"
)
_AXIS = r"(wave ?(length|number)s?|wl|lambda|λ|nm|cm.?[-⁻][1¹]|(raman|chemical).?shift|ppm|m/?z)([\W_].*)?"

# The heading of a column of names.
SAMPLES = _compile(_SAMPLES)
FEATURES = _compile(_FEATURES)
SPECTRAL_AXIS = _compile(_AXIS)
NAMES_ROWS = _compile(f"{_SAMPLES}|{_FEATURES}|{_AXIS}|(name|label|id){_SUFFIX}")
TIME = _compile(r".*(time|year|date|day|month|week|hour|min|sec|age|depth|dose|step|index|temp).*|t")

# The names of rows or columns.
_TRANSCRIPTS = r"ENS[A-Z]*[GTP]\d{6,}.*|[NX][MR]_\d{6,}.*|AT[1-5MC]G\d{5}.*|FBgn\d+|WBGene\d+|[a-z]{3}-(mir|let)-.*"
TRANSCRIPT_ID = _compile(_TRANSCRIPTS)
FEATURE_ID = _compile(
    rf"{_TRANSCRIPTS}|\d+(_\w)?_at|ILMN_\d+|cg\d{{8}}|HMDB\d+|(?-i:rs)\d{{4,}}|[kd]__.*|[ACGT]{{50,}}"
    r"|(z?otu|asv|gene|metabolite|transcript)[ _.-]?\d+"
)
UNIPROT_ID = re.compile(r"(sp\||tr\|)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})([-;|].*)?")
GENE_SYMBOL = re.compile(r"[A-Z][A-Za-z]{1,6}\d{1,3}[A-Za-z]?\d?|[0-9a-f]{32}")  # or the hash of a sequence
SAMPLE_ID = _compile(r"(GSM|[SED]RR|SAMN)\d+.*|TCGA[-.].*|.*\.(bam|sam|cel|mzx?ml|fastq|spc|results)(\.gz)?")
SAMPLE_NAME = _compile(r"(sample|patient|subject|spectrum|mouse|specimen)[ _.-]?(\d+[a-z]?|[a-z])|.+[ _.-]rep[ _.]?\d+")
NUMBERED_NAME = re.compile(r"(\D.*?)[ _.-]?\d+")
VARIABLE_STEM = _compile(
    r"[vxqfmty]|var(iable)?|item|pc|dim|feat(ure)?|col(umn)?|band|pixel|gene|marker|snp|test|trait|exam|day|week|month"
    r"|year|hour|time|sp(ecies)?|otu|asv"
)
WITH_UNIT = re.compile(r".+\S ?[(\[]([^)\]]*[/%°][^)\]]*|[kcmµμn]?[mgls])[)\]]")
FEATURE_ANNOTATION = _compile(
    r"chr(om(osome)?)?|start|end|stop|strand|(gene|eff(ective)?)?[ _.]?length"
    rf"|(row )?(m/?z|rt|retention.?time|mass)(\W.*|med)?|{_AXIS}"
    r"|(row|entrez|gene|tax|feature)[ _.]?(gene)?[ _.]?id|entrez|gc([ _.]?content)?|gweight|confidence"
    r"|(adj\.)?[pq][ _.-]?val(ue)?|padj|fdr|log2?[ _.]?(fc|fold[ _.]?change|cpm)|basemean|lfcse|stat|logfc|aveexpr"
)
UNIT = _compile(
    r"units?|[(\[].*[)\]]|.*[/%°‰$€£²³].*|[kcmµμnpd]?(m|g|l|s|mol|pa|hz|v|w|j)|pp[mbt]|years?|days?|min|h|count"
    r"|continuous|discrete|numeric|integer|float"
)
_TOTALS = (
    r"(.*[\W_])?((grand|sub)?-?totals?|sum|mean|average|avg|summe|(ins)?gesamt|mittelwert|moyenne|totale|totaal|somme"
    r"|suma)([\W_].*)?|all|overall|world|[σμ]"
)
TOTAL = _compile(_TOTALS)
SUMMARY = _compile(
    rf"{_TOTALS}|median|variance|var|std?\.? ?dev\.?|standard (deviation|error)"
    r"|s\.?d\.?|s\.?e\.?m?|std|n|count|min(imum)?|max(imum)?|[257][05]%|range|cv.?"
)
TALLY = re.compile(r"__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)")  # as HTSeq and STAR write them

# The headings of columns that hold numbers, but no measurements.
ID = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|identifier)|id[ _.-].*|date|timestamp|unnamed: 0|\.\.\.1|row ?names?|zip|accession"
    r"|(zip|post|bar|.*[ _.](?<!of ))?code(_\d+)?)|.*[a-z](ID|Id)"
)
COUNTER = _compile(
    r"#|nr\.?|idx|obs|(row|sample|subject|case|patient|participant|record|student|serial|customer|respondent|specimen"
    r"|individual|mouse|animal|probe)([ _.]?(no\.?|nr\.?|num|number|code|#))?"
)
COUNTER_OR_QUANTITY = _compile(r"no\.?|number|index")
QUANTITY = _compile(r"(.*[ _.])?(age|dose|hours|years|days|weeks|months|minutes|count|size|level|score)s?([ _.(].*)?")
_CLASSES = r"class|target|label|group|species|type|category|cluster|variety|cultivar|diagnosis|klasse|gruppe|groupe"
CLASS = _compile(rf"({_CLASSES}|classe|grupo|batch)([ _.]?(id|code|no\.?|label))?|!Sample_(source_name|charact).*")
POSSIBLE_CLASS = _compile(
    r"(.*[ _.]|(?-i:.*[a-z](?=[A-Z])))(class|group|type|category|segment)"
    r"|outcome|treatment|condition|block|replicate|site|region|segment|sex|gender"
)
SAMPLE_ANNOTATION = _compile(rf"{CLASS.pattern}|{POSSIBLE_CLASS.pattern}|age|bmi|time|day|dose|rin|(run )?order")
YEAR = _compile(r"year|yr|jahr|ann[ée]e|a[ñn]n?o")
CALENDAR = _compile(r"month|quarter|week|day|monat|mois|mes")
COORDINATE = _compile(r"lat(itude)?|lon(g(itude)?)?|lng|easting|northing")
POSSIBLE_COORDINATE = _compile(rf"(.*[\W_]|(?-i:.*[a-z](?=[A-Z])))?({COORDINATE.pattern})([\W_].*)?")

# The headings of a long table.
VARIABLE_NAMES = _compile(rf"{_FEATURES}|{_AXIS}|(key|measure|metric|trait|item|question|attribute|series){_SUFFIX}")
VALUES = _compile(r"(obs_)?values?|result|wert|valeur|measurement|concentration|abundance|expression|intensity")
