"""The selection of samples by click, box or search, and the actions on it."""

import json

import numpy as np

from flagpca.analysis.dataset import Dataset
from flagpca.drawing.marks import make_rectangles
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import Drag, Scene
from flagpca.figures.dataset.current import CAN_UNDO, PREVIEW_DATASET, SELECTED, get_dataset, get_map_dataset
from flagpca.formatting import format_count, format_list
from flagpca.lesson.drag_regions import add_drag_regions
from flagpca.lesson.markup import Html, join_html, tag
from flagpca.lesson.settings import Setting, define_boolean, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.samples import FROM_ANOTHER_FILE

SEARCH = Setting("data-search", "", str, shared=False)
IS_SELECTING = define_boolean("data-selecting", shared=False)
SELECTION_BOX: Setting[tuple[tuple[float, float], ...]] = define_private("data-band", ())  # two corners, in scores
MAX_EDITED_SAMPLES = 2_000


@derived
def find_search_matches(state: State) -> tuple[int, ...]:
    """Return the rows whose labels contain the search text, ignoring case."""
    query = state[SEARCH].strip().casefold()
    labels = get_map_dataset(state).samples.labels if query else []
    return tuple(index for index, label in enumerate(labels) if query in label.casefold())


def get_selected_rows(state: State) -> tuple[int, ...]:
    """Return the search matches during a search, and otherwise the selected rows."""
    return find_search_matches(state) if state[SEARCH].strip() else state[SELECTED]


def clear_selection(state: State, _: str) -> None:
    state.reset(SELECTED, SEARCH, SELECTION_BOX)


def enable_box_selection(state: State, scene: Scene, plot: Plot, scores: Array) -> None:
    """In selection mode, make a drag on `scene` add the samples in its box, and a click toggle one sample."""
    add_drag_regions(scene, "data-map", [plot.box] if state[IS_SELECTING] else [])
    if not state[IS_SELECTING] or (default_press := scene.press) is None:
        return
    if state[SELECTION_BOX]:
        corners = plot.to_pixels(state[SELECTION_BOX])
        box = np.append(corners.min(axis=0), np.ptp(corners, axis=0))
        scene.add(make_rectangles(box, "accent", fill="accent", opacity=0.15))

    def handle_press(x: float, y: float) -> Drag | None:
        previous_rows, start = set(get_selected_rows(state)), plot.to_data(x, y)
        clear_selection(state, "")
        default_press(x, y)
        state[SELECTED] = tuple(sorted(previous_rows ^ set(state[SELECTED])))

        def extend_box(to_x: float, to_y: float) -> None:
            end = plot.to_data(*np.clip((to_x, to_y), plot.box[:2], (plot.box.right, plot.box.bottom)))
            is_inside = ((scores >= np.minimum(start, end)) & (scores <= np.maximum(start, end))).all(axis=1)
            state[SELECTED] = tuple(sorted(previous_rows | set(np.flatnonzero(is_inside).tolist())))
            state[SELECTION_BOX] = tuple(start.tolist()), tuple(end.tolist())

        return extend_box if plot.box.contains(x, y) else None

    scene.press = handle_press


def render_selection_bar(state: State, rows: tuple[int, ...], can_clear: bool = True) -> Html:
    """Return the description of `rows` and the buttons that ask the upload worker to project or drop them."""
    if state[PREVIEW_DATASET]:
        return join_html()
    data = get_dataset(state)
    undo = tag("button", "Undo", data_undo=True) if state[CAN_UNDO] else ""
    if not rows:
        return join_html(tag("span", "No sample has that in its name.") if state[SEARCH].strip() else "", undo)
    names = (
        format_list([data.samples.labels[row] for row in rows]) if len(rows) <= 3 else format_count(len(rows), "sample")
    )
    if len(rows) > MAX_EDITED_SAMPLES:
        hint, buttons = f" Choose over {MAX_EDITED_SAMPLES:,} by a column’s value instead.", []
    else:
        hint, buttons = "", _render_edit_buttons(data, rows)
    clear_button = tag("button", "Clear", data_action="clear-selection") if can_clear else ""
    return join_html(tag("span", "Selected: ", tag("b", names), hint), *buttons, clear_button, undo)


def _render_edit_buttons(data: Dataset, rows: tuple[int, ...]) -> list[Html]:
    """Return the buttons that project or drop `rows`. Samples from another file cannot be edited."""
    samples = data.samples
    editable_rows = [row for row in rows if samples.file_indices[row] != FROM_ANOTHER_FILE]
    fitted_rows = [row for row in editable_rows if row < data.fitted_count]
    buttons = []
    for text, option, target_rows in (("Project", "project", fitted_rows), ("Leave out", "drop", editable_rows)):
        if target_rows:
            references = [samples.file_labels.get_reference(int(samples.file_indices[row])) for row in target_rows]
            buttons.append(tag("button", text, data_change=json.dumps([option, references])))
    return buttons
