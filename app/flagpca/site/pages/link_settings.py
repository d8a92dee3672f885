"""Applies the settings of a figure or a link at build time, to load its example and to find invalid values."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from flagpca.analysis.dataset import Origin
from flagpca.analysis.upload import Upload
from flagpca.chapters.catalogue import get_built_in_outline
from flagpca.datasets import simulation
from flagpca.errors import InputError
from flagpca.figures.dataset.current import (
    EXAMPLE,
    EXAMPLE_OPTIONS,
    EXAMPLE_SCALED,
    get_dataset,
    show_noise,
    use_dataset,
)
from flagpca.figures.dataset.encodings import COLOUR_BY, NO_COLUMN, SHAPE_BY, get_shape_encoding, list_columns
from flagpca.lesson.session import Session
from flagpca.lesson.state import State, Stores
from flagpca.readers.sources import Source
from flagpca.recipe.recipe import Recipe
from flagpca.samples.naming import NameIndex
from flagpca.site.assets.examples import Example, collect_examples
from flagpca.site.toolchain.downloads import Downloads


def use_linked_example(state: State, custom_examples: list[Example]) -> bool:
    """Analyse the example that the settings in `state` select, and store the result. Return whether there is one."""
    if not any(state[setting] for setting in (EXAMPLE, EXAMPLE_OPTIONS, EXAMPLE_SCALED)):
        return False
    key = state[EXAMPLE] = state[EXAMPLE] or simulation.KEY
    example = _find_example(key, custom_examples)
    recipe = Recipe.from_text(state[EXAMPLE_OPTIONS]) if state[EXAMPLE_OPTIONS] else example.recipe
    if state[EXAMPLE_SCALED]:
        recipe = replace(recipe, standardize=state[EXAMPLE_SCALED] == "1")
    analysis = Upload([Source.from_bytes(example.file_name, example.content)]).analyse(recipe)
    use_dataset(state, replace(analysis.dataset, origin=Origin(example=key)))
    show_noise(state, analysis.compute_noise().tolist())
    return True


def _find_example(key: str, custom_examples: list[Example]) -> Example:
    if key == simulation.KEY:
        return Example(simulation.TITLE, simulation.ABOUT, simulation.TITLE, simulation.simulate_csv(), Recipe())
    examples = collect_examples(Downloads(), custom_examples)
    if key not in examples:
        raise InputError(f"There is no example called “{key}”. The examples are genotypes, {', '.join(examples)}.")
    return examples[key]


def validate_flags(settings: Mapping[str, str], stores: Stores) -> None:
    """Raise InputError if `settings` select flags that cannot be analysed."""
    asyncio.run(Session(stores, settings, get_built_in_outline()).load_chapter("flags"))


def validate_data(settings: Mapping[str, str], stores: Stores, custom_examples: list[Example]) -> None:
    """Raise InputError if `settings` name an unknown example, or options or columns that do not fit the example."""
    session = Session(stores, settings, get_built_in_outline())
    asyncio.run(session.load_chapter("data"))
    use_linked_example(session.state, custom_examples)
    _validate_columns(settings, session.state)


def _validate_columns(settings: Mapping[str, str], state: State) -> None:
    columns = NameIndex(list_columns(get_dataset(state)), "column")
    for setting in (COLOUR_BY, SHAPE_BY):
        if (reference := settings.get(setting.name, "")) in ("", NO_COLUMN):
            continue
        try:
            columns.find(reference)
        except InputError as error:
            raise InputError(f"“{setting.name}” does not fit the example. {error}") from None
        if setting is SHAPE_BY and get_shape_encoding(state) is None:
            raise InputError(f"“{setting.name}” must be a column with a few groups, but is “{reference}”.")
