"""The columns that set the colours and shapes of samples. Changing them needs no new fit."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from flagpca.analysis.dataset import Dataset, ImageDataset
from flagpca.drawing.groups import MAX_GROUPS
from flagpca.drawing.marks import SHAPES
from flagpca.drawing.palette import SERIES
from flagpca.errors import InputError
from flagpca.figures.collection import Collection
from flagpca.figures.dataset.current import CAN_UNDO, PICK, get_dataset, get_map_dataset
from flagpca.figures.points import Grouping, Points
from flagpca.lesson.markup import Html, render_options
from flagpca.lesson.settings import Setting, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.gallery import Gallery, ImageSample
from flagpca.samples.naming import NameIndex
from flagpca.samples.samples import MetadataColumn

# Column references. Those into a user's data are numbers such as "#3", so that a link reveals no column name.
COLOUR_BY, SHAPE_BY = Setting("data-colour-by", "", str), Setting("data-shape-by", "", str)
# The selected columns that the current recipe excludes, by setting name. They are selected again if they return.
EXCLUDED_COLUMNS: Setting[dict[str, str]] = define_private("data-excluded-columns", {})
NO_COLUMN = "-"
MAX_MENU_VARIABLES = 100


def list_columns(data: Dataset) -> list[str]:
    return [*data.samples.metadata, *(data.variables if data.samples.values.size else ())]


@derived
def get_selected_column(state: State, setting: Setting[str]) -> str:
    """Return the name of the column that `setting` refers to, or the default if the dataset has no such column."""
    data = get_map_dataset(state)
    default = data.samples.group if setting is COLOUR_BY and state[setting] != NO_COLUMN else ""
    return _find_column(data, state[setting]) or default


def _find_column(data: Dataset, reference: str) -> str:
    names = list_columns(data)
    with suppress(InputError):
        return names[NameIndex(names, "column").find(reference)[0]]
    return ""


def replace_dataset(
    action: Callable[[State, Dataset], None], state: State, update: Dataset | tuple[Dataset, bool]
) -> None:
    """Run `action` on the dataset in `update`, which the page pairs with whether its last edit can be undone.

    If the dataset differs only by its recipe, keep the selected columns, whose numbers may have changed.
    """
    data, can_undo = (update, False) if isinstance(update, Dataset) else update
    previous = get_dataset(state)
    selected = {
        setting: _find_column(previous, state[setting]) if state[setting] else state[EXCLUDED_COLUMNS].get(setting.name)
        for setting in (COLOUR_BY, SHAPE_BY)
    }
    action(state, data)
    state[CAN_UNDO] = can_undo
    if data.origin.upload_id != previous.origin.upload_id or data.origin.example not in ("", previous.origin.example):
        return
    excluded = {}
    for setting, name in selected.items():
        if name and name in list_columns(data):
            state[setting] = format_column_reference(data, name)
        elif name:
            state[setting], excluded[setting.name] = "", name
    state[EXCLUDED_COLUMNS] = excluded


def format_column_reference(data: Dataset, column: str) -> str:
    """Return the setting value for `column`: its name in an example, and its number in a user's data."""
    if not column:
        return NO_COLUMN
    return column if data.origin.example else f"#{list_columns(data).index(column) + 1}"


@derived
def get_colour_encoding(state: State) -> Grouping | Array | None:
    """Return the groups or the numbers that colour the samples. A column of a few integers counts as groups."""
    if not (name := get_selected_column(state, COLOUR_BY)):
        return None
    column = _get_column(get_map_dataset(state), name)
    if column.numbers is None or name == get_map_dataset(state).samples.group:
        return Grouping(*column.factorize())
    values = set(column.numbers[np.isfinite(column.numbers)].tolist())
    is_categorical = len(values) <= len(SERIES) and all(value.is_integer() for value in values)
    return Grouping(*column.factorize()) if column.texts and is_categorical else column.numbers


@derived
def get_shape_encoding(state: State) -> Grouping | None:
    """Return the groups that set the marker shapes, if the selected column has few enough."""
    column = get_map_dataset(state).samples.metadata.get(get_selected_column(state, SHAPE_BY))
    return Grouping(*column.factorize()) if column and len(set(column.texts)) <= len(SHAPES) else None


def make_points(state: State, coordinates: Array) -> Points:
    """Return the samples at `coordinates`, with the selected colours and shapes."""
    data, colours = get_map_dataset(state), get_colour_encoding(state)
    shades = colours if isinstance(colours, np.ndarray) else None
    selected_names = dict.fromkeys(get_selected_column(state, setting) for setting in (COLOUR_BY, SHAPE_BY))
    details = [data.samples.metadata[name].texts for name in selected_names if name in data.samples.metadata]
    return Points(
        data.samples.labels,
        coordinates,
        data.fitted_count,
        _get_colour_groups(state),
        shades,
        get_shape_encoding(state),
        details,
    )


def describe_encodings(state: State) -> list[str]:
    """Return phrases that name the colour and shape columns. The default grouping needs none."""
    colour, shape = (get_selected_column(state, setting) for setting in (COLOUR_BY, SHAPE_BY))
    if get_shape_encoding(state):
        return [*([f"colour: {colour}"] if colour else []), f"shape: {shape}"]
    return [f"colour: {colour}"] if colour not in ("", get_map_dataset(state).samples.group) else []


@derived
def render_column_menus(state: State) -> dict[str, str]:
    """Return the options of the colour and shape menus, by slot name."""
    data = get_map_dataset(state)
    counts = {name: len(set(column.texts)) for name, column in data.samples.metadata.items()}
    colours = [
        name for name, count in counts.items() if count <= MAX_GROUPS or _get_column(data, name).numbers is not None
    ]
    if data.variables and data.samples.values.size:
        top_variables = np.argsort(-np.abs(data.loadings[:2]).max(axis=0), kind="stable")[:MAX_MENU_VARIABLES]
        colours += [data.variables[index] for index in np.sort(top_variables).tolist()]
    shapes = [name for name, count in counts.items() if 1 < count <= len(SHAPES)]

    def render_menu(names: list[str], setting: Setting[str]) -> Html:
        option_names = dict.fromkeys(["", *names, get_selected_column(state, setting)])
        return render_options((format_column_reference(data, name), name or "nothing") for name in option_names)

    return {"data-colours": render_menu(colours, COLOUR_BY), "data-shapes": render_menu(shapes, SHAPE_BY)}


def _get_column(data: Dataset, name: str) -> MetadataColumn:
    return data.samples.metadata.get(name) or MetadataColumn([], data.samples.values[:, data.variables.index(name)])


def _get_gallery(state: State) -> Gallery:
    data = get_dataset(state)
    assert isinstance(data, ImageDataset), "only images are drawn as pictures"
    return data.gallery


def _get_projected_images(state: State) -> list[ImageSample]:
    data = get_dataset(state)
    return data.images[data.fitted_count :]


def _get_picked_image(state: State) -> ImageSample:
    images = get_dataset(state).images
    return next((image for image in images if image.label == state[PICK]), images[0])


def _get_colour_groups(state: State) -> Grouping | None:
    colours = get_colour_encoding(state)
    return colours if isinstance(colours, Grouping) and len(colours.names) > 1 else None


IMAGES = Collection(
    "image",
    _get_gallery,
    _get_picked_image,
    PICK,
    _get_colour_groups,
    _get_projected_images,
    "data-",
)
