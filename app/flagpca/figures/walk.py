"""Any point on the map, as the picture that PCA predicts there."""

import numpy as np

from flagpca.drawing.marks import Box, Dots, Text
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene, Tooltip
from flagpca.figures.collection import MAX_WALK_DEVIATIONS, Collection
from flagpca.figures.thumbnails import draw_backdrop, make_highlight
from flagpca.formatting import format_list, format_number
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array


def draw_walk(state: State, width: float, collection: Collection) -> Scene:
    gallery, steps = collection.gallery(state), np.array(state[collection.walk])
    deviations = np.zeros(len(steps))
    deviations[: gallery.model.rank] = np.sqrt(gallery.model.explained_variance[: len(steps)])
    scores = steps * deviations
    picture = gallery.to_bitmap(gallery.predict(scores))

    picture_width = min(width * (0.3 if width > 400 else 0.5), 150 * gallery.aspect)
    if width > 400:
        scene = Scene(width, round(width * 0.58))
        large_box = Box(
            width - picture_width - 1,
            (scene.height - picture_width / gallery.aspect) / 2 - 16,
            picture_width,
            picture_width / gallery.aspect,
        )
        area = Box(54, 6, width - picture_width - 76, scene.height - 48)
    else:
        large_box = Box((width - picture_width) / 2, 24, picture_width, picture_width / gallery.aspect)
        area = Box(46, large_box.bottom + 30, width - 52, 290)
        scene = Scene(width, round(area.bottom + 42))
    plot, layer = draw_backdrop(state, collection, area)
    x, y = np.clip(plot.to_pixels(scores[:2]), area[:2], (area.right, area.bottom))
    small_box = Box(x - 16 * gallery.aspect, y + (12 if y < 50 else -44), 32 * gallery.aspect, 32)
    scene.add(layer, Dots(np.array([[x, y]]), 7, "paper"), Dots(np.array([[x, y]]), 5, "accent"))
    scene.add_picture(picture, small_box)
    scene.add(make_highlight(small_box.expand(-1.5)))
    scene.add_picture(picture, large_box, "Predicted")
    scene.add(
        Text(
            large_box.centre[0],
            large_box.bottom + 14,
            f"PC1 {format_number(scores[0])}, PC2 {format_number(scores[1])}",
        )
    )

    def set_steps(first_two: Array) -> None:
        clipped = np.clip(first_two, -MAX_WALK_DEVIATIONS, MAX_WALK_DEVIATIONS).round(2)
        state[collection.walk] = (*clipped.tolist(), *state[collection.walk][2:])

    def move_to(x: float, y: float) -> None:
        position = np.clip((x, y), area[:2], (area.right, area.bottom))
        set_steps(plot.to_data(*position) / np.where(deviations[:2] > 0, deviations[:2], np.inf))

    def handle_press(x: float, y: float) -> Drag | None:
        if not area.contains(x, y):
            return None
        move_to(x, y)
        return move_to

    def handle_key(name: str) -> Tooltip | None:
        if name == "Home":
            state[collection.walk] = collection.walk.default
        elif name in ARROW_KEYS:
            set_steps(steps[:2] + np.array(ARROW_KEYS[name]) * (0.1, -0.1))
        return None

    scene.press, scene.key = handle_press, handle_key
    scene.description = (
        f"The predicted {collection.noun} at the scores {format_list([format_number(score) for score in scores])}."
    )
    scene.numbers = lambda: DataTable(
        ["Component", "Standard deviations", "Score"], ((f"PC{k + 1}", steps[k], scores[k]) for k in range(len(steps)))
    )
    return scene
