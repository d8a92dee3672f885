"""One picture reconstructed from a number of components, above the curve of the error."""

import numpy as np

from flagpca.drawing.marks import Box, Dots, Layer, Pictures
from flagpca.drawing.plot import Plot, compute_ticks, get_plot_box
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Drag, Scene, layout_row
from flagpca.figures.collection import Collection, compare_picked, get_reconstructor, render_difference
from flagpca.formatting import format_count
from flagpca.lesson.state import State, derived


def draw_reconstruction(state: State, width: float, collection: Collection) -> Scene:
    gallery, picked, comparison = (
        collection.gallery(state),
        collection.picked(state),
        compare_picked(state, collection),
    )
    max_count, errors = gallery.model.rank, comparison.compute_rmse_curve()
    count = min(state[collection.kept], max_count)
    reconstruction = get_reconstructor(state, collection).reconstruct(comparison.scores[:count])
    original_box, reconstruction_box, residual_box = layout_row(width, 26, 3, gallery.aspect, width * 0.035)
    scene = Scene(
        width, round(original_box.bottom + 220), precompute=get_reconstructor(state, collection).cache_next_loadings
    )
    membership = "in the set" if picked in gallery.samples else "not in the set"
    error_text = "exact" if errors[count] < 1e-6 else f"error {errors[count]:.3f}"
    pictures = [
        picked.bitmap,
        gallery.to_bitmap(reconstruction),
        render_difference(gallery, picked.vector - reconstruction),
    ]
    scene.add(Pictures(pictures, np.array([original_box, reconstruction_box, residual_box])))
    scene.add_caption(original_box, picked.name, membership)
    scene.add_caption(reconstruction_box, format_count(count, "component"), f"of {max_count}")
    scene.add_caption(residual_box, "Residual", error_text)

    box = get_plot_box(scene, top=original_box.bottom + 42)
    plot, layer = _draw_error_curve(state, collection, box)
    marker_position = plot.to_pixels((count, errors[count]))
    scene.add(layer)
    scene.add_line([marker_position, (marker_position[0], box.bottom)], "muted", dashed=True)
    scene.add(Dots(marker_position[None], 7, "paper"), Dots(marker_position[None], 5, "orange"))

    def set_count(requested: float) -> None:
        state[collection.kept] = int(np.clip(round(requested), 0, max_count))

    def handle_press(x: float, y: float) -> Drag | None:
        if y < box.y:
            return None
        set_count(plot.to_data(x, y)[0])
        return lambda x, y: set_count(plot.to_data(x, y)[0])

    scene.press = handle_press
    scene.key = lambda name: set_count(count + ARROW_KEYS.get(name, (0, 0))[0])
    scene.limits[collection.kept.name] = max_count
    scene.description = (
        f"{picked.name}, {membership}, rebuilt from {count} of {format_count(max_count, 'component')}: {error_text}."
    )
    scene.numbers = lambda: DataTable(
        ["Components", "Root-mean-square error"], ((str(kept), error) for kept, error in enumerate(errors.round(6)))
    )
    return scene


@derived
def _draw_error_curve(state: State, collection: Collection, box: Box) -> tuple[Plot, Layer]:
    errors, scene = compare_picked(state, collection).compute_rmse_curve(), Scene(box.right, box.bottom)
    max_count = len(errors) - 1
    plot = Plot(Box(box.x + 6, box.y, box.width - 12, box.height), (0, max_count), (0, max(errors[0], 1e-3) * 1.05))
    plot.draw_axes(scene, "Components kept", "Error", compute_ticks(0, max_count, box.width / 65, integer=True))
    scene.add(plot.make_curve(np.arange(max_count + 1), errors, "blue"))
    return plot, Layer(scene.marks)
