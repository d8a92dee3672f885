"""Names the formats that cannot be read, with the way to export a table from each."""

import re

from flagpca.errors import InputError
from flagpca.readers.sources import Source

SIGNATURE_LENGTH = 1024
_TEXT_START = rb"(?is)(\xef\xbb\xbf)?\s*"
_RESAVE = "Open it in Excel or LibreOffice, and save it as xlsx or CSV"
FORMATS = (
    (rb"\$FL[23]", "an SPSS file", "In SPSS, choose File, Export, CSV Data"),
    (rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", "a Stata file", "In Stata, run `export delimited data.csv`"),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", 'In MATLAB, run `writematrix(X, "data.csv")`, or `writetable`'),
    (rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", "In SAS, run `PROC EXPORT` with `DBMS=CSV`"),
    (rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]", "an R data file", 'In R, run `write.csv(x, "data.csv")`'),
    (rb"PAR1[\x00-\x1f]|ARROW1\x00", "a Parquet or Arrow file", 'Read it with pandas, and call `to_csv("data.csv")`'),
    (rb"\x89HDF", "an HDF5 file", "Export the matrix as CSV or .npy"),
    (rb"%PDF-\d", "a PDF document", "Copy the table into a spreadsheet, and save it as xlsx or CSV"),
    (_TEXT_START + rb"<\?xml.*urn:schemas-microsoft-com:office:spreadsheet", "an Excel 2003 XML file", _RESAVE),
    (_TEXT_START + rb"(<[?!].*)?<(!doctype html|html|head|meta|style|body|div|table)[\s>]", "an HTML page", _RESAVE),
)


def check_supported_format(source: Source, first_bytes: bytes) -> None:
    """Raise InputError if `first_bytes` of `source` have the signature of one of `FORMATS`."""
    for signature, title, advice in FORMATS:
        if re.match(signature, first_bytes):
            raise InputError(f"“{source.path}” is {title}, which flagpca cannot read. {advice}.")
