"""A held-out person, projected from a subset of their genotypes."""

from functools import cache
from typing import NamedTuple

import numpy as np

from flagpca.chapters.genes.people import CODES, NAMES, People, PeopleFit, fit_people, get_people
from flagpca.chapters.genes.regions import align_scores
from flagpca.drawing.groups import MarkerEntry, build_marker_legend, make_hollow
from flagpca.drawing.marks import Box, Clip, Dots, Layer, Lines
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import DataTable, Scene
from flagpca.figures.map_frame import format_axis_titles
from flagpca.formatting import format_count
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Menu, NumberInput, make_row
from flagpca.lesson.settings import define_choice, define_integer
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_confidence_ellipse
from flagpca.maths.least_squares import project_incomplete

POPULATION = define_choice("gene-person", "FIN", *(code for code in CODES if code != "FIN"))
HIDDEN = define_integer("gene-hidden", 80, 0, 99)  # per cent
REPEATS = 40
METHOD_KEYS = MarkerEntry("Gaps filled by the mean", "square", "orange"), MarkerEntry("Least squares", "circle", "blue")
COMPLETE_KEY = MarkerEntry("With nothing hidden", "diamond", "ink", is_hollow=True)


class HeldOut(NamedTuple):
    scaled: Array  # (m,): the person's x
    loadings: Array  # (2, m)
    label: str


@cache
def _fit_with_holdouts(cohort: People) -> tuple[PeopleFit, Array, Array]:
    """Fit `cohort` without the first person of each population. Return the fit, and their indices and scaled rows."""
    held_out_rows = np.unique(cohort.populations, return_index=True)[1]
    fitted = fit_people(cohort, np.delete(np.arange(len(cohort.labels)), held_out_rows), 2)
    return (
        fitted,
        held_out_rows,
        np.vstack([block for _, block in fitted.genotypes.iter_scaled_blocks(cohort.calls.take(held_out_rows))]).T,
    )


@cache
def _generate_thresholds(variants: int) -> Array:
    """Return a fixed uniform value for each repeat and variant. A call is masked if its value is below the hidden
    fraction.
    """
    return np.random.default_rng(0).random((REPEATS, variants), np.float32)


@derived
def get_held_out(state: State) -> HeldOut:
    (fitted, rows, scaled), index = _fit_with_holdouts(get_people(state)), CODES.index(state[POPULATION])
    flips = np.sign(np.sum(align_scores(state, fitted) * fitted.model.scores, axis=0))
    return HeldOut(
        scaled[index].astype(float), fitted.model.components * flips[:, None], fitted.people.labels[rows[index]]
    )


@derived
def _draw_background(state: State, width: float, box: Box) -> tuple[Plot, Layer]:
    fitted, scene = _fit_with_holdouts(get_people(state))[0], Scene(width, box.bottom)
    plot = Plot.from_points(box, scores := align_scores(state, fitted), 36)
    plot.draw_axes(scene, *format_axis_titles(fitted.model.explained_variance_ratio))
    return plot, Layer([*scene.marks, Dots(plot.to_pixels(scores), 1.8, "edge", 0.45)])


@figure(
    "gene-ancient",
    make_row(
        Menu("Hold out", POPULATION, [NAMES[CODES.index(code)] for code in POPULATION.choices]),
        NumberInput("Hide", HIDDEN),
    ),
)
def draw_ancient(state: State, width: float) -> Scene:
    scaled, loadings, label = get_held_out(state)
    is_observed = _generate_thresholds(len(scaled)) >= state[HIDDEN] / 100
    complete_scores, estimates = loadings @ scaled, project_incomplete(loadings, scaled, is_observed)
    key, top = build_marker_legend([*METHOD_KEYS, COMPLETE_KEY], width, 1)
    scene = Scene(width, max(width * 0.62, 380))
    plot, layer = _draw_background(state, width, get_plot_box(scene, top + 8))
    scene.add(layer, *key, Clip(plot.box))
    for (_, shape, colour, _), scores in zip(METHOD_KEYS, estimates, strict=True):
        scene.add(Lines(plot.to_pixels(compute_confidence_ellipse(scores))[None], colour, 1.2, closed=True))
        scene.add(Dots(plot.to_pixels(scores), 3, colour, 0.75, shape))
    scene.add(
        *make_hollow(Dots(plot.to_pixels(complete_scores)[None], 5, COMPLETE_KEY.colour, shape=COMPLETE_KEY.shape)),
        Clip(None),
    )

    remaining = format_count(round(len(scaled) * (1 - state[HIDDEN] / 100)), "genotype")
    relative_norms = [np.linalg.norm(scores.mean(axis=0)) / np.linalg.norm(complete_scores) for scores in estimates]
    scene.description = (
        f"{label}, with {state[HIDDEN]}% hidden and about {remaining} left, {REPEATS} times over. The mean fill lands "
        f"{relative_norms[0]:.0%} of the way out from the centre, and least squares {relative_norms[1]:.0%}."
    )
    scene.add_footnote(scene.description)
    scene.numbers = lambda: DataTable(
        ["Projection", "PC1", "PC2", "Spread"],
        [
            (COMPLETE_KEY.text, *complete_scores, 0),
            *(
                (method.text, *estimate.mean(axis=0), estimate.var(axis=0).sum() ** 0.5)
                for method, estimate in zip(METHOD_KEYS, estimates, strict=True)
            ),
        ],
    )
    return scene
