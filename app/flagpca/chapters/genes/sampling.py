"""The dependence of the components on each region's sample size."""

import numpy as np

from flagpca.chapters.genes.people import fit_people, get_people
from flagpca.chapters.genes.regions import SOURCE, align_scores
from flagpca.datasets.thousand_genomes import REGIONS
from flagpca.drawing.scene import Scene
from flagpca.figures.map_frame import MapSettings
from flagpca.figures.point_map import MapContent, PointMap
from flagpca.formatting import format_list
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.settings import define_numbers, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array

COUNTS = define_numbers("gene-sampling", (60,) * len(REGIONS), 2, 200)
VARIANTS = 1500


def sample_people(state: State) -> Array:
    regions = get_people(state).regions
    order = np.random.default_rng(0).permutation(len(regions))
    return np.sort(
        np.concatenate([order[regions[order] == region][: int(count)] for region, count in enumerate(state[COUNTS])])
    )


def sample_variants(state: State) -> Array:
    return get_people(state).sample_variants(VARIANTS)


@derived
def _build_map_content(state: State) -> MapContent:
    fitted = fit_people(get_people(state), sample_people(state), 2, sample_variants(state))
    note = format_list([f"{name} {int(count)}" for name, count in zip(REGIONS, state[COUNTS], strict=True)])
    points = fitted.group_by_region(align_scores(state, fitted))
    return MapContent(points, SOURCE, fitted.model.explained_variance_ratio, (0, 1), note)


POINT_MAP = PointMap(
    _build_map_content, MapSettings.create_private("gene-sampling-"), define_private("gene-sampling-selected", ()), 0.6
)


@figure(
    "gene-sampling",
    make_row(
        *(NumberInput(name, COUNTS, entry=region) for region, name in enumerate(REGIONS)), class_="controls sliders"
    ),
)
def draw_sampling(state: State, width: float) -> Scene:
    return POINT_MAP.draw(state, width)[0]
