"""Thumbnails at their scores, displaced where they would overlap."""

from typing import NamedTuple

import numpy as np

from flagpca.drawing.boxes import NO_BOXES, expand_boxes, find_overlaps, get_centres, is_inside, make_centred_boxes
from flagpca.drawing.marks import Box, Dots, Layer, Lines, Pictures, make_rectangles
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import Scene
from flagpca.drawing.thumbnail_layout import resolve_overlaps
from flagpca.figures.collection import Collection
from flagpca.figures.map_frame import format_axis_titles
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.gallery import Gallery, ImageSample

MAX_MOVED_THUMBNAILS = 300  # with more, a thumbnail that would overlap another is drawn as a dot
MAX_ANCHORED_THUMBNAILS = 60  # with up to this many, the point of every displaced thumbnail stays visible
DOT_CLEARANCE = 6


class Layout(NamedTuple):
    boxes: Array
    is_shown: Array  # False where a sample is drawn as a dot instead
    has_dot: Array  # whether a thumbnail is displaced and nothing covers its point


def compute_thumbnail_size(gallery: Gallery, box: Box, zoom: float = 1) -> tuple[float, float]:
    area = min(0.2 * box.width * box.height / min(len(gallery.samples), MAX_MOVED_THUMBNAILS) * zoom, box.width * 1.5)
    return (area * gallery.aspect) ** 0.5, (area / gallery.aspect) ** 0.5


def has_captions(count: int, size: tuple[float, float]) -> bool:
    return size[0] >= 30 or (size[0] >= 22 and count <= MAX_ANCHORED_THUMBNAILS)


def layout_thumbnails(
    points: Array, size: tuple[float, float], bounds: Box, caption_height: float = 0, obstacles: Array = NO_BOXES
) -> Layout:
    """Place thumbnails of `size` near `points`, each with `caption_height` free below it, avoiding `obstacles`."""
    slot, fixed_obstacles = (size[0], size[1] + caption_height), obstacles
    centres, dots = points + np.array([0, caption_height / 2]), make_centred_boxes(points, DOT_CLEARANCE)
    must_move, is_placed = np.ones(len(points), bool), np.ones(len(points), bool)
    if len(points) <= MAX_ANCHORED_THUMBNAILS:
        initial_boxes = make_centred_boxes(centres, slot)
        must_move = _find_displaced(initial_boxes, dots, bounds, obstacles)
        obstacles = np.vstack([obstacles, expand_boxes(initial_boxes[~must_move], 1), dots[must_move]])
    centres[must_move], is_placed[must_move] = resolve_overlaps(
        centres[must_move], slot, bounds, len(points) <= MAX_MOVED_THUMBNAILS, obstacles
    )
    slots, shown = make_centred_boxes(centres, slot), is_placed | (len(points) <= MAX_MOVED_THUMBNAILS)
    has_dot = np.zeros(len(points), bool)
    if len(points) <= MAX_MOVED_THUMBNAILS:
        has_dot[:] = ~find_overlaps(make_centred_boxes(points, 4), np.vstack([slots, fixed_obstacles])).any(axis=1)
    return Layout(slots - (0, 0, 0, caption_height), shown, has_dot)


def _find_displaced(initial_boxes: Array, dots: Array, bounds: Box, obstacles: Array) -> Array:
    """Return a mask of the thumbnails that would cover another point, an obstacle, an edge or a fixed thumbnail."""
    hides_point = find_overlaps(initial_boxes, dots) & ~np.eye(len(initial_boxes), dtype=bool)
    must_move = (
        hides_point.any(axis=1)
        | find_overlaps(initial_boxes, obstacles).any(axis=1)
        | ~is_inside(initial_boxes, bounds)
    )
    for index, overlaps in enumerate(find_overlaps(expand_boxes(initial_boxes, 2), initial_boxes)):
        must_move[index] |= (overlaps & ~must_move)[:index].any()
    return np.asarray(must_move)


def make_leader_lines(points: Array, boxes: Array, has_dot: Array) -> tuple[Lines, Dots]:
    """Return lines from displaced `boxes` to their `points`, and dots on the points. Draw them under all pictures."""
    centres = get_centres(boxes)
    moved = np.abs(centres - points).max(axis=1, initial=0) > 0.5
    return Lines(np.stack([points, centres], axis=1)[moved], "edge", 0.8), Dots(points[has_dot], 1.8, "ink")


def make_highlight(box: Box) -> Lines:
    return make_rectangles([box.expand(2.5)], "accent", 2)


def find_box(boxes: Array, x: float, y: float, tolerance: float = 4) -> int | None:
    """Return the index of the nearest of `boxes` within `tolerance` of (x, y), if any."""
    distances = (np.abs(get_centres(boxes) - (x, y)) - boxes[:, 2:] / 2).max(axis=1)
    return int(distances.argmin()) if len(distances) and distances.min() <= tolerance else None


def draw_faded_map(
    scene: Scene, gallery: Gallery, picked: ImageSample, box: Box, extra_points: Array | None = None
) -> tuple[Plot, Array]:
    """Add a faded map of PC1 and PC2 to `scene`. Return its plot and the boxes of its thumbnails."""
    scores = gallery.compute_scores()
    size = compute_thumbnail_size(gallery, box, 0.8)
    plot = Plot.from_points(box, scores if extra_points is None else np.vstack([scores, extra_points]), max(size))
    plot.draw_axes(scene, *format_axis_titles(gallery.model.explained_variance_ratio))
    centres, is_placed = resolve_overlaps(plot.to_pixels(scores), size, box, len(scores) <= MAX_MOVED_THUMBNAILS)
    boxes, shown = make_centred_boxes(centres, size), np.flatnonzero(is_placed | (len(scores) <= MAX_MOVED_THUMBNAILS))
    scene.add(Pictures([gallery.bitmaps[index] for index in shown], boxes[shown], opacity=0.3))
    if picked in gallery.samples:
        picked_box = Box(*boxes[gallery.samples.index(picked)])
        scene.add(
            Pictures([picked.bitmap], np.array([picked_box]), opacity=0.75),
            make_rectangles([picked_box.expand(2)], "accent"),
        )
    return plot, boxes


@derived
def draw_backdrop(state: State, collection: Collection, box: Box) -> tuple[Plot, Layer]:
    """Return the plot of the faded map, and its marks as a layer that painters can cache."""
    scene = Scene(box.right, box.bottom)
    plot, _ = draw_faded_map(scene, collection.gallery(state), collection.picked(state), box)
    return plot, Layer(scene.marks)
