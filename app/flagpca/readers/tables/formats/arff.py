"""Reads Weka's ARFF format."""

import re
from dataclasses import replace

import numpy as np

from flagpca.errors import InputError
from flagpca.readers.tables.cells import CELL_BREAK, Cells, sanitize_cell
from flagpca.readers.tables.limits import LABEL_MARGIN, check_size
from flagpca.recipe.recipe import Recipe

ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
VALUE = re.compile(r""" *(?:'((?:[^'\\]|\\.)*+)' *|"((?:[^"\\]|\\.)*+)" *|([^,\t]*+))[,\t]\t*""")
NUMERIC_TYPES = ("numeric", "real", "integer")


def is_arff(lines: list[str]) -> bool:
    first = next((line.strip() for line in lines if _has_content(line)), "")
    return first.lower().startswith("@relation")


def read_arff(lines: list[str], recipe: Recipe) -> Cells:
    """Return a header of the attribute names, and a row for each instance."""
    start = next((index for index, line in enumerate(lines) if line.strip().lower() == "@data"), None)
    if start is None:
        raise InputError("The ARFF file has no @data line.")
    attributes = [match for line in lines[:start] if (match := ATTRIBUTE.match(line.strip()))]
    names = [sanitize_cell(match[1] or match[2] or match[3] or "") for match in attributes]
    types = [match[4] for match in attributes]
    # A sparse instance omits zeros, and the first level of a nominal attribute.
    defaults = [_split_values(kind.strip("{} "))[0] if kind.startswith("{") else "0" for kind in types]
    indices = [index for index in range(start + 1, len(lines)) if _has_content(lines[index])]
    check_size(len(indices), len(names) - 1, LABEL_MARGIN)
    rows = [_read_instance(lines[index].strip(), index + 1, defaults) for index in indices]
    return Cells(
        [CELL_BREAK.join(names), *rows],
        np.array([start, *indices]) + 1,
        replace(recipe, separator=None),
        profile="arff",
        categorical=[
            name for name, kind in zip(names, types, strict=True) if not kind.lower().startswith(NUMERIC_TYPES)
        ],
    )


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%")


def _read_instance(line: str, row_number: int, defaults: list[str]) -> str:
    if not line.startswith("{"):
        values = _split_values(line)
    else:
        values = list(defaults)
        for index, value in re.findall(r"""(\d+)\s+('[^']*'|"[^"]*"|[^,}]+)""", line):
            if int(index) >= len(values):
                raise InputError(f"Row {row_number:,} sets attribute {index}, but the last is {len(values) - 1}.")
            values[int(index)] = value.strip("'\" ")
    if len(values) != len(defaults):
        raise InputError(f"Row {row_number:,} has {len(values)} values, but there are {len(defaults)} attributes.")
    return CELL_BREAK.join(values)


def _split_values(text: str) -> list[str]:
    return [sanitize_cell(next(filter(None, groups), "").strip()) for groups in VALUE.findall(text + ",")]
