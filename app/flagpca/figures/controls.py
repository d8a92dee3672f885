"""The controls shared by the figures of the flags and those of a user's data."""

from flagpca.figures.collection import Collection
from flagpca.lesson.controls import Group, Menu, NumberInput, make_cluster, make_key_button, make_row

ZOOM = make_cluster(
    make_key_button("+", "+", "Zoom in"),
    make_key_button("−", "-", "Zoom out"),
    make_key_button("Fit", "Home", "Fit the whole map"),
)


def make_axis_menus(collection: Collection) -> list[Menu]:
    slot = f"{collection.prefix}axis-options"
    return [Menu("Across", collection.map.x_component, slot=slot), Menu("Up", collection.map.y_component, slot=slot)]


def make_walk_sliders(collection: Collection) -> Group:
    entries = range(len(collection.walk.default))
    sliders = (NumberInput(f"PC{entry + 1}", collection.walk, entry=entry, step="0.01") for entry in entries)
    return make_row(*sliders, make_key_button("Back to the mean", "Home"), class_="controls sliders")
