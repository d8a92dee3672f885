"""The user's drawing on the map, with its nearest flags and its reconstruction."""

import numpy as np

from flagpca.analysis.results import MAX_RESULT_COMPONENTS
from flagpca.chapters.explore import brushes
from flagpca.chapters.explore.brushes import HEIGHT, WIDTH, get_drawing, serialize_drawing, start_stroke
from flagpca.chapters.flags.selection import FLAGS, PICK, get_gallery
from flagpca.drawing.marks import Box, Text
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene, Tooltip, layout_row
from flagpca.drawing.text_metrics import truncate_end
from flagpca.figures.thumbnails import draw_backdrop, find_box, make_highlight
from flagpca.formatting import format_count, format_list, format_number
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Slot, make_cluster, make_row
from flagpca.lesson.drag_regions import add_drag_regions
from flagpca.lesson.markup import tag
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.maths.reconstruction import Comparison
from flagpca.samples.bitmap import UserBitmap
from flagpca.samples.vectors import to_vector

CURSOR = define_private("easel-cursor", (WIDTH // 2, HEIGHT // 2))
FILE_NOTE = tag(
    "p",
    "Your picture is not saved, nor is what you paint on it. Undo, Clear or Fill starts saving again.",
    class_="note",
)

TOOLS = {tool: "Upright" if tool == "pale" else tool.title() for tool in brushes.TOOL.choices}
PAINTS = {
    "Red": "#ce1126",
    "Blue": "#0039a6",
    "Green": "#009543",
    "Yellow": "#fcd116",
    "Black": "#000000",
    "White": "#ffffff",
}
TOOL_BUTTONS = make_cluster(
    *(tag("button", text, name=brushes.TOOL.name, value=tool) for tool, text in TOOLS.items()),
    role="group",
    aria_label="Tool",
)
SWATCHES = make_cluster(
    *(
        tag("button", name=brushes.PAINT.name, value=paint, style=f"background: {paint}", aria_label=name)
        for name, paint in PAINTS.items()
    ),
    tag("input", type="color", name=brushes.PAINT.name, value=brushes.PAINT.default, aria_label="Any colour"),
    class_="cluster swatches",
    role="group",
    aria_label="Colour",
)
EDITS = make_cluster(
    tag("button", "Undo", data_action="undo"),
    tag("button", "Clear", data_action="clear"),
    tag(
        "label",
        "Use a picture ",
        tag("input", type="file", accept="image/*", data_input="picture"),
        class_="file",
        data_drop="picture",
    ),
)


@figure(
    "draw",
    make_row(TOOL_BUTTONS),
    make_row(SWATCHES, EDITS),
    below=[Slot("drawing-note"), Slot("kept-drawing", hidden=True)],
)
def draw_editor(state: State, width: float) -> Scene:
    flags, bitmap = get_gallery(state), get_drawing(state)
    vector, count = to_vector(bitmap.pixels), min(MAX_RESULT_COMPONENTS, flags.model.rank)
    scores = flags.project(vector, range(MAX_RESULT_COMPONENTS))
    distances = Comparison(flags.solver, vector).compute_row_distances()
    order = distances.argsort(kind="stable")[:3]
    nearest = [flags.samples[index] for index in order]

    column = width if width < 400 else width * 0.44
    canvas = Box(1, 22, column - 2, (column - 2) / flags.aspect)
    reconstruction_box, *neighbours = layout_row(column, canvas.bottom + 30, 4, flags.aspect, 8)
    below = reconstruction_box.bottom + 26
    area = Box(46, below + 6, width - 52, 270) if width < 400 else Box(column + 62, 22, width - column - 64, below - 62)
    scene = Scene(width, round(area.bottom + 42), needs_drag_path=True)
    scene.add_picture(bitmap, canvas, "Your flag")
    scene.add_picture(
        flags.to_bitmap(flags.predict(scores)), reconstruction_box, "Rebuilt", format_count(count, "score")
    )
    heading_x, heading_y = neighbours[1].centre[0], reconstruction_box.y - 12
    scene.add(Text(heading_x, heading_y, "Nearest in pixels", colour="ink", size=11 if scene.is_narrow else 13))
    for flag, box in zip(nearest, neighbours, strict=True):
        scene.add_picture(flag.bitmap, box)
        scene.add(Text(box.centre[0], box.bottom + 13, truncate_end(flag.name, box.width + 4, 11), size=11))

    _draw_map(state, scene, area, scores)
    _attach_handlers(state, scene, canvas, neighbours, [flag.label for flag in nearest])
    scene.slots["kept-drawing"] = serialize_drawing(state)
    scene.slots["drawing-note"] = FILE_NOTE if isinstance(bitmap, UserBitmap) else ""
    add_drag_regions(scene, "draw", [canvas])
    scene.description = (
        f"Your flag, at ({format_number(scores[0])}, {format_number(scores[1])}) on the map. "
        f"The nearest in pixels are {format_list([flag.name for flag in nearest])}."
    )
    scene.numbers = lambda: DataTable(
        ["Your flag", "Value"],
        [
            *((f"Score on PC{index + 1}", scores[index]) for index in range(count)),
            *((f"Distance to {flags.samples[index].name}", distances[index]) for index in order),
        ],
    )
    return scene


def _draw_map(state: State, scene: Scene, area: Box, scores: Array) -> None:
    """Draw the map in `area`, with the drawing at `scores` or, if that is outside, at the edge."""
    plot, layer = draw_backdrop(state, FLAGS, area)
    x, y = np.clip(plot.to_pixels(scores[:2]), (area.x + 21, area.y + 14), (area.right - 21, area.bottom - 14))
    marker = Box(x - 21, y - 14, 42, 28)
    scene.add(layer, make_highlight(marker))
    scene.add_picture(get_drawing(state), marker)
    if not area.contains(*plot.to_pixels(scores[:2])):
        scene.add(Text(area.centre[0], area.centre[1], "Your flag is beyond this edge", colour="ink", halo=True))


def _attach_handlers(state: State, scene: Scene, canvas: Box, neighbours: list[Box], codes: list[str]) -> None:
    """Paint on a press in `canvas`, and pick the flag of `codes` on a press in one of `neighbours`."""
    zoom = canvas.width / WIDTH

    def press(x: float, y: float) -> Drag | None:
        if (index := find_box(np.array(neighbours), x, y)) is not None:
            state[PICK] = codes[index]
        if not canvas.contains(x, y):
            return None
        extend_stroke = start_stroke(state, (x - canvas.x) / zoom, (y - canvas.y) / zoom)
        return lambda x, y: extend_stroke((x - canvas.x) / zoom, (y - canvas.y) / zoom)

    def handle_key(name: str) -> Tooltip:
        (x, y), (dx, dy) = state[CURSOR], ARROW_KEYS.get(name, (0, 0))
        x, y = state[CURSOR] = (x + 5 * dx) % WIDTH, (y + 5 * dy) % HEIGHT
        if name in ("Enter", " "):
            start_stroke(state, x, y)
        return Tooltip(
            f"Column {x}, row {y}\nEnter paints here", Box(canvas.x + x * zoom - 4, canvas.y + y * zoom - 4, 8, 8)
        )

    scene.press, scene.key = press, handle_key
