"""Structure emerges from noise as variants are added."""

from functools import cache

import numpy as np

from flagpca.chapters.genes.people import People, PeopleFit, fit_people, get_people
from flagpca.chapters.genes.regions import SOURCE, align_scores
from flagpca.drawing.scene import Scene
from flagpca.figures.map_frame import MapSettings
from flagpca.figures.point_map import MapContent, PointMap
from flagpca.formatting import format_count, format_percent
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.settings import define_integer, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_eta_squared

COUNTS = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000)
COUNT_INDEX = define_integer("gene-markers", 3, 1, len(COUNTS))
SAMPLE_STRIDE = 5  # every fifth person, to keep the slider responsive


def select_people(state: State) -> Array:
    return np.arange(0, len(get_people(state).labels), SAMPLE_STRIDE)


def select_variants(state: State) -> Array:
    return get_people(state).sample_variants(COUNTS[state[COUNT_INDEX] - 1])


@cache
def _select_subset(cohort: People) -> People:
    rows = np.arange(0, len(cohort.labels), SAMPLE_STRIDE)
    return People(cohort.calls.take(rows), cohort.labels[::SAMPLE_STRIDE], cohort.populations[rows], cohort.variants)


@cache
def _fit(cohort: People, count: int) -> PeopleFit:
    subset = _select_subset(cohort)
    fitted = fit_people(subset, np.arange(len(subset.labels)), 2, cohort.sample_variants(count))
    return fitted._replace(people=cohort, rows=fitted.rows * SAMPLE_STRIDE)


@derived
def _build_map_content(state: State) -> MapContent:
    fitted = _fit(get_people(state), COUNTS[state[COUNT_INDEX] - 1])
    scores = align_scores(state, fitted)
    eta_squared = compute_eta_squared(fitted.people.regions[fitted.rows], scores[:, 0])
    variant_count = format_count(len(select_variants(state)), "variant")
    note = f"{variant_count}: the regions account for {format_percent(eta_squared)} of PC1"
    return MapContent(fitted.group_by_region(scores), SOURCE, fitted.model.explained_variance_ratio, (0, 1), note)


POINT_MAP = PointMap(
    _build_map_content, MapSettings.create_private("gene-markers-"), define_private("gene-markers-selected", ()), 0.6
)


@figure("gene-markers", make_row(NumberInput("Variants", COUNT_INDEX)))
def draw_markers(state: State, width: float) -> Scene:
    return POINT_MAP.draw(state, width)[0]
