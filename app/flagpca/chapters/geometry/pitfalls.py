"""Four small data sets on which PCA misleads, each with a remedy."""

from typing import NamedTuple

import numpy as np

from flagpca.drawing.marks import Box, Clip, Dots, Text
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import DataTable, Scene
from flagpca.drawing.text_metrics import wrap_text
from flagpca.figures.points import Grouping, Points
from flagpca.formatting import format_percent
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, Menu, make_row
from flagpca.lesson.settings import define_boolean, define_choice
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.pca import fit

PITFALL, CURED = define_choice("pitfall", "curve", "units", "outlier", "groups"), define_boolean("cure")
COUNT = 120


class Case(NamedTuple):
    points: Array
    titles: tuple[str, str]
    lesson: str
    shades: Array | None = None
    groups: Grouping | None = None
    component: int = 0  # the index of the plotted component


def build_case(state: State) -> Case:
    first, second = np.random.default_rng(4).normal(size=(2, COUNT))
    is_cured, order = state[CURED], np.linspace(-2.5, 2.5, COUNT)
    match state[PITFALL]:
        case "curve":
            radii = 3 + 0.15 * first
            if is_cured:
                explanation = "Measured by angle and radius, the curve is straight, and PC1 keeps its order."
                return Case(np.c_[3 * order, radii], ("Distance round", "Radius"), explanation, order)
            explanation = (
                "One number would do, but a component is straight. PC1 folds the two ends back over the middle."
            )
            return Case(np.c_[radii * np.sin(order), 0.8 * radii * np.cos(order)], ("x₁", "x₂"), explanation, order)
        case "units":
            points = np.c_[1.7 + 0.09 * first, 70 + 8 * first + 7 * second]
            if is_cured:
                explanation = (
                    "Each is divided by its standard deviation, the root of its variance. PC1 is now overall size."
                )
                return Case(
                    (points - points.mean(0)) / points.std(0, ddof=1),
                    ("Height, standardised", "Weight, standardised"),
                    explanation,
                    first,
                )
            explanation = (
                "Weight has the larger numbers, so PC1 is just weight. In millimetres, height would take over."
            )
            return Case(points, ("Height, m", "Weight, kg"), explanation, first)
        case "outlier":
            points = np.c_[first, 0.35 * second]
            if is_cured:
                return Case(
                    points,
                    ("x₁", "x₂"),
                    "Without that one point, PC1 follows the rest. Leave it out only for a reason.",
                    first,
                )
            explanation = "Distances are squared, so one mistyped value outweighs all the others. PC1 points at it."
            return Case(np.vstack([points, (2, 14)]), ("x₁", "x₂"), explanation, np.append(first, 0))
    members = np.arange(COUNT) % 2
    explanation = (
        "The small component tells the groups apart. Look beyond the first ones."
        if is_cured
        else "PC1 holds nearly all the variance, and none of the difference between the groups. PCA never sees labels."
    )
    points = np.c_[3 * first, 1.6 * members + 0.2 * second]
    return Case(points, ("x₁", "x₂"), explanation, None, Grouping(["one", "other"], members), int(is_cured))


@figure(
    "pitfalls",
    make_row(
        Menu("Pitfall", PITFALL, ["Curved data", "Mixed units", "One outlier", "A small difference"]),
        Checkbox("What helps", CURED),
    ),
)
def draw_pitfalls(state: State, width: float) -> Scene:
    case, scene = build_case(state), Scene(width, 440)
    model, component = fit(case.points), case.component
    plot = Plot.from_points(Box(50, 6, width - 58, 266), case.points, 14)
    plot.draw_axes(scene, *case.titles)
    half_length = np.ptp(plot.x_range) + np.ptp(plot.y_range)
    scene.add(Clip(plot.box))
    scene.add_line(
        plot.to_pixels(model.mean + np.outer([-half_length, half_length], model.components[component])).tolist(),
        "ink",
        1.5,
    )

    def make_dots(points: Array, target_plot: Plot) -> list[Dots]:
        return Points([], points, len(points), case.groups, case.shades).make_dots(target_plot, 3.2)

    scene.add(*make_dots(case.points, plot), Clip(None))
    scores, ratio = model.scores[:, component], model.explained_variance_ratio[component]
    title = f"Scores on PC{component + 1}, the straight line: {format_percent(ratio)} of the variance"
    strip = Plot(Box(50, 342, width - 66, 30), (scores.min(), scores.max()), (-1, 1))
    scene.add(Text(width / 2, 328, title, colour="ink", size=11 if scene.is_narrow else 13, bold=not scene.is_narrow))
    scene.add(*make_dots(np.c_[scores, np.sin(np.arange(len(scores)) ** 2.0)], strip))
    for line, text in enumerate(wrap_text(case.lesson, min(width - 8, 600), 12)):
        scene.add(Text(width / 2, 396 + 16 * line, text, colour="ink"))
    scene.description = f"{title}. {case.lesson}"
    scene.numbers = lambda: DataTable(
        ["Component", *case.titles, "Share, %"],
        ((f"PC{k + 1}", *model.components[k], 100 * model.explained_variance_ratio[k]) for k in range(2)),
    )
    return scene
