"""One frame of a figure: its marks, its text alternatives and its event handlers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from flagpca.drawing.marks import Box, Lines, Mark, Pictures, Text
from flagpca.drawing.text_metrics import truncate_end, wrap_text
from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap

# Figures are laid out at one of three widths, and scaled from there. Keys are minimum container widths.
WIDTHS = {820: 780, 520: 560, 0: 340}
SLIDE_WIDTH = WIDTHS[520]  # on a slide ten inches wide, ordinary labels are then 15 points
ARROW_KEYS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}

Drag = Callable[[float, float], object]
Point = Sequence[float] | Array


class Tooltip(NamedTuple):
    """The text of a tooltip, and the box that it is anchored to."""

    text: str
    box: Box


class DataTable(NamedTuple):
    """The data of a figure as a table. The first cell of each row is its label."""

    headers: Sequence[str]
    rows: Iterable[Sequence[str | float]]


@dataclass
class Scene:
    width: float
    height: float
    description: str = ""
    marks: list[Mark] = field(default_factory=list)
    numbers: Callable[[], DataTable] | None = None
    slots: dict[str, str] = field(default_factory=dict)  # HTML for the page's `data-live` elements
    limits: dict[str, int] = field(default_factory=dict)  # the maximum of a slider, by setting name
    hover: Callable[[float, float], Tooltip | None] | None = None
    press: Callable[[float, float], Drag | None] | None = None
    needs_drag_path: bool = False  # whether a drag needs every point on its path, or only the last
    key: Callable[[str], Tooltip | None] | None = None
    zoom: Callable[[float, float, float], None] | None = None
    precompute: Callable[[], bool] | None = None  # one step of idle work; returns whether more remains
    subject: object = None  # the data shown, compared by identity
    moving_pictures: Pictures | None = None  # animated when `subject` changes
    deferred_marks: list[Mark] = field(default_factory=list)  # hidden until that animation ends

    @property
    def is_narrow(self) -> bool:
        return self.width < 400

    def add(self, *marks: Mark) -> None:
        self.marks += marks

    def add_line(self, points: Sequence[Point], colour: str, width: float = 1, dashed: bool = False) -> None:
        self.add(Lines(np.array([points], dtype=float), colour, width, dashed=dashed))

    def add_arrow(self, start: Point, end: Point, colour: str, width: float = 1.5, dashed: bool = False) -> None:
        tail, tip = np.array(start), np.array(end)
        length = float(np.hypot(*(tip - tail)))
        if length > 1:
            back = (tail - tip) / length * min(5 + 2 * width, length)
            side = np.array([-back[1], back[0]]) * 0.42
            self.add(Lines(np.array([[tail, tip + back]]), colour, width, dashed=dashed))
            self.add(Lines(np.array([[tip, tip + back + side, tip + back - side]]), None, fill=colour))

    def add_picture(self, bitmap: Bitmap, box: Box, title: str = "", note: str = "") -> None:
        self.add(Pictures([bitmap], np.array([box])))
        self.add_caption(box, title, note)

    def add_footnote(self, text: str) -> None:
        """Append `text` in small print, increasing the height of the scene."""
        for line in wrap_text(text, self.width - 8, 11):
            self.height += 15
            self.add(Text(self.width - 4, self.height - 7, line, "right", size=11))

    def add_caption(self, box: Box, title: str = "", note: str = "") -> None:
        """Add `title` above `box` and `note` below it."""
        size = 11 if self.is_narrow else 13
        if title:
            self.add(Text(box.centre[0], box.y - 12, truncate_end(title, box.width + 8, size), "center", "ink", size))
        if note:
            self.add(Text(box.centre[0], box.bottom + 13, note, size=size - 1))


def layout_row(width: float, top: float, count: int, aspect: float, gap: float, max_height: float = 200) -> list[Box]:
    """Return `count` equal boxes in a row, as large as possible and centred in `width`."""
    box_width = min((width - 2 - gap * (count - 1)) / count, max_height * aspect)
    left = (width - box_width * count - gap * (count - 1)) / 2
    return [Box(left + index * (box_width + gap), top, box_width, box_width / aspect) for index in range(count)]
