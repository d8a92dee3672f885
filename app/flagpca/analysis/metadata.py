"""Joins a sample sheet to a reading, and gives metadata columns their roles."""

from dataclasses import replace

from flagpca.errors import InputError
from flagpca.messages import analysis as messages
from flagpca.readers.protocol import Reading
from flagpca.readers.sources import Progress
from flagpca.readers.tables.sample_sheet import SHEET_ROLES, SampleSheet
from flagpca.recipe.recipe import Recipe

COMMON_RECIPE_KEYS = ("keep", "drop", "samples", "project", "project_file", "flip")


def join_sheet(reading: Reading, sheet: SampleSheet | None, progress: Progress) -> Reading:
    """Return `reading` with the columns of `sheet`, or else of `reading.default_sheet` if that matches."""
    if sheet:
        return _join(reading, sheet)
    if (source := reading.default_sheet) is None:
        return reading
    try:
        joined = _join(reading, SampleSheet(source, progress))
    except InputError as error:
        return replace(reading, notes=[*reading.notes, messages.UNUSED_SHEET(path=source.path, reason=str(error))])
    return replace(joined, recipe=replace(joined.recipe, samples=source.path))


def assign_roles(reading: Reading, recipe_keys: tuple[str, ...]) -> Reading:
    """Apply the recipe's roles to the metadata, and reset its fields other than the common ones and `recipe_keys`."""
    samples, recipe = reading.samples, reading.recipe
    roles = {name: role for name, role in recipe.roles.items() if role in SHEET_ROLES}
    if unknown := roles.keys() - samples.metadata.keys():
        raise InputError(f"There is no column called “{min(unknown)}”.")
    group = next((name for name, role in roles.items() if role == "group"), samples.group)
    supplementary = tuple(name for name, role in roles.items() if role == "supplementary")
    fields = {key: getattr(recipe, key) for key in (*COMMON_RECIPE_KEYS, *recipe_keys)}
    samples = replace(samples, group=group, supplementary=supplementary)
    return replace(reading, samples=samples, recipe=Recipe(**fields, roles=roles))


def _join(reading: Reading, sheet: SampleSheet) -> Reading:
    samples, notes = sheet.join(reading.samples, reading.recipe)
    return replace(reading, samples=samples, notes=[*reading.notes, *notes])
