"""The same PCA on a reader's own images and tables."""

from functools import partial

import numpy as np

from flagpca.figures.dataset import contributions, encodings, score_map
from flagpca.figures.dataset.current import (
    PICK,
    clear_example_link,
    get_dataset,
    get_fitted_matrix,
    get_map_dataset,
    show_example,
    show_noise,
    show_preview,
    use_dataset,
)
from flagpca.figures.dataset.encodings import IMAGES
from flagpca.figures.dataset.sample_card import get_kept_count
from flagpca.figures.dataset.selection import clear_selection
from flagpca.lesson.chapter import Chapter
from flagpca.lesson.state import State
from flagpca.samples.vectors import LEVELS


def _get_control_values(state: State) -> dict[str, str]:
    data, columns = get_map_dataset(state), (encodings.COLOUR_BY, encodings.SHAPE_BY)
    return IMAGES.map.get_control_values(state, len(data.ratios)) | {
        PICK.name: IMAGES.picked(state).label if data.images else "",
        score_map.NAMES.name: str(int(score_map.has_names(state))),
        contributions.COMPONENT.name: str(contributions.get_component_index(state) + 1),
        contributions.CONTRIBUTORS.name: "samples" if contributions.shows_samples(state) else "variables",
        **{
            setting.name: encodings.format_column_reference(data, encodings.get_selected_column(state, setting))
            for setting in columns
        },
    }


def _get_metadata_columns(state: State) -> dict[str, object]:
    data = get_dataset(state)
    facts = data.samples.take(np.arange(data.fitted_count)).metadata
    return {name: fact.texts if fact.numbers is None else fact.numbers for name, fact in facts.items()}


CHAPTER = Chapter(
    controls=_get_control_values,
    variables={
        "table": get_fitted_matrix,
        "table_scores": lambda state: get_dataset(state).scores,
        "table_shares": lambda state: get_dataset(state).ratios,
        "table_loadings": lambda state: get_dataset(state).loadings,
        "table_pcs": lambda state: np.add(score_map.get_map_axes(state), 1),
        "table_pc": lambda state: contributions.get_component_index(state) + 1,
        "table_k": get_kept_count,
        "labels": lambda state: get_dataset(state).labels,
        "variables": lambda state: get_dataset(state).variable_names,
        "sheet": _get_metadata_columns,
        "image": lambda state: (
            IMAGES.picked(state).bitmap.pixels / LEVELS if get_dataset(state).images else np.empty(0)
        ),
        "image_k": lambda state: min(state[IMAGES.kept], len(get_dataset(state).ratios)),
        "image_steps": lambda state: np.array(state[IMAGES.walk], dtype=float)[: len(get_dataset(state).ratios)],
    },
    actions={
        "use": partial(encodings.replace_dataset, use_dataset),
        "show": partial(encodings.replace_dataset, show_example),
        "early": show_preview,
        "noise": show_noise,
        "clear-selection": clear_selection,
    },
    prepare=clear_example_link,
    kind=lambda state: get_dataset(state).kind,
    results={"data": lambda state: get_dataset(state).to_result()},
)
