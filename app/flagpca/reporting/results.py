"""Writes an analysis into a directory, as `flagpca fit --out` does."""

from os import PathLike
from pathlib import Path

from flagpca.analysis.analysis import Analysis
from flagpca.lesson.settings import parse_link
from flagpca.reporting.report import build_result_files
from flagpca.reporting.writer import write_output


def write_results(
    analysis: Analysis,
    output_directory: str | PathLike[str],
    colour: str | None = None,
    shape: str | None = None,
    link: str = "",
) -> None:
    """Write the report, the tables, the figures and the script into `output_directory`.

    `colour` and `shape` name the columns that style the points, and `link` is a query with other figure settings.
    Raise InputError, and write nothing, if that would replace an input or any file but an unchanged earlier result.
    """
    settings = parse_link(link)
    settings |= {name: column for name, column in (("data-colour-by", colour), ("data-shape-by", shape)) if column}
    write_output(
        build_result_files(analysis, settings), Path(output_directory), "fit", input_paths=analysis.input_paths
    )
