"""Validates the data sets in a lecturer's lesson.toml, and packages them for the site."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_STORED

from flagpca.analysis.upload import Upload, open_upload
from flagpca.errors import InputError
from flagpca.formatting import replace_unprintable
from flagpca.readers.images.formats import UNSUPPORTED_SUFFIXES
from flagpca.readers.images.image_set import is_image
from flagpca.readers.images.reader import ImageReader
from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import Recipe
from flagpca.site.assets.examples import Example
from flagpca.site.files import Files, create_zip
from flagpca.site.output import log_progress

# The keys whose values name a part of the data, in the order in which they are suspected of an error.
REFERENCE_KEYS = (
    "keep",
    "drop",
    "roles",
    "label",
    "group",
    "variable",
    "leave_out",
    "sheet",
    "file",
    "project",
    "supplementary",
)


def load_custom_example(path: Path, base_directory: Path, title: str, description: str, recipe: Recipe) -> Example:
    """Return the table, zip or directory at `path` as an example. It is analysed now, so that errors stop the build."""
    upload = open_upload(path, recipe, base_directory)
    try:
        analysis = upload.analyse(recipe)
        notes, recipe = analysis.notes, replace(recipe, samples=analysis.recipe.samples)
    except Question as error:
        questions = list(map(_describe_question, error.questions))
        if upload.table is None:
            raise InputError(" ".join(questions)) from None
        notes = [f"Readers will be asked: {question}" for question in questions]
    for note in notes:
        log_progress(f"{title}: {replace_unprintable(note)}")
    if not (path.is_dir() or upload.genotypes or recipe.samples or recipe.project_file):
        return Example(title, description, path.name, path.read_bytes(), recipe)
    files, archive_recipe = _select_published_files(upload, recipe)
    return Example(title, description, f"{path.name}.zip", create_zip(files, ZIP_STORED), archive_recipe)


def _describe_question(question: Question) -> str:
    """Return the text of `question`, with the lesson.toml keys that would answer it."""
    keys = (
        f"{answer.option.replace('-', '_')} = {json.dumps(answer.value)} ({answer.text})" for answer in question.answers
    )
    return (
        f"{question.text} To answer, add one of these to the example: {'; '.join(keys)}; or yes = true for the first."
    )


def _select_published_files(upload: Upload, recipe: Recipe) -> tuple[Files, Recipe]:
    """Return the files that the recipe uses, and no others, with the recipe that finds them in a zip."""
    main, sample_sheets, projected = upload.split_sources(recipe)
    if upload.reader:
        main = upload.reader.sources
    if isinstance(upload.reader, ImageReader):
        main, projected = (
            [image for image in group if is_image(image) and image.suffix not in UNSUPPORTED_SUFFIXES]
            for group in (main, projected)
        )
    sources_by_directory = {"": main, "sample sheet/": sample_sheets, "to project/": projected}
    files = {
        directory + source.path: source.read()
        for directory, sources in sources_by_directory.items()
        for source in sources
    }
    return files, replace(
        recipe,
        file=None,
        samples="sample sheet" if sample_sheets else None,
        project_file="to project" if projected else None,
    )


def find_invalid_key(path: Path, base_directory: Path, options: dict[str, Any]) -> str | None:
    """Return the key of `options` that prevents analysing `path`, or None if the file itself is invalid."""
    error = _get_load_error(path, base_directory, options)
    errors_without_key = {
        key: _get_load_error(path, base_directory, {other: options[other] for other in options if other != key})
        for key in options
    }
    reference_keys = [key for name in REFERENCE_KEYS for key in options if key.replace("-", "_") == name]
    fixing_keys = [key for key in (*reference_keys, *options) if errors_without_key[key] is None]
    # With several invalid keys, removing the first only changes the error.
    changing_keys = [key for key in reference_keys if errors_without_key[key] != error]
    return next(iter(fixing_keys + changing_keys), None) if error else None


def _get_load_error(path: Path, base_directory: Path, options: dict[str, Any]) -> str | None:
    """Return the error message from analysing `path` with `options`, or None if the input is valid."""
    try:
        recipe = Recipe.from_keys(options)
        open_upload(path, recipe, base_directory).analyse(recipe)
    except Question:
        return None
    except InputError as error:
        return str(error)
    return None
