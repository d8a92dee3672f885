"""The primitives that every painter draws. Lengths are CSS pixels, y points down, and colours are palette roles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.samples.bitmap import Bitmap

DASH = (4, 3)
BASELINE_OFFSET = 0.35  # from the vertical centre of a text down to its baseline, in ems
# A marker is a circle, a cross, or a regular polygon with the given vertex count and rotation in degrees.
POLYGONS = {"square": (4, 45), "up": (3, -90), "diamond": (4, 0), "down": (3, 90), "right": (3, 0), "left": (3, 180)}
CROSSES = {"plus": 0, "cross": 45}  # rotations in degrees
SHAPES = ("circle", *POLYGONS, *CROSSES)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def expand(self, margin: float) -> Box:
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)


@dataclass
class Lines:
    points: Array  # (lines, vertices, 2)
    stroke: str | None = "ink"
    width: float = 1
    fill: str | None = None
    opacity: float = 1
    dashed: bool = False
    closed: bool = False


@dataclass
class Dots:
    centres: Array  # (dots, 2)
    radius: float
    colour: str
    opacity: float = 1
    shape: str = "circle"

    def get_vertices(self) -> Array:
        """Return the vertices of the marker relative to its centre, scaled to the area of a circle of `radius`."""
        return self.radius * get_unit_vertices(self.shape)


@cache
def get_unit_vertices(shape: str) -> Array:
    """Return the vertices of the marker `shape`, scaled to the area of the unit circle."""
    if shape in CROSSES:
        arm = np.array([3.4 - 1j, 3.4 + 1j, 1 + 1j]) * np.sqrt(np.pi / (8 * 3.4 - 4))
        outline = np.outer(np.exp(1j * np.radians(CROSSES[shape] + 90 * np.arange(4))), arm).ravel()
        return np.column_stack([outline.real, outline.imag])
    vertex_count, rotation = POLYGONS[shape]
    angles = np.radians(rotation + np.arange(vertex_count) * 360 / vertex_count)
    circumradius = np.sqrt(2 * np.pi / (vertex_count * np.sin(2 * np.pi / vertex_count)))
    return np.asarray(circumradius * np.column_stack([np.cos(angles), np.sin(angles)]))


@dataclass(slots=True)
class Text:
    x: float
    y: float  # the vertical centre
    text: str
    anchor: Literal["left", "center", "right"] = "center"
    colour: str = "muted"
    size: float = 12
    bold: bool = False
    vertical: bool = False
    halo: bool = False

    @property
    def baseline_offset(self) -> float:
        return BASELINE_OFFSET * self.size


@dataclass
class Pictures:
    """Bitmaps in boxes. They are smoothed when scaled down and pixelated when scaled up."""

    bitmaps: Sequence[Bitmap]
    boxes: Array  # (pictures, 4), as in Box
    opacity: float = 1
    framed: bool = True

    def make_frames(self) -> Lines:
        """Return the hairlines that keep a white flag visible on white."""
        return make_rectangles(self.boxes, stroke="edge", width=0.7, opacity=self.opacity)


@dataclass
class Clip:
    """Confines the marks that follow to a box, until a Clip without one."""

    box: Box | None


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks that do not change between frames, so a painter may cache their image."""

    marks: list[Mark]


Mark = Lines | Dots | Text | Pictures | Clip | Layer


def make_rectangles(
    boxes: Array | Sequence[Box],
    stroke: str | None = None,
    width: float = 1,
    fill: str | None = None,
    opacity: float = 1,
) -> Lines:
    """Return `boxes` as closed outlines."""
    table = np.asarray(boxes, dtype=float).reshape(-1, 1, 4)
    corners = table[..., :2] + table[..., 2:] * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    return Lines(corners, stroke, width, fill, opacity, closed=True)


def format_path(mark: Lines | Dots) -> str:
    """Return a mark's outline in the path syntax that SVG and the canvas share."""
    if isinstance(mark, Lines):
        points, end = mark.points, "Z" if mark.closed else ""
        template = "M%.1f %.1f" + "L%.1f %.1f" * (points.shape[1] - 1) + end
    elif mark.shape != "circle":
        return format_path(Lines(mark.centres[:, None] + mark.get_vertices(), closed=True))
    else:
        radius = round(mark.radius, 2)
        points, arc = mark.centres, f"a{radius} {radius} 0 1 0"
        template = f"M%.1f %.1fm{-radius} 0{arc} {2 * radius} 0{arc} {-2 * radius} 0"
    return str(template * len(points) % tuple(points.ravel().tolist()))
