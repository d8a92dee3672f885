"""The flag lesson again, on real genomes."""

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS, build_result
from flagpca.chapters.genes import ancient, markers, sampling
from flagpca.chapters.genes.people import REGION, fit_people, get_people, load_people
from flagpca.chapters.genes.prose import render_prose
from flagpca.chapters.genes.regions import COMPONENTS, MAP, get_region_rows
from flagpca.lesson.chapter import Chapter
from flagpca.lesson.state import State


def _build_result(state: State) -> dict[str, object]:
    fitted = fit_people(get_people(state), get_region_rows(state, state[REGION]), MAX_RESULT_COMPONENTS)
    return build_result(fitted.labels, fitted.model.explained_variance_ratio, fitted.model.scores)


def _unpack_genotypes(state: State) -> object:
    calls = get_people(state).calls
    return np.ascontiguousarray(calls.unpack_copies(calls.packed).T)


CHAPTER = Chapter(
    prose=render_prose,
    prepare=load_people,
    controls=lambda state: MAP.get_control_values(state, COMPONENTS),
    variables={
        "genotypes": _unpack_genotypes,
        "origins": lambda state: get_people(state).list_population_names(),
        "on_map": lambda state: get_region_rows(state, state[REGION]),
        "gene_pcs": lambda state: np.add(MAP.get_axes(state, COMPONENTS), 1),
        "some_people": markers.select_people,
        "some_variants": markers.select_variants,
        "sampled_people": sampling.sample_people,
        "sampled_variants": sampling.sample_variants,
        "held_out": lambda state: ancient.get_held_out(state)[:2],
        "share_hidden": lambda state: state[ancient.HIDDEN] / 100,
    },
    results={"genes": _build_result},
)
