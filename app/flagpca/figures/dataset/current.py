"""The current dataset: the user's data, an example, or by default the simulated genotypes."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from flagpca.analysis.analysis import rescale_pixels
from flagpca.analysis.dataset import MAX_CELL_VALUES, Dataset, Origin
from flagpca.analysis.pipeline import run_pipeline
from flagpca.analysis.tables import TableBackend
from flagpca.datasets import simulation
from flagpca.errors import InputError
from flagpca.lesson.settings import SETTINGS, Setting, define_choice, define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.readers.protocol import Reading
from flagpca.recipe.recipe import Recipe

DATASET: Setting[Dataset | None] = define_private("dataset", None)
# The first two components, which arrive before the complete fit.
PREVIEW_DATASET: Setting[Dataset | None] = define_private("early-dataset", None)
# The variance ratios from parallel analysis, which arrive after the fit.
NOISE: Setting[tuple[float, ...]] = define_private("data-noise", ())
PICK = Setting("data-pick", "", str, shared=False)  # the label of an image
SELECTED: Setting[tuple[int, ...]] = define_private("data-selected", ())  # row indices
CAN_UNDO = define_private("data-can-undo", False)  # whether the page has an earlier recipe for this data
# A link can name an example. It never contains anything about a user's data.
EXAMPLE = Setting("example", "", str)
EXAMPLE_SCALED = define_choice("example-standardise", "", "0", "1")
EXAMPLE_OPTIONS = Setting("example-options", "", str)


def get_dataset(state: State) -> Dataset:
    """Return the current dataset, or the simulated genotypes if none is loaded."""
    return state[DATASET] or _analyse_simulation()


def get_map_dataset(state: State) -> Dataset:
    """Return the dataset for the map: the two-component preview while a fit runs, otherwise the current one."""
    return state[PREVIEW_DATASET] or get_dataset(state)


def show_preview(state: State, data: Dataset | None) -> None:
    state[PREVIEW_DATASET], state[SELECTED] = data or None, ()


def show_example(state: State, data: Dataset) -> None:
    """Make `data`, the example that a figure's settings name, current without recording it in the link."""
    state.reset(*(setting for setting in _get_chapter_settings() if not setting.shared))
    state[DATASET], state[PREVIEW_DATASET] = data, None


def _get_chapter_settings() -> list[Setting[Any]]:
    return [setting for name, setting in SETTINGS.items() if name.startswith("data-")]


def show_noise(state: State, shares: list[float]) -> None:
    state[NOISE] = tuple(shares)


def use_dataset(state: State, data: Dataset) -> None:
    """Make `data`, a result of the upload worker, current. New files reset the view."""
    origin, previous = data.origin, get_dataset(state).origin
    if origin.example:
        is_expected = origin.example == (state[EXAMPLE] or previous.example)
    else:
        is_expected = origin.upload_id == previous.upload_id
    state.reset(*(setting for setting in _get_chapter_settings() if not (is_expected and setting.shared)))
    state[DATASET], state[PREVIEW_DATASET] = data, None
    state[EXAMPLE], state[EXAMPLE_SCALED] = origin.example, str(int(data.standardized))
    state[EXAMPLE_OPTIONS] = origin.example_options
    state.invalidate(DATASET)


async def clear_example_link(state: State) -> None:
    """Remove the example from the link if the user's data is shown, as after navigating back to an example."""
    if (data := state[DATASET]) and not data.origin.example:
        state[EXAMPLE] = state[EXAMPLE_SCALED] = state[EXAMPLE_OPTIONS] = ""


def get_fitted_matrix(state: State) -> Array:
    """Return the matrix that was decomposed, for code cells."""
    data = get_dataset(state)
    if not data.samples.values.size:
        raise InputError(f"Code cells take data of up to {MAX_CELL_VALUES:,} numbers. Download the script instead.")
    return np.asarray(rescale_pixels(data.samples.values[: data.fitted_count]) / data.components.scale)


@cache
def _analyse_simulation() -> Dataset:
    reading = Reading(simulation.TITLE, simulation.simulate(), Recipe(standardize=True), [simulation.ABOUT])
    return replace(run_pipeline(TableBackend(reading)).dataset, origin=Origin(example=simulation.KEY))
