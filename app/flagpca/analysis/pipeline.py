"""The one sequence from a reading to its analysis: select, preprocess, fit, flip and package.

The lesson imports this for its simulated data, so it must not import any reader.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.backend import Backend, PreparedData
from flagpca.analysis.dataset import MAX_CELL_VALUES, Components, Dataset
from flagpca.analysis.sample_selection import select_samples
from flagpca.errors import InputError
from flagpca.maths.model import Model
from flagpca.messages.message import Note

type PreviewCallback = Callable[[Dataset], None]

MAX_COMPONENT_DIGITS = 9


def run_pipeline(backend: Backend[Any], show_preview: PreviewCallback | None = None) -> Analysis:
    """Return the PCA of `backend.reading`. If the fit is slow, first call `show_preview` with two components."""
    reading, recipe = backend.reading, backend.recipe
    backend.progress("Finding the components", None)

    selection = select_samples(reading.samples, recipe)
    data = backend.preprocess(selection)
    notes = [*reading.notes, *backend.recipe_notes, *selection.notes, *data.notes]
    if show_preview and not recipe.flip and (preview := backend.fit_preview(data)):
        show_preview(backend.specialize_dataset(_build_dataset(data.without_projected, preview, notes)))

    model = backend.fit(data)
    flip_components(model, recipe.flip)
    components = Components.from_model(model, *backend.project(data, model))
    notes = [*notes, *backend.diagnose(data, components)]

    dataset = backend.specialize_dataset(_build_dataset(data, components, notes))
    analysis = Analysis(dataset, model, data.raw_samples, data.values, recipe, imputation=data.imputation)
    return backend.specialize_analysis(analysis)


def flip_components(model: Model, numbers: Iterable[str]) -> None:
    """Negate the components of `model` with these `numbers`, which count from 1."""
    for number in set(numbers):
        if not (number.isdecimal() and len(number) <= MAX_COMPONENT_DIGITS and 1 <= int(number) <= model.rank):
            raise InputError(f"“{number}” cannot be flipped: the components go from 1 to {model.rank:,}.")
        model.flip(int(number) - 1)


def _build_dataset(data: PreparedData, components: Components, notes: list[Note]) -> Dataset:
    values = data.values if data.values.size <= MAX_CELL_VALUES else np.empty((len(data.values), 0))
    samples = replace(data.raw_samples, values=values, variables=data.variables)
    return Dataset(data.title, samples, data.fitted_count, components, data.standardized, data.preparation, notes)
