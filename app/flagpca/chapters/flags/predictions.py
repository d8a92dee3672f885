"""Reconstruction of flags from two scores."""

import numpy as np

from flagpca.chapters.flags.selection import fill_flag_menu, get_gallery, get_picked_flag, make_flag_menu
from flagpca.drawing.marks import Box, Text
from flagpca.drawing.scene import DataTable, Scene, layout_row
from flagpca.figures.collection import render_difference
from flagpca.figures.map_frame import format_axis_titles
from flagpca.formatting import format_number, format_percent
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import make_row
from flagpca.lesson.state import State


@figure("grid")
def draw_grid(state: State, width: float) -> Scene:
    flags = get_gallery(state)
    (left, low), (right, high) = flags.compute_scores().min(axis=0), flags.compute_scores().max(axis=0)
    x_scores, y_scores = (left, 0, right), (high, 0, low)
    gap = width // 50
    cells = layout_row(min(width, 640) - 66, 2, 3, flags.aspect, gap)
    indent, step = max(width - 680, 0) / 2 + 66, cells[0].height + gap
    bottom = 3 * step
    scene = Scene(width, round(bottom + 46))
    for level, b in enumerate(y_scores):
        scene.add(
            Text(indent - 14, cells[0].centre[1] + level * step, format_number(b) if b else "0", "right", size=11)
        )
        for cell, a in zip(cells, x_scores, strict=True):
            box = Box(cell.x + indent, cell.y + level * step, cell.width, cell.height)
            scene.add_picture(flags.to_bitmap(flags.predict([a, b])), box)
    for cell, a in zip(cells, x_scores, strict=True):
        scene.add(Text(cell.centre[0] + indent, bottom + 14, format_number(a) if a else "0", size=11))
    origin = (indent - 8, bottom + 2)
    scene.add_arrow(origin, (cells[2].right + indent, origin[1]), "edge", 1)
    scene.add_arrow(origin, (origin[0], 2), "edge", 1)
    x_title, y_title = format_axis_titles(flags.model.explained_variance_ratio)
    scene.add(Text(cells[1].centre[0] + indent, bottom + 35, x_title, colour="ink"))
    scene.add(Text(indent - 58, bottom / 2, y_title, colour="ink", vertical=True))

    scene.description = (
        f"Nine predicted flags, with PC1 at {format_number(left)}, 0 and {format_number(right)} "
        f"and PC2 at {format_number(low)}, 0 and {format_number(high)}. The one in the middle is the mean flag."
    )
    scene.numbers = lambda: DataTable(
        ["PC1, PC2", "Mean red", "Mean green", "Mean blue"],
        (
            (f"{format_number(a)}, {format_number(b)}", *flags.predict([a, b]).reshape(-1, 3).mean(axis=0))
            for b in y_scores
            for a in x_scores
        ),
    )
    return scene


@figure("compare", make_row(make_flag_menu("compare")))
def draw_comparison(state: State, width: float) -> Scene:
    """Draw the picked flag and the other flag with the lowest error, each beside its reconstruction and residual."""
    flags, flag = get_gallery(state), get_picked_flag(state)
    best = next(
        flags.samples[index]
        for index in flags.solver.compute_row_rmse(2).argsort().tolist()
        if flags.samples[index] is not flag
    )
    scene, rows, sentences = Scene(width, 0), [], []
    for sample in (flag, best):
        scores = flags.project(sample.vector)
        predicted, (a, b) = flags.predict(scores), map(format_number, scores)
        error = float(np.sqrt(np.mean((sample.vector - predicted) ** 2)))
        explained_ratio = np.sum(scores**2) / (np.sum((sample.vector - flags.mean) ** 2) or 1)
        original_box, reconstruction_box, residual_box = layout_row(
            width, scene.height + 26, 3, flags.aspect, width * 0.035, 130
        )
        scene.add_picture(
            sample.bitmap, original_box, sample.name, "your pick" if sample is flag else "best of the rest"
        )
        scene.add_picture(flags.to_bitmap(predicted), reconstruction_box, "From two scores", f"{a} and {b}")
        scene.add_picture(
            render_difference(flags, sample.vector - predicted), residual_box, "What is missed", f"error {error:.3f}"
        )
        scene.height = round(original_box.bottom + 28)
        rows.append((sample.name, *scores, error))
        sentences.append(
            f"{sample.name} beside its reconstruction from the scores {a} and {b}. "
            f"They keep {format_percent(explained_ratio)} of its squared distance from the mean, "
            f"and the error is {error:.3f}."
        )
    scene.description = " ".join(sentences)
    scene.numbers = lambda: DataTable(["Flag", "PC1", "PC2", "Root-mean-square error"], rows)
    return fill_flag_menu(scene, state, "compare")
