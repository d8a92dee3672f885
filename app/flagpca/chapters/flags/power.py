"""Power iteration: repeated multiplication by M converges to the top eigenvector."""

import numpy as np

from flagpca.chapters.flags.bars import draw_bars, get_bar_order
from flagpca.chapters.flags.selection import get_gallery
from flagpca.drawing.marks import Box, Dots, Lines, Text
from flagpca.drawing.scene import DataTable, Scene
from flagpca.formatting import format_count, format_number, format_significant
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.markup import tag
from flagpca.lesson.settings import define_integer
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.model import select_columns

MAX_STEPS, STARTS = 30, 99
MIN_ALIGNMENT = 0.6  # the start vector's projection on the top eigenvector, relative to that on the next ones
COMPARED_EIGENVECTOR_COUNT = 3
STEPS, START = define_integer("multiplications", 2, 0, MAX_STEPS), define_integer("start", 1, 1, STARTS)


def make_start_vector(state: State) -> Array:
    """Return a pseudo-random unit vector that is aligned enough with the top eigenvector to converge in MAX_STEPS."""
    vector = np.sin((np.arange(len(get_gallery(state).gram)) + 3.0 * state[START]) ** 2)
    eigenvectors = get_gallery(state).solver.eigenvectors[: COMPARED_EIGENVECTOR_COUNT + 1]
    top_projection, *other_projections = eigenvectors @ vector
    shortfall = max(MIN_ALIGNMENT * float(np.linalg.norm(other_projections)) - abs(top_projection), 0)
    vector = vector + np.copysign(shortfall, top_projection) * eigenvectors[0]
    return np.asarray(vector / np.linalg.norm(vector))


def select_next_start(state: State, _: str) -> None:
    state[START], state[STEPS] = state[START] % STARTS + 1, 0


@figure(
    "power", make_row(NumberInput("Multiply by M", STEPS), tag("button", "Another start", data_action="another-start"))
)
def draw_power_iteration(state: State, width: float) -> Scene:
    flags, iterates = get_gallery(state), [make_start_vector(state)]
    for _ in range(state[STEPS] + 1):
        product = flags.gram @ iterates[-1]
        iterates.append(product / np.linalg.norm(product))
    *iterates, next_vector = iterates
    angle = float(np.degrees(np.arccos(np.clip(iterates[-1] @ next_vector, -1, 1))))
    stretch = float(np.linalg.norm(product))
    axes = select_columns(flags.solver.eigenvectors.T, (0, 1))
    axes = axes * np.where(iterates[0] @ axes < 0, -1, 1)

    side = 190
    is_stacked = width < 500
    bars = Box(2, side + 58, width - 4, 160) if is_stacked else Box(side + 36, 22, width - side - 38, side + 10)
    scene = Scene(width, bars.bottom + 52)
    origin = np.array([(width - side) / 2 if is_stacked else 8, side + 8])
    _draw_iterates(scene, origin, side, np.array(iterates) @ axes)

    limit = 1.15 * max(np.abs(axes[:, 0]).max(), np.abs(iterates).max())
    plot = draw_bars(state, scene, bars, iterates[-1], limit)
    scene.add(Dots(plot.to_pixels(list(enumerate(axes[get_bar_order(state), 0]))), 2.5 if len(axes) < 60 else 1, "ink"))
    scene.add(Text(bars.centre[0], bars.y - 11, "The same vector, entry by entry"))
    lines = (
        f"After {format_count(state[STEPS], 'multiplication')},",
        f"M turns it by {format_number(angle)}° and stretches it {format_significant(stretch)} times.",
    )
    scene.add(
        *(
            Text(width / 2, bars.bottom + 22 + 17 * index, text, colour="ink", size=12 if scene.is_narrow else 13)
            for index, text in enumerate(lines)
        )
    )
    scene.description = f"A vector on its way to the first eigenvector. {' '.join(lines)}"
    scene.numbers = lambda: DataTable(
        ["Flag", "The vector", "The eigenvector"],
        zip((flag.name for flag in flags.samples), iterates[-1], axes[:, 0], strict=True),
    )
    return scene


def _draw_iterates(scene: Scene, origin: Array, side: int, coordinates: Array) -> None:
    """Draw an arrow from `origin` to each row of `coordinates`, in a quarter of the unit circle."""
    angles = np.linspace(0, np.pi / 2, 30)
    screen_scale = np.array([side - 10, 10 - side])
    arc = origin + np.column_stack([np.cos(angles), np.sin(angles)]) * screen_scale
    scene.add(Lines(arc[None], "edge", 0.8, dashed=True))
    scene.add_line([origin + screen_scale * (0, 1), origin, origin + screen_scale * (1, 0)], "edge")
    scene.add(Text(origin[0] + side - 10, origin[1] + 13, "Where it settles", "right"))
    scene.add(Text(origin[0], 8, "The next best direction", "left"))
    tips = origin + coordinates * screen_scale
    for tip in tips[:-1]:
        scene.add_arrow(origin, tip, "edge", 0.8)
    scene.add_arrow(origin, tips[-1], "accent", 2.5)
