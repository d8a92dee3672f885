"""Two features for each flag, on a plane where the flags can be dragged."""

from collections.abc import Callable

import numpy as np

from flagpca.chapters.flags.selection import get_gallery
from flagpca.drawing.boxes import make_centred_boxes
from flagpca.drawing.marks import Box, Dots, Pictures
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import ARROW_KEYS, Drag, Scene, Tooltip
from flagpca.figures.thumbnails import find_box, make_highlight
from flagpca.formatting import format_number
from flagpca.lesson.markup import tag
from flagpca.lesson.settings import Setting, define_private
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.samples.vectors import LEVELS

MOVED: Setting[tuple[tuple[str, float, float], ...]] = define_private("pairs-moved", ())
CURSOR = define_private("pairs-cursor", -1)
RESET_BUTTON = tag("button", "Put the flags back", data_action="put-back")
# Redness is red less the average of green and blue, and blueness likewise.
RGB_TO_FEATURES = 100 * np.array([[1, -0.5, -0.5], [-0.5, -0.5, 1]]).T


@derived
def _measure_pairs(state: State) -> Array:
    """Return the redness and blueness (n, 2) of the flags' pixels."""
    rows = get_gallery(state).rows
    return np.asarray(
        np.transpose([rows[:, channel::3].mean(axis=1) for channel in range(3)]) / LEVELS @ RGB_TO_FEATURES
    )


@derived
def get_pairs(state: State) -> Array:
    """Return the redness and blueness (n, 2) of the flags, with the dragged positions applied."""
    points, labels = _measure_pairs(state).copy(), get_gallery(state).labels
    for label, *position in state[MOVED]:
        if label in labels:
            points[labels.index(label)] = position
    return points


class Plane:
    """The plot of the pairs. Its limits ignore dragged flags, so they are constant during a drag."""

    def __init__(self, state: State, scene: Scene, box: Box):
        self._state, self._scene, self._flags = state, scene, get_gallery(state)
        self.plot = Plot.from_points(box, _measure_pairs(state), 26)
        self.plot.draw_axes(scene, "Redness", "Blueness")
        self.points = get_pairs(state)
        self.mean, self.positions = self.points.mean(axis=0), self.plot.to_pixels(self.points)
        size = min(14 + box.width / 45, 190 / len(self.points) ** 0.5)
        self._boxes = make_centred_boxes(self.positions, (size, size / 1.5))

    def draw_flags(self) -> None:
        centre = self.plot.to_pixels(self.mean)[None]
        self._scene.add(Pictures(self._flags.bitmaps, self._boxes))
        self._scene.add(Dots(centre, 8, "paper"), Dots(centre, 5.5, "ink", shape="plus"))
        if 0 <= self._state[CURSOR] < len(self._boxes):
            self._scene.add(make_highlight(Box(*self._boxes[self._state[CURSOR]])))

    def connect(self, on_background_press: Callable[[float, float], Drag | None] = lambda x, y: None) -> None:
        """Attach the scene's event handlers. `on_background_press` handles a press outside every flag."""

        def press(x: float, y: float) -> Drag | None:
            if (index := find_box(self._boxes, x, y)) is None:
                return on_background_press(x, y)
            return lambda x, y: self._move(index, x, y)

        def handle_key(name: str) -> Tooltip:
            step, index = np.array(ARROW_KEYS.get(name.removeprefix("Shift+"), (0, 0))), self._state[CURSOR]
            index = self._state[CURSOR] = (index + (0 if name.startswith("Shift+") else int(step.sum()))) % len(
                self._boxes
            )
            if name.startswith("Shift+"):
                self._move(index, *(self.positions[index] + 12 * step))
            return self._make_tooltip(index)

        self._scene.hover = lambda x, y: (
            None if (index := find_box(self._boxes, x, y)) is None else self._make_tooltip(index)
        )
        self._scene.press, self._scene.key = press, handle_key

    def _make_tooltip(self, index: int) -> Tooltip:
        red, blue = (format_number(value, 0) for value in get_pairs(self._state)[index])
        return Tooltip(f"{self._flags.samples[index].name}\nredness {red}, blueness {blue}", Box(*self._boxes[index]))

    def _move(self, index: int, x: float, y: float) -> None:
        box, label = self.plot.box, self._flags.labels[index]
        red, blue = self.plot.to_data(*np.clip((x, y), box[:2], (box.right, box.bottom))).tolist()
        self._state[MOVED] = (*(move for move in self._state[MOVED] if move[0] != label), (label, red, blue))
