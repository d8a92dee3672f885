"""The score map of a set of pictures, with each picture drawn as a thumbnail."""

from dataclasses import replace
from functools import partial

import numpy as np

from flagpca.drawing.boxes import expand_boxes, get_centres, make_centred_boxes
from flagpca.drawing.groups import MAX_GROUPS, NO_GROUP, Legend, build_legend, make_group_dots
from flagpca.drawing.labels import CAPTION_HEIGHT, LabelLayout, layout_captions
from flagpca.drawing.marks import Box, Clip, Dots, Lines, Mark, Pictures, make_rectangles
from flagpca.drawing.palette import SERIES
from flagpca.drawing.plot import get_plot_box
from flagpca.drawing.scene import DataTable, Scene, Tooltip
from flagpca.figures.collection import Collection, compare_picked
from flagpca.figures.map_frame import (
    Camera,
    format_axis_titles,
    format_coordinates,
    make_unpanned_plot,
    render_axis_options,
)
from flagpca.figures.thumbnails import (
    DOT_CLEARANCE,
    MAX_ANCHORED_THUMBNAILS,
    Layout,
    compute_thumbnail_size,
    find_box,
    has_captions,
    layout_thumbnails,
    make_highlight,
    make_leader_lines,
)
from flagpca.formatting import format_count, format_number
from flagpca.lesson.markup import Html, join_html, render_icon, tag
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.gallery import Gallery, ImageSample

NEIGHBOUR_COUNT = 5


def draw_picture_map(state: State, width: float, collection: Collection, is_brief: bool = False) -> Scene:
    """Draw the pictures of `collection` at their scores. With `is_brief`, the map is shorter and fills no slots."""
    gallery = collection.gallery(state)
    _, scores = _get_samples_and_scores(state, collection)
    groups, legend_entries = _get_groups(state, collection)
    legend = build_legend(legend_entries, width, collection.map.get_highlighted_group(state, groups))
    base_height = max(width * 0.62, 350) if is_brief else max(width * 0.8, 410)
    scene = Scene(width, base_height + max(legend.height - 44, 0), subject=gallery, marks=[*legend.marks])
    box = get_plot_box(scene, top=legend.height)

    camera = Camera(state, collection.map, box, scores, _compute_padding(gallery, box))
    titles = format_axis_titles(gallery.model.explained_variance_ratio, _get_axes(state, collection))
    camera.plot.draw_axes(scene, *titles)
    boxes = _add_thumbnails(scene, state, collection, camera)
    _add_handlers(scene, state, collection, camera, legend, boxes)
    _add_text_alternatives(scene, state, collection, titles, legend.note)
    if not is_brief:
        scene.slots[f"{collection.prefix}axis-options"] = render_axis_options(gallery.model.rank)
        scene.slots[f"{collection.prefix}neighbours"] = _render_neighbours(state, collection)
    return scene


def render_ranking(samples: list[ImageSample], setting: str) -> Html:
    """Return `samples` as an ordered list of buttons, each of which sets `setting` to its label."""
    buttons = (
        tag("button", render_icon(sample.bitmap), sample.name, name=setting, value=sample.label) for sample in samples
    )
    return tag("ol", *(tag("li", button) for button in buttons))


def _add_thumbnails(scene: Scene, state: State, collection: Collection, camera: Camera) -> Array:
    """Add the thumbnails that `camera` sees, with their captions and frames. Return the box of every sample."""
    samples, scores = _get_samples_and_scores(state, collection)
    plot_box, offset = camera.plot.box, camera.full_box[:2]
    points = camera.plot.to_pixels(scores)
    layout, captions = _compute_layout(state, collection, plot_box)
    thumbnail_boxes = layout.boxes + np.array([*offset, 0, 0])
    boxes = np.where(layout.is_shown[:, None], thumbnail_boxes, make_centred_boxes(points, 4))
    is_visible = layout.is_shown & _is_in_view(boxes, plot_box)
    visible_indices = np.flatnonzero(is_visible).tolist()

    groups, _ = _get_groups(state, collection)
    highlighted = collection.map.get_highlighted_group(state, groups)
    dots, frames = _make_group_marks(points, boxes, ~layout.is_shown, is_visible, groups, highlighted)
    fitted_count = len(collection.gallery(state).samples)
    if projected_indices := [index for index in visible_indices if index >= fitted_count]:
        frames.append(replace(make_rectangles(expand_boxes(boxes[projected_indices], 4), "ink", 1.3), dashed=True))

    picked_point = camera.plot.to_pixels(_project_picked(state, collection))
    picked_line, picked_marks, picked_box = _make_picked_marks(samples, collection.picked(state), boxes, picked_point)
    leader_lines = make_leader_lines(points[is_visible], boxes[is_visible], layout.has_dot[is_visible])
    caption_marks = captions.get_visible_marks(plot_box, offset, hidden_by=np.array([picked_box]))
    background = [*leader_lines, *dots, picked_line, *caption_marks]
    foreground = [*frames, *picked_marks]

    scene.moving_pictures = Pictures([samples[index].bitmap for index in visible_indices], boxes[is_visible])
    scene.deferred_marks = [*background, *foreground]
    scene.add(Clip(plot_box), *background, scene.moving_pictures, *foreground, Clip(None))
    if len(samples) > fitted_count:
        scene.add_footnote(f"A projected {collection.noun} has a dashed frame.")
    return boxes


def _add_handlers(
    scene: Scene, state: State, collection: Collection, camera: Camera, legend: Legend, boxes: Array
) -> None:
    """Set the pointer and key handlers of `scene`. `boxes` holds the pixel box of every sample."""
    samples, scores = _get_samples_and_scores(state, collection)
    groups, legend_entries = _get_groups(state, collection)
    axes, picked = _get_axes(state, collection), collection.picked(state)

    def make_tooltip(index: int) -> Tooltip:
        title = samples[index].name
        group_name = dict(legend_entries)[groups[index]] if groups else ""
        if group_name not in title:
            title += f" · {group_name}"
        coordinates = format_coordinates(axes, map(format_number, scores[index]))
        return Tooltip(f"{title}\n{coordinates}", Box(*boxes[index]))

    def pick_sample(index: int) -> None:
        state[collection.pick] = samples[index].label

    def find_next(dx: int, dy: int) -> int:
        """Step through the samples sorted by position, which also reaches those with identical scores."""
        order: list[int] = np.argsort(boxes[:, 0 if dx else 1], kind="stable").tolist()
        position = order.index(samples.index(picked)) if picked in samples else -1
        return order[(position + dx + dy) % len(order)]

    camera.connect(scene, legend, partial(find_box, boxes), make_tooltip, pick_sample, find_next)


def _add_text_alternatives(
    scene: Scene, state: State, collection: Collection, titles: tuple[str, str], legend_note: str
) -> None:
    """Set the description and the data table of `scene`."""
    samples, scores = _get_samples_and_scores(state, collection)
    axes = _get_axes(state, collection)
    left, bottom = (samples[index].name for index in scores.argmin(axis=0))
    right, top = (samples[index].name for index in scores.argmax(axis=0))
    scene.description = (
        f"A map of {format_count(len(scores), collection.noun)}. Across is {titles[0]}, from {left} to {right}. "
        f"Up is {titles[1]}, from {bottom} to {top}. {collection.picked(state).name} is picked. {legend_note}"
    ).strip()
    scene.numbers = lambda: DataTable(
        [collection.noun.title(), *(f"PC{axis + 1}" for axis in axes)],
        ((sample.name, *row) for sample, row in zip(samples, scores, strict=True)),
    )


def _get_axes(state: State, collection: Collection) -> tuple[int, int]:
    return collection.map.get_axes(state, collection.gallery(state).model.rank)


def _compute_padding(gallery: Gallery, box: Box) -> float:
    return max(compute_thumbnail_size(gallery, box)) * 0.8


@derived
def _get_samples_and_scores(state: State, collection: Collection) -> tuple[list[ImageSample], Array]:
    """Return the fitted and then the projected samples, and their scores on the two axes."""
    gallery, projected = collection.gallery(state), collection.get_projected(state)
    axes = _get_axes(state, collection)
    scores = np.vstack([gallery.compute_scores(axes), *(gallery.project(sample.vector, axes) for sample in projected)])
    return [*gallery.samples, *projected], scores


@derived
def _project_picked(state: State, collection: Collection) -> Array:
    return collection.gallery(state).project(collection.picked(state).vector, _get_axes(state, collection))


@derived
def _get_groups(state: State, collection: Collection) -> tuple[list[int], tuple[tuple[int, str], ...]]:
    """Return each picture's group index, or no indices if groups are not coloured, and the legend's entries."""
    if not state[collection.map.coloured] or (grouping := collection.groups(state)) is None:
        return [], ()
    groups: list[int] = grouping.members.tolist()
    legend_entries = tuple((group, grouping.names[group] or "no group") for group in sorted(set(groups)))
    return groups if len(legend_entries) <= MAX_GROUPS else [], legend_entries


@derived
def _compute_layout(state: State, collection: Collection, box: Box) -> tuple[Layout, LabelLayout]:
    """Lay out the thumbnails and captions of the entire map. The result depends on the zoom but not on the pan."""
    gallery, (zoom,) = collection.gallery(state), state[collection.map.zoom]
    samples, scores = _get_samples_and_scores(state, collection)
    plot = make_unpanned_plot(box, zoom, scores, _compute_padding(gallery, box))
    points, size = plot.to_pixels(scores), compute_thumbnail_size(gallery, box, zoom)
    caption_height = CAPTION_HEIGHT if has_captions(len(points), size) else 0
    layout = layout_thumbnails(points, size, plot.box, caption_height)

    captioned_indices = np.flatnonzero(layout.is_shown & (caption_height > 0))
    names = [samples[index].label.rpartition("/")[2] for index in captioned_indices.tolist()]
    dot_boxes = make_centred_boxes(points[layout.has_dot], DOT_CLEARANCE)
    captions = layout_captions(names, layout.boxes[captioned_indices], plot.box, dot_boxes)
    for text in captions.texts:
        text.halo = len(points) <= MAX_ANCHORED_THUMBNAILS  # many halos would slow down panning
    return layout, captions


def _is_in_view(boxes: Array, view: Box) -> Array:
    top_left, bottom_right = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    return np.asarray(((bottom_right > view[:2]) & (top_left < (view.right, view.bottom))).all(axis=1))


def _make_group_marks(
    points: Array, boxes: Array, is_dot: Array, is_visible: Array, groups: list[int], highlighted: int
) -> tuple[list[Mark], list[Mark]]:
    """Return dots for the samples in the mask `is_dot`, and frames and badges for the thumbnails in `is_visible`."""
    if not groups:
        return [Dots(points[is_dot], 2, "muted", 0.7)], []
    group_indices = np.array(groups)
    is_faded = (group_indices != highlighted) & (highlighted != NO_GROUP)
    badge_radius = max(2 + boxes[:, 2].max() / 16, 3.5)
    dots: list[Mark] = []
    frames: list[Mark] = []
    badges: list[Mark] = []
    if highlighted != NO_GROUP:
        dots.append(Dots(points[is_dot & is_faded], 2, "edge", 0.4))
        frames.append(make_rectangles(expand_boxes(boxes[is_visible & is_faded], 0.5), fill="paper", opacity=0.8))
    if len(set(groups)) > len(SERIES):  # colours repeat, so the shape of a badge needs a plain background
        badges.append(Dots(boxes[is_visible & ~is_faded, :2], badge_radius + 1.5, "paper"))
    for group in sorted(set(groups)) if highlighted == NO_GROUP else [highlighted]:
        is_member = group_indices == group
        member_boxes = boxes[is_visible & is_member]
        badge = make_group_dots(member_boxes[:, :2], group, badge_radius)
        dots.append(make_group_dots(points[is_dot & is_member], group, 2.5, 0.8))
        frames.append(make_rectangles(expand_boxes(member_boxes, 1), badge.colour, 1.6))
        badges.append(badge)
    return dots, [*frames, *badges]


def _make_picked_marks(
    samples: list[ImageSample], picked: ImageSample, boxes: Array, point: Array
) -> tuple[Lines, list[Mark], Box]:
    """Return the line from `point` to the thumbnail of `picked`, the highlighted thumbnail, and its box."""
    is_on_map = picked in samples
    centre = get_centres(boxes)[samples.index(picked)] if is_on_map else point
    size = boxes[:, 2:].max(axis=0)
    box = Box(*(centre - size / 2), *size)
    highlight = replace(make_highlight(box), dashed=not is_on_map)
    leader_line = Lines(np.array([[point, centre]]), "accent", 1.5)
    return leader_line, [Pictures([picked.bitmap], np.array([box])), highlight], box


@derived
def _render_neighbours(state: State, collection: Collection) -> Html:
    """Return the nearest neighbours of the picked picture, on the map and in pixel space."""
    gallery, picked = collection.gallery(state), collection.picked(state)
    map_offsets = gallery.compute_scores(_get_axes(state, collection)) - _project_picked(state, collection)
    distances_by_space = {
        "on the map": np.hypot(*map_offsets.T),
        "in pixels": compare_picked(state, collection).compute_row_distances(),
    }
    columns = []
    for space, distances in distances_by_space.items():
        nearest = [gallery.samples[index] for index in distances.argsort(kind="stable")[: NEIGHBOUR_COUNT + 1]]
        neighbours = [sample for sample in nearest if sample is not picked][:NEIGHBOUR_COUNT]
        title = tag("p", "Nearest to ", tag("b", picked.name), f" {space}")
        columns.append(tag("div", title, render_ranking(neighbours, collection.pick.name)))
    return join_html(*columns)
