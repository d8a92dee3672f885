"""Each component as a picture, and the mean displaced along it in both directions."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from flagpca.drawing.marks import Pictures, Text
from flagpca.drawing.scene import DataTable, Scene, layout_row
from flagpca.figures.collection import Collection, get_reconstructor, render_difference
from flagpca.formatting import format_percent, format_significant
from flagpca.lesson.state import State, derived
from flagpca.samples.bitmap import Bitmap

OFFSET_DEVIATIONS = 2


def draw_eigenpictures(state: State, width: float, collection: Collection) -> Scene:
    gallery = collection.gallery(state)
    model, columns = gallery.model, 3 if width < 400 else 5
    last_start = max(model.rank - columns + 1, 1)
    first = min(state[collection.first_component], last_start) - 1
    indices = range(first, min(first + columns, model.rank))
    boxes = [box._replace(x=box.x + 22) for box in layout_row(width - 22, 24, columns, gallery.aspect, 8, 130)]
    step = boxes[0].height + 8
    row_offsets = (0, step + 18, 2 * step + 18)  # the loadings have their scale below them
    scene = Scene(width, round(38 + 3 * step), precompute=get_reconstructor(state, collection).cache_next_loadings)
    for row_offset, name in zip(
        row_offsets, ("loadings", f"+{OFFSET_DEVIATIONS} sd", f"−{OFFSET_DEVIATIONS} sd"), strict=True
    ):
        scene.add(Text(boxes[0].x - 14, boxes[0].centre[1] + row_offset, name, vertical=True))
    rendered = [_make_component_renderer(state, collection)(index) for index in indices]
    for index, box, (_, largest) in zip(indices, boxes, rendered, strict=False):
        title = f"PC{index + 1} · {format_percent(model.explained_variance_ratio[index])}"
        scene.add_caption(box, title, f"±{format_significant(largest, 2)}")
    picture_boxes = [box._replace(y=box.y + row_offset) for box in boxes[: len(indices)] for row_offset in row_offsets]
    scene.add(Pictures([picture for pictures, _ in rendered for picture in pictures], np.array(picture_boxes)))

    scene.limits[collection.first_component.name] = last_start
    scene.description = (
        f"Components {indices[0] + 1} to {indices[-1] + 1} as pictures, each with the mean {collection.noun} pushed "
        f"{OFFSET_DEVIATIONS} standard deviations either way along it."
    )
    scene.numbers = lambda: DataTable(
        ["Component", "Share, %", "Standard deviation"],
        ((f"PC{k + 1}", 100 * model.explained_variance_ratio[k], model.explained_variance[k] ** 0.5) for k in indices),
    )
    return scene


@derived
def _make_component_renderer(state: State, collection: Collection) -> Callable[[int], tuple[list[Bitmap], float]]:
    """Return a cached function that renders the three pictures of a component."""
    gallery, component = collection.gallery(state), get_reconstructor(state, collection).compute_component

    @lru_cache(maxsize=30)  # one step of the slider brings only one new component
    def render_component(index: int) -> tuple[list[Bitmap], float]:
        """Also return the largest loading, which black and white stand for."""
        loadings = component(index) * gallery.model.flips[index]
        offset = OFFSET_DEVIATIONS * np.sqrt(gallery.model.explained_variance[index]) * loadings
        largest = float(np.abs(loadings).max())
        loadings_picture = render_difference(gallery, loadings / largest)
        return [
            loadings_picture,
            gallery.to_bitmap(gallery.mean + offset),
            gallery.to_bitmap(gallery.mean - offset),
        ], largest

    return render_component
