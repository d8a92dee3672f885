"""The score map of samples drawn as points, optionally with variables as biplot arrows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from flagpca.drawing.boxes import NO_BOXES, make_centred_boxes, make_point_box
from flagpca.drawing.groups import NO_GROUP, Legend
from flagpca.drawing.labels import Label, LabelLayout, layout_labels, sample_segments
from flagpca.drawing.marks import Box, Clip, Lines, Text
from flagpca.drawing.plot import Plot, get_plot_box
from flagpca.drawing.scene import DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import truncate_middle, wrap_text
from flagpca.figures.map_frame import Camera, MapSettings, format_axis_titles, format_coordinates, make_unpanned_plot
from flagpca.figures.points import DENSE_POINT_COUNT, Points, make_selection_rings
from flagpca.formatting import format_count, format_significant
from flagpca.lesson.settings import Setting
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.diagnostics import compute_confidence_ellipse

MAX_LABELS, MAX_MATCH_LABELS = 200, 12
ELLIPSE_NOTE = "Each ellipse would hold 95% of its group, were that normally distributed."


@dataclass(frozen=True, eq=False)
class MapContent:
    points: Points
    title: str
    ratios: Array
    axes: tuple[int, int]
    note: str  # shown above the map
    arrows: Mapping[str, Array] = field(default_factory=dict)
    has_names: bool = False
    has_ellipses: bool = False
    has_group_names: bool = True  # otherwise only the highlighted group is labelled
    matches: tuple[int, ...] = ()  # search matches, which are labelled first


@dataclass(frozen=True, eq=False)
class PointMap:
    content: Callable[[State], MapContent]
    settings: MapSettings
    selected: Setting[tuple[int, ...]]
    height_ratio: float = 0.72

    def draw(self, state: State, width: float) -> tuple[Scene, Plot]:
        """Return the scene of the map, and the plot of its visible part."""
        content = self.content(state)
        highlighted = self.settings.get_highlighted_group(state, content.points.group_scores)
        legend = content.points.make_legend(width, highlighted)
        note_lines = wrap_text(content.note, width - 12, 11)
        top = legend.height + 14 * len(note_lines) + 2
        scene = Scene(width, max(width * self.height_ratio, 400) + max(top - 60, 0), marks=[*legend.marks])
        box = get_plot_box(scene, top=top)
        for index, line in enumerate(note_lines):
            scene.add(Text(box.right, legend.height + 5 + 14 * index, line, "right", size=11))

        camera = Camera(state, self.settings, box, *_compute_extent(state, self))
        titles = format_axis_titles(content.ratios, content.axes)
        camera.plot.draw_axes(scene, *titles)
        self._add_marks(scene, state, camera, content, highlighted)
        self._add_handlers(scene, state, camera, content, legend)
        _add_text_alternatives(scene, content, titles, legend.note)
        return scene, camera.plot

    def _add_marks(self, scene: Scene, state: State, camera: Camera, content: MapContent, highlighted: int) -> None:
        """Add the ellipses, points, arrows and labels that `camera` sees, and the footnotes about them."""
        plot, points = camera.plot, content.points
        radius = points.get_radius(scene.is_narrow)
        ellipses = _compute_ellipses(state, self)
        scene.add(Clip(plot.box))
        for group, outline in ellipses.items():
            if highlighted in (NO_GROUP, group):
                vertices, colour = plot.to_pixels(outline)[None], points.get_marker(group)[0]
                scene.add(Lines(vertices, None, fill=colour, opacity=0.07, closed=True))
                scene.add(Lines(vertices, colour, 1.2, opacity=0.7, closed=True))
        selected_rows = list(content.matches or state[self.selected])
        scene.add(*make_selection_rings(plot.to_pixels(points.scores[selected_rows]), radius))
        scene.add(*points.make_dots(plot, radius, highlighted))
        for tip in content.arrows.values():
            scene.add_arrow(plot.to_pixels((0, 0)), plot.to_pixels(tip), "ink", 1.2)
        labels, omitted_count = _layout_names(state, self, plot.box, radius)
        scene.add(*labels.get_visible_marks(plot.box, camera.full_box[:2]), Clip(None))
        if ellipses:
            scene.add_footnote(ELLIPSE_NOTE)
        if omitted_count:
            scene.add_footnote(f"No room for {format_count(omitted_count, 'name')}: zoom in.")

    def _add_handlers(self, scene: Scene, state: State, camera: Camera, content: MapContent, legend: Legend) -> None:
        plot, points = camera.plot, content.points
        get_positions = cache(lambda: plot.to_pixels(points.scores))  # lazy, because panning does not need them

        def find_sample(x: float, y: float) -> int | None:
            return find_nearest_point(get_positions(), x, y)

        def make_tooltip(index: int) -> Tooltip:
            details = [points.labels[index], *(column[index] for column in points.details)]
            if index >= points.fitted:
                details.append("projected")
            scores = points.scores[index]
            coordinates = format_coordinates(content.axes, (format_significant(score, 3) for score in scores))
            box = make_point_box(plot.to_pixels(scores)).expand(points.get_radius(scene.is_narrow) + 2)
            return Tooltip(f"{' · '.join(filter(None, details))}\n{coordinates}", box)

        def pick_sample(index: int) -> None:
            state[self.selected] = (index,)

        def find_next(dx: int, dy: int) -> int:
            current = state[self.selected][-1] if state[self.selected] else -1
            return (current + dx + dy) % len(points.scores)

        camera.connect(scene, legend, find_sample, make_tooltip, pick_sample, find_next)


def _add_text_alternatives(scene: Scene, content: MapContent, titles: tuple[str, str], legend_note: str) -> None:
    """Set the description and the data table of `scene`."""
    points = content.points
    samples = format_count(points.fitted, "sample")
    if projected_count := len(points.scores) - points.fitted:
        samples += f" and {projected_count:,} projected"
    scene.description = (
        f"A map of {samples} from {content.title}. "
        f"Across is {titles[0]}. Up is {titles[1]}. {content.note}. {legend_note}"
    ).strip()
    scene.numbers = lambda: DataTable(
        ["Sample", *(f"PC{axis + 1}" for axis in content.axes)],
        ((label, *row) for label, row in zip(points.labels, points.scores, strict=True)),
    )


def find_nearest_point(positions: Array, x: float, y: float) -> int | None:
    """Return the index of the nearest of `positions` within 14 pixels of (x, y), if any."""
    squared_distances = (positions[:, 0] - x) ** 2 + (positions[:, 1] - y) ** 2
    return int(squared_distances.argmin()) if squared_distances.min() < 14**2 else None


@derived
def _compute_ellipses(state: State, source: PointMap) -> dict[int, Array]:
    content = source.content(state)
    groups = content.points.group_scores or {0: content.points.scores[: content.points.fitted]}
    return {
        group: compute_confidence_ellipse(scores)
        for group, scores in groups.items()
        if content.has_ellipses and len(scores) > 2
    }


@derived
def _compute_extent(state: State, source: PointMap) -> tuple[Array, float]:
    """Return the points that the map must contain, and the padding around them in pixels."""
    content = source.content(state)
    extent = np.vstack([content.points.extremes, *content.arrows.values(), *_compute_ellipses(state, source).values()])
    return extent, 34 if content.arrows else 22


@derived
def _layout_names(state: State, source: PointMap, box: Box, radius: float) -> tuple[LabelLayout, int]:
    """Place labels for the arrows, the search matches, and the samples or their groups. Also count the omitted ones."""
    content = source.content(state)
    points, max_width = content.points, 90 if box.width < 400 else 130
    plot = make_unpanned_plot(box, state[source.settings.zoom][0], *_compute_extent(state, source))
    origin, tips = plot.to_pixels((0, 0)), plot.to_pixels(np.reshape([*content.arrows.values()], (-1, 2)))
    labels = [
        Label(truncate_middle(name, 130, bold=True), make_point_box(tip).expand(2), tuple(tip - origin), bold=True)
        for name, tip in zip(content.arrows, tips, strict=True)
    ]
    matches = content.matches[:MAX_MATCH_LABELS]
    for index in matches:
        ring = make_point_box(plot.to_pixels(points.scores[index])).expand(radius + 5)
        labels.append(Label(truncate_middle(points.labels[index], max_width, bold=True), ring, bold=True))

    dot_boxes, unlabelled_count = NO_BOXES, 0
    avoided_points = [sample_segments(np.broadcast_to(origin, tips.shape), tips, 48)]
    if content.has_names:
        outermost = np.sort(np.argsort(-np.hypot(*points.scores.T), kind="stable")[:MAX_LABELS])
        unlabelled_count = len(points.scores) - len(outermost)
        dot_boxes = make_centred_boxes(plot.to_pixels(points.scores[outermost]), 2 * radius)
        labels += [
            Label(truncate_middle(points.labels[index], max_width, 11), Box(*dot_box), colour="muted", size=11)
            for index, dot_box in zip(outermost.tolist(), dot_boxes.tolist(), strict=True)
            if index not in matches
        ]
    elif len(points.group_scores) > 4:
        highlighted = source.settings.get_highlighted_group(state, points.group_scores)
        labels += _make_group_labels(content, plot, highlighted, max_width)
    else:  # only here: labelled points are obstacles already, and a group's label belongs among its points
        avoided_points.append(plot.to_pixels(points.scores[:: len(points.scores) // DENSE_POINT_COUNT + 1]))
    obstacles = np.vstack([dot_boxes, make_centred_boxes(tips, 4)])
    layout = layout_labels(labels, plot.box, obstacles, np.vstack(avoided_points))
    return layout, len(labels) - len(layout.texts) + unlabelled_count


def _make_group_labels(content: MapContent, plot: Plot, highlighted: int, max_width: float) -> list[Label]:
    """Return a label at the centroid of each group, or only of the `highlighted` one."""
    group_scores = content.points.group_scores
    names = content.points.groups.names if content.points.groups else []
    size = 13 if len(group_scores) <= 12 else 11
    labels_all_groups = highlighted == NO_GROUP and content.has_group_names
    labels = []
    for group, scores in group_scores.items():
        if names[group] and (labels_all_groups or group == highlighted):
            centroid = make_point_box(plot.to_pixels(scores.mean(axis=0)))
            text = truncate_middle(names[group], max_width, size, bold=True)
            labels.append(Label(text, centroid, direction=None, size=size, bold=True))
    return labels
