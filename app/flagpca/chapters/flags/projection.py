"""Supplementary flags, projected onto the fitted components."""

import numpy as np

from flagpca.chapters.flags.picker import PROJECTION_MENU, render_chip
from flagpca.chapters.flags.selection import FLAG_SET, PICK, PROJECTED, get_gallery, get_picked_flag
from flagpca.datasets.countries import COUNTRIES
from flagpca.datasets.flags import FlagStore
from flagpca.drawing.boxes import NO_BOXES, expand_boxes, make_centred_boxes
from flagpca.drawing.labels import CAPTION_HEIGHT, Label, layout_labels, sample_segments
from flagpca.drawing.marks import Box, Pictures
from flagpca.drawing.plot import get_plot_box
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import truncate_end
from flagpca.figures.thumbnails import (
    DOT_CLEARANCE,
    draw_faded_map,
    find_box,
    layout_thumbnails,
    make_highlight,
    make_leader_lines,
)
from flagpca.formatting import format_list, format_number
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Menu, Slot, make_row
from flagpca.lesson.markup import Html, join_html, render_options
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.gallery import ImageSample


@derived
def compute_projected_scores(state: State) -> Array:
    return np.array(
        [get_gallery(state).project(state.store(FlagStore)[code].vector) for code in state[PROJECTED]]
    ).reshape(-1, 2)


@derived
def _render_projection_options(state: State) -> Html:
    excluded = {*state[FLAG_SET], *state[PROJECTED]}
    return render_options(
        [("", "another flag…"), *((code, COUNTRIES[code].name) for code in COUNTRIES if code not in excluded)]
    )


@figure(
    "projection",
    make_row(
        Menu(
            "Project",
            PROJECTION_MENU,
            slot="newcomer-options",
            attributes={"data_action": "project", "data_browse": ""},
        ),
        Slot("newcomers", "span", class_="chips"),
    ),
)
def draw_projection(state: State, width: float) -> Scene:
    projected_flags = [state.store(FlagStore)[code] for code in state[PROJECTED]]
    scores, picked_flag = compute_projected_scores(state), get_picked_flag(state)
    scene = Scene(width, max(width * 0.72, 390))
    plot, faded = draw_faded_map(scene, get_gallery(state), picked_flag, get_plot_box(scene), extra_points=scores)
    points = plot.to_pixels(scores)
    size = min(22 + width / 28, (0.3 * plot.box.width * plot.box.height / max(len(projected_flags), 1)) ** 0.5)
    members = get_gallery(state).samples
    highlight_boxes = expand_boxes(faded[[members.index(picked_flag)]], 3) if picked_flag in members else NO_BOXES
    boxes, _, dotted = layout_thumbnails(
        points, (size, size / 1.5), plot.box, CAPTION_HEIGHT if size >= 22 else 0, highlight_boxes
    )
    names = [truncate_end(flag.name, 120) if len(projected_flags) <= 8 else flag.label for flag in projected_flags]
    labels = layout_labels(
        [
            Label(name, Box(*box), bold=True)
            for name, box in zip(names, expand_boxes(boxes, 1), strict=True)
            if size >= 22
        ],
        plot.box,
        obstacles=np.vstack([boxes, highlight_boxes, make_centred_boxes(points[dotted], DOT_CLEARANCE)]),
        points=sample_segments(faded[:, :2], faded[:, :2] + faded[:, 2:], 3),
    )
    scene.add(*make_leader_lines(points, boxes, dotted), *labels.get_visible_marks(plot.box))
    scene.add(Pictures([flag.bitmap for flag in projected_flags], boxes))
    if picked_flag in projected_flags:
        scene.add(make_highlight(Box(*boxes[projected_flags.index(picked_flag)])))

    descriptions = [
        f"{flag.name} at ({format_number(a)}, {format_number(b)})"
        for flag, (a, b) in zip(projected_flags, scores, strict=True)
    ]

    _attach_handlers(state, scene, projected_flags, boxes, descriptions)
    scene.slots = {
        "newcomers": join_html(*(render_chip(flag, "project") for flag in projected_flags)),
        "newcomer-options": _render_projection_options(state),
    }
    scene.description = f"The map, faded, with {format_list(descriptions) or 'no flags'} projected onto it."
    scene.numbers = lambda: DataTable(
        ["Flag", "PC1", "PC2"], ((flag.name, *row) for flag, row in zip(projected_flags, scores, strict=True))
    )
    return scene


def _attach_handlers(
    state: State, scene: Scene, projected_flags: list[ImageSample], boxes: Array, descriptions: list[str]
) -> None:
    """Show `descriptions` as the tooltips of `boxes`, and pick one of `projected_flags` on a press or an arrow key."""

    def handle_hover(x: float, y: float) -> Tooltip | None:
        index = find_box(boxes, x, y)
        return None if index is None else Tooltip(descriptions[index], Box(*boxes[index]))

    def press(x: float, y: float) -> None:
        if (index := find_box(boxes, x, y)) is not None:
            state[PICK] = projected_flags[index].label

    def handle_key(name: str) -> Tooltip | None:
        if not projected_flags or name not in ARROW_KEYS:
            return None
        index = 0
        if (picked_flag := get_picked_flag(state)) in projected_flags:
            index = (projected_flags.index(picked_flag) + sum(ARROW_KEYS[name])) % len(projected_flags)
        state[PICK] = projected_flags[index].label
        return Tooltip(descriptions[index], Box(*boxes[index]))

    scene.hover, scene.press, scene.key = handle_hover, press, handle_key
