"""The score map of a dataset. Images are drawn as thumbnails, unless a setting requires points."""

import json

import numpy as np

from flagpca.drawing.plot import compute_ticks, format_tick
from flagpca.drawing.scene import Scene
from flagpca.figures.dataset.current import SELECTED, get_map_dataset
from flagpca.figures.dataset.encodings import (
    IMAGES,
    describe_encodings,
    get_colour_encoding,
    get_shape_encoding,
    make_points,
    render_column_menus,
)
from flagpca.figures.dataset.sample_card import render_sample_card
from flagpca.figures.dataset.selection import (
    IS_SELECTING,
    SEARCH,
    enable_box_selection,
    find_search_matches,
    get_selected_rows,
    render_selection_bar,
)
from flagpca.figures.map_frame import render_axis_options
from flagpca.figures.picture_map import draw_picture_map
from flagpca.figures.point_map import MapContent, PointMap
from flagpca.figures.points import Points
from flagpca.formatting import capitalize_first
from flagpca.lesson.markup import join_html, tag
from flagpca.lesson.settings import define_boolean, define_choice
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.model import select_columns

BIPLOT, ELLIPSES = define_boolean("biplot"), define_boolean("data-ellipses")
NAMES = define_choice("data-names", "", "0", "1")
MAX_ARROWS, MAX_DEFAULT_LABELS = 12, 60


def get_map_axes(state: State) -> tuple[int, int]:
    return IMAGES.map.get_axes(state, len(get_map_dataset(state).ratios))


def has_names(state: State) -> bool:
    data = get_map_dataset(state)
    return state[NAMES] == "1" or (not state[NAMES] and len(data.samples.labels) <= MAX_DEFAULT_LABELS)


def draw_score_map(state: State, width: float) -> Scene:
    data = get_map_dataset(state)
    needs_points = state[ELLIPSES] or state[IS_SELECTING] or state[SEARCH].strip() or get_shape_encoding(state)
    if data.images and not (needs_points or isinstance(get_colour_encoding(state), np.ndarray)):
        scene, picked = draw_picture_map(state, width, IMAGES), data.images.index(IMAGES.picked(state))
        scene.slots |= {"data-selection": render_selection_bar(state, (picked,), can_clear=False), "data-sample": ""}
        scene.slots["data-map-grips"] = ""
    else:
        scene, plot = POINT_MAP.draw(state, width)
        enable_box_selection(state, scene, plot, _get_points(state).scores)
        scene.slots |= _render_selection_slots(state)
    flips = (
        tag("button", f"Flip PC{axis + 1}", data_change=json.dumps(["flip", str(axis + 1)]))
        for axis in sorted({*get_map_axes(state)})
    )
    scene.slots |= render_column_menus(state) | {
        "data-axis-options": render_axis_options(len(data.ratios)),
        "data-flips": join_html(*flips),
    }
    return scene


@derived
def _render_selection_slots(state: State) -> dict[str, str]:
    rows = get_selected_rows(state)
    bar, card = render_selection_bar(state, rows), render_sample_card(state, rows)
    return {"data-selection": bar, "data-sample": card, "data-neighbours": ""}


@derived
def _get_points(state: State) -> Points:
    return make_points(state, select_columns(get_map_dataset(state).components.scores, get_map_axes(state)))


@derived
def _get_content(state: State) -> MapContent:
    data, (arrows, arrow_notes) = get_map_dataset(state), _compute_arrows(state)
    note = " · ".join([capitalize_first(data.preparation), *describe_encodings(state), *arrow_notes])
    return MapContent(
        _get_points(state),
        data.title,
        data.ratios,
        get_map_axes(state),
        note,
        arrows,
        has_names=has_names(state),
        has_ellipses=state[ELLIPSES],
        matches=find_search_matches(state),
    )


def _compute_arrows(state: State) -> tuple[dict[str, Array], list[str]]:
    """Return the tips of the longest arrows, by variable name, and a note that states their scale factor."""
    data = get_map_dataset(state)
    if not (state[BIPLOT] and data.has_interpretable_variables):
        return {}, []
    loadings = select_columns(data.loadings.T, get_map_axes(state))
    lengths = np.hypot(*loadings.T)
    scale = compute_ticks(0, 0.8 * np.abs(_get_points(state).extremes).max() / lengths.max(), 5)[-1]
    longest = (-lengths).argsort()[:MAX_ARROWS].tolist()
    subject = f"{len(longest)} largest loadings" if len(longest) < len(lengths) else "loadings"
    tips = {data.variables[index]: loadings[index] * scale for index in longest}
    return tips, [f"arrows: {subject} × {format_tick(scale)}"]


POINT_MAP = PointMap(_get_content, IMAGES.map, SELECTED)
