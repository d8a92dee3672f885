"""The total variance, split by feature and by component."""

import numpy as np

from flagpca.chapters.geometry.sample import COMPONENTS, FEATURES, STANDARDISE, get_cloud
from flagpca.drawing.marks import Box, Dots, Text, make_rectangles
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import DataTable, Scene
from flagpca.formatting import format_list, format_percent, format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, make_row
from flagpca.lesson.state import State

BAR_POSITIONS = np.array([[1, 2, 3], [4.6, 5.6, 6.6]])


@figure("variances", make_row(Checkbox("Standardise", STANDARDISE)))
def draw_variances(state: State, width: float) -> Scene:
    data = get_cloud(state)
    sides = {"Features": data.points.var(axis=0, ddof=1), "Scores": data.scores.var(axis=0, ddof=1).round(12)}
    scene = Scene(width, 330)
    box = get_plot_box(scene, top=44)
    plot = Plot(Box(box.x + 6, box.y, box.width - 6, box.height), (0.4, 7.2), (0, 100))
    plot.draw_axes(scene, "", "Share of the variance", x_ticks=[], unit="%")
    rows: list[tuple[str, float, float, float]] = []
    size = 10 if scene.is_narrow else 12
    for (title, values), names, positions, colour in zip(
        sides.items(), (FEATURES, COMPONENTS), BAR_POSITIONS, ("edge", "blue"), strict=True
    ):
        shares = 100 * values / values.sum()
        tops, cumulative_points = (
            plot.to_pixels(np.column_stack([positions, heights])) for heights in (shares, shares.cumsum())
        )
        scene.add(make_rectangles(plot.compute_bar_boxes(positions, shares, 0.7), fill=colour))
        scene.add(plot.make_curve(positions, shares.cumsum(), "orange", 1.5), Dots(cumulative_points, 3.5, "orange"))
        total = f"{title}: total {format_significant(values.sum())}"
        scene.add(Text(tops[1, 0], 10, total, colour="ink", size=size + 1, bold=True))
        for index, (x, y) in enumerate(cumulative_points):
            scene.add(Text(x, y - 12, f"{shares.cumsum()[index]:.0f}%", colour="ink", size=size, halo=True))
            scene.add(Text(x, box.bottom + 12, names[index], colour="ink", size=size + 1))
            scene.add(Text(x, box.bottom + 28, format_percent(shares[index] / 100), size=size))
        rows += zip(names, values, shares, shares.cumsum(), strict=True)

    scene.description = " ".join(
        f"The {title.lower()} hold {format_list([format_percent(share) for share in values / values.sum()])} "
        f"of a total variance of {format_significant(values.sum())}."
        for title, values in sides.items()
    )
    scene.numbers = lambda: DataTable(["Column", "Variance", "Share, %", "Running total, %"], rows)
    return scene
