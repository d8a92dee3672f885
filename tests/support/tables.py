"""One small table, and encoders for each file format."""

import csv
import io

import numpy as np
from odf import opendocument, table, text
from openpyxl import Workbook

from flagpca.analysis.upload import Upload
from flagpca.readers.sources import Source
from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import Recipe

HEADER = ["town", "side", "length", "width", "mass", "slope"]
LABELS = ["Århus", "Cádiz", "NA", "Gent", "Nice", "Bern", "Köln"]
NUMBERS = (np.random.default_rng(3).normal(size=(7, 4)) * [3, 0.4, 300, 2] + [14, 2, 1700, 0]).round(2)
ROWS = [[label, ["north", "south"][index % 2], *NUMBERS[index].tolist()] for index, label in enumerate(LABELS)]


def analyse(content, name="table.csv", recipe=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return Upload([Source.from_bytes(name, content)]).analyse(recipe or Recipe.from_keys(options))


def format_csv(rows, separator=",", format_float=str):
    file = io.StringIO()
    cells = ([format_float(cell) if isinstance(cell, float) else cell for cell in row] for row in rows)
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(cells)
    return file.getvalue()


def create_labelled_csv(labels):
    values = np.random.default_rng(0).normal(size=(len(labels), 2)).round(2)
    return format_csv([["name", "length", "width"], *zip(labels, *values.T.tolist(), strict=True)])


def encode_xlsx(rows, cover=(["Read me: the data is on the next sheet"],)):
    book, file = Workbook(), io.BytesIO()
    for row in cover:
        book.active.append(row)
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def encode_ods(rows):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            kind = {"valuetype": "float", "value": value} if isinstance(value, float) else {"valuetype": "string"}
            line.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


def get_recommendations(content, name="table.csv", **options):
    """Return the recommended answer to each open question, as command-line options."""
    try:
        analyse(content, name, **options)
    except Question as error:
        return [question.recommended.arguments for question in error.questions]
    return []
