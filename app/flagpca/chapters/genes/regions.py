"""The map of everyone, or of one region fitted on its own."""

from functools import cache

import numpy as np

from flagpca.chapters.genes.people import MARKERS, NAMES, REGION, People, PeopleFit, fit_people, get_people
from flagpca.datasets.thousand_genomes import REGIONS
from flagpca.drawing.scene import Scene
from flagpca.figures.controls import ZOOM
from flagpca.figures.map_frame import MapSettings, render_axis_options
from flagpca.figures.point_map import MapContent, PointMap
from flagpca.figures.points import Grouping, Points
from flagpca.formatting import format_count
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Menu, make_row
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.model import select_columns

COMPONENTS = 4
MAP = MapSettings.create_shared("gene-", coloured=True)
SOURCE = "the 1000 Genomes Project"


def get_region_rows(state: State, region: str) -> Array:
    return _select_rows(get_people(state), region)


def fit_region(state: State, region: str) -> PeopleFit:
    return _fit(get_people(state), region)


def align_scores(state: State, fitted: PeopleFit) -> Array:
    """Return the first two scores of `fitted`, with signs that agree with the fit of all people."""
    scores = select_columns(fitted.model.scores, (0, 1))
    agreement = scores.T @ fit_region(state, "world").model.scores[fitted.rows]
    return np.asarray(scores * np.where(agreement[[0, 1], np.abs(agreement).argmax(axis=1)] < 0, -1, 1))


def _select_rows(cohort: People, region: str) -> Array:
    return np.flatnonzero((cohort.regions == REGION.choices.index(region) - 1) | (region == "world"))


@cache
def _fit(cohort: People, region: str) -> PeopleFit:
    return fit_people(cohort, _select_rows(cohort, region), COMPONENTS)


@derived
def _build_map_content(state: State) -> MapContent:
    fitted, axes = fit_region(state, state[REGION]), MAP.get_axes(state, COMPONENTS)
    present, members = np.unique(fitted.people.populations[fitted.rows], return_inverse=True)
    names, markers = [NAMES[index] for index in present], tuple(MARKERS[index] for index in present)
    groups = Grouping(names, members, markers if state[REGION] == "world" else ())
    scores = select_columns(fitted.model.scores, axes)
    points = Points(fitted.labels, scores, len(scores), groups, details=[[names[index] for index in members.tolist()]])
    note = f"{format_count(len(fitted.genotypes.variants), 'variant')}, scaled by allele frequency"
    return MapContent(
        points, SOURCE, fitted.model.explained_variance_ratio, axes, note, has_group_names=state[REGION] != "world"
    )


POINT_MAP = PointMap(_build_map_content, MAP, define_private("gene-selected", ()))


@figure(
    "gene-map",
    make_row(
        Menu("Fit", REGION, ["Everyone", *REGIONS]),
        Menu("Across", MAP.x_component, slot="gene-axis-options"),
        Menu("Up", MAP.y_component, slot="gene-axis-options"),
        ZOOM,
    ),
)
def draw_gene_map(state: State, width: float) -> Scene:
    scene, _ = POINT_MAP.draw(state, width)
    scene.slots["gene-axis-options"] = render_axis_options(COMPONENTS)
    return scene
