"""Label placement that avoids other labels, obstacles and the edges of the plot.

`layout_labels` moves each label until it fits. `layout_captions` keeps labels under their pictures and truncates them.
A map computes its layout once per zoom level; panning only selects the visible marks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flagpca.drawing.boxes import NO_BOXES, find_overlaps, get_centres, is_inside
from flagpca.drawing.marks import Box, Lines, Mark, Text
from flagpca.drawing.text_metrics import LINE_HEIGHT, get_text_box, measure_text, truncate_middle
from flagpca.maths.arrays import Array

CAPTION_SIZE, CAPTION_HEIGHT, MAX_CAPTION_WIDTH = 10, 15, 110
GAPS = (2, 12, 26, 44, 66)  # between a label and its target; all but the first get a leader line
SIDE_MARGIN = 2  # so that neighbours do not read as one label
# Penalties of a candidate position, in equivalent pixels of distance from its target.
DIRECTION_COST, CORNER_COST, DENSITY_COST, CROSSING_COST = 3, 3, 7, 40
DENSITY_GRID_SIZE = 128  # cells along each side of the grid that counts points

# Candidate positions around a target: the sides, the corners, and the quarter points of the top and bottom.
_NEIGHBOUR_OFFSETS = [
    (0, 1),
    (0, -1),
    (1, 0),
    (-1, 0),
    *((dx, dy) for dx in (1, -1, 0.5, -0.5) for dy in (1, -1)),
]
_SIDES, _GAPS = (
    np.array([(0, 0), *_NEIGHBOUR_OFFSETS * len(GAPS)]),
    np.array([0, *np.repeat(GAPS, len(_NEIGHBOUR_OFFSETS))]),
)
_DIRECTIONS = _SIDES / np.maximum(np.hypot(*_SIDES.T), 1)[:, None]
_COSTS = _GAPS + CORNER_COST * _SIDES.all(axis=1)


class Label(NamedTuple):
    text: str
    target: Box  # the labelled object, which may be an empty box
    direction: tuple[float, float] | None = (0, 1)  # the preferred side; None centres the label on its target
    colour: str = "ink"
    size: float = 12
    bold: bool = False


@dataclass
class LabelLayout:
    """The labels that could be placed, with their boxes and leader lines."""

    texts: list[Text]
    boxes: Array
    leaders: Array  # (texts, 2, 2), of zero length where a label is adjacent to its target

    def get_visible_marks(self, view: Box, shift: Sequence[float] = (0, 0), hidden_by: Array = NO_BOXES) -> list[Mark]:
        """Return the leader lines and the labels that, moved by `shift`, are inside `view` and clear of `hidden_by`."""
        dx, dy = map(float, shift)
        boxes = self.boxes + np.array([dx, dy, 0, 0])
        visible_mask = is_inside(boxes, view.expand(0.01)) & ~find_overlaps(boxes, hidden_by).any(axis=1)
        leaders = self.leaders[visible_mask & (self.leaders[:, 0] != self.leaders[:, 1]).any(axis=1)]
        texts = [
            Text(text.x + dx, text.y + dy, text.text, "center", text.colour, text.size, text.bold, halo=text.halo)
            for text, is_visible in zip(self.texts, visible_mask.tolist(), strict=True)
            if is_visible
        ]
        return [Lines(leaders + np.array([dx, dy]), "muted", 0.6), *texts]


def layout_labels(
    labels: Sequence[Label], bounds: Box, obstacles: Array = NO_BOXES, points: Array | None = None
) -> LabelLayout:
    """Give each of `labels` in turn its cheapest free position within `bounds`, or omit it.

    No label overlaps a box of `obstacles`, and labels cover as few of `points` as possible.
    """
    candidates, leaders, costs = _list_candidates(labels, bounds)
    if points is not None:
        costs += DENSITY_COST * np.sqrt(_count_within(candidates, points, bounds))
    # Two small boxes approximate each leader line: later labels avoid them, and they avoid earlier labels.
    leader_points = leaders[:, :, :1] + np.array([[0.35], [0.75]]) * np.diff(leaders, axis=2)
    leader_boxes = np.concatenate([leader_points - 1, np.full_like(leader_points, 2)], axis=3)
    footprints = np.concatenate([candidates[:, :, None], leader_boxes], axis=2)

    occupied, occupied_count = np.vstack([obstacles, np.empty((3 * len(labels), 4))]), len(obstacles)
    texts, is_selected = [], np.zeros(costs.shape, bool)
    for index, label in enumerate(labels):
        choice = _choose_candidate(footprints[index], costs[index], occupied[:occupied_count])
        if choice is not None:
            used = footprints[index, choice, : 3 if _GAPS[choice] > GAPS[0] else 1]
            occupied[occupied_count : occupied_count + len(used)] = used
            occupied_count += len(used)
            is_selected[index, choice] = True
            x, y = Box(*used[0].tolist()).centre
            texts.append(Text(x, y, label.text, colour=label.colour, size=label.size, bold=label.bold, halo=True))
    return LabelLayout(texts, candidates[is_selected], leaders[is_selected])


def _list_candidates(labels: Sequence[Label], bounds: Box) -> tuple[Array, Array, Array]:
    """Return the box, the leader line and the cost of every candidate position of every label."""
    targets = np.array([label.target for label in labels], float).reshape(-1, 4)
    sizes = np.array(
        [
            (measure_text(label.text, label.size, label.bold) + 2 * SIDE_MARGIN, LINE_HEIGHT * label.size)
            for label in labels
        ]
    ).reshape(-1, 1, 2)
    centres, half_sizes = get_centres(targets)[:, None], targets[:, None, 2:] / 2
    corners = centres + _SIDES * (half_sizes + sizes / 2) + _DIRECTIONS * _GAPS[:, None] - sizes / 2
    corners = np.clip(corners, bounds[:2], (bounds.right, bounds.bottom) - sizes)  # shift back inside bounds
    candidates = np.concatenate([corners, np.broadcast_to(sizes, corners.shape)], axis=2)

    ends = np.clip(centres, corners, corners + sizes)
    starts = np.where(_GAPS[:, None] > GAPS[0], np.clip(ends, centres - half_sizes, centres + half_sizes), ends)

    directions = np.array([label.direction or (0, 0) for label in labels], float).reshape(-1, 2)
    directions /= np.maximum(np.hypot(*directions.T), 1e-9)[:, None]
    costs = _COSTS + DIRECTION_COST * (1 - directions @ _DIRECTIONS.T)
    costs[np.array([label.direction is not None for label in labels], bool), 0] = np.inf
    costs[(sizes[:, 0] > bounds[2:]).any(axis=1)] = np.inf
    return candidates, np.stack([starts, ends], axis=2), costs


def _choose_candidate(footprints: Array, costs: Array, occupied: Array) -> int | None:
    """Return the index of the cheapest candidate whose box overlaps none of `occupied`, if any.

    Each of `footprints` is a label's box and two boxes on its leader line. Adjacent candidates are tried first.
    """
    adjacent_count = 1 + len(_NEIGHBOUR_OFFSETS)
    totals = np.where(
        find_overlaps(footprints[:adjacent_count, 0], occupied).any(axis=1), np.inf, costs[:adjacent_count]
    )
    if totals.min() > GAPS[1]:
        collisions = find_overlaps(footprints[adjacent_count:].reshape(-1, 4), occupied).any(axis=1).reshape(-1, 3)
        distant_costs = np.where(
            collisions[:, 0], np.inf, costs[adjacent_count:] + CROSSING_COST * (collisions[:, 1] | collisions[:, 2])
        )
        totals = np.concatenate([totals, distant_costs])
    choice = int(totals.argmin())
    return choice if totals[choice] < np.inf else None


def _count_within(boxes: Array, points: Array, bounds: Box) -> Array:
    """Estimate the number of `points` in each of `boxes` with a summed-area table."""

    def to_cells(positions: Array) -> Array:
        fractions = (positions - bounds[:2]) / bounds[2:]
        return np.asarray(np.clip(fractions * DENSITY_GRID_SIZE, 0, DENSITY_GRID_SIZE - 1).astype(int).T)

    side = DENSITY_GRID_SIZE + 1
    columns, rows = to_cells(points) + 1
    totals = np.bincount(columns * side + rows, minlength=side**2).reshape(side, side).cumsum(0).cumsum(1)
    (left, top), (right, bottom) = to_cells(boxes[..., :2]), to_cells(boxes[..., :2] + boxes[..., 2:]) + 1
    return np.asarray((totals[right, bottom] - totals[left, bottom] - totals[right, top] + totals[left, top]).T)


def layout_captions(names: Sequence[str], pictures: Array, bounds: Box, obstacles: Array = NO_BOXES) -> LabelLayout:
    """Centre `names` in the CAPTION_HEIGHT below `pictures`, truncated to the width that their neighbours leave."""
    centre_xs, height = get_centres(pictures)[:, 0], LINE_HEIGHT * CAPTION_SIZE
    tops = pictures[:, 1] + pictures[:, 3] + CAPTION_HEIGHT - height
    others = np.vstack([pictures, obstacles])
    shares_line = (np.abs(tops[:, None] - tops) < height) & ~np.eye(len(tops), dtype=bool)
    is_beside = (tops[:, None] < others[:, 1] + others[:, 3]) & (others[:, 1] < tops[:, None] + height)
    limits = [
        np.where(shares_line, np.abs(centre_xs[:, None] - centre_xs), np.inf),
        np.where(is_beside, 2 * np.abs(centre_xs[:, None] - get_centres(others)[:, 0]) - others[:, 2], np.inf),
        2 * np.column_stack([centre_xs - bounds.x, bounds.right - centre_xs]),
    ]
    max_widths = np.hstack(limits).min(axis=1, initial=MAX_CAPTION_WIDTH) - 2 * SIDE_MARGIN
    texts = [
        Text(x, top + height / 2, caption, size=CAPTION_SIZE)
        for name, x, top, max_width in zip(names, centre_xs.tolist(), tops.tolist(), max_widths.tolist(), strict=True)
        if (caption := truncate_middle(name, max_width, CAPTION_SIZE)) != "…"
    ]
    return LabelLayout(texts, np.array(list(map(get_text_box, texts))).reshape(-1, 4), np.zeros((len(texts), 2, 2)))


def sample_segments(starts: Array, ends: Array, count: int = 24) -> Array:
    """Return `count` evenly spaced points on each segment from `starts` to `ends`."""
    return np.asarray(np.linspace(starts, ends, count).reshape(-1, 2))
