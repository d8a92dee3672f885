"""Registers the figures of the data chapter, with their controls. `figures/dataset/` draws them."""

from flagpca.drawing.scene import Scene
from flagpca.figures.average import draw_average
from flagpca.figures.controls import ZOOM, make_axis_menus, make_walk_sliders
from flagpca.figures.dataset import circle, contributions, loadings, outliers, score_map, scree
from flagpca.figures.dataset.contributions import COMPONENT, CONTRIBUTORS
from flagpca.figures.dataset.current import PICK, PREVIEW_DATASET, get_dataset
from flagpca.figures.dataset.encodings import COLOUR_BY, IMAGES, SHAPE_BY
from flagpca.figures.dataset.sample_card import KEPT_COUNT
from flagpca.figures.dataset.score_map import BIPLOT, ELLIPSES, NAMES
from flagpca.figures.dataset.selection import IS_SELECTING, SEARCH
from flagpca.figures.rank import draw_reconstruction
from flagpca.figures.walk import draw_walk
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, Group, Menu, NumberInput, Slot, make_details, make_row
from flagpca.lesson.markup import render_options, tag
from flagpca.lesson.state import State

IMAGE_MENU = Menu("Image", PICK, slot="data-picks")
HINT = "Find a sample"


@figure(
    "data-map",
    make_row(*make_axis_menus(IMAGES), Group("span", Checkbox("Biplot arrows", BIPLOT), data_only="tables"), ZOOM),
    make_details(
        "Colours, names and selection",
        make_row(Menu("Colour by", COLOUR_BY, slot="data-colours"), Menu("Shape by", SHAPE_BY, slot="data-shapes")),
        make_row(
            Checkbox("Names", NAMES), Checkbox("Ellipses", ELLIPSES), Slot("data-flips", "span", class_="cluster")
        ),
        make_row(
            tag("input", type="search", name=SEARCH.name, placeholder=HINT, aria_label=HINT, autocomplete="off"),
            Checkbox("Drag to select", IS_SELECTING),
        ),
    ),
    below=[
        Slot("data-selection", class_="controls selection", role="status"),
        Slot("data-sample", class_="card"),
        Slot("data-neighbours", class_="neighbours"),
    ],
)
def draw_map(state: State, width: float) -> Scene:
    return score_map.draw_score_map(state, width)


@figure("data-scree")
def draw_scree(state: State, width: float) -> Scene:
    return scree.draw_dataset_scree(state, width)


@figure("data-circle", make_row(*make_axis_menus(IMAGES)), only="tables")
def draw_circle(state: State, width: float) -> Scene:
    return (
        circle.draw_correlation_circle(state, width) if get_dataset(state).has_correlation_circle else Scene(width, 1)
    )


@figure("data-contributions", make_row(Menu("Of", CONTRIBUTORS), Menu("To", COMPONENT, slot="data-axis-options")))
def draw_contributions(state: State, width: float) -> Scene:
    return contributions.draw_contributions(state, width)


@figure(
    "data-outliers",
    make_row(NumberInput("Components", KEPT_COUNT)),
    below=[Slot("outlier-selection", class_="controls selection"), Slot("outlier-sample", class_="card")],
)
def draw_outliers(state: State, width: float) -> Scene:
    return Scene(width, 1) if state[PREVIEW_DATASET] else outliers.draw_outliers(state, width)


@figure("data-loadings", make_row(NumberInput("Start from component", IMAGES.first_component), data_except="tables"))
def draw_loadings(state: State, width: float) -> Scene:
    return loadings.draw_loadings(state, width)


@figure("data-average", make_row(IMAGE_MENU), only="images")
def draw_image_average(state: State, width: float) -> Scene:
    return _add_image_menu(draw_average(state, width, IMAGES), state) if get_dataset(state).images else Scene(width, 1)


@figure("data-walk", below=[make_walk_sliders(IMAGES)], only="images")
def draw_image_walk(state: State, width: float) -> Scene:
    return draw_walk(state, width, IMAGES) if get_dataset(state).images else Scene(width, 1)


@figure("data-rank", make_row(IMAGE_MENU, NumberInput("Components", IMAGES.kept)), only="images")
def draw_image_reconstruction(state: State, width: float) -> Scene:
    if not get_dataset(state).images:
        return Scene(width, 1)
    return _add_image_menu(draw_reconstruction(state, width, IMAGES), state)


def _add_image_menu(scene: Scene, state: State) -> Scene:
    scene.slots["data-picks"] = render_options((image.label, image.name) for image in get_dataset(state).images)
    return scene
