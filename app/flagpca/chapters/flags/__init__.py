"""The flag lesson."""

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS, build_result
from flagpca.chapters.flags import power, rank_one
from flagpca.chapters.flags.picker import ACTIONS, PROJECTION_MENU
from flagpca.chapters.flags.prose import render_prose
from flagpca.chapters.flags.selection import (
    FLAGS,
    PICK,
    PROJECTED,
    get_gallery,
    get_listed_codes,
    get_picked_flag,
    prepare_flags,
)
from flagpca.datasets.countries import PRESETS, format_code_list
from flagpca.datasets.flags import FlagStore
from flagpca.lesson.chapter import Chapter
from flagpca.lesson.state import State
from flagpca.samples.vectors import LEVELS


def _build_result(state: State) -> dict[str, object]:
    flags = get_gallery(state)
    return build_result(
        flags.labels, flags.model.explained_variance_ratio, flags.model.leading(MAX_RESULT_COMPONENTS)[0]
    )


def _get_control_texts(state: State) -> dict[str, str]:
    preset = format_code_list(get_listed_codes(state))
    menus = {
        PICK.name: get_picked_flag(state).label,
        "preset": preset if preset in PRESETS else "own",
        PROJECTION_MENU.name: "",
    }
    return menus | FLAGS.map.get_control_values(state, get_gallery(state).model.rank)


def _get_projected_vectors(state: State) -> object:
    return np.reshape(
        [state.store(FlagStore)[code].vector for code in state[PROJECTED]], (-1, len(get_gallery(state).mean))
    )


CHAPTER = Chapter(
    prose=render_prose,
    controls=_get_control_texts,
    actions=ACTIONS | {"another-start": power.select_next_start},
    variables={
        "Z": lambda state: get_gallery(state).rows / LEVELS,
        "z": lambda state: get_picked_flag(state).vector,
        "codes": lambda state: get_gallery(state).labels,
        "names": lambda state: [flag.name for flag in get_gallery(state).samples],
        "mean": lambda state: get_gallery(state).mean,
        "X": lambda state: get_gallery(state).rows / LEVELS - get_gallery(state).mean,
        "scores": lambda state: get_gallery(state).model.scores,
        "V": lambda state: get_gallery(state).model.components,
        "guess": rank_one.get_guess,
        "start_vector": power.make_start_vector,
        "multiplications": lambda state: state[power.STEPS],
        "newcomers": _get_projected_vectors,
        "pcs": lambda state: np.add(FLAGS.map.get_axes(state, get_gallery(state).model.rank), 1),
    },
    results={"flags": _build_result},
    prepare=prepare_flags,
)
